/* Validates a snapshot before a character restores it. */
#ifndef GT_CHARACTER_SNAPSHOT_H
#define GT_CHARACTER_SNAPSHOT_H

#include "graph/instance.h"

/* Fails unless the bytes, which have the block's size and need not be aligned, are of this graph
 * and this version, and are safe to tick and to pose. */
gait_status gt_snapshot_check(const gait_graph *graph, gait_block block, const void *snapshot,
                              gait_error *error);

#endif
