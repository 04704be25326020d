/* Event polling. Events are read from the cues of the spans that the last tick played. A span
 * covers the cues after its start, up to and including its end, in either direction, so no cue is
 * repeated or skipped. */
#include "character/footsteps.h"
#include "core/sized.h"
#include "graph/foot_lock.h"
#include "graph/windows.h"

GT_NO_TAIL_PADDING(gait_event, position);

/* More laps than anyone will poll, and few enough to count their cues in 64 bits. */
static const double MAX_POLLED_LAPS = 1e9;

/* A cue this soon after a change of mode is at the same moment, and comes first. */
static const double SAME_MOMENT_SECONDS = 1e-6;

static const gait_event NO_EVENT = {.name = "", .node = GAIT_NONE, .joint = GAIT_NONE};

void gait_event_init(gait_event *event, size_t size) {
    gt_sized_init(event, size, &NO_EVENT, sizeof NO_EVENT);
}

/* Counts a lap's cues before a playhead, including those exactly on it if `inclusive`. */
static int cues_before(const gt_cues *cues, double playhead, bool inclusive) {
    int low = 0;
    int high = cues->count;
    while (low < high) {
        int middle = (low + high) / 2;
        double at = cues->cues[middle].at;
        if (at < playhead || (inclusive && at == playhead))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void begin_polling_span(gt_span *span) {
    const gt_stretch *stretch = &span->stretch;
    bool forward = stretch->direction > 0;
    int64_t laps = (int64_t)gt_clamp(stretch->laps, -MAX_POLLED_LAPS, MAX_POLLED_LAPS);
    span->next = cues_before(span->cues, stretch->before, forward != stretch->fresh) - !forward;
    span->stop =
        laps * span->cues->count + cues_before(span->cues, stretch->after, forward) - !forward;
}

/* One crossing of a cue. */
typedef struct cue_crossing {
    const gt_cue *cue;
    double seconds; /* From the tick's start. */
} cue_crossing;

/* An end event fires in one direction only. Starting on a loop's seam does not cross it, so only
 * the cues of the lap being entered fire there. */
static bool cue_raises_event(const gt_span *span, const gt_cue *cue, bool at_start) {
    bool reverse = span->stretch.direction < 0;
    if (cue->kind == GAIT_EVENT_END) return cue->returning == reverse;
    if (!at_start) return true;
    const gt_timeline *line = &span->cues->timeline;
    bool on_seam = line->wrap == GAIT_WRAP_LOOP && cue->at == line->from;
    return cue->kind != GAIT_EVENT_LOOP && (!on_seam || cue->closing == reverse);
}

/* Only the leader's footfalls are footsteps, and not those that it repeats after a jump. */
static bool cue_is_muted(const gait_character *character, const gt_span *span, const gt_cue *cue) {
    if (cue->joint == GAIT_NONE) return false;
    if (span != character->leader.span || gt_lock_steps_joint(character, cue->joint)) return true;
    if (gt_cue_kind(cue, span->stretch.direction < 0) != GAIT_EVENT_PLANT) return false;
    const gt_footfalls *footfalls = &span->cues->clip->footfalls;
    for (int foot = 0; foot < gt_imin(footfalls->contact_count, GT_TRACKED_FEET); foot++)
        if (footfalls->contacts[foot].node == cue->joint)
            return character->repeated_plants >> foot & 1;
    return false;
}

/* A span's next event, whose cue is NULL if it has no more. */
static cue_crossing peek_crossing(const gait_character *character, gt_span *span) {
    const gt_cues *cues = span->cues;
    const gt_stretch *stretch = &span->stretch;
    for (; (span->stop - span->next) * stretch->direction > 0; span->next += stretch->direction) {
        int64_t index = (span->next % cues->count + cues->count) % cues->count;
        int64_t lap = (span->next - index) / cues->count;
        const gt_cue *cue = &cues->cues[index];
        if (!cue_raises_event(span, cue, lap == 0 && cue->at == stretch->before)) continue;
        if (cue_is_muted(character, span, cue)) continue;
        double offset = cue->at - stretch->before + (double)lap * (cues->end - cues->timeline.from);
        double fraction = stretch->travel != 0 ? gt_clamp(offset / stretch->travel, 0, 1) : 0;
        return (cue_crossing){cue, gt_lerp(span->start, span->end, fraction)};
    }
    return (cue_crossing){NULL, INFINITY};
}

/* When a state next changed the root motion mode, or INFINITY. */
static double next_mode_seconds(const gait_character *character) {
    if (character->polled_mode_changes >= character->mode_change_count) return INFINITY;
    return character->mode_changes[character->polled_mode_changes].seconds;
}

/* A change that a state made comes at its moment, and one that is announced comes last. */
static bool next_mode_event(gait_character *character, gait_event *event) {
    if (next_mode_seconds(character) < INFINITY) {
        event->seconds = next_mode_seconds(character);
        event->mode = character->mode_changes[character->polled_mode_changes++].mode;
    } else if (character->mode_unpolled) {
        character->mode_unpolled = false;
    } else {
        return false;
    }
    event->kind = GAIT_EVENT_MODE;
    event->weight = 1;
    return true;
}

/* Returns the earliest crossing of all spans, and sets `*earliest` to its span, or to NULL. */
static cue_crossing first_crossing(const gait_character *character, gt_span **earliest) {
    gt_span *span = NULL;
    cue_crossing first = {NULL, INFINITY};
    for (int i = 0; i < character->span_count; i++) {
        if (character->spans[i].next == character->spans[i].stop) continue;
        cue_crossing next = peek_crossing(character, &character->spans[i]);
        bool wins_tie =
            span && next.seconds == first.seconds && character->spans[i].node < span->node;
        if (!next.cue || !(next.seconds < first.seconds || wins_tie)) continue;
        first = next;
        span = &character->spans[i];
    }
    *earliest = span;
    return first;
}

static bool next_cue_event(gait_character *character, gait_event *event) {
    gt_span *span;
    cue_crossing first;
    bool has_windows = character->windows_unpolled;
    double latest = next_mode_seconds(character) + SAME_MOMENT_SECONDS;
    do {
        first = first_crossing(character, &span);
        if (has_windows && gt_windows_next_event(character, gt_min(first.seconds, latest), event))
            return true;
        if (!span || first.seconds > latest) return false;
        span->next += span->stretch.direction;
    } while (has_windows && !gt_windows_pass(character, span, first.cue));
    event->clip = span->cues->clip;
    event->name = first.cue->name;
    event->time = first.cue->time;
    event->seconds = gt_min(first.seconds, event->seconds);
    event->weight = span->influence;
    event->kind = gt_cue_kind(first.cue, span->stretch.direction < 0);
    event->node = span->node;
    event->joint = first.cue->joint;
    return true;
}

/* A plant that playback jumped over happens at the start of the tick. */
static bool next_skipped_plant(gait_character *character, gait_event *event) {
    if (!character->skipped_plants) return false;
    int foot = 0;
    while (!(character->skipped_plants >> foot & 1))
        foot++;
    character->skipped_plants &= (uint8_t) ~(1U << foot);
    const gt_span *span = character->leader.span;
    event->clip = span->cues->clip;
    event->time = gt_timeline_fold(&span->cues->timeline, span->stretch.before).time;
    event->seconds = 0;
    event->kind = GAIT_EVENT_PLANT;
    event->node = span->node;
    event->joint = event->clip->footfalls.contacts[foot].node;
    return true;
}

/* Most ticks pass no cue, and need no leader. */
static void begin_polling(gait_character *character) {
    bool passes_cue = character->skipped_plants != 0;
    gt_graph_note_spans(character);
    for (int i = 0; i < character->span_count; i++) {
        begin_polling_span(&character->spans[i]);
        passes_cue = passes_cue || character->spans[i].next != character->spans[i].stop;
    }
    if (passes_cue) character->leader = gt_footsteps_leader(character);
    character->polling = true;
}

bool gait_character_poll(gait_character *character, gait_event *event) {
    if (!character || !event) return false;
    if (!character->polling) begin_polling(character);
    gait_event found = NO_EVENT;
    found.seconds = fabs(character->dt);
    found.mode = gait_mover_mode(&character->state->mover);
    bool is_lock_step = gt_next_step_event(character, &found);
    if (!is_lock_step && !gt_lost_windows_next_event(character->lost_windows, &found) &&
        !next_skipped_plant(character, &found) && !next_cue_event(character, &found) &&
        !next_mode_event(character, &found))
        return false;
    if (found.joint != GAIT_NONE && !is_lock_step) {
        found.weight = character->leader.weight;
        found.position = gt_footsteps_position(character, found.clip, found.joint, found.seconds);
    }
    gt_sized_write(event, &found, sizeof found);
    return true;
}
