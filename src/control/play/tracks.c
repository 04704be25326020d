/* Tracks are a short stack of crossfades. Each new one fades in over all those before it, and they
 * are dropped once it has. */
#include "control/play/locomotion.h"

#include "match/query.h"

/* A source's velocity is averaged over this many seconds each way. */
static const double SOURCE_VELOCITY_REACH = 0.05;
/* About a stride of a walk or a run. */
static const double SPREAD_SECONDS = 0.8;
/* A start holds the actor back to this multiple of its own speed. */
static const double START_HIGHEST_GAIN = 1.35;

gt_fading_track *gt_fading_track_begin(gt_locomotion_state *state, int source, double time,
                                       double fade_seconds) {
    if (state->track_count == GT_MAX_TRACKS) {
        state->track_count--;
        memmove(state->tracks, state->tracks + 1,
                (size_t)state->track_count * sizeof(gt_fading_track));
        state->tracks[0].fade = 1;
    }
    gt_fading_track *track = &state->tracks[state->track_count++];
    *track = (gt_fading_track){.time = time,
                               .duration = fade_seconds,
                               .gain = 1,
                               .yaw_gain = 1,
                               .source = source,
                               .transition = GAIT_NONE};
    return track;
}

gt_twist gt_source_velocity(const gait_controller *controller, int source, double time) {
    const gt_row_source *played = gt_controller_source(controller, source);
    double from = time - SOURCE_VELOCITY_REACH;
    double to = time + SOURCE_VELOCITY_REACH;
    if (!played->loops) {
        from = gt_max(from, 0);
        to = gt_min(to, played->duration);
    }
    if (!(to > from)) return GT_TWIST_ZERO;
    return gt_twist_scale(gt_twist_of(gt_source_travel(controller->database, played, from, to)),
                          1 / (to - from));
}

/* The source that the newest track shows most of, and its time. */
static int newest_source(const gt_stepping *stepping, double *time) {
    const gait_controller *controller = stepping->controller;
    const gt_fading_track *track = gt_newest_track(stepping->state);
    *time = track->time;
    if (track->source != GAIT_NONE) return track->source;
    int source = gt_cycle_blend_main(controller, &stepping->state->blend, time)->source;
    *time = gt_source_time_of(gt_controller_source(controller, source), *time);
    return source;
}

void gt_tracks_features(const gt_stepping *stepping, float *features) {
    const gait_controller *controller = stepping->controller;
    double time;
    int source = newest_source(stepping, &time);
    gt_query_playing(&controller->database->tables, gt_controller_source(controller, source), time,
                     features);
}

double gt_tracks_spread(const gt_stepping *stepping, const float *features) {
    enum { SAMPLES = 10 };
    const gait_controller *controller = stepping->controller;
    double time;
    int source = newest_source(stepping, &time);
    double sum = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const gt_row *row = gt_controller_row(controller, source,
                                              time + SPREAD_SECONDS * ((i + 0.5) / SAMPLES - 0.5));
        sum += gt_pose_cost(controller, features, (int)(row - controller->database->tables.rows));
    }
    return sum / SAMPLES;
}

double gt_pose_cost(const gait_controller *controller, const float *features, int row) {
    const gt_tables *tables = &controller->database->tables;
    const float *values = tables->values + (ptrdiff_t)row * tables->column_count;
    double cost = 0;
    for (const gt_feature *feature = tables->features;
         feature < tables->features + tables->feature_count; feature++)
        for (int i = feature->first; !feature->responds && i < feature->first + feature->count; i++)
            cost += ((double)features[i] - values[i]) * ((double)features[i] - values[i]);
    return cost;
}

static void match_cycle_phase(const gt_stepping *stepping, const float *features) {
    enum { PHASES = 24 };
    const gait_controller *controller = stepping->controller;
    gt_cycle_blend *blend = &stepping->state->blend;
    double best = 0;
    double least = INFINITY;
    for (int i = 0; i < PHASES; i++) {
        double time;
        blend->phase = (double)i / PHASES;
        const gt_cycle *cycle = gt_cycle_blend_main(controller, blend, &time);
        const gt_row_source *source = gt_controller_source(controller, cycle->source);
        double cost =
            gt_pose_cost(controller, features, gt_row_at(source, gt_source_time_of(source, time)));
        if (cost >= least) continue;
        least = cost;
        best = blend->phase;
    }
    blend->phase = best;
}

void gt_tracks_return_to_cycles(const gt_stepping *stepping, double fade_seconds) {
    gt_locomotion_state *state = stepping->state;
    if (gt_newest_track(state)->source == GAIT_NONE) return;
    bool still_heard = false;
    for (int i = 0; i < state->track_count; i++)
        still_heard |= state->tracks[i].source == GAIT_NONE;
    if (!still_heard) {
        float features[GT_MAX_COLUMNS];
        gt_tracks_features(stepping, features);
        gt_cycle_blend_aim(stepping, true);
        match_cycle_phase(stepping, features);
    }
    gt_fading_track_begin(state, GAIT_NONE, 0, fade_seconds);
}

static bool role_leads(gait_role role) {
    return role == GAIT_ROLE_STOP || role == GAIT_ROLE_PIVOT || role == GAIT_ROLE_TURN;
}

double gt_tracks_lead(const gt_stepping *stepping, double steered_yaw) {
    const gt_fading_track *track = gt_newest_track(stepping->state);
    gt_steering_state *steering = &stepping->state->steering;
    gait_role role = gt_fading_track_role(stepping->controller, track);
    if (role != GAIT_ROLE_START && !role_leads(role)) return steered_yaw;
    double midway = gt_source_wrap_time(gt_controller_source(stepping->controller, track->source),
                                        track->time + GT_LEADING_RATE * stepping->dt / 2);
    gt_twist own = gt_source_velocity(stepping->controller, track->source, midway);
    if (role == GAIT_ROLE_START) {
        double most = START_HIGHEST_GAIN * gt_hypot(own.x, own.z);
        double speed = gt_vec_length(steering->velocity);
        if (speed > most) steering->velocity = gt_vec_scale(steering->velocity, most / speed);
        return steered_yaw;
    }
    gt_vec led = gt_vec_scale((gt_vec){own.x, 0, own.z}, GT_LEADING_RATE * track->gain);
    /* Whatever speed the actor has over a pivot's is gone by the end of the fade. */
    double fading = role == GAIT_ROLE_PIVOT ? (1 - track->fade) * track->duration : 0;
    steering->velocity =
        fading > stepping->dt ? gt_vec_lerp(steering->velocity, led, stepping->dt / fading) : led;
    steering->acceleration = (gt_vec){0, 0, 0};
    if (role == GAIT_ROLE_STOP) return steered_yaw;
    steering->yaw_rate = own.yaw * GT_LEADING_RATE * track->yaw_gain;
    return steering->yaw_rate * stepping->dt;
}

static double track_rate(const gt_stepping *stepping, const gt_fading_track *track,
                         double own_speed) {
    gait_role role = gt_fading_track_role(stepping->controller, track);
    if (role_leads(role)) return GT_LEADING_RATE;
    /* air.c sets the rate of a flight. */
    if (role == GAIT_ROLE_JUMP) return track->gain;
    return own_speed > 0 ? gt_rate_for_gain(gt_min(gt_vec_length(stepping->shown) / own_speed,
                                                   START_HIGHEST_GAIN))
                         : 1;
}

static void play_source_track(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited,
                              double weight, gt_fading_track *track, gt_stepping *stepping) {
    const gait_controller *controller = stepping->controller;
    const gt_row_source *source = gt_controller_source(controller, track->source);
    gt_twist own = gt_source_velocity(controller, track->source, track->time);
    double traction =
        gt_part_legwork(controller, controller->source_parts[track->source])->traction;
    own.x *= traction;
    own.z *= traction;
    double own_speed = gt_hypot(own.x, own.z);
    double rate = track_rate(stepping, track, own_speed);
    double seconds = rate * stepping->dt;
    if (!source->loops) seconds = gt_min(seconds, source->duration - track->time);
    bool jumps = gt_fading_track_role(controller, track) == GAIT_ROLE_JUMP;
    for (const gt_source_part *part = source->parts; part < source->parts + source->part_count;
         part++) {
        gt_inheritance share = gt_inheritance_part(inherited, weight * part->weight);
        gt_step model = gt_part_step(controller->database, part, track->time, track->time);
        const gt_cues *cues = &controller->take_cues[part->take];
        gt_playhead playhead = {.at = gt_cues_fold(cues, model.time).time};
        gt_step *step = gt_tick_play(tick, node, &share, cues, &playhead, seconds * part->pace);
        memcpy(step->axes, model.axes, sizeof step->axes);
        /* Only the steering and a jump change the actor's height. */
        step->axes[GAIT_AXIS_Y] = track->in_flight ? GAIT_AXIS_DISCARD : GAIT_AXIS_KEEP;
        gt_twist played = gt_twist_of(gt_step_delta(step, step->time_before, step->time));
        stepping->played = gt_twist_add(stepping->played, played, weight * part->weight);
    }
    track->time = gt_source_wrap_time(source, track->time + seconds);
    /* The legs of a jump are not warped, whatever the speed. */
    gt_vec velocity = jumps ? stepping->shown : (gt_vec){own.x * rate, 0, own.z * rate};
    stepping->played_velocity =
        gt_vec_add(stepping->played_velocity, gt_vec_scale(velocity, weight));
    stepping->played_speed += gt_vec_length(velocity) * weight;
    gt_legs_fit_part(stepping, controller->source_parts[track->source], weight, rate);
    stepping->played_yaw_rate += own.yaw * rate * weight;
}

static void advance_fades(gt_locomotion_state *state, double dt) {
    int oldest = 0;
    for (int i = 1; i < state->track_count; i++) {
        gt_fading_track *track = &state->tracks[i];
        track->fade = dt >= track->duration ? 1 : gt_min(track->fade + dt / track->duration, 1);
        if (track->fade == 1) oldest = i;
    }
    if (oldest == 0) return;
    state->track_count -= oldest;
    memmove(state->tracks, state->tracks + oldest,
            (size_t)state->track_count * sizeof(gt_fading_track));
}

void gt_tracks_play(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited,
                    gt_stepping *stepping) {
    gt_locomotion_state *state = stepping->state;
    advance_fades(state, stepping->dt);
    double remaining = 1;
    double cycles = 0;
    for (int i = state->track_count - 1; i >= 0; i--) {
        gt_fading_track *track = &state->tracks[i];
        double weight = i == 0 ? remaining : remaining * (1 - gt_inertia_curve(track->fade));
        remaining -= weight;
        if (track->source == GAIT_NONE)
            cycles += weight;
        else
            play_source_track(tick, node, inherited, weight, track, stepping);
    }
    if (cycles == 0) return;
    /* Cycles that are fading out keep their weights, or they would fade twice. */
    if (gt_newest_track(state)->source == GAIT_NONE) gt_cycle_blend_aim(stepping, false);
    gt_cycle_blend_play(tick, node, inherited, cycles, stepping);
}
