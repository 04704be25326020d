/* Follows the pads and the hips through the clip. */
#include "extract/feet_data.h"

static const double STEP_SPAN = 0.4;  /* seconds: leaves the surge and twist of each step out */
static const double LEAST_PACE = 0.1; /* heights a second: slower feet only fidget */
static const double FROZEN = 1e-4;    /* heights a second: no more than rounding */
static const double OFF_KEY = 0.05;   /* frames by which rounded key times may miss */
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
                              gait_vec3 spin, double step) {
    gt_vec up = {a->x.y + b->x.y, a->y.y + b->y.y, a->z.y + b->z.y}, point = pad->points[0];
    for (int i = 1; i < pad->point_count; i++)
        if (gt_vec_dot(up, pad->points[i]) < gt_vec_dot(up, point)) point = pad->points[i];
    gt_vec from = gt_affine_point(a, point), to = gt_affine_point(b, point);
    return (gt_touch){.place = gt_vec_floats(gt_vec_lerp(from, to, 0.5)),
                      .velocity = gt_vec_floats(gt_vec_scale(gt_vec_sub(to, from), 1 / step)),
                      .spin = spin};
}

/* Leaves in the stride's pace what that one step shows, and returns how far the hips turn in it. */
static double sample_step(gt_feet *feet, int step, const gt_poser *poser, const gt_affine *before) {
    const gt_affine *hips = &poser->nodes[feet->subject->hips].world;
    const gt_affine *hips_before = &before[feet->pad_count];
    gt_vec carried = gt_vec_scale(gt_vec_sub(hips->origin, hips_before->origin), 1 / feet->step);
    gt_stride *stride = &feet->strides[step];
    stride->carried = gt_vec_floats(carried);
    stride->hips = gt_vec_lerp(hips_before->origin, hips->origin, 0.5);
    gait_vec3 spin = {0, 0, 0};
    double stir = gt_vec_length(carried);
    for (int i = 0; i < feet->pad_count; i++) {
        const gt_pad *pad = &feet->pads[i];
        gt_touch *touch = &gt_feet_touches(feet, i)[step];
        const gt_affine *now = &poser->nodes[pad->node].world;
        if (i == 0 || pad->node != pad[-1].node)
            spin = gt_vec_floats(gt_vec_scale(spin_between(&before[i], now), 1 / feet->step));
        *touch = touch_between(pad, &before[i], now, spin, feet->step);
        gt_vec own = gt_vec_sub(gt_vec_from(touch->velocity), carried);
        stride->pace += gt_flat_length(own) / feet->pad_count;
        stir += fabs(own.y);
    }
    stride->frozen = stir + stride->pace < FROZEN * feet->subject->height;
    return spin_between(hips_before, hips).y;
}

static void smooth_pace(gt_feet *feet) {
    gt_smoother *smoother = &feet->smoother;
    for (int i = 0; i < feet->step_count; i++)
        smoother->values[i].y = feet->strides[i].pace;
    gt_smoother_even(smoother, STEP_SPAN / feet->step);
    for (int i = 0; i < feet->step_count; i++)
        feet->strides[i].pace = gt_max(smoother->values[i].y, LEAST_PACE * feet->subject->height);
}

/* Where the source itself turns, it is velocity in the turning frame that changes slowly, and that
 * meets itself at a cycle's seam. The smoother holds the turn of each step. */
static void sum_heading(gt_feet *feet) {
    const gt_vec *turns = feet->smoother.values;
    double heading = 0, least = 0, most = 0;
    for (int i = 0; i < feet->step_count; i++) {
        heading += turns[i].x;
        least = gt_min(least, heading);
        most = gt_max(most, heading);
    }
    bool turning = most - least > TWIST ||
                   (feet->subject->loops && fabs(heading) > feet->subject->options.min_turn);
    heading = 0;
    for (int i = 0; i < feet->step_count; i++) {
        feet->strides[i].heading =
            turning ? gt_sin_cos(heading + turns[i].x / 2) : (gt_sincos){0, 1};
        heading += turns[i].x;
    }
}

/* Speed jumps at each key, so steps that end on the keys show it exactly. Returns at least as many
 * steps as the options ask for. */
static int count_steps(const gt_subject *subject, const gt_poser *poser) {
    const gt_track *densest = NULL;
    for (int i = 0; i < poser->active_count; i++)
        for (int property = 0; property < GT_PROPERTIES; property++) {
            const gt_posed_node *node = &poser->nodes[poser->active[i]];
            const gt_track *track = node->tracks[property];
            if (node->varies[property] && (!densest || track->count > densest->count))
                densest = track;
        }
    int wanted = subject->sample_count - 1;
    if (!densest || densest->count < 2) return wanted;
    double frame = (double)densest->times[1] - densest->times[0];
    double frames = (subject->to - subject->from) / frame, whole = round(frames);
    if (!(whole >= 1 && whole <= wanted && fabs(frames - whole) < OFF_KEY)) return wanted;
    return (int)(whole * ceil(wanted / whole - OFF_KEY));
}

/* Where +Z goes, under the hips' rotation from the standing pose. */
static gt_vec hips_heading(const gt_subject *subject, const gt_poser *poser) {
    gt_quat standing = gt_affine_rotation(&subject->body.standing.nodes[subject->hips].world);
    gt_quat now = gt_affine_rotation(&poser->nodes[subject->hips].world);
    return gt_quat_apply(gt_quat_mul(now, gt_quat_inverse(standing)), (gt_vec){0, 0, 1});
}

static gait_status make_room(gt_feet *feet, int steps, gt_arena *arena, gait_error *error) {
    feet->step_count = steps;
    feet->step = (feet->subject->to - feet->subject->from) / steps;
    feet->strides = GT_ARENA_NEW(arena, gt_stride, steps);
    feet->touches = GT_ARENA_NEW(arena, gt_touch, (size_t)feet->pad_count * (size_t)steps);
    if (!feet->strides || !feet->touches) return GT_NO_MEMORY(error);
    return gt_smoother_init(&feet->smoother, arena, steps, feet->subject->loops, error);
}

gait_status gt_feet_sample(gt_feet *feet, gt_poser *poser, gt_arena *arena, gt_arena *scratch,
                           gait_error *error) {
    const gt_subject *subject = feet->subject;
    int nodes[GT_MAX_PADS + 1], count = feet->pad_count + 1;
    gt_affine *before = GT_ARENA_NEW(scratch, gt_affine, count);
    if (!before) return GT_NO_MEMORY(error);
    for (int i = 0; i < count; i++)
        nodes[i] = i < feet->pad_count ? feet->pads[i].node : subject->hips;
    gt_poser_select(poser, nodes, count);
    GT_TRY(make_room(feet, count_steps(subject, poser), arena, error));
    gt_vec heading = {0, 0, 0};
    for (int sample = 0; sample <= feet->step_count; sample++) {
        gt_poser_seek(poser, gt_feet_time(feet, sample));
        heading = gt_vec_add(heading, hips_heading(subject, poser));
        if (sample > 0)
            feet->smoother.values[sample - 1].x = sample_step(feet, sample - 1, poser, before);
        for (int i = 0; i < count; i++)
            before[i] = poser->nodes[nodes[i]].world;
    }
    feet->mean_hips_yaw = gt_atan2(heading.x, heading.z);
    smooth_pace(feet);
    sum_heading(feet);
    return GAIT_OK;
}
