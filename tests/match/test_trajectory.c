/* The trajectory generator on its own, against closed forms. */
#include "move/trail.h"
#include "support/check.h"

static gait_trajectory *trajectory;
static gait_mover *mover;
static gait_trajectory_options options;

static void end(void) {
    gait_trajectory_destroy(trajectory);
    gait_mover_destroy(mover);
    trajectory = NULL;
    mover = NULL;
}

static void begin(double speed) {
    end();
    gait_trajectory_options_init(&options, sizeof options);
    options.speed = speed;
    assert_ok(gait_trajectory_create(&options, NULL, &trajectory, &failure));
    assert_ok(gait_mover_create(NULL, NULL, &mover, &failure));
}

static void configure(void) {
    assert_ok(gait_trajectory_configure(trajectory, &options, &failure));
}

static void stick(double x, double z) {
    assert_ok(gait_trajectory_set_stick(trajectory, (gait_dvec3){x, 0, z}, &failure));
}

/* The actor goes ahead at a speed. */
static void run(double seconds, int ticks, double speed) {
    for (int i = 0; i < ticks; i++) {
        assert_ok(gait_trajectory_advance(trajectory, mover, seconds / ticks, &failure));
        assert_ok(gait_mover_feed(mover, (gait_delta){0, 0, speed * seconds / ticks, 0},
                                  seconds / ticks, &failure));
        assert_ok(gait_mover_move(mover, seconds / ticks, NULL, &failure));
    }
}

#define AT(seconds) gait_trajectory_at(trajectory, mover, seconds)

/* How far a critically damped spring of rate 6 goes from rest towards a speed of 1. */
static double sprung(double t) {
    return t - (1 - exp(-6 * t)) / 3 + t * exp(-6 * t);
}

TEST(springs_and_history_are_the_same_at_any_frame_rate) {
    for (int ticks = 1; ticks < 200; ticks *= 3) {
        begin(2);
        stick(5, 0);
        run(0.3, ticks, 1.5);
        assert_delta(AT(0.5), 2 * (sprung(0.8) - sprung(0.3)), 0, 90 * (1 - (1 + 6.4) * exp(-6.4)));
        assert_delta(AT(-0.2), 0, -0.3, 0);
        run(3, 10 * ticks, 1.5);
        assert_delta(AT(-1.5), 0, -2.25, 0);
    }
    end();
}

TEST(the_movement_model_stops_where_the_closed_form_does) {
    for (int ticks = 1; ticks < 200; ticks *= 12) {
        begin(4);
        options.prediction = GAIT_PREDICTION_MOVEMENT;
        options.braking = 8;
        options.friction = 2;
        configure();
        stick(0, 1);
        run(3, ticks, 0);
        stick(0, 0);
        assert_delta(AT(1), 0, 0.6137, 0);
        stick(-1, 0);
        assert_near(AT(0.1).yaw, DEGREES(-36), 1e-7);
    }
    end();
}

TEST(profiles_and_the_stick_s_side_set_the_speed) {
    gait_input_profile profiles[] = {{0, 0.2, 0, 1, 1}, {0.2, 0.7, 0.25, 1, 1}, {0.7, 1, 1, 1, 1}};
    static const double sticks[] = {0.1, 0.2, 0.69, 1, -1};
    static const double speeds[] = {0, 1, 1, 4, -2};
    for (int i = 0; i < 5; i++) {
        begin(4);
        options.profiles = profiles;
        options.profile_count = 3;
        options.speed_behind = 0.5;
        configure();
        stick(0, sticks[i]);
        run(9, 1, 0);
        assert_near(AT(1).z, speeds[i], 1e-6);
    }
    end();
}

TEST(facing_follows_a_strafe_the_actor_or_the_last_stick) {
    for (int keep = 0; keep < 2; keep++) {
        begin(1);
        options.keep_facing = keep;
        configure();
        stick(1, 0);
        run(9, 1, 0);
        stick(0, 0);
        run(9, 1, 0);
        assert_delta(AT(1), 0, 0, keep * 90);
    }
    assert_ok(gait_trajectory_set_facing(trajectory, (gait_dvec3){-1, 0, 0}, &failure));
    stick(0, 1);
    run(9, 1, 0);
    assert_delta(AT(1), 0, 1, -90);
    end();
}

TEST(a_repeated_last_point_keeps_the_facing_and_a_small_overshoot_is_not_walked_back) {
    begin(2);
    for (int i = 0; i < 8; i++) {
        gait_dvec3 last = {0, 0, 10 + 0.1 * i};
        assert_ok(gait_trajectory_set_path(trajectory, (gait_dvec3[]){{0, 0, 0}, last, last}, 3,
                                           &failure));
        assert_near(AT(100).yaw, 0, 1e-6);
    }
    assert_ok(
        gait_trajectory_set_path(trajectory, (gait_dvec3[]){{0, 0, 0}, {0, 0, 2}}, 2, &failure));
    run(1.11, 60, 2);
    assert_delta(AT(1), 0, 0, 0);
    run(0.39, 30, 2);
    assert_near(AT(1).z, -1, 1e-3);
    end();
}

TEST(a_path_is_walked_from_where_the_actor_is_and_holds_at_its_end) {
    begin(2);
    assert_ok(gait_trajectory_set_path(trajectory, (gait_dvec3[]){{0, 0, 0}, {0, 0, 3}, {2, 0, 3}},
                                       3, &failure));
    run(1, 60, 2);
    assert_delta(AT(0.25), 0, 0.5, 0);
    assert_delta(AT(1), 1, 1, 90);
    assert_delta(AT(5), 2, 1, 90);
    assert_ok(gait_trajectory_set_path(trajectory, (gait_dvec3[]){{0, 0, 2}, {0, 0, 3}, {0, 0, 0}},
                                       3, &failure));
    run(0.25, 15, 2);
    assert_near(AT(0.25).z, 0.5, 1e-6); /* out to the corner, not home at once */
    run(0.25, 15, 2);
    run(0.5, 30, -2);
    assert_near(AT(0.5).z, -1, 1e-6);
    end();
}

TEST(waypoints_are_in_the_host_s_world) {
    gait_mover_options host;
    gait_mover_options_init(&host, sizeof host);
    assert_ok(gait_space_make((gait_dvec3){0, 0, 1}, (gait_dvec3){1, 0, 0}, true, 100, &host.space,
                              &failure));
    begin(1);
    assert_ok(gait_mover_reset(mover, &host, &failure));
    gait_waypoint points[] = {
        {-1, {-50, 0, 0}, {1, 0, 0}}, {0, {0, 0, 0}, {1, 0, 0}}, {2, {200, 100, 0}, {0, 1, 0}}};
    assert_ok(gait_trajectory_set_waypoints(trajectory, points, 3, &failure));
    run(0.5, 2, 0);
    assert_delta(AT(0.5), -0.5, 1, -45); /* that host's +Y is to the right */
    assert_delta(AT(-1), 0, -0.25, 0);
    stick(0, 0);
    assert_ok(gait_trajectory_set_stick(trajectory, (gait_dvec3){0, 1, 0}, &failure));
    run(9, 1, 0);
    assert_delta(AT(1), -1, 0, -90);
    points[2].time = 0;
    assert_fails(gait_trajectory_set_waypoints(trajectory, points, 3, &failure),
                 GAIT_ERROR_ARGUMENT, "rise");
    assert_fails(gait_trajectory_set_stick(trajectory, (gait_dvec3){NAN, 0, 0}, &failure),
                 GAIT_ERROR_ARGUMENT, "finite");
    end();
}

static gt_vec random_vector(uint64_t *seed, double size) {
    double x = random_between(seed, -size, size);
    double y = random_between(seed, -size, size);
    return (gt_vec){x, y, random_between(seed, -size, size)};
}

/* Far from the origin, with legs from a centimetre to a kilometre. */
TEST(a_trail_is_as_exact_as_documented_at_any_scale) {
    enum { POINTS = 500 };
    static gt_trail_point points[POINTS];
    static gt_trail_link links[POINTS];
    uint64_t seed = 1;
    points[0] = (gt_trail_point){-3, {1e6, -2e5, 3e6}};
    gt_trail_point point = points[0];
    for (int i = 1; i < POINTS; i++) {
        double size = pow(10, 0.5 + 2.5 * sin(i / 20.0));
        gt_vec facing = gt_vec_unit(random_vector(&seed, 1));
        points[i].time = points[i - 1].time + size;
        points[i].position = gt_vec_add(points[i - 1].position,
                                        gt_vec_scale(gt_vec_unit(random_vector(&seed, 1)), size));
        links[i] = gt_trail_extend(&point, points[i], gt_vec_scale(facing, size));
        assert_near(gt_vec_distance(gt_vec_unit(gt_trail_facing(&links[i])), facing), 0,
                    DEGREES(0.04));
    }
    for (int i = POINTS - 1; i > 0; i--) {
        double size = points[i].time - points[i - 1].time;
        assert_near(gt_vec_distance(point.position, points[i].position), 0, size / 18000);
        assert_near(point.time, points[i].time, size / 4000);
        point = gt_trail_before(point, &links[i]);
    }
    assert_near(gt_vec_distance(point.position, points[0].position), 0, 1e-6);
    gt_trail_link faceless = gt_trail_extend(&point, point, (gt_vec){0, 0, 0});
    assert_near(gt_vec_length(gt_trail_facing(&faceless)), 0, 0);
}

RUN(CASE(a_repeated_last_point_keeps_the_facing_and_a_small_overshoot_is_not_walked_back),
    CASE(a_trail_is_as_exact_as_documented_at_any_scale),
    CASE(springs_and_history_are_the_same_at_any_frame_rate),
    CASE(the_movement_model_stops_where_the_closed_form_does),
    CASE(profiles_and_the_stick_s_side_set_the_speed),
    CASE(facing_follows_a_strafe_the_actor_or_the_last_stick),
    CASE(a_path_is_walked_from_where_the_actor_is_and_holds_at_its_end),
    CASE(waypoints_are_in_the_host_s_world))
