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

/* The validated form of gait_step, whose comments describe the fields. The fast paths read only
 * those before `pose`, which fit in a cache line. */
typedef struct gt_step {
    const gait_clip *clip;
    gt_timeline timeline; /* Within the source's range. */
    double time_before, time;
    double weight, root_weight;
    const gait_pose *pose;     /* Used when there is no clip. */
    const gait_motion *motion; /* Used when there is no clip. */
    const gait_mask *mask;
    double weight_before;
    double fade_start, fade_end;
    /* How many of the following steps, at any depth, form this step's source. A BLEND of only
     * BLENDs costs the pose no more than a flat list, but counts as a nesting level. */
    int nested;
    gait_join join;
    uint8_t axes[GT_AXES]; /* A gait_axis_mode for each gait_axis. */
    bool zero_root_rotation;
} gt_step;

/* The most clip seconds in one substep of root motion: a tick at 30 Hz, and a margin. */
#define GT_MAX_ROOT_SUBSTEP 0.034

/* The most that a source may yaw in one substep, in radians. Blend error grows with its square. */
#define GT_MAX_SUBSTEP_YAW 0.1

enum { GT_MAX_SUMMED_CLIPS = 8 }; /* The most clips that one pass over a pose blends. */

/* Which fast paths a mix can take. That does not depend on its times, so a character that plays the
 * same steps tick after tick finds it only once. */
typedef struct gt_mix_shape {
    bool is_known;
    /* Its root motion is a flat blend of clips' courses, at constant weights. */
    bool is_steady;
    bool has_full_weight; /* One of them has a weight of 1 or more. */
    bool follows_paths;   /* Those are their `path_course`s. */
    /* Its pose is a flat blend of a few clips, with no mirror and no root modes. */
    bool is_plain;

    /* These are set if it is plain. */
    bool has_loose_tracks;
    float neutral_weight;
    gt_extent moved;

    /* These are set if it is steady. */
    double root_weight;     /* The total. */
    double longest_substep; /* In clip seconds. */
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

/* The axis modes with which the actor follows a clip's whole path over the ground. */
#define GT_PATH_AXES                                                                               \
    {                                                                                              \
        [GAIT_AXIS_X] = GAIT_AXIS_FORWARD, [GAIT_AXIS_Z] = GAIT_AXIS_FORWARD,                      \
        [GAIT_AXIS_YAW] = GAIT_AXIS_FORWARD                                                        \
    }

static inline bool gt_step_follows_path(const gt_step *step) {
    return memcmp(step->axes, (uint8_t[GT_AXES])GT_PATH_AXES, sizeof step->axes) == 0;
}

/* Sets `shape` to that of the mix's steps. */
void gt_mix_find_shape(const gait_mix *mix, gt_mix_shape *shape);

/* Returns a mix's shape. If that is not known, it is found and put in `spare`. */
static inline const gt_mix_shape *gt_mix_shape_of(const gait_mix *mix, gt_mix_shape *spare) {
    if (mix->shape.is_known) return &mix->shape;
    gt_mix_find_shape(mix, spare);
    return spare;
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

/* Returns gait_mix_root as a twist. It may differ a little, as a course does from its motion. */
gt_twist gt_mix_root_twist(const gait_mix *mix);

/* Returns a mix's root motion over a short part of its tick, between two fractions of that. */
gt_twist gt_mix_twist(const gait_mix *mix, double start, double end);

/* gait_mix_pose, for a pose that is known to be of the steps' skeleton. Of the public functions,
 * only that and gait_mix_root take a mix that gait_mix_create did not make. */
void gt_mix_pose(const gait_mix *mix, gait_pose *pose);

#endif
