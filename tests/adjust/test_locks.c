/* Foot locks on the demo character. */
#include "support/rig_legs.h"

#include <stdio.h>

static const double DT = 1.0 / 60;
static const gait_legs *legs;
static gait_locks *locks;
static int left; /* The left leg's index. */

static void start(hero_clip clip) {
    rig_begin(RIG_PLAIN);
    rig_clip(GAIT_NONE, rig_hero(clip));
    locks = rig_finish_locked(legs = rig_legs());
    left = gait_legs_find(legs, HERO_LEFT_FOOT);
}

static bool left_is_locked(void) {
    return gait_locks_locked(locks) >> left & 1;
}

static gait_dvec3 left_toe(void) {
    return rig_joint(rig_pose(), HERO_LEFT_TOE);
}

static gait_place place_at(double x, double y, double z, double yaw) {
    return (gait_place){{x, y, z}, {0, sin(yaw / 2), 0, cos(yaw / 2)}};
}

static void put(gait_place place) {
    assert_ok(gait_mover_set_place(gait_character_mover(rig), place, &failure));
}

/* The most that the left toe moves from its first position while the walk has it planted. */
static double stray_in_a_step(double dt) {
    hero_plant plant;
    assert_true(hero_clip_plant(HERO_WALK, HERO_LEFT, 0, &plant));
    int first = (int)ceil(plant.flat / dt);
    int last = (int)((plant.lift - 0.03) / dt);
    gait_dvec3 home = {0};
    double worst = 0;
    for (int tick = 1; tick <= last; tick++) {
        rig_tick(dt);
        gait_dvec3 toe = left_toe();
        if (tick <= first) home = toe;
        worst = fmax(worst, flat_gap(toe, home));
    }
    return worst;
}

TEST(a_foot_holds_when_the_actor_goes_its_own_way) {
    const double velocities[][2] = {{0, 1}, {0, 1.6}, {0.3, 1.3}};
    const double rates[] = {20, 60, 240};
    for (int i = 0; i < 9; i++) {
        start(HERO_WALK);
        rig_drive(velocities[i / 3][0], 0, velocities[i / 3][1]);
        /* A leg that trails gives a little at the end. */
        assert_near(stray_in_a_step(1 / rates[i % 3]), 0, i / 3 == 1 ? 0.012 : 0.002);
    }
    start(HERO_WALK);
    rig_drive(0, 0, 1);
    assert_ok(gait_locks_hold(legs, locks, GAIT_ALL_LEGS, GAIT_HOLD_RELEASED, INFINITY, &failure));
    assert_true(stray_in_a_step(DT) > 0.15);
}

TEST(it_holds_far_from_the_origin_and_at_any_size) {
    start(HERO_WALK);
    put(place_at(1e7, 0, -1e7, 0));
    assert_ok(gait_mover_set_scale(gait_character_mover(rig), 3, &failure));
    rig_drive(0, 0, 3);
    assert_near(stray_in_a_step(DT), 0, 0.006);
}

TEST(a_clip_that_does_not_slide_is_left_alone) {
    start(HERO_WALK);
    gait_pose *plain;
    assert_ok(gait_pose_create(gait_clip_skeleton(rig_hero(HERO_WALK)), NULL, &plain, &failure));
    for (int tick = 1; tick <= 180; tick++) {
        rig_tick(DT);
        assert_ok(gait_pose_sample(plain, rig_hero(HERO_WALK), tick % 60 * DT, &failure));
        assert_near(hero_apart(rig_pose(), plain), 0, 0.02);
    }
    gait_pose_destroy(plain);
}

TEST(a_foot_holds_its_heading_while_the_actor_turns) {
    start(HERO_IDLE);
    assert_ok(gait_locks_hold(legs, locks, GAIT_ALL_LEGS, GAIT_HOLD_LOCKED, INFINITY, &failure));
    gait_dvec3 toe = left_toe();
    gait_dvec3 heel = rig_joint(rig_pose(), HERO_LEFT_HEEL);
    for (int degrees = 1; degrees <= 25; degrees++) {
        rig_tick(DT);
        put(place_at(0, 0, 0, DEGREES(degrees)));
        assert_near(world_gap(left_toe(), toe), 0, 0.001);
        assert_near(world_gap(rig_joint(rig_pose(), HERO_LEFT_HEEL), heel), 0, 0.001);
    }
}

/* A jump from one clip to another, as motion matching makes: at once, or inertialized. */
TEST(a_planted_foot_moves_under_a_millimetre_across_a_jump) {
    for (int smoothed = 0; smoothed < 2; smoothed++) {
        rig_begin(RIG_INERTIALIZE);
        int top = rig_switch(GAIT_NONE);
        rig_clip(top, rig_hero(HERO_WALK));
        next_play.start = 0.16;
        next_attach.transition = smoothed ? GAIT_TRANSITION_INERTIALIZE : GAIT_TRANSITION_CROSSFADE;
        int arc = rig_clip(top, rig_hero(HERO_ARC_LEFT));
        locks = rig_finish_locked(legs = rig_legs());
        rig_run(0.28, 1);
        gait_dvec3 toe = left_toe();
        assert_ok(gait_character_play(rig, arc, smoothed * 0.2, &failure));
        for (int tick = 0; tick < 10; tick++) {
            rig_tick(DT);
            assert_near(flat_gap(left_toe(), toe), 0, 0.001);
        }
    }
}

TEST(a_foot_holds_through_a_blend) {
    rig_begin(RIG_PLAIN);
    int top = rig_blend(GAIT_NONE, true);
    int walk = rig_clip(top, rig_hero(HERO_WALK));
    int idle = rig_clip(top, rig_hero(HERO_IDLE));
    locks = rig_finish_locked(legs = rig_legs());
    assert_ok(gait_character_set_weight(rig, idle, 0, 0, &failure));
    rig_run(0.15, 1);
    gait_dvec3 toe = left_toe();
    assert_ok(gait_character_set_weight(rig, walk, 0, 0.2, &failure));
    assert_ok(gait_character_set_weight(rig, idle, 1, 0.2, &failure));
    for (int tick = 0; tick < 60; tick++) {
        rig_tick(DT);
        assert_near(flat_gap(left_toe(), toe), 0, 0.001);
    }
}

/* Stands with its feet held by a call, and is pushed 0.2 m along +X. Returns where the toe was. */
static gait_dvec3 stand_pushed(void) {
    start(HERO_IDLE);
    assert_ok(gait_locks_hold(legs, locks, GAIT_ALL_LEGS, GAIT_HOLD_LOCKED, INFINITY, &failure));
    gait_dvec3 toe = left_toe();
    for (int tick = 1; tick <= 60; tick++) {
        put(place_at(fmin(0.005 * tick, 0.2), 0, 0, 0));
        rig_tick(DT);
        assert_near(flat_gap(left_toe(), toe), 0, 0.001);
    }
    toe = left_toe();
    return toe;
}

TEST(release_is_a_smooth_step_at_any_rate) {
    for (int ticks = 4; ticks <= 64; ticks *= 4) {
        gait_dvec3 toe = stand_pushed();
        assert_ok(gait_locks_hold(legs, locks, left, GAIT_HOLD_RELEASED, INFINITY, &failure));
        for (int tick = 1; tick <= ticks; tick++) {
            double s = (double)tick / ticks;
            rig_tick(0.2 / ticks);
            assert_near(left_toe().x - toe.x, 0.2 * s * s * (3 - 2 * s), 0.002);
        }
        assert_int_equal(gait_locks_locked(locks), 1 << (1 - left));
    }
}

TEST(a_foot_is_dragged_rather_than_stretched_to) {
    start(HERO_IDLE);
    assert_ok(gait_locks_hold(legs, locks, GAIT_ALL_LEGS, GAIT_HOLD_LOCKED, INFINITY, &failure));
    const gait_pose *pose = rig_pose();
    double hips = hero_joint(pose, HERO_HIPS).y;
    double toe = hero_joint(pose, HERO_LEFT_TOE).z;
    double tip = hero_joint(pose, HERO_LEFT_TOE_TIP).y;
    double length = world_gap(hero_joint(pose, HERO_LEFT_THIGH), hero_joint(pose, HERO_LEFT_SHIN)) +
                    world_gap(hero_joint(pose, HERO_LEFT_FOOT), hero_joint(pose, HERO_LEFT_SHIN));
    rig_drive(0, 0, 2);
    for (int tick = 0; tick < 60; tick++) {
        rig_tick(DT);
        pose = rig_pose();
        assert_true(world_gap(hero_joint(pose, HERO_LEFT_THIGH), hero_joint(pose, HERO_LEFT_FOOT)) <
                    length);
        assert_true(hero_joint(pose, HERO_HIPS).y > hips - 0.0125 * HERO_HEIGHT - 0.01);
    }
    double trail = toe - hero_joint(pose, HERO_LEFT_TOE).z;
    assert_true(trail > 0.1 * HERO_HEIGHT && trail < 0.25 * HERO_HEIGHT + 0.01);
    /* The heel is up, and the toes are still on the ground. */
    assert_true(hero_joint(pose, HERO_LEFT_HEEL).y > 0.04);
    assert_near(hero_joint(pose, HERO_LEFT_TOE_TIP).y, tip, 0.015);
}

TEST(a_teleport_or_a_reset_lets_go) {
    gait_dvec3 toe = stand_pushed();
    gait_locks_reset(locks);
    assert_place(left_toe(), toe.x + 0.2, toe.y, toe.z, 0.004);
    toe = stand_pushed();
    put(place_at(5, 0, 0, 0));
    assert_place(left_toe(), toe.x + 5, toe.y, toe.z, 0.004);
    assert_true(left_is_locked());
}

TEST(a_platform_carries_the_lock) {
    gait_dvec3 toe = stand_pushed();
    gait_delta platform = {0, 0, 0, 0};
    for (int tick = 1; tick <= 30; tick++) {
        gait_place from = place_at(platform.x, platform.y, platform.z, platform.yaw);
        platform = (gait_delta){2.0 * tick, 0.1 * tick, 0, 0.05 * tick};
        gait_place to = place_at(platform.x, platform.y, platform.z, platform.yaw);
        gait_dvec3 actor = world_carry(platform, (gait_dvec3){0.2, 0, 0});
        rig_tick(DT);
        put(place_at(actor.x, actor.y, actor.z, platform.yaw));
        assert_ok(gait_locks_carry(legs, locks, GAIT_ALL_LEGS, from, to, &failure));
        assert_near(world_gap(left_toe(), world_carry(platform, toe)), 0, 0.001);
    }
}

TEST(a_call_locks_for_its_time) {
    next_legs()->source = GAIT_LOCK_CALLS;
    start(HERO_IDLE);
    assert_ok(gait_locks_hold(legs, locks, left, GAIT_HOLD_LOCKED, 0.5, &failure));
    for (int tick = 1; tick <= 6; tick++) {
        rig_tick(0.125);
        rig_pose();
        assert_int_equal(gait_locks_locked(locks), tick <= 4 ? 1 << left : 0);
    }
}

TEST(markers_lock_over_the_seam) {
    gait_scene *scene;
    gait_pack *pack;
    const gait_clip *walk;
    char name[64];
    assert_ok(hero_create(NULL, &scene, &failure));
    (void)snprintf(name, sizeof name, "unlock:%s", gait_scene_node_name(scene, HERO_LEFT_TOE));
    assert_ok(gait_scene_add_marker(scene, HERO_WALK, name, 0.25, &failure));
    assert_ok(gait_scene_add_marker(scene, HERO_WALK, "lock:nothing", 0.5, &failure));
    assert_ok(gait_scene_add_marker(scene, HERO_WALK, name + 2, 0.75, &failure));
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    assert_ok(gait_pack_add_clip(pack, scene, HERO_WALK, NULL, &walk, &failure));
    next_legs()->source = GAIT_LOCK_MARKERS;
    legs = rig_legs();
    uint32_t bit = 1U << gait_legs_find(legs, HERO_LEFT_FOOT);
    for (int tenth = 0; tenth <= 10; tenth++)
        assert_int_equal(gait_legs_planted_at(legs, walk, tenth / 10.0),
                         tenth < 3 || tenth > 7 ? bit : 0);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

/* What is planted in a blend of the idle and of the jump in mid-air, under a layer of that jump. */
static uint32_t planted_in(double idle, double layer, const gait_mask *mask) {
    gait_mix *mix;
    gait_step step;
    assert_ok(gait_mix_create(3, NULL, &mix, &failure));
    gait_step_init(&step, sizeof step);
    step.time = 1.15;
    for (int i = 0; i < 3; i++) {
        step.clip = rig_hero(i ? HERO_JUMP : HERO_IDLE);
        step.weight = (double[]){idle, 1, layer}[i];
        if (i == 2) {
            step.join = GAIT_JOIN_OVER;
            step.mask = mask;
        }
        assert_ok(gait_mix_add(mix, &step, &failure));
    }
    uint32_t planted = gait_legs_planted(legs, mix);
    gait_mix_destroy(mix);
    return planted;
}

TEST(an_idle_does_not_pin_a_foot_that_a_tenth_of_the_weight_lifts) {
    start(HERO_IDLE);
    assert_int_equal(planted_in(9.5, 0, NULL), 3);
    assert_int_equal(planted_in(8.5, 0, NULL), 0);
    assert_int_equal(planted_in(99, 0.08, NULL), 3);
    assert_int_equal(planted_in(99, 0.1, NULL), 0);
    gait_mask *mask;
    assert_ok(gait_mask_create(gait_clip_skeleton(rig_hero(HERO_IDLE)), NULL, &mask, &failure));
    assert_ok(gait_mask_set_branch(mask, HERO_RIGHT_THIGH, 1, &failure));
    assert_int_equal(planted_in(99, 1, mask), 1 << left);
    gait_mask_destroy(mask);
}

TEST(a_snapshot_replays_to_the_bit) {
    start(HERO_WALK);
    rig_drive(0.2, 0, 1);
    void *saved[2];
    gait_dvec3 toes[2];
    stray_in_a_step(DT);
    for (gait_block block = 0; block < 2; block++) {
        size_t size = gait_character_block_size(rig, block);
        saved[block] = memcpy(test_malloc(size), gait_character_block(rig, block), size);
    }
    for (int run = 0; run < 2; run++) {
        for (gait_block block = 0; block < 2; block++)
            assert_ok(gait_character_restore(rig, block, saved[block],
                                             gait_character_block_size(rig, block), &failure));
        rig_tick(DT);
        toes[run] = left_toe();
        stray_in_a_step(DT);
    }
    assert_memory_equal(&toes[0], &toes[1], sizeof *toes);
    test_free(saved[0]);
    test_free(saved[1]);
}

TEST(bad_input_is_refused) {
    start(HERO_IDLE);
    gait_pose *pose = (gait_pose *)rig_pose();
    gait_footing footing;
    gait_footing_init(&footing, sizeof footing);
    footing.scale = 0;
    assert_fails(gait_lock_feet(legs, locks, &footing, pose, &failure), GAIT_ERROR_ARGUMENT,
                 "scale");
    footing.actor.yaw = NAN;
    assert_fails(gait_lock_feet(legs, locks, &footing, pose, &failure), GAIT_ERROR_ARGUMENT,
                 "not finite");
    assert_fails(gait_locks_hold(legs, locks, GAIT_NONE, GAIT_HOLD_LOCKED, 1, &failure),
                 GAIT_ERROR_ARGUMENT, "no leg -1");
    assert_fails(gait_locks_hold(legs, locks, 0, GAIT_HOLD_LOCKED, NAN, &failure),
                 GAIT_ERROR_ARGUMENT, "seconds");
    assert_fails(gait_locks_carry(legs, locks, 0, place_at(0, 0, 0, 0), (gait_place){0}, &failure),
                 GAIT_ERROR_ARGUMENT, "platform");
    assert_null(gait_character_locks(rig, 0));
}

RUN(CASE(a_foot_holds_when_the_actor_goes_its_own_way),
    CASE(it_holds_far_from_the_origin_and_at_any_size),
    CASE(a_clip_that_does_not_slide_is_left_alone),
    CASE(a_foot_holds_its_heading_while_the_actor_turns),
    CASE(a_planted_foot_moves_under_a_millimetre_across_a_jump), CASE(a_foot_holds_through_a_blend),
    CASE(release_is_a_smooth_step_at_any_rate), CASE(a_foot_is_dragged_rather_than_stretched_to),
    CASE(a_teleport_or_a_reset_lets_go), CASE(a_platform_carries_the_lock),
    CASE(a_call_locks_for_its_time), CASE(markers_lock_over_the_seam),
    CASE(an_idle_does_not_pin_a_foot_that_a_tenth_of_the_weight_lifts),
    CASE(a_snapshot_replays_to_the_bit), CASE(bad_input_is_refused))
