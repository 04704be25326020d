/* How planted each pad looks from its rise and fall alone, before anything is known of travel. */
#include "extract/feet_data.h"

/* Seconds. A rise that is over sooner is a swing; what lasts longer is higher ground. */
static const double LONGEST_SWING = 1.2;
static const double LONGEST_CYCLE = 5;  /* seconds: a shorter loop has one ground */
static const double BAND = 0.02;        /* heights of clearance at which a pad is half down */
static const double BAND_OF_LIFT = 0.2; /* or this share of its lift, for feet that barely rise */
static const double LEAST_BAND = 0.002; /* heights: below this is noise */
static const double SINKING = 0.2;      /* vertical speed at which it is half down, over the pace */

/* Replaces each value with the least of the `width` that start there, in linear time; the last
 * width - 1 are left over. */
static void running_least(double *values, int count, int width, double *room) {
    for (int i = 0; i < count; i++)
        room[i] = i % width ? gt_min(room[i - 1], values[i]) : values[i];
    for (int i = count - 2; i >= 0; i--)
        if ((i + 1) % width) values[i] = gt_min(values[i], values[i + 1]);
    for (int i = 0; i + width <= count; i++)
        values[i] = gt_min(values[i], room[i + width - 1]);
}

/* Turns heights into the ground under them: the highest that a level plank `width` steps long can
 * be pushed up from below. That follows stairs, and passes under swings and jumps. Both arrays have
 * room for count + width. */
static void find_ground(double *heights, int count, int width, double *room) {
    running_least(heights, count, width, room);
    int planks = count - width + 1;
    for (int i = count + width - 2; i >= 0; i--) {
        int plank = i - (width - 1);
        heights[i] = plank >= 0 && plank < planks ? -heights[plank] : INFINITY;
    }
    running_least(heights, count + width - 1, width, room);
    for (int i = 0; i < count; i++)
        heights[i] = -heights[i];
}

static double bell(double x) {
    return 1 / (1 + x * x * x * x);
}

static void weigh_pad(gt_feet *feet, int pad, const double *rises, double *ground, double *room) {
    const gt_subject *subject = feet->subject;
    gt_touch *touches = gt_feet_touches(feet, pad);
    int count = feet->step_count;
    bool level = subject->loops && count * feet->step < LONGEST_CYCLE;
    for (int i = 0; i < count; i++)
        ground[i] = touches[i].place.y + rises[i];
    find_ground(ground, count, level ? count : (int)gt_clamp(LONGEST_SWING / feet->step, 1, count),
                room);
    double lift = 0;
    for (int i = 0; i < count; i++) {
        touches[i].clearance = (float)(touches[i].place.y + rises[i] - ground[i]);
        lift = gt_max(lift, touches[i].clearance);
    }
    double band =
        gt_clamp(BAND_OF_LIFT * lift, LEAST_BAND * subject->height, BAND * subject->height);
    for (int i = 0; i < count; i++) {
        const gt_stride *stride = &feet->strides[i];
        double sinking = (touches[i].velocity.y + stride->velocity.y) / (SINKING * stride->pace);
        touches[i].down = (float)(bell(touches[i].clearance / band) / (1 + sinking * sinking));
    }
}

gait_status gt_feet_weigh(gt_feet *feet, gt_arena *scratch, gait_error *error) {
    size_t count = (size_t)feet->step_count;
    double *rises = GT_ARENA_NEW(scratch, double, 5 * count), rise = 0;
    if (!rises) return GT_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        rises[i] = rise + feet->strides[i].velocity.y * feet->step / 2;
        rise += feet->strides[i].velocity.y * feet->step;
    }
    for (int pad = 0; pad < feet->pad_count; pad++)
        weigh_pad(feet, pad, rises, rises + count, rises + 3 * count);
    return GAIT_OK;
}
