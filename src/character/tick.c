/* The tick: choose, mix the root, adjust it and move; then pose. A tick is split into substeps
 * wherever a weight starts or stops changing, so that the path does not depend on the tick rate. */
#include "adjust/pose_inertia.h"
#include "character/footsteps.h"
#include "character/modes.h"
#include "character/prefetch.h"
#include "graph/machine.h"

/* The longest tick, in seconds: with the highest speed, a double still counts its laps. */
static const double LONGEST_TICK = 24 * 60 * 60;

/* The longest substep during a fade, in seconds: a tick at 30 Hz. Within it, nested weights are
 * nearly linear. */
static const double MAX_FADE_SUBSTEP = 0.034;

/* The shortest substep, in seconds. Anything shorter is rounding left over from a fade. */
static const double MIN_TICK_SUBSTEP = 2 * GT_MIN_MEASURABLE_SECONDS;

/* These bound the time that a hitch of any length costs. */
enum { MAX_FADE_SUBSTEPS = 256, MAX_TICK_SUBSTEPS = 2048 };

/* Returns the root motion of the substep that was just chosen. */
static inline gait_delta mix_character_root(gait_character *character, double dt, double start) {
    /* The first prefetches have arrived by now, and there is still work to do before the pose. */
    if (start == 0 && character->graph->history_size > 0) gt_character_prefetch_pose(character);
    if (!character->graph->inertializes) return gait_mix_root(&character->mix);
    gt_played_mix played = gt_character_played(character, start + fabs(dt));
    return gt_inertia_root(&character->state->inertia, &played, dt < 0);
}

/* Returns the length of the next substep, when `start` seconds of the tick are done and `left`
 * remain. */
static double next_substep_seconds(gait_character *character, double start, double left) {
    gt_state *state = character->state;
    const gt_node *root = character->graph->root;
    gt_horizon horizon = {INFINITY, false};
    if (root->kind->look_ahead) root->kind->look_ahead(character, root, &horizon);
    state->steered = horizon.seconds < INFINITY;
    double smoothing = gt_inertia_left(&state->inertia, state->clock + start);
    if (smoothing > 0) horizon = (gt_horizon){gt_min(horizon.seconds, smoothing), true};
    double seconds = gt_min(left, horizon.seconds);
    if (horizon.fading && seconds > MAX_FADE_SUBSTEP) {
        double even = seconds / ceil(seconds / MAX_FADE_SUBSTEP);
        seconds = gt_min(seconds, gt_max(even, (start + seconds) / MAX_FADE_SUBSTEPS));
    }
    seconds = gt_max(seconds, MIN_TICK_SUBSTEP);
    return left - seconds < MIN_TICK_SUBSTEP ? left : seconds;
}

static gait_delta play_in_substeps(gait_character *character, double dt) {
    gait_delta delta = GT_DELTA_ZERO;
    double start = 0;
    for (int count = 1;; count++) {
        double left = fabs(dt) - start;
        if (character->graph->machine_count > 0) {
            character->tick_elapsed = start;
            gt_machines_decide(character);
            if (character->graph->sets_modes) gt_modes_follow_states(character, delta);
        }
        double seconds =
            count < MAX_TICK_SUBSTEPS ? next_substep_seconds(character, start, left) : left;
        gt_graph_choose(character, copysign(seconds, dt), start);
        gait_delta substep = mix_character_root(character, copysign(seconds, dt), start);
        delta = count == 1 ? substep : gait_delta_then(delta, substep);
        if (seconds == left) return delta;
        start += seconds;
    }
}

/* Whether inertialization ends within the tick, or needs shorter substeps. */
static inline bool inertia_splits_tick(const gt_state *state, double dt) {
    double smoothing = gt_inertia_left(&state->inertia, state->clock);
    return smoothing > 0 && fabs(dt) > gt_min(smoothing, MAX_FADE_SUBSTEP);
}

static inline void adjust_character_root(gait_character *character, double dt) {
    const gait_graph *graph = character->graph;
    for (int i = 0; i < graph->root_adjuster_count; i++) {
        const gt_node *node = graph->root_adjusters[i];
        node->kind->adjust_root(character, node, dt, &character->delta);
    }
}

static inline void animate_character(gait_character *character, double dt) {
    const gait_graph *graph = character->graph;
    gt_state *state = character->state;
    character->span_count = 0;
    character->polling = false;
    character->dt = dt;
    character->mode_change_count = 0;
    if (state->steered || (graph->inertializes && inertia_splits_tick(state, dt))) {
        character->delta = play_in_substeps(character, dt);
        character->tick_elapsed = 0;
    } else {
        if (character->settled)
            gt_graph_repeat_choice(character, dt);
        else
            gt_graph_choose(character, dt, 0);
        character->delta = mix_character_root(character, dt, 0);
    }
    if (!graph->steady) gt_footsteps_track(character);
    state->clock += fabs(dt);
    if (character->mode_change_count > 0) {
        gait_delta unadjusted = character->delta;
        adjust_character_root(character, dt);
        gt_modes_feed(character, unadjusted);
    } else {
        adjust_character_root(character, dt);
        gt_mover_feed(&state->mover, &character->delta, dt);
    }
    character->mode_unpolled = state->mover.announced != state->mover.active;
}

gait_status gt_character_animate(gait_character *character, double dt, gait_error *error) {
    if (!(fabs(dt) <= LONGEST_TICK))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "dt is %g; it must be finite, and at most a day",
                       dt);
    animate_character(character, dt);
    return GAIT_OK;
}

gait_status gait_character_animate(gait_character *character, double dt, gait_error *error) {
    if (!character) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no character");
    gt_character_prefetch(character);
    return gt_character_animate(character, dt, error);
}

gait_status gait_character_tick(gait_character *character, double dt, const gait_physics *physics,
                                gait_error *error) {
    GT_TRY(gait_character_animate(character, dt, error));
    return gt_mover_move(&character->state->mover, dt, physics, error);
}

gait_delta gait_character_delta(const gait_character *character) {
    return character ? character->delta : GT_DELTA_ZERO;
}

gait_status gait_character_inertialize(gait_character *character, double seconds,
                                       gait_error *error) {
    if (!character) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no character");
    if (!character->graph->inertializes)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the graph remembers no poses: set `inertialize` in its options");
    GT_TRY(gt_check_control(seconds, 0, "the transition's length", error));
    gt_character_inertialize(character, seconds);
    return GAIT_OK;
}

double gait_character_time(const gait_character *character, int node) {
    gt_node *found;
    if (gt_character_find(character, node, NULL, &found, NULL) != GAIT_OK) return 0;
    return found->kind->time ? found->kind->time(character, found) : 0;
}

gait_status gait_character_seek(gait_character *character, int node, double time,
                                gait_error *error) {
    gt_node *found;
    GT_TRY(gt_character_find(character, node, NULL, &found, error));
    if (!found->kind->seek)
        return GT_NODE_FAIL(error, found, GAIT_ERROR_ARGUMENT,
                            "a player or a distance node is needed here");
    GT_TRY(gt_check_control(time, -GT_MAX_CONTROL, "the time", error));
    found->kind->seek(character, found, time);
    character->state->steered = true;
    return GAIT_OK;
}

/* Posing after a tick: mix the pose, then adjust it. Nothing here changes the state block. */

static void mix_character_pose(gait_character *character, gait_pose *pose) {
    gait_mix *chosen = &character->mix;
    chosen->pin_root = character->state->pin_root;
    if (!character->graph->inertializes || !character->graph->skeleton) {
        gt_mix_pose(chosen, pose);
        return;
    }
    gt_played_mix played = gt_character_played(character, 0);
    gt_pose_inertia_mix((gt_pose_inertia *)(character->history + 1), character->graph->skeleton,
                        &character->state->inertia, &played, pose);
}

void gt_character_pose(gait_character *character, const gait_ground *ground, gait_pose *pose) {
    const gait_graph *graph = character->graph;
    mix_character_pose(character, pose);
    if (graph->pose_adjuster_count == 0) return;
    gt_posing posing = {character->state->clock - character->history->clock,
                        ground && ground->find ? ground : NULL};
    character->history->clock = character->state->clock;
    for (int i = 0; i < graph->pose_adjuster_count; i++) {
        const gt_node *node = graph->pose_adjusters[i];
        node->kind->adjust_pose(character, node, &posing, pose);
    }
}

gait_status gait_character_pose_on(gait_character *character, const gait_ground *ground,
                                   gait_pose *pose, gait_error *error) {
    if (!character || !pose) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no character, or no pose");
    const gait_graph *graph = character->graph;
    if (graph->skeleton && !gt_skeleton_same(graph->skeleton, pose->skeleton))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the pose is of another skeleton than the character's clips");
    gt_character_pose(character, ground, pose);
    return GAIT_OK;
}

gait_status gait_character_pose(gait_character *character, gait_pose *pose, gait_error *error) {
    return gait_character_pose_on(character, NULL, pose, error);
}

void gait_character_pin_root(gait_character *character, bool pin) {
    if (character) character->state->pin_root = pin;
}
