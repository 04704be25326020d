/* Stride and orientation warping of the demo character's walk, which goes at 1.4 m/s. */
#include "support/rig_legs.h"

static gait_pose *walk_at(double time) {
    gait_pose *pose;
    assert_ok(gait_pose_create(gait_clip_skeleton(rig_hero(HERO_WALK)), NULL, &pose, &failure));
    assert_ok(gait_pose_sample(pose, rig_hero(HERO_WALK), time, &failure));
    return pose;
}

static gait_dvec3 warped_toe(const gait_legs *legs, double time, double ratio) {
    gait_pose *pose = walk_at(time);
    assert_ok(gait_legs_warp_stride(legs, 0, ratio, pose, &failure));
    gait_dvec3 toe = hero_joint(pose, HERO_LEFT_TOE);
    gait_pose_destroy(pose);
    return toe;
}

TEST(a_planted_foot_goes_back_at_the_warped_speed) {
    const gait_legs *legs = rig_legs();
    const double ratios[] = {0, 0.5, 1, 1.3};
    for (int i = 0; i < 4; i++) {
        gait_dvec3 from = warped_toe(legs, 0.2, ratios[i]);
        assert_place(warped_toe(legs, 0.5, ratios[i]), from.x, from.y,
                     from.z - 0.3 * 1.4 * ratios[i], 0.002);
    }
}

TEST(the_legs_turn_and_the_chest_does_not) {
    gait_pose *plain = walk_at(0.1);
    gait_pose *pose = walk_at(0.1);
    assert_ok(gait_legs_warp_orientation(rig_legs(), DEGREES(60), pose, &failure));
    for (int joint = HERO_LEFT_THIGH; joint <= HERO_LEFT_TOE_TIP; joint++) {
        gait_dvec3 turned = world_carry((gait_delta){.yaw = DEGREES(60)}, hero_joint(plain, joint));
        assert_near(world_gap(hero_joint(pose, joint), turned), 0, 1e-5);
    }
    gait_dvec3 left = hero_joint(plain, HERO_LEFT_ARM);
    gait_dvec3 right = hero_joint(plain, HERO_RIGHT_ARM);
    gait_dvec3 at = hero_joint(pose, HERO_RIGHT_ARM);
    assert_place(hero_joint(pose, HERO_LEFT_ARM), at.x + left.x - right.x, at.y + left.y - right.y,
                 at.z + left.z - right.z, 0.001);
    gait_pose_destroy(plain);
    gait_pose_destroy(pose);
}

TEST(the_hips_make_what_would_wring_the_waist) {
    gait_pose *plain = walk_at(0.1);
    gait_pose *pose = walk_at(0.1);
    assert_ok(gait_legs_warp_orientation(rig_legs(), DEGREES(90), pose, &failure));
    gait_dvec3 hip = hero_joint(plain, HERO_LEFT_THIGH);
    gait_dvec3 other = hero_joint(plain, HERO_RIGHT_THIGH);
    gait_dvec3 across =
        world_carry((gait_delta){.yaw = DEGREES(60)},
                    (gait_dvec3){other.x - hip.x, other.y - hip.y, other.z - hip.z});
    gait_dvec3 at = hero_joint(pose, HERO_LEFT_THIGH);
    assert_place(hero_joint(pose, HERO_RIGHT_THIGH), at.x + across.x, at.y + across.y,
                 at.z + across.z, 1e-5);
    for (int joint = HERO_LEFT_THIGH; joint <= HERO_LEFT_TOE_TIP; joint++) {
        gait_dvec3 was = hero_joint(plain, joint);
        assert_place(hero_joint(pose, joint), at.x + was.z - hip.z, was.y, at.z - was.x + hip.x,
                     1e-5);
    }
    gait_pose_destroy(plain);
    gait_pose_destroy(pose);
}

static void start(hero_clip clip, const gait_leg_warp_options *options) {
    rig_begin(RIG_PLAIN);
    rig_clip(GAIT_NONE, rig_hero(clip));
    assert_ok(gait_graph_add_leg_warp(rig_graph, rig_legs(), options, NULL, &failure));
    rig_finish();
}

/* How far the left toe slides in 0.3 s on the ground, with no lock. */
static double slide(void) {
    gait_dvec3 from = {0};
    gait_dvec3 toe = {0};
    for (int tick = 1; tick <= 90; tick++) {
        rig_tick(1.0 / 60);
        toe = rig_joint(rig_pose(), HERO_LEFT_TOE);
        if (tick == 72) from = toe;
    }
    return flat_gap(from, toe);
}

TEST(the_node_follows_the_actor) {
    const double velocities[][2] = {{0, 0.8}, {0, 1.8}, {1, 1}, {-1, 0.2}};
    for (int i = 0; i < 4; i++) {
        start(HERO_WALK, NULL);
        rig_drive(velocities[i][0], 0, velocities[i][1]);
        /* At the last angle the hips twist, and the swing of the pelvis turns less than the legs.
         */
        assert_near(slide(), 0, i < 3 ? 0.002 : 0.007);
    }
}

TEST(the_node_keeps_to_its_limits) {
    gait_leg_warp_options options;
    gait_leg_warp_options_init(&options, sizeof options);
    start(HERO_WALK, &options);
    rig_drive(0, 0, 0);
    assert_near(slide(), 0.3 * 1.4 * options.min_stride, 0.002);
    options.max_yaw = 0;
    start(HERO_WALK, &options);
    rig_drive(0.5, 0, 1);
    assert_near(slide(), 0.3 * 0.5, 0.002);
    rig_begin(RIG_PLAIN);
    options.max_stride = 0.5;
    assert_fails(gait_graph_add_leg_warp(rig_graph, rig_legs(), &options, NULL, &failure),
                 GAIT_ERROR_ARGUMENT, "max_stride");
}

TEST(the_node_leaves_root_motion_and_standing_alone) {
    const hero_clip clips[] = {HERO_ARC_LEFT, HERO_IDLE};
    gait_pose *plain = walk_at(0);
    for (int i = 0; i < 2; i++) {
        start(clips[i], NULL);
        if (clips[i] == HERO_IDLE) rig_drive(1, 0, 0);
        slide();
        assert_ok(
            gait_pose_sample(plain, rig_hero(clips[i]), gait_character_time(rig, 0), &failure));
        assert_near(hero_apart(rig_pose(), plain), 0, 1e-4);
    }
    gait_pose_destroy(plain);
}

RUN(CASE(a_planted_foot_goes_back_at_the_warped_speed), CASE(the_legs_turn_and_the_chest_does_not),
    CASE(the_hips_make_what_would_wring_the_waist), CASE(the_node_follows_the_actor),
    CASE(the_node_keeps_to_its_limits), CASE(the_node_leaves_root_motion_and_standing_alone))
