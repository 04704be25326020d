#include "graph/contact.h"

static double mixed(const gt_step *first, const gt_step *end, int joint);

static double of_source(const gt_step *step, int joint) {
    if (!step->clip) return mixed(step + 1, gt_step_next(step), joint);
    const gt_footfalls *feet = &step->clip->footfalls;
    double time = gt_timeline_fold(&step->timeline, step->time).time;
    /* The latest plant of this foot is the only one that it can still stand in. */
    int low = 0, high = feet->count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (feet->falls[middle].plant <= time)
            low = middle + 1;
        else
            high = middle;
    }
    while (low-- > 0)
        if (feet->contacts[feet->falls[low].contact].node == joint)
            return time <= feet->falls[low].lift;
    return 0;
}

static double mixed(const gt_step *first, const gt_step *end, int joint) {
    double sum = 0, total = 0;
    for (const gt_step *step = first; step < end; step = gt_step_next(step)) {
        if (step->join != GAIT_JOIN_BLEND || step->weight == 0) continue;
        sum += step->weight * of_source(step, joint);
        total += step->weight;
    }
    sum /= gt_max(total, 1);
    for (const gt_step *step = first; step < end; step = gt_step_next(step)) {
        if (step->join != GAIT_JOIN_OVER) continue;
        const gait_mask *mask = step->mask;
        double weight = gt_min(step->weight, 1);
        if (mask) weight *= mask->weights[mask->skeleton->joints[joint].rank];
        if (weight > 0) sum = gt_lerp(sum, of_source(step, joint), weight);
    }
    return sum;
}

double gt_mix_contact(const gait_mix *mix, int joint) {
    return mixed(mix->steps, mix->steps + mix->count, joint);
}
