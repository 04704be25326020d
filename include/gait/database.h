/* A database holds every pose of some clips as a row of features, for matching (match.h).
 *
 *     gait_database_create(skeleton, NULL, NULL, &database, &error);
 *     gait_database_add_clip(database, walk, NULL, &error);
 *     gait_database_finish(database, &error);
 *
 * Its clips may face along either way of X or Z, as long as all face alike, as compiled clips do.
 * Once finished it is read-only, and any number of graphs may share it. Its clips must outlast it.
 * A pack can hold a copy. */
#ifndef GAIT_DATABASE_H
#define GAIT_DATABASE_H

#include "mirror.h"
#include "mix.h"
#include "pack.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_database gait_database;

/* What a feature measures, in the frame of the character's root, and its number of values. */
typedef enum gait_feature_kind {
    GAIT_FEATURE_TRAJECTORY_2D = 0,          /* at each of `times`: x, z, and the facing's x, z */
    GAIT_FEATURE_TRAJECTORY_3D = 1,          /* x, y, z, and the facing's x, z */
    GAIT_FEATURE_DISTANCE = 2,               /* 1: the way left to a marker; negative after it */
    GAIT_FEATURE_MOMENTUM_2D = 3,            /* 2: the root's velocity along the ground */
    GAIT_FEATURE_MOMENTUM_3D = 4,            /* 3: the root's velocity */
    GAIT_FEATURE_MOMENTUM_TURN = 5,          /* 1: its rate of turn */
    GAIT_FEATURE_BONE_LOCATION = 6,          /* 3 */
    GAIT_FEATURE_BONE_VELOCITY = 7,          /* 3: over the ground, so a planted foot's is zero */
    GAIT_FEATURE_BONE_LOCATION_VELOCITY = 8, /* 6 */
    GAIT_FEATURE_BONE_FACING = 9,            /* 3: the direction of the bone's own `axis` */
    GAIT_FEATURE_BONE_HEIGHT = 10,           /* 1 */
    GAIT_FEATURE_BONE_AXIS = 11,             /* 1: its location along the root's `axis` */
    GAIT_FEATURE_CUSTOM = 12                 /* `value_count`, from `measure` */
} gait_feature_kind;

typedef struct gait_feature {
    size_t size;
    const char *name;    /* for reports; by default, from the kind and the joint */
    const double *times; /* of a trajectory's points, negative for the past; 1/3, 2/3 and 1 s */
    /* What a distance leads to, as gait_clip_find_marker finds it. In a clip without it, it is 0.
     */
    const char *marker;
    /* Writes a custom feature's values for a pose, which is relative to the root. The clip is
     * mirrored if the pose is; of a blend, it is the one that weighs most. */
    void (*measure)(void *context, const gait_clip *clip, double time, const gait_pose *pose,
                    float *values);
    void *context;
    double weight;        /* against the other features of its group; 1 */
    double second_weight; /* multiplies it for a trajectory's facing, or a bone's velocity; 1 */
    double past_weight;   /* and for a trajectory's points in the past; 1 */
    double lead, tail;    /* seconds before and after a marker beyond which a distance is 0; all */
    gait_feature_kind kind;
    int joint;
    gait_axis axis; /* GAIT_AXIS_Z. A distance along Y is a height, and by YAW an angle. */
    /* 1: gameplay says what it should be (response). 0: it should stay as it is (quality).
     * GAIT_AUTO: trajectories and distances respond. Bones cannot. */
    int responds;
    int time_count;
    int value_count; /* of a custom feature */
} gait_feature;

typedef struct gait_database_options {
    size_t size;
    const gait_mirror_options *mirror;
    double poses_per_second; /* 30 */
    /* The share of the weight that goes to response, and not to quality, however many features each
     * has; 0.5. */
    double balance;
    /* Seconds over which the root and its facing are smoothed. The pose takes up the difference, so
     * feet stay where they were. GAIT_AUTO: 0.2 where the root is the hips, and otherwise none. */
    double smoothing;
    double edge;       /* seconds before a clip's end or a ban into which nothing jumps; 0.25 */
    int keep_glitches; /* nonzero: do not ban the frames around a spike in a capture */
    int hold_standing; /* nonzero, the default: without an idle, add a standing pose that holds */
} gait_database_options;

/* How trajectories pass the ends of a clip that does not loop. */
typedef enum gait_ends {
    GAIT_ENDS_EXTRAPOLATE = 0, /* straight on, at the velocity there */
    GAIT_ENDS_STOP = 1,        /* they stop */
    GAIT_ENDS_SKIP = 2         /* nothing jumps to a pose whose trajectory would pass them */
} gait_ends;

/* How a clip is used. One clip may be added many times, at other rates for instance. */
typedef struct gait_database_clip_options {
    size_t size;
    /* Clips of the database that trajectories continue into, in the place of `ends`. */
    const gait_clip *before, *after;
    double rate; /* of play; 1 */
    double cost; /* multiplies the cost of its poses; 1 */
    /* For transition matching: the directions of travel at its start and overall, in the frame of
     * its start. Zero: as the root goes. */
    gait_dvec3 entry, exit;
    gait_ends ends;
    int loops;  /* GAIT_AUTO: if the clip does */
    int mirror; /* nonzero: add its mirror image too. GAIT_AUTO: if the skeleton has two sides. */
    int unused; /* keeps the struct free of padding */
} gait_database_clip_options;

typedef enum gait_tag_kind {
    GAIT_TAG_USER = 0,       /* only a name: see gait_database_has_tag */
    GAIT_TAG_DO_NOT_USE = 1, /* never played */
    GAIT_TAG_NO_ENTRY = 2,   /* played on into, but never jumped to */
    GAIT_TAG_COST = 3,       /* `cost` multiplies the clip's */
    GAIT_TAG_TRAIT = 4       /* a node searches the poses that have just the traits it asks for */
} gait_tag_kind;

typedef struct gait_tag {
    size_t size;
    const char *name; /* of a trait, or of a user's tag */
    double from, to;  /* on the clip's clock; all of it */
    double cost;      /* 1 */
    gait_tag_kind kind;
    int unused; /* keeps the struct free of padding */
} gait_tag;

typedef struct gait_database_report {
    size_t size;
    size_t feature_bytes, index_bytes;
    size_t bytes;                 /* in all, without the clips */
    double seconds;               /* that can be jumped to */
    double slowest, fastest;      /* the speeds of those poses */
    double most_right, most_left; /* and their rates of turn; left is positive */
    int poses, searchable;
    int values;   /* of a pose */
    int features; /* see gait_database_feature_name */
    int glitches; /* spikes that were banned */
    int holds;    /* standing poses that were added for want of an idle */
} gait_database_report;

/* Sets the defaults. */
GAIT_API void gait_database_options_init(gait_database_options *options, size_t size);

/* A 2D trajectory, with the defaults. */
GAIT_API void gait_feature_init(gait_feature *feature, size_t size);

/* Sets the defaults. */
GAIT_API void gait_database_clip_options_init(gait_database_clip_options *options, size_t size);

/* A user's tag over all of a clip. */
GAIT_API void gait_tag_init(gait_tag *tag, size_t size);

/* Readies a report for gait_database_describe. */
GAIT_API void gait_database_report_init(gait_database_report *report, size_t size);

/* Makes an empty database. All that is passed to it is copied, but for clips. */
GAIT_API gait_status gait_database_create(const gait_skeleton *skeleton,
                                          const gait_database_options *options,
                                          const gait_allocator *allocator, gait_database **database,
                                          gait_error *error);

/* Frees a database from gait_database_create. Destroy the graphs that play it first. */
GAIT_API void gait_database_destroy(gait_database *database);

/* Features are numbered from 0 as they are added; at most 64, with 256 values together. A database
 * that is given none has a 2D trajectory, the location and velocity of each foot that its clips
 * stand on, and the velocity of the hips. */
GAIT_API gait_status gait_database_add_feature(gait_database *database, const gait_feature *feature,
                                               gait_error *error);

/* Adds a clip of the database's skeleton. */
GAIT_API gait_status gait_database_add_clip(gait_database *database, const gait_clip *clip,
                                            const gait_database_clip_options *options,
                                            gait_error *error);

/* Adds the blends of a blend space, on a grid of `steps` (1 to 32) by as many, each as if it were a
 * clip. `points` has an x and a y for each of 2 to 64 clips. Cycles are synced by their footfalls.
 */
GAIT_API gait_status gait_database_add_blend_space(gait_database *database,
                                                   const gait_clip *const *clips,
                                                   const double *points, int count, int steps,
                                                   const gait_database_clip_options *options,
                                                   gait_error *error);

/* Tags a range of a clip that has been added, in all its uses. There are at most 32 traits. */
GAIT_API gait_status gait_database_add_tag(gait_database *database, const gait_clip *clip,
                                           const gait_tag *tag, gait_error *error);

/* Samples the clips, weighs the features and builds the index. Fails if nothing is searchable. */
GAIT_API gait_status gait_database_finish(gait_database *database, gait_error *error);

/* Appends a copy of a finished database to the pack that has its clips. */
GAIT_API gait_status gait_pack_add_database(gait_pack *pack, const gait_database *database,
                                            gait_error *error);

/* One of a pack's databases, for each index from 0; then NULL. It lasts as long as the pack. */
GAIT_API const gait_database *gait_pack_database(const gait_pack *pack, int database);

/* Fills an initialised report; with zeros if the database is not finished. */
GAIT_API void gait_database_describe(const gait_database *database, gait_database_report *report);

/* The yaw from +Z, in radians, at which its clips face in model space: 0, pi/2, pi or -pi/2. A
 * matching node turns that side of the actor to where it is steered. */
GAIT_API double gait_database_facing(const gait_database *database);

/* The seconds of searchable poses whose speed and rate of turn are each from the first limit up to
 * the second. */
GAIT_API double gait_database_coverage(const gait_database *database, double slowest,
                                       double fastest, double most_right, double most_left);

/* A feature's name; NULL for an index out of range. */
GAIT_API const char *gait_database_feature_name(const gait_database *database, int feature);

/* A feature's kind; GAIT_FEATURE_CUSTOM for an index out of range. */
GAIT_API gait_feature_kind gait_database_feature_kind(const gait_database *database, int feature);

/* Returns the number of a feature's values, and writes those of a pose, in the clips' units, unless
 * `values` is NULL. Poses are numbered from 0, clip after clip. */
GAIT_API int gait_database_values(const gait_database *database, int pose, int feature,
                                  double *values);

/* Returns the clip that a pose is from, as it was added, and sets its time and whether it is
 * mirrored (either may be NULL). Of a blend, it is the clip that weighs most. */
GAIT_API const gait_clip *gait_database_pose(const gait_database *database, int pose, double *time,
                                             bool *mirrored);

/* The name of a tag that a pose lies in, for each index from 0; then NULL. Tags that were given
 * none are "do not use", "no entry" and "cost", and those that gait adds are "glitch". */
GAIT_API const char *gait_database_tag(const gait_database *database, int pose, int index);

/* Whether a pose lies in a tag of that name, of any kind. */
GAIT_API bool gait_database_has_tag(const gait_database *database, int pose, const char *name);

#ifdef __cplusplus
}
#endif

#endif
