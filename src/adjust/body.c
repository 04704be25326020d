/* Moves the whole body a little away from the actor's transform: over its feet in a sharp turn, and
 * on more than two legs along a slope. The lock solves the legs as if the actor were where the body
 * is, and the difference is added to the pose last. */
#include "adjust/locks.h"
#include "adjust/spring.h"

/* The body ignores feet that are less than this many character heights from where the actor would
 * have them. It follows them by at most this fraction of its hips' height. */
static const float BALANCED_DISTANCE = 0.02F;
static const float MAX_BALANCE = 0.45F;
static const float BALANCE_SPRING_RATE = 30; /* Per second. */
/* An offset below this many character heights has ended. */
static const float SETTLED_BALANCE = 1e-4F;

/* The mean correction of the locked feet in the last pose. */
static gt_float4 mean_locked_correction(const gt_locking *l) {
    gt_float4 sum = GT_FLOAT4_ZERO;
    float count = 0;
    for (int i = 0; l->locks->locked >> i; i++) {
        if (!(l->locks->locked >> i & 1)) continue;
        sum = gt_float4_add(sum, gt_float4_load(&l->locks->feet[i].correction));
        count++;
    }
    return gt_float4_scale(gt_float4_flat(sum), 1 / gt_fmax(count, 1));
}

gt_float4 gt_balance_body(const gt_locking *l) {
    gait_locks *locks = l->locks;
    float height = (float)l->legs->skeleton->height;
    gt_float4 offset = gt_float4_load(&locks->balance);
    if (l->warp.balance == 0 && gt_float4_dot(offset, offset) == 0) return GT_FLOAT4_ZERO;
    offset = gt_axes_vector(&l->in, offset);
    gt_float4 feet = gt_float4_add(offset, mean_locked_correction(l));
    float distance = gt_float4_length(feet);
    float most = MAX_BALANCE * gt_hip_height(l->legs);
    float wanted = gt_fmin(l->warp.balance * (distance - BALANCED_DISTANCE * height), most);
    bool returns = !(wanted > 0);
    float settled = SETTLED_BALANCE * height;
    if (returns && gt_float4_dot(offset, offset) < settled * settled) {
        locks->balance = (gt_stored_float4){{0}};
        locks->balance_velocity = (gt_stored_float4){{0}};
        return GT_FLOAT4_ZERO;
    }
    gt_float4 target = returns ? GT_FLOAT4_ZERO : gt_float4_scale(feet, wanted / distance);
    gt_float4 velocity = gt_axes_vector(&l->in, gt_float4_load(&locks->balance_velocity));
    for (int axis = 0; axis < 3; axis += 2) {
        float rate = GT_AT(velocity, axis);
        GT_AT(offset, axis) = gt_spring_towards(GT_AT(offset, axis), &rate, GT_AT(target, axis),
                                                BALANCE_SPRING_RATE, l->smoothing_dt);
        GT_AT(velocity, axis) = rate;
    }
    offset = gt_float4_clamp_length(gt_float4_flat(offset), most);
    gt_float4_store(&locks->balance, gt_axes_vector(&l->out, offset));
    gt_float4_store(&locks->balance_velocity, gt_axes_vector(&l->out, gt_float4_flat(velocity)));
    return offset;
}

/* The body takes this fraction of a slope, up to a limit on its tangent. Being short of all of it
 * lets the tilt leak away across a narrow body, which therefore pitches but hardly rolls. */
static const float TILT_FRACTION = 0.92F;
static const float STEEPEST_TILT = 0.7F;
static const float TILT_SECONDS = 0.1F; /* The time constant with which it follows. */
static const float SETTLED_TILT = 1e-4F;

/* The slope of the ground under the feet in the last pose, relative to the tilted body: a
 * least-squares fit that is weighted towards the body's long axis. */
static gt_float4 slope_under_feet(const gt_locking *l) {
    const gait_legs *legs = l->legs;
    gt_float4 middle = GT_FLOAT4_ZERO;
    for (int i = 0; i < legs->count; i++)
        middle = gt_float4_add_scaled(middle, gt_float4_from(legs->legs[i].home),
                                      1 / (float)legs->count);
    gt_float4 moment = GT_FLOAT4_ZERO;
    float spread = 0;
    for (int i = 0; i < legs->count; i++) {
        gt_float4 arm = gt_float4_flat(gt_float4_sub(gt_float4_from(legs->legs[i].home), middle));
        moment = gt_float4_add_scaled(moment, arm, l->locks->feet[i].rise);
        spread += gt_float4_dot(arm, arm);
    }
    return isnormal(spread) ? gt_float4_scale(moment, 1 / spread) : GT_FLOAT4_ZERO;
}

gt_float4 gt_tilt_body(const gt_locking *l) {
    gt_float4 slope = gt_float4_load(&l->locks->slope);
    bool follows = l->legs->count > 2 && l->ground && l->locks->grounded;
    if (!follows && GT_X(slope) == 0 && GT_Z(slope) == 0) return GT_QUAT4_IDENTITY;
    gt_float4 target = GT_FLOAT4_ZERO;
    if (follows) target = gt_float4_scale(gt_float4_add(slope, slope_under_feet(l)), TILT_FRACTION);
    slope = gt_float4_add_scaled(target, gt_float4_sub(slope, target),
                                 gt_decay(l->smoothing_dt / TILT_SECONDS));
    slope = gt_float4_clamp_length(gt_float4_flat(slope), STEEPEST_TILT);
    if (gt_float4_length(slope) + gt_float4_length(target) < SETTLED_TILT) slope = GT_FLOAT4_ZERO;
    gt_float4_store(&l->locks->slope, slope);
    float secant = sqrtf(1 + gt_float4_dot(slope, slope));
    return gt_quat4_unit(GT_FLOAT4(-GT_Z(slope), 0, GT_X(slope), 1 + secant));
}

void gt_move_body(const gt_locking *l, gait_pose *pose) {
    gt_float4 offset = l->balance;
    gt_float4 tilt = l->tilt;
    bool tilts = gt_float4_dot(tilt, tilt) > 0;
    if (!tilts && gt_float4_dot(offset, offset) == 0) return;
    for (int joint = 0; joint <= l->legs->last_root; joint++) {
        if (gt_joint_parent(pose->skeleton, joint) != GAIT_NONE) continue;
        gt_joint_shift(pose, joint, offset);
        if (!tilts) continue;
        gt_float4 origin = gt_frame_get(pose, joint).origin;
        gt_joint_shift(pose, joint, gt_float4_sub(gt_quat4_apply(tilt, origin), origin));
        gt_joint_rotate(pose, joint, tilt);
    }
}
