/* What a controller remembers of its last two kinds of search, for gait_character_explain. It lies
 * after the gt_locomotion_state, so a rollback restores it. Nothing that plays depends on it. */
#ifndef GT_CONTROL_PLAY_DECISIONS_H
#define GT_CONTROL_PLAY_DECISIONS_H

#include "control/play/locomotion.h"

size_t gt_decisions_size(const gait_controller *controller);

/* Whether those bytes of a snapshot, which may hold anything, are safe to explain. */
bool gt_decisions_are_valid(const gait_controller *controller, const char *bytes);

/* Call the first as a search among the transitions of a role begins, and the second for each. */
void gt_decisions_begin_transitions(const gt_stepping *stepping, gait_role role);
void gt_decisions_note_transition(const gt_stepping *stepping, int transition, double time,
                                  double cost);

/* Notes a search of motion matching, and what it would cost to play on. */
void gt_decisions_note_match(const gt_stepping *stepping, const float *query, float playing_cost);

void gt_decisions_explain(gt_explanation *out, const gt_node *node);

#endif
