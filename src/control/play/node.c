/* The controller's node: one substep of it, and its root motion. See locomotion.h. */
#include "control/play/decisions.h"

#include "graph/fingerprint.h"
#include "graph/windows.h"

/* Seconds between searches for a transition or a match. A new wish is searched for at once. */
static const double LOCOMOTION_SEARCH_INTERVAL = 0.1;
/* A wish slower than this fraction of the walk is a stand. */
static const double DEAD_ZONE_FRACTION = 0.02;
/* The time constant, in seconds, over which obstruction is smoothed. */
static const double OBSTRUCTION_LAG = 0.06;
/* The same for the slope of the ground. It spans a few stairs. */
static const double SLOPE_LAG = 0.35;
/* A character that keeps less than this fraction of its velocity is blocked. It stands, unless it
 * slides along the obstacle at more than this many heights a second. */
static const double BLOCKED_FRACTION = 0.3;
static const double SIDLING_SPEED = 0.06;
/* In character heights: the distance that is left to a path's end once it has been passed. */
static const double LEAST_STOP_DISTANCE = 1e-3;
/* However a turn slows the character, its gait is that of this fraction of the wanted speed. */
static const double TURNING_GAIT_FRACTION = 0.85;
/* A wish that swings slower than this, in radians a second, is expected to go on swinging. Its rate
 * is smoothed over this many seconds. */
static const double FASTEST_SWING = 200 * GT_DEGREE;
static const double SWING_LAG = 0.15;
/* From this weight of the cycles, feet lift enough to step round a turn. */
static const double STEPPING_WEIGHT = 0.5;
/* A turn of this much may go either way round, unless it has begun, at this rate in radians a
 * second. It is chosen by where the feet will be in these seconds, when it is at its fastest. */
static const double LEAST_REVERSAL_YAW = 165 * GT_DEGREE;
static const double COMMITTED_YAW_RATE = 0.1;
static const double REVERSAL_LOOK_AHEAD = 0.2;

/* The actor's position, once physics has used up the root motion that it has been given. */
static gt_vec promised_position(const gait_mover *mover) {
    if (!mover->owes_physics) return mover->position;
    gt_vec pending = gt_quat_apply(mover->heading, gt_delta_offset(mover->pending));
    return gt_vec_add(mover->position, gt_vec_scale(pending, mover->space.scale));
}

/* A broad body that sets off cannot turn quickly until its feet lift, or it would skate. */
static double moving_footing(const gait_controller *controller, const gt_locomotion_state *state) {
    if (!controller->is_broad || state->tracks[state->track_count - 1].source != GAIT_NONE)
        return 1;
    return gt_clamp((1 - gt_cycle_blend_idle_weight(controller, &state->blend)) / STEPPING_WEIGHT,
                    0, 1);
}

static gt_wish read_wish(const gait_controller *controller, const gt_locomotion_state *state,
                         const gait_mover *mover) {
    gt_wish wish = {.velocity =
                        gt_vec_horizontal(gt_mover_from_world(mover, state->wanted_velocity))};
    wish.speed = gt_vec_length(wish.velocity);
    if (wish.speed < DEAD_ZONE_FRACTION * gt_controller_walk_speed(controller)) wish = (gt_wish){0};
    if (wish.speed > 0) wish.footing = moving_footing(controller, state);
    gt_vec facing = wish.velocity;
    if (gt_vec_dot(state->wanted_facing, state->wanted_facing) > 0) {
        facing = gt_mover_from_world(mover, state->wanted_facing);
        wish.strafes = true;
    }
    /* The mover has not yet been given the yaw of this tick's earlier substeps. */
    double turned = state->turned;
    if (facing.x != 0 || facing.z != 0)
        wish.yaw = gt_wrap_angle(gt_yaw_between(controller->ahead, facing) - turned);
    else
        /* With no wish, a turn dies away where it is. */
        wish.yaw =
            state->steering.yaw_rate / (GT_YAW_SPRING_RATIO * gt_spring_frequency(controller));
    if (turned != 0) wish.velocity = gt_vec_rotate_yaw(wish.velocity, gt_sin_cos(-turned));
    return wish;
}

static void observe_slope(gt_locomotion_state *state, double climb) {
    double travel = gt_vec_length(state->steering.velocity) * state->last_dt;
    bool walks = travel > 0 && state->air == GT_AIR_NONE;
    /* Stairs come in jolts, so it is the mean that is limited. */
    double slope = gt_lerp(state->slope, walks ? fabs(climb) / travel : 0,
                           gt_lag_fraction(state->last_dt, SLOPE_LAG));
    state->slope = slope < 1e-3 ? 0 : gt_min(slope, 1);
}

/* Compares where the actor is with where the last tick sent it. */
static void observe_physics(gt_stepping *stepping, const gait_mover *mover) {
    gt_locomotion_state *state = stepping->state;
    gt_vec lost = gt_mover_from_world(mover, gt_vec_sub(state->expected, promised_position(mover)));
    gt_air_observe(stepping, -lost.y);
    observe_slope(state, lost.y);
    lost = gt_vec_scale(gt_vec_horizontal(lost), 1 / state->last_dt);
    /* Physics that steps slowly takes several ticks' movement at once. More than that is a
     * teleport, and a push from behind is no obstruction. Less than a thousandth is rounding. */
    double speed = gt_vec_length(state->steering.velocity);
    if (!gt_in_range(gt_vec_length(lost), 1e-3 * speed, 8 * speed) ||
        gt_vec_dot(lost, state->steering.velocity) <= 0)
        lost = (gt_vec){0, 0, 0};
    state->obstruction =
        gt_vec_lerp(state->obstruction, lost, gt_lag_fraction(state->last_dt, OBSTRUCTION_LAG));
    if (gt_vec_length(state->obstruction) < 1e-5 * stepping->controller->skeleton->height)
        state->obstruction = (gt_vec){0, 0, 0};
    state->last_dt = 0;
}

/* What physics leaves of the steering's velocity. */
static gt_vec unobstructed_velocity(const gt_locomotion_state *state) {
    gt_vec left = gt_vec_sub(state->steering.velocity, state->obstruction);
    return gt_vec_dot(left, state->steering.velocity) > 0 ? left : (gt_vec){0, 0, 0};
}

bool gt_locomotion_is_blocked(const gt_locomotion_state *state) {
    return gt_vec_length(unobstructed_velocity(state)) <
           BLOCKED_FRACTION * gt_vec_length(state->steering.velocity);
}

/* Sets what the legs should show, which is what physics leaves of the steering. */
static void aim_legs(gt_stepping *stepping) {
    const gt_locomotion_state *state = stepping->state;
    gt_vec velocity = state->steering.velocity;
    stepping->target = gt_steering_target(stepping->controller, &stepping->wish);
    /* A runner who slows for a turn shortens the stride, and does not break into a walk. */
    double turning = gt_vec_length(stepping->target);
    if (turning > 0 && turning < TURNING_GAIT_FRACTION * stepping->wish.speed)
        stepping->target =
            gt_vec_scale(stepping->target, TURNING_GAIT_FRACTION * stepping->wish.speed / turning);
    stepping->shown = velocity;
    stepping->blocked = false;
    if (state->obstruction.x == 0 && state->obstruction.z == 0) return;
    double speed = gt_vec_length(velocity);
    if (speed == 0) return;
    stepping->shown = unobstructed_velocity(state);
    stepping->blocked = gt_locomotion_is_blocked(state);
    bool stands = stepping->blocked && gt_vec_length(stepping->shown) <
                                           SIDLING_SPEED * stepping->controller->skeleton->height;
    stepping->target =
        gt_vec_scale(stepping->shown, stands ? 0 : gt_vec_length(stepping->target) / speed);
}

/* Measures how fast the wish swings round, as it does along a curve. A flick is no swing. */
static void observe_wish(const gt_stepping *stepping, double yaw) {
    gt_locomotion_state *state = stepping->state;
    double rate = gt_wrap_angle(stepping->wish.yaw - state->yaw_left) / stepping->dt;
    if (!(fabs(rate) < FASTEST_SWING) || stepping->wish.speed == 0) rate = 0;
    state->wish_yaw_rate =
        gt_lerp(state->wish_yaw_rate, rate, gt_lag_fraction(stepping->dt, SWING_LAG));
    if (fabs(state->wish_yaw_rate) < 1e-9) state->wish_yaw_rate = 0;
    state->yaw_left = stepping->wish.yaw - yaw;
}

/* A reversal goes round the way that opens the legs, as a walker's does, and then keeps to it. */
static void choose_reversal_side(gt_stepping *stepping) {
    gt_wish *wish = &stepping->wish;
    if (fabs(wish->yaw) < LEAST_REVERSAL_YAW || wish->speed == 0) return;
    double side = stepping->state->steering.yaw_rate;
    if (fabs(side) < COMMITTED_YAW_RATE)
        side = gt_cycle_blend_openness(stepping, REVERSAL_LOOK_AHEAD);
    if (side * wish->yaw < 0) wish->yaw -= copysign(2 * GT_PI, wish->yaw);
}

/* Decides what plays, and returns the actor's movement. */
static gt_twist steer_substep(gt_stepping *stepping, const gait_mover *mover) {
    gt_locomotion_state *state = stepping->state;
    double dt = stepping->dt;
    double rise = gt_air_step(stepping, mover);
    choose_reversal_side(stepping);
    state->since_search += dt;
    bool may_search = state->since_search >= LOCOMOTION_SEARCH_INTERVAL;
    if (may_search) state->since_search = 0;
    if (state->air == GT_AIR_NONE) {
        gt_transitions_choose(stepping, may_search);
        gt_matches_choose(stepping, may_search);
    }
    gt_vec before = state->steering.velocity;
    double yaw = gt_steering_step(stepping->controller, &state->steering, &stepping->wish, dt,
                                  stepping->decay);
    yaw = gt_tracks_lead(stepping, yaw);
    observe_wish(stepping, yaw);
    aim_legs(stepping);
    gt_vec travel = gt_vec_scale(gt_vec_add(before, state->steering.velocity), dt / 2);
    if (state->stop_distance > 0)
        state->stop_distance = gt_max(state->stop_distance - gt_vec_length(travel),
                                      LEAST_STOP_DISTANCE * stepping->controller->skeleton->height);
    return (gt_twist){travel.x, rise, travel.z, yaw};
}

static void locomotion_choose(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited) {
    gait_character *character = tick->character;
    const gait_mover *mover = &character->state->mover;
    const gait_controller *controller = ((const gt_locomotion_node *)node)->controller;
    gt_locomotion_state *state = gt_state_of(character, node);
    gt_stepping stepping = {.controller = controller,
                            .state = state,
                            .dt = gt_max(tick->dt, 0),
                            .wish = read_wish(controller, state, mover)};
    stepping.decay = gt_exp(-gt_spring_frequency(controller) * stepping.dt);
    aim_legs(&stepping);
    gt_twist steered = GT_TWIST_ZERO;
    if (stepping.dt > 0) {
        if (state->last_dt > 0) observe_physics(&stepping, mover);
        steered = steer_substep(&stepping, mover);
    }

    /* A layer must be one step, so there the tracks are nested. */
    gt_step *nest = inherited->join == GAIT_JOIN_BLEND ? NULL : gt_tick_step(tick, NULL, inherited);
    gt_inheritance whole = {
        .before = 1, .after = 1, .root_weight = 1, .influence = inherited->influence, .rate = 1};
    int first_step = character->mix.count;
    gt_tracks_play(tick, node, nest ? &whole : inherited, &stepping);
    if (nest) nest->nested = character->mix.count - first_step;
    if (stepping.dt == 0) return;

    gt_legs_fit(&stepping);
    double weight = inherited->influence * inherited->root_weight;
    gt_twist change = gt_twist_add(steered, stepping.played, -1);
    /* A shorter stride surges less. */
    change.x += (state->stride - 1) * stepping.sway.x;
    change.z += (state->stride - 1) * stepping.sway.z;
    state->correction = gt_twist_add(state->correction, change, weight);
    state->turned += steered.yaw * weight;
    state->weight = inherited->influence;
    state->played_seconds += stepping.dt;
}

/* Replaces the clips' mean travel by the steering's. Their sway stays, so the feet do too. */
static void locomotion_adjust_root(gait_character *character, const gt_node *node, double dt,
                                   gait_delta *delta) {
    gt_locomotion_state *state = gt_state_of(character, node);
    const gait_mover *mover = &character->state->mover;
    if (dt <= 0) return;
    state->last_dt = state->played_seconds;
    if (state->played_seconds == 0) {
        state->weight = 0;
        return;
    }
    *delta = gt_twist_delta(gt_twist_add(gt_twist_of(*delta), state->correction, 1));
    state->expected =
        gt_vec_add(promised_position(mover), gt_mover_to_world(mover, gt_delta_offset(*delta)));
    state->correction = GT_TWIST_ZERO;
    state->turned = 0;
    state->played_seconds = 0;
}

static void locomotion_look_ahead(const gait_character *character, const gt_node *node,
                                  gt_horizon *horizon) {
    (void)character;
    (void)node;
    /* Its weights may change at any time, so a long tick is always split. */
    horizon->seconds = gt_min(horizon->seconds, GT_LARGEST_SAVED);
    horizon->fading = true;
}

static void locomotion_init(gait_character *character, const gt_node *node) {
    const gait_controller *controller = ((const gt_locomotion_node *)node)->controller;
    gt_locomotion_state *state = gt_state_of(character, node);
    gait_style style = controller->options.style;
    state->style = (int)(style == GAIT_STYLE_AUTO ? controller->automatic_style : style);
    state->locks_feet = controller->options.lock_feet != 0;
    state->blend.idle_time = controller->idle.cues.timeline.from;
    state->stride_direction = controller->ahead;
    state->weight = node->parent ? 0 : 1;
}

/* The actor's velocity at this moment, which may be within a tick. The mover knows only the last
 * tick's mean, which depends on the tick rate. So where other nodes' root motion moves the actor,
 * theirs is used, less the fraction that physics took away. */
static gt_vec present_velocity(const gait_character *character, const gt_locomotion_state *state) {
    const gait_mover *mover = &character->state->mover;
    const gt_inertia *inertia = &character->state->inertia;
    gt_vec real = gt_mover_from_world(mover, mover->real_velocity);
    bool follows_root = mover->active == GAIT_MODE_TRANSLATE || mover->active == GAIT_MODE_ACCEL;
    if (!follows_root || !inertia->has_velocity || state->weight > 0) return real;
    double asked = sqrt((double)mover->squared_speeds[0]);
    double kept = asked > 0 ? gt_min(gt_vec_length(real) / asked, 1) : 1;
    return gt_vec_scale((gt_vec){inertia->velocity[0], 0, inertia->velocity[2]}, kept);
}

/* The character carries on at the velocity that it has, whatever gave it that. */
static void locomotion_enter(gait_character *character, const gt_node *node) {
    const gait_controller *controller = ((const gt_locomotion_node *)node)->controller;
    gt_locomotion_state *state = gt_state_of(character, node);
    gt_vec velocity = gt_vec_horizontal(present_velocity(character, state));
    if (!(gt_vec_length(velocity) < GT_FASTEST_RATE * gt_controller_run_speed(controller)))
        velocity = (gt_vec){0, 0, 0};
    state->steering = (gt_steering_state){.velocity = velocity};
    state->obstruction = (gt_vec){0, 0, 0};
    state->stride = 1;
    state->leg_yaw = 0;
    state->leg_yaw_rate = 0;
    state->curvature = 0;
    state->pivoting = 0;
    state->air = GT_AIR_NONE;
    state->launch_speed = 0;
    state->take_off = 0;
    state->recovery = 0;
    state->track_count = 0;
    gt_fading_track_begin(state, GAIT_NONE, 0, 0)->fade = 1;
    bool moves = gt_vec_length(velocity) > gt_controller_walk_speed(controller) / 4;
    gt_cycle_blend_aim(&(gt_stepping){.controller = controller,
                                      .state = state,
                                      .decay = 1,
                                      .target = moves ? velocity : (gt_vec){0, 0, 0}},
                       true);
    character->state->steered = true;
}

static void locomotion_fingerprint(const gt_node *node, uint64_t *hash) {
    const gait_controller *controller = ((const gt_locomotion_node *)node)->controller;
    const gait_controller_options *options = &controller->options;
    gt_hash_database(hash, controller->database);
    GT_HASH_NUMBERS(hash, options->response, options->turn_rate, options->gravity);
    for (const gait_part *part = controller->cast.parts;
         part < controller->cast.parts + controller->cast.count; part++)
        GT_HASH_NUMBERS(hash, part->role, part->from, part->to, part->speed);
}

static bool saved_track_is_valid(const gait_controller *controller, const gt_fading_track *track) {
    if (!gt_in_range(track->fade, 0, 1) || !gt_in_range(track->duration, 0, 1) ||
        !gt_in_range(track->gain, 0, GT_FASTEST_RATE) ||
        !gt_in_range(track->yaw_gain, 0, GT_FASTEST_RATE))
        return false;
    if (track->source == GAIT_NONE) return track->transition == GAIT_NONE;
    return gt_is_index(track->source, controller->database->tables.source_count) &&
           controller->source_parts[track->source] &&
           gt_in_range(track->time, 0, gt_controller_source(controller, track->source)->duration) &&
           (track->transition == GAIT_NONE ||
            (gt_is_index(track->transition, controller->transition_count) &&
             controller->transitions[track->transition].source == track->source));
}

static bool locomotion_state_is_valid(const gt_node *node, const char *bytes) {
    const gait_controller *controller = ((const gt_locomotion_node *)node)->controller;
    gt_locomotion_state state;
    memcpy(&state, bytes, sizeof state);
    bool valid =
        gt_in_range(state.track_count, 1, GT_MAX_TRACKS) &&
        gt_in_range(state.air, GT_AIR_NONE, GT_AIR_FALLING) &&
        gt_in_range(state.style, GAIT_STYLE_BLEND, GAIT_STYLE_MATCHING) &&
        gt_in_range(state.stride, 0, GT_MAX_STRIDE_RATIO) &&
        gt_in_range(state.weight, 0, GT_MAX_CONTROL) && state.blend.phase >= 0 &&
        gt_in_range(state.pivoting, 0, 1) && gt_in_range(state.slope, 0, 1) &&
        gt_in_range(state.take_off, 0, 1) && gt_in_range(state.recovery, 0, 1) &&
        state.launch_speed >= 0 && state.knee_acceleration >= 0 && state.last_dt >= 0 &&
        state.played_seconds >= 0 &&
        gt_playhead_is_valid(&controller->idle.cues, &(gt_playhead){.at = state.blend.idle_time});
    for (size_t at = 0; at < offsetof(gt_locomotion_state, tracks); at += sizeof(double)) {
        double value;
        memcpy(&value, bytes + at, sizeof value);
        valid &= gt_is_moderate(value);
    }
    for (int i = 0; i < controller->cycle_count; i++)
        valid &= gt_in_range(state.blend.weights[i], 0, 1);
    for (int i = 0; valid && i < state.track_count; i++)
        valid = saved_track_is_valid(controller, &state.tracks[i]);
    return valid && gt_decisions_are_valid(controller, bytes + sizeof state);
}

const gt_kind gt_locomotion_kind = {.name = "controller",
                                    .fingerprint = locomotion_fingerprint,
                                    .state_is_valid = locomotion_state_is_valid,
                                    .init = locomotion_init,
                                    .enter = locomotion_enter,
                                    .look_ahead = locomotion_look_ahead,
                                    .choose = locomotion_choose,
                                    .explain = gt_decisions_explain,
                                    .adjust_root = locomotion_adjust_root,
                                    .adjust_pose = gt_legs_fit_pose};

static gait_status register_controller_cues(gait_graph *graph, gt_node *node,
                                            const gait_controller *controller, gait_error *error) {
    for (int i = 0; i < controller->cycle_count; i++)
        GT_TRY(gt_windows_register(graph, node, &controller->cycles[i].cues, error));
    for (int i = 0; controller->take_cues && i < controller->database->tables.take_count; i++)
        GT_TRY(gt_windows_register(graph, node, &controller->take_cues[i], error));
    return gt_windows_register(graph, node, &controller->idle.cues, error);
}

gait_status gait_graph_add_controller(gait_graph *graph, const gait_controller *controller,
                                      int *node, gait_error *error) {
    if (!controller) return GT_BAD_ARGUMENT(error, "no controller");
    gt_node *made;
    GT_TRY(gt_node_make(graph, &gt_locomotion_kind, sizeof(gt_locomotion_node), &made, error));
    for (int i = 0; i < graph->node_count; i++)
        if (graph->nodes[i]->kind == &gt_locomotion_kind)
            return GT_BAD_ARGUMENT(error, "the graph has a controller already: node %d", i);
    gt_locomotion_node *own = (gt_locomotion_node *)made;
    own->controller = controller;
    own->lock = GAIT_NONE;
    made->state_size = sizeof(gt_locomotion_state) + gt_decisions_size(controller);
    made->plays_plain = true;
    /* A nest, two poses of the idle, each cycle with the steps that hide its seam, and the tracks.
     */
    made->step_count = 3 + GT_MAX_TRACKS * GT_MAX_PARTS;
    for (int i = 0; i < controller->cycle_count; i++)
        made->step_count += 1 +
                            (controller->cycles[i].overlap + controller->cycles[i].bridging > 0) +
                            2 * (controller->cycles[i].rounding > 0);
    GT_TRY(register_controller_cues(graph, made, controller, error));
    const gait_skeleton *skeleton = graph->skeleton;
    GT_TRY(gt_graph_add(graph, made, controller->skeleton, NULL, error));
    gait_status status = controller->legs
                             ? gt_graph_add_warping_lock(graph, controller->legs, made,
                                                         gt_legs_fit_warp, &own->lock, error)
                             : GAIT_OK;
    if (status != GAIT_OK) {
        graph->node_count--;
        graph->skeleton = skeleton;
    } else if (node) {
        *node = made->id;
    }
    return status;
}
