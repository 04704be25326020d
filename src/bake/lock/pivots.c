/* By which of its points to hold each foot. */
#include "bake/lock/stages.h"

/* Holding a point costs its height each second, since a joint rolls the more, the higher it is
 * above the sole. To that come this many times what it is too high to bear weight, and this many
 * heights if it is no joint of a skin, and so only a guess at where the foot ends. */
static const double LIFTED = 10, GUESSED = 0.1;
static const double HANDOVER = 0.02; /* seconds of two points' relative slide that a change costs */

static bool is_guessed(const gait_skeleton *skeleton, const gt_foot_point *point) {
    if (!point->is_joint) return true;
    for (int i = 0; i < skeleton->skin_joint_count; i++)
        if (skeleton->skin_joints[i] == point->joint) return false;
    return skeleton->skin_joint_count > 0;
}

/* The least costs of holding a foot so far, by the point that is held last. */
typedef struct chooser {
    const gt_lock_clip *clip;
    int leg;
    double biases[GT_MAX_POINTS];
    double costs[GT_MAX_POINTS];
} chooser;

static double holding_cost(const chooser *c, const gt_foot_step *step, int point) {
    double height = step->points[point].height;
    double lifted = height - c->clip->floors[c->leg][point] - GT_BEARING * c->clip->skeleton.height;
    return height + c->biases[point] + LIFTED * gt_max(lifted, 0);
}

/* Takes one step, and notes for each point the one that is best held before it. */
static void advance(chooser *c, int k, uint8_t *before) {
    const gt_foot_step *step = &gt_lock_steps(c->clip, c->leg)[k];
    int count = c->clip->legs->legs[c->leg].point_count;
    double seconds = gt_lock_seconds(c->clip, k);
    double handover = step->held && seconds > 0 ? HANDOVER / seconds : 0;
    chooser last = *c;
    for (int to = 0; to < count; to++) {
        c->costs[to] = INFINITY;
        for (int from = 0; from < count; from++) {
            double cost =
                last.costs[from] + handover * gt_vec_distance(gt_vec_from(step->points[from].slide),
                                                              gt_vec_from(step->points[to].slide));
            if (!(cost < c->costs[to])) continue;
            c->costs[to] = cost;
            before[to] = (uint8_t)from;
        }
        if (step->held) c->costs[to] += seconds * holding_cost(c, step, to);
    }
}

/* The cheapest path through the clip (by the Viterbi algorithm) holds low points, and goes from
 * heel to toe when the foot is flat and the two move alike. A loop is gone through three times, and
 * its middle lap kept. */
static void choose_pivots(const gt_lock_clip *clip, int index, int laps, uint8_t *before) {
    const gt_leg *leg = &clip->legs->legs[index];
    chooser c = {.clip = clip, .leg = index};
    for (int i = 0; i < leg->point_count; i++)
        c.biases[i] =
            is_guessed(&clip->skeleton, &leg->points[i]) * GUESSED * clip->skeleton.height;
    int lap = clip->count - 1, pivot = 0;
    for (int k = 0; k < laps * lap; k++)
        advance(&c, k % lap, before + (size_t)k * GT_MAX_POINTS);
    for (int i = 1; i < leg->point_count; i++)
        if (c.costs[i] < c.costs[pivot]) pivot = i;
    for (int k = laps * lap - 1; k >= laps / 2 * lap; k--) {
        gt_lock_steps(clip, index)[k % lap].pivot = pivot;
        pivot = before[(size_t)k * GT_MAX_POINTS + (size_t)pivot];
    }
}

gait_status gt_lock_choose_pivots(gt_lock_clip *clip, gait_error *error) {
    int laps = clip->analysis->summary.loops ? 3 : 1;
    uint8_t *before = GT_ARENA_NEW(clip->arena, uint8_t, laps * clip->count * GT_MAX_POINTS);
    if (!before) return GT_NO_MEMORY(error);
    for (int leg = 0; leg < clip->legs->count; leg++)
        choose_pivots(clip, leg, laps, before);
    return GAIT_OK;
}
