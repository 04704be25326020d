/* A mix is a short list of steps that describes what a character plays during one tick. Both the
 * root delta and the pose are computed from it, so they cannot disagree. A graph fills one, and so
 * can a host with its own state machine:
 *
 *     gait_step_init(&step, sizeof step);
 *     step.clip = walk;
 *     step.time_before = time;
 *     step.time = time + dt;
 *     gait_mix_clear(mix);
 *     gait_mix_add(mix, &step, &error);
 *     actor = gait_delta_then(actor, gait_mix_root(mix));
 *     gait_mix_pose(mix, pose, &error);
 *
 * Steps that BLEND are summed first. Weights that add up to more than 1 are normalised; below 1,
 * the remainder is the rest pose with no root motion. The other steps are layers, applied to that
 * sum in order. The steps between gait_mix_begin and gait_mix_end form one nested source.
 *
 * A mix only points at its clips, motions, poses and masks, and keeps nothing between ticks. */
#ifndef GAIT_MIX_H
#define GAIT_MIX_H

#include "pose.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The steps of one tick. */
typedef struct gait_mix gait_mix;

/* Per-joint weights for a layer. */
typedef struct gait_mask gait_mask;

/* How deep gait_mix_begin may nest. */
#define GAIT_MAX_NESTING 8

/* How a step combines with the others. */
typedef enum gait_join {
    GAIT_JOIN_BLEND = 0, /* As a term of the weighted sum. */
    GAIT_JOIN_OVER = 1,  /* As an override layer, blended over the steps below. */
    GAIT_JOIN_ADD = 2    /* As an additive layer. Additive clips need it, and it needs them. */
} gait_join;

/* The components of the root's path, as array indices. */
typedef enum gait_axis {
    GAIT_AXIS_X = 0,  /* Sideways. Left is positive. */
    GAIT_AXIS_Y = 1,  /* Up. */
    GAIT_AXIS_Z = 2,  /* Forward. */
    GAIT_AXIS_YAW = 3 /* Rotation about Y. */
} gait_axis;

/* What happens to one component of the root's path. */
typedef enum gait_axis_mode {
    GAIT_AXIS_EXTRACTED = 0, /* The extracted part moves the actor; the pose keeps the rest. */
    GAIT_AXIS_KEEP = 1,      /* All of it remains in the pose, travel included. */
    GAIT_AXIS_DISCARD = 2,   /* It is held at its value in the clip's first frame. */
    GAIT_AXIS_FORWARD = 3    /* All of it moves the actor, sway included. */
} gait_axis_mode;

/* One source of a mix: what plays, over which times, and with what weight. */
typedef struct gait_step {
    size_t size; /* Set by the init function. */
    /* The source of both pose and root motion. Default: NULL. */
    const gait_clip *clip;
    /* The source pose of a step with no clip. Default: NULL, the rest pose. */
    const gait_pose *pose;
    /* The root motion of a step with no clip. Default: NULL, none. */
    const gait_motion *motion;
    /* A layer's per-joint weights. Default: NULL, all joints. */
    const gait_mask *mask;
    /* The playhead at the start of the tick, in seconds. It is unwrapped, so it may run past either
     * end of the range. Default: 0. */
    double time_before;
    /* The unwrapped playhead at the end of the tick, in seconds. Default: 0. */
    double time;
    /* The start of the range that plays, in seconds, clamped to the source. Default: its start. */
    double from;
    /* The end of that range. Default: the source's end. */
    double to;
    /* The weight at the start of the tick. Default: GAIT_AUTO, the same as `weight`. */
    double weight_before;
    /* The weight at the end of the tick. Default: 1. */
    double weight;
    /* The fraction of the tick at which the weight starts to change. Default: 0. */
    double fade_start;
    /* The fraction of the tick at which it reaches `weight`. Default: 1. */
    double fade_end;
    /* Scales the weight for root motion only. Default: GAIT_AUTO, the weight that the mask gives to
     * the root joint (gait_clip_root), or 1 without a mask. */
    double root_weight;
    /* The mode of each gait_axis of the root's path. Default: GAIT_AXIS_EXTRACTED. */
    gait_axis_mode axes[4];
    /* How the step combines with the others. Default: GAIT_JOIN_BLEND. */
    gait_join join;
    /* What happens at the ends of the range. Default: GAIT_WRAP_LOOP. */
    gait_wrap wrap;
    /* If nonzero, the root joint keeps its rest orientation in the pose. Default: 0. */
    int zero_root_rotation;
    int unused; /* Keeps the struct free of padding. */
} gait_step;

/* Sets the defaults: a step with no source that blends at full weight and loops. */
GAIT_API void gait_step_init(gait_step *step, size_t size);

/* Creates an empty mix with room for `capacity` steps. */
GAIT_API gait_status gait_mix_create(int capacity, const gait_allocator *allocator, gait_mix **mix,
                                     gait_error *error);

/* Frees a mix, but nothing that its steps point at. */
GAIT_API void gait_mix_destroy(gait_mix *mix);

/* Removes every step. */
GAIT_API void gait_mix_clear(gait_mix *mix);

/* Appends a copy of a step. Fails if a number is not finite, a weight is negative, or the skeleton
 * differs from that of earlier steps. */
GAIT_API gait_status gait_mix_add(gait_mix *mix, const gait_step *step, gait_error *error);

/* Opens a nested mix, which holds the steps up to gait_mix_end. `step` gives its join, mask and
 * weights, and must have no source. */
GAIT_API gait_status gait_mix_begin(gait_mix *mix, const gait_step *step, gait_error *error);

/* Closes the innermost nested mix. */
GAIT_API void gait_mix_end(gait_mix *mix);

/* Sets whether a blend of different directions keeps their speed. By default it slows down, as its
 * feet do: an even blend of a 2 m/s walk and a 2 m/s strafe moves at 1.414 m/s. */
GAIT_API void gait_mix_keep_speed(gait_mix *mix, bool keep);

/* Sets whether every clip's root is held at the pose's origin with no rotation, overriding the
 * steps' axis modes. The root delta is not affected. */
GAIT_API void gait_mix_pin_root(gait_mix *mix, bool pin);

/* Returns the root motion delta of the tick. It samples no pose. */
GAIT_API gait_delta gait_mix_root(const gait_mix *mix);

/* Evaluates the pose at the end of the tick. `pose` may be one of the mix's sources. */
GAIT_API gait_status gait_mix_pose(const gait_mix *mix, gait_pose *pose, gait_error *error);

/* Creates a mask in which every joint has weight 0. The skeleton must outlive it. */
GAIT_API gait_status gait_mask_create(const gait_skeleton *skeleton,
                                      const gait_allocator *allocator, gait_mask **mask,
                                      gait_error *error);

/* Frees a mask. */
GAIT_API void gait_mask_destroy(gait_mask *mask);

/* Sets the weight of one joint, from 0 to 1. */
GAIT_API gait_status gait_mask_set_joint(gait_mask *mask, int joint, double weight,
                                         gait_error *error);

/* Sets the weight of a joint and all its descendants. */
GAIT_API gait_status gait_mask_set_branch(gait_mask *mask, int joint, double weight,
                                          gait_error *error);

/* Sets the weight of one of the skeleton's curves, from 0 to 1. Unlike joints, curves start at 1,
 * because a layer affects only the curves that its clips animate. */
GAIT_API gait_status gait_mask_set_curve(gait_mask *mask, int curve, double weight,
                                         gait_error *error);

/* Sets whether override layers with this mask blend rotations in model space. The masked joints
 * then point as they do in the layer, however the joints above them turn in the pose below: an
 * attack over a walk still aims where it was animated to. By default they keep their rotations
 * relative to their parents. Additive layers are not affected. */
GAIT_API void gait_mask_set_model_space(gait_mask *mask, bool model_space);

#ifdef __cplusplus
}
#endif

#endif
