/* Samples a route by linear interpolation. */
#include "control/route.h"

#include <math.h>

/* Seconds at each end of a route whose mean velocity is used to extrapolate it. */
static const double ROUTE_END_WINDOW = 0.1;

static gait_delta interpolate_route(const gt_timed_route *route, double time) {
    const gt_route_point *a = route->points;
    for (int left = route->count - 1; left > 1; left -= left / 2)
        if (a[left / 2].time <= time) a += left / 2;
    const gt_route_point *b = a + 1;
    double fraction = b->time > a->time ? (time - a->time) / (b->time - a->time) : 1;
    return (gait_delta){a->x + (b->x - a->x) * fraction, 0, a->z + (b->z - a->z) * fraction,
                        a->yaw + (b->yaw - a->yaw) * fraction};
}

gait_delta gt_route_sample(const gt_timed_route *route, double time) {
    double end = fmin(fmax(time, 0), gt_route_duration(route));
    gait_delta at = interpolate_route(route, end);
    if (end == time) return at;
    double inwards = copysign(fmin(ROUTE_END_WINDOW, gt_route_duration(route)), end - time);
    gait_delta inner = interpolate_route(route, end + inwards);
    at.x += (inner.x - at.x) * (time - end) / inwards;
    at.z += (inner.z - at.z) * (time - end) / inwards;
    return at;
}
