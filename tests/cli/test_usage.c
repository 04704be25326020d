/* Help, and what bad usage is told. */
#include "support/command.h"

#include <stdio.h>

TEST(version_is_the_librarys) {
    assert_string_equal(OUTPUT_OF("--version"), "gait " GAIT_VERSION "\n");
}

TEST(every_subcommand_has_help_with_an_example) {
    char overview[4096], name[32], example[64];
    snprintf(overview, sizeof overview, "%s", OUTPUT_OF("--help"));
    *strstr(overview, "Example:") = '\0';
    int found = 0;
    for (char *line = strstr(overview, "\n  "); line; line = strstr(line + 1, "\n  ")) {
        if (line[3] == ' ' || sscanf(line, "%31s", name) != 1) continue;
        snprintf(example, sizeof example, "\n  gait %s ", name);
        assert_contains(OUTPUT_OF(name, "--help"), example);
        assert_contains(OUTPUT_OF("help", name), "--min-travel FRACTION");
        found++;
    }
    assert_true(found >= 3);
}

TEST(no_arguments_is_bad_usage) {
    assert_exit(command_wait(command_start(NULL, (const char *[]){"gait", NULL})), 2, "Usage:");
    assert_exit(GAIT("inspect"), 2, "no input file");
    assert_exit(GAIT("extract", "a.glb"), 2, "-o OUT");
}

TEST(near_misses_are_named) {
    assert_exit(GAIT("inpsect", "a.glb"), 2, "did you mean \"inspect\"");
    assert_exit(GAIT("a.glb"), 2, "did you mean \"gait inspect a.glb\"");
    assert_exit(GAIT("inspect", "a.glb", "--centre"), 2, "did you mean \"--center\"");
    assert_exit(GAIT("inspect", "a.glb", "--vert"), 2, "did you mean \"--vertical\"");
    assert_exit(GAIT("inspect", "a.glb", "-json"), 2, "did you mean \"--json\"");
    assert_exit(GAIT("bake", "a.glb", "--keep-source"), 2, "an option of extract");
    assert_null(strstr(GAIT("inspect", "a.glb", "--zzz").err, "did you mean"));
}

TEST(values_are_read_strictly) {
    static const char *const bad[][2] = {
        {"--samples", "60x"},   {"--samples", "nan"},   {"--samples", "inf"}, {"--samples", "0x10"},
        {"--samples", " 60"},   {"--samples", "1e999"}, {"--samples", "0"},   {"--samples", ""},
        {"--smoothing", "0,5"}, {"--smoothing", "2"},   {"--snap", "-1"},     {"--jobs", "1.5"},
        {"--range", "1"},       {"--range", "2:1"},     {"--range", "0:1:2"}, {"--up", "w"},
        {"--up", "0,0,0"},      {"--up", "0,1"},        {"--up", "0,1,0,0"},  {"--source", "roo"},
        {"--clip", ""}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        command_run run = GAIT("inspect", "a.glb", bad[i][0], bad[i][1]);
        assert_exit(run, 2, bad[i][0]);
        assert_string_equal(run.out, "");
    }
    assert_exit(GAIT("inspect", "a.glb", "--clip"), 2, "needs a value");
    assert_exit(GAIT("inspect", "a.glb", "--clip", "--json"), 2, "needs a value");
    assert_exit(GAIT("inspect", "a.glb", "--json=yes"), 2, "takes no value");
    assert_exit(GAIT("inspect", "a.bvh", "--scale", "2", "--height", "2"), 2, "not both");
    assert_exit(GAIT("extract", "a.glb", "-o", "a.fbx"), 2, ".glb .gltf .bvh");
}

TEST(options_take_every_usual_form) {
    put_cases("-odd.glb");
    gt_tree_node *clips = INSPECT("--clip=walk", "-j1", "--range", ":0.5", "--", "-odd.glb");
    assert_int_equal(gt_tree_count(clips), 1);
    assert_near(tree_number(clips, "/0/cycleDistance"), 1, 1e-4);
}

TEST(bad_input_is_not_bad_usage) {
    assert_exit(GAIT("inspect", "missing.glb"), 1, "missing.glb");
    put_file("cut.gltf", "{\"asset\": ");
    assert_exit(GAIT("inspect", "cut.gltf"), 1, "cut.gltf");
}

RUN(CASE(version_is_the_librarys), CASE(every_subcommand_has_help_with_an_example),
    CASE(no_arguments_is_bad_usage), CASE(near_misses_are_named), CASE(values_are_read_strictly),
    CASE(options_take_every_usual_form), CASE(bad_input_is_not_bad_usage))
