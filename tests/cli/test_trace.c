#include "support/command.h"
#include "support/paths.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct row {
    double time;
    gait_delta at;
} row;

#define END_OF(...) last_row(OUTPUT_OF("trace", __VA_ARGS__))

static row last_row(const char *csv) {
    const char *start = csv + strlen(csv) - 1;
    while (start[-1] != '\n')
        start--;
    double cells[5];
    for (int i = 0; i < 5; i++) {
        char *end;
        cells[i] = strtod(start, &end);
        assert_int_equal(*end, i < 4 ? ',' : '\n');
        start = end + 1;
    }
    return (row){cells[0], {cells[1], cells[2], cells[3], cells[4]}};
}

TEST(rows_run_from_zeros_to_exactly_the_end) {
    put_cases("cases.glb");
    const char *csv = OUTPUT_OF("trace", "cases.glb", "--clip", "walk");
    assert_ptr_equal(strstr(csv, "time,x,y,z,yaw\n0,0,0,0,0\n"), csv);
    assert_int_equal(count_of("\n", csv), 1 + 61);
    assert_delta(last_row(csv).at, 0, 2, 0);
    csv = OUTPUT_OF("trace", "cases.glb", "--clip", "walk", "--rate", "2", "--seconds", "1.2");
    assert_int_equal(count_of("\n", csv), 1 + 4);
    assert_near(last_row(csv).time, 1.2, 0);
    assert_string_equal(OUTPUT_OF("trace", "cases.glb", "--seconds", "0"),
                        "time,x,y,z,yaw\n0,0,0,0,0\n");
    assert_exit(GAIT("trace", "cases.glb"), 0, "\"walk\" is the first cycle that travels");
    assert_exit(GAIT("trace", "cases.glb", "--clip", "idle"), 0, "goes nowhere");
}

TEST(time_wraps_in_either_direction_at_any_rate) {
    static const struct {
        const char *clip, *wrap, *start, *speed, *seconds;
        double x, z, degrees;
    } cases[] = {{"walk", "loop", "0.25", "1", "2.5", 0, 5, 0},
                 {"arc", "loop", "0", "1", "2.5", 1.7071, -0.7071, 225},
                 {"arc", "loop", "0.75", "1", "0.5", 0.2929, 0.7071, 45},
                 {"arc", "loop", "0", "2", "2", 0, 0, 360},
                 {"arc", "loop", "0", "-1", "1", 1, -1, -90},
                 {"walk", "loop", "0.25", "-1", "0.5", 0, -1, 0},
                 {"walk", "ping-pong", "0", "1", "1.5", 0, 1, 0},
                 {"walk", "once", "0.5", "1", "3", 0, 1, 0},
                 {"stop", "loop", "3.25", "1", "0.5", 0, 0.25, 0},
                 {"walk", "loop", "0", "0", "1", 0, 0, 0}};
    static const char *const rates[] = {"0.1", "144"};
    put_cases("cases.glb");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        for (int rate = 0; rate < 2; rate++)
            assert_delta(END_OF("cases.glb", "--clip", cases[i].clip, "--wrap", cases[i].wrap,
                                "--start", cases[i].start, "--speed", cases[i].speed, "--seconds",
                                cases[i].seconds, "--rate", rates[rate])
                             .at,
                         cases[i].x, cases[i].z, cases[i].degrees);
    row end = END_OF("cases.glb", "--clip", "walk", "--speed", "-2", "--wrap", "once");
    assert_near(end.time, 0.5, 0);
    assert_delta(end.at, 0, -2, 0);
    end = END_OF("cases.glb", "--clip", "walk", "--range", "0.25:0.75", "--seconds", "1.5");
    assert_delta(end.at, 0, 3, 0);
}

TEST(weights_blend_the_clips_before_them) {
    put_cases("cases.glb");
    assert_delta(END_OF("cases.glb", "--clip", "walk", "--clip", "strafe").at, 1, 1, 0);
    assert_delta(END_OF("cases.glb", "--clip", "strafe", "--weight", "3", "--clip", "walk").at, 1.5,
                 0.5, 0);
    assert_delta(
        END_OF("cases.glb", "--clip", "walk", "--weight", "0.3", "--clip", "#1", "--weight", "0.3")
            .at,
        0, 1.2, 0);
    assert_delta(END_OF("cases.glb", "--clip", "walk", "--weight", "0").at, 0, 0, 0);
    assert_exit(GAIT("trace", "cases.glb", "--weight", "1", "--clip", "walk"), 2, "follows");
    assert_exit(GAIT("trace", "cases.glb", "--clip", "walk", "--weight", "1", "--weight", "2"), 2,
                "follows");
}

/* The walk is 1.4 m in 1 s, and the run 2.8 m in 0.7 s. */
TEST(synced_clips_share_a_cycle) {
    row end = END_OF(HERO_FILE, "--clip", "walk", "--clip", "run", "--sync");
    assert_near(end.time, 0.85, 1e-6);
    assert_near(end.at.z, 2.1, 1e-3);
    end = END_OF(HERO_FILE, "--clip", "walk", "--clip", "run");
    assert_near(end.time, 1, 0);
    assert_near(end.at.z, 2.7, 1e-3);
}

TEST(the_picture_has_a_print_for_each_stay) {
    /* The walk starts with both feet down, and then each lands once a second. */
    OUTPUT_OF("trace", HERO_FILE, "--clip", "walk", "--seconds", "2.75", "--rate", "1", "-o",
              "walk.svg");
    const char *svg = file_bytes("walk.svg", NULL);
    assert_int_equal(count_of("href=\"#print\"", svg), 7);
    assert_contains(svg, ">LeftFoot</text>");
    assert_contains(svg, "A path of 3.85 in 2.75 s");
}

/* How far up the page the longest line in a print of the left foot runs, in pixels. */
static double longest_slide(const char *path) {
    double longest = 0;
    const char *line = file_bytes(path, NULL);
    while ((line = strstr(line + 1, "stroke=\"#0072b2\""))) {
        const char *last = strchr(line, '>');
        while (*last != ',')
            last--;
        longest = fmax(longest, fabs(strtod(strchr(line, ',') + 1, NULL) - strtod(last + 1, NULL)));
    }
    return longest;
}

TEST(only_a_sliding_foot_leaves_a_streak) {
    OUTPUT_OF("trace", HERO_FILE, "--clip", "walk", "-o", "holds.svg");
    assert_near(longest_slide("holds.svg"), 0, 6); /* about 2 cm */
    OUTPUT_OF("trace", HERO_FILE, "--clip", "walk_in_place", "--source", "root", "-o",
              "skates.svg");
    assert_true(longest_slide("skates.svg") > 200);
}

TEST(names_stay_text_in_the_picture) {
    gait_scene *scene = stick_figure();
    add_path(scene, "<script>&\x01", path_arc, 1);
    put_scene("odd.glb", scene);
    OUTPUT_OF("trace", "odd.glb", "-o", "odd.svg");
    assert_contains(file_bytes("odd.svg", NULL), "&#60;script&#62;&#38;\\x01");
    assert_null(strstr(file_bytes("odd.svg", NULL), "<script"));
}

TEST(what_cannot_be_played_is_refused) {
    put_scene("still.glb", stick_figure());
    assert_exit(GAIT("trace", "still.glb", "-o", "still.svg"), 1, "still.glb: there is no clip");
    put_cases("cases.glb");
    assert_exit(GAIT("trace", "cases.glb", "-o", "path.png"), 2, ".csv .svg");
    assert_exit(GAIT("trace", "cases.glb", "--seconds", "1e7", "-o", "path.csv"), 1, "limit");
    assert_int_equal(access("path.csv", F_OK), -1);
}

RUN(CASE(only_a_sliding_foot_leaves_a_streak), CASE(rows_run_from_zeros_to_exactly_the_end),
    CASE(time_wraps_in_either_direction_at_any_rate), CASE(weights_blend_the_clips_before_them),
    CASE(synced_clips_share_a_cycle), CASE(the_picture_has_a_print_for_each_stay),
    CASE(names_stay_text_in_the_picture), CASE(what_cannot_be_played_is_refused))
