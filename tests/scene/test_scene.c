/* Filling a scene from a host's arrays. */
#include "support/paths.h"

static const gait_transform STILL[] = {{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                       {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};

TEST(a_cycle_of_parents_is_refused_whole) {
    gait_scene *scene = stick_figure();
    assert_fails(gait_scene_add_nodes(scene, NULL, (int[]){STICK_NODES + 1, STICK_NODES}, STILL, 2,
                                      &failure),
                 GAIT_ERROR_DATA, "cycle");
    assert_int_equal(gait_scene_node_count(scene), STICK_NODES);
    gait_scene_destroy(scene);
}

TEST(bad_keys_are_named) {
    gait_scene *scene = stick_figure();
    gait_track track;
    gait_track_init(&track, sizeof track);
    track.count = 2;
    track.times = (float[]){1, 0};
    track.values = (float[]){0, 0, 0, 0, 0, 0};
    int clip = add_path(scene, "walk", path_walk, 1);
    assert_fails(gait_scene_set_track(scene, clip, &track, &failure), GAIT_ERROR_DATA, "key 1");
    track.times = (float[]){0, 1};
    track.values = (float[]){0, 0, 0, 0, NAN, 0};
    assert_fails(gait_scene_set_track(scene, clip, &track, &failure), GAIT_ERROR_DATA, "key 1");
    assert_false(gait_scene_track(scene, clip, STICK_ARMATURE, GAIT_PROPERTY_TRANSLATION, &track));
    gait_scene_destroy(scene);
}

TEST(a_misspelt_name_lists_the_nearest) {
    gait_scene *scene = stick_figure();
    int node;
    assert_fails(gait_scene_find_node(scene, "leftfot", &node, &failure), GAIT_ERROR_NOT_FOUND,
                 "\"LeftFoot\"");
    assert_ok(gait_scene_find_node(scene, "#2", &node, &failure));
    assert_int_equal(node, STICK_HEAD);
    gait_scene_destroy(scene);
}

TEST(a_replacement_takes_the_place_and_the_name) {
    gait_scene *scene = stick_figure();
    add_path(scene, "first", path_idle, 1);
    add_path(scene, "second", path_walk, 2);
    add_path(scene, "third", path_idle, 1);
    assert_ok(gait_scene_replace_animation(scene, 0, 1, &failure));
    assert_string_equal(gait_scene_animation_name(scene, 0), "first");
    assert_string_equal(gait_scene_animation_name(scene, 1), "third");
    gait_track track;
    gait_track_init(&track, sizeof track);
    assert_true(gait_scene_track(scene, 0, STICK_HIPS, GAIT_PROPERTY_TRANSLATION, &track));
    assert_int_equal(track.count, 121);
    gait_scene_destroy(scene);
}

RUN(CASE(a_cycle_of_parents_is_refused_whole), CASE(bad_keys_are_named),
    CASE(a_misspelt_name_lists_the_nearest), CASE(a_replacement_takes_the_place_and_the_name))
