/* Starts, stops, pivots and turns on the spot. Each is entered by distance matching: at a pose that
 * is like the playing one, among those that are about the right distance or angle from the clip's
 * key moment. A clip that would answer the stick too slowly, or fits no foot, is not used, and the
 * cycles do its work. */
#include "control/play/decisions.h"

/* The seconds of the fades into a transition, out of one on the move, and into the idle. */
static const double TRANSITION_FADE_IN = 0.2;
static const double TRANSITION_FADE_OUT = 0.25;
static const double SETTLING_FADE = 0.4;
/* A transition is used between these multiples of its own speed. */
static const double TRANSITION_LOWEST_GAIN = 0.7;
static const double TRANSITION_HIGHEST_GAIN = 1.35;
/* Many pivots begin in the braking step. The actor slows to one as it fades in, from up to this
 * multiple of its speed. */
static const double BRAKING_PIVOT_GAIN = 2.7;
/* A runner's stop passes through a walker's speed, but leans back as no walker does. */
static const double FASTEST_TRANSITION_RATIO = 1.5;
/* The pose cost above which the feet of a transition do not fit. A run's poses are farther apart
 * than a walk's, so it is raised to a fraction of the mean cost of the playing clip's other poses.
 */
static const double WORST_ENTRY_COST = 0.4;
static const double WORST_ENTRY_FRACTION = 0.8;
/* In multiples of the controller's response: the longest that a start may take to reach its speed,
 * and a stop to come to rest, and that a pivot may take to its slowest point and to its end. */
static const double LONGEST_START = 2.5;
static const double LONGEST_STOP = 2.8;
static const double LONGEST_PIVOT_ENTRY = 1.8;
static const double LONGEST_PIVOT = 3.8;
/* A stop aims to cover the distance of this many responses at the present speed. */
static const double STOPPING_RESPONSES = 1;
/* Once the idle has this much weight, the cycles are too far into their own stop to hand it over.
 */
static const double STOPPED_IDLE_WEIGHT = 0.35;
/* Below this fraction of the walk's speed a character counts as standing. */
static const double STANDING_WALK_FRACTION = 0.2;
static const double LEAST_PIVOT_ANGLE = 135 * GT_DEGREE;
static const double LEAST_TURN_ANGLE = 40 * GT_DEGREE;
/* A pivot's or a turn's yaw is scaled by no more than this, or its inverse. */
static const double MOST_YAW_GAIN = 2;
/* A transition is not used, or is given up, once it is this far from the wanted direction. */
static const double TRANSITION_ANGLE_TOLERANCE = 45 * GT_DEGREE;

/* A way into a transition. */
typedef struct transition_entry {
    double time, gain, yaw_gain;
    double cost; /* INFINITY if there is none. */
} transition_entry;

static bool gain_is_usable(double gain) {
    return gt_in_range(gain, TRANSITION_LOWEST_GAIN, TRANSITION_HIGHEST_GAIN);
}

static gait_delta transition_travel(const gait_controller *controller,
                                    const gt_transition *transition, double from, double to) {
    return gt_source_travel(controller->database,
                            gt_controller_source(controller, transition->source), from, to);
}

/* Whether a start or a stop goes the way of a velocity. */
static bool goes_along(const gait_controller *controller, const gt_transition *transition,
                       gt_vec velocity) {
    double direction =
        transition->mirrored ? -transition->part->direction : transition->part->direction;
    return fabs(gt_wrap_angle(gt_yaw_between(controller->ahead, velocity) - direction)) <
           TRANSITION_ANGLE_TOLERANCE / 2;
}

static bool start_suits(const gt_stepping *stepping, const gt_transition *start) {
    return gain_is_usable(stepping->wish.speed / start->part->speed) &&
           fabs(stepping->wish.yaw) < TRANSITION_ANGLE_TOLERANCE &&
           goes_along(stepping->controller, start, stepping->target);
}

static transition_entry enter_start(const gt_stepping *stepping, const gt_transition *start) {
    double longest = LONGEST_START * stepping->controller->options.response;
    double time = gt_max(start->key, start->end - longest);
    double speed = gt_controller_row(stepping->controller, start->source, time)->speed;
    if (!start_suits(stepping, start) || speed > start->part->speed / 2)
        return (transition_entry){.cost = INFINITY};
    return (transition_entry){time, 1, 1, fabs(stepping->wish.speed / start->part->speed - 1)};
}

/* The yaw gain that makes a pivot or a turn end facing the wish, or 0 if none will. */
static double yaw_gain_for(const gt_stepping *stepping, const gt_transition *transition,
                           double time) {
    double own = transition_travel(stepping->controller, transition, time, transition->end).yaw;
    double wanted = stepping->wish.yaw;
    if (fabs(wanted) > LEAST_PIVOT_ANGLE && wanted * own < 0) wanted += copysign(2 * GT_PI, own);
    return own != 0 && gt_in_range(wanted / own, 1 / MOST_YAW_GAIN, MOST_YAW_GAIN) ? wanted / own
                                                                                   : 0;
}

static transition_entry enter_turn(const gt_stepping *stepping, const gt_transition *turn) {
    double yaw_gain = yaw_gain_for(stepping, turn, turn->key);
    if (yaw_gain == 0) return (transition_entry){.cost = INFINITY};
    return (transition_entry){turn->key, 1, yaw_gain, gt_max(yaw_gain, 1 / yaw_gain)};
}

/* Finds the best pose at which to enter a stop or a pivot, before its key moment. */
static transition_entry enter_on_the_move(const gt_stepping *stepping,
                                          const gt_transition *transition, const float *features,
                                          double worst) {
    const gait_controller *controller = stepping->controller;
    const gt_row_source *source = gt_controller_source(controller, transition->source);
    double response = controller->options.response;
    double speed = gt_vec_length(stepping->shown);
    bool stops = transition->part->role == GAIT_ROLE_STOP;
    transition_entry best = {.cost = INFINITY};
    if (!goes_along(controller, transition, stepping->shown) ||
        transition->part->speed > FASTEST_TRANSITION_RATIO * speed)
        return best;
    double earliest = stops ? transition->key - LONGEST_STOP * response
                            : gt_max(transition->key - LONGEST_PIVOT_ENTRY * response,
                                     transition->end - LONGEST_PIVOT * response);
    for (int row = gt_row_at(source, gt_clamp(earliest, 0, source->duration));
         row < gt_row_at(source, transition->key); row++) {
        const gt_row *own = &controller->database->tables.rows[row];
        double gain = speed / (GT_LEADING_RATE * own->speed);
        if (!stops && gain < BRAKING_PIVOT_GAIN) gain = gt_min(gain, TRANSITION_HIGHEST_GAIN);
        double cost = gt_pose_cost(controller, features, row);
        if (!(own->flags & GT_ROW_PLAYABLE) || !gain_is_usable(gain) || cost > worst) continue;
        double time = gt_row_time(source, row);
        double yaw_gain = stops ? 1 : yaw_gain_for(stepping, transition, time);
        gait_delta left = transition_travel(controller, transition, time, transition->key);
        if (stops && stepping->state->stop_distance > 0) {
            /* The end of a path must be met exactly, so the distance sets the gain. */
            gait_delta whole = transition_travel(controller, transition, time, transition->end);
            double exact = stepping->state->stop_distance / gt_hypot(whole.x, whole.z);
            if (!gain_is_usable(exact) || !gain_is_usable(exact / gain)) continue;
            gain = exact;
        }
        double miss = gain * gt_hypot(left.x, left.z) / (STOPPING_RESPONSES * response * speed) - 1;
        /* Twice the distance, or twice the yaw, is as bad as the worst pose. */
        cost += worst * (miss * miss + fabs(yaw_gain - 1));
        if (yaw_gain != 0 && cost < best.cost)
            best = (transition_entry){time, gain, yaw_gain, cost};
    }
    return best;
}

/* The role of the transition that the wish calls for now, or GAIT_ROLE_NONE. */
static gait_role wanted_transition(const gt_stepping *stepping) {
    const gt_wish *wish = &stepping->wish;
    bool stands = gt_vec_length(stepping->shown) <
                  STANDING_WALK_FRACTION * gt_controller_walk_speed(stepping->controller);
    if (stepping->blocked) return GAIT_ROLE_NONE;
    double idle = gt_newest_track(stepping->state)->source == GAIT_NONE
                      ? gt_cycle_blend_idle_weight(stepping->controller, &stepping->state->blend)
                      : 0;
    if (wish->speed == 0 && !stands)
        return idle < STOPPED_IDLE_WEIGHT ? GAIT_ROLE_STOP : GAIT_ROLE_NONE;
    if (wish->speed == 0)
        return fabs(wish->yaw) > LEAST_TURN_ANGLE ? GAIT_ROLE_TURN : GAIT_ROLE_NONE;
    if (!stands)
        return !wish->strafes && fabs(wish->yaw) > LEAST_PIVOT_ANGLE ? GAIT_ROLE_PIVOT
                                                                     : GAIT_ROLE_NONE;
    return idle > 1 - STOPPED_IDLE_WEIGHT ? GAIT_ROLE_START : GAIT_ROLE_NONE;
}

static void begin_best_transition(const gt_stepping *stepping, gait_role role) {
    const gait_controller *controller = stepping->controller;
    float features[GT_MAX_COLUMNS];
    gt_tracks_features(stepping, features);
    double worst =
        gt_max(WORST_ENTRY_COST, WORST_ENTRY_FRACTION * gt_tracks_spread(stepping, features));
    transition_entry best = {.cost = INFINITY};
    int chosen = GAIT_NONE;
    gt_decisions_begin_transitions(stepping, role);
    for (int i = 0; i < controller->transition_count; i++) {
        const gt_transition *transition = &controller->transitions[i];
        if (transition->part->role != role) continue;
        transition_entry entry = role == GAIT_ROLE_START ? enter_start(stepping, transition)
                                 : role == GAIT_ROLE_TURN
                                     ? enter_turn(stepping, transition)
                                     : enter_on_the_move(stepping, transition, features, worst);
        gt_decisions_note_transition(stepping, i, entry.time, entry.cost);
        if (entry.cost >= best.cost) continue;
        best = entry;
        chosen = i;
    }
    if (chosen == GAIT_NONE) return;
    gt_fading_track *track = gt_fading_track_begin(
        stepping->state, controller->transitions[chosen].source, best.time, TRANSITION_FADE_IN);
    track->transition = chosen;
    track->gain = best.gain;
    track->yaw_gain = best.yaw_gain;
}

static bool transition_is_wanted(const gt_stepping *stepping, const gt_fading_track *track) {
    const gt_transition *transition = &stepping->controller->transitions[track->transition];
    const gt_wish *wish = &stepping->wish;
    gait_role role = transition->part->role;
    if (stepping->blocked) return false;
    if (role == GAIT_ROLE_START) return start_suits(stepping, transition);
    if (role == GAIT_ROLE_STOP) return wish->speed == 0;
    double left =
        transition_travel(stepping->controller, transition, track->time, transition->end).yaw;
    return (wish->speed == 0) == (role == GAIT_ROLE_TURN) &&
           fabs(gt_wrap_angle(left * track->yaw_gain - wish->yaw)) < TRANSITION_ANGLE_TOLERANCE;
}

void gt_transitions_choose(const gt_stepping *stepping, bool may_search) {
    const gait_controller *controller = stepping->controller;
    const gt_fading_track *track = gt_newest_track(stepping->state);
    gait_role playing = gt_fading_track_role(controller, track);
    if (playing >= GAIT_ROLE_START && playing <= GAIT_ROLE_TURN) {
        bool over = track->time >= controller->transitions[track->transition].end;
        if (!over && transition_is_wanted(stepping, track)) return;
        bool settles = over && stepping->wish.speed == 0;
        gt_tracks_return_to_cycles(stepping, settles ? SETTLING_FADE : TRANSITION_FADE_OUT);
        return;
    }
    if (!may_search || playing == GAIT_ROLE_JUMP || controller->transition_count == 0 ||
        stepping->state->style == GAIT_STYLE_BLEND)
        return;
    gait_role role = wanted_transition(stepping);
    if (role != GAIT_ROLE_NONE) begin_best_transition(stepping, role);
}
