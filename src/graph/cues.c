/* Builds the sorted table of cues for one clip and timeline. */
#include "graph/cues.h"

#include "core/checks.h"
#include "core/limits.h"
#include "core/sort.h"

#include <string.h>

/* Adds a cue wherever a playhead passes its time. */
static void add_cue(gt_cues *cues, gait_event_kind kind, double time, const char *name, int joint) {
    gt_timeline line = cues->timeline;
    if (time < line.from || time > line.to) return;
    gt_cue cue = {.at = time,
                  .time = time,
                  .name = name,
                  .kind = kind,
                  .joint = joint,
                  .window = cues->window_count};
    cues->cues[cues->count++] = cue;
    if (line.wrap != GAIT_WRAP_PING_PONG || time == line.from || time == line.to) return;
    cue.at = line.to + (line.to - time);
    cue.returning = true;
    cues->cues[cues->count++] = cue;
}

/* Adds a marker's cue or, if it has a length, its window and the cues at both its ends. */
static void add_marker(gt_cues *cues, gait_marker marker) {
    gt_timeline line = cues->timeline;
    if (marker.length == 0) {
        add_cue(cues, GAIT_EVENT_MARKER, marker.time, marker.name, GAIT_NONE);
        return;
    }
    double end = marker.time + marker.length;
    if (marker.time > line.to || end <= line.from) return;
    gt_window window = {gt_max(marker.time, line.from), gt_min(end, line.to), marker.name};
    if (line.wrap == GAIT_WRAP_PING_PONG) {
        if (window.begin == line.to) return;
        if (window.begin == line.from) window.begin = -INFINITY;
        if (window.end == line.to) window.end = INFINITY;
    }
    add_cue(cues, GAIT_EVENT_MARKER_BEGIN, window.begin, marker.name, GAIT_NONE);
    add_cue(cues, GAIT_EVENT_MARKER_END, window.end, marker.name, GAIT_NONE);
    cues->windows[cues->window_count++] = window;
}

/* A stored length is a float, so an end that is meant to be at the next marker or at the clip's end
 * misses it by up to this fraction of the length. */
static const double STORED_LENGTH_ROUNDING = 1.2e-7;

static gait_marker stored_marker(const gait_clip *clip, int index) {
    gt_clip_marker stored = clip->markers[index];
    gait_marker marker = {clip->names + stored.name, stored.time, stored.length};
    double slack = stored.length * STORED_LENGTH_ROUNDING;
    for (int i = index + 1; stored.length > 0 && i <= clip->marker_count; i++) {
        double gap = (i < clip->marker_count ? clip->markers[i].time : clip->to) - stored.time;
        if (gap > stored.length + slack) break;
        if (gap >= stored.length - slack) marker.length = gap;
    }
    return marker;
}

static size_t count_windows(const gait_clip *clip, const gait_marker *markers, int marker_count) {
    size_t count = 0;
    for (int i = 0; clip && i < clip->marker_count; i++)
        count += clip->markers[i].length != 0;
    for (int i = 0; i < marker_count; i++)
        count += markers[i].length != 0;
    return count;
}

/* Whether a foot is down at a time that is one of the clip's ends. */
static bool foot_is_down_at(const gait_clip *clip, int contact, double time) {
    for (int i = 0; i < clip->footfalls.count; i++) {
        const gt_footfall *fall = &clip->footfalls.falls[i];
        if (fall->contact == contact && fall->plant <= time && time <= fall->lift) return true;
    }
    return false;
}

/* A contact that the clip's end cuts off has no plant or lift there, unless the loop's seam makes
 * one. */
static void add_footfall_cues(gt_cues *cues, const gait_clip *clip) {
    bool seam = cues->timeline.wrap == GAIT_WRAP_LOOP;
    for (int i = 0; i < clip->footfalls.count; i++) {
        const gt_footfall *fall = &clip->footfalls.falls[i];
        int joint = clip->footfalls.contacts[fall->contact].node;
        if (fall->plant > clip->from || (seam && !foot_is_down_at(clip, fall->contact, clip->to)))
            add_cue(cues, GAIT_EVENT_PLANT, fall->plant, "", joint);
        if (fall->lift < clip->to || (seam && !foot_is_down_at(clip, fall->contact, clip->from)))
            add_cue(cues, GAIT_EVENT_LIFT, fall->lift, "", joint);
    }
}

static gait_status add_marker_cues(gt_arena *arena, gt_cues *cues, const gait_marker *markers,
                                   int count, gait_error *error) {
    for (int i = 0; i < count; i++) {
        if (!markers[i].name || !isfinite(markers[i].time))
            return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "marker %d needs a name and a finite time",
                           i);
        GT_TRY(gt_check_within(markers[i].length, 0, GT_MAX_SECONDS, "a marker's length", error));
        const char *name = gt_arena_copy(arena, markers[i].name, strlen(markers[i].name) + 1, 1);
        if (!name) return GT_NO_MEMORY(error);
        add_marker(cues, (gait_marker){name, markers[i].time, markers[i].length});
    }
    return GAIT_OK;
}

/* A lap's end is the next one's start, so the cues there go to the front of the table. */
static gait_status sort_cues(gt_arena *arena, gt_cues *cues, gait_error *error) {
    gt_keyed *order = GT_ARENA_NEW(arena, gt_keyed, cues->count);
    gt_cue *sorted = GT_ARENA_NEW(arena, gt_cue, cues->count);
    if (!order || !sorted) return GT_NO_MEMORY(error);
    for (int i = 0; i < cues->count; i++) {
        gt_cue *cue = &cues->cues[i];
        cue->closing = cues->timeline.wrap != GAIT_WRAP_ONCE && cue->at >= cues->end;
        if (cue->closing) cue->at = cues->timeline.from;
        order[i] = (gt_keyed){cue->closing ? -INFINITY : cue->at, i};
    }
    if (!gt_sort(&arena->allocator, order, cues->count)) return GT_NO_MEMORY(error);
    for (int i = 0; i < cues->count; i++)
        sorted[i] = cues->cues[order[i].index];
    cues->cues = sorted;
    return GAIT_OK;
}

gait_status gt_cues_make(gt_arena *arena, const gait_clip *clip, gt_timeline timeline,
                         const gait_marker *markers, int marker_count, gt_cues *cues,
                         gait_error *error) {
    if (!(timeline.to > timeline.from)) timeline.wrap = GAIT_WRAP_ONCE;
    bool once = timeline.wrap == GAIT_WRAP_ONCE;
    bool returns = timeline.wrap == GAIT_WRAP_PING_PONG;
    size_t windows = count_windows(clip, markers, marker_count);
    size_t capacity = (size_t)marker_count + windows + 2;
    if (clip) capacity += (size_t)clip->marker_count + 2 * (size_t)clip->footfalls.count;
    if (returns) capacity *= 2;
    gt_cue *first = GT_ARENA_NEW(arena, gt_cue, capacity);
    if (!first) return GT_NO_MEMORY(error);
    double end = returns ? timeline.to + (timeline.to - timeline.from) : timeline.to;
    *cues = (gt_cues){.clip = clip, .timeline = timeline, .end = end, .cues = first};
    if (windows > 0) {
        cues->windows = GT_ARENA_NEW(arena, gt_window, windows);
        if (!cues->windows) return GT_NO_MEMORY(error);
    }

    /* Simultaneous cues are passed in the order that they are added, and in the opposite order in
     * reverse. So an end event comes last in both directions. */
    if (once) {
        add_cue(cues, GAIT_EVENT_END, timeline.from, "", GAIT_NONE);
        cues->cues[0].returning = true;
    }
    for (int i = 0; clip && i < clip->marker_count; i++)
        add_marker(cues, stored_marker(clip, i));
    GT_TRY(add_marker_cues(arena, cues, markers, marker_count, error));
    if (clip) add_footfall_cues(cues, clip);
    add_cue(cues, once ? GAIT_EVENT_END : GAIT_EVENT_LOOP, timeline.to, "", GAIT_NONE);
    if (returns)
        cues->cues[cues->count++] = (gt_cue){.at = end,
                                             .time = timeline.from,
                                             .name = "",
                                             .kind = GAIT_EVENT_LOOP,
                                             .joint = GAIT_NONE};
    return sort_cues(arena, cues, error);
}

gt_moment gt_cues_fold_far(const gt_cues *cues, double playhead) {
    double from = cues->timeline.from;
    gt_timeline period = {from, cues->end,
                          cues->timeline.wrap == GAIT_WRAP_ONCE ? GAIT_WRAP_ONCE : GAIT_WRAP_LOOP};
    gt_moment moment = gt_timeline_fold(&period, playhead);
    if (period.wrap == GAIT_WRAP_ONCE || moment.time < cues->end) return moment;
    return (gt_moment){from, moment.lap + 1};
}
