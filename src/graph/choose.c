/* One piece of a tick: the tree chooses its steps, and then the players' times move on. */
#include "graph/spans.h"
#include "graph/sync.h"

#include <string.h>

gait_status gt_character_find(const gait_character *character, int id, const gt_kind *kind,
                              gt_node **node, gait_error *error) {
    if (!character) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no character");
    return gt_graph_find(character->graph, id, kind, node, error);
}

/* As gt_step_of, but in place: building a step and copying it takes several times as long. */
gt_step *gt_tick_step(gt_tick *tick, const gait_clip *clip, const gt_inheritance *share) {
    gait_mix *mix = &tick->character->mix;
    gt_step *step = &mix->steps[mix->count++];
    step->clip = clip, step->pose = NULL, step->motion = NULL;
    step->timeline = (gt_timeline){clip ? clip->from : 0, clip ? clip->to : 0, GAIT_WRAP_LOOP};
    step->time = step->time_before = step->timeline.from;
    step->fade_start = 0, step->fade_end = 1;
    step->nested = 0;
    memset(step->axes, GAIT_AXIS_EXTRACTED, sizeof step->axes);
    step->zero_root_rotation = false;
    step->weight_before = share->before;
    step->weight = share->after;
    step->root_weight = share->root_weight;
    step->mask = share->mask;
    step->join = share->join;
    return step;
}

gt_step *gt_tick_play(gt_tick *tick, const gt_node *node, const gt_inheritance *share,
                      const gt_cues *cues, gt_playhead *playhead, double seconds) {
    gt_step *step = gt_tick_step(tick, cues->clip, share);
    step->timeline = cues->timeline;
    gt_span_play(gt_span_open(tick, node, cues, playhead, share->influence), step, playhead,
                 seconds);
    return step;
}

/* Puts the voices of each sync group side by side. */
static void gather_groups(gt_voice *voices, int count) {
    for (int next = 1; next < count; next++) {
        const gt_node *group = voices[next - 1].player->group;
        for (int i = next + 1; group && voices[next].player->group != group && i < count; i++) {
            if (voices[i].player->group != group) continue;
            gt_voice other = voices[next];
            voices[next] = voices[i];
            voices[i] = other;
        }
    }
}

static void play_voice(gt_tick *tick, const gt_voice *voice, gt_playhead *playhead) {
    const gt_player *player = voice->player;
    gt_span *span = gt_span_open(tick, &player->node, &player->cues, playhead, voice->influence);
    gt_span_play(span, voice->step, playhead, tick->dt * voice->speed);
}

void gt_graph_choose(gait_character *character, double dt, double start) {
    static const gt_inheritance whole = {
        .before = 1, .after = 1, .root_weight = 1, .influence = 1, .rate = 1};
    const gait_graph *graph = character->graph;
    gt_tick tick = {character, dt, start};
    character->piece_seconds = fabs(dt);
    character->mix.count = character->voice_count = 0;
    graph->root->kind->choose(&tick, graph->root, &whole);
    gather_groups(character->voices, character->voice_count);
    gt_voice *end = character->voices + character->voice_count;
    for (gt_voice *voice = character->voices; voice < end; voice++) {
        if (voice->synced)
            voice += gt_sync_advance(&tick, voice, end) - 1;
        else
            play_voice(&tick, voice, voice->playhead);
    }
    character->settled = graph->steady && !character->state->steered;
    character->coasted = false;
}

void gt_graph_coast(gait_character *character, double dt) {
    character->piece_seconds = fabs(dt);
    character->coasted = true;
    gt_voice *end = character->voices + character->voice_count;
    for (gt_voice *voice = character->voices; voice < end; voice++) {
        if (voice->synced) {
            voice += gt_sync_advance(&(gt_tick){character, dt, 0}, voice, end) - 1;
            continue;
        }
        gt_playhead *playhead = voice->playhead;
        double seconds = dt * voice->speed, before = playhead->at;
        voice->was_fresh = playhead->fresh;
        if (voice->was_fresh && seconds != 0) playhead->fresh = 0;
        voice->step->time_before = before;
        voice->step->time = before + seconds;
        playhead->at = gt_cues_fold(&voice->player->cues, before + seconds).time;
    }
}

/* Plays the voices again, from copies of their playheads. */
void gt_graph_note_spans(gait_character *character) {
    gt_tick tick = {character, character->dt, 0};
    for (int i = 0; character->coasted && i < character->voice_count; i++) {
        const gt_voice *voice = &character->voices[i];
        gt_playhead playhead = {.at = voice->step->time_before, .fresh = voice->was_fresh};
        if (!voice->synced) play_voice(&tick, voice, &playhead);
    }
    character->coasted = false;
}
