/* Adds a player to a graph with its options, and changes those options on a character. */
#include "core/sized.h"
#include "graph/sync.h"
#include "graph/windows.h"

enum { MAX_PLAYER_MARKERS = 1 << 16 };

GT_NO_TAIL_PADDING(gait_play_options, marker_count);

static const gait_play_options PLAY_DEFAULTS = {
    .from = -INFINITY, .to = INFINITY, .speed = 1, .sync = GAIT_NONE};

void gait_play_options_init(gait_play_options *options, size_t size) {
    gt_sized_init(options, size, &PLAY_DEFAULTS, sizeof PLAY_DEFAULTS);
}

static gait_status check_axis_mode(gait_axis_mode mode, gait_error *error) {
    if ((unsigned)mode <= GAIT_AXIS_FORWARD) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not an axis mode", (int)mode);
}

static gait_status check_play_options(const gait_play_options *options, gait_error *error) {
    if (!(options->from <= options->to))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%g to %g s is not a range", options->from,
                       options->to);
    GT_TRY(gt_check_control(options->start, -GT_MAX_CONTROL, "the start", error));
    GT_TRY(gt_check_control(options->speed, -GT_MAX_CONTROL, "the speed", error));
    for (int axis = 0; axis < GT_AXES; axis++)
        GT_TRY(check_axis_mode(options->axes[axis], error));
    if ((unsigned)options->wrap > GAIT_WRAP_PING_PONG)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not a wrap", (int)options->wrap);
    if ((unsigned)options->marker_count > MAX_PLAYER_MARKERS ||
        (options->marker_count > 0 && !options->markers))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a player takes an array of up to %d markers",
                       MAX_PLAYER_MARKERS);
    return GAIT_OK;
}

gait_status gait_graph_add_player(gait_graph *graph, const gait_clip *clip,
                                  const gait_play_options *options, int *node, gait_error *error) {
    gait_play_options chosen = PLAY_DEFAULTS;
    GT_TRY(gt_sized_read(&chosen, sizeof chosen, options, "gait_play_options", error));
    GT_TRY(check_play_options(&chosen, error));
    if (!clip && !chosen.motion)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a player needs a clip or a motion");
    gt_node *made;
    GT_TRY(gt_node_make(graph, &gt_player_kind, sizeof(gt_player), &made, error));
    gt_player *player = (gt_player *)made;

    double first = clip ? clip->from : gait_motion_from(chosen.motion);
    double last = clip ? clip->to : gait_motion_to(chosen.motion);
    gt_timeline timeline = {gt_clamp(chosen.from, first, last), gt_clamp(chosen.to, first, last),
                            chosen.wrap};
    GT_TRY(gt_cues_make(&graph->arena, clip, timeline, chosen.markers, chosen.marker_count,
                        &player->cues, error));
    GT_TRY(gt_windows_register(graph, made, &player->cues, error));
    GT_TRY(gt_sync_join(graph, chosen.sync, player, error));
    double start = chosen.speed < 0 ? timeline.to - chosen.start : timeline.from + chosen.start;
    player->start = gt_cues_fold(&player->cues, start).time;
    player->motion = clip ? NULL : chosen.motion;
    player->speed = chosen.speed;
    player->pace = fabs(chosen.speed) * GT_MAX_CONTROL >= 1 ? 1 / chosen.speed : 1;
    for (int axis = 0; axis < GT_AXES; axis++)
        player->axes[axis] = (uint8_t)chosen.axes[axis];
    player->zero_root_rotation = chosen.zero_root_rotation != 0;
    made->state_size = sizeof(gt_player_state);
    made->plays_additive = clip && clip->additive;
    made->plays_plain = clip && !clip->additive;
    return gt_graph_add(graph, made, clip ? clip->skeleton : NULL, node, error);
}

static gait_status find_player_state(gait_character *character, int player, gt_player_state **state,
                                     gait_error *error) {
    gt_node *node;
    GT_TRY(gt_character_find(character, player, &gt_player_kind, &node, error));
    *state = gt_state_of(character, node);
    return GAIT_OK;
}

gait_status gait_character_set_speed(gait_character *character, int player, double speed,
                                     gait_error *error) {
    gt_player_state *state;
    GT_TRY(find_player_state(character, player, &state, error));
    GT_TRY(gt_check_control(speed, -GT_MAX_CONTROL, "the speed", error));
    state->speed = speed;
    character->state->steered = true;
    return GAIT_OK;
}

gait_status gait_character_set_axis(gait_character *character, int player, gait_axis axis,
                                    gait_axis_mode mode, gait_error *error) {
    gt_player_state *state;
    GT_TRY(find_player_state(character, player, &state, error));
    GT_TRY(check_axis_mode(mode, error));
    if ((unsigned)axis >= GT_AXES)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not an axis", (int)axis);
    state->axes[axis] = (uint8_t)mode;
    character->state->steered = true;
    return GAIT_OK;
}

gait_status gait_character_zero_root_rotation(gait_character *character, int player, bool zero,
                                              gait_error *error) {
    gt_player_state *state;
    GT_TRY(find_player_state(character, player, &state, error));
    state->zero_root_rotation = zero;
    character->state->steered = true;
    return GAIT_OK;
}
