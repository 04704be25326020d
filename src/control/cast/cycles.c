/* Chooses the cycles. Every straight, steady loop is a candidate, and so is the best stride of each
 * clip that does not loop. They are taken in order of preference, and one is passed over if it adds
 * no new speed or direction, or if it carries the body in another way than those already taken. */
#include "control/cast/cast.h"

#include "core/sort.h"

/* A cycle that turns faster than this, in radians a second, is an arc. */
static const double STRAIGHT_YAW_RATE = 15 * GT_DEGREE;
/* A cycle that slows to less than this fraction of its speed has a halt in it. */
static const double STEADY_LOOP_FRACTION = 0.35;
static const double STEADY_CUT_FRACTION = 0.8;
/* In character heights: the most that a cycle climbs, and that its body moves up and down. */
static const double MAX_CYCLE_RISE = 0.05;
static const double MAX_CYCLE_BOUNCE = 0.3;
/* The seconds that a stride lasts. */
static const double SHORTEST_STRIDE = 0.2;
static const double LONGEST_STRIDE = 2.5;
/* The most that the postures at the two ends of a cut differ, in character heights. */
static const double MAX_CUT_SEAM = 0.04;
/* Cycles in one direction whose speeds are within this ratio are alike: warping covers the gap. */
static const double ALIKE_SPEED_RATIO = 1.4;
/* The posture distances, in character heights, up to which a cycle belongs with the others. A run
 * or a strafe differs from a walk, but a second walk that differs is a limp, a crouch or a load. */
static const double OTHER_GAIT_POSTURE = 0.11;
static const double SAME_GAIT_POSTURE = 0.03;
/* A cycle that is lower than the others by this many character heights is a crouch, unless it is
 * fast enough to be leaning into a sprint. */
static const double CROUCH_DEPTH = 0.06;

typedef struct cycle_candidate {
    const gt_survey *survey;
    gt_frame_range range;
    gt_travel travel;
    gt_posture posture;
    double flaw; /* Lower is better: the seam and the veer of a cut. */
    bool named, taken;
} cycle_candidate;

static double posture_level(const gt_posture *posture) {
    double sum = 0;
    for (int rank = 0; rank < posture->count; rank++)
        sum += posture->heights[rank];
    return sum / gt_imax(posture->count, 1);
}

static bool travels_as_cycle(const gt_survey *survey, gt_frame_range range, const gt_travel *travel,
                             double steady_fraction) {
    double seconds = gt_survey_seconds(survey, range);
    return seconds >= SHORTEST_STRIDE && travel->speed > GT_STANDING_SPEED &&
           fabs(travel->yaw) < STRAIGHT_YAW_RATE * seconds &&
           travel->least > steady_fraction * travel->speed && fabs(travel->rise) < MAX_CYCLE_RISE &&
           gt_survey_bounce(survey, range) < MAX_CYCLE_BOUNCE;
}

static double cut_seam(const gt_survey *survey, gt_frame_range range) {
    return gt_posture_distance(&survey->frames[range.first].posture,
                               &survey->frames[range.last].posture);
}

/* Returns the next frame after `frame` at which a leg touches down or lifts, or the frame count. */
static int next_contact_change(const gt_survey *survey, int frame, uint32_t leg, bool down) {
    for (frame++; frame < survey->count; frame++)
        if (((survey->frames[frame].planted & leg) != 0) == down &&
            ((survey->frames[frame - 1].planted & leg) != 0) != down)
            break;
    return frame;
}

/* Tries every range with the length of one stride that starts within that stride. */
static void try_cuts(const gt_casting *casting, gt_frame_range stride, cycle_candidate *best) {
    const gt_survey *survey = best->survey;
    int length = stride.last - stride.first;
    if (gt_survey_seconds(survey, stride) > LONGEST_STRIDE) return;
    int margin = (int)ceil(GT_SEAM_OVERLAP * length);
    for (int first = gt_imax(stride.first - length / 2, margin);
         first <= stride.first + length / 2 && first + length < survey->count; first++) {
        gt_frame_range range = {first, first + length};
        gt_travel travel = gt_survey_travel(survey, casting->front, range);
        double seam = cut_seam(survey, range);
        double surge = fabs(survey->frames[range.last].speed - survey->frames[first].speed);
        /* A seam of 0.01 heights is as bad as a veer of 6 degrees or a surge of 0.1 heights/s. */
        double flaw = seam + 0.1 * (fabs(travel.yaw) + surge);
        if (flaw >= best->flaw || seam > MAX_CUT_SEAM ||
            !travels_as_cycle(survey, range, &travel, STEADY_CUT_FRACTION))
            continue;
        best->range = range;
        best->flaw = flaw;
    }
}

static bool cut_cycle(const gt_casting *casting, cycle_candidate *best) {
    const gt_survey *survey = best->survey;
    best->flaw = INFINITY;
    for (int edge = 0; edge < 2 * gait_legs_count(casting->legs); edge++) {
        uint32_t leg = 1U << edge / 2;
        gt_frame_range stride = {0, next_contact_change(survey, 0, leg, edge % 2)};
        while (stride.last < survey->count) {
            stride = (gt_frame_range){stride.last,
                                      next_contact_change(survey, stride.last, leg, edge % 2)};
            if (stride.last < survey->count) try_cuts(casting, stride, best);
        }
    }
    return best->flaw < INFINITY;
}

static bool find_cycle_candidate(const gt_casting *casting, const gt_survey *survey,
                                 cycle_candidate *found) {
    bool wanted = survey->wanted == GAIT_ROLE_CYCLE;
    if (!wanted && (survey->wanted != GAIT_ROLE_AUTO || gt_survey_jumps(survey))) return false;
    *found = (cycle_candidate){.survey = survey, .range = gt_survey_whole(survey)};
    bool cut = !survey->clip->loops && cut_cycle(casting, found);
    found->travel = gt_survey_travel(survey, casting->front, found->range);
    found->posture = gt_survey_posture(survey, found->range);
    if (cut) return true;
    /* An authored cycle may lack its last frame, or join a little roughly. */
    found->flaw = survey->clip->loops ? 0 : cut_seam(survey, found->range);
    if (wanted) return found->travel.speed > 0;
    return found->flaw < MAX_CUT_SEAM && (survey->clip->loops || gt_survey_steps(survey) >= 2) &&
           travels_as_cycle(survey, found->range, &found->travel, STEADY_LOOP_FRACTION);
}

/* Lower comes first: overrules, then cycles that go ahead, then authored loops, and then the
 * plainest name. Among captures it is the cleanest cut, and among nameless loops the most upright.
 */
static double cycle_preference(cycle_candidate *candidate) {
    static const char *const words[] = {"walk", "run",    "jog",    "sprint",
                                        "trot", "gallop", "canter", "strafe"};
    const gt_survey *survey = candidate->survey;
    int rank = gt_survey_name_rank(survey, words, GT_COUNT(words));
    bool cut = candidate->range.first > 0;
    candidate->named = rank < GT_UNNAMED_RANK;
    double order = cut ? GT_UNNAMED_RANK * (1 + !candidate->named) + 10 + candidate->flaw
                       : rank - posture_level(&candidate->posture);
    if (fabs(candidate->travel.direction) > GT_SAME_DIRECTION) order += 4 * GT_UNNAMED_RANK;
    return survey->wanted == GAIT_ROLE_CYCLE ? order - 10 * GT_UNNAMED_RANK : order;
}

static bool cycle_adds_to(const gt_casting *casting, const cycle_candidate *candidate,
                          const cycle_candidate *all, int count) {
    const gt_travel *travel = &candidate->travel;
    bool fastest = true;
    bool outnamed = false;
    bool slower_twin = false;
    double lowest = INFINITY;
    for (const cycle_candidate *other = all; other < all + count; other++) {
        if (!other->taken) continue;
        double ratio = travel->speed / other->travel.speed;
        bool same_way =
            fabs(gt_wrap_angle(travel->direction - other->travel.direction)) < GT_SAME_DIRECTION;
        if (same_way && ratio < ALIKE_SPEED_RATIO && ratio > 1 / ALIKE_SPEED_RATIO) return false;
        /* A walk, which always has a foot down, is what a cast of runs lacks. */
        gt_frame_range flight = gt_survey_flight(other->survey);
        slower_twin |= same_way && ratio < 1 && flight.last < flight.first;
        fastest &= ratio > 1;
        outnamed |= other->named && !candidate->named;
        lowest = gt_min(lowest, posture_level(&other->posture));
    }
    if (!fastest && posture_level(&candidate->posture) < lowest - CROUCH_DEPTH) return false;
    double oddness = gt_cast_oddness(casting, &candidate->posture);
    if (slower_twin || outnamed) return oddness < SAME_GAIT_POSTURE;
    /* The gaits of a stylised character differ by any amount, so there a name decides. */
    return oddness < OTHER_GAIT_POSTURE || (candidate->named && casting->cycle_count == 1);
}

gait_status gt_cast_cycles(gt_arena *scratch, gt_casting *casting, gait_error *error) {
    cycle_candidate *all = GT_ARENA_NEW(scratch, cycle_candidate, casting->count);
    gt_keyed *order = GT_ARENA_NEW(scratch, gt_keyed, casting->count);
    if (!all || !order) return GT_NO_MEMORY(error);
    int count = 0;
    for (int i = 0; i < casting->count; i++) {
        const gt_survey *survey = &casting->surveys[i];
        if (find_cycle_candidate(casting, survey, &all[count])) {
            order[count] = (gt_keyed){cycle_preference(&all[count]), count};
            count++;
        } else if (survey->wanted == GAIT_ROLE_CYCLE) {
            return GT_FAIL(error, GAIT_ERROR_DATA,
                           "clip \"%s\" has the role of a cycle, but it does not travel",
                           survey->clip->names);
        }
    }
    if (!gt_sort(&scratch->allocator, order, count)) return GT_NO_MEMORY(error);
    casting->walk_speed = INFINITY;
    for (int i = 0; i < count && casting->cycle_count < GT_MAX_CAST_CYCLES; i++) {
        cycle_candidate *next = &all[order[i].index];
        next->taken = i == 0 || next->survey->wanted == GAIT_ROLE_CYCLE ||
                      cycle_adds_to(casting, next, all, count);
        if (!next->taken) continue;
        casting->postures[casting->cycle_count++] = next->posture;
        if (i == 0 || fabs(next->travel.direction) < GT_SAME_DIRECTION)
            casting->walk_speed = gt_min(casting->walk_speed, next->travel.speed);
        casting->cast->parts[casting->cast->count++] =
            gt_cast_part(casting, next->survey, GAIT_ROLE_CYCLE, next->range);
    }
    return GAIT_OK;
}
