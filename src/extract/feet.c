/* Reads the feet of a clip: finds them, follows them, and fits the ground to them. */
#include "extract/feet_data.h"

/* Stairs must give this many times the support of level ground, and this much on average. A run's
 * brief stances can be explained in many ways, so it must do far better, and rise by this slope. */
static const double BETTER = 1.1;
static const double FIRM = 0.55;
static const double FAR_BETTER = 2;
static const double STEEP = 0.25;

/* The slow part of a swing can look as even as a stance on stairs. But it leaves less than this
 * share of the speed that the true stances give. */
static const double OUTRUN = 0.5;

/* What a fit amounts to. */
typedef struct outcome {
    double support;
    double way, flat_way, rise;
} outcome;

static outcome outcome_of(const gt_feet *feet) {
    outcome o = {0};
    for (int i = 0; i < feet->step_count; i++) {
        const gt_stride *stride = &feet->strides[i];
        o.support += stride->support;
        o.way += gt_vec_length(stride->velocity) * feet->step;
        o.flat_way += gt_flat_length(stride->velocity) * feet->step;
        o.rise += stride->velocity.y * feet->step;
    }
    return o;
}

static bool is_climb(const gt_feet *feet, outcome climb, outcome level) {
    if (climb.way < OUTRUN * level.way) return false;
    if (climb.support > BETTER * level.support && climb.support > FIRM * feet->step_count)
        return true;
    return climb.support > FAR_BETTER * level.support && fabs(climb.rise) > STEEP * climb.flat_way;
}

static gait_status fit_level(gt_feet *feet, gt_arena *scratch, gait_error *error) {
    feet->climbs = false;
    GT_TRY(gt_feet_weigh(feet, scratch, error));
    gt_feet_fit(feet);
    return GAIT_OK;
}

/* On stairs a planted foot sinks, so its height says nothing until the climb is known. */
static gait_status fit_climb(gt_feet *feet, gt_arena *scratch, gait_error *error) {
    outcome level = outcome_of(feet);
    feet->climbs = true;
    gt_feet_weigh_by_ease(feet);
    gt_feet_fit(feet);
    GT_TRY(gt_feet_weigh(feet, scratch, error));
    gt_feet_fit(feet);
    return is_climb(feet, outcome_of(feet), level) ? GAIT_OK : fit_level(feet, scratch, error);
}

/* Gravity shows in a fit that turns, which needs a guess at it first. */
static void fit_turn(gt_feet *feet) {
    feet->turns = true;
    feet->gravity = GT_USUAL_GRAVITY * feet->subject->height;
    gt_feet_fit(feet);
    feet->gravity = gt_feet_gravity(feet);
    gt_feet_fit(feet);
}

static double widest_turn(const gt_feet *feet) {
    double turn = 0, widest = 0;
    for (int i = 0; i < feet->step_count; i++) {
        turn += feet->strides[i].turn * feet->step;
        widest = gt_max(widest, fabs(turn));
    }
    return feet->subject->loops ? fabs(turn) : widest;
}

static gait_status study(gt_feet *feet, gt_arena *arena, gt_arena *scratch, gait_error *error) {
    const gt_subject *subject = feet->subject;
    gt_poser poser;
    GT_TRY(gt_poser_init(&poser, scratch, subject->scene, subject->animation, &subject->ground,
                         error));
    GT_TRY(gt_feet_find(feet, &poser, arena, scratch, error));
    if (!feet->pad_count || subject->sample_count < 2) return GAIT_OK;
    GT_TRY(gt_feet_sample(feet, &poser, arena, scratch, error));
    GT_TRY(fit_level(feet, scratch, error));
    if (subject->options.rotation == GAIT_TURNING_CONTACTS) fit_turn(feet);
    if (subject->options.vertical) GT_TRY(fit_climb(feet, scratch, error));
    if (feet->turns && (feet->hides_turn || widest_turn(feet) < subject->options.min_turn)) {
        feet->turns = false;
        gt_feet_fit(feet);
    }
    return GAIT_OK;
}

gait_status gt_feet_read(const gt_subject *subject, gt_arena *arena, gt_feet **feet,
                         gait_error *error) {
    *feet = GT_ARENA_NEW(arena, gt_feet, 1);
    if (!*feet) return GT_NO_MEMORY(error);
    (*feet)->subject = subject;
    if (subject->hips == GAIT_NONE) return GAIT_OK;
    gt_arena scratch = gt_arena_make(&arena->allocator);
    gait_status status = study(*feet, arena, &scratch, error);
    gt_arena_free(&scratch);
    return status;
}
