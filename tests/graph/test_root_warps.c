/* Motion warps and leashes, as plain functions and as nodes. */
#include "support/heap.h"
#include "support/rig.h"
#include "support/world.h"

static gait_warp_options window;
static int node;

static gait_place place_of(double x, double y, double z, double degrees) {
    return (gait_place){{x, y, z}, {0, sin(DEGREES(degrees) / 2), 0, cos(DEGREES(degrees) / 2)}};
}

static void aim(gait_place target) {
    assert_ok(gait_character_set_target(rig, node, &target, &failure));
}

static void begin(test_path path, gait_wrap wrap, double from, double to) {
    rig_begin(RIG_PLAIN);
    gait_warp_options_init(&window, sizeof window);
    window.from = from;
    window.to = to;
    next_play.wrap = wrap;
    int player = rig_path(GAIT_NONE, path, 1);
    assert_ok(gait_graph_add_motion_warp(rig_graph, player, &window, &node, &failure));
    rig_finish();
}

TEST(a_warp_lands_on_its_target_at_any_dt) {
    static const test_path paths[] = {path_walk, path_arc, path_stop, path_idle};
    static const int ticks[] = {1, 2, 7, 30, 144, 1000};
    for (int i = 0; i < 4 * 6 * 2; i++) {
        begin(paths[i % 4], i < 24 ? GAIT_WRAP_ONCE : GAIT_WRAP_LOOP, 0, 1);
        aim(place_of(1, 0.5, 3, 45));
        assert_same_delta(rig_run(1, ticks[i / 4 % 6]), ((gait_delta){1, 0.5, 3, PI / 4}), 1e-9);
    }
}

TEST(outside_its_window_the_clip_plays_as_it_is) {
    for (int ticks = 1; ticks < 40; ticks += 3) {
        begin(path_walk, GAIT_WRAP_LOOP, 0.25, 0.7);
        aim(place_of(1, 0, 3, 90));
        assert_delta(rig_run(0.2, 3), 0, 0.4, 0);
        assert_delta(rig_run(2.8, ticks), 1 + 4.6, 2.6, 90);
    }
    begin(path_walk, GAIT_WRAP_LOOP, 0.25, 0.5);
    rig_tick(0.75);
    aim(place_of(1, 0, 3, 0));
    assert_delta(rig_run(0.75, 2), 1, 1.5, 0);
}

TEST(a_warp_meets_a_moving_target_smoothly) {
    begin(path_walk, GAIT_WRAP_ONCE, 0, 1);
    for (int i = 1; i <= 60; i++) {
        aim(place_of(i / 60.0, 0, 3, i));
        gait_delta step = rig_tick(1.0 / 60);
        assert_true(hypot(step.x, step.z) < 0.1);
    }
    assert_place(gait_mover_place(gait_character_mover(rig)).position, 1, 0, 3, 1e-9);
}

TEST(standing_feet_are_not_dragged) {
    begin(path_stop, GAIT_WRAP_ONCE, 0, 1);
    aim(place_of(0.5, 0, 2, 20));
    assert_delta(rig_run(0.5, 30), 0.5, 2, 20);
    assert_delta(rig_run(0.5, 30), 0, 0, 0);
}

TEST(a_target_is_in_the_hosts_world_and_physics_may_lag) {
    begin(path_walk, GAIT_WRAP_ONCE, 0, 1);
    gait_mover *mover = gait_character_mover(rig);
    gait_mover_options host;
    gait_mover_options_init(&host, sizeof host);
    host.mode = GAIT_MODE_ACCEL;
    assert_ok(gait_space_make((gait_dvec3){0, 0, 1}, (gait_dvec3){1, 0, 0}, true, 100, &host.space,
                              &failure));
    assert_ok(gait_mover_reset(mover, &host, &failure));
    assert_ok(gait_mover_set_scale(mover, 0.5, &failure));
    aim((gait_place){{150, -40, 20}, {0, 0, sin(0.3), cos(0.3)}});
    for (int i = 1; i <= 64; i++) {
        assert_ok(gait_character_animate(rig, 1.0 / 64, &failure));
        if (i % 4 == 0) assert_ok(gait_mover_move(mover, 1.0 / 16, NULL, &failure));
    }
    assert_place(gait_mover_place(mover).position, 150, -40, 20, 1e-9);
    assert_near(gait_mover_place(mover).rotation.z, sin(0.3), 1e-9);
}

static gait_status warp_plainly(const gait_allocator *allocator, void *motion) {
    gait_warp *warp;
    gait_status status = gait_warp_create(motion, &window, allocator, &warp, &failure);
    gait_delta actor = {0, 0, 0, 0};
    gait_delta goal = {1, 9, 3, 1};
    for (int i = 0; warp && i < 8; i++) {
        gait_delta step = gait_motion_delta(motion, i / 8.0, (i + 1) / 8.0);
        step = gait_warp_delta(warp, i / 8.0, (i + 1) / 8.0, step, gait_delta_between(actor, goal));
        actor = gait_delta_then(actor, step);
    }
    if (warp) assert_delta(actor, 1, 3, 90);
    gait_warp_destroy(warp);
    return status;
}

TEST(a_plain_warp_may_leave_height_and_facing_alone) {
    gait_motion *arc = motion_of(path_arc, 1);
    gait_warp_options_init(&window, sizeof window);
    window.height = 0;
    window.facing = 0;
    assert_survives_no_memory(warp_plainly, arc);
    window.from = 2;
    assert_fails(warp_plainly(NULL, arc), GAIT_ERROR_ARGUMENT, "holds none of");
    window.from = NAN;
    assert_fails(warp_plainly(NULL, arc), GAIT_ERROR_ARGUMENT, "holds none of");
    gait_motion_destroy(arc);
}

TEST(a_leash_is_slack_until_it_is_taut) {
    rig_begin(RIG_PLAIN);
    rig_path(GAIT_NONE, path_walk, 1);
    assert_fails(gait_graph_add_leash(rig_graph, -1, 0, NULL, &failure), GAIT_ERROR_ARGUMENT,
                 "zero or more");
    assert_ok(gait_graph_add_leash(rig_graph, 0.15, DEGREES(10), &node, &failure));
    rig_finish();
    gait_delta mesh = {0, 0, 0, 0};
    for (int i = 1; i <= 120; i++) {
        double time = i / 60.0;
        aim(place_of(0, time, 3 * time, 0));
        mesh = gait_delta_then(mesh, rig_tick(1.0 / 60));
        assert_same_delta(mesh, ((gait_delta){0, time, 3 * time - fmin(time, 0.15), 0}), 1e-9);
    }
    aim(place_of(5, 0, 5, 260));
    mesh = gait_delta_then(mesh, rig_tick(1.0 / 60));
    assert_near(hypot(mesh.x - 5, mesh.z - 5), 0.15, 1e-9);
    assert_near(mesh.yaw, DEGREES(-90), 1e-9);
    assert_ok(gait_character_set_target(rig, node, NULL, &failure));
    assert_delta(rig_tick(1), 0, 2, 0);
    gait_place lost = place_of(NAN, 0, 0, 0);
    assert_fails(gait_character_set_target(rig, node, &lost, &failure), GAIT_ERROR_ARGUMENT,
                 "a position within");
    lost = place_of(1e30, 0, 0, 0); /* A snapshot that held it would be refused. */
    assert_fails(gait_character_set_target(rig, node, &lost, &failure), GAIT_ERROR_ARGUMENT,
                 "a position within");
    assert_fails(gait_character_set_target(rig, 0, NULL, &failure), GAIT_ERROR_ARGUMENT,
                 "a leash is needed");
}

RUN(CASE(a_warp_lands_on_its_target_at_any_dt), CASE(outside_its_window_the_clip_plays_as_it_is),
    CASE(a_warp_meets_a_moving_target_smoothly), CASE(standing_feet_are_not_dragged),
    CASE(a_target_is_in_the_hosts_world_and_physics_may_lag),
    CASE(a_plain_warp_may_leave_height_and_facing_alone), CASE(a_leash_is_slack_until_it_is_taut))
