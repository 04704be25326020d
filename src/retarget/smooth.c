/* Least-squares smoothing. See smooth.h. */
#include "retarget/smooth.h"

void gt_smooth(gt_smooth_term *terms, int count) {
    /* Forwards, each frame's value and weight come to sum up all frames before it. */
    for (int i = 1; i < count; i++) {
        gt_smooth_term *term = &terms[i];
        double carried = 1 / (1 / term[-1].weight + 1 / term->step_weight);
        term->weight += carried;
        term->value = gt_vec_lerp(term->value, gt_vec_add(term[-1].value, term->step),
                                  carried / term->weight);
    }
    for (int i = count - 1; i > 0; i--) {
        gt_smooth_term *term = &terms[i];
        term[-1].value = gt_vec_lerp(term[-1].value, gt_vec_sub(term->value, term->step),
                                     term->step_weight / (term[-1].weight + term->step_weight));
    }
}

void gt_smooth_close(gt_smooth_term *terms, int count, double yaw) {
    gt_vec gap =
        gt_vec_sub(terms[count - 1].value, gt_vec_rotate_yaw(terms[0].value, gt_sin_cos(yaw)));
    double total = 0;
    for (int i = 1; i < count; i++)
        total += 1 / terms[i].step_weight;
    /* Half of the gap is closed at each end. */
    gt_vec start = gt_vec_rotate_yaw(gt_vec_scale(gap, 0.5), gt_sin_cos(-yaw));
    gt_vec end = gt_vec_scale(gap, -0.5);
    double passed = 0;
    for (int i = 0; i < count && total > 0; i++) {
        if (i > 0) passed += 1 / terms[i].step_weight;
        terms[i].value = gt_vec_add(terms[i].value, gt_vec_lerp(start, end, passed / total));
    }
}
