/* Clips whose motion leaves their role open, so that their names settle it. */
#include "control/edited_clips.h"
#include "support/paths.h"

#include <stddef.h>

/* Adds the jump on the spot from its apex on, and returns the new animation. */
static int add_landing(const char *name) {
    enum { APEX_KEY = 69 };
    int landing;
    assert_ok(gait_scene_add_animation(scene, name, &landing, &failure));
    for (int node = 0; node < HERO_NODES; node++)
        for (int rotates = 0; rotates < 2; rotates++) {
            gait_track track;
            gait_track_init(&track, sizeof track);
            if (!gait_scene_track(scene, HERO_IN_PLACE + HERO_JUMP, node, (gait_property)rotates,
                                  &track))
                continue;
            track.count -= APEX_KEY;
            track.values += (ptrdiff_t)APEX_KEY * (3 + rotates);
            assert_ok(gait_scene_set_track(scene, landing, &track, &failure));
        }
    return landing;
}

TEST(the_landing_of_a_split_jump_gives_the_flight_and_the_landing) {
    begin_scene();
    finish_scene(HERO_WALK, add_landing("C_Land"));
    play(1, NULL);
    double standing = joint_position(HERO_HIPS).y;
    assert_ok(gait_character_jump(hero, 0.45, &failure));
    play(0.4, NULL);
    assert_true(doing().airborne);
    assert_int_equal(doing().role, GAIT_ROLE_JUMP);
    play(0.22, NULL);
    assert_true(doing().airborne);
    assert_near(joint_position(HERO_HIPS).y, standing + position().y, 0.12);
    play(0.2, NULL);
    assert_false(doing().airborne);
    assert_true(joint_position(HERO_HIPS).y < standing - 0.05);
    play(1, NULL);
    assert_int_equal(doing().role, GAIT_ROLE_IDLE);

    begin_scene();
    finish_scene(HERO_WALK, add_landing("C_Knocked"));
    assert_ok(gait_character_jump(hero, 0.45, &failure));
    play(0.4, NULL);
    assert_int_not_equal(doing().role, GAIT_ROLE_JUMP);
    steered_end();
}

TEST(among_clips_with_telling_names_a_flying_kick_is_no_jump) {
    for (int kicks = 0; kicks < 2; kicks++) {
        begin_scene();
        assert_ok(gait_scene_rename_animation(scene, HERO_JUMP, kicks ? "kick" : "leap", &failure));
        finish_named_scene(HERO_JUMP);
        assert_int_equal(gait_controller_part_count(controller), kicks ? 3 : 4);
    }
    steered_end();
}

/* Adds a loop of one pose, with the left knee raised. */
static int add_air_pose(const char *name) {
    int clip;
    assert_ok(gait_scene_add_animation(scene, name, &clip, &failure));
    set_keys(scene, clip, HERO_LEFT_THIGH, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR,
             (const float[]){0, 0.5F}, (const float[]){-0.6F, 0, 0, 0.8F, -0.6F, 0, 0, 0.8F}, 2);
    return clip;
}

TEST(a_pose_that_is_named_as_a_jump_is_held_in_the_air_and_left_on_landing) {
    begin_scene();
    finish_named_scene(add_air_pose("Jump"));
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
    steered_character(GAIT_STYLE_BLEND);
    play(1, NULL);
    double standing = joint_position(HERO_HIPS).y;
    assert_ok(gait_character_jump(hero, 0.45, &failure));
    play(0.5, NULL);
    assert_near(gait_pose_joint(pose, HERO_LEFT_THIGH).rotation.x, -0.6, 0.02);
    while (doing().airborne)
        play(DT, NULL);
    play(0.1, NULL);
    assert_true(joint_position(HERO_HIPS).y < standing - 0.05);
    assert_int_equal(doing().role, GAIT_ROLE_IDLE);

    begin_scene();
    finish_named_scene(add_air_pose("JumpKick"));
    assert_cast("irw");
}

TEST(an_attack_that_moves_as_a_stop_does_is_told_by_its_name) {
    for (int attacks = 0; attacks < 2; attacks++) {
        begin_scene();
        assert_ok(gait_scene_rename_animation(scene, HERO_STOP, attacks ? "combo" : "s", &failure));
        finish_named_scene(HERO_STOP);
        assert_cast(attacks ? "irw" : "irws");
    }
}

TEST(beside_named_gaits_a_lively_gesture_is_not_played_as_the_idle) {
    begin_scene();
    assert_ok(gait_scene_rename_animation(scene, HERO_IDLE, "clap", &failure));
    float times[17];
    gait_quat turns[17];
    for (int key = 0; key < 17; key++) {
        times[key] = (float)key / 4;
        turns[key] = key % 2 ? (gait_quat){0, 0, 0, 1} : (gait_quat){0, 0, -0.6F, 0.8F};
    }
    set_keys(scene, HERO_IDLE, HERO_LEFT_ARM, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR,
             times, &turns->x, 17);
    finish_named_scene(GAIT_NONE);
    gait_part idle;
    gait_part_init(&idle, sizeof idle);
    assert_true(gait_controller_part(controller, 0, &idle));
    assert_true(idle.from == idle.to);
    steered_end();
}

TEST(an_upright_walk_beats_a_crouch_with_a_shorter_name) {
    const int crouch = HERO_IN_PLACE + HERO_WALK;
    begin_scene();
    raise_hips(crouch, -0.12F);
    assert_ok(gait_scene_rename_animation(scene, crouch, "low walk", &failure));
    assert_ok(gait_scene_rename_animation(scene, HERO_WALK, "upright walk", &failure));
    finish_named_scene(crouch);
    assert_cast("iru");
}

/* Keys a joint of the idle to a rotation and back, slowly enough to be calm. */
static void interrupt_idle(const char *name, int joint, gait_quat turned) {
    assert_ok(gait_scene_rename_animation(scene, HERO_IDLE, name, &failure));
    const gait_quat keys[] = {{0, 0, 0, 1}, turned, {0, 0, 0, 1}};
    set_keys(scene, HERO_IDLE, joint, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR,
             (const float[]){0, 8, 16}, &keys->x, 3);
}

TEST(a_take_that_bows_or_turns_round_and_back_is_not_played_whole_as_the_idle) {
    for (int turns = 0; turns < 2; turns++) {
        begin_scene();
        interrupt_idle("take", turns ? HERO_HIPS : HERO_SPINE,
                       turns ? (gait_quat){0, 0.8F, 0, 0.6F} : (gait_quat){0.6F, 0, 0, 0.8F});
        if (turns) assert_ok(gait_scene_set_looping(scene, HERO_IDLE, GAIT_LOOPING_NO, &failure));
        finish_named_scene(GAIT_NONE);
        gait_part idle;
        gait_part_init(&idle, sizeof idle);
        assert_true(gait_controller_part(controller, 0, &idle));
        assert_true(idle.to - idle.from < 8);
        steered_end();
    }
}

TEST(a_stumble_backwards_is_no_cycle) {
    for (int stumbles = 0; stumbles < 2; stumbles++) {
        begin_scene();
        assert_ok(gait_scene_rename_animation(scene, HERO_WALK_BACK, "back", &failure));
        if (stumbles)
            assert_ok(gait_scene_set_looping(scene, HERO_WALK_BACK, GAIT_LOOPING_NO, &failure));
        finish_named_scene(HERO_WALK_BACK);
        gait_part part;
        gait_part_init(&part, sizeof part);
        bool is_cycle = gait_controller_part(controller, 3, &part) && part.role == GAIT_ROLE_CYCLE;
        assert_int_equal(is_cycle, !stumbles);
        steered_end();
    }
}

RUN(CASE(a_stumble_backwards_is_no_cycle), CASE(an_upright_walk_beats_a_crouch_with_a_shorter_name),
    CASE(a_take_that_bows_or_turns_round_and_back_is_not_played_whole_as_the_idle),
    CASE(the_landing_of_a_split_jump_gives_the_flight_and_the_landing),
    CASE(among_clips_with_telling_names_a_flying_kick_is_no_jump),
    CASE(a_pose_that_is_named_as_a_jump_is_held_in_the_air_and_left_on_landing),
    CASE(an_attack_that_moves_as_a_stop_does_is_told_by_its_name),
    CASE(beside_named_gaits_a_lively_gesture_is_not_played_as_the_idle))
