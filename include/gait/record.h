/* Records what the runtime plays as a keyframe animation, for tools and engines that can only play
 * clips. */
#ifndef GAIT_RECORD_H
#define GAIT_RECORD_H

#include "pose.h"
#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The source of a recording. */
typedef struct gait_performer {
    /* Called once for each frame, in order, to set the pose and the actor's transform. A failure
     * ends the recording. */
    gait_status (*perform)(void *context, int frame, gait_pose *pose, gait_delta *actor,
                           gait_error *error);
    void *context; /* Passed to `perform`. */
} gait_performer;

/* Appends an animation of `frames` evenly spaced keys (at least 2), from 0 to `seconds`, to the
 * scene that the skeleton was made from. The actor's travel goes onto the topmost nodes that are
 * joints or are animated. Curves become morph weights and named curves. Frames times the number of
 * nodes and curves may be at most 2^24. `animation` receives the index and may be NULL. */
GAIT_API gait_status gait_record(gait_scene *scene, const gait_skeleton *skeleton, const char *name,
                                 double seconds, int frames, const gait_performer *performer,
                                 int *animation, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
