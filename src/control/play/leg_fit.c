/* Fits the legs to the steering: works out how the played clips must be warped, and hands that to
 * the orientation warp and the foot lock. */
#include "control/play/locomotion.h"

#include "adjust/standing.h"

#include <gait/leg_nodes.h>

/* The time constant, in seconds, over which the warps are smoothed. */
static const double LEG_WARP_LAG = 0.05;
/* From this yaw rate, in radians a second, the body pivots on the feet that bear it: it follows
 * them by this fraction. It returns to the actor within these seconds of the turn. */
static const double PIVOTING_YAW_RATE = 2;
static const double PIVOTING_BALANCE = 0.85;
static const double PIVOTING_SECONDS = 1.5;
/* The most that the legs turn away from the chest. */
static const double MOST_LEG_YAW = 90 * GT_DEGREE;
/* How they swing under it, as they must where a made-up strafe changes from walking forwards to
 * backwards. An animal's whole body swings with them, so it is slower. */
typedef struct leg_swing {
    double frequency; /* Of its spring, per second. */
    double fastest;   /* In radians a second. */
} leg_swing;
static const leg_swing NARROW_SWING = {40, 450 * GT_DEGREE};
static const leg_swing BROAD_SWING = {14, 270 * GT_DEGREE};
/* A foot's path is bent for at most this yaw in a stride of the walk. Under a sharper bend the foot
 * would leap from one end of it to the other. */
static const double SHARPEST_STRIDE_YAW = 2;
/* A smaller warp is skipped: the foot lock hides it, at no cost. */
static const double NEGLIGIBLE_LEG_WARP = 0.005;

/* Knees may accelerate by this multiple of what the clips' do, and by at least the second, in
 * flexion per second squared. */
static const double KNEE_ACCELERATION_MARGIN = 1.15;
static const double LEAST_KNEE_ACCELERATION = 20;

/* A character is setting off until its clips reach this fraction of the wanted speed, or of the
 * walk's. */
static const double SETTING_OFF_FRACTION = 0.6;

/* From this weight, a made-up idle has every foot down. */
static const double STANDING_IDLE_WEIGHT = 0.85;

/* Moves a value a fraction of the way to a target, and onto it once it is within `near`. */
static double ease_warp(double value, double target, double fraction, double near) {
    return fabs(value - target) < near ? target : gt_lerp(value, target, fraction);
}

void gt_legs_fit_part(gt_stepping *stepping, const gait_part *part, double weight, double rate) {
    const gait_controller *controller = stepping->controller;
    double own = gt_part_legwork(controller, part)->knee_acceleration;
    /* A stand's knees hardly move, but its feet must be able to step. */
    own = gt_max(own, gt_part_legwork(controller, controller->cycles[0].part)->knee_acceleration);
    double haste = gt_max(rate / GT_FASTEST_NATURAL_RATE, 1);
    stepping->knee_softness += weight / gt_max(own * haste * haste, LEAST_KNEE_ACCELERATION);
    stepping->ground += weight * gt_part_legwork(controller, part)->ground;
}

/* Advances the orientation warp. Far from `yaw` its spring aims at a nearer goal, where its steady
 * rate is the limit. */
static void swing_legs(const gt_stepping *stepping, double yaw) {
    gt_locomotion_state *state = stepping->state;
    if (fabs(state->leg_yaw - yaw) + fabs(state->leg_yaw_rate) < 1e-9) {
        state->leg_yaw = yaw;
        state->leg_yaw_rate = 0;
        return;
    }
    const leg_swing *swing = stepping->controller->is_broad ? &BROAD_SWING : &NARROW_SWING;
    double frequency = swing->frequency;
    double reach = 2 * swing->fastest / frequency;
    double halfway = state->leg_yaw + state->leg_yaw_rate * stepping->dt / 2;
    gt_spring_step(&state->leg_yaw, &state->leg_yaw_rate,
                   gt_clamp(yaw, halfway - reach, halfway + reach), frequency, stepping->dt,
                   gt_exp(-frequency * stepping->dt));
}

/* The yaw that the clips lack, for each unit of their travel at a speed. */
static double missing_curvature(const gt_stepping *stepping, double speed) {
    const gait_controller *controller = stepping->controller;
    double most = SHARPEST_STRIDE_YAW / gt_vec_length(controller->cycles[0].stride);
    double yaw_rate = stepping->state->steering.yaw_rate - stepping->played_yaw_rate;
    return gt_clamp(yaw_rate / speed, -most, most);
}

void gt_legs_fit(const gt_stepping *stepping) {
    const gait_controller *controller = stepping->controller;
    gt_locomotion_state *state = stepping->state;
    double played = gt_vec_length(stepping->played_velocity);
    double shown = gt_vec_length(stepping->shown);
    double stride = 1;
    double yaw = 0;
    double curvature = 0;
    if (played > 0 && state->air == GT_AIR_NONE) {
        /* Directions mean little near a stand, or while opposite cycles crossfade. */
        double sure_speed = gt_controller_walk_speed(controller) / 3;
        double confidence = gt_min(played / sure_speed, 1) * played / stepping->played_speed;
        double angle = gt_yaw_between(stepping->played_velocity, stepping->shown);
        double most = gt_min(MOST_LEG_YAW, 2 * (GT_PI - fabs(angle)));
        double sure = gt_min(2 * confidence, 1);
        yaw = gt_clamp(angle, -most, most) * sure * gt_min(shown / sure_speed, 1);
        stride = gt_lerp(1, gt_clamp(shown / played, GT_SHORTEST_STRIDE, GT_LONGEST_STRIDE), sure);
        /* Two legs pivot on one foot, but a broad body must step round. */
        if (controller->is_broad)
            curvature = sure * missing_curvature(stepping, gt_max(played, sure_speed));
        /* When forward cycles give way to reversed ones, the feet's paths must stay bent as they
         * are. */
        if (gt_vec_dot(state->stride_direction, stepping->played_velocity) < 0)
            state->curvature = -state->curvature;
        state->stride_direction = gt_vec_scale(stepping->played_velocity, 1 / played);
    }
    double fraction = gt_lag_fraction(stepping->dt, LEG_WARP_LAG);
    state->stride = ease_warp(state->stride, stride, fraction, 1e-9);
    swing_legs(stepping, yaw);
    state->pivoting = gt_max(gt_min(fabs(state->steering.yaw_rate) / PIVOTING_YAW_RATE, 1),
                             state->pivoting - stepping->dt / PIVOTING_SECONDS);
    state->knee_acceleration =
        stepping->knee_softness > 0 ? KNEE_ACCELERATION_MARGIN / stepping->knee_softness : 0;
    state->ground = stepping->ground;
    double wanted = gt_min(gt_vec_length(stepping->target), gt_controller_walk_speed(controller));
    state->sets_off = played < SETTING_OFF_FRACTION * wanted;
    double least = NEGLIGIBLE_LEG_WARP / controller->skeleton->height;
    state->curvature =
        ease_warp(state->curvature, fabs(curvature) < least ? 0 : curvature, fraction, least);
}

/* The weight in the whole pose of an idle that was made up from a stride. */
static double made_up_idle_weight(const gait_controller *controller,
                                  const gt_locomotion_state *state) {
    if (!controller->cast.idle_strides) return 0;
    double cycles = state->tracks[0].source == GAIT_NONE;
    for (const gt_fading_track *track = state->tracks + 1;
         track < state->tracks + state->track_count; track++)
        cycles = gt_lerp(cycles, track->source == GAIT_NONE, gt_inertia_curve(track->fade));
    return state->weight * cycles * gt_cycle_blend_idle_weight(controller, &state->blend);
}

void gt_legs_fit_pose(gait_character *character, const gt_node *node, const gt_posing *posing,
                      gait_pose *pose) {
    const gt_locomotion_node *own = (const gt_locomotion_node *)node;
    const gt_locomotion_state *state = gt_state_of(character, node);
    const gait_legs *legs = own->controller->legs;
    if (!legs) return;
    /* A flight plays without its own height, so a leg that reaches for the ground would pass it. */
    bool flies = false;
    for (int i = 0; i < state->track_count; i++)
        flies |= gt_fading_track_role(own->controller, &state->tracks[i]) == GAIT_ROLE_JUMP;
    if (flies && state->weight > 0) gt_lift_feet_to_floor(legs, pose);
    double standing = made_up_idle_weight(own->controller, state);
    if (standing > NEGLIGIBLE_LEG_WARP)
        gt_make_stand(legs, !own->controller->is_broad, (float)standing, pose);
    if (fabs(state->leg_yaw * state->weight) > NEGLIGIBLE_LEG_WARP)
        (void)gait_legs_warp_orientation(legs, state->leg_yaw * state->weight, pose, NULL);
    /* The hold is renewed for each pose, so it ends by itself and leaves the host's own alone. */
    if (!state->locks_feet || (state->air != GT_AIR_NONE && state->weight > 0))
        (void)gait_locks_hold(legs, gait_character_locks(character, own->lock), GAIT_ALL_LEGS,
                              GAIT_HOLD_RELEASED, gt_max(posing->dt, 0) + 1e-3, NULL);
}

/* Whether the controller's clips alone move the legs. */
static bool legs_only_walk(const gait_character *character, const gt_locomotion_state *state) {
    if (state->weight < 1 || !state->locks_feet || state->air != GT_AIR_NONE ||
        gt_air_crouch(state) > 0)
        return false;
    for (int i = 0; i < character->mix.count; i++)
        if (character->mix.steps[i].join != GAIT_JOIN_BLEND) return false;
    return true;
}

gt_path_warp gt_legs_fit_warp(const gait_character *character, const gt_node *node) {
    const gt_locomotion_state *state = gt_state_of(character, node);
    gt_vec along = state->stride_direction;
    double yaw = state->leg_yaw * state->weight;
    if (fabs(yaw) > NEGLIGIBLE_LEG_WARP) along = gt_vec_rotate_yaw(along, gt_sin_cos(yaw));
    const gait_controller *controller = ((const gt_locomotion_node *)node)->controller;
    const gait_legs *legs = controller->legs;
    double stretch = (state->stride - 1) * state->weight;
    return (gt_path_warp){
        .along = gt_float4_from(along),
        .unturned = gt_float4_from(state->stride_direction),
        .stretch = fabs(stretch) > NEGLIGIBLE_LEG_WARP ? (float)stretch : 0,
        .crouch = (float)(gt_air_crouch(state) * state->weight) * gt_hip_height(legs),
        .curvature = (float)(state->curvature * state->weight),
        .balance = (float)(PIVOTING_BALANCE * state->pivoting * state->weight),
        .knee_acceleration = legs_only_walk(character, state) ? (float)state->knee_acceleration : 0,
        .ground = (float)(state->ground * state->weight),
        .sets_off = state->sets_off,
        .stands = made_up_idle_weight(controller, state) > STANDING_IDLE_WEIGHT,
        .is_level = state->weight == 1};
}
