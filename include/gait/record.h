/* Turning what the runtime plays back into keys, for tools and engines that only play clips. */
#ifndef GAIT_RECORD_H
#define GAIT_RECORD_H

#include "pose.h"
#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What is recorded. It is asked for each frame once, in order, and sets the pose and the actor's
 * place. A failure ends the recording. */
typedef struct gait_performer {
    gait_status (*perform)(void *context, int frame, gait_pose *pose, gait_delta *actor,
                           gait_error *error);
    void *context;
} gait_performer;

/* Appends to the scene that the skeleton was made from an animation of `frames` even keys (at least
 * 2), from 0 to `seconds`. The topmost nodes that are joints or animated carry the actor's travel.
 * Frames times nodes may be up to 2^24. `animation` may be NULL. */
GAIT_API gait_status gait_record(gait_scene *scene, const gait_skeleton *skeleton, const char *name,
                                 double seconds, int frames, const gait_performer *performer,
                                 int *animation, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
