/* A day of play neither drifts nor loses precision. */
#include "support/rig.h"

enum { DAY = 24 * 60 * 60, RATE = 12 };

static gait_place place(void) {
    return gait_mover_place(gait_character_mover(rig));
}

TEST(a_day_of_circles_ends_where_it_began) {
    rig_begin(RIG_PLAIN);
    rig_path(GAIT_NONE, path_arc, 1);
    rig_finish();
    long loops = 0;
    for (int i = 0; i < (DAY + 0.5) * RATE; i++) {
        rig_tick(1.0 / RATE);
        if (i % RATE == 0 || i % RATE == RATE - 1) loops += *rig_events() != 0;
    }
    assert_int_equal(loops, DAY);
    assert_near(place().position.x, path_arc(0.5).x, 1e-6);
    assert_near(place().position.z, path_arc(0.5).z, 1e-6);
    assert_near(fabs(place().rotation.y), sin(DEGREES(22.5)), 1e-7);
    assert_near(hypot(place().rotation.y, place().rotation.w), 1, 1e-14);
    assert_same_delta(rig_tick(1.0 / 60), path_arc(1.0 / 60), 1e-9);
}

TEST(a_day_of_a_synced_blend_keeps_its_pace_and_its_phase) {
    rig_begin(RIG_PLAIN);
    int group = rig_sync(GAIT_SYNC_TIME);
    int blend = rig_blend(GAIT_NONE, true);
    next_play.sync = group;
    int walk = rig_line(blend, 0, 1.5, 1);
    next_play.sync = group;
    int jog = rig_line(blend, 0, 3.2, 0.8);
    rig_finish();
    rig_run(DAY, DAY * RATE);
    assert_near(place().position.z, DAY / 0.9 * 2.35, 1e-4);
    assert_near(rig_tick(0.45).z, 2.35 / 2, 1e-12);
    assert_near(gait_character_time(rig, walk), 0.5, 1e-8);
    assert_near(gait_character_time(rig, jog), 0.4, 1e-8);
}

TEST(transitions_are_as_exact_after_a_year) {
    rig_begin(RIG_PLAIN);
    int top = rig_switch(GAIT_NONE);
    int walk = rig_line(top, 0, 1, 1);
    next_attach.transition = GAIT_TRANSITION_INERTIALIZE;
    int run = rig_line(top, 0, 4, 1);
    rig_finish();
    assert_near(rig_run(365.0 * DAY, 365).z, 365.0 * DAY, 1e-4);
    assert_ok(gait_character_play(rig, run, 0.5, &failure));
    assert_near(rig_run(1, 60).z, 3.25, 1e-6);
    assert_ok(gait_character_play(rig, walk, 0.5, &failure));
    assert_near(rig_tick(DAY).z, DAY + 0.75, 1e-5);
}

RUN(CASE(a_day_of_circles_ends_where_it_began),
    CASE(a_day_of_a_synced_blend_keeps_its_pace_and_its_phase),
    CASE(transitions_are_as_exact_after_a_year))
