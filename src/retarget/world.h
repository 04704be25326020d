/* World transforms kept as translation, rotation and scale. Unlike a matrix, this form gives each
 * joint's rotation at no cost, under a mirrored parent too. It cannot hold shear. */
#ifndef GT_RETARGET_WORLD_H
#define GT_RETARGET_WORLD_H

#include "scene/scene.h"

#define GT_WORLD_IDENTITY ((gt_trs){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})
#define GT_UP ((gt_vec){0, 1, 0})

static inline gt_vec gt_vec_times(gt_vec a, gt_vec b) {
    return (gt_vec){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline gt_vec gt_quat_unapply(gt_quat q, gt_vec v) {
    return gt_quat_apply(gt_quat_inverse(q), v);
}

/* A rotation as seen through the reflections in a scale. Doing this twice undoes it. */
static inline gt_quat gt_quat_reflect(gt_quat q, gt_vec scale) {
    return (gt_quat){scale.y * scale.z < 0 ? -q.x : q.x, scale.x * scale.z < 0 ? -q.y : q.y,
                     scale.x * scale.y < 0 ? -q.z : q.z, q.w};
}

static inline gt_vec gt_world_vector(const gt_trs *world, gt_vec local) {
    return gt_quat_apply(world->rotation, gt_vec_times(world->scale, local));
}

static inline gt_trs gt_world_of(const gt_trs *parent, const gt_trs *local) {
    return (gt_trs){gt_vec_add(parent->translation, gt_world_vector(parent, local->translation)),
                    gt_quat_mul(parent->rotation, gt_quat_reflect(local->rotation, parent->scale)),
                    gt_vec_times(parent->scale, local->scale)};
}

/* These give the local values that have a world value under a parent. */
static inline gt_quat gt_local_rotation(const gt_trs *parent, gt_quat world) {
    return gt_quat_reflect(gt_quat_mul(gt_quat_inverse(parent->rotation), world), parent->scale);
}

static inline gt_vec gt_local_vector(const gt_trs *parent, gt_vec world) {
    gt_vec v = gt_quat_unapply(parent->rotation, world);
    gt_vec s = parent->scale;
    return (gt_vec){s.x != 0 ? v.x / s.x : 0, s.y != 0 ? v.y / s.y : 0, s.z != 0 ? v.z / s.z : 0};
}

static inline gt_vec gt_local_point(const gt_trs *parent, gt_vec world) {
    return gt_local_vector(parent, gt_vec_sub(world, parent->translation));
}

static inline gt_trs gt_local_of(const gt_trs *parent, const gt_trs *world) {
    gt_vec s = parent->scale;
    gt_vec shrink = {s.x != 0 ? 1 / s.x : 0, s.y != 0 ? 1 / s.y : 0, s.z != 0 ? 1 / s.z : 0};
    return (gt_trs){gt_local_point(parent, world->translation),
                    gt_local_rotation(parent, world->rotation), gt_vec_times(world->scale, shrink)};
}

/* The world transform of a node's parent, or `base` for a node that has none. */
static inline const gt_trs *gt_parent_world(const gait_scene *scene, const gt_trs *worlds,
                                            const gt_trs *base, int node) {
    int parent = scene->nodes[node].parent;
    return parent == GAIT_NONE ? base : &worlds[parent];
}

/* The shortest rotation from one direction to another, or none if either is zero. */
static inline gt_quat gt_swing(gt_vec from, gt_vec to) {
    return gt_quat_between(gt_vec_unit(from), gt_vec_unit(to));
}

static inline double gt_angle_between(gt_vec a, gt_vec b) {
    return gt_atan2(gt_vec_length(gt_vec_cross(a, b)), gt_vec_dot(a, b));
}

static inline double gt_heading(gt_vec v) {
    return gt_atan2(v.x, v.z);
}

/* Rises smoothly from 0 at `low` to 1 at `high`. */
static inline double gt_ramp(double x, double low, double high) {
    double t = gt_clamp((x - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
}

#endif
