/* The layout of a mix. Inside the library, graph nodes write steps straight into their own array:
 *
 *     gait_mix mix = gt_mix_view(steps, GT_COUNT(steps));
 *     gt_step *step = &mix.steps[mix.count++];
 *     *step = gt_step_of(clip);
 *
 * Nothing validates such steps. Numbers must be finite, weights not negative, all sources of one
 * skeleton, and nesting no deeper than GAIT_MAX_NESTING. */
#ifndef GT_POSE_MIX_H
#define GT_POSE_MIX_H

#include "pose/clip.h"
#include "pose/pose.h"

#include <gait/mix.h>

#include <string.h>

enum { GT_AXES = 4 };

/* Weights that are meant to sum to 1 miss it by less than this. */
#define GT_WEIGHT_SUM_TOLERANCE 1e-9

/* The validated form of gait_step, whose comments describe the fields. */
typedef struct gt_step {
    const gait_clip *clip;
    const gait_pose *pose;     /* Used when there is no clip. */
    const gait_motion *motion; /* Used when there is no clip. */
    const gait_mask *mask;
    gt_timeline timeline; /* Within the source's range. */
    double time_before, time;
    double weight_before, weight;
    double fade_start, fade_end;
    double root_weight;
    /* How many of the following steps, at any depth, form this step's source. A BLEND of only
     * BLENDs costs the pose no more than a flat list, but counts as a nesting level. */
    int nested;
    gait_join join;
    uint8_t axes[GT_AXES]; /* A gait_axis_mode for each gait_axis. */
    bool zero_root_rotation;
} gt_step;

enum { GT_MAX_SUMMED_CLIPS = 8 }; /* The most clips that one pass over a pose blends. */

/* Which fast paths a mix can take. That does not depend on its times, so a character that plays the
 * same steps tick after tick finds it only once. */
typedef struct gt_mix_shape {
    bool is_known;
    /* Its root motion is a flat blend of clips' courses, at constant weights. */
    bool is_steady;
    /* Its pose is a flat blend of a few clips, with no mirror and no root modes. If so, the
     * fields below are set. */
    bool is_plain;
    bool has_loose_tracks;
    float neutral_weight;
    gt_extent moved;
} gt_mix_shape;

struct gait_mix {
    gt_step *steps;
    int count, capacity;
    bool keep_speed, pin_root;
    gt_mix_shape shape; /* Whoever makes it known must renew it after changing the steps. */
};

struct gait_mask {
    const gait_skeleton *skeleton;
    float *weights;       /* Indexed by rank, and padded to whole groups. */
    float *curve_weights; /* Indexed by curve. */
    bool model_space;
};

static inline double gt_mask_weight(const gait_mask *mask, int joint) {
    return mask->weights[mask->skeleton->joints[joint].rank];
}

static inline gait_mix gt_mix_view(gt_step *steps, int capacity) {
    return (gait_mix){.steps = steps, .capacity = capacity};
}

/* Returns a step that loops a whole clip (or NULL) at full weight, paused at its start. */
static inline gt_step gt_step_of(const gait_clip *clip) {
    double from = clip ? clip->from : 0;
    double to = clip ? clip->to : 0;
    return (gt_step){.clip = clip,
                     .timeline = {from, to, GAIT_WRAP_LOOP},
                     .time_before = from,
                     .time = from,
                     .weight_before = 1,
                     .weight = 1,
                     .fade_end = 1,
                     .root_weight = 1};
}

/* Whether any axis has a mode other than GAIT_AXIS_EXTRACTED. */
static inline bool gt_step_has_modes(const gt_step *step) {
    uint32_t all;
    memcpy(&all, step->axes, sizeof all);
    return all != 0;
}

/* Returns the shape of a mix's steps. */
gt_mix_shape gt_mix_find_shape(const gait_mix *mix);

static inline gt_mix_shape gt_mix_shape_of(const gait_mix *mix) {
    return mix->shape.is_known ? mix->shape : gt_mix_find_shape(mix);
}

/* Returns a step's root motion between two playheads, after its axis modes and before its
 * weights. */
gait_delta gt_step_delta(const gt_step *step, double from, double to);

/* Returns the next sibling, skipping the steps that are nested in this one. */
static inline const gt_step *gt_step_next(const gt_step *step) {
    return step + 1 + step->nested;
}

/* Returns the weight that a step's mask gives to the root: the joint that its first travelling clip
 * follows, or else the skeleton's top joint. It is 1 without a mask. */
double gt_step_masked_root(const gt_step *step);

/* Returns the transform that moves a clip's in-place pose at `time` to where the step's axis modes,
 * or a pinned root, put it. */
gait_delta gt_step_shift(const gt_step *step, double time, bool pin_root);

/* Returns a mix's root motion over a short part of its tick, between two fractions of that. */
gt_twist gt_mix_twist(const gait_mix *mix, double start, double end);

/* gait_mix_pose, for a pose that is known to be of the steps' skeleton. Of the public functions,
 * only that and gait_mix_root take a mix that gait_mix_create did not make. */
void gt_mix_pose(const gait_mix *mix, gait_pose *pose);

#endif
