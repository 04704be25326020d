/* The mover: root motion modes, physics and host spaces. */
#include "support/heap.h"
#include "support/paths.h"

#include <gait/mover.h>

#include <stdlib.h>

static size_t mover_block_size(const gait_mover *mover) {
    size_t size;
    assert_non_null(gait_mover_block(mover, &size));
    return size;
}

static const double DT = 1.0 / 60;
static const gait_dvec3 AHEAD = {0, 0, 2};

#define assert_at(point, a, b, c, tolerance)                                                       \
    assert_same_delta(((gait_delta){(point).x, (point).y, (point).z, 0}),                          \
                      ((gait_delta){a, b, c, 0}), tolerance)

static gait_mover *mover_in(gait_mode mode, bool physics_first, const gait_space *space) {
    gait_mover_options options;
    gait_mover_options_init(&options, sizeof options);
    options.mode = mode;
    options.physics_first = physics_first;
    if (space) options.space = *space;
    gait_mover *mover;
    assert_ok(gait_mover_create(&options, NULL, &mover, &failure));
    return mover;
}

static void feed(gait_mover *mover, gait_delta delta, double dt) {
    assert_ok(gait_mover_feed(mover, delta, dt, &failure));
}

static void move(gait_mover *mover, double dt, const gait_physics *physics) {
    assert_ok(gait_mover_move(mover, dt, physics, &failure));
}

static double z_of(const gait_mover *mover) {
    return gait_mover_place(mover).position.z;
}

/* A wall at z = 1. The context counts the calls. */
static gait_dvec3 wall(void *context, const gait_move_request *request) {
    ++*(int *)context;
    return (gait_dvec3){request->offset.x, 0,
                        fmin(request->offset.z, 1 - request->place.position.z)};
}

TEST(only_translate_goes_through_walls) {
    const double ends[] = {0.5, 2, 0.5 - 0.5 * DT, 1};
    for (int mode = 0; mode < 4; mode++) {
        gait_mover *mover = mover_in((gait_mode)mode, false, NULL);
        assert_ok(gait_mover_set_velocity(mover, (gait_dvec3){0, 0, 0.5}, &failure));
        int calls = 0;
        for (int i = 0; i < 60; i++) {
            feed(mover, path_walk(DT), DT);
            move(mover, DT, &(gait_physics){wall, &calls});
        }
        assert_near(z_of(mover), ends[mode], 1e-9);
        assert_int_equal(calls, mode == GAIT_MODE_TRANSLATE ? 0 : 60);
        if (mode == GAIT_MODE_ACCEL) assert_near(gait_mover_real_velocity(mover).z, 0, 0);
        gait_mover_destroy(mover);
    }
}

static void frame(gait_mover *mover, bool physics_first, double speed) {
    if (physics_first) move(mover, DT, NULL);
    feed(mover, (gait_delta){0, 0, speed * DT, 0}, DT);
    if (!physics_first) move(mover, DT, NULL);
}

TEST(velocity_mode_caps_speed_one_tick_late) {
    for (int order = 0; order < 2; order++) {
        gait_mover *mover = mover_in(GAIT_MODE_VELOCITY, order, NULL);
        assert_ok(gait_mover_set_velocity(mover, (gait_dvec3){-3, 0, 0}, &failure));
        for (int tick = 0; tick < 6; tick++) {
            frame(mover, order, tick + 1);
            assert_at(gait_mover_real_velocity(mover), -fmin(tick, 3), 0, 0, 1e-6);
        }
        gait_mover_destroy(mover);
    }
}

/* Gameplay and animation both go at 2 m/s, so a gap or a doubled step shows in any frame. */
static void hand_over(gait_mode from, gait_mode to, bool physics_first, bool set_midway) {
    gait_mover *mover = mover_in(from, physics_first, NULL);
    assert_ok(gait_mover_set_velocity(mover, AHEAD, &failure));
    frame(mover, physics_first, 2);
    int announced = set_midway && !physics_first ? 3 : 2;
    for (int tick = 0; tick < 6; tick++) {
        double before = z_of(mover);
        for (int half = 0; half < 2; half++) {
            if (tick == 2 && half == set_midway) assert_ok(gait_mover_set_mode(mover, to, NULL));
            if (half == physics_first)
                feed(mover, path_walk(DT), DT);
            else
                move(mover, DT, NULL);
        }
        assert_near(z_of(mover) - before, 2 * DT, 1e-8);
        assert_int_equal(gait_mover_mode_changed(mover), tick == announced && from != to);
        assert_int_equal(gait_mover_mode(mover), tick < announced ? from : to);
    }
    gait_mover_destroy(mover);
}

TEST(no_hand_over_has_a_gap_or_a_doubled_step) {
    for (int i = 0; i < 64; i++)
        hand_over((gait_mode)(i & 3), (gait_mode)(i >> 2 & 3), i & 16, i & 32);
}

TEST(a_mode_takes_effect_one_tick_after_animation_ran_with_it) {
    for (int i = 0; i < 4; i++) {
        gait_mover *mover = mover_in(GAIT_MODE_IGNORE, i & 1, NULL);
        gait_mode mode = i & 2 ? GAIT_MODE_ACCEL : GAIT_MODE_TRANSLATE;
        assert_ok(gait_mover_set_mode(mover, mode, &failure));
        frame(mover, i & 1, 2);
        assert_near(z_of(mover), 0, 0);
        frame(mover, i & 1, 2);
        assert_near(z_of(mover), 2 * DT, 1e-12);
        gait_mover_destroy(mover);
    }
}

TEST(deltas_accumulate_until_taken) {
    gait_mover *mover = mover_in(GAIT_MODE_ACCEL, false, NULL);
    gait_delta actor = {0};
    for (int i = 1; i <= 120; i++) {
        feed(mover, path_arc(1.0 / 120), 1.0 / 120);
        if (i % 2 == 0) actor = gait_delta_then(actor, gait_mover_take(mover));
    }
    assert_delta(actor, 1, 1, 90);
    assert_same_delta(gait_mover_take(mover), (gait_delta){0}, 0);
    gait_mover_destroy(mover);
}

TEST(physics_keeps_an_even_pace_on_its_own_clock) {
    const int feeds[] = {2, 1};
    const int moves[] = {1, 4}; /* in each 30th of a second */
    for (int clocks = 0; clocks < 2; clocks++) {
        gait_mover *mover = mover_in(GAIT_MODE_IGNORE, false, NULL);
        assert_ok(gait_mover_set_velocity(mover, AHEAD, &failure));
        for (int tick = 0; tick < 30; tick++) {
            if (tick % 5 == 0)
                assert_ok(gait_mover_set_mode(mover, tick % 2 ? GAIT_MODE_IGNORE : GAIT_MODE_ACCEL,
                                              &failure));
            for (int i = 0; i < feeds[clocks]; i++)
                feed(mover, path_walk(2 * DT / feeds[clocks]), 2 * DT / feeds[clocks]);
            for (int i = 0; i < moves[clocks]; i++) {
                move(mover, 2 * DT / moves[clocks], NULL);
                assert_near(gait_mover_real_velocity(mover).z, 2, 1e-9);
            }
        }
        assert_near(z_of(mover), 2, 1e-9);
        gait_mover_destroy(mover);
    }
}

static gait_space z_up_left_handed_centimetres(void) {
    gait_space space;
    assert_ok(
        gait_space_make((gait_dvec3){0, 0, 1}, (gait_dvec3){1, 0, 0}, true, 100, &space, &failure));
    return space;
}

/* There +Y is to the right, so the arc's left turn goes to -Y and is a negative turn about Z. */
TEST(a_host_keeps_its_own_space) {
    gait_space space = z_up_left_handed_centimetres();
    for (int accel = 0; accel < 2; accel++) {
        gait_mover *mover = mover_in(accel ? GAIT_MODE_ACCEL : GAIT_MODE_TRANSLATE, false, &space);
        assert_ok(gait_mover_set_scale(mover, 0.5, &failure));
        feed(mover, path_arc(1), 1);
        feed(mover, (gait_delta){0, 0.2, 2, 0}, 1);
        move(mover, 2, NULL);
        gait_place place = gait_mover_place(mover);
        assert_at(place.position, 50, -150, 10, 1e-9);
        assert_near(place.rotation.z / place.rotation.w, -1, 1e-12);
        gait_matrix world = gait_mover_matrix(mover);
        assert_near(world.m[9], -50, 1e-4);
        assert_near(world.m[6], 50, 1e-4);
        gait_mover_destroy(mover);
    }
}

TEST(poses_convert_to_the_hosts_space) {
    gait_space space = z_up_left_handed_centimetres();
    gait_space back = gait_space_inverse(&space);
    assert_at(gait_space_point(&space, (gait_dvec3){1, 2, 3}), 300, -100, 200, 1e-9);
    assert_at(gait_space_point(&back, (gait_dvec3){300, -100, 200}), 1, 2, 3, 1e-9);
    gait_transform joint =
        gait_space_transform(&space, (gait_transform){{1, 2, 3}, {0, 0.6F, 0, 0.8F}, {4, 5, 6}});
    assert_at(joint.translation, 300, -100, 200, 1e-4);
    assert_at(joint.rotation, 0, 0, -0.6, 1e-6);
    assert_at(joint.scale, 6, 4, 5, 1e-6);
    gait_matrix turn = gait_delta_matrix(path_arc(1));
    gait_matrix theirs = gait_space_matrix(&space, &turn);
    const float expected[] = {0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 100, -100, 0, 1};
    for (int i = 0; i < 16; i++)
        assert_near(theirs.m[i], expected[i], 1e-4);
}

/* Pitched back a quarter turn, the actor faces up a wall and its own up is -Z. */
TEST(an_actor_walks_on_a_wall) {
    gait_mover *mover = mover_in(GAIT_MODE_TRANSLATE, false, NULL);
    assert_ok(gait_mover_set_place(mover, (gait_place){{0, 0, 5}, {-1, 0, 0, 1}}, &failure));
    feed(mover, path_arc(1), 1);
    feed(mover, (gait_delta){0, 0.5, 2, 0}, 1);
    assert_at(gait_mover_place(mover).position, 3, 1, 4.5, 1e-12);
    gait_mover_destroy(mover);
}

static gait_dvec3 broken(void *context, const gait_move_request *request) {
    (void)context;
    return (gait_dvec3){NAN, 0, request->offset.z};
}

TEST(bad_input_changes_nothing) {
    gait_mover *mover = mover_in(GAIT_MODE_ACCEL, false, NULL);
    feed(mover, path_arc(DT), DT);
    void *before = malloc(mover_block_size(mover));
    memcpy(before, mover, mover_block_size(mover));
    const gait_status bad = GAIT_ERROR_ARGUMENT;
    assert_fails(gait_mover_feed(mover, path_walk(1), NAN, &failure), bad, "dt");
    assert_fails(gait_mover_feed(mover, path_walk(INFINITY), 1, &failure), bad, "delta");
    assert_fails(gait_mover_move(mover, DT, &(gait_physics){broken, NULL}, &failure), bad, "phys");
    assert_fails(gait_mover_set_mode(mover, (gait_mode)4, &failure), bad, "mode");
    assert_fails(gait_mover_set_scale(mover, 0, &failure), bad, "scale");
    assert_fails(gait_mover_set_velocity(mover, (gait_dvec3){NAN, 0, 0}, &failure), bad, "veloc");
    assert_fails(gait_mover_set_place(mover, (gait_place){0}, &failure), bad, "rotation");
    gait_space space;
    assert_fails(gait_space_make(AHEAD, AHEAD, false, 1, &space, &failure), bad, "right angles");
    assert_memory_equal(before, mover, mover_block_size(mover));
    free(before);
    gait_mover_destroy(mover);
}

static gait_status make_mover(const gait_allocator *allocator, void *context) {
    (void)context;
    gait_mover *mover;
    gait_status status = gait_mover_create(NULL, allocator, &mover, &failure);
    gait_mover_destroy(mover);
    return status;
}

TEST(survives_no_memory) {
    assert_survives_no_memory(make_mover, NULL);
}

RUN(CASE(only_translate_goes_through_walls), CASE(velocity_mode_caps_speed_one_tick_late),
    CASE(no_hand_over_has_a_gap_or_a_doubled_step),
    CASE(a_mode_takes_effect_one_tick_after_animation_ran_with_it),
    CASE(deltas_accumulate_until_taken), CASE(physics_keeps_an_even_pace_on_its_own_clock),
    CASE(a_host_keeps_its_own_space), CASE(poses_convert_to_the_hosts_space),
    CASE(an_actor_walks_on_a_wall), CASE(bad_input_changes_nothing), CASE(survives_no_memory))
