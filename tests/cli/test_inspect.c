#include "support/command.h"
#include "support/paths.h"

#include <hero.h>
#include <stdio.h>
#include <sys/stat.h>

TEST(json_has_every_clip_in_order) {
    put_cases("cases.glb");
    gt_tree_node *file = tree_parse(OUTPUT_OF("inspect", "cases.glb", "--json"));
    assert_string_equal(tree_text(file, "/file"), "cases.glb");
    gt_tree_node *clips = tree_at(file, "/clips");
    gt_tree_node *walk = tree_at(clips, "/1");
    assert_int_equal(gt_tree_count(clips), 5);
    assert_string_equal(tree_text(clips, "/0/source"), "none");
    assert_string_equal(tree_text(walk, "/name"), "walk");
    assert_string_equal(tree_text(walk, "/source"), "root");
    assert_true(strlen(tree_text(walk, "/reason")) > 0);
    assert_null(tree_at(walk, "/characterNode"));
    assert_true(gt_tree_is(tree_at(walk, "/contactNodes"), GT_JSON_ARRAY));
    assert_string_equal(tree_text(walk, "/extractsRotation"), "false");
    assert_string_equal(tree_text(walk, "/loops"), "true");
    static const struct {
        const char *key;
        double value;
    } figures[] = {{"/from", 0},          {"/to", 1},
                   {"/duration", 1},      {"/characterHeight", 1.8},
                   {"/upAxis/1", 1},      {"/travelDirection/2", 1},
                   {"/cycleOffset/2", 2}, {"/cycleDistance", 2},
                   {"/cycleRotation", 0}, {"/averageSpeed", 2},
                   {"/seam", 0}};
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        assert_near(tree_number(walk, figures[i].key), figures[i].value, 1e-4);
    assert_near(tree_number(clips, "/3/cycleRotation"), PI / 2, 1e-4);
}

TEST(the_table_speaks_degrees) {
    put_cases("cases.glb");
    const char *table = OUTPUT_OF("inspect", "cases.glb", "--clip", "arc");
    assert_contains(table, "1.41  1.57   1.41   90\xC2\xB0");
    assert_null(strstr(table, "walk"));
}

TEST(options_reach_the_analysis) {
    put_cases("cases.glb");
    gt_tree_node *clips = INSPECT("cases.glb", "--clip", "arc", "--rotation", "off");
    assert_near(tree_number(clips, "/0/cycleRotation"), 0, 0);
    clips = INSPECT("cases.glb", "--clip", "arc", "--min-turn", "89");
    assert_near(tree_number(clips, "/0/cycleRotation"), PI / 2, 1e-4);
    clips = INSPECT("cases.glb", "--clip", "arc", "--min-turn", "91");
    assert_near(tree_number(clips, "/0/cycleRotation"), 0, 0);
    clips = INSPECT("cases.glb", "--clip", "#1", "--range", "0.25:9");
    assert_near(tree_number(clips, "/0/to"), 1, 0);
    assert_near(tree_number(clips, "/0/cycleDistance"), 1.5, 1e-4);
    clips = INSPECT("cases.glb", "--clip", "walk", "--up", "-x");
    assert_near(tree_number(clips, "/0/upAxis/0"), -1, 0);
    clips = INSPECT("cases.glb", "--clip", "walk", "--min-travel", "5");
    assert_string_equal(tree_text(clips, "/0/source"), "none");
    clips =
        INSPECT("cases.glb", "--clip", "walk", "--contact", "LeftFoot", "--character", "Armature");
    assert_string_equal(tree_text(clips, "/0/characterNode"), "Armature");
    assert_string_equal(tree_text(clips, "/0/contactNodes"), "[\"LeftFoot\"]");
}

TEST(unknown_names_list_the_nearest) {
    put_cases("cases.glb");
    assert_exit(GAIT("inspect", "cases.glb", "--clip", "wlak"), 1, "nearest: \"walk\"");
    assert_exit(GAIT("inspect", "cases.glb", "--root", "hip"), 1, "nearest: \"Hips\"");
}

TEST(a_failure_names_file_and_clip) {
    put_cases("cases.glb");
    command_run run = GAIT("inspect", "cases.glb", "--clip", "walk", "--character", "Hips");
    assert_exit(run, 1, "cases.glb: clip \"walk\": ");
    assert_string_equal(run.out, "");
}

TEST(a_file_without_clips_is_no_error) {
    put_scene("still.glb", stick_figure());
    assert_int_equal(gt_tree_count(INSPECT("still.glb")), 0);
    assert_contains(OUTPUT_OF("inspect", "still.glb"), "no clips");
    assert_contains(OUTPUT_OF("extract", "still.glb", "-o", "out.glb"), "no clips");
    assert_string_equal(OUTPUT_OF("trace", "still.glb"), "time,x,y,z,yaw\n0,0,0,0,0\n");
    assert_contains(OUTPUT_OF("pack", "still.glb", "-o", "still.gait"), "0 clips and 5 joints");
    assert_contains(OUTPUT_OF("inspect", "still.gait"), "no clips");
}

TEST(names_stay_text) {
    if (command_is_for_windows()) skip(); /* No file can have such a name there. */
    static const char name[] = "a\x1b[2J\n\xC2\x9B\xE2\x80\x8F\xC3\xA9\"";
    gait_scene *scene = stick_figure();
    add_path(scene, name, path_walk, 1);
    put_scene("bad\xFF\x1b.glb", scene);
    const char *table = OUTPUT_OF("inspect", "bad\xFF\x1b.glb");
    assert_contains(table, "bad\\xff\\x1b.glb");
    assert_contains(table, "a\\x1b[2J\\x0a\\u009b\\u200f\xC3\xA9\"");
    assert_null(strchr(table, '\x1b'));
    assert_null(strchr(GAIT("inspect", "bad\xFF\x1b.glb", "--clip", "b").err, '\x1b'));

    const char *json = OUTPUT_OF("inspect", "bad\xFF\x1b.glb", "--json");
    assert_null(strpbrk(json, "\x1b\x9B\xFF"));
    assert_int_equal(count_of("\n", json), 1);
    assert_string_equal(tree_text(tree_parse(json), "/clips/0/name"), name);
}

TEST(footfalls_and_slide_are_reported) {
    gt_tree_node *walk = tree_at(INSPECT(HERO_FILE, "--clip", "walk"), "/0");
    hero_plant plant;
    assert_true(hero_clip_plant(HERO_WALK, HERO_LEFT, 0, &plant));
    assert_string_equal(tree_text(walk, "/feet/0/node"), "LeftFoot");
    assert_near(tree_number(walk, "/feet/0/plants/0"), plant.land, 0.05);
    assert_near(tree_number(walk, "/feet/0/lifts/0"), plant.lift, 0.05);
    OUTPUT_OF("inspect", HERO_FILE, "--clip", "walk", "--max-slide", "0.05");
    /* With its travel denied, a walk on the spot skates at its whole speed. */
    assert_exit(GAIT("inspect", HERO_FILE, "--clip", "walk_in_place", "--source", "root",
                     "--max-slide", "0.05"),
                1, "clip \"walk_in_place\": the feet slide");
}

TEST(bvh_keeps_its_units_unless_told) {
    put_cases("cases.glb");
    OUTPUT_OF("bake", "cases.glb", "--clip", "walk", "-o", "walk.bvh");
    assert_near(tree_number(INSPECT("walk.bvh"), "/0/cycleDistance"), 2, 1e-3);
    assert_near(tree_number(INSPECT("walk.bvh", "--scale", "100"), "/0/cycleDistance"), 200, 0.1);
    assert_near(tree_number(INSPECT("walk.bvh", "--height", "0.9"), "/0/cycleDistance"), 1, 1e-3);
    assert_exit(GAIT("inspect", "cases.glb", "--scale", "2"), 0, "--scale is for BVH files only");
}

TEST(files_outside_the_folder_need_an_asset_root) {
    put_cases("cases.gltf");
    const char *json = file_bytes("cases.gltf", NULL);
    const char *uri = strstr(json, "cases.bin");
    mkdir("inner", 0777);
    FILE *file = fopen("inner/cases.gltf", "w");
    fprintf(file, "%.*s../%s", (int)(uri - json), json, uri);
    fclose(file);
    assert_exit(GAIT("inspect", "inner/cases.gltf"), 1, "--asset-root");
    assert_near(tree_number(INSPECT("inner/cases.gltf", "--asset-root", "."), "/1/cycleDistance"),
                2, 1e-4);
}

RUN(CASE(footfalls_and_slide_are_reported), CASE(bvh_keeps_its_units_unless_told),
    CASE(files_outside_the_folder_need_an_asset_root), CASE(json_has_every_clip_in_order),
    CASE(the_table_speaks_degrees), CASE(options_reach_the_analysis),
    CASE(unknown_names_list_the_nearest), CASE(a_failure_names_file_and_clip),
    CASE(a_file_without_clips_is_no_error), CASE(names_stay_text))
