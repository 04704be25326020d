/* A jump is a step between two frames that no body could make: long in itself, and far longer than
 * the steps around it. In captures of walks and runs a joint's longest step is 0.11 heights; from a
 * T-pose, a hand goes about 0.5. */
#include "io/bvh/figure.h"

#include <string.h>

#define JUMP_SIZE 0.2  /* of the figure's size, at least */
#define JUMP_SPEED 6.0 /* sizes a second, at least: twice a sprinter's hips */
#define JUMP_RATIO 3.0 /* to the median of the steps around it, at least */
enum {
    AROUND = 5,     /* steps to each side */
    END_FRAMES = 3, /* at most so many are dropped from an end */
    LISTED = 5      /* jumps that a notice names */
};

/* From one frame to the next, by the joint that goes furthest and by the hips. */
typedef struct steps {
    double *limb, *body;
    int count;
    double least; /* of a jump */
} steps;

static gait_status measure_steps(gt_bvh_take *take, gt_bvh_figure *figure, steps *all,
                                 gait_error *error) {
    all->count = take->frame_count - 1;
    all->least = figure->size * gt_max(JUMP_SIZE, JUMP_SPEED * take->frame_time);
    all->limb = GT_ARENA_NEW(&take->arena, double, all->count);
    all->body = GT_ARENA_NEW(&take->arena, double, all->count);
    gt_vec *before = GT_ARENA_NEW(&take->arena, gt_vec, take->joint_count);
    if (!all->limb || !all->body || !before) return GT_NO_MEMORY(error);
    gt_bvh_pose(figure, 0);
    for (int step = 0; step < all->count; step++) {
        memcpy(before, figure->places, (size_t)take->joint_count * sizeof *before);
        gt_bvh_pose(figure, step + 1);
        double most = 0;
        for (int joint = figure->hips; joint < take->joint_count; joint++) {
            gt_vec gone = gt_vec_sub(figure->places[joint], before[joint]);
            most = gt_max(most, gt_vec_dot(gone, gone));
        }
        all->limb[step] = sqrt(most);
        all->body[step] = gt_vec_distance(figure->places[figure->hips], before[figure->hips]);
    }
    return GAIT_OK;
}

static bool is_jump(const steps *all, const double *lengths, int step) {
    if (lengths[step] <= all->least) return false;
    double around[2 * AROUND];
    int count = 0;
    for (int i = gt_imax(step - AROUND, 0); i <= gt_imin(step + AROUND, all->count - 1); i++)
        if (i != step) around[count++] = lengths[i];
    return lengths[step] > JUMP_RATIO * gt_bvh_median(around, count);
}

static gait_status tell_dropped(gait_scene *scene, const char *end, int count, gait_error *error) {
    if (count == 0) return GAIT_OK;
    if (count == 1)
        return gt_scene_notify(scene, error, "Dropped the %s frame: the body jumps there.", end);
    return gt_scene_notify(scene, error, "Dropped the %s %d frames: the body jumps there.", end,
                           count);
}

/* Past the first frame, only a jump of the whole body costs frames. Where one limb snaps, the rest
 * of the frame is good. */
static gait_status trim(gt_bvh_take *take, const steps *all, bool keep_first_frame,
                        gait_scene *scene, gait_error *error) {
    for (int step = 0; step < gt_imin(END_FRAMES, all->count / 2); step++) {
        if (!keep_first_frame && is_jump(all, step ? all->body : all->limb, step))
            take->first = step + 1;
        if (is_jump(all, all->body, all->count - 1 - step)) take->last = all->count - 1 - step;
    }
    if (take->first == 1)
        GT_TRY(gt_scene_notify(scene, error,
                               "Dropped the first frame as a T-pose: the pose jumps after it "
                               "(--keep-first-frame keeps it)."));
    else
        GT_TRY(tell_dropped(scene, "first", take->first, error));
    return tell_dropped(scene, "last", all->count - take->last, error);
}

static gait_status report(const gt_bvh_take *take, const steps *all, gait_scene *scene,
                          gait_error *error) {
    char list[128] = "";
    int count = 0;
    for (int step = take->first; step < take->last; step++) {
        if (!is_jump(all, all->limb, step) && !is_jump(all, all->body, step)) continue;
        if (count < LISTED) gt_append(list, sizeof list, "%s%d", count ? ", " : "", step + 1);
        count++;
    }
    if (count > LISTED) gt_append(list, sizeof list, " and %d more", count - LISTED);
    if (count == 0) return GAIT_OK;
    return gt_scene_notify(scene, error,
                           "The pose jumps after the file's frame%s %s; nothing was changed there.",
                           count > 1 ? "s" : "", list);
}

gait_status gt_bvh_find_jumps(gt_bvh_take *take, gt_bvh_figure *figure, bool keep_first_frame,
                              gait_scene *scene, gait_error *error) {
    /* One step has none around it, and a point has no size to compare with. */
    if (take->frame_count < 3 || figure->size <= 0) return GAIT_OK;
    steps all;
    GT_TRY(measure_steps(take, figure, &all, error));
    GT_TRY(trim(take, &all, keep_first_frame, scene, error));
    return report(take, &all, scene, error);
}
