/* Removes the sway of each step from a trace of the hips, so that it stays in the pose and out
 * of the motion. */
#ifndef GT_EXTRACT_STEADY_H
#define GT_EXTRACT_STEADY_H

#include "feet/input.h"

/* Removes the twist of each step from the trace's heading. Its ends stay as they are. */
gait_status gt_steady_heading(const gt_analysis_input *input, gt_keys *trace, gt_arena *arena,
                              gait_error *error);

/* Removes the bob of each step from the trace's height, unless the trace has a jump in it. */
gait_status gt_steady_height(const gt_analysis_input *input, gt_keys *trace, gt_arena *arena,
                             gait_error *error);

#endif
