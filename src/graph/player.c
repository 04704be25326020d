/* The player node: one clip, by its own time or in step with a sync group. player_options.c adds
 * one to a graph. */
#include "graph/blend.h"
#include "graph/fingerprint.h"
#include "graph/sync.h"

#include <string.h>

enum { VELOCITY_SAMPLES = 256 };

static void player_init(gait_character *character, const gt_node *node) {
    const gt_player *player = (const gt_player *)node;
    gt_player_state *state = gt_state_of(character, node);
    state->speed = player->speed;
    memcpy(state->axes, player->axes, sizeof state->axes);
    state->zero_root_rotation = player->zero_root_rotation;
}

/* A synced loop joins its group at the current phase. A clip that plays once restarts the group. */
static void player_enter(gait_character *character, const gt_node *node) {
    const gt_player *player = (const gt_player *)node;
    gt_player_state *state = gt_state_of(character, node);
    state->playhead = (gt_playhead){.at = player->start, .fresh = 1};
    if (player->group && player->cues.timeline.wrap == GAIT_WRAP_ONCE)
        gt_sync_seek(character, player, player->start);
}

static double player_playhead(const gait_character *character, const gt_player *player) {
    if (player->group) return gt_sync_playhead(character, player);
    return ((const gt_player_state *)gt_state_of(character, &player->node))->playhead.at;
}

static double player_remaining(const gait_character *character, const gt_node *node) {
    const gt_player *player = (const gt_player *)node;
    const gt_timeline *timeline = &player->cues.timeline;
    double speed = ((const gt_player_state *)gt_state_of(character, node))->speed;
    if (timeline->wrap != GAIT_WRAP_ONCE || speed == 0) return INFINITY;
    return ((speed > 0 ? timeline->to : timeline->from) - player_playhead(character, player)) /
           speed;
}

static double player_time(const gait_character *character, const gt_node *node) {
    const gt_player *player = (const gt_player *)node;
    return gt_timeline_fold(&player->cues.timeline, player_playhead(character, player)).time;
}

static void player_seek(gait_character *character, const gt_node *node, double time) {
    const gt_player *player = (const gt_player *)node;
    gt_player_state *state = gt_state_of(character, node);
    state->playhead = gt_playhead_at(&player->cues, time);
    if (player->group) gt_sync_seek(character, player, state->playhead.at);
}

/* What gameplay has changed carries over. What it has not follows the new graph's options. */
static void player_take_over(gait_character *character, const gt_node *node,
                             const gait_character *from, const gt_node *old) {
    const gt_player *player = (const gt_player *)node;
    const gt_player *former = (const gt_player *)old;
    const gt_player_state *before = gt_state_of(from, old);
    gt_player_state *state = gt_state_of(character, node);
    if (before->speed != former->speed) state->speed = before->speed;
    for (int axis = 0; axis < GT_AXES; axis++)
        if (before->axes[axis] != former->axes[axis]) state->axes[axis] = before->axes[axis];
    if (before->zero_root_rotation != former->zero_root_rotation)
        state->zero_root_rotation = before->zero_root_rotation;
    double playhead = gt_cues_fold(&player->cues, player_playhead(from, former)).time;
    state->playhead = (gt_playhead){.at = playhead, .fresh = before->playhead.fresh};
    /* A group has its old phase already, which is right unless its beats have changed. */
    if (player->group && gt_node_is_current(from, old) &&
        player_playhead(character, player) != playhead)
        gt_sync_seek(character, player, playhead);
}

static void player_choose(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited) {
    const gt_player *player = (const gt_player *)node;
    gt_player_state *state = gt_state_of(tick->character, node);
    gt_step *step = gt_tick_step(tick, player->cues.clip, inherited);
    tick->character->active_players[tick->character->active_count++] =
        (gt_active_player){player,
                           step,
                           &state->playhead,
                           inherited->influence,
                           state->speed * inherited->rate,
                           player->group != NULL,
                           false};
    step->timeline = player->cues.timeline;
    step->motion = player->motion;
    memcpy(step->axes, state->axes, sizeof step->axes);
    step->zero_root_rotation = state->zero_root_rotation != 0;
}

static void player_fingerprint(const gt_node *node, uint64_t *hash) {
    const gt_player *player = (const gt_player *)node;
    gt_hash_cues(hash, &player->cues);
    if (player->motion) gt_hash_motion(hash, player->motion);
    gt_hash_bytes(hash, player->axes, sizeof player->axes);
    GT_HASH_NUMBERS(hash, player->start, player->speed, player->zero_root_rotation,
                    player->group ? player->group->id : GAIT_NONE);
}

static bool player_state_is_valid(const gt_node *node, const char *bytes) {
    const gt_player *player = (const gt_player *)node;
    gt_player_state state;
    memcpy(&state, bytes, sizeof state);
    for (int axis = 0; axis < GT_AXES; axis++)
        if (state.axes[axis] > GAIT_AXIS_FORWARD) return false;
    /* A synced playhead is set from the group's phase, which rounding may put just past an end. */
    if (player->group && gt_is_moderate(state.playhead.at)) state.playhead.at = player->start;
    return gt_playhead_is_valid(&player->cues, &state.playhead) &&
           fabs(state.speed) <= GT_MAX_CONTROL && state.zero_root_rotation <= 1;
}

const gt_kind gt_player_kind = {.name = "player",
                                .steady = true,
                                .fingerprint = player_fingerprint,
                                .state_is_valid = player_state_is_valid,
                                .init = player_init,
                                .enter = player_enter,
                                .take_over = player_take_over,
                                .remaining = player_remaining,
                                .time = player_time,
                                .seek = player_seek,
                                .choose = player_choose};

gt_step gt_player_step(const gt_player *player) {
    gt_step step = gt_step_of(player->cues.clip);
    step.motion = player->motion;
    step.timeline = player->cues.timeline;
    memcpy(step.axes, player->axes, sizeof step.axes);
    return step;
}

gt_vec gt_player_velocity(const gt_player *player) {
    gt_step step = gt_player_step(player);
    double from = step.timeline.from;
    double to = step.timeline.to;
    gt_vec sum = {0, 0, 0};
    for (int i = 0; i < VELOCITY_SAMPLES; i++) {
        gait_delta part = gt_step_delta(&step, gt_lerp(from, to, (double)i / VELOCITY_SAMPLES),
                                        gt_lerp(from, to, (i + 1.0) / VELOCITY_SAMPLES));
        sum = gt_vec_add(sum, gt_vec_rotate_yaw(gt_delta_offset(part), gt_sin_cos(-part.yaw / 2)));
    }
    return gt_vec_scale(sum, to > from ? player->speed / (to - from) : 0);
}
