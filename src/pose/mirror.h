/* Mirrors a clip as it is sampled.
 *
 * With S the reflection and G a joint's model transform, a joint becomes S G(partner) C, where the
 * constant reflection C maps its partner's axes onto its own. Its local transform therefore becomes
 * C(parent)^-1 L(partner) C. Each C is stored as the rotation -C. */
#ifndef GT_POSE_MIRROR_H
#define GT_POSE_MIRROR_H

#include "pose/sample.h"

#include <gait/mirror.h>

typedef struct gt_reflection {
    gait_quat before; /* -C(parent)^-1 */
    gait_quat after;  /* -C */
    int source;       /* The rank of its partner; GAIT_NONE if it keeps its own transform. */
    uint8_t axes[3];  /* The partner's axis that lies nearest to each of its own, for scales. */
} gt_reflection;

/* The reflections of a group, laid out for sampling. */
typedef struct gt_mirror_group {
    gt_group_reflection reflection;
    int sources[GT_LANES]; /* The rank that each joint takes its transform from. */
} gt_mirror_group;

/* Mirrors are allocated in pairs: the first reflects X, and the second Z. */
struct gait_mirror {
    gt_arena arena;
    const gait_skeleton *skeleton;
    const gt_reflection *reflections; /* Indexed by rank. */
    const gt_mirror_group *groups;
    const gt_group *rest;  /* The mirror image of the rest pose. */
    gt_extent rest_extent; /* How far that differs from the rest pose. */
    /* For each count of leading groups, from 0 to all: how many hold their joints' partners. */
    const int *reach;
    const int *partners;       /* Indexed by joint. */
    const int *curve_partners; /* Indexed by curve. One without a twin has itself. */
    gt_vec normal;             /* The normal of the rest pose's plane of symmetry. */
    bool across_z;
};

/* Derives a mirror's `groups`, `rest`, `rest_extent` and `reach` from its reflections. */
gait_status gt_mirror_finish(gait_mirror *mirror, gt_arena *arena, gait_error *error);

/* Returns how far a clip, which may be mirrored, can take a pose from neutral. */
static inline gt_extent gt_clip_extent(const gait_clip *clip) {
    gt_extent keyed = clip->keys.extent;
    const gait_mirror *mirror = clip->mirror;
    if (!mirror) return keyed;
    gt_extent image = {mirror->reach[keyed.groups], mirror->reach[keyed.vector_groups]};
    return clip->additive ? image : gt_extent_join(image, mirror->rest_extent);
}

/* Implements gt_sample_clip for a mirrored clip. */
void gt_sample_mirrored(const gt_kernels *kernels, const gait_clip *clip, double time, int first,
                        int count, gt_group *groups);

#endif
