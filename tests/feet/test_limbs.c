/* Which limbs are taken as the feet, and which of them as planted. */
#include "scene/scene.h"
#include "support/analysis.h"

enum { ROOT, HIPS, HEAD, HANDS, FEET = HANDS + 2, TOES = FEET + 2, TARGETS = TOES + 2 };
enum { POLE = TARGETS + 2, NODES, KEYS = 61 };

static const double SPEED = 0.5; /* In metres per second. Each clip is one cycle of a second. */

static gait_transform at(float x, float y, float z) {
    return (gait_transform){{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}};
}

/* A figure 1.8 m tall with its arms out. Its first `count` nodes are kept. */
static gait_scene *figure(int count) {
    const int parents[NODES] = {GAIT_NONE, ROOT, HIPS,     HIPS, HIPS, HIPS,
                                HIPS,      FEET, FEET + 1, ROOT, ROOT, TARGETS};
    const gait_transform rests[NODES] = {at(0, 0, 0),       at(0, 1, 0),        at(0, 0.8f, 0),
                                         at(0.7f, 0.4f, 0), at(-0.7f, 0.4f, 0), at(0.15f, -1, 0),
                                         at(-0.15f, -1, 0), at(0, 0, 0.12f),    at(0, 0, 0.12f),
                                         at(0.15f, 0, 0),   at(-0.15f, 0, 0),   at(0, -0.2f, 0.5f)};
    int joints[NODES];
    for (int i = 0; i < count; i++)
        joints[i] = i;
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, NULL, parents, rests, count, &failure));
    assert_ok(gait_scene_add_skin(scene, joints, NULL, count, NULL, &failure));
    assert_ok(gait_scene_add_animation(scene, "clip", NULL, &failure));
    return scene;
}

/* Keys a node about a position. With a `speed`, it moves back at that speed for 0.6 s, and then
 * swings forward through the air. The right side is half a cycle behind the left. */
static void key_limb(gait_scene *scene, int node, gait_vec3 middle, double speed, int side) {
    float times[KEYS];
    gait_vec3 positions[KEYS];
    for (int i = 0; i < KEYS; i++) {
        double phase = fmod(i / 60.0 + side / 2.0, 1);
        double swing = fmax(phase - 0.6, 0) / 0.4;
        times[i] = (float)(i / 60.0);
        positions[i] = middle;
        positions[i].x *= side ? -1.0f : 1.0f;
        positions[i].y += (float)(0.3 * speed * sin(PI * swing));
        positions[i].z += (float)(speed * (0.3 - phase + swing * swing * (3 - 2 * swing)));
    }
    set_keys(scene, 0, node, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, times,
             &positions->x, KEYS);
}

static void assert_feet(const gait_scene *scene, int first) {
    analyse(scene, 0);
    assert_int_equal(analysed.contact_count, 2);
    assert_int_equal(analysed.contact_nodes[0], first);
    assert_int_equal(analysed.contact_nodes[1], first + 1);
}

TEST(a_body_that_drags_its_legs_travels_by_its_hands) {
    gait_scene *scene = figure(TARGETS);
    key_limb(scene, HIPS, (gait_vec3){0, 0.12f, 0}, 0, 0);
    key_limb(scene, HEAD, (gait_vec3){0, 0.3f, 0.7f}, 0, 0);
    for (int side = 0; side < 2; side++) {
        key_limb(scene, HANDS + side, (gait_vec3){0.3f, -0.04f, 0.7f}, SPEED, side);
        key_limb(scene, FEET + side, (gait_vec3){0.15f, -0.11f, -0.95f}, 0, side);
    }
    assert_feet(scene, HANDS);
    assert_near(analysed.cycle_offset.z, SPEED, 0.02);
    gait_scene_destroy(scene);
}

/* As in some capture files, every bone points up at rest, and only the clip makes a body of them.
 */
TEST(a_tall_heap_of_bones_is_no_standing_pose) {
    gait_scene *scene = figure(TARGETS);
    for (int side = 0; side < 2; side++) {
        key_limb(scene, FEET + side, (gait_vec3){0.15f, -1, 0}, SPEED, side);
        scene->nodes[FEET + side].rest.translation.y = 1.2;
    }
    key_limb(scene, HIPS, (gait_vec3){0, 1, 0}, 0, 0);
    scene->nodes[HIPS].rest.translation.y = 0;
    assert_feet(scene, FEET);
    assert_near(analysed.character_height, 1.8, 0.01);
    gait_scene_destroy(scene);
}

TEST(a_pole_below_the_floor_is_no_foot) {
    gait_scene *scene = figure(NODES);
    for (int side = 0; side < 2; side++) {
        key_limb(scene, FEET + side, (gait_vec3){0.15f, -1, 0}, SPEED, side);
        key_limb(scene, TARGETS + side, (gait_vec3){0.15f, 0, 0}, SPEED, side);
    }
    assert_feet(scene, FEET);
    assert_near(analysed.cycle_offset.z, SPEED, 0.02);
    gait_scene_destroy(scene);
}

TEST(sockets_that_hang_to_the_floor_are_no_feet) {
    /* The nodes under the hips rest at the origin, and those beside them step. */
    gait_scene *scene = figure(POLE);
    key_limb(scene, HIPS, (gait_vec3){0, 1, 0}, 0, 0);
    for (int side = 0; side < 2; side++) {
        gait_transform aside = at(side ? -0.25f : 0.25f, 0, 0);
        scene->nodes[TARGETS + side].rest = aside;
        scene->nodes[FEET + side].rest = at(0, -1, 0);
        scene->nodes[TOES + side].rest = at(0, 0, 0);
        key_limb(scene, TARGETS + side, (gait_vec3){0.25f, 0, 0}, 2 * SPEED, side);
    }
    assert_feet(scene, TARGETS);
    assert_near(analysed.cycle_offset.z, 2 * SPEED, 0.04);
    gait_scene_destroy(scene);
}

/* Keys a foot that moves to and fro by `swing`, and up by `lift` at both ends. */
static void key_pendulum(gait_scene *scene, int side, double swing, double lift, double seconds) {
    float times[KEYS];
    gait_vec3 positions[KEYS];
    for (int i = 0; i < KEYS; i++) {
        double phase = sin(2 * PI * i / 60);
        times[i] = (float)(seconds * i / 60);
        positions[i] = (gait_vec3){side ? -0.15f : 0.15f, (float)(lift * phase * phase - 1),
                                   (float)(swing * phase)};
    }
    set_keys(scene, 0, FEET + side, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, times,
             &positions->x, KEYS);
}

TEST(legs_that_swing_like_scissors_walk_the_way_the_toes_point) {
    for (int sign = -1; sign <= 1; sign += 2) {
        gait_scene *scene = figure(TARGETS);
        for (int side = 0; side < 2; side++) {
            scene->nodes[TOES + side].rest = at(0, 0, 0.12f * (float)sign);
            key_pendulum(scene, side, side ? -0.4 : 0.4, 0.1, 1);
        }
        analyse(scene, 0);
        /* Between the two strides' 1.6 m, and the 2.5 m of the speed at which the feet pass. */
        assert_near(analysed.cycle_offset.z, sign * 2.05, 0.47);
        gait_scene_destroy(scene);
    }
}

TEST(feet_that_change_places_on_the_floor_do_not_walk) {
    gait_scene *scene = figure(TARGETS);
    for (int side = 0; side < 2; side++)
        key_pendulum(scene, side, side ? -0.12 : 0.12, 0, 1);
    analyse(scene, 0);
    assert_int_equal(analysed.source, GAIT_SOURCE_NONE);
    gait_scene_destroy(scene);
}

TEST(a_run_that_plays_forth_and_back_travels_unless_one_foot_always_leads) {
    for (int staggered = 0; staggered < 2; staggered++) {
        gait_scene *scene = figure(TARGETS);
        for (int side = 0; side < 2; side++) {
            float times[KEYS];
            gait_vec3 positions[KEYS];
            for (int i = 0; i < KEYS; i++) {
                double swing = 0.4 * sin(2 * PI * i / 60) + 0.4 * staggered;
                double ahead = side ? swing : -swing;
                times[i] = (float)(i / 60.0);
                /* A foot is lifted while it is behind, whichever way it moves. */
                positions[i] = (gait_vec3){side ? -0.15f : 0.15f,
                                           (float)(0.3 * fmax(-ahead, 0) - 1), (float)ahead};
            }
            set_keys(scene, 0, FEET + side, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
                     times, &positions->x, KEYS);
        }
        analyse(scene, 0);
        assert_near(analysed.cycle_offset.z, staggered ? 0 : 2.05, staggered ? 0 : 0.6);
        gait_scene_destroy(scene);
    }
}

TEST(a_low_swing_is_no_footfall_in_a_cycle_that_travels_a_little_too_far) {
    gait_scene *scene = figure(TARGETS);
    set_keys(scene, 0, HIPS, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
             (const float[]){0, 1}, (const float[]){0, 1, 0, 0, 1, 1.08f}, 2);
    for (int side = 0; side < 2; side++) {
        float times[KEYS];
        gait_vec3 positions[KEYS];
        for (int i = 0; i < KEYS; i++) {
            double phase = (i + 30 * side) % 60 / 60.0;
            double swing = fmax(phase - 0.6, 0) / 0.4;
            times[i] = (float)(i / 60.0);
            positions[i] = (gait_vec3){side ? -0.15f : 0.15f, (float)(0.06 * sin(PI * swing) - 1),
                                       (float)(0.3 - phase + swing)};
        }
        set_keys(scene, 0, FEET + side, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, times,
                 &positions->x, KEYS);
    }
    double plant, lift;
    assert_int_equal(gait_analysis_footfall(analyse(scene, 0), 0, &plant, &lift), FEET);
    assert_near(lift - plant, 0.6, 0.04);
    gait_scene_destroy(scene);
}

TEST(a_kick_on_a_sliding_foot_stays_on_the_spot) {
    gait_scene *scene = figure(TARGETS);
    float times[] = {0, 0.9f, 0.95f, 1};
    gait_vec3 standing[] = {
        {0.15f, -1, 0}, {0.15f, -1, 0.5f}, {0.15f, -0.93f, 0.25f}, {0.15f, -1, 0}};
    set_keys(scene, 0, FEET, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, times,
             &standing->x, 4);
    key_pendulum(scene, 1, 0.7, 0.8, 1);
    analyse(scene, 0);
    assert_int_equal(analysed.source, GAIT_SOURCE_NONE);
    assert_contains(analysed.reason, "take no steps");
    gait_scene_destroy(scene);
}

TEST(the_spine_carries_a_rig_whose_arms_and_legs_are_beside_it) {
    /* The spine and the head; two arms of three joints; two feet. */
    const int parents[] = {GAIT_NONE, 0, 1, 0, 3, 4, 0, 6, 7, 0, 0};
    const gait_transform rests[] = {at(0, 0, 0),        at(0, 1, 0),     at(0, 0.8f, 0),
                                    at(0.2f, 1.4f, 0),  at(0.3f, 0, 0),  at(0.3f, 0, 0),
                                    at(-0.2f, 1.4f, 0), at(-0.3f, 0, 0), at(-0.3f, 0, 0),
                                    at(0.15f, 0, 0),    at(-0.15f, 0, 0)};
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, NULL, parents, rests, 11, &failure));
    assert_ok(gait_scene_add_skin(scene, (int[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, NULL, 11, NULL,
                                  &failure));
    assert_ok(gait_scene_add_animation(scene, "clip", NULL, &failure));
    for (int node = 1; node < 11; node++)
        if (parents[node] == 0) key_path(scene, 0, node, path_walk, 1);
    analyse(scene, 0);
    assert_int_equal(analysed.root_node, 1);
    assert_near(analysed.cycle_offset.z, 2, 1e-4);
    gait_scene_destroy(scene);
}

/* Gives a node a flat sole of 0.1 by 0.2 m, `depth` below it. */
static void add_sole(gait_scene *scene, int node, float depth) {
    gait_vec3 corners[] = {{-0.05f, -depth, -0.05f},
                           {0.05f, -depth, -0.05f},
                           {-0.05f, -depth, 0.15f},
                           {0.05f, -depth, 0.15f}};
    gait_mesh mesh;
    gait_mesh_init(&mesh, sizeof mesh);
    mesh.positions = corners;
    mesh.count = 4;
    uint16_t joints[16] = {0};
    float weights[16] = {0};
    for (int i = 0; i < 16; i += 4) {
        joints[i] = (uint16_t)node;
        weights[i] = 1;
    }
    mesh.joints = joints;
    mesh.weights = weights;
    mesh.skin = 0;
    assert_ok(gait_scene_add_mesh(scene, &mesh, &failure));
}

TEST(a_boot_that_moves_with_the_shin_does_not_make_the_knee_a_foot) {
    /* Here FEET are the knees, and TOES the feet. */
    gait_scene *scene = figure(TARGETS);
    for (int side = 0; side < 2; side++) {
        scene->nodes[FEET + side].rest.translation.y = -0.6f;
        scene->nodes[TOES + side].rest = at(0, -0.33f, 0);
        add_sole(scene, FEET + side, 0.4f);
        add_sole(scene, TOES + side, 0.07f);
        key_limb(scene, FEET + side, (gait_vec3){0.15f, -0.6f, 0}, SPEED, side);
    }
    assert_feet(scene, TOES);
    gait_scene_destroy(scene);
}

TEST(a_knee_that_a_crouch_brings_low_does_not_set_the_speed) {
    /* Here FEET are knees, at the top of shins that have no feet. The shins lie back in the crouch,
     * and swing so that their ends go twice as fast as the knees. */
    gait_scene *scene = figure(TOES);
    for (int side = 0; side < 2; side++) {
        scene->nodes[FEET + side].rest.translation.y = -0.6f;
        add_sole(scene, FEET + side, 0.4f);
        key_limb(scene, FEET + side, (gait_vec3){0.15f, -0.9f, 0}, SPEED, side);
        float times[KEYS];
        gait_quat turns[KEYS];
        for (int i = 0; i < KEYS; i++) {
            double phase = fmod(i / 60.0 + side / 2.0, 1);
            double swing = fmax(phase - 0.6, 0) / 0.4;
            double behind = -SPEED * (0.3 - phase + swing * swing * (3 - 2 * swing));
            /* Lying sideways, so that a yaw moves its end along the line of travel. */
            double yaw = asin(behind / 0.4) / 2;
            double roll = DEGREES(80) / 2;
            times[i] = (float)(i / 60.0);
            turns[i] = (gait_quat){(float)(sin(yaw) * sin(roll)), (float)(sin(yaw) * cos(roll)),
                                   (float)(cos(yaw) * sin(roll)), (float)(cos(yaw) * cos(roll))};
        }
        set_keys(scene, 0, FEET + side, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR, times,
                 &turns->x, KEYS);
    }
    next_options()->rotation = GAIT_TURNING_ROOT;
    analyse(scene, 0);
    assert_near(analysed.cycle_offset.z, 2 * SPEED, 0.15);
    gait_scene_destroy(scene);
}

TEST(wings_that_hang_below_the_feet_at_rest_are_not_the_only_feet) {
    gait_scene *scene = figure(TOES);
    for (int side = 0; side < 2; side++) {
        scene->nodes[HANDS + side].rest.translation.y = -2;
        add_sole(scene, HANDS + side, 0);
        add_sole(scene, FEET + side, 0);
        key_limb(scene, FEET + side, (gait_vec3){0.15f, -1, 0}, 0, side);
        /* Each wing brushes the floor once. */
        set_keys(scene, 0, HANDS + side, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
                 (const float[]){0, 0.5f, 1}, (const float[]){1, 0, 0, 1, -1, 0, 1, 0, 0}, 3);
    }
    assert_feet(scene, FEET);
    gait_scene_destroy(scene);
}

TEST(a_toe_that_flicks_through_the_floor_does_not_set_the_speed) {
    /* Each big boot lies flat for 0.4 s, and then pitches down about its ankle and up again. */
    gait_scene *scene = figure(TOES);
    for (int side = 0; side < 2; side++) {
        float times[KEYS];
        gait_quat pitches[KEYS];
        for (int i = 0; i < KEYS; i++) {
            double phase = fmod(i / 60.0 + side / 2.0, 1);
            double half = DEGREES(70) * sin(PI * fmin(fmax(phase - 0.4, 0) / 0.6, 1));
            times[i] = (float)(i / 60.0);
            pitches[i] = (gait_quat){(float)sin(half), 0, 0, (float)cos(half)};
        }
        scene->nodes[FEET + side].rest.translation.y = -0.76f;
        scene->nodes[FEET + side].rest.scale = (gait_vec3){3, 3, 3};
        add_sole(scene, FEET + side, 0.08f);
        key_limb(scene, FEET + side, (gait_vec3){0.15f, -0.76f, 0}, 1, side);
        set_keys(scene, 0, FEET + side, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR, times,
                 &pitches->x, KEYS);
    }
    analyse(scene, 0);
    assert_near(analysed.cycle_offset.z, 1, 0.05);
    gait_scene_destroy(scene);
}

TEST(a_run_keeps_its_speed_in_flight_though_its_feet_skid_on_and_off) {
    /* Each foot is down for 0.3 s at 3 m/s, and for two more frames on either side at 1.8 m/s. */
    const float skid = 1 / 30.0f;
    const float times[] = {0, skid, 0.3f + skid, 0.3f + 2 * skid, 0.42f, 0.95f, 1};
    const float ahead[] = {0.51f, 0.45f, -0.45f, -0.51f, -0.55f, 0.55f, 0.51f};
    gait_scene *scene = figure(TARGETS);
    for (int side = 0; side < 2; side++) {
        float keys[KEYS];
        gait_vec3 positions[KEYS];
        for (int i = 0; i < KEYS; i++) {
            float phase = (float)((i + 30 * side) % 60) / 60;
            int k = 0;
            while (times[k + 1] < phase)
                k++;
            float f = (phase - times[k]) / (times[k + 1] - times[k]);
            float lift = k == 3 ? f : k == 5 ? 1 - f : (float)(k == 4);
            keys[i] = (float)i / 60;
            positions[i] = (gait_vec3){side ? -0.15f : 0.15f, 0.12f * lift - 1,
                                       ahead[k] + f * (ahead[k + 1] - ahead[k])};
        }
        set_keys(scene, 0, FEET + side, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, keys,
                 &positions->x, KEYS);
    }
    analyse(scene, 0);
    assert_near(analysed.cycle_offset.z, 3, 0.1);
    gait_scene_destroy(scene);
}

/* The legs are straight, and the hips never bob, so a sole is down only as it passes the other. */
TEST(slow_scissor_steps_on_a_floor_are_a_walk) {
    gait_scene *scene = figure(TARGETS);
    for (int side = 0; side < 2; side++) {
        add_sole(scene, FEET + side, 0);
        key_pendulum(scene, side, side ? -0.6 : 0.6, 0.5, 1.6);
    }
    analyse(scene, 0);
    /* Between the two strides' 2.4 m, and the 3.8 m of the speed at which the feet pass. */
    assert_near(analysed.cycle_offset.z, 3.1, 0.7);
    gait_scene_destroy(scene);
}

/* A root bone with two legs, which slide about as they step, and nothing else. */
TEST(one_of_two_legs_is_not_taken_for_the_hips) {
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    const gait_transform rests[] = {at(0, 0, 0), at(0.15f, 0.4f, 0), at(-0.15f, 0.4f, 0)};
    assert_ok(gait_scene_add_nodes(scene, NULL, (int[]){GAIT_NONE, 0, 0}, rests, 3, &failure));
    assert_ok(gait_scene_add_skin(scene, (int[]){0, 1, 2}, NULL, 3, NULL, &failure));
    assert_ok(gait_scene_add_animation(scene, "clip", NULL, &failure));
    for (int side = 0; side < 2; side++) {
        add_sole(scene, 1 + side, 0.4f);
        key_limb(scene, 1 + side, (gait_vec3){0.15f, 0.4f, 0}, SPEED, side);
    }
    assert_feet(scene, 1);
    assert_near(analysed.cycle_offset.z, SPEED, 0.02);
    gait_scene_destroy(scene);
}

TEST(a_peg_leg_that_rests_higher_than_the_other_is_a_foot_too) {
    gait_scene *scene = figure(TOES);
    for (int side = 0; side < 2; side++) {
        float knee = side ? -0.45f : -0.6f;
        scene->nodes[FEET + side].rest.translation.y = knee;
        add_sole(scene, FEET + side, 0.4f);
        key_limb(scene, FEET + side, (gait_vec3){0.15f, knee, 0}, SPEED, side);
    }
    assert_feet(scene, FEET);
    gait_scene_destroy(scene);
}

/* The skin is bound standing. The file's rest has the hips up and tilted, a foot kicked up, and a
 * pole swung far under the floor. */
TEST(a_rest_pose_in_mid_stride_gives_way_to_the_bind_pose) {
    gait_scene *scene = figure(NODES);
    for (int node = 0; node < NODES; node++) {
        gait_dvec3 bound = world_place(scene, 0, node, 0);
        scene->skins[0].inverse_binds[node].m[12] = (float)-bound.x;
        scene->skins[0].inverse_binds[node].m[13] = (float)-bound.y;
        scene->skins[0].inverse_binds[node].m[14] = (float)-bound.z;
    }
    key_limb(scene, HIPS, (gait_vec3){0, 1, 0}, 0, 0);
    for (int side = 0; side < 2; side++) {
        key_limb(scene, FEET + side, (gait_vec3){0.15f, -1, 0}, SPEED, side);
        key_limb(scene, TARGETS + side, (gait_vec3){0.15f, 0, 0}, SPEED, side);
    }
    key_limb(scene, POLE, (gait_vec3){0, -0.2f, 0.5f}, 0, 0);
    analyse(scene, 0);
    double height = analysed.character_height;
    assert_near(height, 2, 1e-5); /* From the pole to the head. */
    scene->nodes[HIPS].rest.translation.y = 1.2f;
    scene->nodes[FEET].rest.translation = (gait_vec3){0.15f, -0.4f, -0.5f};
    scene->nodes[TARGETS].rest.translation = (gait_vec3){0.15f, 0.8f, -0.5f};
    scene->nodes[POLE].rest.translation.y = -1.5f;
    assert_feet(scene, FEET);
    assert_near(analysed.character_height, height, 1e-5);
    assert_near(analysed.cycle_offset.z, SPEED, 0.02);
    gait_scene_destroy(scene);
}

RUN(CASE(slow_scissor_steps_on_a_floor_are_a_walk), CASE(one_of_two_legs_is_not_taken_for_the_hips),
    CASE(a_peg_leg_that_rests_higher_than_the_other_is_a_foot_too),
    CASE(a_rest_pose_in_mid_stride_gives_way_to_the_bind_pose),
    CASE(a_knee_that_a_crouch_brings_low_does_not_set_the_speed),
    CASE(wings_that_hang_below_the_feet_at_rest_are_not_the_only_feet),
    CASE(feet_that_change_places_on_the_floor_do_not_walk),
    CASE(a_low_swing_is_no_footfall_in_a_cycle_that_travels_a_little_too_far),
    CASE(a_run_that_plays_forth_and_back_travels_unless_one_foot_always_leads),
    CASE(a_toe_that_flicks_through_the_floor_does_not_set_the_speed),
    CASE(the_spine_carries_a_rig_whose_arms_and_legs_are_beside_it),
    CASE(a_run_keeps_its_speed_in_flight_though_its_feet_skid_on_and_off),
    CASE(a_boot_that_moves_with_the_shin_does_not_make_the_knee_a_foot),
    CASE(sockets_that_hang_to_the_floor_are_no_feet),
    CASE(legs_that_swing_like_scissors_walk_the_way_the_toes_point),
    CASE(a_kick_on_a_sliding_foot_stays_on_the_spot),
    CASE(a_body_that_drags_its_legs_travels_by_its_hands),
    CASE(a_tall_heap_of_bones_is_no_standing_pose), CASE(a_pole_below_the_floor_is_no_foot))
