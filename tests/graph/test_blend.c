/* Root motion up a tree of blends and layers. */
#include "support/rig.h"

static void weigh(int node, double weight) {
    assert_ok(gait_character_set_weight(rig, node, weight, 0, &failure));
}

static gait_delta path_spin(double time) {
    return (gait_delta){0, 0, 0, DEGREES(90) * time};
}

TEST(turns_blend_in_their_own_frames) {
    rig_begin(RIG_PLAIN);
    int blend = rig_blend(GAIT_NONE, true);
    rig_path(blend, path_arc, 1);
    next_play.start = 0.5;
    rig_path(blend, path_arc, 1);
    rig_finish();
    assert_same_delta(rig_tick(1.0 / 60), path_arc(1.0 / 60), 1e-9);
    assert_same_delta(rig_tick(1), path_arc(1), 1e-4);
}

TEST(free_weights_are_normalised_only_above_one) {
    rig_begin(RIG_PLAIN);
    int blend = rig_blend(GAIT_NONE, false);
    int a = rig_path(blend, path_walk, 1);
    int b = rig_path(blend, path_walk, 1);
    rig_finish();
    weigh(a, 0.8), weigh(b, 0.8);
    assert_delta(rig_run(1, 60), 0, 2, 0);
    weigh(a, 0.3), weigh(b, 0.3);
    assert_delta(rig_run(1, 60), 0, 1.2, 0);
    weigh(a, 0), weigh(b, 0);
    assert_same_delta(rig_run(5, 60), ((gait_delta){0, 0, 0, 0}), 0);
    weigh(a, 1);
    assert_delta(rig_tick(0.1), 0, 0.2, 0);
}

TEST(a_blend_normalises_small_weights_too) {
    rig_begin(RIG_PLAIN);
    int blend = rig_blend(GAIT_NONE, true);
    int a = rig_path(blend, path_walk, 1);
    int b = rig_path(blend, path_strafe, 1);
    rig_finish();
    weigh(a, 0.03), weigh(b, 0.01);
    assert_delta(rig_run(1, 60), 0.5, 1.5, 0);
}

TEST(a_diagonal_keeps_its_speed_on_request) {
    for (int keep = 0; keep < 2; keep++) {
        rig_begin(keep ? RIG_KEEP_SPEED : RIG_PLAIN);
        int blend = rig_blend(GAIT_NONE, true);
        rig_path(blend, path_walk, 1);
        rig_path(blend, path_strafe, 1);
        rig_finish();
        assert_delta(rig_run(1, 60), keep ? sqrt(2) : 1, keep ? sqrt(2) : 1, 0);
    }
}

TEST(a_weight_fades_by_its_integral) {
    for (int ticks = 1; ticks < 200; ticks += 13) {
        rig_begin(RIG_PLAIN);
        int blend = rig_blend(GAIT_NONE, false);
        next_attach.weight = 0;
        int walk = rig_path(blend, path_walk, 1);
        rig_finish();
        assert_ok(gait_character_set_weight(rig, walk, 1, 0.5, &failure));
        assert_delta(rig_run(0.25, ticks), 0, 0.125, 0);
        assert_near(gait_character_weight(rig, walk), 0.5, 1e-5);
        assert_delta(rig_run(0.75, ticks), 0, 1.375, 0);
    }
}

TEST(a_layer_moves_the_character_by_its_root_weight) {
    for (int quarters = 0; quarters <= 4; quarters++) {
        rig_begin(RIG_PLAIN);
        int blend = rig_blend(GAIT_NONE, true);
        rig_path(blend, path_walk, 1);
        next_attach.join = GAIT_JOIN_OVER;
        next_attach.root_weight = quarters / 4.0;
        rig_line(blend, 0, 6, 1);
        rig_finish();
        assert_delta(rig_run(1, 30), 0, 2 + quarters, 0);
    }
}

TEST(an_additive_turn_bends_the_path) {
    for (int ticks = 1; ticks <= 256; ticks *= 4) {
        rig_begin(RIG_PLAIN);
        int blend = rig_blend(GAIT_NONE, true);
        rig_path(blend, path_walk, 1);
        next_attach.join = GAIT_JOIN_ADD;
        rig_path(blend, path_spin, 1);
        rig_finish();
        assert_delta(rig_run(1, ticks), 1.2732, 1.2732, 90);
    }
}

TEST(layers_nest_in_blends_and_blends_in_layers) {
    rig_begin(RIG_PLAIN);
    int top = rig_blend(GAIT_NONE, true);
    int layered = rig_blend(top, true);
    rig_line(top, 0, 1, 1);
    rig_line(layered, 0, 2, 1);
    next_attach.join = GAIT_JOIN_OVER;
    next_attach.weight = 0.25;
    int layer = rig_blend(layered, true);
    rig_line(layer, 8, 0, 1);
    rig_line(layer, 0, 8, 1);
    rig_finish();
    assert_delta(rig_run(1, 60), 0.5 * 0.25 * 4, 0.5 + 0.5 * (0.75 * 2 + 0.25 * 4), 0);
}

/* Nested fades, a sync group, turns, a layer and an inertialized jump, steered at fixed times. */
static gait_delta steered_path(int rate, uint64_t seed) {
    rig_begin(RIG_PLAIN);
    int group = rig_sync(GAIT_SYNC_TIME);
    int shots = rig_one_shot(GAIT_NONE);
    int top = rig_switch(shots);
    int blend = rig_blend(top, true);
    int inner = rig_switch(top);
    int parts[3];
    int ways[4] = {blend, inner};
    for (int i = 0; i < 3; i++) {
        next_play.sync = group;
        parts[i] = i == 0 ? rig_path(blend, path_arc, 1) : rig_line(blend, i - 1, 2 * i, 0.6 * i);
    }
    ways[2] = rig_path(inner, path_arc, 1);
    next_attach.transition = GAIT_TRANSITION_INERTIALIZE;
    ways[3] = rig_path(inner, path_strafe, 1);
    next_play.wrap = GAIT_WRAP_ONCE;
    int shot = rig_path(shots, path_stop, 0.5);
    rig_finish();
    gait_delta whole = {0, 0, 0, 0};
    for (int i = 0; i < 30; i++) {
        double seconds = random_between(&seed, 0.1, 0.6);
        double weight = random_between(&seed, 0.1, 1);
        int choice = (int)random_between(&seed, 0, 5);
        assert_ok(gait_character_set_weight(rig, parts[i % 3], weight, seconds, &failure));
        assert_ok(gait_character_play(rig, choice < 4 ? ways[choice] : shot, seconds, &failure));
        whole = gait_delta_then(whole, rig_run(1.0 / 3, rate / 3));
    }
    return whole;
}

TEST(paths_agree_from_15_to_240_hz) {
    /* Ten seconds at 1.5 m/s or more, to 0.5%. */
    const double tolerance = 0.005 * 15;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        gait_delta fine = steered_path(240, seed);
        for (int rate = 15; rate < 240; rate *= 2) {
            gait_delta coarse = steered_path(rate, seed);
            assert_near(hypot(coarse.x - fine.x, coarse.z - fine.z), 0, tolerance);
        }
    }
}

RUN(CASE(turns_blend_in_their_own_frames), CASE(free_weights_are_normalised_only_above_one),
    CASE(a_blend_normalises_small_weights_too), CASE(a_diagonal_keeps_its_speed_on_request),
    CASE(a_weight_fades_by_its_integral), CASE(a_layer_moves_the_character_by_its_root_weight),
    CASE(an_additive_turn_bends_the_path), CASE(layers_nest_in_blends_and_blends_in_layers),
    CASE(paths_agree_from_15_to_240_hz))
