/* Writing packs, and reading them with the other subcommands. */
#include "support/command.h"
#include "support/paths.h"

#include <stdlib.h>
#include <unistd.h>

/* It lasts until the next file is read. */
static gait_pack *load(const char *path) {
    size_t size;
    const char *bytes = file_bytes(path, &size);
    gait_pack *pack;
    assert_ok(gait_pack_load(bytes, size, NULL, &pack, &failure));
    return pack;
}

TEST(inspect_reads_a_pack) {
    assert_contains(OUTPUT_OF("pack", HERO_FILE, "--clip", "idle", "--clip", "walk", "--clip",
                              "arc_left", "-o", "hero.gait"),
                    "hero.gait: 3 clips");
    gt_tree_node *clips = INSPECT("hero.gait");
    assert_string_equal(tree_text(clips, "/0/source"), "none");
    assert_string_equal(tree_text(clips, "/1/name"), "walk");
    assert_string_equal(tree_text(clips, "/1/loops"), "true");
    assert_string_equal(tree_text(clips, "/1/rootNode"), "Hips");
    assert_string_equal(tree_text(clips, "/1/contactNodes"), "[\"LeftFoot\",\"RightFoot\"]");
    assert_null(tree_at(clips, "/1/slide"));
    assert_near(tree_number(clips, "/1/cycleOffset/2"), 1.4, 1e-3);
    assert_near(tree_number(clips, "/1/feet/1/plants/1"), 0.5, 0.05);
    assert_near(tree_number(clips, "/2/cycleRotation"), PI / 4, 1e-3);
    assert_near(tree_number(clips, "/2/pathLength"), 1.4, 0.01);
    assert_exit(GAIT("inspect", "hero.gait", "--clip", "wlak"), 1, "nearest: \"walk\"");
    assert_exit(GAIT("inspect", "hero.gait", "--vertical"), 0, "no effect: --vertical");
    assert_exit(GAIT("inspect", "hero.gait", "--max-slide", "1"), 1, "does not record slide");
}

TEST(a_pack_plays_as_its_source_does) {
    put_cases("cases.glb");
    OUTPUT_OF("pack", "cases.glb", "-o", "cases.gait");
    char *direct = strdup(OUTPUT_OF("trace", "cases.glb", "--clip", "arc", "--clip", "stop"));
    assert_string_equal(OUTPUT_OF("trace", "cases.gait", "--clip", "arc", "--clip", "#4"), direct);
    free(direct);
}

TEST(a_config_reaches_the_clips) {
    put_cases("cases.glb");
    put_file("c.json", "{\"version\": 1, \"clips\": [{\"clip\": \"walk\", \"name\": \"stroll\", "
                       "\"loop\": false, \"events\": {\"dust\": [0.25, 0.75]}}, "
                       "{\"clip\": \"idle\", \"additive\": true}]}");
    OUTPUT_OF("pack", "cases.glb", "--config", "c.json", "-o", "cases.gait");
    gait_pack *pack = load("cases.gait");
    const gait_clip *stroll;
    double time;
    assert_ok(gait_pack_find_clip(pack, "stroll", &stroll, &failure));
    assert_false(gait_clip_loops(stroll) || gait_clip_additive(stroll));
    assert_string_equal(gait_clip_marker(stroll, 1, &time), "dust");
    assert_near(time, 0.75, 0);
    assert_true(gait_clip_additive(gait_pack_clip(pack, 0)));
    gait_pack_destroy(pack);
}

TEST(the_tolerance_bounds_the_error) {
    OUTPUT_OF("pack", HERO_FILE, "--clip", "run", "--tolerance", "0.00002", "-o", "fine.gait");
    OUTPUT_OF("pack", HERO_FILE, "--clip", "run", "--tolerance", "0.02", "-o", "coarse.gait");
    size_t fine, coarse;
    file_bytes("fine.gait", &fine);
    file_bytes("coarse.gait", &coarse);
    assert_true(coarse < fine);
    gait_pack *pack = load("fine.gait");
    assert_true(gait_clip_max_error(gait_pack_clip(pack, 0)) <= 0.00002 * 1.8);
    gait_pack_destroy(pack);
}

TEST(a_pack_is_no_source_and_a_cut_one_is_refused) {
    put_cases("cases.glb");
    assert_exit(GAIT("pack", "cases.glb", "-o", "cases.glb"), 2, ".gait");
    OUTPUT_OF("pack", "cases.glb", "-o", "cases.gait");
    assert_exit(GAIT("pack", "cases.gait", "-o", "again.gait"), 1, "made from");
    assert_exit(GAIT("bake", "cases.gait", "-o", "back.glb"), 1, "made from");
    assert_int_equal(truncate("cases.gait", 200), 0);
    assert_exit(GAIT("trace", "cases.gait"), 1, "cases.gait: ");
}

TEST(several_files_make_one_pack) {
    static const char *const files[] = {"Walking.glb", "Turning.glb"};
    for (int i = 0; i < 2; i++) {
        gait_scene *scene = stick_figure();
        add_path(scene, "mixamo.com", i ? path_arc : path_walk, 1);
        put_scene(files[i], scene);
    }
    OUTPUT_OF("pack", files[0], files[1], "-o", "both.gait");
    gt_tree_node *clips = INSPECT("both.gait");
    assert_string_equal(tree_text(clips, "/0/name"), "Walking");
    assert_string_equal(tree_text(clips, "/1/name"), "Turning");
    assert_near(tree_number(clips, "/1/cycleRotation"), PI / 2, 1e-4);
    assert_exit(GAIT("pack", files[0], "lost.glb", "-o", "part.gait"), 1, "lost.glb");
    assert_int_equal(access("part.gait", F_OK), -1);
}

RUN(CASE(several_files_make_one_pack), CASE(inspect_reads_a_pack),
    CASE(a_pack_plays_as_its_source_does), CASE(a_config_reaches_the_clips),
    CASE(the_tolerance_bounds_the_error), CASE(a_pack_is_no_source_and_a_cut_one_is_refused))
