/* The inputs of each kind of node, which parameters can drive. Each input calls the function with
 * which gameplay would set it by node number. */
#include "core/names.h"
#include "graph/blend.h"
#include "graph/matcher.h"
#include "pack/graph/kinds.h"

const gt_node_input gt_no_inputs[] = {{0}};

static double as_control(double value, double low) {
    return gt_clamp(value, low, GT_MAX_CONTROL);
}

static gt_vec as_vector(const double *values) {
    return (gt_vec){values[0], values[1], values[2]};
}

/* The value of another input of the same node, or zero if that is not bound. */
static gt_vec sibling_vector(const gait_character *character, const gt_binding *binding,
                             const gt_node_input *sibling) {
    double values[GT_MAX_INPUT_WIDTH];
    gt_input_values(character, binding->node, sibling, values);
    return as_vector(values);
}

static double sibling_number(const gait_character *character, const gt_binding *binding,
                             const gt_node_input *sibling, double otherwise) {
    double values[GT_MAX_INPUT_WIDTH];
    return gt_input_values(character, binding->node, sibling, values) ? values[0] : otherwise;
}

/* Any child. */

static void input_weight(gait_character *character, const gt_binding *binding,
                         const double *values) {
    const gt_node *node = binding->node;
    double weight = as_control(values[0], 0);
    if (gt_fades(character, node->parent)[node->slot].target != (float)weight)
        gt_fade_to(character, node, weight, node->attachment.fade_in);
}

static void input_play(gait_character *character, const gt_binding *binding, const double *values) {
    (void)values;
    (void)gait_character_play(character, binding->node->id, GAIT_AUTO, NULL);
}

static void input_stop(gait_character *character, const gt_binding *binding, const double *values) {
    (void)values;
    (void)gait_character_stop(character, binding->node->id, GAIT_AUTO, NULL);
}

static gait_status check_weighted_child(const gt_node *node, gait_error *error) {
    if (node->parent && node->parent->kind == &gt_blend_kind) return GAIT_OK;
    return GT_NODE_FAIL(error, node, GAIT_ERROR_ARGUMENT, "it is not a child of a blend");
}

static gait_status check_playable_child(const gt_node *node, gait_error *error) {
    if (gt_node_is_shot(node) || (node->parent && node->parent->kind == &gt_switch_kind))
        return GAIT_OK;
    return GT_NODE_FAIL(error, node, GAIT_ERROR_ARGUMENT,
                        "it is neither a child of a switch nor a shot");
}

static gait_status check_stoppable_child(const gt_node *node, gait_error *error) {
    if (gt_node_is_shot(node)) return GAIT_OK;
    return GT_NODE_FAIL(error, node, GAIT_ERROR_ARGUMENT, "it is no shot");
}

const gt_node_input gt_child_inputs[] = {
    {"weight", 1, 1, input_weight, .check = check_weighted_child},
    {"play", 1, 1, input_play, GT_INPUT_EVENT, .check = check_playable_child},
    {"stop", 1, 1, input_stop, GT_INPUT_EVENT, .check = check_stoppable_child},
    {0}};

/* Players, switches, blend spaces and distance nodes. */

static void input_speed(gait_character *character, const gt_binding *binding,
                        const double *values) {
    (void)gait_character_set_speed(character, binding->node->id,
                                   as_control(values[0], -GT_MAX_CONTROL), NULL);
}

static void input_time(gait_character *character, const gt_binding *binding, const double *values) {
    (void)gait_character_seek(character, binding->node->id, as_control(values[0], -GT_MAX_CONTROL),
                              NULL);
}

const gt_node_input gt_player_inputs[] = {
    {"speed", 1, 1, .set = input_speed}, {"time", 1, 1, .set = input_time}, {0}};

static void input_child(gait_character *character, const gt_binding *binding,
                        const double *values) {
    const gt_node *node = binding->node;
    int slot = (int)gt_clamp(values[0] + 0.5, 0, node->child_count - 1);
    (void)gait_character_play(character, node->children[slot]->id, GAIT_AUTO, NULL);
}

const gt_node_input gt_switch_inputs[] = {{"child", 1, 1, .set = input_child}, {0}};

/* Seconds. A key or a flick of a stick moves a point at once, and the pose would pop. */
static const double USUAL_POINT_FADE = 0.2;

static void input_point(gait_character *character, const gt_binding *binding,
                        const double *values) {
    double seconds =
        sibling_number(character, binding, &gt_blend_space_inputs[1], USUAL_POINT_FADE);
    gt_blend_space_move(character, binding->node, as_control(values[0], -GT_MAX_CONTROL),
                        as_control(values[1], -GT_MAX_CONTROL), as_control(seconds, 0));
}

/* For an input that another one reads when it is set. */
static void input_nothing(gait_character *character, const gt_binding *binding,
                          const double *values) {
    (void)character, (void)binding, (void)values;
}

const gt_node_input gt_blend_space_inputs[] = {
    {"point", 1, 2, .set = input_point}, {"fade", 1, 1, .set = input_nothing}, {0}};

static void input_distance(gait_character *character, const gt_binding *binding,
                           const double *values) {
    (void)gait_character_set_distance(character, binding->node->id, values[0], NULL);
}

const gt_node_input gt_distance_inputs[] = {
    {"distance", 1, 1, input_distance, .timing = GT_INPUT_ON_SET}, {0}};

/* Matching nodes and pickers. */

static const gt_tables *tables_of_matcher(const gt_node *node) {
    return &((const gt_matcher *)node)->database->tables;
}

static void input_stick(gait_character *character, const gt_binding *binding,
                        const double *values) {
    (void)gait_trajectory_set_stick(gait_character_trajectory(character, binding->node->id),
                                    as_vector(values), NULL);
}

static void input_strafe(gait_character *character, const gt_binding *binding,
                         const double *values) {
    (void)gait_trajectory_set_facing(gait_character_trajectory(character, binding->node->id),
                                     as_vector(values), NULL);
}

static void input_search(gait_character *character, const gt_binding *binding,
                         const double *values) {
    (void)values;
    (void)gait_character_force_search(character, binding->node->id, NULL);
}

static const char *tag_label(const void *tables, int tag) {
    const gt_tables *own = tables;
    return own->names + own->tags[tag].name;
}

static gait_status find_trait_member(const gt_node *node, const char *name, int *trait,
                                     gait_error *error) {
    const gt_tables *tables = tables_of_matcher(node);
    int tag;
    GT_TRY(gt_names_find(&(gt_names){"trait", tables, tag_label, tables->tag_count}, name, &tag,
                         error));
    *trait = tables->tags[tag].trait;
    if (*trait != GAIT_NONE) return GAIT_OK;
    return GT_BAD_ARGUMENT(error, "the tag \"%s\" is not a trait", name);
}

/* While no pose has the traits that the parameters ask for, the node keeps those that it has. */
static void input_trait(gait_character *character, const gt_binding *binding,
                        const double *values) {
    (void)values;
    const gait_graph *graph = character->graph;
    uint32_t traits = 0;
    for (const gt_binding *each = graph->bindings; each < graph->bindings + graph->binding_count;
         each++)
        if (each->node == binding->node && each->input == binding->input &&
            gt_operand_value(character, each->sources[0]) != 0)
            traits |= 1U << each->member;
    if (gt_database_partition(((const gt_matcher *)binding->node)->database, traits))
        ((gt_matcher_state *)gt_state_of(character, binding->node))->traits = traits;
}

static const char *feature_label(const void *tables, int feature) {
    const gt_tables *own = tables;
    return own->names + own->features[feature].name;
}

static gait_status find_feature_member(const gt_node *node, const char *name, int *feature,
                                       gait_error *error) {
    const gt_tables *tables = tables_of_matcher(node);
    return gt_names_find(&(gt_names){"feature", tables, feature_label, tables->feature_count}, name,
                         feature, error);
}

static gait_status find_short_feature(const gt_node *node, const char *name, int *feature,
                                      gait_error *error) {
    GT_TRY(find_feature_member(node, name, feature, error));
    if (tables_of_matcher(node)->features[*feature].count <= GT_MAX_INPUT_WIDTH) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_LIMIT, "parameters can drive a feature of up to %d values",
                   GT_MAX_INPUT_WIDTH);
}

static void input_feature(gait_character *character, const gt_binding *binding,
                          const double *values) {
    int count = tables_of_matcher(binding->node)->features[binding->member].count;
    (void)gait_character_set_feature(character, binding->node->id, binding->member, values, count,
                                     NULL);
}

static void input_balance(gait_character *character, const gt_binding *binding,
                          const double *values) {
    (void)gait_character_set_balance(character, binding->node->id, gt_clamp(values[0], 0, 1), NULL);
}

static void input_feature_weight(gait_character *character, const gt_binding *binding,
                                 const double *values) {
    (void)gait_character_set_feature_weight(character, binding->node->id, binding->member,
                                            gt_clamp(values[0], 0, GT_MAX_FEATURE_FACTOR), NULL);
}

/* clang-format off */
#define MATCHER_INPUTS                                                                             \
    {"search", 1, 1, input_search, .timing = GT_INPUT_EVENT},                                      \
    {"balance", 1, 1, .set = input_balance},                                                       \
    {"traits", 1, 1, input_trait, .find_member = find_trait_member},                               \
    {"features", 1, GT_MAX_INPUT_WIDTH, input_feature, .find_member = find_short_feature},         \
    {"featureWeights", 1, 1, input_feature_weight, .find_member = find_feature_member}
/* clang-format on */

const gt_node_input gt_matching_inputs[] = {{"stick", 3, 3, .set = input_stick},
                                            {"facing", 3, 3, .set = input_strafe},
                                            MATCHER_INPUTS,
                                            {0}};

static void input_pick(gait_character *character, const gt_binding *binding, const double *values) {
    (void)values;
    gait_pick pick = {sizeof pick, sibling_vector(character, binding, &gt_picker_inputs[0]),
                      sibling_vector(character, binding, &gt_picker_inputs[1]),
                      sibling_number(character, binding, &gt_picker_inputs[2], INFINITY)};
    (void)gait_character_set_pick(character, binding->node->id, &pick, NULL);
}

const gt_node_input gt_picker_inputs[] = {{"entry", 3, 3, .set = input_pick},
                                          {"exit", 3, 3, .set = input_pick},
                                          {"distance", 1, 1, .set = input_pick},
                                          MATCHER_INPUTS,
                                          {0}};

/* The controller. */

static void input_steering(gait_character *character, const gt_binding *binding,
                           const double *values) {
    (void)values;
    gt_vec facing = sibling_vector(character, binding, &gt_controller_inputs[1]);
    (void)gait_character_steer(
        character, sibling_vector(character, binding, &gt_controller_inputs[0]), &facing, NULL);
}

static void input_jump(gait_character *character, const gt_binding *binding, const double *values) {
    (void)binding;
    (void)gait_character_jump(character, values[1], NULL);
}

static void input_lock_feet(gait_character *character, const gt_binding *binding,
                            const double *values) {
    (void)binding;
    (void)gait_character_lock_feet(character, values[0] != 0, NULL);
}

const gt_node_input gt_controller_inputs[] = {{"velocity", 3, 3, .set = input_steering},
                                              {"facing", 3, 3, .set = input_steering},
                                              {"jump", 2, 2, input_jump, .timing = GT_INPUT_EVENT},
                                              {"lockFeet", 1, 1, .set = input_lock_feet},
                                              {0}};

/* Motion warps and leashes. A target with no facing has the actor's. */

static void input_target(gait_character *character, const gt_binding *binding,
                         const double *values) {
    (void)values;
    const gait_mover *mover = &character->state->mover;
    gt_vec facing =
        gt_mover_from_world(mover, sibling_vector(character, binding, &gt_target_inputs[1]));
    gt_sincos half =
        gt_sin_cos(facing.x != 0 || facing.z != 0 ? gt_atan2(facing.x, facing.z) / 2 : 0);
    gait_mover turned = *mover;
    turned.heading = gt_quat_mul(mover->heading, (gt_quat){0, half.sin, 0, half.cos});
    turned.position = sibling_vector(character, binding, &gt_target_inputs[0]);
    gait_place target = gait_mover_place(&turned);
    bool is_active = sibling_number(character, binding, &gt_target_inputs[2], 1) != 0;
    (void)gait_character_set_target(character, binding->node->id, is_active ? &target : NULL, NULL);
}

const gt_node_input gt_target_inputs[] = {{"target", 3, 3, input_target, .timing = GT_INPUT_ON_SET},
                                          {"facing", 3, 3, input_target, .timing = GT_INPUT_ON_SET},
                                          {"active", 1, 1, input_target, .timing = GT_INPUT_ON_SET},
                                          {0}};

/* Reach and look-at. The first three inputs of both are in the same order. */

static const double USUAL_AIM_FADE = 0.3; /* Seconds. */

static void aim_by_inputs(gait_character *character, const gt_binding *binding,
                          const gt_node_input *inputs) {
    double weight = gt_clamp(sibling_number(character, binding, &inputs[1], 1), 0, 1);
    double seconds = as_control(sibling_number(character, binding, &inputs[2], USUAL_AIM_FADE), 0);
    /* A character that has not ticked yet has nothing to fade from. */
    (void)gait_character_aim(character, binding->node->id,
                             sibling_vector(character, binding, &inputs[0]), weight,
                             character->state->clock > 0 ? seconds : 0, NULL);
}

static void input_look(gait_character *character, const gt_binding *binding, const double *values) {
    (void)values;
    aim_by_inputs(character, binding, gt_look_inputs);
}

static void input_reach(gait_character *character, const gt_binding *binding,
                        const double *values) {
    (void)values;
    aim_by_inputs(character, binding, gt_reach_inputs);
}

static void input_pole(gait_character *character, const gt_binding *binding, const double *values) {
    (void)gait_character_set_pole(character, binding->node->id, as_vector(values), NULL);
}

const gt_node_input gt_look_inputs[] = {{"target", 3, 3, .set = input_look},
                                        {"weight", 1, 1, .set = input_look},
                                        {"fade", 1, 1, .set = input_look},
                                        {0}};

const gt_node_input gt_reach_inputs[] = {{"target", 3, 3, .set = input_reach},
                                         {"weight", 1, 1, .set = input_reach},
                                         {"fade", 1, 1, .set = input_reach},
                                         {"pole", 3, 3, .set = input_pole},
                                         {0}};
