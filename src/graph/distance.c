/* The distance matching node. The host sets the distance for the end of the tick, so each substep
 * covers its own fraction of that distance. */
#include "motion/distance.h"
#include "core/sized.h"
#include "graph/fingerprint.h"
#include "graph/instance.h"
#include "graph/windows.h"

#include <gait/distance.h>

#include <float.h>
#include <string.h>

typedef struct gt_distance_node {
    gt_node node;
    gait_curve curve;
    gait_distance_options options;
    double nearest, furthest; /* The range of distances that it matches. */
    double flat;              /* The slope below which the curve counts as flat. */
    /* The root heights, before and after the marker, below which the character is crouching. The
     * actor does not crouch, so the pose keeps that part. Both are -INFINITY unless the node plays
     * a jump. */
    double standing[2];
    uint8_t axes[GT_AXES];
    gt_cues cues;
} gt_distance_node;

typedef struct gt_distance_state {
    gt_playhead playhead;
    double distance; /* In the curve's units; INFINITY: none. */
    bool started;    /* It has played, so it may no longer seek. */
    bool arrived;
    bool behind;       /* It is catching up after a flat stretch. */
    uint8_t unused[5]; /* Keeps the state free of padding. */
} gt_distance_state;

/* The playback rate for crossing a flat part of the curve and catching up afterwards. Any distance
 * beyond such a part would otherwise skip it in one tick. */
static const double FLAT_CATCH_UP_RATE = 3;

/* The most laps that a snapshot may leave for a loop's next tick, each of which has events. */
static const double MOST_SAVED_LAPS = 1e4;

static void distance_init(gait_character *character, const gt_node *node) {
    ((gt_distance_state *)gt_state_of(character, node))->distance = INFINITY;
}

/* Keeps the distance, so that the host may set it before or after activating the node. */
static void distance_enter(gait_character *character, const gt_node *node) {
    const gt_distance_node *self = (const gt_distance_node *)node;
    gt_distance_state *state = gt_state_of(character, node);
    state->playhead = (gt_playhead){.at = self->cues.timeline.from, .fresh = 1};
    state->started = false;
    state->arrived = false;
    state->behind = false;
}

static double distance_remaining(const gait_character *character, const gt_node *node) {
    const gt_timeline *timeline = &((const gt_distance_node *)node)->cues.timeline;
    const gt_distance_state *state = gt_state_of(character, node);
    return timeline->wrap == GAIT_WRAP_ONCE ? timeline->to - state->playhead.at : INFINITY;
}

static double distance_time(const gait_character *character, const gt_node *node) {
    return ((const gt_distance_state *)gt_state_of(character, node))->playhead.at;
}

static void distance_seek(gait_character *character, const gt_node *node, double time) {
    gt_distance_state *state = gt_state_of(character, node);
    distance_enter(character, node);
    state->playhead = gt_playhead_at(&((const gt_distance_node *)node)->cues, time);
    state->started = true;
}

static bool is_matching_distance(const gt_distance_node *self, const gt_distance_state *state) {
    return state->distance <= self->furthest && state->distance >= self->nearest && !state->arrived;
}

/* Whether more than `seconds` of the curve between two times are flat. */
static bool crosses_flat(const gt_distance_node *self, double from, double to, double seconds) {
    const double *times = self->curve.times;
    const double *distances = self->curve.distances;
    for (int key = gt_imax(gt_curve_key_after(&self->curve, from), 1);
         key < self->curve.count && times[key - 1] < to && seconds >= 0; key++)
        if (distances[key - 1] - distances[key] <= self->flat * (times[key] - times[key - 1]))
            seconds -= gt_min(times[key], to) - gt_max(times[key - 1], from);
    return seconds < 0;
}

/* Clamps the seconds that the clip would play to the node's rate limits. */
static double limit_play_seconds(const gt_distance_node *self, gt_distance_state *state,
                                 double seconds, double dt) {
    const gait_distance_options *options = &self->options;
    double at = state->playhead.at;
    double most = FLAT_CATCH_UP_RATE * dt;
    state->behind = fabs(seconds) > most &&
                    (state->behind ||
                     crosses_flat(self, gt_min(at, at + seconds), gt_max(at, at + seconds), most));
    if (state->behind) seconds = copysign(most, seconds);
    return gt_clamp(seconds, options->min_rate * dt, options->max_rate * dt);
}

/* The seconds to play in what is `left` of the tick. */
static double seconds_to_marker(const gt_distance_node *self, gt_distance_state *state,
                                double left) {
    const gait_distance_options *options = &self->options;
    double at = state->playhead.at;
    bool ends = options->approach == GAIT_APPROACH_TOWARDS && state->distance <= options->arrival;
    if (ends && (state->distance > 0 || at + left >= self->curve.marker)) {
        state->arrived = options->min_rate >= 0;
        return left;
    }
    double seconds =
        (ends ? self->curve.marker : gt_curve_time_near(&self->curve, state->distance, at + left)) -
        at;
    if (options->smoothing > 0) seconds *= 1 - gt_exp(-left / options->smoothing);
    if (ends) seconds = gt_max(seconds, left);
    return limit_play_seconds(self, state, seconds, left);
}

/* Each substep consumes its fraction of a loop's distance. */
static double seconds_round_loop(const gt_distance_node *self, gt_distance_state *state, double dt,
                                 double fraction) {
    double at = state->playhead.at;
    double distance = state->distance * fraction;
    state->distance -= distance;
    return limit_play_seconds(self, state, gait_curve_advance(&self->curve, at, distance) - at, dt);
}

/* Seeks a node that has not played yet to its distance, and returns the seconds to play. It starts
 * that much earlier, so that its first tick has a velocity and events. */
static double start_at_distance(const gt_distance_node *self, gt_distance_state *state, double dt) {
    const gt_timeline *timeline = &self->cues.timeline;
    double time =
        gt_clamp(gait_curve_time(&self->curve, state->distance), timeline->from, timeline->to);
    double first =
        self->options.approach == GAIT_APPROACH_AWAY ? self->curve.marker : timeline->from;
    state->playhead.at = gt_clamp(gt_max(time - dt, first), timeline->from, time);
    return time - state->playhead.at;
}

static double distance_seconds_to_play(const gt_tick *tick, const gt_distance_node *self,
                                       gt_distance_state *state, double rate) {
    double dt = fabs(tick->dt);
    double left = gt_max(fabs(tick->character->dt) - tick->start, dt);
    bool loops = self->options.approach == GAIT_APPROACH_LOOP;
    if (!is_matching_distance(self, state)) return tick->dt * rate;
    if (!state->started && !loops) return start_at_distance(self, state, dt);
    if (dt == 0) return 0;
    if (loops) return seconds_round_loop(self, state, dt, dt / left);
    return seconds_to_marker(self, state, left) * (dt / left);
}

static void distance_choose(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited) {
    const gt_distance_node *self = (const gt_distance_node *)node;
    gt_distance_state *state = gt_state_of(tick->character, node);
    double seconds = distance_seconds_to_play(tick, self, state, inherited->rate);
    if (tick->dt != 0) state->started = true;
    gt_step *step = gt_tick_play(tick, node, inherited, &self->cues, &state->playhead, seconds);
    if (!self->options.root_motion) step->root_weight = 0;
    memcpy(step->axes, self->axes, sizeof step->axes);
    double time = state->playhead.at;
    double standing = self->standing[time > self->curve.marker];
    if (standing > -INFINITY && gait_motion_at(&step->clip->path, time).y < standing)
        step->axes[GAIT_AXIS_Y] = GAIT_AXIS_KEEP;
}

static void distance_fingerprint(const gt_node *node, uint64_t *hash) {
    const gt_distance_node *self = (const gt_distance_node *)node;
    const gait_distance_options *options = &self->options;
    gt_hash_cues(hash, &self->cues);
    gt_hash_bytes(hash, self->curve.times, (size_t)self->curve.count * sizeof(double));
    gt_hash_bytes(hash, self->curve.distances, (size_t)self->curve.count * sizeof(double));
    gt_hash_bytes(hash, self->axes, sizeof self->axes);
    GT_HASH_NUMBERS(hash, self->curve.marker, self->curve.basis, self->nearest, self->furthest,
                    options->approach, options->arrival, options->smoothing, options->min_rate,
                    options->max_rate, options->root_motion);
}

static bool distance_state_is_valid(const gt_node *node, const char *bytes) {
    const gt_distance_node *self = (const gt_distance_node *)node;
    gt_distance_state state;
    memcpy(&state, bytes, sizeof state);
    if (!gt_playhead_is_valid(&self->cues, &state.playhead) || !gt_is_flag(&state.started) ||
        !gt_is_flag(&state.arrived) || !gt_is_flag(&state.behind) || isnan(state.distance))
        return false;
    return self->options.approach != GAIT_APPROACH_LOOP || !is_matching_distance(self, &state) ||
           fabs(state.distance) <= MOST_SAVED_LAPS * gt_curve_length(&self->curve);
}

static const gt_kind DISTANCE_KIND = {.name = "distance node",
                                      .fingerprint = distance_fingerprint,
                                      .state_is_valid = distance_state_is_valid,
                                      .init = distance_init,
                                      .enter = distance_enter,
                                      .remaining = distance_remaining,
                                      .time = distance_time,
                                      .seek = distance_seek,
                                      .choose = distance_choose};

/* A curve is flat where its slope is less than this fraction of its mean slope. */
static const double FLAT_SLOPE_FRACTION = 0.02;

/* In character heights. A root that strays further than the first from the extracted motion is
 * travelling in the pose, and a jump that ends more than the second lower has dropped off a
 * step. */
static const double MAX_IN_PLACE_SWAY = 0.15;
static const double STEP_DOWN = 0.05;

/* The seconds by which a marker may lie outside its clip, because key times were once floats. */
static const double MARKER_RANGE_SLACK = 1e-3;

GT_NO_TAIL_PADDING(gait_distance_options, root_motion);

static const gait_distance_options DISTANCE_DEFAULTS = {
    .max_rate = INFINITY, .limit = INFINITY, .axes = {GAIT_AUTO, GAIT_AUTO, GAIT_AUTO, GAIT_AUTO}};

void gait_distance_options_init(gait_distance_options *options, size_t size) {
    gt_sized_init(options, size, &DISTANCE_DEFAULTS, sizeof DISTANCE_DEFAULTS);
}

static gait_status check_distance_options(const gait_distance_options *options, gait_error *error) {
    if (!(options->min_rate <= options->max_rate && options->min_rate <= GT_MAX_CONTROL &&
          options->max_rate > 0))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "%g to %g is not a range of rates that lets a clip play", options->min_rate,
                       options->max_rate);
    GT_TRY(gt_check_control(options->smoothing, 0, "smoothing", error));
    GT_TRY(gt_check_control(options->arrival, 0, "the arrival", error));
    if (!(options->limit >= 0))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the limit is %g; it must be zero or more",
                       options->limit);
    for (int axis = 0; axis < GT_AXES; axis++)
        if (options->axes[axis] < GAIT_AUTO || options->axes[axis] > GAIT_AXIS_FORWARD)
            return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not an axis mode",
                           options->axes[axis]);
    if ((unsigned)options->approach <= GAIT_APPROACH_LOOP) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not an approach", (int)options->approach);
}

static bool travels_in_pose(const gait_clip *clip) {
    gt_vec first = {0, 0, 0};
    for (int i = 0; i < clip->path.count; i++) {
        gait_delta carried = gait_motion_at(gt_clip_motion(clip), clip->path.times[i]);
        gt_vec root =
            gt_vec_horizontal(gt_delta_offset(gait_delta_between(carried, clip->path.keys[i])));
        if (i == 0) first = root;
        if (gt_vec_distance(root, first) > MAX_IN_PLACE_SWAY * clip->skeleton->height) return true;
    }
    return false;
}

/* The actor already makes the movement that the curve measures, so it is removed from the pose. */
static void choose_distance_axes(gt_distance_node *self, const gait_clip *clip) {
    gait_basis basis = self->curve.basis;
    bool ground = basis == GAIT_BASIS_POSITION && travels_in_pose(clip);
    bool taken[GT_AXES] = {ground, basis == GAIT_BASIS_HEIGHT, ground,
                           basis == GAIT_BASIS_ROTATION};
    for (int axis = 0; axis < GT_AXES; axis++) {
        int usual = taken[axis] ? GAIT_AXIS_FORWARD : GAIT_AXIS_EXTRACTED;
        int asked = self->options.axes[axis];
        self->axes[axis] = (uint8_t)(asked == GAIT_AUTO ? usual : asked);
    }
    if (basis != GAIT_BASIS_HEIGHT || self->options.axes[GAIT_AXIS_Y] != GAIT_AUTO) return;
    self->standing[0] = 0;
    if (clip->path.keys[clip->path.count - 1].y > -STEP_DOWN * clip->skeleton->height)
        self->standing[1] = 0;
}

static void choose_distance_range(gt_distance_node *self) {
    const gait_curve *curve = &self->curve;
    gait_approach approach = self->options.approach;
    double length = gt_curve_length(curve);
    double limit = gt_min(self->options.limit, DBL_MAX);
    self->furthest = limit;
    self->nearest = -limit;
    if (approach != GAIT_APPROACH_LOOP) self->furthest = gt_min(limit, curve->distances[0]);
    if (approach == GAIT_APPROACH_AWAY || approach == GAIT_APPROACH_BOTH)
        self->nearest = gt_max(-limit, curve->distances[curve->count - 1]);
    if (length > 0)
        self->flat =
            FLAT_SLOPE_FRACTION * length / (curve->times[curve->count - 1] - curve->times[0]);
    else
        self->furthest = -INFINITY;
}

gait_status gait_graph_add_distance(gait_graph *graph, const gait_clip *clip,
                                    const gait_curve *curve, const gait_distance_options *options,
                                    int *node, gait_error *error) {
    gait_distance_options chosen = DISTANCE_DEFAULTS;
    GT_TRY(gt_sized_read(&chosen, sizeof chosen, options, "gait_distance_options", error));
    GT_TRY(check_distance_options(&chosen, error));
    if (!curve) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a distance node needs a curve");
    if (clip && (curve->marker < clip->from - MARKER_RANGE_SLACK ||
                 curve->marker > clip->to + MARKER_RANGE_SLACK))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the curve's marker, at %g s, is outside clip \"%s\", from %g to %g s",
                       curve->marker, clip->names, clip->from, clip->to);
    gt_node *made;
    GT_TRY(gt_node_make(graph, &DISTANCE_KIND, sizeof(gt_distance_node), &made, error));
    gt_distance_node *self = (gt_distance_node *)made;
    self->curve = *curve;
    self->options = chosen;
    self->standing[0] = -INFINITY;
    self->standing[1] = -INFINITY;
    choose_distance_range(self);
    if (clip) choose_distance_axes(self, clip);
    gt_timeline timeline = {
        clip ? clip->from : curve->times[0], clip ? clip->to : curve->times[curve->count - 1],
        chosen.approach == GAIT_APPROACH_LOOP ? GAIT_WRAP_LOOP : GAIT_WRAP_ONCE};
    GT_TRY(gt_cues_make(&graph->arena, clip, timeline, NULL, 0, &self->cues, error));
    GT_TRY(gt_windows_register(graph, made, &self->cues, error));
    made->state_size = sizeof(gt_distance_state);
    made->plays_additive = clip && clip->additive;
    made->plays_plain = clip && !clip->additive;
    return gt_graph_add(graph, made, clip ? clip->skeleton : NULL, node, error);
}

gait_status gait_character_set_distance(gait_character *character, int node, double distance,
                                        gait_error *error) {
    gt_node *found;
    GT_TRY(gt_character_find(character, node, &DISTANCE_KIND, &found, error));
    if (isnan(distance))
        return GT_NODE_FAIL(error, found, GAIT_ERROR_ARGUMENT, "the distance is not a number");
    const gt_distance_node *self = (const gt_distance_node *)found;
    if (self->curve.basis != GAIT_BASIS_ROTATION)
        distance /= fabs(gt_mover_factor(&character->state->mover));
    if (self->options.approach == GAIT_APPROACH_AWAY) distance = -fabs(distance);
    if (self->options.approach == GAIT_APPROACH_TOWARDS) distance = gt_max(distance, 0);
    ((gt_distance_state *)gt_state_of(character, found))->distance = distance;
    return GAIT_OK;
}

gait_status gait_character_seek_marker(gait_character *character, int node, double seconds,
                                       gait_error *error) {
    gt_node *found;
    GT_TRY(gt_character_find(character, node, &DISTANCE_KIND, &found, error));
    GT_TRY(gt_check_control(seconds, -GT_MAX_CONTROL, "the time to the marker", error));
    const gt_distance_node *self = (const gt_distance_node *)found;
    double time = gt_cues_fold(&self->cues, self->curve.marker - seconds).time;
    *(gt_distance_state *)gt_state_of(character, found) = (gt_distance_state){
        .playhead = {.at = time, .fresh = 1}, .distance = INFINITY, .started = true};
    return GAIT_OK;
}
