/* The leg warp node. It compares the clips' velocity with the actor's, and warps stride length and
 * orientation by the difference. */
#include "adjust/warp.h"
#include "core/sized.h"
#include "graph/fingerprint.h"
#include "graph/instance.h"

#include <gait/leg_nodes.h>

/* In heights per second. Below this speed direction becomes unreliable, and warping fades out. */
static const double LEG_WARP_FADE_SPEED = 0.1;
/* Legs cannot follow an actor that moves against its clip. Their yaw is limited to this multiple of
 * the angle that remains to pi, so that they do not flip from side to side there. */
static const double LEG_WARP_REVERSAL_GAIN = 2;

typedef struct leg_warp_node {
    gt_node node;
    const gait_legs *legs;
    gait_leg_warp_options options;
} leg_warp_node;

/* Smoothed horizontal velocities, in the character's space. */
typedef struct leg_warp_history {
    gt_vec played, real;
    gt_vec actor;  /* The actor's world position at the last pose. */
    int64_t poses; /* Poses observed so far, counted up to 2. */
    gt_hips hips;
    gt_knee knees[];
} leg_warp_history;

GT_NO_TAIL_PADDING(gait_leg_warp_options, smoothing);

static const gait_leg_warp_options LEG_WARP_DEFAULTS = {sizeof LEG_WARP_DEFAULTS, 0.5, 1.5,
                                                        GT_PI / 2, 0.1};

void gait_leg_warp_options_init(gait_leg_warp_options *options, size_t size) {
    gt_sized_init(options, size, &LEG_WARP_DEFAULTS, sizeof LEG_WARP_DEFAULTS);
}

static void observe_velocities(const leg_warp_node *warp, const gait_character *character,
                               double dt, leg_warp_history *seen) {
    const gait_mover *mover = &character->state->mover;
    gt_vec moved = gt_mover_from_world(mover, gt_vec_sub(mover->position, seen->actor));
    seen->actor = mover->position;
    if (!seen->poses) {
        seen->poses = 1;
        return;
    }
    if (dt <= 0 || character->dt == 0 || !(gt_vec_length(moved) <= warp->legs->options.teleport))
        return;
    gait_delta step = character->delta;
    gt_vec played = gt_vec_rotate_yaw(gt_delta_offset(step), gt_sin_cos(-step.yaw));
    double smoothing = warp->options.smoothing;
    double kept = seen->poses > 1 && smoothing > 0 ? gt_exp(-dt / smoothing) : 0;
    played = gt_vec_scale(gt_vec_horizontal(played), 1 / fabs(character->dt));
    seen->played = gt_vec_lerp(played, seen->played, kept);
    seen->real = gt_vec_lerp(gt_vec_scale(gt_vec_horizontal(moved), 1 / dt), seen->real, kept);
    seen->poses = 2;
}

static void leg_warp_adjust_pose(gait_character *character, const gt_node *node,
                                 const gt_posing *posing, gait_pose *pose) {
    const leg_warp_node *warp = (const leg_warp_node *)node;
    leg_warp_history *seen = gt_history_of(character, node);
    bool continues = seen->poses == 2 && gt_in_range(posing->dt, 0, GT_LONGEST_REACH_STEP);
    float dt = continues ? (float)posing->dt : GT_LONGEST_REACH_STEP;
    observe_velocities(warp, character, posing->dt, seen);
    double played = gt_vec_length(seen->played);
    double real = gt_vec_length(seen->real);
    if (!(played > 0)) return;
    double fade_speed = LEG_WARP_FADE_SPEED * warp->legs->skeleton->height;
    double confidence = gt_min(played / fade_speed, 1);
    double direction = gt_atan2(seen->played.x, seen->played.z);
    double angle = gt_wrap_angle(gt_atan2(seen->real.x, seen->real.z) - direction);
    double most = gt_min(warp->options.max_yaw, LEG_WARP_REVERSAL_GAIN * (GT_PI - fabs(angle)));
    double yaw = gt_clamp(angle, -most, most) * confidence * gt_min(real / fade_speed, 1);
    double ratio = gt_clamp(real * gt_sin_cos(angle - yaw).cos / played, warp->options.min_stride,
                            warp->options.max_stride);
    gt_stride_history history = {&seen->hips, seen->knees, dt};
    gt_warp_stride(warp->legs, direction, gt_lerp(1, ratio, confidence), history, pose);
    (void)gait_legs_warp_orientation(warp->legs, yaw, pose, NULL);
}

static void leg_warp_fingerprint(const gt_node *node, uint64_t *hash) {
    const leg_warp_node *warp = (const leg_warp_node *)node;
    const gait_leg_warp_options *o = &warp->options;
    gt_hash_legs(hash, warp->legs);
    GT_HASH_NUMBERS(hash, o->min_stride, o->max_stride, o->max_yaw, o->smoothing);
}

/* Over a very short tick a velocity may be of any size. */
static bool leg_warp_history_is_valid(const gt_node *node, const char *bytes) {
    for (int i = 0; i < ((const leg_warp_node *)node)->legs->count; i++) {
        gt_knee knee;
        memcpy(&knee, bytes + sizeof(leg_warp_history) + (size_t)i * sizeof knee, sizeof knee);
        if (!gt_knee_is_valid(&knee)) return false;
    }
    leg_warp_history seen;
    memcpy(&seen, bytes, sizeof seen);
    return gt_vec_finite(seen.played) && gt_vec_finite(seen.real) &&
           gt_vec_is_moderate(seen.actor) && seen.poses >= 0 && seen.poses <= 2 &&
           gt_hips_are_valid(&seen.hips);
}

static const gt_kind LEG_WARP_KIND = {.name = "leg warp",
                                      .fingerprint = leg_warp_fingerprint,
                                      .history_is_valid = leg_warp_history_is_valid,
                                      .adjust_pose = leg_warp_adjust_pose};

static gait_status check_leg_warp_options(const gait_leg_warp_options *o, gait_error *error) {
    if (!(o->min_stride >= 0 && o->min_stride <= 1 && o->max_stride >= 1 &&
          o->max_stride <= GT_MAX_STRIDE_RATIO))
        return GT_FAIL(
            error, GAIT_ERROR_ARGUMENT,
            "strides from %g to %g; min_stride must be from 0 to 1, and max_stride from 1 to %d",
            o->min_stride, o->max_stride, GT_MAX_STRIDE_RATIO);
    GT_TRY(gt_check_control(o->max_yaw, 0, "max_yaw", error));
    return gt_check_control(o->smoothing, 0, "smoothing", error);
}

gait_status gait_graph_add_leg_warp(gait_graph *graph, const gait_legs *legs,
                                    const gait_leg_warp_options *options, int *node,
                                    gait_error *error) {
    if (!legs) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no legs");
    gait_leg_warp_options chosen = LEG_WARP_DEFAULTS;
    GT_TRY(gt_sized_read(&chosen, sizeof chosen, options, "gait_leg_warp_options", error));
    GT_TRY(check_leg_warp_options(&chosen, error));
    gt_node *made;
    GT_TRY(gt_node_make(graph, &LEG_WARP_KIND, sizeof(leg_warp_node), &made, error));
    ((leg_warp_node *)made)->legs = legs;
    ((leg_warp_node *)made)->options = chosen;
    made->history_size = sizeof(leg_warp_history) + (size_t)legs->count * sizeof(gt_knee);
    return gt_graph_add(graph, made, legs->skeleton, node, error);
}
