/* The state of foot locking. It has no pointers and no padding, and starts as zeros. The world
 * may have any up axis and either handedness, because everything is solved in the character's
 * space. */
#ifndef GT_ADJUST_LOCKS_H
#define GT_ADJUST_LOCKS_H

#include "adjust/reach.h"

#include <gait/lock.h>

#include <string.h>

/* A float4 in memory that need not be aligned for one. */
typedef struct gt_stored_float4 {
    float parts[4];
} gt_stored_float4;

static inline gt_float4 gt_float4_load(const gt_stored_float4 *stored) {
    gt_float4 value;
    memcpy(&value, stored, sizeof value);
    return value;
}

static inline void gt_float4_store(gt_stored_float4 *stored, gt_float4 value) {
    memcpy(stored, &value, sizeof value);
}

/* The lock of one foot. Positions and directions are along the world's axes, and positions are
 * relative to the actor's in the last pose. */
typedef struct gt_lock {
    gt_stored_float4 points[GT_MAX_POINTS]; /* The points of a locked foot in the last pose. */
    gt_stored_float4 side;                  /* The direction across that foot. */
    gt_stored_float4 ground; /* The point of the ground under the ball of the foot. */
    gt_stored_float4 probe;  /* Where the ray that found that ground was cast. */
    gt_stored_float4 lean;   /* The horizontal part of the normal that the foot lies on. */
    /* The correction and its rate of change, in the character's space. X and Z move the ankle,
     * and Y is the tangent of half the twist. */
    gt_stored_float4 correction, velocity;
    /* The ankle and the ball of the foot after warping but before locking, in that space too. */
    gt_stored_float4 animated_ankle, animated_ball;
    double hold_seconds;   /* The seconds for which `hold` still applies. */
    float release_seconds; /* The seconds until the correction has faded out. */
    float rise;            /* The height of `ground` above the actor, in the character's space. */
    float rise_velocity;
    float step_height;    /* Of the step that the foot is taking, or 0. */
    float locked_seconds; /* How long it has been locked, up to a limit. */
    float still_seconds;  /* How long it has been planted and nearly still in the animation. */
    /* How far a foot that would scuff the ground is raised, and how fast that is changing. */
    float scuff_lift, scuff_velocity;
    float target_pull; /* See gt_limb. */
    gt_knee knee;
    int32_t hold;  /* A gait_hold. */
    int32_t pivot; /* The index of the point that the foot stands on. */
} gt_lock;

struct gait_locks {
    gt_vec actor;      /* The actor's position in the last pose, plus `balance`. */
    uint32_t started;  /* 0 if there was no last pose. */
    uint32_t locked;   /* The locked legs, a bit for each. */
    uint32_t grounded; /* The legs that have a `ground`. */
    uint32_t fitted;   /* The legs that have a `rise` or a `lean`. */
    uint32_t
        hovering;     /* The legs that the clips plant, but whose feet are well above the ground. */
    uint32_t perched; /* The legs whose feet are moving off the very edge of a step. */
    gt_hips hips;
    float rise, rise_velocity; /* Of the pelvis, from ground fitting. */
    /* How far the body has moved from the actor to stay over its feet, along the world's axes. */
    gt_stored_float4 balance, balance_velocity;
    gt_stored_float4 slope; /* The gradient that the body is tilted to, in the character's space. */
    gt_lock feet[];
};

/* How the actor's movement differs from that of the clips. A lock that knows it moves each foot's
 * whole path to suit, and has only the remainder to correct. Zeros mean that it is not known. */
typedef struct gt_path_warp {
    gt_float4 along; /* The unit direction in which the clips travel, in the character's space. */
    gt_float4 unturned; /* The same direction, before an orientation warp turned the legs. */
    float stretch;      /* The ratio of the strides, less 1. */
    float crouch;       /* How far the hips sink, as they do before and after a jump. */
    float curvature;    /* The actor's yaw for each unit of the clips' travel. */
    /* The fraction by which the body leaves the actor, to stay over feet that are held. */
    float balance;
    /* The most that a knee's flexion may accelerate, per second squared. */
    float knee_acceleration;
    float ground;  /* How far above the legs' floor the clips stand. */
    bool sets_off; /* Whether the clips are about to lift a foot, so that none should step. */
    bool stands;   /* Whether every foot is down, whatever the clips say. */
    bool is_level; /* Whether the clips are known to be on level ground. */
} gt_path_warp;

/* The input for locking the feet of one pose. */
typedef struct gt_locking {
    const gait_legs *legs;
    gait_locks *locks;
    const gait_ground *ground; /* May be NULL. */
    gt_vec actor;
    gt_quat heading;
    double scale; /* From the character's space to the world. It is negative if that mirrors. */
    double dt;
    uint32_t planted;
    gt_path_warp warp;

    /* gt_lock_feet sets the rest. */
    float smoothing_dt; /* `dt`, or GT_LONGEST_REACH_STEP if nothing is known of earlier poses. */
    uint32_t held;      /* The legs that are locked in this pose and were in the last. */
    uint32_t dragged;   /* Those of them that had to give way. */
    /* Maps the character's space to the space in which a gt_lock stores this pose. */
    gt_axes out;
    gt_axes in; /* Maps what a gt_lock stored of the last pose to the character's space. */
    /* What `warp` does to each foot, in the form of a lock's correction. */
    gt_float4 *warped;
    gt_float4 balance, tilt; /* See body.c. */
} gt_locking;

/* Does the work of gait_lock_feet, for input that is known to be valid. */
void gt_lock_feet(gt_locking *l, gait_pose *pose);

/* The legs that are taking a step of their own, a bit for each. */
uint32_t gt_locks_stepping(const gait_legs *legs, const gait_locks *locks);

/* Whether the locks in a snapshot, which may hold anything and be unaligned, are safe to use. */
bool gt_locks_are_valid(const gait_legs *legs, const char *bytes);

/* What the animation does with a foot. */
typedef struct gt_foot_contact {
    bool is_down;    /* It should be locked. */
    bool is_landing; /* It is planted but still falling, so it should not be held yet. */
    float depth;     /* How far it must rise to be out of level ground, or to clear it. */
} gt_foot_contact;

/* Also updates the foot's `pivot`, `animated`, `still_seconds` and `scuff_lift`. */
gt_foot_contact gt_watch_foot(const gt_locking *l, int index, const gt_limb *limb);

/* How a warp moves a foot: X and Z move the ankle, and Y is the tangent of half the twist. */
gt_float4 gt_warp_foot(const gt_path_warp *warp, const gt_leg *leg, const gt_limb *limb);

/* Moves feet apart where their shifts would cross two legs, and marks the held ones that it moves
 * as dragged. */
void gt_keep_legs_apart(gt_locking *l, gt_stance *stance);

/* Advances the body's offset from the actor, and returns it in the character's space. */
gt_float4 gt_balance_body(const gt_locking *l);

/* Advances the body's tilt, and returns it as a rotation in the character's space. */
gt_float4 gt_tilt_body(const gt_locking *l);

/* Shifts a whole pose by `balance`, and then rotates it by `tilt`. */
void gt_move_body(const gt_locking *l, gait_pose *pose);

/* Returns the held foot that should now step to its animated position, or GAIT_NONE, and sets the
 * step's height. */
int gt_choose_step(const gt_locking *l, float *height);

/* Moves every limb, all of which must have been read, onto the ground. Returns the pelvis's rise:
 * it follows the lowest foot down, and returns to the actor's level on a spring. */
float gt_fit_to_ground(const gt_locking *l, gt_stance *stance);

/* Copies the caller's footing over the defaults, and checks it. */
gait_status gt_footing_read(const gait_footing *given, gait_footing *footing, gait_error *error);

#endif
