/* The result of analyzing one animation, as the rooms that compile and bake it read it.
 * Everything is in ground space (see feet/input.h). */
#ifndef GT_EXTRACT_ANALYSIS_H
#define GT_EXTRACT_ANALYSIS_H

#include "feet/feet.h"

/* A node above the root that carries part of the travel, with its part at the motion's key
 * times. */
typedef struct gt_carrier_level {
    int node;
    gait_motion motion;
} gt_carrier_level;

/* A motion with no keys is absent. */
struct gait_analysis {
    gt_arena arena;
    gait_summary summary;
    gt_affine ground;    /* Maps the scene's space to ground space. */
    gt_affine character; /* Maps the character's space to ground space. */
    double height;
    int node_count;     /* The scene's, when it was analyzed. */
    gt_vec pivot;       /* The root's position in the in-place pose. */
    gait_motion motion; /* M, such that M(t) * in_place(t) is the traveling performance. */
    /* The part of M that the source's keys already hold: source(t) = taken(t) * in_place(t). */
    gait_motion taken;
    /* The root's whole path in the traveling performance, whatever was extracted: its position
     * on the ground, its rise since the first frame, and its heading. It is never absent, and
     * has its own key times. */
    gait_motion path;
    /* The position and yaw of the in-place pose. A compiled clip is centered by removing this:
     * its pose is center^-1 * in_place(t), and its motion is M(t) * center. */
    gait_delta center;
    /* The seconds that a cycle lacks at its end to reach its first pose again, or 0. */
    double missing_frame;
    bool starts_at_origin; /* The `center` option was on. */
    /* The clip starts away from the rig's own position, as raw motion capture does. */
    bool is_captured;
    /* It is captured, and has no motion whose first key could hold that offset. See `center`. */
    bool needs_centring;
    /* The transform that baking applies first, to center the clip or snap its direction. */
    gait_delta baked_start;
    /* The clip is so long for its number of keys that it was sampled at a lower rate. */
    bool is_sparse;
    bool is_cut; /* The analyzed range is only a part of the animation. */
    /* The root and any nodes animated beside it. A motion moves these and their descendants. */
    const int *carriers;
    const gt_carrier_level *levels;
    int carrier_count, level_count;
    /* A joint of a second character that the clip moves differently, or GAIT_NONE. */
    int other_character;
    gt_footfalls footfalls;
    char reason[2 * GT_REASON_SIZE], notice[2 * GT_REASON_SIZE];
};

/* What a compiled clip is made from: the clip in place, and centered if that was asked for. */
typedef struct gt_in_place {
    /* The caller frees it. Pose it with the analysis's `ground` as the base. */
    gt_animation animation;
    gait_motion motion; /* Has no keys if the clip has no motion. */
    /* In the space of `motion`. It starts at the identity if the clip is centered. */
    gait_motion path;
} gt_in_place;

/* Fails unless the analysis could have been made of this scene. */
gait_status gt_analysis_check(const gait_scene *scene, const gait_analysis *analysis,
                              gait_error *error);

/* Fails if the clip has a motion, and moves a second character that does not share it. */
gait_status gt_check_one_character(const gait_scene *scene, const gait_analysis *analysis,
                                   gait_error *error);

/* Copies the analyzed animation, cut to the range. If `name` is NULL, the copy gets the source's
 * name followed by `suffix`. */
gait_status gt_analysis_copy(const gait_scene *scene, const gait_analysis *analysis,
                             const gait_allocator *allocator, const char *name, const char *suffix,
                             gt_animation *copy, gait_error *error);

/* Takes the travel out of such a copy's keys, and stores it beside them as its motion. */
gait_status gt_make_in_place(const gait_scene *scene, const gait_analysis *analysis,
                             gt_animation *copy, gait_error *error);

/* Makes the in-place clip. The animation is allocated with the arena's allocator, and the
 * motions in the arena itself. */
gait_status gt_analysis_in_place(const gait_scene *scene, const gait_analysis *analysis,
                                 bool centred, gt_arena *arena, gt_in_place *in_place,
                                 gait_error *error);

#endif
