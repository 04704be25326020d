/* Describes a search of a match database, for gait_character_explain. */
#ifndef GT_GRAPH_SEARCH_REPORT_H
#define GT_GRAPH_SEARCH_REPORT_H

#include "graph/node.h"
#include "match/database.h"

/* The winner and the runners-up that are listed. */
enum { GT_LISTED_ANSWERS = 4 };

typedef struct gt_past_search {
    const gait_database *database;
    const float *query;
    const float *weights; /* For each column, or NULL. */
    int winner;           /* A row, or GAIT_NONE for the cheapest. */
    /* Whether a row took part. */
    bool (*competed)(const void *context, int row);
    const void *context;
} gt_past_search;

/* Appends a line for the winner and for each runner-up. It scans the database. */
void gt_report_search(gt_explanation *out, const gt_past_search *search);

/* Appends the start of the line for the answer of a rank, where 0 is the winner. */
void gt_report_answer(gt_explanation *out, const gait_database *database, int rank,
                      const gt_row_source *source, double time, double cost);

#endif
