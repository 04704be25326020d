/* Adds named parameters to a graph, and binds them to the inputs of nodes. parameter_values.c sets
 * them on a character. */
#include "graph/parameters.h"

#include "core/names.h"
#include "core/number.h"
#include "core/sized.h"
#include "core/text.h"

enum { MAX_GRAPH_PARAMETERS = 1024, MAX_PARAMETER_NAME = 127 };

GT_NO_TAIL_PADDING(gait_parameter, unused);

static const gait_parameter PARAMETER_DEFAULTS = {
    .size = sizeof PARAMETER_DEFAULTS, .least = -INFINITY, .most = INFINITY};

void gait_parameter_init(gait_parameter *parameter, size_t size) {
    gt_sized_init(parameter, size, &PARAMETER_DEFAULTS, sizeof PARAMETER_DEFAULTS);
}

/* The length of the name that a text begins with. Every non-ASCII character counts as a letter. */
static size_t parameter_name_length(const char *text) {
    for (size_t length = 0;; length++) {
        char c = text[length];
        bool is_letter = gt_ascii_is_letter(c) || c == '_' || (unsigned char)c >= 0x80;
        if (!is_letter && (length == 0 || !gt_ascii_is_digit(c))) return length;
    }
}

static bool is_truth_word(const char *name) {
    return strcmp(name, "true") == 0 || strcmp(name, "false") == 0;
}

/* Most names differ in their first byte. */
int gt_parameter_named(const gait_graph *graph, const char *name) {
    for (int i = 0; name && i < graph->parameter_count; i++) {
        const char *own = graph->parameters[i].options.name;
        if (*own == *name && strcmp(own, name) == 0) return i;
    }
    return GAIT_NONE;
}

static const char *parameter_label(const void *graph, int index) {
    return ((const gait_graph *)graph)->parameters[index].options.name;
}

gait_status gt_parameter_find(const gait_graph *graph, const char *name, int *index,
                              gait_error *error) {
    *index = gt_parameter_named(graph, name);
    if (*index != GAIT_NONE) return GAIT_OK;
    gt_names names = {"parameter", graph, parameter_label, graph->parameter_count};
    return gt_names_find(&names, name, index, error);
}

static gait_status check_parameter(const gait_graph *graph, const gait_parameter *parameter,
                                   gait_error *error) {
    const char *name = parameter->name ? parameter->name : "";
    if (!*name || name[parameter_name_length(name)] || strlen(name) > MAX_PARAMETER_NAME)
        return GT_BAD_ARGUMENT(error,
                               "a parameter's name is up to %d letters, digits and underscores, "
                               "and does not start with a digit; \"%s\" is not one",
                               MAX_PARAMETER_NAME, name);
    if (is_truth_word(name))
        return GT_BAD_ARGUMENT(error, "\"%s\" is a value, and cannot name a parameter", name);
    if (gt_parameter_named(graph, name) != GAIT_NONE)
        return GT_BAD_ARGUMENT(error, "the graph has a parameter \"%s\" already", name);
    if ((unsigned)parameter->kind > GAIT_PARAMETER_TRIGGER)
        return GT_BAD_ARGUMENT(error, "%d is not a kind of parameter", (int)parameter->kind);
    if (!(parameter->least <= parameter->most) || isnan(parameter->initial))
        return GT_BAD_ARGUMENT(error, "%g to %g is not a range, or %g is not a value",
                               parameter->least, parameter->most, parameter->initial);
    if (graph->parameter_count == MAX_GRAPH_PARAMETERS)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "a graph has at most %d parameters",
                       MAX_GRAPH_PARAMETERS);
    return gt_check_control(parameter->hold, 0, "hold", error);
}

gait_status gait_graph_add_parameter(gait_graph *graph, const gait_parameter *parameter,
                                     gait_error *error) {
    gait_parameter chosen = PARAMETER_DEFAULTS;
    GT_TRY(gt_graph_check_open(graph, error));
    GT_TRY(gt_sized_read(&chosen, sizeof chosen, parameter, "gait_parameter", error));
    GT_TRY(check_parameter(graph, &chosen, error));
    chosen.initial =
        chosen.kind == GAIT_PARAMETER_TRIGGER ? 0 : gt_parameter_fit(&chosen, chosen.initial);
    chosen.name = gt_arena_copy(&graph->arena, chosen.name, strlen(chosen.name) + 1, 1);
    if (!chosen.name) return GT_NO_MEMORY(error);
    gt_parameter *parameters = gt_graph_grow(graph, graph->parameters, graph->parameter_count,
                                             &graph->parameter_capacity, sizeof *parameters);
    if (!parameters) return GT_NO_MEMORY(error);
    graph->parameters = parameters;
    parameters[graph->parameter_count++] = (gt_parameter){.options = chosen};
    return GAIT_OK;
}

int gait_graph_parameter_count(const gait_graph *graph) {
    return graph ? graph->parameter_count : 0;
}

bool gait_graph_parameter(const gait_graph *graph, int index, gait_parameter *parameter) {
    if (!parameter || !gt_is_index(index, gait_graph_parameter_count(graph))) return false;
    gt_sized_write(parameter, &graph->parameters[index].options, sizeof *parameter);
    return true;
}

gait_status gt_operand_read(const gait_graph *graph, const char **text, gt_operand *operand,
                            gait_error *error) {
    const char *start = *text + strspn(*text, " ");
    size_t length = parameter_name_length(start);
    *operand = gt_operand_of(graph, GAIT_NONE);
    if (length > 0) {
        char name[MAX_PARAMETER_NAME + 2] = "";
        memcpy(name, start, length < sizeof name ? length : sizeof name - 1);
        operand->number = strcmp(name, "true") == 0;
        if (!is_truth_word(name))
            GT_TRY(gt_parameter_find(graph, name, &operand->parameter, error));
        operand->is_trigger = gt_is_trigger(graph, operand->parameter);
    } else {
        length = strspn(start, "0123456789.eE+-");
        if (length == 0 || !gt_number_parse(start, length, &operand->number) ||
            !gt_is_moderate(operand->number))
            return GT_BAD_ARGUMENT(error, "expected a parameter or a number at \"%s\"", start);
    }
    *text = start + length + strspn(start + length, " ");
    return GAIT_OK;
}

static gait_status read_binding_sources(const gait_graph *graph, const char *text,
                                        gt_binding *binding, gait_error *error) {
    const gt_node_input *input = binding->input;
    int count = 0;
    for (int i = 0; i < GT_MAX_INPUT_WIDTH; i++)
        binding->sources[i] = gt_operand_of(graph, GAIT_NONE);
    while (count < input->width && (count == 0 || *text == ',')) {
        text += count > 0;
        GT_TRY(gt_operand_read(graph, &text, &binding->sources[count], error));
        if (binding->sources[count].is_trigger && (count > 0 || input->timing != GT_INPUT_EVENT))
            return GT_BAD_ARGUMENT(error, "a trigger has no value to give to \"%s\"", input->name);
        count++;
    }
    if (*text || count < input->least_width)
        return GT_BAD_ARGUMENT(error, "\"%s\" takes %s%d value%s, each a parameter or a number",
                               input->name, input->least_width < input->width ? "up to " : "",
                               input->width, input->width > 1 ? "s" : "");
    if (input->timing == GT_INPUT_EVENT && binding->sources[0].parameter == GAIT_NONE)
        return GT_BAD_ARGUMENT(error, "\"%s\" needs a trigger or a boolean", input->name);
    return GAIT_OK;
}

gait_status gt_graph_bind(gait_graph *graph, gt_binding binding, const char *sources,
                          gait_error *error) {
    const gt_node_input *input = binding.input;
    const gt_node *node = binding.node;
    if (input->check) GT_TRY(input->check(node, error));
    GT_TRY(read_binding_sources(graph, sources, &binding, error));
    for (int i = 0; i < graph->binding_count; i++)
        if (graph->bindings[i].node == node && graph->bindings[i].input == input &&
            graph->bindings[i].member == binding.member)
            return GT_NODE_FAIL(error, node, GAIT_ERROR_ARGUMENT, "\"%s\" is bound already",
                                input->name);
    gt_binding *bindings = gt_graph_grow(graph, graph->bindings, graph->binding_count,
                                         &graph->binding_capacity, sizeof *bindings);
    if (!bindings) return GT_NO_MEMORY(error);
    graph->bindings = bindings;
    bindings[graph->binding_count++] = binding;
    for (int i = 0; i < input->width; i++)
        if (binding.sources[i].parameter != GAIT_NONE)
            graph->parameters[binding.sources[i].parameter].is_bound = true;
    return GAIT_OK;
}
