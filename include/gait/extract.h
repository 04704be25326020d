/* Finds a clip's travel, and takes it out of the pose.
 *
 * gait_analyze reads one animation and changes nothing. It tries the root first. If the root
 * goes nowhere, it works out the travel from the feet: a planted foot stands still in the world,
 * so the character moves forward as fast as that foot moves back. If neither shows any travel,
 * there is no motion, and the summary says why.
 *
 *     gait_analyze(scene, walk, NULL, NULL, &analysis, &error);
 *     gait_extract(scene, analysis, NULL, &in_place, &error);
 *
 * bake.h does the reverse. */
#ifndef GAIT_EXTRACT_H
#define GAIT_EXTRACT_H

#include "motion.h"
#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What gait_analyze found out about one animation. */
typedef struct gait_analysis gait_analysis;

/* Where travel comes from. */
typedef enum gait_source {
    GAIT_SOURCE_NONE = 0,     /* Only as a result: the clip has no motion. */
    GAIT_SOURCE_ROOT = 1,     /* The root's own keys. */
    GAIT_SOURCE_CONTACTS = 2, /* The planted feet. */
    GAIT_SOURCE_AUTO = 3      /* Only as an option: the root if it travels, else the feet. */
} gait_source;

/* Where the turn comes from. */
typedef enum gait_turning {
    GAIT_TURNING_AUTO = 0,    /* The root if the whole body turns with it, else the feet. */
    GAIT_TURNING_OFF = 1,     /* The turn stays in the pose. */
    GAIT_TURNING_ROOT = 2,    /* The root's own yaw. */
    GAIT_TURNING_CONTACTS = 3 /* The twist of the planted feet. */
} gait_turning;

/* Overrules how a clip's travel is found. The defaults suit most clips. */
typedef struct gait_extract_options {
    size_t size; /* Set by the init function. */
    /* `contact_count` nodes that touch the ground. Default: NULL, which finds the feet. */
    const int *contact_nodes;
    /* The part of the clip to use, in seconds. It must overlap the keys. Default: all of it. */
    double from, to;
    gait_dvec3 up; /* The up axis, in the character's space. Default: +Y. */
    /* The character's height, in the units of its space. Default: GAIT_AUTO, which measures it. */
    double height;
    /* A straight clip that travels within this angle of an axis, in radians, is made to travel
     * along it. If the travel comes from the root, the clip is rotated to do so, and the
     * motion's first key holds that rotation. Default: GAIT_AUTO, which is 0 for the root, whose
     * direction is data, and 10 degrees for the feet, whose direction is an estimate. It is
     * 25 degrees for a cycle whose feet only graze the floor. */
    double snap;
    /* A shorter distance, in character heights, is sway and stays in the pose. Default: 0.1. */
    double min_travel;
    /* A smaller yaw, in radians, is twist and stays in the pose. Default: 10 degrees. */
    double min_turn;
    /* The samples per second that are taken between the keys. Default: 60. */
    double samples_per_second;
    /* How much travel from the feet is smoothed: 0 follows them exactly, and 1 gives a constant
     * speed. Default: GAIT_AUTO, which follows them as closely as it can without lurching. */
    double smoothing;
    int contact_count; /* The number of contact_nodes. Default: 0. */
    /* The node whose travel is tried first. Default: GAIT_AUTO, which finds the node that
     * carries the travel. */
    int root_node;
    /* The node in whose space results are given. It must not move. Default: GAIT_NONE, for the
     * scene's space. */
    int character_node;
    gait_source source;    /* Where the travel comes from. Default: GAIT_SOURCE_AUTO. */
    gait_turning rotation; /* Where the turn comes from. Default: GAIT_TURNING_AUTO. */
    /* 1 takes all side-to-side travel, and 0 keeps a clip that does not turn to a straight line.
     * Default: GAIT_AUTO, which follows a curved path and leaves sway in the pose. */
    int lateral;
    /* 1 takes every change of height, jumps included, and 0 takes none. Default: GAIT_AUTO, which
     * takes the rise of a clip that ends on higher or lower ground. */
    int vertical;
    /* 1 makes the pose start at the origin facing +Z, and 0 leaves it where it is. The motion's
     * first key holds what was removed. Default: GAIT_AUTO, which moves a capture to the origin,
     * facing as its rig does, and leaves a clip that was made there alone. */
    int center;
} gait_extract_options;

/* What an analysis found, in the character's space. Its pointers last as long as the analysis. */
typedef struct gait_summary {
    size_t size;               /* Set by the init function. */
    const char *reason;        /* Why the travel comes from where it does, in words for the user. */
    const char *notice;        /* A warning that the user should see, or NULL. */
    const int *contact_nodes;  /* The feet: `contact_count` nodes. */
    double from, to, duration; /* The analyzed range, in seconds. */
    double character_height;   /* The height, in the units of the character's space. */
    gait_dvec3 up_axis;        /* The up axis that was used, as a unit vector. */
    gait_dvec3 travel_direction; /* Where it goes, as a unit vector, or else zero. */
    gait_dvec3 cycle_offset;     /* How far the root is carried from `from` to `to`. */
    double cycle_distance;       /* The length of cycle_offset. */
    /* The length of the root's path, which exceeds cycle_distance if it curves. */
    double path_length;
    /* The yaw from `from` to `to`, in radians. It may exceed a full turn. */
    double cycle_rotation;
    double average_speed; /* cycle_distance divided by duration. */
    double seam;          /* How far the last pose is from the first, in character heights. */
    /* The mean speed of the stillest planted foot, in character heights per second. */
    double slide;
    double confidence;  /* How far the travel can be trusted, from 0 to 1. */
    gait_source source; /* Where the travel came from. */
    /* The node that carries the travel, or GAIT_NONE if the animation moves no node. */
    int root_node;
    int character_node;    /* The node in whose space this is given, or GAIT_NONE. */
    int contact_count;     /* The number of contact_nodes. */
    int extracts_rotation; /* Nonzero if the motion includes a turn. */
    int loops;             /* Nonzero if the last pose meets the first. */
    /* Nonzero if the animation is in place already, and this describes its stored motion. */
    int stored;
    int animation; /* The index of the analyzed animation. */
} gait_summary;

/* Sets the defaults. */
GAIT_API void gait_extract_options_init(gait_extract_options *options, size_t size);

/* Prepares a summary for gait_analysis_summary. */
GAIT_API void gait_summary_init(gait_summary *summary, size_t size);

/* Finds the travel of one animation. Finding none is not an error. */
GAIT_API gait_status gait_analyze(const gait_scene *scene, int animation,
                                  const gait_extract_options *options,
                                  const gait_allocator *allocator, gait_analysis **analysis,
                                  gait_error *error);

/* Frees an analysis, and its motion with it. */
GAIT_API void gait_analysis_destroy(gait_analysis *analysis);

/* Fills an initialised summary with what the analysis found. */
GAIT_API void gait_analysis_summary(const gait_analysis *analysis, gait_summary *summary);

/* The motion, or NULL if there is none. It lasts as long as the analysis. It is in the scene's
 * space, rotated if necessary so that up is +Y. */
GAIT_API const gait_motion *gait_analysis_motion(const gait_analysis *analysis);

/* How far the root has been carried by `time`, in the character's space. */
GAIT_API gait_dvec3 gait_analysis_offset(const gait_analysis *analysis, double time);

/* The character's yaw about its up axis by `time`, in radians. */
GAIT_API double gait_analysis_turn(const gait_analysis *analysis, double time);

/* Gives one footfall: a period in which a foot is on the ground. They are numbered from 0, in
 * order of plant time. Returns the foot's node, and sets the times of its plant and its lift
 * (either pointer may be NULL). Past the last footfall it returns GAIT_NONE. One that the range
 * cuts is planted exactly at `from`, or lifted exactly at `to`. */
GAIT_API int gait_analysis_footfall(const gait_analysis *analysis, int footfall, double *plant,
                                    double *lift);

/* Appends to the scene that was analysed a copy of the animation that plays in place, cut to the
 * analysed range, with its motion stored beside it. The source is left as it is; see
 * gait_scene_replace_animation. A NULL name gives "SOURCE (in place)". `in_place` may be NULL. */
GAIT_API gait_status gait_extract(gait_scene *scene, const gait_analysis *analysis,
                                  const char *name, int *in_place, gait_error *error);

/* For hosts that sample their own poses: finds the motion of `count` LINEAR keys of a root, given
 * in the character's space, and writes the keys that remain to `in_place` (which may be NULL, or
 * `keys` itself). `motion` is set to NULL if the root goes nowhere. Options that name nodes or ask
 * for contacts do not apply. */
GAIT_API gait_status gait_extract_root(const float *times, const gait_transform *keys, int count,
                                       double character_height, const gait_extract_options *options,
                                       gait_transform *in_place, const gait_allocator *allocator,
                                       gait_motion **motion, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
