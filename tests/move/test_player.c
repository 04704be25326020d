/* gait_player: wrapping, seeking and reverse playback. */
#include "support/paths.h"

#include <gait/player.h>

static gait_motion *walk, *arc, *stop;

static gait_player player_at(const gait_motion *motion, gait_wrap wrap, double time) {
    gait_player player;
    gait_player_init(&player, sizeof player, motion);
    player.wrap = wrap;
    player.time = time;
    return player;
}

static gait_delta advance(gait_player *player, double dt) {
    gait_delta delta;
    assert_ok(gait_player_advance(player, dt, &delta, &failure));
    return delta;
}

static gait_delta step(const gait_motion *motion, gait_wrap wrap, double time, double dt) {
    gait_player player = player_at(motion, wrap, time);
    return advance(&player, dt);
}

static gait_delta play(gait_player *player, double seconds, int steps) {
    gait_delta actor = {0};
    for (int i = 0; i < steps; i++)
        actor = gait_delta_then(actor, advance(player, seconds / steps));
    return actor;
}

TEST(a_hitch_loses_no_laps) {
    gait_player player = player_at(walk, GAIT_WRAP_LOOP, 0.25);
    assert_delta(advance(&player, 2.5), 0, 5, 0);
    assert_near(player.time, 0.75, 1e-12);
    assert_near(player.laps, 2, 0);
    assert_delta(step(arc, GAIT_WRAP_LOOP, 0, 2.5), 1.7071, -0.7071, 225);
}

TEST(a_turn_is_in_the_frame_of_the_steps_start) {
    assert_delta(step(arc, GAIT_WRAP_LOOP, 0.75, 0.5), 0.2929, 0.7071, 45);
    assert_delta(step(arc, GAIT_WRAP_LOOP, 0.5, 0.5), 0.2929, 0.7071, 45);
    assert_delta(step(arc, GAIT_WRAP_LOOP, 0, 4), 0, 0, 360);
    const int steps[] = {1, 2, 60};
    for (int i = 0; i < 3; i++) {
        gait_player player = player_at(arc, GAIT_WRAP_LOOP, 0);
        assert_delta(play(&player, 1, steps[i]), 1, 1, 90);
    }
}

TEST(time_runs_backwards) {
    gait_player player = player_at(walk, GAIT_WRAP_LOOP, 0.25);
    assert_delta(advance(&player, -0.5), 0, -1, 0);
    assert_near(player.time, 0.75, 1e-12);
    assert_near(player.laps, -1, 0);
    player = player_at(arc, GAIT_WRAP_LOOP, 0);
    player.speed = -2;
    assert_true(gait_player_reversing(&player));
    assert_delta(advance(&player, 0.5), 1, -1, -90);
}

TEST(ping_pong_retraces_its_steps) {
    gait_player player = player_at(walk, GAIT_WRAP_PING_PONG, 0.75);
    assert_false(gait_player_reversing(&player));
    assert_delta(advance(&player, 0.5), 0, 0, 0);
    assert_true(gait_player_reversing(&player));
    assert_delta(advance(&player, 0.5), 0, -1, 0);
    assert_delta(advance(&player, 0.75), 0, 0.5, 0);
    assert_false(gait_player_reversing(&player));
    assert_delta(step(walk, GAIT_WRAP_PING_PONG, 0, 1.5), 0, 1, 0);
}

TEST(a_seek_travels_only_when_asked) {
    gait_player player = player_at(walk, GAIT_WRAP_ONCE, 0);
    assert_ok(gait_player_seek(&player, 0.5, NULL, &failure));
    assert_delta(advance(&player, 0.1), 0, 0.2, 0);
    advance(&player, 1);
    assert_true(player.ended);
    assert_ok(gait_player_seek(&player, 0, NULL, &failure));
    assert_false(player.ended);
    assert_delta(advance(&player, 0.25), 0, 0.5, 0);
    gait_delta travel;
    assert_ok(gait_player_seek(&player, 0.75, &travel, &failure));
    assert_delta(travel, 0, 1, 0);
}

TEST(once_delivers_everything_and_then_nothing) {
    gait_player player = player_at(arc, GAIT_WRAP_ONCE, 0);
    const double turns[] = {27, 27, 27, 9};
    for (int i = 0; i < 4; i++)
        assert_near(advance(&player, 0.3).yaw, DEGREES(turns[i]), 1e-9);
    assert_same_delta(advance(&player, 0.3), (gait_delta){0}, 0);
    assert_near(advance(&player, -0.1).yaw, DEGREES(-9), 1e-9);
    const int rates[] = {30, 60, 144};
    for (int i = 0; i < 3; i++) {
        player = player_at(walk, GAIT_WRAP_ONCE, 0);
        assert_delta(play(&player, 2, 2 * rates[i]), 0, 2, 0);
    }
}

TEST(a_subrange_loops_its_own_stride) {
    gait_player player = player_at(walk, GAIT_WRAP_LOOP, 0);
    player.from = 0.25;
    player.to = 0.75;
    assert_delta(play(&player, 1.5, 7), 0, 3, 0);
}

TEST(a_still_ending_stands_still) {
    assert_delta(step(stop, GAIT_WRAP_ONCE, 0, 0.25), 0, 0.75, 0);
    assert_delta(step(stop, GAIT_WRAP_ONCE, 0.5, 0.5), 0, 0, 0);
}

TEST(no_motion_still_keeps_time) {
    gait_player player = player_at(NULL, GAIT_WRAP_LOOP, 0);
    player.to = 2;
    assert_same_delta(advance(&player, 2.5), (gait_delta){0}, 0);
    assert_null(player.motion);
    assert_near(player.time, 0.5, 0);
}

TEST(the_path_does_not_depend_on_the_cuts) {
    uint64_t seed = 3;
    for (int round = 0; round < 90; round++) {
        gait_wrap wrap = (gait_wrap)(round % 3);
        gait_player player = player_at(arc, wrap, 0.1);
        gait_delta actor = {0};
        double total = 0;
        for (int i = 0; i < 40; i++) {
            double dt = random_between(&seed, wrap == GAIT_WRAP_ONCE ? 0 : -0.7, 0.9);
            actor = gait_delta_then(actor, advance(&player, dt));
            total += dt;
        }
        assert_same_delta(actor, step(arc, wrap, 0.1, total), 1e-9);
    }
}

TEST(bad_input_changes_nothing) {
    gait_player player = player_at(walk, GAIT_WRAP_LOOP, 0.25);
    gait_player before = player;
    assert_fails(gait_player_advance(&player, NAN, NULL, &failure), GAIT_ERROR_ARGUMENT, "dt");
    assert_fails(gait_player_advance(&player, 1e308, NULL, &failure), GAIT_ERROR_LIMIT, "overflow");
    assert_fails(gait_player_seek(&player, INFINITY, NULL, &failure), GAIT_ERROR_ARGUMENT, "time");
    assert_memory_equal(&player, &before, sizeof player);
    player.to = -1;
    assert_fails(gait_player_advance(&player, 1, NULL, &failure), GAIT_ERROR_ARGUMENT, "range");
}

int main(void) {
    walk = motion_of(path_walk, 1);
    arc = motion_of(path_arc, 1);
    stop = motion_of(path_stop, 1);
    const struct CMUnitTest tests[] = {CASE(a_hitch_loses_no_laps),
                                       CASE(a_turn_is_in_the_frame_of_the_steps_start),
                                       CASE(time_runs_backwards),
                                       CASE(ping_pong_retraces_its_steps),
                                       CASE(a_seek_travels_only_when_asked),
                                       CASE(once_delivers_everything_and_then_nothing),
                                       CASE(a_subrange_loops_its_own_stride),
                                       CASE(a_still_ending_stands_still),
                                       CASE(no_motion_still_keeps_time),
                                       CASE(the_path_does_not_depend_on_the_cuts),
                                       CASE(bad_input_changes_nothing)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    gait_motion_destroy(walk);
    gait_motion_destroy(arc);
    gait_motion_destroy(stop);
    return failed;
}
