#include "graph/matcher.h"

#include "graph/fingerprint.h"

#include <string.h>

gait_status gt_matcher_make(gait_graph *graph, const gt_kind *kind, size_t size, size_t state_size,
                            const gait_database *database, gt_matcher **matcher,
                            gait_error *error) {
    if (!database || database->plan)
        return GT_BAD_ARGUMENT(error, "a matcher needs a finished database");
    const gt_tables *t = &database->tables;
    gt_node *node;
    GT_TRY(gt_node_make(graph, kind, size, &node, error));
    gt_cues *cues = GT_ARENA_NEW(&graph->arena, gt_cues, t->take_count);
    if (!cues) return GT_NO_MEMORY(error);
    for (int take = 0; take < t->take_count; take++) {
        gt_step step = gt_part_step(database, &(gt_part){.take = take}, 0, 0);
        GT_TRY(gt_cues_make(&graph->arena, step.clip, step.timeline, NULL, 0, &cues[take], error));
    }
    for (int i = 0; i < t->source_count; i++)
        node->step_count =
            gt_imax(node->step_count, t->sources[i].part_count + (t->sources[i].part_count > 1));
    gt_matcher *made = *matcher = (gt_matcher *)node;
    made->database = database, made->cues = cues;
    gt_reserve(&node->state_size, state_size);
    made->places_at = gt_reserve(&node->state_size, (size_t)t->feature_count * sizeof(gt_vec));
    made->given_at = gt_reserve(&node->state_size, (size_t)t->column_count * sizeof(float));
    made->query_at = gt_reserve(&node->state_size, (size_t)t->column_count * sizeof(float));
    node->plays_plain = true;
    return GAIT_OK;
}

gait_status gt_matcher_find(const gait_character *character, int node, const gt_matcher **matcher,
                            gt_matcher_state **state, gait_error *error) {
    gt_node *found;
    GT_TRY(gt_character_find(character, node, NULL, &found, error));
    if (found->kind->enter != gt_matcher_enter)
        return GT_NODE_FAIL(error, found, GAIT_ERROR_ARGUMENT, "it plays no database");
    *matcher = (const gt_matcher *)found;
    *state = gt_state_of(character, found);
    return GAIT_OK;
}

void gt_matcher_fingerprint(const gt_matcher *matcher, uint64_t *hash) {
    gt_hash_database(hash, matcher->database);
    for (int take = 0; take < matcher->database->tables.take_count; take++)
        gt_hash_cues(hash, &matcher->cues[take]);
}

static bool memory_is_valid(const gt_matcher *matcher, const char *bytes) {
    const gt_tables *t = &matcher->database->tables;
    for (int i = 0; i < t->feature_count; i++) {
        gt_vec position;
        memcpy(&position, bytes + matcher->places_at + (size_t)i * sizeof position,
               sizeof position);
        if (!gt_vec_is_moderate(position)) return false;
    }
    return gt_floats_within(bytes + matcher->given_at, (size_t)t->column_count, GT_FARTHEST) &&
           gt_floats_are_moderate(bytes + matcher->query_at, (size_t)t->column_count);
}

bool gt_matcher_is_valid(const gt_matcher *matcher, const char *bytes, double max_rate) {
    const gt_tables *t = &matcher->database->tables;
    gt_matcher_state state;
    memcpy(&state, bytes, sizeof state);
    if (!gt_is_flag(&state.forced) || !gt_is_flag(&state.entered) ||
        !gt_is_flag(&state.has_snapshot))
        return false;
    /* With no source it must search before it plays, which it does on entry. */
    bool playable = state.source == GAIT_NONE
                        ? state.entered && state.time == 0
                        : gt_is_index(state.source, t->source_count) &&
                              gt_in_range(state.time, 0, t->sources[state.source].duration);
    return playable && gt_in_range(state.rate, 0, max_rate) &&
           gt_is_duration(state.snapshot_clock) && isfinite(state.cost) &&
           (t->feature_count == GT_MAX_FEATURES || state.given >> t->feature_count == 0) &&
           (state.winner == GAIT_NONE || gt_is_index(state.winner, t->row_count)) &&
           gt_database_partition(matcher->database, state.traits) &&
           memory_is_valid(matcher, bytes);
}

void gt_matcher_init(gait_character *character, const gt_node *node) {
    const gait_database *database = ((const gt_matcher *)node)->database;
    gt_matcher_state *state = gt_state_of(character, node);
    state->source = state->winner = GAIT_NONE;
    state->rate = 1;
    state->entered = true;
    state->traits = gt_database_partition(database, 0) ? 0 : database->partitions[0].traits;
}

void gt_matcher_enter(gait_character *character, const gt_node *node) {
    ((gt_matcher_state *)gt_state_of(character, node))->entered = true;
}

uint64_t gt_matcher_overlay(const gait_character *character, const gt_matcher *matcher,
                            float *query) {
    gt_matcher_state *state = gt_state_of(character, &matcher->node);
    const gt_tables *t = &matcher->database->tables;
    const float *given = gt_matcher_memory_of(matcher, state).given;
    bool shown = state->has_snapshot && state->snapshot_clock == character->state->clock;
    uint64_t known = state->given;
    for (int i = 0; i < t->feature_count; i++) {
        const gt_feature *feature = &t->features[i];
        if (shown && gt_is_bone(feature->kind)) known |= (uint64_t)1 << i;
        if (known >> i & 1)
            memcpy(query + feature->first, given + feature->first,
                   (size_t)feature->count * sizeof *query);
    }
    return known;
}

void gt_matcher_jump(const gt_matcher *matcher, gt_matcher_state *state, int row) {
    const gt_tables *t = &matcher->database->tables;
    const gt_row_source *source = gt_source_of(t, row);
    state->source = (int)(source - t->sources);
    state->time = gt_row_time(source, row);
    state->jumps += !state->entered;
}

void gt_matcher_play(gt_tick *tick, const gt_matcher *matcher, const gt_inheritance *share,
                     double seconds) {
    gt_matcher_state *state = gt_state_of(tick->character, &matcher->node);
    const gt_row_source *source = gt_matcher_source(matcher, state);
    /* A layer must be one step, so there a blend is nested. */
    bool nests = source->part_count > 1 && share->join != GAIT_JOIN_BLEND;
    if (nests) gt_tick_step(tick, NULL, share)->nested = source->part_count;
    for (const gt_part *part = source->parts; part < source->parts + source->part_count; part++) {
        gt_inheritance own =
            nests ? (gt_inheritance){.before = 1, .after = 1, .root_weight = 1} : *share;
        own.before *= part->weight, own.after *= part->weight;
        own.influence = share->influence * part->weight;
        gt_step model = gt_part_step(matcher->database, part, state->time, state->time);
        const gt_cues *cues = &matcher->cues[part->take];
        gt_playhead playhead = {.at = gt_cues_fold(cues, model.time).time};
        gt_step *step =
            gt_tick_play(tick, &matcher->node, &own, cues, &playhead, seconds * part->pace);
        memcpy(step->axes, model.axes, sizeof step->axes);
    }
    state->time = gt_source_fold(source, state->time + seconds);
    if (tick->dt != 0) state->entered = false;
}
