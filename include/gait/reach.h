/* Reaching and looking: two-bone IK for an arm, and look-at over a chain of joints. Each is a
 * function of a pose, and a node that adjusts a character's pose.
 *
 *     gait_look_options_init(&look, sizeof look);
 *     gait_skeleton_find_joint(skeleton, "Head", &look.head, &error);
 *     gait_graph_add_look_at(graph, skeleton, &look, &looking, &error);
 *     ...
 *     gait_character_aim(hero, looking, enemy, 1, 0.3, &error);        // each frame
 *
 * The nodes are not attached to the tree. They run after it, in the order in which they were added,
 * and never affect root motion or events. */
#ifndef GAIT_REACH_H
#define GAIT_REACH_H

#include "character.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Which arm reaches, and how its elbow bends. */
typedef struct gait_reach_options {
    size_t size; /* Set by the init function. */
    /* The direction, in model space, that the elbow points towards. Default: zero, which carries
     * the animation's own elbow along, and raises it to reach across the body. */
    gait_dvec3 pole;
    /* The direction, in model space, that the rest pose faces. An arm that is straight at rest
     * folds its forearm this way. Default: +Z. */
    gait_dvec3 forward;
    /* The joint that goes to the target. Default: GAIT_NONE; it must be set. */
    int hand;
    /* The ancestor of the hand that bends. Default: GAIT_NONE, the hand's parent. */
    int elbow;
    /* The ancestor of the elbow that swings. Default: GAIT_NONE, the elbow's parent. */
    int shoulder;
    /* If nonzero, the hand keeps its orientation in model space. Default: 0, which turns it with
     * the forearm. */
    int keep_rotation;
} gait_reach_options;

/* Which joints look, and how far they may turn. */
typedef struct gait_look_options {
    size_t size; /* Set by the init function. */
    /* The direction, in model space, that the head looks along in the rest pose. Default: +Z. */
    gait_dvec3 forward;
    /* How far the gaze may turn to either side, in radians up to pi. All limits are relative to the
     * parent of `base`, as it is animated. Default: 75 degrees. */
    double max_yaw;
    /* How far it may rise, in radians up to pi / 2. Default: 45 degrees. */
    double max_up;
    /* How far it may fall, in radians up to pi / 2. Default: 50 degrees. */
    double max_down;
    /* For a node: the seconds by which the gaze trails a target that moves. Default: 0.15. */
    double smoothing;
    /* The joint that looks. Default: GAIT_NONE; it must be set. */
    int head;
    /* The first joint of the chain: the head, or an ancestor at most 31 joints above it. Joints
     * take more of the turn the nearer they are to the head. Default: GAIT_NONE, the start of the
     * neck, just above where the last limb branches off. */
    int base;
} gait_look_options;

/* Sets the defaults. */
GAIT_API void gait_reach_options_init(gait_reach_options *options, size_t size);

/* Sets the defaults. */
GAIT_API void gait_look_options_init(gait_look_options *options, size_t size);

/* Rotates the shoulder and the elbow so that the hand is at `target`, in model space, or as near as
 * the arm allows. Bones keep their lengths. `weight`, from 0 to 1, blends from the given pose. */
GAIT_API gait_status gait_pose_reach(gait_pose *pose, const gait_reach_options *options,
                                     gait_dvec3 target, double weight, gait_error *error);

/* Turns the chain so that the head looks at `target`, in model space, as far as the limits allow.
 * As a target passes behind the character, the head returns to the given pose, so it never snaps
 * from side to side. `weight`, from 0 to 1, blends from the given pose. */
GAIT_API gait_status gait_pose_look_at(gait_pose *pose, const gait_look_options *options,
                                       gait_dvec3 target, double weight, gait_error *error);

/* Adds a node that runs gait_pose_reach. Its weight is 0 until gait_character_aim sets it. */
GAIT_API gait_status gait_graph_add_reach(gait_graph *graph, const gait_skeleton *skeleton,
                                          const gait_reach_options *options, int *node,
                                          gait_error *error);

/* Adds a node that runs gait_pose_look_at. Its weight is 0 until gait_character_aim sets it. */
GAIT_API gait_status gait_graph_add_look_at(gait_graph *graph, const gait_skeleton *skeleton,
                                            const gait_look_options *options, int *node,
                                            gait_error *error);

/* Sets the target of a reach or look-at node, in world space, and eases its weight to `weight`,
 * from 0 to 1, over `seconds`. Passing the same weight again does not restart the fade, so this may
 * be called in every frame. */
GAIT_API gait_status gait_character_aim(gait_character *character, int node, gait_dvec3 target,
                                        double weight, double seconds, gait_error *error);

/* Replaces the `pole` of a reach node's options, for this character. */
GAIT_API gait_status gait_character_set_pole(gait_character *character, int node, gait_dvec3 pole,
                                             gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
