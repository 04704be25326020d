/* The reach and look-at nodes. Gameplay's target and weight are state, so that a rollback restores
 * them. The smoothed gaze is history. */
#include "adjust/aim.h"
#include "adjust/arm.h"
#include "adjust/look.h"
#include "graph/fingerprint.h"
#include "graph/instance.h"

/* The state of both nodes. The weight is a function of the clock, so ticks need not touch it. */
typedef struct aim_state {
    gt_vec target; /* In world space. */
    gt_vec pole;   /* Only a reach uses it. */
    double weight_from, weight_to;
    double fade_began, fade_seconds;
} aim_state;

static double aim_weight_at(const aim_state *aim, double clock) {
    double elapsed = clock - aim->fade_began;
    if (elapsed >= aim->fade_seconds || aim->fade_seconds == 0) return aim->weight_to;
    return gt_lerp(aim->weight_from, aim->weight_to,
                   gt_aim_smoothstep(elapsed / aim->fade_seconds));
}

static gt_vec aim_model_target(const gait_character *character, const aim_state *aim) {
    const gait_mover *mover = &character->state->mover;
    return gt_mover_from_world(mover, gt_vec_sub(aim->target, mover->position));
}

static bool aim_state_is_valid(const gt_node *node, const char *bytes) {
    (void)node;
    aim_state aim;
    memcpy(&aim, bytes, sizeof aim);
    return gt_vec_is_moderate(aim.target) && gt_vec_is_moderate(aim.pole) &&
           gt_in_range(aim.weight_from, 0, 1) && gt_in_range(aim.weight_to, 0, 1) &&
           gt_is_duration(aim.fade_began) && gt_in_range(aim.fade_seconds, 0, GT_MAX_CONTROL);
}

/* One that is new to a live character has no weight, so that its inputs fade it in. */
static void aim_enter(gait_character *character, const gt_node *node) {
    aim_state *aim = gt_state_of(character, node);
    *aim = (aim_state){.target = aim->target, .pole = aim->pole};
}

static void explain_aim(gt_explanation *out, const gt_node *node) {
    const aim_state *aim = gt_state_of(out->character, node);
    double weight = aim_weight_at(aim, out->character->state->clock);
    if (weight > 0)
        GT_EXPLAIN(out, "Adjuster %s%s(%s): weight %.2f, aimed at %.4g, %.4g, %.4g\n", node->name,
                   *node->name ? " " : "", node->kind->name, weight, aim->target.x, aim->target.y,
                   aim->target.z);
}

/* The reach node. */

typedef struct reach_node {
    gt_node node;
    gait_reach_options options;
} reach_node;

static void reach_init(gait_character *character, const gt_node *node) {
    aim_state *aim = gt_state_of(character, node);
    aim->pole = ((const reach_node *)node)->options.pole;
}

static void reach_adjust_pose(gait_character *character, const gt_node *node,
                              const gt_posing *posing, gait_pose *pose) {
    (void)posing;
    const aim_state *aim = gt_state_of(character, node);
    double weight = aim_weight_at(aim, character->state->clock);
    if (weight == 0) return;
    gait_reach_options options = ((const reach_node *)node)->options;
    options.pole = aim->pole;
    gt_arm_reach(pose, &options, aim_model_target(character, aim), weight);
}

static void reach_fingerprint(const gt_node *node, uint64_t *hash) {
    const gait_reach_options *options = &((const reach_node *)node)->options;
    GT_HASH_NUMBERS(hash, options->hand, options->elbow, options->shoulder);
}

static const gt_kind REACH_KIND = {.name = "reach",
                                   .fingerprint = reach_fingerprint,
                                   .state_is_valid = aim_state_is_valid,
                                   .init = reach_init,
                                   .enter = aim_enter,
                                   .adjust_pose = reach_adjust_pose,
                                   .explain = explain_aim};

gait_status gait_graph_add_reach(gait_graph *graph, const gait_skeleton *skeleton,
                                 const gait_reach_options *options, int *node, gait_error *error) {
    if (!skeleton) return GT_BAD_ARGUMENT(error, "no skeleton");
    gait_reach_options chosen;
    GT_TRY(gt_arm_options_read(skeleton, options, &chosen, error));
    gt_node *made;
    GT_TRY(gt_node_make(graph, &REACH_KIND, sizeof(reach_node), &made, error));
    ((reach_node *)made)->options = chosen;
    made->state_size = sizeof(aim_state);
    return gt_graph_add(graph, made, skeleton, node, error);
}

gait_status gait_character_set_pole(gait_character *character, int node, gait_dvec3 pole,
                                    gait_error *error) {
    gt_node *found;
    GT_TRY(gt_character_find(character, node, &REACH_KIND, &found, error));
    if (!gt_vec_is_moderate(pole)) return GT_BAD_ARGUMENT(error, "the pole is not finite");
    ((aim_state *)gt_state_of(character, found))->pole = pole;
    return GAIT_OK;
}

/* The look-at node. It smooths the gaze in model space, after the limits, so the body's sway does
 * not leak into it, and a head that changes sides passes through the front. */

typedef struct look_node {
    gt_node node;
    gait_look_options options;
} look_node;

/* A value on a critically damped spring. */
typedef struct look_spring {
    double value, velocity;
} look_spring;

typedef struct look_history {
    look_spring yaw; /* From the options' forward direction. */
    look_spring pitch, attention;
    look_spring nearness; /* height / (height + distance), so that a far target settles as fast. */
    int64_t tracking;     /* 1 if the last pose had weight, so that the springs are in use. */
} look_history;

/* Advances a spring exactly, for a goal that is constant over the step. */
static double follow_look_goal(look_spring *spring, double goal, double dt, double lag) {
    if (lag == 0) {
        *spring = (look_spring){goal, 0};
        return goal;
    }
    double rate = 2 / lag;
    double offset = spring->value - goal;
    double slope = spring->velocity + rate * offset;
    double decay = gt_exp(-rate * dt);
    spring->value = goal + (offset + slope * dt) * decay;
    spring->velocity = (spring->velocity - rate * slope * dt) * decay;
    return spring->value;
}

/* A lag below this many seconds is no smoothing, and would overflow the spring. */
static const double MIN_LOOK_LAG = 1e-6;

static gt_gaze smooth_gaze(look_history *history, const gait_look_options *options, gt_gaze gaze,
                           double dt, double height) {
    double lag = history->tracking && options->smoothing > MIN_LOOK_LAG ? options->smoothing : 0;
    gt_vec to = gaze.direction;
    double facing = gt_atan2(options->forward.x, options->forward.z);
    double yaw = gt_wrap_angle(gt_atan2(to.x, to.z) - facing);
    /* A body that has turned its back on the model's front carries the gaze across the seam. */
    if (fabs(yaw - history->yaw.value) > GT_PI + options->max_yaw)
        history->yaw.value += copysign(2 * GT_PI, yaw - history->yaw.value);
    gt_sincos heading = gt_sin_cos(facing + follow_look_goal(&history->yaw, yaw, dt, lag));
    gt_sincos pitch = gt_sin_cos(
        follow_look_goal(&history->pitch, gt_atan2(to.y, gt_hypot(to.x, to.z)), dt, lag));
    double attention = follow_look_goal(&history->attention, gaze.attention, dt, lag);
    double nearness =
        follow_look_goal(&history->nearness, height / (height + gaze.distance), dt, lag);
    history->tracking = 1;
    return (gt_gaze){{heading.sin * pitch.cos, pitch.sin, heading.cos * pitch.cos},
                     height / gt_clamp(nearness, 1 / GT_MAX_CONTROL, 1) - height,
                     gt_clamp(attention, 0, 1)};
}

static void look_adjust_pose(gait_character *character, const gt_node *node,
                             const gt_posing *posing, gait_pose *pose) {
    const gait_look_options *options = &((const look_node *)node)->options;
    const aim_state *aim = gt_state_of(character, node);
    look_history *history = gt_history_of(character, node);
    double weight = aim_weight_at(aim, character->state->clock);
    if (weight == 0) {
        history->tracking = 0;
        return;
    }
    gt_gaze gaze = gt_look_find_gaze(pose, options, aim_model_target(character, aim));
    gaze = smooth_gaze(history, options, gaze, gt_max(posing->dt, 0), pose->skeleton->height);
    gt_look_turn(pose, options, gaze, weight);
}

static void look_fingerprint(const gt_node *node, uint64_t *hash) {
    const gait_look_options *options = &((const look_node *)node)->options;
    GT_HASH_NUMBERS(hash, options->head, options->base);
}

static bool look_history_is_valid(const gt_node *node, const char *bytes) {
    (void)node;
    look_history history;
    memcpy(&history, bytes, sizeof history);
    look_spring springs[] = {history.yaw, history.pitch, history.attention, history.nearness};
    for (int i = 0; i < GT_COUNT(springs); i++)
        if (!gt_is_moderate(springs[i].value) || !gt_is_moderate(springs[i].velocity)) return false;
    return history.tracking == 0 || history.tracking == 1;
}

static const gt_kind LOOK_KIND = {.name = "look-at",
                                  .fingerprint = look_fingerprint,
                                  .state_is_valid = aim_state_is_valid,
                                  .history_is_valid = look_history_is_valid,
                                  .enter = aim_enter,
                                  .adjust_pose = look_adjust_pose,
                                  .explain = explain_aim};

gait_status gait_graph_add_look_at(gait_graph *graph, const gait_skeleton *skeleton,
                                   const gait_look_options *options, int *node, gait_error *error) {
    if (!skeleton) return GT_BAD_ARGUMENT(error, "no skeleton");
    gait_look_options chosen;
    GT_TRY(gt_look_options_read(skeleton, options, &chosen, error));
    gt_node *made;
    GT_TRY(gt_node_make(graph, &LOOK_KIND, sizeof(look_node), &made, error));
    ((look_node *)made)->options = chosen;
    made->state_size = sizeof(aim_state);
    made->history_size = sizeof(look_history);
    return gt_graph_add(graph, made, skeleton, node, error);
}

gait_status gait_character_aim(gait_character *character, int node, gait_dvec3 target,
                               double weight, double seconds, gait_error *error) {
    gt_node *found;
    GT_TRY(gt_character_find(character, node, NULL, &found, error));
    if (found->kind != &REACH_KIND && found->kind != &LOOK_KIND)
        return GT_NODE_FAIL(error, found, GAIT_ERROR_ARGUMENT,
                            "a reach or a look-at is needed here");
    GT_TRY(gt_aim_check(target, weight, error));
    GT_TRY(gt_check_control(seconds, 0, "the fade's length", error));
    aim_state *aim = gt_state_of(character, found);
    double clock = character->state->clock;
    aim->target = target;
    if (weight == aim->weight_to && seconds > 0) return GAIT_OK;
    aim->weight_from = aim_weight_at(aim, clock);
    aim->weight_to = weight;
    aim->fade_began = clock;
    aim->fade_seconds = seconds;
    return GAIT_OK;
}
