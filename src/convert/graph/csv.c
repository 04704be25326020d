/* Reads a CSV of parameters: a column "time", in seconds, and one for each parameter that changes.
 * A row sets the parameters whose cells are not empty. */
#include "convert/drive/csv.h"
#include "convert/graph/play.h"
#include "graph/parameters.h"

#include <math.h>
#include <string.h>

static const double LATEST_ROW = 24 * 3600; /* Seconds. */

typedef struct csv_columns {
    const char **names; /* Each column's parameter, from the second column on. */
    int count;
} csv_columns;

static bool read_header(gait_job *job, const gait_graph *graph, gt_cell_reader *reader,
                        csv_columns *columns) {
    char cell[CELL_SIZE];
    gt_cell_read(reader, cell);
    if (strcmp(cell, "time") != 0)
        return GT_JOB_FAIL(job, "%s: line 1: the first column must be \"time\", not \"%s\"",
                           job->parameters_path, cell);
    while (!reader->row_ended) {
        gt_cell_read(reader, cell);
        if (!*cell && reader->row_ended) break;
        int index;
        gait_error error;
        gait_status status = gt_parameter_find(graph, cell, &index, &error);
        if (status != GAIT_OK)
            return gt_job_check(job, gt_job_format(job, "%s: line 1", job->parameters_path), status,
                                &error);
        if (!GT_APPEND(job, columns->names, columns->count, graph->parameters[index].options.name))
            return false;
    }
    return true;
}

/* Spreadsheets write booleans in capitals, and Python with one. */
static bool read_cell_value(const char *cell, double *value) {
    static const char *const words[] = {"false", "true", "FALSE", "TRUE", "False", "True"};
    for (int i = 0; i < GT_COUNT(words); i++) {
        *value = i % 2;
        if (strcmp(cell, words[i]) == 0) return true;
    }
    return gt_cell_number(cell, value);
}

static bool read_row(gait_job *job, gt_graph_play *play, gt_cell_reader *reader,
                     const csv_columns *columns) {
    const char *path = job->parameters_path;
    int line = reader->line;
    char cell[CELL_SIZE];
    gt_parameter_change change;
    gt_cell_read(reader, cell);
    bool has_time = *cell != 0;
    if (has_time && !(gt_cell_number(cell, &change.time) && change.time >= play->seconds &&
                      change.time <= LATEST_ROW))
        return GT_JOB_FAIL(job, "%s: line %d: expected a time from %g to %g s, not \"%s\"", path,
                           line, play->seconds, LATEST_ROW, cell);
    if (has_time) play->seconds = change.time;
    for (int column = 0; !reader->row_ended; column++) {
        gt_cell_read(reader, cell);
        if (!*cell) continue;
        if (!has_time) return GT_JOB_FAIL(job, "%s: line %d: the time is missing", path, line);
        if (column >= columns->count)
            return GT_JOB_FAIL(job, "%s: line %d: more cells than the header has", path, line);
        change.name = columns->names[column];
        if (!read_cell_value(cell, &change.value))
            return GT_JOB_FAIL(job, "%s: line %d: %s: expected a number, true or false, not \"%s\"",
                               path, line, change.name, cell);
        if (!GT_APPEND(job, play->changes, play->change_count, change)) return false;
    }
    return true;
}

bool gt_graph_read_parameters(gait_job *job, gt_graph_play *play) {
    const char *text = job->parameters_text;
    char separator = text[strcspn(text, ",;\t\r\n")];
    if (separator != ';' && separator != '\t') separator = ',';
    gt_cell_reader reader = {text, 1, separator, false};
    csv_columns columns = {0};
    if (!read_header(job, play->graph, &reader, &columns)) return false;
    while (*reader.next)
        if (!read_row(job, play, &reader, &columns)) return false;
    return true;
}
