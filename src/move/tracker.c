/* The tracker detects which action an actor is in (start, stop, plant, pivot, turn or jump), and
 * keeps that action's marker and distance up to date. */
#include "core/checks.h"
#include "core/memory.h"
#include "core/sized.h"
#include "move/movement.h"

#include <gait/tracker.h>

/* The tracker's mutable state, which is its snapshot. It starts as zeros. */
typedef struct tracker_state {
    gait_situation now;
    gt_vec position, facing; /* The actor's values at the last update. */
    gt_vec intent;           /* The direction of the input as the action began. */
    gt_vec asked_direction;
    double stride; /* The distance covered in the last update, in the action's measure. */
    gait_action asked;
    /* An action that a trigger cancelled, not to be detected again at once. */
    gait_action dismissed;
    bool is_requested, has_past;
    bool was_steered, was_still;
    bool passed;       /* Whether the actor has passed the marker. */
    bool manual;       /* A trigger began the action, so its direction is fixed. */
    uint8_t unused[2]; /* Keeps the state free of padding. */
} tracker_state;

struct gait_tracker {
    tracker_state state;
    gait_tracker_options options;
    gait_allocator allocator;
};

/* The actor as one update observes it. Directions are horizontal, and unit or zero. */
typedef struct actor_observation {
    gt_moving moving;
    gt_vec heading, input, facing, aim;
    double speed;
    bool steered, still;
} actor_observation;

/* The yaw per update above which an actor is turning, in radians. It exceeds float rounding. */
#define TRACKER_MIN_YAW 1e-5

/* Returns the signed angle between two directions, right-handed about `up`, or 0 if either is
 * zero. */
static inline double observed_angle(const actor_observation *seen, gt_vec from, gt_vec to) {
    double sine = gt_vec_dot(gt_vec_cross(from, to), seen->moving.model.up);
    double cosine = gt_vec_dot(from, to);
    return sine == 0 && cosine == 0 ? 0 : gt_atan2(sine, cosine);
}

/* Tracking an action's marker and distance. A marker ahead is predicted again in every update. Once
 * passed it is fixed, and distance accumulates from there. */

static void predict_marker(gait_situation *now, const actor_observation *seen, gt_goal goal) {
    gait_forecast ahead = {seen->moving.body.position, INFINITY, INFINITY};
    (void)gt_predict(&seen->moving, goal, &ahead);
    now->marker = ahead.position;
    now->distance = ahead.distance;
    now->seconds = ahead.seconds;
}

/* Handles the actor having reversed, `beyond` past the marker. If that exceeds the length of either
 * of its last two steps, a wall or a ceiling stopped it early, and the marker moves to the
 * actor. */
static void pass_marker(tracker_state *state, const actor_observation *seen, double beyond,
                        double moved) {
    gait_situation *now = &state->now;
    if (now->began || beyond > gt_max(moved, state->stride)) {
        now->marker = seen->moving.body.position;
        beyond = 0;
    }
    now->distance = 0 - beyond;
    now->seconds = 0;
    state->passed = true;
}

static void track_start(tracker_state *state, const actor_observation *seen, double moved) {
    gait_situation *now = &state->now;
    state->passed = true;
    if (!now->began) {
        now->distance -= moved;
    } else if (state->was_still || !seen->steered) {
        now->marker = state->position;
        now->distance = 0 - moved;
    } else {
        predict_marker(now, seen, GT_GOAL_START);
        now->seconds = 0;
    }
}

static void track_stop(gait_situation *now, const actor_observation *seen) {
    predict_marker(now, seen, GT_GOAL_STOP);
    now->arrived = seen->still;
    if (now->arrived) {
        now->distance = 0;
        now->seconds = 0;
    }
}

static void track_plant(tracker_state *state, const actor_observation *seen, double moved) {
    gait_situation *now = &state->now;
    gt_vec off = gt_vec_sub(seen->moving.body.position, now->marker);
    if (state->passed)
        now->distance -= moved;
    else if (gt_vec_dot(seen->heading, seen->input) < 0)
        predict_marker(now, seen, GT_GOAL_PLANT);
    else
        pass_marker(state, seen, gt_vec_length(gt_horizontal(&seen->moving.model, off)), moved);
}

static void track_jump(tracker_state *state, const actor_observation *seen, double moved) {
    gait_situation *now = &state->now;
    const gait_body *body = &seen->moving.body;
    gt_vec up = seen->moving.model.up;
    if (state->passed)
        now->distance -= moved;
    else if (gt_vec_dot(body->velocity, up) > 0 && !body->grounded)
        predict_marker(now, seen, GT_GOAL_APEX);
    else
        pass_marker(state, seen, fabs(gt_vec_dot(gt_vec_sub(now->marker, body->position), up)),
                    moved);
    gait_forecast landing = {body->position, 0, body->grounded ? 0 : INFINITY};
    if (!body->grounded) (void)gt_predict(&seen->moving, GT_GOAL_LANDING, &landing);
    now->landing = landing.position;
    now->landing_seconds = landing.seconds;
    now->arrived = body->grounded;
}

static void track_turn(gait_tracker *tracker, const actor_observation *seen, double turned) {
    tracker_state *state = &tracker->state;
    gait_situation *now = &state->now;
    now->marker = seen->moving.body.position;
    if (state->passed) {
        now->distance = 0 - now->covered;
        now->arrived = turned <= TRACKER_MIN_YAW && now->covered > TRACKER_MIN_YAW;
        return;
    }
    gt_vec goal = now->action == GAIT_ACTION_PIVOT ? seen->input : seen->aim;
    if (!state->manual && gt_vec_length(goal) > 0) now->direction = goal;
    double left = observed_angle(seen, seen->facing, now->direction);
    bool overshot = !now->began && left * now->angle < 0 && fabs(left) <= turned;
    now->arrived = overshot || fabs(left) <= tracker->options.faced_angle;
    now->distance = now->arrived ? 0 : fabs(left);
}

static void track_action(gait_tracker *tracker, const actor_observation *seen) {
    tracker_state *state = &tracker->state;
    gait_situation *now = &state->now;
    if (now->action == GAIT_ACTION_NONE) return;
    const gait_movement *model = &seen->moving.model;
    gt_vec step = gt_vec_sub(seen->moving.body.position, state->position);
    bool turns = now->action == GAIT_ACTION_PIVOT || now->action == GAIT_ACTION_TURN;
    double moved = turns ? fabs(observed_angle(seen, state->facing, seen->facing))
                   : now->action == GAIT_ACTION_JUMP ? fabs(gt_vec_dot(step, model->up))
                                                     : gt_vec_length(gt_horizontal(model, step));
    now->covered += moved;
    if (!turns) now->direction = seen->input;
    if (turns) track_turn(tracker, seen, moved);
    if (now->action == GAIT_ACTION_START) track_start(state, seen, moved);
    if (now->action == GAIT_ACTION_STOP) track_stop(now, seen);
    if (now->action == GAIT_ACTION_PLANT) track_plant(state, seen, moved);
    if (now->action == GAIT_ACTION_JUMP) track_jump(state, seen, moved);
    now->angle = observed_angle(seen, seen->facing, now->direction);
    state->stride = moved;
}

GT_NO_TAIL_PADDING(gait_tracker_options, unused);
GT_NO_TAIL_PADDING(gait_situation, cancelled);

static const gait_tracker_options TRACKER_DEFAULTS = {.still_speed = 0.01,
                                                      .plant_speed = 0.25,
                                                      .plant_angle = 130 * GT_DEGREE,
                                                      .turn_angle = 45 * GT_DEGREE,
                                                      .cancel_angle = 45 * GT_DEGREE,
                                                      .faced_angle = 0.5 * GT_DEGREE,
                                                      .automatic = UINT32_MAX};

static const gait_situation NO_SITUATION = {.distance = INFINITY};

void gait_tracker_options_init(gait_tracker_options *options, size_t size) {
    gt_sized_init(options, size, &TRACKER_DEFAULTS, sizeof TRACKER_DEFAULTS);
}

void gait_situation_init(gait_situation *situation, size_t size) {
    gt_sized_init(situation, size, &NO_SITUATION, sizeof NO_SITUATION);
}

gait_status gait_tracker_create(const gait_tracker_options *options,
                                const gait_allocator *allocator, gait_tracker **tracker,
                                gait_error *error) {
    if (!tracker) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no output pointer for the tracker");
    *tracker = NULL;
    gait_tracker_options o = TRACKER_DEFAULTS;
    GT_TRY(gt_sized_read(&o, sizeof o, options, "gait_tracker_options", error));
    if (!(o.still_speed >= 0 && o.plant_speed >= 0 && o.plant_angle >= 0 && o.turn_angle >= 0 &&
          o.cancel_angle >= 0 && o.faced_angle >= 0))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "a tracker's speeds and angles must be zero or more");
    *tracker = gt_alloc(allocator, 1, sizeof **tracker);
    if (!*tracker) return GT_NO_MEMORY(error);
    (*tracker)->options = o;
    (*tracker)->allocator = gt_allocator(allocator);
    return GAIT_OK;
}

void gait_tracker_destroy(gait_tracker *tracker) {
    if (tracker) gt_free(&tracker->allocator, tracker);
}

const void *gait_tracker_block(const gait_tracker *tracker, size_t *size) {
    if (size) *size = tracker ? sizeof(tracker_state) : 0;
    return tracker ? &tracker->state : NULL;
}

static bool is_tracker_action(gait_action action) {
    return (unsigned)action <= GAIT_ACTION_JUMP;
}

/* A marker that is never reached is infinitely far, in distance and in time. */
static bool situation_is_valid(const gait_situation *now) {
    return is_tracker_action(now->action) && gt_vec_finite(now->marker) &&
           gt_vec_finite(now->landing) && gt_vec_is_moderate(now->direction) &&
           !isnan(now->distance) && isfinite(now->covered) && isfinite(now->angle) &&
           !isnan(now->seconds) && !isnan(now->landing_seconds);
}

static bool tracker_state_is_valid(const tracker_state *state) {
    return situation_is_valid(&state->now) && is_tracker_action(state->asked) &&
           is_tracker_action(state->dismissed) && gt_vec_is_moderate(state->position) &&
           gt_vec_is_moderate(state->facing) && gt_vec_is_moderate(state->intent) &&
           gt_vec_is_moderate(state->asked_direction) && gt_is_moderate(state->stride) &&
           gt_is_flag(&state->is_requested) && gt_is_flag(&state->has_past) &&
           gt_is_flag(&state->was_steered) && gt_is_flag(&state->was_still) &&
           gt_is_flag(&state->passed) && gt_is_flag(&state->manual);
}

gait_status gait_tracker_restore(gait_tracker *tracker, const void *snapshot, size_t size,
                                 gait_error *error) {
    if (!tracker || !snapshot || size != sizeof tracker->state)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "a tracker and a snapshot of %zu bytes are needed", sizeof tracker->state);
    tracker_state saved;
    memcpy(&saved, snapshot, size);
    if (!tracker_state_is_valid(&saved))
        return GT_FAIL(error, GAIT_ERROR_DATA,
                       "the tracker's snapshot is damaged: a value is out of range");
    tracker->state = saved;
    return GAIT_OK;
}

gait_status gait_tracker_trigger(gait_tracker *tracker, gait_action action, gait_dvec3 direction,
                                 gait_error *error) {
    if (!tracker) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no tracker");
    if ((unsigned)action > GAIT_ACTION_JUMP || !isfinite(gt_vec_length(direction)))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "a trigger needs an action and a finite direction");
    tracker->state.asked = action;
    tracker->state.asked_direction = direction;
    tracker->state.is_requested = true;
    return GAIT_OK;
}

static void observe_actor(const gait_tracker *tracker, actor_observation *seen) {
    const gait_movement *model = &seen->moving.model;
    const gait_body *body = &seen->moving.body;
    gt_vec velocity = gt_horizontal(model, body->velocity);
    seen->speed = gt_vec_length(velocity);
    seen->heading = gt_vec_unit(velocity);
    seen->input = gt_vec_unit(gt_horizontal(model, body->acceleration));
    seen->facing = gt_vec_unit(gt_horizontal(model, body->facing));
    seen->aim = gt_vec_unit(gt_horizontal(model, body->aim));
    seen->steered = gt_vec_length(seen->input) > 0;
    seen->still = seen->speed <= tracker->options.still_speed * model->max_speed;
}

static bool differ_by_angle(const actor_observation *seen, gt_vec a, gt_vec b, double angle) {
    return fabs(observed_angle(seen, a, b)) > angle;
}

static bool action_is_automatic(const gait_tracker *tracker, gait_action action) {
    return (tracker->options.automatic >> action & 1) != 0;
}

static bool is_planting(const gait_tracker *tracker, const actor_observation *seen) {
    return action_is_automatic(tracker, GAIT_ACTION_PLANT) &&
           seen->speed > tracker->options.plant_speed * seen->moving.model.max_speed &&
           differ_by_angle(seen, seen->heading, seen->input, tracker->options.plant_angle);
}

/* Returns the action that the actor's state calls for, assuming that none is in progress. */
static gait_action detect_action(const gait_tracker *tracker, const actor_observation *seen) {
    const gait_tracker_options *o = &tracker->options;
    const tracker_state *state = &tracker->state;
    if (!seen->moving.body.grounded) return GAIT_ACTION_JUMP;
    if (is_planting(tracker, seen)) return GAIT_ACTION_PLANT;
    if (seen->steered) {
        if (state->was_steered) return GAIT_ACTION_NONE;
        bool pivots = action_is_automatic(tracker, GAIT_ACTION_PIVOT) &&
                      seen->speed <= o->plant_speed * seen->moving.model.max_speed &&
                      differ_by_angle(seen, seen->facing, seen->input, o->turn_angle);
        return pivots ? GAIT_ACTION_PIVOT : GAIT_ACTION_START;
    }
    if (!seen->still) return GAIT_ACTION_STOP;
    bool turns = gt_vec_length(seen->aim) > 0
                     ? differ_by_angle(seen, seen->facing, seen->aim, o->turn_angle)
                     : differ_by_angle(seen, state->facing, seen->facing, TRACKER_MIN_YAW);
    return turns ? GAIT_ACTION_TURN : GAIT_ACTION_NONE;
}

/* Whether the input still calls for the action in progress. */
static bool action_is_still_wanted(const gait_tracker *tracker, const actor_observation *seen) {
    const tracker_state *state = &tracker->state;
    gait_action action = state->now.action;
    bool kept = seen->steered &&
                !differ_by_angle(seen, state->intent, seen->input, tracker->options.cancel_angle);
    if (action == GAIT_ACTION_JUMP) return true;
    if (!seen->moving.body.grounded) return false;
    if (action == GAIT_ACTION_STOP) return !seen->steered;
    if (action == GAIT_ACTION_TURN) return !seen->steered && (seen->still || state->manual);
    if (action == GAIT_ACTION_START && gt_vec_length(state->intent) == 0) return !seen->still;
    return kept || (action == GAIT_ACTION_PIVOT && state->manual);
}

static void begin_action(gait_tracker *tracker, const actor_observation *seen, gait_action action) {
    tracker_state *state = &tracker->state;
    state->now.action = action;
    state->now.began = action != GAIT_ACTION_NONE;
    state->intent = seen->input;
    state->manual = state->is_requested;
    state->passed = false;
    if (action != GAIT_ACTION_PIVOT && action != GAIT_ACTION_TURN) return;
    gt_vec goal = state->manual ? gt_horizontal(&seen->moving.model, state->asked_direction)
                  : action == GAIT_ACTION_PIVOT ? seen->input
                                                : seen->aim;
    state->passed = gt_vec_length(goal) == 0;
    state->now.direction = state->passed ? state->facing : gt_vec_unit(goal);
}

static void update_action(gait_tracker *tracker, const actor_observation *seen) {
    tracker_state *state = &tracker->state;
    bool on = state->now.action != GAIT_ACTION_NONE && !state->now.arrived;
    state->now.began = 0;
    state->now.cancelled = 0;
    if (on && !state->is_requested && action_is_still_wanted(tracker, seen)) return;
    state->now = NO_SITUATION;
    state->now.cancelled = on && !state->passed;
    gait_action action = detect_action(tracker, seen);
    if (state->is_requested) state->dismissed = action;
    if (action != state->dismissed) state->dismissed = GAIT_ACTION_NONE;
    if (action == state->dismissed || !action_is_automatic(tracker, action))
        action = GAIT_ACTION_NONE;
    begin_action(tracker, seen, state->is_requested ? state->asked : action);
}

gait_status gait_tracker_update(gait_tracker *tracker, const gait_movement *movement,
                                const gait_body *body, gait_situation *situation,
                                gait_error *error) {
    if (!tracker || !situation)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "no tracker, or no output pointer for the situation");
    gait_situation initialised;
    actor_observation seen;
    GT_TRY(gt_sized_read(&initialised, sizeof initialised, situation, "gait_situation", error));
    GT_TRY(gt_moving_read(movement, body, &seen.moving, error));
    observe_actor(tracker, &seen);
    tracker_state *state = &tracker->state;
    if (!state->has_past) {
        state->position = body->position;
        state->facing = seen.facing;
    }
    update_action(tracker, &seen);
    track_action(tracker, &seen);
    state->position = body->position;
    state->facing = seen.facing;
    state->was_steered = seen.steered;
    state->was_still = seen.still;
    state->has_past = true;
    state->is_requested = false;
    gt_sized_write(situation, &state->now, sizeof state->now);
    return GAIT_OK;
}
