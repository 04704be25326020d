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
    json_object *clips = INSPECT("both.glb");
    assert_string_equal(text_at(clips, "/0/name"), "walk-loop");
    assert_string_equal(text_at(clips, "/1/rootNode"), "Ground");
    assert_near(number_at(clips, "/0/cycleDistance"), 2, 1e-4);
    assert_near(number_at(clips, "/1/cycleRotation"), DEGREES(90), 1e-4);
}

TEST(another_skeleton_is_refused_and_nothing_is_written) {
    command_scratch();
    put_clip("stick.glb", path_walk);
    int entries = entry_count(".");
    assert_exit(GAIT("bake", "stick.glb", HERO_FILE, "--merge", "-o", "mixed.glb"), 1,
                "hero.glb: the skeleton does not fit");
    assert_int_equal(entry_count("."), entries);
}

TEST(a_loop_is_closed_only_if_its_ends_are_near) {
    command_scratch();
    OUTPUT_OF("extract", HERO_FILE, "--clip", "walk", "--range", "0:0.97", "--loop", "-o",
              "cut.glb");
    json_object *clips = INSPECT("cut.glb", "--clip", "walk");
    assert_near(number_at(clips, "/0/seam"), 0, 1e-4);
    assert_near(number_at(clips, "/0/duration"), 0.97, 1e-6);
    assert_exit(GAIT("inspect", HERO_FILE, "--clip", "walk", "--range", "0:0.5", "--loop"), 0,
                "too far to close");
}

TEST(the_cycle_of_a_take_is_found) {
    command_scratch();
    json_object *clips = INSPECT(HERO_FILE, "--clip", "plant", "--range", "1.5:", "--loop=find");
    assert_true(json_object_get_boolean(json_at(clips, "/0/loops")));
    assert_near(number_at(clips, "/0/averageSpeed"), 1.4, 0.05);
}

RUN(CASE(clips_are_merged_onto_a_root_bone),
    CASE(another_skeleton_is_refused_and_nothing_is_written),
    CASE(a_loop_is_closed_only_if_its_ends_are_near), CASE(the_cycle_of_a_take_is_found))
