/* Paths and the replacement of files, which each platform does in its own way. */
#include "support/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CASE_COUNT = 5 }; /* The clips of put_cases. */

static void put_folder(void) {
    command_scratch();
    if (mkdir("pas à pas", 0777) != 0) return;
    assert_int_equal(mkdir("pas à pas/歩く", 0777), 0);
    put_cases("pas à pas/marché.gltf");
    put_cases("pas à pas/歩く/бег 🏃.glb");
}

TEST(paths_need_not_be_ascii) {
    put_folder();
    assert_contains(OUTPUT_OF("extract", "pas à pas/marché.gltf", "-o", "pas à pas/../éé.gltf"),
                    "éé.gltf: 4 clips");
    assert_int_equal(access("éé.bin", F_OK), 0);
    assert_near(tree_number(INSPECT("éé.gltf"), "/1/cycleDistance"), 2, 1e-4);
    assert_exit(GAIT("inspect", "pas à pas/走る.glb"), 1, "pas à pas/走る.glb: ");
}

TEST(a_batch_keeps_names_that_are_not_ascii) {
    put_folder();
    assert_exit(GAIT("bake", "pas à pas", "-o", "výstup"), 0, "2 files: 2 done");
    assert_int_equal(access("výstup/marché.glb", F_OK), 0);
    assert_int_equal(gt_tree_count(INSPECT("výstup/歩く/бег 🏃.glb")), CASE_COUNT);
}

TEST(a_backslash_separates_folders_only_on_windows) {
    put_folder();
    assert_int_equal(mkdir("into", 0777), 0);
    OUTPUT_OF("bake", "pas à pas/marché.gltf", "-o", "into\\one.glb");
    assert_int_equal(access(command_is_for_windows() ? "into/one.glb" : "into\\one.glb", F_OK), 0);
    if (!command_is_for_windows()) return;

    /* The .gltf's buffer is found beside it, and a config's pattern has forward slashes. */
    put_file("named.json", "{\"version\": 1, \"clips\": [{\"file\": \"pas à pas/marché\", "
                           "\"clip\": \"walk\", \"name\": \"amble\"}]}");
    gt_tree_node *clips = INSPECT(".\\pas à pas\\marché.gltf", "--config", ".\\named.json");
    assert_string_equal(tree_text(clips, "/1/name"), "amble");
    assert_exit(GAIT("bake", "pas à pas\\", "-o", "into\\many\\"), 0, "2 files: 2 done");
    assert_int_equal(access("into/many/歩く/бег 🏃.glb", F_OK), 0);
    assert_exit(GAIT("extract", "into/one.glb", "-o", ".\\into\\"), 1, "would replace this input");
}

TEST(windows_has_drive_letters_and_expands_wildcards_itself) {
    if (!command_is_for_windows()) skip();
    put_folder();
    char folder[4096];
    char pattern[sizeof folder + 32];
    assert_non_null(getcwd(folder, sizeof folder));
    snprintf(pattern, sizeof pattern, "Z:%s/*.wild.glb", folder); /* Wine's Z: is the root. */
    put_cases("a.wild.glb");
    put_cases("b.wild.glb");
    assert_int_equal(count_of("\n", OUTPUT_OF("inspect", pattern, "--json")), 2);
}

/* A file that was written over in place would change under its second name too. */
TEST(an_output_is_replaced_in_one_step) {
    put_folder();
    assert_int_equal(mkdir("replaced", 0777), 0);
    put_file("replaced/é.glb", "old");
    assert_int_equal(link("replaced/é.glb", "second-name"), 0);
    OUTPUT_OF("bake", "pas à pas/marché.gltf", "-o", "replaced/é.glb");
    assert_int_equal(gt_tree_count(INSPECT("replaced/é.glb")), CASE_COUNT);
    assert_string_equal(file_bytes("second-name", NULL), "old");
    assert_int_equal(entry_count("replaced"), 1);
}

TEST(outputs_are_replaced_together_or_not_at_all) {
    put_folder();
    assert_int_equal(mkdir("together", 0777), 0);
    put_file("together/é.glb", "old");
    put_file("together/é.json", "{}");
    assert_int_equal(chmod("together/é.json", 0444), 0);
    assert_exit(GAIT("extract", "pas à pas/marché.gltf", "-o", "together/é.glb", "--sidecar",
                     "together/é.json"),
                1, "it is read-only");
    assert_string_equal(file_bytes("together/é.glb", NULL), "old");
    assert_int_equal(entry_count("together"), 2);
}

RUN(CASE(paths_need_not_be_ascii), CASE(a_batch_keeps_names_that_are_not_ascii),
    CASE(a_backslash_separates_folders_only_on_windows),
    CASE(windows_has_drive_letters_and_expands_wildcards_itself),
    CASE(an_output_is_replaced_in_one_step), CASE(outputs_are_replaced_together_or_not_at_all))
