/* A character's own clips, in files that were saved in the middle of a pose. */
#include "builds.h"
#include "scene/scene.h"
#include "support/paths.h"

static const float TIMES[] = {0, 1};

/* Merges a file's first clip onto the demo's skeleton, and returns whether its keys were copied. */
static bool merge(gait_scene *character, const gait_scene *clips, int animation) {
    gait_retargeter *retargeter;
    gait_retarget_report report;
    gait_retarget_report_init(&report, sizeof report);
    assert_ok(gait_retargeter_create(character, clips, NULL, 0, &retargeter, &failure));
    assert_ok(gait_retargeter_apply(retargeter, animation, &report, &failure));
    gait_retargeter_destroy(retargeter);
    return report.copied;
}

static void assert_copied(gait_scene *clips) {
    gait_scene *character = built((build){0});
    assert_true(merge(character, clips, 0));
    for (int node = HERO_HIPS; node < HERO_NODES; node++) {
        gait_dvec3 theirs = world_place(clips, 0, node, 0.5);
        assert_place(world_place(character, 0, node, 0.5), theirs.x, theirs.y, theirs.z, 1e-5);
    }
    gait_scene_destroy(character);
    gait_scene_destroy(clips);
}

/* A clip in which a joint slides by 2 cm from a rest that is 3 cm out of place. */
static gait_scene *with_sliding_joint(build how, int node) {
    gait_scene *clips = built(how);
    clips->nodes[node].rest.translation.y -= 0.03F;
    gait_vec3 keys[] = {clips->nodes[node].rest.translation, clips->nodes[node].rest.translation};
    keys[1].y += 0.02F;
    assert_ok(gait_scene_add_animation(clips, "own", NULL, &failure));
    set_keys(clips, 0, node, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, TIMES, &keys->x,
             2);
    keys[0] = clips->nodes[HERO_HIPS].rest.translation;
    set_keys(clips, 0, HERO_HIPS, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, TIMES,
             &keys->x, 1);
    return clips;
}

TEST(a_stretchy_spine_that_was_saved_squashed_is_still_the_same_skeleton) {
    assert_copied(with_sliding_joint((build){.rests_mid_stride = true}, HERO_CHEST));
}

TEST(a_rig_whose_every_limb_stretches_is_still_the_same_skeleton) {
    gait_scene *clips = with_sliding_joint((build){0}, HERO_CHEST);
    for (int node = HERO_LEFT_SHOULDER; node < HERO_NODES; node++) {
        if (node % 3 == 0) continue;
        gait_vec3 keys[] = {clips->nodes[node].rest.translation,
                            clips->nodes[node].rest.translation};
        clips->nodes[node].rest.translation.y -= 0.01F;
        keys[1].y -= 0.02F;
        set_keys(clips, 0, node, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, TIMES,
                 &keys->x, 2);
    }
    assert_copied(clips);
}

TEST(other_legs_are_retargeted_although_most_bones_agree) {
    gait_scene *character = built((build){0});
    gait_scene *clips = with_sliding_joint((build){.shin = 0.1F}, HERO_CHEST);
    assert_false(merge(character, clips, 0));
    gait_scene_destroy(character);
    gait_scene_destroy(clips);
}

TEST(a_root_that_only_the_clip_moves_is_moved_on_the_character) {
    gait_scene *clips = with_sliding_joint((build){0}, HERO_CHEST);
    set_keys(clips, 0, HERO_ARMATURE, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, TIMES,
             (const float[]){0, 0, 0, 0, 0, 2}, 2);
    assert_copied(clips);
}

/* The thigh is stretched by a quarter. A node between it and the shin undoes that, and the shin's
 * own translation holds the stretch. */
TEST(a_scale_that_a_helper_undoes_is_left_out_and_the_joints_stay_in_place) {
    gait_scene *clips = with_sliding_joint((build){0}, HERO_LEFT_SHIN);
    int helper = add_joint(clips, HERO_LEFT_THIGH, (gait_vec3){0, 0, 0});
    clips->nodes[HERO_LEFT_SHIN].parent = helper;
    assert_ok(gt_scene_sort(clips, &failure));
    set_keys(clips, 0, HERO_LEFT_THIGH, GAIT_PROPERTY_SCALE, GAIT_INTERPOLATION_STEP, TIMES,
             (const float[]){1, 1.25F, 1, 1, 1, 1}, 2);
    set_keys(clips, 0, helper, GAIT_PROPERTY_SCALE, GAIT_INTERPOLATION_STEP, TIMES,
             (const float[]){1, 0.8F, 1, 1, 1, 1}, 2);
    assert_copied(clips);
}

RUN(CASE(a_rig_whose_every_limb_stretches_is_still_the_same_skeleton),
    CASE(a_stretchy_spine_that_was_saved_squashed_is_still_the_same_skeleton),
    CASE(other_legs_are_retargeted_although_most_bones_agree),
    CASE(a_root_that_only_the_clip_moves_is_moved_on_the_character),
    CASE(a_scale_that_a_helper_undoes_is_left_out_and_the_joints_stay_in_place))
