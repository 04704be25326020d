/* Measures the finished poses of a clip against the performer's, and refuses a bad result. */
#ifndef GT_RETARGET_CHECK_H
#define GT_RETARGET_CHECK_H

#include "retarget/footing.h"

/* Sums over the frames so far. It starts as all zeros. */
typedef struct gt_self_check {
    double angles[GT_MAX_ANATOMY_LEGS + 2][GT_MAX_LIMB_BONES];
    double sole_error, sole_weight;
    double slip, planted_seconds;
    gt_vec ankles[GT_MAX_ANATOMY_LEGS]; /* In the last frame. */
} gt_self_check;

/* Adds the frame with that index, which has just been posed. */
void gt_self_check_add(gt_self_check *check, const gt_footing *footing,
                       const gt_retarget_frame *frame, int index);

/* Fills the report's measures. Fails if one is past its limit. */
gait_status gt_self_check_judge(const gt_self_check *check, const gt_footing *footing,
                                const gt_pairing *pairing, gait_retarget_report *report,
                                gait_error *error);

#endif
