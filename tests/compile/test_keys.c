/* Compiled clips against their sources, as an independent reader evaluates those. */
#include "support/played.h"
#include "support/world.h"

#include <hero.h>

static double height_of(const gait_pack *pack) {
    return gait_skeleton_height(gait_pack_skeleton(pack));
}

/* The travel stays in the pose, so that the compiler alone is judged. */
static gait_pack *pack_in_place(const gait_scene *scene, double tolerance) {
    gait_extract_options extract;
    gait_extract_options_init(&extract, sizeof extract);
    extract.rotation = GAIT_TURNING_OFF;
    extract.min_travel = 1e9;
    gait_build_options options = uncentred();
    options.extract = &extract;
    options.tolerance = tolerance;
    return pack_of(scene, &options);
}

/* Returns the clip's size, and destroys the scene. */
static size_t assert_within(gait_scene *scene, double tolerance) {
    gait_pack *pack = pack_in_place(scene, tolerance);
    const gait_clip *clip = gait_pack_clip(pack, 0);
    double gap = played_gap(clip, scene, 0, 200);
    double allowed = tolerance * height_of(pack);
    assert_near(gap, 0, allowed);
    assert_near(gait_clip_max_error(clip), 0, allowed);
    assert_true(gap <= 1.1 * gait_clip_max_error(clip) + 5e-5 * height_of(pack));
    size_t size = gait_clip_size(clip);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
    return size;
}

TEST(motion_and_pose_add_up_to_every_clip_of_the_hero) {
    gait_scene *scene;
    assert_ok(hero_create(NULL, &scene, &failure));
    gait_build_options options = uncentred();
    gait_pack *pack = hero_pack(&options);
    assert_near(height_of(pack), HERO_HEIGHT, 0.02);
    for (int clip = 0; clip < HERO_CLIPS; clip++)
        assert_near(played_gap(gait_pack_clip(pack, clip), scene, clip, 30), 0,
                    0.0005 * HERO_HEIGHT);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

TEST(a_cut_between_keys_costs_no_higher_rate) {
    gait_scene *scene;
    assert_ok(hero_create(NULL, &scene, &failure));
    gait_extract_options extract;
    gait_extract_options_init(&extract, sizeof extract);
    gait_build_options options = uncentred();
    options.extract = &extract;
    gait_pack *pack;
    const gait_clip *whole, *cut;
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    assert_ok(gait_pack_add_clip(pack, scene, HERO_RUN, &options, &whole, &failure));
    extract.from = 0.107;
    extract.to = 0.643;
    assert_ok(gait_pack_add_clip(pack, scene, HERO_RUN, &options, &cut, &failure));
    assert_near(played_gap(cut, scene, HERO_RUN, 100), 0, 0.0005 * HERO_HEIGHT);
    assert_true(gait_clip_size(cut) < gait_clip_size(whole));
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

TEST(any_tracks_stay_within_the_tolerance) {
    for (int seed = 1; seed <= 8; seed++)
        assert_within(tangle(seed, 2 + 3 * seed, 1, seed % 2), 0.0005);
}

TEST(a_looser_tolerance_takes_less_memory) {
    size_t fine = assert_within(tangle(3, 12, 1, true), 0.00002);
    size_t coarse = assert_within(tangle(3, 12, 1, true), 0.02);
    assert_true(coarse < fine / 2);
}

static gait_scene *figure_with(int node, gait_property property, gait_interpolation how,
                               const float *times, const float *values, int count) {
    gait_scene *scene = stick_figure();
    assert_ok(gait_scene_add_animation(scene, "keys", NULL, &failure));
    set_keys(scene, 0, node, property, how, times, values, count);
    return scene;
}

static gait_transform sampled(const gait_pack *pack, int joint, double time) {
    gait_pose *pose = pose_of(pack);
    assert_ok(gait_pose_sample(pose, gait_pack_clip(pack, 0), time, &failure));
    gait_transform local = gait_pose_joint(pose, joint);
    gait_pose_destroy(pose);
    return local;
}

TEST(a_jump_happens_exactly_at_its_key) {
    const float steps[] = {0, 0.375F, 1};
    const float stepped[] = {1, 1, 1, 0, 0, 0, 2, 3, 4};
    const float twice[] = {0, 0.375F, 0.375F, 0.999F, 1};
    const float doubled[] = {1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 2, 3, 4};
    gait_scene *scenes[] = {
        figure_with(STICK_HEAD, GAIT_PROPERTY_SCALE, GAIT_INTERPOLATION_STEP, steps, stepped, 3),
        figure_with(STICK_HEAD, GAIT_PROPERTY_SCALE, GAIT_INTERPOLATION_LINEAR, twice, doubled, 5)};
    for (int i = 0; i < 2; i++) {
        gait_pack *pack = pack_of(scenes[i], NULL);
        assert_near(sampled(pack, STICK_HEAD, 0.375 - 1e-9).scale.y, 1, 0);
        assert_near(sampled(pack, STICK_HEAD, 0.375).scale.y, 0, 0);
        assert_near(sampled(pack, STICK_HEAD, 0.998).scale.y, 0, 0);
        assert_near(sampled(pack, STICK_HEAD, 7).scale.z, 4, 0);
        gait_pack_destroy(pack);
        gait_scene_destroy(scenes[i]);
    }
}

TEST(a_wide_rotation_between_two_keys_keeps_its_speed) {
    const float times[] = {2, 5};
    const float rotations[] = {0, 0, 0, 1, 0.9961947F, 0, 0, 0.0871557F};
    gait_scene *scene = figure_with(STICK_HIPS, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR,
                                    times, rotations, 2);
    gait_pack *pack = pack_in_place(scene, 0.0005);
    assert_near(gait_clip_from(gait_pack_clip(pack, 0)), 2, 0);
    assert_near(2 * asinf(sampled(pack, STICK_HIPS, 2.75).rotation.x), DEGREES(42.5), 0.001);
    gait_pack_destroy(pack);
    assert_within(scene, 0.0005);
}

TEST(a_range_too_wide_for_16_bits_is_kept_in_floats) {
    const float times[] = {0, 1, 2};
    const float far[] = {0, 0.8F, 0, 0, 0.81F, 0, 300, 0.8F, 0};
    assert_within(figure_with(STICK_HEAD, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
                              times, far, 3),
                  0.0005);
}

TEST(keys_far_apart_in_time_cost_no_frames_between) {
    const float times[] = {0, 0.001F, 3000};
    const float nod[] = {0, 0.8F, 0, 0, 0.7F, 0, 0, 0.8F, 0.1F};
    assert_true(assert_within(figure_with(STICK_HEAD, GAIT_PROPERTY_TRANSLATION,
                                          GAIT_INTERPOLATION_LINEAR, times, nod, 3),
                              0.0005) < 1000);
}

TEST(what_never_changes_takes_no_frames) {
    enum { KEYS = 500 };
    float times[KEYS];
    gait_quat same[KEYS];
    for (int i = 0; i < KEYS; i++) {
        times[i] = (float)i / 30;
        same[i] = (gait_quat){0.6F, 0, 0, 0.8F};
    }
    assert_true(assert_within(figure_with(STICK_HIPS, GAIT_PROPERTY_ROTATION,
                                          GAIT_INTERPOLATION_LINEAR, times, &same->x, KEYS),
                              0.0005) < 200);
}

TEST(a_single_pose_is_a_clip) {
    const float time = 3;
    const float bent[] = {0.6F, 0, 0, 0.8F};
    assert_within(
        figure_with(STICK_HIPS, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR, &time, bent, 1),
        0.0005);
}

RUN(CASE(motion_and_pose_add_up_to_every_clip_of_the_hero),
    CASE(a_cut_between_keys_costs_no_higher_rate), CASE(any_tracks_stay_within_the_tolerance),
    CASE(a_looser_tolerance_takes_less_memory), CASE(a_jump_happens_exactly_at_its_key),
    CASE(a_wide_rotation_between_two_keys_keeps_its_speed),
    CASE(a_range_too_wide_for_16_bits_is_kept_in_floats),
    CASE(keys_far_apart_in_time_cost_no_frames_between), CASE(what_never_changes_takes_no_frames),
    CASE(a_single_pose_is_a_clip))
