/* Playing a performer's animation on a character. Each function adds to `made`, an animation of the
 * character's scene that starts empty. */
#ifndef GT_RETARGET_TRANSFER_H
#define GT_RETARGET_TRANSFER_H

#include "retarget/pairing.h"

/* Poses the character frame by frame, checks the result, and keys it (transfer.c). */
gait_status gt_transfer_poses(const gt_pairing *pairing, const gt_animation *source,
                              gt_arena *arena, gt_animation *made, gait_retarget_report *report,
                              gait_error *error);

/* Copies the keys to the same skeleton (carry.c). */
gait_status gt_transfer_keys(const gt_pairing *pairing, const gt_animation *source, gt_arena *arena,
                             gt_animation *made, gait_error *error);

/* Carries over looping, markers, footfalls and stored root motion (carry.c). */
gait_status gt_transfer_events(const gt_pairing *pairing, const gt_animation *source,
                               gt_arena *arena, gt_animation *made, gait_error *error);

/* Carries over morph weights by name, and nodes' animated properties as named curves. `lost` gets
 * the name of the first curve that moves and has no place on the character, or NULL (morphs.c). */
gait_status gt_transfer_morphs(const gt_pairing *pairing, const gt_animation *source,
                               gt_arena *arena, gt_animation *made, const char **lost,
                               gait_error *error);

#endif
