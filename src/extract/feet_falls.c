/* When each foot is down, and how much it slides then. */
#include "extract/feet_stays.h"
#include "feet/slide.h"

/* A pad is surely planted where it is this low, in heights, and slips by less than this share of
 * the body's speed, */
static const double PLANTED_CLEARANCE = 0.012;
static const double PLANTED_SLIP = 0.25;
/* and sinks or rises by less than this share of that speed, or this many times its usual bob. */
static const double PLANTED_SINKING = 0.04;
static const double PLANTED_BOBS = 3;

/* In a steady, straight cycle, every swing goes forward. So a foot that goes back by over this
 * share of that speed has at most bounced. */
static const double PUSHING = 0.02;

static const double DEEPEST = 0.12; /* heights: a sole further below the floor is on lower ground */
static const double GLIDING = 0.1;  /* heights a second: slower hips only sway */

typedef struct stances {
    const gt_feet *feet;
    bool *planted;       /* for each foot, all its steps */
    gt_footing *footing; /* for one foot's steps */
    gait_delta *moves;   /* what is added during each step */
    bool is_carried;     /* anything is */
    bool keeps_on;       /* it is a steady, straight cycle */
} stances;

static double played_speed(const stances *s, const gt_touch *touch, int step) {
    gt_vec half = gt_vec_scale(gt_vec_from(touch->velocity), s->feet->step / 2);
    gt_vec place = gt_vec_from(touch->place);
    gt_vec to = gt_delta_apply(s->moves[step], gt_vec_add(place, half));
    return gt_flat_length(gt_vec_sub(to, gt_vec_sub(place, half))) / s->feet->step;
}

/* Soles often sink into the floor, and are down from when they meet it. */
static double clearance_of(const gt_feet *feet, int pad, const gt_touch *touch) {
    double sunk = feet->floor - (touch->place.y - touch->clearance);
    bool sinks = feet->pads[pad].kind == GT_PAD_SOLE && !feet->climbs && sunk > 0 &&
                 sunk < DEEPEST * feet->subject->height;
    return sinks ? touch->clearance - sunk : touch->clearance;
}

/* A foot that goes along with travelling hips rides or hovers, and stands on no ground. */
static bool glides(const gt_feet *feet, const gt_touch *touch, const gt_stride *stride) {
    gt_vec carried = gt_vec_from(stride->carried);
    double speed = gt_flat_length(carried);
    return speed > GLIDING * feet->subject->height &&
           gt_flat_length(gt_vec_sub(gt_vec_from(touch->velocity), carried)) < PLANTED_SLIP * speed;
}

/* A pad's slip is over the ground that the feet agree on, so feet that skate under the wrong travel
 * have their stances too. */
static void measure_touch(stances *s, int pad, int step) {
    const gt_feet *feet = s->feet;
    const gt_touch *touch = &gt_feet_touches(feet, pad)[step];
    const gt_stride *stride = &feet->strides[step];
    gt_footing *footing = &s->footing[step];
    double high = clearance_of(feet, pad, touch) / (PLANTED_CLEARANCE * feet->subject->height);
    if (high > GT_LOOSEST * GT_LOOSE || glides(feet, touch, stride)) return;
    double slip = s->is_carried ? gt_min(touch->slip, played_speed(s, touch, step)) : touch->slip;
    double scale = gt_max(stride->pace, gt_flat_length(stride->velocity));
    double sinking = fabs(touch->velocity.y + stride->velocity.y) /
                     gt_max(PLANTED_SINKING * scale, PLANTED_BOBS * feet->pads[pad].bob);
    double loose =
        gt_max(gt_max(high, slip / (PLANTED_SLIP * scale)), gt_max(high < 0 ? 0 : sinking, 1));
    footing->loose = gt_min(footing->loose, loose);
    double push = gt_vec_dot(gt_touch_asks(feet, pad, step), stride->velocity);
    footing->pushes |= s->keeps_on ? push > PUSHING * scale * scale
                                   : high < GT_LOOSE && push > PLANTED_SLIP * scale * scale;
}

static void measure_foot(stances *s, int foot) {
    for (int i = 0; i < s->feet->step_count; i++)
        s->footing[i] = (gt_footing){INFINITY, false};
    for (int pad = 0; pad < s->feet->pad_count; pad++)
        for (int i = 0; s->feet->pads[pad].foot == foot && i < s->feet->step_count; i++)
            measure_touch(s, pad, i);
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
                falls[count] =
                    (gt_footfall){gt_feet_time(feet, i), gt_feet_time(feet, lift), foot, 0};
            count++;
        }
    return count;
}

gait_status gt_feet_footfalls(const gt_feet *feet, const gait_motion *added, gt_arena *arena,
                              gt_footfalls *footfalls, double *slide, gait_error *error) {
    size_t steps = (size_t)feet->step_count, all = steps * (size_t)feet->foot_count;
    stances s = {feet,
                 GT_ARENA_NEW(arena, bool, all),
                 GT_ARENA_NEW(arena, gt_footing, steps),
                 GT_ARENA_NEW(arena, gait_delta, steps),
                 added != NULL,
                 feet->subject->loops && !feet->turns && gt_feet_are_steady(feet)};
    if (!s.planted || !s.footing || !s.moves) return GT_NO_MEMORY(error);
    for (int i = 0; added && i < feet->step_count; i++)
        s.moves[i] = gait_delta_between(gait_motion_at(added, gt_feet_time(feet, i)),
                                        gait_motion_at(added, gt_feet_time(feet, i + 1)));
    for (int foot = 0; steps > 0 && foot < feet->foot_count; foot++) {
        measure_foot(&s, foot);
        gt_feet_stays(feet, s.footing, s.planted + (size_t)foot * steps);
    }
    int count = list_falls(feet, s.planted, NULL);
    gt_footfall *falls = GT_ARENA_NEW(arena, gt_footfall, count);
    if (!falls) return GT_NO_MEMORY(error);
    list_falls(feet, s.planted, falls);
    *footfalls = (gt_footfalls){feet->contacts, falls, feet->foot_count, count};
    const gt_subject *subject = feet->subject;
    gt_performance performance = {.scene = subject->scene,
                                  .animation = subject->animation,
                                  .ground = &subject->ground,
                                  .added = added,
                                  .from = subject->from,
                                  .to = subject->to,
                                  .height = subject->height};
    return gt_slide_measure(&performance, footfalls, &arena->allocator, slide, error);
}
