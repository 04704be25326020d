/* A character obeys the stick in every style, with three clips or with all. */
#include "adjust/locks.h"
#include "control/controller.h"
#include "control/steered.h"

static const unsigned CLIP_SETS[] = {THREE_CLIPS, ALL_CLIPS};

static double yaw_between_joints(int left, int right) {
    gait_dvec3 a = joint_position(left);
    gait_dvec3 b = joint_position(right);
    return atan2(b.z - a.z, a.x - b.x);
}

TEST(it_sets_off_in_any_direction_at_any_speed) {
    static const double speeds[] = {0.4, WALK_SPEED, 2.4, RUN_SPEED, 5.5};
    for (int set = 0; set < 2; set++) {
        steered_begin(CLIP_SETS[set]);
        for (gait_style style = GAIT_STYLE_BLEND; style <= GAIT_STYLE_MATCHING; style++) {
            for (int i = 0; i < 10; i++) {
                double degrees = 45.0 * i;
                double speed = speeds[i % 5];
                steered_character(style);
                hold(along(degrees, speed), NULL, 1.5);
                assert_near(apart(travel_in_a_second(), along(degrees, speed)), 0, 0.03 * speed);
                assert_near(apart(doing().facing, along(degrees, 1)), 0, 0.02);
            }
        }
    }
}

/* A critically damped spring that makes 3/4 of a change in 0.3 s coasts for 2 * 0.3 / 2.69 s. */
TEST(it_stops_in_the_distance_of_its_spring_at_any_tick_rate) {
    static const int rates[] = {2, 30, 60, 240};
    steered_begin(THREE_CLIPS);
    for (int i = 0; i < 4; i++) {
        steered_character(GAIT_STYLE_DISTANCE);
        hold(along(0, RUN_SPEED), NULL, 2);
        double before = position().z;
        assert_ok(gait_character_steer(hero, along(0, 0), NULL, &failure));
        for (int tick = 0; tick < 2 * rates[i]; tick++)
            assert_ok(gait_character_tick(hero, 1.0 / rates[i], NULL, &failure));
        assert_near(position().z - before, RUN_SPEED * 2 * 0.3 / 2.69, 0.02);
        assert_int_equal(doing().role, GAIT_ROLE_IDLE);
    }
}

TEST(a_walking_reversal_takes_under_nine_tenths_of_a_second) {
    for (int set = 0; set < 2; set++) {
        steered_begin(CLIP_SETS[set]);
        for (gait_style style = GAIT_STYLE_BLEND; style <= GAIT_STYLE_MATCHING; style++) {
            for (int phase = 0; phase < 6; phase++) {
                steered_character(style);
                hold(along(0, WALK_SPEED), NULL, 2 + phase / 6.0);
                hold(along(180, WALK_SPEED), NULL, 0.88);
                assert_true(gait_mover_real_velocity(gait_character_mover(hero)).z <
                            -0.5 * WALK_SPEED);
            }
        }
    }
}

TEST(it_strafes_in_eight_directions_with_or_without_clips_for_them) {
    for (int set = 0; set < 2; set++) {
        steered_begin(CLIP_SETS[set]);
        for (gait_style style = GAIT_STYLE_BLEND; style <= GAIT_STYLE_MATCHING; style++) {
            steered_character(style);
            for (int degrees = 0; degrees < 360; degrees += 45) {
                hold(along(degrees + 30, 1), &(gait_dvec3){0.5, 0, sqrt(0.75)}, 1.5);
                assert_near(apart(travel_in_a_second(), along(degrees + 30, 1)), 0, 0.05);
                assert_near(yaw_between_joints(HERO_LEFT_ARM, HERO_RIGHT_ARM), DEGREES(30),
                            DEGREES(10));
            }
        }
    }
}

TEST(a_made_up_strafe_swings_the_hips_round_once_and_no_faster_than_a_turn) {
    const gait_dvec3 facing = {0, 0, 1};
    steered_begin(THREE_CLIPS);
    steered_character(GAIT_STYLE_BLEND);
    hold(along(90, WALK_SPEED), &facing, 2);
    for (int i = 0; i < 6; i++) {
        hold(along(i % 2 ? 88 : 104, WALK_SPEED), &facing, 0.5);
        assert_near(yaw_between_joints(HERO_LEFT_THIGH, HERO_RIGHT_THIGH), DEGREES(60),
                    DEGREES(15));
    }
    for (int frame = 0; frame < 90; frame++) {
        double before = yaw_between_joints(HERO_LEFT_THIGH, HERO_RIGHT_THIGH);
        hold(along(135, WALK_SPEED), &facing, DT);
        assert_near(yaw_between_joints(HERO_LEFT_THIGH, HERO_RIGHT_THIGH), before,
                    DEGREES(540) * DT);
    }
    assert_near(yaw_between_joints(HERO_LEFT_THIGH, HERO_RIGHT_THIGH), DEGREES(-45), DEGREES(15));
}

/* The lowest speed of any point of either foot, which is nothing while one of them is planted. */
static double stillest_foot_speed(void) {
    static const int joints[] = {HERO_LEFT_HEEL, HERO_LEFT_TOE, HERO_RIGHT_HEEL, HERO_RIGHT_TOE};
    gait_dvec3 before[4];
    for (int i = 0; i < 4; i++)
        before[i] = joint_position(joints[i]);
    play(DT, NULL);
    double least = INFINITY;
    for (int i = 0; i < 4; i++)
        least = fmin(least, apart(before[i], joint_position(joints[i])) / DT);
    return least;
}

TEST(warping_alone_keeps_a_foot_nearly_planted_in_a_walk_of_any_speed_and_direction) {
    steered_begin(THREE_CLIPS);
    for (int degrees = 0; degrees <= 180; degrees += 45) {
        for (int i = 0; i < 3; i++) {
            double speed = 0.7 + 0.45 * i;
            steered_character(GAIT_STYLE_BLEND);
            assert_ok(gait_character_lock_feet(hero, false, &failure));
            hold(along(degrees, speed), &(gait_dvec3){0, 0, 1}, 2);
            double sum = 0;
            for (int frame = 0; frame < 120; frame++)
                sum += stillest_foot_speed();
            assert_near(sum / 120, 0, 0.12 * speed);
        }
    }
}

TEST(only_the_later_styles_play_transitions_and_matches) {
    steered_begin(ALL_CLIPS);
    for (gait_style style = GAIT_STYLE_BLEND; style <= GAIT_STYLE_MATCHING; style++) {
        unsigned played = 0;
        for (int phase = 0; phase < 4; phase++) {
            steered_character(style);
            played |= hold(along(0, WALK_SPEED), NULL, 2 + phase / 4.0);
            played |= hold(along(180, WALK_SPEED), NULL, 2);
            for (int frame = 0; frame < 180; frame++)
                played |= hold(along(180 + 45 * frame * DT, WALK_SPEED), NULL, DT);
            played |= hold(along(0, 0), NULL, 2);
        }
        unsigned expected = 1 << HERO_IDLE | 1 << HERO_WALK;
        if (style >= GAIT_STYLE_DISTANCE)
            expected |= 1 << HERO_START | 1 << HERO_STOP | 1 << HERO_PLANT;
        /* The right arc's mirror image is the left one. */
        if (played & 1 << HERO_ARC_RIGHT)
            played = (played ^ 1 << HERO_ARC_RIGHT) | 1 << HERO_ARC_LEFT;
        if (style == GAIT_STYLE_MATCHING) expected |= 1 << HERO_ARC_LEFT;
        assert_int_equal(played, expected);
    }
    steered_character(GAIT_STYLE_AUTO);
    assert_int_equal(doing().style, GAIT_STYLE_DISTANCE);
}

TEST(matching_plays_an_arc_in_a_turn_that_is_sharper_than_the_arc) {
    steered_begin(ALL_CLIPS);
    for (int i = 0; i < 8; i++) {
        steered_character(GAIT_STYLE_MATCHING);
        hold(along(0, WALK_SPEED), NULL, 3 + (i >> 1) / 4.0);
        unsigned played = hold(along(i & 1 ? 90 : -90, WALK_SPEED), NULL, 1);
        assert_true(played & (1 << HERO_ARC_LEFT | 1 << HERO_ARC_RIGHT));
        play(1, NULL);
        assert_int_equal(clip_of(doing().clip), HERO_WALK);
    }
}

/* A hand swings at up to 3 m/s in a walk and a foot at 5, and a turn adds 3 m/s to each. A pop
 * would move them half a metre in a frame, at 30 m/s. */
TEST(changing_style_or_locking_never_pops) {
    uint64_t seed = 3;
    steered_begin(ALL_CLIPS);
    steered_character(GAIT_STYLE_BLEND);
    play(DT, NULL);
    for (int frame = 0; frame < 3000; frame++) {
        if (frame % 70 == 0) {
            gait_dvec3 wish = along(random_between(&seed, 0, 360), frame % 210 ? WALK_SPEED : 0);
            assert_ok(gait_character_steer(hero, wish, NULL, &failure));
        }
        if (frame % 17 == 0)
            assert_ok(gait_character_set_style(hero, (gait_style)(frame % 4), &failure));
        if (frame % 23 == 0) assert_ok(gait_character_lock_feet(hero, frame % 2, &failure));
        gait_dvec3 hand = joint_position(HERO_LEFT_HAND);
        gait_dvec3 foot = joint_position(HERO_RIGHT_FOOT);
        play(DT, NULL);
        assert_near(apart(hand, joint_position(HERO_LEFT_HAND)), 0, 6 * DT);
        assert_near(apart(foot, joint_position(HERO_RIGHT_FOOT)), 0, 9 * DT);
    }
}

TEST(it_turns_on_the_spot) {
    steered_begin(THREE_CLIPS);
    steered_character(GAIT_STYLE_BLEND);
    hold(along(0, 0), &(gait_dvec3){-1, 0, -1}, 2.5);
    assert_near(apart(position(), along(0, 0)), 0, 0.01);
    assert_near(yaw_between_joints(HERO_LEFT_THIGH, HERO_RIGHT_THIGH), DEGREES(-135), DEGREES(3));
}

TEST(it_follows_a_path_and_stops_on_its_end) {
    static const gait_dvec3 points[] = {{0, 0, 4}, {4, 0, 4}, {4, 0, 4}, {4, 0, -1}};
    steered_begin(ALL_CLIPS);
    for (int i = 0; i < 6; i++) {
        steered_character((gait_style)(1 + i % 3));
        int next = 0;
        for (int frame = 0; frame < 15 * 60; frame++) {
            assert_ok(gait_character_follow(hero, points, 4, i < 3 ? WALK_SPEED : RUN_SPEED, &next,
                                            &failure));
            play(DT, NULL);
            gait_dvec3 at = position();
            assert_true(fmin(fmin(fabs(at.x), fabs(at.z - 4)), fabs(at.x - 4)) <
                        (i < 3 ? 0.25 : 0.6));
        }
        assert_int_equal(next, 4);
        assert_near(apart(position(), points[3]), 0, 0.1);
    }
}

TEST(at_any_speed_it_passes_near_each_point_of_a_hairpin) {
    static const gait_dvec3 points[] = {{0, 0, 4}, {3, 0, 4}, {3, 0, 5}, {0, 0, 5}, {0, 0, 0}};
    steered_begin(THREE_CLIPS);
    for (int speed = 1; speed <= 7; speed += 2) {
        steered_character(GAIT_STYLE_BLEND);
        double nearest[] = {9, 9, 9, 9, 9};
        int next = 0;
        for (int frame = 0; frame < 20 * 60; frame++) {
            assert_ok(gait_character_follow(hero, points, 5, speed, &next, &failure));
            assert_ok(gait_character_tick(hero, DT, NULL, &failure));
            for (int i = 0; i < 5; i++)
                nearest[i] = fmin(nearest[i], apart(position(), points[i]));
        }
        assert_int_equal(next, 5);
        for (int i = 0; i < 5; i++)
            assert_near(nearest[i], 0, 0.6);
    }
}

TEST(a_runner_that_turns_slowly_does_not_orbit_the_end_of_its_path) {
    gait_controller_options options;
    gait_controller_options_init(&options, sizeof options);
    options.turn_rate = DEGREES(120);
    steered_pack(THREE_CLIPS, 0);
    assert_ok(gait_controller_create(pack, &options, NULL, &controller, &failure));
    for (int i = 0; i < 12; i++) {
        gait_dvec3 points[] = {{0, 0, 0}, along(60 * (i % 4), 2 + i)};
        steered_character(GAIT_STYLE_BLEND);
        int next = 0;
        for (int frame = 0; frame < 8 * 60; frame++) {
            assert_ok(gait_character_follow(hero, points, 2, 10, &next, &failure));
            assert_ok(gait_character_tick(hero, DT, NULL, &failure));
        }
        assert_int_equal(next, 2);
        assert_near(apart(position(), points[1]), 0, 0.4);
    }
}

TEST(bad_orders_are_refused) {
    steered_begin(THREE_CLIPS);
    steered_character(GAIT_STYLE_AUTO);
    int next = 2;
    gait_dvec3 bad = {NAN, 0, 0};
    assert_fails(gait_character_steer(hero, bad, NULL, &failure), GAIT_ERROR_ARGUMENT, "velocity");
    assert_fails(gait_character_steer(hero, along(0, 1), &bad, &failure), GAIT_ERROR_ARGUMENT,
                 "facing");
    assert_fails(gait_character_jump(hero, -1, &failure), GAIT_ERROR_ARGUMENT, "height");
    assert_fails(gait_character_set_style(hero, (gait_style)4, &failure), GAIT_ERROR_ARGUMENT,
                 "style");
    assert_fails(gait_character_follow(hero, &bad, 1, 1, &next, &failure), GAIT_ERROR_ARGUMENT,
                 "index");
    next = 0;
    assert_fails(gait_character_follow(hero, &bad, 1, 1, &next, &failure), GAIT_ERROR_ARGUMENT,
                 "point 0");
    assert_near(apart(travel_in_a_second(), along(0, 0)), 0, 1e-9);

    gait_character *plain;
    const gait_clip *idle = gait_pack_clip(pack, 0);
    assert_ok(gait_character_of_clips(&idle, 1, NULL, GAIT_SYNC_NONE, NULL, &plain, &failure));
    assert_fails(gait_character_steer(plain, along(0, 1), NULL, &failure), GAIT_ERROR_ARGUMENT,
                 "no controller");
    gait_character_destroy(plain);
}

/* How far the left ankle is to the left of the right one, along the line of the hips. */
static double ankles_apart(void) {
    gait_dvec3 hips[] = {joint_position(HERO_LEFT_THIGH), joint_position(HERO_RIGHT_THIGH)};
    gait_dvec3 ankles[] = {joint_position(HERO_LEFT_FOOT), joint_position(HERO_RIGHT_FOOT)};
    return ((ankles[0].x - ankles[1].x) * (hips[0].x - hips[1].x) +
            (ankles[0].z - ankles[1].z) * (hips[0].z - hips[1].z)) /
           apart(hips[0], hips[1]);
}

static double higher_ankle(void) {
    return fmax(joint_position(HERO_LEFT_FOOT).y, joint_position(HERO_RIGHT_FOOT).y);
}

TEST(a_sharp_turn_at_any_moment_neither_crosses_the_legs_nor_kicks_up_a_foot) {
    steered_begin(THREE_CLIPS);
    for (int i = 0; i < 40; i++) {
        double speed = i & 1 ? RUN_SPEED : WALK_SPEED;
        steered_character(GAIT_STYLE_BLEND);
        hold(along(0, speed), NULL, 1 + 0.1 * (i >> 2));
        double highest = 0;
        for (int frame = 0; frame < 60; frame++) {
            play(DT, NULL);
            highest = fmax(highest, higher_ankle());
        }
        for (int frame = 0; frame < 60; frame++) {
            hold(along(i & 2 ? 180 : 120, speed), NULL, DT);
            assert_true(ankles_apart() > 0.03);
            assert_near(fmax(higher_ankle() - highest, 0), 0, 0.08);
        }
    }
}

TEST(a_body_that_pivoted_on_a_foot_returns_to_the_actor) {
    steered_begin(THREE_CLIPS);
    steered_character(GAIT_STYLE_BLEND);
    hold(along(0, WALK_SPEED), NULL, 2);
    hold(along(180, WALK_SPEED), NULL, 4);
    assert_near(apart(joint_position(HERO_ARMATURE), position()), 0, 0.01);
}

/* Counts a foot's footsteps in a turn on the spot, from its ankle's height and from the events. */
static void check_steps_of_a_turn(bool polls_before_posing) {
    static const int ankles[] = {HERO_LEFT_FOOT, HERO_RIGHT_FOOT};
    steered_character(GAIT_STYLE_BLEND);
    play(1, NULL);
    double standing = higher_ankle();
    assert_ok(gait_character_steer(hero, along(0, 0), &(gait_dvec3){1, 0, -1}, &failure));
    int rises[2] = {0, 0}, lifts[2] = {0, 0}, plants[2] = {0, 0};
    bool up[2] = {false, false};
    gait_event event;
    gait_event_init(&event, sizeof event);
    for (int frame = 0; frame < 240; frame++) {
        assert_ok(gait_character_tick(hero, DT, NULL, &failure));
        if (!polls_before_posing) assert_ok(gait_character_pose(hero, pose, &failure));
        while (gait_character_poll(hero, &event)) {
            if (event.joint == GAIT_NONE) continue;
            int side = event.joint >= HERO_RIGHT_THIGH;
            lifts[side] += event.kind == GAIT_EVENT_LIFT;
            plants[side] += event.kind == GAIT_EVENT_PLANT;
            assert_int_equal(lifts[side], plants[side] + (event.kind == GAIT_EVENT_LIFT));
            assert_near(event.position.y, 0, 0.02);
            assert_near(apart(event.position, joint_position(ankles[side])), 0, 0.2);
        }
        if (polls_before_posing) assert_ok(gait_character_pose(hero, pose, &failure));
        for (int side = 0; side < 2; side++) {
            bool was_up = up[side];
            up[side] = joint_position(ankles[side]).y > standing + 0.015;
            rises[side] += up[side] && !was_up;
        }
    }
    assert_true(rises[0] + rises[1] >= 3);
    assert_int_equal(plants[0], rises[0]);
    assert_int_equal(plants[1], rises[1]);
}

TEST(each_step_of_a_turn_on_the_spot_raises_one_lift_and_one_plant) {
    steered_begin(THREE_CLIPS);
    check_steps_of_a_turn(true);
    check_steps_of_a_turn(false);
}

/* Takes a knee's next angle, and returns its second difference once it has three. */
static double knee_sharpness(double *angles, int count) {
    gait_quat knee = gait_pose_joint(pose, HERO_RIGHT_SHIN).rotation;
    angles[count % 3] = 2 * atan((double)knee.x / knee.w);
    if (count < 2) return 0;
    return fabs(angles[count % 3] - 2 * angles[(count - 1) % 3] + angles[(count - 2) % 3]);
}

TEST(no_turn_or_change_of_pace_moves_a_knee_much_more_abruptly_than_the_walk_does) {
    steered_begin(THREE_CLIPS);
    double angles[3];
    double own = 0;
    for (int frame = 0; frame <= 30; frame++) {
        assert_ok(gait_pose_sample(pose, gait_pack_clip(pack, 1), frame / 30.0, &failure));
        own = fmax(own, knee_sharpness(angles, frame));
    }
    uint64_t seed = 5;
    steered_character(GAIT_STYLE_BLEND);
    gait_dvec3 wish = along(0, 0);
    for (int frame = 0; frame < 1800; frame++) {
        if (frame % 37 == 0)
            wish =
                along(random_between(&seed, 0, 360), random_between(&seed, 0.3, 1.3) * WALK_SPEED);
        hold(wish, NULL, 1.0 / 30);
        assert_near(knee_sharpness(angles, frame), 0, 1.5 * own);
    }
}

/* The knee of a foot in the air bends at 4 radians a second, and then stops dead. Its bones are
 * equally long, so its flexion is the sine of half its angle. */
TEST(a_knee_under_a_limit_rounds_a_corner_at_that_acceleration_at_any_frame_rate) {
    const double limit = 30;
    steered_begin(THREE_CLIPS);
    for (int rate = 30; rate <= 240; rate *= 2) {
        gait_locks *locks = calloc(1, gait_locks_size(controller->legs));
        double flexions[3] = {0, 0, 0};
        double sharpest = 0;
        for (int frame = 0; frame < rate; frame++) {
            double half = gt_min(0.3 + 2.0 * frame / rate, 0.7);
            assert_ok(gait_pose_sample(pose, gait_pack_clip(pack, 0), 0, &failure));
            /* Nearer the floor, the lock would also lift the foot to keep it from scuffing. */
            gait_transform hips = gait_pose_joint(pose, HERO_HIPS);
            hips.translation.y += 0.3F;
            assert_ok(gait_pose_set_joint(pose, HERO_HIPS, &hips, &failure));
            gait_transform shin = gait_pose_joint(pose, HERO_RIGHT_SHIN);
            shin.rotation = (gait_quat){(float)sin(half), 0, 0, (float)cos(half)};
            assert_ok(gait_pose_set_joint(pose, HERO_RIGHT_SHIN, &shin, &failure));
            gt_locking locking = {
                controller->legs,          locks,
                .heading = gt_quat_yaw(0), .scale = 1,
                .dt = 1.0 / rate,          .warp.knee_acceleration = (float)limit};
            gt_lock_feet(&locking, pose);
            flexions[0] = flexions[1];
            flexions[1] = flexions[2];
            flexions[2] = fabsf(gait_pose_joint(pose, HERO_RIGHT_SHIN).rotation.x);
            if (frame < 2) continue;
            sharpest = fmax(sharpest, fabs(flexions[0] - 2 * flexions[1] + flexions[2]));
        }
        free(locks);
        assert_near(sharpest * rate * rate, limit, 0.1 * limit);
        assert_near(flexions[2], sin(0.7), 1e-3);
    }
}

/* A standing body turns 27 degrees over its feet, which makes a step due. */
TEST(no_foot_takes_a_step_of_its_own_while_the_clips_set_off) {
    steered_begin(THREE_CLIPS);
    for (int sets_off = 0; sets_off < 2; sets_off++) {
        gait_locks *locks = calloc(1, gait_locks_size(controller->legs));
        uint32_t stepped = 0;
        for (int frame = 0; frame < 40; frame++) {
            assert_ok(gait_pose_sample(pose, gait_pack_clip(pack, 0), 0, &failure));
            gt_locking locking = {controller->legs,
                                  locks,
                                  .heading = gt_quat_yaw(DEGREES(fmax(frame - 30, 0) * 3)),
                                  .scale = 1,
                                  .dt = DT,
                                  .planted = 3,
                                  .warp.sets_off = sets_off};
            gt_lock_feet(&locking, pose);
            stepped |= gt_locks_stepping(controller->legs, locks);
        }
        free(locks);
        assert_int_equal(stepped == 0, sets_off);
    }
}

TEST(it_sets_off_into_a_turn_with_the_foot_on_the_outside) {
    steered_begin(THREE_CLIPS);
    for (int left = 0; left < 2; left++) {
        steered_character(GAIT_STYLE_BLEND);
        play(1, NULL);
        hold(along(left ? 90 : -90, WALK_SPEED), NULL, 0.2);
        double right_above_left =
            joint_position(HERO_RIGHT_FOOT).y - joint_position(HERO_LEFT_FOOT).y;
        assert_true((left ? right_above_left : -right_above_left) > 0.01);
    }
}

RUN(CASE(a_runner_that_turns_slowly_does_not_orbit_the_end_of_its_path),
    CASE(at_any_speed_it_passes_near_each_point_of_a_hairpin),
    CASE(no_foot_takes_a_step_of_its_own_while_the_clips_set_off),
    CASE(it_sets_off_into_a_turn_with_the_foot_on_the_outside),
    CASE(matching_plays_an_arc_in_a_turn_that_is_sharper_than_the_arc),
    CASE(a_knee_under_a_limit_rounds_a_corner_at_that_acceleration_at_any_frame_rate),
    CASE(each_step_of_a_turn_on_the_spot_raises_one_lift_and_one_plant),
    CASE(no_turn_or_change_of_pace_moves_a_knee_much_more_abruptly_than_the_walk_does),
    CASE(a_sharp_turn_at_any_moment_neither_crosses_the_legs_nor_kicks_up_a_foot),
    CASE(a_body_that_pivoted_on_a_foot_returns_to_the_actor),
    CASE(it_sets_off_in_any_direction_at_any_speed),
    CASE(it_stops_in_the_distance_of_its_spring_at_any_tick_rate),
    CASE(a_walking_reversal_takes_under_nine_tenths_of_a_second),
    CASE(it_strafes_in_eight_directions_with_or_without_clips_for_them),
    CASE(warping_alone_keeps_a_foot_nearly_planted_in_a_walk_of_any_speed_and_direction),
    CASE(only_the_later_styles_play_transitions_and_matches),
    CASE(changing_style_or_locking_never_pops),
    CASE(a_made_up_strafe_swings_the_hips_round_once_and_no_faster_than_a_turn),
    CASE(it_turns_on_the_spot), CASE(it_follows_a_path_and_stops_on_its_end),
    CASE(bad_orders_are_refused))
