/* Works out from a take's poses what a BVH file does not state: the size of the figure, its up
 * axis, and which frames are junk, such as a leading T-pose. */
#include "io/bvh/take.h"

#include "core/sort.h"
#include "io/pose_jumps.h"

#include <string.h>

/* How many frames, spread over the take, the figure is measured in. */
enum { MEASURED_FRAMES = 31 };

/* Ratios of the extent along Z to that along Y, above which a figure may be standing along Z. An
 * upright person has about 3, but a horse that faces along Z on a floor at Y = 0 reaches 1.5. */
#define TALL_ON_A_FLOOR 1.3
#define TALL_ANYWHERE 2.0
/* A body is on the floor if its lowest point is within this fraction of its size from zero. */
#define FLOOR_GAP 0.1

/* Runs forward kinematics for a frame, or for the rest pose if it is GAIT_NONE. Ignores scale. */
static void pose_figure(gt_bvh_figure *figure, int frame) {
    for (int i = 0; i < figure->take->joint_count; i++) {
        const gt_bvh_joint *joint = &figure->take->joints[i];
        gt_vec position = gt_bvh_offset(joint);
        gt_quat rotation = GT_QUAT_IDENTITY;
        if (frame != GAIT_NONE && joint->keys[GAIT_PROPERTY_TRANSLATION]) {
            const float *key = joint->keys[GAIT_PROPERTY_TRANSLATION] + 3 * frame;
            position = (gt_vec){key[0], key[1], key[2]};
        }
        if (joint->parent != GAIT_NONE) {
            rotation = figure->rotations[joint->parent];
            position =
                gt_vec_add(figure->positions[joint->parent], gt_quat_apply(rotation, position));
        }
        if (frame != GAIT_NONE && joint->keys[GAIT_PROPERTY_ROTATION]) {
            const float *key = joint->keys[GAIT_PROPERTY_ROTATION] + 4 * frame;
            rotation = gt_quat_mul(rotation, (gt_quat){key[0], key[1], key[2], key[3]});
        }
        figure->positions[i] = position;
        figure->rotations[i] = rotation;
    }
}

/* Finds the hips by skipping each leading joint whose only child has position channels. */
static int find_hips(const gt_bvh_take *take) {
    int hips = 0;
    for (; hips + 1 < take->joint_count && take->joints[hips + 1].keys[GAIT_PROPERTY_TRANSLATION];
         hips++)
        for (int other = hips + 2; other < take->joint_count; other++)
            if (take->joints[other].parent <= hips) return hips;
    return hips + 1 < take->joint_count ? hips : 0;
}

/* Returns the size of the posed body's bounding box, and sets its low corner. */
static gt_vec bounding_box(const gt_bvh_figure *figure, gt_vec *low) {
    gt_vec high = figure->positions[figure->hips];
    *low = high;
    for (int i = figure->hips; i < figure->take->joint_count; i++) {
        gt_vec p = figure->positions[i];
        *low = (gt_vec){gt_min(low->x, p.x), gt_min(low->y, p.y), gt_min(low->z, p.z)};
        high = (gt_vec){gt_max(high.x, p.x), gt_max(high.y, p.y), gt_max(high.z, p.z)};
    }
    return gt_vec_sub(high, *low);
}

static gt_vec median_of(const gt_vec *vectors, int count) {
    double x[MEASURED_FRAMES], y[MEASURED_FRAMES], z[MEASURED_FRAMES];
    for (int i = 0; i < count; i++) {
        x[i] = fabs(vectors[i].x);
        y[i] = fabs(vectors[i].y);
        z[i] = fabs(vectors[i].z);
    }
    return (gt_vec){gt_median_of_few(x, count), gt_median_of_few(y, count),
                    gt_median_of_few(z, count)};
}

gait_status gt_bvh_measure(gt_bvh_take *take, gt_bvh_figure *figure, gait_error *error) {
    *figure = (gt_bvh_figure){.take = take,
                              .hips = find_hips(take),
                              .positions = GT_ARENA_NEW(&take->arena, gt_vec, take->joint_count),
                              .rotations = GT_ARENA_NEW(&take->arena, gt_quat, take->joint_count)};
    if (!figure->positions || !figure->rotations) return GT_NO_MEMORY(error);
    gt_vec extents[MEASURED_FRAMES], lows[MEASURED_FRAMES];
    pose_figure(figure, GAIT_NONE);
    figure->rest_extent = bounding_box(figure, &lows[0]);
    int samples = gt_imin(gt_imax(take->frame_count, 1), MEASURED_FRAMES);
    for (int i = 0; i < samples; i++) {
        if (take->frame_count > 0) pose_figure(figure, i * take->frame_count / samples);
        extents[i] = bounding_box(figure, &lows[i]);
    }
    figure->extent = median_of(extents, samples);
    figure->floor_gap = median_of(lows, samples);
    /* Including the rest pose stops a take of crouching from making the figure seem small. */
    gt_vec rest = figure->rest_extent;
    gt_vec extent = figure->extent;
    figure->size = gt_max(gt_max(gt_max(extent.x, extent.y), extent.z), rest.y);
    return GAIT_OK;
}

/* The rest pose alone would mislead: exporters often leave it lying down. */
bool gt_bvh_is_z_up(const gt_bvh_figure *figure) {
    gt_vec extent = figure->extent;
    gt_vec rest = figure->rest_extent;
    gt_vec gap = figure->floor_gap;
    if (gt_min(gap.y, gap.z) < FLOOR_GAP * figure->size)
        return extent.z > TALL_ON_A_FLOOR * extent.y && gap.z < gap.y;
    return extent.z > TALL_ANYWHERE * extent.y && rest.z > TALL_ANYWHERE * rest.y;
}

enum {
    MAX_DROPPED_FRAMES = 3, /* The most frames that are dropped from an end. */
    MAX_LISTED_JUMPS = 5    /* The most jumps that a notice lists. */
};

/* The distances moved from each frame to the next: by the joint that moves furthest (`limb`), and
 * by the hips (`body`). */
typedef struct frame_steps {
    double *limb, *body;
    int count;
    double figure_size, frame_time;
} frame_steps;

static gait_status measure_steps(gt_bvh_take *take, gt_bvh_figure *figure, frame_steps *steps,
                                 gait_error *error) {
    steps->count = take->frame_count - 1;
    steps->figure_size = figure->size;
    steps->frame_time = take->frame_time;
    steps->limb = GT_ARENA_NEW(&take->arena, double, steps->count);
    steps->body = GT_ARENA_NEW(&take->arena, double, steps->count);
    gt_vec *before = GT_ARENA_NEW(&take->arena, gt_vec, take->joint_count);
    if (!steps->limb || !steps->body || !before) return GT_NO_MEMORY(error);
    pose_figure(figure, 0);
    for (int step = 0; step < steps->count; step++) {
        memcpy(before, figure->positions, (size_t)take->joint_count * sizeof *before);
        pose_figure(figure, step + 1);
        double longest_squared = 0;
        for (int joint = figure->hips; joint < take->joint_count; joint++) {
            gt_vec moved = gt_vec_sub(figure->positions[joint], before[joint]);
            longest_squared = gt_max(longest_squared, gt_vec_dot(moved, moved));
        }
        steps->limb[step] = sqrt(longest_squared);
        steps->body[step] = gt_vec_distance(figure->positions[figure->hips], before[figure->hips]);
    }
    return GAIT_OK;
}

static bool is_jump(const frame_steps *steps, const double *lengths, int step) {
    return gt_is_pose_jump(
        &(gt_frame_steps){lengths, steps->count, steps->figure_size, steps->frame_time}, step);
}

static gait_status report_dropped(gait_scene *scene, const char *end, int count,
                                  gait_error *error) {
    if (count == 0) return GAIT_OK;
    if (count == 1)
        return gt_scene_notify(scene, error, "Dropped the %s frame: the body jumps there.", end);
    return gt_scene_notify(scene, error, "Dropped the %s %d frames: the body jumps there.", end,
                           count);
}

/* Drops frames at the ends. After the first frame, only a jump of the whole body counts, because a
 * frame in which one limb snaps is otherwise good. */
static gait_status trim_ends(gt_bvh_take *take, const frame_steps *steps, bool keep_first_frame,
                             gait_scene *scene, gait_error *error) {
    for (int step = 0; step < gt_imin(MAX_DROPPED_FRAMES, steps->count / 2); step++) {
        if (!keep_first_frame && is_jump(steps, step ? steps->body : steps->limb, step))
            take->first = step + 1;
        if (is_jump(steps, steps->body, steps->count - 1 - step))
            take->last = steps->count - 1 - step;
    }
    if (take->first == 1)
        GT_TRY(gt_scene_notify(scene, error,
                               "Dropped the first frame as a T-pose: the pose jumps after it."));
    else
        GT_TRY(report_dropped(scene, "first", take->first, error));
    return report_dropped(scene, "last", steps->count - take->last, error);
}

static gait_status report_jumps(const gt_bvh_take *take, const frame_steps *steps,
                                gait_scene *scene, gait_error *error) {
    char list[128] = "";
    int count = 0;
    for (int step = take->first; step < take->last; step++) {
        if (!is_jump(steps, steps->limb, step) && !is_jump(steps, steps->body, step)) continue;
        if (count < MAX_LISTED_JUMPS)
            gt_append(list, sizeof list, "%s%d", count ? ", " : "", step + 1);
        count++;
    }
    if (count > MAX_LISTED_JUMPS)
        gt_append(list, sizeof list, " and %d more", count - MAX_LISTED_JUMPS);
    if (count == 0) return GAIT_OK;
    return gt_scene_notify(scene, error,
                           "The pose jumps after the file's frame%s %s; nothing was changed there.",
                           count > 1 ? "s" : "", list);
}

gait_status gt_bvh_find_jumps(gt_bvh_take *take, gt_bvh_figure *figure, bool keep_first_frame,
                              gait_scene *scene, gait_error *error) {
    /* One step has none around it, and a point has no size to compare with. */
    if (take->frame_count < 3 || figure->size <= 0) return GAIT_OK;
    frame_steps steps;
    GT_TRY(measure_steps(take, figure, &steps, error));
    GT_TRY(trim_ends(take, &steps, keep_first_frame, scene, error));
    return report_jumps(take, &steps, scene, error);
}
