/* Plays a pack's graph from a CSV of parameters. */
#ifndef GT_CONVERT_GRAPH_PLAY_H
#define GT_CONVERT_GRAPH_PLAY_H

#include "convert/document.h"

#include <gait/machine.h>

/* Whether trace or drive is to play a graph. */
static inline bool gt_job_plays_graph(const gait_job *job) {
    return job->graph_text || job->parameters_text;
}

/* A cell of the CSV. */
typedef struct gt_parameter_change {
    double time, value;
    const char *name;
} gt_parameter_change;

typedef struct gt_graph_play {
    gait_graph *graph;
    gait_character *character;
    const char *title;
    gt_parameter_change *changes; /* In order of time. */
    int change_count, next_change;
    double seconds; /* How long it is to play. */
    double time;
    gait_delta actor; /* Its yaw is unwrapped. */
    bool *is_lifted;  /* For each joint, whether its last footstep was a lift. */
} gt_graph_play;

/* Compiles the document, and makes a character of its graph. Stop it even after a failure. */
bool gt_graph_play_start(gait_job *job, gt_graph_play *play, gt_document *document);

/* Plays on to a time. A tick ends at each row, so the result does not depend on the rate. */
gait_status gt_graph_play_until(gt_graph_play *play, double time, gait_error *error);

void gt_graph_play_stop(gt_graph_play *play);

/* Reads the job's CSV into the changes, and sets `seconds` to its last time (csv.c). */
bool gt_graph_read_parameters(gait_job *job, gt_graph_play *play);

/* The job drive, for a graph: appends the recording to the document's scene. */
bool gt_graph_record(gait_job *job, gt_document *document, double rate);

#endif
