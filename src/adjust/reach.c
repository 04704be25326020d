/* Soft reach: see reach.h. Everything here is in the character's space. */
#include "adjust/reach.h"

#include "adjust/spring.h"
#include "core/checks.h"

/* The hips use this fraction of max_drop. A warp and a lock may each take as much, and a sink of
 * more than about 0.025 heights reads as a crouch. */
static const float HIPS_DROP_FRACTION = 0.25F;
/* The hips make up this fraction of the length that a leg lacks, and the heel the rest. */
static const float HIPS_SHARE_OF_LACK = 0.6F;
static const float HIPS_SPRING_RATE = 22; /* Per second. */
/* A drop or a shift below this fraction of the character's height has ended. */
static const float SETTLED_DROP = 1e-4F;
/* The hips ignore a lack of less than this fraction of it. */
static const float SLIGHT_LACK = 0.002F;

/* A leg takes up at most this fraction of the length that it has left, so it never locks. */
static const float MAX_EXTENSION = 0.5F;

/* When a leg is still too short by up to this many character heights, its foot peels off the
 * ground. Only beyond that is it dragged. It peels by no more than the clip has raised its ankle,
 * because a flat foot bears the body, which would float. */
static const float PEELING_LACK = 0.018F;

/* The most that a flat foot's heel is lifted, in radians. */
static const float MAX_HEEL_LIFT = 0.7F;

/* In flexion per second squared: 2,300 degrees of a knee. A walk's own sharpest is about three
 * times that. */
static const float KNEE_ACCELERATION = 20;
/* Per second: of the spring with which it then catches up. */
static const float KNEE_SPRING_RATE = 18;
/* Under a limit on its whole acceleration, a knee lags by at most this flexion, or about 10
 * degrees, and closes the last of a lag at this rate per second. It plans to brake with this
 * fraction of the limit, and keeps the rest for surprises. */
static const float MAX_KNEE_LAG = 0.08F;
static const float KNEE_CLOSING_RATE = 30;
static const float KNEE_BRAKING_FRACTION = 0.75F;
static const float MAX_KNEE_VELOCITY = 1e3F;
static const float SETTLED_FLEXION = 1e-4F;
/* Near a full fold, a small lag in flexion is a great one in length. So a leg keeps this fraction
 * of the span that its foot asks for. */
static const float SHORTEST_LAGGING_SPAN = 0.75F;

/* How far a lagging knee may push a planted foot into the ground, and how far it raises the foot
 * before it draws it towards the hip, in character heights. */
static const float MAX_FOOT_SINK = 0.004F;
static const float MAX_FOOT_FLOAT = 0.012F;
/* A knee that its limit keeps too straight pushes it further, as an abrupt landing would. */
static const float SINK_PER_KNEE_LAG = 0.15F;

/* A lagging knee keeps a swinging foot farther out from under its hip by up to this fraction. */
static const float MAX_SWING_EXTENSION = 0.3F;

/* How far a leg of one bone may move its foot up or down to follow it, in character heights. */
static const float MAX_STIFF_LEG_RISE = 0.01F;

/* A foot's height can stand in for its leg's length only while the leg points down. This is the
 * cosine of its angle to the vertical where that ends. It holds fully from twice this. */
static const float SPRAWLED_LEG_COSINE = 0.3F;

/* A foot makes its whole shift until it has risen by this fraction of its hip's height. */
static const float LOW_SWING_HEIGHT = 0.25F;

static inline float reach_height(const gt_stance *stance) {
    return (float)stance->legs->skeleton->height;
}

static inline float max_hips_drop(const gt_stance *stance) {
    const gait_legs *legs = stance->legs;
    return legs->pelvis == GAIT_NONE ? 0 : HIPS_DROP_FRACTION * (float)legs->options.max_drop;
}

/* A leg's lengths, as its solver measures them. */
typedef struct leg_lengths {
    float full, animated;
    float easy; /* Up to this, the leg follows its foot exactly. */
    float room; /* It approaches this much more asymptotically. */
} leg_lengths;

static inline leg_lengths measure_lengths(const gt_stance *stance, const gt_limb *limb) {
    leg_lengths lengths = {limb->length * limb->scale, limb->span * limb->scale, 0, 0};
    lengths.easy =
        gt_fmax(lengths.animated, (1 - (float)stance->legs->options.softness) * lengths.full);
    lengths.easy = gt_fmin(lengths.easy, lengths.animated + stance->straightening *
                                                                (lengths.full - lengths.animated));
    lengths.room = MAX_EXTENSION * gt_fmax(lengths.full - lengths.easy, 0);
    return lengths;
}

static inline bool limb_has_knee(const gt_leg *leg, const gt_limb *limb) {
    return leg->bone_count > 1 && limb->span * limb->scale > 0;
}

/* The vector from the hip to the shifted ankle. */
static inline gt_float4 shifted_leg(const gt_limb *limb) {
    return gt_float4_add(gt_float4_sub(limb->points[0], limb->hip), limb->shift);
}

/* Rolling a foot forward on its ball. */
typedef struct heel_lever {
    gt_float4 axis;
    gt_float4 arm; /* From the ball to the ankle. */
    float gain;    /* The length that the leg is spared, per radian. */
    float most;    /* In radians. */
} heel_lever;

/* Only a foot with a toe joint can roll, and only one that trails should. */
static heel_lever find_heel_lever(const gt_leg *leg, const gt_limb *limb, gt_float4 to_ankle,
                                  float distance) {
    heel_lever lever = {.most = 0};
    if (leg->toe == GAIT_NONE) return lever;
    lever.axis = gt_quat4_apply(limb->rotation, limb->side);
    lever.axis = gt_float4_scale(lever.axis, 1 / gt_float4_length(lever.axis));
    lever.arm =
        gt_quat4_apply(limb->rotation, gt_float4_sub(limb->points[0], limb->points[leg->ball]));
    gt_float4 tangent = gt_float4_cross(lever.axis, lever.arm);
    gt_float4 ahead = GT_FLOAT4(-GT_Z(lever.axis), 0, GT_X(lever.axis), 0);
    float trailing = gt_fclamp(1 - 5 * gt_float4_dot(to_ankle, ahead) / distance, 0, 1);
    float flatness = gt_fclamp(GT_Y(tangent) / gt_float4_length(lever.arm), 0, 1);
    lever.gain = -gt_float4_dot(tangent, to_ankle) / distance;
    if (lever.gain > 0) lever.most = MAX_HEEL_LIFT * trailing * flatness * flatness;
    return lever;
}

float gt_reach_swing_fraction(const gt_stance *stance, int index) {
    const gt_limb *limb = &stance->limbs[index];
    float floor = stance->legs->legs[index].points[0].floor;
    float ankle = GT_Y(limb->points[0]) - floor;
    float hip = GT_Y(limb->hip) - floor;
    /* A sprawled foot is never near its hip, and one with no leg has none. */
    if (ankle <= LOW_SWING_HEIGHT * hip || stance->legs->sprawl > 0 || !(limb->length * hip > 0))
        return 1;
    float depth = gt_fraction_between(ankle, hip, LOW_SWING_HEIGHT * hip);
    return depth * depth * (3 - 2 * depth);
}

/* A leg of one bone swings on an arc, so it can follow only a shift that keeps its height. */
static bool limit_stiff_leg(const gt_stance *stance, gt_limb *limb) {
    gt_float4 leg = shifted_leg(limb);
    gt_float4 animated = gt_float4_sub(limb->points[0], limb->hip);
    float length = gt_float4_length(animated);
    float lengthening = fabsf(gt_float4_length(leg) - length);
    /* A shift that passes under the hip may end at the same length. It is judged by its nearest
     * point too, or the leg would flip across. */
    float squared = gt_float4_dot(limb->shift, limb->shift);
    float along = -gt_float4_dot(animated, limb->shift);
    if (along > 0 && along < squared) {
        gt_float4 nearest = gt_float4_add_scaled(animated, limb->shift, along / squared);
        lengthening = gt_fmax(lengthening, length - gt_float4_length(nearest));
    }
    float most = MAX_STIFF_LEG_RISE * reach_height(stance);
    if (!(lengthening > most)) return false;
    limb->shift = gt_float4_scale(limb->shift, most / lengthening);
    return true;
}

bool gt_reach_limit(gt_stance *stance, int index) {
    const gt_leg *leg = &stance->legs->legs[index];
    gt_limb *limb = &stance->limbs[index];
    if (leg->bone_count == 1) return limit_stiff_leg(stance, limb);
    if (!limb_has_knee(leg, limb)) return false;
    leg_lengths lengths = measure_lengths(stance, limb);
    gt_float4 to_ankle = shifted_leg(limb);
    float squared = gt_float4_dot(to_ankle, to_ankle);
    if (squared <= lengths.easy * lengths.easy) return false;
    float distance = sqrtf(squared);
    heel_lever lever = find_heel_lever(leg, limb, to_ankle, distance);
    float most = lengths.easy + lengths.room + max_hips_drop(stance) + lever.gain * lever.most;
    float ankle_rise = GT_Y(limb->points[0]) - leg->points[0].floor;
    most += gt_fclamp(ankle_rise, 0, PEELING_LACK * reach_height(stance));
    limb->lack = gt_fmin(distance, most) - lengths.easy;
    if (distance <= most) return false;
    /* The fraction of the shift at which the leg has that length. */
    gt_float4 animated = gt_float4_sub(limb->points[0], limb->hip);
    float a = gt_float4_dot(limb->shift, limb->shift);
    float b = gt_float4_dot(animated, limb->shift);
    float c = gt_float4_dot(animated, animated) - most * most;
    float fraction = (sqrtf(gt_fmax(b * b - a * c, 0)) - b) / a;
    limb->shift = gt_float4_scale(limb->shift, gt_fclamp(fraction, 0, 1));
    return true;
}

void gt_reach_sink(gt_stance *stance, gt_hips *hips, float dt) {
    float lack = 0;
    for (int i = 0; i < stance->legs->count; i++)
        lack = gt_fmax(stance->limbs[i].lack * stance->limbs[i].grip, lack);
    float most = max_hips_drop(stance);
    float settled = SETTLED_DROP * reach_height(stance);
    float wanted =
        gt_fclamp(HIPS_SHARE_OF_LACK * (lack - SLIGHT_LACK * reach_height(stance)), 0, most);
    if (wanted == 0 && hips->drop == 0) {
        hips->velocity = 0;
        return;
    }
    hips->drop = gt_fclamp(
        gt_spring_towards(hips->drop, &hips->velocity, wanted, HIPS_SPRING_RATE, dt), 0, most);
    if (wanted < settled && hips->drop < settled) *hips = (gt_hips){0, 0};
}

/* A foot that trails in the air does not hold its knee straight, but is drawn up by it. */
static inline float knee_offset_to_follow(float exact, bool swings) {
    return swings ? gt_fmax(exact, 0) : exact;
}

/* Follows the offset that exact inverse kinematics asks for, while that needs little acceleration
 * or only cancels the animation's own. The rest is inertialized: it becomes a lag, which dies away
 * on a spring. */
static void follow_flexion(gt_knee *knee, float animated, float exact, const gt_bending *bending) {
    float dt = bending->dt;
    if (dt < GT_SHORTEST_REACH_STEP) return;
    float rate = 1 / dt;
    float animated_velocity = knee->animated > 0 ? (animated - knee->animated) * rate : 0;
    animated_velocity = gt_fclamp(animated_velocity, -MAX_KNEE_VELOCITY, MAX_KNEE_VELOCITY);
    float cancelling = knee->animated > 0 ? knee->animated_velocity - animated_velocity : 0;
    knee->animated = gt_fclamp(animated, SETTLED_FLEXION, 1);
    knee->animated_velocity = animated_velocity;
    float most = KNEE_ACCELERATION * dt;
    /* Both are taken as the foot is now, so that the jump at a lift or a plant is all lag. */
    float before = knee_offset_to_follow(knee->exact, bending->swings);
    float wanted = knee_offset_to_follow(exact, bending->swings);
    float wanted_velocity = (wanted - before) * rate;
    float change = gt_fclamp(wanted_velocity - knee->wanted_velocity, gt_fmin(cancelling, 0) - most,
                             gt_fmax(cancelling, 0) + most);
    float lag_velocity = knee->velocity + change - wanted_velocity;
    float lag = gt_spring_towards(knee->offset - before, &lag_velocity, 0, KNEE_SPRING_RATE, dt);
    knee->offset = gt_fclamp(wanted + lag, -1, 1);
    knee->velocity =
        gt_fclamp(wanted_velocity + lag_velocity, -MAX_KNEE_VELOCITY, MAX_KNEE_VELOCITY);
    knee->wanted_velocity = gt_fclamp(wanted_velocity, -MAX_KNEE_VELOCITY, MAX_KNEE_VELOCITY);
    knee->exact = gt_fclamp(exact, -1, 1);
    if (fabsf(knee->offset) + fabsf(exact) + fabsf(knee->velocity) * dt < SETTLED_FLEXION) {
        knee->offset = 0;
        knee->velocity = 0;
        knee->exact = 0;
        knee->wanted_velocity = 0;
    }
}

/* Returns a flexion that follows `asked` with a limited acceleration. It brakes in time to meet
 * that, and to stop short of a straight leg, by the square root law of time-optimal control. A
 * clamped spring would ring. */
static float limit_flexion(gt_knee *knee, float asked, float straightest,
                           const gt_bending *bending) {
    float dt = bending->dt;
    if (dt < GT_SHORTEST_REACH_STEP) return asked + knee->lag;
    if (bending->most_acceleration == 0 && knee->lag == 0) {
        knee->known_poses = 0;
        return asked;
    }
    float velocity = gt_fclamp((asked - knee->asked) / dt, -MAX_KNEE_VELOCITY, MAX_KNEE_VELOCITY);
    if (knee->known_poses == 2) {
        float most = gt_fmax(bending->most_acceleration, KNEE_ACCELERATION);
        float size = fabsf(knee->lag);
        float closing = gt_fmin(sqrtf(most * size), size * gt_fmin(KNEE_CLOSING_RATE, 1 / dt));
        float wanted = -copysignf(closing, knee->lag);
        if (bending->most_acceleration > 0) {
            float room = gt_fmax(knee->asked + knee->lag - straightest, 0);
            float fastest = gt_fmin(sqrtf(2 * KNEE_BRAKING_FRACTION * most * room), room / dt);
            float drift = knee->lag_velocity + knee->asked_velocity - velocity;
            wanted = gt_fclamp(gt_fmax(wanted, -fastest - velocity), drift - most * dt,
                               drift + most * dt);
        }
        knee->lag_velocity = gt_fclamp(wanted, -MAX_KNEE_VELOCITY, MAX_KNEE_VELOCITY);
        knee->lag = gt_fclamp(knee->lag + knee->lag_velocity * dt, -MAX_KNEE_LAG, MAX_KNEE_LAG);
        if (fabsf(knee->lag) < SETTLED_FLEXION) knee->lag = 0;
    } else {
        knee->known_poses++;
        knee->lag_velocity = 0;
    }
    knee->asked = asked;
    knee->asked_velocity = velocity;
    return gt_fclamp(asked + knee->lag, 0, 1);
}

/* Rolls the foot so that its leg is `lack` shorter, as far as it can. Returns the ankle's move. */
static gt_float4 lift_heel(const gt_leg *leg, gt_limb *limb, gt_float4 to_ankle, float distance,
                           float lack) {
    heel_lever lever = find_heel_lever(leg, limb, to_ankle, distance);
    if (!(lever.most > 0)) return GT_FLOAT4_ZERO;
    limb->heel_lift = 0.5F * gt_fmin(lack / lever.gain, lever.most);
    gt_float4 roll = gt_quat4_unit(gt_quat4_make(gt_float4_scale(lever.axis, limb->heel_lift), 1));
    gt_float4 moved = gt_float4_sub(gt_quat4_apply(roll, lever.arm), lever.arm);
    limb->rotation = gt_quat4_mul(roll, limb->rotation);
    limb->shift = gt_float4_add(limb->shift, moved);
    return moved;
}

/* Returns the leg's span for this pose. A step bends the knee along a smooth curve, rather than
 * raising the foot along one, which would jerk a straight knee. */
static float choose_span(const leg_lengths *lengths, float soft, gt_knee *knee,
                         const gt_bending *bending, float *stepping_span) {
    float animated = gt_leg_flexion(lengths->animated, lengths->full);
    follow_flexion(knee, animated, gt_leg_flexion(soft, lengths->full) - animated, bending);
    float straightest = gt_leg_flexion(lengths->easy + lengths->room, lengths->full);
    /* An offset that went on growing past the limit would come back through it at full speed. */
    if (animated + knee->offset < straightest) {
        knee->offset = straightest - animated;
        knee->velocity = gt_fmax(knee->velocity, knee->wanted_velocity);
    }
    float flexion = gt_fclamp(animated + knee->offset, straightest, 1);
    float lifted = 0;
    if (bending->lift > 0) {
        float span = lengths->full * gt_leg_flexion(flexion, 1);
        float peak = gt_leg_flexion(gt_fmax(span - bending->lift, 0), lengths->full);
        flexion += (peak - flexion) * bending->lift_fraction;
        lifted = span - lengths->full * gt_leg_flexion(flexion, 1);
    }
    flexion = limit_flexion(knee, flexion, straightest, bending);
    *stepping_span =
        gt_fmax(lengths->full * gt_leg_flexion(flexion, 1), SHORTEST_LAGGING_SPAN * soft);
    return *stepping_span + lifted;
}

/* Moves a swinging foot outwards, so that its leg has the span that its knee asks for. Otherwise a
 * foot that may go no lower would bend the knee at once as it is released. */
static void extend_swing(gt_limb *limb, gt_float4 to_ankle, float span) {
    gt_float4 flat = gt_float4_flat(to_ankle);
    float squared = gt_float4_dot(flat, flat);
    if (!isnormal(squared)) return;
    float ratio = sqrtf(gt_fmax(span * span - GT_Y(to_ankle) * GT_Y(to_ankle), 0) / squared);
    limb->shift =
        gt_float4_add_scaled(limb->shift, flat, gt_fclamp(ratio - 1, 0, MAX_SWING_EXTENSION));
}

/* A leg that would not change visibly is not solved at all. */
static bool is_left_as_animated(const gt_stance *stance, const gt_limb *limb, const gt_knee *knee,
                                const gt_bending *bending) {
    float least = SETTLED_DROP * reach_height(stance);
    return gt_float4_dot(limb->shift, limb->shift) < least * least && bending->drop == 0 &&
           bending->lift == 0 && bending->most_acceleration == 0 && gt_knee_is_settled(knee) &&
           fabsf(GT_Y(limb->rotation)) < SETTLED_FLEXION;
}

void gt_reach_bend(gt_stance *stance, int index, gt_knee *knee, const gt_bending *bending) {
    const gt_leg *leg = &stance->legs->legs[index];
    gt_limb *limb = &stance->limbs[index];
    float rise = bending->lift * bending->lift_fraction;
    if (is_left_as_animated(stance, limb, knee, bending)) {
        limb->shift = GT_FLOAT4_ZERO;
        limb->rotation = GT_QUAT4_IDENTITY;
        limb->reach = limb->span;
        knee->animated = 0;
        knee->known_poses = 0;
        return;
    }
    gt_float4 to_ankle = gt_float4_add(shifted_leg(limb), GT_FLOAT4(0, bending->drop, 0, 0));
    float distance = gt_float4_length(to_ankle);
    limb->reach = limb->length;
    if (limb_has_knee(leg, limb) && distance > 0) {
        leg_lengths lengths = measure_lengths(stance, limb);
        float beyond = distance - lengths.easy;
        float soft =
            beyond > 0 ? lengths.easy + lengths.room * beyond / (lengths.room + beyond) : distance;
        float stepping_span;
        float span = choose_span(&lengths, soft, knee, bending, &stepping_span);
        float upright = gt_fclamp(-GT_Y(to_ankle) / (SPRAWLED_LEG_COSINE * distance) - 1, 0, 1);
        if (distance - span > SETTLED_DROP * lengths.full)
            to_ankle =
                gt_float4_add(to_ankle, lift_heel(leg, limb, to_ankle, distance, distance - span));
        gt_float4 flat = gt_float4_flat(to_ankle);
        float depth = sqrtf(gt_fmax(stepping_span * stepping_span - gt_float4_dot(flat, flat), 0));
        float clearance = gt_fmax(GT_Y(limb->points[leg->ball]) - leg->ball_height, 0);
        float sink = MAX_FOOT_SINK + SINK_PER_KNEE_LAG * gt_fmax(-knee->lag, 0);
        float lowest = -sink * reach_height(stance) - 0.1F * clearance - bending->spare_height;
        float highest = MAX_FOOT_FLOAT * reach_height(stance) + span - stepping_span;
        rise += (gt_fclamp(-depth - GT_Y(to_ankle), lowest, highest) - rise) * upright;
        to_ankle = gt_float4_add(to_ankle, GT_FLOAT4(0, rise, 0, 0));
        float excess = 1 - stepping_span / gt_float4_length(to_ankle);
        if (excess > 0) limb->shift = gt_float4_add_scaled(limb->shift, to_ankle, -excess);
        if (excess < 0 && bending->swings && !bending->is_pinned)
            extend_swing(limb, to_ankle, stepping_span);
        limb->reach = (lengths.easy + lengths.room) / limb->scale;
    }
    limb->shift = gt_float4_add(limb->shift, GT_FLOAT4(0, rise, 0, 0));
}

bool gt_hips_are_valid(const gt_hips *hips) {
    return gt_is_moderate(hips->drop) && hips->drop >= 0 && gt_is_moderate(hips->velocity);
}

bool gt_knee_is_valid(const gt_knee *knee) {
    return fabsf(knee->offset) <= 1 && fabsf(knee->exact) <= 1 &&
           fabsf(knee->wanted_velocity) <= MAX_KNEE_VELOCITY &&
           fabsf(knee->velocity) <= MAX_KNEE_VELOCITY && gt_in_range(knee->animated, 0, 1) &&
           fabsf(knee->animated_velocity) <= MAX_KNEE_VELOCITY && gt_in_range(knee->asked, 0, 1) &&
           fabsf(knee->asked_velocity) <= MAX_KNEE_VELOCITY && fabsf(knee->lag) <= MAX_KNEE_LAG &&
           fabsf(knee->lag_velocity) <= MAX_KNEE_VELOCITY && gt_in_range(knee->known_poses, 0, 2);
}
