/* Decides which feet a clip or a mix has on the ground, as the input of foot locking. */
#include "pose/mix.h"
#include "rig/legs.h"

#include <gait/lock.h>

#include <string.h>

/* The number of footfalls that have begun by `time`. */
static int count_begun(const gt_footfalls *footfalls, double time) {
    int low = 0;
    int high = footfalls->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (footfalls->falls[middle].plant <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Sets of legs, a bit for each. */
typedef struct planted_legs {
    uint32_t down;
    uint32_t resting; /* Those of them that stand, rather than pause between two steps. */
} planted_legs;

/* In seconds. A longer footfall is a stand. */
static const double LONGEST_STANCE = 1.5;

/* Only the latest footfall of each contact can still be going on, so the search ends once it has
 * seen those. */
static inline planted_legs planted_by_footfalls(const gait_legs *legs, const gait_clip *clip,
                                                double time) {
    const gt_footfalls *footfalls = &clip->footfalls;
    planted_legs planted = {0, 0};
    uint64_t unseen =
        footfalls->contact_count < 64 ? (1ULL << footfalls->contact_count) - 1 : ~0ULL;
    for (int i = count_begun(footfalls, time) - 1; i >= 0 && unseen; i--) {
        const gt_footfall *fall = &footfalls->falls[i];
        if (footfalls->contact_count <= 64) unseen &= ~(1ULL << fall->contact);
        if (time >= fall->lift && fall->lift < clip->to) continue;
        int leg = legs->leg_of[footfalls->contacts[fall->contact].node];
        if (leg == GAIT_NONE) continue;
        planted.down |= 1U << leg;
        if (fall->lift - fall->plant >= gt_min(LONGEST_STANCE, clip->to - clip->from))
            planted.resting |= 1U << leg;
    }
    return planted;
}

/* The bit of the leg that a marker names after `prefix`, or 0. */
static uint32_t leg_named(const gait_legs *legs, const char *name, const char *prefix) {
    size_t length = strlen(prefix);
    if (strncmp(name, prefix, length) != 0) return 0;
    const gait_skeleton *skeleton = legs->skeleton;
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        if (legs->leg_of[joint] != GAIT_NONE &&
            strcmp(skeleton->names + skeleton->joints[joint].name, name + length) == 0)
            return 1U << legs->leg_of[joint];
    return 0;
}

/* Each foot is in the state that its latest marker set. In a loop, that marker may be in the lap
 * before. */
static uint32_t planted_by_markers(const gait_legs *legs, const gait_clip *clip, double time) {
    uint32_t planted = 0;
    uint32_t unseen = (1U << legs->count) - 1;
    int passed = 0;
    int count = clip->marker_count;
    while (passed < count && clip->markers[passed].time <= time)
        passed++;
    for (int back = 1; back <= (clip->loops ? count : passed) && unseen; back++) {
        const char *name = clip->names + clip->markers[(passed - back + count) % count].name;
        uint32_t locked = leg_named(legs, name, "lock:");
        planted |= locked & unseen;
        unseen &= ~(locked | leg_named(legs, name, "unlock:"));
    }
    return planted;
}

static inline planted_legs planted_in_clip(const gait_legs *legs, const gait_clip *clip,
                                           double time) {
    planted_legs none = {0, 0};
    if (!clip || !gt_skeleton_same(legs->skeleton, clip->skeleton)) return none;
    if (legs->options.source == GAIT_LOCK_FOOTFALLS) return planted_by_footfalls(legs, clip, time);
    if (legs->options.source == GAIT_LOCK_CALLS) return none;
    return (planted_legs){planted_by_markers(legs, clip, time), 0};
}

uint32_t gait_legs_planted_at(const gait_legs *legs, const gait_clip *clip, double time) {
    if (!legs || !clip) return 0;
    return planted_in_clip(legs, clip, gt_clamp(time, clip->from, clip->to)).down;
}

/* A foot that is lifted in less than this fraction of a pose does not leave the ground. */
static const float MIN_LIFTED_FRACTION = 0.1F;

/* The fractions of a blended pose in which a leg is down, and in which it rests. */
typedef struct planted_fraction {
    float down, resting;
} planted_fraction;

static void planted_in_level(const gait_legs *legs, const gt_step *steps, int count,
                             planted_fraction *sums);

/* Adds a step's fractions to `sums`, times its weight. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than GAIT_MAX_NESTING */
static inline void add_planted_step(const gait_legs *legs, const gt_step *step, float weight,
                                    planted_fraction *sums) {
    if (step->nested) {
        planted_fraction nested[GAIT_MAX_LEGS];
        planted_in_level(legs, step + 1, step->nested, nested);
        for (int i = 0; i < legs->count; i++) {
            sums[i].down += weight * nested[i].down;
            sums[i].resting += weight * nested[i].resting;
        }
        return;
    }
    double time = step->time;
    if (!(time >= step->timeline.from && time < step->timeline.to))
        time = gt_timeline_fold(&step->timeline, time).time;
    planted_legs planted = planted_in_clip(legs, step->clip, time);
    for (int i = 0; planted.down >> i; i++) {
        if (planted.down >> i & 1) sums[i].down += weight;
        if (planted.resting >> i & 1) sums[i].resting += weight;
    }
}

/* A layer counts for each foot by its mask. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void apply_planted_layer(const gait_legs *legs, const gt_step *layer,
                                planted_fraction *sums) {
    planted_fraction own[GAIT_MAX_LEGS] = {{0, 0}};
    add_planted_step(legs, layer, 1, own);
    bool masked = layer->mask && gt_skeleton_same(layer->mask->skeleton, legs->skeleton);
    for (int i = 0; i < legs->count; i++) {
        float weight = (float)gt_min(layer->weight, 1);
        if (masked) weight *= (float)gt_mask_weight(layer->mask, legs->legs[i].foot);
        sums[i].down += weight * (own[i].down - sums[i].down);
        sums[i].resting += weight * (own[i].resting - sums[i].resting);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void planted_in_level(const gait_legs *legs, const gt_step *steps, int count,
                             planted_fraction *sums) {
    double total = 0;
    bool layered = false;
    memset(sums, 0, GAIT_MAX_LEGS * sizeof *sums);
    for (const gt_step *step = steps; step < steps + count; step = gt_step_next(step)) {
        layered = layered || step->join == GAIT_JOIN_OVER;
        if (step->join != GAIT_JOIN_BLEND || step->weight == 0) continue;
        total += step->weight;
        add_planted_step(legs, step, (float)step->weight, sums);
    }
    for (int i = 0; total > 1 && i < legs->count; i++) {
        sums[i].down /= (float)total;
        sums[i].resting /= (float)total;
    }
    for (const gt_step *step = steps; layered && step < steps + count; step = gt_step_next(step))
        if (step->join == GAIT_JOIN_OVER && step->weight > 0) apply_planted_layer(legs, step, sums);
}

/* Clips in which a foot rests have no vote: an idle under a slow walk only shortens its steps. */
uint32_t gait_legs_planted(const gait_legs *legs, const gait_mix *mix) {
    if (!legs || !mix || !mix->count) return 0;
    planted_fraction sums[GAIT_MAX_LEGS];
    planted_in_level(legs, mix->steps, mix->count, sums);
    uint32_t planted = 0;
    for (int i = 0; i < legs->count; i++) {
        float lifted = 1 - sums[i].down;
        if (lifted < MIN_LIFTED_FRACTION || lifted < 0.5F * (1 - sums[i].resting))
            planted |= 1U << i;
    }
    return planted;
}
