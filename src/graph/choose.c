/* One piece of a tick: the tree chooses its steps. */
#include "graph/sync.h"

gait_status gt_character_find(const gait_character *character, int id, const gt_kind *kind,
                              gt_node **node, gait_error *error) {
    if (!character) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no character");
    return gt_graph_find(character->graph, id, kind, node, error);
}

/* The span of an earlier piece that this stretch goes on from, or NULL. */
static gt_span *span_before(const gt_tick *tick, const gt_node *node, const gt_cues *cues) {
    gait_character *character = tick->character;
    for (int i = 0; i < character->span_count; i++)
        if (character->spans[i].node == node->id && character->spans[i].cues == cues)
            return &character->spans[i];
    return NULL;
}

void gt_tick_span(gt_tick *tick, const gt_node *node, const gt_cues *cues, gt_stretch stretch,
                  double influence) {
    gait_character *character = tick->character;
    gt_span *span = tick->start > 0 ? span_before(tick, node, cues) : NULL;
    if (span) {
        span->stretch.after = stretch.after;
        span->stretch.laps += stretch.laps;
        span->stretch.travel += stretch.travel;
        if (span->stretch.direction == 0) span->stretch.direction = stretch.direction;
    } else {
        if (character->span_count == character->mix.capacity) return;
        span = &character->spans[character->span_count++];
        span->cues = cues;
        span->stretch = stretch;
        span->start = (float)tick->start;
        span->node = node->id;
    }
    span->end = (float)(tick->start + fabs(tick->dt));
    span->influence = (float)influence;
}

gt_step *gt_tick_play(gt_tick *tick, const gt_node *node, const gt_share *share,
                      const gt_cues *cues, gt_playhead *playhead, double seconds) {
    gt_step *step = gt_tick_step(tick, cues->clip, share);
    step->timeline = cues->timeline;
    step->time_before = playhead->at;
    step->time = playhead->at + seconds;
    gt_moment after = gt_cues_fold(cues, step->time);
    gt_stretch stretch = {playhead->at,
                          after.time,
                          after.lap,
                          seconds,
                          (int8_t)((seconds > 0) - (seconds < 0)),
                          playhead->fresh != 0};
    gt_tick_span(tick, node, cues, stretch, share->influence);
    playhead->at = after.time;
    if (seconds != 0) playhead->fresh = 0;
    return step;
}

void gt_graph_choose(gait_character *character, double dt, double start) {
    static const gt_share whole = {
        .before = 1, .after = 1, .root_weight = 1, .influence = 1, .rate = 1};
    gt_follower followers[GT_MAX_FOLLOWERS];
    gt_tick tick = {character, dt, start, followers, 0};
    const gt_node *root = character->graph->root;
    character->mix.count = 0;
    character->piece_seconds = fabs(dt);
    root->kind->choose(&tick, root, &whole);
    if (tick.follower_count > 0) gt_sync_advance(&tick);
}
