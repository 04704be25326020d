/* The base of the two nodes that play a match database: motion matching and the picker. */
#ifndef GT_GRAPH_MATCHER_H
#define GT_GRAPH_MATCHER_H

#include "core/checks.h"
#include "graph/instance.h"
#include "match/features.h"

#include <gait/match.h>

typedef struct gt_matcher {
    gt_node node;
    const gait_database *database;
    const gt_cues *cues; /* One table for each take. */
    /* Where the arrays of gt_matcher_memory start in its state. */
    size_t origin_at, positions_at, given_at, query_at, weights_at;
} gt_matcher;

/* The start of a matcher's state. */
typedef struct gt_matcher_state {
    double time;           /* The time within its source. */
    double rate;           /* The playback rate. */
    double snapshot_clock; /* The character's clock at the last pose snapshot. */
    uint64_t given;        /* A bit for each feature that the host has set. */
    float cost;
    float balance;
    uint32_t traits, searches, jumps;
    int source, winner; /* GAIT_NONE before the first search */
    bool forced;
    bool entered;      /* No time has passed since the node was activated. */
    bool has_snapshot; /* Whether it has ever been given a pose snapshot. */
    uint8_t unused[1]; /* Keeps the state free of padding. */
} gt_matcher_state;

typedef struct gt_matcher_memory {
    gt_vec *origin;       /* The actor's position at the last pose snapshot. */
    gait_vec3 *positions; /* For each bone feature: its joint's world offset from there. */
    float *given;         /* For each column: the host's value, or the snapshot's. */
    float *query;         /* The query of the last search. */
    float *weights;       /* For each feature: what the host multiplies its weight by. */
} gt_matcher_memory;

/* Creates a node of `size` bytes that begin with a gt_matcher, and whose state of `state_size`
 * bytes begins with a gt_matcher_state. The caller adds it to the graph. */
gait_status gt_matcher_make(gait_graph *graph, const gt_kind *kind, size_t size, size_t state_size,
                            const gait_database *database, gt_matcher **matcher, gait_error *error);

/* Finds a node of any kind that is a matcher. */
gait_status gt_matcher_find(const gait_character *character, int node, const gt_matcher **matcher,
                            gt_matcher_state **state, gait_error *error);

/* The parts of `fingerprint` and `state_is_valid` that all matchers use. `max_rate` is the node's
 * highest playback rate. */
void gt_matcher_fingerprint(const gt_matcher *matcher, uint64_t *hash);
bool gt_matcher_is_valid(const gt_matcher *matcher, const char *bytes, double max_rate);

void gt_matcher_init(gait_character *character, const gt_node *node);

/* The `enter` callback of every matcher, which also identifies a node as one. */
void gt_matcher_enter(gait_character *character, const gt_node *node);

static inline gt_matcher_memory gt_matcher_memory_of(const gt_matcher *matcher, void *state) {
    char *bytes = state;
    return (gt_matcher_memory){
        (void *)(bytes + matcher->origin_at), (void *)(bytes + matcher->positions_at),
        (void *)(bytes + matcher->given_at), (void *)(bytes + matcher->query_at),
        (void *)(bytes + matcher->weights_at)};
}

static inline const gt_row_source *gt_matcher_source(const gt_matcher *matcher,
                                                     const gt_matcher_state *state) {
    return &matcher->database->tables.sources[state->source];
}

/* Overwrites a query with the features that the host has set, and with a pose snapshot taken since
 * the last tick. Returns a bit for each feature that it wrote. */
uint64_t gt_matcher_overlay(const gait_character *character, const gt_matcher *matcher,
                            float *query);

/* The largest factor of a feature's weight. It keeps every cost within a float. */
#define GT_MAX_FEATURE_FACTOR 1e3

/* What the host's balance and weights multiply a feature's cost by. */
float gt_matcher_factor(const gt_matcher *matcher, const void *state, int feature);

/* Gives a copy of an index those factors. `weights` is room for one for each column. */
void gt_matcher_calibrate(const gt_matcher *matcher, const void *state, gt_index *index,
                          float *weights);

/* Notes a search's outcome. */
static inline void gt_matcher_note(gt_matcher_state *state, gt_search_result found) {
    state->winner = found.row;
    state->cost = found.cost;
    state->searches++;
    state->forced = false;
}

/* Jumps playback to a row of the database. */
void gt_matcher_jump(const gt_matcher *matcher, gt_matcher_state *state, int row);

/* Plays on for `seconds` of the source's clock. */
void gt_matcher_play(gt_tick *tick, const gt_matcher *matcher, const gt_inheritance *inherited,
                     double seconds);

#endif
