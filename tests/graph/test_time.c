/* One player in a graph: laps, hitches, reverse play, ends and seeks. */
#include "support/rig.h"

/* A character of one player, which is node 0. */
#define PLAYING(path, ...)                                                                         \
    (rig_begin(RIG_PLAIN), __VA_ARGS__, rig_path(GAIT_NONE, path, 1), rig_finish())
#define FROM(time) (next_play.start = (time))
#define ONCE (next_play.wrap = GAIT_WRAP_ONCE)
#define PING_PONG (next_play.wrap = GAIT_WRAP_PING_PONG)

TEST(a_hitch_passes_whole_laps) {
    PLAYING(path_walk, FROM(0.25));
    assert_delta(rig_tick(2.5), 0, 5, 0);
    assert_near(gait_character_time(rig, 0), 0.75, 1e-12);
    assert_string_equal(rig_events(), "loop loop");
    PLAYING(path_arc, FROM(0));
    assert_delta(rig_tick(2.5), 1.7071, -0.7071, 225);
}

TEST(a_step_is_in_the_frame_at_its_start) {
    PLAYING(path_arc, FROM(0.75));
    assert_delta(rig_tick(0.5), 0.2929, 0.7071, 45);
    assert_delta(rig_tick(4), 0, 0, 360);
    PLAYING(path_arc, FROM(0.5));
    assert_delta(rig_tick(0.5), 0.2929, 0.7071, 45);
}

TEST(time_runs_backwards) {
    PLAYING(path_walk, FROM(0.25));
    assert_delta(rig_tick(-0.5), 0, -1, 0);
    assert_near(gait_character_time(rig, 0), 0.75, 1e-12);
    PLAYING(path_arc, FROM(0));
    assert_delta(rig_tick(-1), 1, -1, -90);
    PLAYING(path_arc, ONCE, next_play.speed = -2);
    assert_delta(rig_tick(3), 1, -1, -90);
}

TEST(a_ping_pong_retraces_its_steps) {
    PLAYING(path_walk, PING_PONG, FROM(0.75));
    assert_delta(rig_tick(0.5), 0, 0, 0);
    assert_delta(rig_tick(0.1), 0, -0.2, 0);
    assert_near(gait_character_time(rig, 0), 0.65, 1e-12);
    PLAYING(path_walk, PING_PONG);
    assert_delta(rig_tick(1.5), 0, 1, 0);
}

TEST(a_seek_does_not_move_the_actor) {
    PLAYING(path_walk, ONCE);
    assert_ok(gait_character_seek(rig, 0, 0.5, &failure));
    assert_delta(rig_tick(0), 0, 0, 0);
    assert_delta(rig_tick(0.1), 0, 0.2, 0);
    assert_delta(rig_tick(1), 0, 0.8, 0);
    assert_ok(gait_character_seek(rig, 0, 0, &failure));
    assert_delta(rig_tick(0.25), 0, 0.5, 0);
    assert_near(gait_mover_place(gait_character_mover(rig)).position.z, 1.5, 1e-9);
}

TEST(a_clip_that_plays_once_ends_exactly) {
    PLAYING(path_arc, ONCE);
    for (int i = 0; i < 4; i++)
        assert_near(rig_tick(0.3).yaw, DEGREES(i < 3 ? 27 : 9), 1e-9);
    assert_same_delta(rig_tick(0.3), ((gait_delta){0, 0, 0, 0}), 0);
    PLAYING(path_stop, ONCE);
    assert_delta(rig_tick(0.25), 0, 0.75, 0);
    assert_delta(rig_tick(0.25), 0, 0.25, 0);
    assert_delta(rig_tick(0.5), 0, 0, 0);
}

TEST(a_range_loops_by_its_own_stride) {
    PLAYING(path_walk, next_play.from = 0.25, next_play.to = 0.75);
    assert_delta(rig_run(1.5, 7), 0, 3, 0);
}

TEST(a_clip_ends_at_the_same_place_however_time_is_cut) {
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        PLAYING(path_arc, next_play.wrap = round % 2 ? GAIT_WRAP_LOOP : GAIT_WRAP_PING_PONG);
        gait_delta whole = {0, 0, 0, 0};
        double time = 0;
        double longest = random_between(&seed, 0.01, 3);
        for (int i = 0; i < 50; i++) {
            double dt = random_between(&seed, -longest / 2, longest);
            whole = gait_delta_then(whole, rig_tick(dt));
            time += dt;
        }
        whole = gait_delta_then(whole, rig_tick(5 - time));
        assert_same_delta(whole, ((gait_delta){1, 0, 1, DEGREES(round % 2 ? 450 : 90)}), 1e-9);
    }
}

TEST(speed_changes_while_playing) {
    PLAYING(path_walk, FROM(0));
    assert_ok(gait_character_set_speed(rig, 0, 0.25, &failure));
    assert_delta(rig_run(2, 9), 0, 1, 0);
    assert_ok(gait_character_set_speed(rig, 0, -3, &failure));
    assert_delta(rig_run(1, 9), 0, -6, 0);
}

RUN(CASE(a_hitch_passes_whole_laps), CASE(a_step_is_in_the_frame_at_its_start),
    CASE(time_runs_backwards), CASE(a_ping_pong_retraces_its_steps),
    CASE(a_seek_does_not_move_the_actor), CASE(a_clip_that_plays_once_ends_exactly),
    CASE(a_range_loops_by_its_own_stride), CASE(a_clip_ends_at_the_same_place_however_time_is_cut),
    CASE(speed_changes_while_playing))
