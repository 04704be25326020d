/* Tracks which markers with a length are open. See windows.h. */
#include "graph/windows.h"

/* A span that ends within this fraction of the tick's end was still playing then. It allows for the
 * rounding of substeps and of floats. */
static const double SPAN_END_TOLERANCE = 1e-6;

/* How a playhead came to be where it is. */
typedef struct window_approach {
    double playhead;
    int direction; /* 1, -1, or 0 if time stood still. */
    bool fresh;    /* Whether the cues exactly here are still to be passed. */
} window_approach;

/* Exactly on one of a window's ends, the direction decides, in agreement with the cues. */
static bool window_holds(const gt_cues *cues, const gt_window *window, window_approach at,
                         bool was_open) {
    const gt_timeline *line = &cues->timeline;
    double time = gt_timeline_fold(line, at.playhead).time;
    if (time > window->begin && time < window->end) return true;
    if (at.fresh) return false;
    bool on_seam = line->wrap == GAIT_WRAP_LOOP && time == line->from;
    bool on_begin = time == window->begin;
    bool on_end = (on_seam ? line->to : time) == window->end;
    if (at.direction == 0) return was_open && (on_begin || on_end);
    bool forward = (at.direction > 0) == (at.playhead <= line->to);
    return window->begin < window->end && (forward ? on_begin : on_end);
}

/* Returns the records of a span's windows, or NULL if its node registered none for it. */
static gt_window_poll *span_window_polls(const gait_character *character, const gt_span *span) {
    if (span->cues->window_count == 0) return NULL;
    const gt_marked_cues *marked = character->graph->nodes[span->node]->marked_cues;
    while (marked && marked->cues != span->cues)
        marked = marked->next;
    return marked ? character->window_polls + marked->first_window : NULL;
}

static void note_span_windows(const gait_character *character, const gt_span *span) {
    gt_window_poll *polls = span_window_polls(character, span);
    if (!polls) return;
    const gt_cues *cues = span->cues;
    const gt_stretch *stretch = &span->stretch;
    bool plays_on = span->end >= fabs(character->dt) * (1 - SPAN_END_TOLERANCE);
    window_approach before = {stretch->before, stretch->direction, stretch->fresh};
    window_approach after = {stretch->after, stretch->direction,
                             stretch->fresh && stretch->direction == 0};
    for (int i = 0; i < cues->window_count; i++) {
        gt_window_poll *poll = &polls[i];
        const gt_window *window = &cues->windows[i];
        if (!poll->start.open && window_holds(cues, window, before, poll->open))
            poll->start =
                (gt_window_moment){gt_timeline_fold(&cues->timeline, before.playhead).time,
                                   span->start, span->influence, true};
        bool open = plays_on && window_holds(cues, window, after, poll->open);
        if (open || (!poll->stop.open && span->end >= poll->stop.seconds))
            poll->stop = (gt_window_moment){gt_timeline_fold(&cues->timeline, after.playhead).time,
                                            span->end, span->influence, open};
    }
}

/* This is an adjuster only because adjusters run once a tick, after its last substep. */
static void track_windows(gait_character *character, const gt_node *node, double dt,
                          gait_delta *delta) {
    (void)dt, (void)delta;
    const gt_windows *windows = (const gt_windows *)node;
    uint8_t *open = gt_state_of(character, node);
    gt_graph_note_spans(character);
    for (int i = 0; i < windows->count; i++) {
        const gt_window_source *source = &windows->sources[i];
        /* Where an interrupted clip stopped is not known, so its end event has the window's. */
        double end = source->window->end;
        gt_window_moment closed = {.time = isfinite(end) ? end : gait_clip_to(source->clip)};
        character->window_polls[i] = (gt_window_poll){closed, closed, open[i] != 0, false};
    }
    for (int i = 0; i < character->span_count; i++)
        note_span_windows(character, &character->spans[i]);
    for (int i = 0; i < windows->count; i++)
        open[i] = character->window_polls[i].stop.open;
    character->windows_unpolled = true;
}

static bool windows_state_is_valid(const gt_node *node, const char *bytes) {
    for (size_t i = 0; i < node->state_size; i++)
        if ((unsigned char)bytes[i] > 1) return false;
    return true;
}

static const gt_kind WINDOWS_KIND = {.name = "marker tracker",
                                     .state_is_valid = windows_state_is_valid,
                                     .adjust_root = track_windows};

gait_status gt_windows_register(gait_graph *graph, gt_node *node, const gt_cues *cues,
                                gait_error *error) {
    if (cues->window_count == 0) return GAIT_OK;
    gt_marked_cues *marked = GT_ARENA_NEW(&graph->arena, gt_marked_cues, 1);
    if (!marked) return GT_NO_MEMORY(error);
    *marked = (gt_marked_cues){cues, 0, node->marked_cues};
    node->marked_cues = marked;
    return GAIT_OK;
}

/* Numbers the graph's windows, lists them if `sources` is not NULL, and returns their count. */
static int list_graph_windows(const gait_graph *graph, gt_window_source *sources) {
    int count = 0;
    for (int node = 0; node < graph->node_count; node++)
        for (gt_marked_cues *marked = graph->nodes[node]->marked_cues; marked;
             marked = marked->next) {
            const gt_cues *cues = marked->cues;
            marked->first_window = count;
            for (int i = 0; sources && i < cues->window_count; i++)
                sources[count + i] = (gt_window_source){&cues->windows[i], cues->clip, node};
            count += cues->window_count;
        }
    return count;
}

gait_status gt_windows_add(gait_graph *graph, gait_error *error) {
    int count = list_graph_windows(graph, NULL);
    if (count == 0) return GAIT_OK;
    gt_window_source *sources = GT_ARENA_NEW(&graph->arena, gt_window_source, count);
    if (!sources) return GT_NO_MEMORY(error);
    list_graph_windows(graph, sources);
    /* An earlier attempt to finish the graph may have added the node. */
    gt_node *node = (gt_node *)graph->windows;
    if (!node) {
        GT_TRY(gt_node_make(graph, &WINDOWS_KIND, sizeof(gt_windows), &node, error));
        GT_TRY(gt_graph_add(graph, node, NULL, NULL, error));
    }
    gt_windows *windows = (gt_windows *)node;
    windows->sources = sources;
    windows->count = count;
    node->state_size = (size_t)count;
    graph->windows = windows;
    return GAIT_OK;
}

/* Returns the moment at which a window next changes without a cue, if that is due before a cue at
 * `seconds`. A start comes before the cues of its moment, and a stop after them. */
static const gt_window_moment *due_window_moment(gt_window_poll *poll, double seconds) {
    if (!poll->start_polled) {
        if (poll->start.seconds > seconds) return NULL;
        if (poll->start.open != poll->open) return &poll->start;
        poll->start_polled = true;
    }
    return poll->stop.seconds < seconds && poll->stop.open != poll->open ? &poll->stop : NULL;
}

bool gt_windows_next_event(gait_character *character, double seconds, gait_event *event) {
    const gt_windows *windows = character->graph->windows;
    const gt_window_moment *first = NULL;
    int index = 0;
    for (int i = 0; i < windows->count; i++) {
        const gt_window_moment *due = due_window_moment(&character->window_polls[i], seconds);
        if (!due) continue;
        /* At one moment, ends come before begins. */
        if (first && (due->seconds > first->seconds ||
                      (due->seconds == first->seconds && due->open >= first->open)))
            continue;
        first = due;
        index = i;
    }
    if (!first) return false;
    character->window_polls[index].open = first->open;
    event->clip = windows->sources[index].clip;
    event->name = windows->sources[index].window->name;
    event->time = first->time;
    event->seconds = gt_min(first->seconds, event->seconds);
    event->weight = first->weight;
    event->kind = first->open ? GAIT_EVENT_MARKER_BEGIN : GAIT_EVENT_MARKER_END;
    event->node = windows->sources[index].node;
    return true;
}

bool gt_windows_pass(gait_character *character, const gt_span *span, const gt_cue *cue) {
    gait_event_kind kind = gt_cue_kind(cue, span->stretch.direction < 0);
    if (kind != GAIT_EVENT_MARKER_BEGIN && kind != GAIT_EVENT_MARKER_END) return true;
    gt_window_poll *polls = span_window_polls(character, span);
    if (!polls) return false;
    gt_window_poll *poll = &polls[cue->window];
    bool was_open = poll->open;
    poll->open = kind == GAIT_EVENT_MARKER_BEGIN;
    return poll->open != was_open;
}
