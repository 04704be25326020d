#include "support/bvh.h"

<<<<<<< HEAD
#include "support/gltf.h"
=======
#include "scene/poser.h"

#include <stdio.h>
>>>>>>> 69f3cdf (Speed up, test and show foot locking)

gait_scene *bvh_scene;

gait_status bvh_load_bytes(const void *bytes, size_t size, const gait_load_options *options) {
<<<<<<< HEAD
    put_bytes("take.bvh", bytes, size);
=======
    command_scratch();
    FILE *file = fopen("take.bvh", "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
>>>>>>> 69f3cdf (Speed up, test and show foot locking)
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
<<<<<<< HEAD
    return notices_of(bvh_scene);
}

gait_dvec3 bvh_place(const gait_scene *scene, int node, double time) {
    return place_in(scene, time < 0 ? GAIT_NONE : 0, node, time);
=======
    static char all[1024];
    all[0] = '\0';
    for (int i = 0; gait_scene_notice(bvh_scene, i); i++)
        gt_append(all, sizeof all, "%s\n", gait_scene_notice(bvh_scene, i));
    return all;
}

gait_dvec3 bvh_place(const gait_scene *scene, int node, double time) {
    gt_arena arena = gt_arena_make(NULL);
    gt_poser poser;
    assert_ok(
        gt_poser_init(&poser, &arena, scene, time < 0 ? NULL : scene->animations, NULL, &failure));
    gt_poser_seek(&poser, time);
    gait_dvec3 place = gt_poser_position(&poser, node);
    gt_arena_free(&arena);
    return place;
>>>>>>> 69f3cdf (Speed up, test and show foot locking)
}
