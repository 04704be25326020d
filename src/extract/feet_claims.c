#include "extract/feet_claims.h"

static const double TOUCHING = 0.016; /* heights of clearance at which a pad is half down */
static const double STRAYING = 1;     /* its slip, over the pace, at which it is worth half */
static const double LIFTED = 0.1;     /* the handicap, over the pace, of a pad that is half down */

/* Where feet lurch, the smooth fit is a poor judge of which are planted, so they may stray more. */
static const double STRAYING_FAR = 3;

/* The vertical speed at which it is worth half: over the pace, or over its own usual one. */
static const double LEAVING = 0.15;
static const double LEAVING_BOBS = 2;

/* It is joints that animators pin, and a sole follows them only roughly. With no mesh, the place of
 * the sole is a guess. So their slide costs this much of a pivot's. */
static const double SOLE_WORTH = 0.25;
static const double GUESS_WORTH = 0.2;

static double worth_of(gt_pad_kind kind, bool has_pivots) {
    if (kind == GT_PAD_JOINT) return GUESS_WORTH;
    return kind == GT_PAD_SOLE && has_pivots ? SOLE_WORTH : 1;
}

static gt_vec in_frame(const gt_claims *c, int step, gt_vec v) {
    return gt_claims_straight(c) ? v : gt_stride_own(&c->feet->strides[step], v);
}

/* From 0 to 1. It is more lenient than the fit, which has settled by now what is a swing. */
static double planted(const gt_feet *feet, int pad, int step, double straying) {
    const gt_touch *touch = &gt_feet_touches(feet, pad)[step];
    const gt_stride *stride = &feet->strides[step];
    double high = touch->clearance / (TOUCHING * feet->subject->height);
    if (high > 1.5) return 0;
    double leaving = gt_max(LEAVING * stride->pace, LEAVING_BOBS * feet->pads[pad].bob);
    return gt_bell(high * high * high * high) * gt_bell(touch->slip / (straying * stride->pace)) *
           gt_bell((touch->velocity.y + stride->velocity.y) / leaving);
}

static void gather_step(gt_claims *c, int step, bool has_pivots, double straying) {
    const gt_feet *feet = c->feet;
    const gt_stride *stride = &feet->strides[step];
    int count = c->starts[step];
    c->fitted[step] = gt_claims_allow(c, in_frame(c, step, stride->velocity));
    for (int pad = 0; pad < feet->pad_count && !stride->frozen; pad++) {
        const gt_touch *touch = &gt_feet_touches(feet, pad)[step];
        double down = planted(feet, pad, step, straying);
        if (down == 0) continue;
        bool yields = feet->pads[pad].kind == GT_PAD_SOLE && has_pivots;
        c->claims[count++] =
            (gt_claim){gt_vec_floats(in_frame(c, step, gt_touch_asks(feet, pad, step))),
                       (float)(down * worth_of(feet->pads[pad].kind, has_pivots)),
                       (float)(stride->pace * (LIFTED * (1 / down - 1) + yields)),
                       touch->clearance < TOUCHING * feet->subject->height &&
                           feet->pads[pad].kind != GT_PAD_SOLE};
    }
    c->starts[step + 1] = count;
}

static void gather_all(gt_claims *claims, double straying) {
    const gt_feet *feet = claims->feet;
    bool has_pivots = false;
    for (int pad = 0; pad < feet->pad_count; pad++)
        has_pivots |= feet->pads[pad].kind == GT_PAD_PIVOT;
    for (int step = 0; step < feet->step_count; step++)
        gather_step(claims, step, has_pivots, straying);
}

gait_status gt_claims_gather(const gt_feet *feet, gt_vec line, gt_arena *arena, gt_claims *claims,
                             gait_error *error) {
    size_t steps = (size_t)feet->step_count;
    *claims =
        (gt_claims){feet, line, GT_ARENA_NEW(arena, gt_claim, steps * (size_t)feet->pad_count),
                    GT_ARENA_NEW(arena, int, steps + 1), GT_ARENA_NEW(arena, gt_vec, steps)};
    if (!claims->claims || !claims->starts || !claims->fitted) return GT_NO_MEMORY(error);
    gather_all(claims, STRAYING);
    return GAIT_OK;
}

void gt_claims_relax(gt_claims *claims) {
    gather_all(claims, STRAYING_FAR);
}

double gt_claims_skating(const gt_claims *claims, const gt_vec *velocities) {
    double kept = 0, had = 0;
    for (int step = 0; step < claims->feet->step_count; step++) {
        double with = INFINITY, without = INFINITY;
        for (int i = claims->starts[step]; i < claims->starts[step + 1]; i++) {
            if (!claims->claims[i].firm) continue;
            gt_vec asks = gt_vec_from(claims->claims[i].asks);
            with = gt_min(with, gt_vec_distance(asks, velocities[step]));
            without = gt_min(without, gt_vec_length(asks));
        }
        if (with == INFINITY) continue;
        kept += with;
        had += without;
    }
    return had > 0 ? kept / had : 0;
}
