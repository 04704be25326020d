#include "support/gltf.h"

#include "scene/poser.h"

#include <stdio.h>

gait_scene *loaded;

gait_status load_with(const char *path, const gait_load_options *options) {
    command_scratch();
    gait_scene_destroy(loaded);
    loaded = NULL;
    return gait_scene_load(path, options, NULL, &loaded, &failure);
}

gait_status load(const char *path) {
    return load_with(path, NULL);
}

const char *edit_gltf(const char *path, const char **edits) {
    gt_tree_node *root = tree_parse(file_bytes(path, NULL));
    for (; *edits; edits += 2)
        tree_edit(root, edits[0], edits[1]);
    put_file("in.gltf", tree_text(root, ""));
    return "in.gltf";
}

const char *replace_text(const char *path, const char *old, const char *fresh, const char *copy) {
    command_scratch();
    const char *text = file_bytes(path, NULL);
    const char *found = strstr(text, old);
    assert_non_null(found);
    FILE *file = fopen(copy, "wb");
    assert_non_null(file);
    fprintf(file, "%.*s%s%s", (int)(found - text), text, fresh, found + strlen(old));
    assert_int_equal(fclose(file), 0);
    return copy;
}

void put_bytes(const char *path, const void *bytes, size_t size) {
    command_scratch();
    remove(path); /* emptying a file instead makes some file systems wait for the disk */
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

gt_tree_node *round_trip(const char *path, const gait_save_options *options) {
    assert_ok(gait_scene_save(loaded, path, options, &failure));
    assert_ok(load(path));
    return tree_parse(file_bytes(path, NULL));
}

const char *notices_of(const gait_scene *scene) {
    static char all[2048];
    all[0] = '\0';
    for (int i = 0; gait_scene_notice(scene, i); i++)
        gt_append(all, sizeof all, "%s\n", gait_scene_notice(scene, i));
    return all;
}

gait_dvec3 position_in(const gait_scene *scene, int animation, int node, double time) {
    gt_arena arena = gt_arena_make(NULL);
    gt_poser poser;
    const gt_animation *played = animation == GAIT_NONE ? NULL : &scene->animations[animation];
    assert_ok(gt_poser_init(&poser, &arena, scene, played, NULL, &failure));
    gt_poser_seek(&poser, time);
    gait_dvec3 position = gt_poser_position(&poser, node);
    gt_arena_free(&arena);
    return position;
}

void check_vec(gait_dvec3 value, gait_dvec3 expected, const char *file, int line) {
    const double tolerance = 1e-4;
    check_near(value.x, expected.x, tolerance, "x", file, line);
    check_near(value.y, expected.y, tolerance, "y", file, line);
    check_near(value.z, expected.z, tolerance, "z", file, line);
}
