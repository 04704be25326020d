/* Jumps and falls. A jump begins with a quick crouch. Its height then follows a parabola, and the
 * flight of a jump clip is stretched to last as long. A fall is the host's doing, and only changes
 * the pose. */
#include "control/play/locomotion.h"

/* The seconds of the crouch before a jump: long enough to see, and short enough to feel prompt. */
static const double TAKE_OFF_SECONDS = 0.15;
/* From a stand, a jump clip's own push-off plays meanwhile, at this rate. */
static const double PUSH_OFF_RATE = 1.5;
/* The seconds in which the legs absorb a landing that has no clip. */
static const double RECOVERY_SECONDS = 0.3;
static const double CROUCH_DEPTH_FRACTION = 0.16; /* Of the hips' height. */
static const double TAKE_OFF_FADE = 0.12;         /* Seconds. */
static const double LANDING_FADE = 0.1;
static const double RECOVERY_FADE = 0.2;
/* A character that lands with nowhere to go plays this many seconds of the clip's landing. */
static const double LANDING_SECONDS = 0.45;
/* The flight waits at this fraction of itself until the ground comes. */
static const double LAST_FLIGHT_FRACTION = 0.9;
/* A fall is faster than this many character heights a second, and lasts these seconds. Until it is
 * steeper than 45 degrees it also accelerates, by at least half of what gravity gives a person. */
static const double FALLING_SPEED = 0.5;
static const double FALLING_ACCELERATION = 2.7;
static const double FALLING_SECONDS = 0.1;
/* A jump has hit something if physics takes away this fraction of its vertical movement. */
static const double STOPPED_FRACTION = 0.5;

static double jump_gravity(const gait_controller *controller) {
    return controller->options.gravity * controller->skeleton->height;
}

/* The jump whose velocity is nearest to the actor's, or GAIT_NONE. */
static int nearest_jump(const gt_stepping *stepping) {
    const gait_controller *controller = stepping->controller;
    int best = GAIT_NONE;
    double least = INFINITY;
    for (int i = 0; i < controller->transition_count; i++) {
        const gait_part *part = controller->transitions[i].part;
        if (part->role != GAIT_ROLE_JUMP) continue;
        gt_vec own = gt_vec_rotate_yaw(controller->ahead, gt_sin_cos(part->direction));
        double distance = gt_vec_distance(gt_vec_scale(own, part->speed), stepping->shown);
        if (distance >= least) continue;
        least = distance;
        best = i;
    }
    return best;
}

/* Begins the flight of a jump clip, at a fraction of it. */
static void begin_flight(const gt_stepping *stepping, gt_air air, double fraction, double fade) {
    gt_locomotion_state *state = stepping->state;
    state->air = (int)air;
    state->air_seconds = 0;
    state->altitude = 0;
    state->take_off = 0;
    int chosen = nearest_jump(stepping);
    if (chosen == GAIT_NONE) {
        gt_tracks_return_to_cycles(stepping, fade);
        return;
    }
    const gt_transition *jump = &stepping->controller->transitions[chosen];
    gt_fading_track *track =
        gt_fading_track_begin(state, jump->source, gt_lerp(jump->key, jump->end, fraction), fade);
    track->transition = chosen;
    /* A clip that begins in the air keeps its descent, or it would hover until the landing. */
    track->in_flight = jump->part->from > jump->part->clip->from;
}

static void land(const gt_stepping *stepping) {
    gt_locomotion_state *state = stepping->state;
    gt_fading_track flight = *gt_newest_track(state);
    state->air = GT_AIR_NONE;
    state->launch_speed = 0;
    state->sinking = 0;
    state->recovery = 1;
    if (flight.transition == GAIT_NONE) return;
    const gt_transition *jump = &stepping->controller->transitions[flight.transition];
    bool has_landing = jump->part->to < jump->part->clip->to;
    if (stepping->wish.speed > 0 || !has_landing ||
        jump->part->speed > gt_controller_walk_speed(stepping->controller) * 2) {
        gt_tracks_return_to_cycles(stepping, RECOVERY_FADE);
        return;
    }
    state->recovery = 0;
    gt_fading_track_begin(state, flight.source, jump->end, LANDING_FADE)->transition =
        flight.transition;
}

/* Whether a descent is too steep for a slope or a stair, or is quickening as only a fall does.
 */
static bool sinks_freely(const gt_stepping *stepping, double descent) {
    gt_locomotion_state *state = stepping->state;
    double height = stepping->controller->skeleton->height;
    double speed = gt_vec_length(state->steering.velocity);
    if (descent <= FALLING_SPEED * height) return false;
    if (descent >= speed) return true;
    double gained = descent - state->last_descent;
    state->last_descent = descent;
    /* A slope also gives more descent to an actor who speeds up, or turns downhill. */
    double steered =
        gt_vec_length(state->steering.acceleration) + fabs(state->steering.yaw_rate) * speed;
    return gained > (FALLING_ACCELERATION * height + steered) * state->last_dt;
}

void gt_air_observe(const gt_stepping *stepping, double excess_height) {
    const gait_controller *controller = stepping->controller;
    gt_locomotion_state *state = stepping->state;
    if (state->air == GT_AIR_JUMPING) {
        double gravity = jump_gravity(controller);
        double seconds = gt_min(state->last_dt, state->air_seconds);
        double asked =
            (state->launch_speed - gravity * (state->air_seconds - seconds / 2)) * seconds;
        /* Near the apex nothing is asked, so nothing can be told. */
        if (fabs(asked) < FALLING_SPEED * controller->skeleton->height * state->last_dt ||
            -excess_height / asked < STOPPED_FRACTION)
            return;
        if (asked < 0)
            land(stepping);
        else
            state->air_seconds = state->launch_speed / gravity;
        return;
    }
    /* Physics may step more slowly than animation, so one tick without sinking proves nothing. */
    bool sinks = sinks_freely(stepping, -excess_height / state->last_dt);
    state->sinking = gt_clamp(state->sinking + (sinks ? state->last_dt : -state->last_dt / 2), 0,
                              state->air == GT_AIR_NONE ? FALLING_SECONDS : FALLING_SECONDS / 4);
    /* A jump that is taking off goes ahead, although the ground has just ended. */
    if (state->air == GT_AIR_NONE && state->sinking >= FALLING_SECONDS && state->launch_speed == 0)
        begin_flight(stepping, GT_AIR_FALLING, 0.5, RECOVERY_FADE);
    else if (state->air == GT_AIR_FALLING && state->sinking == 0)
        land(stepping);
}

/* Sets the rate of the flight's track, so that it ends when a jump on level ground does. */
static void pace_flight(const gt_stepping *stepping) {
    const gait_controller *controller = stepping->controller;
    gt_locomotion_state *state = stepping->state;
    gt_fading_track *track = gt_newest_track(state);
    if (track->transition == GAIT_NONE) return;
    const gt_transition *jump = &controller->transitions[track->transition];
    double rate = 1;
    if (state->launch_speed > 0)
        rate = (jump->end - jump->key) * jump_gravity(controller) / (2 * state->launch_speed);
    double left = gt_lerp(jump->key, jump->end, LAST_FLIGHT_FRACTION) - track->time;
    track->gain = gt_clamp(gt_min(rate, left / stepping->dt), 0, GT_FASTEST_RATE);
}

static void finish_landing(const gt_stepping *stepping) {
    const gait_controller *controller = stepping->controller;
    const gt_fading_track *track = gt_newest_track(stepping->state);
    if (gt_fading_track_role(controller, track) != GAIT_ROLE_JUMP) return;
    double end = gt_min(controller->transitions[track->transition].end + LANDING_SECONDS,
                        gt_controller_source(controller, track->source)->duration);
    if (stepping->wish.speed > 0 || track->time >= end)
        gt_tracks_return_to_cycles(stepping, RECOVERY_FADE);
}

/* Fades to the frames that lead up to a standing jump's flight, if its clip has them. */
static void begin_push_off(const gt_stepping *stepping) {
    const gait_controller *controller = stepping->controller;
    int chosen = nearest_jump(stepping);
    if (chosen == GAIT_NONE ||
        gt_vec_length(stepping->shown) > gt_controller_walk_speed(controller) / 2)
        return;
    const gt_transition *jump = &controller->transitions[chosen];
    double time = jump->key - PUSH_OFF_RATE * TAKE_OFF_SECONDS;
    if (time < 0 || jump->part->speed > gt_controller_walk_speed(controller)) return;
    gt_fading_track *track =
        gt_fading_track_begin(stepping->state, jump->source, time, TAKE_OFF_SECONDS);
    track->transition = chosen;
    track->gain = PUSH_OFF_RATE;
}

/* Advances the crouch before a jump. Returns the seconds of the substep that are left after it. */
static double take_off(const gt_stepping *stepping) {
    gt_locomotion_state *state = stepping->state;
    if (state->take_off == 0) begin_push_off(stepping);
    double left = stepping->dt - (1 - state->take_off) * TAKE_OFF_SECONDS;
    if (left > 0)
        begin_flight(stepping, GT_AIR_JUMPING, 0, TAKE_OFF_FADE);
    else
        state->take_off = gt_min(state->take_off + stepping->dt / TAKE_OFF_SECONDS, 1);
    return left;
}

/* The hips sink gently and leave at speed, and a landing is the same in reverse. */
static double crouch_curve(double progress) {
    return 6.75 * progress * progress * (1 - progress);
}

double gt_air_crouch(const gt_locomotion_state *state) {
    return CROUCH_DEPTH_FRACTION *
           gt_max(crouch_curve(state->take_off), crouch_curve(state->recovery));
}

double gt_air_step(const gt_stepping *stepping, const gait_mover *mover) {
    gt_locomotion_state *state = stepping->state;
    double seconds = stepping->dt;
    state->recovery = gt_max(state->recovery - seconds / RECOVERY_SECONDS, 0);
    if (state->air == GT_AIR_NONE && (state->launch_speed > 0 || state->take_off > 0))
        seconds = take_off(stepping);
    else if (state->air == GT_AIR_NONE)
        finish_landing(stepping);
    if (state->air == GT_AIR_NONE) return 0;
    pace_flight(stepping);
    if (state->air == GT_AIR_FALLING) return 0;
    double middle = state->air_seconds + seconds / 2;
    double rise = (state->launch_speed - jump_gravity(stepping->controller) * middle) * seconds;
    state->air_seconds += seconds;
    if (mover->announced != GAIT_MODE_ACCEL && state->altitude + rise <= 0) {
        rise = -state->altitude;
        land(stepping);
    }
    state->altitude += rise;
    return rise;
}
