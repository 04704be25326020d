/* What each option of an analysis does, and the ways into and out of a scene. */
#include "extract/analysis.h"
#include "hero.h"
#include "support/analysis.h"
#include "support/heap.h"

static gait_delta climb(double time) {
    return (gait_delta){0, time, 2 * time, 0};
}

static gait_delta crouch(double time) {
    return (gait_delta){0, -0.4 * time, 2 * time, 0};
}

TEST(a_slight_change_of_height_is_taken_only_when_asked) {
    gait_scene *scene = stick_figure();
    analyse(scene, add_path(scene, "crouch", crouch, 1));
    assert_place(analysed.cycle_offset, 0, 0, 2, 1e-4);
    next_options()->vertical = 1;
    analyse(scene, 0);
    assert_place(analysed.cycle_offset, 0, -0.4, 2, 1e-4);
    int in_place = assert_lossless(scene, add_path(scene, "climb", climb, 1), STICK_HIPS);
    assert_place(analysed.cycle_offset, 0, 1, 2, 1e-4);
    assert_place(world_place(scene, in_place, STICK_HIPS, 1), 0, 1, 0, 1e-4);
    gait_scene_destroy(scene);
}

static gait_delta backwards_from_afar(double time) {
    return (gait_delta){3, 0, 5 - 2 * time, PI};
}

TEST(centring_turns_the_travel_with_the_body) {
    gait_scene *scene = stick_figure();
    next_options()->center = 1;
    int in_place =
        assert_lossless(scene, add_path(scene, "away", backwards_from_afar, 1), STICK_HIPS);
    assert_place(analysed.cycle_offset, 0, 0, 2, 1e-4);
    assert_place(world_place(scene, in_place, STICK_LEFT_FOOT, 0.5), 0.1, 0, 0, 1e-4);
    next_options()->center = 1;
    int baked;
    assert_ok(gait_bake(scene, analyse(scene, 0), NULL, &baked, &failure));
    assert_place(world_place(scene, baked, STICK_LEFT_FOOT, 1), 0.1, 0, 2, 1e-4);
    gait_scene_destroy(scene);
}

static gait_delta veer(double time) {
    return (gait_delta){2 * time * sin(DEGREES(4)), 0, 2 * time * cos(DEGREES(4)), 0};
}

TEST(a_veer_is_kept_unless_snapped) {
    gait_scene *scene = stick_figure();
    analyse(scene, add_path(scene, "veer", veer, 1));
    assert_near(analysed.travel_direction.x, sin(DEGREES(4)), 1e-5);
    next_options()->snap = DEGREES(5);
    assert_lossless(scene, 0, STICK_HIPS);
    assert_place(analysed.cycle_offset, 0, 0, 2, 1e-4);
    gait_scene_destroy(scene);
}

TEST(a_range_is_clamped_to_the_keys) {
    gait_scene *scene = stick_figure();
    next_options()->from = 0.25;
    next_options()->to = 9;
    const gait_analysis *analysis = analyse(scene, add_path(scene, "stop", path_stop, 1));
    assert_near(analysed.duration, 0.75, 1e-9);
    assert_near(analysed.cycle_distance, 0.25, 1e-4);
    assert_place(gait_analysis_offset(analysis, 0.5), 0, 0, 0.25, 1e-4);
    gait_scene_destroy(scene);
}

TEST(thresholds_part_travel_from_sway) {
    gait_scene *scene = stick_figure();
    next_options()->min_travel = 1.2; /* 2 m is 1.11 heights */
    analyse(scene, add_path(scene, "walk", path_walk, 1));
    assert_int_equal(analysed.source, GAIT_SOURCE_NONE);
    next_options()->min_turn = DEGREES(91);
    analyse(scene, add_path(scene, "arc", path_arc, 1));
    assert_false(analysed.extracts_rotation);
    gait_scene_destroy(scene);
}

TEST(bad_options_are_refused) {
    gait_scene *scene = stick_figure();
    add_path(scene, "walk", path_walk, 1);
    gait_analysis *analysis;
    gait_extract_options options;
    gait_extract_options_init(&options, sizeof options);
    options.character_node = STICK_HIPS;
    assert_fails(gait_analyze(scene, 0, &options, NULL, &analysis, &failure), GAIT_ERROR_ARGUMENT,
                 "animates the character node \"Hips\"");
    options.character_node = GAIT_NONE;
    options.samples_per_second = NAN;
    assert_fails(gait_analyze(scene, 0, &options, NULL, &analysis, &failure), GAIT_ERROR_ARGUMENT,
                 "samples");
    assert_fails(gait_analyze(scene, 1, NULL, NULL, &analysis, &failure), GAIT_ERROR_ARGUMENT, "1");
    assert_null(analysis);
    gait_scene_destroy(scene);
}

TEST(baking_restores_the_very_keys) {
    gait_scene *scene;
    assert_ok(hero_create(NULL, &scene, &failure));
    int baked = assert_lossless(scene, HERO_ARC_LEFT, HERO_HIPS) + 1;
    for (int property = GAIT_PROPERTY_TRANSLATION; property <= GAIT_PROPERTY_ROTATION; property++) {
        gait_track before, after;
        gait_track_init(&before, sizeof before);
        gait_track_init(&after, sizeof after);
        assert_true(gait_scene_track(scene, HERO_ARC_LEFT, HERO_HIPS, property, &before));
        assert_true(gait_scene_track(scene, baked, HERO_HIPS, property, &after));
        assert_int_equal(before.count, after.count);
        for (int i = 0; i < before.count * (3 + property); i++)
            assert_near(after.values[i], before.values[i], 1e-5);
    }
    gait_scene_destroy(scene);
}

TEST(extracting_twice_changes_nothing) {
    gait_scene *scene = stick_figure();
    int once = assert_lossless(scene, add_path(scene, "arc", path_arc, 1), STICK_HIPS);
    int twice;
    assert_ok(gait_extract(scene, analyse(scene, once), NULL, &twice, &failure));
    assert_true(analysed.stored);
    assert_near(world_worst_gap(scene, once, twice, NULL, 0, 1), 0, 0);
    assert_delta(gait_motion_delta(gait_analysis_motion(analyse(scene, twice)), 0, 1), 1, 1, 90);
    gait_scene_destroy(scene);
}

TEST(a_host_passes_bare_root_keys) {
    float times[31];
    gait_transform keys[31];
    for (int i = 0; i <= 30; i++) {
        times[i] = (float)i / 30;
        gait_delta at = path_arc(times[i]);
        keys[i] = (gait_transform){{(float)at.x, 1, (float)at.z},
                                   {0, (float)sin(at.yaw / 2), 0, (float)cos(at.yaw / 2)},
                                   {1, 1, 1}};
    }
    gait_motion *motion;
    assert_ok(gait_extract_root(times, keys, 31, 1.8, NULL, keys, NULL, &motion, &failure));
    assert_delta(gait_motion_delta(motion, 0, 1), 1, 1, 90);
    assert_near(hypotf(keys[20].translation.x, keys[20].translation.z), 0, 1e-4);
    assert_near(keys[20].translation.y, 1, 1e-6);
    gait_motion_destroy(motion);
    assert_ok(gait_extract_root(times, keys, 31, 1.8, NULL, NULL, NULL, &motion, &failure));
    assert_null(motion);
}

static gait_status round_trip(const gait_allocator *allocator, void *source) {
    gait_scene *scene = NULL;
    gait_analysis *first = NULL;
    gait_analysis *second = NULL;
    gait_status status = stick_copy(source, allocator, &scene);
    if (status == GAIT_OK) status = gait_analyze(scene, 0, NULL, allocator, &first, &failure);
    if (status == GAIT_OK) status = gait_extract(scene, first, NULL, NULL, &failure);
    if (status == GAIT_OK) status = gait_analyze(scene, 1, NULL, allocator, &second, &failure);
    if (status == GAIT_OK) status = gait_bake(scene, second, NULL, NULL, &failure);
    gait_analysis_destroy(first);
    gait_analysis_destroy(second);
    gait_scene_destroy(scene);
    return status;
}

TEST(no_memory_is_an_ordinary_error) {
    gait_scene *scene = stick_figure();
    key_path(scene, add_path(scene, "arc", path_arc, 0.5), STICK_ARMATURE, path_strafe, 0.5);
    assert_survives_no_memory(round_trip, scene);
    gait_scene_destroy(scene);
}

static gait_delta out_and_back(double time) {
    double out = 12 * time * (1 - time);
    return (gait_delta){out, 0, out / 3, 0};
}

TEST(a_root_that_comes_back_gives_its_whole_path) {
    gait_scene *scene = stick_figure();
    next_options()->source = GAIT_SOURCE_ROOT;
    int in_place = assert_lossless(scene, add_path(scene, "lunge", out_and_back, 1), STICK_HIPS);
    assert_place(world_place(scene, in_place, STICK_HIPS, 0.5), 0, 1, 0, 1e-4);
    assert_near(analysed.path_length, 2 * sqrt(10), 1e-4);
    gait_scene_destroy(scene);
}

TEST(a_long_clip_with_few_keys_gets_few_samples) {
    gait_scene *scene = stick_figure();
    int clip;
    assert_ok(gait_scene_add_animation(scene, "tide", &clip, &failure));
    set_keys(scene, clip, STICK_HIPS, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_CUBIC,
             (float[]){0, 60000}, (float[]){0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 900, 0, 0, 0},
             2);
    const gait_analysis *analysis = analyse(scene, clip);
    assert_place(gait_analysis_offset(analysis, 15000), 0, 0, 900 * 5.0 / 32, 1e-3);
    assert_in_range(analysis->motion.count, 2, 61 * 602);
    double from, to;
    assert_int_equal(gait_scene_find_cycle(scene, analysis, &from, &to, NULL),
                     GAIT_ERROR_NOT_FOUND);
    gait_scene_destroy(scene);
}

RUN(CASE(a_slight_change_of_height_is_taken_only_when_asked),
    CASE(centring_turns_the_travel_with_the_body), CASE(a_veer_is_kept_unless_snapped),
    CASE(a_range_is_clamped_to_the_keys), CASE(thresholds_part_travel_from_sway),
    CASE(bad_options_are_refused), CASE(baking_restores_the_very_keys),
    CASE(extracting_twice_changes_nothing), CASE(a_host_passes_bare_root_keys),
    CASE(no_memory_is_an_ordinary_error), CASE(a_root_that_comes_back_gives_its_whole_path),
    CASE(a_long_clip_with_few_keys_gets_few_samples))
