#include "extract/carriers.h"

#include "extract/company.h"

/* Without a skin to say what belongs to the character, it is what moves and both starts and ends
 * within this distance of the root, in character heights. */
static const double WITHIN_REACH = 1;

enum { APART, CARRIED, ABOVE };

static void spread_down(const gait_scene *scene, unsigned char *roles) {
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i], parent = scene->nodes[node].parent;
        if (parent != GAIT_NONE && roles[parent] == CARRIED) roles[node] = CARRIED;
    }
}

static void carry_skins(const gait_scene *scene, unsigned char *roles) {
    for (int i = 0; i < scene->skin_count; i++) {
        const gt_skin *skin = &scene->skins[i];
        bool touched = false;
        for (int j = 0; j < skin->count; j++)
            touched |= roles[skin->joints[j]] == CARRIED;
        for (int j = 0; touched && j < skin->count; j++)
            if (roles[skin->joints[j]] == APART) roles[skin->joints[j]] = CARRIED;
    }
}

static bool is_within_reach(const gt_subject *subject, const gt_poser *poser, int joint, int root) {
    gt_vec apart = gt_vec_sub(gt_poser_position(poser, joint), gt_poser_position(poser, root));
    return gt_vec_length(gt_vec_flat(apart)) <= WITHIN_REACH * subject->height;
}

static void carry_companions(const gt_subject *subject, gt_poser *poser, int root,
                             unsigned char *roles, bool *started_near) {
    gt_poser_select(poser, NULL, 0);
    gt_poser_seek(poser, subject->from);
    for (int i = 0; i < subject->joint_count; i++)
        started_near[i] = is_within_reach(subject, poser, subject->joints[i], root);
    gt_poser_seek(poser, subject->to);
    for (int i = 0; i < subject->joint_count; i++) {
        int joint = subject->joints[i];
        const gt_posed_node *posed = &poser->nodes[joint];
        bool keyed =
            posed->tracks[GAIT_PROPERTY_TRANSLATION] || posed->tracks[GAIT_PROPERTY_ROTATION];
        if (roles[joint] == APART && keyed && started_near[i] &&
            is_within_reach(subject, poser, joint, root))
            roles[joint] = CARRIED;
    }
}

/* Returns a joint of a character that does not go along, or GAIT_NONE. */
static int carry_company(const gt_subject *subject, gt_poser *poser, const gait_motion *taken,
                         unsigned char *roles, bool *carried) {
    for (int node = 0; node < subject->scene->node_count; node++)
        carried[node] = roles[node] != APART;
    int stranger = gt_company_follow(subject, poser, taken, carried);
    for (int node = 0; node < subject->scene->node_count; node++)
        if (carried[node] && roles[node] == APART) roles[node] = CARRIED;
    return stranger;
}

static bool is_carrier(const gait_scene *scene, const unsigned char *roles, int node) {
    int parent = scene->nodes[node].parent;
    return roles[node] == CARRIED && (parent == GAIT_NONE || roles[parent] != CARRIED);
}

/* Under an uneven scale, a turn would be a shear, which no key can hold. It goes above the scale.
 */
static void rise_above_uneven_scale(const gt_poser *poser, unsigned char *roles) {
    const gait_scene *scene = poser->scene;
    for (int i = scene->node_count - 1; i >= 0; i--) {
        int node = scene->order[i];
        if (is_carrier(scene, roles, node) &&
            !gt_affine_keeps_shape(gt_poser_parent_world(poser, node)))
            roles[scene->nodes[node].parent] = CARRIED;
    }
}

gait_status gt_carriers_find(const gt_subject *subject, gt_poser *poser, int root, bool turns,
                             const gait_motion *taken, gt_arena *arena, gt_carriers *carriers,
                             gait_error *error) {
    const gait_scene *scene = subject->scene;
    unsigned char *roles = GT_ARENA_NEW(arena, unsigned char, scene->node_count);
    bool *scratch = GT_ARENA_NEW(arena, bool, scene->node_count);
    int *list = GT_ARENA_NEW(arena, int, scene->node_count);
    if (!roles || !scratch || !list) return GT_NO_MEMORY(error);
    for (int node = root; node != GAIT_NONE; node = scene->nodes[node].parent)
        roles[node] = node == root ? CARRIED : ABOVE;
    spread_down(scene, roles);
    carry_skins(scene, roles);
    if (!subject->body.skinned) carry_companions(subject, poser, root, roles, scratch);
    spread_down(scene, roles);
    bool is_chosen =
        subject->options.character_node != GAIT_NONE || subject->options.root_node != GAIT_AUTO;
    int stranger = is_chosen ? GAIT_NONE : carry_company(subject, poser, taken, roles, scratch);
    if (turns) rise_above_uneven_scale(poser, roles);
    spread_down(scene, roles);
    int count = 0;
    for (int node = 0; node < scene->node_count; node++)
        if (is_carrier(scene, roles, node)) list[count++] = node;
    *carriers = (gt_carriers){list, count, stranger};
    return GAIT_OK;
}
