/* Chooses what the body does over its feet: it goes straight on level ground, or it turns, or it
 * climbs. Each richer model is fitted, and kept only if the feet clearly bear it out, since a
 * straight cycle must stay exactly straight. */
#include "extract/feet_data.h"

/* Support is the mean over the clip of how firmly planted feet carry the body, from 0 to 1. */

/* Feet with less support than this are too seldom planted to show a turn. */
static const double TURN_SUPPORT = 0.35;
/* A turning fit must keep this fraction of the straight fit's support. */
static const double TURN_KEEPS = 0.97;
/* Real feet pivot, so the fit finds up to this turn in a straight capture. */
static const double TURN_NOISE = 25.5 * GT_DEGREE;
/* It finds up to this one in a keyed cycle, where the twist of planted feet is exact. */
static const double KEYED_TURN_NOISE = 12 * GT_DEGREE;
/* The turn must be this fraction of all turning to and fro. A dance has far less. */
static const double ONE_WAY = 0.4;
/* The twist of planted feet confirms a turn if it amounts to this fraction of it, and is exact if
 * it amounts to the second. */
static const double TWIST_CONFIRMS = 0.4;
static const double TWIST_IS_EXACT = 0.85;
/* A gait with less support than this has flight in it. */
static const double RUN_SUPPORT = 0.65;
/* A root that turns by less than this may still leave most of the turn to the feet. */
static const double SLIGHT_TURN = 30 * GT_DEGREE;
/* A body that covers less than this, in character heights, turns on the spot. */
static const double ON_THE_SPOT = 0.5;

/* Stairs must give this many times the support of level ground, and this much. A run's brief
 * stances can be explained in many ways, so it must do far better, and rise by this slope. */
static const double BETTER = 1.1;
static const double FIRM = 0.55;
static const double FAR_BETTER = 2;
static const double STEEP = 0.25;
/* The slow part of a swing can look as even as a stance on stairs. But it leaves less than this
 * fraction of the speed that the true stances give. */
static const double OUTRUN = 0.5;
/* Unless a climb was asked for, it needs more: the slope of a stair and this support, or the slope
 * of a ramp and the support of feet that are planted exactly. */
static const double STAIR_SLOPE = 0.35;
static const double STAIR_SUPPORT = 0.65;
static const double RAMP_SLOPE = 0.1;
static const double RAMP_SUPPORT = 0.85;

/* What a fit amounts to. */
typedef struct outcome {
    double support;
    double distance, flat_distance, rise;
    double turn, turning; /* The net angle, and the sum of its changes either way. */
} outcome;

static outcome outcome_of(const gt_feet *feet) {
    outcome sums = {0};
    for (int i = 0; i < feet->step_count; i++) {
        const gt_stride *stride = &feet->strides[i];
        sums.support += stride->support / feet->step_count;
        sums.distance += gt_vec_length(stride->velocity) * feet->step;
        sums.flat_distance += gt_flat_length(stride->velocity) * feet->step;
        sums.rise += stride->velocity.y * feet->step;
        sums.turn += stride->turn * feet->step;
        sums.turning += fabs(stride->turn) * feet->step;
    }
    return sums;
}

/* Gravity shows in a fit that turns, which needs a guess at it first. */
static void fit_turn(gt_feet *feet) {
    feet->turns = true;
    feet->gravity = GT_USUAL_GRAVITY * feet->subject->height;
    gt_feet_fit(feet);
    feet->gravity = gt_feet_gravity(feet);
    gt_feet_fit(feet);
}

static void fit_straight(gt_feet *feet) {
    feet->turns = false;
    gt_feet_fit(feet);
}

static double widest_turn(const gt_feet *feet) {
    double turn = 0, widest = 0;
    for (int i = 0; i < feet->step_count; i++) {
        turn += feet->strides[i].turn * feet->step;
        widest = gt_max(widest, fabs(turn));
    }
    return feet->subject->loops ? fabs(turn) : widest;
}

/* Whether the first two feet are one behind the other along the way, as in a side step. */
static bool goes_sideways(const gt_feet *feet) {
    if (feet->foot_count != 2) return false;
    gt_vec apart = {0, 0, 0}, travel = {0, 0, 0};
    for (int i = 0; i < feet->step_count; i++) {
        gt_vec first = gt_vec_from(gt_feet_touches(feet, 0)[i].place);
        gt_vec last = gt_vec_from(gt_feet_touches(feet, feet->pad_count - 1)[i].place);
        apart = gt_vec_add(apart, gt_vec_flat(gt_vec_sub(first, last)));
        travel = gt_vec_add(travel, gt_vec_flat(feet->strides[i].velocity));
    }
    return fabs(gt_vec_dot(gt_vec_unit(apart), gt_vec_unit(travel))) > sqrt(0.5);
}

/* Whether the turn that was just fitted is real. */
static bool turn_is_clear(const gt_feet *feet, const gt_feet_question *question, outcome straight) {
    const gt_subject *subject = feet->subject;
    outcome turning = outcome_of(feet);
    double angle = fabs(turning.turn);
    if (turning.support < gt_max(TURN_SUPPORT, TURN_KEEPS * straight.support) ||
        angle < subject->options.min_turn || angle < ONE_WAY * turning.turning)
        return false;
    double twist = gt_feet_twist(feet) / turning.turn;
    if (twist > TWIST_IS_EXACT && turning.support > straight.support && gt_feet_are_keyed(feet))
        return angle > KEYED_TURN_NOISE;
    /* Hips that end turned the same way are a second witness. */
    bool hips_agree = question->root_turn * turning.turn > 0 && !question->root_turns;
    if (angle + (hips_agree ? fabs(question->root_turn) / 2 : 0) < TURN_NOISE) return false;
    if (straight.flat_distance < ON_THE_SPOT * subject->height)
        return twist > TWIST_CONFIRMS && gt_body_is_raised(&subject->body, subject->hips);
    /* A cycle's lean may be its style. It is believed only of a run that goes ahead or back, which
     * has nothing else to show a turn by. */
    return twist > TWIST_CONFIRMS || !subject->loops ||
           (straight.support < RUN_SUPPORT && !goes_sideways(feet));
}

static void choose_turn(gt_feet *feet, const gt_feet_question *question) {
    const gait_extract_options *options = &feet->subject->options;
    outcome straight = outcome_of(feet);
    bool root_has_turn =
        question->root_turns && (feet->subject->loops || fabs(question->root_turn) > SLIGHT_TURN);
    if (options->rotation == GAIT_TURNING_CONTACTS) {
        fit_turn(feet);
        if (feet->hides_turn || widest_turn(feet) < options->min_turn) fit_straight(feet);
    } else if (options->rotation == GAIT_TURNING_AUTO && !root_has_turn && !question->root_spins &&
               !question->changes_posture && gt_feet_lifting(feet) > 0) {
        fit_turn(feet);
        if (feet->hides_turn || !turn_is_clear(feet, question, straight)) fit_straight(feet);
        feet->hides_turn = false;
    }
    bool may_turn = options->rotation == GAIT_TURNING_CONTACTS ||
                    (options->rotation == GAIT_TURNING_AUTO && !question->root_turns);
    if (may_turn && !feet->turns) gt_feet_steer_by_spine(feet);
}

static bool explains_better(outcome climb, outcome level) {
    if (climb.distance < OUTRUN * level.distance) return false;
    if (climb.support > BETTER * level.support && climb.support > FIRM) return true;
    return climb.support > FAR_BETTER * level.support &&
           fabs(climb.rise) > STEEP * climb.flat_distance;
}

static bool climb_is_clear(const gt_feet *feet, outcome climb) {
    double rise = fabs(climb.rise);
    if (rise < GT_LEAST_RISE * feet->subject->height) return false;
    return (rise > STAIR_SLOPE * climb.flat_distance && climb.support > STAIR_SUPPORT) ||
           (rise > RAMP_SLOPE * climb.flat_distance && climb.support > RAMP_SUPPORT);
}

/* On stairs a planted foot sinks, so its height says nothing until the climb is known. */
static gait_status choose_climb(gt_feet *feet, const gt_feet_question *question, gt_arena *scratch,
                                gait_error *error) {
    int vertical = feet->subject->options.vertical;
    outcome level = outcome_of(feet);
    bool may_climb = vertical == GAIT_AUTO && !question->root_rises && !question->changes_posture &&
                     BETTER * level.support < 1 && feet->foot_count > 1 &&
                     !gt_feet_move_together(feet);
    if (!gt_is_on(vertical) && !may_climb) return GAIT_OK;
    feet->climbs = true;
    gt_feet_weigh_by_ease(feet);
    gt_feet_fit(feet);
    GT_TRY(gt_feet_weigh(feet, scratch, error));
    gt_feet_fit(feet);
    outcome climb = outcome_of(feet);
    if (explains_better(climb, level) && (gt_is_on(vertical) || climb_is_clear(feet, climb)))
        return GAIT_OK;
    feet->climbs = false;
    GT_TRY(gt_feet_weigh(feet, scratch, error));
    gt_feet_fit(feet);
    return GAIT_OK;
}

gait_status gt_feet_choose_model(gt_feet *feet, const gt_feet_question *question, gt_arena *scratch,
                                 gait_error *error) {
    GT_TRY(choose_climb(feet, question, scratch, error));
    choose_turn(feet, question);
    return GAIT_OK;
}
