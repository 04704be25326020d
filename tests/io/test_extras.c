/* gaitRootMotion, gaitClip, sidecars and flutter3d's form. */
#include "support/gltf.h"
#include "support/paths.h"

#define VERSION_1 FIXTURE("extras-version-1.gltf")
#define EXTRAS "/animations/0/extras"
#define MOTION EXTRAS "/gaitRootMotion"
#define CLIP EXTRAS "/gaitClip"
#define FLUTTER EXTRAS "/flutter3dRootMotion"

static gait_delta stored_at(double time) {
    gait_motion motion = gt_keys_motion(&loaded->animations[0].stored->motion);
    return gait_motion_at(&motion, time);
}

static void extract_first_clip(void) {
    gait_analysis *analysis;
    int in_place;
    assert_ok(gait_analyze(loaded, 0, NULL, NULL, &analysis, &failure));
    assert_ok(gait_extract(loaded, analysis, NULL, &in_place, &failure));
    gait_analysis_destroy(analysis);
    assert_ok(gait_scene_replace_animation(loaded, 0, in_place, &failure));
}

static gt_tree_node *round_trip_as(gait_motion_format format) {
    gait_save_options options;
    gait_save_options_init(&options, sizeof options);
    options.motion_format = format;
    options.sidecar = "side.json";
    return round_trip("out.gltf", &options);
}

TEST(reads_and_writes_version_1) {
    assert_ok(load(VERSION_1));
    const gt_animation *walk = loaded->animations;
    assert_same_delta(stored_at(0.75), ((gait_delta){0, 0, 1.5, 0.375}), 1e-12);
    assert_int_equal(walk->stored->root, HIPS);
    assert_near(walk->stored->levels[0].keys[2].z, 1, 0);
    assert_int_equal(walk->stored->keyings[0].count, 3);
    assert_int_equal(walk->looping, GAIT_LOOPING_YES);
    assert_string_equal(walk->markers[0].name, "step");
    assert_int_equal(walk->footfalls.contacts[0].node, LEFT_FOOT);
    assert_near(walk->footfalls.falls[0].lift, 0.75, 0);
    /* With no link to its source, the extras of the clip can only come from the scene. */
    loaded->animations[0].origin = GAIT_NONE;
    gt_tree_node *before = tree_parse(file_bytes(VERSION_1, NULL));
    gt_tree_node *after = round_trip_as(GAIT_MOTION_FORMAT_GAIT);
    assert_string_equal(tree_text(after, EXTRAS), tree_text(before, EXTRAS));
    gt_tree_node *side = tree_parse(file_bytes("side.json", NULL));
    assert_string_equal(tree_text(side, "/clips/0/name"), "walk");
    assert_string_equal(tree_text(side, "/clips/0/gaitRootMotion"), tree_text(before, MOTION));
    assert_string_equal(tree_text(side, "/clips/0/gaitClip"), tree_text(before, CLIP));
}

TEST(needs_only_times_and_translations) {
    assert_ok(
        load(EDITED(VERSION_1, MOTION, "{\"times\": [0, 1], \"translations\": [0,0,0, 0,0,2]}")));
    assert_delta(stored_at(0.5), 0, 1, 0);
}

TEST(follows_nodes_that_another_tool_moved_or_removed) {
    assert_ok(load(EDITED(VERSION_1, MOTION "/root/index", "3")));
    assert_int_equal(loaded->animations[0].stored->root, HIPS);
    assert_ok(load(EDITED(VERSION_1, "/nodes/0/name", "\"Rig\"")));
    assert_contains(notices(), "names a node that the file no longer has");
    assert_int_equal(loaded->animations[0].stored->level_count, 0);
    assert_near(stored_at(1).z, 2, 0);
}

TEST(names_the_key_of_a_bad_extra) {
    static const char *const faults[][3] = {
        {MOTION "/yaws", "[0]", "extras.gaitRootMotion.yaws: expected 3 numbers"},
        {MOTION "/times", "[0, 1, 0.5]", "extras.gaitRootMotion.times: "},
        {MOTION "/up", "[0, 0, 0]", "its up is no direction"},
        {CLIP "/footfalls/0/contact", "1", "gaitClip.footfalls[0].contact"},
        {CLIP "/loops", "1", "gaitClip.loops: expected true or false"}};
    for (int i = 0; i < GT_COUNT(faults); i++)
        assert_fails(load(EDITED(VERSION_1, faults[i][0], faults[i][1])), GAIT_ERROR_DATA,
                     faults[i][2]);
    assert_fails(load(EDITED(VERSION_1, MOTION "/version", "2")), GAIT_ERROR_UNSUPPORTED,
                 "update gait");
    assert_fails(load(EDITED(VERSION_1, MOTION "/times/2", "1e9")), GAIT_ERROR_LIMIT, "times");
}

TEST(writes_no_number_that_json_lacks) {
    assert_ok(load(VERSION_1));
    loaded->animations[0].stored->motion.keys[1].z = -INFINITY;
    assert_fails(gait_scene_save(loaded, "out.glb", NULL, &failure), GAIT_ERROR_DATA, "overflowed");
}

TEST(keeps_extras_that_are_no_object) {
    assert_ok(load(EDITED(WALKER, EXTRAS, "\"mine\"")));
    assert_ok(gait_scene_set_looping(loaded, WALK, GAIT_LOOPING_NO, &failure));
    assert_string_equal(tree_text(round_trip("out.gltf", NULL), CLIP "/loops"), "false");
    assert_ok(gait_scene_set_looping(loaded, WALK, GAIT_LOOPING_AUTO, &failure));
    assert_string_equal(tree_text(round_trip("out.gltf", NULL), EXTRAS), "mine");
}

TEST(plays_a_flutter3d_clip_with_its_bob_and_2_metres_a_cycle) {
    const char *path = FIXTURE("flutter3d.gltf");
    assert_ok(load(path));
    assert_vec(position_at(0, 0, 0.5), 0, 0.15, 0);
    assert_delta(stored_at(0.5), 0, 1, 0);
    assert_delta(stored_at(1), 0, 2, 0);
    assert_near(tree_number(tree_at(tree_parse(OUTPUT_OF("inspect", "--json", path)), "/clips"),
                            "/0/cycleDistance"),
                2, 1e-6);
    OUTPUT_OF("bake", path, "-o", "baked.gltf");
    assert_ok(load("baked.gltf"));
    assert_vec(position_at(0, 0, 0.5), 0, 0.15, 1);
    assert_false(tree_has(tree_parse(file_bytes("baked.gltf", NULL)), EXTRAS));
    assert_fails(load(EDITED(path, FLUTTER "/-", "[0, 0, 3]")), GAIT_ERROR_DATA, "it has 4 keys");
}

TEST(writes_the_form_of_flutter3d_s_extractor) {
    /* The extra is in the space of the parent, which halves it. */
    assert_ok(
        load(EDITED(WALKER, "/nodes/0/matrix", "[0.5,0,0,0, 0,0.5,0,0, 0,0,0.5,0, 0,0,0,1]")));
    extract_first_clip();
    gt_tree_node *json = round_trip_as(GAIT_MOTION_FORMAT_FLUTTER3D);
    assert_string_equal(tree_text(json, FLUTTER), "[[0,1,0],[0,1.125,1],[0,1,2]]");
    assert_string_equal(tree_text(json, EXTRAS "/note"), "kept");
    assert_false(tree_has(json, MOTION));
    assert_vec(position_at(0, HIPS, 0.5), 0, 0.5, 0);
    assert_vec(stored_at(0.5), 0, 0.0625, 0.5);
}

TEST(leaves_a_turn_in_the_pose_for_flutter3d) {
    gait_scene_destroy(loaded);
    loaded = stick_figure();
    add_path(loaded, "arc", path_arc, 1);
    gait_dvec3 foot = position_at(0, STICK_LEFT_FOOT, 0.71);
    extract_first_clip();
    round_trip_as(GAIT_MOTION_FORMAT_FLUTTER3D);
    assert_delta(stored_at(1), 1, 1, 0);
    gait_delta moved = stored_at(0.71);
    assert_vec(position_at(0, STICK_LEFT_FOOT, 0.71), foot.x - moved.x, foot.y, foot.z - moved.z);
}

RUN(CASE(reads_and_writes_version_1), CASE(needs_only_times_and_translations),
    CASE(follows_nodes_that_another_tool_moved_or_removed), CASE(names_the_key_of_a_bad_extra),
    CASE(writes_no_number_that_json_lacks), CASE(keeps_extras_that_are_no_object),
    CASE(plays_a_flutter3d_clip_with_its_bob_and_2_metres_a_cycle),
    CASE(writes_the_form_of_flutter3d_s_extractor), CASE(leaves_a_turn_in_the_pose_for_flutter3d))
