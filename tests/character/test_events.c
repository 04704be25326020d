/* Events come in order and exactly once. */
#include "support/rig.h"

static const gait_marker MARKERS[] = {
    {"b", 0.75, 0}, {"first", 0, 0}, {"last", 1, 0}, {"a", 0.25, 0}};

static void marked(gait_wrap wrap, double speed, gait_sync sync) {
    rig_begin(RIG_PLAIN);
    next_play.sync = rig_sync(sync);
    next_play.markers = MARKERS;
    next_play.marker_count = 4;
    next_play.wrap = wrap;
    next_play.speed = speed;
    rig_path(GAIT_NONE, path_walk, 1);
    rig_finish();
}

static void assert_tick(double dt, const char *events) {
    rig_tick(dt);
    assert_string_equal(rig_events(), events);
}

TEST(a_loop_passes_its_markers_either_way) {
    marked(GAIT_WRAP_LOOP, 1, GAIT_SYNC_NONE);
    assert_string_equal(rig_events(), "");
    assert_tick(0, "");
    assert_tick(0.25, "first a");
    assert_tick(0.25, "");
    assert_tick(2, "b last loop first a b last loop first a");
    assert_string_equal(rig_events(), "");
    assert_tick(-0.75, "a first loop last b");
    assert_tick(0.125, "");
    marked(GAIT_WRAP_LOOP, -1, GAIT_SYNC_NONE);
    assert_tick(0.5, "last b");
}

TEST(a_clip_ends_once_at_each_end) {
    marked(GAIT_WRAP_ONCE, 1, GAIT_SYNC_NONE);
    assert_tick(5, "first a b last end");
    assert_tick(1, "");
    assert_tick(-5, "b a first end");
    assert_tick(-1, "");
    marked(GAIT_WRAP_ONCE, -1, GAIT_SYNC_NONE);
    assert_tick(1, "last b a first end");
}

TEST(a_ping_pong_passes_each_end_once) {
    marked(GAIT_WRAP_PING_PONG, 1, GAIT_SYNC_NONE);
    assert_tick(2.25, "first a b last loop b a loop first a");
}

TEST(a_seek_skips_markers_but_not_the_one_it_lands_on) {
    marked(GAIT_WRAP_LOOP, 1, GAIT_SYNC_NONE);
    assert_ok(gait_character_seek(rig, 1, 0.75, &failure));
    assert_tick(0.1, "b");
}

TEST(the_events_are_the_same_however_time_is_cut) {
    uint64_t seed = 1;
    for (int round = 0; round < 360; round++) {
        char whole[1024];
        char cut[1024] = "";
        gait_wrap wrap = (gait_wrap)(round % 3);
        double speed = round / 3 % 2 ? -1 : 1;
        marked(wrap, speed, GAIT_SYNC_NONE);
        rig_tick(5.1);
        memcpy(whole, rig_events(), sizeof whole);
        marked(wrap, speed, (gait_sync)(round / 6 % 2 ? GAIT_SYNC_TIME : GAIT_SYNC_MARKERS));
        if (round / 12 % 2) marked(wrap, speed, GAIT_SYNC_NONE);
        for (double left = 5.1; left > 0;) {
            /* Some rounds land right on the markers, or a rounding error away. */
            double dt = fmin(left, round % 5 ? random_between(&seed, 0, 1.5) : 0.05);
            rig_tick(dt);
            left -= dt;
            const char *events = rig_events();
            if (*cut && *events) strncat(cut, " ", sizeof cut - strlen(cut) - 1);
            strncat(cut, events, sizeof cut - strlen(cut) - 1);
        }
        assert_string_equal(cut, whole);
    }
}

TEST(events_of_several_players_are_merged_by_time) {
    rig_begin(RIG_PLAIN);
    int blend = rig_blend(GAIT_NONE, true);
    next_attach.weight = 3;
    int slow = rig_line(blend, 0, 1, 0.5);
    next_play.wrap = GAIT_WRAP_ONCE;
    next_play.speed = 2;
    int once = rig_line(blend, 0, 1, 1.5);
    rig_finish();
    rig_tick(1.2);
    gait_event event;
    gait_event_init(&event, sizeof event);
    for (int i = 0; i < 3; i++) {
        assert_true(gait_character_poll(rig, &event));
        assert_int_equal(event.node, i == 1 ? once : slow);
        assert_int_equal(event.kind, i == 1 ? GAIT_EVENT_END : GAIT_EVENT_LOOP);
        assert_near(event.seconds, 0.5 + 0.25 * i, 1e-6);
        assert_near(event.time, i == 1 ? 1.5 : 0.5, 0);
        assert_near(event.weight, i == 1 ? 0.25 : 0.75, 1e-6);
    }
    assert_false(gait_character_poll(rig, &event));
}

TEST(a_new_mode_is_announced_a_tick_before_it_acts) {
    marked(GAIT_WRAP_LOOP, 1, GAIT_SYNC_NONE);
    gait_mover *actor = gait_character_mover(rig);
    assert_ok(gait_mover_set_mode(actor, GAIT_MODE_IGNORE, &failure));
    assert_tick(0.5, "first a mode");
    assert_tick(0.1, "");
    assert_near(gait_mover_place(actor).position.z, 1, 1e-9);
}

RUN(CASE(a_loop_passes_its_markers_either_way), CASE(a_clip_ends_once_at_each_end),
    CASE(a_ping_pong_passes_each_end_once), CASE(a_seek_skips_markers_but_not_the_one_it_lands_on),
    CASE(the_events_are_the_same_however_time_is_cut),
    CASE(events_of_several_players_are_merged_by_time),
    CASE(a_new_mode_is_announced_a_tick_before_it_acts))
