/* Named curves, from a scene through a pack to blends, layers, mirrors and inertialization. */
#include "support/rig.h"

#include <stdio.h>
#include <stdlib.h>

enum { RAMP, HELD, BARE, MANY, CLIPS, MANY_CURVES = 150 };

static gait_scene *scene;
static gait_pack *pack;
static gait_pose *pose;
static gait_mix *mix;

static void set_curve(int animation, const char *name, const float *times, const float *values,
                      int count, gait_interpolation interpolation) {
    gait_track keys;
    gait_track_init(&keys, sizeof keys);
    keys.times = times;
    keys.values = values;
    keys.count = count;
    keys.interpolation = interpolation;
    assert_ok(gait_scene_set_curve(scene, animation, name, &keys, &failure));
}

static void set_constant(int animation, const char *name, float value) {
    set_curve(animation, name, &(float){0}, &value, 1, GAIT_INTERPOLATION_LINEAR);
}

/* A hips joint with two hands, and clips of one second in which it stands still. */
static void begin_scene(void) {
    static const char *const names[] = {"hips", "hand_l", "hand_r"};
    static const gait_transform rests[] = {{{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                           {{1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                           {{-1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    gait_scene_destroy(scene);
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, names, (int[]){GAIT_NONE, 0, 0}, rests, 3, &failure));
    for (int i = 0; i < CLIPS; i++) {
        gait_track still = {sizeof still, (float[]){0, 1}, (float[]){0, 1, 0, 0, 1, 0}, 2, 0, 0, 0};
        assert_ok(gait_scene_add_animation(scene, "clip", NULL, &failure));
        assert_ok(gait_scene_set_track(scene, i, &still, &failure));
    }
}

static void begin(void) {
    begin_scene();
    const float ends[] = {0, 1};
    set_constant(RAMP, "grip", 7);
    set_curve(RAMP, "grip", ends, ends, 2, GAIT_INTERPOLATION_LINEAR);
    set_curve(RAMP, "blinkLeft", (float[]){0, 0.5F}, (float[]){0.25F, 1}, 2,
              GAIT_INTERPOLATION_STEP);
    set_curve(RAMP, "lip", ends, (float[]){0, 0, 0, 3, 1, 0}, 2, GAIT_INTERPOLATION_CUBIC);
    set_constant(HELD, "grip", 3);
    set_constant(HELD, "blinkRight", 0.5F);
    set_constant(HELD, "rip", 2);
    for (int i = 0; i < MANY_CURVES; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "n%d", i);
        set_constant(MANY, name, (float)i);
    }
    gait_mix_destroy(mix);
    gait_pose_destroy(pose);
    gait_pack_destroy(pack);
    assert_ok(gait_pack_build(scene, NULL, NULL, &pack, &failure));
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
    assert_ok(gait_mix_create(8, NULL, &mix, &failure));
}

static int curve_named(const gait_pack *owner, const char *name) {
    int curve;
    assert_ok(gait_skeleton_find_curve(gait_pack_skeleton(owner), name, &curve, &failure));
    return curve;
}

static double value_of(const char *name) {
    return gait_pose_curve(pose, curve_named(pack, name));
}

/* Adds a step, which nests if it has no clip, and poses the mix. */
static void play(const gait_clip *clip, double time, double weight, gait_join join,
                 const gait_mask *mask) {
    gait_step step;
    gait_step_init(&step, sizeof step);
    step.clip = clip;
    step.time = time;
    step.weight = weight;
    step.join = join;
    step.mask = mask;
    assert_ok((clip ? gait_mix_add : gait_mix_begin)(mix, &step, &failure));
    assert_ok(gait_mix_pose(mix, pose, &failure));
}

#define CLIP(index) gait_pack_clip(pack, index)

TEST(each_interpolation_is_kept) {
    begin();
    assert_int_equal(gait_clip_curve_count(CLIP(RAMP)), 3);
    assert_int_equal(gait_clip_curve_count(CLIP(BARE)), 0);
    for (int i = 0; i <= 200; i++) {
        double t = i / 200.0;
        assert_ok(gait_pose_sample(pose, CLIP(RAMP), t, &failure));
        assert_near(value_of("grip"), t, 1e-6);
        assert_near(value_of("blinkLeft"), t < 0.5 ? 0.25 : 1, 0);
        assert_near(value_of("lip"), t * t * t, 0.001);
        assert_near(value_of("rip"), 0, 0);
    }
    assert_ok(gait_pose_sample(pose, CLIP(MANY), 0, &failure));
    assert_near(value_of("n149"), 149, 0);
    assert_near(value_of("grip"), 0, 0);
}

TEST(a_blend_counts_a_missing_curve_as_rest) {
    begin();
    play(CLIP(RAMP), 0.5, 3, GAIT_JOIN_BLEND, NULL);
    play(CLIP(HELD), 0, 1, GAIT_JOIN_BLEND, NULL);
    assert_near(value_of("grip"), 0.75 * 0.5 + 0.25 * 3, 1e-6);
    assert_near(value_of("rip"), 0.5, 1e-6);
}

TEST(a_layer_affects_only_its_own_curves) {
    begin();
    gait_mask *mask;
    assert_ok(gait_mask_create(gait_pack_skeleton(pack), NULL, &mask, &failure));
    assert_ok(gait_mask_set_curve(mask, curve_named(pack, "rip"), 0, &failure));
    play(CLIP(RAMP), 0.5, 1, GAIT_JOIN_BLEND, NULL);
    play(NULL, 0, 0.8, GAIT_JOIN_OVER, mask);
    play(CLIP(HELD), 0, 0.5, GAIT_JOIN_BLEND, NULL);
    play(CLIP(BARE), 0, 0.5, GAIT_JOIN_BLEND, NULL);
    assert_near(value_of("grip"), 0.6 * 0.5 + 0.4 * 3, 1e-6);
    assert_near(value_of("blinkLeft"), 1, 0);
    assert_near(value_of("rip"), 0, 0);
    gait_mask_destroy(mask);
}

TEST(an_additive_clip_adds_its_change) {
    begin();
    gait_build_options options;
    gait_build_options_init(&options, sizeof options);
    options.additive = 1;
    options.reference_time = 0.25;
    const gait_clip *added;
    assert_ok(gait_pack_add_clip(pack, scene, RAMP, &options, &added, &failure));
    play(CLIP(HELD), 0, 1, GAIT_JOIN_BLEND, NULL);
    play(added, 0.75, 2, GAIT_JOIN_ADD, NULL);
    assert_near(value_of("grip"), 3 + 2 * 0.5, 1e-6);
}

TEST(a_mirror_swaps_left_and_right) {
    begin();
    gait_mirror *mirror;
    const gait_clip *image;
    assert_ok(gait_mirror_create(gait_pack_skeleton(pack), NULL, NULL, &mirror, &failure));
    assert_ok(gait_mirror_clip(mirror, CLIP(HELD), &image, &failure));
    assert_ok(gait_pose_sample(pose, image, 0, &failure));
    assert_near(value_of("blinkLeft"), 0.5, 0);
    assert_near(value_of("blinkRight"), 0, 0);
    assert_near(value_of("rip"), 2, 0);
    gait_mirror_destroy(mirror);
}

TEST(inertialization_decays_a_jump) {
    begin();
    rig_begin(RIG_PLAIN);
    int top = rig_switch(GAIT_NONE);
    rig_clip(top, CLIP(HELD));
    next_attach.transition = GAIT_TRANSITION_INERTIALIZE;
    int bare = rig_clip(top, CLIP(BARE));
    rig_finish();
    rig_tick(0.1);
    assert_ok(gait_character_pose(rig, pose, &failure));
    assert_ok(gait_character_play(rig, bare, 0.4, &failure));
    for (int tick = 0; tick <= 5; tick++) {
        rig_tick(tick == 0 ? 0 : 0.1);
        assert_ok(gait_character_pose(rig, pose, &failure));
        double x = fmin(tick / 4.0, 1);
        assert_near(value_of("grip"), 3 * (1 - x * x * (3 - 2 * x)), 1e-5);
    }
    rig_begin(RIG_PLAIN);
}

TEST(a_character_that_takes_over_continues_the_curves) {
    begin();
    gait_character *characters[3];
    for (int i = 0; i < 3; i++) {
        const gait_clip *clip = CLIP(i == 0 ? HELD : BARE);
        assert_ok(gait_character_of_clips(&clip, 1, NULL, GAIT_SYNC_NONE, NULL, &characters[i],
                                          &failure));
        if (i > 0) assert_ok(gait_character_take_over(characters[i], characters[i - 1], 0.2, NULL));
        assert_ok(gait_character_tick(characters[i], 0.1, NULL, &failure));
        assert_ok(gait_character_pose(characters[i], pose, &failure));
        assert_near(value_of("grip"), 3.0 / (1 << i), 1e-5);
    }
    for (int i = 0; i < 3; i++)
        gait_character_destroy(characters[i]);
}

TEST(packs_with_other_curves_share_clips_by_name) {
    begin();
    begin_scene();
    set_constant(RAMP, "unknown", 9);
    set_constant(RAMP, "rip", 4);
    gait_pack *other;
    assert_ok(gait_pack_build(scene, NULL, NULL, &other, &failure));
    assert_ok(gait_pose_sample(pose, gait_pack_clip(other, RAMP), 0, &failure));
    assert_near(value_of("rip"), 4, 0);
    assert_near(value_of("grip"), 0, 0);
    assert_fails(gait_pack_add_clip(pack, scene, RAMP, NULL, NULL, &failure), GAIT_ERROR_ARGUMENT,
                 "no curve \"unknown\"");
    gait_pack_destroy(other);
}

TEST(a_saved_pack_keeps_curves_and_marker_lengths) {
    begin();
    assert_ok(gait_scene_add_marker_range(scene, HELD, "hit", 0.25, 0.5, &failure));
    assert_ok(gait_pack_add_clip(pack, scene, HELD, NULL, NULL, &failure));
    size_t size = gait_pack_size(pack);
    void *bytes = malloc(size);
    gait_pack *loaded;
    assert_ok(gait_pack_save(pack, bytes, size, &failure));
    assert_ok(gait_pack_load(bytes, size, NULL, &loaded, &failure));
    assert_near(gait_clip_marker_length(gait_pack_clip(loaded, CLIPS), 0), 0.5, 0);
    assert_ok(gait_pose_sample(pose, gait_pack_clip(loaded, RAMP), 0.25, &failure));
    assert_near(value_of("grip"), 0.25, 1e-6);
    gait_pack_destroy(loaded);
    free(bytes);
}

RUN(CASE(each_interpolation_is_kept), CASE(a_blend_counts_a_missing_curve_as_rest),
    CASE(a_layer_affects_only_its_own_curves), CASE(an_additive_clip_adds_its_change),
    CASE(a_mirror_swaps_left_and_right), CASE(inertialization_decays_a_jump),
    CASE(a_character_that_takes_over_continues_the_curves),
    CASE(packs_with_other_curves_share_clips_by_name),
    CASE(a_saved_pack_keeps_curves_and_marker_lengths))
