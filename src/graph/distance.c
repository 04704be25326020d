/* How the distance node's time moves. The distance is that of the tick's end, so each piece of a
 * tick goes its share of the way there. */
#include "graph/distance.h"

#include "graph/fingerprint.h"

#include <string.h>

/* The rate at which a flat stretch is played through, and the time lost there made up. Any distance
 * beyond such a stretch would otherwise skip it in one tick. */
static const double HURRY = 3;

/* The most laps that a snapshot may leave for a loop's next tick, each of which has events. */
static const double MOST_SAVED_LAPS = 1e4;

static void init(gait_character *character, const gt_node *node) {
    ((gt_distance_state *)gt_state_of(character, node))->distance = INFINITY;
}

/* The distance stays, so that it may be set before the node is turned to or after. */
static void enter(gait_character *character, const gt_node *node) {
    const gt_distance_node *of = (const gt_distance_node *)node;
    gt_distance_state *state = gt_state_of(character, node);
    state->playhead = (gt_playhead){.at = of->cues.timeline.from, .fresh = 1};
    state->started = state->arrived = state->behind = false;
}

static double remaining(const gait_character *character, const gt_node *node) {
    const gt_timeline *line = &((const gt_distance_node *)node)->cues.timeline;
    const gt_distance_state *state = gt_state_of(character, node);
    return line->wrap == GAIT_WRAP_ONCE ? line->to - state->playhead.at : INFINITY;
}

static double time_of(const gait_character *character, const gt_node *node) {
    return ((const gt_distance_state *)gt_state_of(character, node))->playhead.at;
}

static void seek(gait_character *character, const gt_node *node, double time) {
    gt_distance_state *state = gt_state_of(character, node);
    enter(character, node);
    state->playhead = gt_playhead_at(&((const gt_distance_node *)node)->cues, time);
    state->started = true;
}

static bool is_matching(const gt_distance_node *of, const gt_distance_state *state) {
    return state->distance <= of->furthest && state->distance >= of->nearest && !state->arrived;
}

/* Whether more than `seconds` of the curve between two times are flat. */
static bool crosses_flat(const gt_distance_node *of, double from, double to, double seconds) {
    const double *times = of->curve.times, *distances = of->curve.distances;
    for (int key = gt_imax(gt_curve_key_after(&of->curve, from), 1);
         key < of->curve.count && times[key - 1] < to && seconds >= 0; key++)
        if (distances[key - 1] - distances[key] <= of->flat * (times[key] - times[key - 1]))
            seconds -= gt_min(times[key], to) - gt_max(times[key - 1], from);
    return seconds < 0;
}

/* Holds the seconds that the clip would play within the node's rates. */
static double limited(const gt_distance_node *of, gt_distance_state *state, double seconds,
                      double dt) {
    const gait_distance_options *options = &of->options;
    double at = state->playhead.at, most = HURRY * dt;
    state->behind = fabs(seconds) > most &&
                    (state->behind ||
                     crosses_flat(of, gt_min(at, at + seconds), gt_max(at, at + seconds), most));
    if (state->behind) seconds = copysign(most, seconds);
    return gt_clamp(seconds, options->min_rate * dt, options->max_rate * dt);
}

/* The seconds to play in what is `left` of the tick. */
static double seconds_to_marker(const gt_distance_node *of, gt_distance_state *state, double left) {
    const gait_distance_options *options = &of->options;
    double at = state->playhead.at;
    bool ends = options->approach == GAIT_APPROACH_TOWARDS && state->distance <= options->arrival;
    if (ends && (state->distance > 0 || at + left >= of->curve.marker)) {
        state->arrived = options->min_rate >= 0;
        return left;
    }
    double seconds =
        (ends ? of->curve.marker : gt_curve_time_near(&of->curve, state->distance, at + left)) - at;
    if (options->smoothing > 0) seconds *= 1 - gt_exp(-left / options->smoothing);
    if (ends) seconds = gt_max(seconds, left);
    return limited(of, state, seconds, left);
}

/* Each piece of a tick uses up its share of a loop's distance. */
static double seconds_round_loop(const gt_distance_node *of, gt_distance_state *state, double dt,
                                 double share) {
    double at = state->playhead.at, way = state->distance * share;
    state->distance -= way;
    return limited(of, state, gait_curve_advance(&of->curve, at, way) - at, dt);
}

/* Puts a node that has not yet played where its distance says, and returns the seconds to play: it
 * starts that much earlier, so that its first tick has a velocity and events. */
static double jump_in(const gt_distance_node *of, gt_distance_state *state, double dt) {
    const gt_timeline *line = &of->cues.timeline;
    double time = gt_clamp(gait_curve_time(&of->curve, state->distance), line->from, line->to);
    double first = of->options.approach == GAIT_APPROACH_AWAY ? of->curve.marker : line->from;
    state->playhead.at = gt_clamp(gt_max(time - dt, first), line->from, time);
    return time - state->playhead.at;
}

static double seconds_to_play(const gt_tick *tick, const gt_distance_node *of,
                              gt_distance_state *state, double rate) {
    double dt = fabs(tick->dt), left = gt_max(fabs(tick->character->dt) - tick->start, dt);
    bool loops = of->options.approach == GAIT_APPROACH_LOOP;
    if (!is_matching(of, state)) return tick->dt * rate;
    if (!state->started && !loops) return jump_in(of, state, dt);
    if (dt == 0) return 0;
    if (loops) return seconds_round_loop(of, state, dt, dt / left);
    return seconds_to_marker(of, state, left) * (dt / left);
}

static void choose(gt_tick *tick, const gt_node *node, const gt_inheritance *share) {
    const gt_distance_node *of = (const gt_distance_node *)node;
    gt_distance_state *state = gt_state_of(tick->character, node);
    double seconds = seconds_to_play(tick, of, state, share->rate);
    if (tick->dt != 0) state->started = true;
    gt_step *step = gt_tick_play(tick, node, share, &of->cues, &state->playhead, seconds);
    if (!of->options.root_motion) step->root_weight = 0;
    memcpy(step->axes, of->axes, sizeof step->axes);
    double time = state->playhead.at, standing = of->standing[time > of->curve.marker];
    if (standing > -INFINITY && gait_motion_at(&step->clip->path, time).y < standing)
        step->axes[GAIT_AXIS_Y] = GAIT_AXIS_KEEP;
}

static void fingerprint(const gt_node *node, uint64_t *hash) {
    const gt_distance_node *of = (const gt_distance_node *)node;
    const gait_distance_options *options = &of->options;
    gt_hash_cues(hash, &of->cues);
    gt_hash_bytes(hash, of->curve.times, (size_t)of->curve.count * sizeof(double));
    gt_hash_bytes(hash, of->curve.distances, (size_t)of->curve.count * sizeof(double));
    gt_hash_bytes(hash, of->axes, sizeof of->axes);
    GT_HASH_NUMBERS(hash, of->curve.marker, of->curve.basis, of->nearest, of->furthest,
                    options->approach, options->arrival, options->smoothing, options->min_rate,
                    options->max_rate, options->root_motion);
}

static bool state_is_valid(const gt_node *node, const char *bytes) {
    const gt_distance_node *of = (const gt_distance_node *)node;
    gt_distance_state state;
    memcpy(&state, bytes, sizeof state);
    if (!gt_playhead_is_valid(&of->cues, &state.playhead) || !gt_is_flag(&state.started) ||
        !gt_is_flag(&state.arrived) || !gt_is_flag(&state.behind) || isnan(state.distance))
        return false;
    return of->options.approach != GAIT_APPROACH_LOOP || !is_matching(of, &state) ||
           fabs(state.distance) <= MOST_SAVED_LAPS * gt_curve_length(&of->curve);
}

const gt_kind gt_distance_kind = {.name = "distance node",
                                  .fingerprint = fingerprint,
                                  .state_is_valid = state_is_valid,
                                  .init = init,
                                  .enter = enter,
                                  .remaining = remaining,
                                  .time = time_of,
                                  .seek = seek,
                                  .choose = choose};
