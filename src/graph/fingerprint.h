/* A graph's fingerprint is a hash of its nodes, their options and what they play. It is the same on
 * every platform, and tells this graph's snapshots from another's. It does not detect tampering, so
 * each kind of node also validates its own bytes. */
#ifndef GT_GRAPH_FINGERPRINT_H
#define GT_GRAPH_FINGERPRINT_H

#include "graph/cues.h"
#include "graph/node.h"
#include "rig/legs.h"

#include <gait/database.h>

/* Each adds something to a hash. Bytes must hold no pointers and no padding. */
void gt_hash_bytes(uint64_t *hash, const void *bytes, size_t size);
void gt_hash_motion(uint64_t *hash, const gait_motion *motion);
void gt_hash_cues(uint64_t *hash, const gt_cues *cues);
void gt_hash_database(uint64_t *hash, const gait_database *database);
void gt_hash_legs(uint64_t *hash, const gait_legs *legs);

/* Adds a list of numbers, each as a double. */
#define GT_HASH_NUMBERS(hash, ...)                                                                 \
    gt_hash_bytes(hash, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}))

/* The stamp of a graph whose blocks are laid out. */
gt_stamp gt_graph_stamp(const gait_graph *graph);

#endif
