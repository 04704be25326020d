/* Watches an animated foot for the lock. Footfalls say when a clip plants it; its height and speed
 * refine that, because blends and transitions move feet in ways that no clip does. */
#include "adjust/locks.h"

#include "adjust/spring.h"

/* A foot changes its pivot to a point that is this much lower than the present one, in character
 * heights. */
static const float PIVOT_HYSTERESIS = 0.001F;
/* A foot is flat if its heel has lifted by less than this many character heights. */
static const float FLAT_HEEL_LIFT = 0.02F;

/* An animated foot that is slower than this, in character heights a second, is still. */
static const float STILL_FOOT_SPEED = 0.1F;

/* After a transition, a clip may plant a foot that is still on its way down. It is not held while
 * it is this many character heights above the ground and falling, for at most these seconds. */
static const float LANDING_HEIGHT = 0.025F;
static const float MAX_FOOT_FALL_SECONDS = 0.25F;
/* A controller's clips are on level ground, so a foot that is this high is never held, although a
 * blend of a walk and a run may plant it. */
static const float HOVERING_HEIGHT = 0.05F;

/* Just before and after a footfall, a foot skids. It counts as down while it is within this many
 * character heights of the ground, and slower than this fraction of the actor's speed. A foot that
 * swings, glides or jumps is at least as fast as the actor. */
static const float SKID_HEIGHT = 0.018F;
static const float SKID_SPEED_FRACTION = 0.9F;
/* While another foot bears the body, a skid must be slower than this fraction. On two legs it must
 * also lead into a footfall, within these seconds.
 */
static const float BORNE_SKID_SPEED_FRACTION = 0.6F;
static const float LONGEST_LANDING_SKID = 0.2F;

/* Blending the rotations of legs pushes feet into the ground by up to this many character heights,
 * as the mean over a foot's points. A foot that is twice as deep is meant to be there, as in a clip
 * that steps down. */
static const float MAX_BLENDED_DEPTH = 0.05F;

/* A foot is lifted by at most this fraction of the way to its hip, or a cartoon's stub of a leg
 * would fold up and flip over. */
static const float MAX_LIFT_FRACTION = 0.3F;

/* Stylised clips often sweep a foot along the floor. One that is faster than a skid, by up to this
 * fraction of the actor's speed, is raised towards a clearance in character heights. */
static const float SCUFF_SPEED_RANGE = 0.1F;
static const float SWING_CLEARANCE = 0.03F;
/* A foot goes backwards if the cosine of its angle from straight back is above this. */
static const float BACKWARD_COSINE = 0.8F;
/* A slower actor counts as having this speed, in character heights a second. */
static const float LEAST_SCUFF_SPEED = 0.3F;
/* Raising a straight leg's foot would jerk its knee. Unless that has a limit, the lift begins where
 * the leg spans less than the first fraction of its length, and is whole where it spans less than
 * the second. */
static const float STRAIGHT_LEG_SPAN = 0.96F;
static const float BENT_LEG_SPAN = 0.89F;
static const float SCUFF_SPRING_RATE = 60; /* Per second. */
/* A lift below this fraction of the character's height has ended. */
static const float SETTLED_SCUFF_LIFT = 1e-4F;

/* How far a swinging foot should rise to clear the ground. `moved` is its animated movement. */
static float wanted_scuff_lift(const gt_locking *l, const gt_limb *limb, gt_float4 moved,
                               float clearance) {
    float height = (float)l->legs->skeleton->height;
    float lack = SWING_CLEARANCE * height - gt_fmax(clearance, 0);
    if (lack <= 0 || !(limb->length > 0) || l->smoothing_dt < GT_SHORTEST_REACH_STEP) return 0;
    if (l->warp.knee_acceleration == 0)
        lack *= gt_fraction_between(limb->span / limb->length, STRAIGHT_LEG_SPAN, BENT_LEG_SPAN);
    gt_float4 back = gt_float4_flat(l->in.origin); /* The actor's last position. */
    float actor = gt_fmax(gt_float4_length(back), LEAST_SCUFF_SPEED * height * l->smoothing_dt);
    gt_float4 skid = gt_float4_sub(gt_float4_flat(moved), back);
    /* A foot that goes backwards over the ground is landing too fast, as in a stop, and not
     * swinging. */
    if (gt_float4_dot(skid, back) >
        BACKWARD_COSINE * gt_float4_length(skid) * gt_float4_length(back))
        return 0;
    float speed = gt_float4_length(skid) / actor;
    return lack *
           gt_fraction_between(speed, SKID_SPEED_FRACTION, SKID_SPEED_FRACTION + SCUFF_SPEED_RANGE);
}

static void follow_scuff_lift(const gt_locking *l, gt_lock *lock, float wanted) {
    if (wanted == 0 && lock->scuff_lift < SETTLED_SCUFF_LIFT * (float)l->legs->skeleton->height) {
        lock->scuff_lift = 0;
        lock->scuff_velocity = 0;
        return;
    }
    lock->scuff_lift = gt_spring_towards(lock->scuff_lift, &lock->scuff_velocity, wanted,
                                         SCUFF_SPRING_RATE, l->smoothing_dt);
}

/* Stores where a point is now, and returns how far it has moved. */
static inline gt_float4 track_point(gt_stored_float4 *last, gt_float4 point, gt_float4 shift) {
    gt_float4 now = gt_float4_add(point, shift);
    gt_float4 moved = gt_float4_sub(now, gt_float4_load(last));
    gt_float4_store(last, now);
    return moved;
}

/* A blend, or a rough clip, may plant a foot that is in the air and bears nothing. */
static inline uint32_t bearing_legs(const gt_locking *l) {
    return l->planted & ~l->locks->hovering;
}

/* Whether a point that has moved so in the character's space is slow enough to be on the ground. */
static bool is_skidding(const gt_locking *l, gt_float4 moved) {
    gt_float4 back = gt_float4_flat(l->in.origin); /* The actor's last position. */
    gt_float4 skid = gt_float4_sub(gt_float4_flat(moved), back);
    float fraction = bearing_legs(l) ? BORNE_SKID_SPEED_FRACTION : SKID_SPEED_FRACTION;
    return gt_float4_dot(skid, skid) < fraction * fraction * gt_float4_dot(back, back);
}

gt_foot_contact gt_watch_foot(const gt_locking *l, int index, const gt_limb *limb) {
    const gt_leg *leg = &l->legs->legs[index];
    gt_lock *lock = &l->locks->feet[index];
    float height = (float)l->legs->skeleton->height;

    /* The pivot is the point that the foot stands on: the lowest, above the least
     * height that each point has in the clips. */
    float clearance = GT_Y(limb->points[lock->pivot]) - leg->points[lock->pivot].floor -
                      PIVOT_HYSTERESIS * height;
    float depth = 0;
    float mean_depth = 0;
    for (int i = 0; i < leg->point_count; i++) {
        float level = GT_Y(limb->points[i]) - leg->points[i].floor;
        depth = gt_fmax(-level, depth);
        mean_depth -= level / (float)leg->point_count;
        if (level < clearance && !leg->points[i].is_guess) {
            clearance = level;
            lock->pivot = i;
        }
    }
    /* A foot in one piece has no ball, and would swing widely about its tip. So it stands under
     * its ankle until its heel lifts. */
    float heel_lift = GT_Y(limb->points[0]) - leg->points[0].floor - clearance;
    if (leg->is_stiff && heel_lift < FLAT_HEEL_LIFT * height) lock->pivot = 0;
    clearance -= l->warp.ground;

    gt_float4 warped = gt_float4_flat(l->warped[index]);
    gt_float4 moved = track_point(&lock->animated_ball, limb->points[leg->ball], warped);
    gt_float4 ankle_moved = track_point(&lock->animated_ankle, limb->points[0], warped);
    float slow = STILL_FOOT_SPEED * height * l->smoothing_dt;
    bool planted = l->planted >> index & 1;
    bool still = planted && gt_float4_dot(moved, moved) <= slow * slow;
    lock->still_seconds =
        still ? gt_fmin(lock->still_seconds + l->smoothing_dt, GT_LONGEST_REACH_STEP) : 0;

    gt_foot_contact contact = {.is_down = planted};
    bool automatic = lock->hold == GAIT_HOLD_AUTO && l->legs->options.source != GAIT_LOCK_CALLS;
    /* A walker's other foot hides its skid or scuff, and holding it would only delay the swing. */
    bool borne = planted || (l->legs->count <= 2 && bearing_legs(l) != 0);
    bool swings = automatic && !planted && l->legs->options.source == GAIT_LOCK_FOOTFALLS;
    /* In a pivot, though, the turn sweeps that foot along the floor. */
    float lifted = !swings ? 0 : borne ? l->warp.balance : 1;
    follow_scuff_lift(l, lock,
                      lifted > 0 ? lifted * wanted_scuff_lift(l, limb, moved, clearance) : 0);
    contact.depth = lock->scuff_lift;
    if (!automatic) return contact;
    float blended = MAX_BLENDED_DEPTH * height;
    contact.depth += depth * gt_fclamp(2 * blended / gt_fmax(mean_depth, blended) - 1, 0, 1);
    if (leg->bone_count > 1 && l->legs->sprawl == 0)
        contact.depth = gt_fclamp(MAX_LIFT_FRACTION * (GT_Y(limb->hip) - GT_Y(limb->points[0])), 0,
                                  contact.depth);
    bool hovers = l->warp.is_level && clearance > HOVERING_HEIGHT * height;
    l->locks->hovering &= ~(1U << index);
    l->locks->hovering |= (uint32_t)hovers << index;
    contact.is_landing = (lock->locked_seconds < MAX_FOOT_FALL_SECONDS && GT_Y(moved) < -slow &&
                          clearance > LANDING_HEIGHT * height) ||
                         hovers;
    bool arrives =
        !planted && lock->release_seconds == 0 && lock->locked_seconds < LONGEST_LANDING_SKID;
    if ((!borne || arrives) && clearance <= SKID_HEIGHT * height &&
        l->legs->options.source == GAIT_LOCK_FOOTFALLS)
        contact.is_down = l->dt > 0 ? is_skidding(l, moved) || is_skidding(l, ankle_moved)
                                    : l->locks->locked >> index & 1;
    return contact;
}
