/* Which action an actor is in: when each begins, and what ends it. */
#include "move/tracker.h"

#include "core/memory.h"
#include "core/sized.h"
#include "move/ranges.h"

GT_NO_TAIL_PADDING(gait_tracker_options, unused);
GT_NO_TAIL_PADDING(gait_situation, cancelled);

static const gait_tracker_options DEFAULTS = {.still_speed = 0.01,
                                              .plant_speed = 0.25,
                                              .plant_angle = 130 * GT_DEGREE,
                                              .turn_angle = 45 * GT_DEGREE,
                                              .cancel_angle = 45 * GT_DEGREE,
                                              .faced_angle = 0.5 * GT_DEGREE,
                                              .automatic = UINT32_MAX};

static const gait_situation NOTHING = {.distance = INFINITY};

void gait_tracker_options_init(gait_tracker_options *options, size_t size) {
    gt_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

void gait_situation_init(gait_situation *situation, size_t size) {
    gt_sized_init(situation, size, &NOTHING, sizeof NOTHING);
}

gait_status gait_tracker_create(const gait_tracker_options *options,
                                const gait_allocator *allocator, gait_tracker **tracker,
                                gait_error *error) {
    if (!tracker) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no place for the tracker");
    *tracker = NULL;
    gait_tracker_options o = DEFAULTS;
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

size_t gait_tracker_size(void) {
    return sizeof(gt_tracked);
}

static bool is_action(gait_action action) {
    return (unsigned)action <= GAIT_ACTION_JUMP;
}

/* A marker that is never reached is infinitely far, in distance and in time. */
static bool situation_is_valid(const gait_situation *now) {
    return is_action(now->action) && gt_vec_finite(now->marker) && gt_vec_finite(now->landing) &&
           gt_vec_is_moderate(now->direction) && !isnan(now->distance) && isfinite(now->covered) &&
           isfinite(now->angle) && !isnan(now->seconds) && !isnan(now->landing_seconds);
}

static bool state_is_valid(const gt_tracked *state) {
    return situation_is_valid(&state->now) && is_action(state->asked) &&
           is_action(state->dismissed) && gt_vec_is_moderate(state->position) &&
           gt_vec_is_moderate(state->facing) && gt_vec_is_moderate(state->intent) &&
           gt_vec_is_moderate(state->asked_direction) && gt_is_moderate(state->stride) &&
           gt_is_flag(&state->is_asked) && gt_is_flag(&state->has_past) &&
           gt_is_flag(&state->was_steered) && gt_is_flag(&state->was_still) &&
           gt_is_flag(&state->passed) && gt_is_flag(&state->manual);
}

gait_status gait_tracker_restore(gait_tracker *tracker, const void *snapshot, size_t size,
                                 gait_error *error) {
    if (!tracker || !snapshot || size != sizeof tracker->state)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "a tracker and a snapshot of %zu bytes are needed", sizeof tracker->state);
    gt_tracked saved;
    memcpy(&saved, snapshot, size);
    if (!state_is_valid(&saved))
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
    tracker->state.is_asked = true;
    return GAIT_OK;
}

static void look(const gait_tracker *tracker, gt_sight *sight) {
    const gait_movement *model = &sight->moving.model;
    const gait_body *body = &sight->moving.body;
    gt_vec velocity = gt_level(model, body->velocity);
    sight->speed = gt_vec_length(velocity);
    sight->heading = gt_vec_unit(velocity);
    sight->input = gt_vec_unit(gt_level(model, body->acceleration));
    sight->facing = gt_vec_unit(gt_level(model, body->facing));
    sight->aim = gt_vec_unit(gt_level(model, body->aim));
    sight->steered = gt_vec_length(sight->input) > 0;
    sight->still = sight->speed <= tracker->options.still_speed * model->max_speed;
}

static bool apart(const gt_sight *sight, gt_vec a, gt_vec b, double angle) {
    return fabs(gt_sight_angle(sight, a, b)) > angle;
}

static bool is_automatic(const gait_tracker *tracker, gait_action action) {
    return (tracker->options.automatic >> action & 1) != 0;
}

static bool is_planting(const gait_tracker *tracker, const gt_sight *sight) {
    return is_automatic(tracker, GAIT_ACTION_PLANT) &&
           sight->speed > tracker->options.plant_speed * sight->moving.model.max_speed &&
           apart(sight, sight->heading, sight->input, tracker->options.plant_angle);
}

/* The action that the actor's state calls for, if none is on. */
static gait_action noticed(const gait_tracker *tracker, const gt_sight *sight) {
    const gait_tracker_options *o = &tracker->options;
    const gt_tracked *state = &tracker->state;
    if (!sight->moving.body.grounded) return GAIT_ACTION_JUMP;
    if (is_planting(tracker, sight)) return GAIT_ACTION_PLANT;
    if (sight->steered) {
        if (state->was_steered) return GAIT_ACTION_NONE;
        bool pivots = is_automatic(tracker, GAIT_ACTION_PIVOT) &&
                      sight->speed <= o->plant_speed * sight->moving.model.max_speed &&
                      apart(sight, sight->facing, sight->input, o->turn_angle);
        return pivots ? GAIT_ACTION_PIVOT : GAIT_ACTION_START;
    }
    if (!sight->still) return GAIT_ACTION_STOP;
    bool turns = gt_vec_length(sight->aim) > 0
                     ? apart(sight, sight->facing, sight->aim, o->turn_angle)
                     : apart(sight, state->facing, sight->facing, GT_TURNING);
    return turns ? GAIT_ACTION_TURN : GAIT_ACTION_NONE;
}

/* Whether the player still wants the action that is on. */
static bool is_wanted(const gait_tracker *tracker, const gt_sight *sight) {
    const gt_tracked *state = &tracker->state;
    gait_action action = state->now.action;
    bool kept =
        sight->steered && !apart(sight, state->intent, sight->input, tracker->options.cancel_angle);
    if (action == GAIT_ACTION_JUMP) return true;
    if (!sight->moving.body.grounded) return false;
    if (action == GAIT_ACTION_STOP) return !sight->steered;
    if (action == GAIT_ACTION_TURN) return !sight->steered && (sight->still || state->manual);
    if (action == GAIT_ACTION_START && gt_vec_length(state->intent) == 0) return !sight->still;
    return kept || (action == GAIT_ACTION_PIVOT && state->manual);
}

static void begin(gait_tracker *tracker, const gt_sight *sight, gait_action action) {
    gt_tracked *state = &tracker->state;
    state->now.action = action;
    state->now.began = action != GAIT_ACTION_NONE;
    state->intent = sight->input;
    state->manual = state->is_asked;
    state->passed = false;
    if (action != GAIT_ACTION_PIVOT && action != GAIT_ACTION_TURN) return;
    gt_vec goal = state->manual ? gt_level(&sight->moving.model, state->asked_direction)
                  : action == GAIT_ACTION_PIVOT ? sight->input
                                                : sight->aim;
    state->passed = gt_vec_length(goal) == 0;
    state->now.direction = state->passed ? state->facing : gt_vec_unit(goal);
}

static void decide(gait_tracker *tracker, const gt_sight *sight) {
    gt_tracked *state = &tracker->state;
    bool on = state->now.action != GAIT_ACTION_NONE && !state->now.arrived;
    state->now.began = state->now.cancelled = 0;
    if (on && !state->is_asked && is_wanted(tracker, sight)) return;
    state->now = NOTHING;
    state->now.cancelled = on && !state->passed;
    gait_action action = noticed(tracker, sight);
    if (state->is_asked) state->dismissed = action;
    if (action != state->dismissed) state->dismissed = GAIT_ACTION_NONE;
    if (action == state->dismissed || !is_automatic(tracker, action)) action = GAIT_ACTION_NONE;
    begin(tracker, sight, state->is_asked ? state->asked : action);
}

gait_status gait_tracker_update(gait_tracker *tracker, const gait_movement *movement,
                                const gait_body *body, gait_situation *situation,
                                gait_error *error) {
    if (!tracker || !situation)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no tracker, or no place for the situation");
    gait_situation initialised;
    gt_sight sight;
    GT_TRY(gt_sized_read(&initialised, sizeof initialised, situation, "gait_situation", error));
    GT_TRY(gt_moving_read(movement, body, &sight.moving, error));
    look(tracker, &sight);
    gt_tracked *state = &tracker->state;
    if (!state->has_past) state->position = body->position, state->facing = sight.facing;
    decide(tracker, &sight);
    gt_tracker_follow(tracker, &sight);
    state->position = body->position, state->facing = sight.facing;
    state->was_steered = sight.steered, state->was_still = sight.still;
    state->has_past = true, state->is_asked = false;
    gt_sized_write(situation, &state->now, sizeof state->now);
    return GAIT_OK;
}
