/* From a character and loose clips to one file that an engine can play. */
#include "support/command.h"
#include "support/paths.h"

static void put_clip(const char *path, test_path way) {
    gait_scene *scene = stick_figure();
    add_path(scene, "mixamo.com", way, 1);
    put_scene(path, scene);
}

TEST(clips_are_merged_onto_a_root_bone) {
    command_scratch();
    put_clip("walk.glb", path_walk);
    put_clip("arc.glb", path_arc);
    OUTPUT_OF("bake", "walk.glb", "arc.glb", "--merge", "--root-bone=Ground", "--loop-suffix", "-o",
              "both.glb");
    gt_tree_node *clips = INSPECT("both.glb");
    assert_string_equal(tree_text(clips, "/0/name"), "walk-loop");
    assert_string_equal(tree_text(clips, "/1/rootNode"), "Ground");
    assert_near(tree_number(clips, "/0/cycleDistance"), 2, 1e-4);
    assert_near(tree_number(clips, "/1/cycleRotation"), DEGREES(90), 1e-4);
}

TEST(a_root_that_goes_nowhere_is_not_said_to_travel) {
    command_scratch();
    put_clip("idle.glb", path_idle);
    put_clip("walk.glb", path_walk);
    assert_contains(OUTPUT_OF("bake", "idle.glb", "--source", "root", "-o", "out.glb"),
                    "1 clip with no travel");
    assert_contains(OUTPUT_OF("bake", "walk.glb", "--source", "root", "-o", "out.glb"),
                    "1 clip travelling already");
}

TEST(another_skeleton_is_refused_and_nothing_is_written) {
    command_scratch();
    put_clip("stick.glb", path_walk);
    int entries = entry_count(".");
    assert_exit(GAIT("bake", "stick.glb", HERO_FILE, "--merge", "-o", "mixed.glb"), 1,
                "hero.glb: the character has no pair of legs");
    assert_int_equal(entry_count("."), entries);
}

TEST(a_loop_is_closed_only_if_its_ends_are_near) {
    command_scratch();
    OUTPUT_OF("extract", HERO_FILE, "--clip", "walk", "--range", "0:0.97", "--loop", "-o",
              "cut.glb");
    gt_tree_node *clips = INSPECT("cut.glb", "--clip", "walk");
    assert_near(tree_number(clips, "/0/seam"), 0, 1e-4);
    assert_near(tree_number(clips, "/0/duration"), 0.97, 1e-6);
    assert_exit(GAIT("inspect", HERO_FILE, "--clip", "walk", "--range", "0:0.5", "--loop"), 0,
                "too far to close");
}

TEST(the_cycle_of_a_take_is_found) {
    command_scratch();
    gt_tree_node *clips = INSPECT(HERO_FILE, "--clip", "plant", "--range", "1.5:", "--loop=find");
    assert_string_equal(tree_text(clips, "/0/loops"), "true");
    assert_near(tree_number(clips, "/0/averageSpeed"), 1.4, 0.05);
}

TEST(a_kept_source_is_not_the_one_that_is_closed) {
    command_scratch();
    put_clip("walk.glb", path_walk);
    OUTPUT_OF("extract", "walk.glb", "--keep-source", "--loop", "--range", "0.25:", "-o",
              "kept.glb");
    gt_tree_node *clips = INSPECT("kept.glb");
    assert_int_equal(gt_tree_count(clips), 2);
    assert_near(tree_number(clips, "/0/cycleDistance"), 2, 1e-4);
    assert_string_equal(tree_text(clips, "/1/name"), "mixamo.com (in place)");
    assert_near(tree_number(clips, "/1/cycleDistance"), 1.5, 1e-4);
}

TEST(keeping_sources_twice_adds_nothing) {
    command_scratch();
    put_cases("cases.glb");
    OUTPUT_OF("extract", "cases.glb", "--keep-source", "-o", "once.glb");
    OUTPUT_OF("extract", "once.glb", "--keep-source", "--loop", "-o", "twice.glb");
    assert_int_equal(gt_tree_count(INSPECT("twice.glb")), 10);
}

TEST(merging_keeps_the_characters_clips_that_move_no_joint) {
    command_scratch();
    put_file("face.gltf",
             "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"name\":\"Face\"}],\"accessors\":[{"
             "\"componentType\":5126,\"type\":\"SCALAR\",\"count\":1}],\"animations\":[{\"name\":"
             "\"blink\",\"samplers\":[{\"input\":0,\"output\":0}],\"channels\":[{\"sampler\":0,"
             "\"target\":{\"node\":0,\"path\":\"weights\"}}]}]}");
    assert_exit(GAIT("bake", "face.gltf", "face.gltf", "--merge", "-o", "both.glb"), 0,
                "\"blink\" moves no joint");
    gt_tree_node *clips = INSPECT("both.glb");
    assert_int_equal(gt_tree_count(clips), 1);
    assert_string_equal(tree_text(clips, "/0/name"), "blink");
}

TEST(a_roots_name_needs_its_equals_sign) {
    command_scratch();
    assert_exit(GAIT("bake", HERO_FILE, "--root-bone", "Ground", "-o", "out.glb"), 2,
                "--root-bone=Ground");
}

TEST(a_config_used_twice_adds_its_events_once) {
    command_scratch();
    put_clip("walk.glb", path_walk);
    put_file("clips.json", "{\"version\": 1, \"defaults\": {\"events\": {\"dust\": [0.1, 0.6]}}}");
    OUTPUT_OF("extract", "walk.glb", "--config", "clips.json", "-o", "first.glb");
    OUTPUT_OF("bake", "first.glb", "--config", "clips.json", "-o", "second.gltf");
    assert_int_equal(count_of("\"dust\"", file_bytes("second.gltf", NULL)), 2);
}

RUN(CASE(clips_are_merged_onto_a_root_bone), CASE(a_root_that_goes_nowhere_is_not_said_to_travel),
    CASE(another_skeleton_is_refused_and_nothing_is_written),
    CASE(a_loop_is_closed_only_if_its_ends_are_near), CASE(the_cycle_of_a_take_is_found),
    CASE(a_kept_source_is_not_the_one_that_is_closed), CASE(keeping_sources_twice_adds_nothing),
    CASE(merging_keeps_the_characters_clips_that_move_no_joint),
    CASE(a_roots_name_needs_its_equals_sign), CASE(a_config_used_twice_adds_its_events_once))
