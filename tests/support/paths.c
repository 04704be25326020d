/* Implements the test helpers of paths.h. */
#include "support/paths.h"

#include <stdlib.h>

enum { RATE = 60 };

gait_delta path_idle(double time) {
    (void)time;
    return (gait_delta){0, 0, 0, 0};
}

gait_delta path_walk(double time) {
    return (gait_delta){0, 0, 2 * time, 0};
}

gait_delta path_strafe(double time) {
    return (gait_delta){2 * time, 0, 0, 0};
}

gait_delta path_arc(double time) {
    double yaw = time * PI / 2;
    return (gait_delta){1 - cos(yaw), 0, sin(yaw), yaw};
}

gait_delta path_stop(double time) {
    double braking = fmin(time, 0.5);
    return (gait_delta){0, 0, 4 * braking - 4 * braking * braking, 0};
}

static int key_count(double seconds) {
    return (int)round(seconds * RATE) + 1;
}

gait_motion *motion_of(test_path path, double seconds) {
    int count = key_count(seconds);
    double *times = calloc(count, sizeof *times);
    gait_delta *keys = calloc(count, sizeof *keys);
    for (int i = 0; i < count; i++) {
        times[i] = seconds * i / (count - 1);
        keys[i] = path(times[i]);
    }
    gait_motion *motion;
    assert_ok(gait_motion_create(times, keys, count, NULL, &motion, &failure));
    free(times);
    free(keys);
    return motion;
}

gait_scene *stick_figure(void) {
    const char *names[] = {"Armature", "Hips", "Head", "LeftFoot", "RightFoot"};
    int parents[] = {GAIT_NONE, STICK_ARMATURE, STICK_HIPS, STICK_HIPS, STICK_HIPS};
    gait_vec3 offsets[] = {{0, 0, 0}, {0, 1, 0}, {0, 0.8F, 0}, {0.1F, -1, 0}, {-0.1F, -1, 0}};
    gait_transform rests[STICK_NODES];
    for (int i = 0; i < STICK_NODES; i++)
        rests[i] = (gait_transform){offsets[i], {0, 0, 0, 1}, {1, 1, 1}};
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, names, parents, rests, STICK_NODES, &failure));
    return scene;
}

void set_keys(gait_scene *scene, int animation, int node, gait_property property,
              gait_interpolation interpolation, const float *times, const float *values,
              int count) {
    gait_track track;
    gait_track_init(&track, sizeof track);
    track.node = node;
    track.property = property;
    track.interpolation = interpolation;
    track.times = times;
    track.values = values;
    track.count = count;
    assert_ok(gait_scene_set_track(scene, animation, &track, &failure));
}

static gait_transform carried(const gait_transform *rest, gait_delta by) {
    double s = sin(by.yaw / 2);
    double c = cos(by.yaw / 2);
    gait_vec3 p = rest->translation;
    gait_quat q = rest->rotation;
    return (gait_transform){{(float)(by.x + p.x * cos(by.yaw) + p.z * sin(by.yaw)),
                             (float)(by.y + p.y),
                             (float)(by.z + p.z * cos(by.yaw) - p.x * sin(by.yaw))},
                            {(float)(c * q.x + s * q.z), (float)(c * q.y + s * q.w),
                             (float)(c * q.z - s * q.x), (float)(c * q.w - s * q.y)},
                            rest->scale};
}

void key_path(gait_scene *scene, int animation, int node, test_path path, double seconds) {
    int count = key_count(seconds);
    float *times = calloc(count, sizeof *times);
    gait_vec3 *translations = calloc(count, sizeof *translations);
    gait_quat *rotations = calloc(count, sizeof *rotations);
    for (int i = 0; i < count; i++) {
        times[i] = (float)(seconds * i / (count - 1));
        gait_transform key = carried(gait_scene_node_rest(scene, node), path(times[i]));
        translations[i] = key.translation;
        rotations[i] = key.rotation;
    }
    set_keys(scene, animation, node, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, times,
             &translations->x, count);
    set_keys(scene, animation, node, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR, times,
             &rotations->x, count);
    free(times);
    free(translations);
    free(rotations);
}

int add_path(gait_scene *scene, const char *name, test_path path, double seconds) {
    int animation;
    assert_ok(gait_scene_add_animation(scene, name, &animation, &failure));
    key_path(scene, animation, STICK_HIPS, path, seconds);
    return animation;
}

gait_scene *two_stick_figures(const char *clip, test_path path) {
    gait_scene *scene = stick_figure();
    gait_transform rests[] = {{{3, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                              {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                              {{0, -1, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    assert_ok(gait_scene_add_nodes(scene, (const char *[]){"Other", "OtherHips", "OtherFoot"},
                                   (int[]){GAIT_NONE, OTHER_ARMATURE, OTHER_HIPS}, rests, 3,
                                   &failure));
    assert_ok(gait_scene_add_skin(scene, (int[]){1, 2, 3, 4}, NULL, 4, NULL, &failure));
    assert_ok(gait_scene_add_skin(scene, (int[]){OTHER_HIPS, OTHER_FOOT}, NULL, 2, NULL, &failure));
    key_path(scene, add_path(scene, clip, path, 1), OTHER_HIPS, path_walk, 1);
    return scene;
}
