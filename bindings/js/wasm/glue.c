/* What JavaScript cannot do through the public API alone: be called back, and move a whole pose in
 * one call. The wrapper calls everything else directly. */
#include <gait/gait.h>

#include <stdarg.h>
#include <stdio.h>

#define IMPORTED(name) __attribute__((import_module("host"), import_name(#name)))

IMPORTED(move) gait_dvec3 host_move(void *context, const gait_move_request *request);

IMPORTED(find_ground)
bool host_find_ground(void *context, gait_dvec3 from, gait_dvec3 to, gait_dvec3 *point,
                      gait_dvec3 *normal);

IMPORTED(format) int host_format(char *text, size_t size, const char *pattern, va_list values);

const gait_physics *web_physics(void);
const gait_ground *web_ground(void);
void web_pose_read(const gait_pose *pose, gait_transform *joints, int count);
gait_status web_pose_write(gait_pose *pose, const gait_transform *joints, int count,
                           gait_error *error);

const gait_physics *web_physics(void) {
    static const gait_physics physics = {.move = host_move};
    return &physics;
}

const gait_ground *web_ground(void) {
    static const gait_ground ground = {.find = host_find_ground};
    return &ground;
}

void web_pose_read(const gait_pose *pose, gait_transform *joints, int count) {
    for (int i = 0; i < count; i++)
        joints[i] = gait_pose_joint(pose, i);
}

gait_status web_pose_write(gait_pose *pose, const gait_transform *joints, int count,
                           gait_error *error) {
    gait_status status = GAIT_OK;
    for (int i = 0; i < count && status == GAIT_OK; i++)
        status = gait_pose_set_joint(pose, i, &joints[i], error);
    return status;
}

/* In the place of libc's, which is large. */
int vsnprintf(char *restrict text, size_t size, const char *restrict pattern, va_list values) {
    return host_format(text, size, pattern, values);
}
