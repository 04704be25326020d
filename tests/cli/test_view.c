/* The command's side of `gait view`. tests/web opens its pages in a browser. */
#include "support/gltf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(writes_one_page_or_says_what_it_lacks) {
    command_scratch();
    put_cases("cases.glb");
    command_run run = GAIT("view", "cases.glb", "-o", "page.html");
    if (!HAS_VIEWER) {
        assert_exit(run, 1, "has no viewer: it was built with");
        assert_int_not_equal(access("page.html", F_OK), 0);
        return;
    }
    assert_exit(run, 0, "");
    assert_non_null(strstr(run.out, "page.html: 5 clips"));
    const char *page = file_bytes("page.html", NULL);
    assert_int_equal(count_of("id=\"file-0\">Z2xURg", page), 1); /* "glTF" */
    assert_string_equal(page + strlen(page) - strlen("</html>\n"), "</html>\n");
}

TEST(writes_an_empty_page_and_accepts_merge) {
    command_scratch();
    if (!HAS_VIEWER) skip();
    assert_non_null(strstr(OUTPUT_OF("view", "-o", "empty.html"), "an empty page"));
    assert_int_equal(count_of("id=\"file-0\">", file_bytes("empty.html", NULL)), 0);
    put_cases("cases.glb");
    OUTPUT_OF("view", "cases.glb", "--merge", "-o", "merged.html");
}

TEST(needs_no_temporary_folder) {
    command_scratch();
    if (!HAS_VIEWER) skip();
    put_cases("cases.glb");
    assert_int_equal(setenv("TMPDIR", "absent", 1), 0);
    OUTPUT_OF("view", "cases.glb", "-o", "other.html");
    assert_int_equal(access("other.html", F_OK), 0);
    unsetenv("TMPDIR");
}

/* In base64 a run of Q is a run of UVFR, wherever it starts. */
TEST(keeps_the_folder_of_a_lost_texture_to_itself) {
    command_scratch();
    if (!HAS_VIEWER) skip();
    assert_int_equal(mkdir("QQQQQQQQQQQQQQQQ", 0777), 0);
    EDITED(WALKER, "/images", "[{\"uri\": \"../skin.png\"}]");
    put_file("skin.png", "out of reach");
    assert_int_equal(rename("in.gltf", "QQQQQQQQQQQQQQQQ/in.gltf"), 0);
    OUTPUT_OF("view", "QQQQQQQQQQQQQQQQ/in.gltf", "-o", "shared.html");
    assert_null(strstr(file_bytes("shared.html", NULL), "UVFRUVFRUVFRUVFR"));
}

/* Thirty Qs contain this in base64, wherever they start. */
static bool page_of_shows_folder(const char *input) {
    OUTPUT_OF("view", input, "-o", "shared.html");
    return strstr(file_bytes("shared.html", NULL), "UVFRUVFRUVFRUVFR") != NULL;
}

#define FOLDER "QQQQQQQQQQQQQQQQQQQQQQQQQQQQQQ"

TEST(hides_the_folders_that_are_written_inside_a_file) {
    command_scratch();
    if (!HAS_VIEWER) skip();
    assert_false(page_of_shows_folder(
        replace_text(FIXTURE("walker.fbx"), "C:\\art", "C:\\" FOLDER, "absolute.fbx")));
    assert_false(page_of_shows_folder(
        replace_text(FIXTURE("walker.fbx"), "..\\art", "..\\" FOLDER, "relative.fbx")));
    assert_false(
        page_of_shows_folder(EDITED(WALKER, "/images", "[{\"uri\": \"/" FOLDER "/skin.png\"}]")));
    assert_true(
        page_of_shows_folder(EDITED(WALKER, "/images", "[{\"uri\": \"" FOLDER "/skin.png\"}]")));
}

TEST(wants_a_page_for_its_output) {
    command_scratch();
    assert_exit(GAIT("view", HERO_FILE, "-o", "hero.glb"), 2, ".html");
}

RUN(CASE(writes_one_page_or_says_what_it_lacks), CASE(writes_an_empty_page_and_accepts_merge),
    CASE(needs_no_temporary_folder), CASE(keeps_the_folder_of_a_lost_texture_to_itself),
    CASE(hides_the_folders_that_are_written_inside_a_file), CASE(wants_a_page_for_its_output))
