/* Samples a mirrored clip: each joint takes its partner's transform, and reflects it. Groups whose
 * partners the clip leaves at rest are copied from the mirrored rest pose. See mirror.h. */
#include "pose/mirror.h"

enum { MIRROR_WINDOW_GROUPS = 10 }; /* Groups sampled at a time. A partner may be in any of them. */

/* Some consecutive groups of a pose. */
typedef struct pose_window {
    const gt_group *groups;
    unsigned first_rank, rank_count;
} pose_window;

/* These copy the transforms of those of a group's partners that lie in the window. */

static void gather_partner_rotations(const gait_mirror *mirror, int group, pose_window window,
                                     gt_group *to) {
    const int *sources = mirror->groups[group].sources;
    for (int lane = 0; lane < GT_LANES; lane++) {
        unsigned rank = (unsigned)sources[lane] - window.first_rank;
        if (rank >= window.rank_count) continue;
        const gt_group *from = &window.groups[rank / GT_LANES];
        for (int row = 0; row < 4; row++)
            to->rotation[row][lane] = from->rotation[row][rank % GT_LANES];
    }
}

static void gather_partner_vectors(const gait_mirror *mirror, int group, pose_window window,
                                   gt_group *to) {
    const int *sources = mirror->groups[group].sources;
    const gt_reflection *reflections = mirror->reflections + (ptrdiff_t)group * GT_LANES;
    for (int lane = 0; lane < GT_LANES; lane++) {
        unsigned rank = (unsigned)sources[lane] - window.first_rank;
        if (rank >= window.rank_count) continue;
        const gt_group *from = &window.groups[rank / GT_LANES];
        for (int row = 0; row < 3; row++) {
            to->translation[row][lane] = from->translation[row][rank % GT_LANES];
            to->scale[row][lane] = from->scale[reflections[lane].axes[row]][rank % GT_LANES];
        }
    }
}

static void set_lane_quat(float (*rows)[GT_LANES], int lane, gait_quat q) {
    rows[0][lane] = q.x;
    rows[1][lane] = q.y;
    rows[2][lane] = q.z;
    rows[3][lane] = q.w;
}

/* A symmetric rest pose is its own image but for rounding, which this removes. A mirrored clip
 * then moves no more joints than its source. */
static void snap_image_to_rest(gt_group *image, const gt_group *rest) {
    static const float ROUNDING = 1e-6F;
    for (int lane = 0; lane < GT_LANES; lane++) {
        for (int row = 0; row < 4; row++)
            if (fabsf(image->rotation[row][lane] - rest->rotation[row][lane]) <= ROUNDING)
                image->rotation[row][lane] = rest->rotation[row][lane];
        float length = (float)gt_vec_length(gt_vec_from(gt_group_get(rest, lane).translation));
        for (int row = 0; row < 3; row++)
            if (fabsf(image->translation[row][lane] - rest->translation[row][lane]) <=
                ROUNDING * length)
                image->translation[row][lane] = rest->translation[row][lane];
    }
}

gait_status gt_mirror_finish(gait_mirror *mirror, gt_arena *arena, gait_error *error) {
    const gait_skeleton *skeleton = mirror->skeleton;
    gt_mirror_group *groups = GT_ARENA_NEW(arena, gt_mirror_group, skeleton->group_count);
    gt_group *image = GT_ARENA_NEW(arena, gt_group, skeleton->group_count);
    int *reach = GT_ARENA_NEW(arena, int, skeleton->group_count + 1);
    if (!groups || !image || !reach) return GT_NO_MEMORY(error);
    mirror->rest = image;
    mirror->groups = groups;
    const gt_kernels *kernels = gt_kernels_for(skeleton->simd);
    pose_window rest = {skeleton->rest, 0, (unsigned)skeleton->group_count * GT_LANES};
    for (int i = 0; i < skeleton->group_count; i++) {
        gt_mirror_group *group = &groups[i];
        int first_source = (int)rest.rank_count;
        for (int lane = 0; lane < GT_LANES; lane++) {
            int rank = i * GT_LANES + lane;
            const gt_reflection *by = &mirror->reflections[rank];
            group->sources[lane] = by->source == GAIT_NONE ? rank : by->source;
            first_source = gt_imin(first_source, group->sources[lane]);
            set_lane_quat(group->reflection.before, lane, by->before);
            set_lane_quat(group->reflection.after, lane, by->after);
            group->reflection.sign[lane] = by->source == GAIT_NONE ? 1 : -1;
        }
        gather_partner_rotations(mirror, i, rest, &image[i]);
        gather_partner_vectors(mirror, i, rest, &image[i]);
        kernels->reflect_rotations(&image[i], &group->reflection, false);
        kernels->reflect_translations(&image[i], &group->reflection);
        snap_image_to_rest(&image[i], &skeleton->rest[i]);
        reach[first_source / GT_LANES + 1] = i + 1;
    }
    for (int i = 1; i <= skeleton->group_count; i++)
        reach[i] = gt_imax(reach[i], reach[i - 1]);
    mirror->reach = reach;
    mirror->rest_extent = kernels->extent(image, skeleton->rest, skeleton->group_count);
    return GAIT_OK;
}

void gt_sample_mirrored(const gt_kernels *kernels, const gait_clip *clip, double time, int first,
                        int count, gt_group *groups) {
    _Alignas(64) gt_group sampled[MIRROR_WINDOW_GROUPS];
    const gait_skeleton *skeleton = clip->skeleton;
    const gait_mirror *mirror = clip->mirror;
    const gt_mirror_group *mirrored = mirror->groups + first;
    /* The groups that have a keyed partner, and then all the groups that hold their partners. */
    gt_extent keyed = clip->keys.extent;
    int rotated = gt_imin(gt_imax(mirror->reach[keyed.groups] - first, 0), count);
    int with_vectors = gt_imin(gt_imax(mirror->reach[keyed.vector_groups] - first, 0), count);
    gt_extent sources = gt_extent_join(
        keyed, (gt_extent){mirror->reach[first + rotated], mirror->reach[first + with_vectors]});
    gt_sample sample = gt_sample_at(clip, time, 1);
    kernels->copy(groups, mirror->rest + first, (gt_extent){rotated, with_vectors},
                  (gt_extent){count, count});
    for (int i = 0; clip->additive && i < count; i++)
        groups[i] = gt_no_change;
    for (int start = 0; rotated > 0 && start < sources.groups; start += MIRROR_WINDOW_GROUPS) {
        int length = gt_imin(MIRROR_WINDOW_GROUPS, sources.groups - start);
        gt_chunk chunk = gt_chunk_of(skeleton, start, length, clip->additive);
        chunk.vector_count = gt_imin(gt_imax(sources.vector_groups - start, 0), length);
        gt_sum_clips(kernels, &chunk, sampled, &sample, 1, 0, true);
        pose_window window = {sampled, (unsigned)start * GT_LANES, (unsigned)length * GT_LANES};
        for (int i = 0; i < rotated; i++)
            gather_partner_rotations(mirror, first + i, window, &groups[i]);
        for (int i = 0; i < with_vectors; i++)
            gather_partner_vectors(mirror, first + i, window, &groups[i]);
    }
    for (int i = 0; i < rotated; i++)
        kernels->reflect_rotations(&groups[i], &mirrored[i].reflection, clip->additive);
    for (int i = 0; i < with_vectors; i++)
        kernels->reflect_translations(&groups[i], &mirrored[i].reflection);
}
