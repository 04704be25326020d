/* Decides how alike two rigs are, and refuses those that do not fit. */
#include "retarget/pairing.h"

/* Joints of one body agree to within this many leg lengths. */
static const double SAME_BODY_TOLERANCE = 0.01;
/* A joint within this many character heights of a paired one above it is a detail that a character
 * may do without: a finger, an eye, the end of a toe. */
static const double DETAIL_JOINT_FRACTION = 0.15;

enum { MAX_LISTED_JOINTS = 8, JOINT_LIST_SIZE = 400 };

/* Compares the rigs in their current stances, which face alike. */
static bool is_same_body(const gt_pairing *pairing) {
    const gt_rig *from = &pairing->performer;
    const gt_rig *to = &pairing->character;
    double length = gt_rig_limb_length(to, to->anatomy.legs);
    double scale = length / gt_rig_limb_length(from, from->anatomy.legs);
    if (from->anatomy.arm_count != to->anatomy.arm_count) return false;
    for (int i = 0; i < gt_limb_count(to); i++) {
        const gt_body_limb *theirs = &from->anatomy.legs[i];
        const gt_body_limb *ours = &to->anatomy.legs[i];
        if (theirs->bone_count != ours->bone_count) return false;
        for (int point = 0; point <= ours->bone_count; point++) {
            gt_vec a = gt_vec_sub(gt_rig_limb_point(from, from->worlds, theirs, point),
                                  gt_rig_anchor(from, from->worlds));
            gt_vec b = gt_vec_sub(gt_rig_limb_point(to, to->worlds, ours, point),
                                  gt_rig_anchor(to, to->worlds));
            double gap = gt_vec_distance(gt_vec_scale(a, scale), b);
            if (i >= to->anatomy.leg_count && point > 0) {
                a = gt_rig_limb_span(from, from->worlds, theirs, point - 1, point);
                b = gt_rig_limb_span(to, to->worlds, ours, point - 1, point);
                gap = fabs(scale * gt_vec_length(a) - gt_vec_length(b));
            }
            if (!(gap < SAME_BODY_TOLERANCE * length)) return false;
        }
    }
    return true;
}

static void turn_performer(gt_pairing *pairing, double yaw) {
    gt_rig *rig = &pairing->performer;
    rig->base.rotation = gt_quat_yaw(yaw);
    rig->anatomy.left = gt_quat_apply(rig->base.rotation, rig->anatomy.left);
    gt_rig_update(rig);
}

/* Two rests that show one body relate its joints exactly, even if they are no standing pose. If
 * they do, they become the stances. */
static gait_status try_rests(gt_pairing *pairing, gait_error *error) {
    gt_pairing trial = *pairing;
    gt_arena scratch = gt_arena_make(&pairing->character.scene->allocator);
    gt_rig *rigs[] = {&trial.performer, &trial.character};
    bool allocated = true;
    for (int i = 0; i < 2 && allocated; i++) {
        rigs[i]->locals = GT_ARENA_NEW(&scratch, gt_trs, rigs[i]->scene->node_count);
        rigs[i]->worlds = GT_ARENA_NEW(&scratch, gt_trs, rigs[i]->scene->node_count);
        allocated = rigs[i]->locals && rigs[i]->worlds;
        if (allocated) gt_rig_rest(rigs[i]);
    }
    if (allocated) {
        double yaw =
            gt_rig_heading(rigs[1], rigs[1]->worlds) - gt_rig_heading(rigs[0], rigs[0]->worlds);
        turn_performer(&trial, yaw);
        if (is_same_body(&trial)) {
            pairing->likeness = GT_LIKE_IN_BODY;
            gt_rig_rest(&pairing->performer);
            gt_rig_rest(&pairing->character);
            turn_performer(pairing, yaw);
        }
    }
    gt_arena_free(&scratch);
    return allocated ? GAIT_OK : GT_NO_MEMORY(error);
}

typedef struct joint_name_list {
    char text[JOINT_LIST_SIZE];
    int count;
} joint_name_list;

static void list_joint_name(joint_name_list *list, const gait_scene *scene, int node) {
    if (list->count++ >= MAX_LISTED_JOINTS) return;
    const char *name = scene->nodes[node].name;
    const char *comma = *list->text ? ", " : "";
    if (*name)
        gt_append(list->text, sizeof list->text, "%s\"%.36s\"", comma, name);
    else
        gt_append(list->text, sizeof list->text, "%s#%d", comma, node);
}

static bool is_detail_joint(const gt_pairing *pairing, int node) {
    const gt_rig *rig = &pairing->performer;
    int above = node;
    while (above != GAIT_NONE && pairing->namesakes[above] == GAIT_NONE)
        above = rig->scene->nodes[above].parent;
    return above != GAIT_NONE &&
           gt_vec_distance(gt_rig_position(rig, node), gt_rig_position(rig, above)) <
               DETAIL_JOINT_FRACTION * rig->body.height;
}

/* Bodies with different legs fit only if names pair all but their details. */
static gait_status check_names_fit(const gt_pairing *pairing, gait_error *error) {
    const gt_rig *rig = &pairing->performer;
    joint_name_list absent = {0};
    for (int i = 0; i < rig->body.joint_count; i++) {
        int joint = rig->body.joints[i];
        if (pairing->namesakes[joint] == GAIT_NONE &&
            gt_scene_is_in_subtree(rig->scene, joint, rig->hips) &&
            (joint == rig->hips || !is_detail_joint(pairing, joint)))
            list_joint_name(&absent, rig->scene, joint);
    }
    if (absent.count == 0) return GAIT_OK;
    if (absent.count > MAX_LISTED_JOINTS)
        gt_append(absent.text, sizeof absent.text, " and %d more",
                  absent.count - MAX_LISTED_JOINTS);
    int theirs = rig->anatomy.leg_count;
    int ours = pairing->character.anatomy.leg_count;
    if (theirs > 0 && ours > 0)
        return GT_FAIL(error, GAIT_ERROR_DATA,
                       "the clips are of a body with %d legs, and the character has %d", theirs,
                       ours);
    return GT_FAIL(error, GAIT_ERROR_DATA,
                   "%s no pair of legs, so joints pair by name, and the character has no %s",
                   ours == 0 ? "the character has" : "the clips' skeleton has", absent.text);
}

static bool agrees_with_names(const gt_pairing *pairing, const gait_joint_pair *given, int count) {
    for (int i = 0; i < count; i++)
        if (given[i].source == GAIT_NONE || pairing->namesakes[given[i].source] != given[i].joint)
            return false;
    return true;
}

gait_status gt_compare_rigs(gt_pairing *pairing, const gait_joint_pair *given, int given_count,
                            gait_error *error) {
    const gt_rig *from = &pairing->performer;
    const gt_rig *to = &pairing->character;
    if (agrees_with_names(pairing, given, given_count) && gt_pair_same_skeleton(pairing)) {
        pairing->likeness = GT_LIKE_EXACTLY;
        return GAIT_OK;
    }
    if (to->anatomy.leg_count == 0 || to->anatomy.leg_count != from->anatomy.leg_count) {
        pairing->likeness = GT_LIKE_BY_NAME;
        if (to->anatomy.leg_count > 0 && from->anatomy.leg_count > 0)
            turn_performer(pairing, to->facing - from->facing);
        return given_count > 0 ? GAIT_OK : check_names_fit(pairing, error);
    }
    pairing->likeness = GT_LIKE_IN_LIMBS;
    if (from->is_grounded) GT_TRY(try_rests(pairing, error));
    if (pairing->likeness == GT_LIKE_IN_LIMBS) turn_performer(pairing, to->facing - from->facing);
    return GAIT_OK;
}
