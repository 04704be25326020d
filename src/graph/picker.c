/* The picker node: pose, multi-pose and transition matching. It tries its few candidates one by
 * one. */
#include "core/sized.h"
#include "graph/fingerprint.h"
#include "graph/matcher.h"
#include "match/query.h"
#include "motion/distance.h"

#include <string.h>

GT_NO_TAIL_PADDING(gait_picker_options, sum_costs);
GT_NO_TAIL_PADDING(gait_pick, distance);

/* Direction costs that differ by less than this, about 6 degrees, count as equal. */
static const double SAME_DIRECTION_COST = 0.01;

/* The highest playback rate for keeping up with a distance. */
static const double MAX_PICKER_RATE = 3;

static const gait_picker_options PICKER_DEFAULTS = {
    .size = sizeof PICKER_DEFAULTS, .window = 5, .entry_weight = 1, .exit_weight = 1};

static const gait_pick ANY_PICK = {.size = sizeof ANY_PICK, .distance = INFINITY};

typedef struct picker_node {
    gt_matcher matcher;
    gait_picker_options options;
    const gait_curve *curves; /* For each take, or NULL; without keys where it lacks the marker. */
} picker_node;

typedef struct picker_state {
    gt_matcher_state base;
    gt_vec entry, exit;
    double distance; /* In the curves' units. */
} picker_state;

typedef struct pick_candidate {
    const gt_row_source *source; /* NULL: none yet */
    double time;
    double shortfall;        /* How far its curve falls short of the wanted distance. */
    double directions, pose; /* The direction cost and the pose cost. */
} pick_candidate;

typedef struct pick_search {
    const picker_node *picker;
    const picker_state *state;
    float query[GT_MAX_COLUMNS];
    uint64_t known; /* A bit for each feature that the query has. */
    pick_candidate best;
} pick_search;

void gait_picker_options_init(gait_picker_options *options, size_t size) {
    gt_sized_init(options, size, &PICKER_DEFAULTS, sizeof PICKER_DEFAULTS);
}

void gait_pick_init(gait_pick *pick, size_t size) {
    gt_sized_init(pick, size, &ANY_PICK, sizeof ANY_PICK);
}

static void picker_init(gait_character *character, const gt_node *node) {
    gt_matcher_init(character, node);
    ((picker_state *)gt_state_of(character, node))->distance = INFINITY;
}

static double picker_remaining(const gait_character *character, const gt_node *node) {
    const gt_matcher_state *state = gt_state_of(character, node);
    if (state->entered) return INFINITY;
    const gt_row_source *source = gt_matcher_source((const gt_matcher *)node, state);
    return source->loops ? INFINITY : source->duration - state->time;
}

/* The curve that a source plays by, or NULL if it plays by time. */
static const gait_curve *picker_curve(const picker_node *picker, const picker_state *state,
                                      const gt_row_source *source) {
    const gait_curve *curve =
        picker->curves && isfinite(state->distance) ? &picker->curves[source->parts[0].take] : NULL;
    return curve && curve->count > 0 && source->parts[0].pace > 0 ? curve : NULL;
}

static double pick_direction_cost(const gait_mover *mover, gt_vec wanted, const double *has) {
    gt_vec direction = gt_vec_unit(gt_vec_horizontal(gt_direction_to_actor(mover, wanted)));
    double error = gt_hypot(direction.x - has[0], direction.z - has[1]);
    return gt_vec_length(direction) > 0 ? error * error : 0;
}

static bool is_better_pick(const picker_node *picker, const pick_candidate *a,
                           const pick_candidate *b) {
    if (!b->source || a->shortfall != b->shortfall)
        return !b->source || a->shortfall < b->shortfall;
    if (picker->options.sum_costs) return a->directions + a->pose < b->directions + b->pose;
    return fabs(a->directions - b->directions) > SAME_DIRECTION_COST ? a->directions < b->directions
                                                                     : a->pose < b->pose;
}

static void consider_pick(pick_search *search, pick_candidate made) {
    const gt_tables *tables = &search->picker->matcher.database->tables;
    float values[GT_MAX_COLUMNS];
    gt_query_playing(tables, made.source, made.time, values);
    for (int i = 0; i < tables->feature_count; i++) {
        const gt_feature *f = &tables->features[i];
        gt_table part = {values + f->first, tables->multipliers + gt_row_at(made.source, made.time),
                         f->count};
        if (search->known >> i & 1)
            made.pose += gt_table_cost(&part, 0, search->query + f->first) *
                         gt_matcher_factor(&search->picker->matcher, search->state, i);
    }
    if (is_better_pick(search->picker, &made, &search->best)) search->best = made;
}

static void consider_picks_of_source(pick_search *search, const picker_state *state,
                                     const gait_mover *mover, const gt_row_source *source,
                                     double window) {
    const gait_picker_options *options = &search->picker->options;
    const gt_row *rows = search->picker->matcher.database->tables.rows;
    const gait_curve *curve = picker_curve(search->picker, state, source);
    pick_candidate made = {.source = source,
                           .shortfall =
                               search->picker->curves && isfinite(state->distance) ? INFINITY : 0};
    made.directions =
        source->cost *
        (options->entry_weight * pick_direction_cost(mover, state->entry, source->entry) +
         options->exit_weight * pick_direction_cost(mover, state->exit, source->exit));
    if (source->parts[0].pace == 0) made.shortfall = INFINITY; /* A held pose is a last resort. */
    if (curve) {
        pick_candidate at = made;
        at.time = gt_source_wrap_time(
            source, (gait_curve_time(curve, state->distance) - source->parts[0].start) /
                        source->parts[0].pace);
        at.shortfall =
            fabs(state->distance - gt_clamp(state->distance, curve->distances[curve->count - 1],
                                            curve->distances[0]));
        const gt_row *row = &rows[gt_row_at(source, at.time)];
        if ((row->flags & GT_ROW_PLAYABLE) && row->traits == state->base.traits) {
            consider_pick(search, at);
            return;
        }
    }
    for (int row = source->first_row; row < source->first_row + source->row_count; row++) {
        made.time = gt_row_time(source, row);
        if (made.time > window) break;
        if ((rows[row].flags & GT_ROW_SEARCHABLE) && rows[row].traits == state->base.traits)
            consider_pick(search, made);
    }
}

static void picker_search(gait_character *character, const picker_node *picker,
                          picker_state *state) {
    const gt_tables *tables = &picker->matcher.database->tables;
    pick_search search = {.picker = picker, .state = state};
    search.known = gt_matcher_overlay(character, &picker->matcher, search.query);
    /* Tags may have left nothing within the window. */
    for (int pass = 0; pass < 2 && !search.best.source; pass++)
        for (int i = 0; i < tables->source_count; i++)
            consider_picks_of_source(&search, state, &character->state->mover, &tables->sources[i],
                                     pass == 0 ? picker->options.window : INFINITY);
    if (!search.best.source) return;
    int row = gt_row_at(search.best.source, search.best.time);
    float *query = gt_matcher_memory_of(&picker->matcher, state).query;
    memcpy(query, tables->values + (ptrdiff_t)row * tables->column_count,
           (size_t)tables->column_count * sizeof *query);
    gt_matcher_overlay(character, &picker->matcher, query);
    gt_matcher_note(&state->base, (gt_search_result){row, (float)search.best.pose});
    gt_matcher_jump(&picker->matcher, &state->base, row);
    state->base.time = search.best.time;
}

/* The distance is for the end of the tick, so each substep covers its own fraction of it. */
static double picker_seconds_to_play(const gt_tick *tick, const picker_node *picker,
                                     picker_state *state, double rate) {
    const gt_row_source *source = gt_matcher_source(&picker->matcher, &state->base);
    const gait_curve *curve = picker_curve(picker, state, source);
    if (!curve || tick->dt <= 0 || state->distance == 0 || state->distance > curve->distances[0] ||
        state->distance < curve->distances[curve->count - 1])
        return tick->dt * rate;
    const gt_source_part *part = source->parts;
    double left = gt_max(tick->character->dt - tick->start, tick->dt);
    /* It starts a tick early, so that its first has a velocity and events. */
    if (state->base.entered) state->base.time = gt_max(state->base.time - left, 0);
    double now = part->start + state->base.time * part->pace;
    double seconds =
        (gt_curve_time_near(curve, state->distance, now + left * part->pace) - now) / part->pace;
    return gt_clamp(seconds / left, 0, MAX_PICKER_RATE) * tick->dt;
}

static void picker_choose(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited) {
    const picker_node *picker = (const picker_node *)node;
    picker_state *state = gt_state_of(tick->character, node);
    if (state->base.entered || (state->base.forced && tick->start == 0))
        picker_search(tick->character, picker, state);
    gt_matcher_play(tick, &picker->matcher, inherited,
                    picker_seconds_to_play(tick, picker, state, inherited->rate));
}

static void picker_fingerprint(const gt_node *node, uint64_t *hash) {
    const picker_node *picker = (const picker_node *)node;
    const gait_picker_options *options = &picker->options;
    gt_matcher_fingerprint(&picker->matcher, hash);
    GT_HASH_NUMBERS(hash, options->window, options->entry_weight, options->exit_weight,
                    options->basis, options->sum_costs);
    for (int take = 0; picker->curves && take < picker->matcher.database->tables.take_count; take++)
        GT_HASH_NUMBERS(hash, picker->curves[take].marker, picker->curves[take].count);
}

static bool picker_state_is_valid(const gt_node *node, const char *bytes) {
    picker_state state;
    memcpy(&state, bytes, sizeof state);
    return gt_matcher_is_valid((const gt_matcher *)node, bytes, 1) &&
           gt_vec_is_moderate(state.entry) && gt_vec_is_moderate(state.exit) &&
           !isnan(state.distance);
}

static const gt_kind PICKER_KIND = {.name = "picker",
                                    .fingerprint = picker_fingerprint,
                                    .state_is_valid = picker_state_is_valid,
                                    .init = picker_init,
                                    .enter = gt_matcher_enter,
                                    .remaining = picker_remaining,
                                    .choose = picker_choose};

static gait_status measure_picker_curves(gait_graph *graph, picker_node *picker,
                                         gait_error *error) {
    const gait_database *database = picker->matcher.database;
    const gt_tables *tables = &database->tables;
    gait_curve *curves = GT_ARENA_NEW(&graph->arena, gait_curve, tables->take_count);
    if (!curves) return GT_NO_MEMORY(error);
    gait_status missed = GAIT_OK;
    for (int i = 0; i < tables->take_count; i++) {
        double marker;
        missed = gait_clip_find_marker(tables->clips[tables->takes[i].clip], picker->options.marker,
                                       picker->options.basis, &marker, error);
        if (missed != GAIT_OK) continue;
        GT_TRY(gt_curve_measure(&(gt_projection){&database->views[i].path, picker->options.basis},
                                marker, &graph->arena, &curves[i], error));
        picker->curves = curves;
    }
    return picker->curves ? GAIT_OK : missed;
}

gait_status gait_graph_add_picker(gait_graph *graph, const gait_database *database,
                                  const gait_picker_options *options, int *node,
                                  gait_error *error) {
    gait_picker_options chosen = PICKER_DEFAULTS;
    GT_TRY(gt_sized_read(&chosen, sizeof chosen, options, "gait_picker_options", error));
    GT_CHECK_FIELD(&chosen, window, 0, INFINITY, error);
    GT_CHECK_FIELD(&chosen, entry_weight, 0, GT_MAX_CONTROL, error);
    GT_CHECK_FIELD(&chosen, exit_weight, 0, GT_MAX_CONTROL, error);
    GT_TRY(gt_basis_check(chosen.basis, error));
    gt_matcher *made;
    GT_TRY(gt_matcher_make(graph, &PICKER_KIND, sizeof(picker_node), sizeof(picker_state), database,
                           &made, error));
    picker_node *picker = (picker_node *)made;
    picker->options = chosen;
    if (chosen.marker) GT_TRY(measure_picker_curves(graph, picker, error));
    picker->options.marker = NULL; /* The string belongs to the caller. */
    return gt_graph_add(graph, &made->node, database->skeleton, node, error);
}

gait_status gait_character_set_pick(gait_character *character, int picker, const gait_pick *pick,
                                    gait_error *error) {
    gt_node *node;
    gait_pick wanted = ANY_PICK;
    GT_TRY(gt_character_find(character, picker, &PICKER_KIND, &node, error));
    GT_TRY(gt_sized_read(&wanted, sizeof wanted, pick, "gait_pick", error));
    if (!isfinite(gt_vec_length(wanted.entry) + gt_vec_length(wanted.exit)) ||
        isnan(wanted.distance))
        return GT_BAD_ARGUMENT(error,
                               "a pick's directions must be finite, and its distance a number");
    picker_state *state = gt_state_of(character, node);
    bool turns = ((const picker_node *)node)->options.basis == GAIT_BASIS_ROTATION;
    state->entry = wanted.entry;
    state->exit = wanted.exit;
    state->distance =
        wanted.distance / (turns ? 1 : fabs(gt_mover_factor(&character->state->mover)));
    return GAIT_OK;
}
