/* Playing a performer's animation on a character. */
#ifndef GT_RETARGET_TRANSFER_H
#define GT_RETARGET_TRANSFER_H

#include "retarget/pairing.h"

/* Fills an empty animation of the character's scene. */
gait_status gt_transfer(const gt_pairing *pairing, const gt_animation *source, gt_arena *arena,
                        gt_animation *made, gait_error *error);

#endif
