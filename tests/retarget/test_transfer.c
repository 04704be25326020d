/* Retargets the demo character's clips, whose footfalls are known in closed form, to other builds.
 */
#include "builds.h"
#include "scene/scene.h"
#include "support/heap.h"

#include <gait/retarget.h>

#include <stdio.h>

static double distance(gait_dvec3 a, gait_dvec3 b) {
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

static double bone_length(const gait_scene *scene, int clip, int node, double time) {
    return distance(world_place(scene, clip, node, time), world_place(scene, clip, node + 1, time));
}

static gait_dvec3 bone_direction(const gait_scene *scene, int clip, int node, double time) {
    gait_dvec3 a = world_place(scene, clip, node, time);
    gait_dvec3 b = world_place(scene, clip, node + 1, time);
    double length = distance(a, b);
    return (gait_dvec3){(b.x - a.x) / length, (b.y - a.y) / length, (b.z - a.z) / length};
}

static double leg_ratio(build how) {
    double thigh = bone_length(hero(), HERO_WALK, HERO_LEFT_THIGH, 0);
    double shin = bone_length(hero(), HERO_WALK, HERO_LEFT_SHIN, 0);
    return (thigh * (1 + how.thigh) + shin * (1 + how.shin)) / (thigh + shin);
}

/* Wherever the demo's whole foot is still, the build's is too, at the height at which it rests. */
static void assert_feet_planted(const gait_scene *scene, build how, hero_clip clip) {
    hero_plant plant;
    int checked = 0;
    for (int i = 0; hero_clip_plant(clip, HERO_LEFT, i, &plant); i++) {
        double from = fmax(plant.flat, 0);
        double to = fmin(plant.roll, hero_clip_facts(clip).duration);
        if (to <= from) continue;
        for (int node = HERO_LEFT_FOOT; node <= HERO_LEFT_TOE; node += 2) {
            gait_dvec3 first = world_place(scene, (int)clip, node, from);
            assert_place(world_place(scene, (int)clip, node, to), first.x,
                         built_position(how, node).y, first.z, 0.006);
        }
        checked++;
    }
    assert_true(checked > 0);
}

TEST(planted_feet_stay_on_the_floor_on_other_legs) {
    gait_scene *scene = built(STOCKY);
    assert_ok(gait_scene_merge(scene, hero(), &failure));
    for (hero_clip clip = HERO_IDLE; clip < HERO_CLIPS; clip++)
        if (clip != HERO_RUN) assert_feet_planted(scene, STOCKY, clip);
    gait_scene_destroy(scene);
}

TEST(travel_scales_with_the_legs_and_a_loop_stays_closed) {
    gait_scene *scene = built(STOCKY);
    assert_ok(gait_scene_merge(scene, hero(), &failure));
    for (int node = HERO_HIPS; node < HERO_NODES; node++) {
        gait_dvec3 start = world_place(scene, HERO_WALK, node, 0);
        assert_place(world_place(scene, HERO_WALK, node, 1), start.x, start.y,
                     start.z + 1.4 * leg_ratio(STOCKY), 1e-3);
    }
    gait_scene_destroy(scene);
}

TEST(a_jump_keeps_its_shape) {
    gait_scene *scene = built(STOCKY);
    assert_ok(gait_scene_merge(scene, hero(), &failure));
    double rise = world_place(hero(), HERO_JUMP, HERO_HIPS, 1.15).y -
                  world_place(hero(), HERO_JUMP, HERO_HIPS, 0).y;
    assert_near(world_place(scene, HERO_JUMP, HERO_HIPS, 1.15).y -
                    world_place(scene, HERO_JUMP, HERO_HIPS, 0).y,
                rise * leg_ratio(STOCKY), 0.015);
    gait_scene_destroy(scene);
}

TEST(arms_point_as_the_source_whatever_their_rest) {
    build how = STOCKY;
    how.arm_droop = 0.7F;
    gait_scene *scene = built(how);
    assert_ok(gait_scene_merge(scene, hero(), &failure));
    const int bones[] = {HERO_LEFT_ARM, HERO_LEFT_FOREARM, HERO_RIGHT_ARM, HERO_RIGHT_FOREARM};
    for (int i = 0; i < 4; i++) {
        gait_dvec3 wanted = bone_direction(hero(), HERO_RUN, bones[i], 0.2);
        assert_place(bone_direction(scene, HERO_RUN, bones[i], 0.2), wanted.x, wanted.y, wanted.z,
                     1e-3);
    }
    gait_scene_destroy(scene);
}

TEST(a_joint_halfway_along_a_forearm_takes_half_of_the_hands_twist) {
    gait_vec3 bone = gait_scene_node_rest(hero(), HERO_LEFT_HAND)->translation;
    double length = distance((gait_dvec3){bone.x, bone.y, bone.z}, (gait_dvec3){0, 0, 0});
    gait_dvec3 axis = {bone.x / length, bone.y / length, bone.z / length};
    gait_scene *source = hero_copy();
    hold_turned(source, HERO_LEFT_HAND, axis, 1.2);
    gait_scene *scene = built(STOCKY);
    add_joint(scene, HERO_LEFT_FOREARM, (gait_vec3){bone.x / 2, bone.y / 2, bone.z / 2});
    assert_ok(gait_scene_merge(scene, source, &failure));
    gait_track track;
    gait_track_init(&track, sizeof track);
    assert_true(gait_scene_track(scene, HERO_WALK, HERO_NODES, GAIT_PROPERTY_ROTATION, &track));
    assert_place(((gait_dvec3){track.values[0], track.values[1], track.values[2]}),
                 axis.x * sin(0.3), axis.y * sin(0.3), axis.z * sin(0.3), 0.01);
    gait_scene_destroy(scene);
    gait_scene_destroy(source);
}

TEST(fingers_that_would_reach_under_the_floor_stay_above_it) {
    const build squat = {.thigh = -0.7F, .shin = -0.7F, .arm_droop = -1.2F, .is_nameless = true};
    gait_scene *scene = built(squat);
    const int hands[] = {HERO_LEFT_HAND, HERO_RIGHT_HAND};
    for (int i = 0; i < 6; i++) {
        gait_vec3 bone = gait_scene_node_rest(hero(), hands[i / 3])->translation;
        gait_vec3 step = {0.75F * bone.x, 0.75F * bone.y, 0.02F * (float)(i % 3 - 1)};
        add_joint(scene, add_joint(scene, hands[i / 3], step), step);
    }
    assert_ok(gait_scene_merge(scene, hero(), &failure));
    int reaching = 0;
    for (int i = 0; i < 10; i++) {
        double finger = 1.5 * bone_length(scene, HERO_WALK, HERO_LEFT_FOREARM, 0);
        double unbent = world_place(scene, HERO_WALK, HERO_LEFT_HAND, i / 10.0).y +
                        finger * bone_direction(scene, HERO_WALK, HERO_LEFT_FOREARM, i / 10.0).y;
        reaching += unbent < -0.02;
        assert_true(world_place(scene, HERO_WALK, HERO_NODES + 3, i / 10.0).y > -0.01);
    }
    assert_true(reaching > 0);
    gait_scene_destroy(scene);
}

static double hip_tilt(const gait_scene *scene, double time) {
    return world_place(scene, HERO_WALK, HERO_LEFT_THIGH, time).y -
           world_place(scene, HERO_WALK, HERO_RIGHT_THIGH, time).y;
}

TEST(wide_hips_follow_the_hip_joints_and_not_a_pelvis_that_is_askew) {
    gait_scene *source = hero_copy();
    gait_vec3 hip = gait_scene_node_rest(source, HERO_LEFT_THIGH)->translation;
    gait_track track;
    gait_track_init(&track, sizeof track);
    track.node = HERO_LEFT_THIGH;
    track.count = 1;
    track.times = (const float[]){0};
    track.values = (const float[]){hip.x, hip.y + 0.02F, hip.z};
    assert_ok(gait_scene_set_track(source, HERO_WALK, &track, &failure));
    gait_scene *scene = built(STOCKY);
    assert_ok(gait_scene_merge(scene, source, &failure));
    assert_near(hip_tilt(scene, 0.2), hip_tilt(source, 0.2) * leg_ratio(STOCKY), 0.002);
    gait_scene_destroy(scene);
    gait_scene_destroy(source);
}

TEST(feet_that_hang_from_the_root_stay_on_their_shins) {
    build how = STOCKY;
    how.has_loose_feet = true;
    gait_scene *scene = built(how);
    assert_ok(gait_scene_merge(scene, hero(), &failure));
    assert_feet_planted(scene, how, HERO_WALK);
    double shin = bone_length(hero(), HERO_WALK, HERO_LEFT_SHIN, 0) * (1 + how.shin);
    for (int i = 0; i < 10; i++)
        assert_near(bone_length(scene, HERO_WALK, HERO_LEFT_SHIN, i / 10.0), shin, 1e-3);
    gait_scene_destroy(scene);
}

TEST(a_capture_far_away_on_a_raised_floor_comes_home) {
    gait_scene *capture = hero_copy();
    gait_track track;
    gait_track_init(&track, sizeof track);
    track.node = HERO_ARMATURE;
    track.count = 1;
    track.times = (const float[]){0};
    track.values = (const float[]){5, 0.7F, -3};
    assert_ok(gait_scene_set_track(capture, HERO_WALK, &track, &failure));
    gait_scene *scene = built(STOCKY);
    assert_ok(gait_scene_merge(scene, capture, &failure));
    assert_feet_planted(scene, STOCKY, HERO_WALK);
    gait_dvec3 hips = world_place(scene, HERO_WALK, HERO_HIPS, 0);
    assert_near(hypot(hips.x, hips.z), 0, 0.05);
    gait_scene_destroy(scene);
    gait_scene_destroy(capture);
}

TEST(a_capture_that_comes_home_faces_as_the_rig_does_on_a_root_bone) {
    gait_scene *capture = hero_copy();
    set_keys(capture, HERO_WALK, HERO_ARMATURE, GAIT_PROPERTY_TRANSLATION,
             GAIT_INTERPOLATION_LINEAR, (const float[]){0}, (const float[]){5, 0, -3}, 1);
    set_keys(capture, HERO_WALK, HERO_ARMATURE, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR,
             (const float[]){0}, (const float[]){0, 1, 0, 0}, 1);
    gait_scene *scene = built(STOCKY);
    assert_ok(gait_scene_merge(scene, capture, &failure));
    int root;
    assert_ok(gait_bake_root_bone(scene, NULL, 0, NULL, &root, &failure));
    gait_dvec3 end = world_place(scene, HERO_WALK, root, 1);
    assert_true(end.z > 0.5);
    assert_near(end.x, 0, 0.02);
    gait_scene_destroy(scene);
    gait_scene_destroy(capture);
}

/* An FBX file of a capture has a skin but no mesh, and rests where its take begins. */
TEST(a_captured_stand_that_rests_far_away_faces_as_the_rig_does) {
    gait_scene *capture = hero_copy();
    add_skin(capture);
    capture->nodes[HERO_HIPS].rest.translation.x = 4;
    gait_vec3 hips = capture->nodes[HERO_HIPS].rest.translation;
    set_keys(capture, HERO_IDLE, HERO_HIPS, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
             (const float[]){0}, &hips.x, 1);
    set_keys(capture, HERO_IDLE, HERO_HIPS, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR,
             (const float[]){0}, (const float[]){0, 0.8F, 0, 0.6F}, 1);
    gait_scene *scene = built(STOCKY);
    assert_ok(gait_scene_merge(scene, capture, &failure));
    int root;
    assert_ok(gait_bake_root_bone(scene, NULL, 0, NULL, &root, &failure));
    gait_dvec3 left = world_place(scene, HERO_IDLE, HERO_LEFT_THIGH, 0);
    gait_dvec3 right = world_place(scene, HERO_IDLE, HERO_RIGHT_THIGH, 0);
    assert_near(atan2(left.z - right.z, left.x - right.x), 0, DEGREES(5));
    gait_scene_destroy(scene);
    gait_scene_destroy(capture);
}

/* A runner with no rest pose to speak of, whose feet are flat for a moment, and otherwise point
 * steeply down as they are lifted. */
static gait_scene *tiptoeing_capture(void) {
    gait_scene *scene = built((build){.rests_mid_stride = true});
    int clip;
    assert_ok(gait_scene_add_animation(scene, "run", &clip, &failure));
    gait_vec3 hips = built_rest((build){0}, HERO_HIPS).translation;
    gait_track track;
    gait_track_init(&track, sizeof track);
    track.count = 3;
    track.times = (const float[]){0, 0.2F, 1};
    track.interpolation = GAIT_INTERPOLATION_STEP;
    track.node = HERO_HIPS;
    track.values = (const float[]){0, hips.y, 0, 0, hips.y + 0.3F, 0, 0, hips.y + 0.3F, 0};
    assert_ok(gait_scene_set_track(scene, clip, &track, &failure));
    track.property = GAIT_PROPERTY_ROTATION;
    const float flat[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    const float pointed[] = {0, 0, 0, 1, 0.6F, 0, 0, 0.8F, 0.6F, 0, 0, 0.8F};
    const int nodes[] = {HERO_LEFT_THIGH, HERO_LEFT_FOOT, HERO_RIGHT_FOOT};
    for (int i = 0; i < 3; i++) {
        track.node = nodes[i];
        track.values = i == 0 ? flat : pointed;
        assert_ok(gait_scene_set_track(scene, clip, &track, &failure));
    }
    return scene;
}

TEST(soles_are_level_where_a_capture_lands_however_it_points_its_toes) {
    gait_scene *capture = tiptoeing_capture();
    gait_scene *scene = built(STOCKY);
    assert_ok(gait_scene_merge(scene, capture, &failure));
    assert_near(world_place(scene, 0, HERO_LEFT_TOE, 0.05).y -
                    world_place(scene, 0, HERO_LEFT_FOOT, 0.05).y,
                built_position(STOCKY, HERO_LEFT_TOE).y - built_position(STOCKY, HERO_LEFT_FOOT).y,
                0.005);
    gait_scene_destroy(scene);
    gait_scene_destroy(capture);
}

/* Merges a capture with no rest pose to speak of, in which the head is held at a yaw. Returns the
 * direction that a joint of the character then faces. */
static gait_dvec3 facing_from_capture(gait_scene *capture, double head_yaw, int joint) {
    int clip;
    assert_ok(gait_scene_add_animation(capture, "stand", &clip, &failure));
    const float turned[] = {0, (float)sin(head_yaw / 2), 0, (float)cos(head_yaw / 2)};
    set_keys(capture, clip, HERO_HEAD, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR,
             (const float[]){0}, turned, 1);
    set_keys(capture, clip, HERO_LEFT_THIGH, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR,
             (const float[]){0, 1}, (const float[]){0, 0, 0, 1, 0, 0, 0, 1}, 2);
    key_path(capture, clip, HERO_HIPS, path_idle, 1);
    gait_scene *scene = built(STOCKY);
    assert_ok(gait_scene_merge(scene, capture, &failure));
    int nose = add_joint(scene, joint, (gait_vec3){0, 0, 1});
    gait_dvec3 from = world_place(scene, 0, joint, 0.5);
    gait_dvec3 to = world_place(scene, 0, nose, 0.5);
    gait_scene_destroy(scene);
    gait_scene_destroy(capture);
    return (gait_dvec3){to.x - from.x, to.y - from.y, to.z - from.z};
}

TEST(a_head_that_looks_aside_throughout_a_capture_still_does) {
    gait_dvec3 facing =
        facing_from_capture(built((build){.rests_mid_stride = true}), DEGREES(50), HERO_HEAD);
    assert_place(facing, sin(DEGREES(50)), 0, cos(DEGREES(50)), 0.02);
}

TEST(a_spine_that_starts_behind_the_pelvis_does_not_tip_the_hips) {
    gait_scene *capture = built((build){.rests_mid_stride = true});
    capture->nodes[HERO_SPINE].rest.translation.z -= 0.15F;
    capture->nodes[HERO_CHEST].rest.translation.z += 0.15F;
    assert_place(facing_from_capture(capture, 0, HERO_HIPS), 0, 0, 1, 0.05);
}

static gait_status apply_walk(gait_scene *scene, const gait_joint_pair *pairs, int count,
                              gait_retarget_report *report) {
    gait_retargeter *retargeter;
    gait_retarget_report_init(report, sizeof *report);
    gait_status status = gait_retargeter_create(scene, hero(), pairs, count, &retargeter, &failure);
    if (status == GAIT_OK) status = gait_retargeter_apply(retargeter, HERO_WALK, report, &failure);
    gait_retargeter_destroy(retargeter);
    return status;
}

TEST(the_same_skeleton_gets_the_same_keys) {
    gait_scene *scene = built((build){0});
    gait_retarget_report report;
    assert_ok(apply_walk(scene, NULL, 0, &report));
    assert_true(report.copied);
    gait_track ours, theirs;
    gait_track_init(&ours, sizeof ours);
    gait_track_init(&theirs, sizeof theirs);
    assert_true(gait_scene_track(scene, 0, HERO_LEFT_SHIN, GAIT_PROPERTY_ROTATION, &ours));
    assert_true(
        gait_scene_track(hero(), HERO_WALK, HERO_LEFT_SHIN, GAIT_PROPERTY_ROTATION, &theirs));
    assert_int_equal(ours.count, theirs.count);
    assert_memory_equal(ours.values, theirs.values, 4 * sizeof(float) * (size_t)ours.count);
    gait_scene_destroy(scene);
}

TEST(given_pairs_overrule_what_is_found) {
    gait_scene *scene = built(STOCKY);
    gait_retarget_report report;
    assert_ok(apply_walk(scene, &(gait_joint_pair){HERO_LEFT_FOREARM, GAIT_NONE}, 1, &report));
    gait_track track;
    gait_track_init(&track, sizeof track);
    assert_false(gait_scene_track(scene, 0, HERO_LEFT_FOREARM, GAIT_PROPERTY_ROTATION, &track));
    assert_true(gait_scene_track(scene, 0, HERO_RIGHT_FOREARM, GAIT_PROPERTY_ROTATION, &track));
    assert_fails(apply_walk(scene, &(gait_joint_pair){HERO_NODES, 0}, 1, &report),
                 GAIT_ERROR_ARGUMENT, "a pair's joint");
    gait_scene_destroy(scene);
}

TEST(a_biped_on_four_legs_is_refused_with_the_reason) {
    gait_scene *scene = built((build){.is_nameless = true, .has_hind_legs = true});
    assert_fails(gait_scene_merge(scene, hero(), &failure), GAIT_ERROR_DATA,
                 "a body with 2 legs, and the character has 4");
    gait_scene_destroy(scene);
}

/* Hips that are fixed to a hand throw the legs about, and no knee can make up for it. */
TEST(a_result_that_fails_the_check_is_not_added) {
    gait_scene *scene = built((build){.thigh = -0.85F, .shin = -0.85F, .hip_width = 6});
    gait_retargeter *retargeter;
    gait_joint_pair pair = {HERO_HIPS, HERO_LEFT_FOREARM};
    assert_ok(gait_retargeter_create(scene, hero(), &pair, 1, &retargeter, &failure));
    assert_fails(gait_retargeter_apply(retargeter, HERO_RUN, NULL, &failure), GAIT_ERROR_DATA,
                 "does not fit the character");
    assert_int_equal(gait_scene_animation_count(scene), 0);
    gait_retargeter_destroy(retargeter);
    gait_scene_destroy(scene);
}

static gait_status retarget_walk(const gait_allocator *allocator, void *context) {
    (void)context;
    gait_scene *scene = NULL;
    gait_retarget_report report;
    gait_status status = make_build(STOCKY, allocator, &scene);
    if (status == GAIT_OK) status = apply_walk(scene, NULL, 0, &report);
    assert_int_equal(gait_scene_animation_count(scene), status == GAIT_OK);
    gait_scene_destroy(scene);
    return status;
}

TEST(no_memory_adds_nothing) {
    assert_survives_no_memory(retarget_walk, NULL);
}

RUN(CASE(a_head_that_looks_aside_throughout_a_capture_still_does),
    CASE(a_spine_that_starts_behind_the_pelvis_does_not_tip_the_hips),
    CASE(a_capture_that_comes_home_faces_as_the_rig_does_on_a_root_bone),
    CASE(planted_feet_stay_on_the_floor_on_other_legs),
    CASE(travel_scales_with_the_legs_and_a_loop_stays_closed), CASE(a_jump_keeps_its_shape),
    CASE(arms_point_as_the_source_whatever_their_rest),
    CASE(a_joint_halfway_along_a_forearm_takes_half_of_the_hands_twist),
    CASE(fingers_that_would_reach_under_the_floor_stay_above_it),
    CASE(wide_hips_follow_the_hip_joints_and_not_a_pelvis_that_is_askew),
    CASE(feet_that_hang_from_the_root_stay_on_their_shins),
    CASE(a_capture_far_away_on_a_raised_floor_comes_home),
    CASE(a_captured_stand_that_rests_far_away_faces_as_the_rig_does),
    CASE(soles_are_level_where_a_capture_lands_however_it_points_its_toes),
    CASE(the_same_skeleton_gets_the_same_keys), CASE(given_pairs_overrule_what_is_found),
    CASE(a_biped_on_four_legs_is_refused_with_the_reason),
    CASE(a_result_that_fails_the_check_is_not_added), CASE(no_memory_adds_nothing))
