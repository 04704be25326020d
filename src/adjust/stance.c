/* The leg solver: reads legs from a pose, lowers the pelvis, and bends each leg to its target. See
 * stance.h. */
#include "adjust/stance.h"

/* Reading legs from a pose. Only the joints of their own chains are touched. */

bool gt_stance_begin(gt_stance *stance, const gait_legs *legs, gait_pose *pose) {
    stance->legs = legs;
    stance->pose = pose;
    stance->read = 0;
    stance->straightening = 1;
    return gt_joint_space_of(pose, legs->pelvis, &stance->pelvis);
}

static inline gt_frame frame_below(const gt_frame *parent, const gt_frame *local) {
    return (gt_frame){gt_frame_point(parent, local->origin),
                      gt_quat4_mul(parent->rotation, gt_mirrored(local->rotation, parent->scale)),
                      gt_float4_mul(parent->scale, local->scale)};
}

/* Walks down a leg's path, and returns the frame of its last joint. */
static gt_frame walk_leg_path(const gt_leg *leg, const gait_pose *pose, gt_limb *limb) {
    gt_frame frame = GT_FRAME_IDENTITY;
    for (int i = 0, bone = 0; i < leg->path_count; i++) {
        gt_frame local = gt_frame_get(pose, leg->path[i]);
        limb->parents[bone] = frame;
        frame = i ? frame_below(&frame, &local) : local;
        if (bone < leg->bone_count && leg->path[i] == leg->joints[bone])
            limb->positions[bone++] = frame.origin;
    }
    return frame;
}

static gt_float4 point_in_foot(const gt_leg *leg, const gait_pose *pose,
                               const gt_foot_point *point) {
    int joint = point->joint;
    bool is_joint = point->is_joint && joint != leg->foot;
    gt_float4 position =
        is_joint ? gt_frame_get(pose, joint).origin : gt_float4_from(point->position);
    if (is_joint) joint = gt_joint_parent(pose->skeleton, joint);
    for (; joint != leg->foot; joint = gt_joint_parent(pose->skeleton, joint)) {
        gt_frame local = gt_frame_get(pose, joint);
        position = gt_frame_point(&local, position);
    }
    return position;
}

gt_limb *gt_stance_read(gt_stance *stance, int index) {
    const gt_leg *leg = &stance->legs->legs[index];
    gt_limb *limb = &stance->limbs[index];
    gt_frame last = walk_leg_path(leg, stance->pose, limb);
    gt_axes foot = gt_frame_axes(&last);
    foot = leg->kind == GT_LEG_DETACHED ? gt_joint_axes(stance->pose, leg->foot)
                                        : gt_axes_mul(&stance->pelvis.out, &foot);
    limb->points[0] = foot.origin;
    for (int i = leg->points[0].is_joint; i < leg->point_count; i++)
        limb->points[i] = gt_axes_point(&foot, point_in_foot(leg, stance->pose, &leg->points[i]));
    limb->side = gt_axes_vector(&foot, gt_float4_from(leg->side));
    gt_float4 *positions = limb->positions;
    positions[leg->bone_count] = leg->kind == GT_LEG_JOINED
                                     ? last.origin
                                     : gt_axes_point(&stance->pelvis.in, limb->points[0]);
    float length = 0;
    for (int i = 0; i < leg->bone_count; i++) {
        limb->bones[i] = gt_float4_distance(positions[i], positions[i + 1]);
        length += limb->bones[i];
    }
    limb->length = length;
    limb->span = gt_float4_distance(positions[0], positions[leg->bone_count]);
    limb->shift = GT_FLOAT4_ZERO;
    limb->rotation = GT_QUAT4_IDENTITY;
    limb->grip = 1;
    limb->target_pull = 0;
    limb->hip = gt_axes_point(&stance->pelvis.out, positions[0]);
    limb->scale = limb->span > 0 ? gt_float4_distance(limb->hip, limb->points[0]) / limb->span : 0;
    limb->lack = 0;
    limb->heel_lift = 0;
    stance->read |= 1U << index;
    return limb;
}

/* Bending one leg, by analytic inverse kinematics. From the lowest knee up, each knee sets the
 * distance from the joint above it to the leg's end, and then the hip aims the whole leg. With
 * two bones that is the usual two-bone IK. With more, every knee bends in proportion, so an
 * animal's leg keeps its shape. */

/* The sine of 15 degrees. A knee that is bent more shows its own plane of bending. A straighter
 * one is guided by the axis that it bends about in the clips, or noise would send it sideways or
 * backward. */
static const float NEARLY_STRAIGHT_SINE = 0.26F;
static const float KNEE_AXIS_GAIN =
    8; /* How quickly that axis takes over as a straight knee is bent. */
static const float KNEE_TWIST = 0.5F; /* The fraction of its foot's twist that a knee follows. */
/* The shortest that a leg is made, as a fraction of its animated span. */
static const float SHORTEST_LEG_SPAN = 0.1F;

/* Rotates a joint by a quaternion in the pelvis's space, which need not be normalized. */
static inline void rotate_leg_joint(gait_pose *pose, int joint, const gt_frame *parent,
                                    gt_float4 rotation) {
    rotation = gt_quat4_apply(gt_quat4_inverse(parent->rotation), rotation);
    gt_joint_rotate(pose, joint, gt_mirrored(rotation, parent->scale));
}

/* The shortest rotation between two vectors of the same length. The quaternion is not
 * normalized: its length is up to 2. */
static inline gt_float4 shortest_arc(gt_float4 from, gt_float4 to, float length) {
    from = gt_float4_scale(from, 1 / (length * length));
    return gt_quat4_make(gt_float4_cross(from, to), 1 + gt_float4_dot(from, to));
}

/* Returns the lower part of a leg, rotated so that its end is `span` from the start of the upper
 * bone. */
static gt_float4 bend_knee(const gt_leg *leg, const gt_limb *limb, int knee, gt_float4 lower,
                           float lower_length, float span) {
    float bone = limb->bones[knee - 1];
    gt_float4 along =
        gt_float4_scale(gt_float4_sub(limb->positions[knee], limb->positions[knee - 1]), 1 / bone);
    /* By the law of cosines: how far the lower part extends along the upper bone, and how far
     * out from that line. */
    float on = (span * span - bone * bone - lower_length * lower_length) * (0.5F / bone);
    on = gt_fclamp(on, -lower_length, lower_length);
    float wanted = sqrtf((lower_length - on) * (lower_length + on));
    /* The plane is the animated one. Bending the knees below may have carried the end across it. */
    gt_float4 out = gt_float4_sub(limb->positions[leg->bone_count], limb->positions[knee]);
    out = gt_float4_add_scaled(out, along, -gt_float4_dot(out, along));
    float now = gt_float4_length(out);
    float nearly_straight = NEARLY_STRAIGHT_SINE * lower_length;
    if (now < nearly_straight && wanted > now) {
        const gt_frame *parent = &limb->parents[knee];
        gt_float4 axis = gt_quat4_apply(
            parent->rotation, gt_mirrored(gt_float4_from(leg->axes[knee]), parent->scale));
        out = gt_float4_add_scaled(out, gt_float4_cross(axis, along),
                                   KNEE_AXIS_GAIN * (wanted - now) * (1 - now / nearly_straight));
        now = gt_float4_length(out);
    }
    return now > 0 ? gt_float4_add_scaled(gt_float4_scale(along, on), out, wanted / now) : lower;
}

/* How quickly straight joints join in as a leg folds. See span_of_part. */
static const float FOLDING_GAIN = 3;
static const float LEAST_FOLDING = 1e-4F;

/* The span of the lower part of a leg, when the whole is to have `span`. Joints share a change by
 * how bent they are, since a straight one would bend far for little gain, and to either side. In a
 * deep fold they come to share it by their bones' lengths, or one of them would close up. */
static float span_of_part(const gt_limb *limb, float span, float animated, float straight) {
    float change = span - limb->span;
    float fold = gt_fmin(change, 0) / limb->length;
    float folding = change > 0 ? 0 : FOLDING_GAIN * fold * fold + LEAST_FOLDING;
    float fraction = (straight - animated + folding * straight) /
                     (limb->length - limb->span + folding * limb->length);
    float ratio = gt_fmin(span / limb->span, 1);
    return gt_fmax(animated + change * fraction, animated * ratio * ratio);
}

/* Bends a limb's knees so that it spans the distance to its target, or its reach if that is
 * less. Sets `bent` and `bend_rotation`. */
static void bend_knees(const gt_leg *leg, gt_limb *limb, gait_pose *pose) {
    float span = gt_fmax(gt_float4_length(limb->target), SHORTEST_LEG_SPAN * limb->span);
    span = gt_fmin(span, gt_fmin(limb->reach, limb->length));
    gt_float4 bend_rotation = GT_QUAT4_IDENTITY;
    int last = leg->bone_count - 1;
    gt_float4 end = limb->positions[last + 1];
    gt_float4 lower = gt_float4_sub(end, limb->positions[last]);
    float lower_length = limb->bones[last];
    float straight = lower_length;
    for (int knee = last; knee > 0 && limb->span > 0; knee--) {
        float part = span;
        if (knee > 1) {
            straight += limb->bones[knee - 1];
            part = span_of_part(limb, span, gt_float4_distance(limb->positions[knee - 1], end),
                                straight);
        }
        if (limb->bones[knee - 1] * lower_length > 0) {
            gt_float4 bent = bend_knee(leg, limb, knee, lower, lower_length, part);
            gt_float4 rotation = shortest_arc(lower, bent, lower_length);
            rotate_leg_joint(pose, leg->joints[knee], &limb->parents[knee], rotation);
            bend_rotation = knee == last ? rotation : gt_quat4_mul(rotation, bend_rotation);
            lower = bent;
        }
        lower =
            gt_float4_add(gt_float4_sub(limb->positions[knee], limb->positions[knee - 1]), lower);
        if (knee > 1) lower_length = gt_float4_length(lower);
    }
    limb->bent = lower;
    limb->bend_rotation = bend_rotation;
}

/* Points a bent limb at its target, and rotates its foot by a quaternion in the pelvis's space.
 * The target becomes the position that was actually reached. */
static void point_limb(const gt_leg *leg, gt_limb *limb, gt_float4 rotation, gait_pose *pose) {
    float distance = gt_float4_length(limb->target);
    float span = gt_float4_length(limb->bent);
    gt_float4 aim = GT_QUAT4_IDENTITY;
    gt_float4 target = limb->bent;
    if (isnormal(distance * span * span)) {
        target = gt_float4_scale(limb->target, 1 / distance);
        gt_float4 twist = gt_float4_scale(target, KNEE_TWIST * gt_float4_dot(rotation, target));
        target = gt_float4_scale(target, span);
        aim = gt_quat4_mul(gt_quat4_make(twist, GT_W(rotation)),
                           shortest_arc(limb->bent, target, span));
    }
    limb->target = target;
    if (leg->joints[0] == leg->path[0])
        gt_joint_rotate(pose, leg->joints[0], aim);
    else
        rotate_leg_joint(pose, leg->joints[0], &limb->parents[0], aim);
    if (leg->kind == GT_LEG_JOINED)
        rotate_leg_joint(
            pose, leg->foot, &limb->parents[leg->bone_count],
            gt_quat4_mul(gt_quat4_inverse(gt_quat4_mul(aim, limb->bend_rotation)), rotation));
}

/* Bringing every foot to its target: by lowering the pelvis as far as needed, and then by
 * bending the legs. */

/* A leg is never stretched past this fraction of its length, where the knee would have no
 * direction. */
static const float STRAIGHTEST = 0.9995F;
/* The pelvis sinks by at most this many times the length that a leg lacks. Sinking cannot help a
 * leg that is horizontal. */
static const float PELVIS_LEVERAGE = 2;

/* Soft IK: the last part of a leg's length is approached asymptotically, or the knee would snap
 * straight. */
static inline float soft_reach(const gt_stance *stance, const gt_limb *limb, float wanted) {
    float start = gt_fmax(limb->span, (1 - (float)stance->legs->options.softness) * limb->length);
    if (wanted <= start) return start;
    float room = gt_fmax(STRAIGHTEST * limb->length - start, 0);
    float beyond = wanted - start;
    return start + room * beyond / (room + beyond);
}

static inline gt_float4 limb_target(const gt_stance *stance, int index) {
    const gt_limb *limb = &stance->limbs[index];
    gt_float4 end = limb->positions[stance->legs->legs[index].bone_count];
    gt_float4 shift = gt_float4_sub(limb->shift, GT_FLOAT4(0, stance->rise, 0, 0));
    return gt_float4_add(gt_float4_sub(end, limb->positions[0]),
                         gt_axes_vector(&stance->pelvis.in, shift));
}

/* Sets a limb's target and reach, and returns the drop of the pelvis that it needs. */
static inline float aim_limb(gt_stance *stance, int index) {
    gt_limb *limb = &stance->limbs[index];
    gt_float4 leg = limb_target(stance, index);
    float wanted = gt_float4_length(leg);
    float reach = soft_reach(stance, limb, wanted);
    limb->target = leg;
    limb->reach = reach;
    if (wanted <= reach) return 0;
    /* The least drop at which |leg + drop * up| is the reach. */
    gt_float4 up = stance->pelvis.in.y;
    float unit = gt_float4_dot(up, up);
    float below = -gt_float4_dot(leg, up);
    float lacking = wanted - reach;
    float square = below * below - unit * lacking * (wanted + reach);
    return gt_fmin((below - sqrtf(gt_fmax(square, 0))) / unit,
                   PELVIS_LEVERAGE * lacking / sqrtf(unit));
}

float gt_stance_aim(gt_stance *stance, float rise) {
    const gait_legs *legs = stance->legs;
    bool moves = legs->pelvis != GAIT_NONE;
    float drop = 0;
    float most = moves ? (float)legs->options.max_drop : 0;
    stance->rise = moves ? rise : 0;
    for (int i = 0; i < legs->count; i++) {
        if (!(stance->read >> i & 1)) continue;
        float needed = gt_fmin(aim_limb(stance, i), most);
        if (legs->legs[i].bone_count > 1) drop = gt_fmax(drop, stance->limbs[i].grip * needed);
    }
    return drop;
}

void gt_stance_aim_at_reach(gt_stance *stance, float rise) {
    stance->rise = stance->legs->pelvis != GAIT_NONE ? rise : 0;
    for (int i = 0; i < stance->legs->count; i++)
        if (stance->read >> i & 1) stance->limbs[i].target = limb_target(stance, i);
}

/* A leg of one bone cannot change its length, so it keeps its target's position along the ground
 * and gives up its height. */
static gt_float4 target_of_one_bone(const gt_stance *stance, const gt_limb *limb) {
    gt_float4 up = gt_float4_scale(stance->pelvis.in.y, 1 / gt_float4_length(stance->pelvis.in.y));
    float height = gt_float4_dot(limb->target, up);
    float square =
        limb->length * limb->length - gt_float4_dot(limb->target, limb->target) + height * height;
    return gt_float4_add_scaled(limb->target, up,
                                copysignf(sqrtf(gt_fmax(square, 0)), height) - height);
}

static void bend_limb(gt_stance *stance, int index, float drop) {
    const gt_leg *leg = &stance->legs->legs[index];
    gt_limb *limb = &stance->limbs[index];
    limb->target = gt_float4_add_scaled(limb->target, stance->pelvis.in.y, drop);
    if (leg->bone_count == 1) limb->target = target_of_one_bone(stance, limb);
    if (leg->bone_count) bend_knees(leg, limb, stance->pose);
}

static void position_foot(gt_stance *stance, int index, float drop) {
    const gt_leg *leg = &stance->legs->legs[index];
    gt_limb *limb = &stance->limbs[index];
    if (leg->is_tied) return;
    gt_float4 end = gt_float4_add(limb->points[0], limb->shift);
    if (limb->heel_lift > 0) {
        gt_float4 axis = gt_float4_scale(gt_float4_from(leg->toe_axis), limb->heel_lift);
        gt_joint_rotate(stance->pose, leg->toe, gt_quat4_make(axis, 1));
    }
    if (leg->bone_count) {
        point_limb(leg, limb, gt_rotation_into(&stance->pelvis, limb->rotation), stance->pose);
        if (leg->kind != GT_LEG_DETACHED) return;
        end = gt_axes_point(&stance->pelvis.out, gt_float4_add(limb->positions[0], limb->target));
        end = gt_float4_add(end, GT_FLOAT4(0, stance->rise - drop, 0, 0));
    }
    gt_float4 now = gt_joint_axes(stance->pose, leg->foot).origin;
    gt_joint_move(stance->pose, leg->foot, gt_float4_sub(end, now), limb->rotation);
}

static void raise_pelvis(gt_stance *stance, float rise) {
    if (stance->legs->trunk != stance->legs->pelvis) {
        gt_joint_move(stance->pose, stance->legs->trunk, GT_FLOAT4(0, rise, 0, 0),
                      GT_QUAT4_IDENTITY);
        return;
    }
    gt_frame local = gt_frame_get(stance->pose, stance->legs->pelvis);
    gt_float4 up = gt_quat4_apply(local.rotation, gt_float4_mul(local.scale, stance->pelvis.in.y));
    gt_joint_shift(stance->pose, stance->legs->pelvis, gt_float4_scale(up, rise));
}

static bool limb_is_moved(const gt_limb *limb) {
    return limb->target_pull > 0 ||
           gt_float4_dot(limb->shift, limb->shift) + gt_float4_dot(limb->rotation, limb->rotation) >
               0;
}

/* Where a leg's IK target belongs in the space of its last bone. Returns false if it has none. */
static bool locate_ik_target(const gt_leg *leg, float pull, const gait_pose *pose,
                             gt_float4 *offset) {
    gt_joint_space bone;
    if (leg->ik_target == GAIT_NONE || !gt_joint_space_of(pose, leg->foot, &bone)) return false;
    *offset = gt_axes_point(&bone.in, gt_joint_axes(pose, leg->ik_target).origin);
    gt_float4 sole = gt_float4_from(leg->points[0].position);
    *offset = gt_float4_add_scaled(*offset, gt_float4_sub(sole, *offset), pull);
    return true;
}

/* Puts an IK target back at its offset, since effects and footprints are often attached to it. */
static void carry_ik_target(const gt_leg *leg, const gt_limb *limb, gt_float4 offset,
                            gait_pose *pose) {
    gt_axes bone = gt_joint_axes(pose, leg->foot);
    gt_float4 now = gt_joint_axes(pose, leg->ik_target).origin;
    gt_joint_move(pose, leg->ik_target, gt_float4_sub(gt_axes_point(&bone, offset), now),
                  leg->kind == GT_LEG_JOINED ? limb->rotation : GT_QUAT4_IDENTITY);
}

/* The operations on one leg each depend on the one before. Each phase is therefore done for all
 * legs together, so that the processor can overlap them. */
void gt_stance_solve(gt_stance *stance, float drop) {
    int moved[GAIT_MAX_LEGS];
    int count = 0;
    bool all = stance->rise != drop;
    for (int i = 0; i < stance->legs->count; i++) {
        if (all && !(stance->read >> i & 1)) {
            gt_stance_read(stance, i);
            aim_limb(stance, i);
        }
        if (all || (stance->read >> i & 1 && limb_is_moved(&stance->limbs[i]))) moved[count++] = i;
    }
    gt_float4 offsets[GAIT_MAX_LEGS];
    uint32_t carried = 0;
    for (int i = 0; i < count; i++)
        if (locate_ik_target(&stance->legs->legs[moved[i]], stance->limbs[moved[i]].target_pull,
                             stance->pose, &offsets[i]))
            carried |= 1U << i;
    if (all) raise_pelvis(stance, stance->rise - drop);
    for (int i = 0; i < count; i++)
        bend_limb(stance, moved[i], drop);
    for (int i = 0; i < count; i++)
        position_foot(stance, moved[i], drop);
    for (int i = 0; carried >> i; i++)
        if (carried >> i & 1)
            carry_ik_target(&stance->legs->legs[moved[i]], &stance->limbs[moved[i]], offsets[i],
                            stance->pose);
}
