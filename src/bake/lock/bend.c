/* Bends the legs so that the feet get their shifts, and keys the joints that this changes.
 *
 * Near full extension, a tiny change of a leg's span is a large one of its knee, so exact inverse
 * kinematics makes knees pop. Here the change to each knee is smoothed over time. The foot keeps
 * its position along the ground, and makes up the small difference in height. */
#include "bake/lock/smooth.h"
#include "bake/lock/stages.h"
#include "scene/edit.h"

#include <string.h>

/* The radii of the smoothing kernels, in seconds. */
static const double PELVIS_RADIUS = 0.15;
static const double KNEE_RADIUS = 0.07;

/* The pelvis sinks by at most this fraction of the longest leg. More looks like a limp. */
static const double DEEPEST_DROP = 0.025;

/* Smoothing may change a leg's span by this many heights, and by this fraction of its foot's
 * clearance on top. That is all that a nearly straight knee needs, and a bent one does not pop. */
static const double GIVE = 0.004;
static const double GIVE_IN_AIR = 0.3;

/* A foot gives up at most this many times the change of span in height: that cannot help a leg
 * that is level. */
static const double LEVERAGE = 2;

/* In heights: feet and a pelvis that need less than a tenth of a millimetre are left as they are.
 */
static const double STILL = 5e-5;

/* Each has a value for each key. */
typedef struct corrections {
    double *drops;      /* of the pelvis */
    double *flexion;    /* to add; a row for each leg */
    double *unsmoothed; /* working room */
} corrections;

static double *flexion_of(const gt_lock_clip *clip, const corrections *planned, int leg) {
    return planned->flexion + (size_t)leg * (size_t)clip->count;
}

/* Reads the legs at a key, with their shifts. False if the body is scaled to nothing. */
static bool read_stance(gt_lock_clip *clip, int k, gt_stance *stance) {
    gt_lock_seek(clip, clip->times[k]);
    if (!gt_stance_begin(stance, clip->legs, &clip->pose)) return false;
    double travel_yaw = gt_performance_travel(&clip->performance, clip->times[k]).yaw;
    gt_sincos back = gt_sin_cos(gt_lock_lap_yaw(clip, k) - travel_yaw);
    for (int i = 0; i < clip->legs->count; i++) {
        const gt_foot_step *step = &gt_lock_steps(clip, i)[k];
        gt_limb *limb = gt_stance_read(stance, i);
        limb->shift = gt_quad_from(gt_vec_turn(step->shift, back));
        limb->grip = step->held || (k > 0 && step[-1].held);
    }
    return true;
}

/* Lays a dip around each key at which a held foot is out of reach. Returns whether there is one. */
static bool plan_drops(gt_lock_clip *clip, const corrections *planned) {
    double deepest = 0;
    for (int i = 0; i < clip->legs->count; i++)
        deepest = gt_max(deepest, DEEPEST_DROP * clip->lengths[i]);
    bool any = false;
    for (int k = 0; k < clip->count; k++) {
        gt_stance stance;
        double depth = read_stance(clip, k, &stance) ? gt_stance_aim(&stance, 0) : 0;
        depth = gt_min(depth, deepest);
        if (depth < STILL * clip->skeleton.height) continue;
        any = true;
        gt_lock_bump(clip, k, depth, PELVIS_RADIUS, planned->unsmoothed);
    }
    gt_lock_smooth(clip, planned->unsmoothed, PELVIS_RADIUS / 2, planned->drops);
    return any;
}

/* How far the knee stands out at a span: 0 for a straight leg, and 1 for a folded one. */
static double flexion_at(const gt_limb *limb, double span) {
    double extension = gt_min(span / limb->length, 1);
    return sqrt(1 - extension * extension);
}

static bool has_knee(const gt_stance *stance, int leg) {
    return stance->legs->legs[leg].bone_count > 1 && stance->limbs[leg].span > 0;
}

/* From the hip to where an aimed foot should be, once the pelvis has sunk; in the pelvis's space.
 */
static gt_vec target_of(const gt_stance *stance, int leg, double drop) {
    return gt_quad_vec(gt_quad_along(stance->limbs[leg].way, stance->pelvis.in.y, (float)drop));
}

static double exact_span(const gt_stance *stance, int leg, double drop) {
    return gt_min(gt_vec_length(target_of(stance, leg, drop)), stance->limbs[leg].reach);
}

static void plan_knees(gt_lock_clip *clip, const corrections *planned) {
    for (int k = 0; k < clip->count; k++) {
        gt_stance stance;
        if (!read_stance(clip, k, &stance)) continue;
        gt_stance_aim(&stance, 0);
        for (int i = 0; i < clip->legs->count; i++) {
            if (!has_knee(&stance, i)) continue;
            const gt_limb *limb = &stance.limbs[i];
            double span = exact_span(&stance, i, planned->drops[k]);
            flexion_of(clip, planned, i)[k] = flexion_at(limb, span) - flexion_at(limb, limb->span);
        }
    }
    for (int i = 0; i < clip->legs->count; i++) {
        double *flexion = flexion_of(clip, planned, i);
        memcpy(planned->unsmoothed, flexion, (size_t)clip->count * sizeof *flexion);
        gt_lock_smooth(clip, planned->unsmoothed, KNEE_RADIUS, flexion);
    }
}

/* The span with more flexion. A knee gives up the second half of its own ever more slowly, so it
 * never snaps straight. */
static double span_with(const gt_limb *limb, double added) {
    double own = flexion_at(limb, limb->span);
    double flexion = gt_min(own + added, 1);
    if (flexion < own / 2) flexion = own * own / (-4 * added);
    return limb->length * sqrt(1 - flexion * flexion);
}

/* Aims a leg again, at a point that is `span` from its hip, and above or below its target. */
static void aim_with_span(gt_stance *stance, int leg, double drop, double span) {
    gt_limb *limb = &stance->limbs[leg];
    gt_vec up = gt_vec_unit(gt_quad_vec(stance->pelvis.in.y));
    gt_vec target = target_of(stance, leg, drop);
    double distance = gt_vec_length(target);
    double height = gt_vec_dot(target, up);
    double square = span * span - distance * distance + height * height;
    double most = LEVERAGE * fabs(span - distance);
    double lift = gt_min(gt_max(-sqrt(gt_max(square, 0)) - height, -most), most);
    /* The lift fades out as the leg comes level with its hip. */
    if (distance > 0) lift *= gt_min(gt_max(-LEVERAGE * height / distance, 0), 1);
    gt_vec aim = gt_vec_scale(gt_vec_unit(gt_vec_add(target, gt_vec_scale(up, lift))), span);
    gt_quad change = gt_quad_from(gt_vec_sub(aim, target));
    limb->way = gt_quad_add(limb->way, change);
    limb->shift = gt_quad_add(limb->shift, gt_axes_vector(&stance->pelvis.out, change));
    limb->reach = (float)span;
}

/* Leaves the locked pose at a key in the clip's `pose`. */
static void bend_legs(gt_lock_clip *clip, const corrections *planned, int k) {
    gt_stance stance;
    if (!read_stance(clip, k, &stance)) return;
    gt_stance_aim(&stance, 0);
    for (int i = 0; i < clip->legs->count; i++) {
        if (!has_knee(&stance, i)) continue;
        double clearance = gt_lock_steps(clip, i)[k].clearance;
        double give = (GIVE * clip->skeleton.height + GIVE_IN_AIR * gt_max(clearance, 0)) /
                      fabsf(stance.pelvis.size);
        double exact = exact_span(&stance, i, planned->drops[k]);
        double change = span_with(&stance.limbs[i], flexion_of(clip, planned, i)[k]) - exact;
        aim_with_span(&stance, i, planned->drops[k],
                      exact + change * give / gt_hypot(change, give));
    }
    gt_stance_solve(&stance, (float)planned->drops[k]);
}

static bool needs_shifts(const gt_lock_clip *clip) {
    for (int leg = 0; leg < clip->legs->count; leg++)
        for (int k = 0; k < clip->count; k++)
            if (gt_vec_length(gt_lock_steps(clip, leg)[k].shift) > STILL * clip->skeleton.height)
                return true;
    return false;
}

static gait_status add_track(const gt_lock_clip *clip, int node, gait_property property,
                             gt_animation *made, gait_error *error) {
    const gait_allocator *allocator = &clip->scene->allocator;
    gt_track track = {.node = node,
                      .property = (int)property,
                      .width = gt_property_width((int)property),
                      .origin = GAIT_NONE,
                      .edited = true};
    GT_TRY(gt_track_alloc(allocator, &track, clip->count, error));
    memcpy(track.times, clip->times, (size_t)clip->count * sizeof *track.times);
    return gt_animation_append(allocator, made, &track, error);
}

static gait_status add_tracks(const gt_lock_clip *clip, bool drops, gt_animation *made,
                              gait_error *error) {
    if (drops) GT_TRY(add_track(clip, clip->legs->pelvis, GAIT_PROPERTY_TRANSLATION, made, error));
    for (int i = 0; i < clip->legs->count; i++) {
        const gt_leg *leg = &clip->legs->legs[i];
        for (int bone = 0; bone < leg->bone_count; bone++)
            GT_TRY(add_track(clip, leg->joints[bone], GAIT_PROPERTY_ROTATION, made, error));
        if (leg->kind == GT_LEG_FOOTLESS) continue;
        GT_TRY(add_track(clip, leg->foot,
                         leg->kind == GT_LEG_JOINED ? GAIT_PROPERTY_ROTATION
                                                    : GAIT_PROPERTY_TRANSLATION,
                         made, error));
    }
    return GAIT_OK;
}

static void put_key(const gt_lock_clip *clip, const gt_track *track, int k) {
    gait_transform local = gt_lock_node(clip, track->node);
    float *value = gt_track_value(track, k);
    if (track->property == GAIT_PROPERTY_TRANSLATION) {
        memcpy(value, &local.translation, sizeof local.translation);
        return;
    }
    gt_quat rotation = gt_quat_from(local.rotation);
    if (k)
        rotation = gt_quat_beside(rotation, (gt_quat){value[-4], value[-3], value[-2], value[-1]});
    local.rotation = gt_quat_floats(rotation);
    memcpy(value, &local.rotation, sizeof local.rotation);
}

gait_status gt_lock_bend(gt_lock_clip *clip, gt_arena *scratch, gt_animation *made,
                         gait_error *error) {
    if (!needs_shifts(clip)) return GAIT_OK;
    corrections planned = {.drops = GT_ARENA_NEW(scratch, double, clip->count),
                           .unsmoothed = GT_ARENA_NEW(scratch, double, clip->count)};
    planned.flexion = GT_ARENA_NEW(scratch, double, clip->legs->count * clip->count);
    if (!planned.drops || !planned.unsmoothed || !planned.flexion) return GT_NO_MEMORY(error);
    GT_TRY(add_tracks(clip, plan_drops(clip, &planned), made, error));
    plan_knees(clip, &planned);
    for (int k = 0; k < clip->count; k++) {
        bend_legs(clip, &planned, k);
        for (int i = 0; i < made->track_count; i++)
            put_key(clip, &made->tracks[i], k);
    }
    return GAIT_OK;
}
