/* Watches an animated foot for the lock. Footfalls say when a clip plants it; its height and speed
 * refine that, because blends and transitions move feet in ways that no clip does. */
#include "adjust/locks.h"

/* A foot changes its pivot to a point that is this much lower than the present one, in character
 * heights. */
static const float PIVOT_HYSTERESIS = 0.001F;

/* An animated foot that is slower than this, in character heights a second, is still. */
static const float STILL_FOOT_SPEED = 0.1F;

/* After a transition, a clip may plant a foot that is still on its way down. It is not held while
 * it is this many character heights above the ground and falling, for at most these seconds. */
static const float LANDING_HEIGHT = 0.025F;
static const float MAX_FOOT_FALL_SECONDS = 0.25F;

/* Just before and after a footfall, a foot skids. It counts as down while it is within this many
 * character heights of the ground, and slower than this fraction of the actor's speed. A foot that
 * swings, glides or jumps is at least as fast as the actor. */
static const float SKID_HEIGHT = 0.015F;
static const float SKID_SPEED_FRACTION = 0.7F;

/* Blending the rotations of legs pushes feet into the ground by up to this many character heights.
 * A foot that is twice as deep is meant to be there, as in a clip that steps down. */
static const float MAX_BLENDED_DEPTH = 0.05F;

gt_foot_contact gt_watch_foot(const gt_locking *l, int index, const gt_limb *limb) {
    const gt_leg *leg = &l->legs->legs[index];
    gt_lock *lock = &l->locks->feet[index];
    float height = (float)l->legs->skeleton->height;

    /* The pivot is the point that the foot stands on: the lowest, above the least
     * height that each point has in the clips. */
    float clearance = GT_Y(limb->points[lock->pivot]) - leg->points[lock->pivot].floor -
                      PIVOT_HYSTERESIS * height;
    float depth = 0;
    for (int i = 0; i < leg->point_count; i++) {
        float level = GT_Y(limb->points[i]) - leg->points[i].floor;
        depth = gt_fmax(-level, depth);
        if (level < clearance && !leg->points[i].is_guess) {
            clearance = level;
            lock->pivot = i;
        }
    }

    gt_float4 moved = gt_float4_sub(limb->points[leg->ball], gt_float4_load(&lock->animated));
    gt_float4_store(&lock->animated, limb->points[leg->ball]);
    float slow = STILL_FOOT_SPEED * height * l->smoothing_dt;
    bool planted = l->planted >> index & 1;
    bool still = planted && gt_float4_dot(moved, moved) <= slow * slow;
    lock->still_seconds =
        still ? gt_fmin(lock->still_seconds + l->smoothing_dt, GT_LONGEST_REACH_STEP) : 0;

    gt_foot_contact contact = {.is_down = planted};
    if (lock->hold != GAIT_HOLD_AUTO || l->legs->options.source == GAIT_LOCK_CALLS) return contact;
    contact.depth = gt_fmax(gt_fmin(depth, 2 * MAX_BLENDED_DEPTH * height - depth), 0);
    contact.is_landing = lock->locked_seconds < MAX_FOOT_FALL_SECONDS && GT_Y(moved) < -slow &&
                         clearance > LANDING_HEIGHT * height;
    /* A walker's other foot hides its skid, and holding it would only delay the swing. */
    bool borne = l->legs->count > 2 ? planted : l->planted != 0;
    if (borne || clearance > SKID_HEIGHT * height || l->legs->options.source != GAIT_LOCK_FOOTFALLS)
        return contact;
    gt_float4 back = gt_float4_flat(l->in.origin); /* The actor's last position. */
    gt_float4 skid = gt_float4_sub(gt_float4_flat(moved), back);
    float most = SKID_SPEED_FRACTION * SKID_SPEED_FRACTION * gt_float4_dot(back, back);
    contact.is_down = l->dt > 0 ? gt_float4_dot(skid, skid) < most : l->locks->locked >> index & 1;
    return contact;
}
