/* Follows the pads and the hips through the clip. */
#include "extract/feet_data.h"
#include "extract/smoother.h"

static const double PACE_SPAN = 0.4;        /* seconds: about a step */
static const double LEAST_PACE = 0.1;       /* heights a second: slower feet only fidget */
static const double HEADING_SPAN = 0.4;     /* seconds: leaves the twist of each step out */
static const double TWIST = 40 * GT_DEGREE; /* hips that turn less in all are only twisting */

/* The rotation from one placing to the next, as an axis times a small angle. */
static gt_vec spin_between(const gt_affine *a, const gt_affine *b) {
    const gt_vec from[] = {a->x, a->y, a->z}, to[] = {b->x, b->y, b->z};
    gt_vec sum = {0, 0, 0};
    for (int i = 0; i < GT_COUNT(from); i++) {
        double size = gt_vec_dot(from[i], from[i]) + gt_vec_dot(to[i], to[i]);
        if (size > 0) sum = gt_vec_add(sum, gt_vec_scale(gt_vec_cross(from[i], to[i]), 1 / size));
    }
    return sum;
}

/* A foot rolls, so the point that stands still is whichever is lowest now. */
static gt_touch touch_between(const gt_pad *pad, const gt_affine *a, const gt_affine *b,
                              double step) {
    gt_vec up = {a->x.y + b->x.y, a->y.y + b->y.y, a->z.y + b->z.y}, point = pad->points[0];
    for (int i = 1; i < pad->point_count; i++)
        if (gt_vec_dot(up, pad->points[i]) < gt_vec_dot(up, point)) point = pad->points[i];
    gt_vec from = gt_affine_point(a, point), to = gt_affine_point(b, point);
    return (gt_touch){.place = gt_vec_floats(gt_vec_lerp(from, to, 0.5)),
                      .velocity = gt_vec_floats(gt_vec_scale(gt_vec_sub(to, from), 1 / step)),
                      .spin = gt_vec_floats(gt_vec_scale(spin_between(a, b), 1 / step))};
}

/* Leaves in each stride's heading and pace what that one step shows. */
static void sample_step(gt_feet *feet, int step, const gt_poser *poser, const gt_affine *before) {
    const gt_affine *hips = &poser->nodes[feet->subject->hips].world;
    const gt_affine *hips_before = &before[feet->pad_count];
    gt_vec carried = gt_vec_scale(gt_vec_sub(hips->origin, hips_before->origin), 1 / feet->step);
    gt_stride *stride = &feet->strides[step];
    stride->hips = gt_vec_lerp(hips_before->origin, hips->origin, 0.5);
    stride->heading = spin_between(hips_before, hips).y;
    for (int i = 0; i < feet->pad_count; i++) {
        const gt_pad *pad = &feet->pads[i];
        gt_touch *touch = &gt_feet_touches(feet, i)[step];
        *touch = touch_between(pad, &before[i], &poser->nodes[pad->node].world, feet->step);
        gt_vec own = gt_vec_sub(gt_vec_from(touch->velocity), carried);
        stride->pace += gt_flat_length(own) / feet->pad_count;
    }
}

static void smooth_pace(gt_feet *feet, gt_smoother *smoother) {
    for (int i = 0; i < feet->step_count; i++)
        smoother->values[i] = (gt_vec){feet->strides[i].pace, 0, 0};
    gt_smoother_span(smoother, PACE_SPAN / feet->step);
    gt_smoother_run(smoother);
    for (int i = 0; i < feet->step_count; i++)
        feet->strides[i].pace = gt_max(smoother->values[i].x, LEAST_PACE * feet->subject->height);
}

/* Where the source itself turns, it is velocity in the turning frame that changes slowly, and that
 * meets itself at a cycle's seam. */
static void smooth_heading(gt_feet *feet, gt_smoother *smoother) {
    double heading = 0, least = 0, most = 0;
    for (int i = 0; i < feet->step_count; i++)
        smoother->values[i] = (gt_vec){feet->strides[i].heading, 0, 0};
    gt_smoother_span(smoother, HEADING_SPAN / feet->step);
    gt_smoother_run(smoother);
    for (int i = 0; i < feet->step_count; i++) {
        feet->strides[i].heading = heading + smoother->values[i].x / 2;
        heading += smoother->values[i].x;
        least = gt_min(least, heading);
        most = gt_max(most, heading);
    }
    bool turns = most - least > TWIST ||
                 (feet->subject->loops && fabs(heading) > feet->subject->options.min_turn);
    for (int i = 0; !turns && i < feet->step_count; i++)
        feet->strides[i].heading = 0;
}

gait_status gt_feet_sample(gt_feet *feet, gt_arena *scratch, gait_error *error) {
    const gt_subject *subject = feet->subject;
    gt_poser poser;
    gt_smoother smoother;
    GT_TRY(gt_poser_init(&poser, scratch, subject->scene, subject->animation, &subject->ground,
                         error));
    GT_TRY(gt_smoother_init(&smoother, scratch, feet->step_count, subject->loops, error));
    int nodes[GT_MAX_PADS + 1], count = feet->pad_count + 1;
    gt_affine *before = GT_ARENA_NEW(scratch, gt_affine, count);
    if (!before) return GT_NO_MEMORY(error);
    for (int i = 0; i < count; i++)
        nodes[i] = i < feet->pad_count ? feet->pads[i].node : subject->hips;
    gt_poser_select(&poser, nodes, count);
    for (int sample = 0; sample <= feet->step_count; sample++) {
        gt_poser_seek(&poser, gt_subject_time(subject, sample));
        if (sample > 0) sample_step(feet, sample - 1, &poser, before);
        for (int i = 0; i < count; i++)
            before[i] = poser.nodes[nodes[i]].world;
    }
    for (int i = 0; i < feet->step_count; i++)
        smoother.weights[i] = 1;
    smooth_pace(feet, &smoother);
    smooth_heading(feet, &smoother);
    return GAIT_OK;
}
