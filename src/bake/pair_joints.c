/* Whether two skeletons hang together alike. */
#include "bake/pairing.h"

#include <string.h>

/* A joint within this many character heights of a paired one above it is a detail that a character
 * may do without: a finger, an eye, the end of a toe. */
static const double DETAIL = 0.15;

enum { LISTED = 8, LIST_SIZE = 400 };

typedef struct name_list {
    char text[LIST_SIZE];
    int count;
} name_list;

static void list_name(name_list *list, const gait_scene *scene, int node) {
    if (list->count++ >= LISTED) return;
    const char *name = scene->nodes[node].name, *comma = *list->text ? ", " : "";
    if (*name)
        gt_append(list->text, sizeof list->text, "%s\"%.36s\"", comma, name);
    else
        gt_append(list->text, sizeof list->text, "%s#%d", comma, node);
}

static const char *listed(name_list *list) {
    if (list->count > LISTED)
        gt_append(list->text, sizeof list->text, " and %d more", list->count - LISTED);
    return list->text;
}

static bool is_detail(const gt_pairing *pairing, int node) {
    const gt_rig *rig = &pairing->performer;
    int above = node;
    while (above != GAIT_NONE && pairing->partners[above] == GAIT_NONE)
        above = rig->scene->nodes[above].parent;
    return above != GAIT_NONE &&
           gt_vec_distance(gt_rig_position(rig, node), gt_rig_position(rig, above)) <
               DETAIL * rig->body.height;
}

static bool hangs_alike(const gt_pairing *pairing, int node) {
    int parent = pairing->partners[pairing->performer.scene->nodes[node].parent];
    return parent != GAIT_NONE &&
           parent == pairing->character.scene->nodes[pairing->partners[node]].parent;
}

gait_status gt_pair_joints(gt_pairing *pairing, gt_arena *arena, char *missing, size_t size,
                           gait_error *error) {
    GT_TRY(gt_pair_names(pairing, arena, error));
    const gt_rig *rig = &pairing->performer;
    name_list absent = {0}, details = {0}, elsewhere = {0};
    pairing->hips = rig->body.hips;
    for (int i = 0; i < rig->body.joint_count; i++) {
        int joint = rig->body.joints[i];
        if (!gt_scene_is_under(rig->scene, joint, pairing->hips)) continue;
        bool is_end = i + 1 == rig->body.joint_count ||
                      rig->scene->nodes[rig->body.joints[i + 1]].parent != joint;
        if (pairing->partners[joint] != GAIT_NONE) {
            if (joint != pairing->hips && !hangs_alike(pairing, joint))
                list_name(&elsewhere, rig->scene, joint);
        } else if (joint == pairing->hips || !is_detail(pairing, joint)) {
            list_name(&absent, rig->scene, joint);
        } else if (!is_end) { /* the mere end of a bone is not worth a word */
            list_name(&details, rig->scene, joint);
        }
    }
    gt_append(missing, size, "%s", listed(&details));
    if (absent.count + elsewhere.count == 0) return GAIT_OK;
    gt_error_set(error, GAIT_ERROR_DATA, "the skeleton does not fit the character's: %s%s%s%s%s",
                 absent.count ? "the character has no " : "", listed(&absent),
                 absent.count && elsewhere.count ? "; " : "",
                 elsewhere.count ? "it has other parents for " : "", listed(&elsewhere));
    return GAIT_ERROR_DATA;
}
