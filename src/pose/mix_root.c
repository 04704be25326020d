/* The root's delta over a tick. Sources blend as twists, which is exact only while they and their
 * weights are steady, so a long or sharply turning tick is cut into pieces. */
#include "pose/playing.h"

/* Seconds of a clip in one piece: a tick at 30 Hz, with room for rounding. */
static const double LONGEST_PIECE = 0.034;

/* Radians that a source may turn in one piece. A blend's error grows with the square of this. */
static const double SHARPEST_PIECE = 0.1;

/* Keeping the speed at most doubles it, as for directions 120 degrees apart. Opposite ones cancel,
 * and leave no direction to keep it in. */
static const double MOST_SPEED_KEPT = 2;

/* These bound the time that a hitch of any length costs. */
enum { MOST_PIECES = 512, MOST_HALVINGS = 4 };

/* A part of the tick, in shares of it. */
typedef struct piece {
    double start, end;
    bool keep_speed;
    double sharpest; /* the most that a source was seen to turn */
} piece;

/* The integral, from the tick's start, of how far a step's fade has got. */
static double faded(const gt_step *step, double share) {
    if (share <= step->fade_start) return 0;
    double length = step->fade_end - step->fade_start, into = share - step->fade_start;
    return into >= length ? into - length / 2 : into * into / (2 * length);
}

static double mean_weight(const gt_step *step, const piece *at) {
    if (step->weight_before == step->weight) return step->weight;
    double share = (faded(step, at->end) - faded(step, at->start)) / (at->end - at->start);
    return gt_max(0, gt_lerp(step->weight_before, step->weight, share));
}

static double playhead(const gt_step *step, double share) {
    return share == 1 ? step->time : gt_lerp(step->time_before, step->time, share);
}

static gt_twist mix_twist(const gt_step *first, const gt_step *end, piece *at);

static gt_twist source_twist(const gt_step *step, piece *at) {
    if (step->nested > 0) return mix_twist(step + 1, gt_step_next(step), at);
    gt_twist twist = gt_step_twist(step, playhead(step, at->start), playhead(step, at->end));
    at->sharpest = gt_max(at->sharpest, fabs(twist.yaw));
    return twist;
}

static gt_twist at_speed(gt_twist twist, double wanted) {
    double speed = gt_hypot(twist.x, twist.z);
    double by = wanted < MOST_SPEED_KEPT * speed ? wanted / speed : MOST_SPEED_KEPT;
    return (gt_twist){twist.x * by, twist.y, twist.z * by, twist.yaw};
}

static gt_twist blend_twist(const gt_step *first, const gt_step *end, piece *at) {
    gt_twist sum = GT_TWIST_ZERO;
    double total = 0, speed = 0;
    for (const gt_step *step = first; step < end; step = gt_step_next(step)) {
        if (step->join != GAIT_JOIN_BLEND) continue;
        double weight = mean_weight(step, at) * step->root_weight;
        if (weight == 0) continue;
        gt_twist term = source_twist(step, at);
        sum = gt_twist_add(sum, term, weight);
        total += weight;
        if (at->keep_speed) speed += weight * gt_hypot(term.x, term.z);
    }
    if (at->keep_speed) sum = at_speed(sum, speed);
    return total > 1 ? gt_twist_scale(sum, 1 / total) : sum;
}

static gt_twist mix_twist(const gt_step *first, const gt_step *end, piece *at) {
    gt_twist sum = blend_twist(first, end, at);
    for (const gt_step *step = first; step < end; step = gt_step_next(step)) {
        if (step->join == GAIT_JOIN_BLEND) continue;
        double weight = mean_weight(step, at) * step->root_weight;
        if (weight == 0) continue;
        if (step->join == GAIT_JOIN_OVER) {
            weight = gt_min(weight, 1);
            sum = gt_twist_scale(sum, 1 - weight);
        }
        sum = gt_twist_add(sum, source_twist(step, at), weight);
    }
    return sum;
}

static gait_delta piece_delta(const gait_mix *mix, double start, double end, int halvings) {
    piece at = {start, end, mix->keep_speed, 0};
    gt_twist twist = mix_twist(mix->steps, mix->steps + mix->count, &at);
    if (at.sharpest <= SHARPEST_PIECE || halvings == MOST_HALVINGS) return gt_twist_delta(twist);
    double middle = (start + end) / 2;
    return gait_delta_then(piece_delta(mix, start, middle, halvings + 1),
                           piece_delta(mix, middle, end, halvings + 1));
}

static bool is_silent(const gt_step *step) {
    return step->root_weight == 0 || (step->weight_before == 0 && step->weight == 0);
}

/* The step that has the root to itself throughout the tick, if there is one. */
static const gt_step *sole_source(const gt_step *first, const gt_step *end) {
    const gt_step *sole = NULL;
    for (const gt_step *step = first; step < end; step = gt_step_next(step)) {
        if (is_silent(step)) continue;
        bool whole = gt_min(step->weight_before, step->weight) * step->root_weight >= 1;
        if (sole || !whole || step->join == GAIT_JOIN_ADD) return NULL;
        sole = step;
    }
    return sole && sole->nested > 0 ? sole_source(sole + 1, gt_step_next(sole)) : sole;
}

static int piece_count(const gait_mix *mix) {
    double longest = 0;
    for (int i = 0; i < mix->count; i++) {
        const gt_step *step = &mix->steps[i];
        if (!is_silent(step)) longest = gt_max(longest, fabs(step->time - step->time_before));
    }
    return longest <= LONGEST_PIECE ? 1 : (int)gt_min(ceil(longest / LONGEST_PIECE), MOST_PIECES);
}

static gait_delta root_in_pieces(const gait_mix *mix) {
    const gt_step *sole = sole_source(mix->steps, mix->steps + mix->count);
    if (sole) return gt_step_delta(sole, sole->time_before, sole->time);
    int count = piece_count(mix);
    if (count == 1) return piece_delta(mix, 0, 1, 0);
    gait_delta delta = GT_DELTA_ZERO;
    for (int i = 0; i < count; i++)
        delta = gait_delta_then(delta, piece_delta(mix, (double)i / count, (i + 1.0) / count, 0));
    return delta;
}

/* Nearly every tick of a blend is one piece, flat and at steady weights. That is summed in one
 * pass, which gives up at the first sign of anything else. */
static inline bool sum_steady_blend(const gait_mix *mix, gt_twist *twist) {
    gt_twist sum = GT_TWIST_ZERO;
    double total = 0;
    for (const gt_step *step = mix->steps, *end = step + mix->count; step < end; step++) {
        double weight = step->weight * step->root_weight;
        if (step->nested > 0 || step->weight_before != step->weight) return false;
        if (!(weight > 0)) continue;
        if (step->join != GAIT_JOIN_BLEND || weight >= 1 ||
            fabs(step->time - step->time_before) > LONGEST_PIECE)
            return false;
        gt_twist term = gt_step_twist(step, step->time_before, step->time);
        if (fabs(term.yaw) > SHARPEST_PIECE) return false;
        sum = gt_twist_add(sum, term, weight);
        total += weight;
    }
    *twist = total > 1 ? gt_twist_scale(sum, 1 / total) : sum;
    return true;
}

gait_delta gait_mix_root(const gait_mix *mix) {
    gt_twist twist;
    if (!mix) return GT_DELTA_ZERO;
    if (!mix->keep_speed && sum_steady_blend(mix, &twist)) return gt_twist_delta(twist);
    return root_in_pieces(mix);
}
