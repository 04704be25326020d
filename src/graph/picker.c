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
    const gait_curve *curves; /* for each take, or NULL; without keys where it lacks the marker */
} picker_node;

typedef struct picker_state {
    gt_matcher_state base;
    gt_vec entry, exit;
    double distance; /* in the curves' units */
} picker_state;

typedef struct pick_candidate {
    const gt_row_source *source; /* NULL: none yet */
    double time;
    double shortfall;        /* of its curve from the wanted distance */
    double directions, pose; /* costs */
} pick_candidate;

typedef struct pick_search {
    const picker_node *of;
    float query[GT_MAX_COLUMNS];
    uint64_t known; /* a bit for each feature that the query has */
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
static const gait_curve *picker_curve(const picker_node *p, const picker_state *state,
                                      const gt_row_source *source) {
    const gait_curve *curve =
        p->curves && isfinite(state->distance) ? &p->curves[source->parts[0].take] : NULL;
    return curve && curve->count > 0 && source->parts[0].pace > 0 ? curve : NULL;
}

static double pick_direction_cost(const gait_mover *mover, gt_vec wanted, const double *has) {
    gt_vec direction = gt_vec_unit(gt_vec_flat(gt_trajectory_inward(mover, wanted)));
    double error = gt_hypot(direction.x - has[0], direction.z - has[1]);
    return gt_vec_length(direction) > 0 ? error * error : 0;
}

static bool is_better_pick(const picker_node *p, const pick_candidate *a, const pick_candidate *b) {
    if (!b->source || a->shortfall != b->shortfall)
        return !b->source || a->shortfall < b->shortfall;
    if (p->options.sum_costs) return a->directions + a->pose < b->directions + b->pose;
    return fabs(a->directions - b->directions) > SAME_DIRECTION_COST ? a->directions < b->directions
                                                                     : a->pose < b->pose;
}

static void consider_pick(pick_search *c, pick_candidate made) {
    const gt_tables *t = &c->of->matcher.database->tables;
    float values[GT_MAX_COLUMNS];
    gt_query_playing(t, made.source, made.time, values);
    for (int i = 0; i < t->feature_count; i++) {
        const gt_feature *f = &t->features[i];
        gt_table part = {values + f->first, t->multipliers + gt_row_at(made.source, made.time),
                         f->count};
        if (c->known >> i & 1) made.pose += gt_table_cost(&part, 0, c->query + f->first);
    }
    if (is_better_pick(c->of, &made, &c->best)) c->best = made;
}

static void consider_picks_of_source(pick_search *c, const picker_state *state,
                                     const gait_mover *mover, const gt_row_source *source,
                                     double window) {
    const gait_picker_options *options = &c->of->options;
    const gt_row *rows = c->of->matcher.database->tables.rows;
    const gait_curve *curve = picker_curve(c->of, state, source);
    pick_candidate made = {.source = source,
                           .shortfall = c->of->curves && isfinite(state->distance) ? INFINITY : 0};
    made.directions =
        source->cost *
        (options->entry_weight * pick_direction_cost(mover, state->entry, source->entry) +
         options->exit_weight * pick_direction_cost(mover, state->exit, source->exit));
    if (source->parts[0].pace == 0) made.shortfall = INFINITY; /* a held pose is a last resort */
    if (curve) {
        pick_candidate at = made;
        at.time = gt_source_fold(
            source, (gait_curve_time(curve, state->distance) - source->parts[0].start) /
                        source->parts[0].pace);
        at.shortfall =
            fabs(state->distance - gt_clamp(state->distance, curve->distances[curve->count - 1],
                                            curve->distances[0]));
        const gt_row *row = &rows[gt_row_at(source, at.time)];
        if ((row->flags & GT_ROW_PLAYABLE) && row->traits == state->base.traits) {
            consider_pick(c, at);
            return;
        }
    }
    for (int row = source->first_row; row < source->first_row + source->row_count; row++) {
        made.time = gt_row_time(source, row);
        if (made.time > window) break;
        if ((rows[row].flags & GT_ROW_SEARCHABLE) && rows[row].traits == state->base.traits)
            consider_pick(c, made);
    }
}

static void picker_search(gait_character *character, const picker_node *p, picker_state *state) {
    const gt_tables *t = &p->matcher.database->tables;
    pick_search c = {.of = p};
    c.known = gt_matcher_overlay(character, &p->matcher, c.query);
    /* Tags may have left nothing within the window. */
    for (int pass = 0; pass < 2 && !c.best.source; pass++)
        for (int i = 0; i < t->source_count; i++)
            consider_picks_of_source(&c, state, &character->state->mover, &t->sources[i],
                                     pass == 0 ? p->options.window : INFINITY);
    if (!c.best.source) return;
    int row = gt_row_at(c.best.source, c.best.time);
    float *query = gt_matcher_memory_of(&p->matcher, state).query;
    memcpy(query, t->values + (ptrdiff_t)row * t->column_count,
           (size_t)t->column_count * sizeof *query);
    gt_matcher_overlay(character, &p->matcher, query);
    gt_matcher_note(&state->base, (gt_found){row, (float)c.best.pose});
    gt_matcher_jump(&p->matcher, &state->base, row);
    state->base.time = c.best.time;
}

/* The distance is for the end of the tick, so each substep covers its own fraction of it. */
static double picker_seconds_to_play(const gt_tick *tick, const picker_node *p, picker_state *state,
                                     double rate) {
    const gt_row_source *source = gt_matcher_source(&p->matcher, &state->base);
    const gait_curve *curve = picker_curve(p, state, source);
    if (!curve || tick->dt <= 0 || state->distance == 0 || state->distance > curve->distances[0] ||
        state->distance < curve->distances[curve->count - 1])
        return tick->dt * rate;
    const gt_part *part = source->parts;
    double left = gt_max(tick->character->dt - tick->start, tick->dt);
    /* It starts a tick early, so that its first has a velocity and events. */
    if (state->base.entered) state->base.time = gt_max(state->base.time - left, 0);
    double now = part->start + state->base.time * part->pace;
    double seconds =
        (gt_curve_time_near(curve, state->distance, now + left * part->pace) - now) / part->pace;
    return gt_clamp(seconds / left, 0, MAX_PICKER_RATE) * tick->dt;
}

static void picker_choose(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited) {
    const picker_node *p = (const picker_node *)node;
    picker_state *state = gt_state_of(tick->character, node);
    if (state->base.entered || (state->base.forced && tick->start == 0))
        picker_search(tick->character, p, state);
    gt_matcher_play(tick, &p->matcher, inherited,
                    picker_seconds_to_play(tick, p, state, inherited->rate));
}

static void picker_fingerprint(const gt_node *node, uint64_t *hash) {
    const picker_node *p = (const picker_node *)node;
    const gait_picker_options *o = &p->options;
    gt_matcher_fingerprint(&p->matcher, hash);
    GT_HASH_NUMBERS(hash, o->window, o->entry_weight, o->exit_weight, o->basis, o->sum_costs);
    for (int take = 0; p->curves && take < p->matcher.database->tables.take_count; take++)
        GT_HASH_NUMBERS(hash, p->curves[take].marker, p->curves[take].count);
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

static gait_status measure_picker_curves(gait_graph *graph, picker_node *p, gait_error *error) {
    const gait_database *database = p->matcher.database;
    const gt_tables *t = &database->tables;
    gait_curve *curves = GT_ARENA_NEW(&graph->arena, gait_curve, t->take_count);
    if (!curves) return GT_NO_MEMORY(error);
    gait_status missed = GAIT_OK;
    for (int i = 0; i < t->take_count; i++) {
        double marker;
        missed = gait_clip_find_marker(t->clips[t->takes[i].clip], p->options.marker,
                                       p->options.basis, &marker, error);
        if (missed != GAIT_OK) continue;
        GT_TRY(gt_curve_measure(&(gt_projection){&database->views[i].path, p->options.basis},
                                marker, &graph->arena, &curves[i], error));
        p->curves = curves;
    }
    return p->curves ? GAIT_OK : missed;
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
    picker_node *p = (picker_node *)made;
    p->options = chosen;
    if (chosen.marker) GT_TRY(measure_picker_curves(graph, p, error));
    p->options.marker = NULL; /* it is the caller's */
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
