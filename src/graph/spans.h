/* Moving playheads, and noting the spans that they pass for the tick's events. All of it is inline
 * and writes field by field: this is most of the work of a tick, and a struct that is put together
 * and then copied stalls the processor. */
#ifndef GT_GRAPH_SPANS_H
#define GT_GRAPH_SPANS_H

#include "graph/instance.h"

/* Returns the span in which a node plays these cues during this tick, extended to the piece's end.
 * A new one starts at `playhead`, and has gone nowhere yet. */
static inline gt_span *gt_span_open(gt_tick *tick, const gt_node *node, const gt_cues *cues,
                                    const gt_playhead *playhead, double influence) {
    gait_character *character = tick->character;
    gt_span *end = character->spans + character->span_count;
    gt_span *span = tick->start > 0 ? character->spans : end;
    while (span < end && (span->node != node->id || span->cues != cues))
        span++;
    if (span == end) {
        /* A node that plays more clips in a tick than it has steps loses the events of one. */
        if (character->span_count == character->mix.capacity)
            span--;
        else
            character->span_count++;
        span->cues = cues;
        span->node = node->id;
        span->start = (float)tick->start;
        span->stretch.before = playhead->at;
        span->stretch.fresh = playhead->fresh != 0;
        span->stretch.laps = span->stretch.travel = 0;
        span->stretch.direction = 0;
    }
    span->end = (float)(tick->start + fabs(tick->dt));
    span->influence = (float)influence;
    return span;
}

/* Takes a span and its playhead on to a moment. Only the sign of `way` counts. */
static inline void gt_span_reach(gt_span *span, gt_playhead *playhead, gt_moment to, double travel,
                                 double way) {
    span->stretch.after = playhead->at = to.time;
    span->stretch.laps += to.lap;
    span->stretch.travel += travel;
    if (way == 0) return;
    playhead->fresh = 0;
    if (span->stretch.direction == 0) span->stretch.direction = way > 0 ? 1 : -1;
}

/* Moves a step, its span and its playhead by `seconds` of the clip's clock. */
static inline void gt_span_play(gt_span *span, gt_step *step, gt_playhead *playhead,
                                double seconds) {
    double time = playhead->at + seconds;
    step->time_before = playhead->at;
    step->time = time;
    gt_span_reach(span, playhead, gt_cues_fold(span->cues, time), seconds, seconds);
}

#endif
