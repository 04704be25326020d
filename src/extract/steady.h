/* Keeping the swing of each step out of a trace of the hips, so that it stays in the pose. */
#ifndef GT_EXTRACT_STEADY_H
#define GT_EXTRACT_STEADY_H

#include "extract/subject.h"

/* Takes the twist out of the trace's heading. Its ends stay as they are. */
gait_status gt_steady_heading(const gt_subject *subject, gt_keys *trace, gt_arena *arena,
                              gait_error *error);

/* Takes the bob out of the trace's height, unless it has more than a bob in it: a jump. */
gait_status gt_steady_height(const gt_subject *subject, gt_keys *trace, gt_arena *arena,
                             gait_error *error);

#endif
