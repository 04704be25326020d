/* Model selection: the body either goes straight on level ground, or turns, or climbs. Each richer
 * model is fitted, and kept only if the feet clearly support it, because a straight cycle must stay
 * exactly straight. */
#include "feet/solver.h"

/* The pattern in which feet move, which tells a gait from a recoil, a flap or a twist. */

/* A foot has stepped if it rises this far off its ground, in character heights. */
static const double LEAST_LIFT = 0.006;

/* Feet move together if their velocities about the hips correlate by more than this. */
static const double IN_UNISON = 0.7;

static bool foot_lifts(const gt_feet *feet, int foot) {
    for (int i = 0; i < feet->step_count; i++) {
        double clearance = INFINITY;
        for (int point = 0; point < feet->point_count; point++)
            if (feet->points[point].foot == foot)
                clearance = gt_min(clearance, gt_feet_samples(feet, point)[i].clearance);
        if (clearance > LEAST_LIFT * feet->input->height) return true;
    }
    return false;
}

static int count_lifting_feet(const gt_feet *feet) {
    int count = 0;
    for (int foot = 0; foot < feet->foot_count; foot++)
        count += foot_lifts(feet, foot);
    return count;
}

bool gt_feet_any_step(const gt_feet *feet) {
    return count_lifting_feet(feet) > 0;
}

bool gt_feet_tumble(const gt_feet *feet) {
    for (int i = 0; i < feet->step_count; i++)
        if (feet->body_steps[i].trunk.y < 0) return true;
    return false;
}

bool gt_feet_all_step(const gt_feet *feet) {
    int lifting = count_lifting_feet(feet);
    return lifting > 1 && 2 * lifting > feet->foot_count;
}

/* The correlation of two points' velocities relative to the hips. The sideways part, along the
 * line between the points, counts whatever its sign, because a pair of wings mirrors it. */
static double velocity_correlation(const gt_feet *feet, int point, int other) {
    const gt_point_sample *a = gt_feet_samples(feet, point);
    const gt_point_sample *b = gt_feet_samples(feet, other);
    double product = 0;
    double squares = 0;
    for (int i = 0; i < feet->step_count; i++) {
        gt_vec hips_velocity = gt_vec_from(feet->body_steps[i].hips_velocity);
        gt_vec u = gt_vec_sub(gt_vec_from(a[i].velocity), hips_velocity);
        gt_vec v = gt_vec_sub(gt_vec_from(b[i].velocity), hips_velocity);
        gt_vec side = gt_vec_unit(
            gt_vec_horizontal(gt_vec_sub(gt_vec_from(a[i].position), gt_vec_from(b[i].position))));
        double across = gt_vec_dot(u, side) * gt_vec_dot(v, side);
        product += gt_vec_dot(u, v) - across + fabs(across);
        squares += (gt_vec_dot(u, u) + gt_vec_dot(v, v)) / 2;
    }
    return squares > 0 ? product / squares : 1;
}

bool gt_feet_move_together(const gt_feet *feet) {
    for (int point = 1; point < feet->point_count; point++)
        if (feet->points[point].foot != feet->points[point - 1].foot &&
            velocity_correlation(feet, 0, point) < IN_UNISON)
            return false;
    return true;
}

bool gt_feet_alternate(const gt_feet *feet) {
    const gt_point_sample *first = gt_feet_samples(feet, 0);
    const gt_point_sample *last = gt_feet_samples(feet, feet->point_count - 1);
    gt_vec sums[2] = {{0, 0, 0}, {0, 0, 0}};
    double products = 0;
    for (int i = 0; i < feet->step_count; i++) {
        gt_vec hips = feet->body_steps[i].hips;
        gt_vec a = gt_vec_horizontal(gt_vec_sub(gt_vec_from(first[i].position), hips));
        gt_vec b = gt_vec_horizontal(gt_vec_sub(gt_vec_from(last[i].position), hips));
        sums[0] = gt_vec_add(sums[0], a);
        sums[1] = gt_vec_add(sums[1], b);
        products += gt_vec_dot(a, b);
    }
    /* The covariance of their positions under the hips is negative. */
    return products * feet->step_count < gt_vec_dot(sums[0], sums[1]);
}

/* The turn of a four-legged body, from the bend of its spine.
 *
 * Animators make such a turn in place by bending the spine and stepping towards the inside of
 * the bend, and seldom twist the hooves. The feet alone then show a side step. The body is
 * steered as a car is (the bicycle model): its yaw rate is its sideways speed over its
 * wheelbase. */

/* The line from the hind feet to the forefeet must be this far off the hips' heading, on average.
 */
static const double LEAST_BEND = 15 * GT_DEGREE;
/* This fraction of the travel must be across that line, towards the inside of the bend. */
static const double MIN_SIDEWAYS_FRACTION = 0.5;
/* The forefeet of a long body stand at least this far before the hind feet, in character heights.
 */
static const double SHORTEST_WHEELBASE = 0.25;

/* Sets weights that sum to +1 over the contact points of the forefeet, and to -1 over the
 * others. Returns the wheelbase at rest. */
static gt_vec weigh_fore_and_hind(const gt_feet *feet, double *weights) {
    const gt_body *character = &feet->input->body;
    const gt_poser *rest = &character->standing;
    gt_vec ahead =
        gt_vec_unit(gt_vec_horizontal(gt_vec_sub(gt_poser_position(rest, character->figure.head),
                                                 gt_poser_position(rest, character->hips))));
    double middle = 0;
    for (int point = 0; point < feet->point_count; point++) {
        weights[point] = gt_vec_dot(gt_poser_position(rest, feet->points[point].node), ahead);
        middle += weights[point] / feet->point_count;
    }
    int fore = 0;
    for (int point = 0; point < feet->point_count; point++)
        fore += weights[point] > middle;
    gt_vec wheelbase = {0, 0, 0};
    for (int point = 0; fore > 0 && fore < feet->point_count && point < feet->point_count;
         point++) {
        weights[point] = weights[point] > middle ? 1.0 / fore : -1.0 / (feet->point_count - fore);
        gt_vec position = gt_vec_horizontal(gt_poser_position(rest, feet->points[point].node));
        wheelbase = gt_vec_add(wheelbase, gt_vec_scale(position, weights[point]));
    }
    return wheelbase;
}

/* Adds a turn to a straight fit, if the body is long and steps towards the bend of its spine. */
static void steer_by_spine(gt_feet *feet) {
    if (feet->foot_count < 4 || !feet->input->loops) return;
    double weights[GT_MAX_CONTACT_POINTS];
    gt_vec at_rest = weigh_fore_and_hind(feet, weights);
    if (gt_vec_length(at_rest) < SHORTEST_WHEELBASE * feet->input->height) return;
    gt_vec wheelbase = {0, 0, 0};
    gt_vec center = {0, 0, 0};
    gt_vec velocity = {0, 0, 0};
    for (int i = 0; i < feet->step_count; i++) {
        for (int point = 0; point < feet->point_count; point++) {
            gt_vec offset =
                gt_offset_from_hips(&gt_feet_samples(feet, point)[i], &feet->body_steps[i]);
            offset = gt_vec_scale(offset, 1.0 / feet->step_count);
            wheelbase = gt_vec_add(wheelbase, gt_vec_scale(offset, weights[point]));
            center = gt_vec_add(center, gt_vec_scale(offset, fabs(weights[point]) / 2));
        }
        velocity = gt_vec_add(velocity, gt_vec_horizontal(feet->body_steps[i].velocity));
    }
    double bend = gt_wrap_angle(gt_atan2(wheelbase.x, wheelbase.z) -
                                gt_atan2(at_rest.x, at_rest.z) - feet->mean_hips_yaw);
    gt_vec left = gt_yaw_velocity(1, gt_vec_unit(wheelbase));
    double inwards = gt_vec_dot(gt_vec_unit(velocity), left) * (bend > 0 ? 1 : -1);
    if (fabs(bend) < LEAST_BEND || inwards < MIN_SIDEWAYS_FRACTION) return;

    /* The turn is about the middle of the feet, which keeps the velocity that they imply. */
    feet->turns = true;
    feet->is_steered = true;
    for (int i = 0; i < feet->step_count; i++) {
        gt_body_step *body = &feet->body_steps[i];
        body->yaw_rate = gt_vec_dot(body->velocity, left) / gt_vec_length(wheelbase);
        body->velocity = gt_vec_sub(body->velocity, gt_yaw_velocity(body->yaw_rate, center));
    }
}

/* Choosing among the models. */

/* Support is the mean over the clip of how firmly planted feet carry the body, from 0 to 1. */

/* Feet with less support than this are too seldom planted to show a turn. */
static const double TURN_SUPPORT = 0.35;
/* A turning fit must keep this fraction of the straight fit's support. */
static const double TURN_KEEPS = 0.97;
/* Real feet pivot, so the fit finds up to this turn in a straight capture. */
static const double TURN_NOISE = 25.5 * GT_DEGREE;
/* It finds up to this one in a keyed cycle, where the twist of planted feet is exact. */
static const double KEYED_TURN_NOISE = 12 * GT_DEGREE;
/* The fit of a long, straight capture may also drift by this much a second. So some stretch of a
 * clip that is no cycle must turn by the second angle more than that. */
static const double YAW_DRIFT = 4 * GT_DEGREE;
static const double LEAST_SHARP_TURN = 20 * GT_DEGREE;
/* No performer or skeleton is quite upright, so a lean of up to this angle may be only posture. */
static const double POSTURE_LEAN = 1.5 * GT_DEGREE;
/* The turn must be this fraction of all turning to and fro. A dance has far less. */
static const double ONE_WAY_TURN = 0.4;
/* The same for a long walk, in which every step adds a little turning to and fro. */
static const double WEAVING_TURN = 0.25;
/* A path that winds has a bend of at least this angle, and this length in character heights. */
static const double WINDING_TURN = 45 * GT_DEGREE;
static const double WINDING_DISTANCE = 2;
/* A capture that halts or covers less ground also winds, if a turning fit has this many times the
 * support of a straight one, and the path has this length. */
static const double HALTING_TURN_GAIN = 1.025;
static const double HALTING_DISTANCE = 1;
/* The twist of planted feet confirms a turn if it amounts to this fraction of it, and is exact if
 * it amounts to the second. */
static const double TWIST_CONFIRMS = 0.4;
static const double TWIST_IS_EXACT = 0.85;
/* A gait with less support than this has flight in it, like a run. */
static const double RUN_SUPPORT = 0.65;
/* A root that turns by less than this may still leave most of the turn to the feet. */
static const double SLIGHT_TURN = 30 * GT_DEGREE;
/* A body that covers less than this, in character heights, turns on the spot. */
static const double ON_THE_SPOT = 0.5;

/* A climb must have this many times the support of level ground, and at least this support. A
 * run's brief contacts can be explained in many ways, so with less support a climb must do far
 * better, and be at least this steep. */
static const double CLIMB_GAIN = 1.1;
static const double CLIMB_SUPPORT = 0.5;
static const double BRIEF_CLIMB_GAIN = 2;
static const double BRIEF_CLIMB_SLOPE = 0.25;
/* The slow part of a swing can look as even as a contact on stairs. But a fit to it has less
 * than this fraction of the speed of a fit to the true contacts. */
static const double MIN_CLIMB_DISTANCE = 0.5;
/* Unless a climb was asked for, it needs more: the slope of a stair and this fraction of the level
 * fit's speed, or the slope of a ramp and the support of feet that are planted exactly. */
static const double STAIR_SLOPE = 0.35;
static const double STAIR_DISTANCE = 0.8;
static const double RAMP_SLOPE = 0.1;
static const double RAMP_SUPPORT = 0.85;
/* On a ladder the hands share the work, so the feet give less support. A cycle that rises by more
 * than it advances needs this much, and this many times the support of level ground. */
static const double LADDER_SUPPORT = 0.5;
static const double LADDER_GAIN = 1.25;

/* A first fit that finds less than this fraction of the least turn or rise is not refined. */
static const double HOPELESS_FRACTION = 0.5;

/* The totals of one fit, by which models are compared. */
typedef struct fit_totals {
    double support;
    double distance, flat_distance, rise;
    double yaw, turning; /* The net yaw, and the sum of its absolute changes. */
} fit_totals;

static fit_totals sum_fit(const gt_feet *feet) {
    fit_totals sums = {.support = gt_feet_mean_support(feet)};
    for (int i = 0; i < feet->step_count; i++) {
        const gt_body_step *body = &feet->body_steps[i];
        sums.distance += gt_vec_length(body->velocity) * feet->step;
        sums.flat_distance += gt_flat_length(body->velocity) * feet->step;
        sums.rise += body->velocity.y * feet->step;
        sums.yaw += body->yaw_rate * feet->step;
        sums.turning += fabs(body->yaw_rate) * feet->step;
    }
    return sums;
}

static double widest_fitted_yaw(const gt_feet *feet) {
    double yaw = 0;
    double widest = 0;
    for (int i = 0; i < feet->step_count; i++) {
        yaw += feet->body_steps[i].yaw_rate * feet->step;
        widest = gt_max(widest, fabs(yaw));
    }
    return feet->input->loops ? fabs(yaw) : widest;
}

/* Fits twice, because gravity can be estimated only from a fit that turns, and that needs a
 * guess at gravity first. */
static void fit_turning(gt_feet *feet) {
    feet->turns = true;
    feet->gravity = GT_USUAL_GRAVITY * feet->input->height;
    gt_feet_fit(feet);
    bool is_asked_for = feet->input->options.rotation == GAIT_TURNING_CONTACTS;
    if (!is_asked_for &&
        widest_fitted_yaw(feet) < HOPELESS_FRACTION * feet->input->options.min_turn)
        return;
    feet->gravity = gt_feet_gravity(feet);
    gt_feet_fit(feet);
}

static void fit_straight(gt_feet *feet) {
    feet->turns = false;
    gt_feet_fit(feet);
}

/* The yaw rate that the fit may find on a straight path. Where a run's turn rests on its lean
 * alone, that includes the rate of the curve for which its posture would be the right lean. */
static double yaw_drift(const gt_feet *feet) {
    fit_totals fit = sum_fit(feet);
    if (fit.support >= RUN_SUPPORT || gt_feet_twist(feet) / fit.yaw > TWIST_CONFIRMS)
        return YAW_DRIFT;
    double speed = fit.flat_distance / (feet->step_count * feet->step);
    return gt_max(YAW_DRIFT, feet->gravity * POSTURE_LEAN / speed);
}

/* The largest turn in any stretch of the clip, less the drift that the fit may gather in that
 * time. This is the maximum subarray problem (Kadane's algorithm), once for each direction. */
static double sharpest_turn(const gt_feet *feet) {
    double left = 0;
    double right = 0;
    double most = 0;
    double drift = yaw_drift(feet);
    for (int i = 0; i < feet->step_count; i++) {
        double yaw_rate = feet->body_steps[i].yaw_rate;
        left = gt_max(left + (yaw_rate - drift) * feet->step, 0);
        right = gt_max(right - (yaw_rate + drift) * feet->step, 0);
        most = gt_max(most, gt_max(left, right));
    }
    return most;
}

/* Whether the two feet are one behind the other along the direction of travel, as in a side
 * step. */
static bool goes_sideways(const gt_feet *feet) {
    if (feet->foot_count != 2) return false;
    gt_vec apart = {0, 0, 0};
    gt_vec travel = {0, 0, 0};
    for (int i = 0; i < feet->step_count; i++) {
        gt_vec first = gt_vec_from(gt_feet_samples(feet, 0)[i].position);
        gt_vec last = gt_vec_from(gt_feet_samples(feet, feet->point_count - 1)[i].position);
        apart = gt_vec_add(apart, gt_vec_horizontal(gt_vec_sub(first, last)));
        travel = gt_vec_add(travel, gt_vec_horizontal(feet->body_steps[i].velocity));
    }
    return fabs(gt_vec_dot(gt_vec_unit(apart), gt_vec_unit(travel))) > sqrt(0.5);
}

/* In a turn, every planted foot twists the same way. In a limp only the dragged one twists. */
static bool most_feet_twist(const gt_feet *feet, double yaw) {
    double yaw_rate = yaw / (feet->step_count * feet->step);
    int twisting = 0;
    for (int foot = 0; foot < feet->foot_count; foot++)
        twisting += gt_foot_yaw_rate(feet, foot) / yaw_rate > TWIST_CONFIRMS / 2;
    return 2 * twisting > feet->foot_count;
}

/* Whether the fitted path has a bend that no noise explains, whatever its net turn. */
static bool path_winds(const gt_feet *feet, fit_totals straight, fit_totals turning) {
    if (sharpest_turn(feet) <= WINDING_TURN || feet->climbs || gt_feet_tumble(feet)) return false;
    double heights = straight.flat_distance / feet->input->height;
    if (turning.support > straight.support && heights > WINDING_DISTANCE &&
        gt_feet_are_steady(feet))
        return true;
    return turning.support > HALTING_TURN_GAIN * straight.support && heights > HALTING_DISTANCE &&
           !feet->input->loops && !gt_feet_are_keyed(feet);
}

/* Whether a clip that is no cycle is plainly a walk or a run. */
static bool goes_a_long_way(const gt_feet *feet, fit_totals straight) {
    return !feet->input->loops && straight.flat_distance > WINDING_DISTANCE * feet->input->height &&
           !gt_feet_tumble(feet);
}

/* Whether the turn that was just fitted is real. */
static bool turn_is_clear(const gt_feet *feet, const gt_root_evidence *known, fit_totals straight) {
    const gt_analysis_input *input = feet->input;
    fit_totals turning = sum_fit(feet);
    double angle = fabs(turning.yaw);
    if (turning.support < gt_max(TURN_SUPPORT, TURN_KEEPS * straight.support)) return false;
    if (path_winds(feet, straight, turning)) return true;
    bool root_has_turn = known->root_turns && fabs(known->root_yaw) > SLIGHT_TURN;
    double one_way = goes_a_long_way(feet, straight) ? WEAVING_TURN : ONE_WAY_TURN;
    if (root_has_turn || angle < input->options.min_turn || angle < one_way * turning.turning)
        return false;
    double twist = most_feet_twist(feet, turning.yaw) ? gt_feet_twist(feet) / turning.yaw : 0;
    /* The lean of a body that climbs or rolls shows no turn. */
    if ((feet->climbs || gt_feet_tumble(feet)) && twist < TWIST_CONFIRMS) return false;
    if (twist > TWIST_IS_EXACT && turning.support > straight.support && gt_feet_are_keyed(feet))
        return angle > KEYED_TURN_NOISE;
    /* Hips that end turned in the same direction are further evidence, except on stairs, where
     * feet and hips both swivel at each step. */
    bool hips_agree = known->root_yaw * turning.yaw > 0 && !known->root_turns && !feet->climbs;
    if (!input->loops && sharpest_turn(feet) < LEAST_SHARP_TURN) return false;
    if (angle + (hips_agree ? fabs(known->root_yaw) / 2 : 0) < TURN_NOISE) return false;
    if (straight.flat_distance < ON_THE_SPOT * input->height)
        return twist > TWIST_CONFIRMS && gt_body_is_raised(&input->body, input->hips);
    /* A cycle's lean may be only its style. It is trusted only in a forward or backward run,
     * which has no other evidence of a turn. */
    double speed = straight.flat_distance / (feet->step_count * feet->step * input->height);
    bool runs = straight.support < RUN_SUPPORT && speed > GT_RUNNING_SPEED;
    return twist > TWIST_CONFIRMS || !input->loops || (runs && !goes_sideways(feet));
}

static void choose_turn(gt_feet *feet, const gt_root_evidence *known) {
    const gait_extract_options *options = &feet->input->options;
    fit_totals straight = sum_fit(feet);
    bool root_has_turn = known->root_turns && feet->input->loops;
    /* Feet swivel in a spin or a fall. But a long run may end on a crouch, or swing its hips. */
    bool is_misleading = goes_a_long_way(feet, straight)
                             ? known->root_spins && known->root_turns
                             : known->root_spins || known->changes_posture;
    if (options->rotation == GAIT_TURNING_CONTACTS) {
        fit_turning(feet);
        if (feet->lacks_turn_evidence || widest_fitted_yaw(feet) < options->min_turn)
            fit_straight(feet);
    } else if (options->rotation == GAIT_TURNING_AUTO && !root_has_turn && !is_misleading &&
               gt_feet_any_step(feet)) {
        fit_turning(feet);
        if (feet->lacks_turn_evidence || !turn_is_clear(feet, known, straight)) fit_straight(feet);
        feet->lacks_turn_evidence = false;
    }
    bool may_turn = options->rotation == GAIT_TURNING_CONTACTS ||
                    (options->rotation == GAIT_TURNING_AUTO && !known->root_turns);
    if (may_turn && !feet->turns) steer_by_spine(feet);
}

static bool explains_better(fit_totals climb, fit_totals level) {
    if (climb.distance < MIN_CLIMB_DISTANCE * level.distance) return false;
    if (climb.support > CLIMB_GAIN * level.support && climb.support > CLIMB_SUPPORT) return true;
    return climb.support > BRIEF_CLIMB_GAIN * level.support &&
           fabs(climb.rise) > BRIEF_CLIMB_SLOPE * climb.flat_distance;
}

static bool climb_is_clear(const gt_feet *feet, fit_totals climb, fit_totals level) {
    double rise = fabs(climb.rise);
    if (rise < GT_LEAST_RISE * feet->input->height) return false;
    return (rise > STAIR_SLOPE * climb.flat_distance && climb.support > CLIMB_SUPPORT &&
            climb.distance > STAIR_DISTANCE * level.distance) ||
           (rise > RAMP_SLOPE * climb.flat_distance && climb.support > RAMP_SUPPORT);
}

static bool climbs_ladder(const gt_feet *feet, fit_totals climb, fit_totals level) {
    double least_rise = gt_max(climb.flat_distance, GT_LEAST_RISE * feet->input->height);
    return feet->input->loops && fabs(climb.rise) > least_rise &&
           climb.distance > MIN_CLIMB_DISTANCE * level.distance &&
           climb.support > gt_max(LADDER_SUPPORT, LADDER_GAIN * level.support);
}

/* On stairs, a planted foot sinks relative to the body, so its height means nothing until the
 * climb is known. */
static gait_status choose_climb(gt_feet *feet, const gt_root_evidence *known, gt_arena *scratch,
                                gait_error *error) {
    int vertical = feet->input->options.vertical;
    fit_totals level = sum_fit(feet);
    bool may_climb = vertical == GAIT_AUTO && !known->root_rises && !known->changes_posture &&
                     CLIMB_GAIN * level.support < 1 && feet->foot_count > 1 &&
                     !gt_feet_move_together(feet);
    if (!gt_is_on(vertical) && !may_climb) return GAIT_OK;
    feet->climbs = true;
    gt_feet_score_without_heights(feet);
    gt_feet_fit(feet);
    double least_rise = HOPELESS_FRACTION * GT_LEAST_RISE * feet->input->height;
    if (gt_is_on(vertical) || fabs(sum_fit(feet).rise) > least_rise) {
        GT_TRY(gt_feet_score(feet, scratch, error));
        gt_feet_fit(feet);
    }
    fit_totals climb = sum_fit(feet);
    if (climbs_ladder(feet, climb, level) ||
        (explains_better(climb, level) &&
         (gt_is_on(vertical) || climb_is_clear(feet, climb, level))))
        return GAIT_OK;
    feet->climbs = false;
    GT_TRY(gt_feet_score(feet, scratch, error));
    gt_feet_fit(feet);
    return GAIT_OK;
}

gait_status gt_feet_choose_model(gt_feet *feet, const gt_root_evidence *known, gt_arena *scratch,
                                 gait_error *error) {
    GT_TRY(choose_climb(feet, known, scratch, error));
    choose_turn(feet, known);
    return GAIT_OK;
}
