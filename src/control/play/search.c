/* Motion matching for the controller. The query is the playing pose and the path that the steering
 * is about to take. A winner is played only if warping can fit it to the actor's velocity, so the
 * search can improve the animation but never disobey the stick. */
#include "control/play/decisions.h"

#include "match/query.h"

static const double MATCH_FADE_SECONDS = 0.25;
/* A jump must cost less than this fraction of playing on, and less by this much. */
static const double MATCH_FAVOUR = 0.8;
static const double MATCH_MARGIN = 0.02;
/* A winner within this many seconds of the playing pose is not worth a jump. */
static const double MATCH_SAME_POSE_SECONDS = 0.3;
/* A match is entered within the first ratio of the shown speed, and kept within the second. */
static const double MATCH_ENTRY_RATIO = 1.2;
static const double MATCH_KEPT_RATIO = 1.4;
/* The same for the angle between its velocity and the shown one. */
static const double MATCH_ENTRY_ANGLE = 25 * GT_DEGREE;
static const double MATCH_KEPT_ANGLE = 40 * GT_DEGREE;
/* A match must still fit this many seconds after it is entered. */
static const double MATCH_LASTING_SECONDS = 0.4;
/* A match may carry the hips this many character heights lower than the cycles do. */
static const double MATCH_CROUCH_DEPTH = 0.01;
/* The step of the steering's prediction, in seconds. */
static const double PREDICTION_STEP = 1.0 / 15;

/* Advances a copy of the steering as if the wish went on as it is, and returns where it takes the
 * actor. */
static gait_delta predict_steering(const gt_stepping *stepping, double seconds,
                                   gt_steering_state *steering) {
    const gait_controller *controller = stepping->controller;
    gt_wish wish = stepping->wish;
    int steps = (int)ceil(seconds / PREDICTION_STEP);
    double dt = seconds / steps;
    double decay = gt_exp(-gt_spring_frequency(controller) * dt);
    gait_delta travel = GT_DELTA_ZERO;
    for (int i = 0; i < steps; i++) {
        double yaw = gt_steering_step(controller, steering, &wish, dt, decay);
        gt_twist step = {steering->velocity.x * dt, 0, steering->velocity.z * dt, yaw};
        travel = gait_delta_then(travel, gt_twist_delta(step));
        double swing = stepping->state->wish_yaw_rate * dt;
        wish.yaw += swing - yaw;
        wish.velocity =
            gt_vec_rotate_yaw(wish.velocity, gt_sin_cos((wish.strafes ? 0 : swing) - yaw));
    }
    return travel;
}

static gait_delta predicted_point(const void *context, double seconds) {
    const gt_stepping *stepping = context;
    gt_steering_state steering = stepping->state->steering;
    return predict_steering(stepping, seconds, &steering);
}

/* Whether a source crouches between two times, compared with the cycles of up to about this speed.
 * Clips of several performers differ like that, and switching between them would bob. */
static bool match_crouches(const gt_stepping *stepping, int source, double from, double to) {
    const gait_controller *controller = stepping->controller;
    double fastest = MATCH_KEPT_RATIO * gt_vec_length(stepping->shown);
    double lowest = controller->cycles[0].lowest_hips;
    for (int i = 1; i < controller->cycle_count; i++)
        if (controller->cycles[i].speed < fastest)
            lowest = gt_min(lowest, controller->cycles[i].lowest_hips);
    lowest -= MATCH_CROUCH_DEPTH * controller->skeleton->height;
    double step = gt_source_step(gt_controller_source(controller, source));
    for (int i = 0; step > 0 && from + i * step <= to; i++) {
        const gt_row *row = gt_controller_row(controller, source, from + i * step);
        if (controller->row_hips[row - controller->database->tables.rows] < lowest) return true;
    }
    return false;
}

/* Whether a source can be warped to the shown velocity, and has poses left to fade out with. */
static bool match_fits(const gt_stepping *stepping, int source, double time, double ratio,
                       double angle) {
    const gait_controller *controller = stepping->controller;
    const gt_row_source *played = gt_controller_source(controller, source);
    double later = time + MATCH_FADE_SECONDS * ratio;
    if ((!played->loops && later > played->duration) ||
        !(gt_controller_row(controller, source, later)->flags & GT_ROW_PLAYABLE) ||
        match_crouches(stepping, source, time, later))
        return false;
    gt_twist own = gt_source_velocity(controller, source, time);
    double own_speed = gt_hypot(own.x, own.z);
    return gt_in_range(gt_vec_length(stepping->shown), own_speed / ratio, own_speed * ratio) &&
           fabs(gt_yaw_between((gt_vec){own.x, 0, own.z}, stepping->shown)) < angle;
}

/* Whether a source will still keep pace with the steering once it has faded in. */
static bool match_lasts(const gt_stepping *stepping, int source, double time) {
    gt_steering_state later = stepping->state->steering;
    predict_steering(stepping, MATCH_LASTING_SECONDS, &later);
    double own =
        gt_controller_row(stepping->controller, source, time + MATCH_LASTING_SECONDS)->speed;
    return gt_in_range(gt_vec_length(later.velocity), own / MATCH_ENTRY_RATIO,
                       own * MATCH_ENTRY_RATIO);
}

/* Jumps to the best pose if it fits and, unless the playing one `must` be left, is clearly better.
 * Returns whether it did. */
static bool jump_to_match(const gt_stepping *stepping, bool must) {
    const gait_controller *controller = stepping->controller;
    const gt_tables *tables = &controller->database->tables;
    const gt_fading_track *track = gt_newest_track(stepping->state);
    float playing[GT_MAX_COLUMNS], query[GT_MAX_COLUMNS];
    gt_tracks_features(stepping, playing);
    memcpy(query, playing, (size_t)tables->column_count * sizeof *query);
    gt_query_set_future(tables, predicted_point, stepping, query);
    float cost = gt_table_cost(&(gt_table){playing, &(float){1}, tables->column_count}, 0, query);
    gt_decisions_note_match(stepping, query, cost);
    gt_search_result rival = {GAIT_NONE,
                              must ? INFINITY : (float)(cost * MATCH_FAVOUR - MATCH_MARGIN)};
    if (rival.cost <= 0) return false;
    int row = gt_index_search(&controller->index, query, rival).row;
    if (row == GAIT_NONE) return false;
    const gt_row_source *winner = gt_source_of(tables, row);
    int source = (int)(winner - tables->sources);
    double time = gt_row_time(winner, row);
    /* The blend plays an authored cycle at exactly the right speed. */
    if (controller->source_parts[source]->role == GAIT_ROLE_CYCLE && winner->part_count == 1) {
        gt_tracks_return_to_cycles(stepping, MATCH_FADE_SECONDS);
        return true;
    }
    if (source == track->source &&
        (winner->loops || fabs(time - track->time) < MATCH_SAME_POSE_SECONDS))
        return false;
    if (!match_fits(stepping, source, time, MATCH_ENTRY_RATIO, MATCH_ENTRY_ANGLE) ||
        !match_lasts(stepping, source, time))
        return false;
    gt_fading_track_begin(stepping->state, source, time, MATCH_FADE_SECONDS);
    return true;
}

void gt_matches_choose(const gt_stepping *stepping, bool may_search) {
    const gait_controller *controller = stepping->controller;
    const gt_fading_track *track = gt_newest_track(stepping->state);
    if (track->transition != GAIT_NONE) return;
    bool matches = stepping->state->style == GAIT_STYLE_MATCHING && controller->index.lines &&
                   stepping->wish.speed > 0 && !stepping->blocked;
    bool must =
        track->source != GAIT_NONE && !(matches && match_fits(stepping, track->source, track->time,
                                                              MATCH_KEPT_RATIO, MATCH_KEPT_ANGLE));
    bool settled = track->fade == 1 || stepping->state->track_count == 1;
    if (matches && settled && (must || may_search) && jump_to_match(stepping, must)) return;
    if (must) gt_tracks_return_to_cycles(stepping, MATCH_FADE_SECONDS);
}
