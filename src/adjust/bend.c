/* Inverse kinematics in closed form. From the lowest knee up, each sets the distance from the joint
 * above it to the leg's end; then the hip aims the whole. With two bones that is the usual
 * triangle. With more, every knee takes its share, so an animal's leg keeps its shape. */
#include "adjust/stance.h"

/* The sine of 15 degrees. A knee that is bent more shows its own plane; a straighter one is led by
 * the way that it bends in the clips, or noise would send it sideways or backwards. */
static const float UNSURE = 0.26F;
static const float LEAD = 8;          /* how soon that takes over, as the knee is bent further */
static const float KNEE_TWIST = 0.5F; /* the share of its foot's twist that a knee follows */
static const float FOLDED = 0.1F;     /* of its span: the shortest that a leg is made */

/* Turns a joint by a turn of the pelvis's space, which need not have length 1. */
static inline void turn_joint(gait_pose *pose, int joint, const gt_frame *parent, gt_quad turn) {
    turn = gt_turn_apply(gt_turn_inverse(parent->turn), turn);
    gt_joint_turn(pose, joint, gt_mirrored(turn, parent->scale));
}

/* The least turn between two vectors of one length; it has a length of up to 2. */
static inline gt_quad arc(gt_quad from, gt_quad to, float length) {
    from = gt_quad_scale(from, 1 / (length * length));
    return gt_turn_of(gt_quad_cross(from, to), 1 + gt_quad_dot(from, to));
}

/* The lower part of a leg, turned so that its end is `span` from the start of the upper bone. */
static gt_quad bend_knee(const gt_leg *leg, const gt_limb *limb, int knee, gt_quad lower,
                         float lower_length, float span) {
    float bone = limb->bones[knee - 1];
    gt_quad along =
        gt_quad_scale(gt_quad_sub(limb->places[knee], limb->places[knee - 1]), 1 / bone);
    /* How far it reaches on along the upper bone, and how far out from that. */
    float on = (span * span - bone * bone - lower_length * lower_length) * (0.5F / bone);
    on = gt_fmin(gt_fmax(on, -lower_length), lower_length);
    float wanted = sqrtf((lower_length - on) * (lower_length + on));
    gt_quad out = gt_quad_along(lower, along, -gt_quad_dot(lower, along));
    float now = gt_quad_length(out), unsure = UNSURE * lower_length;
    if (now < unsure && wanted > now) {
        const gt_frame *parent = &limb->parents[knee];
        gt_quad axis =
            gt_turn_apply(parent->turn, gt_mirrored(gt_quad_from(leg->axes[knee]), parent->scale));
        out = gt_quad_along(out, gt_quad_cross(axis, along),
                            LEAD * (wanted - now) * (1 - now / unsure));
        now = gt_quad_length(out);
    }
    return now > 0 ? gt_quad_along(gt_quad_scale(along, on), out, wanted / now) : lower;
}

void gt_limb_bend(const gt_leg *leg, gt_limb *limb, gait_pose *pose) {
    float span = gt_fmax(gt_quad_length(limb->way), FOLDED * limb->span);
    span = gt_fmin(span, gt_fmin(limb->reach, limb->length));
    gt_quad turned = GT_NO_TURN;
    int last = leg->bone_count - 1;
    gt_quad end = limb->places[last + 1], lower = gt_quad_sub(end, limb->places[last]);
    float lower_length = limb->bones[last], straight = lower_length;
    for (int knee = last; knee > 0 && limb->span > 0; knee--) {
        float part = span;
        if (knee >
            1) { /* the part below the joint above shrinks or straightens as the whole does */
            straight += limb->bones[knee - 1];
            part = gt_quad_distance(limb->places[knee - 1], end);
            part = span > limb->span ? part + (straight - part) * (span - limb->span) /
                                                  (limb->length - limb->span)
                                     : part * span / limb->span;
        }
        if (limb->bones[knee - 1] * lower_length > 0) {
            gt_quad bent = bend_knee(leg, limb, knee, lower, lower_length, part);
            gt_quad turn = arc(lower, bent, lower_length);
            turn_joint(pose, leg->joints[knee], &limb->parents[knee], turn);
            turned = knee == last ? turn : gt_turn_mul(turn, turned);
            lower = bent;
        }
        lower = gt_quad_add(gt_quad_sub(limb->places[knee], limb->places[knee - 1]), lower);
        if (knee > 1) lower_length = gt_quad_length(lower);
    }
    limb->bent = lower, limb->turned = turned;
}

void gt_limb_point(const gt_leg *leg, gt_limb *limb, gt_quad turn, gait_pose *pose) {
    float distance = gt_quad_length(limb->way), span = gt_quad_length(limb->bent);
    gt_quad aim = GT_NO_TURN, way = limb->bent;
    if (isnormal(distance * span * span)) {
        way = gt_quad_scale(limb->way, 1 / distance);
        gt_quad twist = gt_quad_scale(way, KNEE_TWIST * gt_quad_dot(turn, way));
        way = gt_quad_scale(way, span);
        aim = gt_turn_mul(gt_turn_of(twist, GT_W(turn)), arc(limb->bent, way, span));
    }
    limb->way = way;
    if (leg->joints[0] == leg->path[0])
        gt_joint_turn(pose, leg->joints[0], aim);
    else
        turn_joint(pose, leg->joints[0], &limb->parents[0], aim);
    if (leg->kind == GT_LEG_JOINED)
        turn_joint(pose, leg->foot, &limb->parents[leg->bone_count],
                   gt_turn_mul(gt_turn_inverse(gt_turn_mul(aim, limb->turned)), turn));
}
