/* Reads the feet of a clip: finds them, follows them, and fits the ground to them. */
#include "extract/feet_data.h"

/* Stairs must give this many times the support of level ground, and this much on average. A run's
 * brief stances can be explained in many ways, so it must do far better, and rise by this slope. */
static const double BETTER = 1.1;
static const double FIRM = 0.55;
static const double FAR_BETTER = 2;
static const double STEEP = 0.25;

static double total_support(const gt_feet *feet) {
    double sum = 0;
    for (int i = 0; i < feet->step_count; i++)
        sum += feet->strides[i].support;
    return sum;
}

static bool is_steep(const gt_feet *feet) {
    double rise = 0, way = 0;
    for (int i = 0; i < feet->step_count; i++) {
        rise += feet->strides[i].velocity.y;
        way += gt_flat_length(feet->strides[i].velocity);
    }
    return fabs(rise) > STEEP * way;
}

static gait_status fit_level(gt_feet *feet, gt_arena *scratch, gait_error *error) {
    feet->climbs = false;
    GT_TRY(gt_feet_weigh(feet, scratch, error));
    gt_feet_fit(feet);
    return GAIT_OK;
}

/* On stairs a planted foot sinks, so its height says nothing until the climb is known. */
static gait_status fit_climb(gt_feet *feet, gt_arena *scratch, gait_error *error) {
    double level = total_support(feet);
    feet->climbs = true;
    gt_feet_weigh_by_ease(feet);
    gt_feet_fit(feet);
    GT_TRY(gt_feet_weigh(feet, scratch, error));
    gt_feet_fit(feet);
    double support = total_support(feet);
    bool firm = support > BETTER * level && support > FIRM * feet->step_count;
    bool climbs = firm || (support > FAR_BETTER * level && is_steep(feet));
    return climbs ? GAIT_OK : fit_level(feet, scratch, error);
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
    feet->turns = subject->options.rotation == GAIT_TURNING_CONTACTS;
    GT_TRY(fit_level(feet, scratch, error));
    if (subject->options.vertical) GT_TRY(fit_climb(feet, scratch, error));
    if (feet->turns && widest_turn(feet) < subject->options.min_turn) {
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
