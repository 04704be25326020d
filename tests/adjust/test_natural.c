/* Locked feet look natural: they step, and neither knees nor hips are forced. The limits are
 * relative to the demo character's own clips. */
#include "support/rig_legs.h"

#include <stdlib.h>

static const double WALK_SPEED = 1.4;
static const int THIGHS[] = {HERO_LEFT_THIGH, HERO_RIGHT_THIGH};
static const int SHINS[] = {HERO_LEFT_SHIN, HERO_RIGHT_SHIN};
static const int FEET[] = {HERO_LEFT_FOOT, HERO_RIGHT_FOOT};
static const int TOES[] = {HERO_LEFT_TOE, HERO_RIGHT_TOE};

static gait_locks *locks;

/* By the law of cosines, in degrees from straight. */
static double knee_angle(const gait_pose *pose, int side) {
    gait_dvec3 hip = hero_joint(pose, THIGHS[side]);
    gait_dvec3 knee = hero_joint(pose, SHINS[side]);
    gait_dvec3 ankle = hero_joint(pose, FEET[side]);
    double a = world_gap(hip, knee);
    double b = world_gap(knee, ankle);
    double c = world_gap(hip, ankle);
    return acos(fmin((c * c - a * a - b * b) / (2 * a * b), 1)) / DEGREES(1);
}

/* Plays a thirtieth of a second, posing after each of its ticks. */
static const gait_pose *play_frame(int ticks) {
    const gait_pose *pose = NULL;
    for (int tick = 0; tick < ticks; tick++) {
        rig_tick(1.0 / 30 / ticks);
        pose = rig_pose();
    }
    return pose;
}

typedef struct extremes {
    double jerk; /* The largest second difference of a knee's angle, at 30 Hz. */
    double straightest, lowest_hips;
} extremes;

static extremes walk_at_speed(double factor, int ticks, bool locked) {
    rig_begin(RIG_PLAIN);
    rig_clip(GAIT_NONE, rig_hero(HERO_WALK));
    if (locked)
        rig_finish_locked(rig_legs());
    else
        rig_finish();
    rig_drive(0, 0, factor * WALK_SPEED);
    extremes found = {0, INFINITY, INFINITY};
    double angles[3] = {0, 0, 0};
    for (int frame = 0; frame < 120; frame++) {
        const gait_pose *pose = play_frame(ticks);
        angles[0] = angles[1];
        angles[1] = angles[2];
        angles[2] = knee_angle(pose, 0);
        if (frame < 30) continue;
        found.jerk = fmax(found.jerk, fabs(angles[0] - 2 * angles[1] + angles[2]));
        found.straightest = fmin(found.straightest, angles[2]);
        found.lowest_hips = fmin(found.lowest_hips, hero_joint(pose, HERO_HIPS).y);
    }
    return found;
}

TEST(knees_and_hips_stay_near_the_clip_from_half_speed_to_one_and_a_half) {
    extremes own = walk_at_speed(1, 1, false);
    for (int ticks = 1; ticks <= 8; ticks *= 2)
        for (int tenths = 5; tenths <= 15; tenths += 2) {
            extremes locked = walk_at_speed(tenths / 10.0, ticks, true);
            assert_near(locked.jerk, 0, 1.5 * own.jerk);
            assert_true(locked.straightest > 0.6 * own.straightest);
            assert_true(locked.lowest_hips > own.lowest_hips - 0.015 * HERO_HEIGHT);
        }
}

/* Makes a blend space of the idle and the walk, and returns its node. */
static int start_space(void) {
    rig_begin(RIG_PLAIN);
    int group = rig_sync(GAIT_SYNC_FOOTFALLS);
    int space = rig_space(GAIT_NONE, 1, 1);
    next_play.sync = group;
    rig_clip(space, rig_hero(HERO_IDLE));
    next_play.sync = group;
    rig_clip(space, rig_hero(HERO_WALK));
    locks = rig_finish_locked(rig_legs());
    return space;
}

static double feet_apart(const gait_pose *pose) {
    return world_gap(hero_joint(pose, FEET[0]), hero_joint(pose, FEET[1]));
}

TEST(a_stop_at_any_moment_ends_in_the_idle_stance) {
    for (int stop = 30; stop < 60; stop += 2) {
        int space = start_space();
        double stance = feet_apart(rig_pose());
        for (int frame = 0; frame < stop + 60; frame++) {
            double fraction = fmax(fmin(fmin(frame, stop - frame) / 6.0, 1), 0);
            assert_ok(gait_character_set_point(rig, space, fraction * WALK_SPEED, 0, &failure));
            play_frame(2);
        }
        assert_near(feet_apart(rig_pose()), stance, 0.04 * HERO_HEIGHT);
        assert_int_equal(gait_locks_locked(locks), 3);
    }
}

TEST(a_slow_walk_in_a_blend_space_keeps_a_foot_still_and_out_of_the_floor) {
    int space = start_space();
    double floor = hero_joint(rig_pose(), TOES[0]).y;
    assert_ok(gait_character_set_point(rig, space, 0.4 * WALK_SPEED, 0, &failure));
    gait_dvec3 before[2] = {{0, 0, 0}, {0, 0, 0}};
    double slid = 0;
    for (int frame = 0; frame < 120; frame++) {
        const gait_pose *pose = play_frame(2);
        double stillest = INFINITY;
        for (int side = 0; side < 2; side++) {
            gait_dvec3 toe = rig_joint(pose, TOES[side]);
            stillest = fmin(stillest, flat_gap(toe, before[side]));
            before[side] = toe;
            if (frame >= 30) assert_true(toe.y > floor - 0.01);
        }
        if (frame >= 30) slid += stillest;
    }
    assert_near(slid / 3, 0, 0.02 * HERO_HEIGHT);
}

TEST(a_turn_on_the_spot_takes_lifted_steps_one_foot_at_a_time) {
    for (int ticks = 1; ticks <= 8; ticks *= 8) {
        start_space();
        gait_dvec3 rest[2] = {hero_joint(rig_pose(), TOES[0]), hero_joint(rig_pose(), TOES[1])};
        gait_dvec3 before[2] = {rest[0], rest[1]};
        double highest[2] = {0, 0};
        for (int tick = 1; tick <= 120 * ticks; tick++) {
            double yaw = DEGREES(fmin(2.0 * tick / ticks, 120));
            gait_place place = {{0, 0, 0}, {0, sin(yaw / 2), 0, cos(yaw / 2)}};
            assert_ok(gait_mover_set_place(gait_character_mover(rig), place, &failure));
            rig_tick(1.0 / 30 / ticks);
            const gait_pose *pose = rig_pose();
            double stillest = INFINITY;
            for (int side = 0; side < 2; side++) {
                gait_dvec3 toe = rig_joint(pose, TOES[side]);
                stillest = fmin(stillest, world_gap(toe, before[side]));
                highest[side] = fmax(highest[side], toe.y - rest[side].y);
                before[side] = toe;
            }
            assert_int_not_equal(gait_locks_locked(locks), 0);
            assert_near(stillest, 0, 0.006);
        }
        for (int side = 0; side < 2; side++) {
            assert_true(highest[side] > 0.015);
            assert_near(world_gap(hero_joint(rig_pose(), TOES[side]), rest[side]), 0, 0.07);
        }
    }
}

TEST(a_pose_with_no_time_passed_is_the_same_pose) {
    int space = start_space();
    for (int frame = 0; frame < 120; frame++) {
        double speed = WALK_SPEED * fmax(fmin(fmin(frame, 50 - frame) / 6.0, 1), 0);
        assert_ok(gait_character_set_point(rig, space, speed, 0, &failure));
        const gait_pose *pose = play_frame(1);
        gait_dvec3 knees[2] = {hero_joint(pose, SHINS[0]), hero_joint(pose, SHINS[1])};
        rig_tick(0);
        for (int side = 0; side < 2; side++)
            assert_near(world_gap(hero_joint(rig_pose(), SHINS[side]), knees[side]), 0, 0.001);
    }
}

/* Carries a crouch along at a speed, with its feet going over the ground at a multiple of that
 * speed. Returns how far the lock raises a foot. */
static double lift_of_carried_foot(uint32_t planted, double speed, double foot_speed) {
    const gait_legs *legs = rig_legs();
    gait_locks *own = calloc(1, gait_locks_size(legs));
    assert_non_null(own);
    gait_pose *pose;
    assert_ok(gait_pose_create(gait_clip_skeleton(rig_hero(HERO_IDLE)), NULL, &pose, &failure));
    gait_footing footing;
    gait_footing_init(&footing, sizeof footing);
    footing.dt = 1.0 / 60;
    footing.planted = planted;
    gait_dvec3 ankles[2];
    for (int frame = 0; frame < 20; frame++) {
        assert_ok(gait_pose_sample(pose, rig_hero(HERO_IDLE), 0, &failure));
        for (int side = 0; side < 2; side++) {
            ankles[side] = hero_joint(pose, FEET[side]);
            ankles[side].z += (foot_speed - 1) * speed * (frame - 10) * footing.dt;
        }
        gait_transform hips = gait_pose_joint(pose, HERO_HIPS);
        hips.translation.y -= 0.2F;
        assert_ok(gait_pose_set_joint(pose, HERO_HIPS, &hips, &failure));
        for (int side = 0; side < 2; side++)
            assert_ok(gait_legs_reach(legs, gait_legs_find(legs, FEET[side]), ankles[side], pose,
                                      &failure));
        footing.actor.z = speed * frame * footing.dt;
        assert_ok(gait_lock_feet(legs, own, &footing, pose, &failure));
    }
    double lift =
        fmin(hero_joint(pose, FEET[0]).y - ankles[0].y, hero_joint(pose, FEET[1]).y - ankles[1].y);
    gait_pose_destroy(pose);
    free(own);
    return lift;
}

TEST(feet_that_sweep_the_floor_are_raised_unless_one_is_planted_or_they_go_back) {
    assert_near(lift_of_carried_foot(0, WALK_SPEED, 1), 0.03 * HERO_HEIGHT, 0.01 * HERO_HEIGHT);
    assert_near(lift_of_carried_foot(1, WALK_SPEED, 1), 0, 0.005 * HERO_HEIGHT);
    assert_near(lift_of_carried_foot(0, WALK_SPEED / 2, -1.3), 0, 0.005 * HERO_HEIGHT);
}

RUN(CASE(feet_that_sweep_the_floor_are_raised_unless_one_is_planted_or_they_go_back),
    CASE(knees_and_hips_stay_near_the_clip_from_half_speed_to_one_and_a_half),
    CASE(a_stop_at_any_moment_ends_in_the_idle_stance),
    CASE(a_slow_walk_in_a_blend_space_keeps_a_foot_still_and_out_of_the_floor),
    CASE(a_turn_on_the_spot_takes_lifted_steps_one_foot_at_a_time),
    CASE(a_pose_with_no_time_passed_is_the_same_pose))
