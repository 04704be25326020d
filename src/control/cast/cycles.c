/* Chooses the cycles. Every straight, steady loop is a candidate, and so is the best strides of
 * each clip that does not loop. They are taken in order of preference, and one is passed over if it
 * adds no new speed or direction, or if it carries the body in another way than those already
 * taken. */
#include "control/cast/cast.h"

#include "core/sort.h"
#include "core/text.h"

/* A cycle that turns faster than this, in radians a second, is an arc. */
static const double STRAIGHT_YAW_RATE = 15 * GT_DEGREE;

/* What a range of a clip must keep to, to be a cycle. Lengths are in character heights. */
typedef struct cycle_limits {
    double steadiness; /* Below this fraction of its speed, it has a halt in it. */
    double rise;       /* How much higher or lower it may end. */
    double bounce;     /* How far its body may move up and down. */
    double seam;       /* How far apart the postures at its ends may be. */
} cycle_limits;

static const cycle_limits CUT_CYCLE_LIMITS = {0.8, 0.05, 0.4, 0.04};
/* An authored cycle may lack its last frame, or join a little roughly. */
static const cycle_limits WHOLE_CYCLE_LIMITS = {0.35, 0.05, 0.5, 0.08};
/* Motion cannot tell a cartoon's bound from a hop, or a creature's lurch from a lunge. Within these
 * limits the name decides, and a loop may halt. */
static const cycle_limits NAMED_CYCLE_LIMITS = {0.35, 0.12, 0.6, 0.3};

/* The limits of a rough cut: its seam, steps and speed in character heights, its stride_mismatch,
 * its steadiness, its yaw, and its seconds. */
static const double ROUGH_CUT_SEAM = 0.1;
static const double SHORTEST_ROUGH_STEP = 0.05;
static const double SLOWEST_ROUGH_CUT = 0.25;
static const double ROUGH_CUT_MISMATCH = 0.4;
static const double ROUGH_CUT_STEADINESS = 0.35;
static const double ROUGH_CUT_YAW = 100 * GT_DEGREE;
static const double SHORTEST_ROUGH_CUT = 0.4;
static const double LONGEST_ROUGH_CUT = 1.7;

/* The end of a loop is padding if its activity is below this, in heights a second, for these
 * seconds. */
static const double PADDING_ACTIVITY = 0.005;
static const double SHORTEST_PADDING = 0.15;

/* The seconds that a stride lasts. */
static const double SHORTEST_STRIDE = 0.2;
static const double LONGEST_STRIDE = 2.5;
/* A giant walks at no more heights a second than others stand at, but a lap covers this many. */
static const double SHORTEST_PLOD = 0.3;
enum { MAX_CUTS_OF_A_CLIP = 8 };
/* Cycles in one direction whose speeds are within this ratio are alike: warping covers the gap. */
static const double ALIKE_SPEED_RATIO = 1.4;
static const double ALIKE_GAITS_RATIO = 1.1; /* The same, for a walk and a run. */
/* The posture distances, in character heights, up to which a cycle belongs with the others. A run
 * or a strafe differs from a walk, but a second walk that differs is a limp, a crouch or a load. */
static const double OTHER_GAIT_POSTURE = 0.11;
static const double SAME_GAIT_POSTURE = 0.03;
/* The walk and the run of a stylised character may differ by this much, or by more if named so. */
static const double STYLISED_GAIT_POSTURE = 0.2;
/* A character needs a run, so its only one may differ by this much. */
static const double FIRST_RUN_POSTURE = 0.3;
/* A cycle that is lower than those of its gait by this many character heights is a crouch. */
static const double CROUCH_DEPTH = 0.05;
/* A walk stoops if its hips are below this fraction of their height in the home stand. */
static const double STOOPING_HIPS_FRACTION = 0.85;
/* Feet pedal if they are in the air for this fraction of the time, while the body moves up and down
 * by less than this many character heights. */
static const double PEDALLING_AIR_FRACTION = 0.4;
static const double PEDALLING_BOUNCE = 0.005;
/* A cycle is a run if it has no foot down for this fraction of the time. */
static const double RUNNING_AIR_FRACTION = 0.15;
/* A faster cycle, in character heights a second, is a run whatever its feet do. */
static const double FASTEST_WALK = 1.5;

/* A name that belies the motion counts as this many letters longer. */
static const double MISNAMED_RANK = 4;
/* A walk is a crouch if its hips are below this fraction of another's. It counts as this many
 * letters longer. */
static const double CROUCHING_WALK_HIPS = 0.92;
static const double CROUCHING_RANK = 12;

typedef struct cycle_candidate {
    const gt_survey *survey;
    gt_frame_range range;
    gt_travel travel;
    gt_posture posture;
    double flaw; /* Lower is better: the seam and the veer of a cut. */
    bool runs;   /* It spends time in the air, which a walk does not. */
    bool named, taken;
} cycle_candidate;

static double cut_seam(const gt_survey *survey, gt_frame_range range) {
    return gt_posture_distance(&survey->frames[range.first].posture,
                               &survey->frames[range.last].posture);
}

static bool travels_as_cycle(const gt_survey *survey, gt_frame_range range, const gt_travel *travel,
                             const cycle_limits *limits) {
    double seconds = gt_survey_seconds(survey, range);
    bool plods = survey->clip->loops && travel->speed * seconds > SHORTEST_PLOD &&
                 travel->speed > GT_STANDING_SPEED / 3;
    return seconds >= SHORTEST_STRIDE && (travel->speed > GT_STANDING_SPEED || plods) &&
           fabs(travel->yaw) < STRAIGHT_YAW_RATE * seconds &&
           (travel->least > limits->steadiness * travel->speed ||
            (limits == &NAMED_CYCLE_LIMITS && survey->clip->loops)) &&
           fabs(travel->rise) < limits->rise && gt_survey_bounce(survey, range) < limits->bounce &&
           (survey->clip->loops || cut_seam(survey, range) < limits->seam);
}

static int cycle_name_rank(const gt_survey *survey) {
    static const char *const words[] = {"walk", "run",    "jog",    "sprint",
                                        "trot", "gallop", "canter", "strafe"};
    return gt_name_rank(survey->clip, words, GT_COUNT(words));
}

/* Returns the next frame after `frame` at which a leg touches down or lifts, or the frame count. */
static int next_contact_change(const gt_survey *survey, int frame, uint32_t leg, bool down) {
    for (frame++; frame < survey->count; frame++)
        if (((survey->frames[frame].planted & leg) != 0) == down &&
            ((survey->frames[frame - 1].planted & leg) != 0) != down)
            break;
    return frame;
}

static bool go_the_same_way(const gt_travel *a, const gt_travel *b) {
    return fabs(gt_wrap_angle(a->direction - b->direction)) < GT_SAME_DIRECTION;
}

static bool speeds_are_within(const gt_travel *a, const gt_travel *b, double ratio) {
    return a->speed < b->speed * ratio && b->speed < a->speed * ratio;
}

/* The best cuts of one clip. A long capture may walk, run and strafe, and gives a cut for each. */
typedef struct cut_list {
    cycle_candidate *items;
    int count;
} cut_list;

static void keep_cut(cut_list *cuts, const cycle_candidate *cut) {
    for (cycle_candidate *other = cuts->items; other < cuts->items + cuts->count; other++) {
        if (!go_the_same_way(&other->travel, &cut->travel) ||
            !speeds_are_within(&other->travel, &cut->travel, ALIKE_SPEED_RATIO))
            continue;
        if (cut->flaw < other->flaw) *other = *cut;
        return;
    }
    if (cuts->count < MAX_CUTS_OF_A_CLIP) cuts->items[cuts->count++] = *cut;
}

/* Tries every range with the length of one stride that starts within half a stride of it. */
static void try_cuts(const gt_casting *casting, const gt_survey *survey, gt_frame_range stride,
                     cut_list *cuts) {
    int length = stride.last - stride.first;
    if (gt_survey_seconds(survey, stride) > LONGEST_STRIDE) return;
    int margin = (int)ceil(GT_SEAM_OVERLAP * length);
    for (int first = gt_imax(stride.first - length / 2, margin);
         first <= stride.first + length / 2 && first + length < survey->count; first++) {
        gt_frame_range range = {first, first + length};
        gt_travel travel = gt_survey_travel(survey, casting->front, range);
        double seam = cut_seam(survey, range);
        double surge = fabs(survey->frames[range.last].speed - survey->frames[first].speed);
        if (!travels_as_cycle(survey, range, &travel, &CUT_CYCLE_LIMITS)) continue;
        /* The stride before must be at the same pace, or this one belongs to a start or a stop. */
        gt_travel before = gt_survey_travel(survey, casting->front,
                                            (gt_frame_range){gt_imax(first - length, 0), first});
        if (!speeds_are_within(&before, &travel, 1 / CUT_CYCLE_LIMITS.steadiness)) continue;
        /* A seam of 0.01 heights is as bad as a veer of 6 degrees or a surge of 0.1 heights/s. */
        keep_cut(cuts, &(cycle_candidate){survey, range, travel,
                                          .flaw = seam + 0.1 * (fabs(travel.yaw) + surge)});
    }
}

static void cut_cycles(const gt_casting *casting, const gt_survey *survey, cut_list *cuts) {
    for (int edge = 0; edge < 2 * gait_legs_count(casting->legs); edge++) {
        uint32_t leg = 1U << edge / 2;
        gt_frame_range stride = {0, next_contact_change(survey, 0, leg, edge % 2)};
        while (stride.last < survey->count) {
            stride.first = stride.last;
            stride.last = next_contact_change(survey, stride.first, leg, edge % 2);
            if (stride.last < survey->count) try_cuts(casting, survey, stride, cuts);
        }
    }
}

static bool whole_clip_is_cycle(const gt_survey *survey, const cycle_candidate *whole) {
    if (survey->wanted == GAIT_ROLE_CYCLE) return whole->travel.speed > 0;
    bool named = cycle_name_rank(survey) < GT_UNNAMED_RANK;
    return (survey->clip->loops || gt_survey_steps(survey) >= 2) &&
           travels_as_cycle(survey, whole->range, &whole->travel,
                            named ? &NAMED_CYCLE_LIMITS : &WHOLE_CYCLE_LIMITS);
}

/* How much the feet's lead differs between the ends of a range, now and a frame later, as a
 * fraction of its swing. It is INFINITY unless each foot takes the lead once. */
static double stride_mismatch(const gt_survey *survey, gt_frame_range range) {
    const gt_survey_frame *frames = survey->frames;
    double least = 0;
    double most = 0;
    for (int i = range.first; i <= range.last; i++) {
        least = gt_min(least, frames[i].lead);
        most = gt_max(most, frames[i].lead);
    }
    if (gt_min(most, -least) < SHORTEST_ROUGH_STEP) return INFINITY;
    double leaving = frames[range.first + 1].lead - frames[range.first].lead;
    double arriving = frames[range.last].lead - frames[range.last - 1].lead;
    return (fabs(frames[range.last].lead - frames[range.first].lead) +
            2 * fabs(arriving - leaving)) /
           (most - least);
}

/* The flaw of a range as a rough cut, or INFINITY if it is no stride. It is relative to the speed,
 * or the best would be the last shuffle of a stop. */
static double rough_cut_flaw(const gt_casting *casting, const gt_survey *survey,
                             gt_frame_range range) {
    double seam = cut_seam(survey, range);
    double mismatch = stride_mismatch(survey, range);
    if (seam > ROUGH_CUT_SEAM || mismatch > ROUGH_CUT_MISMATCH) return INFINITY;
    gt_travel travel = gt_survey_travel(survey, casting->front, range);
    if (travel.speed < SLOWEST_ROUGH_CUT || travel.least < ROUGH_CUT_STEADINESS * travel.speed ||
        fabs(travel.rise) > CUT_CYCLE_LIMITS.rise || fabs(travel.yaw) > ROUGH_CUT_YAW)
        return INFINITY;
    /* Without frames before its start, its seam can only fade to a still pose. */
    double missing = gt_max(1 - range.first / (GT_SEAM_OVERLAP * (range.last - range.first)), 0);
    double surge = fabs(survey->frames[range.last].speed - survey->frames[range.first].speed);
    return (seam + 0.1 * mismatch + 0.02 * (fabs(travel.yaw) + surge + missing)) / travel.speed;
}

/* The last resort, for clips that turn, speed up or end too soon to give a clean cut: the range
 * that is most like one stride. Playback takes its turn out and hides its seam. */
static void cut_roughly(const gt_casting *casting, const gt_survey *survey, cut_list *cuts) {
    double least = INFINITY;
    for (int first = 0; first < survey->count; first++) {
        for (gt_frame_range range = {first, first + 1};
             range.last < survey->count && gt_survey_seconds(survey, range) < LONGEST_ROUGH_CUT;
             range.last++) {
            if (gt_survey_seconds(survey, range) < SHORTEST_ROUGH_CUT) continue;
            double flaw = rough_cut_flaw(casting, survey, range);
            if (flaw >= least) continue;
            least = flaw;
            cuts->items[0] = (cycle_candidate){
                survey, range, gt_survey_travel(survey, casting->front, range), .flaw = flaw};
            cuts->count = 1;
        }
    }
}

/* A loop without the still frames at its end. Exporters add those when they write every clip with
 * the length of the longest, and the character would halt in every stride. */
static gt_frame_range unpadded_range(const gt_survey *survey) {
    gt_frame_range range = gt_survey_whole(survey);
    int last = range.last;
    while (last > 1 && survey->frames[last].activity < PADDING_ACTIVITY)
        last--;
    if (survey->clip->loops && (range.last - last) * survey->step > SHORTEST_PADDING &&
        last * survey->step > SHORTEST_STRIDE)
        range.last = last;
    return range;
}

/* Writes a clip's candidates, and returns how many there are. */
static int find_cycle_candidates(const gt_casting *casting, const gt_survey *survey, bool rough,
                                 cycle_candidate *found) {
    if (survey->wanted != GAIT_ROLE_CYCLE &&
        (survey->wanted != GAIT_ROLE_AUTO || gt_survey_jumps(survey)))
        return 0;
    cut_list cuts = {found, 0};
    if (rough)
        cut_roughly(casting, survey, &cuts);
    else if (!survey->clip->loops)
        cut_cycles(casting, survey, &cuts);
    if (cuts.count == 0) {
        gt_frame_range whole = unpadded_range(survey);
        *found = (cycle_candidate){survey, whole,
                                   .travel = gt_survey_travel(survey, casting->front, whole)};
        cuts.count = whole_clip_is_cycle(survey, found);
        /* A clip that ends on another part of its stride would hitch in every lap. */
        if (cuts.count && !survey->clip->loops && survey->wanted != GAIT_ROLE_CYCLE &&
            stride_mismatch(survey, whole) > ROUGH_CUT_MISMATCH)
            cut_roughly(casting, survey, &cuts);
    }
    for (cycle_candidate *each = found; each < found + cuts.count; each++) {
        each->posture = gt_survey_posture(survey, each->range);
        each->runs = gt_survey_airborne(survey, each->range) >
                     RUNNING_AIR_FRACTION * (each->range.last - each->range.first);
    }
    return cuts.count;
}

/* Lower comes first: overrules, then cycles that go ahead, then authored loops, and then the
 * plainest name. Among captures it is the cleanest cut, and among nameless loops the nearest to the
 * home stand, or with none the most upright. */
static double cycle_preference(const gt_casting *casting, cycle_candidate *candidate) {
    const gt_survey *survey = candidate->survey;
    int rank = cycle_name_rank(survey);
    bool cut = candidate->range.first > 0;
    candidate->named = rank < GT_UNNAMED_RANK;
    double unusual = casting->home && !candidate->named
                         ? gt_posture_distance(&candidate->posture, &casting->home->posture)
                         : -gt_posture_level(&candidate->posture);
    double order =
        cut ? GT_UNNAMED_RANK * (1 + !candidate->named) + 10 + candidate->flaw : rank + unusual;
    /* At a walking pace, a clip that is named as a run is a stagger or a trudge. */
    static const char *const run = "run";
    if (!cut && candidate->travel.speed < FASTEST_WALK &&
        gt_name_rank(survey->clip, &run, 1) < GT_UNNAMED_RANK)
        order += MISNAMED_RANK;
    /* Of loops with equally plain names, one that goes straight beats one that leans into a turn.
     */
    if (!cut) order += fabs(gt_wrap_angle(4 * candidate->travel.direction)) / 4;
    /* A whole capture that does not join comes after every clean cut. */
    if (!cut && !survey->clip->loops &&
        cut_seam(survey, candidate->range) > CUT_CYCLE_LIMITS.seam / 2)
        order += 2 * GT_UNNAMED_RANK;
    if (fabs(candidate->travel.direction) > GT_SAME_DIRECTION) order += 4 * GT_UNNAMED_RANK;
    return survey->wanted == GAIT_ROLE_CYCLE ? order - 10 * GT_UNNAMED_RANK : order;
}

/* A cartoon's walk may bound along nearly as fast as its run, so that only names tell them apart.
 */
static bool are_walk_and_run(const cycle_candidate *slow, const cycle_candidate *fast) {
    static const char *const words[] = {"walk", "run", "sprint", "jog"};
    return slow->survey->clip->loops && fast->survey->clip->loops &&
           slow->travel.speed < fast->travel.speed &&
           gt_name_rank(slow->survey->clip, &words[0], 1) < GT_UNNAMED_RANK &&
           gt_name_rank(fast->survey->clip, &words[1], 3) < GT_UNNAMED_RANK;
}

/* A walk may bounce so much that it leaves the ground. */
static bool is_walk_cycle(const cycle_candidate *cycle) {
    static const char *const walk = "walk";
    return cycle->travel.speed < FASTEST_WALK &&
           (!cycle->runs || gt_name_rank(cycle->survey->clip, &walk, 1) < GT_UNNAMED_RANK);
}

/* Whether a clip's name is another's with more words, as "Run Carry" is to "Run". */
static bool names_a_variant(const cycle_candidate *variant, const cycle_candidate *plain) {
    const char *name = plain->survey->clip->names;
    return plain->named && variant->survey != plain->survey &&
           gt_starts_ignoring_case(variant->survey->clip->names, name);
}

/* A gallop with a leap in it loops as a gait does, but rises far higher than a faster gait. */
static bool leaps_beside(const cycle_candidate *candidate, const cycle_candidate *faster) {
    return gt_survey_bounce(candidate->survey, candidate->range) >
           gt_survey_bounce(faster->survey, faster->range) + GT_JUMP_RISE;
}

/* Whether a loop goes ahead much faster than the only cycle so far. */
static bool is_first_run(const gt_casting *casting, const cycle_candidate *candidate) {
    return casting->cycle_count == 1 && candidate->survey->clip->loops && !casting->names_tell &&
           fabs(candidate->travel.direction) < GT_SAME_DIRECTION &&
           candidate->travel.speed > ALIKE_SPEED_RATIO * casting->walk_speed;
}

/* Whether a loop steps, but in no gait: it stoops, as in pushing a crate, or its feet are often in
 * the air under a body that never rises, as on a bicycle. */
static bool is_other_work(const gt_casting *casting, const cycle_candidate *candidate) {
    const gt_survey *survey = candidate->survey;
    gt_frame_range range = candidate->range;
    bool stoops =
        casting->home && !candidate->runs &&
        gt_survey_hips(survey, range) <
            STOOPING_HIPS_FRACTION * gt_survey_hips(casting->home, gt_survey_whole(casting->home));
    bool pedals =
        gt_survey_airborne(survey, range) > PEDALLING_AIR_FRACTION * (range.last - range.first) &&
        gt_survey_bounce(survey, range) < PEDALLING_BOUNCE;
    return survey->clip->loops && (stoops || pedals);
}

/* Beside authored loops, a brief clip that does not loop is a stumble or a dodge. */
static bool is_stumble(const gt_casting *casting, const gt_survey *survey) {
    return casting->names_tell && casting->cast->parts[1].clip->loops && !survey->clip->loops &&
           gt_survey_seconds(survey, gt_survey_whole(survey)) < LONGEST_STRIDE;
}

static bool is_no_gait(const gt_casting *casting, const cycle_candidate *candidate) {
    if (gt_is_named_as_attack(candidate->survey->clip)) return true;
    return !candidate->named &&
           (is_other_work(casting, candidate) || is_stumble(casting, candidate->survey));
}

static bool cycle_adds_to(const gt_casting *casting, const cycle_candidate *candidate,
                          const cycle_candidate *all, int count) {
    if (is_no_gait(casting, candidate)) return false;
    const gt_travel *travel = &candidate->travel;
    bool new_gait = fabs(travel->direction) < GT_SAME_DIRECTION;
    bool new_direction = true;
    bool outnamed = false;
    bool second_walk = false;
    double lowest = INFINITY; /* Of the cycles at about its speed. */
    for (const cycle_candidate *other = all; other < all + count; other++) {
        if (!other->taken) continue;
        bool same_way = go_the_same_way(travel, &other->travel);
        bool walk_and_run =
            are_walk_and_run(candidate, other) || are_walk_and_run(other, candidate);
        if (same_way && speeds_are_within(travel, &other->travel,
                                          walk_and_run ? ALIKE_GAITS_RATIO : ALIKE_SPEED_RATIO))
            return false;
        bool is_slower = same_way && travel->speed < other->travel.speed;
        if (is_slower && leaps_beside(candidate, other)) return false;
        second_walk |= is_slower && is_walk_cycle(other);
        outnamed |= is_slower && names_a_variant(candidate, other);
        new_direction &= !same_way;
        outnamed |= other->named && !candidate->named;
        new_gait &=
            other->runs != candidate->runs || (casting->cycle_count == 1 && candidate->named);
        if (other->runs == candidate->runs &&
            speeds_are_within(travel, &other->travel, 2 * ALIKE_SPEED_RATIO - 1))
            lowest = gt_min(lowest, gt_posture_level(&other->posture));
    }
    double oddness = gt_cast_oddness(casting, &candidate->posture);
    if (is_first_run(casting, candidate) && oddness < FIRST_RUN_POSTURE) return true;
    if (new_gait && !second_walk) return candidate->named || oddness < STYLISED_GAIT_POSTURE;
    if (lowest < INFINITY && oddness > SAME_GAIT_POSTURE &&
        gt_posture_level(&candidate->posture) < lowest - CROUCH_DEPTH)
        return false;
    if (new_direction && candidate->named) return oddness < STYLISED_GAIT_POSTURE;
    return oddness <
           (second_walk || (outnamed && !new_direction) ? SAME_GAIT_POSTURE : OTHER_GAIT_POSTURE);
}

/* A crouch may have a shorter name than the upright walk that goes the same way. */
static void demote_crouches(const cycle_candidate *all, gt_keyed *order, int count) {
    static const char *const walk = "walk";
    for (int i = 0; i < count; i++) {
        if (!all[i].survey->clip->loops || !is_walk_cycle(&all[i])) continue;
        double hips = gt_survey_hips(all[i].survey, all[i].range);
        for (const cycle_candidate *other = all; other < all + count; other++) {
            if (!go_the_same_way(&all[i].travel, &other->travel) ||
                names_a_variant(other, &all[i]) ||
                gt_name_rank(other->survey->clip, &walk, 1) == GT_UNNAMED_RANK ||
                !(hips < CROUCHING_WALK_HIPS * gt_survey_hips(other->survey, other->range)))
                continue;
            order[i].key += CROUCHING_RANK;
            break;
        }
    }
}

/* Lists the candidates of all clips, and their order of preference. */
static gait_status list_candidates(const gt_casting *casting, bool rough, cycle_candidate *all,
                                   gt_keyed *order, int *count, gait_error *error) {
    for (int i = 0; i < casting->count; i++) {
        const gt_survey *survey = &casting->surveys[i];
        int found = find_cycle_candidates(casting, survey, rough, &all[*count]);
        for (int k = 0; k < found; k++, ++*count)
            order[*count] = (gt_keyed){cycle_preference(casting, &all[*count]), *count};
        if (found == 0 && survey->wanted == GAIT_ROLE_CYCLE) {
            return GT_FAIL(error, GAIT_ERROR_DATA,
                           "clip \"%s\" has the role of a cycle, but it does not travel",
                           survey->clip->names);
        }
    }
    return GAIT_OK;
}

static void take_cycle(gt_casting *casting, const cycle_candidate *cycle) {
    if (casting->cycle_count == 0 || fabs(cycle->travel.direction) < GT_SAME_DIRECTION)
        casting->walk_speed = gt_min(casting->walk_speed, cycle->travel.speed);
    casting->names_tell |= cycle->named;
    casting->hips = gt_max(casting->hips, gt_survey_hips(cycle->survey, cycle->range));
    casting->postures[casting->cycle_count++] = cycle->posture;
    casting->cast->parts[casting->cast->count++] =
        gt_cast_part(casting, cycle->survey, GAIT_ROLE_CYCLE, cycle->range);
}

/* A character that only has walks would run in lunging steps. A rough cut from a clip that is named
 * as a gait, and that runs, is better. */
static void take_rough_run(gt_casting *casting, const cycle_candidate *all, int count) {
    for (int i = 0; i < count; i++)
        if (all[i].taken && (all[i].runs || all[i].travel.speed > FASTEST_WALK)) return;
    for (int i = 0; i < casting->count && casting->cycle_count < GT_MAX_CAST_CYCLES; i++) {
        const gt_survey *survey = &casting->surveys[i];
        cycle_candidate cut;
        if (survey->clip->loops || cycle_name_rank(survey) == GT_UNNAMED_RANK ||
            find_cycle_candidates(casting, survey, true, &cut) == 0)
            continue;
        cut.named = true;
        if (!cut.runs || !cycle_adds_to(casting, &cut, all, count)) continue;
        take_cycle(casting, &cut);
        return;
    }
}

gait_status gt_cast_cycles(gt_arena *scratch, gt_casting *casting, gait_error *error) {
    cycle_candidate *all =
        GT_ARENA_NEW(scratch, cycle_candidate, casting->count * MAX_CUTS_OF_A_CLIP);
    gt_keyed *order = GT_ARENA_NEW(scratch, gt_keyed, casting->count * MAX_CUTS_OF_A_CLIP);
    if (!all || !order) return GT_NO_MEMORY(error);
    int count = 0;
    GT_TRY(list_candidates(casting, false, all, order, &count, error));
    if (count == 0) GT_TRY(list_candidates(casting, true, all, order, &count, error));
    demote_crouches(all, order, count);
    if (!gt_sort(&scratch->allocator, order, count)) return GT_NO_MEMORY(error);
    casting->walk_speed = INFINITY;
    /* A second pass takes those that resemble a cycle which came after them. */
    for (int i = 0; i < 2 * count && casting->cycle_count < GT_MAX_CAST_CYCLES; i++) {
        cycle_candidate *next = &all[order[i % count].index];
        if (next->taken) continue;
        next->taken = i == 0 || next->survey->wanted == GAIT_ROLE_CYCLE ||
                      cycle_adds_to(casting, next, all, count);
        if (next->taken) take_cycle(casting, next);
    }
    take_rough_run(casting, all, count);
    return GAIT_OK;
}
