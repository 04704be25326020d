/* The arrays in which a tick chooses: its active players, spans and steps.
 *
 * All of a machine's states can be fading at once, so full arrays for a large machine take many
 * pages, of which a tick would touch a few scattered lines. A character with a machine therefore
 * also has compact arrays, beside its state, with room for one state of each machine. It uses those
 * between transitions. */
#ifndef GT_GRAPH_WORKSPACE_H
#define GT_GRAPH_WORKSPACE_H

#include "graph/instance.h"

/* The bytes of arrays for that many steps. */
size_t gt_workspace_size(const gait_graph *graph, int capacity);

/* These two discard the last choice, so the caller must choose again. The first keeps the spans of
 * the tick so far. The second is for the start of a tick in which no machine is fading. */
void gt_workspace_use_full(gait_character *character);
void gt_workspace_use_compact(gait_character *character);

#endif
