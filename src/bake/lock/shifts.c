/* Plans a foot's shift at every key, as a smoothing spline. The shifts minimize the sum of:
 *
 * - the distance that the foot slides in its contacts, weighted by each step's grip;
 * - the squares of the shift, of its velocity and of its acceleration;
 * - the square of the acceleration of the shifted foot itself.
 *
 * Slide is not squared, so a contact holds exactly until the other costs outweigh it, and then
 * slips only where that helps most. Easing raises those costs near an artifact. The spline first
 * answers by changing the swing and moving the whole contact, neither of which adds slide.
 *
 * A loop is unrolled three times and the middle lap is kept, so the seam needs no special case.
 * Lengths here are in character heights. */
#include "bake/lock/stages.h"

#include <string.h>

/* The cost of the shift's acceleration before any easing. It is too small to move a contact. */
static const double BASE_ACCELERATION_COST = 1e-5;
/* The cost of its velocity when a step is first found to slide more than it did. */
static const double BASE_VELOCITY_COST = 1;
/* The time constant with which a shift decays in the air, as a fraction of the release time. */
static const double SHIFT_DECAY_FRACTION = 0.3;
/* The shortest that this time constant may be. */
static const double MIN_SHIFT_DECAY_SECONDS = 0.01;

/* The largest shift, as a fraction of the leg's length. More looks like a lunge. */
static const double MAX_SHIFT_FRACTION = 0.25;

/* Slide is minimized by iteratively reweighted least squares, whose weight is 1 / slip. To keep
 * that finite, a slip counts as at least this many character heights per second. */
static const double LEAST_WEIGHED_SLIP = 1e-4;
enum { SHIFT_REWEIGHTINGS = 16 };

/* Shorter steps count as this many seconds, which keeps the equations well conditioned. */
static const double MIN_SPLINE_STEP = 1e-3;

/* Easing multiplies a cost by this factor at the key of an artifact. */
static const double EASE_COST_FACTOR = 2;
/* The factor falls to 1 over this many seconds on either side. */
static const double EASE_REACH = 0.07;

/* One of the normal equations, which are symmetric and have five diagonals. */
typedef struct spline_row {
    double band[3]; /* The diagonal, and the two entries to its right. */
    gt_vec value;   /* The right-hand side, and then the solution. */
} spline_row;

typedef struct shift_plan {
    const gt_lock_clip *clip;
    gt_foot_step *steps;
    int point_count;
    spline_row *rows; /* One for each key of all laps, and two of padding. */
    int lap, count;   /* The steps in one lap, and in all laps. */
    int middle;       /* The first key of the lap that is kept. */
    gt_sincos turn;   /* The yaw of one lap. */
    double shift_cost;
} shift_plan;

static double spline_step_seconds(const shift_plan *plan, int k) {
    return gt_max(gt_lock_seconds(plan->clip, k % plan->lap), MIN_SPLINE_STEP);
}

/* Returns the displacement of one of the foot's points in an unrolled step. */
static gt_vec unrolled_slide(const shift_plan *plan, int k, int point) {
    gt_vec slide = gt_vec_from(plan->steps[k % plan->lap].points[point].slide);
    gt_sincos turn = plan->turn;
    if (k < plan->middle) turn.sin = -turn.sin;
    if (k < plan->middle || k >= plan->middle + plan->lap) slide = gt_vec_rotate_yaw(slide, turn);
    return gt_vec_scale(slide, 1 / plan->clip->skeleton.height);
}

static gt_vec mean_foot_velocity(const shift_plan *plan, int k) {
    gt_vec sum = {0, 0, 0};
    for (int point = 0; point < plan->point_count; point++)
        sum = gt_vec_add(sum, unrolled_slide(plan, k, point));
    return gt_vec_scale(sum, 1 / (plan->point_count * spline_step_seconds(plan, k)));
}

/* Adds the cost weight * |offset + the sum of factors[i] * shift[i]|^2, for three keys in a row. */
static void add_spline_cost(spline_row *rows, const double *factors, gt_vec offset, double weight) {
    for (int i = 0; i < 3; i++) {
        for (int j = i; j < 3; j++)
            rows[i].band[j - i] += weight * factors[i] * factors[j];
        rows[i].value = gt_vec_sub(rows[i].value, gt_vec_scale(offset, weight * factors[i]));
    }
}

static void add_step_costs(const shift_plan *plan, int k) {
    const gt_foot_step *step = &plan->steps[k % plan->lap];
    const gt_vec zero = {0, 0, 0};
    spline_row *rows = plan->rows + k;
    double seconds = spline_step_seconds(plan, k);
    double size_cost = plan->shift_cost * step->eased[GT_COST_SHIFT] * seconds;
    rows[0].band[0] += size_cost / 2;
    rows[1].band[0] += size_cost / 2;

    const double change[] = {-1, 1, 0};
    if (step->grip > 0)
        add_spline_cost(rows, change, unrolled_slide(plan, k, step->pivot),
                        step->grip / (gt_max(step->slip, LEAST_WEIGHED_SLIP) * seconds));
    add_spline_cost(rows, change, zero,
                    BASE_VELOCITY_COST * (step->eased[GT_COST_VELOCITY] - 1) / seconds);
    if (k == 0) return;

    double before = spline_step_seconds(plan, k - 1);
    const double bend[] = {1 / before, -1 / before - 1 / seconds, 1 / seconds};
    double unit = BASE_ACCELERATION_COST * 2 / (before + seconds);
    add_spline_cost(rows - 1, bend, zero, unit * step->eased[GT_COST_ACCELERATION]);
    if (step->eased[GT_COST_FOOT_ACCELERATION] > 1)
        add_spline_cost(rows - 1, bend,
                        gt_vec_sub(mean_foot_velocity(plan, k), mean_foot_velocity(plan, k - 1)),
                        unit * (step->eased[GT_COST_FOOT_ACCELERATION] - 1));
}

/* Gaussian elimination, which needs no pivoting because the matrix is positive definite. */
static void solve_spline_rows(spline_row *rows, int count) {
    for (int k = 0; k < count; k++)
        for (int i = 1; i < 3; i++) {
            double factor = rows[k].band[i] / rows[k].band[0];
            for (int j = i; j < 3; j++)
                rows[k + i].band[j - i] -= factor * rows[k].band[j];
            rows[k + i].value = gt_vec_sub(rows[k + i].value, gt_vec_scale(rows[k].value, factor));
        }
    for (int k = count - 1; k >= 0; k--) {
        gt_vec value = rows[k].value;
        for (int i = 1; i < 3; i++)
            value = gt_vec_sub(value, gt_vec_scale(rows[k + i].value, rows[k].band[i]));
        rows[k].value = gt_vec_scale(value, 1 / rows[k].band[0]);
    }
}

/* Solves once, and reweights each step by its slip and by how far its shift exceeds `most`. */
static void solve_and_reweight(const shift_plan *plan, double most) {
    memset(plan->rows, 0, ((size_t)plan->count + 3) * sizeof *plan->rows);
    for (int k = 0; k < plan->count; k++)
        add_step_costs(plan, k);
    solve_spline_rows(plan->rows, plan->count + 1);
    for (int k = plan->middle; k < plan->middle + plan->lap; k++) {
        gt_foot_step *step = &plan->steps[k - plan->middle];
        gt_vec change = gt_vec_sub(plan->rows[k + 1].value, plan->rows[k].value);
        step->slip = gt_vec_length(gt_vec_add(change, unrolled_slide(plan, k, step->pivot))) /
                     spline_step_seconds(plan, k);
        if (gt_vec_length(plan->rows[k].value) > most)
            step->eased[GT_COST_SHIFT] *= EASE_COST_FACTOR;
    }
}

static void store_shifts(const shift_plan *plan) {
    const gt_lock_clip *clip = plan->clip;
    const gait_summary *summary = &clip->analysis->summary;
    const spline_row *rows = plan->rows + plan->middle;
    /* A foot that never lifts in a loop has to slide to where the next lap starts. */
    gt_vec gap = gt_vec_sub(gt_vec_rotate_yaw(rows[0].value, plan->turn), rows[plan->lap].value);
    for (int k = 0; k <= plan->lap; k++) {
        double fraction = summary->loops ? (clip->times[k] - summary->from) / summary->duration : 0;
        gt_vec shift = gt_vec_add(rows[k].value, gt_vec_scale(gap, fraction));
        plan->steps[k].shift = gt_vec_rotate_yaw(gt_vec_scale(shift, clip->skeleton.height),
                                                 gt_sin_cos(-gt_lock_lap_yaw(clip, k)));
    }
}

gait_status gt_lock_plan_shifts(const gt_lock_clip *clip, int leg, gt_arena *scratch,
                                gait_error *error) {
    const gait_summary *summary = &clip->analysis->summary;
    const gait_legs_options *options = &clip->legs->options;
    double decay = gt_max(SHIFT_DECAY_FRACTION * options->release, MIN_SHIFT_DECAY_SECONDS);
    int lap = clip->count - 1;
    shift_plan plan = {.clip = clip,
                       .steps = gt_lock_steps(clip, leg),
                       .point_count = clip->legs->legs[leg].point_count,
                       .lap = lap,
                       .count = summary->loops ? 3 * lap : lap,
                       .middle = summary->loops ? lap : 0,
                       .turn = gt_sin_cos(summary->cycle_rotation),
                       .shift_cost = BASE_ACCELERATION_COST / (decay * decay * decay * decay)};
    plan.rows = GT_ARENA_NEW(scratch, spline_row, plan.count + 3);
    if (!plan.rows) return GT_NO_MEMORY(error);
    double most = options->max_slip;
    if (clip->lengths[leg] > 0) most = gt_min(most, MAX_SHIFT_FRACTION * clip->lengths[leg]);
    for (int i = 0; i < SHIFT_REWEIGHTINGS; i++)
        solve_and_reweight(&plan, most / clip->skeleton.height);
    store_shifts(&plan);
    return GAIT_OK;
}

/* The artifacts that raise each cost. A knee pops where its leg is nearly straight, so it needs a
 * smaller shift as well as a smoother one. */
static const uint8_t ARTIFACTS_OF_COST[GT_COST_COUNT] = {
    [GT_COST_SHIFT] = GT_ARTIFACT_TOO_FAR | GT_ARTIFACT_KNEE_POPS,
    [GT_COST_VELOCITY] = GT_ARTIFACT_SLIDES,
    [GT_COST_ACCELERATION] = GT_ARTIFACT_KNEE_POPS,
    [GT_COST_FOOT_ACCELERATION] = GT_ARTIFACT_FOOT_POPS};

gait_status gt_lock_ease(const gt_lock_clip *clip, int leg, const uint8_t *artifacts,
                         gt_arena *scratch, gait_error *error) {
    gt_foot_step *steps = gt_lock_steps(clip, leg);
    for (gt_shift_cost cost = GT_COST_SHIFT; cost < GT_COST_COUNT; cost++) {
        double *nearness = GT_ARENA_NEW(scratch, double, clip->count);
        if (!nearness) return GT_NO_MEMORY(error);
        for (int k = 0; k < clip->count; k++)
            if (artifacts[k] & ARTIFACTS_OF_COST[cost])
                gt_lock_bump(clip, k, 1, EASE_REACH, nearness);
        for (int k = 0; k < clip->count; k++)
            steps[k].eased[cost] *= gt_lerp(1, EASE_COST_FACTOR, nearness[k]);
    }
    return GAIT_OK;
}
