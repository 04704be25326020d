/* Motion matching for the controller. The query is the playing pose and the path that the steering
 * is about to take. A winner is played only if warping can fit it to the actor's velocity, so the
 * search can improve the animation but never disobey the stick. */
#include "control/play/decisions.h"

#include "control/travel.h"
#include "match/query.h"

/* A jump must cost less than this fraction of playing on, and less by this much. */
static const double MATCH_FAVOUR = 0.8;
static const double MATCH_MARGIN = 0.02;
/* A winner within this many seconds of the playing pose is not worth a jump. */
static const double MATCH_SAME_POSE_SECONDS = 0.3;

/* How far a match may be warped: the shown speed over its own, and the angle between them. */
typedef struct match_limits {
    double lowest_gain, highest_gain, angle;
} match_limits;

static const match_limits ENTERED_MATCH = {0.7, 1.3, 25 * GT_DEGREE};
static const match_limits KEPT_MATCH = {0.55, 1.5, 45 * GT_DEGREE};

/* A match must fit at these times after it is entered, in seconds: halfway through its fade, and
 * well after it. */
static const double MATCH_CHECKS[] = {GT_MATCH_FADE_SECONDS / 2, 0.4};
/* About the fastest that a performer keeps turning on the move, in radians a second. */
static const double PERFORMED_YAW_RATE = 120 * GT_DEGREE;
/* The step of the steering's prediction, in seconds. */
static const double PREDICTION_STEP = 1.0 / 15;

/* Advances a copy of the steering as if the wish went on as it is, and returns where it takes the
 * actor. A player turns faster than any performer, and would leave every pose about equally far
 * from the query. So the path turns no faster than a performer does, and warping makes up the rest.
 */
static gait_delta predict_steering(const gt_stepping *stepping, double seconds,
                                   gt_steering_state *steering) {
    const gait_controller *controller = stepping->controller;
    gt_wish wish = stepping->wish;
    int steps = (int)ceil(seconds / PREDICTION_STEP);
    double dt = seconds / steps;
    double decay = gt_exp(-gt_spring_frequency(controller) * dt);
    double most = PERFORMED_YAW_RATE * dt;
    double owed = 0;
    gait_delta travel = GT_DELTA_ZERO;
    for (int i = 0; i < steps; i++) {
        double yaw = gt_steering_step(controller, steering, &wish, dt, decay);
        gt_twist step = {steering->velocity.x * dt, 0, steering->velocity.z * dt,
                         gt_clamp(owed + yaw, -most, most)};
        owed += yaw - step.yaw;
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

/* Whether a source can be warped to a velocity. */
static bool match_fits(const gait_controller *controller, int source, double time, gt_vec velocity,
                       const match_limits *limits) {
    gt_twist own = gt_source_velocity(controller, source, time);
    double speed = gt_hypot(own.x, own.z);
    return gt_in_range(gt_vec_length(velocity), speed * limits->lowest_gain,
                       speed * limits->highest_gain) &&
           fabs(gt_yaw_between((gt_vec){own.x, 0, own.z}, velocity)) < limits->angle;
}

/* Whether a source will keep pace with the steering as it fades in, and afterwards. */
static bool match_may_begin(const gt_stepping *stepping, int source, double time) {
    const gait_controller *controller = stepping->controller;
    const gt_row_source *played = gt_controller_source(controller, source);
    for (int i = 0; i < GT_COUNT(MATCH_CHECKS); i++) {
        gt_steering_state later = stepping->state->steering;
        predict_steering(stepping, MATCH_CHECKS[i], &later);
        if (!match_fits(controller, source, gt_source_wrap_time(played, time + MATCH_CHECKS[i]),
                        gt_vec_sub(later.velocity, stepping->state->obstruction), &ENTERED_MATCH))
            return false;
    }
    return true;
}

/* Whether a match has poses left to fade out with, and still fits once it has faded in. */
static bool match_may_go_on(const gt_stepping *stepping, const gt_fading_track *track) {
    const gait_controller *controller = stepping->controller;
    const gt_row *row = gt_controller_row(controller, track->source, track->time);
    return controller->seconds_left[row - controller->database->tables.rows] >
               GT_MATCH_FADE_SECONDS * GT_FASTEST_NATURAL_RATE &&
           (track->fade < 0.5 ||
            match_fits(controller, track->source, track->time, stepping->shown, &KEPT_MATCH));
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
        gt_tracks_return_to_cycles(stepping, GT_MATCH_FADE_SECONDS);
        return true;
    }
    if (source == track->source &&
        (winner->loops || fabs(time - track->time) < MATCH_SAME_POSE_SECONDS))
        return false;
    if (!match_may_begin(stepping, source, time)) return false;
    gt_fading_track_begin(stepping->state, source, time, GT_MATCH_FADE_SECONDS);
    return true;
}

void gt_matches_choose(const gt_stepping *stepping, bool may_search) {
    const gait_controller *controller = stepping->controller;
    const gt_fading_track *track = gt_newest_track(stepping->state);
    if (track->transition != GAIT_NONE) return;
    bool matches = stepping->state->style == GAIT_STYLE_MATCHING && controller->index.lines &&
                   stepping->wish.speed > 0 && !stepping->blocked;
    bool must = track->source != GAIT_NONE && !(matches && match_may_go_on(stepping, track));
    bool settled = track->fade == 1 || stepping->state->track_count == 1;
    if (matches && settled && (must || may_search) && jump_to_match(stepping, must)) return;
    if (must) gt_tracks_return_to_cycles(stepping, GT_MATCH_FADE_SECONDS);
}
