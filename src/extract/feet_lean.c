/* How the body leans over its feet, and the gravity that makes a lean an acceleration. */
#include "extract/feet_data.h"

/* A walk shows gravity in how it speeds up as it falls past a foot; less so where the correlation
 * of the two is below this. */
static const double CLEAR = 0.6;

/* A run shows it in how it drops, whose mean is this share of it. */
static const double DROPPING = 0.6;
static const double DROP_SPAN = 0.015; /* seconds: evens out the jumps in speed at keys */

/* People's cadence goes with the root of their speed. This is the square of pace over spread, over
 * heights a second. */
static const double CADENCE = 42;

/* Bodies and styles differ, so a gravity that is this many times the usual one is half believed. */
static const double UNUSUAL = 1.4;
static const double MOST_UNUSUAL = 5;

void gt_feet_lean(gt_feet *feet, double span) {
    for (int i = 0; i < feet->step_count; i++) {
        const gt_stride *stride = &feet->strides[i];
        gt_vec reach = {0, 0, 0};
        double drop = 0;
        for (int pad = 0; pad < feet->pad_count; pad++) {
            const gt_touch *touch = &gt_feet_touches(feet, pad)[i];
            reach = gt_vec_add(reach, gt_vec_scale(gt_touch_reach(touch, stride), touch->say));
            drop += touch->say * (stride->hips.y - touch->place.y + feet->pads[pad].depth);
        }
        bool upright = drop > gt_flat_length(reach);
        feet->smoother.values[i] = gt_vec_scale(reach, upright ? -1 / drop : 0);
        feet->smoother.weights[i] = stride->support;
    }
    gt_smoother_span(&feet->smoother, span / feet->step);
    gt_smoother_run(&feet->smoother);
}

static gt_vec hips_velocity(const gt_stride *stride) {
    return gt_vec_add(stride->velocity, gt_vec_from(stride->carried));
}

/* The slope of the hips' gain in speed over their forward lean. */
static double toppling(gt_feet *feet) {
    double leans = 0, gains = 0, lean_squares = 0, gain_squares = 0, products = 0;
    int count = feet->step_count - 2;
    gt_feet_lean(feet, GT_FIT_SPAN);
    for (int i = 1; i <= count; i++) {
        const gt_stride *stride = &feet->strides[i];
        gt_vec way = gt_vec_unit(gt_vec_flat(stride->velocity));
        gt_vec change = gt_vec_sub(hips_velocity(stride + 1), hips_velocity(stride - 1));
        double lean = gt_vec_dot(feet->smoother.values[i], way);
        double gain = gt_vec_dot(change, way) / (2 * feet->step);
        leans += lean;
        gains += gain;
        lean_squares += lean * lean;
        gain_squares += gain * gain;
        products += lean * gain;
    }
    if (count < 1) return 0;
    lean_squares -= leans * leans / count;
    gain_squares -= gains * gains / count;
    products -= leans * gains / count;
    if (!(products > 0 && lean_squares > 0 && gain_squares > 0)) return 0;
    double correlation = products / sqrt(lean_squares * gain_squares);
    return products / lean_squares * gt_min(correlation / CLEAR, 1);
}

/* The mean acceleration of the hips while that is downwards. */
static double dropping(gt_feet *feet) {
    gt_vec *velocities = feet->smoother.values;
    double sum = 0, seconds = 0;
    for (int i = 0; i < feet->step_count; i++)
        velocities[i] = hips_velocity(&feet->strides[i]);
    gt_smoother_even(&feet->smoother, DROP_SPAN / feet->step);
    for (int i = 1; i < feet->step_count; i++) {
        double loss = velocities[i - 1].y - velocities[i].y;
        sum += gt_max(loss, 0);
        seconds += (loss > 0) * feet->step;
    }
    return seconds > 0 ? sum / seconds : 0;
}

/* How many times faster than a person's the steps are, for their length. */
static double haste(const gt_feet *feet) {
    double pace = 0, speed = 0, spread = gt_feet_spread(feet);
    for (int i = 0; i < feet->step_count; i++) {
        pace += feet->strides[i].pace / feet->step_count;
        speed += gt_flat_length(hips_velocity(&feet->strides[i])) / feet->step_count;
    }
    double usual = CADENCE * speed / feet->subject->height * spread * spread;
    return usual > 0 ? pace * pace / usual : 1;
}

static double bounded(double ratio) {
    return gt_clamp(ratio, 1 / MOST_UNUSUAL, MOST_UNUSUAL);
}

/* Either sign alone misjudges some styles of walking, so both must point the same way. */
double gt_feet_gravity(gt_feet *feet) {
    double usual = GT_USUAL_GRAVITY * feet->subject->height, hasty = haste(feet);
    double felt = bounded(gt_max(toppling(feet), dropping(feet) / DROPPING) / usual);
    double paced = bounded(hasty * hasty);
    double agreed = gt_clamp(1, gt_min(felt, paced), gt_max(felt, paced));
    double odd = (agreed - 1 / agreed) / (UNUSUAL - 1 / UNUSUAL);
    return usual * gt_lerp(sqrt(felt * paced), 1, gt_bell(odd * odd));
}
