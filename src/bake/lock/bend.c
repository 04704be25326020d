/* Bends the legs so that each foot moves by its shift, and writes keys for the joints that change.
 *
 * Near full extension, a tiny change in a leg's span (from hip to ankle) is a large change in its
 * knee angle, so exact inverse kinematics makes knees pop. The change to each knee is therefore
 * smoothed over time. The foot keeps its horizontal position, and absorbs the small difference in
 * its height. */
#include "bake/lock/stages.h"
#include "scene/animation.h"

#include <string.h>

/* The radii of the smoothing kernels, in seconds. */
static const double PELVIS_SMOOTHING_RADIUS = 0.15;
static const double KNEE_SMOOTHING_RADIUS = 0.07;

/* The pelvis drops by at most this fraction of the longest leg. More looks like a limp. */
static const double MAX_BAKED_PELVIS_DROP = 0.025;

/* If the body sinks into the floor, each further attempt multiplies the pelvis drop by this. */
static const double PELVIS_SHRINKING = 0.7;
/* If a hip or knee pops, the drop is smoothed over up to this many times its usual duration. */
static const double MAX_PELVIS_WIDENING = 4;

/* Smoothing may change a leg's span by this many character heights. A nearly straight knee needs no
 * more, and a bent one does not pop. */
static const double SPAN_SLACK = 0.004;
/* For a foot in the air, it may also change it by this fraction of the foot's clearance. */
static const double AIRBORNE_SPAN_SLACK = 0.3;

/* A foot's height changes by at most this multiple of the change in span, because height cannot
 * help a leg that is horizontal. */
static const double MAX_LIFT_RATIO = 2;

/* Corrections below this many character heights, about a tenth of a millimetre, are skipped. */
static const double NEGLIGIBLE_SHIFT = 5e-5;

/* The planned corrections. Each array has one value for each key. */
typedef struct leg_corrections {
    double *drops;      /* How far the pelvis is lowered. */
    double *flexion;    /* The knee flexion to add, with one row for each leg. */
    double *unsmoothed; /* Scratch space. */
} leg_corrections;

static double *flexion_of(const gt_lock_clip *clip, const leg_corrections *planned, int leg) {
    return planned->flexion + (size_t)leg * (size_t)clip->count;
}

/* Reads the legs and their shifts at a key. Returns false if the body is scaled to zero. */
static bool read_shifted_stance(gt_lock_clip *clip, int k, gt_stance *stance) {
    gt_lock_seek(clip, clip->times[k]);
    if (!gt_stance_begin(stance, clip->legs, &clip->pose)) return false;
    double travel_yaw = gt_performance_travel(&clip->performance, clip->times[k]).yaw;
    gt_sincos back = gt_sin_cos(gt_lock_lap_yaw(clip, k) - travel_yaw);
    for (int i = 0; i < clip->legs->count; i++) {
        const gt_foot_step *step = &gt_lock_steps(clip, i)[k];
        gt_limb *limb = gt_stance_read(stance, i);
        limb->shift = gt_float4_from(gt_vec_rotate_yaw(step->shift, back));
        limb->grip = step->locked || (k > 0 && step[-1].locked);
    }
    return true;
}

/* Lowers the pelvis smoothly around each key at which a locked foot is out of reach. Returns
 * whether there is such a key. */
static bool plan_pelvis_drops(gt_lock_clip *clip, const leg_corrections *planned) {
    double deepest = 0;
    for (int i = 0; i < clip->legs->count; i++)
        deepest = gt_max(deepest, MAX_BAKED_PELVIS_DROP * clip->lengths[i]);
    for (int i = 0; i < clip->pelvis_shrinkings; i++)
        deepest *= PELVIS_SHRINKING;
    double radius =
        PELVIS_SMOOTHING_RADIUS * gt_min(1 + clip->pelvis_widenings / 2.0, MAX_PELVIS_WIDENING);
    bool any = false;
    for (int k = 0; k < clip->count; k++) {
        gt_stance stance;
        double depth = read_shifted_stance(clip, k, &stance) ? gt_stance_aim(&stance, 0) : 0;
        depth = gt_min(depth, deepest);
        if (depth < NEGLIGIBLE_SHIFT * clip->skeleton.height) continue;
        any = true;
        gt_lock_bump(clip, k, depth, radius, planned->unsmoothed);
    }
    gt_lock_smooth(clip, planned->unsmoothed, radius / 2, planned->drops);
    return any;
}

/* Returns how bent the knee is at a span: 0 for a straight leg, and 1 for a folded one. */
static double flexion_at(const gt_limb *limb, double span) {
    double extension = gt_min(span / limb->length, 1);
    return sqrt(1 - extension * extension);
}

static bool stance_has_knee(const gt_stance *stance, int leg) {
    return stance->legs->legs[leg].bone_count > 1 && stance->limbs[leg].span > 0;
}

/* Returns the vector from the hip to the foot's target, in pelvis space, after the pelvis drops. */
static gt_vec shifted_foot_target(const gt_stance *stance, int leg, double drop) {
    return gt_float4_vec(
        gt_float4_add_scaled(stance->limbs[leg].target, stance->pelvis.in.y, (float)drop));
}

static double exact_span(const gt_stance *stance, int leg, double drop) {
    return gt_min(gt_vec_length(shifted_foot_target(stance, leg, drop)), stance->limbs[leg].reach);
}

static void plan_knees(gt_lock_clip *clip, const leg_corrections *planned) {
    for (int k = 0; k < clip->count; k++) {
        gt_stance stance;
        if (!read_shifted_stance(clip, k, &stance)) continue;
        gt_stance_aim(&stance, 0);
        for (int i = 0; i < clip->legs->count; i++) {
            if (!stance_has_knee(&stance, i)) continue;
            const gt_limb *limb = &stance.limbs[i];
            double span = exact_span(&stance, i, planned->drops[k]);
            flexion_of(clip, planned, i)[k] = flexion_at(limb, span) - flexion_at(limb, limb->span);
        }
    }
    for (int i = 0; i < clip->legs->count; i++) {
        double *flexion = flexion_of(clip, planned, i);
        memcpy(planned->unsmoothed, flexion, (size_t)clip->count * sizeof *flexion);
        gt_lock_smooth(clip, planned->unsmoothed, KNEE_SMOOTHING_RADIUS, flexion);
    }
}

/* Returns the span after adding flexion. Once a knee has lost half of its own flexion, the rest is
 * eased out, so that it never snaps straight. */
static double span_with(const gt_limb *limb, double added) {
    double own = flexion_at(limb, limb->span);
    double flexion = gt_min(own + added, 1);
    if (flexion < own / 2) flexion = own * own / (-4 * added);
    return limb->length * sqrt(1 - flexion * flexion);
}

/* Moves a leg's target up or down until it is `span` from the hip. */
static void aim_with_span(gt_stance *stance, int leg, double drop, double span) {
    gt_limb *limb = &stance->limbs[leg];
    gt_vec up = gt_vec_unit(gt_float4_vec(stance->pelvis.in.y));
    gt_vec target = shifted_foot_target(stance, leg, drop);
    double distance = gt_vec_length(target);
    double height = gt_vec_dot(target, up);
    double square = span * span - distance * distance + height * height;
    double most = MAX_LIFT_RATIO * fabs(span - distance);
    double lift = gt_min(gt_max(-sqrt(gt_max(square, 0)) - height, -most), most);
    /* The lift fades out as the leg becomes horizontal. */
    if (distance > 0) lift *= gt_min(gt_max(-MAX_LIFT_RATIO * height / distance, 0), 1);
    gt_vec aim = gt_vec_scale(gt_vec_unit(gt_vec_add(target, gt_vec_scale(up, lift))), span);
    gt_float4 change = gt_float4_from(gt_vec_sub(aim, target));
    limb->target = gt_float4_add(limb->target, change);
    limb->shift = gt_float4_add(limb->shift, gt_axes_vector(&stance->pelvis.out, change));
    limb->reach = (float)span;
}

/* Solves the legs at a key, and leaves the result in the clip's `pose`. */
static void solve_locked_legs(gt_lock_clip *clip, const leg_corrections *planned, int k) {
    gt_stance stance;
    if (!read_shifted_stance(clip, k, &stance)) return;
    gt_stance_aim(&stance, 0);
    for (int i = 0; i < clip->legs->count; i++) {
        if (!stance_has_knee(&stance, i)) continue;
        double clearance = gt_lock_steps(clip, i)[k].clearance;
        double slack =
            (SPAN_SLACK * clip->skeleton.height + AIRBORNE_SPAN_SLACK * gt_max(clearance, 0)) /
            fabsf(stance.pelvis.size);
        double exact = exact_span(&stance, i, planned->drops[k]);
        double change = span_with(&stance.limbs[i], flexion_of(clip, planned, i)[k]) - exact;
        aim_with_span(&stance, i, planned->drops[k],
                      exact + change * slack / gt_hypot(change, slack));
    }
    gt_stance_solve(&stance, (float)planned->drops[k]);
}

static bool needs_shifts(const gt_lock_clip *clip) {
    for (int leg = 0; leg < clip->legs->count; leg++)
        for (int k = 0; k < clip->count; k++)
            if (gt_vec_length(gt_lock_steps(clip, leg)[k].shift) >
                NEGLIGIBLE_SHIFT * clip->skeleton.height)
                return true;
    return false;
}

static gait_status add_leg_track(const gt_lock_clip *clip, int node, gait_property property,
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

static gait_status add_leg_tracks(const gt_lock_clip *clip, bool drops, gt_animation *made,
                                  gait_error *error) {
    if (drops)
        GT_TRY(add_leg_track(clip, clip->legs->trunk, GAIT_PROPERTY_TRANSLATION, made, error));
    for (int i = 0; i < clip->legs->count; i++) {
        const gt_leg *leg = &clip->legs->legs[i];
        for (int bone = 0; bone < leg->bone_count; bone++)
            GT_TRY(add_leg_track(clip, leg->joints[bone], GAIT_PROPERTY_ROTATION, made, error));
        if (leg->ik_target != GAIT_NONE)
            GT_TRY(add_leg_track(clip, leg->ik_target, GAIT_PROPERTY_TRANSLATION, made, error));
        if (leg->kind == GT_LEG_FOOTLESS) continue;
        if (leg->ik_target != GAIT_NONE)
            GT_TRY(add_leg_track(clip, leg->ik_target, GAIT_PROPERTY_ROTATION, made, error));
        GT_TRY(add_leg_track(clip, leg->foot,
                             leg->kind == GT_LEG_JOINED ? GAIT_PROPERTY_ROTATION
                                                        : GAIT_PROPERTY_TRANSLATION,
                             made, error));
    }
    return GAIT_OK;
}

static void put_leg_key(const gt_lock_clip *clip, const gt_track *track, int k) {
    gait_transform local = gt_lock_node(clip, track->node);
    float *value = gt_track_value(track, k);
    if (track->property == GAIT_PROPERTY_TRANSLATION) {
        memcpy(value, &local.translation, sizeof local.translation);
        return;
    }
    gt_quat rotation = gt_quat_from(local.rotation);
    if (k)
        rotation = gt_quat_same_hemisphere(rotation,
                                           (gt_quat){value[-4], value[-3], value[-2], value[-1]});
    local.rotation = gt_quat_floats(rotation);
    memcpy(value, &local.rotation, sizeof local.rotation);
}

gait_status gt_lock_bend(gt_lock_clip *clip, gt_arena *scratch, gt_animation *made,
                         gait_error *error) {
    if (!needs_shifts(clip)) return GAIT_OK;
    leg_corrections planned = {.drops = GT_ARENA_NEW(scratch, double, clip->count),
                               .unsmoothed = GT_ARENA_NEW(scratch, double, clip->count)};
    planned.flexion = GT_ARENA_NEW(scratch, double, clip->legs->count * clip->count);
    if (!planned.drops || !planned.unsmoothed || !planned.flexion) return GT_NO_MEMORY(error);
    GT_TRY(add_leg_tracks(clip, plan_pelvis_drops(clip, &planned), made, error));
    plan_knees(clip, &planned);
    for (int k = 0; k < clip->count; k++) {
        solve_locked_legs(clip, &planned, k);
        for (int i = 0; i < made->track_count; i++)
            put_leg_key(clip, &made->tracks[i], k);
    }
    return GAIT_OK;
}
