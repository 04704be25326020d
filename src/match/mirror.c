/* Turns a skeleton's twins into a reflection for each joint, and mirrors clips with those. */
#include "match/mirror.h"

#include "core/sized.h"
#include "match/mirror_axes.h"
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

/* Computes each joint's reflection from how its axes map to its partner's. */
static void derive_reflections(const gait_mirror *mirror, const gt_quat *axes,
                               gt_reflection *reflections) {
    const gait_skeleton *skeleton = mirror->skeleton;
    gt_quat across = {!mirror->across_z, 0, mirror->across_z, 0};
    for (int rank = 0; rank < skeleton->group_count * GT_LANES; rank++) {
        gt_reflection *by = &reflections[rank];
        *by = (gt_reflection){{0, 0, 0, 1}, {0, 0, 0, 1}, GAIT_NONE, {0, 1, 2}};
        if (rank >= skeleton->joint_count) continue;
        gt_link link = skeleton->links[rank];
        int partner = mirror->partners[link.joint];
        if (partner == GAIT_NONE) continue;
        gt_quat after = gt_quat_unit(axes[link.joint]);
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

/* Makes the pair of mirrors that has the partners of `like`. Their axes come from a clip, or with
 * NULL from the rest pose. */
static gait_status make_mirrors(gt_arena *arena, const gait_mirror *like, const gait_clip *clip,
                                const gait_mirror **mirror, gait_error *error) {
    ptrdiff_t lanes = (ptrdiff_t)like->skeleton->group_count * GT_LANES;
    gt_reflection *reflections = GT_ARENA_NEW(arena, gt_reflection, 2 * lanes);
    gait_mirror *both = GT_ARENA_NEW(arena, gait_mirror, 2);
    if (!reflections || !both) return GT_NO_MEMORY(error);
    gt_arena scratch = gt_arena_make(&arena->allocator);
    gt_quat *axes = GT_ARENA_NEW(&scratch, gt_quat, like->skeleton->joint_count);
    if (!axes) return GT_NO_MEMORY(error);
    gait_status status = clip ? gt_mirror_axes_in_clip(like, clip, &scratch, axes, error)
                              : gt_mirror_axes_at_rest(like, &scratch, axes, error);
    for (int i = 0; i < 2 && status == GAIT_OK; i++) {
        both[i] = (gait_mirror){.skeleton = like->skeleton,
                                .reflections = reflections + i * lanes,
                                .partners = like->partners,
                                .curve_partners = like->curve_partners,
                                .normal = like->normal,
                                .across_z = i == 1};
        derive_reflections(&both[i], axes, reflections + i * lanes);
        status = gt_mirror_finish(&both[i], arena, error);
    }
    gt_arena_free(&scratch);
    if (status == GAIT_OK) *mirror = both;
    return status;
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
    gait_mirror like = {.skeleton = skeleton, .partners = partners, .normal = normal};
    GT_TRY(gt_mirror_pair_curves(skeleton, arena, &like.curve_partners, error));
    return make_mirrors(arena, &like, NULL, mirror, error);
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

/* Chooses the mirror for a clip. A rig that faces along X at rest does so in its clips too, unless
 * they were turned to face +Z. A rest pose that is not symmetric says nothing of either. */
static gait_status choose_mirror(gt_arena *arena, const gait_clip *clip, const gait_mirror **mirror,
                                 gait_error *error) {
    const gait_skeleton *skeleton = clip->skeleton;
    if (clip->mirror) {
        *mirror = clip->mirror;
        return GAIT_OK;
    }
    /* An additive clip holds no poses to learn from. */
    if (!clip->additive && !gt_mirror_fits_bones(*mirror))
        GT_TRY(make_mirrors(arena, *mirror, clip, mirror, error));
    else if (fabs((*mirror)->normal.z) <= fabs((*mirror)->normal.x))
        return GAIT_OK;
    gait_pose pose = gt_pose_view(skeleton, gt_alloc(&arena->allocator, 1, gt_pose_size(skeleton)));
    if (!pose.groups) return GT_NO_MEMORY(error);
    gait_pose_sample(&pose, clip, clip->from, NULL);
    gt_vec across = gt_mirror_across_pose(*mirror, &pose);
    gt_free(&arena->allocator, pose.groups);
    *mirror += fabs(across.z) >= fabs(across.x);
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
    GT_TRY(choose_mirror(arena, clip, &mirror, error));
    GT_TRY(reflect_motion(arena, mirror, &clip->motion, error));
    GT_TRY(reflect_motion(arena, mirror, &clip->path, error));
    GT_TRY(gt_course_make(&clip->motion, clip->from, clip->to, arena, &clip->course, error));
    clip->path_course = (gt_course){0};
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
