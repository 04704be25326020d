/* Whether two skeletons hang together alike. */
#include "retarget/pairing.h"

#include <string.h>

/* A joint within this many character heights of a paired one above it is a detail that a character
 * may do without: a finger, an eye, the end of a toe. */
static const double DETAIL_JOINT_FRACTION = 0.15;

enum { MAX_LISTED_JOINTS = 8, JOINT_LIST_SIZE = 400 };

typedef struct joint_name_list {
    char text[JOINT_LIST_SIZE];
    int count;
} joint_name_list;

static void list_joint_name(joint_name_list *list, const gait_scene *scene, int node) {
    if (list->count++ >= MAX_LISTED_JOINTS) return;
    const char *name = scene->nodes[node].name, *comma = *list->text ? ", " : "";
    if (*name)
        gt_append(list->text, sizeof list->text, "%s\"%.36s\"", comma, name);
    else
        gt_append(list->text, sizeof list->text, "%s#%d", comma, node);
}

static const char *finish_joint_list(joint_name_list *list) {
    if (list->count > MAX_LISTED_JOINTS)
        gt_append(list->text, sizeof list->text, " and %d more", list->count - MAX_LISTED_JOINTS);
    return list->text;
}

/* The performer's nearest node with a partner, from this one up; or GAIT_NONE. */
static int paired_at_or_above(const gt_pairing *pairing, int node) {
    while (node != GAIT_NONE && pairing->partners[node] == GAIT_NONE)
        node = pairing->performer.scene->nodes[node].parent;
    return node;
}

static bool is_detail_joint(const gt_pairing *pairing, int node) {
    const gt_rig *rig = &pairing->performer;
    int above = paired_at_or_above(pairing, node);
    return above != GAIT_NONE &&
           gt_vec_distance(gt_rig_position(rig, node), gt_rig_position(rig, above)) <
               DETAIL_JOINT_FRACTION * rig->body.height;
}

/* Either rig may have joints of its own in between: a second neck bone, a twist bone. */
static bool hangs_alike(const gt_pairing *pairing, const bool *is_partner, int node) {
    const gt_scene_node *ours = pairing->character.scene->nodes;
    int above = paired_at_or_above(pairing, pairing->performer.scene->nodes[node].parent);
    int parent = ours[pairing->partners[node]].parent;
    while (parent != GAIT_NONE && !is_partner[parent])
        parent = ours[parent].parent;
    return above != GAIT_NONE && parent == pairing->partners[above];
}

gait_status gt_pair_joints(gt_pairing *pairing, gt_arena *arena, char *missing, size_t size,
                           gait_error *error) {
    GT_TRY(gt_pair_names(pairing, arena, error));
    const gt_rig *rig = &pairing->performer;
    bool *is_partner = GT_ARENA_NEW(arena, bool, pairing->character.scene->node_count);
    if (!is_partner) return GT_NO_MEMORY(error);
    for (int node = 0; node < rig->scene->node_count; node++)
        if (pairing->partners[node] != GAIT_NONE) is_partner[pairing->partners[node]] = true;
    joint_name_list absent = {0}, details = {0}, elsewhere = {0};
    pairing->hips = rig->body.hips;
    for (int i = 0; i < rig->body.joint_count; i++) {
        int joint = rig->body.joints[i];
        if (!gt_scene_is_in_subtree(rig->scene, joint, pairing->hips)) continue;
        bool is_end = i + 1 == rig->body.joint_count ||
                      rig->scene->nodes[rig->body.joints[i + 1]].parent != joint;
        if (pairing->partners[joint] != GAIT_NONE) {
            if (joint != pairing->hips && !hangs_alike(pairing, is_partner, joint))
                list_joint_name(&elsewhere, rig->scene, joint);
        } else if (joint == pairing->hips || !is_detail_joint(pairing, joint)) {
            list_joint_name(&absent, rig->scene, joint);
        } else if (!is_end) { /* the mere end of a bone is not worth a word */
            list_joint_name(&details, rig->scene, joint);
        }
    }
    gt_append(missing, size, "%s", finish_joint_list(&details));
    if (absent.count + elsewhere.count == 0) return GAIT_OK;
    gt_error_set(error, GAIT_ERROR_DATA, "the skeleton does not fit the character's: %s%s%s%s%s",
                 absent.count ? "the character has no " : "", finish_joint_list(&absent),
                 absent.count && elsewhere.count ? "; " : "",
                 elsewhere.count ? "it has other parents for " : "", finish_joint_list(&elsewhere));
    return GAIT_ERROR_DATA;
}
