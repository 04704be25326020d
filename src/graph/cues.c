/* Builds the sorted table of cues for one clip and timeline. */
#include "graph/cues.h"

#include "core/sort.h"

#include <string.h>

/* Adds a cue wherever a playhead passes its time. */
static void add_cue(gt_cues *cues, gait_event_kind kind, double time, const char *name, int joint) {
    gt_timeline line = cues->timeline;
    if (time < line.from || time > line.to) return;
    gt_cue cue = {.at = time, .time = time, .name = name, .kind = kind, .joint = joint};
    cues->cues[cues->count++] = cue;
    if (line.wrap != GAIT_WRAP_PING_PONG || time == line.from || time == line.to) return;
    cue.at = line.to + (line.to - time);
    cue.returning = true;
    cues->cues[cues->count++] = cue;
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
        const char *name = gt_arena_copy(arena, markers[i].name, strlen(markers[i].name) + 1, 1);
        if (!name) return GT_NO_MEMORY(error);
        add_cue(cues, GAIT_EVENT_MARKER, markers[i].time, name, GAIT_NONE);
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
    size_t capacity = (size_t)marker_count + 2;
    if (clip) capacity += (size_t)clip->marker_count + 2 * (size_t)clip->footfalls.count;
    if (returns) capacity *= 2;
    gt_cue *first = GT_ARENA_NEW(arena, gt_cue, capacity);
    if (!first) return GT_NO_MEMORY(error);
    double end = returns ? timeline.to + (timeline.to - timeline.from) : timeline.to;
    *cues = (gt_cues){clip, timeline, end, first, 0};

    /* Simultaneous cues are passed in the order that they are added, and in the opposite order in
     * reverse. So an end event comes last in both directions. */
    if (once) {
        add_cue(cues, GAIT_EVENT_END, timeline.from, "", GAIT_NONE);
        cues->cues[0].returning = true;
    }
    for (int i = 0; clip && i < clip->marker_count; i++)
        add_cue(cues, GAIT_EVENT_MARKER, clip->markers[i].time, clip->names + clip->markers[i].name,
                GAIT_NONE);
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
