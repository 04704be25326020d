/* gait curve. */
#include "hero.h"
#include "support/command.h"
#include "support/paths.h"

#include <stdlib.h>

/* A column of the CSV's row at a time. */
static double cell(const char *csv, double time, int column) {
    for (const char *row = strchr(csv, '\n'); row[1]; row = strchr(row + 1, '\n')) {
        char *end;
        double value = strtod(row + 1, &end);
        if (fabs(value - time) > 1e-5) continue;
        while (column-- > 0)
            value = strtod(end + 1, &end);
        return value;
    }
    return NAN;
}

TEST(it_prints_the_distance_to_a_marker_that_it_finds_or_is_given) {
    command_scratch();
    put_cases("cases.glb");
    const char *csv = OUTPUT_OF("curve", "cases.glb", "--clip", "stop", "--marker", "stop");
    assert_contains(csv, "time,distance\n0,1\n");
    assert_near(cell(csv, 0.25, 1), 0.25, 1e-4);
    assert_near(cell(csv, 0.5, 1), 0, 0);
    assert_near(cell(csv, 1, 1), 0, 0);
    csv = OUTPUT_OF("curve", "cases.glb", "--clip", "arc", "--marker", "0.25", "--basis",
                    "rotation", "--negate", "--rates", "--rate", "4");
    assert_int_equal(count_of("\n", csv), 6);
    assert_near(cell(csv, 0, 1), -PI / 8, 1e-4);
    assert_near(cell(csv, 1, 1), 3 * PI / 8, 1e-4);
    assert_near(cell(csv, 0.5, 2), PI / 2, 1e-3);
    assert_near(cell(csv, 0.5, 6), PI / 2, 1e-3);
    put_file("c.json", "{\"version\": 1, \"defaults\": {\"markers\": {\"stop\": 0.25}}}");
    csv =
        OUTPUT_OF("curve", "cases.glb", "--clip", "stop", "--marker", "stop", "--config", "c.json");
    assert_near(cell(csv, 1, 1), -0.25, 1e-4);
}

TEST(it_reads_clips_in_place_and_heights_whatever_is_extracted) {
    const char *csv = OUTPUT_OF("curve", HERO_FILE, "--clip", "stop_in_place", "--marker", "stop");
    assert_near(cell(csv, 0, 1), 1.54, 0.02);
    csv = OUTPUT_OF("curve", HERO_FILE, "--clip", "jump", "--marker", "apex", "--min-travel", "9");
    assert_near(cell(csv, 1.15, 1), 0, 0);
    assert_near(cell(csv, 1.3, 1), -9.81 / 2 * 0.15 * 0.15, 0.005);
}

TEST(packs_hold_the_curves_that_their_clips_have) {
    command_scratch();
    put_cases("cases.glb");
    OUTPUT_OF("pack", "cases.glb", "-o", "cases.gait");
    assert_near(cell(OUTPUT_OF("curve", "cases.gait", "--clip", "stop", "--marker", "stop"), 0, 1),
                1, 1e-4);
    assert_near(cell(OUTPUT_OF("curve", "cases.gait", "--clip", "walk", "--marker", "loop"), 1, 1),
                -2, 1e-4);
}

TEST(it_plots_and_keeps_names_as_text) {
    command_scratch();
    gait_scene *scene = stick_figure();
    add_path(scene, "<b>&", path_stop, 1);
    put_scene("one.glb", scene);
    OUTPUT_OF("curve", "one.glb", "--marker", "stop", "-o", "stop.svg");
    assert_contains(file_bytes("stop.svg", NULL), "&#60;b&#62;&#38;");
    assert_contains(file_bytes("stop.svg", NULL), "marker at 0.500 s");
}

TEST(a_slip_of_3_cm_in_the_source_is_reported) {
    command_scratch();
    gait_scene *scene;
    assert_ok(hero_create(NULL, &scene, &failure));
    set_keys(scene, HERO_STOP, HERO_ARMATURE, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
             (float[]){0, 1.7F, 2.1F}, (float[]){0, 0, 0, 0, 0, 0, 0, 0, 0.03F}, 3);
    put_scene("slip.glb", scene);
    assert_exit(GAIT("curve", "slip.glb", "--clip", "stop", "--marker", "1.5"), 0, "slips by 0.03");
    assert_string_equal(GAIT("curve", HERO_FILE, "--clip", "stop", "--marker", "1.5").err, "");
}

TEST(bad_input_says_what_is_wrong) {
    command_scratch();
    put_cases("cases.glb");
    assert_exit(GAIT("curve", "cases.glb", "--clip", "walk", "--marker", "stop"), 1,
                "cases.glb: clip \"walk\": it has no stop");
    assert_exit(GAIT("curve", "cases.glb", "--clip", "walk", "--marker", "3"), 1,
                "outside its 0 to 1 s");
    assert_exit(GAIT("curve", "cases.glb", "--marker", "stop"), 1, "--clip");
    assert_exit(GAIT("curve", "cases.glb", "--clip", "walk"), 2, "--marker");
    assert_exit(GAIT("curve", "cases.glb", "--clip", "idle", "--marker", "0"), 0, "flat");
}

RUN(CASE(it_prints_the_distance_to_a_marker_that_it_finds_or_is_given),
    CASE(it_reads_clips_in_place_and_heights_whatever_is_extracted),
    CASE(packs_hold_the_curves_that_their_clips_have), CASE(it_plots_and_keeps_names_as_text),
    CASE(a_slip_of_3_cm_in_the_source_is_reported), CASE(bad_input_says_what_is_wrong))
