/* Travel from the feet of a walker whose path is known in closed form. */
#include "support/analysis.h"
#include "support/walker.h"

static gait_delta stroll(double time) {
    return (gait_delta){0, 0, 1.5 * time, 0};
}

static void assert_strolls(const walker *how) {
    analyse_walker(how);
    assert_int_equal(analysed.source, GAIT_SOURCE_CONTACTS);
    assert_int_equal(analysed.contact_count, how->legs);
    for (int leg = 0; leg < how->legs; leg++)
        assert_int_equal(analysed.contact_nodes[leg], WALKER_FEET + 2 * leg);
    double distance = 1.5 * how->seconds * how->unit;
    assert_place(analysed.cycle_offset, 0, 0, distance, 0.02 * distance);
    assert_true(analysed.confidence > 0.9);
    assert_null(analysed.notice);
}

TEST(any_number_of_legs_under_the_hips_or_beside_them) {
    walker how = walker_on(stroll);
    for (how.legs = 2; how.legs <= 8; how.legs += 2)
        for (int beside = 0; beside < 2; beside++) {
            how.beside = beside;
            assert_strolls(&how);
        }
}

TEST(a_tail_on_the_ground_is_no_foot) {
    walker how = walker_on(stroll);
    how.drags = true;
    assert_strolls(&how);
}

TEST(speed_carries_through_flight) {
    walker how = walker_on(stroll);
    how.period = 0.8;
    how.seconds = how.period;
    how.duty = 0.25;
    assert_strolls(&how);
    next_options()->vertical = 1;
    assert_strolls(&how);
    assert_near(analysed.cycle_offset.y, 0, 0);
}

TEST(units_and_rates_do_not_matter) {
    static const double units[] = {0.01, 1, 100};
    static const double rates[] = {24, 30, 120};
    walker how = walker_on(stroll);
    for (int i = 0; i < 9; i++) {
        how.unit = units[i % 3];
        how.rate = rates[i / 3];
        assert_strolls(&how);
    }
}

static double bearing; /* The direction of `veer`, as a yaw. */

static gait_delta veer(double time) {
    return (gait_delta){time * sin(bearing), 0, time * cos(bearing), 0};
}

TEST(any_direction_is_found_and_one_near_an_axis_snaps) {
    walker how = walker_on(veer);
    for (int degrees = 0; degrees < 360; degrees += 30) {
        bearing = DEGREES(degrees);
        analyse_walker(&how);
        assert_place(analysed.cycle_offset, sin(bearing), 0, cos(bearing), 0.005);
    }
    bearing = DEGREES(6);
    analyse_walker(&how);
    assert_place(analysed.travel_direction, 0, 0, 1, 1e-9);
    next_options()->snap = 0;
    analyse_walker(&how);
    assert_place(analysed.travel_direction, sin(bearing), 0, cos(bearing), 1e-3);
}

static gait_delta weave(double time) {
    return (gait_delta){0.05 * sin(2 * PI * time), 0, time, 0};
}

TEST(sway_is_taken_only_when_asked) {
    walker how = walker_on(weave);
    assert_place(gait_analysis_offset(analyse_walker(&how), 0.25), 0, 0, 0.25, 0.005);
    next_options()->lateral = 1;
    assert_place(gait_analysis_offset(analyse_walker(&how), 0.25), 0.05, 0, 0.25, 0.01);
}

static gait_delta circle(double time) {
    double yaw = time * PI / 4;
    return (gait_delta){1.5 * (1 - cos(yaw)), 0, 1.5 * sin(yaw), yaw};
}

static void assert_circles(const gait_analysis *analysis) {
    assert_int_equal(analysed.source, GAIT_SOURCE_CONTACTS);
    assert_place(gait_analysis_offset(analysis, 4), 3, 0, 0, 0.06);
    assert_place(analysed.cycle_offset, 0, 0, 0, 0.1);
}

TEST(a_circle_closes_with_the_turn_from_the_root_or_the_feet) {
    walker how = walker_on(circle);
    how.seconds = 8;
    assert_circles(analyse_walker(&how));
    assert_near(analysed.cycle_rotation, 2 * PI, DEGREES(3));
    how.turns = true;
    assert_circles(analyse_walker(&how));
}

static gait_delta pivot(double time) {
    return (gait_delta){0, 0, 0, -time * PI / 4};
}

TEST(feet_show_a_turn_on_the_spot) {
    walker how = walker_on(pivot);
    how.seconds = 2;
    for (how.legs = 2; how.legs <= 4; how.legs += 2) {
        analyse_walker(&how);
        assert_near(analysed.cycle_rotation, -PI / 2, DEGREES(1));
        assert_near(analysed.cycle_distance, 0, 0.01);
    }
}

static double slope; /* The slope of `stairs`. */

static gait_delta stairs(double time) {
    return (gait_delta){0, 0.6 * slope * time, 0.6 * time, 0};
}

TEST(feet_show_stairs_up_and_down) {
    static const double slopes[] = {0.6, -0.6, 0.25, 1};
    walker how = walker_on(stairs);
    for (int i = 0; i < 8; i++) {
        slope = slopes[i % 4];
        how.seconds = i < 4 ? 1 : 4.3;
        next_options()->vertical = 1;
        analyse_walker(&how);
        gait_delta end = stairs(how.seconds);
        assert_place(analysed.cycle_offset, 0, end.y, end.z, 0.02 * how.seconds);
    }
}

static gait_delta rough(double time) {
    return (gait_delta){0, 0.15 * sin(1.3 * time), 1.2 * time, 0};
}

TEST(uneven_ground_does_not_shorten_the_way) {
    walker how = walker_on(rough);
    how.seconds = 8;
    analyse_walker(&how);
    assert_place(analysed.cycle_offset, 0, 0, 9.6, 0.2);
}

/* The fastest that it goes, less the slowest. */
static double speed_range(const gait_analysis *analysis) {
    double least = INFINITY;
    double most = 0;
    for (int i = 0; i < 60; i++) {
        double way = gait_analysis_offset(analysis, (i + 1) / 60.0).z -
                     gait_analysis_offset(analysis, i / 60.0).z;
        least = fmin(least, 60 * way);
        most = fmax(most, 60 * way);
    }
    return most - least;
}

TEST(smoothing_runs_from_exact_to_constant_speed) {
    walker how = walker_on(stroll);
    how.surge = 0.03;
    double ranges[5];
    for (int i = 0; i < 5; i++) {
        next_options()->smoothing = i / 4.0;
        ranges[i] = speed_range(analyse_walker(&how));
        assert_near(analysed.cycle_distance, 1.5, 0.03);
        assert_true(i == 0 ? analysed.slide < 0.002 : ranges[i] < ranges[i - 1]);
    }
    assert_near(ranges[0], 2 * 0.03 * 4 * PI, 0.02);
    assert_near(ranges[4], 0, 1e-4);
}

TEST(a_cycle_is_the_same_wherever_its_seam_is) {
    walker how = walker_on(stroll);
    how.surge = 0.03;
    how.duty = 0.3;
    how.seconds = 2;
    gait_scene *scene = walker_scene(&how);
    double distances[2];
    for (int i = 0; i < 2; i++) {
        next_options()->from = 0.4 * i;
        next_options()->to = 0.4 * i + 1;
        analyse(scene, 0);
        assert_true(analysed.loops);
        distances[i] = analysed.cycle_distance;
    }
    assert_near(distances[0], distances[1], 0.003);
    gait_scene_destroy(scene);
}

TEST(marching_on_the_spot_goes_nowhere) {
    walker how = walker_on(path_idle);
    const gait_analysis *analysis = analyse_walker(&how);
    assert_int_equal(analysed.source, GAIT_SOURCE_NONE);
    assert_contains(analysed.reason, "no travel");
    assert_int_not_equal(gait_analysis_footfall(analysis, 1, NULL, NULL), GAIT_NONE);
}

static gait_delta lunge(double time) {
    return (gait_delta){0, 0, 1.2 * sin(PI * time / 4) + 0.06 * time, 0};
}

TEST(a_shuffle_travels_only_when_asked) {
    walker how = walker_on(lunge);
    how.seconds = 4;
    analyse_walker(&how);
    assert_int_equal(analysed.source, GAIT_SOURCE_NONE);
    assert_contains(analysed.reason, "shuffle");
    next_options()->source = GAIT_SOURCE_CONTACTS;
    analyse_walker(&how);
    assert_near(analysed.cycle_offset.z, 0.24, 0.03);
    assert_contains(analysed.notice, "shuffle");
}

TEST(long_flights_are_doubted_and_a_body_that_hovers_stays) {
    walker how = walker_on(stroll);
    how.period = 2;
    how.seconds = how.period;
    how.duty = 0.08;
    analyse_walker(&how);
    assert_int_equal(analysed.source, GAIT_SOURCE_NONE);
    how.bob = 0.3;
    analyse_walker(&how);
    assert_true(analysed.confidence < 0.75);
    assert_contains(analysed.notice, "no foot is down");
}

TEST(footfalls_are_found_on_stairs_that_the_root_climbs) {
    slope = 0.6;
    walker how = walker_on(stairs);
    how.travels = true;
    how.seconds = 3.3;
    const gait_analysis *analysis = analyse_walker(&how);
    double plant, lift;
    for (int i = 0; i < 7; i++) {
        int foot = gait_analysis_footfall(analysis, i == 0 ? 0 : i + 1, &plant, &lift);
        assert_int_equal(foot, WALKER_FEET + 2 * (i % 2));
        assert_near(plant, i / 2.0, 0.04);
        assert_near(lift, fmin(i / 2.0 + 0.6, 3.3), 0.04);
    }
}

RUN(CASE(any_number_of_legs_under_the_hips_or_beside_them), CASE(a_tail_on_the_ground_is_no_foot),
    CASE(speed_carries_through_flight), CASE(units_and_rates_do_not_matter),
    CASE(any_direction_is_found_and_one_near_an_axis_snaps), CASE(sway_is_taken_only_when_asked),
    CASE(a_circle_closes_with_the_turn_from_the_root_or_the_feet),
    CASE(feet_show_a_turn_on_the_spot), CASE(feet_show_stairs_up_and_down),
    CASE(uneven_ground_does_not_shorten_the_way), CASE(smoothing_runs_from_exact_to_constant_speed),
    CASE(a_cycle_is_the_same_wherever_its_seam_is), CASE(marching_on_the_spot_goes_nowhere),
    CASE(a_shuffle_travels_only_when_asked),
    CASE(long_flights_are_doubted_and_a_body_that_hovers_stays),
    CASE(footfalls_are_found_on_stairs_that_the_root_climbs))
