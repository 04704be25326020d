/* The distance node. */
#include "support/rig.h"

#include <stdlib.h>

static const double DT = 1.0 / 60;

static gait_distance_options options;
static gait_curve *curve;
static int node;

static void end(void) {
    gait_curve_destroy(curve);
}

static void begin(gait_approach approach) {
    static bool registered;
    if (!registered) assert_int_equal(atexit(end), 0);
    registered = true;
    rig_begin(RIG_PLAIN);
    end();
    gait_distance_options_init(&options, sizeof options);
    options.approach = approach;
}

/* Under a switch, whose node 2 stands still. */
static void finish(const gait_clip *clip) {
    int top = rig_switch(GAIT_NONE);
    assert_ok(gait_graph_add_distance(rig_graph, clip, curve, &options, &node, &failure));
    assert_ok(gait_graph_attach(rig_graph, top, node, NULL, &failure));
    rig_path(top, path_idle, 1);
    rig_finish();
}

static void use_path(test_path path, double seconds, double marker) {
    gait_motion *motion = motion_of(path, seconds);
    assert_ok(gait_curve_of_motion(motion, marker, GAIT_BASIS_POSITION, NULL, &curve, &failure));
    gait_motion_destroy(motion);
    finish(NULL);
}

static void use_hero(hero_clip clip, const char *marker, gait_basis basis) {
    assert_ok(gait_curve_of_clip(rig_hero(clip), marker, basis, NULL, &curve, &failure));
    finish(rig_hero(clip));
}

static double tick_at(double distance, double dt) {
    assert_ok(gait_character_set_distance(rig, node, distance, &failure));
    rig_tick(dt);
    return gait_character_time(rig, node);
}

TEST(a_stop_plays_to_its_marker_and_then_by_time) {
    begin(GAIT_APPROACH_TOWARDS);
    use_path(path_stop, 1, 0.5);
    assert_near(tick_at(0.5, DT), 0.1464, 0.001);
    assert_near(tick_at(0.25, DT), 0.25, 1e-9);
    assert_near(tick_at(0.5, DT), 0.25, 1e-9);
    assert_near(tick_at(0, DT), 0.5, 1e-9);
    assert_near(tick_at(0, 0.1), 0.6, 1e-9);
    assert_near(tick_at(0.3, 0.1), 0.7, 1e-9);
    assert_near(tick_at(0, 1), 1, 1e-9);
    assert_string_equal(rig_events(), "end");
}

TEST(it_plays_by_time_out_of_range_past_its_limit_and_on_arrival) {
    begin(GAIT_APPROACH_TOWARDS);
    options.limit = 0.8;
    options.arrival = 0.05;
    use_path(path_stop, 1, 0.5);
    rig_tick(0.01);
    assert_near(tick_at(5, 0.01), 0.02, 1e-9);
    assert_near(tick_at(0.81, 0.01), 0.03, 1e-9);
    assert_near(tick_at(0.25, 0.01), 0.25, 1e-9);
    assert_near(tick_at(0.04, 0.01), 0.26, 1e-9);
    assert_ok(gait_character_seek_marker(rig, node, 0.3, &failure));
    rig_tick(0.3);
    assert_near(gait_character_time(rig, node), 0.5, 1e-9);
}

TEST(rates_have_limits_and_backwards_is_by_request) {
    begin(GAIT_APPROACH_BOTH);
    options.min_rate = -0.5;
    options.max_rate = 2;
    use_path(path_walk, 1, 0.5);
    assert_near(tick_at(0.5, 0.1), 0.25, 1e-9);
    assert_near(tick_at(-0.8, 0.1), 0.45, 1e-9);
    assert_near(tick_at(-0.1, 0.1), 0.55, 1e-9);
    assert_near(tick_at(0.5, 0.1), 0.5, 1e-9);
    assert_near(tick_at(0.9, 0), 0.5, 0);
}

TEST(smoothing_is_the_same_at_any_rate) {
    for (int ticks = 2; ticks <= 200; ticks *= 10) {
        begin(GAIT_APPROACH_AWAY);
        options.smoothing = 0.1;
        use_path(path_walk, 1, 0);
        assert_near(tick_at(0, DT), 0, 0);
        for (int i = 0; i < ticks; i++)
            tick_at(1, 0.2 / ticks);
        assert_near(gait_character_time(rig, node), 0.5 * (1 - exp(-2)), 1e-9);
    }
}

static gait_delta with_a_pause(double time) {
    return path_walk(fmin(time, 0.5) + fmax(time - 1, 0));
}

TEST(a_flat_stretch_is_played_and_not_skipped) {
    begin(GAIT_APPROACH_AWAY);
    use_path(with_a_pause, 2, 0);
    double before = 0;
    for (int i = 1; i <= 80; i++) {
        double time = tick_at(-2 * DT * i, DT);
        assert_near(time - before, 2 * DT, DT + 1e-9);
        before = time;
    }
    assert_near(before, 80 * DT + 0.5, 1e-9);
}

TEST(a_loop_goes_by_the_way_travelled_in_the_hosts_units_even_within_a_fade) {
    begin(GAIT_APPROACH_LOOP);
    use_path(path_walk, 1, 0);
    assert_ok(gait_mover_set_scale(gait_character_mover(rig), 100, &failure));
    assert_near(tick_at(450, DT), 0.25, 1e-9);
    assert_string_equal(rig_events(), "loop loop");
    rig_tick(DT);
    assert_ok(gait_character_play(rig, 2, 1, &failure));
    assert_near(tick_at(100, 0.3), 0.75, 1e-9);
}

TEST(it_enters_anew_at_its_distance_and_rolls_back) {
    begin(GAIT_APPROACH_TOWARDS);
    use_path(path_stop, 1, 0.5);
    tick_at(0, DT);
    tick_at(0, DT);
    assert_ok(gait_character_play(rig, 2, 0, &failure));
    assert_ok(gait_character_play(rig, node, 0.2, &failure));
    assert_near(tick_at(0.5625, 0.1), 0.125, 1e-3);
    double saved[128];
    size_t size = gait_character_block_size(rig, GAIT_BLOCK_STATE);
    assert_true(size <= sizeof saved);
    memcpy(saved, gait_character_block(rig, GAIT_BLOCK_STATE), size);
    tick_at(0, 0.2);
    assert_ok(gait_character_restore(rig, GAIT_BLOCK_STATE, saved, size, &failure));
    assert_near(tick_at(0.25, 0.15), 0.25, 1e-9);
}

TEST(its_root_motion_is_not_applied_a_second_time) {
    for (int asked = 0; asked < 2; asked++) {
        begin(GAIT_APPROACH_LOOP);
        options.root_motion = asked;
        use_hero(HERO_WALK, NULL, GAIT_BASIS_POSITION);
        tick_at(0.7, DT);
        assert_near(gait_character_delta(rig).z, 0.7 * asked, 0.005);
        assert_near(hero_joint(rig_pose(), HERO_HIPS).z, 0, 0.05);
    }
}

TEST(a_jump_leaves_its_rise_to_the_actor_and_keeps_its_crouch) {
    begin(GAIT_APPROACH_BOTH);
    use_hero(HERO_JUMP, "apex", GAIT_BASIS_HEIGHT);
    double standing = hero_joint(rig_pose(), HERO_HIPS).y;
    assert_near(tick_at(0, DT), 1.15, 1e-6);
    assert_near(hero_joint(rig_pose(), HERO_HIPS).y, standing, 1e-3);
    tick_at(INFINITY, 0.47);
    assert_near(hero_joint(rig_pose(), HERO_HIPS).y, standing - 0.27, 0.02);
}

TEST(bad_input_is_refused_and_a_flat_curve_plays_by_time) {
    begin(GAIT_APPROACH_TOWARDS);
    curve = NULL;
    assert_fails(gait_graph_add_distance(rig_graph, NULL, NULL, NULL, NULL, &failure),
                 GAIT_ERROR_ARGUMENT, "needs a curve");
    assert_ok(gait_curve_of_clip(rig_hero(HERO_STOP), "stop", GAIT_BASIS_POSITION, NULL, &curve,
                                 &failure));
    assert_fails(
        gait_graph_add_distance(rig_graph, rig_hero(HERO_WALK), curve, NULL, NULL, &failure),
        GAIT_ERROR_ARGUMENT, "outside clip \"walk\"");
    options.max_rate = NAN;
    assert_fails(gait_graph_add_distance(rig_graph, NULL, curve, &options, NULL, &failure),
                 GAIT_ERROR_ARGUMENT, "rates");
    begin(GAIT_APPROACH_BOTH);
    use_path(path_idle, 1, 0.5);
    assert_near(tick_at(0, 0.1), 0.1, 1e-9);
    assert_fails(gait_character_set_distance(rig, node, NAN, &failure), GAIT_ERROR_ARGUMENT,
                 "not a number");
    assert_fails(gait_character_set_distance(rig, 0, 1, &failure), GAIT_ERROR_ARGUMENT,
                 "a distance node is needed");
}

TEST(wild_distances_never_take_its_time_back_or_out_of_the_clip) {
    static const double wild[] = {0, 1e-300, 1e300, -1e300, INFINITY, -INFINITY};
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        begin((gait_approach)(round % 4));
        options.smoothing = round % 3 ? 0 : 0.05;
        use_path(round % 5 ? with_a_pause : path_stop, 2, random_between(&seed, -1, 3));
        double before = 0;
        for (int i = 0; i < 50; i++) {
            int pick = (int)random_between(&seed, 0, 18);
            double time =
                tick_at(pick < 6 ? wild[pick] : random_between(&seed, -3, 3), pick * 0.002 + 1e-9);
            assert_true(time >= before && time <= 2);
            if (options.approach != GAIT_APPROACH_LOOP) before = time;
        }
    }
}

TEST(a_seek_puts_it_at_a_time_from_which_a_loop_goes_on) {
    gait_curve *lap;
    gait_distance_options looping;
    int walking;
    gait_distance_options_init(&looping, sizeof looping);
    looping.approach = GAIT_APPROACH_LOOP;
    const gait_clip *walk = rig_hero(HERO_WALK);
    assert_ok(gait_curve_of_clip(walk, NULL, GAIT_BASIS_POSITION, NULL, &lap, &failure));
    rig_begin(RIG_PLAIN);
    int top = rig_switch(GAIT_NONE);
    rig_clip(top, rig_hero(HERO_IDLE));
    assert_ok(gait_graph_add_distance(rig_graph, walk, lap, &looping, &walking, &failure));
    assert_ok(gait_graph_attach(rig_graph, top, walking, NULL, &failure));
    rig_finish();
    assert_ok(gait_character_play(rig, walking, 0, &failure));
    assert_ok(gait_character_seek(rig, walking, 0.75, &failure));
    assert_near(gait_character_time(rig, walking), 0.75, 0);
    assert_ok(gait_character_set_distance(rig, walking, 0.7, &failure)); /* half a lap */
    rig_tick(0.1);
    assert_near(gait_character_time(rig, walking), 0.25, 0.01);
    assert_fails(gait_character_seek(rig, top, 0, &failure), GAIT_ERROR_ARGUMENT, "distance node");
    gait_curve_destroy(lap);
}

RUN(CASE(a_seek_puts_it_at_a_time_from_which_a_loop_goes_on),
    CASE(wild_distances_never_take_its_time_back_or_out_of_the_clip),
    CASE(a_stop_plays_to_its_marker_and_then_by_time),
    CASE(it_plays_by_time_out_of_range_past_its_limit_and_on_arrival),
    CASE(rates_have_limits_and_backwards_is_by_request), CASE(smoothing_is_the_same_at_any_rate),
    CASE(a_flat_stretch_is_played_and_not_skipped),
    CASE(a_loop_goes_by_the_way_travelled_in_the_hosts_units_even_within_a_fade),
    CASE(it_enters_anew_at_its_distance_and_rolls_back),
    CASE(its_root_motion_is_not_applied_a_second_time),
    CASE(a_jump_leaves_its_rise_to_the_actor_and_keeps_its_crouch),
    CASE(bad_input_is_refused_and_a_flat_curve_plays_by_time))
