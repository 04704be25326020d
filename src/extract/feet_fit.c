/* Finds the movement of the body that leaves planted feet standing: a smooth least-squares fit to
 * all pads at once, repeated so that those which disagree lose their say. */
#include "extract/feet_data.h"

enum { ROUNDS = 5 };
/* The slip at which a pad has lost most of its say, over the pace: in the first round, and the
 * last. */
static const double FIRST_TOLERANCE = 1;
static const double LAST_TOLERANCE = 0.2;
static const double FIRST_SPAN = 0.2; /* seconds of smoothing in the first round */
static const double SUPPORT = 0.3;    /* the say at which a step is half supported */

/* A steady gait is below this share of its mean speed for less than this share of the time. */
static const double SLOW = 0.25;
static const double SELDOM = 0.2;

/* Leaves in the smoother what the step's pads ask for, after measuring their slip. */
static void hear_pads(gt_feet *feet, int step, double tolerance) {
    gt_stride *stride = &feet->strides[step];
    double total = 0, strictness = 1 / (tolerance * stride->pace);
    gt_vec sum = {0, 0, 0};
    for (int pad = 0; pad < feet->pad_count; pad++) {
        gt_touch *touch = &gt_feet_touches(feet, pad)[step];
        gt_vec asks = gt_touch_asks(feet, pad, step);
        double slip = stride->frozen ? 0 : gt_vec_distance(asks, stride->velocity);
        double trust = gt_bell(slip * strictness);
        double say = touch->down * trust * trust;
        touch->slip = (float)slip;
        touch->say = (float)say;
        sum = gt_vec_add(sum, gt_vec_scale(asks, say));
        total += say;
    }
    stride->support = stride->frozen ? 0 : total / (total + SUPPORT);
    feet->smoother.weights[step] = stride->support;
    feet->smoother.values[step] =
        gt_stride_own(stride, gt_vec_scale(sum, total > 0 ? 1 / total : 0));
}

static void hear_all(gt_feet *feet, double tolerance) {
    for (int i = 0; i < feet->step_count; i++)
        hear_pads(feet, i, tolerance);
}

void gt_feet_fit(gt_feet *feet) {
    for (int i = 0; i < feet->step_count; i++) {
        feet->strides[i].velocity = (gt_vec){0, 0, 0};
        feet->strides[i].turn = 0;
    }
    double tolerance = INFINITY;
    hear_all(feet, tolerance);
    for (int round = 0; round < ROUNDS; round++) {
        double left = 1 - (double)round / (ROUNDS - 1);
        if (feet->turns) {
            gt_feet_fit_turn(feet);
            hear_all(feet, tolerance);
        }
        gt_smoother_span(&feet->smoother,
                         gt_lerp(GT_FIT_SPAN, FIRST_SPAN, left * left) / feet->step);
        gt_smoother_run(&feet->smoother);
        for (int i = 0; i < feet->step_count; i++)
            feet->strides[i].velocity =
                gt_vec_turn(feet->smoother.values[i], feet->strides[i].heading);
        tolerance = gt_lerp(LAST_TOLERANCE, FIRST_TOLERANCE, left * left);
        hear_all(feet, tolerance);
    }
}

bool gt_feet_are_steady(const gt_feet *feet) {
    double sum = 0;
    int slow = 0;
    for (int i = 0; i < feet->step_count; i++)
        sum += gt_flat_length(feet->strides[i].velocity);
    for (int i = 0; i < feet->step_count; i++)
        slow += gt_flat_length(feet->strides[i].velocity) <= SLOW * sum / feet->step_count;
    return slow < SELDOM * feet->step_count;
}

double gt_feet_spread(const gt_feet *feet) {
    double spread = 0, share = 1.0 / feet->step_count;
    for (int pad = 0; pad < feet->pad_count; pad++) {
        gt_vec mean = {0, 0, 0};
        double square = 0;
        for (int i = 0; i < feet->step_count; i++) {
            const gt_stride *stride = &feet->strides[i];
            gt_vec reach =
                gt_stride_own(stride, gt_touch_reach(&gt_feet_touches(feet, pad)[i], stride));
            mean = gt_vec_add(mean, gt_vec_scale(reach, share));
            square += gt_vec_dot(reach, reach) * share;
        }
        spread += sqrt(gt_max(square - gt_vec_dot(mean, mean), 0));
    }
    return spread / feet->pad_count;
}
