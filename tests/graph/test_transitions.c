/* Switches, one-shots, and the root's side of inertialization. */
#include "support/rig.h"

static void play(int node, double seconds) {
    assert_ok(gait_character_play(rig, node, seconds, &failure));
}

static int shot(int parent, double metres, double seconds) {
    next_play.wrap = GAIT_WRAP_ONCE;
    return rig_line(parent, 0, metres, seconds);
}

TEST(a_fade_covers_the_same_ground_at_any_rate) {
    for (int ticks = 1; ticks < 300; ticks += 7) {
        rig_begin(RIG_PLAIN);
        int top = rig_switch(GAIT_NONE);
        rig_path(top, path_idle, 1);
        int walk = rig_path(top, path_walk, 1);
        rig_finish();
        play(walk, GAIT_AUTO);
        assert_delta(rig_run(1, ticks), 0, 1.8, 0);
    }
}

TEST(interrupted_fades_never_dip) {
    rig_begin(RIG_PLAIN);
    int top = rig_switch(GAIT_NONE);
    int walks[5];
    for (int i = 0; i < 5; i++)
        walks[i] = rig_path(top, path_walk, 1);
    rig_finish();
    uint64_t seed = 1;
    for (int i = 0; i < 600; i++) {
        if (i % 4 == 0)
            play(walks[(int)random_between(&seed, 0, 5)], random_between(&seed, 0, 0.5));
        assert_near(rig_tick(1.0 / 60).z * 60, 2, 1e-9);
    }
}

TEST(a_switch_restarts_a_child_unless_it_is_still_heard) {
    rig_begin(RIG_PLAIN);
    int top = rig_switch(GAIT_NONE);
    int first = rig_path(top, path_walk, 1);
    next_attach.restart = 0;
    int second = rig_path(top, path_walk, 1);
    rig_finish();
    play(second, 0.2), rig_tick(0.1), play(first, 0.2);
    assert_near(gait_character_time(rig, first), 0.1, 1e-9);
    rig_tick(0.5), play(second, 0);
    assert_near(gait_character_time(rig, second), 0.3, 1e-6);
    rig_tick(0.1), play(first, 0);
    assert_near(gait_character_time(rig, first), 0, 0);
}

TEST(a_shot_fades_in_and_out_over_its_base) {
    for (int ticks = 1; ticks < 200; ticks += 11) {
        rig_begin(RIG_PLAIN);
        int top = rig_one_shot(GAIT_NONE);
        rig_path(top, path_walk, 1);
        int lunge = shot(top, 5, 1);
        rig_finish();
        play(lunge, GAIT_AUTO);
        assert_delta(rig_run(2, ticks), 0, 4 + 3 * 0.8, 0);
        assert_near(gait_character_weight(rig, lunge), 0, 0);
        play(lunge, 0);
        assert_delta(rig_run(0.5, ticks), 0, 2.5, 0);
        assert_ok(gait_character_stop(rig, lunge, 0.1, &failure));
        assert_delta(rig_run(1, ticks), 0, 2 + 3 * 0.05, 0);
    }
}

TEST(a_shot_announces_its_end_once) {
    for (int ticks = 1; ticks < 100; ticks++) {
        rig_begin(RIG_PLAIN);
        int top = rig_one_shot(GAIT_NONE);
        int ends = 0;
        rig_line(top, 0, 0, 10);
        next_attach.fade_out = ticks % 3 * 0.25;
        int lunge = shot(top, 1, 0.7);
        rig_finish();
        play(lunge, GAIT_AUTO);
        for (int i = 0; i < ticks; i++) {
            rig_tick(1.4 / ticks);
            ends += strcmp(rig_events(), "end") == 0;
        }
        assert_int_equal(ends, 1);
    }
}

TEST(the_base_does_not_show_between_two_shots) {
    rig_begin(RIG_PLAIN);
    int top = rig_one_shot(GAIT_NONE);
    rig_path(top, path_idle, 1);
    int shots[] = {shot(top, 3, 1), shot(top, 3, 1)};
    rig_finish();
    play(shots[0], 0);
    for (int i = 1; i < 120; i++) {
        if (i % 20 == 0) play(shots[i / 20 % 2], 0.21);
        assert_near(rig_tick(1.0 / 60).z * 60, 3, 1e-4);
    }
}

/* Walking at 1 m/s, it has just been told to run at 4 within half a second. */
static void start_to_run(void) {
    rig_begin(RIG_PLAIN);
    int top = rig_switch(GAIT_NONE);
    rig_line(top, 0, 1, 1);
    next_attach.transition = GAIT_TRANSITION_INERTIALIZE;
    int run = rig_line(top, 0, 4, 1);
    rig_finish();
    rig_tick(0.1);
    play(run, 0.5);
}

TEST(the_root_gains_speed_on_a_smooth_curve) {
    start_to_run();
    for (int i = 0; i < 600; i++) {
        double fraction = fmin((i + 0.5) / 500, 1);
        assert_near(rig_tick(0.001).z * 1000, 1 + 3 * fraction * fraction * (3 - 2 * fraction),
                    1e-4);
    }
    for (int ticks = 1; ticks < 100; ticks += 9) {
        start_to_run();
        assert_delta(rig_run(1, ticks), 0, 4 - 3 * 0.25, 0);
    }
}

TEST(a_pause_holds_a_transition) {
    start_to_run();
    assert_same_delta(rig_tick(0), ((gait_delta){0, 0, 0, 0}), 0);
    double first = rig_tick(0.125).z;
    assert_same_delta(rig_tick(0), ((gait_delta){0, 0, 0, 0}), 0);
    assert_near(first + rig_tick(0.875).z, 3.25, 1e-6);
}

TEST(jumps_between_phases_keep_a_steady_speed) {
    static const double steps[] = {1.0 / 60, 0, 1.0 / 240};
    rig_begin(RIG_INERTIALIZE);
    int walk = rig_path(GAIT_NONE, path_walk, 1);
    rig_finish();
    uint64_t seed = 1;
    for (int i = 0; i < 600; i++) {
        if (i % (i < 300 ? 6 : 7) == 0) {
            assert_ok(gait_character_seek(rig, walk, random_between(&seed, 0, 1), &failure));
            assert_ok(gait_character_inertialize(rig, 0.2, &failure));
        }
        double dt = steps[i < 300 ? 0 : i % 3];
        assert_same_delta(rig_tick(dt), ((gait_delta){0, 0, 2 * dt, 0}), 1e-8);
    }
}

RUN(CASE(a_fade_covers_the_same_ground_at_any_rate), CASE(interrupted_fades_never_dip),
    CASE(a_switch_restarts_a_child_unless_it_is_still_heard),
    CASE(a_shot_fades_in_and_out_over_its_base), CASE(a_shot_announces_its_end_once),
    CASE(the_base_does_not_show_between_two_shots), CASE(the_root_gains_speed_on_a_smooth_curve),
    CASE(a_pause_holds_a_transition), CASE(jumps_between_phases_keep_a_steady_speed))
