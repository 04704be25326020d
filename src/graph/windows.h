/* Keeps the begin and end events of markers with a length ("windows") in pairs.
 *
 * Cues alone cannot, since playback may start, jump or stop inside a window. So the state block
 * records which windows are open, and polling raises a begin only for a closed window and an end
 * only for an open one. It adds the events that no cue gave: where a span starts, and where the
 * last one stops. A graph with no windows has none of this. */
#ifndef GT_GRAPH_WINDOWS_H
#define GT_GRAPH_WINDOWS_H

#include "graph/instance.h"

/* A link in a node's list of the cue tables that have windows. */
typedef struct gt_marked_cues {
    const gt_cues *cues;
    int first_window; /* The index of its first among all windows of the graph. */
    struct gt_marked_cues *next;
} gt_marked_cues;

/* Identifies one window of a graph. */
typedef struct gt_window_source {
    const gt_window *window;
    const gait_clip *clip;
    int node;
} gt_window_source;

/* The node that gait_graph_finish adds. Its state has a byte for each window: 1 if it is open. */
typedef struct gt_windows {
    gt_node node;
    const gt_window_source *sources;
    int count;
} gt_windows;

/* A window's condition at one moment of a tick. */
typedef struct gt_window_moment {
    double time;   /* The clip time. */
    float seconds; /* From the tick's start. */
    float weight;
    bool open;
} gt_window_moment;

/* What polling the last tick needs for one window. It lies outside the snapshot. */
typedef struct gt_window_poll {
    gt_window_moment start, stop;
    bool open; /* According to the events that were polled so far. */
    bool start_polled;
} gt_window_poll;

/* A window that was open in a character that this one took over from, and that it lacks. */
typedef struct gt_lost_window {
    const char *name;
    double end;
} gt_lost_window;

/* Those whose end events are still due. It is one allocation, with copies of their names after
 * them, because the old graph may be gone by the next poll. */
typedef struct gt_lost_windows {
    int count;
    gt_lost_window windows[];
} gt_lost_windows;

/* Fills the end event of a lost window, if one is due. */
static inline bool gt_lost_windows_next_event(gt_lost_windows *lost, gait_event *event) {
    if (!lost || lost->count == 0) return false;
    const gt_lost_window *window = &lost->windows[--lost->count];
    event->kind = GAIT_EVENT_MARKER_END;
    event->name = window->name;
    event->time = window->end;
    event->seconds = 0;
    return true;
}

/* Declares a cue table that a node plays. The table must outlive the graph. */
gait_status gt_windows_register(gait_graph *graph, gt_node *node, const gt_cues *cues,
                                gait_error *error);

/* Adds the node, if any marker of the graph has a length. */
gait_status gt_windows_add(gait_graph *graph, gait_error *error);

static inline size_t gt_window_polls_size(const gait_graph *graph) {
    return graph->windows ? (size_t)graph->windows->count * sizeof(gt_window_poll) : 0;
}

/* Fills the next begin or end that no cue gives, if one is due before a cue `seconds` into the
 * tick. Pass INFINITY when no cue is left. */
bool gt_windows_next_event(gait_character *character, double seconds, gait_event *event);

/* Records that a begin or end cue was passed. Returns false if that changes nothing, so that it
 * raises no event. */
bool gt_windows_pass(gait_character *character, const gt_span *span, const gt_cue *cue);

#endif
