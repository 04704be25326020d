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
    assert_near(tree_number(INSPECT("out/c.glb"), "/0/cycleDistance"), 1, 1e-4);
    assert_near(tree_number(INSPECT("out/more/d.glb"), "/0/cycleRotation"), PI / 2, 1e-4);
}

TEST(results_do_not_depend_on_jobs) {
    put_folder();
    command_run run = GAIT("inspect", "clips", "--json", "-j", "1");
    char *out = strdup(run.out);
    char *err = strdup(run.err);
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
    assert_near(tree_number(INSPECT("apart/a.glb"), "/0/cycleDistance"), 2, 1e-4);
    assert_near(tree_number(INSPECT("apart/A-3.glb"), "/0/cycleDistance"), 1, 1e-4);
    assert_near(tree_number(INSPECT("apart/a-2.glb"), "/0/cycleRotation"), PI / 2, 1e-4);
    assert_exit(GAIT("bake", "A.gltf", "a-2.glb", "-o", "both.glb"), 2, "--merge");
}

TEST(an_input_is_replaced_only_when_named) {
    put_folder();
    put_clip("copy.glb", path_walk);
    assert_exit(GAIT("extract", "clips/a.glb", "-o", "./clips/"), 1, "would replace this input");
    assert_true(files_match("clips/a.glb", "copy.glb"));
    OUTPUT_OF("extract", "copy.glb", "-o", "copy.glb");
    assert_string_equal(tree_text(INSPECT("copy.glb"), "/0/stored"), "true");
}

TEST(an_output_folder_is_no_input_of_the_next_run) {
    command_scratch();
    mkdir("nest", 0777);
    put_clip("nest/a.glb", path_walk);
    for (int i = 0; i < 2; i++)
        assert_exit(GAIT("extract", "nest", "-o", "nest/out"), 0, "1 file: 1 done");
}

TEST(models_in_the_output_folder_are_inputs_and_stay) {
    command_scratch();
    mkdir("p", 0777);
    mkdir("p/clips", 0777);
    put_clip("p/a.glb", path_walk);
    put_clip("p/clips/a.glb", path_stop);
    put_clip("mine.glb", path_stop);
    for (int i = 0; i < 2; i++) {
        assert_exit(GAIT("extract", "p", "-o", "p/clips"), 0, "2 files: 2 done");
        assert_true(files_match("p/clips/a.glb", "mine.glb"));
        assert_near(tree_number(INSPECT("p/clips/a-2.glb"), "/0/cycleDistance"), 2, 1e-4);
        assert_near(tree_number(INSPECT("p/clips/clips/a.glb"), "/0/cycleDistance"), 1, 1e-4);
    }
    /* An output follows its input, until the user makes it their own. */
    put_clip("p/a.glb", path_arc);
    assert_exit(GAIT("bake", "p", "-o", "./p/clips/"), 0, "2 files: 2 done");
    assert_near(tree_number(INSPECT("p/clips/a-2.glb"), "/0/cycleRotation"), PI / 2, 1e-4);
    put_clip("p/clips/a-2.glb", path_stop);
    assert_exit(GAIT("bake", "p", "-o", "p/clips"), 0, "3 files: 3 done");
    assert_true(files_match("p/clips/a-2.glb", "mine.glb"));
}

/* A model with no animation, as another program would write it. */
static void put_foreign_model(const char *path, char name) {
    char glb[] = "glTF\2\0\0\0\110\0\0\0\64\0\0\0JSON"
                 "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"name\":\"?\"}]}  ";
    *strchr(glb + 20, '?') = name;
    assert_ok(gait_file_write(path, glb, sizeof glb - 1, &failure));
}

TEST(a_model_in_another_output_folder_is_backed_up_once) {
    command_scratch();
    mkdir("source", 0777);
    mkdir("models", 0777);
    put_clip("source/a.glb", path_walk);
    put_foreign_model("source/still.glb", 's');
    put_foreign_model("models/a.glb", 'm');
    put_foreign_model("mine.glb", 'm');
    assert_exit(GAIT("extract", "source", "-o", "models"), 0, "kept as a.glb.bak");
    assert_exit(GAIT("extract", "source", "-o", "models"), 0, "2 files: 2 done");
    assert_true(files_match("models/a.glb.bak", "mine.glb"));
    assert_near(tree_number(INSPECT("models/a.glb"), "/0/cycleDistance"), 2, 1e-4);
    assert_int_equal(entry_count("models"), 3);
}

TEST(a_folder_can_take_its_own_outputs_twice) {
    command_scratch();
    mkdir("own", 0777);
    put_clip("own/a.gltf", path_walk);
    for (int i = 0; i < 2; i++)
        assert_exit(GAIT("extract", "own", "-o", "own", "--sidecar", "own"), 0, "1 file: 1 done");
    put_file("own/a.json", "{\"version\": 1, \"clips\": [{\"name\": \"take\", \"mine\": 1}]}");
    assert_exit(GAIT("extract", "own", "-o", "own", "--sidecar", "own"), 1, "which is no sidecar");
    assert_contains(file_bytes("own/a.json", NULL), "mine");
}

TEST(a_read_only_output_is_refused) {
    put_cases("cases.glb");
    static const char *const runs[][2] = {{"extract", "kept.glb"},
                                          {"bake", "kept.gltf"},
                                          {"pack", "kept.gait"},
                                          {"trace", "kept.csv"}};
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        put_file(runs[i][1], "old");
        assert_int_equal(chmod(runs[i][1], 0444), 0);
        assert_exit(GAIT(runs[i][0], "cases.glb", "-o", runs[i][1]), 1, "it is read-only");
        assert_string_equal(file_bytes(runs[i][1], NULL), "old");
    }
}

TEST(vrm_files_keep_their_kind) {
    command_scratch();
    mkdir("avatars", 0777);
    put_clip("avatars/a.VRM", path_walk);
    put_clip("avatars/a.vrma", path_stop);
    assert_exit(GAIT("extract", "avatars", "-o", "kinds"), 0, "2 files: 2 done");
    assert_memory_equal(file_bytes("kinds/a.vrm", NULL), "glTF", 4);
    assert_memory_equal(file_bytes("kinds/a.vrma", NULL), "glTF", 4);
    OUTPUT_OF("bake", "kinds/a.vrma", "-o", "baked.vrma");
    assert_near(tree_number(INSPECT("baked.vrma"), "/0/cycleDistance"), 1, 1e-4);
}

TEST(inputs_of_one_name_are_numbered_in_order) {
    put_folder();
    OUTPUT_OF("bake", "clips/a.glb", "clips/a.glb", "clips/a.glb", "clips/a.glb", "-o", "same");
    assert_int_equal(entry_count("same"), 4);
    assert_true(files_match("same/a.glb", "same/a-4.glb"));
}

TEST(an_empty_folder_is_bad_input) {
    command_scratch();
    mkdir("empty", 0777);
    assert_exit(GAIT("inspect", "empty"), 1, "empty: no file in this folder");
}

RUN(CASE(a_bad_file_costs_only_itself), CASE(results_do_not_depend_on_jobs),
    CASE(two_inputs_never_share_an_output), CASE(an_input_is_replaced_only_when_named),
    CASE(an_output_folder_is_no_input_of_the_next_run), CASE(an_empty_folder_is_bad_input),
    CASE(models_in_the_output_folder_are_inputs_and_stay),
    CASE(a_model_in_another_output_folder_is_backed_up_once),
    CASE(a_folder_can_take_its_own_outputs_twice), CASE(a_read_only_output_is_refused),
    CASE(vrm_files_keep_their_kind), CASE(inputs_of_one_name_are_numbered_in_order))
