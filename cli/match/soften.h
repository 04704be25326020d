/* A performer that is another's, averaged over a few hundredths of a second. Playing a capture
 * faster magnifies its jitter, and a foot lock takes hold at once; a baked clip can look ahead to
 * hide both. */
#ifndef CLI_MATCH_SOFTEN_H
#define CLI_MATCH_SOFTEN_H

#include <gait/gait.h>

typedef struct softener {
    gait_performer source;
    gait_mix *mix;
    gait_pose **poses; /* a ring of 2 * reach + 1 */
    gait_delta *actors;
    double spread; /* of the average, in frames */
    int reach;     /* the frames that the source runs ahead */
    int performed;
} softener;

/* Stop it even after a failure. */
gait_status softener_start(softener *soft, const gait_skeleton *skeleton, gait_performer source,
                           double spread, gait_error *error);

/* The `perform` of a gait_performer whose context is a softener. */
gait_status softener_perform(void *context, int frame, gait_pose *pose, gait_delta *actor,
                             gait_error *error);

void softener_stop(softener *soft);

#endif
