/* Finds the nodes that a motion must move, among them those of other characters. See carriers.h. */
#include "extract/carriers.h"

/* A clip may animate other characters too, but it has only one motion. Either they travel with
 * the main one and are carried with it, or the clip cannot be rewritten until the user chooses
 * one. */

/* A second character travels with the first if their offset changes by less than this, in
 * character heights. */
static const double MAX_OFFSET_CHANGE = 0.25;
/* One that is within this many body sizes is worn, held or ridden. */
static const double RIDER_REACH = 0.5;
/* One that is farther away walks in place too if joints this low swing this far, in character
 * heights. */
static const double OTHER_FOOT_HEIGHT = 0.15;
static const double OTHER_FOOT_SWING = 0.1;

/* The feet are compared with their first position at each quarter of the clip. */
enum { SWING_SAMPLES = 4 };

typedef struct other_skin {
    const gt_analysis_input *input;
    gt_poser *poser;
    const gait_motion *taken;
    const gt_skin *skin;
} other_skin;

static gt_vec position_in_place(const other_skin *c, int node, double time) {
    gt_poser_select(c->poser, &node, 1);
    gt_poser_seek(c->poser, time);
    gait_delta undo = gt_delta_inverse(gait_motion_at(c->taken, time));
    return gt_delta_apply(undo, gt_poser_position(c->poser, node));
}

/* The mean position of the skin's joints, with the main character's motion removed. */
static gt_vec skin_center_at(const other_skin *c, double time) {
    gt_vec sum = {0, 0, 0};
    gt_poser_select(c->poser, c->skin->joints, c->skin->count);
    gt_poser_seek(c->poser, time);
    for (int i = 0; i < c->skin->count; i++)
        sum = gt_vec_add(sum, gt_poser_position(c->poser, c->skin->joints[i]));
    gait_delta undo = gt_delta_inverse(gait_motion_at(c->taken, time));
    return gt_vec_horizontal(gt_delta_apply(undo, gt_vec_scale(sum, 1.0 / c->skin->count)));
}

static bool swings_feet(const other_skin *c) {
    const gt_analysis_input *input = c->input;
    for (int i = 0; i < c->skin->count; i++) {
        gt_vec start = position_in_place(c, c->skin->joints[i], input->from);
        if (start.y > input->body.figure.floor + OTHER_FOOT_HEIGHT * input->height) continue;
        for (int moment = 1; moment < SWING_SAMPLES; moment++) {
            double time = gt_lerp(input->from, input->to, (double)moment / SWING_SAMPLES);
            if (gt_vec_distance(position_in_place(c, c->skin->joints[i], time), start) >
                OTHER_FOOT_SWING * input->height)
                return true;
        }
    }
    return false;
}

static bool travels_with_main(const other_skin *c) {
    const gt_analysis_input *input = c->input;
    gt_vec start = skin_center_at(c, input->from);
    if (gt_vec_distance(skin_center_at(c, input->to), start) > MAX_OFFSET_CHANGE * input->height)
        return false;
    gt_vec hips = gt_vec_horizontal(position_in_place(c, input->hips, input->from));
    gait_delta travelled = gait_delta_between(gait_motion_at(c->taken, input->from),
                                              gait_motion_at(c->taken, input->to));
    return gt_vec_distance(hips, start) < RIDER_REACH * input->body.size ||
           gt_vec_length(gt_delta_offset(travelled)) > 2 * MAX_OFFSET_CHANGE * input->height ||
           swings_feet(c);
}

static bool is_another_character(const other_skin *c, const bool *carried) {
    bool moves = false;
    for (int i = 0; i < c->skin->count; i++) {
        if (carried[c->skin->joints[i]]) return false;
        moves |= c->poser->nodes[c->skin->joints[i]].moves;
    }
    return moves;
}

/* Marks in `carried`, by node, the joints of each other skin that travels with the main
 * character. `taken` is the motion that the main character's keys hold, or NULL. Returns the top
 * joint of a character that moves differently, or GAIT_NONE. */
static int mark_fellow_travelers(const gt_analysis_input *input, gt_poser *poser,
                                 const gait_motion *taken, bool *carried) {
    int other_character = GAIT_NONE;
    for (int i = 0; i < input->scene->skin_count; i++) {
        other_skin c = {input, poser, taken, &input->scene->skins[i]};
        if (!is_another_character(&c, carried)) continue;
        if (!travels_with_main(&c)) {
            other_character = c.skin->joints[0];
            continue;
        }
        for (int joint = 0; joint < c.skin->count; joint++)
            carried[c.skin->joints[joint]] = true;
    }
    return other_character;
}

/* Without a skin to define the character, it includes each animated node that both starts and
 * ends within this distance of the root, in character heights. */
static const double COMPANION_REACH = 1;

enum { ROLE_APART, ROLE_CARRIED, ROLE_ABOVE };

static void carry_descendants(const gait_scene *scene, unsigned char *roles) {
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        if (parent != GAIT_NONE && roles[parent] == ROLE_CARRIED) roles[node] = ROLE_CARRIED;
    }
}

static void carry_skins(const gait_scene *scene, unsigned char *roles) {
    for (int i = 0; i < scene->skin_count; i++) {
        const gt_skin *skin = &scene->skins[i];
        bool touched = false;
        for (int j = 0; j < skin->count; j++)
            touched |= roles[skin->joints[j]] == ROLE_CARRIED;
        for (int j = 0; touched && j < skin->count; j++)
            if (roles[skin->joints[j]] == ROLE_APART) roles[skin->joints[j]] = ROLE_CARRIED;
    }
}

static bool is_within_reach(const gt_analysis_input *input, const gt_poser *poser, int joint,
                            int root) {
    gt_vec apart = gt_vec_sub(gt_poser_position(poser, joint), gt_poser_position(poser, root));
    return gt_vec_length(gt_vec_horizontal(apart)) <= COMPANION_REACH * input->height;
}

static void carry_companions(const gt_analysis_input *input, gt_poser *poser, int root,
                             unsigned char *roles, bool *started_near) {
    gt_poser_select(poser, NULL, 0);
    gt_poser_seek(poser, input->from);
    for (int i = 0; i < input->joint_count; i++)
        started_near[i] = is_within_reach(input, poser, input->joints[i], root);
    gt_poser_seek(poser, input->to);
    for (int i = 0; i < input->joint_count; i++) {
        int joint = input->joints[i];
        const gt_posed_node *posed = &poser->nodes[joint];
        bool keyed =
            posed->tracks[GAIT_PROPERTY_TRANSLATION] || posed->tracks[GAIT_PROPERTY_ROTATION];
        if (roles[joint] == ROLE_APART && keyed && started_near[i] &&
            is_within_reach(input, poser, joint, root))
            roles[joint] = ROLE_CARRIED;
    }
}

/* Adds the other characters that travel with this one. Returns a joint of one that does not, or
 * GAIT_NONE. */
static int carry_other_characters(const gt_analysis_input *input, gt_poser *poser,
                                  const gait_motion *taken, unsigned char *roles, bool *carried) {
    for (int node = 0; node < input->scene->node_count; node++)
        carried[node] = roles[node] != ROLE_APART;
    int other_character = mark_fellow_travelers(input, poser, taken, carried);
    for (int node = 0; node < input->scene->node_count; node++)
        if (carried[node] && roles[node] == ROLE_APART) roles[node] = ROLE_CARRIED;
    return other_character;
}

static bool is_carrier(const gait_scene *scene, const unsigned char *roles, int node) {
    int parent = scene->nodes[node].parent;
    return roles[node] == ROLE_CARRIED && (parent == GAIT_NONE || roles[parent] != ROLE_CARRIED);
}

/* Under a non-uniform scale a rotation would become a shear, which no key can hold. So the node
 * with that scale becomes the carrier. */
static void rise_above_uneven_scale(const gt_poser *poser, unsigned char *roles) {
    const gait_scene *scene = poser->scene;
    for (int i = scene->node_count - 1; i >= 0; i--) {
        int node = scene->order[i];
        if (is_carrier(scene, roles, node) &&
            !gt_affine_keeps_shape(gt_poser_parent_world(poser, node)))
            roles[scene->nodes[node].parent] = ROLE_CARRIED;
    }
}

/* A root with no keys of its own is swung about by a joint above it, as in a fall. That joint goes
 * with it, or the bone between them would stretch. */
static int top_of_body(const gt_analysis_input *input, const gt_poser *poser, int root) {
    for (int node = root; node != GAIT_NONE && input->body.is_joint[node];
         node = input->scene->nodes[node].parent)
        if (poser->nodes[node].tracks[GAIT_PROPERTY_TRANSLATION] ||
            poser->nodes[node].tracks[GAIT_PROPERTY_ROTATION])
            return node;
    return root;
}

gait_status gt_carriers_find(const gt_analysis_input *input, gt_poser *poser, int root, bool turns,
                             const gait_motion *taken, gt_arena *arena, gt_carriers *carriers,
                             gait_error *error) {
    const gait_scene *scene = input->scene;
    unsigned char *roles = GT_ARENA_NEW(arena, unsigned char, scene->node_count);
    bool *scratch = GT_ARENA_NEW(arena, bool, scene->node_count);
    int *list = GT_ARENA_NEW(arena, int, scene->node_count);
    if (!roles || !scratch || !list) return GT_NO_MEMORY(error);
    for (int node = root; node != GAIT_NONE; node = scene->nodes[node].parent)
        roles[node] = node == root ? ROLE_CARRIED : ROLE_ABOVE;
    if (input->options.root_node == GAIT_AUTO)
        roles[top_of_body(input, poser, root)] = ROLE_CARRIED;
    carry_descendants(scene, roles);
    carry_skins(scene, roles);
    if (!input->body.skinned) carry_companions(input, poser, root, roles, scratch);
    carry_descendants(scene, roles);
    bool is_chosen =
        input->options.character_node != GAIT_NONE || input->options.root_node != GAIT_AUTO;
    int other_character =
        is_chosen ? GAIT_NONE : carry_other_characters(input, poser, taken, roles, scratch);
    if (turns) rise_above_uneven_scale(poser, roles);
    carry_descendants(scene, roles);
    int count = 0;
    for (int node = 0; node < scene->node_count; node++)
        if (is_carrier(scene, roles, node)) list[count++] = node;
    *carriers = (gt_carriers){list, count, other_character};
    return GAIT_OK;
}
