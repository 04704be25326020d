/* The turn of a four-legged body, from the bend of its spine.
 *
 * Animators key such a turn in place by bending the spine and stepping towards the inside of the
 * bend, and seldom twist the hooves. The feet alone then show a side step. The body is steered as a
 * car is (the bicycle model): its yaw rate is its sideways speed over its wheelbase. */
#include "extract/feet_data.h"

/* The line from the hind feet to the forefeet must be this far off the hips' heading, on average.
 */
static const double LEAST_BEND = 15 * GT_DEGREE;
/* This fraction of the travel must be across that line, towards the inside of the bend. */
static const double SIDEWAYS = 0.5;
/* The forefeet of a long body stand at least this far before the hind feet, in character heights.
 */
static const double SHORTEST_WHEELBASE = 0.25;

/* Sets +1 for the contact points of the forefeet and -1 for the others, each over their number. */
static gt_vec weigh_fore_and_hind(const gt_feet *feet, double *weights) {
    const gt_body *body = &feet->subject->body;
    const gt_poser *rest = &body->standing;
    gt_vec ahead = gt_vec_unit(gt_vec_flat(gt_vec_sub(gt_poser_position(rest, body->figure.head),
                                                      gt_poser_position(rest, body->hips))));
    double middle = 0;
    for (int pad = 0; pad < feet->pad_count; pad++) {
        weights[pad] = gt_vec_dot(gt_poser_position(rest, feet->pads[pad].node), ahead);
        middle += weights[pad] / feet->pad_count;
    }
    int fore = 0;
    for (int pad = 0; pad < feet->pad_count; pad++)
        fore += weights[pad] > middle;
    gt_vec wheelbase = {0, 0, 0};
    for (int pad = 0; fore > 0 && fore < feet->pad_count && pad < feet->pad_count; pad++) {
        weights[pad] = weights[pad] > middle ? 1.0 / fore : -1.0 / (feet->pad_count - fore);
        gt_vec position = gt_vec_flat(gt_poser_position(rest, feet->pads[pad].node));
        wheelbase = gt_vec_add(wheelbase, gt_vec_scale(position, weights[pad]));
    }
    return wheelbase;
}

void gt_feet_steer_by_spine(gt_feet *feet) {
    if (feet->foot_count < 4 || !feet->subject->loops) return;
    double weights[GT_MAX_PADS];
    gt_vec at_rest = weigh_fore_and_hind(feet, weights);
    if (gt_vec_length(at_rest) < SHORTEST_WHEELBASE * feet->subject->height) return;
    gt_vec wheelbase = {0, 0, 0}, center = {0, 0, 0}, velocity = {0, 0, 0};
    for (int i = 0; i < feet->step_count; i++) {
        for (int pad = 0; pad < feet->pad_count; pad++) {
            gt_vec offset = gt_touch_reach(&gt_feet_touches(feet, pad)[i], &feet->strides[i]);
            offset = gt_vec_scale(offset, 1.0 / feet->step_count);
            wheelbase = gt_vec_add(wheelbase, gt_vec_scale(offset, weights[pad]));
            center = gt_vec_add(center, gt_vec_scale(offset, fabs(weights[pad]) / 2));
        }
        velocity = gt_vec_add(velocity, gt_vec_flat(feet->strides[i].velocity));
    }
    double bend = gt_wrap_angle(gt_atan2(wheelbase.x, wheelbase.z) -
                                gt_atan2(at_rest.x, at_rest.z) - feet->mean_hips_yaw);
    gt_vec left = gt_swirl(1, gt_vec_unit(wheelbase));
    double inwards = gt_vec_dot(gt_vec_unit(velocity), left) * (bend > 0 ? 1 : -1);
    if (fabs(bend) < LEAST_BEND || inwards < SIDEWAYS) return;

    /* The turn is about the middle of the feet, which keeps the velocity that they ask for. */
    feet->turns = true;
    feet->is_steered = true;
    for (int i = 0; i < feet->step_count; i++) {
        gt_stride *stride = &feet->strides[i];
        stride->turn = gt_vec_dot(stride->velocity, left) / gt_vec_length(wheelbase);
        stride->velocity = gt_vec_sub(stride->velocity, gt_swirl(stride->turn, center));
    }
}
