/* Turns the fit into a motion. */
#include "extract/feet_data.h"
#include "extract/shape.h"

/* Travel that leaves its line by this much, in character heights, is a curve and not sway. */
static const double CURVE = 0.15;

/* A body that comes back to its start from this far has still travelled; likewise. */
static const double CIRCLE = 0.75;

/* The feet give an estimate of a direction that was meant to be straight ahead. */
static const double SNAP = 10 * GT_DEGREE;

/* What turning a direction onto an axis leaves across it. */
static const double ROUNDING = 1e-6;

static void integrate(const gt_feet *feet, const gt_vec *velocities, gt_keys *motion) {
    motion->times[0] = feet->subject->from;
    for (int i = 0; i < feet->step_count; i++) {
        const gt_stride *stride = &feet->strides[i];
        gt_vec way = gt_vec_scale(velocities[i], feet->step);
        double turn = stride->frozen ? 0 : stride->turn * feet->step;
        if (turn != 0) {
            gt_vec swing = gt_vec_sub(stride->hips, gt_vec_turn(stride->hips, gt_sin_cos(turn)));
            way = gt_vec_add(gt_vec_turn(way, gt_sin_cos(turn / 2)), swing);
        }
        motion->times[i + 1] = gt_feet_time(feet, i + 1);
        motion->keys[i + 1] = gait_delta_then(motion->keys[i], gt_delta_make(way, turn));
    }
}

/* The direction that a straight clip keeps to, or zero. */
static gt_vec choose_line(const gt_feet *feet, const gt_root_path *course) {
    const gt_subject *subject = feet->subject;
    bool curves = subject->options.lateral == GAIT_AUTO && course->stray > CURVE * subject->height;
    if (gt_is_on(subject->options.lateral) || feet->turns || curves) return (gt_vec){0, 0, 0};
    gt_vec line = gt_vec_unit(gt_vec_flat(course->offset));
    double limit = subject->options.snap == GAIT_AUTO ? SNAP : subject->options.snap;
    line = gt_vec_turn(line, gt_sin_cos(gt_shape_snap(subject, line, limit)));
    return (gt_vec){fabs(line.x) < ROUNDING ? 0 : line.x, 0, fabs(line.z) < ROUNDING ? 0 : line.z};
}

gait_status gt_feet_solve(gt_feet *feet, const gt_feet_question *question, gt_arena *arena,
                          gt_feet_travel *travel, gait_error *error) {
    const gt_subject *subject = feet->subject;
    *travel = (gt_feet_travel){.confidence = 1};
    if (!feet->step_count) {
        gt_append(travel->reason, GT_REASON_SIZE, "%s",
                  feet->pad_count ? "a single pose takes no steps" : "it has no feet");
        return GAIT_OK;
    }
    GT_TRY(gt_feet_choose_model(feet, question, arena, error));
    gt_keys motion;
    gt_vec *velocities = GT_ARENA_NEW(arena, gt_vec, feet->step_count);
    if (!velocities) return GT_NO_MEMORY(error);
    GT_TRY(gt_keys_alloc(arena, feet->step_count + 1, &motion, error));
    for (int i = 0; i < feet->step_count; i++)
        velocities[i] = gt_vec_scale(feet->strides[i].velocity, !feet->strides[i].frozen);
    integrate(feet, velocities, &motion);
    gt_root_path course = gt_root_path_of(subject, &motion);
    course.travels |= course.stray > CIRCLE * subject->height ||
                      (feet->climbs && subject->options.vertical == GAIT_AUTO);
    if (!course.travels && !course.turns) {
        gt_append(travel->reason, GT_REASON_SIZE, "the feet show no travel");
        return GAIT_OK;
    }
    gt_vec line = question->root_turns ? (gt_vec){0, 0, 0} : choose_line(feet, &course);
    if (!feet->is_steered) GT_TRY(gt_feet_follow(feet, line, arena, velocities, error));
    integrate(feet, velocities, &motion);
    travel->motion = motion;
    gt_feet_assess(feet, question, velocities, travel);
    return GAIT_OK;
}
