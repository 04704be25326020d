/* Sync groups, and blend spaces with and without them. */
#include "support/rig.h"

static int synced(int group, int parent, double metres, double seconds) {
    next_play.sync = group;
    return rig_line(parent, 0, metres, seconds);
}

static gait_delta at_point(int space, double x, double y) {
    assert_ok(gait_character_set_point(rig, space, x, y, &failure));
    return rig_run(1, 60);
}

TEST(durations_blend) {
    for (int sync = 0; sync < 2; sync++) {
        rig_begin(RIG_PLAIN);
        int group = rig_sync(sync ? GAIT_SYNC_TIME : GAIT_SYNC_NONE);
        int blend = rig_blend(GAIT_NONE, true);
        int walk = synced(group, blend, 1.5, 1);
        int jog = synced(group, blend, 3.2, 0.8);
        rig_finish();
        assert_delta(rig_run(1, 60), 0, sync ? 2.6111 : 2.75, 0);
        if (sync) assert_near(gait_character_time(rig, walk), 1 / 0.9 - 1, 1e-9);
        assert_near(gait_character_time(rig, jog), sync ? 0.8 / 0.9 - 0.8 : 0.2, 1e-9);
    }
}

TEST(a_long_idle_keeps_its_own_time_in_a_space) {
    rig_begin(RIG_PLAIN);
    int group = rig_sync(GAIT_SYNC_TIME);
    int blend = rig_blend(GAIT_NONE, true);
    synced(group, blend, 0, 3);
    synced(group, blend, 2, 1);
    rig_finish();
    assert_delta(rig_run(1, 60), 0, 0.5, 0);

    rig_begin(RIG_PLAIN);
    group = rig_sync(GAIT_SYNC_TIME);
    int space = rig_space(GAIT_NONE, 1, 1);
    int idle = synced(group, space, 0, 3);
    int walk = synced(group, space, 2, 1);
    rig_finish();
    assert_delta(at_point(space, 1, 0), 0, 1, 0);
    assert_near(gait_character_weight(rig, idle), 0.5, 1e-6);
    assert_near(gait_character_weight(rig, walk), 0.5, 1e-6);
    assert_near(gait_character_time(rig, idle), 1, 1e-9);
}

TEST(a_pose_of_a_key_or_two_does_not_hurry_its_group) {
    for (int frames = 0; frames < 3; frames++) {
        rig_begin(RIG_PLAIN);
        int group = rig_sync(GAIT_SYNC_TIME);
        int space = rig_space(GAIT_NONE, 1, 1);
        next_play.to = frames / 30.0;
        synced(group, space, 0, 1);
        int walk = synced(group, space, 2, 1);
        rig_finish();
        assert_ok(gait_character_set_point(rig, space, 1, 0, &failure));
        assert_delta(rig_run(0.25, 15), 0, 0.25, 0);
        assert_near(gait_character_time(rig, walk), 0.25, 1e-9);
    }
}

TEST(markers_land_on_the_same_tick) {
    static const gait_marker early[] = {{"left", 0.1, 0}, {"right", 0.6, 0}};
    static const gait_marker late[] = {{"right", 0.2, 0}, {"left", 0.48, 0}};
    rig_begin(RIG_PLAIN);
    int group = rig_sync(GAIT_SYNC_MARKERS);
    int blend = rig_blend(GAIT_NONE, true);
    int steps = 0;
    next_play.markers = early;
    next_play.marker_count = 2;
    synced(group, blend, 2, 1);
    next_play.markers = late;
    next_play.marker_count = 2;
    synced(group, blend, 3, 0.8);
    rig_finish();
    for (int i = 0; i < 9 * 61; i++) {
        rig_tick(1.0 / 61);
        const char *events = rig_events();
        if (strstr(events, "left")) assert_contains(events, "left left");
        if (strstr(events, "right")) assert_contains(events, "right right");
        steps += strstr(events, "left") || strstr(events, "right");
    }
    assert_int_equal(steps, 20);
}

TEST(a_clip_of_three_strides_keeps_step_with_one) {
    static const gait_marker one[] = {{"left", 0, 0}};
    static const gait_marker three[] = {{"left", 0.2, 0}, {"left", 1.2, 0}, {"left", 2.2, 0}};
    rig_begin(RIG_PLAIN);
    int group = rig_sync(GAIT_SYNC_MARKERS);
    int blend = rig_blend(GAIT_NONE, true);
    next_play.markers = one;
    next_play.marker_count = 1;
    synced(group, blend, 2, 1);
    next_play.markers = three;
    next_play.marker_count = 3;
    int capture = synced(group, blend, 6, 3);
    rig_finish();
    assert_delta(rig_run(1.5, 45), 0, 3, 0);
    assert_near(gait_character_time(rig, capture), 1.7, 1e-9);
}

TEST(a_nested_space_equals_a_flat_blend) {
    rig_begin(RIG_PLAIN);
    int group = rig_sync(GAIT_SYNC_TIME);
    int blend = rig_blend(GAIT_NONE, true);
    int space = rig_space(blend, 1, 1);
    next_attach.placed = 1;
    synced(group, space, 1.5, 1);
    next_attach.placed = 1;
    next_attach.x = 1;
    synced(group, space, 3.2, 0.8);
    synced(group, blend, 3, 0.5);
    rig_finish();
    double flat = (0.25 * 1.5 + 0.25 * 3.2 + 0.5 * 3) / (0.25 * 1 + 0.25 * 0.8 + 0.5 * 0.5);
    assert_delta(at_point(space, 0.5, 0), 0, flat, 0);
}

TEST(a_group_plays_backwards_and_through_hitches) {
    rig_begin(RIG_PLAIN);
    int group = rig_sync(GAIT_SYNC_TIME);
    int blend = rig_blend(GAIT_NONE, true);
    synced(group, blend, 1.5, 1);
    next_play.speed = -1;
    int reversed = synced(group, blend, -3.2, 0.8);
    rig_finish();
    assert_delta(rig_tick(900), 0, 2350, 0);
    assert_delta(rig_tick(-0.225), 0, -2.35 / 4, 0);
    assert_near(gait_character_time(rig, reversed), 0.2, 1e-6);
}

TEST(a_plane_delivers_the_velocity_asked_for) {
    static const double strides[][3] = {{0, 0, 3},    {0, 1.4, 1},   {0.1, 2.8, 0.7},
                                        {0, -1, 1.1}, {0.8, 0, 0.8}, {-0.8, 0, 0.8}};
    uint64_t seed = 1;
    for (int sync = 0; sync < 2; sync++) {
        rig_begin(RIG_PLAIN);
        int group = rig_sync(sync ? GAIT_SYNC_TIME : GAIT_SYNC_NONE);
        int space = rig_space(GAIT_NONE, 2, 4);
        for (int i = 0; i < 6; i++) {
            next_play.sync = group;
            rig_line(space, strides[i][0], strides[i][1], strides[i][2]);
        }
        rig_finish();
        for (int i = 0; i < 200; i++) {
            double x = random_between(&seed, -1.5, 1.5);
            double z = random_between(&seed, -1.5, 6);
            assert_same_delta(at_point(space, x, z), ((gait_delta){x, 0, z, 0}), 1e-3);
        }
    }
}

TEST(a_line_goes_backwards_and_holds_at_its_highest_rate) {
    rig_begin(RIG_PLAIN);
    int space = rig_space(GAIT_NONE, 1, 1.5);
    rig_line(space, 0, 2, 1);
    rig_line(space, 0, -1, 1);
    rig_line(space, 0, 0, 1);
    rig_finish();
    assert_delta(rig_run(1, 10), 0, 2, 0);
    assert_delta(at_point(space, -0.4, 0), 0, -0.4, 0);
    assert_delta(at_point(space, 2.5, 0), 0, 2.5, 0);
    assert_delta(at_point(space, 10, 0), 0, 3, 0);
}

RUN(CASE(durations_blend), CASE(a_long_idle_keeps_its_own_time_in_a_space),
    CASE(a_pose_of_a_key_or_two_does_not_hurry_its_group), CASE(markers_land_on_the_same_tick),
    CASE(a_clip_of_three_strides_keeps_step_with_one), CASE(a_nested_space_equals_a_flat_blend),
    CASE(a_group_plays_backwards_and_through_hitches),
    CASE(a_plane_delivers_the_velocity_asked_for),
    CASE(a_line_goes_backwards_and_holds_at_its_highest_rate))
