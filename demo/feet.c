/* Computes each foot's transform, planted or swinging, from a clip's script. */
#include "feet.h"

#define SPLAY (5 * DEGREE) /* How far the toes point outwards. */
#define SETTLE_SECONDS 0.1 /* from landing to flat, or a quarter of a short plant */
#define ROLL_SECONDS 0.3   /* from flat to leaving, or 0.6 of a short plant */
#define CLEARANCE 0.025    /* m between the sole and the ground in mid-swing */
#define INSTANT 1e-5       /* The time step for finite differences, in seconds. */
enum { LAPS_BEFORE = 2 };  /* a cycle's steps are counted from so far before the clip */

/* A foot's step by index. Past the last, its times are zero. */
static hero_step step_at(const hero_script *script, hero_side side, int index) {
    if (!script->cycle) return index < MAX_STEPS ? script->steps[side][index] : (hero_step){0};
    hero_step step = script->steps[side][0];
    double later = (index - LAPS_BEFORE) * script->facts.duration;
    return (hero_step){step.land + later, step.lift + later, step.under + later, step.strike,
                       step.push};
}

static bool exists(hero_step step) {
    return step.lift > step.land;
}

static hero_plant plant_of(const hero_script *script, hero_side side, hero_step step) {
    gait_delta beside = {outward(side) * script->manner->track, 0, 0, outward(side) * SPLAY};
    double span = step.lift - step.land;
    return (hero_plant){step.land, step.land + fmin(SETTLE_SECONDS, span / 4),
                        step.lift - fmin(ROLL_SECONDS, 0.6 * span), step.lift,
                        gait_delta_then(script->path(step.under), beside)};
}

/* The foot tips about its heel or its ball, which stays where it is. */
static hero_foot planted(const hero_script *script, hero_side side, hero_step step, double time) {
    hero_plant plant = plant_of(script, side, step);
    double roll = fmax(time - plant.roll, 0) / (plant.lift - plant.roll);
    double settled = ease(time, plant.land, plant.flat);
    double pitch = (step.strike * (1 - settled) + step.push * roll * roll) * DEGREE;
    vec pivot = bone(HERO_LEFT_FOOT, pitch > 0 ? HERO_LEFT_TOE : HERO_LEFT_HEEL);
    vec ankle = sub(pivot, rotate(pitched(pitch), pivot));
    ankle.y += hero_joints[HERO_LEFT_FOOT].place.y;
    double handover = fmin(0.3, (plant.lift - plant.land) / 2);
    return (hero_foot){.ankle = placed_at(plant.print, ankle),
                       .yaw = plant.print.yaw,
                       .pitch = pitch,
                       .toe_bend = fmax(pitch, 0),
                       .load = ease(time, plant.land - handover / 2, plant.land + handover) -
                               ease(time, plant.lift - handover, plant.lift + handover / 2)};
}

/* The height of the lower of the heel and the tip of the toes. */
static double sole_height(const hero_foot *foot) {
    vec heel = rotate(pitched(foot->pitch), bone(HERO_LEFT_FOOT, HERO_LEFT_HEEL));
    vec ball = rotate(pitched(foot->pitch), bone(HERO_LEFT_FOOT, HERO_LEFT_TOE));
    vec toes =
        rotate(pitched(foot->pitch - foot->toe_bend), bone(HERO_LEFT_TOE, HERO_LEFT_TOE_TIP));
    return foot->ankle.y + fmin(heel.y, ball.y + toes.y);
}

/* The foot leaves at the speed of its roll, and lands at rest. */
static hero_foot swinging(const hero_script *script, hero_side side, hero_step last, hero_step next,
                          double time) {
    hero_foot from = planted(script, side, last, last.lift);
    hero_foot before = planted(script, side, last, last.lift - INSTANT);
    hero_foot to = planted(script, side, next, next.land);
    double span = next.land - last.lift;
    double u = (time - last.lift) / span;
    double arch = 4 * u * (1 - u);
    vec slope = scaled(sub(from.ankle, before.ankle), span / INSTANT);
    double early = 6.75 * u * (1 - u) * (1 - u); /* an arch that peaks a third of the way */
    hero_foot foot = {
        .ankle = {glide(from.ankle.x, slope.x, to.ankle.x, u),
                  glide(from.ankle.y, slope.y, to.ankle.y, u),
                  glide(from.ankle.z, slope.z, to.ankle.z, u)},
        .yaw = glide(from.yaw, 0, to.yaw, u),
        .pitch = glide(from.pitch, (from.pitch - before.pitch) * span / INSTANT / 2, to.pitch, u),
        .toe_bend = from.toe_bend * (1 - ease(u, 0, 0.45)) + to.toe_bend * ease(u, 0.6, 1),
        .airborne = arch,
        .load = planted(script, side, last, time).load + planted(script, side, next, time).load};
    foot.ankle.y += script->manner->kick * early * (1 + arch) / 2 + script->path(time).y * arch;
    foot.ankle.y += fmax(CLEARANCE * arch - sole_height(&foot), 0);
    return foot;
}

hero_foot hero_foot_at(const hero_script *script, hero_side side, double time) {
    for (int index = 0;; index++) {
        hero_step step = step_at(script, side, index);
        hero_step next = step_at(script, side, index + 1);
        if (time <= step.lift || !exists(next)) return planted(script, side, step, time);
        if (time < next.land) return swinging(script, side, step, next, time);
    }
}

bool hero_clip_plant(hero_clip clip, hero_side side, int index, hero_plant *plant) {
    const hero_script *script = &hero_scripts[clip];
    int first = 0;
    while (step_at(script, side, first).lift <= 0)
        first++;
    hero_step step = step_at(script, side, first + index);
    if (!exists(step) || step.land >= script->facts.duration - INSTANT) return false;
    *plant = plant_of(script, side, step);
    return true;
}
