/* Other builds of the demo character, to retarget its clips to. */
#ifndef TESTS_RETARGET_BUILDS_H
#define TESTS_RETARGET_BUILDS_H

#include "support/analysis.h"
#include "support/hero_scene.h"

#include <gait/retarget.h>

/* Changes to the demo character, whose rests have no rotation. */
typedef struct build {
    float thigh, shin, hip_width; /* Added, as fractions of their own. */
    float arm_droop;              /* In radians, about Z. */
    bool is_nameless, has_loose_feet, has_hind_legs, rests_mid_stride;
} build;

static inline int left_twin(int node) {
    return node >= HERO_RIGHT_SHOULDER ? node - HERO_RIGHT_SHOULDER + HERO_LEFT_SHOULDER : node;
}

static inline gait_transform built_rest(build how, int node) {
    gait_transform rest = *gait_scene_node_rest(hero(), node);
    float thigh = -gait_scene_node_rest(hero(), HERO_LEFT_SHIN)->translation.y;
    float shin = -gait_scene_node_rest(hero(), HERO_LEFT_FOOT)->translation.y;
    float droop = (node == left_twin(node) ? -how.arm_droop : how.arm_droop) / 2;
    if (node == HERO_HIPS) rest.translation.y += how.thigh * thigh + how.shin * shin;
    if (left_twin(node) == HERO_LEFT_THIGH) rest.translation.x *= 1 + how.hip_width;
    if (left_twin(node) == HERO_LEFT_SHIN) rest.translation.y *= 1 + how.thigh;
    if (left_twin(node) == HERO_LEFT_FOOT) rest.translation.y *= 1 + how.shin;
    if (left_twin(node) == HERO_LEFT_ARM)
        rest.rotation = (gait_quat){0, 0, sinf(droop), cosf(droop)};
    if (how.rests_mid_stride && node == HERO_LEFT_THIGH)
        rest.rotation = (gait_quat){-0.28F, 0, 0, 0.96F};
    return rest;
}

/* The position at rest of a joint of the legs or the trunk. */
static inline gait_vec3 built_position(build how, int node) {
    gait_vec3 sum = {0, 0, 0};
    for (; node != GAIT_NONE; node = gait_scene_node_parent(hero(), node)) {
        gait_vec3 step = built_rest(how, node).translation;
        sum = (gait_vec3){sum.x + step.x, sum.y + step.y, sum.z + step.z};
    }
    return sum;
}

static inline gait_status add_hind_legs(gait_scene *scene, build how) {
    gait_status status = GAIT_OK;
    for (int i = 0; i < 6 && status == GAIT_OK; i++) {
        gait_transform rest = built_rest(how, (i < 3 ? HERO_LEFT_THIGH : HERO_RIGHT_THIGH) + i % 3);
        int parent = i % 3 ? HERO_NODES + i - 1 : HERO_HIPS;
        if (i % 3 == 0) rest.translation.z -= 1;
        if (i % 3 == 1) rest.translation.z += 0.2F;
        status = gait_scene_add_nodes(scene, NULL, &parent, &rest, 1, &failure);
    }
    return status;
}

static inline gait_status make_build(build how, const gait_allocator *allocator,
                                     gait_scene **scene) {
    gait_status status = gait_scene_create(allocator, scene, &failure);
    for (int node = 0; node < HERO_NODES && status == GAIT_OK; node++) {
        const char *name = how.is_nameless ? NULL : gait_scene_node_name(hero(), node);
        int parent = gait_scene_node_parent(hero(), node);
        gait_transform rest = built_rest(how, node);
        if (how.has_loose_feet && left_twin(node) == HERO_LEFT_FOOT) {
            parent = HERO_ARMATURE;
            rest.translation = built_position(how, node);
        }
        /* A beast has no arms. */
        if (how.has_hind_legs && left_twin(node) >= HERO_LEFT_ARM &&
            left_twin(node) <= HERO_LEFT_HAND)
            rest.translation = (gait_vec3){0, 0, 0};
        status = gait_scene_add_nodes(*scene, &name, &parent, &rest, 1, &failure);
    }
    return status == GAIT_OK && how.has_hind_legs ? add_hind_legs(*scene, how) : status;
}

static inline gait_scene *built(build how) {
    gait_scene *scene;
    assert_ok(make_build(how, NULL, &scene));
    return scene;
}

static const build STOCKY = {
    .thigh = -0.4F, .shin = -0.25F, .hip_width = 0.5F, .is_nameless = true};

/* Holds a joint of the walk turned about an axis. */
static inline void hold_turned(gait_scene *scene, int node, gait_dvec3 axis, double angle) {
    double sine = sin(angle / 2);
    gait_track track;
    gait_track_init(&track, sizeof track);
    track.node = node;
    track.property = GAIT_PROPERTY_ROTATION;
    track.count = 1;
    track.times = (const float[]){0};
    track.values = (const float[]){(float)(axis.x * sine), (float)(axis.y * sine),
                                   (float)(axis.z * sine), (float)cos(angle / 2)};
    assert_ok(gait_scene_set_track(scene, HERO_WALK, &track, &failure));
}

static inline gait_scene *hero_copy(void) {
    gait_scene *scene = built((build){0});
    assert_ok(gait_scene_merge(scene, hero(), &failure));
    return scene;
}

static inline int add_joint(gait_scene *scene, int parent, gait_vec3 translation) {
    gait_transform rest = *gait_scene_node_rest(hero(), HERO_LEFT_HAND);
    rest.translation = translation;
    assert_ok(gait_scene_add_nodes(scene, NULL, &parent, &rest, 1, &failure));
    return gait_scene_node_count(scene) - 1;
}

/* Gives every joint so far a skin, whose vertices are given in their joints' own spaces. */
static inline void add_skin(gait_scene *scene) {
    int joints[4 * HERO_NODES];
    int count = gait_scene_node_count(scene) - HERO_HIPS;
    for (int i = 0; i < count; i++)
        joints[i] = HERO_HIPS + i;
    assert_ok(gait_scene_add_skin(scene, joints, NULL, count, NULL, &failure));
}

typedef struct box {
    gait_vec3 low, high;
} box;

static inline gait_vec3 box_corner(box shape, int index) {
    return (gait_vec3){index & 1 ? shape.high.x : shape.low.x,
                       index & 2 ? shape.high.y : shape.low.y,
                       index & 4 ? shape.high.z : shape.low.z};
}

static inline void add_box(gait_scene *scene, int joint, box shape) {
    gait_vec3 positions[8];
    uint16_t joints[8][4] = {{0}};
    float weights[8][4] = {{0}};
    for (int i = 0; i < 8; i++) {
        positions[i] = box_corner(shape, i);
        joints[i][0] = (uint16_t)(joint - HERO_HIPS);
        weights[i][0] = 1;
    }
    gait_mesh mesh;
    gait_mesh_init(&mesh, sizeof mesh);
    mesh.positions = positions;
    mesh.joints = joints[0];
    mesh.weights = weights[0];
    mesh.count = 8;
    mesh.skin = 0;
    assert_ok(gait_scene_add_mesh(scene, &mesh, &failure));
}

/* Skins the scene, and puts a small box around each of the demo's joints. */
static inline void add_flesh(gait_scene *scene) {
    add_skin(scene);
    for (int joint = HERO_HIPS; joint < HERO_NODES; joint++)
        add_box(scene, joint, (box){{-0.01F, 0, -0.01F}, {0.01F, 0.01F, 0.01F}});
}

#endif
