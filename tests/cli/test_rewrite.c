/* extract and bake. */
#include "support/command.h"
#include "support/paths.h"

#include <stdlib.h>

#include <gait/io.h>

/* Where the hips are at the last key of a clip. */
static gait_vec3 last_place(const char *path, int animation) {
    gait_scene *scene;
    assert_ok(gait_scene_load(path, NULL, NULL, &scene, &failure));
    gait_track track;
    gait_track_init(&track, sizeof track);
    assert_true(gait_scene_track(scene, animation, STICK_HIPS, GAIT_PROPERTY_TRANSLATION, &track));
    const float *last = track.values + 3 * (track.count - 1);
    gait_vec3 place = {last[0], last[1], last[2]};
    gait_scene_destroy(scene);
    return place;
}

TEST(extract_replaces_each_clip_and_bake_undoes_it) {
    put_cases("cases.glb");
    assert_string_equal(OUTPUT_OF("extract", "cases.glb", "-o", "still.gltf"),
                        "still.gltf: 4 clips with motion from the root, 1 with no travel\n");
    gt_tree_node *file = tree_parse(file_bytes("still.gltf", NULL));
    assert_int_equal(gt_tree_count(tree_at(file, "/animations")), 5);
    assert_string_equal(tree_text(file, "/animations/3/name"), "arc");
    assert_string_equal(tree_text(file, "/animations/3/extras/gaitRootMotion/source"), "root");
    assert_near(last_place("still.gltf", 3).x, 0, 1e-5);

    OUTPUT_OF("bake", "still.gltf", "-o", "back.gltf");
    assert_near(last_place("back.gltf", 3).x, 1, 1e-5);
    assert_near(last_place("back.gltf", 1).z, 2, 1e-5);
    assert_string_equal(tree_text(INSPECT("back.gltf"), "/1/stored"), "false");
}

TEST(extracting_twice_changes_nothing) {
    put_cases("cases.glb");
    OUTPUT_OF("extract", "cases.glb", "-o", "once.glb");
    size_t before, after;
    file_bytes("once.glb", &before);
    char *found = strdup(OUTPUT_OF("inspect", "once.glb", "--json"));
    assert_exit(GAIT("extract", "once.glb", "-o", "once.glb"), 0, "clip \"walk\": left alone");
    assert_string_equal(OUTPUT_OF("inspect", "once.glb", "--json"), found);
    file_bytes("once.glb", &after);
    assert_true(after <= before + before / 100); /* offsets may take more digits */
    free(found);
}

TEST(clips_that_are_not_chosen_stay) {
    put_cases("cases.glb");
    OUTPUT_OF("extract", "cases.glb", "--clip", "strafe", "--name", "side", "-o", "out.glb");
    assert_near(last_place("out.glb", 1).z, 2, 0);
    assert_near(last_place("out.glb", 2).x, 0, 1e-5);
    assert_string_equal(tree_text(INSPECT("out.glb"), "/2/name"), "side");
    assert_exit(GAIT("extract", "cases.glb", "--name", "all", "-o", "out.glb"), 2, "--clip");
}

TEST(keep_source_adds_a_copy_once) {
    put_cases("cases.glb");
    OUTPUT_OF("extract", "cases.glb", "--clip", "walk", "--keep-source", "-o", "out.glb");
    assert_exit(GAIT("extract", "out.glb", "--clip", "walk", "--keep-source", "-o", "out.glb"), 0,
                "left alone");
    OUTPUT_OF("extract", "out.glb", "--clip", "walk", "--keep-source", "--name", "b", "-o",
              "out.glb");
    gt_tree_node *clips = INSPECT("out.glb");
    assert_int_equal(gt_tree_count(clips), 7);
    assert_string_equal(tree_text(clips, "/1/name"), "walk");
    assert_string_equal(tree_text(clips, "/5/name"), "walk (in place)");
    assert_string_equal(tree_text(clips, "/6/name"), "b");
    assert_near(last_place("out.glb", 1).z, 2, 0);
    assert_near(last_place("out.glb", 5).z, 0, 1e-5);
}

TEST(only_cycles_get_the_loop_suffix_and_only_once) {
    put_cases("cases.glb");
    put_file("c.json", "{\"version\": 1, \"clips\": [{\"clip\": \"stop\", \"loop\": false}]}");
    OUTPUT_OF("bake", "cases.glb", "--loop-suffix", "--config", "c.json", "-o", "out.glb");
    OUTPUT_OF("bake", "out.glb", "--loop-suffix", "-o", "out.glb");
    gt_tree_node *clips = INSPECT("out.glb");
    assert_string_equal(tree_text(clips, "/1/name"), "walk-loop");
    assert_string_equal(tree_text(clips, "/4/name"), "stop");
}

static gait_delta path_climb(double time) {
    return (gait_delta){0, time, 2 * time, 0};
}

TEST(a_climb_is_taken_unless_declined) {
    gait_scene *scene = stick_figure();
    add_path(scene, "climb", path_climb, 1);
    put_scene("climb.glb", scene);
    OUTPUT_OF("extract", "climb.glb", "--vertical", "--no-vertical", "-o", "flat.glb");
    OUTPUT_OF("extract", "climb.glb", "-o", "all.glb");
    assert_near(last_place("flat.glb", 0).y - last_place("all.glb", 0).y, 1, 1e-4);
    assert_near(tree_number(INSPECT("all.glb"), "/0/cycleOffset/1"), 1, 1e-4);
    assert_near(tree_number(INSPECT("climb.glb"), "/0/rise"), 1, 1e-4);
    assert_contains(OUTPUT_OF("inspect", "climb.glb"), "-  1.00  yes");
    assert_exit(GAIT("extract", "climb.glb", "--range", "5:6", "-o", "none.glb"), 1,
                "climb.glb: the range lies outside the clip");
}

/* Centimetres and Z up under the armature, as modelling tools export. */
TEST(travel_is_in_the_scenes_space) {
    const float half = (float)sqrt(0.5);
    const gait_transform rests[] = {{{0, 0, 0}, {-half, 0, 0, half}, {0.01F, 0.01F, 0.01F}},
                                    {{0, 0, 100}, {0, 0, 0, 1}, {1, 1, 1}},
                                    {{0, 0, 80}, {0, 0, 0, 1}, {1, 1, 1}},
                                    {{0, 0, -100}, {0, 0, 0, 1}, {1, 1, 1}}};
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, NULL, (int[]){GAIT_NONE, 0, 1, 1}, rests, 4, &failure));
    assert_ok(gait_scene_add_animation(scene, "walk", NULL, &failure));
    set_keys(scene, 0, 1, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, (float[]){0, 1},
             (float[]){0, 0, 100, 0, -200, 100}, 2);
    put_scene("tool.glb", scene);
    OUTPUT_OF("extract", "tool.glb", "-o", "out.glb");
    gt_tree_node *clips = INSPECT("out.glb");
    assert_near(tree_number(clips, "/0/cycleOffset/1"), 0, 1e-4);
    assert_near(tree_number(clips, "/0/cycleOffset/2"), 2, 1e-4);
    assert_near(last_place("out.glb", 0).y, 0, 1e-2);
}

TEST(a_sidecar_keeps_what_bvh_cannot) {
    put_cases("cases.glb");
    assert_exit(GAIT("extract", "cases.glb", "-o", "all.bvh"), 1, "choose one with --clip");
    assert_exit(GAIT("extract", "cases.glb", "--clip", "walk", "-o", "w.bvh"), 0, "--sidecar");
    command_run run =
        GAIT("extract", "cases.glb", "--clip", "walk", "-o", "w.bvh", "--sidecar", "w.json");
    assert_string_equal(run.err, "");
    assert_contains(file_bytes("w.json", NULL), "\"translations\"");
}

TEST(flutter3d_has_an_extra_of_its_own) {
    put_cases("cases.glb");
    OUTPUT_OF("extract", "cases.glb", "--clip", "walk", "--format", "flutter3d", "-o", "f.gltf");
    assert_int_equal(count_of("flutter3dRootMotion", file_bytes("f.gltf", NULL)), 1);
    assert_int_equal(count_of("gaitRootMotion", file_bytes("f.gltf", NULL)), 0);
    assert_near(tree_number(INSPECT("f.gltf"), "/1/cycleDistance"), 2, 1e-4);
}

RUN(CASE(a_sidecar_keeps_what_bvh_cannot), CASE(flutter3d_has_an_extra_of_its_own),
    CASE(extract_replaces_each_clip_and_bake_undoes_it), CASE(extracting_twice_changes_nothing),
    CASE(clips_that_are_not_chosen_stay), CASE(keep_source_adds_a_copy_once),
    CASE(only_cycles_get_the_loop_suffix_and_only_once), CASE(a_climb_is_taken_unless_declined),
    CASE(travel_is_in_the_scenes_space))
