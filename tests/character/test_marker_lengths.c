/* Markers with a length raise a begin and an end, which always pair up. */
#include "support/rig.h"

static const gait_marker HIT[] = {{"hit", 0.25, 0.5}};

static int marked_walk(int parent, const gait_marker *markers, int count, gait_wrap wrap) {
    next_play.markers = markers;
    next_play.marker_count = count;
    next_play.wrap = wrap;
    return rig_path(parent, path_walk, 1);
}

static int alone(const gait_marker *markers, int count, gait_wrap wrap) {
    rig_begin(RIG_PLAIN);
    int player = marked_walk(GAIT_NONE, markers, count, wrap);
    rig_finish();
    return player;
}

static void assert_tick(double dt, const char *events) {
    rig_tick(dt);
    assert_string_equal(rig_events(), events);
}

TEST(either_direction_begins_and_then_ends) {
    alone(HIT, 1, GAIT_WRAP_LOOP);
    assert_tick(0.25, "+hit");
    assert_tick(0, "");
    assert_tick(0.25, "");
    assert_tick(2, "-hit loop +hit -hit loop +hit");
    assert_tick(-1, "-hit loop +hit");
    assert_tick(-0.25, "-hit");
    assert_tick(0, "");
    assert_tick(0.125, "+hit");
}

TEST(windows_are_cut_to_the_range) {
    static const gait_marker whole[] = {{"all", -1, 5}};
    alone(whole, 1, GAIT_WRAP_LOOP);
    assert_tick(1.5, "+all -all loop +all");
    alone(whole, 1, GAIT_WRAP_ONCE);
    assert_tick(2, "+all -all end");
    assert_tick(1, "");
    alone(whole, 1, GAIT_WRAP_PING_PONG);
    assert_tick(2.5, "+all loop loop");
    alone(HIT, 1, GAIT_WRAP_PING_PONG);
    assert_tick(1.5, "+hit -hit loop +hit");
}

TEST(a_seek_enters_and_leaves) {
    int player = alone(HIT, 1, GAIT_WRAP_LOOP);
    assert_ok(gait_character_seek(rig, player, 0.5, &failure));
    assert_tick(0.125, "+hit");
    assert_ok(gait_character_seek(rig, player, 0.375, &failure));
    assert_tick(0.125, "");
    assert_ok(gait_character_seek(rig, player, 0, &failure));
    assert_tick(0.5, "-hit +hit");
}

TEST(a_clip_that_fades_out_ends_its_marker_when_its_weight_is_gone) {
    for (int rate = 15; rate <= 240; rate *= 4) {
        rig_begin(RIG_PLAIN);
        int top = rig_switch(GAIT_NONE);
        marked_walk(top, HIT, 1, GAIT_WRAP_LOOP);
        int other = rig_path(top, path_walk, 10);
        rig_finish();
        assert_tick(0.3, "+hit");
        assert_ok(gait_character_play(rig, other, 0.11, &failure));
        gait_event event;
        gait_event_init(&event, sizeof event);
        int ends = 0;
        for (int tick = 0; tick < rate; tick++)
            for (rig_tick(1.0 / rate); gait_character_poll(rig, &event); ends++) {
                assert_int_equal(event.kind, GAIT_EVENT_MARKER_END);
                assert_near((double)tick / rate + event.seconds, 0.11, 1e-6);
            }
        assert_int_equal(ends, 1);
    }
}

TEST(a_snapshot_remembers_what_is_open) {
    int player = alone(HIT, 1, GAIT_WRAP_LOOP);
    assert_tick(0.5, "+hit");
    char saved[1024];
    size_t size = gait_character_block_size(rig, GAIT_BLOCK_STATE);
    assert_true(size <= sizeof saved);
    memcpy(saved, gait_character_block(rig, GAIT_BLOCK_STATE), size);
    rig_tick(0.375);
    assert_ok(gait_character_restore(rig, GAIT_BLOCK_STATE, saved, size, &failure));
    assert_string_equal(rig_events(), "");
    assert_ok(gait_character_seek(rig, player, 0, &failure));
    assert_tick(0.125, "-hit");
}

TEST(a_negative_length_is_refused) {
    rig_begin(RIG_PLAIN);
    next_play.markers = &(gait_marker){"hit", 0, -1};
    next_play.marker_count = 1;
    assert_fails(gait_graph_add_player(rig_graph, rig_hero(0), &next_play, NULL, &failure),
                 GAIT_ERROR_ARGUMENT, "length");
}

/* Times are multiples of 1/8, so that playheads often land exactly on a marker's ends. */
static double eighths(uint64_t *seed, int low, int high) {
    return floor(random_between(seed, low, high + 1)) / 8;
}

TEST(pairs_hold_under_random_play) {
    static const gait_marker markers[] = {{"a", 0, 0.375}, {"b", 0.25, 0.5}, {"c", 0.75, 0.25}};
    rig_begin(RIG_PLAIN);
    int top = rig_switch(GAIT_NONE);
    int players[3];
    for (int i = 0; i < 3; i++)
        players[i] = marked_walk(top, markers, 3, (gait_wrap)i);
    rig_finish();
    bool open[3][3] = {{false}};
    int begins = 0;
    uint64_t seed = 7;
    gait_event event;
    gait_event_init(&event, sizeof event);
    for (int tick = 0; tick < 5000; tick++) {
        int player = players[(int)random_between(&seed, 0, 3)];
        double action = random_between(&seed, 0, 1);
        if (action < 0.3) assert_ok(gait_character_play(rig, player, eighths(&seed, 0, 3), NULL));
        if (action > 0.85) assert_ok(gait_character_seek(rig, player, eighths(&seed, 0, 8), NULL));
        rig_tick(eighths(&seed, -6, 12));
        double last = 0;
        while (gait_character_poll(rig, &event)) {
            assert_true(event.seconds >= last - 1e-6);
            last = event.seconds;
            if (event.kind < GAIT_EVENT_MARKER_BEGIN) continue;
            bool *is_open = &open[event.node - players[0]][event.name[0] - 'a'];
            assert_true(*is_open == (event.kind == GAIT_EVENT_MARKER_END));
            *is_open = !*is_open;
            begins += *is_open;
        }
        for (int i = 0; i < 9; i++) {
            const gait_marker *marker = &markers[i % 3];
            double into = gait_character_time(rig, players[i / 3]) - marker->time;
            bool plays = gait_character_weight(rig, players[i / 3]) > 0;
            if (plays && into > 1e-9 && into < marker->length - 1e-9)
                assert_true(open[i / 3][i % 3]);
            if (plays && marker->time == 0.25 && (into < 0 || into > marker->length))
                assert_false(open[i / 3][i % 3]);
        }
    }
    assert_true(begins > 3000);
}

RUN(CASE(either_direction_begins_and_then_ends), CASE(windows_are_cut_to_the_range),
    CASE(a_seek_enters_and_leaves),
    CASE(a_clip_that_fades_out_ends_its_marker_when_its_weight_is_gone),
    CASE(a_snapshot_remembers_what_is_open), CASE(a_negative_length_is_refused),
    CASE(pairs_hold_under_random_play))
