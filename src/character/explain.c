/* gait_character_explain: what a character is doing and why, as text. */
#include "graph/machine.h"
#include "graph/matcher.h"
#include "graph/player.h"
#include "graph/search_report.h"

static void explain_node_name(gt_explanation *out, const gt_node *node) {
    if (*node->name)
        GT_EXPLAIN(out, "%s", node->name);
    else
        GT_EXPLAIN(out, "#%d", node->id);
}

static void explain_parameters(gt_explanation *out) {
    const gait_graph *graph = out->character->graph;
    for (int i = 0; i < graph->parameter_count; i++)
        GT_EXPLAIN(
            out, "%s%s = %.4g", i == 0 ? "Parameters: " : ", ", graph->parameters[i].options.name,
            gt_operand_value(out->character, gt_operand_of(graph, i)) + 0.0); /* Never "-0". */
    if (graph->parameter_count > 0) GT_EXPLAIN(out, "\n");
}

/* Lists the clips of a leaf that chooses its own, as they played in the last tick. */
static void explain_spans(gt_explanation *out, const gt_node *node, int depth) {
    const gait_character *character = out->character;
    for (const gt_span *span = character->spans; span < character->spans + character->span_count;
         span++)
        if (span->node == node->id && span->cues->clip)
            GT_EXPLAIN(out, "%*s\"%s\": weight %.2f, at %.2f s\n", 2 * depth, "",
                       span->cues->clip->names, span->influence,
                       gt_timeline_fold(&span->cues->timeline, span->stretch.after).time);
}

static void explain_subtree(gt_explanation *out, const gt_node *node, double weight, int depth) {
    const gait_character *character = out->character;
    const gt_player *player = gt_as_player(node);
    GT_EXPLAIN(out, "%*s", 2 * depth, "");
    explain_node_name(out, node);
    GT_EXPLAIN(out, " (%s): weight %.2f", node->kind->name, weight);
    if (player && player->cues.clip) GT_EXPLAIN(out, ", \"%s\"", player->cues.clip->names);
    if (node->kind->time) GT_EXPLAIN(out, " at %.2f s", node->kind->time(character, node));
    if (node->kind == &gt_machine_kind) {
        const gt_machine_state *state = gt_machine_state_of(character, node);
        GT_EXPLAIN(out, ", in ");
        explain_node_name(out, node->children[state->current]);
        GT_EXPLAIN(out, " for %.2f s", gt_max(character->state->clock - state->entered_at, 0));
    }
    GT_EXPLAIN(out, "\n");
    if (node->child_count == 0 && !node->kind->time) explain_spans(out, node, depth + 1);
    double total = 0;
    for (int i = 0; i < node->child_count; i++)
        if (node->children[i]->attachment.join == GAIT_JOIN_BLEND)
            total += gt_fades(character, node)[i].weight;
    if (node->free_weights || total == 0) total = gt_max(total, 1);
    for (int i = 0; i < node->child_count; i++) {
        const gt_fade *fade = &gt_fades(character, node)[i];
        bool blends = node->children[i]->attachment.join == GAIT_JOIN_BLEND;
        if (gt_fade_plays(fade))
            explain_subtree(out, node->children[i], weight * fade->weight / (blends ? total : 1),
                            depth + 1);
    }
}

static void explain_transitions(gt_explanation *out, const gt_node *node) {
    const gt_machine_state *state = gt_machine_state_of(out->character, node);
    for (int i = 0; i < state->taken_count; i++) {
        const gt_taken_transition *taken = &state->taken[i];
        const gt_machine_transition *transition =
            &((const gt_machine *)node)->transitions[taken->transition];
        if (i == 0) {
            GT_EXPLAIN(out, "Last transitions of ");
            explain_node_name(out, node);
            GT_EXPLAIN(out, ":\n");
        }
        GT_EXPLAIN(out, "  %.2f s ago, ", gt_max(out->character->state->clock - taken->clock, 0));
        explain_node_name(out, node->children[taken->from]);
        GT_EXPLAIN(out, " -> ");
        explain_node_name(out, node->children[transition->to]);
        if (transition->from == GAIT_NONE) GT_EXPLAIN(out, ", from any state");
        if (transition->condition.count > 0)
            GT_EXPLAIN(out, ", when %s", transition->condition.text);
        if (transition->exit_time > 0) GT_EXPLAIN(out, ", after %.4g s", transition->exit_time);
        GT_EXPLAIN(out, "%s\n", transition->at_end ? ", at its end" : "");
    }
}

typedef struct matcher_filter {
    const gt_tables *tables;
    uint32_t traits;
} matcher_filter;

static bool matcher_row_competed(const void *context, int row) {
    const matcher_filter *filter = context;
    const gt_row *each = &filter->tables->rows[row];
    return (each->flags & GT_ROW_SEARCHABLE) && each->traits == filter->traits;
}

static void explain_search(gt_explanation *out, const gt_node *node) {
    const gt_matcher *matcher = (const gt_matcher *)node;
    const gt_tables *tables = &matcher->database->tables;
    gt_matcher_state *state = gt_state_of(out->character, node);
    if (state->winner == GAIT_NONE) return;
    gt_index index = {.table = {tables->values, tables->multipliers, tables->column_count}};
    float weights[GT_MAX_COLUMNS];
    gt_matcher_calibrate(matcher, state, &index, weights);
    GT_EXPLAIN(out, "Last search of ");
    explain_node_name(out, node);
    GT_EXPLAIN(out, ":\n");
    gt_report_search(out, &(gt_past_search){matcher->database,
                                            gt_matcher_memory_of(matcher, state).query,
                                            index.weights, state->winner, matcher_row_competed,
                                            &(matcher_filter){tables, state->traits}});
}

void gait_character_explain(const gait_character *character, char *text, size_t size) {
    if (!text || size == 0) return;
    *text = 0;
    if (!character) return;
    const gait_graph *graph = character->graph;
    gt_explanation out = {character, text, size};
    explain_parameters(&out);
    GT_EXPLAIN(&out, "Active nodes:\n");
    explain_subtree(&out, graph->root, 1, 1);
    for (int i = 0; i < graph->machine_count; i++)
        explain_transitions(&out, graph->machines[i]);
    for (int i = 0; i < graph->node_count; i++) {
        const gt_node *node = graph->nodes[i];
        if (node->kind->explain) node->kind->explain(&out, node);
        if (node->kind->enter == gt_matcher_enter) explain_search(&out, node);
    }
}
