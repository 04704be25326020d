/* Chooses the idle: a clip that stands, a still part of one that does not, or a pose that is made
 * up from a stride. */
#include "control/cast/cast.h"

#include <string.h>

/* An idle's cost is its posture's distance from the cycles, plus its activity over this many
 * seconds. Idles within IDLE_TIE of the best are told apart by name. */
static const double IDLE_ACTIVITY_SECONDS = 0.2;
static const double IDLE_TIE = 0.08;
/* The tie is wider for the home stand, and for a clip whose whole name is "idle", since a stylised
 * stance may be anything.
 */
static const double PLAINLY_NAMED_IDLE_TIE = 0.25;
/* A stand is a crouch if its hips are below this fraction of their height in the cycles. That is a
 * small change of posture for a character with short legs, so the distance may not show it. */
static const double CROUCHING_HIPS_FRACTION = 0.9;
/* A shorter clip is a pose, such as a T-pose, and a shorter stand is held as one. */
static const double SHORTEST_IDLE = 0.4;
/* The activity below which a frame of a capture stands, in heights a second. */
static const double STILL_ACTIVITY = 0.05;
/* Beside named gaits, a stand with no such name is a gesture if it has more activity than this, or
 * if its posture changes by the second, in character heights. */
static const double GESTURE_ACTIVITY = 0.1;
static const double GESTURE_POSTURE = 0.08;
/* A clip that ends farther than this from a stand, in character heights, has no link to it. */
static const double UNRELATED_POSTURE = 0.1;
/* The cost of a stand that never has all its feet down. */
static const double UNPLANTED_COST = 0.03;
/* That of one that lasts a second. Gestures and held poses are brief, and idles are not. */
static const double BREVITY_COST = 0.015;

static double mean_activity(const gt_survey *survey, gt_frame_range range) {
    double activity = 0;
    for (int i = range.first; i <= range.last; i++)
        activity += survey->frames[i].activity / (range.last - range.first + 1);
    return activity;
}

static double idle_cost(const gt_casting *casting, const gt_survey *survey, gt_frame_range range) {
    gt_posture posture = gt_survey_posture(survey, range);
    return gt_cast_oddness(casting, &posture) +
           mean_activity(survey, range) * IDLE_ACTIVITY_SECONDS;
}

static bool all_feet_are_down(const gt_casting *casting, const gt_survey_frame *frame) {
    return frame->planted == (1U << gait_legs_count(casting->legs)) - 1;
}

/* A take of turns on the spot may end as it began. */
static bool turns_meanwhile(const gt_survey *survey) {
    for (int i = 0; i < survey->count; i++)
        if (fabs(survey->frames[i].root.yaw - survey->frames[0].root.yaw) >
            2 * GT_MOST_STRAIGHT_YAW)
            return true;
    return false;
}

/* Whether a stand is lively, or leaves its first posture far behind, as in a bow. */
static bool is_gesture(const gt_survey *survey) {
    for (int i = 0; i < survey->count; i++)
        if (gt_posture_distance(&survey->frames[i].posture, &survey->frames[0].posture) >
            GESTURE_POSTURE)
            return true;
    return mean_activity(survey, gt_survey_whole(survey)) > GESTURE_ACTIVITY;
}

static bool clip_stands(const gt_casting *casting, const gt_survey *survey) {
    gt_frame_range whole = gt_survey_whole(survey);
    gt_travel travel = gt_survey_travel(survey, casting->front, whole);
    return survey->wanted == GAIT_ROLE_AUTO && !gt_survey_jumps(survey) &&
           !turns_meanwhile(survey) && gt_survey_seconds(survey, whole) >= SHORTEST_IDLE &&
           travel.speed < GT_STANDING_SPEED / 4 && fabs(travel.yaw) < GT_MOST_STRAIGHT_YAW / 2 &&
           (survey->clip->loops || gt_survey_bounce(survey, whole) < GT_MOST_LEVEL_RISE);
}

/* The cost of a whole clip as the idle, or INFINITY if it does not stand throughout. */
static double idle_clip_cost(const gt_casting *casting, const gt_survey *survey) {
    return clip_stands(casting, survey) ? idle_cost(casting, survey, gt_survey_whole(survey))
                                        : INFINITY;
}

/* It is low for a long, calm stand, with its feet down, that the other clips begin and end in. */
static double home_cost(const gt_casting *casting, const gt_survey *stand) {
    double cost = BREVITY_COST / gt_survey_seconds(stand, gt_survey_whole(stand));
    for (const gt_survey *other = casting->surveys; other < casting->surveys + casting->count;
         other++)
        for (int end = 0; other != stand && end < 2; end++) {
            const gt_posture *posture = &other->frames[end ? other->count - 1 : 0].posture;
            cost += gt_min(gt_posture_distance(&stand->posture, posture), UNRELATED_POSTURE) /
                    (2 * (casting->count - 1));
        }
    for (const gt_survey_frame *frame = stand->frames; frame < stand->frames + stand->count;
         frame++)
        cost += (frame->activity * IDLE_ACTIVITY_SECONDS +
                 (all_feet_are_down(casting, frame) ? 0 : UNPLANTED_COST)) /
                stand->count;
    return cost;
}

const gt_survey *gt_cast_home(const gt_casting *casting) {
    const gt_survey *home = NULL;
    double least = INFINITY;
    for (const gt_survey *survey = casting->surveys; survey < casting->surveys + casting->count;
         survey++) {
        if (survey->wanted == GAIT_ROLE_IDLE) return survey;
        double cost = clip_stands(casting, survey) ? home_cost(casting, survey) : INFINITY;
        if (cost >= least) continue;
        least = cost;
        home = survey;
    }
    return home;
}

static const gt_survey *choose_idle_clip(const gt_casting *casting) {
    static const char *const words[] = {"idle", "stand"};
    const gt_survey *end = casting->surveys + casting->count;
    double least = INFINITY;
    if (casting->home && casting->home->wanted == GAIT_ROLE_IDLE) return casting->home;
    for (const gt_survey *survey = casting->surveys; survey < end; survey++)
        least = gt_min(least, idle_clip_cost(casting, survey));
    const gt_survey *best = NULL;
    double best_order = INFINITY;
    for (const gt_survey *survey = casting->surveys; least < INFINITY && survey < end; survey++) {
        double cost = idle_clip_cost(casting, survey);
        int rank = gt_name_rank(survey->clip, words, GT_COUNT(words));
        if (rank == GT_UNNAMED_RANK && casting->names_tell && is_gesture(survey)) continue;
        /* An unnamed clip that is far from the cycles is a sit or a sleep. */
        bool plain = rank <= (int)strlen("stand");
        bool is_nameless_home = survey == casting->home && rank == GT_UNNAMED_RANK;
        bool crouches = !plain && !is_nameless_home &&
                        gt_survey_hips(survey, gt_survey_whole(survey)) <
                            CROUCHING_HIPS_FRACTION * casting->hips;
        double order =
            rank + (is_nameless_home ? 0 : cost) + (crouches ? GT_UNNAMED_RANK / 2.0 : 0);
        if (cost > least + (plain || is_nameless_home ? PLAINLY_NAMED_IDLE_TIE : IDLE_TIE) ||
            (rank == GT_UNNAMED_RANK && cost > 2 * GT_UPRIGHT_POSTURE) || order >= best_order)
            continue;
        best = survey;
        best_order = order;
    }
    return best;
}

/* Whether a frame stands still, in about the posture and the facing of the stillest. */
static bool frame_is_still(const gt_survey_frame *frame, const gt_survey_frame *stillest) {
    return frame->speed < GT_STANDING_SPEED / 2 && frame->activity < STILL_ACTIVITY &&
           fabs(frame->root.yaw - stillest->root.yaw) < GT_MOST_STRAIGHT_YAW / 2 &&
           gt_posture_distance(&frame->posture, &stillest->posture) < GT_STANDING_POSTURE;
}

/* With no idle clip, the stillest upright frame of any clip stands in, with the still frames around
 * it if they last. */
static const gt_survey *cut_idle(const gt_casting *casting, gt_frame_range *range) {
    const gt_survey *best = casting->surveys;
    double least = INFINITY;
    for (const gt_survey *survey = best; survey < casting->surveys + casting->count; survey++) {
        if (survey->wanted == GAIT_ROLE_NONE) continue;
        /* A performer who is about to set off or to jump stands ready, not at ease. */
        int at_ease = gt_survey_jumps(survey) ? survey->count : 0;
        for (int i = at_ease; i < survey->count; i++)
            if (survey->frames[i].speed > GT_TRAVELLING_FRACTION * casting->walk_speed)
                at_ease = i + 1;
        for (int i = 0; i < survey->count; i++) {
            const gt_survey_frame *frame = &survey->frames[i];
            double cost = idle_cost(casting, survey, (gt_frame_range){i, i}) +
                          IDLE_ACTIVITY_SECONDS * frame->speed +
                          (all_feet_are_down(casting, frame) ? 0 : IDLE_TIE) +
                          (i < at_ease ? IDLE_TIE / 2 : 0);
            if (cost >= least) continue;
            least = cost;
            best = survey;
            *range = (gt_frame_range){i, i};
        }
    }
    gt_frame_range still = *range;
    const gt_survey_frame *stillest = &best->frames[range->first];
    while (still.first > 0 && frame_is_still(&best->frames[still.first - 1], stillest))
        still.first--;
    while (still.last < best->count - 1 && frame_is_still(&best->frames[still.last + 1], stillest))
        still.last++;
    if (gt_survey_seconds(best, still) >= 2 * SHORTEST_IDLE) *range = still;
    return best;
}

static int frame_at_time(const gt_survey *survey, double time) {
    return (int)round((time - survey->clip->from) / survey->step);
}

/* Where no clip stands, the idle is made of the slowest cycle ahead, with either foot in the lead.
 */
static const gt_survey *make_up_idle(const gt_casting *casting, gt_frame_range *range) {
    gt_cast *cast = casting->cast;
    const gait_part *walk = &cast->parts[1];
    for (const gait_part *part = walk; part < cast->parts + cast->count; part++)
        if (fabs(part->direction) < GT_SAME_DIRECTION && part->speed < walk->speed) walk = part;
    const gt_survey *survey = casting->surveys;
    while (survey->clip != walk->clip)
        survey++;
    int ahead = frame_at_time(survey, walk->from);
    int behind = ahead;
    for (int i = ahead; i <= frame_at_time(survey, walk->to); i++) {
        if (survey->frames[i].lead > survey->frames[ahead].lead) ahead = i;
        if (survey->frames[i].lead < survey->frames[behind].lead) behind = i;
    }
    *range = (gt_frame_range){ahead, ahead};
    cast->idle_strides = true;
    cast->idle_opposite = gt_survey_time(survey, behind);
    return survey;
}

gt_posture gt_cast_idle(const gt_casting *casting) {
    const gt_survey *survey = choose_idle_clip(casting);
    gt_frame_range range = {0, 0};
    if (survey) {
        range = gt_survey_whole(survey);
    } else {
        survey = cut_idle(casting, &range);
        if (survey->frames[range.first].speed > GT_TRAVELLING_FRACTION * casting->walk_speed)
            survey = make_up_idle(casting, &range);
    }
    casting->cast->parts[0] = gt_cast_part(casting, survey, GAIT_ROLE_IDLE, range);
    return gt_survey_posture(survey, range);
}
