/* Records and describes the controller's last searches. See decisions.h. */
#include "control/play/decisions.h"

#include "control/travel.h"
#include "graph/search_report.h"

typedef struct ranked_transition {
    int transition;
    float time, cost;
} ranked_transition;

typedef struct past_decisions {
    int role; /* That of the last search for a transition, or 0 before the first. */
    int ranked_count;
    ranked_transition ranked[GT_LISTED_ANSWERS]; /* The cheapest is first. */
    int has_matched;
    float playing_cost;
    float query[]; /* Of the last search of motion matching. */
} past_decisions;

static past_decisions *decisions_of(gt_locomotion_state *state) {
    return (past_decisions *)(state + 1);
}

static size_t remembered_columns(const gait_controller *controller) {
    return controller->index.lines ? (size_t)controller->database->tables.column_count : 0;
}

size_t gt_decisions_size(const gait_controller *controller) {
    return sizeof(past_decisions) + remembered_columns(controller) * sizeof(float);
}

bool gt_decisions_are_valid(const gait_controller *controller, const char *bytes) {
    past_decisions past;
    memcpy(&past, bytes, sizeof past);
    bool valid = (past.role == 0 || gt_in_range(past.role, GAIT_ROLE_START, GAIT_ROLE_TURN)) &&
                 gt_in_range(past.ranked_count, 0, GT_LISTED_ANSWERS) &&
                 gt_in_range(past.has_matched, 0, remembered_columns(controller) > 0);
    for (int i = 0; valid && i < past.ranked_count; i++)
        valid = gt_is_index(past.ranked[i].transition, controller->transition_count) &&
                gt_is_moderate(past.ranked[i].time);
    return valid;
}

void gt_decisions_begin_transitions(const gt_stepping *stepping, gait_role role) {
    past_decisions *past = decisions_of(stepping->state);
    past->role = (int)role;
    past->ranked_count = 0;
}

void gt_decisions_note_transition(const gt_stepping *stepping, int transition, double time,
                                  double cost) {
    past_decisions *past = decisions_of(stepping->state);
    if (!gt_is_moderate(cost)) return;
    int rank = past->ranked_count;
    past->ranked_count = gt_imin(rank + 1, GT_LISTED_ANSWERS);
    for (; rank > 0 && past->ranked[rank - 1].cost > (float)cost; rank--)
        if (rank < GT_LISTED_ANSWERS) past->ranked[rank] = past->ranked[rank - 1];
    if (rank < GT_LISTED_ANSWERS)
        past->ranked[rank] = (ranked_transition){transition, (float)time, (float)cost};
}

void gt_decisions_note_match(const gt_stepping *stepping, const float *query, float playing_cost) {
    past_decisions *past = decisions_of(stepping->state);
    past->has_matched = 1;
    past->playing_cost = playing_cost;
    memcpy(past->query, query, remembered_columns(stepping->controller) * sizeof *query);
}

static bool controller_row_competed(const void *controller, int row) {
    return gt_travel_may_enter(controller, row);
}

static void explain_transition_search(gt_explanation *out, const gait_controller *controller,
                                      const past_decisions *past) {
    static const char *const nouns[] = {[GAIT_ROLE_START] = "start",
                                        [GAIT_ROLE_STOP] = "stop",
                                        [GAIT_ROLE_PIVOT] = "pivot",
                                        [GAIT_ROLE_TURN] = "turn"};
    GT_EXPLAIN(out, "The controller's last search for a %s:\n", nouns[past->role]);
    if (past->ranked_count == 0) GT_EXPLAIN(out, "  none fitted, so the cycles played\n");
    for (int i = 0; i < past->ranked_count; i++) {
        const ranked_transition *each = &past->ranked[i];
        int source = controller->transitions[each->transition].source;
        gt_report_answer(out, controller->database, i, gt_controller_source(controller, source),
                         each->time, each->cost);
        GT_EXPLAIN(out, "\n");
    }
}

void gt_decisions_explain(gt_explanation *out, const gt_node *node) {
    const gait_controller *controller = ((const gt_locomotion_node *)node)->controller;
    const past_decisions *past = decisions_of(gt_state_of(out->character, node));
    if (past->role != 0) explain_transition_search(out, controller, past);
    if (!past->has_matched) return;
    GT_EXPLAIN(out, "The controller's last search for a match, when playing on cost %.4f:\n",
               past->playing_cost);
    gt_report_search(out, &(gt_past_search){controller->database, past->query, NULL, GAIT_NONE,
                                            controller_row_competed, controller});
}
