/* Mixes that a host fills itself. The stick figure's head and feet nod about X by known angles. */
#include "support/played.h"
#include "support/world.h"

enum { WALK, STRAFE, ARC, NOD, BACK, NOD_ADDED, BACK_ADDED, CLIPS };

static gait_pack *pack;
static gait_mix *mix;
static gait_pose *pose;
static gait_mask *head;

/* From upright to `degrees`, growing to twice the size; `sign` picks either quaternion. */
static void add_nod(gait_scene *scene, double degrees, float sign) {
    float s = sign * (float)sin(DEGREES(degrees) / 2);
    float c = sign * (float)cos(DEGREES(degrees) / 2);
    const float times[] = {0, 0.5F, 1};
    const float turns[] = {0, 0, 0, sign, s, 0, 0, c, s, 0, 0, c};
    const float sizes[] = {1, 1, 1, 2, 2, 2, 2, 2, 2};
    int nod;
    assert_ok(gait_scene_add_animation(scene, "nod", &nod, &failure));
    set_keys(scene, nod, STICK_HEAD, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR, times,
             turns, 3);
    set_keys(scene, nod, STICK_LEFT_FOOT, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR, times,
             turns, 3);
    set_keys(scene, nod, STICK_HEAD, GAIT_PROPERTY_SCALE, GAIT_INTERPOLATION_LINEAR, times, sizes,
             3);
}

static int set_up(void **state) {
    (void)state;
    gait_scene *scene = stick_figure();
    add_path(scene, "walk", path_walk, 1);
    add_path(scene, "strafe", path_strafe, 1);
    add_path(scene, "arc", path_arc, 1);
    add_nod(scene, 60, 1);
    add_nod(scene, -20, -1);
    pack = pack_of(scene, NULL);
    pose = pose_of(pack);
    gait_build_options options = uncentred();
    options.additive = 1;
    assert_ok(gait_pack_add_clip(pack, scene, NOD, &options, NULL, &failure));
    assert_ok(gait_pose_sample(pose, gait_pack_clip(pack, NOD), 1, &failure));
    options.reference_pose = pose;
    assert_ok(gait_pack_add_clip(pack, scene, BACK, &options, NULL, &failure));
    assert_ok(gait_mix_create(20, NULL, &mix, &failure));
    assert_ok(gait_mask_create(gait_pack_skeleton(pack), NULL, &head, &failure));
    assert_ok(gait_mask_set_branch(head, STICK_HEAD, 1, &failure));
    gait_scene_destroy(scene);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    gait_mask_destroy(head);
    gait_mix_destroy(mix);
    gait_pose_destroy(pose);
    gait_pack_destroy(pack);
    return 0;
}

static void add(int clip, double weight, gait_join join, const gait_mask *mask) {
    gait_step step = step_at(gait_pack_clip(pack, clip), 0.75, weight, join);
    step.mask = mask;
    assert_ok(gait_mix_add(mix, &step, &failure));
}

static void blend(int clip, double weight) {
    add(clip, weight, GAIT_JOIN_BLEND, NULL);
}

static double degrees_of(int joint) {
    gait_quat q = gait_pose_joint(pose, joint).rotation;
    return 2 * atanf(q.x / q.w) / DEGREES(1);
}

/* Poses the mix and clears it. */
#define assert_nods(head_degrees, foot_degrees, head_size)                                         \
    do {                                                                                           \
        assert_ok(gait_mix_pose(mix, pose, &failure));                                             \
        gait_mix_clear(mix);                                                                       \
        assert_near(degrees_of(STICK_HEAD), head_degrees, 0.02);                                   \
        assert_near(degrees_of(STICK_LEFT_FOOT), foot_degrees, 0.02);                              \
        assert_near(gait_pose_joint(pose, STICK_HEAD).scale.y, head_size, 1e-3);                   \
    } while (0)

TEST(weights_are_normalised_above_one_and_leave_rest_below) {
    assert_nods(0, 0, 1);
    blend(NOD, 0.5), blend(BACK, 0.5);
    assert_nods(20, 20, 2);
    blend(NOD, 3), blend(BACK, 3), blend(WALK, 0);
    assert_nods(20, 20, 2);
    blend(NOD, 0.5);
    assert_nods(30, 30, 1.5);
    for (int i = 0; i < 20; i++)
        blend(i < 10 ? NOD : BACK, 1);
    assert_nods(20, 20, 2);
}

TEST(layers_replace_or_add_under_their_masks) {
    blend(BACK, 1), add(NOD, 1, GAIT_JOIN_OVER, head);
    assert_nods(60, -20, 2);
    blend(BACK, 1), add(NOD, 0.5, GAIT_JOIN_OVER, NULL);
    assert_nods(20, 20, 2);
    blend(BACK, 1), add(NOD_ADDED, 1, GAIT_JOIN_ADD, head);
    assert_nods(40, -20, 3);
    add(NOD_ADDED, 0.5, GAIT_JOIN_ADD, NULL);
    assert_nods(30, 30, 1.5);
    blend(NOD, 1), add(BACK_ADDED, 1, GAIT_JOIN_ADD, NULL);
    assert_nods(-20, -20, 2);
}

TEST(mixes_nest_and_a_pose_can_be_its_own_source) {
    gait_step level = step_at(NULL, 0, 1, GAIT_JOIN_OVER);
    level.mask = head;
    blend(BACK, 1);
    assert_ok(gait_mix_begin(mix, &level, &failure));
    blend(NOD, 1), blend(BACK, 1);
    gait_mix_end(mix);
    assert_nods(20, -20, 2);
    gait_step own = step_at(NULL, 0, 1, GAIT_JOIN_BLEND);
    own.pose = pose;
    blend(NOD, 1);
    assert_ok(gait_mix_add(mix, &own, &failure));
    assert_nods(40, 20, 2);
}

/* One second of two clips, the second from `offset`. */
static gait_delta travel(int a, int b, double weight, double offset, int ticks) {
    gait_delta actor = {0};
    for (int tick = 0; tick < ticks; tick++) {
        for (int i = 0; i < 2; i++) {
            gait_step step = step_at(gait_pack_clip(pack, i ? b : a),
                                     i * offset + (double)tick / ticks, weight, GAIT_JOIN_BLEND);
            step.time += 1.0 / ticks;
            assert_ok(gait_mix_add(mix, &step, &failure));
        }
        actor = gait_delta_then(actor, gait_mix_root(mix));
        gait_mix_clear(mix);
    }
    return actor;
}

TEST(root_motion_has_the_pose_s_weights_at_any_rate) {
    const int rates[] = {1, 7, 60, 144};
    for (int i = 0; i < 4; i++) {
        assert_delta(travel(WALK, STRAFE, 0.5, 0.3, rates[i]), 1, 1, 0);
        assert_delta(travel(WALK, WALK, 0.8, 0.3, rates[i]), 0, 2, 0);
        assert_delta(travel(WALK, WALK, 0.3, 0.3, rates[i]), 0, 1.2, 0);
        assert_delta(travel(WALK, WALK, 0, 0.3, rates[i]), 0, 0, 0);
        assert_delta(travel(ARC, ARC, 0.5, 0.5, rates[i]), 1, 1, 90);
    }
    gait_mix_keep_speed(mix, true);
    assert_delta(travel(WALK, STRAFE, 0.5, 0.3, 60), sqrt(2), sqrt(2), 0);
    gait_mix_keep_speed(mix, false);
}

TEST(what_an_axis_keeps_the_pose_shows) {
    for (int modes = 0; modes < 81; modes++) {
        static const gait_axis_mode lossless[] = {GAIT_AXIS_EXTRACTED, GAIT_AXIS_KEEP,
                                                  GAIT_AXIS_FORWARD};
        gait_step step = step_at(gait_pack_clip(pack, ARC), 0, 1, GAIT_JOIN_BLEND);
        step.time = 0.75;
        for (int axis = 0, left = modes; axis < 4; axis++, left /= 3)
            step.axes[axis] = lossless[left % 3];
        assert_ok(gait_mix_add(mix, &step, &failure));
        assert_ok(gait_mix_pose(mix, pose, &failure));
        gait_dvec3 foot = posed_place(pose, STICK_LEFT_FOOT, gait_mix_root(mix));
        assert_near(world_gap(foot, world_carry(path_arc(0.75), (gait_dvec3){0.1, 0, 0})), 0, 1e-3);
        gait_mix_clear(mix);
    }
}

TEST(a_bad_step_is_refused_and_changes_nothing) {
    const gait_clip *nod = gait_pack_clip(pack, NOD);
    gait_step steps[] = {step_at(nod, NAN, 1, GAIT_JOIN_BLEND),
                         step_at(nod, 0, -1, GAIT_JOIN_BLEND),
                         step_at(nod, 0, 1, GAIT_JOIN_ADD),
                         step_at(gait_pack_clip(pack, NOD_ADDED), 0, 1, GAIT_JOIN_OVER),
                         step_at(nod, 0, 1, GAIT_JOIN_BLEND),
                         step_at(nod, 0, 1, (gait_join)7)};
    const char *messages[] = {"finite",      "negative",     "not additive",
                              "is additive", "only a layer", "declared"};
    steps[4].mask = head;
    blend(NOD, 1);
    for (int i = 0; i < 6; i++)
        assert_fails(gait_mix_add(mix, &steps[i], &failure), GAIT_ERROR_ARGUMENT, messages[i]);
    gait_step level = step_at(NULL, 0, 0, GAIT_JOIN_BLEND);
    for (int i = 0; i < GAIT_MAX_NESTING; i++)
        assert_ok(gait_mix_begin(mix, &level, &failure));
    assert_fails(gait_mix_begin(mix, &level, &failure), GAIT_ERROR_LIMIT, "deep");
    assert_nods(60, 60, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(weights_are_normalised_above_one_and_leave_rest_below),
                                       CASE(layers_replace_or_add_under_their_masks),
                                       CASE(mixes_nest_and_a_pose_can_be_its_own_source),
                                       CASE(root_motion_has_the_pose_s_weights_at_any_rate),
                                       CASE(what_an_axis_keeps_the_pose_shows),
                                       CASE(a_bad_step_is_refused_and_changes_nothing)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
