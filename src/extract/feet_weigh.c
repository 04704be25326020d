/* How planted each pad looks from its rise and fall alone, before anything is known of travel. */
#include "extract/feet_data.h"

/* Seconds. A rise that is over sooner is a swing; what lasts longer is higher ground. */
static const double LONGEST_SWING = 1.2;
static const double SHORTEST_STANCE = 0.1; /* seconds that a clip's ends show of a stair */
static const double LONGEST_CYCLE = 5;     /* seconds: a shorter loop has one ground */
static const double STAIR = 0.08;          /* heights: ground that rises less is level */
static const double BAND = 0.03;           /* heights of clearance at which a pad is half down */
static const double BAND_OF_LIFT = 0.2;    /* or this share of the lift of feet that barely rise */
static const double LEAST_BAND = 0.002;    /* heights: below this is noise */
static const double SINKING = 0.12; /* vertical speed at which it is half down, over the pace */
static const double UNEVEN_SOLE = 0.015; /* heights by which the parts of a flat sole differ */
static const double EASE = 3; /* change of speed, in paces a second, at which a pad is half down */
static const double EASE_SPAN = 0.03; /* seconds */

/* In heights, with no mesh: how far below a foot's lowest joint the foot rolls, besides that
 * joint's own height over the scene's floor if that is no more than an ankle's. The joints of a raw
 * capture creep more than those of a finished cycle. */
static const double TAKE_DEPTH = 0.03;
static const double CYCLE_DEPTH = 0.015;
static const double ANKLE = 0.05;

typedef struct scales {
    gt_feet *feet;
    double *rises;         /* of the body, by each step */
    double *ground, *room; /* with room for three times the steps */
    int plank, overhang;   /* in steps */
} scales;

/* Replaces each value with the least of the `width` that start there, in linear time; the last
 * width - 1 are left over. */
static void running_least(double *values, int count, int width, double *room) {
    for (int start = 0; start < count; start += width) {
        int end = gt_imin(start + width, count);
        room[start] = values[start];
        for (int i = start + 1; i < end; i++)
            room[i] = gt_min(room[i - 1], values[i]);
        for (int i = end - 2; i >= start; i--)
            values[i] = gt_min(values[i], values[i + 1]);
    }
    for (int i = 0; i + width <= count; i++)
        values[i] = gt_min(values[i], room[i + width - 1]);
}

static double height_at(const scales *s, int pad, int step) {
    return gt_feet_touches(s->feet, pad)[step].place.y + s->rises[step];
}

/* The ground under a pad is the highest that a level plank can be pushed up from below its path.
 * That follows stairs, and passes under swings and jumps. */
static void find_ground(scales *s, int pad) {
    int count = s->feet->step_count, margin = s->plank - 1, length = count + 2 * margin;
    for (int i = 0; i < length; i++) {
        int step = i - margin;
        bool bears = step >= -s->overhang && step < count + s->overhang;
        s->ground[i] = step >= 0 && step < count ? height_at(s, pad, step)
                       : bears                   ? INFINITY
                                                 : -INFINITY;
    }
    running_least(s->ground, length, s->plank, s->room);
    for (int i = 0; i < length - margin; i++)
        s->ground[i] = -s->ground[i];
    running_least(s->ground, length - margin, s->plank, s->room);
    for (int i = 0; i < count; i++)
        s->ground[i] = -s->ground[i];
}

static double lowest_at(const scales *s, int step) {
    double lowest = INFINITY;
    for (int pad = 0; pad < s->feet->pad_count; pad++)
        lowest = gt_min(lowest, height_at(s, pad, step));
    return lowest;
}

/* Whether the clip may be a single step or leap. */
static bool is_brief(const gt_feet *feet) {
    return !feet->subject->loops && !feet->climbs && feet->step_count * feet->step < LONGEST_SWING;
}

/* On level ground, a foot that is high as the clip ends is in mid-swing. On stairs it may stand. */
static void choose_plank(scales *s) {
    const gt_feet *feet = s->feet;
    int count = feet->step_count;
    double rise = lowest_at(s, count - 1) - lowest_at(s, 0);
    bool level = is_brief(feet) || fabs(rise) < STAIR * feet->subject->height;
    bool one_ground = level && feet->subject->loops && count * feet->step < LONGEST_CYCLE;
    s->plank = one_ground ? count : (int)gt_clamp(LONGEST_SWING / feet->step, 1, count);
    s->overhang = level ? 0 : (int)gt_max(s->plank - 1 - SHORTEST_STANCE / feet->step, 0);
}

/* Returns the mean height of the pad's ground. */
static double find_clearance(scales *s, int pad) {
    gt_touch *touches = gt_feet_touches(s->feet, pad);
    double ground = 0;
    find_ground(s, pad);
    for (int i = 0; i < s->feet->step_count; i++) {
        touches[i].clearance = (float)(height_at(s, pad, i) - s->ground[i]);
        ground += s->ground[i];
    }
    return ground / s->feet->step_count;
}

/* A sole that stays above the others of its foot, as a sprinter's heel does, is never down. */
static void raise_sole(gt_feet *feet, const double *grounds, int pad) {
    double lowest = INFINITY;
    for (int i = 0; i < feet->pad_count; i++)
        if (feet->pads[i].foot == feet->pads[pad].foot) lowest = gt_min(lowest, grounds[i]);
    if (isfinite(feet->floor)) lowest = gt_max(lowest, feet->floor);
    float above = (float)(grounds[pad] - lowest - UNEVEN_SOLE * feet->subject->height);
    for (int i = 0; above > 0 && i < feet->step_count; i++)
        gt_feet_touches(feet, pad)[i].clearance += above;
}

/* In a clip as short as one step, a foot may never land. Its lowest point is then no ground. */
static void raise_swinging_foot(gt_feet *feet, const double *grounds, int pad) {
    double own = INFINITY, lowest = INFINITY;
    for (int i = 0; i < feet->pad_count; i++) {
        if (feet->pads[i].foot == feet->pads[pad].foot) own = gt_min(own, grounds[i]);
        lowest = gt_min(lowest, grounds[i]);
    }
    float above = (float)(own - lowest - BAND * feet->subject->height);
    for (int i = 0; above > 0 && i < feet->step_count; i++)
        gt_feet_touches(feet, pad)[i].clearance += above;
}

static double choose_band(const gt_feet *feet) {
    double lift = 0, height = feet->subject->height;
    for (const gt_touch *at = feet->touches; at < gt_feet_touches(feet, feet->pad_count); at++)
        lift = gt_max(lift, at->clearance);
    return gt_clamp(BAND_OF_LIFT * lift, LEAST_BAND * height, BAND * height);
}

static double rising(const gt_feet *feet, const gt_touch *touches, int step) {
    return touches[step].velocity.y + (feet->climbs ? feet->strides[step].velocity.y : 0);
}

/* A mean of square roots, in which the brief landing counts for little. */
static double usual_bob(const gt_feet *feet, const gt_touch *touches, double band) {
    double sum = 0, count = 0;
    for (int i = 0; i < feet->step_count; i++) {
        if (touches[i].clearance > band / 2) continue;
        sum += sqrt(fabs(rising(feet, touches, i)));
        count++;
    }
    return count > 0 ? sum * sum / (count * count) : 0;
}

static void weigh_pad(gt_feet *feet, int pad, double band) {
    gt_touch *touches = gt_feet_touches(feet, pad);
    double bob = feet->pads[pad].bob = usual_bob(feet, touches, band);
    for (int i = 0; i < feet->step_count; i++) {
        double high = touches[i].clearance / band;
        double fast = rising(feet, touches, i) / gt_max(SINKING * feet->strides[i].pace, bob);
        touches[i].down = (float)(gt_bell(high * high) * gt_bell(fast));
    }
}

static double depth_of(const gt_feet *feet, const double *grounds, int pad) {
    if (feet->pads[pad].kind != GT_PAD_JOINT) return 0;
    double lowest = INFINITY;
    for (int i = 0; i < feet->pad_count; i++)
        if (feet->pads[i].foot == feet->pads[pad].foot) lowest = gt_min(lowest, grounds[i]);
    double height = feet->subject->height;
    double floor = fabs(lowest) < ANKLE * height ? 0 : lowest;
    return grounds[pad] - floor + (feet->subject->loops ? CYCLE_DEPTH : TAKE_DEPTH) * height;
}

gait_status gt_feet_weigh(gt_feet *feet, gt_arena *scratch, gait_error *error) {
    size_t count = (size_t)feet->step_count;
    double *rises = GT_ARENA_NEW(scratch, double, 7 * count), rise = 0;
    if (!rises) return GT_NO_MEMORY(error);
    for (size_t i = 0; feet->climbs && i < count; i++) {
        rises[i] = rise + feet->strides[i].velocity.y * feet->step / 2;
        rise += feet->strides[i].velocity.y * feet->step;
    }
    scales s = {feet, rises, rises + count, rises + 4 * count, 0, 0};
    choose_plank(&s);
    double grounds[GT_MAX_PADS];
    for (int pad = 0; pad < feet->pad_count; pad++)
        grounds[pad] = find_clearance(&s, pad);
    double band = choose_band(feet);
    for (int pad = 0; pad < feet->pad_count; pad++) {
        if (feet->pads[pad].kind == GT_PAD_SOLE) raise_sole(feet, grounds, pad);
        if (is_brief(feet) && feet->foot_count == 2) raise_swinging_foot(feet, grounds, pad);
        weigh_pad(feet, pad, band);
        feet->pads[pad].depth = depth_of(feet, grounds, pad);
    }
    return GAIT_OK;
}

/* A planted foot moves as evenly as the body does, and a swinging one never does. */
void gt_feet_weigh_by_ease(gt_feet *feet) {
    gt_vec *changes = feet->smoother.values;
    for (int pad = 0; pad < feet->pad_count; pad++) {
        gt_touch *touches = gt_feet_touches(feet, pad);
        for (int i = 0; i < feet->step_count; i++) {
            gt_vec before = gt_vec_from(touches[gt_imax(i - 1, 0)].velocity);
            gt_vec after = gt_vec_from(touches[gt_imin(i + 1, feet->step_count - 1)].velocity);
            changes[i] = (gt_vec){gt_vec_distance(before, after) / (2 * feet->step), 0, 0};
        }
        gt_smoother_even(&feet->smoother, EASE_SPAN / feet->step);
        for (int i = 0; i < feet->step_count; i++) {
            double change = changes[i].x / (EASE * feet->strides[i].pace);
            touches[i].down = (float)gt_bell(change * change);
        }
    }
}
