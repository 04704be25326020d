/* A character's values of its graph's parameters. An input is set when its parameter is, so
 * parameters cost a tick nothing. */
#include "graph/machine.h"
#include "graph/parameters.h"

/* A NULL binding gives zeros. */
static void read_binding_values(const gait_character *character, const gt_binding *binding,
                                double values[GT_MAX_INPUT_WIDTH]) {
    for (int i = 0; i < GT_MAX_INPUT_WIDTH; i++)
        values[i] = binding ? gt_operand_value(character, binding->sources[i]) : 0;
}

bool gt_input_values(const gait_character *character, const gt_node *node,
                     const gt_node_input *input, double values[GT_MAX_INPUT_WIDTH]) {
    const gait_graph *graph = character->graph;
    const gt_binding *found = NULL;
    for (int i = 0; !found && i < graph->binding_count; i++)
        if (graph->bindings[i].node == node && graph->bindings[i].input == input)
            found = &graph->bindings[i];
    read_binding_values(character, found, values);
    return found != NULL;
}

static void apply_binding(gait_character *character, const gt_binding *binding) {
    double values[GT_MAX_INPUT_WIDTH];
    read_binding_values(character, binding, values);
    binding->input->set(character, binding, values);
}

static void apply_lasting_bindings(gait_character *character) {
    const gait_graph *graph = character->graph;
    for (int i = 0; i < graph->binding_count; i++)
        if (graph->bindings[i].input->timing != GT_INPUT_EVENT)
            apply_binding(character, &graph->bindings[i]);
}

void gt_parameters_init(gait_character *character) {
    const gait_graph *graph = character->graph;
    for (int i = 0; i < graph->parameter_count; i++)
        gt_parameter_values(character)[i] =
            gt_is_trigger(graph, i) ? GT_TRIGGER_UNSET : graph->parameters[i].options.initial;
    if (graph->binding_count == 0) return;
    apply_lasting_bindings(character);
    /* Entering again completes the fades that the inputs began. */
    gt_node_enter(character, graph->root);
}

void gt_parameters_take_over(gait_character *character, const gait_character *from) {
    const gait_graph *graph = character->graph;
    for (int i = 0; i < graph->parameter_count; i++) {
        const gait_parameter *parameter = &graph->parameters[i].options;
        int old = gt_parameter_named(from->graph, parameter->name);
        if (old == GAIT_NONE || gt_is_trigger(from->graph, old) != gt_is_trigger(graph, i))
            continue;
        double value = gt_parameter_values(from)[old];
        gt_parameter_values(character)[i] =
            gt_is_trigger(graph, i) ? value : gt_parameter_fit(parameter, value);
    }
    apply_lasting_bindings(character);
}

static bool binding_is_due(const gt_binding *binding, int parameter, bool changed, bool fired) {
    if (binding->input->timing == GT_INPUT_EVENT)
        return fired && binding->sources[0].parameter == parameter;
    if (!changed && binding->input->timing == GT_INPUT_ON_CHANGE) return false;
    for (int i = 0; i < binding->input->width; i++)
        if (binding->sources[i].parameter == parameter) return true;
    return false;
}

gait_status gait_character_set(gait_character *character, const char *parameter, double value,
                               gait_error *error) {
    if (!character) return GT_BAD_ARGUMENT(error, "no character");
    const gait_graph *graph = character->graph;
    int index;
    GT_TRY(gt_parameter_find(graph, parameter, &index, error));
    if (isnan(value)) return GT_BAD_ARGUMENT(error, "parameter \"%s\" cannot be NaN", parameter);
    const gt_parameter *found = &graph->parameters[index];
    double *stored = &gt_parameter_values(character)[index];
    value = gt_parameter_fit(&found->options, value);
    bool fired = value != 0 && (*stored == 0 || gt_is_trigger(graph, index));
    if (gt_is_trigger(graph, index))
        value = fired ? character->state->clock + found->options.hold : GT_TRIGGER_UNSET;
    bool changed = value != *stored;
    *stored = value;
    if (changed && found->is_tested && !character->state->steered)
        character->state->steered = gt_machines_may_move(character, index, value);
    for (int i = 0; found->is_bound && i < graph->binding_count; i++)
        if (binding_is_due(&graph->bindings[i], index, changed, fired))
            apply_binding(character, &graph->bindings[i]);
    return GAIT_OK;
}

double gait_character_get(const gait_character *character, const char *parameter) {
    if (!character) return 0;
    return gt_operand_value(
        character,
        gt_operand_of(character->graph, gt_parameter_named(character->graph, parameter)));
}

bool gt_parameters_are_valid(const gait_graph *graph, const char *state) {
    for (int i = 0; i < graph->parameter_count; i++) {
        double value;
        memcpy(&value, state + graph->values_at + (size_t)i * sizeof value, sizeof value);
        bool valid = gt_is_trigger(graph, i)
                         ? value == GT_TRIGGER_UNSET || gt_is_duration(value)
                         : value == gt_parameter_fit(&graph->parameters[i].options, value);
        if (!valid) return false;
    }
    return true;
}
