/* Travel and turn from the root, on any rig. */
#include "support/analysis.h"

static const float ENDS[] = {0, 1};
static const gait_vec3 Y_UP = {0, 1, 0};

static int add_clip(gait_scene *scene) {
    int animation;
    assert_ok(gait_scene_add_animation(scene, "clip", &animation, &failure));
    return animation;
}

static gait_delta whole(const gait_analysis *analysis) {
    return gait_motion_delta(gait_analysis_motion(analysis), 0, 1);
}

TEST(pose_and_motion_add_up_to_an_arc) {
    gait_scene *scene = stick_figure();
    int in_place = assert_lossless(scene, add_path(scene, "arc", path_arc, 1), STICK_HIPS);
    assert_int_equal(analysed.source, GAIT_SOURCE_ROOT);
    assert_int_equal(analysed.root_node, STICK_HIPS);
    assert_true(analysed.extracts_rotation && analysed.loops && !analysed.notice);
    assert_place(analysed.cycle_offset, 1, 0, 1, 1e-4);
    assert_near(analysed.cycle_rotation, DEGREES(90), 1e-4);
    assert_near(analysed.path_length, PI / 2, 1e-3);
    assert_near(analysed.character_height, 1.8, 1e-6);
    assert_place(world_place(scene, in_place, STICK_LEFT_FOOT, 0.6), 0.1, 0, 0, 1e-4);
    assert_string_equal(gait_scene_animation_name(scene, in_place), "arc (in place)");
    gait_scene_destroy(scene);
}

static gait_delta swaying_walk(double time) {
    double step = sin(2 * PI * time);
    return (gait_delta){0.02 * step, 0.03 * sin(4 * PI * time), 2 * time, DEGREES(5) * step};
}

TEST(bob_sway_and_twist_stay_in_the_pose) {
    gait_scene *scene = stick_figure();
    int in_place = assert_lossless(scene, add_path(scene, "walk", swaying_walk, 1), STICK_HIPS);
    const gait_motion *motion = gait_analysis_motion(analyse(scene, 0));
    assert_delta(gait_motion_at(motion, 0.25), 0, 0.5, 0);
    assert_delta(gait_motion_at(motion, 0.125), 0, 0.25, 0);
    assert_place(world_place(scene, in_place, STICK_HIPS, 0.25), 0.02, 1, 0, 1e-4);
    assert_near(world_local(scene, in_place, STICK_HIPS, 0.25).rotation.y, sin(DEGREES(2.5)), 1e-5);
    next_options()->lateral = 1;
    assert_delta(gait_motion_at(gait_analysis_motion(analyse(scene, 0)), 0.25), 0.02, 0.5, 0);
    gait_scene_destroy(scene);
}

TEST(centimetres_under_a_scaled_and_turned_armature) {
    const float half = (float)sqrt(0.5);
    gait_scene *scene =
        stick_figure_under((gait_transform){{0, 0, 0}, {-half, 0, 0, half}, {0.01F, 0.01F, 0.01F}},
                           (gait_vec3){0, 0, 100});
    set_keys(scene, add_clip(scene), STICK_HIPS, GAIT_PROPERTY_TRANSLATION,
             GAIT_INTERPOLATION_LINEAR, ENDS, (float[]){0, 0, 100, 0, -200, 100}, 2);
    assert_lossless(scene, 0, STICK_HIPS);
    assert_place(analysed.cycle_offset, 0, 0, 2, 1e-4);
    next_options()->character_node = STICK_ARMATURE;
    next_options()->up = (gait_dvec3){0, 0, 1};
    analyse(scene, 0);
    assert_place(analysed.cycle_offset, 0, -200, 0, 1e-2);
    assert_near(analysed.character_height, 180, 1e-2);
    gait_scene_destroy(scene);
}

TEST(uneven_and_mirrored_scales_above_the_root) {
    const gait_vec3 scales[] = {{1, 1, 2}, {-1, 1, 1}};
    for (int i = 0; i < 2; i++) {
        gait_scene *scene =
            stick_figure_under((gait_transform){{0, 0, 0}, {0, 0, 0, 1}, scales[i]}, Y_UP);
        assert_lossless(scene, add_path(scene, "arc", path_arc, 1), STICK_HIPS);
        assert_place(analysed.cycle_offset, scales[i].x, 0, scales[i].z, 1e-3);
        assert_near(analysed.cycle_rotation, DEGREES(90) * scales[i].x, 1e-3);
        gait_scene_destroy(scene);
    }
}

TEST(armature_and_hips_both_carry_travel) {
    gait_scene *scene = stick_figure();
    key_path(scene, add_path(scene, "both", path_walk, 1), STICK_ARMATURE, path_strafe, 1);
    int in_place = assert_lossless(scene, 0, STICK_HIPS);
    assert_place(analysed.cycle_offset, 2, 0, 2, 1e-4);
    assert_place(world_place(scene, in_place, STICK_ARMATURE, 1), 0, 0, 0, 1e-4);
    assert_place(world_place(scene, in_place, STICK_HIPS, 1), 0, 1, 0, 1e-4);
    gait_scene_destroy(scene);
}

static gait_delta two_circles(double time) {
    gait_delta lap = path_arc(8 * time);
    return (gait_delta){2 * lap.x, 0, 2 * lap.z, lap.yaw};
}

TEST(heading_counts_whole_turns_whatever_the_signs) {
    gait_scene *scene = stick_figure();
    gait_track track;
    gait_track_init(&track, sizeof track);
    assert_true(gait_scene_track(scene, add_path(scene, "laps", two_circles, 1), STICK_HIPS,
                                 GAIT_PROPERTY_ROTATION, &track));
    float flipped[61 * 4];
    for (int i = 0; i < 61 * 4; i++)
        flipped[i] = i / 4 % 3 == 0 ? -track.values[i] : track.values[i];
    set_keys(scene, 0, STICK_HIPS, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR, track.times,
             flipped, 61);
    assert_lossless(scene, 0, STICK_HIPS);
    assert_near(analysed.cycle_rotation, DEGREES(720), 1e-4);
    gait_scene_destroy(scene);
}

TEST(a_somersault_is_no_turn) {
    gait_scene *scene = stick_figure();
    float times[25];
    float flips[25][4] = {{0}};
    for (int i = 0; i < 25; i++) {
        times[i] = (float)i / 24;
        flips[i][0] = (float)sin(PI * i / 24);
        flips[i][2] = (float)(0.02 * sin(PI * i / 24));
        flips[i][3] = (float)cos(PI * i / 24);
    }
    set_keys(scene, add_path(scene, "flip", path_walk, 1), STICK_HIPS, GAIT_PROPERTY_ROTATION,
             GAIT_INTERPOLATION_LINEAR, times, flips[0], 25);
    assert_lossless(scene, 0, STICK_HIPS);
    assert_false(analysed.extracts_rotation);
    assert_delta(whole(analyse(scene, 0)), 0, 2, 0);
    gait_scene_destroy(scene);
}

/* The armature somersaults about the hips, which go 2 m straight ahead. The body also swings out by
 * 100 degrees and back, as it does over one shoulder. */
TEST(a_joint_that_topples_unkeyed_hips_is_not_torn_from_them) {
    gait_scene *scene = stick_figure();
    const int joints[] = {STICK_ARMATURE, STICK_HIPS, STICK_HEAD, STICK_LEFT_FOOT,
                          STICK_RIGHT_FOOT};
    assert_ok(gait_scene_add_skin(scene, joints, NULL, STICK_NODES, NULL, &failure));
    int fall = add_clip(scene);
    set_keys(scene, fall, STICK_ARMATURE, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR,
             (const float[]){0, 1}, (const float[]){0, 0, 0, 1, 0.6F, 0, 0, 0.8F}, 2);
    next_options()->source = GAIT_SOURCE_ROOT;
    int in_place;
    assert_ok(gait_extract(scene, analyse(scene, fall), NULL, &in_place, &failure));
    assert_near(analysed.cycle_distance, 0.96, 1e-3);
    assert_near(world_gap(world_place(scene, in_place, STICK_ARMATURE, 1),
                          world_place(scene, in_place, STICK_HIPS, 1)),
                1, 1e-4);
    gait_scene_destroy(scene);
}

TEST(a_shoulder_roll_on_a_bone_above_the_hips_goes_straight) {
    enum { KEYS = 61 };
    gait_scene *scene = stick_figure();
    float times[KEYS];
    gait_vec3 places[KEYS];
    gait_quat rolls[KEYS];
    for (int i = 0; i < KEYS; i++) {
        double time = (double)i / (KEYS - 1);
        double pitch = 2 * PI * time;
        double yaw = DEGREES(100) * pow(sin(PI * time), 4);
        times[i] = (float)time;
        places[i] = (gait_vec3){(float)(-sin(pitch) * sin(yaw)), (float)(1 - cos(pitch)),
                                (float)(2 * time - sin(pitch) * cos(yaw))};
        rolls[i] = (gait_quat){
            (float)(cos(yaw / 2) * sin(pitch / 2)), (float)(sin(yaw / 2) * cos(pitch / 2)),
            (float)(-sin(yaw / 2) * sin(pitch / 2)), (float)(cos(yaw / 2) * cos(pitch / 2))};
    }
    int roll = add_clip(scene);
    set_keys(scene, roll, STICK_ARMATURE, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
             times, &places->x, KEYS);
    set_keys(scene, roll, STICK_ARMATURE, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR, times,
             &rolls->x, KEYS);
    const gait_motion *motion = gait_analysis_motion(analyse(scene, roll));
    for (int i = 0; i <= 10; i++) {
        gait_delta at = gait_motion_at(motion, i / 10.0);
        assert_place(((gait_dvec3){at.x, at.y, at.z}), 0, 0, 2 * i / 10.0, 0.02);
        assert_near(at.yaw, 0, 0);
    }
    gait_scene_destroy(scene);
}

TEST(cubic_and_step_keys) {
    gait_scene *scene = stick_figure();
    set_keys(scene, add_clip(scene), STICK_HIPS, GAIT_PROPERTY_TRANSLATION,
             GAIT_INTERPOLATION_CUBIC, ENDS,
             (float[]){0, 0, 0, 0, 1, 0, 1, 0.2F, 0, -1, 0, 0, 0, 1, 2, 0, 0, 0}, 2);
    set_keys(scene, add_clip(scene), STICK_HIPS, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_STEP,
             (float[]){0, 0.5F, 1}, (float[]){0, 1, 0, 0, 1, 1, 0, 1, 2}, 3);
    assert_lossless(scene, 0, STICK_HIPS);
    /* Hermite, a quarter of the way: 2 (3/16 - 2/64). */
    assert_near(gait_motion_at(gait_analysis_motion(analyse(scene, 0)), 0.25).z, 0.3125, 1e-3);
    assert_lossless(scene, 1, STICK_HIPS);
    const gait_motion *steps = gait_analysis_motion(analyse(scene, 1));
    assert_delta(gait_motion_at(steps, 0.499), 0, 0, 0);
    assert_delta(gait_motion_at(steps, 0.5), 0, 1, 0);
    gait_scene_destroy(scene);
}

TEST(one_absurd_key_is_survived) {
    gait_scene *scene = stick_figure();
    set_keys(scene, add_path(scene, "spike", path_arc, 1), STICK_HIPS, GAIT_PROPERTY_TRANSLATION,
             GAIT_INTERPOLATION_LINEAR, (float[]){0, 0.5F, 0.52F, 0.54F, 1},
             (float[]){0, 1, 0, 0, 1, 1, 1e30F, 1, 1, 0, 1, 1, 0, 1, 2}, 5);
    int in_place;
    assert_ok(gait_extract(scene, analyse(scene, 0), NULL, &in_place, &failure));
    assert_place(world_place(scene, in_place, STICK_HIPS, 1), 0, 1, 0, 1e-4);
    gait_scene_destroy(scene);
}

static gait_delta out_and_back(double time) {
    return (gait_delta){0, 0, 2 * time - 3 * time * time, PI * time};
}

TEST(a_turn_on_the_way_back_is_no_stance) {
    gait_scene *scene = stick_figure();
    analyse(scene, add_path(scene, "plant", out_and_back, 1));
    assert_true(analysed.extracts_rotation);
    assert_null(analysed.notice);
    gait_scene_destroy(scene);
}

TEST(feet_beside_the_hips_travel_with_them) {
    gait_scene *scene;
    gait_transform rests[4];
    const gait_vec3 positions[] = {{0, 1, 0}, {0, 0.8F, 0}, {0.1F, 0, 0}, {-0.1F, 0, 0}};
    for (int i = 0; i < 4; i++)
        rests[i] = (gait_transform){positions[i], {0, 0, 0, 1}, {1, 1, 1}};
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, NULL, (int[]){GAIT_NONE, 0, GAIT_NONE, GAIT_NONE}, rests,
                                   4, &failure));
    assert_ok(gait_scene_add_skin(scene, (int[]){0, 1, 2, 3}, NULL, 4, NULL, &failure));
    add_clip(scene);
    for (int node = 0; node < 4; node++)
        if (node != 1) key_path(scene, 0, node, path_arc, 1);
    int in_place = assert_lossless(scene, 0, 0);
    assert_place(world_place(scene, in_place, 3, 1), -0.1, 0, 0, 1e-4);
    gait_scene_destroy(scene);
}

TEST(a_keyed_lamp_is_no_part_of_the_body) {
    gait_scene *scene = stick_figure();
    const gait_transform high = {{0, 14, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    const gait_transform toe = {{0, 0, 0.1F}, {0, 0, 0, 1}, {1, 1, 1}};
    assert_ok(gait_scene_add_nodes(scene, NULL,
                                   (int[]){GAIT_NONE, STICK_LEFT_FOOT, STICK_RIGHT_FOOT},
                                   (gait_transform[]){high, toe, toe}, 3, &failure));
    key_path(scene, add_path(scene, "walk", path_walk, 1), STICK_NODES, path_idle, 1);
    analyse(scene, 0);
    assert_near(analysed.character_height, 1.8, 1e-6);
    gait_scene_destroy(scene);
}

TEST(standing_is_no_motion_and_no_error) {
    gait_scene *scene = stick_figure();
    assert_null(gait_analysis_motion(analyse(scene, add_path(scene, "idle", path_idle, 1))));
    assert_int_equal(analysed.source, GAIT_SOURCE_NONE);
    assert_contains(analysed.reason, "ends where it began");
    assert_null(gait_analysis_motion(analyse(scene, add_clip(scene))));
    assert_contains(analysed.reason, "moves no node");
    gait_scene_destroy(scene);
}

RUN(CASE(a_joint_that_topples_unkeyed_hips_is_not_torn_from_them),
    CASE(pose_and_motion_add_up_to_an_arc), CASE(bob_sway_and_twist_stay_in_the_pose),
    CASE(centimetres_under_a_scaled_and_turned_armature),
    CASE(uneven_and_mirrored_scales_above_the_root), CASE(armature_and_hips_both_carry_travel),
    CASE(heading_counts_whole_turns_whatever_the_signs), CASE(a_somersault_is_no_turn),
    CASE(a_shoulder_roll_on_a_bone_above_the_hips_goes_straight), CASE(cubic_and_step_keys),
    CASE(one_absurd_key_is_survived), CASE(a_turn_on_the_way_back_is_no_stance),
    CASE(feet_beside_the_hips_travel_with_them), CASE(a_keyed_lamp_is_no_part_of_the_body),
    CASE(standing_is_no_motion_and_no_error))
