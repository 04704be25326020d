/* One character of a graph, as its nodes see it. src/character creates it and ticks it. */
#ifndef GT_GRAPH_INSTANCE_H
#define GT_GRAPH_INSTANCE_H

#include "adjust/inertia.h"
#include "graph/cues.h"
#include "graph/node.h"
#include "move/mover.h"

enum { GT_TRACKED_FEET = 4 }; /* Further feet may skip or repeat a footstep at a jump. */

/* The header of the state block. The nodes' states follow it. */
typedef struct gt_state {
    gt_stamp stamp;
    gait_mover mover;
    gt_inertia inertia;
    double clock; /* Seconds ticked, in either direction. */
    /* For each foot, the seconds that it has been up, to a limit. Valid if `tracks_feet`. */
    float swing_seconds[GT_TRACKED_FEET];
    bool tracks_feet;
    bool steered; /* A weight may be about to change, so ticks must look ahead. */
    bool pin_root;
    uint8_t unused[5]; /* Keeps the block free of padding. */
} gt_state;

/* The header of the history block, if there is one. The poses for inertialization and the nodes'
 * histories follow it. */
typedef struct gt_history {
    gt_stamp stamp;
    double clock; /* The state's clock at the last pose. */
} gt_history;

/* A player with nonzero weight. Its time advances once the whole tree has chosen. */
typedef struct gt_active_player {
    const struct gt_player *player;
    gt_step *step;
    gt_playhead *playhead;
    double influence;
    double speed; /* Its playback rate, unless its sync group sets another. */
    bool synced;
    bool was_fresh; /* The playhead's `fresh` before a tick that repeated its choice. */
} gt_active_player;

/* What a foot lock's own steps did in the last pose, a bit for each leg: see foot_lock.h. */
typedef struct gt_step_events {
    double clock;           /* The state's, at that pose. */
    uint16_t lifts, plants; /* Those that have not been polled. */
    uint16_t stepping;
    int node;
} gt_step_events;

/* The span whose footfalls are the character's footsteps: see character/footsteps.h. */
typedef struct gt_step_leader {
    const gt_span *span; /* NULL if nothing steps. */
    float weight;        /* The total weight of the clips that step. */
} gt_step_leader;

/* A change of root motion mode that a state made during the last tick. */
typedef struct gt_mode_change {
    gait_delta before; /* The tick's root motion up to the change. */
    double seconds;    /* From the tick's start. */
    gait_mode mode;
} gt_mode_change;

/* Each further change in a tick replaces the last of these. */
enum { GT_MAX_MODE_CHANGES = 16 };

/* It starts on a cache line, and what a plain tick uses comes before `step_events`. */
struct gait_character {
    const gait_graph *graph;
    gt_state *state;
    gt_history *history;

    /* What the last tick chose. This is a cache outside the snapshot, so no result may depend on
     * it. */
    gait_mix mix; /* Of the last substep. If the graph inertializes, as many spare steps follow. */
    gt_span *spans;
    gt_active_player *active_players;
    int span_count, active_count;
    bool settled;  /* The tree would choose the same steps and players again. */
    bool repeated; /* The tick skipped the tree, so unsynced players' spans are not recorded yet. */
    bool polling, mode_unpolled;
    bool windows_unpolled; /* Whether `window_polls` describes the last tick: see windows.h. */
    /* A bit for each foot whose plant the tick jumped over, or is about to pass a second time. */
    uint8_t skipped_plants, repeated_plants;
    int mode_change_count, polled_mode_changes;
    double dt, substep_seconds;
    gait_delta delta;
    double tick_elapsed; /* The seconds of the running tick that are done, or 0 between ticks. */

    gt_step_events step_events;
    gt_step_leader leader; /* Set when polling begins. */
    gt_mode_change *mode_changes;
    struct gt_window_poll *window_polls;
    struct gt_lost_windows *lost_windows; /* NULL unless it took over and lost any. */
    void *workspace;                      /* The one in use of the next two: see workspace.h. */
    void *full_workspace, *compact_workspace;
    gait_graph *own_graph; /* May be NULL. */
    gait_allocator allocator;
    void *allocation; /* What holds this struct and all its parts. */
};

/* One substep of a tick. Most ticks have only one. */
struct gt_tick {
    gait_character *character;
    double dt;    /* The substep's length, negative in reverse. */
    double start; /* Seconds of the tick before it. A node may seek only when this is 0. */
};

static inline void *gt_state_of(const gait_character *character, const gt_node *node) {
    return (char *)character->state + node->state;
}

static inline void *gt_history_of(const gait_character *character, const gt_node *node) {
    return (char *)character->history + node->history;
}

/* The character's clock at the present moment, which may be within a tick. */
static inline double gt_character_now(const gait_character *character) {
    return character->state->clock + character->tick_elapsed;
}

/* gt_graph_find for the functions that control a node, where the character may be NULL. Validate
 * all input before changing state, and set state->steered if a weight may change as a result. */
gait_status gt_character_find(const gait_character *character, int id, const gt_kind *kind,
                              gt_node **node, gait_error *error);

/* Smooths a discontinuity that happens now: between ticks, or in a `choose` whose tick->start is
 * 0. */
static inline void gt_character_inertialize(gait_character *character, double seconds) {
    gt_inertia_start(&character->state->inertia, seconds);
    character->state->steered = true;
}

/* Describes the last substep, which ends `ahead` seconds past the clock, for inertialization. */
static inline gt_played_mix gt_character_played(const gait_character *character, double ahead) {
    const gait_mix *mix = &character->mix;
    return (gt_played_mix){mix, mix->steps + mix->capacity, character->substep_seconds,
                           character->state->clock + ahead};
}

/* Appends a step with the inherited weights, paused at the start of `clip`, which may be NULL. */
gt_step *gt_tick_step(gt_tick *tick, const gait_clip *clip, const gt_inheritance *inherited);

/* Does all that a leaf node needs to play a clip: advances the playhead by `seconds` of clip time,
 * records the span, and returns the step, whose axis modes the caller may set. */
gt_step *gt_tick_play(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited,
                      const gt_cues *cues, gt_playhead *playhead, double seconds);

/* Walks the tree to choose the mix for one substep. */
void gt_graph_choose(gait_character *character, double dt, double start);

/* Rebuilds the mix from the state without advancing time, so that a pose exists before the next
 * tick. */
void gt_graph_choose_in_place(gait_character *character);

/* The fast path for a whole tick of a settled character that is not steered: keeps the last mix,
 * and only advances its times. */
void gt_graph_repeat_choice(gait_character *character, double dt);

/* Completes the last tick's spans, for polling. */
void gt_graph_note_spans(gait_character *character);

/* Advancing playheads, and recording the spans that they cover for the tick's events. This is most
 * of the work of a tick, so it is inline and writes field by field: building a struct and then
 * copying it stalls store forwarding. */

/* Returns the span in which a node plays these cues during this tick, extended to the end of the
 * substep. A new span starts at `playhead`, with zero length. */
static inline gt_span *gt_span_open(gt_tick *tick, const gt_node *node, const gt_cues *cues,
                                    const gt_playhead *playhead, double influence) {
    gait_character *character = tick->character;
    int index = tick->start > 0 ? character->span_count - 1 : GAIT_NONE;
    while (index >= 0 &&
           (character->spans[index].node != node->id || character->spans[index].cues != cues))
        index--;
    /* A machine may restart a node in the middle of a tick. */
    bool is_new = index < 0 || (playhead->fresh && character->spans[index].stretch.direction != 0);
    gt_span *span = character->spans + (is_new ? character->span_count : index);
    if (is_new) {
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
        span->stretch.laps = 0;
        span->stretch.travel = 0;
        span->stretch.direction = 0;
    }
    span->end = (float)(tick->start + fabs(tick->dt));
    span->influence = (float)influence;
    return span;
}

/* Advances a span and its playhead to a moment. Only the sign of `direction` matters. */
static inline void gt_span_reach(gt_span *span, gt_playhead *playhead, gt_moment to, double travel,
                                 double direction) {
    playhead->at = to.time;
    span->stretch.after = playhead->at;
    span->stretch.laps += to.lap;
    span->stretch.travel += travel;
    if (direction == 0) return;
    playhead->fresh = 0;
    if (span->stretch.direction == 0) span->stretch.direction = direction > 0 ? 1 : -1;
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
