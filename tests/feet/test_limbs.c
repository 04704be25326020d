/* Which limbs are taken as the feet, on rigs with no mesh. */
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

RUN(CASE(a_body_that_drags_its_legs_travels_by_its_hands), CASE(a_pole_below_the_floor_is_no_foot))
