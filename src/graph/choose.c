/* Runs the graph for one substep: the tree chooses the steps of the mix, and then the active
 * players advance. */
#include "graph/instance.h"
#include "graph/sync.h"
#include "graph/workspace.h"

#include <string.h>

gait_status gt_character_find(const gait_character *character, int id, const gt_kind *kind,
                              gt_node **node, gait_error *error) {
    if (!character) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no character");
    return gt_graph_find(character->graph, id, kind, node, error);
}

/* Like gt_step_of, but written in place, since building a step and copying it takes several times
 * as long. */
gt_step *gt_tick_step(gt_tick *tick, const gait_clip *clip, const gt_inheritance *inherited) {
    gait_mix *mix = &tick->character->mix;
    gt_step *step = &mix->steps[mix->count++];
    step->clip = clip;
    step->pose = NULL;
    step->motion = NULL;
    step->timeline = (gt_timeline){clip ? clip->from : 0, clip ? clip->to : 0, GAIT_WRAP_LOOP};
    step->time_before = step->timeline.from;
    step->time = step->time_before;
    step->fade_start = 0;
    step->fade_end = 1;
    step->nested = 0;
    memset(step->axes, GAIT_AXIS_EXTRACTED, sizeof step->axes);
    step->zero_root_rotation = false;
    step->weight_before = inherited->before;
    step->weight = inherited->after;
    step->root_weight = inherited->root_weight;
    step->mask = inherited->mask;
    step->join = inherited->join;
    return step;
}

gt_step *gt_tick_play(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited,
                      const gt_cues *cues, gt_playhead *playhead, double seconds) {
    gt_step *step = gt_tick_step(tick, cues->clip, inherited);
    step->timeline = cues->timeline;
    gt_span_play(gt_span_open(tick, node, cues, playhead, inherited->influence), step, playhead,
                 seconds);
    return step;
}

/* Reorders the active players so that each sync group's are adjacent. */
static void gather_sync_groups(gt_active_player *active_players, int count) {
    for (int next = 1; next < count; next++) {
        const gt_node *group = active_players[next - 1].player->group;
        for (int i = next + 1; group && active_players[next].player->group != group && i < count;
             i++) {
            if (active_players[i].player->group != group) continue;
            gt_active_player other = active_players[next];
            active_players[next] = active_players[i];
            active_players[i] = other;
        }
    }
}

static void advance_active_player(gt_tick *tick, const gt_active_player *active,
                                  gt_playhead *playhead) {
    const gt_player *player = active->player;
    gt_span *span = gt_span_open(tick, &player->node, &player->cues, playhead, active->influence);
    gt_span_play(span, active->step, playhead, tick->dt * active->speed);
}

void gt_graph_choose(gait_character *character, double dt, double start) {
    static const gt_inheritance whole = {
        .before = 1, .after = 1, .root_weight = 1, .influence = 1, .rate = 1};
    const gait_graph *graph = character->graph;
    gt_tick tick = {character, dt, start};
    character->substep_seconds = fabs(dt);
    character->mix.count = 0;
    character->active_count = 0;
    graph->root->kind->choose(&tick, graph->root, &whole);
    gather_sync_groups(character->active_players, character->active_count);
    gt_active_player *end = character->active_players + character->active_count;
    for (gt_active_player *active = character->active_players; active < end; active++) {
        if (active->synced)
            active += gt_sync_advance(&tick, active, end) - 1;
        else
            advance_active_player(&tick, active, active->playhead);
    }
    gt_mix_find_shape(&character->mix, &character->mix.shape);
    character->settled = graph->steady && !character->state->steered;
    character->repeated = false;
}

void gt_graph_choose_in_place(gait_character *character) {
    character->span_count = 0;
    gt_workspace_use_full(character);
    gt_graph_choose(character, 0, 0);
    character->span_count = 0;
    character->polling = false;
    character->mode_unpolled = false;
    character->mode_change_count = 0;
    character->windows_unpolled = false;
    character->skipped_plants = 0;
    character->dt = 0;
    character->delta = GT_DELTA_ZERO;
}

void gt_graph_repeat_choice(gait_character *character, double dt) {
    character->substep_seconds = fabs(dt);
    character->repeated = true;
    gt_active_player *end = character->active_players + character->active_count;
    for (gt_active_player *active = character->active_players; active < end; active++) {
        if (active->synced) {
            active += gt_sync_advance(&(gt_tick){character, dt, 0}, active, end) - 1;
            continue;
        }
        gt_playhead *playhead = active->playhead;
        double seconds = dt * active->speed;
        double time = playhead->at + seconds;
        active->was_fresh = false;
        if (GT_RARELY(playhead->fresh)) {
            active->was_fresh = true;
            playhead->fresh = seconds == 0;
        }
        active->step->time_before = playhead->at;
        active->step->time = time;
        playhead->at = gt_cues_fold(&active->player->cues, time).time;
    }
}

/* Replays the active players on copies of their playheads, to record the spans that the fast path
 * skipped. */
void gt_graph_note_spans(gait_character *character) {
    gt_tick tick = {character, character->dt, 0};
    for (int i = 0; character->repeated && i < character->active_count; i++) {
        const gt_active_player *active = &character->active_players[i];
        gt_playhead playhead = {.at = active->step->time_before, .fresh = active->was_fresh};
        if (!active->synced) advance_active_player(&tick, active, &playhead);
    }
    character->repeated = false;
}
