/* Finds the runners-up of a search again from its query, so that a search need not keep them. */
#include "graph/search_report.h"

/* Seconds. Rows of one source that are nearer than this are the same answer to a search. */
static const double SAME_ANSWER_SECONDS = 0.25;

static bool is_listed_answer(const gt_tables *tables, int row, const int *listed, int count) {
    const gt_row_source *source = gt_source_of(tables, row);
    for (int i = 0; i < count; i++)
        if (gt_source_of(tables, listed[i]) == source &&
            fabs(gt_row_time(source, row) - gt_row_time(source, listed[i])) < SAME_ANSWER_SECONDS)
            return true;
    return false;
}

static float past_row_cost(const gt_past_search *search, int row) {
    const gt_tables *tables = &search->database->tables;
    gt_table table = {tables->values, tables->multipliers, tables->column_count};
    return gt_weighted_cost(&table, row, search->query, search->weights);
}

/* The cheapest row that competed, and is not near one that is listed; or GAIT_NONE. */
static int find_next_answer(const gt_past_search *search, const int *listed, int count) {
    const gt_tables *tables = &search->database->tables;
    gt_search_result best = {GAIT_NONE, INFINITY};
    for (int row = 0; row < tables->row_count; row++) {
        if (!search->competed(search->context, row)) continue;
        float cost = past_row_cost(search, row);
        if (cost < best.cost && !is_listed_answer(tables, row, listed, count))
            best = (gt_search_result){row, cost};
    }
    return best.row;
}

static const char *costliest_feature(const gt_past_search *search, int row) {
    const gt_tables *tables = &search->database->tables;
    const float *values = tables->values + (ptrdiff_t)row * tables->column_count;
    const char *name = "";
    double most = -1;
    for (const gt_feature *feature = tables->features;
         feature < tables->features + tables->feature_count; feature++) {
        double cost = 0;
        for (int i = feature->first; i < feature->first + feature->count; i++) {
            double difference = (double)search->query[i] - values[i];
            cost += difference * difference * (search->weights ? search->weights[i] : 1);
        }
        if (cost <= most) continue;
        most = cost;
        name = tables->names + feature->name;
    }
    return name;
}

void gt_report_answer(gt_explanation *out, const gait_database *database, int rank,
                      const gt_row_source *source, double time, double cost) {
    const gt_take *take = &database->tables.takes[source->parts[0].take];
    GT_EXPLAIN(out, "  %s \"%s\"%s at %.2f s: cost %.4f", rank == 0 ? "winner" : "runner-up",
               database->tables.clips[take->clip]->names, take->mirrored ? " (mirrored)" : "",
               gt_part_time(database, source->parts, time), cost);
}

void gt_report_search(gt_explanation *out, const gt_past_search *search) {
    int listed[GT_LISTED_ANSWERS] = {search->winner};
    for (int rank = 0; rank < GT_LISTED_ANSWERS; rank++) {
        if (rank > 0 || search->winner == GAIT_NONE)
            listed[rank] = find_next_answer(search, listed, rank);
        int row = listed[rank];
        if (row == GAIT_NONE) return;
        const gt_row_source *source = gt_source_of(&search->database->tables, row);
        gt_report_answer(out, search->database, rank, source, gt_row_time(source, row),
                         past_row_cost(search, row));
        GT_EXPLAIN(out, ", most of all for \"%s\"\n", costliest_feature(search, row));
    }
}
