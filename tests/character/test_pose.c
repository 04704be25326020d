/* A character's pose: layers, the root's axes, and clips without a graph. */
#include "support/rig.h"

static gait_pose *expected;

static const gait_pose *sampled(hero_clip clip, double time) {
    assert_ok(gait_pose_sample(expected, rig_hero(clip), time, &failure));
    return expected;
}

static int set_up(void **state __attribute__((unused))) {
    return gait_pose_create(gait_clip_skeleton(rig_hero(HERO_WALK)), NULL, &expected, NULL);
}

static int tear_down(void **state __attribute__((unused))) {
    gait_pose_destroy(expected);
    return 0;
}

static void assert_same_turn(const gait_pose *a, const gait_pose *b, int joint) {
    gait_quat p = gait_pose_joint(a, joint).rotation;
    gait_quat q = gait_pose_joint(b, joint).rotation;
    assert_near(fabsf(p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w), 1, 1e-6);
}

static void play_alone(hero_clip clip) {
    rig_begin(RIG_PLAIN);
    next_play.wrap = GAIT_WRAP_ONCE;
    rig_clip(GAIT_NONE, rig_hero(clip));
    rig_finish();
}

TEST(clips_play_without_a_graph) {
    const gait_clip *clips[] = {rig_hero(HERO_WALK), rig_hero(HERO_RUN)};
    rig_begin(RIG_PLAIN);
    assert_ok(gait_character_of_clips(clips, 2, NULL, GAIT_SYNC_FOOTFALLS, NULL, &rig, &failure));
    assert_near(hero_apart(rig_pose(), sampled(HERO_WALK, 0)), 0, 1e-5);
    assert_near(rig_run(2.25, 99).z, 1.4 * 2.25, 0.02);
    assert_near(hero_apart(rig_pose(), sampled(HERO_WALK, 0.25)), 0, 1e-5);
    assert_ok(gait_character_set_weight(rig, 1, 1, 0, &failure));
    assert_near(rig_run(1.7, 99).z, 1.4 + 2.8, 0.001);
    assert_true(gait_character_block_size(rig, GAIT_BLOCK_HISTORY) == 0);
}

TEST(a_masked_shot_leaves_the_legs_and_the_path_alone) {
    gait_mask *upper;
    assert_ok(gait_mask_create(gait_clip_skeleton(rig_hero(HERO_WALK)), NULL, &upper, &failure));
    assert_ok(gait_mask_set_branch(upper, HERO_CHEST, 1, &failure));
    rig_begin(RIG_PLAIN);
    int top = rig_one_shot(GAIT_NONE);
    rig_clip(top, rig_hero(HERO_WALK));
    next_attach.mask = upper;
    int shot = rig_clip(top, rig_hero(HERO_JUMP));
    rig_finish();
    assert_ok(gait_character_play(rig, shot, GAIT_AUTO, &failure));
    assert_near(rig_run(1, 60).z, 1.4, 0.001);
    assert_same_turn(rig_pose(), sampled(HERO_JUMP, 1), HERO_LEFT_ARM);
    assert_same_turn(rig_pose(), sampled(HERO_WALK, 0), HERO_LEFT_THIGH);
    gait_mask_destroy(upper);
}

TEST(a_clip_added_to_its_reference_is_itself) {
    gait_scene *scene;
    gait_pack *pack;
    gait_build_options additive;
    const gait_clip *clips[] = {rig_hero(HERO_RUN), NULL};
    gait_build_options_init(&additive, sizeof additive);
    additive.additive = 1;
    assert_ok(hero_create(NULL, &scene, &failure));
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    assert_ok(gait_pack_add_clip(pack, scene, HERO_RUN, &additive, &clips[1], &failure));
    rig_begin(RIG_PLAIN);
    int misplaced = rig_clip(GAIT_NONE, clips[1]);
    assert_fails(gait_graph_finish(rig_graph, misplaced, &failure), GAIT_ERROR_ARGUMENT,
                 "must be in a layer that adds");
    assert_ok(gait_character_of_clips(clips, 2, NULL, GAIT_SYNC_TIME, NULL, &rig, &failure));
    assert_ok(gait_character_set_speed(rig, 0, 0, &failure));
    assert_ok(gait_character_set_weight(rig, 1, 1, 0, &failure));
    rig_tick(0.3);
    assert_near(hero_apart(rig_pose(), sampled(HERO_RUN, 0.3)), 0, 0.003);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

TEST(each_axis_is_kept_discarded_or_forwarded) {
    gait_delta apex = hero_path(HERO_JUMP, 1.15);
    for (gait_axis_mode mode = GAIT_AXIS_KEEP; mode <= GAIT_AXIS_FORWARD; mode++) {
        play_alone(HERO_JUMP);
        gait_dvec3 start = hero_joint(rig_pose(), HERO_HIPS);
        assert_ok(gait_character_set_axis(rig, 0, GAIT_AXIS_Z, mode, &failure));
        gait_delta went = rig_run(1.15, 23);
        gait_dvec3 hips = hero_joint(rig_pose(), HERO_HIPS);
        assert_near(went.z, mode == GAIT_AXIS_FORWARD ? apex.z : 0, 0.02);
        assert_near(hips.z - start.z, mode == GAIT_AXIS_KEEP ? apex.z : 0, 0.02);
        assert_near(went.y, 0, 0);
        assert_true(hips.y > start.y + 0.2);
    }
}

TEST(an_axis_changes_while_playing) {
    play_alone(HERO_ARC_LEFT);
    assert_near(rig_tick(0.25).yaw, DEGREES(45) / 4, 0.02);
    assert_ok(gait_character_set_axis(rig, 0, GAIT_AXIS_YAW, GAIT_AXIS_DISCARD, &failure));
    assert_near(rig_tick(0.25).yaw, 0, 0);
    assert_ok(gait_character_set_axis(rig, 0, GAIT_AXIS_YAW, GAIT_AXIS_EXTRACTED, &failure));
    assert_near(rig_tick(0.25).yaw, DEGREES(45) / 4, 0.02);
}

TEST(the_root_can_be_unturned_or_pinned) {
    play_alone(HERO_JUMP);
    gait_dvec3 start = hero_joint(rig_pose(), HERO_HIPS);
    assert_ok(gait_character_zero_root_rotation(rig, 0, true, &failure));
    double went = rig_tick(0.8).z;
    gait_pose_reset(expected);
    assert_same_turn(rig_pose(), expected, HERO_HIPS);
    gait_character_pin_root(rig, true);
    went += rig_tick(0.35).z;
    gait_dvec3 hips = hero_joint(rig_pose(), HERO_HIPS);
    assert_near(hypot(hips.x, hips.z), 0, 0.001);
    assert_near(hips.y, start.y, 0.001);
    assert_near(went + rig_tick(2).z, 1.5, 0.01);
}

TEST(another_skeleton_is_refused) {
    gait_scene *scene = stick_figure();
    gait_pack *pack;
    gait_pose *pose;
    gait_character *mixed;
    add_path(scene, "walk", path_walk, 1);
    assert_ok(gait_pack_build(scene, NULL, NULL, &pack, &failure));
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
    const gait_clip *clips[] = {rig_hero(HERO_WALK), gait_pack_clip(pack, 0)};
    assert_fails(gait_character_of_clips(clips, 2, NULL, GAIT_SYNC_NONE, NULL, &mixed, &failure),
                 GAIT_ERROR_ARGUMENT, "node 1 (player): its clip or mask is of another skeleton");
    play_alone(HERO_WALK);
    assert_fails(gait_character_pose(rig, pose, &failure), GAIT_ERROR_ARGUMENT, "another skeleton");
    gait_pose_destroy(pose);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

#define POSED(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
TEST(a_shot_that_is_fired_again_does_not_pop) {
    rig_begin(RIG_PLAIN);
    int top = rig_one_shot(GAIT_NONE);
    rig_clip(top, rig_hero(HERO_IDLE));
    next_play.wrap = GAIT_WRAP_ONCE;
    int shot = rig_clip(top, rig_hero(HERO_JUMP));
    rig_finish();
    gait_dvec3 before[HERO_NODES];
    double fastest[2] = {0, 0};
    for (int tick = 0; tick < 32; tick++) {
        if (tick % 30 == 0) assert_ok(gait_character_play(rig, shot, GAIT_AUTO, &failure));
        rig_tick(1.0 / 60);
        const gait_pose *now = rig_pose();
        for (int joint = 0; joint < HERO_NODES; joint++) {
            gait_dvec3 at = hero_joint(now, joint);
            if (tick > 0)
                fastest[tick / 30] =
                    fmax(fastest[tick / 30], hypot(at.y - before[joint].y, at.z - before[joint].z));
            before[joint] = at;
        }
    }
    assert_true(fastest[1] < 1.2 * fastest[0]);
}

RUN(POSED(a_shot_that_is_fired_again_does_not_pop), POSED(clips_play_without_a_graph),
    POSED(a_masked_shot_leaves_the_legs_and_the_path_alone),
    POSED(a_clip_added_to_its_reference_is_itself), CASE(each_axis_is_kept_discarded_or_forwarded),
    CASE(an_axis_changes_while_playing), POSED(the_root_can_be_unturned_or_pinned),
    CASE(another_skeleton_is_refused))
