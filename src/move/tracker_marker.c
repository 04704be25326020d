/* Keeping an action's marker and distance up to date. A marker ahead is predicted anew in every
 * update. One that is behind stays put, and the way since then adds up. */
#include "move/tracker.h"

static void aim_at(gait_situation *now, const gt_sight *sight, gt_goal goal) {
    gait_forecast ahead = {sight->moving.body.position, INFINITY, INFINITY};
    (void)gt_predict(&sight->moving, goal, &ahead);
    now->marker = ahead.position;
    now->distance = ahead.distance;
    now->seconds = ahead.seconds;
}

/* The actor has turned back, and is `beyond` the marker. If the marker is further from it than its
 * last two steps were long, a wall or a ceiling came first, and the marker is here instead. */
static void pass(gt_tracked *state, const gt_sight *sight, double beyond, double moved) {
    gait_situation *now = &state->now;
    if (now->began || beyond > gt_max(moved, state->stride)) {
        now->marker = sight->moving.body.position;
        beyond = 0;
    }
    now->distance = 0 - beyond;
    now->seconds = 0;
    state->passed = true;
}

static void follow_start(gt_tracked *state, const gt_sight *sight, double moved) {
    gait_situation *now = &state->now;
    state->passed = true;
    if (!now->began) {
        now->distance -= moved;
    } else if (state->was_still || !sight->steered) {
        now->marker = state->position;
        now->distance = 0 - moved;
    } else {
        aim_at(now, sight, GT_GOAL_START);
        now->seconds = 0;
    }
}

static void follow_stop(gait_situation *now, const gt_sight *sight) {
    aim_at(now, sight, GT_GOAL_STOP);
    now->arrived = sight->still;
    if (now->arrived) now->distance = now->seconds = 0;
}

static void follow_plant(gt_tracked *state, const gt_sight *sight, double moved) {
    gait_situation *now = &state->now;
    gt_vec off = gt_vec_sub(sight->moving.body.position, now->marker);
    if (state->passed)
        now->distance -= moved;
    else if (gt_vec_dot(sight->heading, sight->input) < 0)
        aim_at(now, sight, GT_GOAL_PLANT);
    else
        pass(state, sight, gt_vec_length(gt_level(&sight->moving.model, off)), moved);
}

static void follow_jump(gt_tracked *state, const gt_sight *sight, double moved) {
    gait_situation *now = &state->now;
    const gait_body *body = &sight->moving.body;
    gt_vec up = sight->moving.model.up;
    if (state->passed)
        now->distance -= moved;
    else if (gt_vec_dot(body->velocity, up) > 0 && !body->grounded)
        aim_at(now, sight, GT_GOAL_APEX);
    else
        pass(state, sight, fabs(gt_vec_dot(gt_vec_sub(now->marker, body->position), up)), moved);
    gait_forecast landing = {body->position, 0, body->grounded ? 0 : INFINITY};
    if (!body->grounded) (void)gt_predict(&sight->moving, GT_GOAL_LANDING, &landing);
    now->landing = landing.position;
    now->landing_seconds = landing.seconds;
    now->arrived = body->grounded;
}

static void follow_turn(gait_tracker *tracker, const gt_sight *sight, double turned) {
    gt_tracked *state = &tracker->state;
    gait_situation *now = &state->now;
    now->marker = sight->moving.body.position;
    if (state->passed) {
        now->distance = 0 - now->covered;
        now->arrived = turned <= GT_TURNING && now->covered > GT_TURNING;
        return;
    }
    gt_vec goal = now->action == GAIT_ACTION_PIVOT ? sight->input : sight->aim;
    if (!state->manual && gt_vec_length(goal) > 0) now->direction = goal;
    double left = gt_sight_angle(sight, sight->facing, now->direction);
    bool overshot = !now->began && left * now->angle < 0 && fabs(left) <= turned;
    now->arrived = overshot || fabs(left) <= tracker->options.faced_angle;
    now->distance = now->arrived ? 0 : fabs(left);
}

void gt_tracker_follow(gait_tracker *tracker, const gt_sight *sight) {
    gt_tracked *state = &tracker->state;
    gait_situation *now = &state->now;
    if (now->action == GAIT_ACTION_NONE) return;
    const gait_movement *model = &sight->moving.model;
    gt_vec step = gt_vec_sub(sight->moving.body.position, state->position);
    bool turns = now->action == GAIT_ACTION_PIVOT || now->action == GAIT_ACTION_TURN;
    double moved = turns ? fabs(gt_sight_angle(sight, state->facing, sight->facing))
                   : now->action == GAIT_ACTION_JUMP ? fabs(gt_vec_dot(step, model->up))
                                                     : gt_vec_length(gt_level(model, step));
    now->covered += moved;
    if (!turns) now->direction = sight->input;
    if (turns) follow_turn(tracker, sight, moved);
    if (now->action == GAIT_ACTION_START) follow_start(state, sight, moved);
    if (now->action == GAIT_ACTION_STOP) follow_stop(now, sight);
    if (now->action == GAIT_ACTION_PLANT) follow_plant(state, sight, moved);
    if (now->action == GAIT_ACTION_JUMP) follow_jump(state, sight, moved);
    now->angle = gt_sight_angle(sight, sight->facing, now->direction);
    state->stride = moved;
}
