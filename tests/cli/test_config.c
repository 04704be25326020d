#include "support/command.h"

#include <stdio.h>

static void put_config(const char *members) {
    char text[512];
    snprintf(text, sizeof text, "{\"version\": 1, %s}", members);
    for (char *letter = text; *letter; letter++)
        if (*letter == '\'') *letter = '"';
    put_file("c.json", text);
}

TEST(entries_set_options_per_clip) {
    put_cases("cases.glb");
    put_config("'defaults': {'range': [null, 0.5]}, 'clips': ["
               "{'clip': 'walk', 'name': 'stroll', 'range': [0.25, 1], 'loop': false},"
               "{'file': 'cases', 'clip': 'a*', 'rotation': 'off'},"
               "{'file': 'other.glb', 'minTravel': 9}]");
    gt_tree_node *clips = INSPECT("./cases.glb", "--config", "c.json");
    assert_string_equal(tree_text(clips, "/1/name"), "stroll");
    assert_string_equal(tree_text(clips, "/1/loops"), "false");
    assert_near(tree_number(clips, "/1/cycleDistance"), 1.5, 1e-4);
    assert_near(tree_number(clips, "/2/cycleDistance"), 1, 1e-4);
    assert_near(tree_number(clips, "/3/cycleRotation"), 0, 0);

    assert_exit(GAIT("extract", "cases.glb", "--config", "c.json", "-o", "out.glb"), 0,
                "no clip of this run fits clips[2] (\"other.glb\")");
    clips = INSPECT("out.glb", "--clip", "stroll");
    assert_string_equal(tree_text(clips, "/0/loops"), "false");
    assert_near(tree_number(clips, "/0/cycleDistance"), 1.5, 1e-4);
}

TEST(flags_have_the_last_word) {
    put_cases("cases.glb");
    put_config("'clips': [{'clip': 'walk', 'name': 'stroll', 'range': '0:0.5'}]");
    gt_tree_node *clips =
        INSPECT("cases.glb", "--config", "c.json", "--clip", "stroll", "--range", "0:0.25");
    assert_near(tree_number(clips, "/0/cycleDistance"), 0.5, 1e-4);
}

TEST(angles_are_radians_unless_the_key_says_degrees) {
    put_cases("cases.glb");
    put_config("'defaults': {'minTurn': 1.6}");
    assert_near(tree_number(INSPECT("cases.glb", "--config", "c.json"), "/3/cycleRotation"), 0, 0);
    put_config("'defaults': {'minTurnDegrees': 1.6}");
    assert_near(tree_number(INSPECT("cases.glb", "--config", "c.json"), "/3/cycleRotation"), PI / 2,
                1e-4);
}

TEST(errors_name_the_key) {
    static const char *const bad[][2] = {
        {"'clip': []", "c.json: clip: unknown key; did you mean \"clips\""},
        {"'clips': {}", "clips: expected a list"},
        {"'clips': [{}, 3]", "clips[1]: expected an object"},
        {"'clips': [{'clip': 3}]", "clips[0].clip: expected a name"},
        {"'clips': [{'min-travel': 1}]",
         "clips[0].min-travel: unknown key; did you mean \"minTravel"},
        {"'clips': [{'vertical': 1}]", "clips[0].vertical: expected true or false"},
        {"'clips': [{'samples': '60'}]", "clips[0].samples: expected a number"},
        {"'clips': [{'samples': NaN}]", "c.json: "},
        {"'clips': [{'snap': 10}]", "snapDegrees"},
        {"'clips': [{'range': [1, 0]}]", "clips[0].range: expected [FROM, TO]"},
        {"'clips': [{'contact': ['a', 1]}]", "clips[0].contact: expected a name"},
        {"'clips': [{'source': 1}]", "clips[0].source: expected one of"},
        {"'clips': [{'markers': {'stop': 'end'}}]", "clips[0].markers.stop: expected seconds"},
        {"'defaults': {'file': 'a'}", "defaults.file: this key belongs in an entry"},
        {"'clips': [{},\n]", "line 2: not JSON: it allows no comma before"},
        {"// walks\n'clips': []", "line 1: not JSON: it allows no comments"},
        {"\n'clips': [}", "c.json: line 2: not JSON"}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        put_config(bad[i][0]);
        assert_exit(GAIT("inspect", "cases.glb", "--config", "c.json"), 1, bad[i][1]);
    }
    put_file("c.json", "{\"later\": 1, \"version\": 2}");
    assert_exit(GAIT("inspect", "cases.glb", "--config", "c.json"), 1, "version: expected 1");
    put_file("c.json", "{}");
    assert_exit(GAIT("inspect", "cases.glb", "--config", "c.json"), 1, "version: missing");
}

TEST(a_config_is_read_as_editors_save_it) {
    static const char text[] =
        "{\"version\": 1.0,\r\n\t\"defaults\": {\"root\": null, \"range\": [0, 0.5]}}\r\n";
    put_cases("cases.glb");
    for (int wide = 0; wide < 2; wide++) {
        FILE *file = fopen("c.json", "wb");
        fputs(wide ? "\xFF\xFE" : "\xEF\xBB\xBF", file);
        for (const char *letter = text; *letter; letter++)
            fwrite((char[]){*letter, 0}, 1, wide ? 2 : 1, file);
        fclose(file);
        assert_near(tree_number(INSPECT("cases.glb", "--config", "c.json"), "/1/to"), 0.5, 0);
    }
    put_file("c.json", "{\"version\": 1,\n\"clips\": [{\"clip\": \"caf\351\"}]}"); /* Latin-1 */
    assert_exit(GAIT("inspect", "cases.glb", "--config", "c.json"), 1,
                "c.json: line 2: the byte 0xE9 is not UTF-8");
}

RUN(CASE(entries_set_options_per_clip), CASE(flags_have_the_last_word),
    CASE(angles_are_radians_unless_the_key_says_degrees), CASE(errors_name_the_key),
    CASE(a_config_is_read_as_editors_save_it))
