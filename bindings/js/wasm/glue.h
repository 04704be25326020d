/* The few C functions that the JavaScript binding needs besides the public API. Its TypeScript
 * declarations are generated from this header too. */
#ifndef GAIT_JS_GLUE_H
#define GAIT_JS_GLUE_H

#include <gait/gait.h>

/* Memory for JavaScript to put arguments in. Returns NULL if there is not enough. */
void *gait_js_allocate(size_t size);
void gait_js_free(void *block);

/* Callbacks that forward to the physics and the ground of the JavaScript host (src/host.ts). */
const gait_physics *gait_js_physics(void);
const gait_ground *gait_js_ground(void);

/* These copy the first `count` joints of a pose in one call, which is faster than a call for each
 * joint. */
void gait_js_pose_read(const gait_pose *pose, gait_transform *joints, int count);
gait_status gait_js_pose_write(gait_pose *pose, const gait_transform *joints, int count,
                               gait_error *error);

#endif
