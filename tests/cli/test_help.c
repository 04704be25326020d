/* The man page and the completions. */
#include "support/command.h"

#include <stdio.h>

/* What bash offers for the last of these words, with a space after each. */
static const char *offered(const char *words) {
    char script[512];
    put_file("gait.bash", OUTPUT_OF("completion", "bash"));
    snprintf(script, sizeof script,
             ". ./gait.bash; COMP_WORDS=(gait %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _gait\n"
             "for word in \"${COMPREPLY[@]}\"; do printf '%%s ' \"$word\"; done > offered\n",
             words);
    assert_exit(
        command_wait(program_start("bash", NULL, (const char *[]){"bash", "-c", script, NULL})), 0,
        "");
    return file_bytes("offered", NULL);
}

TEST(bash_completes_commands_options_and_choices) {
    assert_string_equal(offered("ins"), "inspect ");
    assert_string_equal(offered("extract --keep-s"), "--keep-source ");
    assert_string_equal(offered("inspect --keep-s"), "");
    assert_string_equal(offered("inspect a.glb --source ''"), "auto root contacts ");
    assert_string_equal(offered("inspect --rotation = o"), "off ");
    assert_string_equal(offered("bake --loop ="), "close find yes no ");
    assert_string_equal(offered("bake --loop ''"), ""); /* so bash offers files */
    assert_string_equal(offered("completion z"), "zsh ");
}

TEST(other_shells_get_every_option) {
    assert_contains(OUTPUT_OF("completion", "zsh"), "'*--contact=[A node that touches");
    assert_contains(OUTPUT_OF("completion", "fish"),
                    "inspect' -l source -x -a 'auto root contacts'");
    assert_exit(GAIT("completion", "csh"), 2, "bash|zsh|fish");
    assert_exit(GAIT("completion"), 2, "bash|zsh|fish");
}

TEST(the_man_page_has_each_option_once) {
    const char *page = OUTPUT_OF("manual");
    assert_contains(page, ".TH GAIT 1");
    assert_contains(page, ".SS \\&gait inspect FILE");
    assert_int_equal(count_of(".B \\&\\-\\-max\\-slide LIMIT\n", page), 1);
    assert_int_equal(count_of(".B \\&\\-\\-min\\-travel FRACTION\n", page), 1);
    assert_null(strstr(page, "--"));
}

RUN(CASE(bash_completes_commands_options_and_choices), CASE(other_shells_get_every_option),
    CASE(the_man_page_has_each_option_once))
