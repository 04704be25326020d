/* Changes to all the keys of a track that keep its curve exact, tangents included. */
#ifndef GT_SCENE_EDIT_H
#define GT_SCENE_EDIT_H

#include "scene/animation.h"

/* Each translation or scale becomes `m` of it. */
void gt_track_transform(gt_track *track, const gt_affine *m);

/* Each rotation q becomes before * q * after. */
void gt_track_turn(gt_track *track, gt_quat before, gt_quat after);

/* Gives each key of a LINEAR or STEP rotation track the sign nearer to that of the key before. */
void gt_track_align_signs(gt_track *track);

/* Moves keys, markers, footfalls and the stored motion so that the time `start` becomes 0. */
void gt_animation_restart(gt_animation *animation, double start);

/* Appends a track that holds one value from `from` to `to`. */
gait_status gt_animation_hold(const gait_allocator *allocator, gt_animation *animation, int node,
                              gait_property property, const double *value, double from, double to,
                              gait_error *error);

/* Moves the tracks of `from` into an animation, in the place of any that it has for them. */
gait_status gt_animation_take_tracks(const gait_allocator *allocator, gt_animation *animation,
                                     gt_animation *from, gait_error *error);

#endif
