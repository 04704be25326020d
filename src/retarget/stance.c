/* Chooses the pose in which a rig stands, and measures the rig in it. See stance.h. */
#include "retarget/survey.h"

/* In a designed pose, twins are mirror images to within this many leg lengths on average. Arms
 * that are longer than the legs are measured by their own length. */
static const double DESIGNED_ASYMMETRY = 0.04;
/* A stance is on the floor if its lowest foot joint is between these heights, in leg lengths. */
static const double LOWEST_GROUNDED_FOOT = -0.06;
static const double HIGHEST_GROUNDED_FOOT = 0.3;
/* A root bone is lower than this fraction of the way from the feet to the hips. */
static const double ROOT_BONE_HEIGHT = 0.15;
/* Rigs are built along an axis, so a facing this near one is that axis. */
static const double FACING_SNAP = 15 * GT_DEGREE;
/* A joint whose axes are this near the body's in the mean pose has the body's axes when straight.
 */
static const double AXES_SNAP = 30 * GT_DEGREE;
/* A head whose axes are farther than this from its neck's was rigged so, and is not turned. */
static const double WIDEST_HEAD_TURN = 70 * GT_DEGREE;
/* A trunk that leans less than this, from hips to head, is not bent. */
static const double ERECT_TRUNK_LEAN = 12 * GT_DEGREE;
/* Legs that are spread wider than this in a zero pose take their soles with them. */
static const double SPLAYED_LEG = 8 * GT_DEGREE;

static void measure_limb_ends(gt_rig *rig) {
    for (int i = 0; i < rig->anatomy.leg_count + rig->anatomy.arm_count; i++) {
        const gt_body_limb *limb = &rig->anatomy.legs[i];
        const gt_trs *bone = &rig->worlds[limb->joints[limb->bone_count - 1]];
        gt_vec end = limb->end != GAIT_NONE ? gt_rig_position(rig, limb->end) : limb->end_position;
        rig->shapes[i].end = gt_quat_unapply(bone->rotation, gt_vec_sub(end, bone->translation));
    }
}

static gt_vec ball_in_stance(const gt_rig *rig, const gt_body_limb *leg) {
    gt_vec ankle = gt_rig_limb_point(rig, rig->worlds, leg, leg->bone_count);
    if (leg->toe != GAIT_NONE) return gt_rig_position(rig, leg->toe);
    if (leg->end == GAIT_NONE) return ankle;
    return gt_vec_add(ankle, gt_world_vector(&rig->worlds[leg->end], rig->tips[leg->end]));
}

static double lowest_of_leg(const gt_rig *rig, const gt_body_limb *leg) {
    double lowest = gt_rig_limb_point(rig, rig->worlds, leg, leg->bone_count).y;
    if (leg->toe_tip != GAIT_NONE) lowest = gt_min(lowest, gt_rig_position(rig, leg->toe_tip).y);
    return gt_min(lowest, ball_in_stance(rig, leg).y);
}

static bool stands_on_zero(const gt_rig *rig) {
    const gt_body_limb *leg = rig->anatomy.legs;
    double height = lowest_of_leg(rig, leg) / gt_rig_limb_length(rig, leg);
    return height > LOWEST_GROUNDED_FOOT && height < HIGHEST_GROUNDED_FOOT;
}

static void measure_feet(gt_rig *rig) {
    for (int i = 0; i < rig->anatomy.leg_count; i++) {
        const gt_body_limb *leg = &rig->anatomy.legs[i];
        gt_vec ankle = gt_rig_limb_point(rig, rig->worlds, leg, leg->bone_count);
        gt_vec ball = ball_in_stance(rig, leg);
        double floor = rig->is_grounded ? 0 : lowest_of_leg(rig, leg);
        rig->shapes[i].ball =
            gt_quat_unapply(rig->worlds[gt_limb_last_joint(leg)].rotation, gt_vec_sub(ball, ankle));
        rig->shapes[i].ankle_height = ankle.y - floor;
        rig->shapes[i].ball_height = ball.y - floor;
    }
}

static bool is_symmetric(const gt_rig *rig) {
    const gt_anatomy *anatomy = &rig->anatomy;
    if (anatomy->leg_count == 0) return false;
    gt_vec middle = gt_rig_anchor(rig, rig->worlds);
    double sum = 0;
    double allowed = 0;
    for (int i = 0; i < anatomy->leg_count + anatomy->arm_count; i += 2) {
        const gt_body_limb *pair = &anatomy->legs[i];
        if (pair[0].bone_count != pair[1].bone_count) return false;
        double length =
            gt_max(gt_rig_limb_length(rig, anatomy->legs), gt_rig_limb_length(rig, pair));
        allowed += DESIGNED_ASYMMETRY * length * (pair->bone_count + 1);
        for (int point = 0; point <= pair->bone_count; point++) {
            gt_vec left = gt_rig_limb_point(rig, rig->worlds, &pair[0], point);
            double offset = gt_vec_dot(gt_vec_sub(left, middle), anatomy->left);
            sum += gt_vec_distance(gt_vec_sub(left, gt_vec_scale(anatomy->left, 2 * offset)),
                                   gt_rig_limb_point(rig, rig->worlds, &pair[1], point));
        }
    }
    return sum < allowed;
}

/* Finds the anatomy in the current stance. */
static gait_status examine_stance(gt_rig *rig, gt_arena *arena, gait_error *error) {
    for (int node = 0; node < rig->scene->node_count; node++) {
        rig->figure.nodes[node].position = gt_rig_position(rig, node);
        rig->figure.nodes[node].tip = gt_world_vector(&rig->worlds[node], rig->tips[node]);
        rig->figure.nodes[node].bulk = gt_world_vector(&rig->worlds[node], rig->bulks[node]);
    }
    GT_TRY(gt_anatomy_find(&rig->figure, arena, &rig->anatomy, error));
    measure_limb_ends(rig);
    for (int i = 0; i < rig->anatomy.leg_count; i++)
        if (!(gt_rig_limb_length(rig, &rig->anatomy.legs[i]) > 0)) rig->anatomy.leg_count = 0;
    if (rig->anatomy.leg_count == 0) rig->anatomy.arm_count = 0;
    rig->is_designed = is_symmetric(rig);
    return GAIT_OK;
}

static double nearest_quarter_turn(double yaw) {
    return round(yaw / (GT_PI / 2)) * (GT_PI / 2);
}

/* The point under the hips that is level with the lowest foot. */
static gt_vec point_under_hips(const gt_rig *rig) {
    gt_vec point = gt_rig_anchor(rig, rig->worlds);
    point.y = gt_min(lowest_of_leg(rig, &rig->anatomy.legs[0]),
                     lowest_of_leg(rig, &rig->anatomy.legs[1]));
    return point;
}

/* A mesh may have been bound with Z up, or facing another way than the scene shows it. */
static gait_status try_bind_pose(gt_rig *rig, gt_arena *arena, gait_error *error) {
    gt_trs *binds = GT_ARENA_NEW(arena, gt_trs, rig->scene->node_count);
    if (!binds) return GT_NO_MEMORY(error);
    if (!gt_rig_read_binds(rig, binds)) return GAIT_OK;
    int rest_legs = rig->anatomy.leg_count;
    double rest_heading = rest_legs > 0 ? gt_rig_heading(rig, rig->worlds) : 0;
    gt_vec rest_footing = rest_legs > 0 ? point_under_hips(rig) : (gt_vec){0, 0, 0};
    bool rests_on_zero = rest_legs > 0 && stands_on_zero(rig);
    gt_vec up = gt_quat_apply(binds[rig->carrier].rotation,
                              gt_quat_unapply(rig->worlds[rig->carrier].rotation, GT_UP));
    gt_quat z_up = gt_quat_about((gt_vec){1, 0, 0}, up.z < 0 ? GT_PI / 2 : -GT_PI / 2);
    bool is_y_up = fabs(up.y) >= fabs(up.z);
    for (int attempt = 0; attempt < (rest_legs > 0 ? 1 : 2); attempt++) {
        gt_quat turn = is_y_up == (attempt == 0) ? GT_QUAT_IDENTITY : z_up;
        gt_rig_bind(rig, binds, turn, (gt_vec){0, 0, 0});
        GT_TRY(examine_stance(rig, arena, error));
        if (!rig->is_designed) continue;
        double yaw = rest_legs > 0 ? rest_heading - gt_rig_heading(rig, rig->worlds) : 0;
        gt_quat about = gt_quat_yaw(nearest_quarter_turn(yaw));
        /* Quantising a mesh moves its bind pose, so that stands where the rest pose does. */
        gt_vec offset = gt_vec_sub(rest_footing, gt_quat_apply(about, point_under_hips(rig)));
        if (stands_on_zero(rig) && !rests_on_zero) offset = (gt_vec){0, 0, 0};
        gt_rig_bind(rig, binds, gt_quat_mul(about, turn), offset);
        return examine_stance(rig, arena, error);
    }
    gt_rig_rest(rig);
    return examine_stance(rig, arena, error);
}

static void set_world_rotation(gt_rig *rig, int node, gt_quat rotation) {
    rig->locals[node].rotation =
        gt_local_rotation(gt_parent_world(rig->scene, rig->worlds, &rig->base, node), rotation);
    gt_rig_update(rig);
}

/* A pose from a clip leans and looks about. Riggers give the trunk's joints the axes of the
 * straight body, so squaring those up recovers it. */
static bool square_up(gt_rig *rig, int node) {
    gt_quat rotation = rig->worlds[node].rotation;
    gt_vec up = gt_vec_nearest_axis(gt_quat_unapply(rotation, GT_UP));
    gt_quat upright = gt_quat_mul(gt_swing(gt_quat_apply(rotation, up), GT_UP), rotation);
    gt_vec ahead = gt_vec_nearest_axis(gt_quat_unapply(upright, (gt_vec){0, 0, 1}));
    double yaw = gt_heading(gt_quat_apply(upright, ahead));
    gt_quat square = gt_quat_mul(gt_quat_yaw(-yaw), upright);
    if (!(gt_quat_angle(square, rotation) < AXES_SNAP)) return false;
    set_world_rotation(rig, node, square);
    return true;
}

/* Straightens each joint from the hips to the head. One that is bent far, as in a crouch, is first
 * swung upright. The legs stay as they are. */
static void straighten_trunk(gt_rig *rig) {
    const gt_anatomy *anatomy = &rig->anatomy;
    int joints[2 * GT_MAX_RUN + 1] = {anatomy->hips};
    int count = 1;
    for (int i = 0; i < anatomy->spine.count; i++)
        joints[count++] = anatomy->spine.joints[i];
    for (int i = 0; i < anatomy->neck.count; i++)
        joints[count++] = anatomy->neck.joints[i];
    gt_quat legs[] = {rig->worlds[anatomy->legs[0].root].rotation,
                      rig->worlds[anatomy->legs[1].root].rotation};
    gt_quat head = rig->worlds[joints[count - 1]].rotation;
    /* The bones of an erect trunk may zigzag, as from a pelvis back to the spine. That is build. */
    gt_vec trunk =
        gt_vec_sub(gt_rig_position(rig, joints[count - 1]), gt_rig_anchor(rig, rig->worlds));
    bool is_erect = gt_angle_between(trunk, GT_UP) < ERECT_TRUNK_LEAN;
    for (int i = 0; i < count - 1; i++) {
        gt_vec bone =
            gt_vec_sub(gt_rig_position(rig, joints[i + 1]), gt_rig_position(rig, joints[i]));
        if (gt_angle_between(bone, GT_UP) < GT_PI / 4 && square_up(rig, joints[i])) continue;
        if (is_erect) continue;
        set_world_rotation(rig, joints[i],
                           gt_quat_mul(gt_swing(bone, GT_UP), rig->worlds[joints[i]].rotation));
        square_up(rig, joints[i]);
    }
    /* However people bend, they mostly keep their heads level. */
    set_world_rotation(rig, joints[count - 1], head);
    /* A head that looks far to one side all the time, as in a strafe, has the axes of its neck when
     * it looks ahead. */
    gt_quat neck = rig->worlds[joints[gt_imax(count - 2, 0)]].rotation;
    double off_neck = gt_quat_angle(head, neck);
    if (off_neck > AXES_SNAP && off_neck < WIDEST_HEAD_TURN)
        set_world_rotation(rig, joints[count - 1], neck);
    square_up(rig, joints[count - 1]);
    for (int i = 0; i < 2; i++)
        set_world_rotation(rig, anatomy->legs[i].root, legs[i]);
}

/* Turns a stance that came from the clips to face +Z at the origin, and straightens its trunk. */
static void straighten_stance(gt_rig *rig) {
    gt_anatomy *anatomy = &rig->anatomy;
    int hips = anatomy->hips;
    set_world_rotation(
        rig, hips,
        gt_quat_mul(gt_quat_yaw(-gt_rig_heading(rig, rig->worlds)), rig->worlds[hips].rotation));
    anatomy->left = (gt_vec){1, 0, 0};
    anatomy->is_upright |=
        anatomy->leg_count == 2 && anatomy->arm_count > 0 && anatomy->tail.count == 0;
    if (anatomy->is_upright) straighten_trunk(rig);
    rig->locals[hips].translation =
        gt_local_point(gt_parent_world(rig->scene, rig->worlds, &rig->base, hips),
                       (gt_vec){0, gt_rig_position(rig, hips).y, 0});
    gt_rig_update(rig);
}

static bool has_detached_feet(const gt_rig *rig) {
    return rig->anatomy.leg_count > 0 && rig->anatomy.legs[0].is_detached;
}

/* Sets `is_posed` if the stance is now the clips' mean pose. */
static gait_status try_mean_pose(gt_rig *rig, const gt_clip_survey *survey, gt_arena *arena,
                                 bool *is_posed, gait_error *error) {
    gt_rig_take_mean_pose(survey, rig);
    GT_TRY(examine_stance(rig, arena, error));
    *is_posed = rig->anatomy.leg_count > 0 && !has_detached_feet(rig);
    if (!*is_posed) {
        gt_rig_rest(rig);
        return examine_stance(rig, arena, error);
    }
    rig->is_designed = false;
    straighten_stance(rig);
    return GAIT_OK;
}

static gait_status outline_rig(gt_rig *rig, gt_arena *arena, gait_error *error) {
    const gait_scene *scene = rig->scene;
    rig->figure = rig->body.figure;
    rig->figure.nodes = GT_ARENA_NEW(arena, gt_figure_node, scene->node_count);
    rig->is_carried = GT_ARENA_NEW(arena, bool, scene->node_count);
    rig->locals = GT_ARENA_NEW(arena, gt_trs, scene->node_count);
    rig->worlds = GT_ARENA_NEW(arena, gt_trs, scene->node_count);
    if (!rig->figure.nodes || !rig->is_carried || !rig->locals || !rig->worlds)
        return GT_NO_MEMORY(error);
    rig->carrier = rig->body.hips;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        bool is_end = parent != GAIT_NONE && gt_rig_has(rig, parent) && !scene->nodes[node].holds;
        rig->figure.nodes[node] = (gt_figure_node){.name = scene->nodes[node].name,
                                                   .parent = parent,
                                                   .is_joint = rig->body.is_joint[node] || is_end};
        rig->is_carried[node] =
            node == rig->carrier ||
            (parent != GAIT_NONE && rig->is_carried[parent] && gt_rig_has(rig, node));
    }
    gt_rig_rest(rig);
    return gt_rig_survey_meshes(rig, arena, error);
}

static bool has_splayed_legs(const gt_rig *rig) {
    const gt_body_limb *leg = rig->anatomy.legs;
    gt_vec span = gt_rig_limb_span(rig, rig->worlds, leg, leg->bone_count, 0);
    /* A leg that only leans forwards or backwards still stands on a flat foot. */
    return gt_atan2(fabs(gt_vec_dot(span, rig->anatomy.left)), span.y) > SPLAYED_LEG;
}

static gait_status choose_stance(gt_rig *rig, int clip_count, gt_arena *arena, gt_arena *scratch,
                                 gait_error *error) {
    gt_clip_survey survey;
    GT_TRY(gt_survey_clips(rig, clip_count, scratch, &survey, error));
    GT_TRY(examine_stance(rig, arena, error));
    bool has_mesh = rig->scene->mesh_count > 0;
    if (!rig->is_designed && rig->body.skinned) GT_TRY(try_bind_pose(rig, arena, error));
    bool is_posed = false;
    bool is_doubtful = has_mesh ? rig->anatomy.leg_count == 0
                                : !rig->is_designed || gt_survey_contradicts_rest(&survey, rig);
    if (is_doubtful && survey.count > 0)
        GT_TRY(try_mean_pose(rig, &survey, arena, &is_posed, error));
    if (rig->anatomy.leg_count == 0) return GAIT_OK;

    double heading = gt_rig_heading(rig, rig->worlds);
    double quarter = nearest_quarter_turn(heading);
    rig->facing = rig->is_designed && fabs(heading - quarter) > FACING_SNAP ? heading : quarter;
    /* A modelled character stands on its own floor, wherever that is. */
    rig->is_grounded = !is_posed && (stands_on_zero(rig) || (has_mesh && rig->is_designed));
    if (!has_mesh && (!rig->is_grounded || has_splayed_legs(rig))) {
        gt_rig_level_feet(&survey, rig);
        rig->is_grounded &= survey.count == 0;
    }
    gt_rig_measure_hinges(&survey, rig);
    measure_feet(rig);
    return GAIT_OK;
}

/* Joints above the hips are part of the body too, unless they lie on the ground as root bones do.
 */
static int top_of_hips(const gt_rig *rig) {
    double lowest =
        gt_lerp(point_under_hips(rig).y, gt_rig_anchor(rig, rig->worlds).y, ROOT_BONE_HEIGHT);
    int top = rig->anatomy.hips;
    for (int node = rig->scene->nodes[top].parent;
         node != GAIT_NONE && rig->body.is_joint[node] && gt_rig_position(rig, node).y > lowest;
         node = rig->scene->nodes[node].parent)
        top = node;
    return top;
}

gait_status gt_rig_describe(const gait_scene *scene, int clip_count, gt_arena *arena, gt_rig *rig,
                            gait_error *error) {
    *rig = (gt_rig){.file = scene, .scene = scene, .base = GT_WORLD_IDENTITY, .hips = GAIT_NONE};
    GT_TRY(gt_body_find(scene, NULL, GAIT_NONE, NULL, arena, &rig->body, error));
    if (rig->body.hips == GAIT_NONE) return GAIT_OK;
    GT_TRY(outline_rig(rig, arena, error));
    GT_TRY(gt_rig_assemble(rig, arena, error));
    if (rig->scene != scene) {
        GT_TRY(gt_body_find(rig->scene, NULL, GAIT_NONE, NULL, arena, &rig->body, error));
        GT_TRY(outline_rig(rig, arena, error));
    }
    gt_arena scratch = gt_arena_make(&arena->allocator);
    gait_status status =
        choose_stance(rig, gt_imin(clip_count, scene->animation_count), arena, &scratch, error);
    gt_arena_free(&scratch);
    rig->hips = rig->anatomy.leg_count > 0 ? top_of_hips(rig) : rig->body.hips;
    return status;
}
