/* The tracker, watching a body that gains and loses 4 m/s at 8 m/s^2. */
#include "support/heap.h"
#include "support/world.h"

#include <stdlib.h>

static size_t tracker_block_size(const gait_tracker *tracker) {
    size_t size;
    assert_non_null(gait_tracker_block(tracker, &size));
    return size;
}

static const double DT = 1.0 / 64;

static gait_tracker *tracker;
static gait_movement movement;
static gait_body body;
static gait_situation now;
static int beginnings;

static void run(double push, double seconds) {
    body.acceleration.z = push;
    for (int i = 0; i < lround(seconds / DT); i++) {
        assert_ok(gait_movement_step(&movement, &body, DT, &failure));
        assert_ok(gait_tracker_update(tracker, &movement, &body, &now, &failure));
        beginnings += now.began;
    }
}

static void end(void) {
    gait_tracker_destroy(tracker);
}

static void begin(uint32_t automatic) {
    gait_tracker_options options;
    gait_tracker_options_init(&options, sizeof options);
    options.automatic = automatic;
    if (!tracker) assert_int_equal(atexit(end), 0);
    end();
    assert_ok(gait_tracker_create(&options, NULL, &tracker, &failure));
    gait_movement_init(&movement, sizeof movement);
    gait_body_init(&body, sizeof body);
    gait_situation_init(&now, sizeof now);
    run(0, DT);
    beginnings = 0;
}

#define assert_situation(expected, left)                                                           \
    do {                                                                                           \
        assert_int_equal(now.action, expected);                                                    \
        assert_near(now.distance, left, 1e-9);                                                     \
    } while (0)

static gait_dvec3 towards(double degrees) {
    return (gait_dvec3){sin(DEGREES(degrees)), 0, cos(DEGREES(degrees))};
}

TEST(it_follows_a_start_a_plant_and_a_stop) {
    begin(UINT32_MAX);
    assert_true(now.action == GAIT_ACTION_NONE && now.distance == INFINITY);
    run(8, 1);
    assert_situation(GAIT_ACTION_START, -3);
    assert_place(now.marker, 0, 0, 0, 0);
    run(-8, 0.25);
    assert_situation(GAIT_ACTION_PLANT, 0.25);
    run(-8, 0.75);
    assert_situation(GAIT_ACTION_PLANT, -1);
    assert_place(now.marker, 0, 0, 4, 1e-9);
    run(0, 0.25);
    assert_situation(GAIT_ACTION_STOP, 0.25);
    assert_place(now.marker, 0, 0, 2, 1e-9);
    assert_near(now.seconds, 0.25, 1e-9);
    run(0, 0.25);
    assert_true(now.arrived && now.distance == 0);
    run(0, DT);
    assert_true(now.action == GAIT_ACTION_NONE && !now.cancelled);
    assert_int_equal(beginnings, 3);
}

TEST(a_change_of_mind_cancels_and_a_shove_or_a_wall_moves_the_marker) {
    begin(UINT32_MAX);
    run(8, 1);
    run(0, 0.25);
    body.velocity.z = 4;
    run(0, DT);
    assert_place(now.marker, 0, 0, 4.75, 1e-9);
    run(8, DT);
    assert_true(now.cancelled && now.began);
    assert_situation(GAIT_ACTION_START, -1);
    run(-8, 0.125);
    gait_dvec3 wall = body.position;
    body.velocity.z = 0;
    run(-8, 0.25);
    assert_near(world_gap(now.marker, wall), 0, 0.002);
    assert_near(now.distance, -0.25, 0.002);
}

TEST(a_jump_counts_height_through_its_apex_and_cancels_a_stop) {
    begin(UINT32_MAX);
    movement.gravity = 10;
    body.velocity.z = 4;
    run(0, 0.25);
    body.velocity.y = 5;
    body.grounded = 0;
    run(0, DT);
    assert_true(now.cancelled);
    run(0, 0.25 - DT);
    assert_situation(GAIT_ACTION_JUMP, 0.3125);
    assert_place(now.marker, 0, 1.25, 1.75, 1e-9);
    assert_place(now.landing, 0, 0, 2.75, 1e-9);
    assert_near(now.landing_seconds, 0.75, 1e-9);
    run(0, 0.5);
    assert_situation(GAIT_ACTION_JUMP, -0.3125);
    run(0, 0.25);
    assert_situation(GAIT_ACTION_JUMP, -1.25);
    assert_true(now.arrived);
}

TEST(pivots_and_turns_count_radians) {
    begin(UINT32_MAX);
    body.facing = towards(120);
    run(8, DT);
    assert_situation(GAIT_ACTION_PIVOT, DEGREES(120));
    assert_near(now.angle, DEGREES(-120), 1e-9);
    body.facing = towards(30);
    run(8, DT);
    assert_situation(GAIT_ACTION_PIVOT, DEGREES(30));
    body.facing = towards(-5);
    run(8, DT);
    assert_true(now.arrived && now.distance == 0);

    begin(UINT32_MAX);
    body.facing = towards(170);
    body.aim = towards(-100);
    run(0, DT);
    assert_situation(GAIT_ACTION_TURN, DEGREES(90));
    body.facing = body.aim;
    run(0, 2 * DT);
    body.aim = (gait_dvec3){0, 0, 0};
    for (int i = 1; i <= 20; i++) {
        body.facing = towards(-100 + 10 * i);
        run(0, DT);
        assert_situation(GAIT_ACTION_TURN, DEGREES(-10 * i));
    }
    run(0, DT);
    assert_true(now.arrived);
}

TEST(triggers_may_be_manual) {
    begin(0);
    body.facing = towards(0);
    run(8, 1);
    run(0, DT);
    assert_int_equal(beginnings, 0);
    assert_ok(gait_tracker_trigger(tracker, GAIT_ACTION_STOP, towards(0), &failure));
    run(0, 0.25 - DT);
    assert_situation(GAIT_ACTION_STOP, 0.25);
    assert_ok(gait_tracker_trigger(tracker, GAIT_ACTION_TURN, towards(20), &failure));
    run(0, 1);
    assert_situation(GAIT_ACTION_TURN, DEGREES(20));

    begin(UINT32_MAX);
    run(8, 1);
    run(0, DT);
    assert_ok(gait_tracker_trigger(tracker, GAIT_ACTION_NONE, towards(0), &failure));
    run(0, 0.25);
    assert_int_equal(now.action, GAIT_ACTION_NONE);
    assert_fails(gait_tracker_trigger(tracker, 9, towards(0), &failure), GAIT_ERROR_ARGUMENT,
                 "action");
}

static gait_status create(const gait_allocator *allocator, void *context) {
    (void)context;
    gait_tracker *made;
    gait_status status = gait_tracker_create(NULL, allocator, &made, &failure);
    gait_tracker_destroy(made);
    return status;
}

TEST(it_rolls_back_and_does_without_braking_or_memory) {
    begin(UINT32_MAX);
    run(8, 0.5);
    char saved[512];
    assert_true(tracker_block_size(tracker) <= sizeof saved);
    memcpy(saved, tracker, tracker_block_size(tracker));
    gait_body then = body;
    movement.braking = 0;
    run(0, 0.25);
    assert_true(now.action == GAIT_ACTION_STOP && now.distance == INFINITY);
    memcpy(tracker, saved, tracker_block_size(tracker));
    body = then;
    run(8, 0.5);
    assert_situation(GAIT_ACTION_START, -3);
    assert_survives_no_memory(create, NULL);
}

TEST(mashed_input_gives_numbers_and_a_distance_that_falls_once_past_its_marker) {
    uint64_t seed = 1;
    begin(UINT32_MAX);
    for (int i = 0; i < 5000; i++) {
        int pick = (int)random_between(&seed, 0, 100);
        gait_dvec3 direction = towards(random_between(&seed, 0, 360));
        if (pick < 6)
            body.acceleration =
                (gait_dvec3){8 * direction.x * (pick % 2), 0, 8 * direction.z * (pick % 2)};
        if (pick == 6 && body.grounded) {
            body.velocity.y = 2;
            body.grounded = 0;
        }
        if (pick == 7) {
            body.facing = direction;
            movement.friction = i % 3;
            movement.braking = i % 2 * 8;
        }
        if (pick == 8)
            assert_ok(gait_tracker_trigger(tracker, (gait_action)(i % 7), direction, &failure));
        double before = now.distance;
        run(body.acceleration.z, DT);
        assert_false(isnan(now.distance + now.seconds + now.covered + now.landing_seconds));
        assert_true(isfinite(world_gap(now.marker, now.landing) + now.angle));
        if (before < 0 && now.action && !now.began) assert_true(now.distance <= before);
    }
}

RUN(CASE(mashed_input_gives_numbers_and_a_distance_that_falls_once_past_its_marker),
    CASE(it_follows_a_start_a_plant_and_a_stop),
    CASE(a_change_of_mind_cancels_and_a_shove_or_a_wall_moves_the_marker),
    CASE(a_jump_counts_height_through_its_apex_and_cancels_a_stop),
    CASE(pivots_and_turns_count_radians), CASE(triggers_may_be_manual),
    CASE(it_rolls_back_and_does_without_braking_or_memory))
