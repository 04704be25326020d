#include "support/bvh.h"

#include "support/gltf.h"

gait_scene *bvh_scene;

gait_status bvh_load_bytes(const void *bytes, size_t size, const gait_load_options *options) {
    put_bytes("take.bvh", bytes, size);
    gait_scene_destroy(bvh_scene);
    bvh_scene = NULL;
    return gait_scene_load("take.bvh", options, NULL, &bvh_scene, &failure);
}

gait_status bvh_load(const char *text, const gait_load_options *options) {
    return bvh_load_bytes(text, strlen(text), options);
}

int bvh_frame_count(void) {
    return bvh_scene->animations[0].tracks[0].count;
}

const char *bvh_notices(void) {
    return notices_of(bvh_scene);
}

gait_dvec3 bvh_position(const gait_scene *scene, int node, double time) {
    return position_in(scene, time < 0 ? GAIT_NONE : 0, node, time);
}
