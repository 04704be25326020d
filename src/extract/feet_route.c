/* Least squares only ever follows the pad that is nearest to its last guess. Dynamic programming
 * over a few speeds finds the best of all ways from pad to pad, roughly, in linear time. */
#include "extract/feet_route.h"

enum { SPEEDS = 48 };

static const double MARGIN = 0.3; /* of the pace: how far the speeds go beyond those of the fit */
static const double TIE = 1e-3;   /* the worth of the fit, which decides where no pad does */

static gt_vec velocity_of(const gt_route *route, int step, int speed) {
    gt_vec velocity = gt_vec_scale(route->claims->line, route->slowest + speed * route->spacing);
    velocity.y = route->claims->fitted[step].y;
    return velocity;
}

static void price_step(const gt_route *route, int step) {
    const gt_claims *c = route->claims;
    for (int speed = 0; speed < SPEEDS; speed++) {
        gt_vec velocity = velocity_of(route, step, speed);
        double least = INFINITY, worth = 0;
        for (int i = c->starts[step]; i < c->starts[step + 1]; i++) {
            const gt_claim *claim = &c->claims[i];
            double slide = gt_vec_distance(gt_vec_from(claim->asks), velocity);
            least = gt_min(least, slide + claim->handicap);
            worth = gt_max(worth, claim->worth);
        }
        route->costs[(size_t)step * SPEEDS + (size_t)speed] =
            (float)((worth > 0 ? worth * least : 0) +
                    TIE * gt_vec_distance(c->fitted[step], velocity));
    }
}

gait_status gt_route_init(gt_route *route, const gt_claims *claims, gt_arena *arena,
                          gait_error *error) {
    const gt_feet *feet = claims->feet;
    double slowest = INFINITY, fastest = -INFINITY;
    for (int i = 0; i < feet->step_count; i++) {
        double speed = gt_vec_dot(claims->fitted[i], claims->line);
        slowest = gt_min(slowest, speed - MARGIN * feet->strides[i].pace);
        fastest = gt_max(fastest, speed + MARGIN * feet->strides[i].pace);
    }
    size_t cells = (size_t)feet->step_count * SPEEDS;
    *route =
        (gt_route){claims, slowest, (fastest - slowest) / (SPEEDS - 1),
                   GT_ARENA_NEW(arena, float, cells), GT_ARENA_NEW(arena, unsigned char, cells)};
    if (!route->costs || !route->from) return GT_NO_MEMORY(error);
    for (int i = 0; i < feet->step_count; i++)
        price_step(route, i);
    return GAIT_OK;
}

/* From the least cost of arriving at each speed before a step, to that after it. */
static void advance(const gt_route *route, int step, double change, double *totals) {
    unsigned char *from = route->from + (size_t)step * SPEEDS;
    for (int i = 0; i < SPEEDS; i++) {
        bool gains = i > 0 && totals[i - 1] + change < totals[i];
        from[i] = gains ? from[i - 1] : (unsigned char)i;
        if (gains) totals[i] = totals[i - 1] + change;
    }
    for (int i = SPEEDS - 2; i >= 0; i--) {
        if (totals[i + 1] + change >= totals[i]) continue;
        from[i] = from[i + 1];
        totals[i] = totals[i + 1] + change;
    }
    for (int i = 0; i < SPEEDS; i++)
        totals[i] += route->costs[(size_t)step * SPEEDS + (size_t)i];
}

void gt_route_find(const gt_route *route, double hold, gt_vec *velocities) {
    const gt_feet *feet = route->claims->feet;
    /* A cycle's first lap, either way, only finds how the second begins. */
    int laps = feet->subject->loops ? 2 : 1, speed = 0;
    double totals[SPEEDS] = {0};
    for (int lap = 0; lap < laps; lap++)
        for (int i = 0; i < feet->step_count; i++)
            advance(route, i, hold / feet->step * route->spacing, totals);
    for (int i = 1; i < SPEEDS; i++)
        if (totals[i] < totals[speed]) speed = i;
    for (int lap = 0; lap < laps; lap++)
        for (int i = feet->step_count - 1; i >= 0; i--) {
            velocities[i] = velocity_of(route, i, speed);
            speed = route->from[(size_t)i * SPEEDS + (size_t)speed];
        }
}
