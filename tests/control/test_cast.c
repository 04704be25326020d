/* Casting: the demo character's clips, with their names hidden, get the roles that they were made
 * for (hero.h). */
#include "control/steered.h"
#include "support/heap.h"

static gait_part part_of(hero_clip clip, gait_role role) {
    gait_part part;
    gait_part_init(&part, sizeof part);
    for (int i = 0; gait_controller_part(controller, i, &part); i++)
        if (clip_of(part.clip) == clip && part.role == role) return part;
    return (gait_part){.role = GAIT_ROLE_NONE};
}

#define assert_cast(clip, as) assert_int_equal(part_of(clip, as).role, as)

TEST(clips_are_cast_by_their_motion_whether_they_travel_or_not) {
    static const gait_role roles[HERO_CLIPS] = {GAIT_ROLE_IDLE,   GAIT_ROLE_CYCLE,  GAIT_ROLE_CYCLE,
                                                GAIT_ROLE_CYCLE,  GAIT_ROLE_CYCLE,  GAIT_ROLE_CYCLE,
                                                GAIT_ROLE_TRAVEL, GAIT_ROLE_TRAVEL, GAIT_ROLE_START,
                                                GAIT_ROLE_STOP,   GAIT_ROLE_PIVOT,  GAIT_ROLE_JUMP};
    for (int first = 0; first <= HERO_IN_PLACE; first += HERO_IN_PLACE) {
        steered_pack(ALL_CLIPS, first);
        assert_ok(gait_controller_create(pack, NULL, NULL, &controller, &failure));
        assert_int_equal(gait_controller_part_count(controller), HERO_CLIPS);
        for (hero_clip clip = 0; clip < HERO_CLIPS; clip++)
            assert_cast(clip, roles[clip]);
        assert_near(gait_controller_walk_speed(controller), WALK_SPEED, 0.03);
        assert_near(gait_controller_run_speed(controller), RUN_SPEED, 0.1);
        assert_near(part_of(HERO_STRAFE_LEFT, GAIT_ROLE_CYCLE).direction, PI / 2, 0.02);
        assert_near(fabs(part_of(HERO_PLANT, GAIT_ROLE_PIVOT).yaw), PI, 0.2);
        assert_near(part_of(HERO_JUMP, GAIT_ROLE_JUMP).from, 0.9, 0.07);
        assert_near(part_of(HERO_JUMP, GAIT_ROLE_JUMP).to, 1.4, 0.07);
    }
}

TEST(a_walk_or_a_run_alone_is_enough_and_stands_as_the_rest_pose_does) {
    static const int joints[] = {HERO_HIPS, HERO_LEFT_FOOT, HERO_RIGHT_FOOT, HERO_LEFT_TOE};
    for (hero_clip clip = HERO_WALK; clip <= HERO_RUN; clip++) {
        steered_begin(1U << clip);
        steered_character(GAIT_STYLE_AUTO);
        hold(along(0, WALK_SPEED), NULL, 2);
        assert_near(apart(travel_in_a_second(), along(0, WALK_SPEED)), 0, 0.06);
        hold(along(0, 0), NULL, 3);
        assert_near(apart(travel_in_a_second(), along(0, 0)), 0, 1e-3);
        assert_near(joint_position(HERO_LEFT_HAND).z, joint_position(HERO_RIGHT_HAND).z, 0.05);
        gait_dvec3 standing[4];
        for (int i = 0; i < 4; i++)
            standing[i] = joint_position(joints[i]);
        gait_pose_reset(pose);
        for (int i = 0; i < 4; i++) {
            assert_near(standing[i].y, joint_position(joints[i]).y, 0.025);
            assert_near(apart(standing[i], joint_position(joints[i])), 0, 0.07);
        }
    }
}

/* A capture: the walk for five seconds, from somewhere else in the scene and askew. */
static gait_status perform_capture(void *walk, int frame, gait_pose *into, gait_delta *actor,
                                   gait_error *error) {
    double time = frame / 30.0;
    *actor = gait_delta_then((gait_delta){3, 0, -2, 1}, (gait_delta){.z = WALK_SPEED * time});
    return gait_pose_sample(into, walk, fmod(time + 0.3, 1), error);
}

/* Makes a pack of the idle and a capture, which is performed with the walk. */
static void pack_capture(gait_status (*perform)(void *, int, gait_pose *, gait_delta *,
                                                gait_error *)) {
    steered_pack(1 << HERO_WALK, 0);
    gait_scene *scene;
    int capture;
    assert_ok(hero_create(NULL, &scene, &failure));
    gait_performer performer = {perform, (void *)gait_pack_clip(pack, 0)};
    assert_ok(gait_record(scene, gait_pack_skeleton(pack), "B", 3.4, 103, &performer, &capture,
                          &failure));
    steered_pack(1 << HERO_IDLE, 0);
    assert_ok(gait_pack_add_clip(pack, scene, capture, NULL, NULL, &failure));
    gait_scene_destroy(scene);
    assert_false(gait_clip_loops(gait_pack_clip(pack, 1)));
}

TEST(a_cycle_is_cut_from_a_capture_that_does_not_loop) {
    pack_capture(perform_capture);
    assert_ok(gait_controller_create(pack, NULL, NULL, &controller, &failure));
    gait_part cycle = part_of(HERO_WALK, GAIT_ROLE_CYCLE);
    assert_near(cycle.to - cycle.from, 1, 0.04);
    assert_near(cycle.speed, WALK_SPEED, 0.03);
    steered_character(GAIT_STYLE_BLEND);
    hold(along(0, WALK_SPEED), NULL, 2);
    assert_near(apart(travel_in_a_second(), along(0, WALK_SPEED)), 0, 0.03);
}

/* The body goes a tenth faster than the feet carry it. */
static gait_status perform_creeping(void *walk, int frame, gait_pose *into, gait_delta *actor,
                                    gait_error *error) {
    *actor = (gait_delta){.z = 1.1 * WALK_SPEED * frame / 30};
    return gait_pose_sample(into, walk, fmod(frame / 30.0 + 0.3, 1), error);
}

TEST(a_capture_whose_feet_creep_plays_at_the_rate_that_holds_them) {
    pack_capture(perform_creeping);
    assert_ok(gait_controller_create(pack, NULL, NULL, &controller, &failure));
    steered_character(GAIT_STYLE_BLEND);
    assert_ok(gait_character_lock_feet(hero, false, &failure));
    hold(along(0, WALK_SPEED), NULL, 2);
    gait_dvec3 before = joint_position(HERO_LEFT_TOE);
    /* At the walk's own rate, the foot is in the same place of its stride every second. */
    for (int second = 1; second <= 5; second++) {
        play(1, NULL);
        assert_near(joint_position(HERO_LEFT_TOE).z - before.z, second * WALK_SPEED, 0.1);
    }
}

/* It pitches forward from the hips until it lies flat, and skids on. */
static gait_status perform_fall(void *walk, int frame, gait_pose *into, gait_delta *actor,
                                gait_error *error) {
    *actor = (gait_delta){.z = frame / 30.0};
    gait_status status = gait_pose_sample(into, walk, 0, error);
    double fallen = fmin(frame / 30.0, 1);
    gait_transform hips = gait_pose_joint(into, HERO_HIPS);
    hips.translation.y *= (float)(1 - 0.85 * fallen);
    hips.rotation = (gait_quat){(float)sin(fallen * PI / 4), 0, 0, (float)cos(fallen * PI / 4)};
    return status == GAIT_OK ? gait_pose_set_joint(into, HERO_HIPS, &hips, error) : status;
}

TEST(a_fall_is_not_suggested_as_a_cycle) {
    pack_capture(perform_fall);
    assert_fails(gait_controller_create(pack, NULL, NULL, &controller, &failure),
                 GAIT_ERROR_NOT_FOUND, "as a fall does");
}

TEST(a_pack_keeps_overruled_roles) {
    steered_pack(THREE_CLIPS | 1 << HERO_JUMP, 0);
    assert_ok(gait_pack_set_role(pack, gait_pack_clip(pack, 1), GAIT_ROLE_NONE, &failure));
    assert_ok(gait_pack_set_role(pack, gait_pack_clip(pack, 2), GAIT_ROLE_NONE, &failure));
    assert_ok(gait_pack_set_role(pack, gait_pack_clip(pack, 1), GAIT_ROLE_AUTO, &failure));
    assert_ok(gait_pack_set_role(pack, gait_pack_clip(pack, 3), GAIT_ROLE_IDLE, &failure));
    size_t size = gait_pack_size(pack);
    void *bytes = malloc(size);
    assert_ok(gait_pack_save(pack, bytes, size, &failure));
    steered_end();
    assert_ok(gait_pack_load(bytes, size, NULL, &pack, &failure));
    assert_ok(gait_controller_create(pack, NULL, NULL, &controller, &failure));
    assert_true(part_of(HERO_JUMP, GAIT_ROLE_IDLE).overruled);
    assert_cast(HERO_WALK, GAIT_ROLE_CYCLE);
    assert_near(gait_controller_run_speed(controller), WALK_SPEED, 0.01);
    steered_end();
    free(bytes);
}

TEST(a_pack_that_cannot_walk_says_why) {
    steered_pack(0, 0);
    assert_fails(gait_controller_create(pack, NULL, NULL, &controller, &failure),
                 GAIT_ERROR_NOT_FOUND, "none of the clips travels");
    steered_pack(1 << HERO_IDLE | 1 << HERO_JUMP, 0);
    assert_fails(gait_controller_create(pack, NULL, NULL, &controller, &failure),
                 GAIT_ERROR_NOT_FOUND, "no whole stride");
    assert_ok(gait_pack_set_role(pack, gait_pack_clip(pack, 0), GAIT_ROLE_CYCLE, &failure));
    assert_fails(gait_controller_create(pack, NULL, NULL, &controller, &failure), GAIT_ERROR_DATA,
                 "does not travel");
    assert_fails(gait_pack_set_role(pack, NULL, GAIT_ROLE_IDLE, &failure), GAIT_ERROR_ARGUMENT,
                 "clips");
    assert_fails(gait_pack_set_role(pack, gait_pack_clip(pack, 0), (gait_role)10, &failure),
                 GAIT_ERROR_ARGUMENT, "not a role");
}

/* Whatever role a clip is given, the character still gets where it is sent. */
TEST(any_overrule_is_safe_to_play) {
    static const hero_clip victims[] = {HERO_IDLE, HERO_RUN, HERO_JUMP};
    for (int victim = 0; victim < 3; victim++) {
        steered_pack(1 << HERO_WALK | 1 << victims[victim], 0);
        for (gait_role role = GAIT_ROLE_START; role <= GAIT_ROLE_TRAVEL; role++) {
            assert_ok(gait_pack_set_role(pack, gait_pack_clip(pack, victim > 0), role, &failure));
            gait_character_destroy(hero);
            hero = NULL;
            gait_controller_destroy(controller);
            assert_ok(gait_controller_create(pack, NULL, NULL, &controller, &failure));
            steered_character(GAIT_STYLE_MATCHING);
            assert_ok(gait_character_jump(hero, 0.3, &failure));
            hold(along(0, 0), &(gait_dvec3){1, 0, 0}, 1);
            hold(along(90, RUN_SPEED), NULL, 1);
            hold(along(0, 0), NULL, 1);
            hold(along(270, WALK_SPEED), NULL, 2);
            assert_near(apart(travel_in_a_second(), along(270, WALK_SPEED)), 0, 0.15);
        }
    }
}

static gait_status create_and_destroy(const gait_allocator *allocator, void *context) {
    gait_controller *made;
    gait_status status = gait_controller_create(context, NULL, allocator, &made, &failure);
    gait_controller_destroy(made);
    return status;
}

TEST(creation_survives_running_out_of_memory) {
    steered_pack(1 << HERO_WALK | 1 << HERO_ARC_LEFT, 0);
    assert_survives_no_memory(create_and_destroy, pack);
}

RUN(CASE(a_capture_whose_feet_creep_plays_at_the_rate_that_holds_them),
    CASE(a_fall_is_not_suggested_as_a_cycle),
    CASE(clips_are_cast_by_their_motion_whether_they_travel_or_not),
    CASE(a_walk_or_a_run_alone_is_enough_and_stands_as_the_rest_pose_does),
    CASE(a_cycle_is_cut_from_a_capture_that_does_not_loop), CASE(a_pack_keeps_overruled_roles),
    CASE(a_pack_that_cannot_walk_says_why), CASE(any_overrule_is_safe_to_play),
    CASE(creation_survives_running_out_of_memory))
