/* The insides of an analysis, for the rooms that compile and bake it. All is in ground space. */
#ifndef GT_EXTRACT_ANALYSIS_H
#define GT_EXTRACT_ANALYSIS_H

#include "extract/feet.h"

/* A node above the root that carries part of the travel, and its share, at the motion's times. */
typedef struct gt_level {
    int node;
    gait_motion motion;
} gt_level;

/* A motion with no keys is absent. */
struct gait_analysis {
    gt_arena arena;
    gait_summary summary;
    gt_affine ground;    /* from the scene's space */
    gt_affine character; /* from the character's space */
    double height;
    int node_count;     /* of the scene */
    gt_vec pivot;       /* where the root stands in the in-place pose */
    gait_motion motion; /* M: M(t) * in_place(t) is the travelling performance */
    gait_motion taken;  /* what the source's keys hold of it: source(t) = taken(t) * in_place(t) */
    /* The root's whole path in the travelling performance, whatever was extracted: its place on the
     * ground, its rise since the first frame, and its heading. Never absent; has its own times. */
    gait_motion path;
    /* Where the in-place pose stands and faces. A compiled clip is centred by taking this away:
     * its pose is center^-1 * in_place(t), and its motion M(t) * center. */
    gait_delta center;
    double missing_frame;   /* the seconds by which a cycle ends before its first pose, or 0 */
    bool starts_at_origin;  /* the `center` option was on */
    bool is_captured;       /* The clip starts away from the rig's own place. */
    bool needs_centring;    /* It does, and has no motion that could hold that: see `center`. */
    gait_delta baked_start; /* What baking puts before the performance, to centre or snap it. */
    bool is_sparse;         /* so long for its keys that it was sampled at a lower rate */
    bool is_cut;            /* the range is not the whole animation */
    const int *carriers;    /* the root and the nodes beside it: a motion moves all under these */
    const gt_level *levels;
    int carrier_count, level_count;
    int stranger; /* A joint of another character that the clip moves its own way, or GAIT_NONE. */
    gt_footfalls footfalls;
    char reason[2 * GT_REASON_SIZE], notice[2 * GT_REASON_SIZE];
};

/* What a compiled clip is made from: the clip in place, and centred if that was asked for. */
typedef struct gt_in_place {
    gt_animation animation; /* the caller frees it; pose it on the analysis's `ground` */
    gait_motion motion;     /* no keys if there is none */
    gait_motion path;       /* starts at the identity if centred; in the space of `motion` */
} gt_in_place;

/* Fails unless the analysis could have been made of this scene. */
gait_status gt_analysis_check(const gait_scene *scene, const gait_analysis *analysis,
                              gait_error *error);

/* Fails if the clip has a motion, and moves a second character that does not share it. */
gait_status gt_check_one_character(const gait_scene *scene, const gait_analysis *analysis,
                                   gait_error *error);

/* A copy of the analysed animation, cut to the range. A NULL name is the source's, with `suffix`.
 */
gait_status gt_analysis_copy(const gait_scene *scene, const gait_analysis *analysis,
                             const gait_allocator *allocator, const char *name, const char *suffix,
                             gt_animation *copy, gait_error *error);

/* Takes the travel out of such a copy, and stores it there. */
gait_status gt_make_in_place(const gait_scene *scene, const gait_analysis *analysis,
                             gt_animation *copy, gait_error *error);

/* The animation comes from the arena's allocator, and the motions from the arena. */
gait_status gt_analysis_in_place(const gait_scene *scene, const gait_analysis *analysis,
                                 bool centred, gt_arena *arena, gt_in_place *in_place,
                                 gait_error *error);

#endif
