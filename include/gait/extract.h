/* Finding a clip's travel, and taking it out of the pose.
 *
 * gait_analyze reads one animation and changes nothing. It tries the root first, as the ground
 * truth. If the root goes nowhere it asks the feet: a planted foot stands still in the world, so
 * the character gains what the foot gives up. Failing that there is no motion, and a reason.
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

typedef struct gait_analysis gait_analysis;

/* Where travel comes from. */
typedef enum gait_source {
    GAIT_SOURCE_NONE = 0, /* as a result only */
    GAIT_SOURCE_ROOT = 1,
    GAIT_SOURCE_CONTACTS = 2,
    GAIT_SOURCE_AUTO = 3 /* as an option only: the root, else the contacts */
} gait_source;

/* Where the turn comes from. */
typedef enum gait_turning {
    GAIT_TURNING_AUTO = 0, /* The root if the whole body turns with it, else the feet. */
    GAIT_TURNING_OFF = 1,  /* it stays in the pose */
    GAIT_TURNING_ROOT = 2,
    GAIT_TURNING_CONTACTS = 3
} gait_turning;

typedef struct gait_extract_options {
    size_t size;
    const int *contact_nodes; /* what touches the ground; by default, found from the keys */
    double from, to; /* The part to use, in seconds. It must overlap the keys. Default: all. */
    gait_dvec3 up;   /* in the character's space; +Y by default */
    double height;   /* the character's, in its space; GAIT_AUTO measures it */
    /* A straight clip that travels within this angle of an axis travels along it. GAIT_AUTO is 0
     * for a root, whose veer is data, and 10 degrees for feet, whose direction is an estimate.
     * A root's clip is turned to make it so, and M(from) holds that turn. */
    double snap;
    double min_travel;         /* less, in character heights, is sway; 0.1 */
    double min_turn;           /* less is twist; 10 degrees */
    double samples_per_second; /* 60 */
    /* Of travel from the feet: 0 follows them exactly, 1 is constant speed; GAIT_AUTO. */
    double smoothing;
    int contact_count;
    int root_node; /* whose travel is tried first; GAIT_AUTO finds the level that carries it */
    /* The node in whose space results are given, or GAIT_NONE for the scene's. It must not move. */
    int character_node;
    gait_source source;
    gait_turning rotation;
    /* 1 takes all side-to-side travel, and 0 keeps a clip that does not turn to a straight line.
     * Default: GAIT_AUTO, which follows a curved path and leaves sway in the pose. */
    int lateral;
    /* 1 takes every change of height, jumps included, and 0 takes none. Default: GAIT_AUTO, which
     * takes the rise of a clip that ends on higher or lower ground. */
    int vertical;
    /* 1 makes the pose start at the origin facing +Z, and 0 leaves it where it is. The motion's
     * first key holds what was taken away. Default: GAIT_AUTO, which moves a capture to the origin,
     * facing as its rig does, and leaves a clip that was made there alone. */
    int center;
} gait_extract_options;

/* What an analysis found, in the character's space. Its pointers last as long as the analysis. */
typedef struct gait_summary {
    size_t size;
    const char *reason; /* why the travel comes from where it does */
    const char *notice; /* a doubt that the user should hear, or NULL */
    const int *contact_nodes;
    double from, to, duration;
    double character_height;
    gait_dvec3 up_axis;
    gait_dvec3 travel_direction; /* of length 1, or zero without travel */
    gait_dvec3 cycle_offset;     /* how far the root is carried from `from` to `to` */
    double cycle_distance;       /* the length of cycle_offset */
    double path_length;          /* of the way there, which is longer if it curves */
    double cycle_rotation;       /* unwrapped */
    double average_speed;        /* cycle_distance over duration */
    double seam;                 /* how far the last pose is from the first, in character heights */
    double slide;                /* the mean speed of planted feet, in character heights a second */
    double confidence;           /* from 0 to 1 */
    gait_source source;
    int root_node; /* GAIT_NONE if the animation moves no node */
    int character_node;
    int contact_count;
    int extracts_rotation;
    int loops;
    int stored; /* nonzero: the animation is in place already, and this is its stored motion */
    int animation;
} gait_summary;

/* Sets the defaults. */
GAIT_API void gait_extract_options_init(gait_extract_options *options, size_t size);

/* Readies a summary for gait_analysis_summary. */
GAIT_API void gait_summary_init(gait_summary *summary, size_t size);

/* Finds the travel of one animation. Finding none is no error. */
GAIT_API gait_status gait_analyze(const gait_scene *scene, int animation,
                                  const gait_extract_options *options,
                                  const gait_allocator *allocator, gait_analysis **analysis,
                                  gait_error *error);

/* Frees an analysis, and its motion with it. */
GAIT_API void gait_analysis_destroy(gait_analysis *analysis);

/* Fills an initialised summary. */
GAIT_API void gait_analysis_summary(const gait_analysis *analysis, gait_summary *summary);

/* The motion, or NULL if there is none. It lasts as long as the analysis, and is in the scene's
 * space, turned where need be so that up is +Y. */
GAIT_API const gait_motion *gait_analysis_motion(const gait_analysis *analysis);

/* How far the root has been carried by `time`, in the character's space. */
GAIT_API gait_dvec3 gait_analysis_offset(const gait_analysis *analysis, double time);

/* How far the character has turned about its up axis by `time`. */
GAIT_API double gait_analysis_turn(const gait_analysis *analysis, double time);

/* One stay of a foot on the ground, for each index from 0 in order of plant: returns the foot's
 * node, and sets the times of its plant and its lift (either may be NULL). Past the last it returns
 * GAIT_NONE. A stay that the range cuts is planted exactly at `from`, or lifted exactly at `to`. */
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
