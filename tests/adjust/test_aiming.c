/* Reach and look-at, as functions and as nodes, on the demo character. Its joints have no rotation
 * at rest, so a joint's +Z axis is where it looks. */
#include "support/rig.h"

static gait_pose *pose;

static const gait_skeleton *skeleton(void) {
    return gait_clip_skeleton(rig_hero(HERO_WALK));
}

static void walk_pose(double time) {
    if (!pose) assert_ok(gait_pose_create(skeleton(), NULL, &pose, &failure));
    assert_ok(gait_pose_sample(pose, rig_hero(HERO_WALK), time, &failure));
}

static gait_dvec3 along(gait_dvec3 from, gait_dvec3 direction, double distance) {
    return (gait_dvec3){from.x + direction.x * distance, from.y + direction.y * distance,
                        from.z + direction.z * distance};
}

static double dot(gait_dvec3 a, gait_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static double apart(gait_dvec3 a, gait_dvec3 b) {
    gait_dvec3 offset = along(a, b, -1);
    return sqrt(dot(offset, offset));
}

static gait_dvec3 towards(double yaw, double pitch) {
    return (gait_dvec3){sin(DEGREES(yaw)) * cos(DEGREES(pitch)), sin(DEGREES(pitch)),
                        cos(DEGREES(yaw)) * cos(DEGREES(pitch))};
}

static gait_dvec3 axis_of(const gait_pose *of, int joint, size_t axis) {
    gait_matrix matrices[HERO_NODES];
    assert_ok(gait_pose_matrices(of, NULL, matrices, sizeof *matrices, &failure));
    const float *column = matrices[joint].m + 4 * axis;
    return (gait_dvec3){column[0], column[1], column[2]};
}

static gait_reach_options arm(void) {
    gait_reach_options options;
    gait_reach_options_init(&options, sizeof options);
    options.hand = HERO_RIGHT_HAND;
    return options;
}

static gait_look_options neck(void) {
    gait_look_options options;
    gait_look_options_init(&options, sizeof options);
    options.head = HERO_HEAD;
    return options;
}

TEST(the_hand_gets_there_or_as_near_as_it_can) {
    uint64_t seed = 3;
    gait_reach_options options = arm();
    options.pole = (gait_dvec3){-1, 0, 0};
    options.keep_rotation = 1;
    for (int i = 0; i < 200; i++) {
        walk_pose(random_between(&seed, 0, 1));
        if (i % 4 == 0) gait_pose_reset(pose);
        gait_dvec3 shoulder = hero_joint(pose, HERO_RIGHT_ARM);
        gait_dvec3 elbow = hero_joint(pose, HERO_RIGHT_FOREARM);
        gait_dvec3 palm = axis_of(pose, HERO_RIGHT_HAND, 0);
        double length = apart(shoulder, elbow) + apart(elbow, hero_joint(pose, HERO_RIGHT_HAND));
        gait_dvec3 line = towards(random_between(&seed, -60, 60), random_between(&seed, -80, 80));
        double distance = length * random_between(&seed, 0.3, 1.3);
        assert_ok(gait_pose_reach(pose, &options, along(shoulder, line, distance), 1, &failure));
        gait_dvec3 nearest = along(shoulder, line, fmin(distance, length));
        assert_near(apart(hero_joint(pose, HERO_RIGHT_HAND), nearest), 0, 1e-5);
        assert_near(apart(axis_of(pose, HERO_RIGHT_HAND, 0), palm), 0, 1e-5);
        if (distance > 0.99 * length) continue;
        gait_dvec3 out = along(hero_joint(pose, HERO_RIGHT_FOREARM), shoulder, -1);
        out = along(out, line, -dot(out, line));
        gait_dvec3 pole = along(options.pole, line, -dot(options.pole, line));
        assert_near(dot(out, pole) / sqrt(dot(out, out) * dot(pole, pole)), 1, 1e-5);
    }
}

TEST(without_a_pole_the_elbow_stays_or_clears_the_chest) {
    gait_reach_options options = arm();
    walk_pose(0.2);
    gait_dvec3 elbow = hero_joint(pose, HERO_RIGHT_FOREARM);
    assert_ok(gait_pose_reach(pose, &options, hero_joint(pose, HERO_RIGHT_HAND), 1, &failure));
    assert_near(apart(hero_joint(pose, HERO_RIGHT_FOREARM), elbow), 0, 1e-4);
    gait_dvec3 shoulder = hero_joint(pose, HERO_RIGHT_ARM);
    assert_ok(gait_pose_reach(pose, &options, along(shoulder, towards(50, 0), 0.35), 1, &failure));
    assert_true(hero_joint(pose, HERO_RIGHT_FOREARM).z > shoulder.z + 0.2);
}

/* The target circles the point opposite the hanging arm, in steps of under 1 cm. */
TEST(an_arm_reaches_overhead_without_spinning) {
    gait_reach_options options = arm();
    for (int halves = 1; halves <= 2; halves++) {
        gait_dvec3 last = {0, 0, 0};
        for (int yaw = 0; yaw <= 360; yaw += 5) {
            walk_pose(0.25);
            gait_dvec3 shoulder = hero_joint(pose, HERO_RIGHT_ARM);
            gait_dvec3 target = along(shoulder, towards(yaw, 75), 0.4);
            assert_ok(gait_pose_reach(pose, &options, target, halves / 2.0, &failure));
            gait_dvec3 elbow = hero_joint(pose, HERO_RIGHT_FOREARM);
            if (yaw > 0) assert_near(apart(elbow, last), 0, 0.02);
            assert_true(elbow.x < shoulder.x + 0.02);
            assert_true(hero_joint(pose, HERO_RIGHT_HAND).z > shoulder.z - 0.11);
            last = elbow;
        }
    }
}

/* Ears hang from the neck of this animal, and a foreleg from its chest. */
TEST(the_neck_starts_above_the_last_limb) {
    enum { HIPS, CHEST, LEG, NECK, NAPE, EAR, EAR_TIP, HEAD, JOINTS };
    static const int parents[] = {GAIT_NONE, HIPS, CHEST, CHEST, NECK, NAPE, EAR, NAPE};
    gait_transform rests[JOINTS];
    for (int i = 0; i < JOINTS; i++)
        rests[i] = (gait_transform){{0, 0.05F, 0.05F}, {0, 0, 0, 1}, {1, 1, 1}};
    rests[HIPS].translation.y = 1;
    rests[LEG].translation.y = -1;
    rests[EAR_TIP].translation.y = 1;
    gait_scene *scene;
    gait_pack *pack;
    gait_pose *animal;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, NULL, parents, rests, JOINTS, &failure));
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &animal, &failure));
    gait_look_options options = neck();
    options.head = HEAD;
    gait_dvec3 target = along((gait_dvec3){0, 0, 0}, towards(60, 0), 1e6);
    assert_ok(gait_pose_look_at(animal, &options, target, 1, &failure));
    assert_near(gait_pose_joint(animal, CHEST).rotation.y, 0, 0);
    assert_near(gait_pose_joint(animal, NECK).rotation.y, sin(DEGREES(10) / 2), 1e-5);
    gait_pose_destroy(animal);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

static gait_dvec3 gaze_at(const gait_look_options *options, double yaw, double pitch,
                          double weight) {
    walk_pose(0);
    gait_pose_reset(pose);
    gait_dvec3 target = along(hero_joint(pose, HERO_HEAD), towards(yaw, pitch), 1e4);
    assert_ok(gait_pose_look_at(pose, options, target, weight, &failure));
    return axis_of(pose, HERO_HEAD, 2);
}

TEST(the_gaze_stops_at_its_limits_and_does_not_roll) {
    gait_look_options options = neck();
    assert_near(apart(gaze_at(&options, 60, 30, 1), towards(60, 30)), 0, 1e-4);
    assert_near(axis_of(pose, HERO_HEAD, 0).y, 0, 1e-5);
    assert_near(apart(axis_of(pose, HERO_NECK, 2), towards(20, 10)), 0, 1e-4);
    assert_near(apart(axis_of(pose, HERO_CHEST, 2), towards(0, 0)), 0, 1e-6);
    assert_near(apart(gaze_at(&options, 60, 30, 0.5), towards(30, 15)), 0, 1e-4);
    assert_near(apart(gaze_at(&options, -110, 55, 1), towards(-75, 45)), 0, 1e-4);
    assert_near(apart(gaze_at(&options, 0, -80, 1), towards(0, -50)), 0, 1e-4);
    assert_near(apart(gaze_at(&options, 180, 0, 1), towards(0, 0)), 0, 1e-4);
}

TEST(the_gaze_never_jumps) {
    gait_look_options options = neck();
    options.base = HERO_SPINE;
    for (int pitch = -80; pitch <= 80; pitch += 20) {
        gait_dvec3 last = gaze_at(&options, 0, pitch, 1);
        for (int yaw = 2; yaw <= 360; yaw += 2) {
            gait_dvec3 gaze = gaze_at(&options, yaw, pitch, 1);
            assert_true(apart(gaze, last) < DEGREES(8));
            last = gaze;
        }
    }
}

static void assert_looks_at(const gait_pose *of, gait_dvec3 target) {
    gait_dvec3 head = hero_joint(of, HERO_HEAD);
    assert_near(apart(along(head, axis_of(of, HERO_HEAD, 2), apart(head, target)), target), 0,
                2e-3);
}

TEST(a_long_chain_hits_a_near_target) {
    gait_look_options options = neck();
    options.base = HERO_SPINE;
    gait_dvec3 target = {0.3, 1.3, 0.8};
    walk_pose(0.3);
    assert_ok(gait_pose_look_at(pose, &options, target, 1, &failure));
    assert_looks_at(pose, target);
}

TEST(nodes_follow_world_targets_and_fade) {
    gait_reach_options reach = arm();
    gait_look_options look = neck();
    look.smoothing = 0.01;
    int reaching, looking;
    rig_begin(RIG_PLAIN);
    int player = rig_clip(GAIT_NONE, rig_hero(HERO_WALK));
    assert_ok(gait_graph_add_reach(rig_graph, skeleton(), &reach, &reaching, &failure));
    assert_ok(gait_graph_add_look_at(rig_graph, skeleton(), &look, &looking, &failure));
    rig_finish();
    gait_dvec3 last = hero_joint(rig_pose(), HERO_RIGHT_HAND);
    gait_dvec3 handle = {-0.2, 1.2, 0.35};
    for (int tick = 1; tick <= 60; tick++) {
        rig_tick(1.0 / 60);
        gait_matrix actor = gait_mover_matrix(gait_character_mover(rig));
        gait_dvec3 world = along(handle, (gait_dvec3){actor.m[12], actor.m[13], actor.m[14]}, 1);
        assert_ok(gait_character_aim(rig, reaching, world, 1, 0.5, &failure));
        assert_ok(gait_character_aim(rig, looking, (gait_dvec3){2, 2, 5}, 1, 0.5, &failure));
        gait_dvec3 hand = hero_joint(rig_pose(), HERO_RIGHT_HAND);
        assert_true(apart(hand, last) < 0.05);
        if (tick > 31) assert_near(apart(hand, handle), 0, 1e-4);
        last = hand;
    }
    assert_ok(gait_character_set_speed(rig, player, 0, &failure));
    rig_tick(0.2);
    assert_looks_at(rig_pose(), (gait_dvec3){2, 2, 5 - 1.4});
    assert_fails(gait_character_aim(rig, player, handle, 1, 0, &failure), GAIT_ERROR_ARGUMENT,
                 "a reach or a look-at");
    assert_fails(gait_character_set_pole(rig, looking, handle, &failure), GAIT_ERROR_ARGUMENT,
                 "a reach");
}

TEST(a_node_turns_smoothly_to_a_new_target_at_any_rate) {
    for (int rate = 20; rate <= 320; rate *= 4) {
        gait_look_options look = neck();
        int looking;
        rig_begin(RIG_PLAIN);
        next_play.speed = 0;
        rig_clip(GAIT_NONE, rig_hero(HERO_IDLE));
        assert_ok(gait_graph_add_look_at(rig_graph, skeleton(), &look, &looking, &failure));
        rig_finish();
        gait_dvec3 origin = {0, 0, 0};
        assert_ok(gait_character_aim(rig, looking, along(origin, towards(0, 0), 1e5), 1, 0, NULL));
        rig_pose();
        assert_ok(gait_character_aim(rig, looking, along(origin, towards(60, 0), 1e5), 1, 0, NULL));
        for (int tick = 0; tick < rate * 3 / 20; tick++) {
            rig_tick(1.0 / rate);
            rig_pose();
        }
        /* A critically damped step has 3 / e^2 left after its lag. */
        gait_dvec3 expected = towards(60 * (1 - 3 * exp(-2)), 0);
        assert_near(apart(axis_of(rig_pose(), HERO_HEAD, 2), expected), 0, 1e-3);
    }
}

TEST(wrong_joints_and_numbers_are_refused) {
    gait_dvec3 target = {0, 0, 1};
    gait_reach_options reach = arm();
    gait_look_options look = neck();
    walk_pose(0);
    assert_fails(gait_pose_reach(pose, NULL, target, 1, &failure), GAIT_ERROR_ARGUMENT, "hand");
    assert_fails(gait_pose_reach(pose, &reach, (gait_dvec3){NAN, 0, 0}, 1, &failure),
                 GAIT_ERROR_ARGUMENT, "target");
    assert_fails(gait_pose_look_at(pose, &look, target, 2, &failure), GAIT_ERROR_ARGUMENT,
                 "weight");
    reach.elbow = HERO_LEFT_FOREARM;
    look.base = HERO_LEFT_ARM;
    assert_fails(gait_pose_reach(pose, &reach, target, 1, &failure), GAIT_ERROR_ARGUMENT, "elbow");
    assert_fails(gait_pose_look_at(pose, &look, target, 1, &failure), GAIT_ERROR_ARGUMENT, "base");
}

RUN(CASE(the_hand_gets_there_or_as_near_as_it_can),
    CASE(without_a_pole_the_elbow_stays_or_clears_the_chest),
    CASE(an_arm_reaches_overhead_without_spinning), CASE(the_neck_starts_above_the_last_limb),
    CASE(the_gaze_stops_at_its_limits_and_does_not_roll), CASE(the_gaze_never_jumps),
    CASE(a_long_chain_hits_a_near_target), CASE(nodes_follow_world_targets_and_fade),
    CASE(a_node_turns_smoothly_to_a_new_target_at_any_rate),
    CASE(wrong_joints_and_numbers_are_refused))
