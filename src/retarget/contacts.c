/* Finds the performer's floor, and when its feet are planted. Lengths here are in leg lengths. */
#include "retarget/footing.h"

#include "core/sort.h"

/* Soles within this height of each other stand on one floor. */
static const double FLOOR_BAND = 0.1;
/* The floor is this quantile of the lower sole's heights within that band. */
static const double FLOOR_QUANTILE = 0.35;
/* Feet that are on the floor for less than this fraction of a clip show little of its height. */
static const double BRIEF_CONTACT = 0.35;
/* A foot stands if its ankle and ball are level to within this, and it rises slower than this. */
static const double LEVEL_FOOT = 0.03;
static const double STANDING_RISE = 0.15;
/* A foot is firmly planted below the first speed, per second, and free above the second. */
static const double PLANTED_SPEED = 0.35;
static const double FREE_SPEED = 0.9;
/* Speeds are measured over at least this many seconds, because a capture jitters from frame to
 * frame. */
static const double SPEED_WINDOW = 0.03;
/* Below this speed, it matters little which point of a foot is the stiller. */
static const double STILL_POINT_SPEED = 0.2;
/* Where the ground moves, as in a clip made in place, a foot is planted only while it is low. */
static const double PLANTED_HEIGHT = 0.04;
static const double FREE_HEIGHT = 0.09;

static const gt_foot_sample *lowest_foot(const gt_footing *footing, int index) {
    const gt_foot_sample *lowest = &gt_footing_leg(footing, 0)[index];
    for (int leg = 1; leg < footing->leg_count; leg++)
        if (gt_footing_leg(footing, leg)[index].sole < lowest->sole)
            lowest = &gt_footing_leg(footing, leg)[index];
    return lowest;
}

static double frame_seconds(const gt_footing *footing, int index) {
    return (double)footing->times[index] - footing->times[index - 1];
}

static bool stands_flat(const gt_footing *footing, const gt_pairing *pairing, int index) {
    const gt_foot_sample *foot = lowest_foot(footing, index);
    const gt_limb_shape *shape = &pairing->performer.shapes[0];
    double tilt = foot->source_ankle.y - foot->source_ball.y -
                  pairing->scale * (shape->ankle_height - shape->ball_height);
    return fabs(tilt) < LEVEL_FOOT * pairing->leg_length &&
           fabs(foot->sole - foot[-1].sole) <
               STANDING_RISE * pairing->leg_length * frame_seconds(footing, index);
}

gait_status gt_find_floor(const gt_footing *footing, const gt_pairing *pairing, gt_arena *arena,
                          double *floor, gait_error *error) {
    gt_keyed *heights = GT_ARENA_NEW(arena, gt_keyed, footing->count);
    if (!heights) return GT_NO_MEMORY(error);
    double band = FLOOR_BAND * pairing->leg_length;
    int near_zero = 0;
    int standing = 0;
    for (int i = 0; i < footing->count; i++) {
        heights[i].key = lowest_foot(footing, i)->sole;
        near_zero += fabs(heights[i].key) < band;
        standing += i > 0 && stands_flat(footing, pairing, i);
    }
    if (!gt_sort(&arena->allocator, heights, footing->count)) return GT_NO_MEMORY(error);

    /* A rig that rests on the floor keeps it in clips that descend, hang or fly. Only a clip that
     * stands elsewhere throughout has another. */
    bool keeps_floor = pairing->performer.is_grounded && near_zero > 0;
    *floor = 0;
    if (pairing->performer.is_grounded && !keeps_floor && standing <= footing->count / 10)
        return GAIT_OK;
    int first = footing->count / 100; /* Skips a capture's glitches. */
    double top = heights[first].key + band;
    if (keeps_floor) {
        first = 0;
        while (heights[first].key <= -band)
            first++;
        top = band;
    }
    int end = first + 1;
    while (end < footing->count && heights[end].key < top)
        end++;
    *floor = heights[first + (int)(FLOOR_QUANTILE * (end - first))].key;
    /* An animator sees the floor. Feet that dip under it for a moment, as in a run, do not move it.
     */
    if (keeps_floor && pairing->performer.body.skinned && *floor < 0)
        *floor *= gt_ramp((double)near_zero / footing->count, BRIEF_CONTACT, 2 * BRIEF_CONTACT);
    return GAIT_OK;
}

/* The median velocity of the lowest foot while it is down: zero, unless the clip is in place. */
static gait_status find_ground_velocity(const gt_footing *footing, double leg_length,
                                        gt_arena *arena, gt_vec *velocity, gait_error *error) {
    gt_keyed *xs = GT_ARENA_NEW(arena, gt_keyed, footing->count);
    gt_keyed *zs = GT_ARENA_NEW(arena, gt_keyed, footing->count);
    if (!xs || !zs) return GT_NO_MEMORY(error);
    int count = 0;
    for (int i = 1; i < footing->count; i++) {
        const gt_foot_sample *foot = lowest_foot(footing, i);
        if (gt_max(foot->sole, foot[-1].sole) > PLANTED_HEIGHT * leg_length) continue;
        xs[count].key = (foot->source_ball.x - foot[-1].source_ball.x) / frame_seconds(footing, i);
        zs[count].key = (foot->source_ball.z - foot[-1].source_ball.z) / frame_seconds(footing, i);
        count++;
    }
    if (!gt_sort(&arena->allocator, xs, count) || !gt_sort(&arena->allocator, zs, count))
        return GT_NO_MEMORY(error);
    *velocity = (gt_vec){xs[count / 2].key, 0, zs[count / 2].key};
    return GAIT_OK;
}

/* How the two points that a foot may stand on move. */
typedef struct foot_velocities {
    gt_vec ankle, ball;
} foot_velocities;

/* Measures the step to a frame from the one before, and as many around it as fill the window. */
static foot_velocities measure_step(const gt_footing *footing, const gt_foot_sample *feet,
                                    int index) {
    enum { MAX_ADDED_STEPS = 8 };
    int first = index - 1;
    int last = index;
    for (int i = 0;
         i < MAX_ADDED_STEPS && footing->times[last] - footing->times[first] < SPEED_WINDOW; i++) {
        first = gt_imax(first - 1, 0);
        last = gt_imin(last + 1, footing->count - 1);
    }
    double rate = 1 / ((double)footing->times[last] - footing->times[first]);
    return (foot_velocities){
        gt_vec_scale(gt_vec_sub(feet[last].source_ankle, feet[first].source_ankle), rate),
        gt_vec_scale(gt_vec_sub(feet[last].source_ball, feet[first].source_ball), rate)};
}

static double speed_over_ground(gt_vec velocity, gt_vec ground) {
    return gt_vec_distance(gt_vec_horizontal(velocity), ground);
}

/* How firmly a foot is planted between a frame and the one before. */
static double planted_between(const gt_foot_sample *foot, foot_velocities moving, gt_vec ground,
                              double leg_length) {
    double still = gt_min(gt_vec_length(moving.ankle), gt_vec_length(moving.ball));
    double riding =
        gt_min(speed_over_ground(moving.ankle, ground), speed_over_ground(moving.ball, ground));
    /* Cycles that are keyed by hand move their feet at uneven speeds. */
    riding -= gt_vec_length(ground) / 2;
    double height = gt_max(foot->sole, foot[-1].sole) / leg_length;
    double on_ground = (1 - gt_ramp(riding / leg_length, PLANTED_SPEED, FREE_SPEED)) *
                       (1 - gt_ramp(height, PLANTED_HEIGHT, FREE_HEIGHT));
    if (gt_vec_length(ground) > PLANTED_SPEED * leg_length) return on_ground;
    return gt_max(on_ground, 1 - gt_ramp(still / leg_length, PLANTED_SPEED, FREE_SPEED));
}

/* A point is still if it goes with the ground, or does not move at all. */
static double slip_speed(gt_vec velocity, gt_vec ground) {
    return gt_min(speed_over_ground(velocity, ground), gt_vec_length(gt_vec_horizontal(velocity)));
}

/* How much a foot stands on its heel between a frame and the one before. It stands on whichever of
 * the ankle and the ball is stiller, or if both are still, on the lower. */
static double heel_between(const gt_foot_sample *foot, foot_velocities moving, gt_vec ground,
                           double leg_length) {
    double ankle = slip_speed(moving.ankle, ground);
    double ball = slip_speed(moving.ball, ground);
    double still = STILL_POINT_SPEED * leg_length;
    double lower = (foot->heel + foot[-1].heel) / 2;
    return (ball * ball + still * still * lower) / (ankle * ankle + ball * ball + still * still);
}

gait_status gt_find_contacts(const gt_footing *footing, double leg_length, gt_arena *arena,
                             gait_error *error) {
    gt_vec ground;
    GT_TRY(find_ground_velocity(footing, leg_length, arena, &ground, error));
    for (int leg = 0; leg < footing->leg_count; leg++) {
        gt_foot_sample *feet = gt_footing_leg(footing, leg);
        /* This runs backwards, because each step reads the `heel` of the frame before. */
        for (int i = footing->count - 1; i > 0; i--) {
            foot_velocities moving = measure_step(footing, feet, i);
            feet[i].planted = planted_between(&feet[i], moving, ground, leg_length);
            feet[i].heel = heel_between(&feet[i], moving, ground, leg_length);
        }
        feet[0].planted = footing->count > 1 ? feet[1].planted : 1;
    }
    return GAIT_OK;
}
