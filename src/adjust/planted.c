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

/* Only the latest footfall of each contact can still be going on, so the search ends once it has
 * seen those. */
static uint32_t planted_by_footfalls(const gait_legs *legs, const gait_clip *clip, double time) {
    const gt_footfalls *footfalls = &clip->footfalls;
    uint32_t planted = 0;
    uint64_t unseen =
        footfalls->contact_count < 64 ? (1ULL << footfalls->contact_count) - 1 : ~0ULL;
    for (int i = count_begun(footfalls, time) - 1; i >= 0 && unseen; i--) {
        const gt_footfall *fall = &footfalls->falls[i];
        int leg = legs->leg_of[footfalls->contacts[fall->contact].node];
        if (leg != GAIT_NONE && (time < fall->lift || fall->lift >= clip->to)) planted |= 1U << leg;
        if (footfalls->contact_count <= 64) unseen &= ~(1ULL << fall->contact);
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

uint32_t gait_legs_planted_at(const gait_legs *legs, const gait_clip *clip, double time) {
    if (!legs || !clip || !gt_skeleton_same(legs->skeleton, clip->skeleton)) return 0;
    time = gt_clamp(time, clip->from, clip->to);
    if (legs->options.source == GAIT_LOCK_FOOTFALLS) return planted_by_footfalls(legs, clip, time);
    return legs->options.source == GAIT_LOCK_MARKERS ? planted_by_markers(legs, clip, time) : 0;
}

/* For each leg, the fraction of a blended pose in which it is planted. */
typedef struct planted_fractions {
    float fractions[GAIT_MAX_LEGS];
} planted_fractions;

static planted_fractions planted_in_level(const gait_legs *legs, const gt_step *steps, int count);

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than GAIT_MAX_NESTING */
static planted_fractions planted_in_step(const gait_legs *legs, const gt_step *step) {
    if (step->nested) return planted_in_level(legs, step + 1, step->nested);
    planted_fractions counted = {{0}};
    double time = step->time;
    if (!(time >= step->timeline.from && time < step->timeline.to))
        time = gt_timeline_fold(&step->timeline, time).time;
    uint32_t planted = gait_legs_planted_at(legs, step->clip, time);
    for (int i = 0; i < legs->count; i++)
        counted.fractions[i] = (float)(planted >> i & 1);
    return counted;
}

/* A layer's weight for one foot, which includes its mask. */
static float layer_foot_weight(const gait_legs *legs, const gt_step *layer, int leg) {
    const gt_joint *foot = &legs->skeleton->joints[legs->legs[leg].foot];
    bool masked = layer->mask && gt_skeleton_same(layer->mask->skeleton, legs->skeleton);
    return (float)gt_min(layer->weight, 1) * (masked ? layer->mask->weights[foot->rank] : 1);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static planted_fractions planted_in_level(const gait_legs *legs, const gt_step *steps, int count) {
    planted_fractions sum = {{0}};
    double total = 0;
    for (const gt_step *step = steps; step < steps + count; step = gt_step_next(step))
        if (step->join == GAIT_JOIN_BLEND) total += step->weight;
    for (const gt_step *step = steps; step < steps + count; step = gt_step_next(step)) {
        if (step->join != GAIT_JOIN_BLEND || step->weight == 0) continue;
        planted_fractions counted = planted_in_step(legs, step);
        float fraction = (float)(step->weight / gt_max(total, 1));
        for (int i = 0; i < legs->count; i++)
            sum.fractions[i] += fraction * counted.fractions[i];
    }
    for (const gt_step *step = steps; step < steps + count; step = gt_step_next(step)) {
        if (step->join != GAIT_JOIN_OVER || step->weight == 0) continue;
        planted_fractions counted = planted_in_step(legs, step);
        for (int i = 0; i < legs->count; i++)
            sum.fractions[i] +=
                layer_foot_weight(legs, step, i) * (counted.fractions[i] - sum.fractions[i]);
    }
    return sum;
}

uint32_t gait_legs_planted(const gait_legs *legs, const gait_mix *mix) {
    if (!legs || !mix || !mix->count) return 0;
    planted_fractions counted = planted_in_level(legs, mix->steps, mix->count);
    uint32_t planted = 0;
    for (int i = 0; i < legs->count; i++)
        planted |= (uint32_t)(counted.fractions[i] > 0.5F) << i;
    return planted;
}
