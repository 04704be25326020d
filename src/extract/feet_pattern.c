/* The pattern in which feet move, which tells a gait from a recoil, a flap or a twist. */
#include "extract/feet_data.h"

/* A foot has stepped if it rises this far off its ground, in character heights. */
static const double LEAST_LIFT = 0.006;

/* Feet move together if their velocities about the hips correlate by more than this. */
static const double IN_UNISON = 0.7;

static bool foot_lifts(const gt_feet *feet, int foot) {
    for (int i = 0; i < feet->step_count; i++) {
        double clearance = INFINITY;
        for (int pad = 0; pad < feet->pad_count; pad++)
            if (feet->pads[pad].foot == foot)
                clearance = gt_min(clearance, gt_feet_touches(feet, pad)[i].clearance);
        if (clearance > LEAST_LIFT * feet->subject->height) return true;
    }
    return false;
}

int gt_feet_lifting(const gt_feet *feet) {
    int count = 0;
    for (int foot = 0; foot < feet->foot_count; foot++)
        count += foot_lifts(feet, foot);
    return count;
}

bool gt_feet_all_step(const gt_feet *feet) {
    int lifting = gt_feet_lifting(feet);
    return lifting > 1 && 2 * lifting > feet->foot_count;
}

/* Heights and forward speeds are compared by sign, and sideways speeds not at all, since a pair of
 * wings mirrors them. The side is the line between the two points. */
static double correlation(const gt_feet *feet, int pad, int other) {
    const gt_touch *a = gt_feet_touches(feet, pad), *b = gt_feet_touches(feet, other);
    double product = 0, squares = 0;
    for (int i = 0; i < feet->step_count; i++) {
        gt_vec carried = gt_vec_from(feet->strides[i].carried);
        gt_vec u = gt_vec_sub(gt_vec_from(a[i].velocity), carried);
        gt_vec v = gt_vec_sub(gt_vec_from(b[i].velocity), carried);
        gt_vec side =
            gt_vec_unit(gt_vec_flat(gt_vec_sub(gt_vec_from(a[i].place), gt_vec_from(b[i].place))));
        double across = gt_vec_dot(u, side) * gt_vec_dot(v, side);
        product += gt_vec_dot(u, v) - across + fabs(across);
        squares += (gt_vec_dot(u, u) + gt_vec_dot(v, v)) / 2;
    }
    return squares > 0 ? product / squares : 1;
}

bool gt_feet_move_together(const gt_feet *feet) {
    for (int pad = 1; pad < feet->pad_count; pad++)
        if (feet->pads[pad].foot != feet->pads[pad - 1].foot &&
            correlation(feet, 0, pad) < IN_UNISON)
            return false;
    return true;
}
