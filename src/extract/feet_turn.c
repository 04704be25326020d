/* The turn that the feet show. Three things tell it: a flat foot that twists under the body,
 * planted points that circle each other, and a body that leans into the curve. */
#include "extract/feet_data.h"

static const double TURN_SPAN = 0.06; /* seconds of smoothing */
static const double SUPPORT = 0.3;    /* the say at which the feet half settle a step's turn */

/* A mean weight below this is noise, as from stiff legs that only roll. A sprint has twice as much.
 */
static const double SCANT = 0.02;

/* Real feet pivot as they roll off the toes, and in bursts, while the body turns evenly. So twist
 * counts half at this rate of rolling, or this change within BURST seconds; in radians a second. */
static const double ROLLING = 0.5;
static const double PIVOTING = 1;
static const double BURST = 0.035;

static const double LEVER = 0.3; /* heights: points this far apart count as much as a twist */

/* Lean is all that a run has to go by, and says little in a walk. It counts this much times the
 * Froude number: speed squared, over gravity and height. */
static const double LEAN_WORTH = 2.1;
static const double LEAN_SPAN = 0.03; /* seconds */

/* A keyed body need not lean. It is known by a twist that changes by less than EVEN radians a
 * second within a burst, for this share of the time. */
static const double EVEN = 0.03;
static const double KEYED = 0.6;

/* A rate of turning, as a weighted sum and its weight. */
typedef struct estimate {
    double sum, weight;
} estimate;

static double change_of_twist(const gt_feet *feet, const gt_touch *touches, int step) {
    int reach = (int)gt_clamp(BURST / feet->step + 0.5, 1, feet->step_count);
    int before = gt_imax(step - reach, 0), after = gt_imin(step + reach, feet->step_count - 1);
    return fabsf(touches[before].spin.y - touches[step].spin.y) +
           fabsf(touches[after].spin.y - touches[step].spin.y);
}

static estimate twist_of_feet(const gt_feet *feet, int step) {
    estimate twist = {0, 0};
    for (int pad = 0; pad < feet->pad_count; pad++) {
        const gt_touch *touches = gt_feet_touches(feet, pad);
        gt_vec spin = gt_vec_from(touches[step].spin);
        double say = touches[step].say * gt_bell(gt_flat_length(spin) / ROLLING) *
                     gt_bell(change_of_twist(feet, touches, step) / PIVOTING);
        twist.sum -= say * spin.y;
        twist.weight += say;
    }
    return twist;
}

/* From 0 to 1: how much of the time planted feet twist evenly, as keyed ones do and real ones
 * never. */
static double evenness(const gt_feet *feet) {
    double even = 0, all = 0;
    for (int pad = 0; pad < feet->pad_count; pad++)
        for (int i = 0; i < feet->step_count; i++) {
            const gt_touch *touches = gt_feet_touches(feet, pad);
            even += touches[i].say * gt_bell(change_of_twist(feet, touches, i) / EVEN);
            all += touches[i].say;
        }
    return all > 0 ? even / all : 0;
}

bool gt_feet_are_keyed(const gt_feet *feet) {
    return evenness(feet) > KEYED;
}

static estimate circling_of_feet(const gt_feet *feet, int step) {
    double weight = 0, spread = 0, moment = 0, lever = LEVER * feet->subject->height;
    gt_vec places = {0, 0, 0}, velocities = {0, 0, 0};
    for (int pad = 0; pad < feet->pad_count; pad++) {
        const gt_touch *touch = &gt_feet_touches(feet, pad)[step];
        gt_vec place = gt_touch_reach(touch, &feet->strides[step]);
        gt_vec velocity = gt_touch_velocity(touch, feet->pads[pad].depth);
        weight += touch->say;
        places = gt_vec_add(places, gt_vec_scale(place, touch->say));
        velocities = gt_vec_add(velocities, gt_vec_scale(velocity, touch->say));
        spread += touch->say * gt_vec_dot(place, place);
        moment += touch->say * gt_vec_dot(gt_swirl(1, place), velocity);
    }
    if (!(weight > 0)) return (estimate){0, 0};
    spread -= gt_vec_dot(places, places) / weight;
    moment -= gt_vec_dot(gt_swirl(1, places), velocities) / weight;
    return (estimate){-moment / (lever * lever), gt_max(spread, 0) / (lever * lever)};
}

/* A lean asks for an acceleration. What is left of it across the way is speed times turn. */
static estimate lean_of_body(const gt_feet *feet, int step, gt_vec lean, double physical) {
    int before = gt_imax(step - 1, 0), after = gt_imin(step + 1, feet->step_count - 1);
    gt_vec velocity = gt_vec_flat(feet->strides[step].velocity);
    gt_vec change = gt_vec_sub(feet->strides[after].velocity, feet->strides[before].velocity);
    gt_vec pull =
        gt_vec_sub(gt_vec_scale(lean, feet->gravity), gt_vec_scale(change, 0.5 / feet->step));
    double worth = physical * LEAN_WORTH / (feet->gravity * feet->subject->height);
    return (estimate){worth * gt_vec_dot(gt_swirl(1, velocity), pull),
                      worth * gt_vec_dot(velocity, velocity)};
}

void gt_feet_fit_turn(gt_feet *feet) {
    gt_smoother *smoother = &feet->smoother;
    gt_feet_lean(feet, LEAN_SPAN);
    bool stands = gt_body_is_raised(&feet->subject->body, feet->subject->hips);
    double physical = stands ? gt_max(1 - evenness(feet) / KEYED, 0) : 0;
    double evidence = 0;
    for (int i = 0; i < feet->step_count; i++) {
        estimate twist = twist_of_feet(feet, i), circling = circling_of_feet(feet, i);
        estimate lean = lean_of_body(feet, i, smoother->values[i], physical);
        double share = 1 / (twist.weight + circling.weight + SUPPORT);
        double weight = share * (twist.weight + circling.weight) + lean.weight;
        double sum = share * (twist.sum + circling.sum) + lean.sum;
        smoother->values[i] = (gt_vec){weight > 0 ? sum / weight : 0, 0, 0};
        smoother->weights[i] = weight;
        evidence += weight;
    }
    feet->hides_turn = evidence < SCANT * feet->step_count;
    gt_smoother_span(smoother, TURN_SPAN / feet->step);
    gt_smoother_run(smoother);
    for (int i = 0; i < feet->step_count; i++)
        feet->strides[i].turn = smoother->values[i].x;
}

double gt_feet_twist(const gt_feet *feet) {
    estimate all = {0, 0};
    for (int i = 0; i < feet->step_count; i++) {
        estimate twist = twist_of_feet(feet, i);
        all = (estimate){all.sum + twist.sum, all.weight + twist.weight};
    }
    return all.sum / (all.weight + SUPPORT * feet->step_count) * feet->step * feet->step_count;
}
