/* Finding legs and bending them, on figures built here. */
#include "adjust/reach.h"
#include "pose/clip.h"
#include "rig/legs.h"
#include "support/heap.h"
#include "support/rig_legs.h"

#include <stdlib.h>

enum { ROOT, PELVIS, SPINE, HEAD, MOST_NODES = 40 };

/* A figure 1.8 tall. Its hips are at height 1, and its ankles at 0.1. */
typedef struct build {
    int bones;    /* The number of bones in each leg. */
    float zigzag; /* How far the knees stand out. */
    bool detached, mirrored, four_legs, stretched;
    /* A detached leg has a joint at its shin's end, a little away from the foot. */
    bool end_joints;
    int leaves;        /* The end markers in a row beyond each toe. */
    bool ik_targets;   /* The last joints are at the ankles, and have no parent. */
    bool is_tall;      /* Its head is eight times as high as its hips. */
    float sprawl;      /* How far each foot stands out from under its hip, sideways and ahead. */
    bool chest_beside; /* The spine hangs from the root, and not from the pelvis. */
} build;

static struct {
    int parents[MOST_NODES], count;
    gait_transform rests[MOST_NODES];
    int hips[4], feet[4], leg_count;
    gait_pack *pack;
    gait_legs *legs;
    gait_pose *pose;
} beast;

static int add_node(int parent, float x, float y, float z) {
    beast.parents[beast.count] = parent;
    beast.rests[beast.count] = (gait_transform){{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}};
    return beast.count++;
}

static void add_leg(build how, int parent, float x) {
    int joint = add_node(parent, x, 0, 0);
    int leg = beast.leg_count++;
    if (how.mirrored && x < 0) beast.rests[joint].scale.x = -1;
    beast.hips[leg] = joint;
    float z = 0;
    float length = 0.9F / (float)how.bones;
    for (int bone = 1; bone < how.bones; bone++) {
        float out = bone % 2 ? how.zigzag : -how.zigzag;
        joint = add_node(joint, 0, -length, out - z);
        z = out;
    }
    if (how.end_joints) add_node(joint, 0, 0.08F - length, -z - 0.03F);
    beast.feet[leg] = how.detached
                          ? add_node(ROOT, x, 0.1F, parent == SPINE)
                          : add_node(joint, copysignf(how.sprawl, x), -length, how.sprawl - z);
    joint = add_node(beast.feet[leg], 0, -0.1F, 0.15F);
    for (int leaf = 0; leaf < how.leaves; leaf++)
        joint = add_node(joint, 0, 0, 0.06F);
}

static void free_beast(void) {
    gait_pose_destroy(beast.pose);
    gait_legs_destroy(beast.legs);
    gait_pack_destroy(beast.pack);
    memset(&beast, 0, sizeof beast);
}

static gait_status find_legs(const gait_legs_options *options) {
    gait_legs_destroy(beast.legs);
    return gait_legs_create(gait_pack_skeleton(beast.pack), NULL, 0, options, NULL, &beast.legs,
                            &failure);
}

static gait_legs_options named_feet(void) {
    gait_legs_options options;
    gait_legs_options_init(&options, sizeof options);
    options.feet = beast.feet;
    options.foot_count = beast.leg_count;
    return options;
}

static void make_beast(build how) {
    free_beast();
    add_node(GAIT_NONE, 0, 0, 0);
    add_node(ROOT, 0, 1, 0);
    add_node(PELVIS, 0, how.four_legs ? 0 : 0.3F, how.four_legs);
    add_node(SPINE, 0, how.four_legs ? 0.8F : 0.5F, 0);
    if (how.is_tall) beast.rests[HEAD].translation.y = 6.7F;
    if (how.chest_beside) {
        beast.parents[SPINE] = ROOT;
        beast.rests[SPINE].translation.y += 1;
    }
    if (how.stretched) beast.rests[ROOT].scale = (gait_vec3){1.3F, 1, 0.8F};
    for (int leg = 0; leg < (how.four_legs ? 4 : 2); leg++)
        add_leg(how, leg < 2 ? PELVIS : SPINE, leg % 2 ? -0.15F : 0.15F);
    for (int leg = 0; how.ik_targets && leg < 2; leg++)
        add_node(GAIT_NONE, leg ? -0.15F : 0.15F, 0.1F, 0);
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, NULL, beast.parents, beast.rests, beast.count, &failure));
    assert_ok(gait_pack_create(scene, NULL, NULL, &beast.pack, &failure));
    gait_scene_destroy(scene);
    assert_ok(gait_pose_create(gait_pack_skeleton(beast.pack), NULL, &beast.pose, &failure));
    gait_legs_options options = named_feet();
    assert_ok(find_legs(&options));
}

static gait_dvec3 position_of(int joint) {
    gait_matrix matrices[MOST_NODES];
    assert_ok(gait_pose_matrices(beast.pose, NULL, matrices, sizeof *matrices, &failure));
    const float *m = matrices[joint].m;
    return (gait_dvec3){m[12], m[13], m[14]};
}

static gait_dvec3 plus(gait_dvec3 a, double x, double y, double z) {
    return (gait_dvec3){a.x + x, a.y + y, a.z + z};
}

static void reach_from_rest(int leg, gait_dvec3 target) {
    gait_pose_reset(beast.pose);
    assert_ok(gait_legs_reach(beast.legs, leg, target, beast.pose, &failure));
}

static const build BUILDS[] = {{.bones = 2, .zigzag = 0.15F},
                               {.bones = 3, .zigzag = 0.12F},
                               {.bones = 4, .zigzag = 0.18F},
                               {.bones = 2, .zigzag = 0.15F, .mirrored = true},
                               {.bones = 3, .zigzag = 0.12F, .mirrored = true, .four_legs = true},
                               {.bones = 2, .zigzag = 0.15F, .stretched = true},
                               {.bones = 2, .zigzag = 0.15F, .detached = true},
                               {.bones = 3, .zigzag = 0.12F, .detached = true, .four_legs = true}};

TEST(a_shorter_stride_does_not_draw_sprawled_feet_under_their_hips) {
    make_beast((build){.bones = 2, .zigzag = 0.15F, .four_legs = true, .sprawl = 1.5F});
    gait_dvec3 foot = position_of(beast.feet[0]);
    assert_ok(gait_legs_warp_stride(beast.legs, 0, 0.5, beast.pose, &failure));
    assert_near(world_gap(position_of(beast.feet[0]), foot), 0, 1e-3);
}

TEST(a_straight_lower_leg_does_not_buckle_as_the_leg_shortens) {
    make_beast((build){.bones = 3, .zigzag = 0.12F});
    gait_pose_reset(beast.pose);
    /* The shin and the bone below it are put in line, with the knee above them still bent. */
    int hock = beast.hips[0] + 2;
    gait_transform foot = gait_pose_joint(beast.pose, beast.feet[0]);
    foot.translation = gait_pose_joint(beast.pose, hock).translation;
    assert_ok(gait_pose_set_joint(beast.pose, beast.feet[0], &foot, &failure));
    double length = world_gap(position_of(hock - 1), position_of(beast.feet[0]));
    gait_dvec3 target = plus(position_of(beast.feet[0]), 0, 0.03, 0.01);
    assert_ok(gait_legs_reach(beast.legs, 0, target, beast.pose, &failure));
    assert_near(world_gap(position_of(beast.feet[0]), target), 0, 1e-3);
    assert_near(world_gap(position_of(hock - 1), position_of(beast.feet[0])), length, 1e-3);
}

TEST(a_straight_lower_leg_joins_in_a_deep_fold) {
    make_beast((build){.bones = 3, .zigzag = 0.12F});
    int hock = beast.hips[0] + 2;
    gait_transform foot = gait_pose_joint(beast.pose, beast.feet[0]);
    foot.translation = gait_pose_joint(beast.pose, hock).translation;
    assert_ok(gait_pose_set_joint(beast.pose, beast.feet[0], &foot, &failure));
    /* With the two lower bones in line, the foot could come no nearer to the hip than 0.44. */
    gait_dvec3 target = plus(position_of(beast.hips[0]), 0, -0.4, -0.1);
    assert_ok(gait_legs_reach(beast.legs, 0, target, beast.pose, &failure));
    assert_near(world_gap(position_of(beast.feet[0]), target), 0, 1e-3);
}

TEST(a_shorter_stride_does_not_carry_a_kicked_up_heel_through_its_hip) {
    make_beast((build){.bones = 2, .zigzag = 0.15F});
    reach_from_rest(0, (gait_dvec3){0.15, 0.97, -0.4});
    assert_ok(gait_legs_warp_stride(beast.legs, 0, 0.1, beast.pose, &failure));
    assert_true(world_gap(position_of(beast.feet[0]), position_of(beast.hips[0])) > 0.35);
}

/* The mirror image of its foot's position is as far from the hip, but the way there is not. */
TEST(a_stiff_leg_does_not_flip_across_its_hip) {
    make_beast((build){.bones = 1});
    reach_from_rest(0, (gait_dvec3){0.15, 0.1, 0.6});
    gt_stance stance;
    assert_true(gt_stance_begin(&stance, beast.legs, beast.pose));
    gt_limb *limb = gt_stance_read(&stance, 0);
    limb->shift = GT_FLOAT4(0, 0, -1.2F, 0);
    assert_true(gt_reach_limit(&stance, 0));
    assert_true(GT_Z(limb->shift) > -0.3);
}

TEST(every_build_has_its_legs_found_and_reaches_with_a_level_foot) {
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof BUILDS / sizeof *BUILDS; i++) {
        make_beast(BUILDS[i]);
        assert_int_equal(gait_legs_count(beast.legs), beast.leg_count);
        for (int trial = 0; trial < 40; trial++) {
            int leg = trial % beast.leg_count;
            int foot = beast.feet[leg];
            const int *joints;
            assert_int_equal(gait_legs_joints(beast.legs, leg, &joints), BUILDS[i].bones);
            assert_int_equal(joints[0], beast.hips[leg]);
            assert_int_equal(gait_legs_foot(beast.legs, leg), foot);
            assert_int_equal(gait_legs_find(beast.legs, foot + 1), leg);
            gait_pose_reset(beast.pose);
            double x = random_between(&seed, -0.15, 0.15);
            double y = random_between(&seed, 0.01, 0.4);
            double z = random_between(&seed, -0.15, 0.15);
            gait_dvec3 ankle = plus(position_of(foot), x, y, z);
            gait_dvec3 toe = plus(position_of(foot + 1), x, y, z);
            reach_from_rest(leg, ankle);
            assert_near(world_gap(position_of(foot), ankle), 0, 1e-5);
            assert_near(world_gap(position_of(foot + 1), toe), 0, 1e-5);
            if (BUILDS[i].detached) /* the shin still ends at the foot */
                assert_near(world_gap(position_of(foot - 1), ankle),
                            hypot(0.9 / BUILDS[i].bones, BUILDS[i].zigzag), 1e-5);
        }
    }
}

TEST(the_knee_is_where_the_triangle_puts_it) {
    make_beast(BUILDS[0]);
    reach_from_rest(0, (gait_dvec3){0.15, 0.4, 0});
    assert_place(position_of(beast.hips[0] + 1), 0.15, 0.7,
                 sqrt(0.45 * 0.45 + 0.15 * 0.15 - 0.3 * 0.3), 1e-5);
}

TEST(a_joint_that_only_ends_a_shin_is_no_knee) {
    make_beast((build){.bones = 2, .zigzag = 0.15F, .detached = true, .end_joints = true});
    assert_int_equal(gait_legs_joints(beast.legs, 0, NULL), 2);
}

/* Adds an animation in which the first knee bends, and its detached foot follows the shin. */
static int add_kick(gait_scene *scene) {
    enum { KEYS = 31 };
    float times[KEYS];
    gait_quat bends[KEYS];
    gait_vec3 feet[KEYS];
    for (int key = 0; key < KEYS; key++) {
        float angle = (float)key / (KEYS - 1);
        times[key] = angle;
        bends[key] = (gait_quat){sinf(angle / 2), 0, 0, cosf(angle / 2)};
        feet[key] = (gait_vec3){0.15F, 0.55F - 0.45F * cosf(angle) + 0.15F * sinf(angle),
                                0.15F - 0.45F * sinf(angle) - 0.15F * cosf(angle)};
    }
    int kick;
    assert_ok(gait_scene_add_animation(scene, "kick", &kick, &failure));
    gait_track track;
    gait_track_init(&track, sizeof track);
    track.times = times;
    track.count = KEYS;
    track.node = beast.feet[0];
    track.values = &feet->x;
    assert_ok(gait_scene_set_track(scene, kick, &track, &failure));
    track.node = beast.hips[0] + 1;
    track.property = GAIT_PROPERTY_ROTATION;
    track.values = &bends->x;
    assert_ok(gait_scene_set_track(scene, kick, &track, &failure));
    return kick;
}

TEST(a_mesh_that_rides_on_a_shin_is_no_knee) {
    make_beast((build){.bones = 2, .zigzag = 0.15F, .detached = true});
    for (int leg = 0; leg < 2; leg++)
        add_node(beast.hips[leg] + 1, 0, -0.2F, -0.05F);
    gait_scene *scene;
    gait_pack *pack;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, NULL, beast.parents, beast.rests, beast.count, &failure));
    int kick = add_kick(scene);
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    assert_ok(gait_pack_add_clip(pack, scene, kick, NULL, NULL, &failure));
    const gait_clip *clip = gait_pack_clip(pack, 0);
    gait_legs_options options = named_feet();
    gait_legs *legs;
    assert_ok(
        gait_legs_create(gait_pack_skeleton(pack), &clip, 1, &options, NULL, &legs, &failure));
    assert_int_equal(gait_legs_joints(legs, 0, NULL), 2);
    gait_legs_destroy(legs);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

TEST(a_long_leg_folds_at_every_joint) {
    make_beast(BUILDS[1]);
    reach_from_rest(0, (gait_dvec3){0.15, 0.35, 0});
    assert_true(position_of(beast.hips[0] + 1).z > 0.15);
    assert_true(position_of(beast.hips[0] + 2).z < -0.15);
}

TEST(a_straight_leg_bends_over_its_toes_whatever_the_noise) {
    for (int i = -2; i <= 2; i++) {
        make_beast((build){.bones = 2, .zigzag = 0.002F * (float)i, .mirrored = true});
        for (int leg = 0; leg < 2; leg++) {
            reach_from_rest(leg, (gait_dvec3){leg ? -0.15 : 0.15, 0.2, 0});
            assert_near(position_of(beast.hips[leg] + 1).z, sqrt(0.45 * 0.45 - 0.4 * 0.4), 1e-4);
        }
    }
}

TEST(a_leg_slows_before_it_is_straight_and_never_gets_there) {
    make_beast(BUILDS[0]);
    double length = 2 * hypot(0.45, 0.15);
    double before = 0.9;
    double knee = 0.15;
    for (int millimetres = 901; millimetres < 1200; millimetres++) {
        reach_from_rest(0, (gait_dvec3){0.15, 1 - millimetres / 1000.0, 0});
        double span = 1 - position_of(beast.feet[0]).y;
        double out = position_of(beast.hips[0] + 1).z;
        assert_true(span > before - 1e-6 && span < length);
        assert_true(out > 0 && knee - out < 0.003); /* a hard limit would snap it by 0.02 */
        before = span;
        knee = out;
    }
    assert_near(before, length, 0.003);
}

TEST(a_leg_of_one_bone_keeps_the_place_and_gives_up_height) {
    make_beast((build){.bones = 1});
    reach_from_rest(0, (gait_dvec3){0.15, 0.1, 0.3});
    assert_place(position_of(beast.feet[0]), 0.15, 1 - sqrt(0.9 * 0.9 - 0.3 * 0.3), 0.3, 1e-5);
}

/* Far enough that the pelvis must sink. */
TEST(every_build_holds_its_feet_as_it_is_pushed_and_turned) {
    for (size_t i = 0; i < sizeof BUILDS / sizeof *BUILDS; i++) {
        make_beast(BUILDS[i]);
        gait_locks *locks = test_calloc(1, gait_locks_size(beast.legs));
        gait_footing footing;
        gait_footing_init(&footing, sizeof footing);
        footing.dt = 0.1;
        footing.planted = UINT32_MAX;
        assert_ok(gait_locks_hold(beast.legs, locks, GAIT_ALL_LEGS, GAIT_HOLD_LOCKED, INFINITY,
                                  &failure));
        for (int tick = 0; tick <= 10; tick++) {
            gait_pose_reset(beast.pose);
            gait_dvec3 ankle = position_of(beast.feet[beast.leg_count - 1]);
            footing.actor = (gait_delta){.z = 0.025 * tick, .yaw = 0.01 * tick};
            assert_ok(gait_lock_feet(beast.legs, locks, &footing, beast.pose, &failure));
            gait_dvec3 now =
                world_carry(footing.actor, position_of(beast.feet[beast.leg_count - 1]));
            assert_near(world_gap(now, ankle), 0, BUILDS[i].stretched ? 0.02 : 0.005);
        }
        if (i == 0) assert_true(position_of(PELVIS).y < 0.999);
        test_free(locks);
    }
}

/* Turns on the spot, and then stands. Some foot is always down, and all end where they began. */
TEST(every_build_steps_round_on_the_spot) {
    for (size_t i = 0; i < sizeof BUILDS / sizeof *BUILDS; i++) {
        make_beast(BUILDS[i]);
        gait_locks *locks = test_calloc(1, gait_locks_size(beast.legs));
        gait_footing footing;
        gait_footing_init(&footing, sizeof footing);
        footing.dt = 1.0 / 60;
        footing.planted = UINT32_MAX;
        gait_pose_reset(beast.pose);
        gait_dvec3 rest = position_of(beast.feet[0]);
        double highest = 0;
        for (int tick = 0; tick <= 300; tick++) {
            gait_pose_reset(beast.pose);
            footing.actor.yaw = fmin(0.015 * tick, DEGREES(120));
            assert_ok(gait_lock_feet(beast.legs, locks, &footing, beast.pose, &failure));
            int down = 0;
            for (int leg = 0; leg < beast.leg_count; leg++)
                down += (int)(gait_locks_locked(locks) >> leg & 1);
            assert_true(2 * down >= beast.leg_count);
            highest = fmax(highest, position_of(beast.feet[0]).y - rest.y);
        }
        assert_true(highest > 0.01);
        assert_near(world_gap(position_of(beast.feet[0]), rest), 0, 0.05);
        test_free(locks);
    }
}

TEST(a_leg_can_be_named) {
    make_beast(BUILDS[1]);
    gait_legs_options options = named_feet();
    options.hips = (int[]){beast.hips[0] + 1, GAIT_AUTO};
    assert_ok(find_legs(&options));
    assert_int_equal(gait_legs_joints(beast.legs, 0, NULL), 2);
    assert_int_equal(gait_legs_joints(beast.legs, 1, NULL), 3);
    make_beast(BUILDS[6]);
    options = named_feet();
    options.shins = (int[]){beast.feet[1] - 1, beast.feet[0] - 1};
    assert_ok(find_legs(&options));
    const int *joints;
    gait_legs_joints(beast.legs, 0, &joints);
    assert_int_equal(joints[0], beast.hips[1]);
}

TEST(the_contacts_show_the_legs) {
    const gait_legs *legs = rig_legs();
    const int *joints;
    int left = gait_legs_find(legs, HERO_LEFT_TOE);
    assert_int_equal(gait_legs_count(legs), 2);
    assert_int_equal(gait_legs_joints(legs, left, &joints), 2);
    assert_memory_equal(joints, ((int[]){HERO_LEFT_THIGH, HERO_LEFT_SHIN}), 2 * sizeof(int));
    assert_int_equal(gait_legs_foot(legs, 1 - left), HERO_RIGHT_FOOT);
    assert_int_equal(gait_legs_find(legs, HERO_HEAD), GAIT_NONE);
    assert_int_equal(gait_legs_foot(legs, 2), GAIT_NONE);
}

TEST(what_only_idles_lean_on_is_no_leg) {
    gait_clip leaning = *rig_hero(HERO_IDLE);
    const gt_contact *feet = leaning.footfalls.contacts;
    const gt_contact contacts[] = {feet[0], feet[1], {.node = HERO_LEFT_HAND}};
    leaning.footfalls.contacts = contacts;
    leaning.footfalls.contact_count = 3;
    const gait_clip *clips[] = {&leaning, &leaning, rig_hero(HERO_WALK)};
    for (int count = 2; count <= 3; count++) {
        gait_legs *legs;
        assert_ok(gait_legs_create(leaning.skeleton, clips, count, NULL, NULL, &legs, &failure));
        assert_int_equal(gait_legs_count(legs), count == 2 ? 3 : 2);
        gait_legs_destroy(legs);
    }
}

TEST(bad_input_is_refused) {
    make_beast(BUILDS[0]);
    gait_dvec3 origin = {0, 0, 0};
    assert_fails(gait_legs_reach(beast.legs, 2, origin, beast.pose, &failure), GAIT_ERROR_ARGUMENT,
                 "no leg 2");
    assert_fails(gait_legs_reach(beast.legs, 0, plus(origin, NAN, 0, 0), beast.pose, &failure),
                 GAIT_ERROR_ARGUMENT, "not finite");
    assert_fails(gait_legs_reach(rig_legs(), 0, origin, beast.pose, &failure), GAIT_ERROR_ARGUMENT,
                 "another skeleton");
    assert_fails(gait_legs_warp_stride(beast.legs, 0, -1, beast.pose, &failure),
                 GAIT_ERROR_ARGUMENT, "ratio");
    assert_fails(gait_legs_warp_orientation(beast.legs, INFINITY, beast.pose, &failure),
                 GAIT_ERROR_ARGUMENT, "yaw");
    assert_fails(find_legs(NULL), GAIT_ERROR_NOT_FOUND, "name the feet");
    gait_legs_options options = named_feet();
    options.hips = (int[]){HEAD, GAIT_AUTO};
    assert_fails(find_legs(&options), GAIT_ERROR_ARGUMENT, "no leg leads");
    options.hips = NULL;
    options.feet = (int[]){beast.feet[0], beast.feet[0] + 1};
    assert_fails(find_legs(&options), GAIT_ERROR_ARGUMENT, "share a leg");
    options.release = NAN;
    assert_fails(find_legs(&options), GAIT_ERROR_ARGUMENT, "release");
}

/* Any joints may be named, and any target given: the pose stays a pose. */
TEST(nonsense_gives_no_nan) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 400; trial++) {
        if (trial % 50 == 0) make_beast(BUILDS[trial / 50]);
        int joints[6];
        for (int i = 0; i < 6; i++)
            joints[i] = (int)floor(random_between(&seed, i < 2 ? 0 : -beast.count, beast.count));
        for (int i = 2; i < 6; i++)
            joints[i] = joints[i] < 0 ? GAIT_AUTO : joints[i];
        gait_legs_options options = named_feet();
        options.feet = joints;
        options.hips = joints + 2;
        options.shins = joints + 4;
        options.foot_count = 2;
        if (find_legs(&options) != GAIT_OK) continue;
        reach_from_rest(0, (gait_dvec3){0.15, trial % 3 * 0.95, 0});
        assert_ok(gait_legs_warp_stride(beast.legs, 1, 3, beast.pose, &failure));
        assert_ok(gait_legs_warp_orientation(beast.legs, 1, beast.pose, &failure));
        for (int joint = 0; joint < beast.count; joint++)
            assert_true(world_gap(position_of(joint), position_of(ROOT)) < 10);
    }
    free_beast();
}

static gait_status create_legs(const gait_allocator *allocator, void *context) {
    const gait_clip *clip = context;
    gait_legs *legs;
    gait_status status =
        gait_legs_create(gait_clip_skeleton(clip), &clip, 1, NULL, allocator, &legs, &failure);
    gait_legs_destroy(legs);
    return status;
}

TEST(no_memory_is_survived) {
    assert_survives_no_memory(create_legs, (void *)rig_hero(HERO_WALK));
}

/* The plane y = 0.3 z. */
static bool find_ramp(void *context, gait_dvec3 from, gait_dvec3 to, gait_dvec3 *point,
                      gait_dvec3 *normal) {
    (void)context;
    double above = from.y - 0.3 * from.z;
    double along = above / (above - (to.y - 0.3 * to.z));
    *point = plus(from, along * (to.x - from.x), along * (to.y - from.y), along * (to.z - from.z));
    *normal = (gait_dvec3){0, 1, -0.3};
    return along >= 0 && along <= 1;
}

TEST(four_legs_pitch_along_a_ramp_so_that_no_leg_folds) {
    make_beast((build){.bones = 2, .zigzag = 0.15F, .four_legs = true});
    gait_locks *locks = calloc(1, gait_locks_size(beast.legs));
    assert_non_null(locks);
    gait_footing footing;
    gait_footing_init(&footing, sizeof footing);
    footing.dt = 1.0 / 60;
    footing.ground = &(gait_ground){find_ramp, NULL};
    for (int frame = 0; frame < 90; frame++) {
        gait_pose_reset(beast.pose);
        assert_ok(gait_lock_feet(beast.legs, locks, &footing, beast.pose, &failure));
    }
    free(locks);
    /* Upright, the forelegs would be 0.3 shorter than their 0.9. */
    for (int leg = 0; leg < 4; leg++) {
        gait_dvec3 hip = position_of(beast.hips[leg]);
        gait_dvec3 ankle = position_of(beast.feet[leg]);
        gait_dvec3 toe = position_of(beast.feet[leg] + 1);
        assert_near(hypot(hip.y - ankle.y, hip.z - ankle.z), 0.9, 0.05);
        assert_near(toe.y, 0.3 * toe.z, 0.005);
    }
    free_beast();
}

enum { THIGH = 1, SHIN, TARGET, NODES };

/* Makes one leg that stands on its shin, at x = 0.1, with an IK target there. */
static void make_peg_leg(void) {
    static const int parents[NODES] = {GAIT_NONE, ROOT, THIGH, GAIT_NONE};
    static const gait_transform rests[NODES] = {{{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                                {{0.1F, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                                {{0, -0.5F, 0.2F}, {0, 0, 0, 1}, {1, 1, 1}},
                                                {{0.1F, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    free_beast();
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, NULL, parents, rests, NODES, &failure));
    assert_ok(gait_pack_create(scene, NULL, NULL, &beast.pack, &failure));
    gait_scene_destroy(scene);
    const gait_skeleton *skeleton = gait_pack_skeleton(beast.pack);
    assert_ok(gait_pose_create(skeleton, NULL, &beast.pose, &failure));
    gait_legs_options options;
    gait_legs_options_init(&options, sizeof options);
    options.hips = &(int){THIGH};
    gt_arena arena = gt_arena_make(NULL);
    gt_poses poses;
    assert_ok(gt_poses_init(&poses, skeleton, &arena, &failure));
    gt_poses_add(&poses, beast.pose);
    gt_contact sole = {SHIN, {0, -0.5F, -0.2F}};
    assert_ok(gt_legs_find(&poses, &sole, 1, &options, NULL, &beast.legs, &failure));
    gt_arena_free(&arena);
}

TEST(stubs_of_legs_are_still_legs) {
    make_beast((build){.bones = 2, .zigzag = 0.15F, .is_tall = true});
    const int *joints;
    assert_int_equal(gait_legs_joints(beast.legs, 0, &joints), 2);
    assert_int_equal(joints[0], beast.hips[0]);
    assert_int_equal(gait_legs_foot(beast.legs, 0), beast.feet[0]);
}

TEST(a_chest_beside_the_pelvis_sinks_with_it) {
    make_beast((build){.bones = 2, .zigzag = 0.02F, .chest_beside = true});
    gt_stance stance;
    assert_true(gt_stance_begin(&stance, beast.legs, beast.pose));
    gt_stance_aim(&stance, -0.05F);
    gt_stance_solve(&stance, 0);
    assert_near(position_of(PELVIS).y, 0.95, 1e-5);
    assert_near(position_of(SPINE).y - position_of(PELVIS).y, 0.3, 1e-5);
    assert_near(position_of(beast.feet[1]).y, 0.1, 1e-4);
}

TEST(a_tall_boot_that_strides_is_a_foot_and_no_leg) {
    make_beast((build){.bones = 2, .zigzag = 0.15F, .detached = true});
    gait_legs_options options;
    gait_legs_options_init(&options, sizeof options);
    gt_arena arena = gt_arena_make(NULL);
    gt_poses poses;
    assert_ok(gt_poses_init(&poses, gait_pack_skeleton(beast.pack), &arena, &failure));
    for (int i = -1; i <= 1; i += 2) {
        gait_pose_reset(beast.pose);
        for (int leg = 0; leg < 2; leg++) {
            gait_dvec3 target =
                plus(position_of(beast.feet[leg]), 0, 0.1, leg ? 0.3 * i : -0.3 * i);
            assert_ok(gait_legs_reach(beast.legs, leg, target, beast.pose, &failure));
        }
        gt_poses_add(&poses, beast.pose);
    }
    gt_contact soles[] = {{beast.feet[0], {0, -0.4F, 0}}, {beast.feet[1], {0, -0.4F, 0}}};
    gait_legs *legs;
    const int *joints;
    assert_ok(gt_legs_find(&poses, soles, 2, &options, NULL, &legs, &failure));
    assert_int_equal(gait_legs_joints(legs, 0, &joints), 2);
    assert_int_equal(joints[0], beast.hips[0]);
    gait_legs_destroy(legs);
    gt_arena_free(&arena);
}

TEST(a_shoe_as_long_as_its_leg_is_a_foot_and_no_shin) {
    make_beast((build){.bones = 2, .zigzag = 0.15F});
    gait_legs_options options;
    gait_legs_options_init(&options, sizeof options);
    gt_arena arena = gt_arena_make(NULL);
    gt_poses poses;
    assert_ok(gt_poses_init(&poses, gait_pack_skeleton(beast.pack), &arena, &failure));
    gt_poses_add(&poses, beast.pose);
    gt_contact soles[] = {{beast.feet[0], {0, -0.1F, 0.9F}}, {beast.feet[1], {0, -0.1F, 0.9F}}};
    gait_legs *legs;
    assert_ok(gt_legs_find(&poses, soles, 2, &options, NULL, &legs, &failure));
    assert_int_equal(gait_legs_joints(legs, 0, NULL), 2);
    assert_int_equal(gait_legs_foot(legs, 0), beast.feet[0]);
    gait_legs_destroy(legs);
    gt_arena_free(&arena);
}

TEST(a_lock_keeps_an_ik_target_that_strays_on_the_sole_until_it_is_turned_off) {
    make_peg_leg();
    gait_locks *locks = calloc(1, gait_locks_size(beast.legs));
    gait_footing footing;
    gait_footing_init(&footing, sizeof footing);
    footing.dt = 1.0 / 60;
    footing.planted = 1;
    gait_transform strayed = {{0.1F, 0, 0.07F}, {0, 0, 0, 1}, {1, 1, 1}};
    for (int frame = 0; frame < 60; frame++) {
        if (frame == 30)
            assert_ok(gait_locks_hold(beast.legs, locks, 0, GAIT_HOLD_RELEASED, 9, &failure));
        assert_ok(gait_pose_set_joint(beast.pose, TARGET, &strayed, &failure));
        assert_ok(gait_lock_feet(beast.legs, locks, &footing, beast.pose, &failure));
        if (frame < 30) assert_near(position_of(TARGET).z, 0, 1e-3);
    }
    assert_near(position_of(TARGET).z, 0.07, 1e-3);
    free(locks);
    free_beast();
}

TEST(the_ik_target_of_a_leg_without_a_foot_goes_with_its_end) {
    make_peg_leg();
    reach_from_rest(0, (gait_dvec3){0.2, 0.3, 0.1});
    assert_near(flat_gap(position_of(TARGET), (gait_dvec3){0.2, 0, 0.1}), 0, 1e-4);
    assert_near(position_of(TARGET).y, 0.3, 1e-4);
    free_beast();
}

TEST(the_ik_target_of_a_foot_goes_with_it_in_a_reach_and_in_a_strafe) {
    make_beast((build){.bones = 2, .zigzag = 0.15F, .ik_targets = true});
    reach_from_rest(1, (gait_dvec3){-0.2, 0.3, 0.1});
    assert_near(flat_gap(position_of(beast.count - 1), (gait_dvec3){-0.2, 0, 0.1}), 0, 1e-4);
    assert_near(position_of(beast.count - 1).y, 0.3, 1e-4);
    assert_ok(gait_legs_warp_orientation(beast.legs, PI / 2, beast.pose, &failure));
    /* It stays under its hip, and the pelvis turns by 60 degrees. */
    gait_dvec3 under_hip = world_carry((gait_delta){.yaw = PI / 3}, (gait_dvec3){0.15, 0, 0});
    assert_near(flat_gap(position_of(beast.count - 2), under_hip), 0, 1e-4);
    free_beast();
}

TEST(a_foot_ends_at_its_first_end_marker) {
    make_beast((build){.bones = 2, .zigzag = 0.15F, .leaves = 4});
    const gt_leg *leg = &beast.legs->legs[0];
    assert_near(position_of(leg->points[leg->tip].joint).z, 0.15 + 0.06, 1e-5);
    free_beast();
}

/* Every bone hangs from the root. The shin turns about the knee, and the foot is at its end. */
TEST(a_foot_of_a_flattened_rig_is_not_torn_from_its_shin) {
    enum { KNEE = 1, FOOT, TOP, COUNT };
    static const int parents[COUNT] = {GAIT_NONE, ROOT, ROOT, ROOT};
    gait_transform rests[COUNT];
    for (int i = 0; i < COUNT; i++)
        rests[i] = (gait_transform){{0, i == TOP ? 1.8F : 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    for (int tied = 0; tied < 2; tied++) {
        free_beast();
        gait_scene *scene;
        assert_ok(gait_scene_create(NULL, &scene, &failure));
        assert_ok(gait_scene_add_nodes(scene, NULL, parents, rests, COUNT, &failure));
        assert_ok(gait_pack_create(scene, NULL, NULL, &beast.pack, &failure));
        gait_scene_destroy(scene);
        assert_ok(gait_pose_create(gait_pack_skeleton(beast.pack), NULL, &beast.pose, &failure));
        gt_arena arena = gt_arena_make(NULL);
        gt_poses poses;
        assert_ok(gt_poses_init(&poses, gait_pack_skeleton(beast.pack), &arena, &failure));
        for (int i = 4; i >= 0; i--) {
            float angle = 0.1F * (float)i;
            float half = tied ? angle / 2 : 0;
            gait_transform shin = {{0, 0.5F, 0}, {sinf(half), 0, 0, cosf(half)}, {1, 1, 1}};
            gait_transform foot = rests[FOOT];
            foot.translation = (gait_vec3){0, 0.5F - 0.5F * cosf(angle), -0.5F * sinf(angle)};
            assert_ok(gait_pose_set_joint(beast.pose, KNEE, &shin, &failure));
            assert_ok(gait_pose_set_joint(beast.pose, FOOT, &foot, &failure));
            gt_poses_add(&poses, beast.pose);
        }
        gait_legs_options options;
        gait_legs_options_init(&options, sizeof options);
        assert_ok(gt_legs_find(&poses, &(gt_contact){.node = FOOT}, 1, &options, NULL, &beast.legs,
                               &failure));
        gt_arena_free(&arena);
        reach_from_rest(0, (gait_dvec3){0, 0, 0.3});
        assert_near(position_of(FOOT).z, tied ? 0 : 0.3, 1e-5);
    }
    free_beast();
}

/* Turns the actor by 15 degrees over a held foot that cannot twist, pitched onto its tip. Returns
 * how far the ankle, or the joint `below` it, has moved in the world. */
static double swivel_distance(double pitch, int below) {
    make_beast(BUILDS[0]);
    gait_legs_options options = named_feet();
    options.max_twist = 0;
    assert_ok(find_legs(&options));
    gait_locks *locks = calloc(1, gait_locks_size(beast.legs));
    gait_footing footing;
    gait_footing_init(&footing, sizeof footing);
    footing.dt = 1.0 / 60;
    footing.planted = 1;
    gait_dvec3 first = {0}, now = {0};
    for (int degrees = 0; degrees <= 15; degrees++) {
        int foot = beast.feet[0];
        gait_transform pitched = beast.rests[foot];
        pitched.translation.y += (float)(0.15 * sin(pitch) + 0.1 * (cos(pitch) - 1));
        pitched.rotation = (gait_quat){(float)sin(pitch / 2), 0, 0, (float)cos(pitch / 2)};
        gait_pose_reset(beast.pose);
        assert_ok(gait_pose_set_joint(beast.pose, foot, &pitched, &failure));
        footing.actor.yaw = DEGREES(degrees);
        assert_ok(gait_lock_feet(beast.legs, locks, &footing, beast.pose, &failure));
        now = gt_vec_rotate_yaw(position_of(foot + below), gt_sin_cos(footing.actor.yaw));
        if (degrees == 0) first = now;
    }
    free(locks);
    return flat_gap(now, first);
}

TEST(a_foot_in_one_piece_swivels_under_its_ankle_until_its_heel_lifts) {
    assert_near(swivel_distance(DEGREES(5), 0), 0, 0.002);
    assert_near(swivel_distance(DEGREES(45), 1), 0, 0.002);
}

RUN(CASE(a_straight_lower_leg_joins_in_a_deep_fold),
    CASE(a_shorter_stride_does_not_carry_a_kicked_up_heel_through_its_hip),
    CASE(a_stiff_leg_does_not_flip_across_its_hip),
    CASE(a_straight_lower_leg_does_not_buckle_as_the_leg_shortens),
    CASE(a_shorter_stride_does_not_draw_sprawled_feet_under_their_hips),
    CASE(a_foot_ends_at_its_first_end_marker),
    CASE(a_foot_of_a_flattened_rig_is_not_torn_from_its_shin),
    CASE(the_ik_target_of_a_foot_goes_with_it_in_a_reach_and_in_a_strafe),
    CASE(stubs_of_legs_are_still_legs), CASE(a_chest_beside_the_pelvis_sinks_with_it),
    CASE(a_tall_boot_that_strides_is_a_foot_and_no_leg),
    CASE(a_shoe_as_long_as_its_leg_is_a_foot_and_no_shin),
    CASE(a_foot_in_one_piece_swivels_under_its_ankle_until_its_heel_lifts),
    CASE(four_legs_pitch_along_a_ramp_so_that_no_leg_folds),
    CASE(a_lock_keeps_an_ik_target_that_strays_on_the_sole_until_it_is_turned_off),
    CASE(the_ik_target_of_a_leg_without_a_foot_goes_with_its_end),
    CASE(every_build_has_its_legs_found_and_reaches_with_a_level_foot),
    CASE(the_knee_is_where_the_triangle_puts_it), CASE(a_long_leg_folds_at_every_joint),
    CASE(a_mesh_that_rides_on_a_shin_is_no_knee), CASE(a_joint_that_only_ends_a_shin_is_no_knee),
    CASE(a_straight_leg_bends_over_its_toes_whatever_the_noise),
    CASE(a_leg_slows_before_it_is_straight_and_never_gets_there), CASE(a_leg_can_be_named),
    CASE(a_leg_of_one_bone_keeps_the_place_and_gives_up_height),
    CASE(every_build_holds_its_feet_as_it_is_pushed_and_turned),
    CASE(every_build_steps_round_on_the_spot), CASE(the_contacts_show_the_legs),
    CASE(what_only_idles_lean_on_is_no_leg), CASE(bad_input_is_refused),
    CASE(nonsense_gives_no_nan), CASE(no_memory_is_survived))
