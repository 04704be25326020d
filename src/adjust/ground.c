/* Fits feet to the host's ground. A slope is followed exactly, and only steps are smoothed. A foot
 * stands on the higher of the ground at its heel and at its toes, and looks ahead while it swings,
 * so both clear a riser. One that lands on the very edge of a step goes on until it has a foothold.
 */
#include "adjust/locks.h"
#include "adjust/spring.h"

/* The rates, per second, of the spring with which a foot goes down a step, and up one. It may have
 * stood right at the riser, so it rises faster. */
static const float FOOT_DESCENT_RATE = 32;
static const float FOOT_ASCENT_RATE = 42;
/* The same for the pelvis, which returns more slowly to the actor's level. */
static const float PELVIS_SPRING_RATE = 16;
/* The time constant, in seconds, with which a foot turns to a new slope. */
static const float LEAN_SECONDS = 0.05F;
/* A swinging foot looks this many seconds ahead, which is about what that spring takes. */
static const float GROUND_LOOK_AHEAD = 0.16F;
static const float MAX_GROUND_LOOK_AHEAD = 0.25F; /* In character heights. */
/* It slows before it lands, so it looks no farther ahead of its hip than this many heights. */
static const float FARTHEST_FOOTHOLD = 0.24F;
/* A foot seeks a foothold at this speed, for these seconds after it lands, while the actor has at
 * least the second speed. Speeds are in character heights a second. */
static const float FOOTHOLD_SPEED = 0.9F;
static const float FOOTHOLD_SECONDS = 0.2F;
static const float WALKING_ACTOR_SPEED = 0.1F;
/* A shoe extends past its joints by about this many character heights. */
static const float SHOE_MARGIN = 0.02F;
/* In character heights. Ground that rises less from one pose to the next is no step. */
static const float LOWEST_RISER = 0.015F;
/* The sine of 45 degrees. A steeper face is an edge or a wall. */
static const float STEEPEST_GROUND = 0.7F;
/* A fit that has decayed below this, in character heights or radians, has ended. */
static const float SETTLED_FIT = 1e-6F;
/* An actor is not on the ground if that is above it, or below it at every foot, by these fractions
 * of max_step. Fitting fades out from there to twice as far. */
static const float BURIED_ACTOR_DEPTH = 0.17F;
static const float AIRBORNE_ACTOR_HEIGHT = 0.5F;

/* The ground under a foot, in the character's space. */
typedef struct ground_hit {
    gt_float4 probe; /* Where the ray was cast, on the actor's plane. */
    gt_float4 lean;  /* The horizontal part of the normal. */
    float height;    /* Of the hit's plane, at the ball of the foot. */
    bool found;
    bool spans_edge; /* The other end of the foot is over a lower step. */
} ground_hit;

static inline float normal_height(gt_float4 lean) {
    return sqrtf(1 - gt_float4_dot(lean, lean));
}

/* How much a plane rises along a horizontal vector. */
static inline float plane_rise(gt_float4 lean, gt_float4 along) {
    return -gt_float4_dot(lean, along) / normal_height(lean);
}

/* Asks the host for the ground at a point of the actor's plane. An answer that makes no sense
 * counts as no ground. */
static ground_hit query_ground(const gt_locking *l, gt_float4 probe, gt_float4 ball) {
    ground_hit hit = {probe, GT_FLOAT4_ZERO, 0, false, false};
    float reach = (float)l->legs->options.max_step;
    gt_float4 middle = gt_axes_vector(&l->out, probe);
    gt_vec from =
        gt_vec_add(l->actor, gt_float4_vec(gt_float4_add_scaled(middle, l->out.y, reach)));
    gt_vec to = gt_vec_add(l->actor, gt_float4_vec(gt_float4_add_scaled(middle, l->out.y, -reach)));
    gt_vec found = to;
    gt_vec given = {0, 0, 0};
    if (!l->ground->find(l->ground->context, from, to, &found, &given)) return hit;
    float above = GT_Y(gt_axes_vector(&l->in, gt_float4_from(gt_vec_sub(found, l->actor))));
    if (!(fabsf(above) <= reach)) return hit;
    gt_float4 normal = gt_axes_vector(&l->in, gt_float4_from(given));
    gt_float4 flat = gt_float4_scale(gt_float4_flat(normal), 1 / gt_float4_length(normal));
    if (GT_Y(normal) > 0 && gt_float4_dot(flat, flat) <= STEEPEST_GROUND * STEEPEST_GROUND)
        hit.lean = flat;
    hit.height = above + plane_rise(hit.lean, gt_float4_sub(ball, probe));
    hit.found = true;
    return hit;
}

static inline gt_float4 shifted_foot_point(const gt_limb *limb, int point) {
    return gt_float4_flat(gt_float4_add(gt_limb_rotated_point(limb, point), limb->shift));
}

/* A level vector of a length, from the heel of a foot towards its toes. */
static gt_float4 along_foot(const gt_limb *limb, float length) {
    gt_float4 side = gt_float4_flat(limb->side);
    side = gt_float4_scale(side, length / gt_fmax(gt_float4_length(side), 1e-20F));
    return GT_FLOAT4(-GT_Z(side), 0, GT_X(side), 0);
}

/* How far beyond itself a swinging foot looks for the ground. */
static gt_float4 look_ahead(const gt_locking *l, int index, const gt_limb *limb, gt_float4 ball) {
    if (!((l->locks->grounded & ~l->locks->locked) >> index & 1 && l->dt > GT_SHORTEST_REACH_STEP))
        return GT_FLOAT4_ZERO;
    float height = (float)l->legs->skeleton->height;
    gt_float4 last = gt_axes_point(&l->in, gt_float4_load(&l->locks->feet[index].ground));
    gt_float4 moved = gt_float4_sub(ball, last);
    /* A foot that has just lifted is slow, but will soon overtake the actor. */
    if (l->locks->feet[index].release_seconds > 0) moved = gt_float4_sub(moved, l->in.origin);
    gt_float4 ahead = gt_float4_scale(gt_float4_flat(moved), GROUND_LOOK_AHEAD / (float)l->dt);
    float lead = gt_float4_dot(gt_float4_sub(ball, limb->hip), ahead) /
                 gt_fmax(gt_float4_length(ahead), 1e-20F);
    return gt_float4_clamp_length(
        ahead, gt_fclamp(FARTHEST_FOOTHOLD * height - lead, 0, MAX_GROUND_LOOK_AHEAD * height));
}

/* Casts rays at both ends of a foot that moves, and returns the higher hit. */
static ground_hit probe_both_ends(const gt_locking *l, int index, const gt_limb *limb,
                                  gt_float4 ball) {
    const gt_leg *leg = &l->legs->legs[index];
    float height = (float)l->legs->skeleton->height;
    gt_float4 heel = shifted_foot_point(limb, leg->heel);
    gt_float4 tip = shifted_foot_point(limb, leg->tip);
    gt_float4 margin = along_foot(limb, SHOE_MARGIN * height);
    gt_float4 ahead = look_ahead(l, index, limb, ball);
    if (gt_float4_dot(ahead, margin) < 0)
        heel = gt_float4_add(heel, ahead);
    else
        tip = gt_float4_add(tip, ahead);
    ground_hit back = query_ground(l, gt_float4_sub(heel, margin), ball);
    ground_hit front = query_ground(l, gt_float4_add(tip, margin), ball);
    ground_hit higher = back.found && (!front.found || back.height > front.height) ? back : front;
    higher.spans_edge =
        back.found && front.found && fabsf(back.height - front.height) > LOWEST_RISER * height;
    return higher;
}

/* Whether a foot has just landed at the height of a step that is under neither its ball nor its
 * ankle. Once the actor stands, such a foot would only step back again. */
static bool is_perched(const gt_locking *l, int index, const gt_limb *limb, gt_float4 ball,
                       const ground_hit *hit) {
    float height = (float)l->legs->skeleton->height;
    float level = hit->height - LOWEST_RISER * height;
    gt_float4 behind_ball = gt_float4_sub(ball, along_foot(limb, SHOE_MARGIN * height));
    return hit->spans_edge && l->locks->locked >> index & 1 &&
           l->locks->feet[index].locked_seconds < FOOTHOLD_SECONDS &&
           gt_float4_length(gt_float4_flat(l->in.origin)) >
               WALKING_ACTOR_SPEED * height * l->smoothing_dt &&
           query_ground(l, behind_ball, ball).height < level &&
           query_ground(l, shifted_foot_point(limb, 0), ball).height < level;
}

/* Moves the place where a foot is held towards its toes: onto the step ahead, or off the one
 * behind. */
static void seek_foothold(const gt_locking *l, int index, const gt_limb *limb) {
    gt_lock *lock = &l->locks->feet[index];
    float distance = FOOTHOLD_SPEED * (float)l->legs->skeleton->height * l->smoothing_dt;
    gt_float4 move = gt_axes_vector(&l->out, along_foot(limb, distance));
    for (int i = 0; i < l->legs->legs[index].point_count; i++)
        gt_float4_store(&lock->points[i], gt_float4_add(gt_float4_load(&lock->points[i]), move));
    l->locks->perched |= 1U << index;
}

/* A foot that stands still keeps the point that bears it, however it rolls. */
static ground_hit find_foot_ground(const gt_locking *l, int index, const gt_limb *limb,
                                   gt_float4 ball) {
    bool stands = (l->locks->grounded & l->held & ~l->dragged & ~l->locks->perched) >> index & 1;
    l->locks->perched &= ~(1U << index);
    if (!l->ground) return (ground_hit){ball, GT_FLOAT4_ZERO, 0, false, false};
    if (!stands) {
        ground_hit hit = probe_both_ends(l, index, limb, ball);
        if (is_perched(l, index, limb, ball, &hit)) seek_foothold(l, index, limb);
        return hit;
    }
    gt_float4 probe = gt_axes_point(&l->in, gt_float4_load(&l->locks->feet[index].probe));
    return query_ground(l, gt_float4_flat(probe), ball);
}

/* The least rise that keeps both ends of a foot out of a step that it is still rising to. A foot
 * that stood right at the riser gets there before its spring does. */
static float rise_over_edge(const gt_locking *l, int index, const gt_limb *limb,
                            const ground_hit *hit) {
    const gt_leg *leg = &l->legs->legs[index];
    float lack = hit->height - l->locks->feet[index].rise;
    float least = -INFINITY;
    if (!hit->found || (l->held | ~l->locks->grounded) >> index & 1 ||
        !(lack > LOWEST_RISER * (float)l->legs->skeleton->height))
        return least;
    for (int end = 0; end < 2; end++) {
        int point = end ? leg->tip : leg->heel;
        gt_float4 position = gt_float4_add(gt_limb_rotated_point(limb, point), limb->shift);
        ground_hit under = query_ground(l, gt_float4_flat(position), gt_float4_flat(position));
        if (under.found)
            least = gt_fmax(least, under.height - (GT_Y(position) - leg->points[point].floor));
    }
    return gt_fmin(least, hit->height);
}

/* From 1 for an actor on the ground, to 0 for one that the host moves through it or over it. */
static float actor_groundedness(const gt_locking *l, const ground_hit *hits) {
    float lowest = INFINITY;
    float highest = -INFINITY;
    for (int i = 0; i < l->legs->count; i++) {
        if (!hits[i].found) continue;
        lowest = gt_fmin(lowest, hits[i].height);
        highest = gt_fmax(highest, hits[i].height);
    }
    float reach = (float)l->legs->options.max_step;
    if (lowest > BURIED_ACTOR_DEPTH * reach && lowest < INFINITY) {
        /* Both feet may be on a step that the actor has yet to reach, or has just left. */
        ground_hit under = query_ground(l, GT_FLOAT4_ZERO, GT_FLOAT4_ZERO);
        if (under.found) lowest = gt_fmin(lowest, under.height);
    }
    float off = gt_fmax(lowest / BURIED_ACTOR_DEPTH, -highest / AIRBORNE_ACTOR_HEIGHT) / reach;
    return gt_fclamp(2 - off, 0, 1);
}

/* Moves a foot's rise and lean towards those of its ground, and returns the lean. */
static gt_float4 settle_on_ground(const gt_locking *l, int index, gt_float4 ball,
                                  const ground_hit *hit, float least_rise, float weight) {
    gait_locks *locks = l->locks;
    gt_lock *lock = &locks->feet[index];
    uint32_t bit = 1U << index;
    gt_float4 lean = gt_float4_scale(hit->lean, weight);
    float rise = lock->rise;
    if (hit->found && locks->grounded & bit) {
        /* Where the ground would be if it had kept its slope since the last pose. */
        gt_float4 last = gt_axes_point(&l->in, gt_float4_load(&lock->ground));
        rise = GT_Y(last) + plane_rise(lean, gt_float4_sub(ball, last));
    }
    float target = hit->height * weight;
    float rate = target > rise ? FOOT_ASCENT_RATE : FOOT_DESCENT_RATE;
    rise = gt_spring_towards(rise, &lock->rise_velocity, target, rate, l->smoothing_dt);
    if (weight == 1) rise = gt_fmax(rise, least_rise);
    gt_float4 old_lean = gt_float4_clamp_length(
        gt_float4_flat(gt_axes_vector(&l->in, gt_float4_load(&lock->lean))), STEEPEST_GROUND);
    lean = gt_float4_add_scaled(lean, gt_float4_sub(old_lean, lean),
                                gt_decay(l->smoothing_dt / LEAN_SECONDS));
    bool fitted = fabsf(rise) > SETTLED_FIT * (float)l->legs->skeleton->height ||
                  gt_float4_dot(lean, lean) > SETTLED_FIT * SETTLED_FIT;
    if (!fitted) lock->rise_velocity = 0;
    lock->rise = fitted ? rise : 0;
    gt_float4_store(&lock->lean, fitted ? gt_axes_vector(&l->out, lean) : GT_FLOAT4_ZERO);
    gt_float4_store(&lock->ground,
                    gt_float4_add_scaled(gt_axes_vector(&l->out, ball), l->out.y, lock->rise));
    gt_float4_store(&lock->probe, gt_axes_vector(&l->out, hit->probe));
    locks->grounded = hit->found ? locks->grounded | bit : locks->grounded & ~bit;
    locks->fitted = fitted ? locks->fitted | bit : locks->fitted & ~bit;
    return lean;
}

/* Tilts a foot about its ball, which stays as far from the slope as it was from level ground.
 * Returns the rise of the pelvis at which the leg would keep its length. */
static float lay_on_ground(const gt_leg *leg, gt_limb *limb, gt_float4 ball, gt_float4 lean,
                           float rise) {
    float up = normal_height(lean);
    gt_float4 moved = GT_FLOAT4(0, rise + GT_Y(ball) * (1 / up - 1), 0, 0);
    gt_float4 ankle = gt_float4_add(limb->points[0], limb->shift);
    if (leg->kind != GT_LEG_FOOTLESS) {
        gt_float4 tilt = gt_quat4_unit(GT_FLOAT4(GT_Z(lean), 0, -GT_X(lean), 1 + up));
        gt_float4 arm = gt_float4_sub(ankle, ball);
        limb->rotation = gt_quat4_mul(tilt, limb->rotation);
        moved = gt_float4_add(moved, gt_float4_sub(gt_quat4_apply(tilt, arm), arm));
    }
    limb->shift = gt_float4_add(limb->shift, moved);
    gt_float4 to_hip = gt_float4_sub(limb->hip, ankle);
    float height = gt_fmax(GT_Y(to_hip), 0.5F * gt_float4_length(to_hip));
    return GT_Y(moved) + (height > 0 ? gt_float4_dot(gt_float4_flat(moved), to_hip) / height : 0);
}

/* The pelvis springs towards the actor's level, so only the actor lifts the body, and it is never
 * above the `lowest` foot's rise. An actor that pops up or down a step leaves it where it was. */
static float settle_pelvis(const gt_locking *l, float lowest, gt_float4 lean, bool grounded) {
    gait_locks *locks = l->locks;
    float before = locks->rise;
    float fall = GT_Y(l->in.origin); /* The actor's, since the last pose. */
    float by_slope = plane_rise(lean, l->in.origin);
    if (grounded) before += fall - gt_fclamp(by_slope, gt_fmin(fall, 0), gt_fmax(fall, 0));
    float rise =
        gt_spring_towards(before, &locks->rise_velocity, 0, PELVIS_SPRING_RATE, l->smoothing_dt);
    if (!(rise <= lowest)) {
        rise = lowest;
        if (l->smoothing_dt > GT_SHORTEST_REACH_STEP)
            locks->rise_velocity =
                gt_fmax(gt_fmin((rise - before) / l->smoothing_dt, locks->rise_velocity), 0);
    }
    bool settled = !(fabsf(rise) > SETTLED_FIT * (float)l->legs->skeleton->height);
    if (settled) locks->rise_velocity = 0;
    locks->rise = settled ? 0 : rise;
    return locks->rise;
}

float gt_fit_to_ground(const gt_locking *l, gt_stance *stance) {
    const gait_legs *legs = l->legs;
    ground_hit hits[GAIT_MAX_LEGS];
    gt_float4 balls[GAIT_MAX_LEGS];
    for (int i = 0; i < legs->count; i++) {
        const gt_limb *limb = &stance->limbs[i];
        balls[i] = gt_float4_add(gt_limb_rotated_point(limb, legs->legs[i].ball), limb->shift);
        hits[i] = find_foot_ground(l, i, limb, gt_float4_flat(balls[i]));
    }
    float weight = actor_groundedness(l, hits);
    uint32_t was_grounded = l->locks->grounded;
    float lowest = INFINITY;
    gt_float4 mean_lean = GT_FLOAT4_ZERO;
    for (int i = 0; i < legs->count; i++) {
        float least = rise_over_edge(l, i, &stance->limbs[i], &hits[i]);
        gt_float4 lean = settle_on_ground(l, i, gt_float4_flat(balls[i]), &hits[i], least, weight);
        float rise = l->locks->feet[i].rise;
        if (l->locks->fitted >> i & 1)
            rise = lay_on_ground(&legs->legs[i], &stance->limbs[i], balls[i], lean, rise);
        lowest = gt_fmin(rise, lowest);
        mean_lean = gt_float4_add_scaled(mean_lean, lean, 1 / (float)legs->count);
    }
    return settle_pelvis(l, lowest, mean_lean, (was_grounded & l->locks->grounded) != 0);
}
