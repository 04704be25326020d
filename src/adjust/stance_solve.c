/* Gets every foot to where it should go: by the pelvis as far as need be, then by the legs. */
#include "adjust/stance.h"

/* A leg is never made straighter than this share of its length, where the knee has no direction. */
static const double STRAIGHTEST = 0.9995;
/* The pelvis sinks by at most this many times what a leg lacks: it cannot help one that is level.
 */
static const double LEVERAGE = 2;

/* The last of a leg's length is given ever more slowly, or the knee would snap straight. */
static double soft_reach(const gt_limb *limb, double wanted, double softness) {
    double start = gt_max(limb->span, (1 - softness) * limb->length);
    if (wanted <= start) return start;
    double room = gt_max(STRAIGHTEST * limb->length - start, 0), beyond = wanted - start;
    return start + room * beyond / (room + beyond);
}

/* Where a limb's end should be, in the space of a pelvis that has risen. */
static gt_vec target_of(const gt_stance *stance, int index, double rise) {
    const gt_limb *limb = &stance->limbs[index];
    gt_vec shift = {limb->shift.x, limb->shift.y - rise, limb->shift.z};
    return gt_vec_add(limb->places[stance->legs->legs[index].bone_count],
                      gt_affine_vector(&stance->to_pelvis, shift));
}

static double drop_for(const gt_stance *stance, int index, double rise) {
    const gt_limb *limb = &stance->limbs[index];
    gt_vec leg = gt_vec_sub(target_of(stance, index, rise), limb->places[0]);
    double wanted = gt_vec_length(leg);
    double reach = soft_reach(limb, wanted, stance->legs->options.softness);
    if (wanted <= reach) return 0;
    /* The least drop at which |leg + drop * up| is the reach. */
    gt_vec up = stance->to_pelvis.y;
    double unit = gt_vec_dot(up, up), below = -gt_vec_dot(leg, up);
    double square = below * below - unit * (wanted * wanted - reach * reach);
    return gt_min((below - sqrt(gt_max(square, 0))) / unit,
                  LEVERAGE * (wanted - reach) / sqrt(unit));
}

double gt_stance_drop(const gt_stance *stance, double rise) {
    const gait_legs *legs = stance->legs;
    double drop = 0;
    for (int i = 0; i < legs->count && legs->pelvis != GAIT_NONE; i++)
        if (stance->read >> i & 1 && legs->legs[i].bone_count > 1)
            drop = gt_max(drop, stance->limbs[i].grip *
                                    gt_min(drop_for(stance, i, rise), legs->options.max_drop));
    return drop;
}

/* A rotation of the character's space, as it is in the space of `frame`. */
static gt_quat turn_within(const gt_affine *frame, const gt_affine *inverse, gt_quat turn) {
    if (turn.w == 1) return turn;
    double size = gt_vec_length(frame->y) * (gt_affine_determinant(frame) < 0 ? -1 : 1);
    return gt_quat_of(gt_vec_scale(gt_affine_vector(inverse, gt_quat_axis(turn)), size), turn.w);
}

void gt_joint_move(gait_pose *pose, int joint, gt_vec shift, gt_quat turn) {
    gt_affine parent = gt_pose_model(pose, gt_joint_parent(pose->skeleton, joint)), inverse;
    if (!gt_affine_invert(&parent, &inverse)) return;
    gait_transform local = gt_pose_get(pose, joint);
    gt_vec place = gt_vec_add(gt_vec_from(local.translation), gt_affine_vector(&inverse, shift));
    gt_quat turned =
        gt_quat_mul(turn_within(&parent, &inverse, turn), gt_quat_from(local.rotation));
    local.translation = gt_vec_floats(place);
    local.rotation = gt_quat_floats(gt_quat_unit(turned));
    gt_pose_set(pose, joint, &local);
}

/* A bone alone cannot change its length, so it keeps the place on the ground and gives up height.
 */
static gt_vec within_one_bone(const gt_stance *stance, const gt_limb *limb, gt_vec target) {
    gt_vec up = gt_vec_unit(stance->to_pelvis.y), leg = gt_vec_sub(target, limb->places[0]);
    double height = gt_vec_dot(leg, up);
    double square = limb->length * limb->length - gt_vec_dot(leg, leg) + height * height;
    return gt_vec_add(target, gt_vec_scale(up, copysign(sqrt(gt_max(square, 0)), height) - height));
}

static void solve_limb(gt_stance *stance, int index, double rise, double drop) {
    const gt_leg *leg = &stance->legs->legs[index];
    const gt_limb *limb = &stance->limbs[index];
    gt_vec end = gt_vec_add(limb->points[0], limb->shift);
    if (leg->bone_count) {
        double wanted = gt_vec_distance(target_of(stance, index, rise), limb->places[0]);
        double reach = soft_reach(limb, wanted, stance->legs->options.softness);
        gt_vec target = target_of(stance, index, rise - drop);
        if (leg->bone_count == 1) target = within_one_bone(stance, limb, target);
        gt_quat turn = turn_within(&stance->pelvis, &stance->to_pelvis, limb->turn);
        end = gt_limb_bend(leg, limb, target, reach, turn, stance->pose);
        if (leg->kind != GT_LEG_DETACHED) return;
        end = gt_affine_point(&stance->pelvis, end);
        end.y += rise - drop;
    }
    gt_vec now = gt_pose_model(stance->pose, leg->foot).origin;
    gt_joint_move(stance->pose, leg->foot, gt_vec_sub(end, now), limb->turn);
}

static void raise_pelvis(gt_stance *stance, double rise) {
    gait_transform local = gt_pose_get(stance->pose, stance->legs->pelvis);
    gt_vec up = gt_quat_apply(gt_quat_from(local.rotation),
                              gt_vec_times(gt_vec_from(local.scale), stance->to_pelvis.y));
    local.translation =
        gt_vec_floats(gt_vec_add(gt_vec_from(local.translation), gt_vec_scale(up, rise)));
    gt_pose_set(stance->pose, stance->legs->pelvis, &local);
}

static bool is_moved(const gt_limb *limb) {
    return gt_vec_dot(limb->shift, limb->shift) > 0 || limb->turn.w != 1;
}

void gt_stance_solve(gt_stance *stance, double rise, double drop) {
    const gait_legs *legs = stance->legs;
    if (legs->pelvis == GAIT_NONE) rise = drop = 0;
    bool all = rise != drop;
    for (int i = 0; all && i < legs->count; i++)
        if (!(stance->read >> i & 1)) gt_stance_read(stance, i);
    if (all) raise_pelvis(stance, rise - drop);
    for (int i = 0; i < legs->count; i++)
        if (all || (stance->read >> i & 1 && is_moved(&stance->limbs[i])))
            solve_limb(stance, i, rise, drop);
}
