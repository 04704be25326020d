/* Finds the movement of the body that leaves planted feet standing: a smooth least-squares fit to
 * all pads at once, repeated so that those which disagree lose their say. */
#include "extract/feet_data.h"
#include "extract/smoother.h"

enum { ROUNDS = 6 };
/* The slip at which a pad has lost most of its say, over the pace: in the first round, and the
 * last. */
static const double FIRST_TOLERANCE = 1;
static const double LAST_TOLERANCE = 0.2;
static const double FIRST_SPAN = 0.2; /* seconds of smoothing, likewise */
static const double LAST_SPAN = 0.04;
static const double TURN_SPAN = 0.1;   /* seconds */
static const double FOOT_RADIUS = 0.1; /* heights: the lever that a foot's own twist counts with */
static const double ROLLING = 1.5;     /* radians a second at which a foot's twist counts half */
static const double SOLE_DEPTH = 0.01; /* heights from the lowest joint down to the ground */
static const double SUPPORT = 0.3;     /* the say at which a step is half supported */

/* The weighted sums of one step's pads, about the hips. */
typedef struct sums {
    double weight, spread, moment, twist_weight, twist;
    gt_vec place, velocity;
} sums;

typedef struct fit {
    gt_feet *feet;
    sums *sums;
    double depths[GT_MAX_PADS]; /* from each pad, when it is down, to the ground */
    gt_smoother smoother;
} fit;

/* The velocity that a turn about the origin gives a point. */
static gt_vec swirl(double turn, gt_vec place) {
    return (gt_vec){turn * place.z, 0, -turn * place.x};
}

/* When a foot rolls, its joints creep forward, but all of it that is level with the ground stands
 * still. So a joint speaks for the point that far below it. */
static gt_vec ground_velocity(const gt_touch *touch, double depth) {
    return (gt_vec){touch->velocity.x + touch->spin.z * depth, touch->velocity.y,
                    touch->velocity.z - touch->spin.x * depth};
}

static void find_depths(fit *f) {
    const gt_feet *feet = f->feet;
    double grounds[GT_MAX_PADS], sole = SOLE_DEPTH * feet->subject->height;
    for (int foot = 0; foot < feet->foot_count; foot++)
        grounds[foot] = INFINITY;
    for (int pad = 0; pad < feet->pad_count; pad++) {
        const gt_touch *touches = gt_feet_touches(feet, pad);
        double sum = 0;
        for (int i = 0; i < feet->step_count; i++)
            sum += touches[i].place.y - touches[i].clearance;
        f->depths[pad] = sum / feet->step_count;
        grounds[feet->pads[pad].foot] = gt_min(grounds[feet->pads[pad].foot], f->depths[pad]);
    }
    for (int pad = 0; pad < feet->pad_count; pad++)
        f->depths[pad] =
            feet->pads[pad].has_sole ? 0 : f->depths[pad] - grounds[feet->pads[pad].foot] + sole;
}

/* Measures a pad's slip under the fit so far, and adds it to the sums. */
static void add_pad(fit *f, int pad, double tolerance) {
    const gt_feet *feet = f->feet;
    gt_touch *touches = gt_feet_touches(feet, pad);
    for (int i = 0; i < feet->step_count; i++) {
        gt_touch *touch = &touches[i];
        const gt_stride *stride = &feet->strides[i];
        gt_vec place = gt_vec_flat(gt_vec_sub(gt_vec_from(touch->place), stride->hips));
        gt_vec velocity = ground_velocity(touch, f->depths[pad]);
        gt_vec carried = gt_vec_add(stride->velocity, swirl(stride->turn, place));
        touch->slip = (float)gt_flat_length(gt_vec_add(velocity, carried));
        double off = touch->slip / (tolerance * stride->pace), doubt = 1 + off * off;
        double weight = touch->down / (doubt * doubt);
        double rolling =
            (touch->spin.x * touch->spin.x + touch->spin.z * touch->spin.z) / (ROLLING * ROLLING);
        sums *s = &f->sums[i];
        s->weight += weight;
        s->place = gt_vec_add(s->place, gt_vec_scale(place, weight));
        s->velocity = gt_vec_add(s->velocity, gt_vec_scale(velocity, weight));
        s->spread += weight * gt_vec_dot(place, place);
        s->moment += weight * gt_vec_dot(swirl(1, place), velocity);
        s->twist_weight += weight / (1 + rolling);
        s->twist += weight / (1 + rolling) * touch->spin.y;
    }
}

static void sum_pads(fit *f, double tolerance) {
    for (int i = 0; i < f->feet->step_count; i++)
        f->sums[i] = (sums){.weight = 1e-30};
    for (int pad = 0; pad < f->feet->pad_count; pad++)
        add_pad(f, pad, tolerance);
}

/* Two things show a turn: planted points that circle each other, and a flat foot that twists. */
static void fit_turn(fit *f) {
    gt_feet *feet = f->feet;
    double radius = FOOT_RADIUS * feet->subject->height, lever = radius * radius;
    for (int i = 0; i < feet->step_count; i++) {
        const sums *s = &f->sums[i];
        double spread = s->spread - gt_vec_dot(s->place, s->place) / s->weight;
        double moment = s->moment - gt_vec_dot(swirl(1, s->place), s->velocity) / s->weight;
        double say = gt_max(spread, 0) / lever + s->twist_weight + 1e-30;
        f->smoother.values[i] = (gt_vec){-(moment / lever + s->twist) / say, 0, 0};
        f->smoother.weights[i] = say / (say + SUPPORT);
    }
    gt_smoother_span(&f->smoother, TURN_SPAN / feet->step);
    gt_smoother_run(&f->smoother);
    for (int i = 0; i < feet->step_count; i++)
        feet->strides[i].turn = f->smoother.values[i].x;
}

static gt_vec turned(gt_vec v, double yaw) {
    return yaw == 0 ? v : gt_vec_turn(v, gt_sin_cos(yaw));
}

static void fit_velocity(fit *f, double span) {
    gt_feet *feet = f->feet;
    for (int i = 0; i < feet->step_count; i++) {
        const sums *s = &f->sums[i];
        gt_stride *stride = &feet->strides[i];
        gt_vec given = gt_vec_add(s->velocity, swirl(stride->turn, s->place));
        stride->seen = turned(gt_vec_scale(gt_vec_flat(given), -1 / s->weight), -stride->heading);
        stride->support = s->weight / (s->weight + SUPPORT);
        f->smoother.values[i] = stride->seen;
        f->smoother.weights[i] = stride->support;
    }
    gt_smoother_span(&f->smoother, span / feet->step);
    gt_smoother_run(&f->smoother);
    for (int i = 0; i < feet->step_count; i++)
        feet->strides[i].velocity = turned(f->smoother.values[i], feet->strides[i].heading);
}

gait_status gt_feet_fit(gt_feet *feet, gt_arena *scratch, gait_error *error) {
    fit f = {.feet = feet, .sums = GT_ARENA_NEW(scratch, sums, feet->step_count)};
    if (!f.sums) return GT_NO_MEMORY(error);
    GT_TRY(gt_smoother_init(&f.smoother, scratch, feet->step_count, feet->subject->loops, error));
    find_depths(&f);
    sum_pads(&f, INFINITY);
    for (int round = 0; round < ROUNDS; round++) {
        double left = 1 - (double)round / (ROUNDS - 1);
        if (feet->subject->options.rotation == GAIT_TURNING_CONTACTS) fit_turn(&f);
        fit_velocity(&f, gt_lerp(LAST_SPAN, FIRST_SPAN, left * left));
        sum_pads(&f, gt_lerp(LAST_TOLERANCE, FIRST_TOLERANCE, left * left));
    }
    return GAIT_OK;
}
