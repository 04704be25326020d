/* Validates a stored skeleton, derives its run-time tables, and implements its getters. */
#include "pose/pose.h"

#include "core/limits.h"
#include "core/names.h"
#include "core/simd_target.h"
#include "pose/checks.h"
#include "pose/curves.h"
#include "pose/kernels.h"

/* A rest scale within this of 1 is an exporter's rounding, and is played as exactly 1. A crowd's
 * matrices then skip it. */
static const float UNIT_SCALE_TOLERANCE = 1e-6F;

static gait_status check_stored_joint(const gait_skeleton *skeleton, int index, gait_error *error) {
    const gt_joint *joint = &skeleton->joints[index];
    if (!gt_skeleton_has(skeleton, joint->rank) || skeleton->links[joint->rank].joint != index)
        return GT_BAD_DATA(error, "joint %d has no rank of its own", index);
    if (joint->parent != GAIT_NONE && (!gt_skeleton_has(skeleton, joint->parent) ||
                                       skeleton->joints[joint->parent].rank >= joint->rank))
        return GT_BAD_DATA(error, "joint %d does not come after its parent", index);
    if (!gt_is_name(skeleton->names, skeleton->names_size, joint->name))
        return GT_BAD_DATA(error, "the name of joint %d is out of range", index);
    if (!gt_transform_finite(&joint->rest))
        return GT_BAD_DATA(error, "the rest transform of joint %d is not finite", index);
    return GAIT_OK;
}

static gait_status check_stored_skins(const gait_skeleton *skeleton, gait_error *error) {
    for (int i = 0; i < skeleton->skin_count; i++)
        if (!gt_is_subrange(skeleton->skins[i].first, skeleton->skins[i].count,
                            skeleton->skin_joint_count))
            return GT_BAD_DATA(error, "the joints of skin %d are out of range", i);
    for (int i = 0; i < skeleton->skin_joint_count; i++)
        if (!gt_skeleton_has(skeleton, skeleton->skin_joints[i]) ||
            !gt_floats_finite(skeleton->inverse_binds[i].m, 16))
            return GT_BAD_DATA(error, "skin joint %d is out of range, or its matrix not finite", i);
    return GAIT_OK;
}

/* FNV-1a, a word at a time. Keys are differences from rest, so the rest pose counts too. */
static uint64_t skeleton_signature(const gait_skeleton *skeleton) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (int i = 0; i < skeleton->joint_count; i++) {
        uint32_t words[offsetof(gt_joint, name) / sizeof(uint32_t)];
        memcpy(words, &skeleton->joints[i], sizeof words);
        for (int word = 0; word < GT_COUNT(words); word++)
            hash = (hash ^ words[word]) * 0x100000001B3U;
    }
    return hash;
}

static float cleaned_rest_scale(float scale) {
    return fabsf(scale - 1) <= UNIT_SCALE_TOLERANCE ? 1 : scale + 0.0F;
}

/* Adding zero turns -0 into 0, so that a value keeps its bits when a blend adds nothing to it. */
static gait_transform cleaned_rest(gait_transform rest) {
    gait_vec3 t = rest.translation;
    gait_vec3 s = rest.scale;
    return (gait_transform){
        {t.x + 0.0F, t.y + 0.0F, t.z + 0.0F},
        gt_quat_floats(gt_quat_unit(gt_quat_from(rest.rotation))),
        {cleaned_rest_scale(s.x), cleaned_rest_scale(s.y), cleaned_rest_scale(s.z)}};
}

static gait_status derive_rest_groups(gait_skeleton *skeleton, gt_arena *arena, gait_error *error) {
    gt_group *rest = gt_arena_alloc(arena, 1, gt_pose_size(skeleton));
    gt_four_locals *locals = GT_ARENA_NEW(arena, gt_four_locals, 2 * skeleton->group_count);
    if (!rest || !locals) return GT_NO_MEMORY(error);
    gait_pose pose = gt_pose_view(skeleton, rest);
    for (int i = 0; i < skeleton->curve_count; i++)
        gt_pose_curves(&pose)[i] = skeleton->curves[i].rest;
    for (int rank = 0; rank < skeleton->group_count * GT_LANES; rank++) {
        gait_transform lane = GT_TRANSFORM_IDENTITY;
        if (rank < skeleton->joint_count) lane = skeleton->joints[skeleton->links[rank].joint].rest;
        lane = cleaned_rest(lane);
        gt_group_set(&rest[rank / GT_LANES], rank % GT_LANES, &lane);
    }
    gt_kernels_for(skeleton->simd)->locals(rest, skeleton->group_count, locals);
    skeleton->rest = rest;
    skeleton->rest_locals = locals;
    return GAIT_OK;
}

static uint32_t joint_matrix_offset(int joint) {
    return joint == GAIT_NONE ? GT_NO_SLOT : (uint32_t)((size_t)joint * sizeof(gait_matrix));
}

gait_status gt_skeleton_finish(gait_skeleton *skeleton, gt_arena *arena, gait_error *error) {
    int count = skeleton->joint_count;
    if (count > GT_MAX_NODES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "%d joints; the limit is %d", count, GT_MAX_NODES);
    if (!(skeleton->height > 0) || !isfinite(skeleton->height))
        return GT_BAD_DATA(error, "the height is not a positive number");
    skeleton->group_count = (count + GT_LANES - 1) / GT_LANES;
    gt_link *links = GT_ARENA_NEW(arena, gt_link, count);
    gt_slot *slots = GT_ARENA_NEW(arena, gt_slot, count);
    int *child_runs = GT_ARENA_NEW(arena, int, count + 1);
    if (!links || !slots || !child_runs) return GT_NO_MEMORY(error);
    skeleton->child_runs = child_runs;
    skeleton->slots = slots;
    skeleton->links = links;
    for (int i = 0; i < count; i++)
        if (gt_skeleton_has(skeleton, skeleton->joints[i].rank))
            links[skeleton->joints[i].rank] = (gt_link){i, skeleton->joints[i].parent};
    for (int i = 0; i < count; i++)
        GT_TRY(check_stored_joint(skeleton, i, error));
    GT_TRY(check_stored_skins(skeleton, error));
    GT_TRY(gt_skeleton_finish_curves(skeleton, error));
    skeleton->simd = gt_simd_widest();
    GT_TRY(derive_rest_groups(skeleton, arena, error));
    for (int rank = 0; rank < count; rank++)
        slots[rank] = (gt_slot){joint_matrix_offset(links[rank].joint),
                                joint_matrix_offset(links[rank].parent)};
    for (int rank = count - 1; rank >= 0; rank--)
        child_runs[rank] = links[rank].parent == GAIT_NONE ? 0 : child_runs[rank + 1] + 1;
    skeleton->top_groups = 0;
    for (int rank = 0; rank < count; rank++)
        if (links[rank].parent == GAIT_NONE) skeleton->top_groups = rank / GT_LANES + 1;
    skeleton->signature = skeleton_signature(skeleton);
    return GAIT_OK;
}

gait_status gt_skeleton_check_joint(const gait_skeleton *skeleton, int joint, gait_error *error) {
    if (gt_skeleton_has(skeleton, joint)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "there is no joint %d; the skeleton has %d", joint,
                   skeleton->joint_count);
}

gait_status gt_skeleton_check_skin(const gait_skeleton *skeleton, int skin, gait_error *error) {
    if (skin >= 0 && skin < skeleton->skin_count) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "there is no skin %d; the skeleton has %d", skin,
                   skeleton->skin_count);
}

static const gt_joint *skeleton_joint_at(const gait_skeleton *skeleton, int joint) {
    return skeleton && gt_skeleton_has(skeleton, joint) ? &skeleton->joints[joint] : NULL;
}

int gait_skeleton_joint_count(const gait_skeleton *skeleton) {
    return skeleton ? skeleton->joint_count : 0;
}

const char *gait_skeleton_joint_name(const gait_skeleton *skeleton, int joint) {
    return skeleton_joint_at(skeleton, joint) ? skeleton->names + skeleton->joints[joint].name
                                              : NULL;
}

int gait_skeleton_joint_parent(const gait_skeleton *skeleton, int joint) {
    return skeleton_joint_at(skeleton, joint) ? skeleton->joints[joint].parent : GAIT_NONE;
}

const gait_transform *gait_skeleton_joint_rest(const gait_skeleton *skeleton, int joint) {
    return skeleton_joint_at(skeleton, joint) ? &skeleton->joints[joint].rest : NULL;
}

int gait_skeleton_joint_rank(const gait_skeleton *skeleton, int joint) {
    return skeleton_joint_at(skeleton, joint) ? skeleton->joints[joint].rank : GAIT_NONE;
}

static const char *skeleton_joint_label(const void *skeleton, int joint) {
    return gait_skeleton_joint_name(skeleton, joint);
}

gait_status gait_skeleton_find_joint(const gait_skeleton *skeleton, const char *name, int *joint,
                                     gait_error *error) {
    gt_names names = {"joint", skeleton, skeleton_joint_label, gait_skeleton_joint_count(skeleton)};
    return gt_names_find(&names, name, joint, error);
}

double gait_skeleton_height(const gait_skeleton *skeleton) {
    return skeleton ? skeleton->height : 0;
}

int gait_skeleton_skin_count(const gait_skeleton *skeleton) {
    return skeleton ? skeleton->skin_count : 0;
}

int gait_skeleton_skin_joints(const gait_skeleton *skeleton, int skin, const int **joints) {
    bool exists = skin >= 0 && skin < gait_skeleton_skin_count(skeleton);
    if (joints) *joints = exists ? skeleton->skin_joints + skeleton->skins[skin].first : NULL;
    return exists ? skeleton->skins[skin].count : 0;
}
