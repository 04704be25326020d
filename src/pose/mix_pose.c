/* Evaluates a mix's pose at the end of a tick. The skeleton is processed in chunks, so that layers
 * and nested mixes fit on the stack and a mix needs no scratch memory. */
#include "pose/curves.h"
#include "pose/model_layer.h"
#include "pose/step.h"

#include <string.h>

enum {
    CHUNK_GROUPS = 10, /* 80 joints: most skeletons at once, in 3 KB for each level of nesting */
    MAX_CLIPS_PER_PASS = 8 /* Further clips are added one at a time. */
};

/* Weights that are meant to sum to 1 miss it by less than this. */
static const double WEIGHT_SUM_TOLERANCE = 1e-9;

typedef struct pose_mixer {
    const gt_kernels *kernels;
    const gait_skeleton *skeleton;
    gt_chunk chunk;
    bool pin_root;
} pose_mixer;

/* The terms of a weighted sum. A first pass collects the plain clips, and a second adds the
 * others. */
typedef struct blend_terms {
    gt_sample samples[MAX_CLIPS_PER_PASS];
    int count;
    double neutral_weight;
    bool has_others;
    gt_group *sum; /* NULL on the first visit */
} blend_terms;

/* Mixes the steps from `first` to `end`, leaving out the layers from `stop` on. */
static void mix_groups(const pose_mixer *mixer, const gt_step *first, const gt_step *end,
                       const gt_step *stop, gt_group *groups);

/* Returns a step's source pose. It is evaluated into `scratch` unless it already exists. */
static const gt_group *step_source_groups(const pose_mixer *mixer, const gt_step *step,
                                          gt_group *scratch) {
    if (step->clip) {
        double time = gt_step_time(step);
        gt_sample_clip(mixer->kernels, step->clip, time, mixer->chunk.first, mixer->chunk.count,
                       scratch);
        if (gt_step_moves_root(step, mixer->pin_root))
            gt_apply_root_modes(mixer->kernels, step, time, mixer->pin_root, &mixer->chunk,
                                scratch);
    } else if (step->pose) {
        return step->pose->groups + mixer->chunk.first;
    } else {
        mix_groups(mixer, step + 1, gt_step_next(step), gt_step_next(step), scratch);
    }
    return scratch;
}

/* Whether the step's keys can go straight into a sum. */
static inline bool is_plain_clip(const gt_step *step, bool pin_root) {
    return step->clip && !step->clip->mirror && !gt_step_moves_root(step, pin_root);
}

static bool steps_have_layers(const gt_step *first, const gt_step *end) {
    for (const gt_step *step = first; step < end; step = gt_step_next(step))
        if (step->join != GAIT_JOIN_BLEND && step->weight > 0) return true;
    return false;
}

/* Visits the terms of a blend, and flattens nested blends. `scratch` is for the second pass. */
static void visit_terms(const pose_mixer *mixer, const gt_step *first, const gt_step *end,
                        double parent_weight, blend_terms *terms, gt_group *scratch) {
    double total = 0;
    for (const gt_step *step = first; step < end; step = gt_step_next(step))
        if (step->join == GAIT_JOIN_BLEND) total += step->weight;
    if (total < 1 - WEIGHT_SUM_TOLERANCE) terms->neutral_weight += parent_weight * (1 - total);
    if (total > 1 + WEIGHT_SUM_TOLERANCE) parent_weight /= total;
    for (const gt_step *step = first; step < end; step = gt_step_next(step)) {
        if (step->join != GAIT_JOIN_BLEND || step->weight == 0) continue;
        double weight = parent_weight * step->weight;
        if (is_plain_clip(step, mixer->pin_root) && terms->count < MAX_CLIPS_PER_PASS)
            terms->samples[terms->count++] = gt_sample_at(step->clip, gt_step_time(step), weight);
        else if (!step->clip && !step->pose && !steps_have_layers(step + 1, gt_step_next(step)))
            visit_terms(mixer, step + 1, gt_step_next(step), weight, terms, scratch);
        else if (terms->sum)
            mixer->kernels->sum_pose(&mixer->chunk, terms->sum,
                                     step_source_groups(mixer, step, scratch), (float)weight);
        else
            terms->has_others = true;
    }
}

static void blend_groups(const pose_mixer *mixer, const gt_step *first, const gt_step *end,
                         gt_group *groups, gt_group *scratch) {
    blend_terms terms;
    terms.count = 0;
    terms.neutral_weight = 0;
    terms.has_others = false;
    terms.sum = NULL;
    visit_terms(mixer, first, end, 1, &terms, scratch);
    gt_sum_clips(mixer->kernels, &mixer->chunk, groups, terms.samples, terms.count,
                 (float)terms.neutral_weight, !terms.has_others);
    if (!terms.has_others) return;
    terms.count = 0;
    terms.sum = groups;
    visit_terms(mixer, first, end, 1, &terms, scratch);
    mixer->kernels->normalise(groups, mixer->chunk.count);
}

static void apply_layer(const pose_mixer *mixer, const gt_step *step, gt_group *groups,
                        gt_group *scratch) {
    int first = mixer->chunk.first;
    int count = mixer->chunk.count;
    const float *mask = step->mask ? step->mask->weights + (ptrdiff_t)first * GT_LANES : NULL;
    if (step->join == GAIT_JOIN_OVER) {
        mixer->kernels->over(groups, step_source_groups(mixer, step, scratch), count,
                             (float)gt_min(step->weight, 1), mask);
        return;
    }
    pose_mixer adding = *mixer;
    adding.chunk = gt_chunk_of(mixer->skeleton, first, count, true);
    mixer->kernels->add(groups, step_source_groups(&adding, step, scratch), count,
                        (float)step->weight, mask);
}

/* One chunk of the two poses that a layer in model space blends. */
typedef struct layer_inputs {
    pose_mixer mixer;
    const gt_step *first, *end, *layer;
    const gt_group *source;
    _Alignas(64) gt_group below[CHUNK_GROUPS];
    _Alignas(64) gt_group scratch[CHUNK_GROUPS];
} layer_inputs;

/* In a large skeleton an ancestor may lie in another chunk, which is then mixed again. */
static gt_rotation_pair layer_input_rotations(void *context, int rank) {
    layer_inputs *inputs = context;
    pose_mixer *mixer = &inputs->mixer;
    int group = rank / GT_LANES;
    int first = group - group % CHUNK_GROUPS;
    if (first != mixer->chunk.first) {
        int count = gt_imin(CHUNK_GROUPS, mixer->skeleton->group_count - first);
        mixer->chunk = gt_chunk_of(mixer->skeleton, first, count, false);
        mix_groups(mixer, inputs->first, inputs->end, inputs->layer, inputs->below);
        inputs->source = step_source_groups(mixer, inputs->layer, inputs->scratch);
    }
    gait_transform below = gt_group_get(&inputs->below[group - first], rank % GT_LANES);
    gait_transform layer = gt_group_get(&inputs->source[group - first], rank % GT_LANES);
    return (gt_rotation_pair){gt_quat_from(below.rotation), gt_quat_from(layer.rotation)};
}

static void apply_model_layer(const pose_mixer *mixer, const gt_step *first, const gt_step *end,
                              const gt_step *step, gt_group *groups) {
    layer_inputs inputs;
    inputs.mixer = *mixer;
    inputs.first = first;
    inputs.end = end;
    inputs.layer = step;
    inputs.source = step_source_groups(mixer, step, inputs.scratch);
    gt_chunk chunk = mixer->chunk;
    memcpy(inputs.below, groups, (size_t)chunk.count * sizeof *groups);
    gt_model_layer layer = {step->mask, gt_min(step->weight, 1), layer_input_rotations, &inputs};
    mixer->kernels->over(groups, inputs.source, chunk.count, (float)layer.weight,
                         step->mask->weights + (ptrdiff_t)chunk.first * GT_LANES);
    gt_model_layer_correct(&layer, chunk.first, chunk.count, groups);
}

static void mix_groups(const pose_mixer *mixer, const gt_step *first, const gt_step *end,
                       const gt_step *stop, gt_group *groups) {
    _Alignas(64) gt_group scratch[CHUNK_GROUPS];
    blend_groups(mixer, first, end, groups, scratch);
    for (const gt_step *step = first; step < stop; step = gt_step_next(step)) {
        if (step->join == GAIT_JOIN_BLEND || step->weight == 0) continue;
        if (step->mask && step->mask->model_space && step->join == GAIT_JOIN_OVER &&
            mixer->chunk.neutral != &gt_no_change)
            apply_model_layer(mixer, first, end, step, groups);
        else
            apply_layer(mixer, step, groups, scratch);
    }
}

static bool mix_reads_pose(const gait_mix *mix, const gait_pose *pose) {
    for (int i = 0; i < mix->count; i++)
        if (mix->steps[i].pose && mix->steps[i].pose->groups == pose->groups) return true;
    return false;
}

static void mix_in_chunks(const gait_mix *mix, gait_pose *pose) {
    _Alignas(64) gt_group scratch[CHUNK_GROUPS];
    bool in_place = !mix_reads_pose(mix, pose);
    pose_mixer mixer = {
        .kernels = gt_kernels_of(pose), .skeleton = pose->skeleton, .pin_root = mix->pin_root};
    const gt_step *end = mix->steps + mix->count;
    /* From the last chunk to the first, because a layer in model space reads earlier chunks of its
     * sources again, and `pose` may be one of them. */
    for (int left = pose->animated_groups; left > 0;) {
        int count = left <= CHUNK_GROUPS ? left : (left - 1) % CHUNK_GROUPS + 1;
        int first = left - count;
        left = first;
        mixer.chunk = gt_chunk_of(pose->skeleton, first, count, false);
        mix_groups(&mixer, mix->steps, end, end, in_place ? pose->groups + first : scratch);
        if (!in_place) memcpy(pose->groups + first, scratch, (size_t)count * sizeof *scratch);
    }
}

/* The fast path for the usual mix, a few clips and nothing else. It needs no scratch, and so no
 * chunks. */
static bool mix_plain_clips(const gait_mix *mix, gait_pose *pose) {
    gt_sample samples[MAX_CLIPS_PER_PASS];
    if (mix->count > MAX_CLIPS_PER_PASS || mix->pin_root) return false;
    gt_sample *sample = samples;
    double total = 0;
    for (const gt_step *step = mix->steps, *end = step + mix->count; step < end; step++) {
        if (step->join != GAIT_JOIN_BLEND || !is_plain_clip(step, false)) return false;
        if (!(step->weight > 0)) continue;
        total += step->weight;
        *sample++ = gt_sample_at(step->clip, gt_step_time(step), step->weight);
    }
    int count = (int)(sample - samples);
    if (total > 1 + WEIGHT_SUM_TOLERANCE) return false;
    gt_chunk whole = gt_chunk_of(pose->skeleton, 0, pose->animated_groups, false);
    gt_sum_clips(gt_kernels_of(pose), &whole, pose->groups, samples, count,
                 total < 1 - WEIGHT_SUM_TOLERANCE ? (float)(1 - total) : 0, true);
    return true;
}

void gt_mix_pose(const gait_mix *mix, gait_pose *pose) {
    if (!mix_plain_clips(mix, pose)) mix_in_chunks(mix, pose);
    if (pose->animated_groups < pose->skeleton->group_count) gt_pose_reset_unanimated(pose);
    if (pose->skeleton->curve_count > 0) gt_mix_curves(mix, pose);
}
