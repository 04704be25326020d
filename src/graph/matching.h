/* The insides of the motion matching node. */
#ifndef GT_GRAPH_MATCHING_H
#define GT_GRAPH_MATCHING_H

#include "graph/matcher.h"
#include "match/query.h"

typedef struct gt_matching {
    gt_matcher matcher;
    gait_matching_options options;
} gt_matching;

typedef struct gt_matching_state {
    gt_matcher_state base;
    double waited; /* seconds since the last search */
    double turn;   /* that warping adds to this tick's root motion */
    gait_trajectory trajectory;
} gt_matching_state;

/* Searches if there is need, and jumps to a winner. With `must`, playing on is no choice. */
void gt_matching_search(gait_character *character, const gt_matching *m, gt_matching_state *state,
                        bool must);

#endif
