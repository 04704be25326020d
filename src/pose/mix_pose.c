/* Evaluates a mix's pose at the end of a tick. The skeleton is processed in chunks, so that layers
 * and nested mixes fit on the stack and a mix needs no scratch memory. */
#include "pose/curves.h"
#include "pose/mirror.h"
#include "pose/model_layer.h"
#include "pose/step.h"

#include <string.h>

/* 80 joints: most skeletons at once, in 3 KB for each level of nesting. */
enum { CHUNK_GROUPS = 10 };

typedef struct pose_mixer {
    const gt_kernels *kernels;
    const gait_skeleton *skeleton;
    gt_chunk chunk;
    bool pin_root;
} pose_mixer;

/* The terms of a weighted sum. A first pass collects the plain clips, and a second adds the
 * others. */
typedef struct blend_terms {
    gt_sample samples[GT_MAX_SUMMED_CLIPS];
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
    if (total < 1 - GT_WEIGHT_SUM_TOLERANCE) terms->neutral_weight += parent_weight * (1 - total);
    if (total > 1 + GT_WEIGHT_SUM_TOLERANCE) parent_weight /= total;
    for (const gt_step *step = first; step < end; step = gt_step_next(step)) {
        if (step->join != GAIT_JOIN_BLEND || step->weight == 0) continue;
        double weight = parent_weight * step->weight;
        if (gt_step_is_plain_clip(step, mixer->pin_root) && terms->count < GT_MAX_SUMMED_CLIPS)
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
    bool is_lone_clip = end == first + 1 && first->clip && first->join == GAIT_JOIN_BLEND &&
                        first->weight >= 1 - GT_WEIGHT_SUM_TOLERANCE;
    if (is_lone_clip && first->clip->additive == (mixer->chunk.neutral == &gt_no_change)) {
        step_source_groups(mixer, first, groups);
        return;
    }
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

/* Returns how far a step, without those nested in it, can take a pose from rest. */
static gt_extent step_extent(const gt_step *step, const gait_skeleton *skeleton, bool pin_root) {
    gt_extent extent = step->clip   ? gt_clip_extent(step->clip)
                       : step->pose ? step->pose->moved
                                    : (gt_extent){0, 0};
    if (step->mask && step->mask->model_space) extent.groups = skeleton->group_count;
    if (!step->clip || !gt_step_moves_root(step, pin_root)) return extent;
    if (step->clip->root != GAIT_NONE)
        extent.groups =
            gt_imax(extent.groups, skeleton->joints[step->clip->root].rank / GT_LANES + 1);
    return gt_extent_join(extent, (gt_extent){skeleton->top_groups, skeleton->top_groups});
}

static void mix_in_chunks(const gait_mix *mix, gait_pose *pose) {
    gt_extent moved = {0, 0};
    for (const gt_step *step = mix->steps; step < mix->steps + mix->count; step++)
        if (step->weight > 0)
            moved = gt_extent_join(moved, step_extent(step, pose->skeleton, mix->pin_root));
    moved = gt_extent_within(moved, pose->animated_groups);
    _Alignas(64) gt_group scratch[CHUNK_GROUPS];
    bool in_place = !mix_reads_pose(mix, pose);
    pose_mixer mixer = {
        .kernels = gt_kernels_of(pose), .skeleton = pose->skeleton, .pin_root = mix->pin_root};
    const gt_step *end = mix->steps + mix->count;
    /* From the last chunk to the first, because a layer in model space reads earlier chunks of its
     * sources again, and `pose` may be one of them. */
    for (int left = moved.groups; left > 0;) {
        int count = left <= CHUNK_GROUPS ? left : (left - 1) % CHUNK_GROUPS + 1;
        int first = left - count;
        left = first;
        mixer.chunk = gt_chunk_of(pose->skeleton, first, count, false);
        mix_groups(&mixer, mix->steps, end, end, in_place ? pose->groups + first : scratch);
        if (!in_place) memcpy(pose->groups + first, scratch, (size_t)count * sizeof *scratch);
    }
    gt_pose_rest_beyond(pose, moved);
}

/* The fast path for the usual mix, a few clips and nothing else. It needs no scratch, and so no
 * chunks. */
static void mix_plain_clips(const gait_mix *mix, const gt_mix_shape *shape, gait_pose *pose) {
    gt_sample samples[GT_MAX_SUMMED_CLIPS];
    int count = 0;
    for (const gt_step *step = mix->steps, *end = step + mix->count; step < end; step++)
        if (step->weight > 0)
            samples[count++] = gt_sample_at(step->clip, gt_step_time(step), step->weight);
    gt_extent moved = gt_extent_within(shape->moved, pose->animated_groups);
    gt_pose_rest_beyond(pose, moved);
    gt_chunk whole = {0, moved.groups, moved.vector_groups, pose->skeleton->rest, 1};
    const gt_kernels *kernels = gt_kernels_of(pose);
    if (shape->has_loose_tracks)
        gt_sum_clips(kernels, &whole, pose->groups, samples, count, shape->neutral_weight, true);
    else
        kernels->sum_clips(&whole, pose->groups, samples, count, shape->neutral_weight, true);
}

void gt_mix_pose(const gait_mix *mix, gait_pose *pose) {
    gt_mix_shape spare;
    const gt_mix_shape *shape = gt_mix_shape_of(mix, &spare);
    if (shape->is_plain && !mix->pin_root)
        mix_plain_clips(mix, shape, pose);
    else
        mix_in_chunks(mix, pose);
    if (pose->skeleton->curve_count > 0) gt_mix_curves(mix, pose);
}
