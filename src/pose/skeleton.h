/* The layout of a skeleton. Hosts identify a joint by its index in the scene, while poses and clips
 * store joints by rank, in groups of eight. Its arrays may lie in a pack. */
#ifndef GT_POSE_SKELETON_H
#define GT_POSE_SKELETON_H

#include "core/error.h"
#include "core/memory.h"
#include "core/scalar.h"
#include "core/simd_target.h"

#include <gait/pose.h>

enum { GT_LANES = 8 }; /* Joints in a group. */

/* The transforms of eight joints, as a structure of arrays. */
typedef struct gt_group {
    float rotation[4][GT_LANES];
    float translation[3][GT_LANES];
    float scale[3][GT_LANES];
} gt_group;

/* How far into a pose its differences from another reach. Joints are ranked by how much they
 * matter, so those that move are usually among the first. */
typedef struct gt_extent {
    int groups;        /* From this group on, nothing differs. */
    int vector_groups; /* From this group on, only rotations do. It is at most `groups`. */
} gt_extent;

/* Returns the extent that covers both. */
static inline gt_extent gt_extent_join(gt_extent a, gt_extent b) {
    return (gt_extent){gt_imax(a.groups, b.groups), gt_imax(a.vector_groups, b.vector_groups)};
}

/* Returns the part of an extent that is within `count` groups. */
static inline gt_extent gt_extent_within(gt_extent extent, int count) {
    return (gt_extent){gt_imin(extent.groups, count), gt_imin(extent.vector_groups, count)};
}

/* The local matrices of four joints. The indices are the row, the column and the joint. */
typedef struct gt_four_locals {
    float m[3][4][4];
} gt_four_locals;

typedef struct gt_joint {
    gait_transform rest;
    int parent;
    int rank; /* Its level-of-detail order, always above its parent's. */
    int name; /* An offset into `names`. */
} gt_joint;

/* A joint and its parent, by index. */
typedef struct gt_link {
    int joint, parent;
} gt_link;

/* A joint and its parent, as byte offsets into a packed array of matrices. */
typedef struct gt_slot {
    uint32_t joint, parent;
} gt_slot;

#define GT_NO_SLOT UINT32_MAX

/* A run of `skin_joints` and of `inverse_binds`. */
typedef struct gt_skin_run {
    int first, count;
} gt_skin_run;

/* A named number that clips animate. */
typedef struct gt_skeleton_curve {
    int name;          /* An offset into `curve_names`. */
    int joint, target; /* The mesh's node and the morph target, or both GAIT_NONE. */
    float rest;
} gt_skeleton_curve;

/* The largest magnitude of a curve's value. It leaves room for any layer's weight in a float. */
#define GT_MAX_CURVE_VALUE 1e10F

struct gait_skeleton {
    double height;
    const gt_joint *joints;
    const char *names; /* Zero-terminated strings, end to end. */
    const gt_skin_run *skins;
    const int *skin_joints;
    const gait_matrix *inverse_binds;
    int joint_count, names_size, skin_count, skin_joint_count;
    const gt_skeleton_curve *curves;
    const char *curve_names;
    int curve_count, curve_names_size;

    /* gt_skeleton_finish derives the fields below. */
    int group_count;
    const gt_group *rest;              /* A whole pose. Lanes past the last joint are identities. */
    const gt_four_locals *rest_locals; /* The same pose's local matrices. */
    int top_groups;                    /* From this group on, every joint has a parent. */
    const gt_link *links;              /* Indexed by rank. */
    const gt_slot *slots;              /* Indexed by rank. */
    /* By rank, and one more: how many joints in a row, from there on, have a parent. */
    const int *child_runs;
    uint64_t signature;       /* The same for skeletons that can share clips and poses. */
    uint64_t curve_signature; /* The same for skeletons that number their curves alike. */
    gt_simd_level simd;       /* The widest instruction set that this processor has. */
};

/* Validates the stored fields, whatever they hold, and derives the others. */
gait_status gt_skeleton_finish(gait_skeleton *skeleton, gt_arena *arena, gait_error *error);

static inline bool gt_skeleton_has(const gait_skeleton *skeleton, int joint) {
    return joint >= 0 && joint < skeleton->joint_count;
}

/* Fails unless the index names a joint. */
gait_status gt_skeleton_check_joint(const gait_skeleton *skeleton, int joint, gait_error *error);

gait_status gt_skeleton_check_skin(const gait_skeleton *skeleton, int skin, gait_error *error);

/* Returns NULL for GAIT_NONE. */
static inline const gt_skin_run *gt_skeleton_skin(const gait_skeleton *skeleton, int skin) {
    return skin == GAIT_NONE ? NULL : &skeleton->skins[skin];
}

static inline bool gt_skeleton_same(const gait_skeleton *a, const gait_skeleton *b) {
    return a->signature == b->signature;
}

#endif
