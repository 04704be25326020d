/* The functions with which gameplay steers a character, and asks what it is doing. */
#include "control/play/locomotion.h"

#include "core/sized.h"

GT_NO_TAIL_PADDING(gait_locomotion, blocked);

/* The largest wanted speed or jump, in character heights. Anything more is a mistake of units. */
static const double LARGEST_ORDER = 1e6;
/* A character has arrived within this many of its heights from the end of a path. */
static const double ARRIVAL_DISTANCE = 0.03;
/* It begins a reversal of a path this many heights early, and gentler corners earlier. */
static const double CORNER_REACH = 0.35;
/* Before that, it looks this fraction of the way to the corner, which leaves it room to brake. */
static const double BRAKING_REACH = 0.6;

/* It goes no faster than would let it make a curve this much tighter than the one that it needs. */
static const double CURVING_MARGIN = 0.7;

/* A character's controller and its state. */
typedef struct steered_character {
    const gait_controller *controller;
    gt_locomotion_state *state;
    const gait_mover *mover;
} steered_character;

static gait_status find_steered(const gait_character *character, steered_character *found,
                                gait_error *error) {
    if (!character) return GT_BAD_ARGUMENT(error, "no character");
    for (int i = 0; i < character->graph->root_adjuster_count; i++) {
        const gt_node *node = character->graph->root_adjusters[i];
        if (node->kind != &gt_locomotion_kind) continue;
        *found = (steered_character){((const gt_locomotion_node *)node)->controller,
                                     gt_state_of(character, node), &character->state->mover};
        return GAIT_OK;
    }
    return GT_BAD_ARGUMENT(error, "the character's graph has no controller");
}

/* The character's height in the host's world. */
static double world_height(const steered_character *steered) {
    return steered->controller->skeleton->height * fabs(gt_mover_factor(steered->mover));
}

gait_status gait_character_steer(gait_character *character, gait_dvec3 velocity,
                                 const gait_dvec3 *facing, gait_error *error) {
    steered_character steered;
    GT_TRY(find_steered(character, &steered, error));
    if (!(gt_vec_length(velocity) <= LARGEST_ORDER * world_height(&steered)))
        return GT_BAD_ARGUMENT(
            error, "the velocity must be finite, and at most %g heights a second", LARGEST_ORDER);
    if (facing && !isfinite(gt_vec_length(*facing)))
        return GT_BAD_ARGUMENT(error, "the facing must be finite");
    gt_locomotion_state *state = steered.state;
    gt_vec direction = facing ? gt_vec_unit(*facing) : (gt_vec){0, 0, 0};
    /* A sharp change of the wish cannot wait for the next search. */
    double larger = gt_max(gt_vec_length(velocity), gt_vec_length(state->wanted_velocity));
    if (gt_vec_distance(velocity, state->wanted_velocity) > larger / 2 ||
        gt_vec_distance(direction, state->wanted_facing) > 0.5)
        state->since_search = GT_MAX_CONTROL;
    if (larger > 0) state->stop_distance = 0;
    state->wanted_velocity = velocity;
    state->wanted_facing = direction;
    return GAIT_OK;
}

/* The horizontal offset from the actor to a point, in the world. */
static gt_vec offset_on_ground(const gait_mover *mover, gt_vec point) {
    gt_vec local = gt_mover_from_world(mover, gt_vec_sub(point, mover->position));
    return gt_mover_to_world(mover, gt_vec_horizontal(local));
}

/* Pure pursuit: the offset to the point of the path that is `reach` away, on the line that ends at
 * point `next`. */
static gt_vec pursued_offset(const gait_mover *mover, const gait_dvec3 *points, int next,
                             double reach) {
    gt_vec end = offset_on_ground(mover, points[next]);
    if (next == 0) return end;
    gt_vec line = gt_vec_sub(end, offset_on_ground(mover, points[next - 1]));
    gt_vec along = gt_vec_unit(line);
    double back = gt_clamp(gt_vec_dot(end, along) - reach, 0, gt_vec_length(line));
    return gt_vec_sub(end, gt_vec_scale(along, back));
}

/* Shortens the pursuit's reach, so that it passes no corner until that is near. A corner is any
 * change from the path's present direction, so a bend of many short lines is one too. */
static double reach_before_corners(const steered_character *steered, const gait_dvec3 *points,
                                   int count, int next, double reach) {
    gt_vec corner = offset_on_ground(steered->mover, points[next]);
    gt_vec from = next > 0 ? offset_on_ground(steered->mover, points[next - 1]) : (gt_vec){0, 0, 0};
    gt_vec direction = gt_vec_unit(gt_vec_sub(corner, from));
    double distance = gt_vec_length(corner);
    for (int i = next + 1; i < count && BRAKING_REACH * distance < reach; i++) {
        gt_vec line = gt_vec_sub(offset_on_ground(steered->mover, points[i]), corner);
        if (gt_vec_length(line) == 0) continue;
        if (gt_vec_length(direction) == 0) direction = gt_vec_unit(line);
        /* The sine of half the angle. */
        double sharpness = gt_vec_distance(direction, gt_vec_unit(line)) / 2;
        if (sharpness > 0)
            reach = gt_min(reach, gt_max(BRAKING_REACH * distance,
                                         CORNER_REACH * world_height(steered) / sharpness));
        corner = gt_vec_add(corner, line);
        distance += gt_vec_length(line);
    }
    return reach;
}

/* Limits a speed so that the character can curve round to an offset. Faster, it would orbit. */
static double speed_to_curve_to(const steered_character *steered, gt_vec offset, double speed) {
    gt_vec local = gt_mover_from_world(steered->mover, offset);
    double yaw = gt_min(fabs(gt_yaw_between(steered->controller->ahead, local)), GT_PI / 2);
    if (!(yaw > 0)) return speed;
    double radius = CURVING_MARGIN * gt_vec_length(local) / (2 * gt_sin_cos(yaw).sin);
    return gt_min(speed, gt_steering_speed_for_radius(steered->controller, radius) *
                             fabs(gt_mover_factor(steered->mover)));
}

gait_status gait_character_follow(gait_character *character, const gait_dvec3 *points, int count,
                                  double speed, int *next, gait_error *error) {
    steered_character steered;
    GT_TRY(find_steered(character, &steered, error));
    if (!points || count < 1 || !next || *next < 0 || *next > count)
        return GT_BAD_ARGUMENT(error, "a path needs points, and an index from 0 to their count");
    GT_TRY(gt_check_within(speed, 0, LARGEST_ORDER * world_height(&steered), "the speed", error));
    const gait_mover *mover = steered.mover;
    /* The steering lags by this many seconds, so it must aim at least twice as far ahead. */
    double lag = 2 / gt_spring_frequency(steered.controller);
    double arrival = ARRIVAL_DISTANCE * world_height(&steered);
    double reach = gt_max(2 * lag * speed, arrival);
    int index = *next;
    if (index < count) reach = reach_before_corners(&steered, points, count, index, reach);
    speed = gt_min(speed, reach / (2 * lag));
    while (index < count - 1 && gt_vec_length(offset_on_ground(mover, points[index])) < reach)
        index++;
    gt_vec velocity = {0, 0, 0};
    if (index < count) {
        gt_vec offset = pursued_offset(mover, points, index, reach);
        if (!gt_vec_finite(offset)) return GT_BAD_ARGUMENT(error, "point %d is not finite", index);
        if (index == count - 1) {
            /* It lets go of the stick where it would coast to the end. */
            double left = gt_vec_length(offset_on_ground(mover, points[index]));
            double moving =
                gt_vec_length(gt_mover_to_world(mover, steered.state->steering.velocity));
            speed = gt_min(speed, left / (2 * lag));
            if (left < gt_max(moving * lag, arrival)) index = count;
        }
        if (index < count)
            velocity =
                gt_vec_scale(gt_vec_unit(offset), speed_to_curve_to(&steered, offset, speed));
    }
    GT_TRY(gait_character_steer(character, velocity, NULL, error));
    if (index == count && *next < count)
        steered.state->stop_distance = gt_vec_length(offset_on_ground(mover, points[count - 1])) /
                                       fabs(gt_mover_factor(mover));
    *next = index;
    return GAIT_OK;
}

gait_status gait_character_jump(gait_character *character, double height, gait_error *error) {
    steered_character steered;
    GT_TRY(find_steered(character, &steered, error));
    GT_TRY(gt_check_within(height, 0, LARGEST_ORDER * world_height(&steered), "the height", error));
    const gait_controller *controller = steered.controller;
    if (steered.state->air != GT_AIR_NONE) return GAIT_OK;
    double heights = height / world_height(&steered);
    steered.state->launch_speed =
        sqrt(2 * controller->options.gravity * heights) * controller->skeleton->height;
    return GAIT_OK;
}

gait_status gait_character_set_style(gait_character *character, gait_style style,
                                     gait_error *error) {
    steered_character steered;
    GT_TRY(find_steered(character, &steered, error));
    if ((unsigned)style > GAIT_STYLE_MATCHING)
        return GT_BAD_ARGUMENT(error, "%d is not a style", (int)style);
    steered.state->style =
        (int)(style == GAIT_STYLE_AUTO ? steered.controller->automatic_style : style);
    return GAIT_OK;
}

gait_status gait_character_lock_feet(gait_character *character, bool lock, gait_error *error) {
    steered_character steered;
    GT_TRY(find_steered(character, &steered, error));
    steered.state->locks_feet = lock;
    return GAIT_OK;
}

void gait_locomotion_init(gait_locomotion *locomotion, size_t size) {
    gt_sized_init(locomotion, size, &(gait_locomotion){.role = GAIT_ROLE_NONE}, sizeof *locomotion);
}

gait_status gait_character_locomotion(const gait_character *character, gait_locomotion *locomotion,
                                      gait_error *error) {
    steered_character steered;
    GT_TRY(find_steered(character, &steered, error));
    if (!locomotion) return GT_BAD_ARGUMENT(error, "no output pointer for the locomotion");
    const gait_controller *controller = steered.controller;
    const gt_locomotion_state *state = steered.state;
    const gt_fading_track *track = &state->tracks[state->track_count - 1];
    while (track > state->tracks && track->fade < 0.5)
        track--;
    double time;
    const gait_part *part = track->source == GAIT_NONE
                                ? gt_cycle_blend_main(controller, &state->blend, &time)->part
                                : controller->source_parts[track->source];
    gait_locomotion ours = {.size = sizeof ours,
                            .clip = part->clip,
                            .velocity = gt_mover_to_world(steered.mover, state->steering.velocity),
                            .facing =
                                gt_vec_unit(gt_mover_to_world(steered.mover, controller->ahead)),
                            .role = part->role,
                            .style = (gait_style)state->style,
                            .airborne = state->air != GT_AIR_NONE,
                            .blocked = gt_locomotion_is_blocked(state)};
    gt_sized_write(locomotion, &ours, sizeof ours);
    return GAIT_OK;
}
