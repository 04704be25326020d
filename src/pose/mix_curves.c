/* Evaluates the curves of a mix. In a blend, a source that lacks a curve counts as its rest value.
 * A layer affects only the curves that its sources animate, so a wave does not wipe a face.
 *
 * Curves are mixed a chunk at a time, as joints are, so that a mix needs no scratch memory. */
#include "pose/curves.h"
#include "pose/step.h"

enum { CHUNK_CURVES = 64 };

/* One curve of a source, in premultiplied form, as colours with alpha are composited. */
typedef struct curve_term {
    double offset;   /* From the rest value. */
    double coverage; /* The weight of the sources that animate it, from 0 to 1. */
} curve_term;

typedef struct curve_chunk {
    const gait_skeleton *skeleton;
    int first, count;
} curve_chunk;

static double sample_curve_keys(const gt_curve_key *keys, int count, double time) {
    const gt_curve_key *key = keys;
    for (int left = count; left > 1; left -= left / 2)
        key += key[left / 2].time <= time ? left / 2 : 0;
    if (key + 1 == keys + count || time <= key->time) return key->value;
    return gt_lerp(key->value, key[1].value,
                   (time - key->time) / ((double)key[1].time - key->time));
}

static void add_clip_curves(const curve_chunk *chunk, const gait_clip *clip, double time,
                            double weight, curve_term *terms) {
    for (int i = 0; i < clip->curve_count; i++) {
        const gt_clip_curve *keys = &clip->curves[i];
        int own = clip->mirror ? gait_clip_curve(clip, i) : keys->curve;
        int curve = gt_curve_index_in(chunk->skeleton, clip->skeleton, own);
        if (curve < chunk->first || curve >= chunk->first + chunk->count) continue;
        double value = sample_curve_keys(clip->curve_keys + keys->first, keys->count, time);
        if (!clip->additive) value -= chunk->skeleton->curves[curve].rest;
        terms[curve - chunk->first].offset += weight * value;
        terms[curve - chunk->first].coverage += weight;
    }
}

static void add_pose_curves(const curve_chunk *chunk, const gait_pose *pose, double weight,
                            curve_term *terms) {
    for (int i = 0; i < chunk->count; i++) {
        int curve = gt_curve_index_in(pose->skeleton, chunk->skeleton, chunk->first + i);
        if (curve == GAIT_NONE) continue;
        double rest = chunk->skeleton->curves[chunk->first + i].rest;
        terms[i].offset += weight * (gt_pose_curves(pose)[curve] - rest);
        terms[i].coverage += weight;
    }
}

static void mix_curve_steps(const curve_chunk *chunk, const gt_step *first, const gt_step *end,
                            curve_term *terms);

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than GAIT_MAX_NESTING */
static void add_step_curves(const curve_chunk *chunk, const gt_step *step, double weight,
                            curve_term *terms) {
    if (step->clip) {
        add_clip_curves(chunk, step->clip, gt_step_time(step), weight, terms);
    } else if (step->pose) {
        add_pose_curves(chunk, step->pose, weight, terms);
    } else {
        curve_term nested[CHUNK_CURVES];
        mix_curve_steps(chunk, step + 1, gt_step_next(step), nested);
        for (int i = 0; i < chunk->count; i++) {
            terms[i].offset += weight * nested[i].offset;
            terms[i].coverage += weight * nested[i].coverage;
        }
    }
}

static double masked_curve_weight(const gait_mask *mask, const gait_skeleton *skeleton, int curve) {
    int own = mask ? gt_curve_index_in(mask->skeleton, skeleton, curve) : GAIT_NONE;
    return own == GAIT_NONE ? 1 : mask->curve_weights[own];
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than GAIT_MAX_NESTING */
static void apply_curve_layer(const curve_chunk *chunk, const gt_step *step, curve_term *terms) {
    bool adds = step->join == GAIT_JOIN_ADD;
    curve_term layer[CHUNK_CURVES];
    memset(layer, 0, (size_t)chunk->count * sizeof *layer);
    add_step_curves(chunk, step, adds ? step->weight : gt_min(step->weight, 1), layer);
    for (int i = 0; i < chunk->count; i++) {
        double weight = masked_curve_weight(step->mask, chunk->skeleton, chunk->first + i);
        double covered = adds ? 0 : weight * layer[i].coverage;
        terms[i].offset = terms[i].offset * (1 - covered) + weight * layer[i].offset;
        terms[i].coverage = terms[i].coverage * (1 - covered) + covered;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than GAIT_MAX_NESTING */
static void mix_curve_steps(const curve_chunk *chunk, const gt_step *first, const gt_step *end,
                            curve_term *terms) {
    memset(terms, 0, (size_t)chunk->count * sizeof *terms);
    double total = 0;
    for (const gt_step *step = first; step < end; step = gt_step_next(step))
        if (step->join == GAIT_JOIN_BLEND) total += step->weight;
    for (const gt_step *step = first; step < end; step = gt_step_next(step))
        if (step->join == GAIT_JOIN_BLEND && step->weight > 0)
            add_step_curves(chunk, step, step->weight / gt_max(total, 1), terms);
    for (const gt_step *step = first; step < end; step = gt_step_next(step))
        if (step->join != GAIT_JOIN_BLEND && step->weight > 0)
            apply_curve_layer(chunk, step, terms);
}

void gt_mix_curves(const gait_mix *mix, gait_pose *pose) {
    const gait_skeleton *skeleton = pose->skeleton;
    for (int first = 0; first < skeleton->curve_count; first += CHUNK_CURVES) {
        curve_chunk chunk = {skeleton, first, gt_imin(CHUNK_CURVES, skeleton->curve_count - first)};
        curve_term terms[CHUNK_CURVES];
        mix_curve_steps(&chunk, mix->steps, mix->steps + mix->count, terms);
        for (int i = 0; i < chunk.count; i++) {
            double value = skeleton->curves[first + i].rest + terms[i].offset;
            gt_pose_curves(pose)[first + i] =
                (float)gt_clamp(value, -GT_MAX_CURVE_VALUE, GT_MAX_CURVE_VALUE);
        }
    }
}

void gt_pose_sample_curves(gait_pose *pose, const gait_clip *clip, double time) {
    gt_step step = gt_step_of(clip);
    step.timeline.wrap = GAIT_WRAP_ONCE;
    step.time = time;
    gt_mix_curves(&(gait_mix){.steps = &step, .count = 1}, pose);
}

void gt_pose_copy_curves(gait_pose *pose, const gait_pose *source) {
    for (int i = 0; i < pose->skeleton->curve_count; i++) {
        int curve = gt_curve_index_in(source->skeleton, pose->skeleton, i);
        gt_pose_curves(pose)[i] =
            curve == GAIT_NONE ? pose->skeleton->curves[i].rest : gt_pose_curves(source)[curve];
    }
}
