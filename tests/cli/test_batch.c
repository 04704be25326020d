/* Many files and folders. */
#include "support/command.h"
#include "support/paths.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void put_clip(const char *path, test_path travel) {
    gait_scene *scene = stick_figure();
    add_path(scene, "take", travel, 1);
    put_scene(path, scene);
}

/* Three good files, one of them in a folder below, a bad one, and some that are no input. */
static void put_folder(void) {
    command_scratch();
    if (mkdir("clips", 0777) != 0) return;
    mkdir("clips/more", 0777);
    put_clip("clips/a.glb", path_walk);
    put_file("clips/b.glb", "glTF, but cut");
    put_clip("clips/c.GLB", path_stop);
    put_clip("clips/more/d.glb", path_arc);
    put_file("clips/notes.txt", "");
    put_file("clips/._a.glb", "");
    assert_int_equal(symlink("..", "clips/more/round"), 0);
}

TEST(a_bad_file_costs_only_itself) {
    put_folder();
    command_run run = GAIT("extract", "clips", "-o", "out");
    assert_exit(run, 1, "4 files: 3 done, 1 failed:\n  clips/b.glb\n");
    assert_null(strchr(run.err, '\r')); /* no progress bar, as this is no terminal */
    assert_int_equal(entry_count("out"), 3);
    assert_near(number_at(INSPECT("out/c.glb"), "/0/cycleDistance"), 1, 1e-4);
    assert_near(number_at(INSPECT("out/more/d.glb"), "/0/cycleRotation"), PI / 2, 1e-4);
}

TEST(results_do_not_depend_on_jobs) {
    put_folder();
    command_run run = GAIT("inspect", "clips", "--json", "-j", "1");
    char *out = strdup(run.out), *err = strdup(run.err);
    assert_int_equal(count_of("\n", out), 3);
    assert_true(strstr(out, "a.glb") < strstr(out, "c.GLB"));
    run = GAIT("inspect", "clips", "--json", "-j", "7");
    assert_string_equal(run.out, out);
    assert_string_equal(run.err, err);
    free(out);
    free(err);

    GAIT("extract", "clips", "-o", "one", "-j", "1");
    GAIT("extract", "clips", "-o", "many", "-j", "7");
    assert_true(files_match("one/more/d.glb", "many/more/d.glb"));
}

TEST(two_inputs_never_share_an_output) {
    put_folder();
    put_clip("A.gltf", path_stop);
    put_clip("a-2.glb", path_arc);
    assert_exit(GAIT("bake", "clips/a.glb", "A.gltf", "a-2.glb", "-o", "apart"), 0, "\"A-3\"");
    assert_near(number_at(INSPECT("apart/a.glb"), "/0/cycleDistance"), 2, 1e-4);
    assert_near(number_at(INSPECT("apart/A-3.glb"), "/0/cycleDistance"), 1, 1e-4);
    assert_near(number_at(INSPECT("apart/a-2.glb"), "/0/cycleRotation"), PI / 2, 1e-4);
    assert_exit(GAIT("bake", "A.gltf", "a-2.glb", "-o", "both.glb"), 2, "--merge");
}

TEST(an_input_is_replaced_only_when_named) {
    put_folder();
    put_clip("copy.glb", path_walk);
    assert_exit(GAIT("extract", "clips/a.glb", "-o", "./clips/"), 1, "would replace this input");
    assert_true(files_match("clips/a.glb", "copy.glb"));
    OUTPUT_OF("extract", "copy.glb", "-o", "copy.glb");
    assert_string_equal(text_at(INSPECT("copy.glb"), "/0/stored"), "true");
}

TEST(an_output_folder_is_no_input_of_the_next_run) {
    command_scratch();
    mkdir("nest", 0777);
    put_clip("nest/a.glb", path_walk);
    for (int i = 0; i < 2; i++)
        assert_exit(GAIT("extract", "nest", "-o", "nest/out"), 0, "1 file: 1 done");
}

TEST(an_empty_folder_is_bad_input) {
    command_scratch();
    mkdir("empty", 0777);
    assert_exit(GAIT("inspect", "empty"), 1, "empty: no file in this folder");
}

RUN(CASE(a_bad_file_costs_only_itself), CASE(results_do_not_depend_on_jobs),
    CASE(two_inputs_never_share_an_output), CASE(an_input_is_replaced_only_when_named),
    CASE(an_output_folder_is_no_input_of_the_next_run), CASE(an_empty_folder_is_bad_input))
