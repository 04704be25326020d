/* Moves the body from the smooth fit towards what the stillest planted pad asks for. It minimises
 *     the distance that pad slides + hold * the sum of all changes of velocity,
 * so a change that lasts over twice `hold` seconds is followed exactly, however sudden, and a
 * shorter one not at all. Both are sums of lengths, and are found by least squares, reweighted. */
#include "extract/feet_route.h"

enum { ROUNDS = 12, TRIES = 5 };
enum { SOFT_ROUNDS = 3 }; /* the first, which would blur a route */

static const double USUAL_HOLD = 0.005;  /* seconds: lets a frame's jump in speed through */
static const double LONGEST_HOLD = 0.25; /* seconds: flattens the surge of any step */
static const double FULL_HOLD = 0.03;    /* seconds, at a smoothing of 1 */

/* Feet keyed to ease in and out would make a steady gait lurch. While it covers the spread of its
 * feet, its velocity may change by this share of its speed, unless the feet then keep this share of
 * their slide. */
static const double LURCH = 0.48;
static const double SKATING = 0.25;

/* Feet that keep this share even at the usual hold are followed more closely still. */
static const double SKATING_ANYWAY = 0.3;

/* The weight of the fit in flight: too little to matter, unless no pad is ever down. */
static const double FAINT = 1e-6;

/* Speeds below these, over the pace, are weighted as squares; the first rounds are softer. */
static const double EXACT = 0.003;
static const double EXACT_CHANGE = 0.3; /* a second */
static const double SOFTNESS = 30;

/* Replaces the step's velocity in the smoother with its target, and gives that a weight. */
static void aim(const gt_claims *c, gt_smoother *smoother, int step, double softness) {
    gt_vec now = smoother->values[step], target = c->fitted[step];
    double least = INFINITY, weight = 0, exact = softness * EXACT * c->feet->strides[step].pace;
    for (int i = c->starts[step]; i < c->starts[step + 1]; i++) {
        const gt_claim *claim = &c->claims[i];
        double slide = gt_vec_distance(gt_vec_from(claim->asks), now);
        if (slide + claim->handicap >= least) continue;
        least = slide + claim->handicap;
        target = gt_vec_from(claim->asks);
        weight = claim->worth / (slide + exact);
    }
    smoother->values[step] = gt_claims_allow(c, target);
    smoother->weights[step] = gt_max(weight * c->feet->subject->height, FAINT);
}

/* Leaves the velocities in the smoother. With no route, it starts from the fit. */
static void follow(const gt_claims *c, const gt_route *route, gt_smoother *smoother, double hold) {
    const gt_feet *feet = c->feet;
    int count = feet->step_count;
    for (int i = 0; i < count; i++)
        smoother->values[i] = c->fitted[i];
    if (route) gt_route_find(route, hold, smoother->values);
    double tension = hold / feet->step * feet->subject->height;
    for (int round = route ? SOFT_ROUNDS : 0; round < ROUNDS; round++) {
        double softness = 1 + ldexp(SOFTNESS, -round);
        for (int i = 0; i < count; i++) {
            gt_vec next = smoother->values[i + 1 < count ? i + 1 : 0];
            double exact = softness * EXACT_CHANGE * feet->step * feet->strides[i].pace;
            smoother->stiffness[i] = tension / (gt_vec_distance(smoother->values[i], next) + exact);
        }
        for (int i = 0; i < count; i++)
            aim(c, smoother, i, softness);
        gt_smoother_run(smoother);
    }
}

static bool lurches(const gt_feet *feet, double spread, const gt_vec *velocities) {
    /* What a start gains or a stop loses is no lurch. */
    double distance = 0,
           change = -gt_flat_length(gt_vec_sub(velocities[feet->step_count - 1], velocities[0])) *
                    !feet->subject->loops;
    for (int i = 0; i < feet->step_count; i++) {
        distance += gt_flat_length(velocities[i]) * feet->step;
        if (i > 0) change += gt_flat_length(gt_vec_sub(velocities[i], velocities[i - 1]));
    }
    double speed = distance / (feet->step_count * feet->step);
    return change * spread > LURCH * speed * distance;
}

/* Follows with the shortest hold that leaves no lurch, found by halving. */
static gait_status calm(gt_claims *c, double spread, gt_arena *scratch, gt_smoother *smoother,
                        gait_error *error) {
    gt_route room, *route = gt_claims_straight(c) ? &room : NULL;
    gt_claims_relax(c);
    if (route) GT_TRY(gt_route_init(route, c, scratch, error));
    double low = USUAL_HOLD, high = LONGEST_HOLD;
    bool high_skates = false;
    for (int i = 0; i < TRIES; i++) {
        double hold = sqrt(low * high);
        follow(c, route, smoother, hold);
        bool skates = gt_claims_skating(c, smoother->values) > SKATING;
        if (skates || !lurches(c->feet, spread, smoother->values)) {
            high = hold;
            high_skates = skates;
        } else {
            low = hold;
        }
    }
    follow(c, route, smoother, high_skates ? low : high);
    return GAIT_OK;
}

static gait_status follow_calmly(gt_claims *c, gt_arena *scratch, gt_smoother *smoother,
                                 gait_error *error) {
    follow(c, NULL, smoother, USUAL_HOLD);
    if (gt_claims_skating(c, smoother->values) > SKATING_ANYWAY) {
        follow(c, NULL, smoother, USUAL_HOLD / 4);
        return GAIT_OK;
    }
    double spread = gt_feet_spread(c->feet);
    if (!gt_feet_are_steady(c->feet) || !lurches(c->feet, spread, smoother->values)) return GAIT_OK;
    return calm(c, spread, scratch, smoother, error);
}

/* Draws the velocities towards their mean, which keeps the distance. */
static void even_out(gt_vec *velocities, int count, double share) {
    gt_vec sum = {0, 0, 0};
    for (int i = 0; i < count; i++)
        sum = gt_vec_add(sum, velocities[i]);
    for (int i = 0; i < count; i++)
        velocities[i] = gt_vec_lerp(velocities[i], gt_vec_scale(sum, 1.0 / count), share);
}

gait_status gt_feet_follow(gt_feet *feet, gt_vec line, gt_arena *scratch, gt_vec *velocities,
                           gait_error *error) {
    double smoothing = feet->subject->options.smoothing;
    gt_claims claims;
    GT_TRY(gt_claims_gather(feet, line, scratch, &claims, error));
    if (smoothing == GAIT_AUTO)
        GT_TRY(follow_calmly(&claims, scratch, &feet->smoother, error));
    else
        follow(&claims, NULL, &feet->smoother, FULL_HOLD * gt_max(smoothing, 1e-3));
    for (int i = 0; i < feet->step_count; i++)
        velocities[i] = gt_vec_scale(feet->smoother.values[i], !feet->strides[i].frozen);
    if (smoothing != GAIT_AUTO) even_out(velocities, feet->step_count, smoothing);
    for (int i = 0; !gt_claims_straight(&claims) && i < feet->step_count; i++)
        velocities[i] = gt_vec_turn(velocities[i], feet->strides[i].heading);
    return GAIT_OK;
}
