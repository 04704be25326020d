/* What JavaScript cannot do through the public API alone: allocate, be called back, and copy a
 * whole pose in one call. It calls everything else in libgait directly. */
#include "glue.h"

#include <stdlib.h>

#define IMPORTED(name) __attribute__((import_module("host"), import_name(#name)))

IMPORTED(move) gait_dvec3 host_move(void *context, const gait_move_request *request);

IMPORTED(find_ground)
bool host_find_ground(void *context, gait_dvec3 from, gait_dvec3 to, gait_dvec3 *point,
                      gait_dvec3 *normal);

void *gait_js_allocate(size_t size) {
    return malloc(size);
}

void gait_js_free(void *block) {
    free(block);
}

const gait_physics *gait_js_physics(void) {
    static const gait_physics physics = {.move = host_move};
    return &physics;
}

const gait_ground *gait_js_ground(void) {
    static const gait_ground ground = {.find = host_find_ground};
    return &ground;
}

void gait_js_pose_read(const gait_pose *pose, gait_transform *joints, int count) {
    for (int i = 0; i < count; i++)
        joints[i] = gait_pose_joint(pose, i);
}

gait_status gait_js_pose_write(gait_pose *pose, const gait_transform *joints, int count,
                               gait_error *error) {
    gait_status status = GAIT_OK;
    for (int i = 0; i < count && status == GAIT_OK; i++)
        status = gait_pose_set_joint(pose, i, &joints[i], error);
    return status;
}
