/* Poses sampled from a rig's clips, and what they tell about a rig whose rest pose does not. */
#ifndef GT_RETARGET_SURVEY_H
#define GT_RETARGET_SURVEY_H

#include "retarget/stance.h"

typedef struct gt_clip_survey {
    gt_trs *locals, *worlds; /* For each pose, every node's transform. */
    int count;
} gt_clip_survey;

/* Samples the first `clip_count` animations. There are no poses if that is zero. It is at most
 * GT_SURVEYED_CLIPS. */
gait_status gt_survey_clips(const gt_rig *rig, int clip_count, gt_arena *arena,
                            gt_clip_survey *survey, gait_error *error);

/* Whether the clips hold the trunk far from how the rest pose has it. Capture formats that put
 * every bone along one axis have such a zero pose. */
bool gt_survey_contradicts_rest(const gt_clip_survey *survey, const gt_rig *rig);

/* Makes the mean of the taller poses the stance. */
void gt_rig_take_mean_pose(const gt_clip_survey *survey, gt_rig *rig);

/* Turns the feet of the stance to lie as they do when the clips stand on them. */
void gt_rig_level_feet(const gt_clip_survey *survey, gt_rig *rig);

/* Sets `hinge` of every limb's shape. */
void gt_rig_measure_hinges(const gt_clip_survey *survey, gt_rig *rig);

#endif
