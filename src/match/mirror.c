/* Turns a skeleton's twins into a reflection for each joint, and mirrors clips with those. */
#include "match/mirror.h"

#include "core/sized.h"
#include "match/mirror_curves.h"
#include "rig/figure.h"

GT_NO_TAIL_PADDING(gait_mirror_options, unused);

static const gait_mirror_options MIRROR_DEFAULTS = {.size = sizeof MIRROR_DEFAULTS};

void gait_mirror_options_init(gait_mirror_options *options, size_t size) {
    gt_sized_init(options, size, &MIRROR_DEFAULTS, sizeof MIRROR_DEFAULTS);
}

gait_status gt_mirror_read_options(const gait_mirror_options *options, gait_mirror_options *chosen,
                                   gait_error *error) {
    *chosen = MIRROR_DEFAULTS;
    GT_TRY(gt_sized_read(chosen, sizeof *chosen, options, "gait_mirror_options", error));
    if ((unsigned)chosen->pair_count > UINT16_MAX || (chosen->pair_count > 0 && !chosen->pairs))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "mirror pairs must be an array of up to %d",
                       UINT16_MAX);
    if (!isfinite(gt_vec_length(chosen->normal)))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the mirror's normal is not finite");
    return GAIT_OK;
}

static uint8_t nearest_axis(gt_quat rotation, int axis) {
    gt_vec to = gt_quat_apply(rotation, (gt_vec){axis == 0, axis == 1, axis == 2});
    if (fabs(to.x) >= gt_max(fabs(to.y), fabs(to.z))) return 0;
    return fabs(to.y) >= fabs(to.z) ? 1 : 2;
}

/* Computes each joint's reflection. `rotations` is working memory for each joint's model-space
 * rotation at rest. */
static void derive_reflections(const gait_mirror *mirror, gt_quat *rotations,
                               gt_reflection *reflections) {
    const gait_skeleton *skeleton = mirror->skeleton;
    gt_quat across = {!mirror->across_z, 0, mirror->across_z, 0};
    gt_quat plane = {mirror->normal.x, mirror->normal.y, mirror->normal.z, 0};
    for (int rank = 0; rank < skeleton->joint_count; rank++) {
        gt_link link = skeleton->links[rank];
        gt_quat own = gt_quat_unit(gt_quat_from(skeleton->joints[link.joint].rest.rotation));
        rotations[link.joint] =
            link.parent == GAIT_NONE ? own : gt_quat_mul(rotations[link.parent], own);
    }
    for (int rank = 0; rank < skeleton->group_count * GT_LANES; rank++) {
        gt_reflection *by = &reflections[rank];
        *by = (gt_reflection){{0, 0, 0, 1}, {0, 0, 0, 1}, GAIT_NONE, {0, 1, 2}};
        if (rank >= skeleton->joint_count) continue;
        gt_link link = skeleton->links[rank];
        int partner = mirror->partners[link.joint];
        if (partner == GAIT_NONE) continue;
        gt_quat after = gt_quat_unit(gt_quat_mul(gt_quat_inverse(rotations[partner]),
                                                 gt_quat_mul(plane, rotations[link.joint])));
        gt_quat above = link.parent == GAIT_NONE
                            ? across
                            : gt_quat_from(reflections[skeleton->joints[link.parent].rank].after);
        *by = (gt_reflection){
            gt_quat_floats(gt_quat_inverse(above)),
            gt_quat_floats(after),
            skeleton->joints[partner].rank,
            {nearest_axis(after, 0), nearest_axis(after, 1), nearest_axis(after, 2)}};
    }
}

gait_status gt_mirror_restore(gt_arena *arena, const gait_skeleton *skeleton, const int *partners,
                              gt_vec normal, const gait_mirror **mirror, gait_error *error) {
    bool sound = fabs(gt_vec_length(normal) - 1) < 1e-6;
    for (int j = 0; j < skeleton->joint_count; j++) {
        int parent = skeleton->joints[j].parent;
        sound &=
            partners[j] == GAIT_NONE || (gt_skeleton_has(skeleton, partners[j]) &&
                                         (parent == GAIT_NONE || partners[parent] != GAIT_NONE));
    }
    if (!sound) return GT_FAIL(error, GAIT_ERROR_DATA, "the mirror does not fit the skeleton");
    const int *curve_partners;
    GT_TRY(gt_mirror_pair_curves(skeleton, arena, &curve_partners, error));
    ptrdiff_t lanes = (ptrdiff_t)skeleton->group_count * GT_LANES;
    gt_reflection *reflections = GT_ARENA_NEW(arena, gt_reflection, 2 * lanes);
    gait_mirror *both = GT_ARENA_NEW(arena, gait_mirror, 2);
    gt_quat *rotations =
        reflections && both
            ? gt_alloc(&arena->allocator, (size_t)skeleton->joint_count, sizeof *rotations)
            : NULL;
    if (!rotations) return GT_NO_MEMORY(error);
    for (int i = 0; i < 2; i++) {
        both[i] = (gait_mirror){.skeleton = skeleton,
                                .reflections = reflections + i * lanes,
                                .partners = partners,
                                .curve_partners = curve_partners,
                                .normal = normal,
                                .across_z = i == 1};
        derive_reflections(&both[i], rotations, reflections + i * lanes);
    }
    gt_free(&arena->allocator, rotations);
    GT_TRY(gt_mirror_finish(&both[0], arena, error));
    GT_TRY(gt_mirror_finish(&both[1], arena, error));
    *mirror = both;
    return GAIT_OK;
}

gait_status gt_mirror_find(gt_arena *arena, const gait_skeleton *skeleton,
                           const gait_mirror_options *options, const gait_mirror **mirror,
                           gait_error *error) {
    for (int i = 0; i < 2 * options->pair_count; i++)
        GT_TRY(gt_skeleton_check_joint(skeleton, options->pairs[i], error));
    gt_sides sides = {GT_ARENA_NEW(arena, int, skeleton->joint_count), options->normal};
    if (!sides.partners) return GT_NO_MEMORY(error);
    gt_arena scratch = gt_arena_make(&arena->allocator);
    gt_figure figure;
    gait_status status = gt_figure_of_skeleton(skeleton, &scratch, &figure, error);
    if (status == GAIT_OK)
        status = gt_figure_find_sides(&figure, options->pairs, options->pair_count, &scratch,
                                      &sides, error);
    gt_arena_free(&scratch);
    GT_TRY(status);
    return gt_mirror_restore(arena, skeleton, sides.partners, sides.normal, mirror, error);
}

/* Chooses the plane to mirror a clip across. A rig that faces along X at rest does so in its
 * clips too, unless they were turned to face +Z. */
static gait_status choose_plane(gt_arena *arena, const gait_clip *clip, const gait_mirror **mirror,
                                gait_error *error) {
    const gait_skeleton *skeleton = clip->skeleton;
    if (fabs((*mirror)->normal.z) <= fabs((*mirror)->normal.x)) return GAIT_OK;
    gait_pose pose = gt_pose_view(skeleton, gt_alloc(&arena->allocator, 1, gt_pose_size(skeleton)));
    if (!pose.groups) return GT_NO_MEMORY(error);
    gait_pose_sample(&pose, clip, clip->from, NULL);
    /* How much farther apart the first joints of twin limbs are along Z than along X. */
    double lead = 0;
    for (int j = 0; j < skeleton->joint_count; j++) {
        int other = (*mirror)->partners[j];
        int parent = skeleton->joints[j].parent;
        if (other <= j || skeleton->joints[other].parent != parent) continue;
        gt_vec apart =
            gt_vec_sub(gt_pose_model(&pose, j).origin, gt_pose_model(&pose, other).origin);
        lead += fabs(apart.z) - fabs(apart.x);
    }
    gt_free(&arena->allocator, pose.groups);
    *mirror += lead >= 0;
    return GAIT_OK;
}

static gait_status reflect_motion(gt_arena *arena, const gait_mirror *mirror, gait_motion *motion,
                                  gait_error *error) {
    gait_delta *keys = GT_ARENA_NEW(arena, gait_delta, motion->count);
    if (!keys) return GT_NO_MEMORY(error);
    for (int i = 0; i < motion->count; i++) {
        gait_delta key = motion->keys[i];
        keys[i] = mirror->across_z ? (gait_delta){key.x, key.y, -key.z, -key.yaw}
                                   : (gait_delta){-key.x, key.y, key.z, -key.yaw};
    }
    motion->keys = keys;
    return GAIT_OK;
}

gait_status gt_mirror_reflect(gt_arena *arena, const gait_mirror *mirror, gait_clip *clip,
                              gait_error *error) {
    GT_TRY(choose_plane(arena, clip, &mirror, error));
    GT_TRY(reflect_motion(arena, mirror, &clip->motion, error));
    GT_TRY(reflect_motion(arena, mirror, &clip->path, error));
    gt_contact *contacts = GT_ARENA_NEW(arena, gt_contact, clip->footfalls.contact_count);
    if (!contacts) return GT_NO_MEMORY(error);
    for (int i = 0; i < clip->footfalls.contact_count; i++) {
        contacts[i] = clip->footfalls.contacts[i];
        int partner = mirror->partners[contacts[i].node];
        if (partner == GAIT_NONE) continue;
        gait_quat after = mirror->reflections[mirror->skeleton->joints[partner].rank].after;
        gt_vec point =
            gt_quat_apply(gt_quat_inverse(gt_quat_from(after)), gt_vec_from(contacts[i].point));
        contacts[i] = (gt_contact){partner, gt_vec_floats(gt_vec_scale(point, -1))};
    }
    clip->footfalls.contacts = contacts;
    clip->mirror = clip->mirror ? NULL : mirror;
    return GAIT_OK;
}

gait_status gait_mirror_create(const gait_skeleton *skeleton, const gait_mirror_options *options,
                               const gait_allocator *allocator, gait_mirror **mirror,
                               gait_error *error) {
    if (mirror) *mirror = NULL;
    if (!skeleton || !mirror)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "no skeleton, or no pointer to receive the mirror");
    gait_mirror_options chosen;
    GT_TRY(gt_mirror_read_options(options, &chosen, error));
    gt_arena arena = gt_arena_make(allocator);
    const gait_mirror *found;
    gait_status status = gt_mirror_find(&arena, skeleton, &chosen, &found, error);
    if (status != GAIT_OK) {
        gt_arena_free(&arena);
        return status;
    }
    *mirror = (gait_mirror *)found;
    (*mirror)->arena = arena;
    return GAIT_OK;
}

void gait_mirror_destroy(gait_mirror *mirror) {
    if (mirror) gt_arena_free(&mirror->arena);
}

int gait_mirror_partner(const gait_mirror *mirror, int joint) {
    return mirror && gt_skeleton_has(mirror->skeleton, joint) ? mirror->partners[joint] : GAIT_NONE;
}

gait_status gait_mirror_clip(gait_mirror *mirror, const gait_clip *clip, const gait_clip **mirrored,
                             gait_error *error) {
    if (!mirror || !clip || !mirrored)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "no mirror, no clip, or no pointer to receive its image");
    GT_TRY(gt_clip_check_skeleton(clip, mirror->skeleton, error));
    gait_clip *image = gt_arena_copy(&mirror->arena, clip, 1, sizeof *clip);
    if (!image) return GT_NO_MEMORY(error);
    GT_TRY(gt_mirror_reflect(&mirror->arena, mirror, image, error));
    *mirrored = image;
    return GAIT_OK;
}
