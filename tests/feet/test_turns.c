/* Turns from the feet of a walker that pivots and leans as a captured performer does. */
#include "support/analysis.h"
#include "support/walker.h"

static double speed;                   /* The speed of `steered`, in metres per second. */
static double (*heading)(double time); /* Its yaw. */

/* Walks the way it faces, by the midpoint rule. */
static gait_delta steered(double time) {
    enum { PIECES = 200 };
    gait_delta at = {0, 0, 0, heading(time)};
    for (int i = 0; i < PIECES; i++) {
        double yaw = heading((i + 0.5) * time / PIECES);
        at.x += speed * sin(yaw) * time / PIECES;
        at.z += speed * cos(yaw) * time / PIECES;
    }
    return at;
}

static walker steered_walker(double (*yaw)(double), double metres_per_second, double seconds) {
    heading = yaw;
    speed = metres_per_second;
    walker how = walker_on(steered);
    how.seconds = seconds;
    return how;
}

static void assert_on_path(const gait_analysis *analysis, double time, double tolerance) {
    gait_delta expected = steered(time);
    assert_place(gait_analysis_offset(analysis, time), expected.x, 0, expected.z, tolerance);
}

static double slalom(double time) {
    return DEGREES(45) * (1 - cos(2 * PI * time / 6.3));
}

TEST(a_path_that_winds_keeps_its_bends_though_they_cancel) {
    walker how = steered_walker(slalom, 1.2, 6.3);
    const gait_analysis *analysis = analyse_walker(&how);
    assert_on_path(analysis, 3, 0.15);
    assert_on_path(analysis, 6.3, 0.3);
    assert_near(analysed.cycle_rotation, 0, DEGREES(3));
}

static double straight_on(double time) {
    return 0 * time;
}

TEST(feet_that_pivot_slowly_do_not_bend_a_long_straight_walk) {
    walker how = steered_walker(straight_on, 1.2, 15.3);
    how.pivot = DEGREES(4);
    how.trembles = true;
    assert_on_path(analyse_walker(&how), 15.3, 0.2);
    assert_near(analysed.cycle_rotation, 0, 0);
}

static double yaw_rate; /* That of `circling`, in radians per second. */

static double circling(double time) {
    return yaw_rate * time;
}

TEST(a_runner_whose_feet_pivot_into_a_turn_turns_as_far_as_it_leans) {
    yaw_rate = DEGREES(60);
    walker how = steered_walker(circling, 3.5, 2.3);
    how.period = 0.7;
    how.duty = 0.3;
    how.pivot = 0.3 * yaw_rate;
    how.trembles = true;
    how.lean = speed * yaw_rate / 9.81;
    analyse_walker(&how);
    assert_near(analysed.cycle_rotation, yaw_rate * 2.3, DEGREES(14));
}

/* Its feet never lie flat, so only its lean could show a turn. */
static walker toe_jogger(double lean) {
    walker how = steered_walker(straight_on, 2.5, 12.13);
    how.period = 0.7;
    how.duty = 0.35;
    how.roll = 2;
    how.trembles = true;
    how.lean = tan(lean);
    return how;
}

TEST(a_jogger_who_is_not_quite_upright_goes_straight) {
    walker how = toe_jogger(DEGREES(1.4));
    analyse_walker(&how);
    assert_near(analysed.cycle_rotation, 0, 0);
    assert_near(analysed.cycle_distance, 2.5 * 12.13, 3);
}

TEST(a_slow_cycle_that_leans_is_no_arc) {
    walker how = toe_jogger(DEGREES(10));
    speed = 1.2;
    how.period = 1.4;
    how.duty = 0.3;
    how.seconds = how.period;
    analyse_walker(&how);
    assert_true(analysed.loops);
    assert_near(analysed.cycle_rotation, 0, 0);
}

static gait_delta ducking(double time) {
    return (gait_delta){0, -1.2 * fmax(1 - fabs(time - 2), 0), 0, 0};
}

TEST(a_lean_is_a_turn_unless_the_body_tumbles) {
    walker how = toe_jogger(DEGREES(5));
    gait_scene *scene = walker_scene(&how);
    analyse(scene, 0);
    assert_true(analysed.cycle_rotation > DEGREES(90));
    key_path(scene, 0, WALKER_HEAD, ducking, how.seconds);
    analyse(scene, 0);
    assert_near(analysed.cycle_rotation, 0, 0);
    gait_scene_destroy(scene);
}

static double weaving(double time) {
    return DEGREES(60) * sin(2 * PI * time / 4) + DEGREES(10) * time;
}

TEST(a_short_walk_that_weaves_keeps_its_bends) {
    walker how = steered_walker(weaving, 0.55, 5.3);
    how.trembles = true;
    assert_on_path(analyse_walker(&how), 5.3, 0.2);
}

TEST(hips_that_end_a_little_ahead_do_not_hide_the_steps) {
    walker how = steered_walker(straight_on, 1.2, 4.15);
    gait_scene *scene = walker_scene(&how);
    set_keys(scene, 0, WALKER_HIPS, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
             (float[]){0, 4.15f}, (float[]){0, 1, 0, 0, 1, 0.4f}, 2);
    assert_on_path(analyse(scene, 0), 4.15, 0.1);
    gait_scene_destroy(scene);
}

/* Creeps 1.1 m ahead in 3 s, and then back. */
static gait_delta there_and_back(double time) {
    return (gait_delta){0, 0, 1.1 * sin(PI * time / 6), 0};
}

TEST(halting_steps_under_held_hips_keep_their_travel) {
    walker how = walker_on(there_and_back);
    how.seconds = 4.9;
    how.surge = 0.025;
    const gait_analysis *analysis = analyse_walker(&how);
    assert_place(gait_analysis_offset(analysis, 3), 0, 0, 1.1, 0.05);
    assert_place(analysed.cycle_offset, 0, 0, there_and_back(4.9).z, 0.05);
}

TEST(pacing_a_tight_circle_is_no_shuffle) {
    yaw_rate = DEGREES(70);
    walker how = steered_walker(circling, 0.8, 5.3);
    how.turns = true;
    const gait_analysis *analysis = analyse_walker(&how);
    assert_int_equal(analysed.source, GAIT_SOURCE_CONTACTS);
    assert_on_path(analysis, 2.5, 0.1);
    assert_on_path(analysis, 5.3, 0.1);
}

/* A run at 3.5 m/s in steps of 0.35 s, 10% slower in mid-stance and as much faster in mid-flight.
 */
static gait_delta surging(double time) {
    double rate = 2 * PI / 0.35;
    double mid_stance = 0.7 * 0.25 / 2;
    double lead = -0.1 * (sin(rate * (time - mid_stance)) + sin(rate * mid_stance)) / rate;
    return (gait_delta){0, 0, 3.5 * (time + lead), 0};
}

TEST(a_run_with_its_hips_held_regains_its_surge_in_flight) {
    for (int loops = 0; loops < 2; loops++) {
        walker how = walker_on(surging);
        how.seconds = loops ? 0.7 : 2.3;
        how.period = 0.7;
        how.duty = 0.25;
        how.trembles = true;
        analyse_walker(&how);
        double distance = surging(how.seconds).z;
        assert_int_equal(analysed.loops, loops);
        assert_near(analysed.cycle_distance, distance, 0.02 * distance);
    }
}

RUN(CASE(a_slow_cycle_that_leans_is_no_arc),
    CASE(a_path_that_winds_keeps_its_bends_though_they_cancel),
    CASE(feet_that_pivot_slowly_do_not_bend_a_long_straight_walk),
    CASE(a_runner_whose_feet_pivot_into_a_turn_turns_as_far_as_it_leans),
    CASE(a_jogger_who_is_not_quite_upright_goes_straight),
    CASE(a_lean_is_a_turn_unless_the_body_tumbles),
    CASE(halting_steps_under_held_hips_keep_their_travel),
    CASE(a_short_walk_that_weaves_keeps_its_bends),
    CASE(hips_that_end_a_little_ahead_do_not_hide_the_steps),
    CASE(pacing_a_tight_circle_is_no_shuffle),
    CASE(a_run_with_its_hips_held_regains_its_surge_in_flight))
