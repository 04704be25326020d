/* Inertializing a pose. It goes on from the last two poses that were shown, with their speed. */
#ifndef GT_ADJUST_POSE_INERTIA_H
#define GT_ADJUST_POSE_INERTIA_H

#include "adjust/inertia.h"

/* Starts as gt_pose_inertia_size zeros, and holds no pointers. */
typedef struct gt_pose_inertia {
    double shown_at[2];
    double jump;           /* the `began` of the last jump that was dealt with */
    double began, seconds; /* of the offset */
    int shown_groups[2];   /* that were animated; 0 for no pose */
    int offset_groups;
    int latest;        /* of the two that were shown */
    gt_group groups[]; /* four poses' worth: those two, the offset and its trend */
} gt_pose_inertia;

static inline size_t gt_pose_inertia_size(const gait_skeleton *skeleton) {
    return sizeof(gt_pose_inertia) + 4 * gt_pose_size(skeleton);
}

/* Sets a pose to the mix's, with what is left of the root's last jump, and remembers it. */
void gt_pose_inertia_mix(gt_pose_inertia *memory, const gt_inertia *root, const gt_played *played,
                         gait_pose *pose);

#endif
