/* Cues are the markers, footfalls and ends along a clip, in one sorted table. Events are read from
 * the table for the spans that a tick played, so none has to be queued. */
#ifndef GT_GRAPH_CUES_H
#define GT_GRAPH_CUES_H

#include "pose/clip.h"

#include <gait/character.h>

typedef struct gt_cue {
    double at;   /* The playhead at which it is passed. */
    double time; /* Its clip time. */
    const char *name;
    gait_event_kind kind;
    int joint;
    int window;     /* For a marker's begin or end: its index in the table's `windows`. */
    bool returning; /* Whether it lies on a ping-pong's return. */
    bool closing;   /* It belongs to the lap that ends here, so starting here does not pass it. */
} gt_cue;

/* Returns the event for passing a cue. In reverse, plants and lifts swap, as do begins and ends. */
static inline gait_event_kind gt_cue_kind(const gt_cue *cue, bool reverse) {
    if (cue->returning == reverse) return cue->kind;
    if (cue->kind == GAIT_EVENT_PLANT) return GAIT_EVENT_LIFT;
    if (cue->kind == GAIT_EVENT_MARKER_BEGIN) return GAIT_EVENT_MARKER_END;
    if (cue->kind == GAIT_EVENT_MARKER_END) return GAIT_EVENT_MARKER_BEGIN;
    return cue->kind == GAIT_EVENT_LIFT ? GAIT_EVENT_PLANT : cue->kind;
}

/* A marker with a length, cut to a timeline. Where it touches a ping-pong's turning point it has no
 * cue, because playback stays inside it, and that end is infinite. */
typedef struct gt_window {
    double begin, end; /* Clip times. */
    const char *name;
} gt_window;

typedef struct gt_cues {
    const gait_clip *clip; /* May be NULL. */
    gt_timeline timeline;
    double end; /* Where playheads wrap: timeline.to, or the end of a ping-pong's return. */
    gt_cue *cues;
    int count;
    gt_window *windows;
    int window_count;
} gt_cues;

/* A position on a timeline, as stored in a node's state. */
typedef struct gt_playhead {
    double at;      /* From timeline.from up to the cue table's `end`. */
    uint32_t fresh; /* Nonzero after a seek, until it moves: cues exactly here are still due. */
    uint32_t unused;
} gt_playhead;

/* The movement from one playhead to the next. */
typedef struct gt_stretch {
    double before, after;
    double laps;      /* How often it passed `end`; negative in reverse. */
    double travel;    /* Clip seconds played, including any that an end cut off. */
    int8_t direction; /* 1, -1, or 0 if time stood still */
    bool fresh;
} gt_stretch;

/* What a node played during a tick. */
typedef struct gt_span {
    const gt_cues *cues;
    gt_stretch stretch;
    float start, end; /* Seconds from the tick's start. */
    float influence;
    int node;
    int64_t next, stop; /* While polling: cue indices, counted from lap 0. */
} gt_span;

/* Builds the cue table of a clip (or NULL) on a timeline. The extra markers are copied. A node
 * that plays the table must also pass it to gt_windows_register. */
gait_status gt_cues_make(gt_arena *arena, const gait_clip *clip, gt_timeline timeline,
                         const gait_marker *markers, int marker_count, gt_cues *cues,
                         gait_error *error);

/* Implements gt_cues_fold for a playhead outside the period. */
gt_moment gt_cues_fold_far(const gt_cues *cues, double playhead);

/* Wraps a playhead to before `end`, or clamps it if the clip plays once. */
static inline gt_moment gt_cues_fold(const gt_cues *cues, double playhead) {
    if (playhead >= cues->timeline.from && playhead < cues->end) return (gt_moment){playhead, 0};
    return gt_cues_fold_far(cues, playhead);
}

/* A clip that plays once may stand at its end. */
static inline bool gt_playhead_is_valid(const gt_cues *cues, const gt_playhead *playhead) {
    return playhead->at >= cues->timeline.from && playhead->at <= cues->end && playhead->fresh <= 1;
}

/* Returns a playhead that has just been set to a time, clamped to the timeline. */
static inline gt_playhead gt_playhead_at(const gt_cues *cues, double time) {
    time = gt_clamp(time, cues->timeline.from, cues->timeline.to);
    return (gt_playhead){.at = gt_cues_fold(cues, time).time, .fresh = 1};
}

#endif
