/* The demo character, rigged in the ways that other tools rig one. */
#include "builds.h"

enum { TWIN = HERO_RIGHT_SHOULDER - HERO_LEFT_SHOULDER };

static int source_of(gait_scene *scene, const gait_scene *clips, int joint) {
    gait_retargeter *retargeter;
    assert_ok(gait_retargeter_create(scene, clips, NULL, 0, &retargeter, &failure));
    int source = gait_retargeter_source(retargeter, joint);
    gait_retargeter_destroy(retargeter);
    return source;
}

static void assert_limbs_pair(gait_scene *scene) {
    for (int joint = HERO_LEFT_ARM; joint <= HERO_LEFT_FOOT; joint++) {
        assert_int_equal(source_of(scene, hero(), joint), joint);
        assert_int_equal(source_of(scene, hero(), joint + TWIN), joint + TWIN);
    }
}

/* Adds a joint at `start`, and more under it, each a `step` farther. Returns the first. */
static int add_chain(gait_scene *scene, int parent, gait_vec3 start, gait_vec3 step, int count) {
    int first = add_joint(scene, parent, start);
    for (int i = 1; i < count; i++)
        add_joint(scene, first + i - 1, step);
    return first;
}

TEST(a_skirt_on_the_thighs_is_no_bundle_of_legs) {
    gait_scene *scene = built(STOCKY);
    for (int i = 0; i < 6; i++) {
        gait_vec3 start = {i < 3 ? 0.1F : -0.1F, 0, 0.1F * (float)(i % 3 - 1)};
        add_chain(scene, HERO_LEFT_THIGH + TWIN * (i / 3), start, (gait_vec3){0, -0.15F, 0}, 3);
    }
    assert_limbs_pair(scene);
    gait_scene_destroy(scene);
}

TEST(controls_of_the_same_build_as_a_leg_are_passed_over) {
    gait_scene *scene = built(STOCKY);
    for (int side = 0; side < 2; side++) {
        gait_vec3 hip = built_rest(STOCKY, HERO_LEFT_THIGH + TWIN * side).translation;
        float half = built_position(STOCKY, HERO_LEFT_THIGH).y / 2;
        add_chain(scene, HERO_HIPS, hip, (gait_vec3){0, -half, 0.1F}, 3);
    }
    add_flesh(scene);
    assert_limbs_pair(scene);
    gait_scene_destroy(scene);
}

TEST(long_arms_are_no_legs_when_the_feet_hang_from_the_root) {
    gait_scene *scene =
        built((build){.thigh = -0.7F, .shin = -0.6F, .is_nameless = true, .has_loose_feet = true});
    assert_limbs_pair(scene);
    gait_scene_destroy(scene);
}

/* Adds a thumb and two fingers to each hand, which hang down. Returns the left hand's first joints.
 */
static void add_fingers(gait_scene *scene, bool has_palm_bones, int firsts[3]) {
    const gait_vec3 step = {0, -0.025F, 0};
    for (int side = 1; side >= 0; side--) {
        int hand = HERO_LEFT_HAND + TWIN * side;
        for (int finger = 1; finger < 3; finger++) {
            gait_vec3 knuckle = {0, -0.09F, finger == 1 ? 0.02F : -0.02F};
            int parent = hand;
            if (has_palm_bones) {
                parent = add_joint(scene, hand, (gait_vec3){0, -0.03F, 0});
                knuckle.y += 0.03F;
            }
            firsts[finger] = add_chain(scene, parent, knuckle, step, 4);
        }
        firsts[0] = add_chain(scene, hand, (gait_vec3){0, -0.02F, 0.03F},
                              (gait_vec3){0, -0.01F, 0.025F}, 4);
    }
}

TEST(fingers_pair_from_their_knuckles_and_not_from_bones_of_the_palm) {
    gait_scene *source = hero_copy();
    gait_scene *scene = built(STOCKY);
    int theirs[3];
    int ours[3];
    add_fingers(source, false, theirs);
    add_fingers(scene, true, ours);
    for (int finger = 0; finger < 3; finger++)
        assert_int_equal(source_of(scene, source, ours[finger]), theirs[finger]);
    gait_scene_destroy(scene);
    gait_scene_destroy(source);
}

/* The angle by which a joint halfway along a bone turns about it, when the source's `turned` joint
 * is twisted by 0.8 radians. */
static double twist_halfway(int bone, int turned) {
    gait_vec3 span = built_rest(STOCKY, bone + 1).translation;
    double length = world_gap((gait_dvec3){span.x, span.y, span.z}, (gait_dvec3){0, 0, 0});
    gait_dvec3 axis = {span.x / length, span.y / length, span.z / length};
    gait_scene *source = hero_copy();
    for (int joint = bone; joint < bone + 2; joint++)
        hold_turned(source, joint, axis, joint == turned ? 0.8 : 0);
    hold_turned(source, HERO_HIPS, axis, 0);
    gait_scene *scene = built(STOCKY);
    int twist = add_joint(scene, bone, (gait_vec3){span.x / 2, span.y / 2, span.z / 2});
    assert_ok(gait_scene_merge(scene, source, &failure));
    gait_quat q = world_local(scene, HERO_WALK, twist, 0.3).rotation;
    gait_scene_destroy(scene);
    gait_scene_destroy(source);
    return 2 * atan((q.x * axis.x + q.y * axis.y + q.z * axis.z) / q.w);
}

TEST(twist_joints_halfway_along_a_limbs_bones_take_half_of_a_twist) {
    assert_near(twist_halfway(HERO_LEFT_ARM, HERO_LEFT_ARM), -0.4, 0.03);
    assert_near(twist_halfway(HERO_LEFT_THIGH, HERO_LEFT_THIGH), -0.4, 0.03);
    assert_near(twist_halfway(HERO_LEFT_SHIN, HERO_LEFT_FOOT), 0.4, 0.03);
}

/* The stocky build with its shoulders, arms and legs beside the hips, as Rigify exports them. */
static gait_scene *exported_flat(void) {
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    for (int node = 0; node < HERO_NODES; node++) {
        int parent = gait_scene_node_parent(hero(), node);
        gait_transform rest = built_rest(STOCKY, node);
        int left = left_twin(node);
        if (left == HERO_LEFT_SHOULDER || left == HERO_LEFT_ARM || left == HERO_LEFT_THIGH) {
            parent = HERO_ARMATURE;
            rest.translation = built_position(STOCKY, node);
        }
        assert_ok(gait_scene_add_nodes(scene, NULL, &parent, &rest, 1, &failure));
    }
    add_flesh(scene);
    return scene;
}

TEST(limbs_that_are_exported_beside_the_trunk_stay_on_it) {
    gait_scene *flat = exported_flat();
    gait_scene *joined = built(STOCKY);
    add_flesh(joined);
    assert_ok(gait_scene_merge(flat, hero(), &failure));
    assert_ok(gait_scene_merge(joined, hero(), &failure));
    gait_scene *again = built(STOCKY);
    assert_ok(gait_scene_merge(again, flat, &failure));
    for (int node = HERO_HIPS; node < HERO_NODES; node++) {
        gait_dvec3 wanted = world_place(joined, HERO_ARC_LEFT, node, 0.5);
        assert_place(world_place(flat, HERO_ARC_LEFT, node, 0.5), wanted.x, wanted.y, wanted.z,
                     0.02);
        assert_place(world_place(again, HERO_ARC_LEFT, node, 0.5), wanted.x, wanted.y, wanted.z,
                     0.02);
    }
    gait_scene_destroy(flat);
    gait_scene_destroy(joined);
    gait_scene_destroy(again);
}

TEST(copies_of_bones_beside_the_body_go_with_them) {
    gait_scene *scene = built(STOCKY);
    int copy = add_joint(scene, HERO_ARMATURE, built_position(STOCKY, HERO_LEFT_SHIN));
    add_flesh(scene);
    assert_ok(gait_scene_merge(scene, hero(), &failure));
    gait_dvec3 knee = world_place(scene, HERO_ARC_LEFT, HERO_LEFT_SHIN, 0.5);
    assert_place(world_place(scene, HERO_ARC_LEFT, copy, 0.5), knee.x, knee.y, knee.z, 0.002);
    gait_scene_destroy(scene);
}

/* A scene of an armature and hips, which are numbered as the demo's. */
static gait_scene *bare_hips(float height) {
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    int armature = add_joint(scene, GAIT_NONE, (gait_vec3){0, 0, 0});
    assert_int_equal(add_joint(scene, armature, (gait_vec3){0, height, 0}), HERO_HIPS);
    return scene;
}

static void add_stump(gait_scene *scene, int joint, float length) {
    add_box(scene, joint, (box){{-0.05F, -length, -0.05F}, {0.05F, 0, 0.05F}});
}

TEST(legs_of_one_bone_are_not_the_feet_of_the_arms) {
    gait_scene *scene = bare_hips(0.55F);
    int chest = add_chain(scene, HERO_HIPS, (gait_vec3){0, 0.5F, 0}, (gait_vec3){0, 0.6F, 0}, 2);
    int legs[2];
    int arms[2];
    for (int side = 0; side < 2; side++) {
        float left = side == 0 ? 1 : -1;
        legs[side] = add_joint(scene, HERO_HIPS, (gait_vec3){0.3F * left, 0.1F, 0});
        arms[side] = add_chain(scene, chest, (gait_vec3){0.2F * left, 0.5F, 0},
                               (gait_vec3){0.3F * left, -0.25F, 0}, 2);
    }
    add_skin(scene);
    for (int joint = HERO_HIPS; joint < gait_scene_node_count(scene); joint++)
        add_stump(scene, joint, joint == legs[0] || joint == legs[1] ? 0.65F : 0.3F);
    for (int side = 0; side < 2; side++) {
        assert_int_equal(source_of(scene, hero(), legs[side]), HERO_LEFT_THIGH + TWIN * side);
        assert_int_equal(source_of(scene, hero(), arms[side]), HERO_LEFT_ARM + TWIN * side);
    }
    gait_scene_destroy(scene);
}

/* Adds a short leg with a long foot, whose ball is `drop` below its ankle. Returns its hip. */
static int add_short_leg(gait_scene *scene, float aside, float lean, float drop) {
    int hip =
        add_chain(scene, HERO_HIPS, (gait_vec3){aside, 0, 0}, (gait_vec3){0, -0.2F, -lean}, 3);
    add_joint(scene, hip + 2, (gait_vec3){0, -drop, sqrtf(0.2F * 0.2F - drop * drop)});
    return hip;
}

TEST(twin_legs_have_the_same_parts_though_one_foot_points_down) {
    for (int pointed = 0; pointed < 2; pointed++) {
        gait_scene *scene = bare_hips(0.6F);
        add_chain(scene, HERO_HIPS, (gait_vec3){0, 0.3F, 0}, (gait_vec3){0, 0.3F, 0}, 2);
        int left = add_short_leg(scene, 0.1F, 0, pointed == 0 ? 0.19F : 0.05F);
        int right = add_short_leg(scene, -0.1F, 0, pointed == 1 ? 0.19F : 0.05F);
        assert_int_equal(source_of(scene, hero(), left + 2), HERO_LEFT_FOOT);
        assert_int_equal(source_of(scene, hero(), right + 2), HERO_LEFT_FOOT + TWIN);
        gait_scene_destroy(scene);
    }
}

TEST(a_rest_with_leaning_legs_and_long_uneven_arms_still_shows_flat_feet) {
    gait_scene *scene = bare_hips(0.46F);
    int chest = add_chain(scene, HERO_HIPS, (gait_vec3){0, 0.9F, 0}, (gait_vec3){0, 0.4F, 0}, 2);
    add_chain(scene, chest, (gait_vec3){0.3F, 0, 0}, (gait_vec3){0.55F, 0, 0}, 3);
    add_chain(scene, chest, (gait_vec3){-0.3F, 0, 0}, (gait_vec3){-0.5F, 0, 0}, 3);
    int foot = add_short_leg(scene, 0.1F, 0.04F, 0.05F) + 2;
    add_short_leg(scene, -0.1F, 0.04F, 0.05F);
    add_skin(scene);
    /* A clip of its own points the toes down. */
    for (int i = 0; i <= HERO_WALK; i++)
        assert_ok(gait_scene_add_animation(scene, i ? "dive" : "fall", NULL, &failure));
    hold_turned(scene, foot, (gait_dvec3){1, 0, 0}, 0.5);
    int idle = gait_scene_animation_count(scene) + HERO_IDLE;
    assert_ok(gait_scene_merge(scene, hero(), &failure));
    assert_near(world_place(scene, idle, foot, 0).y, 0.06, 0.005);
    assert_near(world_place(scene, idle, foot + 1, 0).y, 0.01, 0.005);
    gait_scene_destroy(scene);
}

static void assert_has_no_legs(gait_scene *scene) {
    assert_int_equal(gait_scene_merge(scene, hero(), &failure), GAIT_ERROR_DATA);
    assert_non_null(strstr(failure.message, "the character has no pair of legs"));
    gait_scene_destroy(scene);
}

TEST(a_ring_of_balls_has_no_legs) {
    gait_scene *scene = bare_hips(2);
    for (int i = 0; i < 8; i++) {
        float angle = 0.785F * ((float)i + 0.5F);
        add_joint(scene, HERO_HIPS, (gait_vec3){sinf(angle), cosf(angle), 0});
    }
    add_skin(scene);
    for (int joint = HERO_HIPS; joint < gait_scene_node_count(scene); joint++)
        add_box(scene, joint, (box){{-0.5F, -0.51F, -0.5F}, {0.5F, 0.5F, 0.5F}});
    assert_has_no_legs(scene);
}

TEST(two_doors_over_one_drawer_are_no_legs) {
    gait_scene *scene = bare_hips(1);
    add_chain(scene, HERO_HIPS, (gait_vec3){0.3F, 0.5F, 0}, (gait_vec3){0, -0.5F, 0}, 2);
    add_chain(scene, HERO_HIPS, (gait_vec3){-0.3F, 0.5F, 0}, (gait_vec3){0, -0.5F, 0}, 2);
    add_joint(scene, HERO_HIPS, (gait_vec3){0, -0.9F, 0});
    assert_has_no_legs(scene);
}

static double hind_leg_span(const gait_scene *scene, int clip) {
    return world_gap(world_place(scene, clip, HERO_NODES, 0),
                     world_place(scene, clip, HERO_NODES + 2, 0));
}

TEST(a_beasts_leg_shortens_as_its_source_does_wherever_its_knee_is) {
    gait_scene *source = built((build){.has_hind_legs = true});
    gait_scene *scene =
        built((build){.thigh = -0.6F, .shin = 0.6F, .has_hind_legs = true, .is_nameless = true});
    for (int i = 0; i <= HERO_WALK; i++)
        assert_ok(gait_scene_add_animation(source, i ? "lift" : "stand", NULL, &failure));
    hold_turned(source, HERO_HIPS, (gait_dvec3){1, 0, 0}, 0);
    hold_turned(source, HERO_NODES, (gait_dvec3){1, 0, 0}, -0.5);
    hold_turned(source, HERO_NODES + 1, (gait_dvec3){1, 0, 0}, 1);
    assert_ok(gait_scene_merge(scene, source, &failure));
    double wanted = hind_leg_span(source, HERO_WALK) / hind_leg_span(source, HERO_IDLE);
    assert_true(wanted < 0.8);
    assert_near(hind_leg_span(scene, HERO_WALK) / hind_leg_span(scene, HERO_IDLE), wanted, 0.02);
    gait_scene_destroy(scene);
    gait_scene_destroy(source);
}

RUN(CASE(a_beasts_leg_shortens_as_its_source_does_wherever_its_knee_is),
    CASE(copies_of_bones_beside_the_body_go_with_them),
    CASE(legs_of_one_bone_are_not_the_feet_of_the_arms),
    CASE(twin_legs_have_the_same_parts_though_one_foot_points_down),
    CASE(a_rest_with_leaning_legs_and_long_uneven_arms_still_shows_flat_feet),
    CASE(a_ring_of_balls_has_no_legs), CASE(two_doors_over_one_drawer_are_no_legs),
    CASE(a_skirt_on_the_thighs_is_no_bundle_of_legs),
    CASE(controls_of_the_same_build_as_a_leg_are_passed_over),
    CASE(long_arms_are_no_legs_when_the_feet_hang_from_the_root),
    CASE(fingers_pair_from_their_knuckles_and_not_from_bones_of_the_palm),
    CASE(twist_joints_halfway_along_a_limbs_bones_take_half_of_a_twist),
    CASE(limbs_that_are_exported_beside_the_trunk_stay_on_it))
