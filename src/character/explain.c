/* gait_character_explain: what a character is doing and why, as text. */
#include "graph/machine.h"
#include "graph/matcher.h"
#include "graph/player.h"

enum { LISTED_MATCHES = 4 };

/* Seconds. Rows of one source that are nearer than this are the same answer to a search. */
static const double SAME_ANSWER_SECONDS = 0.25;

typedef struct explanation {
    const gait_character *character;
    char *text;
    size_t size;
} explanation;

#define EXPLAIN(out, ...) gt_append((out)->text, (out)->size, __VA_ARGS__)

static void explain_node_name(const explanation *out, const gt_node *node) {
    if (*node->name)
        EXPLAIN(out, "%s", node->name);
    else
        EXPLAIN(out, "#%d", node->id);
}

static void explain_parameters(const explanation *out) {
    const gait_graph *graph = out->character->graph;
    for (int i = 0; i < graph->parameter_count; i++)
        EXPLAIN(out, "%s%s = %.4g", i == 0 ? "Parameters: " : ", ",
                graph->parameters[i].options.name,
                gt_operand_value(out->character, gt_operand_of(graph, i)));
    if (graph->parameter_count > 0) EXPLAIN(out, "\n");
}

/* Lists the clips of a leaf that chooses its own, as they played in the last tick. */
static void explain_spans(const explanation *out, const gt_node *node, int depth) {
    const gait_character *character = out->character;
    for (const gt_span *span = character->spans; span < character->spans + character->span_count;
         span++)
        if (span->node == node->id && span->cues->clip)
            EXPLAIN(out, "%*s\"%s\": weight %.2f, at %.2f s\n", 2 * depth, "",
                    span->cues->clip->names, span->influence,
                    gt_timeline_fold(&span->cues->timeline, span->stretch.after).time);
}

static void explain_subtree(const explanation *out, const gt_node *node, double weight, int depth) {
    const gait_character *character = out->character;
    const gt_player *player = gt_as_player(node);
    EXPLAIN(out, "%*s", 2 * depth, "");
    explain_node_name(out, node);
    EXPLAIN(out, " (%s): weight %.2f", node->kind->name, weight);
    if (player && player->cues.clip) EXPLAIN(out, ", \"%s\"", player->cues.clip->names);
    if (node->kind->time) EXPLAIN(out, " at %.2f s", node->kind->time(character, node));
    if (node->kind == &gt_machine_kind) {
        const gt_machine_state *state = gt_machine_state_of(character, node);
        EXPLAIN(out, ", in ");
        explain_node_name(out, node->children[state->current]);
        EXPLAIN(out, " for %.2f s", gt_max(character->state->clock - state->entered_at, 0));
    }
    EXPLAIN(out, "\n");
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

static void explain_transitions(const explanation *out, const gt_node *node) {
    const gt_machine_state *state = gt_machine_state_of(out->character, node);
    for (int i = 0; i < state->taken_count; i++) {
        const gt_taken_transition *taken = &state->taken[i];
        const gt_machine_transition *transition =
            &((const gt_machine *)node)->transitions[taken->transition];
        if (i == 0) {
            EXPLAIN(out, "Last transitions of ");
            explain_node_name(out, node);
            EXPLAIN(out, ":\n");
        }
        EXPLAIN(out, "  %.2f s ago, ", gt_max(out->character->state->clock - taken->clock, 0));
        explain_node_name(out, node->children[taken->from]);
        EXPLAIN(out, " -> ");
        explain_node_name(out, node->children[transition->to]);
        if (transition->from == GAIT_NONE) EXPLAIN(out, ", from any state");
        if (transition->condition.count > 0) EXPLAIN(out, ", when %s", transition->condition.text);
        if (transition->exit_time > 0) EXPLAIN(out, ", after %.4g s", transition->exit_time);
        EXPLAIN(out, "%s\n", transition->at_end ? ", at its end" : "");
    }
}

static bool is_listed_answer(const gt_tables *tables, const gt_row_source *source, int row,
                             const int *listed, int count) {
    for (int i = 0; i < count; i++)
        if (gt_source_of(tables, listed[i]) == source &&
            fabs(gt_row_time(source, row) - gt_row_time(source, listed[i])) < SAME_ANSWER_SECONDS)
            return true;
    return false;
}

static double explained_cost(const gait_character *character, const gt_node *node, int row,
                             int *costliest) {
    double total = 0;
    double most = -1;
    for (int i = 0; i < ((const gt_matcher *)node)->database->tables.feature_count; i++) {
        double cost = gait_character_match_cost(character, node->id, row, i);
        total += cost;
        if (cost <= most) continue;
        most = cost;
        *costliest = i;
    }
    return total;
}

/* The cheapest row that could have won, and is not near one that is listed; or GAIT_NONE. */
static int find_runner_up(const gait_character *character, const gt_node *node, const int *listed,
                          int count) {
    const gt_matcher *matcher = (const gt_matcher *)node;
    const gt_tables *tables = &matcher->database->tables;
    gt_matcher_state *state = gt_state_of(character, node);
    gt_index index = {.table = {tables->values, tables->multipliers, tables->column_count}};
    float weights[GT_MAX_COLUMNS];
    gt_matcher_calibrate(matcher, state, &index, weights);
    const float *query = gt_matcher_memory_of(matcher, state).query;
    gt_search_result best = {GAIT_NONE, INFINITY};
    for (int row = 0; row < tables->row_count; row++) {
        if (!(tables->rows[row].flags & GT_ROW_SEARCHABLE) ||
            tables->rows[row].traits != state->traits)
            continue;
        float cost = gt_weighted_cost(&index.table, row, query, index.weights);
        if (cost < best.cost &&
            !is_listed_answer(tables, gt_source_of(tables, row), row, listed, count))
            best = (gt_search_result){row, cost};
    }
    return best.row;
}

static void explain_search(const explanation *out, const gt_node *node) {
    const gait_database *database = ((const gt_matcher *)node)->database;
    const gt_tables *tables = &database->tables;
    int listed[LISTED_MATCHES] = {((gt_matcher_state *)gt_state_of(out->character, node))->winner};
    if (listed[0] == GAIT_NONE) return;
    EXPLAIN(out, "Last search of ");
    explain_node_name(out, node);
    EXPLAIN(out, ":\n");
    for (int i = 0; i < LISTED_MATCHES; i++) {
        if (i > 0) listed[i] = find_runner_up(out->character, node, listed, i);
        if (listed[i] == GAIT_NONE) return;
        const gt_row_source *source = gt_source_of(tables, listed[i]);
        const gt_take *take = &tables->takes[source->parts[0].take];
        int costliest = 0;
        double cost = explained_cost(out->character, node, listed[i], &costliest);
        EXPLAIN(out, "  %s \"%s\"%s at %.2f s: cost %.4f, most of all for \"%s\"\n",
                i == 0 ? "winner" : "runner-up", tables->clips[take->clip]->names,
                take->mirrored ? " (mirrored)" : "",
                gt_part_time(database, source->parts, gt_row_time(source, listed[i])), cost,
                tables->names + tables->features[costliest].name);
    }
}

void gait_character_explain(const gait_character *character, char *text, size_t size) {
    if (!text || size == 0) return;
    *text = 0;
    if (!character) return;
    const gait_graph *graph = character->graph;
    explanation out = {character, text, size};
    explain_parameters(&out);
    EXPLAIN(&out, "Active nodes:\n");
    explain_subtree(&out, graph->root, 1, 1);
    for (int i = 0; i < graph->machine_count; i++)
        explain_transitions(&out, graph->machines[i]);
    for (int i = 0; i < graph->node_count; i++)
        if (graph->nodes[i]->kind->enter == gt_matcher_enter) explain_search(&out, graph->nodes[i]);
}
