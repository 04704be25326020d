/* Turns the fit into a motion, and decides whether to believe it. */
#include "extract/feet_data.h"
#include "extract/smoother.h"

static const double AUTO_SPAN = 0.06; /* seconds of smoothing by default */

static gait_status integrate(const gt_feet *feet, gt_arena *arena, gt_keys *motion,
                             gait_error *error) {
    gt_smoother smoother;
    GT_TRY(gt_smoother_init(&smoother, arena, feet->step_count, feet->subject->loops, error));
    GT_TRY(gt_keys_alloc(arena, feet->step_count + 1, motion, error));
    for (int i = 0; i < feet->step_count; i++) {
        smoother.values[i] = feet->strides[i].seen;
        smoother.weights[i] = feet->strides[i].support;
    }
    gt_smoother_span(&smoother, AUTO_SPAN / feet->step);
    gt_smoother_run(&smoother);
    motion->times[0] = feet->subject->from;
    for (int i = 0; i < feet->step_count; i++) {
        const gt_stride *stride = &feet->strides[i];
        double turn = stride->turn * feet->step;
        gt_vec way = gt_vec_turn(smoother.values[i], gt_sin_cos(stride->heading + turn / 2));
        gt_vec swing = gt_vec_sub(stride->hips, gt_vec_turn(stride->hips, gt_sin_cos(turn)));
        gait_delta step = gt_delta_make(gt_vec_add(gt_vec_scale(way, feet->step), swing), turn);
        motion->times[i + 1] = gt_subject_time(feet->subject, i + 1);
        motion->keys[i + 1] = gait_delta_then(motion->keys[i], step);
    }
    return GAIT_OK;
}

gait_status gt_feet_solve(const gt_feet *feet, gt_arena *arena, gt_feet_travel *travel,
                          gait_error *error) {
    const gt_subject *subject = feet->subject;
    *travel = (gt_feet_travel){.confidence = 1};
    if (!feet->step_count) {
        gt_append(travel->reason, GT_REASON_SIZE, "%s",
                  feet->pad_count ? "a single pose takes no steps" : "it has no feet");
        return GAIT_OK;
    }
    gt_keys motion;
    GT_TRY(integrate(feet, arena, &motion, error));
    gait_delta end = motion.keys[motion.count - 1];
    bool moves = gt_hypot(end.x, end.z) >= subject->options.min_travel * subject->height ||
                 fabs(end.yaw) >= subject->options.min_turn;
    if (moves) travel->motion = motion;
    gt_append(travel->reason, GT_REASON_SIZE, "%s", moves ? "the feet step" : "the feet stay put");
    return GAIT_OK;
}
