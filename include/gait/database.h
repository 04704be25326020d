/* The motion matching database. It samples clips at a fixed rate and stores each pose as a row of
 * feature values, which matching nodes (match.h) search.
 *
 *     gait_database_create(skeleton, NULL, NULL, &database, &error);
 *     gait_database_add_clip(database, walk, NULL, &error);
 *     gait_database_finish(database, &error);
 *
 * Clips may face along +X, -X, +Z or -Z, but must all face the same direction, as compiled clips
 * do. A finished database is read-only, and any number of graphs may share it. Its clips must
 * outlive it. It can be stored in a pack. */
#ifndef GAIT_DATABASE_H
#define GAIT_DATABASE_H

#include "mirror.h"
#include "mix.h"
#include "pack.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The searchable poses of some clips. */
typedef struct gait_database gait_database;

/* What a feature measures. All values are relative to the character's root. */
typedef enum gait_feature_kind {
    /* 4 values for each of `times`: the position's x and z, and the facing's x and z. */
    GAIT_FEATURE_TRAJECTORY_2D = 0,
    GAIT_FEATURE_TRAJECTORY_3D = 1, /* 5 values for each time: as 2D, with the position's y. */
    /* 1 value: the distance left to a marker, negative once past it. */
    GAIT_FEATURE_DISTANCE = 2,
    GAIT_FEATURE_MOMENTUM_2D = 3,   /* 2 values: the root's horizontal velocity. */
    GAIT_FEATURE_MOMENTUM_3D = 4,   /* 3 values: the root's velocity. */
    GAIT_FEATURE_MOMENTUM_TURN = 5, /* 1 value: the root's yaw rate. */
    GAIT_FEATURE_BONE_LOCATION = 6, /* 3 values: a joint's position. */
    /* 3 values: a joint's velocity over the ground, so a planted foot's is zero. */
    GAIT_FEATURE_BONE_VELOCITY = 7,
    GAIT_FEATURE_BONE_LOCATION_VELOCITY = 8, /* 6 values: position, then velocity. */
    GAIT_FEATURE_BONE_FACING = 9,  /* 3 values: the direction of the joint's local `axis`. */
    GAIT_FEATURE_BONE_HEIGHT = 10, /* 1 value: a joint's height. */
    GAIT_FEATURE_BONE_AXIS = 11,   /* 1 value: a joint's position along the root's `axis`. */
    GAIT_FEATURE_CUSTOM = 12       /* `value_count` values, written by `measure`. */
} gait_feature_kind;

/* One thing that the search compares between poses. */
typedef struct gait_feature {
    size_t size; /* Set by the init function. */
    /* The name shown in reports. Default: NULL, which names it after its kind and joint. */
    const char *name;
    /* The times of a trajectory's points, in seconds from now; negative times are in the past.
     * Default: NULL, which means 1/3, 2/3 and 1. */
    const double *times;
    /* The marker that a distance feature measures to, as gait_clip_find_marker finds it. The
     * distance is 0 in clips that lack the marker. Default: NULL. */
    const char *marker;
    /* Writes a custom feature's values for a pose, which is relative to the root. For a mirrored
     * pose, `clip` is the mirrored clip. For a blend, it is the clip with the most weight.
     * Default: NULL. */
    void (*measure)(void *context, const gait_clip *clip, double time, const gait_pose *pose,
                    float *values);
    void *context; /* Passed to `measure`. Default: NULL. */
    /* The weight relative to the other features of its group (see `responds`). Default: 1. */
    double weight;
    /* Multiplies `weight` for a trajectory's facing, and for the velocity half of a location and
     * velocity feature. Default: 1. */
    double second_weight;
    double past_weight; /* Multiplies `weight` for a trajectory's past points. Default: 1. */
    /* A distance is 0 earlier than this many seconds before its marker. Default: INFINITY. */
    double lead;
    /* A distance is 0 later than this many seconds after its marker. Default: INFINITY. */
    double tail;
    gait_feature_kind kind; /* What is measured. Default: GAIT_FEATURE_TRAJECTORY_2D. */
    int joint;              /* The joint that a bone feature measures. Default: GAIT_NONE. */
    /* The axis of a bone facing or bone axis feature. For a distance, Y measures height, YAW
     * measures an angle, and X or Z measures along the ground. Default: GAIT_AXIS_Z. */
    gait_axis axis;
    /* The feature's group. 1 is response: gameplay supplies the wanted value. 0 is quality: the
     * wanted value is that of the playing pose. Bone features are always quality.
     * Default: GAIT_AUTO, which is response for trajectories and distances only. */
    int responds;
    int time_count;  /* The length of `times`. Ignored if `times` is NULL. Default: 0. */
    int value_count; /* The number of values of a custom feature. Default: 0. */
} gait_feature;

/* How a database samples and weighs its clips. */
typedef struct gait_database_options {
    size_t size; /* Set by the init function. */
    /* How left and right joints are paired for mirrored clips. Default: NULL, for the defaults. */
    const gait_mirror_options *mirror;
    /* The poses that are stored for each second of a clip, from 1 to 240. Default: 30. */
    double poses_per_second;
    /* The fraction of the total weight that goes to the response features. The rest goes to the
     * quality features, however many each group has. Default: 0.5. */
    double balance;
    /* The width, in seconds, of the filter that smooths the root's position and facing. The pose is
     * offset to compensate, so feet stay where they were. Default: GAIT_AUTO, which is 0.2 if the
     * root joint is the hips and 0 otherwise. */
    double smoothing;
    /* The search never jumps to a pose that is within this many seconds before the end of a clip or
     * an excluded range. Default: 0.25. */
    double edge;
    /* If nonzero, frames around a spike in motion capture are kept instead of excluded.
     * Default: 0. */
    int keep_glitches;
    /* If nonzero and no clip has an idle, the stillest pose is added as one that can be held
     * indefinitely. Default: 1. */
    int hold_standing;
} gait_database_options;

/* What happens to a trajectory that runs past the start or end of a clip that does not loop. */
typedef enum gait_ends {
    GAIT_ENDS_EXTRAPOLATE = 0, /* It continues in a straight line at the last velocity. */
    GAIT_ENDS_STOP = 1,        /* It stops at the clip's end. */
    GAIT_ENDS_SKIP = 2         /* The search never jumps to a pose with such a trajectory. */
} gait_ends;

/* How a clip is used. A clip may be added several times, for example at different rates. */
typedef struct gait_database_clip_options {
    size_t size; /* Set by the init function. */
    /* Clips of the database that trajectories continue into, before this clip's start and after its
     * end. They override `ends`. Default: NULL. */
    const gait_clip *before, *after;
    double rate; /* The playback rate, from 0.01 to 100. Default: 1. */
    double cost; /* Multiplies the cost of the clip's poses, from 0.001 to 1000. Default: 1. */
    /* For transition matching: the direction of travel at the clip's start, and from its start to
     * its end. Both are relative to the root at the start. Default: zero, which measures them from
     * the root motion. */
    gait_dvec3 entry, exit;
    gait_ends ends; /* How trajectories pass its ends. Default: GAIT_ENDS_EXTRAPOLATE. */
    /* If nonzero, it is played as a loop. GAIT_AUTO takes this from the clip.
     * Default: GAIT_AUTO. */
    int loops;
    /* If nonzero, its mirror image is added too. GAIT_AUTO does so only if the skeleton has a left
     * and a right side. Default: 0. */
    int mirror;
    int unused; /* Ignored. It keeps the struct free of padding. */
} gait_database_clip_options;

/* What a tag does to the poses that it covers. */
typedef enum gait_tag_kind {
    GAIT_TAG_USER = 0,       /* A label with no effect: see gait_database_has_tag. */
    GAIT_TAG_DO_NOT_USE = 1, /* The range is never played. */
    GAIT_TAG_NO_ENTRY = 2,   /* Playback may run into the range, but never jumps to it. */
    GAIT_TAG_COST = 3,       /* The tag's `cost` multiplies the cost of the range's poses. */
    /* A node searches only the poses with exactly the traits that it asks for. */
    GAIT_TAG_TRAIT = 4
} gait_tag_kind;

/* A range of a clip that is labelled or treated specially. */
typedef struct gait_tag {
    size_t size;        /* Set by the init function. */
    const char *name;   /* Required for traits and user tags. Default: NULL. */
    double from;        /* The start of the range, in seconds of clip time. Default: -INFINITY. */
    double to;          /* The end of the range, in seconds of clip time. Default: INFINITY. */
    double cost;        /* The multiplier of a cost tag, from 0.001 to 1000. Default: 1. */
    gait_tag_kind kind; /* The tag's effect. Default: GAIT_TAG_USER. */
    int unused;         /* Ignored. It keeps the struct free of padding. */
} gait_tag;

/* Statistics of a finished database. A searchable pose is one that the search may jump to. */
typedef struct gait_database_report {
    size_t size;             /* Set by the init function. */
    size_t feature_bytes;    /* The bytes of the feature values. */
    size_t index_bytes;      /* The bytes of the search index. */
    size_t bytes;            /* The bytes in all, excluding the clips. */
    double seconds;          /* The total duration of the searchable poses. */
    double slowest, fastest; /* Their range of speeds, in the clips' units per second. */
    /* Their range of yaw rates, in radians per second. Left is positive. */
    double most_right, most_left;
    int poses;      /* The number of poses. */
    int searchable; /* The number of searchable poses. */
    int values;     /* The number of feature values in each pose. */
    int features;   /* The number of features: see gait_database_feature_name. */
    int glitches;   /* The number of motion capture spikes that were excluded. */
    int holds;      /* The number of standing poses added because there was no idle. */
} gait_database_report;

/* Sets the defaults. */
GAIT_API void gait_database_options_init(gait_database_options *options, size_t size);

/* Sets the defaults, which describe a 2D trajectory. */
GAIT_API void gait_feature_init(gait_feature *feature, size_t size);

/* Sets the defaults. */
GAIT_API void gait_database_clip_options_init(gait_database_clip_options *options, size_t size);

/* Sets the defaults, which describe a user tag over a whole clip. */
GAIT_API void gait_tag_init(gait_tag *tag, size_t size);

/* Initialises a report for gait_database_describe. */
GAIT_API void gait_database_report_init(gait_database_report *report, size_t size);

/* Creates an empty database. It copies everything that it is given, except clips. */
GAIT_API gait_status gait_database_create(const gait_skeleton *skeleton,
                                          const gait_database_options *options,
                                          const gait_allocator *allocator, gait_database **database,
                                          gait_error *error);

/* Frees a database from gait_database_create. Destroy the graphs that play it first. */
GAIT_API void gait_database_destroy(gait_database *database);

/* Adds a feature. Features are numbered from 0 in the order added. The limit is 64 features and 256
 * values in total. If none is added, the database uses a 2D trajectory, the position and velocity
 * of each foot, and the velocity of the hips. */
GAIT_API gait_status gait_database_add_feature(gait_database *database, const gait_feature *feature,
                                               gait_error *error);

/* Adds a clip of the database's skeleton. */
GAIT_API gait_status gait_database_add_clip(gait_database *database, const gait_clip *clip,
                                            const gait_database_clip_options *options,
                                            gait_error *error);

/* Samples a blend space on a grid of `steps` by `steps` cells (1 to 32), and adds each blend as if
 * it were a clip. `points` holds an x and a y for each of the 2 to 64 clips. Looping clips are
 * synchronised by their footfalls. */
GAIT_API gait_status gait_database_add_blend_space(gait_database *database,
                                                   const gait_clip *const *clips,
                                                   const double *points, int count, int steps,
                                                   const gait_database_clip_options *options,
                                                   gait_error *error);

/* Tags a range of a clip that has already been added. The tag applies to every use of that clip. A
 * database has at most 32 traits. */
GAIT_API gait_status gait_database_add_tag(gait_database *database, const gait_clip *clip,
                                           const gait_tag *tag, gait_error *error);

/* Samples the clips, normalises the features and builds the search index. Fails if no pose is
 * searchable. */
GAIT_API gait_status gait_database_finish(gait_database *database, gait_error *error);

/* Appends a copy of a finished database to the pack that has its clips. */
GAIT_API gait_status gait_pack_add_database(gait_pack *pack, const gait_database *database,
                                            gait_error *error);

/* Returns a pack's database by index, or NULL past the last one. The pack owns it. */
GAIT_API const gait_database *gait_pack_database(const gait_pack *pack, int database);

/* Fills an initialised report; with zeros if the database is not finished. */
GAIT_API void gait_database_describe(const gait_database *database, gait_database_report *report);

/* Returns the direction that the clips face in model space, as a yaw from +Z in radians: 0, pi/2,
 * pi or -pi/2. A matching node treats that side of the actor as its front. */
GAIT_API double gait_database_facing(const gait_database *database);

/* Returns the total seconds of searchable poses with a speed in [slowest, fastest) and a yaw rate
 * in [most_right, most_left). */
GAIT_API double gait_database_coverage(const gait_database *database, double slowest,
                                       double fastest, double most_right, double most_left);

/* A feature's name; NULL for an index out of range. */
GAIT_API const char *gait_database_feature_name(const gait_database *database, int feature);

/* A feature's kind; GAIT_FEATURE_CUSTOM for an index out of range. */
GAIT_API gait_feature_kind gait_database_feature_kind(const gait_database *database, int feature);

/* Returns a feature's number of values. Unless `values` is NULL, also writes the values of a pose,
 * in the clips' units. Poses are numbered from 0, clip after clip. */
GAIT_API int gait_database_values(const gait_database *database, int pose, int feature,
                                  double *values);

/* Returns the clip that a pose comes from, and sets the pose's clip time and whether it is mirrored
 * (either pointer may be NULL). For a blend, it returns the clip with the most weight. */
GAIT_API const gait_clip *gait_database_pose(const gait_database *database, int pose, double *time,
                                             bool *mirrored);

/* Returns the name of one of the tags that cover a pose, or NULL past the last one. Unnamed tags
 * are called "do not use", "no entry" or "cost". Ranges that gait excluded itself are called
 * "glitch". */
GAIT_API const char *gait_database_tag(const gait_database *database, int pose, int index);

/* Returns whether a tag with this name, of any kind, covers a pose. */
GAIT_API bool gait_database_has_tag(const gait_database *database, int pose, const char *name);

#ifdef __cplusplus
}
#endif

#endif
