/* Binds parameters to a node's input, which it finds by name in the tables of kinds.c. */
#include "pack/graph/kinds.h"

static const gt_node_input *inputs_of_node(const gt_node *node) {
    for (const gt_node_type *type = gt_node_types; type->name; type++)
        if (strcmp(type->kind_name, node->kind->name) == 0) return type->inputs;
    return gt_no_inputs;
}

/* `name` may go on with a dot and a member. */
static gait_status find_node_input(const char *name, gt_binding *binding, gait_error *error) {
    const gt_node *node = binding->node;
    const gt_node_input *tables[] = {inputs_of_node(node),
                                     node->parent ? gt_child_inputs : gt_no_inputs};
    size_t length = strcspn(name, ".");
    char others[sizeof error->message / 4] = "";
    for (int i = 0; i < GT_COUNT(tables); i++) {
        for (const gt_node_input *input = tables[i]; input->name; input++) {
            gt_append(others, sizeof others, "%s\"%s%s\"", *others ? ", " : "", input->name,
                      input->find_member ? ".NAME" : "");
            if (strncmp(input->name, name, length) != 0 || input->name[length] ||
                (name[length] == '.') != (input->find_member != NULL))
                continue;
            binding->input = input;
            if (!input->find_member) return GAIT_OK;
            return input->find_member(node, name + length + 1, &binding->member, error);
        }
    }
    return GT_NODE_FAIL(error, node, GAIT_ERROR_NOT_FOUND, "it has no input \"%s\"; it has %s",
                        name, *others ? others : "none");
}

gait_status gait_graph_bind(gait_graph *graph, int node, const char *input, const char *sources,
                            gait_error *error) {
    gt_node *found;
    GT_TRY(gt_graph_check_open(graph, error));
    GT_TRY(gt_graph_find(graph, node, NULL, &found, error));
    if (!input || !sources) return GT_BAD_ARGUMENT(error, "no input, or no sources");
    gt_binding binding = {.node = found};
    GT_TRY(find_node_input(input, &binding, error));
    return gt_graph_bind(graph, binding, sources, error);
}
