/* Which feet a clip or a mix has on the ground. */
#include "adjust/legs.h"
#include "pose/mix.h"

#include <gait/lock.h>

#include <string.h>

/* How many footfalls have begun by `time`. */
static int count_begun(const gt_footfalls *footfalls, double time) {
    int low = 0, high = footfalls->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (footfalls->falls[middle].plant <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Only the latest footfall of each contact can still last, so the search ends with those. */
static uint32_t by_contacts(const gait_legs *legs, const gait_clip *clip, double time) {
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

/* Each foot is as its latest marker left it, in a loop even if that was in the lap before. */
static uint32_t by_markers(const gait_legs *legs, const gait_clip *clip, double time) {
    uint32_t planted = 0, unseen = (1U << legs->count) - 1;
    int passed = 0, count = clip->marker_count;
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
    if (legs->options.source == GAIT_LOCK_FOOTFALLS) return by_contacts(legs, clip, time);
    return legs->options.source == GAIT_LOCK_MARKERS ? by_markers(legs, clip, time) : 0;
}

/* For each leg, the share of a pose in which it is planted. */
typedef struct votes {
    float shares[GAIT_MAX_LEGS];
} votes;

static votes count_level(const gait_legs *legs, const gt_step *steps, int count);

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than GAIT_MAX_NESTING */
static votes count_step(const gait_legs *legs, const gt_step *step) {
    if (step->nested) return count_level(legs, step + 1, step->nested);
    votes counted = {{0}};
    double time = step->time;
    if (!(time >= step->timeline.from && time < step->timeline.to))
        time = gt_timeline_fold(&step->timeline, time).time;
    uint32_t planted = gait_legs_planted_at(legs, step->clip, time);
    for (int i = 0; i < legs->count; i++)
        counted.shares[i] = (float)(planted >> i & 1);
    return counted;
}

/* A layer has a say in the feet that its mask lets it move. */
static float say_in(const gait_legs *legs, const gt_step *layer, int leg) {
    const gt_joint *foot = &legs->skeleton->joints[legs->legs[leg].foot];
    bool masked = layer->mask && gt_skeleton_same(layer->mask->skeleton, legs->skeleton);
    return (float)gt_min(layer->weight, 1) * (masked ? layer->mask->weights[foot->rank] : 1);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static votes count_level(const gait_legs *legs, const gt_step *steps, int count) {
    votes sum = {{0}};
    double total = 0;
    for (const gt_step *step = steps; step < steps + count; step = gt_step_next(step))
        if (step->join == GAIT_JOIN_BLEND) total += step->weight;
    for (const gt_step *step = steps; step < steps + count; step = gt_step_next(step)) {
        if (step->join != GAIT_JOIN_BLEND || step->weight == 0) continue;
        votes counted = count_step(legs, step);
        float share = (float)(step->weight / gt_max(total, 1));
        for (int i = 0; i < legs->count; i++)
            sum.shares[i] += share * counted.shares[i];
    }
    for (const gt_step *step = steps; step < steps + count; step = gt_step_next(step)) {
        if (step->join != GAIT_JOIN_OVER || step->weight == 0) continue;
        votes counted = count_step(legs, step);
        for (int i = 0; i < legs->count; i++)
            sum.shares[i] += say_in(legs, step, i) * (counted.shares[i] - sum.shares[i]);
    }
    return sum;
}

uint32_t gait_legs_planted(const gait_legs *legs, const gait_mix *mix) {
    if (!legs || !mix || !mix->count) return 0;
    votes counted = count_level(legs, mix->steps, mix->count);
    uint32_t planted = 0;
    for (int i = 0; i < legs->count; i++)
        planted |= (uint32_t)(counted.shares[i] > 0.5F) << i;
    return planted;
}
