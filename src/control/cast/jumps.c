/* Finds the clips that jump, and the part of each that is in the air. */
#include "control/cast/cast.h"

#include <limits.h>

/* The most that the mean posture before a take-off is from the nearest cycle's, in character
 * heights. */
static const double JUMP_POSTURE = 0.12;
/* A clip that is named as a jump may end this many character heights higher or lower. */
static const double NAMED_JUMP_RISE = 0.25;
/* Feet that leave the ground for fewer seconds only shift. */
static const double BRIEFEST_HOP = 0.1;

/* How far a frame's posture is from the cycles', apart from its height. */
static double oddness_in_the_air(const gt_casting *casting, const gt_survey_frame *frame) {
    gt_posture lowered = frame->posture;
    double lift = gt_posture_level(&lowered) - gt_posture_level(&casting->postures[0]);
    for (int rank = 0; rank < lowered.count; rank++)
        lowered.heights[rank] -= (float)lift;
    return gt_cast_oddness(casting, &lowered);
}

/* Whether a clip that leaves the ground rises upright, and lands as it took off. */
static bool is_plain_jump(const gt_casting *casting, const gt_survey *survey) {
    gt_frame_range flight = gt_survey_flight(survey);
    gt_travel travel = gt_survey_travel(survey, casting->front, gt_survey_whole(survey));
    if (flight.first == 0 || flight.last == survey->count - 1 ||
        fabs(travel.rise) > GT_MOST_LEVEL_RISE || fabs(travel.yaw) > GT_MOST_STRAIGHT_YAW)
        return false;
    const gt_survey_frame *apex = &survey->frames[flight.first];
    for (int i = flight.first; i <= flight.last; i++)
        if (survey->frames[i].level > apex->level) apex = &survey->frames[i];
    gt_posture grounded = gt_survey_posture(survey, (gt_frame_range){0, flight.first});
    return apex->level - survey->frames[0].level > GT_JUMP_RISE &&
           gt_cast_oddness(casting, &grounded) < JUMP_POSTURE &&
           oddness_in_the_air(casting, apex) < GT_TUMBLING_POSTURE;
}

/* A flying kick or a pounce moves as a jump does. Where the cycles' names say what they are, so
 * would a jump's. */
static bool is_named_as_no_jump(const gt_casting *casting, const gt_survey *survey) {
    static const char *const words[] = {"jump", "leap", "hop"};
    return casting->names_tell &&
           gt_name_rank(survey->clip, words, GT_COUNT(words)) == GT_UNNAMED_RANK;
}

/* Whether a clip is the last piece of a jump that is split into take-off, flight and landing. It
 * begins in the pose of the flight, so it can stand for the whole. Its motion is also that of
 * getting up or of being hit, so only its name can tell. */
static bool is_landing(const gt_casting *casting, const gt_survey *survey, const gt_posture *idle) {
    static const char *const word = "land";
    gt_travel travel = gt_survey_travel(survey, casting->front, gt_survey_whole(survey));
    return !survey->clip->loops && !survey->frames[0].planted &&
           survey->frames[survey->count - 1].planted && fabs(travel.yaw) < GT_MOST_STRAIGHT_YAW &&
           gt_posture_distance(idle, &survey->frames[survey->count - 1].posture) <
               GT_UPRIGHT_POSTURE &&
           gt_name_rank(survey->clip, &word, 1) != GT_UNNAMED_RANK;
}

bool gt_cast_is_jump(const gt_casting *casting, const gt_survey *survey, const gt_posture *idle) {
    return is_landing(casting, survey, idle) ||
           (gt_survey_jumps(survey) && is_plain_jump(casting, survey) &&
            !is_named_as_no_jump(casting, survey));
}

/* A game's jump is often a loop of the pose in the air, with the arc left to physics. */
static bool holds_air_pose(const gt_survey *survey) {
    return survey->clip->loops && gt_survey_bounce(survey, gt_survey_whole(survey)) < GT_JUMP_RISE;
}

static bool may_be_named_jump(const gt_casting *casting, const gt_survey *survey) {
    static const char *const other_moves[] = {"wall", "land"};
    gt_travel travel = gt_survey_travel(survey, casting->front, gt_survey_whole(survey));
    if (survey->wanted != GAIT_ROLE_AUTO || survey->count < 3 || !(survey->step > 0) ||
        fabs(travel.yaw) > GT_MOST_STRAIGHT_YAW || fabs(travel.rise) > NAMED_JUMP_RISE ||
        gt_is_named_as_attack(survey->clip) ||
        gt_name_rank(survey->clip, other_moves, GT_COUNT(other_moves)) < GT_UNNAMED_RANK)
        return false;
    for (int i = 0; i < casting->cast->count; i++)
        if (casting->cast->parts[i].clip == survey->clip) return false;
    return true;
}

/* Lower is better: a whole jump or a pose for one, then a pose for a fall, and then a take-off. */
static int named_jump_order(const gt_casting *casting, const gt_survey *survey) {
    static const char *const jump = "jump";
    static const char *const fall = "fall";
    int rank = gt_name_rank(survey->clip, &jump, 1);
    if (rank < GT_UNNAMED_RANK) return survey->clip->loops ? rank : 2 * GT_UNNAMED_RANK + rank;
    rank = gt_name_rank(survey->clip, &fall, 1);
    bool is_upright = oddness_in_the_air(casting, survey->frames) < GT_TUMBLING_POSTURE;
    return rank < GT_UNNAMED_RANK && holds_air_pose(survey) && is_upright ? GT_UNNAMED_RANK + rank
                                                                          : INT_MAX;
}

void gt_cast_spare_jump(const gt_casting *casting) {
    gt_survey *best = NULL;
    int least = INT_MAX;
    for (gt_survey *survey = casting->surveys; survey < casting->surveys + casting->count;
         survey++) {
        if (survey->role == GAIT_ROLE_JUMP) return;
        int order = named_jump_order(casting, survey);
        if (order >= least || !may_be_named_jump(casting, survey)) continue;
        least = order;
        best = survey;
    }
    if (best) best->role = GAIT_ROLE_JUMP;
}

gt_frame_range gt_cast_flight(const gt_survey *survey, const gt_posture *idle) {
    int last = survey->count - 1;
    if (holds_air_pose(survey)) return gt_survey_whole(survey);
    gt_frame_range flight = gt_survey_flight(survey);
    if (flight.last >= flight.first &&
        (flight.first == 0 || gt_survey_seconds(survey, flight) + survey->step >= BRIEFEST_HOP))
        return (gt_frame_range){gt_imax(flight.first - 1, 0), gt_imin(flight.last + 1, last)};
    /* With no flight to measure, a whole jump flies in its middle third, and a take-off after it.
     */
    bool lands = survey->clip->loops ||
                 gt_posture_distance(idle, &survey->frames[last].posture) < GT_STANDING_POSTURE;
    return lands ? (gt_frame_range){survey->count / 3, 2 * survey->count / 3}
                 : (gt_frame_range){2 * last / 3, last};
}
