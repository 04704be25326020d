/* The tick: choose, mix the root, adjust it, move. It is cut into pieces wherever a weight starts
 * or stops changing, so that the path does not depend on the rate of ticks. */
#include "graph/instance.h"

/* The longest tick, in seconds: with the highest speed, a double still counts its laps. */
static const double LONGEST_TICK = 24 * 60 * 60;

/* Seconds of a fade in one piece: a tick at 30 Hz. Within it, nested weights are nearly linear. */
static const double LONGEST_FADE = 0.034;

/* No piece is cut shorter than this many seconds, which is what rounding leaves of a fade. */
static const double SLIVER = 2 * GT_MEASURABLE;

/* These bound the time that a hitch of any length costs. */
enum { MOST_FADE_PIECES = 256, MOST_PIECES = 2048 };

/* The root motion of the piece that was just chosen. */
static inline gait_delta mix_root(gait_character *character, double dt, double start) {
    if (!character->graph->inertializes) return gait_mix_root(&character->mix);
    gt_played played = gt_character_played(character, start + fabs(dt));
    return gt_inertia_root(&character->state->inertia, &played, dt < 0);
}

/* The length of the next piece, of the `left` seconds of a tick that began `start` ago. */
static double next_piece(gait_character *character, double start, double left) {
    gt_state *state = character->state;
    const gt_node *root = character->graph->root;
    double smoothing = gt_inertia_left(&state->inertia, state->clock + start);
    gt_horizon horizon = {smoothing > 0 ? smoothing : INFINITY, smoothing > 0};
    if (root->kind->look_ahead) root->kind->look_ahead(character, root, &horizon);
    state->steered = horizon.seconds < INFINITY;
    double seconds = gt_min(left, horizon.seconds);
    if (horizon.fading && seconds > LONGEST_FADE) {
        double even = seconds / ceil(seconds / LONGEST_FADE);
        seconds = gt_min(seconds, gt_max(even, (start + seconds) / MOST_FADE_PIECES));
    }
    seconds = gt_max(seconds, SLIVER);
    return left - seconds < SLIVER ? left : seconds;
}

static gait_delta play_in_pieces(gait_character *character, double dt) {
    gait_delta delta = GT_DELTA_ZERO;
    double start = 0;
    for (int count = 1;; count++) {
        double left = fabs(dt) - start;
        double seconds = count < MOST_PIECES ? next_piece(character, start, left) : left;
        gt_graph_choose(character, copysign(seconds, dt), start);
        gait_delta piece = mix_root(character, copysign(seconds, dt), start);
        delta = count == 1 ? piece : gait_delta_then(delta, piece);
        if (seconds == left) return delta;
        start += seconds;
    }
}

static inline void animate(gait_character *character, double dt) {
    const gait_graph *graph = character->graph;
    gt_state *state = character->state;
    character->span_count = 0;
    character->polling = false;
    character->dt = dt;
    if (state->steered) {
        character->delta = play_in_pieces(character, dt);
    } else {
        if (character->settled)
            gt_graph_coast(character, dt);
        else
            gt_graph_choose(character, dt, 0);
        character->delta = mix_root(character, dt, 0);
    }
    state->clock += fabs(dt);
    for (int i = 0; i < graph->root_adjuster_count; i++) {
        const gt_node *node = graph->root_adjusters[i];
        node->kind->adjust_root(character, node, dt, &character->delta);
    }
    gt_mover_feed(&state->mover, &character->delta, dt);
    character->mode_unpolled = state->mover.announced != state->mover.active;
}

gait_status gait_character_animate(gait_character *character, double dt, gait_error *error) {
    if (!character) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no character");
    if (!(fabs(dt) <= LONGEST_TICK))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "dt is %g; it must be finite, and at most a day",
                       dt);
    animate(character, dt);
    return GAIT_OK;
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
