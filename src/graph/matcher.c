/* The state, playback, inputs and queries that the matching and picker nodes have in common. */
#include "graph/matcher.h"
#include "core/sized.h"
#include "graph/fingerprint.h"
#include "graph/windows.h"

#include <float.h>
#include <string.h>

/* Lays out gt_matcher_memory. Its arrays of floats follow one another with no padding. */
static void reserve_matcher_memory(gt_matcher *matcher) {
    const gt_tables *tables = &matcher->database->tables;
    size_t bones = 0;
    for (int i = 0; i < tables->feature_count; i++)
        bones += gt_is_bone(tables->features[i].kind);
    size_t columns_size = (size_t)tables->column_count * sizeof(float);
    matcher->origin_at = gt_reserve(&matcher->node.state_size, sizeof(gt_vec));
    matcher->positions_at = matcher->node.state_size;
    matcher->given_at = matcher->positions_at + bones * sizeof(gait_vec3);
    matcher->query_at = matcher->given_at + columns_size;
    matcher->weights_at = matcher->query_at + columns_size;
    size_t end = matcher->weights_at + (size_t)tables->feature_count * sizeof(float);
    gt_reserve(&matcher->node.state_size, end - matcher->positions_at);
}

gait_status gt_matcher_make(gait_graph *graph, const gt_kind *kind, size_t size, size_t state_size,
                            const gait_database *database, gt_matcher **matcher,
                            gait_error *error) {
    if (!database || database->plan)
        return GT_BAD_ARGUMENT(error, "a matcher needs a finished database");
    const gt_tables *tables = &database->tables;
    gt_node *node;
    GT_TRY(gt_node_make(graph, kind, size, &node, error));
    gt_cues *cues = GT_ARENA_NEW(&graph->arena, gt_cues, tables->take_count);
    if (!cues) return GT_NO_MEMORY(error);
    for (int take = 0; take < tables->take_count; take++) {
        gt_step step = gt_part_step(database, &(gt_source_part){.take = take}, 0, 0);
        GT_TRY(gt_cues_make(&graph->arena, step.clip, step.timeline, NULL, 0, &cues[take], error));
        GT_TRY(gt_windows_register(graph, node, &cues[take], error));
    }
    for (int i = 0; i < tables->source_count; i++)
        node->step_count = gt_imax(node->step_count, tables->sources[i].part_count +
                                                         (tables->sources[i].part_count > 1));
    gt_matcher *made = (gt_matcher *)node;
    *matcher = made;
    made->database = database;
    made->cues = cues;
    gt_reserve(&node->state_size, state_size);
    reserve_matcher_memory(made);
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

static bool matcher_memory_is_valid(const gt_matcher *matcher, const char *bytes) {
    const gt_tables *tables = &matcher->database->tables;
    for (int i = 0; i < tables->feature_count; i++) {
        float weight;
        memcpy(&weight, bytes + matcher->weights_at + (size_t)i * sizeof weight, sizeof weight);
        if (!gt_in_range(weight, 0, GT_MAX_FEATURE_FACTOR)) return false;
    }
    gt_vec origin;
    memcpy(&origin, bytes + matcher->origin_at, sizeof origin);
    return gt_vec_is_moderate(origin) &&
           gt_floats_are_moderate(bytes + matcher->positions_at,
                                  (matcher->given_at - matcher->positions_at) / sizeof(float)) &&
           gt_floats_within(bytes + matcher->given_at, (size_t)tables->column_count,
                            GT_MAX_QUERY_VALUE) &&
           gt_floats_are_moderate(bytes + matcher->query_at, (size_t)tables->column_count);
}

bool gt_matcher_is_valid(const gt_matcher *matcher, const char *bytes, double max_rate) {
    const gt_tables *tables = &matcher->database->tables;
    gt_matcher_state state;
    memcpy(&state, bytes, sizeof state);
    if (!gt_is_flag(&state.forced) || !gt_is_flag(&state.entered) ||
        !gt_is_flag(&state.has_snapshot))
        return false;
    /* A matcher with no source must search before it plays, which it does on entry. */
    bool playable = state.source == GAIT_NONE
                        ? state.entered && state.time == 0
                        : gt_is_index(state.source, tables->source_count) &&
                              gt_in_range(state.time, 0, tables->sources[state.source].duration);
    return playable && gt_in_range(state.balance, 0, 1) && gt_in_range(state.rate, 0, max_rate) &&
           gt_is_duration(state.snapshot_clock) && isfinite(state.cost) &&
           (tables->feature_count == GT_MAX_FEATURES ||
            state.given >> tables->feature_count == 0) &&
           (state.winner == GAIT_NONE || gt_is_index(state.winner, tables->row_count)) &&
           gt_database_partition(matcher->database, state.traits) &&
           matcher_memory_is_valid(matcher, bytes);
}

void gt_matcher_init(gait_character *character, const gt_node *node) {
    const gait_database *database = ((const gt_matcher *)node)->database;
    gt_matcher_state *state = gt_state_of(character, node);
    state->source = GAIT_NONE;
    state->winner = GAIT_NONE;
    state->rate = 1;
    state->balance = 0.5F;
    for (int i = 0; i < database->tables.feature_count; i++)
        gt_matcher_memory_of((const gt_matcher *)node, state).weights[i] = 1;
    state->entered = true;
    state->traits = gt_database_partition(database, 0) ? 0 : database->partitions[0].traits;
}

void gt_matcher_enter(gait_character *character, const gt_node *node) {
    ((gt_matcher_state *)gt_state_of(character, node))->entered = true;
}

uint64_t gt_matcher_overlay(const gait_character *character, const gt_matcher *matcher,
                            float *query) {
    gt_matcher_state *state = gt_state_of(character, &matcher->node);
    const gt_tables *tables = &matcher->database->tables;
    const float *given = gt_matcher_memory_of(matcher, state).given;
    bool shown = state->has_snapshot && state->snapshot_clock == character->state->clock;
    uint64_t known = state->given;
    for (int i = 0; i < tables->feature_count; i++) {
        const gt_feature *feature = &tables->features[i];
        if (shown && gt_is_bone(feature->kind)) known |= (uint64_t)1 << i;
        if (known >> i & 1)
            memcpy(query + feature->first, given + feature->first,
                   (size_t)feature->count * sizeof *query);
    }
    return known;
}

float gt_matcher_factor(const gt_matcher *matcher, const void *state, int feature) {
    float balance = ((const gt_matcher_state *)state)->balance;
    const float *weights = (const float *)((const char *)state + matcher->weights_at);
    bool responds = matcher->database->tables.features[feature].responds;
    return weights[feature] * 2 * (responds ? balance : 1 - balance);
}

void gt_matcher_calibrate(const gt_matcher *matcher, const void *state, gt_index *index,
                          float *weights) {
    const gt_tables *tables = &matcher->database->tables;
    index->least_weight = FLT_MAX;
    for (int i = 0; i < tables->feature_count; i++) {
        float factor = gt_matcher_factor(matcher, state, i);
        for (int column = 0; column < tables->features[i].count; column++)
            weights[tables->features[i].first + column] = factor;
        if (factor != 1) index->weights = weights;
        if (factor < index->least_weight) index->least_weight = factor;
    }
}

void gt_matcher_jump(const gt_matcher *matcher, gt_matcher_state *state, int row) {
    const gt_tables *tables = &matcher->database->tables;
    const gt_row_source *source = gt_source_of(tables, row);
    state->source = (int)(source - tables->sources);
    state->time = gt_row_time(source, row);
    state->jumps += !state->entered;
}

void gt_matcher_play(gt_tick *tick, const gt_matcher *matcher, const gt_inheritance *inherited,
                     double seconds) {
    gt_matcher_state *state = gt_state_of(tick->character, &matcher->node);
    const gt_row_source *source = gt_matcher_source(matcher, state);
    /* A layer must be one step, so there a blend is nested. */
    bool nests = source->part_count > 1 && inherited->join != GAIT_JOIN_BLEND;
    if (nests) gt_tick_step(tick, NULL, inherited)->nested = source->part_count;
    for (const gt_source_part *part = source->parts; part < source->parts + source->part_count;
         part++) {
        gt_inheritance own =
            nests ? (gt_inheritance){.before = 1, .after = 1, .root_weight = 1} : *inherited;
        own.before *= part->weight;
        own.after *= part->weight;
        own.influence = inherited->influence * part->weight;
        const gt_cues *cues = &matcher->cues[part->take];
        gt_playhead playhead = {.at = gt_cues_fold(cues, gt_part_playhead(part, state->time)).time};
        gt_step *step =
            gt_tick_play(tick, &matcher->node, &own, cues, &playhead, seconds * part->pace);
        gt_part_set_axes(step);
    }
    state->time = gt_source_wrap_time(source, state->time + seconds);
    if (tick->dt != 0) state->entered = false;
}

GT_NO_TAIL_PADDING(gait_match, jumps);

/* A pose snapshot older than this many seconds is too stale to give a velocity. */
static const double POSE_SNAPSHOT_MAX_AGE = 0.25;

static const gait_match NO_MATCH = {
    .size = sizeof NO_MATCH, .rate = 1, .pose = GAIT_NONE, .winner = GAIT_NONE};

void gait_match_init(gait_match *match, size_t size) {
    gt_sized_init(match, size, &NO_MATCH, sizeof NO_MATCH);
}

gait_status gait_character_force_search(gait_character *character, int node, gait_error *error) {
    const gt_matcher *matcher;
    gt_matcher_state *state;
    GT_TRY(gt_matcher_find(character, node, &matcher, &state, error));
    state->forced = true;
    return GAIT_OK;
}

static int find_trait_bit(const gt_tables *tables, const char *name) {
    for (int i = 0; name && i < tables->tag_count; i++)
        if (tables->tags[i].trait != GAIT_NONE &&
            strcmp(tables->names + tables->tags[i].name, name) == 0)
            return tables->tags[i].trait;
    return GAIT_NONE;
}

gait_status gait_character_set_traits(gait_character *character, int node,
                                      const char *const *traits, int count, gait_error *error) {
    const gt_matcher *matcher;
    gt_matcher_state *state;
    GT_TRY(gt_matcher_find(character, node, &matcher, &state, error));
    GT_TRY(gt_check_within(count, 0, traits ? GT_MAX_TRAITS : 0, "the number of traits", error));
    uint32_t bits = 0;
    char list[256] = "";
    for (int i = 0; i < count; i++) {
        int trait = find_trait_bit(&matcher->database->tables, traits[i]);
        if (trait == GAIT_NONE)
            return GT_FAIL(error, GAIT_ERROR_NOT_FOUND, "no pose has the trait \"%s\"",
                           traits[i] ? traits[i] : "");
        bits |= 1U << trait;
        gt_append(list, sizeof list, "%s\"%s\"", i > 0 ? " and " : "just ", traits[i]);
    }
    if (!gt_database_partition(matcher->database, bits))
        return GT_FAIL(error, GAIT_ERROR_NOT_FOUND, "no searchable pose has %s",
                       count > 0 ? list : "no traits");
    state->traits = bits;
    return GAIT_OK;
}

gait_status gait_character_set_feature(gait_character *character, int node, int feature,
                                       const double *values, int count, gait_error *error) {
    const gt_matcher *matcher;
    gt_matcher_state *state;
    GT_TRY(gt_matcher_find(character, node, &matcher, &state, error));
    const gt_tables *tables = &matcher->database->tables;
    GT_TRY(gt_check_within(feature, 0, tables->feature_count - 1, "the feature", error));
    const gt_feature *found = &tables->features[feature];
    if (!values) {
        state->given &= ~((uint64_t)1 << feature);
        return GAIT_OK;
    }
    bool valid = count == found->count;
    for (int i = 0; valid && i < count; i++)
        valid = isfinite(values[i]);
    if (!valid)
        return GT_BAD_ARGUMENT(error, "feature \"%s\" takes %d finite values",
                               tables->names + found->name, found->count);
    gt_normalise_values(tables, found->first, count, values,
                        gt_matcher_memory_of(matcher, state).given);
    state->given |= (uint64_t)1 << feature;
    return GAIT_OK;
}

gait_status gait_character_set_balance(gait_character *character, int node, double balance,
                                       gait_error *error) {
    const gt_matcher *matcher;
    gt_matcher_state *state;
    GT_TRY(gt_matcher_find(character, node, &matcher, &state, error));
    GT_TRY(gt_check_within(balance, 0, 1, "the balance", error));
    state->balance = (float)balance;
    return GAIT_OK;
}

gait_status gait_character_set_feature_weight(gait_character *character, int node, int feature,
                                              double factor, gait_error *error) {
    const gt_matcher *matcher;
    gt_matcher_state *state;
    GT_TRY(gt_matcher_find(character, node, &matcher, &state, error));
    GT_TRY(gt_check_within(feature, 0, matcher->database->tables.feature_count - 1, "the feature",
                           error));
    GT_TRY(gt_check_within(factor, 0, GT_MAX_FEATURE_FACTOR, "the factor", error));
    gt_matcher_memory_of(matcher, state).weights[feature] = (float)factor;
    return GAIT_OK;
}

gait_status gait_character_set_pose_snapshot(gait_character *character, int node,
                                             const gait_pose *pose, gait_error *error) {
    const gt_matcher *matcher;
    gt_matcher_state *state;
    GT_TRY(gt_matcher_find(character, node, &matcher, &state, error));
    if (!pose || !gt_skeleton_same(pose->skeleton, matcher->database->skeleton))
        return GT_BAD_ARGUMENT(error, "a snapshot needs a pose of the database's skeleton");
    const gt_tables *tables = &matcher->database->tables;
    const gait_mover *mover = &character->state->mover;
    gt_matcher_memory memory = gt_matcher_memory_of(matcher, state);
    double since = state->has_snapshot ? character->state->clock - state->snapshot_clock : INFINITY;
    if (since == 0) return GAIT_OK;
    gt_vec travel = gt_vec_sub(mover->position, *memory.origin);
    gait_vec3 *position = memory.positions;
    for (int i = 0; i < tables->feature_count; i++) {
        const gt_feature *feature = &tables->features[i];
        if (!gt_is_bone(feature->kind)) continue;
        gt_affine joint = gt_pose_model(pose, feature->joint);
        gt_vec before = gt_vec_from(*position);
        *position = gt_vec_floats(gt_mover_to_world(mover, joint.origin));
        gt_vec moved = gt_vec_add(travel, gt_vec_sub(gt_vec_from(*position++), before));
        /* With no recent snapshot, assume that the joint moves with the actor. */
        gt_vec velocity =
            since > POSE_SNAPSHOT_MAX_AGE ? mover->real_velocity : gt_vec_scale(moved, 1 / since);
        double values[6];
        gt_bone_values(feature, &joint, gt_mover_from_world(mover, velocity), values);
        if (!(state->given >> i & 1))
            gt_normalise_values(tables, feature->first, feature->count, values, memory.given);
    }
    *memory.origin = mover->position;
    state->has_snapshot = true;
    state->snapshot_clock = character->state->clock;
    return GAIT_OK;
}

gait_status gait_character_match(const gait_character *character, int node, gait_match *match,
                                 gait_error *error) {
    const gt_matcher *matcher;
    gt_matcher_state *state;
    GT_TRY(gt_matcher_find(character, node, &matcher, &state, error));
    gait_match ours = {sizeof ours,   state->rate,     state->cost, GAIT_NONE,
                       state->winner, state->searches, state->jumps};
    if (state->source != GAIT_NONE)
        ours.pose = gt_row_at(gt_matcher_source(matcher, state), state->time);
    gt_sized_write(match, &ours, sizeof ours);
    return GAIT_OK;
}

double gait_character_match_cost(const gait_character *character, int node, int pose, int feature) {
    const gt_matcher *matcher;
    gt_matcher_state *state;
    if (gt_matcher_find(character, node, &matcher, &state, NULL) != GAIT_OK ||
        state->searches == 0 || gait_database_values(matcher->database, pose, feature, NULL) == 0)
        return 0;
    const gt_tables *tables = &matcher->database->tables;
    const float *query = gt_matcher_memory_of(matcher, state).query;
    const float *row = tables->values + (ptrdiff_t)pose * tables->column_count;
    double sum = 0;
    for (int i = tables->features[feature].first, left = tables->features[feature].count; left > 0;
         i++, left--)
        sum += ((double)query[i] - row[i]) * ((double)query[i] - row[i]);
    return sum * tables->multipliers[pose] * gt_matcher_factor(matcher, state, feature);
}
