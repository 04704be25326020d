/* Finds the contacts to lock, in three stages. It measures how each foot's contact points slide and
 * how high they are, decides in which steps the foot is locked, and chooses the point to lock it
 * by. */
#include "bake/lock/stages.h"
#include "core/sort.h"

/* A point's floor is this quantile of its heights, because the very lowest may be a glitch. */
static const double POINT_FLOOR_QUANTILE = 0.05;

/* Records the movement from `points` to the limb's current points in `step`, unless that is NULL.
 * Then updates `points`. */
static void measure_foot_step(const gt_leg *leg, const gt_limb *limb, gait_delta world,
                              gt_vec *points, gt_foot_step *step) {
    for (int i = 0; i < leg->point_count; i++) {
        gt_vec now = gt_delta_apply(world, gt_float4_vec(limb->points[i]));
        if (step)
            step->points[i] =
                (gt_point_step){gt_vec_floats(gt_vec_horizontal(gt_vec_sub(now, points[i]))),
                                (float)gt_max(now.y, points[i].y)};
        points[i] = now;
    }
}

static gait_status find_point_floors(gt_lock_clip *clip, int leg, gt_keyed *order,
                                     gait_error *error) {
    gt_foot_step *steps = gt_lock_steps(clip, leg);
    int count = clip->count - 1;
    for (int i = 0; i < clip->legs->legs[leg].point_count; i++) {
        for (int k = 0; k < count; k++)
            order[k] = (gt_keyed){steps[k].points[i].height, k};
        if (!gt_sort(&clip->arena->allocator, order, count)) return GT_NO_MEMORY(error);
        double floor = steps[order[(int)(POINT_FLOOR_QUANTILE * count)].index].points[i].height;
        clip->floors[leg][i] = floor;
        for (int k = 0; k < count; k++) {
            float clearance = (float)(steps[k].points[i].height - floor);
            if (i == 0 || clearance < steps[k].clearance) steps[k].clearance = clearance;
        }
    }
    steps[count].clearance = steps[clip->analysis->summary.loops ? 0 : count - 1].clearance;
    return GAIT_OK;
}

gait_status gt_lock_find_steps(gt_lock_clip *clip, gait_error *error) {
    const gait_legs *legs = clip->legs;
    clip->steps = GT_ARENA_NEW(clip->arena, gt_foot_step, legs->count * clip->count);
    gt_keyed *order = GT_ARENA_NEW(clip->arena, gt_keyed, clip->count);
    if (!clip->steps || !order) return GT_NO_MEMORY(error);
    for (int i = 0; i < legs->count * clip->count; i++)
        for (int cost = 0; cost < GT_COST_COUNT; cost++)
            clip->steps[i].eased[cost] = 1;
    gt_vec points[GAIT_MAX_LEGS][GT_MAX_POINTS] = {0};
    bool seen = false; /* Whether the previous key had a usable pose. */
    for (int k = 0; k < clip->count; k++) {
        gt_stance stance;
        gt_lock_seek(clip, clip->times[k]);
        gait_delta world = gt_performance_travel(&clip->performance, clip->times[k]);
        bool visible = gt_stance_begin(&stance, legs, &clip->pose);
        for (int i = 0; visible && i < legs->count; i++)
            measure_foot_step(&legs->legs[i], gt_stance_read(&stance, i), world, points[i],
                              seen ? &gt_lock_steps(clip, i)[k - 1] : NULL);
        for (int i = 0; visible && i < legs->count; i++)
            clip->lengths[i] = gt_max(clip->lengths[i],
                                      (double)stance.limbs[i].length * fabsf(stance.pelvis.size));
        seen = visible;
    }
    for (int i = 0; i < legs->count; i++)
        GT_TRY(find_point_floors(clip, i, order, error));
    return GAIT_OK;
}

/* Which steps to lock. Footfalls cover the times when a foot is down and still, so they leave out
 * the skids that most need fixing. Skids are locked too, wherever no other foot bears the body's
 * weight. */

/* A foot that slides more than this many character heights is swinging. */
static const double MAX_SKID_DISTANCE = 0.08;
/* Two feet may bear the weight together for this many seconds: one frame. */
static const double MAX_DOUBLE_SUPPORT = 0.035;
/* A foot slower than this fraction of the body's speed is meant to be planted. */
static const double PLANTED_SPEED_FRACTION = 0.5;
/* A foot faster than this fraction of the body's speed is gliding along with it. */
static const double GLIDING_SPEED_FRACTION = 0.9;

static double step_middle_time(const gt_lock_clip *clip, int step) {
    return clip->times[step] + gt_lock_seconds(clip, step) / 2;
}

/* Returns the step before (-1) or after (1) step `k`, wrapping around a loop, or GAIT_NONE. */
static int adjacent_step(const gt_lock_clip *clip, int k, int direction) {
    int count = clip->count - 1;
    if (k + direction >= 0 && k + direction < count) return k + direction;
    return clip->analysis->summary.loops ? (k + direction + count) % count : GAIT_NONE;
}

/* Returns the slide of the contact point that slides least. */
static gt_vec least_point_slide(const gt_lock_clip *clip, int leg, int k) {
    const gt_point_step *points = gt_lock_steps(clip, leg)[k].points;
    gt_vec least = gt_vec_from(points[0].slide);
    for (int i = 1; i < clip->legs->legs[leg].point_count; i++)
        if (gt_vec_length(gt_vec_from(points[i].slide)) < gt_vec_length(least))
            least = gt_vec_from(points[i].slide);
    return least;
}

static double step_slide_distance(const gt_lock_clip *clip, int leg, int k) {
    return gt_vec_length(least_point_slide(clip, leg, k));
}

/* Returns the distance that the body travels in a step, at its mean speed. */
static double step_travel(const gt_lock_clip *clip, int k) {
    const gait_summary *summary = &clip->analysis->summary;
    double unit = gt_vec_length(clip->analysis->character.x);
    return unit * summary->path_length / summary->duration * gt_lock_seconds(clip, k);
}

/* Returns whether the animator intended a slide: feet that glide with the body, or a lunge or spin
 * in a clip that does not travel. */
static bool is_intended_slide(const gt_lock_clip *clip, int leg, int first, int end) {
    double slid = 0;
    double travel = 0;
    double strayed = 0;
    double skid = MAX_SKID_DISTANCE * clip->skeleton.height;
    gt_vec offset = {0, 0, 0};
    for (int k = first; k < end; k++) {
        offset = gt_vec_add(offset, least_point_slide(clip, leg, k));
        strayed = gt_max(strayed, gt_vec_length(offset));
        slid += step_slide_distance(clip, leg, k);
        travel += step_travel(clip, k);
    }
    if (clip->analysis->summary.source == GAIT_SOURCE_NONE) return strayed > skid;
    return travel > skid && slid > GLIDING_SPEED_FRACTION * travel;
}

/* Locks a footfall, except for its ends where the foot is off the ground. The ground is the
 * footfall's own lowest height, because it may be a stair. */
static void lock_footfall(const gt_lock_clip *clip, gt_foot_step *steps, int first, int end) {
    double ground = INFINITY;
    double height = clip->skeleton.height;
    for (int k = first; k < end; k++)
        ground = gt_min(ground, gt_max(steps[k].clearance, 0));
    while (first < end && steps[first].clearance > ground + GT_TOUCHING_CLEARANCE * height)
        first++;
    while (first < end && steps[end - 1].clearance > ground + GT_TOUCHING_CLEARANCE * height)
        end--;
    for (int k = first; k < end; k++) {
        steps[k].locked = true;
        steps[k].bears_weight = steps[k].clearance < ground + GT_BEARING_CLEARANCE * height;
    }
}

static void lock_footfalls(const gt_lock_clip *clip) {
    const gt_footfalls *footfalls = &clip->analysis->footfalls;
    int first = 0;
    int count = clip->count - 1;
    for (int i = 0; i < footfalls->count; i++) {
        const gt_footfall *fall = &footfalls->falls[i];
        int leg = gait_legs_find(clip->legs, footfalls->contacts[fall->contact].node);
        while (first < count && step_middle_time(clip, first) < fall->plant)
            first++;
        int end = first;
        while (end < count && step_middle_time(clip, end) <= fall->lift)
            end++;
        if (leg != GAIT_NONE && !is_intended_slide(clip, leg, first, end))
            lock_footfall(clip, gt_lock_steps(clip, leg), first, end);
    }
}

/* Returns whether any foot except `ignored_leg` bears weight in a step. */
static bool is_weight_supported(const gt_lock_clip *clip, int k, int ignored_leg) {
    for (int leg = 0; leg < clip->legs->count; leg++)
        if (leg != ignored_leg && gt_lock_steps(clip, leg)[k].bears_weight) return true;
    return false;
}

/* Locks the slowest foot on the ground, for a step in which no foot bears the travelling body. */
static void lock_supporting_foot(const gt_lock_clip *clip, int k) {
    double least = PLANTED_SPEED_FRACTION * step_travel(clip, k);
    gt_foot_step *bearer = NULL;
    for (int leg = 0; leg < clip->legs->count; leg++) {
        gt_foot_step *step = &gt_lock_steps(clip, leg)[k];
        if (step->clearance < GT_BEARING_CLEARANCE * clip->skeleton.height &&
            step_slide_distance(clip, leg, k) < least) {
            least = step_slide_distance(clip, leg, k);
            bearer = step;
        }
    }
    if (!bearer) return;
    bearer->locked = true;
    bearer->bears_weight = true;
}

/* Extends a lock from step `k` in one direction, for as long as the foot skids on the ground. */
static void lock_skid(const gt_lock_clip *clip, int leg, int k, int direction) {
    gt_foot_step *steps = gt_lock_steps(clip, leg);
    double slid = 0;
    double shared = 0;
    double height = clip->skeleton.height;
    if (k == GAIT_NONE || is_weight_supported(clip, k, leg)) return;
    while (k != GAIT_NONE && !steps[k].bears_weight &&
           steps[k].clearance < GT_TOUCHING_CLEARANCE * height) {
        slid += step_slide_distance(clip, leg, k);
        shared += is_weight_supported(clip, k, leg) ? gt_lock_seconds(clip, k) : 0;
        if (slid > MAX_SKID_DISTANCE * height || shared > MAX_DOUBLE_SUPPORT) return;
        steps[k].locked = true;
        k = adjacent_step(clip, k, direction);
    }
}

static void lock_skids(const gt_lock_clip *clip) {
    for (int k = 0; k < clip->count - 1; k++)
        if (!is_weight_supported(clip, k, GAIT_NONE)) lock_supporting_foot(clip, k);
    for (int leg = 0; leg < clip->legs->count; leg++)
        for (int k = 0; k < clip->count - 1; k++) {
            if (!gt_lock_steps(clip, leg)[k].bears_weight) continue;
            lock_skid(clip, leg, adjacent_step(clip, k, -1), -1);
            lock_skid(clip, leg, adjacent_step(clip, k, 1), 1);
        }
}

/* Grip is the weight of a step's slide in the fit of the shifts. A viewer watches the stillest foot
 * that is down, so that one has a grip of 1. Any other locked foot has this grip, and slips first.
 */
static const float SECOND_FOOT_GRIP = 0.15F;

static bool is_estimated_point(const gait_skeleton *skeleton, const gt_foot_point *point) {
    if (!point->is_joint) return true;
    for (int i = 0; i < skeleton->skin_joint_count; i++)
        if (skeleton->skin_joints[i] == point->joint) return false;
    return skeleton->skin_joint_count > 0;
}

/* Returns the least slide of a foot's joints that are within `band` character heights of their
 * floors in a step, or INFINITY if none is. */
static double grounded_joint_slide(const gt_lock_clip *clip, int leg, int k, double band) {
    const gt_leg *foot = &clip->legs->legs[leg];
    const gt_point_step *points = gt_lock_steps(clip, leg)[k].points;
    double least = INFINITY;
    for (int i = 0; i < foot->point_count; i++)
        if (points[i].height - clip->floors[leg][i] < band * clip->skeleton.height &&
            (foot->point_count == 1 || !is_estimated_point(&clip->skeleton, &foot->points[i])))
            least = gt_min(least, gt_vec_length(gt_vec_from(points[i].slide)));
    return least;
}

/* Returns the leg of the stillest locked foot that is down in a step, or GAIT_NONE. */
static int stillest_locked_foot(const gt_lock_clip *clip, int k) {
    int stillest = GAIT_NONE;
    double least = INFINITY;
    for (int leg = 0; leg < clip->legs->count; leg++) {
        double slide = grounded_joint_slide(clip, leg, k, GT_CONTACT_BAND);
        if (!gt_lock_steps(clip, leg)[k].locked || !(slide < least)) continue;
        least = slide;
        stillest = leg;
    }
    return stillest;
}

/* Returns the leg of the stillest foot that touches the ground in a step, and does not glide along
 * with the body, or GAIT_NONE. */
static int stillest_skidding_foot(const gt_lock_clip *clip, int k) {
    int stillest = GAIT_NONE;
    double least = GLIDING_SPEED_FRACTION * step_travel(clip, k);
    for (int leg = 0; leg < clip->legs->count; leg++) {
        double slide = grounded_joint_slide(clip, leg, k, GT_TOUCHING_CLEARANCE);
        if (!(slide < least)) continue;
        least = slide;
        stillest = leg;
    }
    return stillest;
}

/* Holds a foot for a step before or after those in which it is the stillest, if it is down. So
 * one foot or the other is still for the whole of the frame in which they change over. */
static void hold_through_handover(const gt_lock_clip *clip, int leg, int k, bool may_skid) {
    if (k == GAIT_NONE) return;
    gt_foot_step *step = &gt_lock_steps(clip, leg)[k];
    bool skids = may_skid && grounded_joint_slide(clip, leg, k, GT_CONTACT_BAND) <
                                 GLIDING_SPEED_FRACTION * step_travel(clip, k);
    if (step->locked || skids) step->grip = 1;
}

static void set_grips(const gt_lock_clip *clip, bool may_skid) {
    for (int k = 0; k < clip->count - 1; k++) {
        int leader = stillest_locked_foot(clip, k);
        if (leader == GAIT_NONE && may_skid) leader = stillest_skidding_foot(clip, k);
        for (int leg = 0; leg < clip->legs->count; leg++) {
            gt_foot_step *steps = gt_lock_steps(clip, leg);
            if (steps[k].locked) steps[k].grip = gt_fmax(steps[k].grip, SECOND_FOOT_GRIP);
            if (leg != leader) continue;
            steps[k].grip = 1;
            hold_through_handover(clip, leg, adjacent_step(clip, k, -1), may_skid);
            hold_through_handover(clip, leg, adjacent_step(clip, k, 1), may_skid);
        }
    }
}

void gt_lock_find_contacts(const gt_lock_clip *clip) {
    lock_footfalls(clip);
    bool travels = clip->analysis->summary.source != GAIT_SOURCE_NONE;
    if (travels) lock_skids(clip);
    bool steps = false;
    for (int k = 0; k < clip->count - 1 && !steps; k++)
        steps = is_weight_supported(clip, k, GAIT_NONE);
    set_grips(clip, travels && steps);
    for (int i = 0; i < clip->legs->count * clip->count; i++)
        clip->steps[i].locked = clip->steps[i].grip > 0;
}

/* Which contact point of each foot to lock: its pivot. */

/* A point is a worse pivot the higher it is above the sole, because it rolls more. So its cost per
 * second is its height, plus this multiple of any height above GT_BEARING_CLEARANCE. */
static const double LIFTED_PIVOT_COST = 10;
/* The cost, in character heights, that is added for a point that is not a skin joint, and so is
 * only an estimate of where the foot ends. */
static const double ESTIMATED_PIVOT_COST = 0.1;
/* Changing pivots costs this many seconds of the two points' relative slide. */
static const double PIVOT_CHANGE_COST = 0.02;

/* The state of the Viterbi search: the lowest cost so far of a path that ends at each point. */
typedef struct pivot_search {
    const gt_lock_clip *clip;
    int leg;
    double biases[GT_MAX_POINTS];
    double costs[GT_MAX_POINTS];
} pivot_search;

static double pivot_cost(const pivot_search *search, const gt_foot_step *step, int point) {
    double height = step->points[point].height;
    double lifted = height - search->clip->floors[search->leg][point] -
                    GT_BEARING_CLEARANCE * search->clip->skeleton.height;
    return height + search->biases[point] + LIFTED_PIVOT_COST * gt_max(lifted, 0);
}

/* Advances the search by one step, and records each point's best predecessor in `before`. */
static void advance_pivot_search(pivot_search *search, int k, uint8_t *before) {
    const gt_foot_step *step = &gt_lock_steps(search->clip, search->leg)[k];
    int count = search->clip->legs->legs[search->leg].point_count;
    double seconds = gt_lock_seconds(search->clip, k);
    double handover = step->locked && seconds > 0 ? PIVOT_CHANGE_COST / seconds : 0;
    pivot_search last = *search;
    for (int to = 0; to < count; to++) {
        search->costs[to] = INFINITY;
        for (int from = 0; from < count; from++) {
            double cost =
                last.costs[from] + handover * gt_vec_distance(gt_vec_from(step->points[from].slide),
                                                              gt_vec_from(step->points[to].slide));
            if (!(cost < search->costs[to])) continue;
            search->costs[to] = cost;
            before[to] = (uint8_t)from;
        }
        if (step->locked) search->costs[to] += seconds * pivot_cost(search, step, to);
    }
}

/* Finds the cheapest sequence of pivots with the Viterbi algorithm. It prefers low points, and
 * changes from heel to toe while the foot is flat and both move alike. A loop is searched for three
 * laps, and the middle one is kept. */
static void choose_leg_pivots(const gt_lock_clip *clip, int index, int laps, uint8_t *before) {
    const gt_leg *leg = &clip->legs->legs[index];
    pivot_search search = {.clip = clip, .leg = index};
    for (int i = 0; i < leg->point_count; i++)
        search.biases[i] = is_estimated_point(&clip->skeleton, &leg->points[i]) *
                           ESTIMATED_PIVOT_COST * clip->skeleton.height;
    int lap = clip->count - 1;
    int pivot = 0;
    for (int k = 0; k < laps * lap; k++)
        advance_pivot_search(&search, k % lap, before + (size_t)k * GT_MAX_POINTS);
    for (int i = 1; i < leg->point_count; i++)
        if (search.costs[i] < search.costs[pivot]) pivot = i;
    for (int k = laps * lap - 1; k >= laps / 2 * lap; k--) {
        gt_lock_steps(clip, index)[k % lap].pivot = pivot;
        pivot = before[(size_t)k * GT_MAX_POINTS + (size_t)pivot];
    }
}

gait_status gt_lock_choose_pivots(gt_lock_clip *clip, gait_error *error) {
    int laps = clip->analysis->summary.loops ? 3 : 1;
    uint8_t *before = GT_ARENA_NEW(clip->arena, uint8_t, laps * clip->count * GT_MAX_POINTS);
    if (!before) return GT_NO_MEMORY(error);
    for (int leg = 0; leg < clip->legs->count; leg++)
        choose_leg_pivots(clip, leg, laps, before);
    return GAIT_OK;
}
