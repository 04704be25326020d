/* The pose's side of inertialization. */
#include "support/rig.h"

#include <stdlib.h>

static const double DT = 1.0 / 60;
static gait_pose *other;
static int second; /* The node that the switch transitions to. */

static void end(void) {
    gait_pose_destroy(other);
}

static void make_switch(hero_clip from, hero_clip to, double start, double speed) {
    if (!other) {
        assert_ok(gait_pose_create(gait_clip_skeleton(rig_hero(from)), NULL, &other, &failure));
        assert_int_equal(atexit(end), 0);
    }
    rig_begin(RIG_PLAIN);
    int top = rig_switch(GAIT_NONE);
    next_play.speed = speed;
    rig_clip(top, rig_hero(from));
    next_play.start = start;
    next_play.speed = speed;
    next_play.wrap = to == HERO_JUMP ? GAIT_WRAP_ONCE : GAIT_WRAP_LOOP;
    next_attach.transition = GAIT_TRANSITION_INERTIALIZE;
    second = rig_clip(top, rig_hero(to));
    rig_finish();
}

static void show(int ticks, double dt) {
    for (int i = 0; i < ticks; i++)
        rig_tick(dt), rig_pose();
}

static void go_over(double seconds) {
    assert_ok(gait_character_play(rig, second, seconds, &failure));
}

static double off_the_clip(hero_clip clip) {
    double time = gait_character_time(rig, second);
    assert_ok(gait_pose_sample(other, rig_hero(clip), time, &failure));
    return hero_apart(rig_pose(), other);
}

TEST(the_pose_follows_the_curve_of_the_root) {
    make_switch(HERO_IDLE, HERO_JUMP, 1.15, 0);
    show(3, DT);
    double low = hero_joint(rig_pose(), HERO_HIPS).y;
    assert_ok(gait_pose_sample(other, rig_hero(HERO_JUMP), 1.15, &failure));
    double high = hero_joint(other, HERO_HIPS).y;
    assert_true(high > low + 0.2);
    go_over(0.5);
    for (int i = 1; i <= 40; i++) {
        double fraction = fmin(i / 30.0, 1);
        rig_tick(DT);
        assert_near(hero_joint(rig_pose(), HERO_HIPS).y,
                    low + (high - low) * fraction * fraction * (3 - 2 * fraction), 1e-5);
    }
}

TEST(joints_keep_their_place_and_speed_across_a_jump) {
    const double brief = 0.0005;
    for (int round = 0; round < 2; round++) {
        hero_clip to = round ? HERO_JUMP : HERO_WALK_BACK;
        make_switch(HERO_RUN, to, round ? 0 : 0.4, 1);
        rig_tick(0.507);
        show(2, brief);
        gait_dvec3 before = hero_joint(rig_pose(), HERO_LEFT_FOOT);
        rig_tick(brief);
        gait_dvec3 at = hero_joint(rig_pose(), HERO_LEFT_FOOT);
        go_over(0.3);
        rig_tick(brief);
        gait_dvec3 after = hero_joint(rig_pose(), HERO_LEFT_FOOT);
        assert_true(hypot(at.y - before.y, at.z - before.z) / brief > 2);
        assert_near((after.y - at.y) / brief, (at.y - before.y) / brief, 0.1);
        assert_near((after.z - at.z) / brief, (at.z - before.z) / brief, 0.1);
        assert_true(off_the_clip(to) > 0.2);
        show(18, DT);
        assert_near(off_the_clip(to), 0, 1e-5);
    }
}

TEST(a_jump_to_the_same_animation_changes_nothing) {
    make_switch(HERO_RUN, HERO_RUN, 10 * DT, 1);
    show(10, DT);
    go_over(0.3);
    for (int i = 0; i < 20; i++) {
        rig_tick(DT);
        assert_near(off_the_clip(HERO_RUN), 0, 1e-4);
    }
}

TEST(a_pause_holds_the_pose) {
    make_switch(HERO_RUN, HERO_IDLE, 0, 1);
    show(10, DT);
    assert_ok(gait_pose_copy(other, rig_pose(), &failure));
    go_over(0.3);
    assert_near(hero_apart(rig_pose(), other), 0, 0);
    show(3, 0);
    assert_near(hero_apart(rig_pose(), other), 0, 0);
    show(1, 1.0 / 240);
    assert_near(hero_apart(rig_pose(), other), 0, 0.03);
    assert_ok(gait_pose_copy(other, rig_pose(), &failure));
    show(3, 0);
    assert_near(hero_apart(rig_pose(), other), 0, 0);
}

TEST(a_character_that_was_out_of_sight_does_not_go_on_from_an_old_pose) {
    make_switch(HERO_RUN, HERO_IDLE, 0, 1);
    show(10, DT);
    rig_run(1, 60);
    go_over(0.3);
    rig_tick(DT);
    assert_near(off_the_clip(HERO_IDLE), 0, 1e-5);
}

TEST(poses_may_be_left_out_and_the_detail_may_change) {
    make_switch(HERO_RUN, HERO_IDLE, 0, 1);
    gait_pose_set_detail(other, 8, GAIT_DETAIL_REST);
    for (int i = 0; i < 5; i++) {
        rig_run(3 * DT, 3);
        assert_ok(gait_character_pose(rig, other, &failure));
    }
    gait_pose_set_detail(other, HERO_NODES, GAIT_DETAIL_REST);
    rig_tick(DT);
    go_over(0.3);
    rig_run(2 * DT, 2);
    double off = off_the_clip(HERO_IDLE);
    assert_true(off > 0.1 && off < 1);
    rig_run(0.3, 18);
    assert_near(off_the_clip(HERO_IDLE), 0, 1e-5);
}

RUN(CASE(the_pose_follows_the_curve_of_the_root),
    CASE(joints_keep_their_place_and_speed_across_a_jump),
    CASE(a_jump_to_the_same_animation_changes_nothing), CASE(a_pause_holds_the_pose),
    CASE(a_character_that_was_out_of_sight_does_not_go_on_from_an_old_pose),
    CASE(poses_may_be_left_out_and_the_detail_may_change))
