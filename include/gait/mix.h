/* A mix says what a character plays during one tick: a short list of steps. The root's delta and
 * the pose both come from it, so they cannot disagree. Players and graphs fill one; so can a host
 * with a state machine of its own:
 *
 *     gait_step_init(&step, sizeof step);
 *     step.clip = walk, step.time_before = time, step.time = time + dt;
 *     gait_mix_clear(mix);
 *     gait_mix_add(mix, &step, &error);
 *     actor = gait_delta_then(actor, gait_mix_root(mix));
 *     gait_mix_pose(mix, pose, &error);
 *
 * The steps that BLEND are summed first. Weights that add up to more than 1 are normalised; below
 * 1, the remainder is the rest pose, standing still. The other steps are layers, and act in order
 * on that sum. Steps nest: between gait_mix_begin and gait_mix_end they make one source.
 *
 * A mix only points at its clips, motions, poses and masks, and keeps nothing between ticks. */
#ifndef GAIT_MIX_H
#define GAIT_MIX_H

#include "pose.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_mix gait_mix;

/* How much of a layer each joint takes. */
typedef struct gait_mask gait_mask;

/* How deep gait_mix_begin may nest. */
#define GAIT_MAX_NESTING 8

/* How a step joins the mix. */
typedef enum gait_join {
    GAIT_JOIN_BLEND = 0, /* as a term of the weighted sum */
    GAIT_JOIN_OVER = 1,  /* as a layer that replaces what is below it, by its weight */
    GAIT_JOIN_ADD = 2    /* as a layer that adds to it; its clips must be additive, and only its */
} gait_join;

/* The parts of the root's path, as indices. */
typedef enum gait_axis {
    GAIT_AXIS_X = 0,
    GAIT_AXIS_Y = 1,
    GAIT_AXIS_Z = 2,
    GAIT_AXIS_YAW = 3
} gait_axis;

/* What becomes of one part of the root's path. */
typedef enum gait_axis_mode {
    GAIT_AXIS_EXTRACTED = 0, /* what was extracted goes to the actor, and the pose keeps the rest */
    GAIT_AXIS_KEEP = 1,      /* all of it stays in the pose, travel included */
    GAIT_AXIS_DISCARD = 2,   /* it is locked to the clip's first frame */
    GAIT_AXIS_FORWARD = 3    /* all of it goes to the actor, sway included */
} gait_axis_mode;

typedef struct gait_step {
    size_t size;
    /* The source. A clip gives both pose and motion. Without one, `pose` and `motion` each give
     * their part, and where one is NULL the step is at rest, or stands still. */
    const gait_clip *clip;
    const gait_pose *pose;
    const gait_motion *motion;
    const gait_mask *mask; /* for a layer; NULL is all joints. It does not weigh root motion. */
    /* The playhead at the tick's start and at its end. Both are unwrapped: they run on past the
     * ends of the range, in either direction. */
    double time_before, time;
    double from, to;              /* the range that is played, clamped to the source's; all of it */
    double weight_before, weight; /* at the tick's start (GAIT_AUTO: the same) and at its end; 1 */
    double fade_start, fade_end;  /* the shares of the tick between which it changes; 0 and 1 */
    double root_weight;           /* multiplies the weight for root motion alone; 1 */
    gait_axis_mode axes[4];       /* by gait_axis */
    gait_join join;
    gait_wrap wrap;
    int zero_root_rotation; /* nonzero: in the pose, the root joint is turned as it is at rest */
    int unused;             /* keeps the struct free of padding */
} gait_step;

/* A step with no source, that blends at full weight and loops. */
GAIT_API void gait_step_init(gait_step *step, size_t size);

/* Makes an empty mix with room for `capacity` steps. */
GAIT_API gait_status gait_mix_create(int capacity, const gait_allocator *allocator, gait_mix **mix,
                                     gait_error *error);

/* Frees a mix, and nothing that its steps point at. */
GAIT_API void gait_mix_destroy(gait_mix *mix);

/* Removes every step. */
GAIT_API void gait_mix_clear(gait_mix *mix);

/* Appends a copy of a step. Fails on a number that is not finite, a negative weight, or a skeleton
 * other than that of the steps before. */
GAIT_API gait_status gait_mix_add(gait_mix *mix, const gait_step *step, gait_error *error);

/* Appends a step whose source is the mix of those that follow, up to gait_mix_end. It takes its
 * join, mask and weights from `step`, which must have no source. */
GAIT_API gait_status gait_mix_begin(gait_mix *mix, const gait_step *step, gait_error *error);

/* Ends the source that the last open gait_mix_begin began. */
GAIT_API void gait_mix_end(gait_mix *mix);

/* Whether a blend of different directions keeps their speed. By default it is slower, as its feet
 * are: a walk and a strafe of 2 m/s, half and half, make 1.414 m/s. */
GAIT_API void gait_mix_keep_speed(gait_mix *mix, bool keep);

/* Whether every clip's root is held at the origin of the pose, with no rotation, whatever its step
 * says. What goes to the actor stays the same. */
GAIT_API void gait_mix_pin_root(gait_mix *mix, bool pin);

/* How far the mix carries the character during the tick. It samples no pose. */
GAIT_API gait_delta gait_mix_root(const gait_mix *mix);

/* Sets a pose to the mix's at the tick's end. The pose may be one of the sources. */
GAIT_API gait_status gait_mix_pose(const gait_mix *mix, gait_pose *pose, gait_error *error);

/* Makes a mask in which every joint weighs 0. The skeleton must outlast it. */
GAIT_API gait_status gait_mask_create(const gait_skeleton *skeleton,
                                      const gait_allocator *allocator, gait_mask **mask,
                                      gait_error *error);

/* Frees a mask. */
GAIT_API void gait_mask_destroy(gait_mask *mask);

/* Sets the weight of one joint, from 0 to 1. */
GAIT_API gait_status gait_mask_set_joint(gait_mask *mask, int joint, double weight,
                                         gait_error *error);

/* Sets the weight of a joint and of all that hang from it. */
GAIT_API gait_status gait_mask_set_branch(gait_mask *mask, int joint, double weight,
                                          gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
