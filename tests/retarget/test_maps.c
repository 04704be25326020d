/* The command's side of retargeting: what it prints about a rig and a clip, and joint maps. */
#include "support/command.h"

#include <stdio.h>

/* A capture of a body with meaningless names, standing still. Its left leg is a, b and c. */
static void put_capture(void) {
    static const char *const JOINTS[] = {
        "a 9 0 0",   "b 0 -50 0", "c 0 -38 0", "} 0 -8 14", "d -9 0 0", "e 0 -50 0", "f 0 -38 0",
        "} 0 -8 14", "g 0 45 0",  "h 18 0 0",  "i 30 0 0",  "j 26 0 0", "} 9 0 0",   "k -18 0 0",
        "l -30 0 0", "m -26 0 0", "} -9 0 0",  "n 0 8 0",   "o 0 4 0",  "p 0 6 0",   "} 0 18 0"};
    FILE *file = fopen("capture.bvh", "w");
    assert_non_null(file);
    fputs("HIERARCHY\nROOT z\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n", file);
    for (size_t i = 0; i < sizeof JOINTS / sizeof *JOINTS; i++)
        if (JOINTS[i][0] == '}')
            fprintf(file, "End Site\n{\nOFFSET%s\n}\n}\n}\n}\n", JOINTS[i] + 1);
        else
            fprintf(file, "JOINT %c\n{\nOFFSET%s\nCHANNELS 0\n", JOINTS[i][0], JOINTS[i] + 1);
    fputs("}\n}\nMOTION\nFrames: 2\nFrame Time: 0.1\n0 96 0\n0 96 0\n", file);
    assert_int_equal(fclose(file), 0);
}

TEST(the_rig_is_found_without_names) {
    command_scratch();
    put_capture();
    gt_tree_node *rig = tree_parse(OUTPUT_OF("inspect", "capture.bvh", "--rig", "--json"));
    assert_string_equal(tree_text(rig, "/parts/left leg/1"), "b");
    assert_string_equal(tree_text(rig, "/parts/right foot/0"), "f");
    assert_string_equal(tree_text(rig, "/parts/left hand/0"), "j");
    assert_string_equal(tree_text(rig, "/parts/head/0"), "p");
    assert_contains(OUTPUT_OF("inspect", HERO_FILE, "--rig"), "2 legs and 2 arms, facing 0");
}

TEST(a_written_map_changes_nothing_until_it_is_edited) {
    command_scratch();
    put_capture();
    const char *map = OUTPUT_OF("inspect", HERO_FILE, "--map-for", "capture.bvh");
    assert_string_equal(tree_text(tree_parse(map), "/LeftShin"), "b");
    put_file("map.json", map);
    put_file("edited.json", "{\"LeftArm\": null}");
    put_file("config.json",
             "{\"version\": 1, \"defaults\": {\"pairs\": [{\"joint\": \"LeftArm\"}]}}");
#define MERGE(...) GAIT("bake", HERO_FILE, "capture.bvh", "--merge", "--clip=capture", __VA_ARGS__)
    assert_contains(MERGE("-o", "found.glb").err, "retargeted \"capture\": limb error");
    assert_exit(MERGE("--map", "map.json", "-o", "same.glb"), 0, "");
    assert_exit(MERGE("--map", "edited.json", "-o", "edited.glb"), 0, "");
    assert_exit(MERGE("--config", "config.json", "-o", "config.glb"), 0, "");
    assert_true(files_match("found.glb", "same.glb"));
    assert_false(files_match("found.glb", "edited.glb"));
    assert_true(files_match("edited.glb", "config.glb"));
    put_file("wrong.json", "{\"LeftArm\": \"nothing\"}");
    assert_exit(MERGE("--map", "wrong.json", "-o", "wrong.glb"), 1,
                "wrong.json: for capture.bvh: in the clips");
}

TEST(a_mesh_that_is_not_in_the_first_input_gets_a_notice) {
    command_scratch();
    put_capture();
    assert_contains(GAIT("bake", "capture.bvh", HERO_FILE, "--merge", "-o", "a.glb").err,
                    "hero.glb: its mesh is left out");
    assert_null(
        strstr(GAIT("bake", HERO_FILE, "capture.bvh", "--merge", "-o", "b.glb").err, "mesh"));
}

RUN(CASE(a_mesh_that_is_not_in_the_first_input_gets_a_notice), CASE(the_rig_is_found_without_names),
    CASE(a_written_map_changes_nothing_until_it_is_edited))
