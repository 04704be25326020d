/* Inverse kinematics in closed form. From the lowest knee up, each sets the distance from the joint
 * above it to the leg's end; then the hip aims the whole. With two bones that is the usual
 * triangle. With more, every knee takes its share, so an animal's leg keeps its shape. */
#include "adjust/stance.h"

/* The sine of 15 degrees. A knee that is bent more shows its own plane; a straighter one is led by
 * the way that it bends in the clips, or noise would send it sideways or backwards. */
static const double UNSURE = 0.26;
static const double LEAD = 8;         /* how soon that takes over, as the knee is bent further */
static const double KNEE_TWIST = 0.5; /* the share of its foot's twist that a knee follows */
static const double FOLDED = 0.1;     /* of its span: the shortest that a leg is made */

/* Turns a joint by a rotation of the pelvis's space, which need not have length 1. */
static inline void turn_joint(gait_pose *pose, int joint, const gt_trs *parent, gt_quat turn) {
    gt_vec axis = gt_quat_apply(gt_quat_inverse(parent->rotation), gt_quat_axis(turn));
    gait_transform local = gt_pose_get(pose, joint);
    turn = gt_quat_of(gt_mirrored(axis, parent->scale), turn.w);
    local.rotation = gt_quat_floats(gt_quat_unit(gt_quat_mul(turn, gt_quat_from(local.rotation))));
    gt_pose_set(pose, joint, &local);
}

/* The least rotation between two vectors whose lengths multiply to `lengths`; not of length 1. */
static inline gt_quat arc(gt_vec from, gt_vec to, double lengths) {
    return gt_quat_of(gt_vec_cross(from, to), lengths + gt_vec_dot(from, to));
}

/* The lower part of a leg, turned so that its end is `span` from the start of the upper bone. */
static gt_vec bend_knee(const gt_leg *leg, const gt_limb *limb, int knee, gt_vec lower,
                        double lower_length, double span) {
    double bone = limb->bones[knee - 1], lengths = bone * lower_length;
    if (!(lengths > 0)) return lower;
    gt_vec along = gt_vec_scale(gt_vec_sub(limb->places[knee], limb->places[knee - 1]), 1 / bone);
    double cosine = (span * span - bone * bone - lower_length * lower_length) / (2 * lengths);
    cosine = gt_clamp(cosine, -1, 1);
    double wanted = lower_length * sqrt(1 - cosine * cosine);
    gt_vec out = gt_vec_sub(lower, gt_vec_scale(along, gt_vec_dot(lower, along)));
    double now = gt_vec_length(out), unsure = UNSURE * lower_length;
    if (now < unsure && wanted > now) {
        const gt_trs *parent = &limb->parents[knee];
        gt_vec axis = gt_quat_apply(parent->rotation, gt_mirrored(leg->axes[knee], parent->scale));
        double lead = LEAD * (wanted - now) * (1 - now / unsure);
        out = gt_vec_add(out, gt_vec_scale(gt_vec_cross(axis, along), lead));
        now = gt_vec_length(out);
    }
    if (!(now > 0)) return lower;
    return gt_vec_add(gt_vec_scale(along, lower_length * cosine), gt_vec_scale(out, wanted / now));
}

/* Bends the knees so that the leg spans `span`. Returns the way from the hip to the end, and sets
 * how the last bone has turned. */
static gt_vec bend_knees(const gt_leg *leg, const gt_limb *limb, double span, gt_quat *turned,
                         gait_pose *pose) {
    int last = leg->bone_count - 1;
    gt_vec end = limb->places[last + 1], lower = gt_vec_sub(end, limb->places[last]);
    double lower_length = limb->bones[last], straight = lower_length;
    for (int knee = last; knee > 0; knee--) {
        double part = span;
        if (knee >
            1) { /* the part below the joint above shrinks or straightens as the whole does */
            straight += limb->bones[knee - 1];
            part = gt_vec_distance(limb->places[knee - 1], end);
            part = span > limb->span
                       ? gt_lerp(part, straight, (span - limb->span) / (limb->length - limb->span))
                       : part * span / limb->span;
        }
        gt_vec bent = bend_knee(leg, limb, knee, lower, lower_length, part);
        gt_quat turn = arc(lower, bent, lower_length * lower_length);
        turn_joint(pose, leg->joints[knee], &limb->parents[knee], turn);
        *turned = knee == last ? turn : gt_quat_mul(turn, *turned);
        lower = gt_vec_add(gt_vec_sub(limb->places[knee], limb->places[knee - 1]), bent);
        if (knee > 1) lower_length = gt_vec_length(lower);
    }
    return lower;
}

gt_vec gt_limb_bend(const gt_leg *leg, const gt_limb *limb, gt_vec target, double reach,
                    gt_quat turn, gait_pose *pose) {
    gt_vec way = gt_vec_sub(target, limb->places[0]);
    double distance = gt_vec_length(way);
    if (!(distance > 0 && limb->span > 0)) return limb->places[leg->bone_count];
    gt_quat turned = GT_QUAT_IDENTITY;
    double span = gt_clamp(distance, FOLDED * limb->span, gt_min(reach, limb->length));
    gt_vec bent = bend_knees(leg, limb, span, &turned, pose);
    span = gt_vec_length(bent);
    way = gt_vec_scale(way, 1 / distance);
    gt_vec twist = gt_vec_scale(way, KNEE_TWIST * gt_vec_dot(gt_quat_axis(turn), way));
    gt_quat aim = gt_quat_mul(gt_quat_of(twist, turn.w), arc(bent, way, span));
    turn_joint(pose, leg->joints[0], &limb->parents[0], aim);
    if (leg->kind == GT_LEG_JOINED)
        turn_joint(pose, leg->foot, &limb->parents[leg->bone_count],
                   gt_quat_mul(gt_quat_inverse(gt_quat_mul(aim, turned)), turn));
    return gt_vec_add(limb->places[0], gt_vec_scale(way, span));
}
