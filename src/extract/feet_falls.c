/* When each foot is down, and how much it slides then. */
#include "extract/feet_data.h"

/* A foot is planted where a pad is this low, in heights, and slips by less than this share of the
 * pace; it stays so until it is twice as far from either. */
static const double PLANTED_CLEARANCE = 0.015;
static const double PLANTED_SLIP = 0.25;
static const double SHORTEST_SWING = 0.07; /* seconds: a shorter lift is a glitch */
static const double SHORTEST_STAY = 0.03;  /* seconds: a shorter plant is a graze */

/* Under 1 if the foot is surely planted, and over 2 if it surely is not. */
static double looseness(const gt_feet *feet, int first_pad, int step) {
    double least = INFINITY, pace = feet->strides[step].pace;
    int foot = feet->pads[first_pad].foot;
    for (int pad = first_pad; pad < feet->pad_count && feet->pads[pad].foot == foot; pad++) {
        const gt_touch *touch = &gt_feet_touches(feet, pad)[step];
        least = gt_min(least, gt_max(touch->clearance / (PLANTED_CLEARANCE * feet->subject->height),
                                     touch->slip / (PLANTED_SLIP * pace)));
    }
    return least;
}

/* Flips the runs of `value` that are shorter than `seconds`. One that an end of the clip cuts may
 * be longer than it looks, and is kept, unless the clip loops and the rest of it is known. */
static void drop_short_runs(const gt_feet *feet, bool *planted, bool value, double seconds) {
    int count = feet->step_count, start = 0;
    while (start < count && planted[start] == value)
        start++;
    int end = feet->subject->loops && start < count ? start + count + 1 : count, run = 0;
    for (int i = start; i < end; i++) {
        if (planted[i % count] == value) {
            run++;
            continue;
        }
        for (int back = 1; run * feet->step < seconds && back <= run; back++)
            planted[(i - back) % count] = !value;
        run = 0;
    }
}

void gt_feet_stance(const gt_feet *feet, int foot, bool *planted) {
    int count = feet->step_count, pad = 0, laps = feet->subject->loops ? 2 : 1;
    while (feet->pads[pad].foot != foot)
        pad++;
    bool down = false;
    for (int i = 0; i < laps * count; i++) {
        down = looseness(feet, pad, i % count) < (down ? 2 : 1);
        planted[i % count] = down;
    }
    drop_short_runs(feet, planted, false, SHORTEST_SWING);
    drop_short_runs(feet, planted, true, SHORTEST_STAY);
}

/* Writes the falls in order of plant time, if there is room for them, and counts them. */
static int list_falls(const gt_feet *feet, const bool *planted, gt_footfall *falls) {
    int count = 0, steps = feet->step_count;
    for (int i = 0; i < steps; i++)
        for (int foot = 0; foot < feet->foot_count; foot++) {
            const bool *down = planted + (size_t)foot * (size_t)steps;
            if (!down[i] || (i > 0 && down[i - 1])) continue;
            int lift = i;
            while (lift < steps && down[lift])
                lift++;
            if (falls)
                falls[count] = (gt_footfall){gt_subject_time(feet->subject, i),
                                             gt_subject_time(feet->subject, lift), foot, 0};
            count++;
        }
    return count;
}

/* The speed of the stillest pad of the feet that are planted; negative if none is. */
static double slide_at(const gt_feet *feet, const bool *planted, int step, gait_delta moved) {
    gt_sincos turn = moved.yaw == 0 ? (gt_sincos){0, 1} : gt_sin_cos(moved.yaw);
    double least = -1;
    for (int pad = 0; pad < feet->pad_count; pad++) {
        if (!planted[(size_t)feet->pads[pad].foot * (size_t)feet->step_count + (size_t)step])
            continue;
        const gt_touch *touch = &gt_feet_touches(feet, pad)[step];
        gt_vec half = gt_vec_scale(gt_vec_from(touch->velocity), feet->step / 2);
        gt_vec from = gt_vec_sub(gt_vec_from(touch->place), half);
        gt_vec to = gt_vec_turn(gt_vec_add(gt_vec_from(touch->place), half), turn);
        double slid = gt_flat_length(gt_vec_sub(gt_vec_add(to, gt_delta_offset(moved)), from));
        if (least < 0 || slid < least) least = slid;
    }
    return least / feet->step;
}

static double mean_slide(const gt_feet *feet, const bool *planted, const gait_motion *added) {
    double sum = 0;
    int count = 0;
    gait_delta from = added ? gait_motion_at(added, feet->subject->from) : GT_DELTA_ZERO;
    for (int i = 0; i < feet->step_count; i++) {
        gait_delta to = added ? gait_motion_at(added, gt_subject_time(feet->subject, i + 1)) : from;
        double speed = slide_at(feet, planted, i, gait_delta_between(from, to));
        sum += gt_max(speed, 0);
        count += speed >= 0;
        from = to;
    }
    return count ? sum / count / feet->subject->height : 0;
}

gait_status gt_feet_footfalls(const gt_feet *feet, const gait_motion *added, gt_arena *arena,
                              gt_footfalls *footfalls, double *slide, gait_error *error) {
    size_t steps = (size_t)feet->step_count;
    *footfalls = (gt_footfalls){.contacts = feet->contacts, .contact_count = feet->foot_count};
    *slide = 0;
    if (!steps) return GAIT_OK;
    bool *planted = GT_ARENA_NEW(arena, bool, (size_t)feet->foot_count *steps);
    if (!planted) return GT_NO_MEMORY(error);
    for (int foot = 0; foot < feet->foot_count; foot++)
        gt_feet_stance(feet, foot, planted + (size_t)foot * steps);
    gt_footfall *falls = GT_ARENA_NEW(arena, gt_footfall, list_falls(feet, planted, NULL));
    gt_contact *contacts =
        gt_arena_copy(arena, feet->contacts, (size_t)feet->foot_count, sizeof *contacts);
    if (!falls || !contacts) return GT_NO_MEMORY(error);
    *footfalls =
        (gt_footfalls){contacts, falls, feet->foot_count, list_falls(feet, planted, falls)};
    *slide = mean_slide(feet, planted, added);
    return GAIT_OK;
}
