/* Reads legs from a pose, through their own chains alone. */
#include "adjust/stance.h"

<<<<<<< HEAD
/* In heights: a foot rolls on to a point that is this much lower than the one it stands on. */
static const double ROLL = 0.001;

static inline gt_trs local_of(const gait_pose *pose, int joint) {
    gait_transform floats = gt_pose_get(pose, joint);
    return (gt_trs){gt_vec_from(floats.translation), gt_quat_from(floats.rotation),
                    gt_vec_from(floats.scale)};
}

static inline gt_vec point_from(const gt_trs *frame, gt_vec point) {
    return gt_vec_add(frame->translation,
                      gt_quat_apply(frame->rotation, gt_vec_times(frame->scale, point)));
}

static inline gt_trs frame_below(const gt_trs *parent, const gt_trs *local) {
    gt_vec axis = gt_mirrored(gt_quat_axis(local->rotation), parent->scale);
    return (gt_trs){point_from(parent, local->translation),
                    gt_quat_mul(parent->rotation, gt_quat_of(axis, local->rotation.w)),
                    gt_vec_times(parent->scale, local->scale)};
}

=======
>>>>>>> 69f3cdf (Speed up, test and show foot locking)
bool gt_stance_begin(gt_stance *stance, const gait_legs *legs, gait_pose *pose) {
    stance->legs = legs;
    stance->pose = pose;
    stance->read = 0;
<<<<<<< HEAD
    stance->pelvis = gt_pose_model(pose, legs->pelvis);
    return gt_affine_invert(&stance->pelvis, &stance->to_pelvis);
}

/* Returns the frame of the path's last joint. */
static gt_trs walk_down(const gt_leg *leg, const gait_pose *pose, gt_limb *limb) {
    gt_trs frame = {{0, 0, 0}, GT_QUAT_IDENTITY, {1, 1, 1}};
    for (int i = 0, bone = 0; i < leg->path_count; i++) {
        gt_trs local = local_of(pose, leg->path[i]);
        limb->parents[bone] = frame;
        frame = i ? frame_below(&frame, &local) : local;
        if (bone < leg->bone_count && leg->path[i] == leg->joints[bone])
            limb->places[bone++] = frame.translation;
=======
    return gt_mount_of(pose, legs->pelvis, &stance->pelvis);
}

static inline gt_frame frame_below(const gt_frame *parent, const gt_frame *local) {
    return (gt_frame){gt_frame_point(parent, local->origin),
                      gt_turn_mul(parent->turn, gt_mirrored(local->turn, parent->scale)),
                      gt_quad_mul(parent->scale, local->scale)};
}

/* Returns the frame of the path's last joint. */
static gt_frame walk_down(const gt_leg *leg, const gait_pose *pose, gt_limb *limb) {
    gt_frame frame = GT_FRAME_IDENTITY;
    for (int i = 0, bone = 0; i < leg->path_count; i++) {
        gt_frame local = gt_frame_get(pose, leg->path[i]);
        limb->parents[bone] = frame;
        frame = i ? frame_below(&frame, &local) : local;
        if (bone < leg->bone_count && leg->path[i] == leg->joints[bone])
            limb->places[bone++] = frame.origin;
>>>>>>> 69f3cdf (Speed up, test and show foot locking)
    }
    return frame;
}

<<<<<<< HEAD
static void read_points(const gt_leg *leg, const gait_pose *pose, const gt_affine *foot,
                        gt_limb *limb) {
    for (int i = 0; i < leg->point_count; i++) {
        gt_vec place = leg->points[i].place;
        for (int joint = leg->points[i].joint; joint != leg->foot;
             joint = gt_joint_parent(pose->skeleton, joint)) {
            gt_trs local = local_of(pose, joint);
            bool at_origin = place.x == 0 && place.y == 0 && place.z == 0;
            place = at_origin ? local.translation : point_from(&local, place);
        }
        limb->points[i] = gt_affine_point(foot, place);
    }
    limb->side = gt_affine_vector(foot, leg->side);
=======
static gt_quad point_in_foot(const gt_leg *leg, const gait_pose *pose, const gt_foot_point *point) {
    int joint = point->joint;
    bool is_joint = point->is_joint && joint != leg->foot;
    gt_quad place = is_joint ? gt_frame_get(pose, joint).origin : gt_quad_from(point->place);
    if (is_joint) joint = gt_joint_parent(pose->skeleton, joint);
    for (; joint != leg->foot; joint = gt_joint_parent(pose->skeleton, joint)) {
        gt_frame local = gt_frame_get(pose, joint);
        place = gt_frame_point(&local, place);
    }
    return place;
>>>>>>> 69f3cdf (Speed up, test and show foot locking)
}

gt_limb *gt_stance_read(gt_stance *stance, int index) {
    const gt_leg *leg = &stance->legs->legs[index];
    gt_limb *limb = &stance->limbs[index];
<<<<<<< HEAD
    gt_trs last = walk_down(leg, stance->pose, limb);
    gt_affine foot = gt_affine_compose(&last);
    foot = leg->kind == GT_LEG_DETACHED ? gt_pose_model(stance->pose, leg->foot)
                                        : gt_affine_mul(&stance->pelvis, &foot);
    read_points(leg, stance->pose, &foot, limb);
    gt_vec *places = limb->places;
    places[leg->bone_count] = leg->kind == GT_LEG_JOINED
                                  ? last.translation
                                  : gt_affine_point(&stance->to_pelvis, limb->points[0]);
    limb->length = 0;
    for (int i = 0; i < leg->bone_count; i++)
        limb->length += limb->bones[i] = gt_vec_distance(places[i], places[i + 1]);
    limb->span = gt_vec_distance(places[0], places[leg->bone_count]);
    limb->shift = (gt_vec){0, 0, 0};
    limb->turn = GT_QUAT_IDENTITY;
=======
    gt_frame last = walk_down(leg, stance->pose, limb);
    gt_axes foot = gt_frame_axes(&last);
    foot = leg->kind == GT_LEG_DETACHED ? gt_joint_axes(stance->pose, leg->foot)
                                        : gt_axes_mul(&stance->pelvis.out, &foot);
    limb->points[0] = foot.origin;
    for (int i = leg->points[0].is_joint; i < leg->point_count; i++)
        limb->points[i] = gt_axes_point(&foot, point_in_foot(leg, stance->pose, &leg->points[i]));
    limb->side = gt_axes_vector(&foot, gt_quad_from(leg->side));
    gt_quad *places = limb->places;
    places[leg->bone_count] = leg->kind == GT_LEG_JOINED
                                  ? last.origin
                                  : gt_axes_point(&stance->pelvis.in, limb->points[0]);
    float length = 0;
    for (int i = 0; i < leg->bone_count; i++) {
        limb->bones[i] = gt_quad_distance(places[i], places[i + 1]);
        length += limb->bones[i];
    }
    limb->length = length;
    limb->span = gt_quad_distance(places[0], places[leg->bone_count]);
    limb->shift = GT_QUAD_ZERO;
    limb->turn = GT_NO_TURN;
>>>>>>> 69f3cdf (Speed up, test and show foot locking)
    limb->grip = 1;
    stance->read |= 1U << index;
    return limb;
}
<<<<<<< HEAD

int gt_leg_pivot(const gait_legs *legs, const gt_leg *leg, const gt_vec *points, int held) {
    double lowest = gt_limb_clearance(leg, points, held) - ROLL * legs->skeleton->height;
    for (int i = 0; i < leg->point_count; i++)
        if (gt_limb_clearance(leg, points, i) < lowest)
            lowest = gt_limb_clearance(leg, points, i), held = i;
    return held;
}
=======
>>>>>>> 69f3cdf (Speed up, test and show foot locking)
