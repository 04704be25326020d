/* Motion warping and the leash, both stateless. Each tick, a warp computes where the rest of the
 * window would end, and corrects this tick's fraction of the error. The last tick corrects all that
 * remains. */
#include "motion/warp.h"

#include "core/sized.h"

/* A window with less yaw than this, in radians, only sways, and one whose vertical distance is less
 * than this fraction of its ground distance only bobs. A correction in proportion to either would
 * judder. */
static const double WARP_MIN_YAW = 30 * GT_DEGREE;
static const double WARP_MIN_CLIMB = 0.25;

typedef struct owned_warp {
    gait_warp warp;
    gt_arena arena;
} owned_warp;

GT_NO_TAIL_PADDING(gait_warp_options, unused);

static const gait_warp_options WARP_DEFAULTS = {
    .from = -INFINITY, .to = INFINITY, .ground = 1, .height = 1, .facing = 1};

void gait_warp_options_init(gait_warp_options *options, size_t size) {
    gt_sized_init(options, size, &WARP_DEFAULTS, sizeof WARP_DEFAULTS);
}

gait_status gt_warp_make(const gait_motion *motion, const gait_warp_options *options,
                         gt_arena *arena, gait_warp *warp, gait_error *error) {
    gait_warp_options o = WARP_DEFAULTS;
    GT_TRY(gt_sized_read(&o, sizeof o, options, "gait_warp_options", error));
    double first = gait_motion_from(motion);
    double last = gait_motion_to(motion);
    *warp = (gait_warp){.motion = *motion,
                        .from = gt_max(first, o.from),
                        .to = gt_min(last, o.to),
                        .bends = {o.ground != 0, o.facing != 0, o.height != 0}};
    if (!(warp->from < warp->to))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the window from %g to %g s holds none of the clip's %g to %g s", o.from,
                       o.to, first, last);
    gait_curve *left = warp->left;
    for (int basis = 0; basis < GT_BASES; basis++)
        GT_TRY(gt_curve_measure(&(gt_projection){motion, (gait_basis)basis}, warp->to, arena,
                                &left[basis], error));
    double yaw = gait_motion_delta(motion, warp->from, warp->to).yaw;
    if (fabs(yaw) < WARP_MIN_YAW) left[GAIT_BASIS_ROTATION] = left[GAIT_BASIS_POSITION];
    if (gait_curve_distance(&left[GAIT_BASIS_HEIGHT], warp->from) <=
        WARP_MIN_CLIMB * gait_curve_distance(&left[GAIT_BASIS_POSITION], warp->from))
        left[GAIT_BASIS_HEIGHT] = left[GAIT_BASIS_POSITION];
    return GAIT_OK;
}

gait_status gait_warp_create(const gait_motion *motion, const gait_warp_options *options,
                             const gait_allocator *allocator, gait_warp **warp, gait_error *error) {
    if (warp) *warp = NULL;
    if (!motion || !warp)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no motion, or no output pointer for the warp");
    gt_arena arena = gt_arena_make(allocator);
    owned_warp *owned = GT_ARENA_NEW(&arena, owned_warp, 1);
    gait_motion copy = *motion;
    copy.times = gt_arena_copy(&arena, copy.times, (size_t)copy.count, sizeof *copy.times);
    copy.keys = gt_arena_copy(&arena, copy.keys, (size_t)copy.count, sizeof *copy.keys);
    gait_status status = owned && copy.times && copy.keys
                             ? gt_warp_make(&copy, options, &arena, &owned->warp, error)
                             : GT_NO_MEMORY(error);
    if (status != GAIT_OK) {
        gt_arena_free(&arena);
        return status;
    }
    owned->arena = arena;
    *warp = &owned->warp;
    return GAIT_OK;
}

void gait_warp_destroy(gait_warp *warp) {
    if (warp) gt_arena_free(&((owned_warp *)warp)->arena);
}

/* Returns the fraction of the error that a tick corrects: its fraction of the remaining distance
 * or, if none remains, of the remaining time. */
static double warp_correction_fraction(const gait_warp *warp, gait_basis basis, double time,
                                       double next) {
    if (!warp->bends[basis]) return 0;
    if (next >= warp->to) return 1;
    double left = gait_curve_distance(&warp->left[basis], time);
    if (left > 0) return 1 - gait_curve_distance(&warp->left[basis], next) / left;
    return (next - time) / (warp->to - time);
}

gait_delta gait_warp_delta(const gait_warp *warp, double time, double next, gait_delta step,
                           gait_delta target) {
    if (!warp || !(time < next && time < warp->to && next > warp->from) || !gt_delta_finite(target))
        return step;
    time = gt_max(time, warp->from);
    gait_delta rest = gait_motion_delta(&warp->motion, next, warp->to);
    gait_delta end = gait_delta_then(step, rest);
    gait_delta bent = next < warp->to ? step : end;
    double along = warp_correction_fraction(warp, GAIT_BASIS_POSITION, time, next);
    bent.x += (target.x - end.x) * along;
    bent.z += (target.z - end.z) * along;
    bent.y += (target.y - end.y) * warp_correction_fraction(warp, GAIT_BASIS_HEIGHT, time, next);
    bent.yaw += gt_wrap_angle(target.yaw - end.yaw) *
                warp_correction_fraction(warp, GAIT_BASIS_ROTATION, time, next);
    return next < warp->to ? bent : gait_delta_then(bent, gt_delta_inverse(rest));
}

gait_delta gait_leash_delta(gait_delta step, gait_delta capsule, double distance, double angle) {
    if (!gt_delta_finite(capsule)) return step;
    distance = gt_max(distance, 0);
    angle = gt_max(angle, 0);
    double gap = gt_hypot(step.x - capsule.x, step.z - capsule.z);
    if (gap > distance) {
        step.x = gt_lerp(capsule.x, step.x, distance / gap);
        step.z = gt_lerp(capsule.z, step.z, distance / gap);
    }
    double twist = gt_wrap_angle(step.yaw - capsule.yaw);
    step.yaw -= twist - gt_clamp(twist, -angle, angle);
    step.y = capsule.y;
    return step;
}
