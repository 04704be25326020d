/* The motion matching node. */
#include "core/sized.h"
#include "graph/matcher.h"
#include "match/query.h"

#include <string.h>

GT_NO_TAIL_PADDING(gait_matching_options, warp_pace);

/* A winner this near the playing pose, in seconds of the same source, is not worth a jump. Nor is
 * any other phase of a cycle that is no longer than SHORT_CYCLE. */
static const double SAME_PLACE = 0.25, SHORT_CYCLE = 2.5;

/* Seconds in which error warping takes up about two thirds of an error in direction, and in pace.
 */
static const double TURN_LAG = 0.15, PACE_LAG = 0.2;

/* A winner whose pace is off by this share ignores the input; one that is off by this much less is
 * worth a rougher jump. */
static const double IGNORING = 0.4, NEARER = 0.2;

/* Favour takes its share off no more of a cost than this, half that of two random poses. A wish
 * that no pose meets adds to every cost, and would otherwise make the playing pose unbeatable. */
static const double MOST_FAVOURED = 1;

static const gait_matching_options DEFAULTS = {.size = sizeof DEFAULTS,
                                               .interval = 0.1,
                                               .blend = 0.2,
                                               .favour = 0.85,
                                               .position_tolerance = 0.03,
                                               .facing_tolerance = 0.05,
                                               .warp_rate = 60 * GT_DEGREE,
                                               .warp_angle = 45 * GT_DEGREE,
                                               .warp_pace = 1.2};

typedef struct matching {
    gt_matcher matcher;
    gait_matching_options options;
} matching;

typedef struct matching_state {
    gt_matcher_state base;
    double waited; /* seconds since the last search */
    double turn;   /* that warping adds to this tick's root motion */
    gait_trajectory trajectory;
} matching_state;

void gait_matching_options_init(gait_matching_options *options, size_t size) {
    gt_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static gait_status prepare(gait_graph *graph, gt_node *node, gait_error *error) {
    (void)error;
    if (((matching *)node)->options.blend > 0) graph->inertializes = true;
    return GAIT_OK;
}

static void init(gait_character *character, const gt_node *node) {
    matching_state *state = gt_state_of(character, node);
    gt_matcher_init(character, node);
    gt_trajectory_init(&state->trajectory, ((const gt_matcher *)node)->database->top_speed);
}

/* Whether the source has poses with the right traits for that many more seconds. */
static bool can_play(const matching *m, const gt_matcher_state *state, double seconds) {
    if (state->source == GAIT_NONE) return false;
    const gt_row_source *source = gt_matcher_source(&m->matcher, state);
    if (!source->loops && state->time + seconds > source->duration) return false;
    int first = gt_row_at(source, state->time) - source->first_row;
    int last =
        gt_row_at(source, state->time + gt_min(seconds, source->duration)) - source->first_row;
    for (int i = first; i <= last; i++) {
        int within = source->loops ? i % (source->row_count - 1) : i;
        const gt_row *row = &m->matcher.database->tables.rows[source->first_row + within];
        if (!(row->flags & GT_ROW_PLAYABLE) || row->traits != state->traits) return false;
    }
    return true;
}

static bool is_same_place(const gt_row_source *source, double time, int row) {
    if (row < source->first_row || row >= source->first_row + source->row_count) return false;
    double apart = fabs(gt_row_time(source, row) - time);
    if (source->loops)
        apart = source->duration <= SHORT_CYCLE ? 0 : gt_min(apart, source->duration - apart);
    return apart <= SAME_PLACE;
}

/* What a search is between. */
typedef struct contest {
    const gt_row_source *source; /* that may play on, or NULL */
    float playing[GT_MAX_COLUMNS], query[GT_MAX_COLUMNS];
} contest;

static void make_query(const gait_character *character, const matching *m,
                       const matching_state *state, contest *c) {
    const gt_tables *t = &m->matcher.database->tables;
    size_t size = (size_t)t->column_count * sizeof(float);
    bool plays = !state->base.entered;
    memset(c->playing, 0, size);
    if (plays)
        gt_query_playing(t, gt_matcher_source(&m->matcher, &state->base), state->base.time,
                         c->playing);
    memcpy(c->query, c->playing, size);
    gt_query_respond(t, &state->trajectory, &character->state->mover,
                     plays ? m->options.input_blend : 0, c->query);
    if (!plays) gt_query_guess_pose(t, state->base.traits, c->query);
    gt_matcher_overlay(character, &m->matcher, c->query);
}

/* The index to search, or NULL if there is no need. A character that is to stand lets a stop play
 * out and then keeps to idles, or it would hop between the standing ends of clips for ever. */
static const gt_index *choose_index(const gait_character *character, const matching *m,
                                    const matching_state *state, contest *c) {
    const gait_database *database = m->matcher.database;
    const gt_partition *partition = gt_database_partition(database, state->base.traits);
    if (c->source && gt_query_is_met(database, &m->options, c->playing, c->query)) return NULL;
    if (!partition->idles.lines || state->base.given ||
        !gt_query_is_still(database, &state->trajectory, &character->state->mover))
        return &partition->index;
    if (c->source) {
        const gt_row *first = &database->tables.rows[c->source->first_row];
        if (gt_source_settles(database, c->source, state->base.time) ||
            (c->source->loops && (first->flags & GT_ROW_IDLE)))
            return NULL;
    }
    c->source = NULL;
    return &partition->idles;
}

static double pace_gap(const gait_character *character, const matching *m,
                       const matching_state *state, int row) {
    const gait_database *database = m->matcher.database;
    const gt_row_source *source = gt_source_of(&database->tables, row);
    return gt_pace_gap(database, source, gt_row_time(source, row), &state->trajectory,
                       &character->state->mover);
}

/* Clips with no transitions between them would keep a character in the one that it is in, as every
 * jump costs more than ignoring the input. So the query's pose gives way, by half and then wholly,
 * to that of a row which suits the trajectory. Returns whether that found a better winner. */
static bool give_way(const gait_character *character, const matching *m,
                     const matching_state *state, const gt_index *index, float *query,
                     gt_found *winner) {
    double gap = state->base.given ? 0 : pace_gap(character, m, state, winner->row);
    if (gap < IGNORING) return false;
    float suited[GT_MAX_COLUMNS], halfway[GT_MAX_COLUMNS];
    size_t size = (size_t)index->table.columns * sizeof(float);
    gt_query_guess_pose(&m->matcher.database->tables, state->base.traits,
                        memcpy(suited, query, size));
    for (int i = 0; i < index->table.columns; i++)
        halfway[i] = (query[i] + suited[i]) / 2;
    for (int turn = 0; turn < 2; turn++) {
        const float *tried = turn == 0 ? halfway : suited;
        gt_found found = gt_index_search(index, tried, (gt_found){GAIT_NONE, INFINITY});
        if (pace_gap(character, m, state, found.row) > gap - NEARER) continue;
        memcpy(query, tried, size);
        *winner = found;
        return true;
    }
    return false;
}

static void search(gait_character *character, const matching *m, matching_state *state, bool must) {
    const gt_tables *t = &m->matcher.database->tables;
    gt_matcher_state *base = &state->base;
    contest c;
    c.source = must ? NULL : gt_matcher_source(&m->matcher, base);
    state->waited = 0;
    make_query(character, m, state, &c);
    const gt_index *index = choose_index(character, m, state, &c);
    if (!index) return;
    int here = c.source ? gt_row_at(c.source, base->time) : GAIT_NONE;
    gt_found rival = {GAIT_NONE, INFINITY};
    if (c.source) {
        gt_table between_rows = {c.playing, t->multipliers + here, t->column_count};
        rival.cost = gt_table_cost(&between_rows, 0, c.query);
        rival.cost -= (float)(gt_min(rival.cost, MOST_FAVOURED) * (1 - m->options.favour));
    }
    gt_found found = gt_index_search(index, c.query, rival);
    bool stays =
        c.source && (found.row == GAIT_NONE || is_same_place(c.source, base->time, found.row));
    if (stays) found = (gt_found){here, gt_table_cost(&index->table, here, c.query)};
    if (give_way(character, m, state, index, c.query, &found)) stays = false;
    memcpy(gt_matcher_memory_of(&m->matcher, state).query, c.query,
           (size_t)t->column_count * sizeof(float));
    gt_matcher_note(base, found);
    if (stays) return;
    /* On entry, the transition is that of whatever turned to it. */
    if (!base->entered && m->options.blend > 0)
        gt_character_inertialize(character, m->options.blend);
    gt_matcher_jump(&m->matcher, base, found.row);
}

static void warp(const gt_tick *tick, const matching *m, matching_state *state, double influence) {
    const gait_matching_options *options = &m->options;
    gt_matcher_state *base = &state->base;
    gt_warp wanted =
        gt_find_warp(m->matcher.database, gt_matcher_source(&m->matcher, base), base->time,
                     base->rate, &state->trajectory, &tick->character->state->mover);
    double rate = gt_clamp(wanted.rate, 1 / options->warp_pace, options->warp_pace);
    base->rate = gt_lerp(rate, base->rate, gt_exp(-tick->dt / PACE_LAG));
    if (fabs(wanted.angle) > options->warp_angle) return;
    /* The actor has not yet taken what earlier pieces of the tick turned. */
    double turn = (wanted.angle - state->turn) * (1 - gt_exp(-tick->dt / TURN_LAG));
    double most = options->warp_rate * base->rate * tick->dt;
    state->turn += gt_clamp(turn, -most, most) * influence;
}

static void choose(gt_tick *tick, const gt_node *node, const gt_share *share) {
    const matching *m = (const matching *)node;
    matching_state *state = gt_state_of(tick->character, node);
    gt_matcher_state *base = &state->base;
    if (base->entered || (tick->start == 0 && tick->dt > 0)) {
        double ahead = fabs(tick->character->dt * share->rate) * base->rate;
        bool must = base->entered || base->forced || !can_play(m, base, ahead);
        if (must || state->waited >= m->options.interval - GT_MEASURABLE)
            search(tick->character, m, state, must);
    }
    state->waited += fabs(tick->dt);
    if (tick->dt > 0 && (m->options.warp_rate > 0 || m->options.warp_pace > 1))
        warp(tick, m, state, share->influence * share->root_weight);
    gt_matcher_play(tick, &m->matcher, share, tick->dt * share->rate * base->rate);
}

/* The trajectory goes on while the node weighs nothing, so that it is ready when it is turned to.
 */
static void adjust_root(gait_character *character, const gt_node *node, double dt,
                        gait_delta *delta) {
    matching_state *state = gt_state_of(character, node);
    delta->yaw += state->turn;
    state->turn = 0;
    gt_trajectory_advance(&state->trajectory, &character->state->mover, fabs(dt));
}

static const gt_kind MATCHING = {.name = "matching",
                                 .prepare = prepare,
                                 .init = init,
                                 .enter = gt_matcher_enter,
                                 .choose = choose,
                                 .adjust_root = adjust_root};

gait_status gait_graph_add_matching(gait_graph *graph, const gait_database *database,
                                    const gait_matching_options *options, int *node,
                                    gait_error *error) {
    gait_matching_options chosen = DEFAULTS;
    GT_TRY(gt_sized_read(&chosen, sizeof chosen, options, "gait_matching_options", error));
    GT_CHECK_FIELD(&chosen, interval, 0, INFINITY, error);
    GT_CHECK_FIELD(&chosen, blend, 0, 10, error);
    GT_CHECK_FIELD(&chosen, favour, 0, 1, error);
    GT_CHECK_FIELD(&chosen, position_tolerance, 0, GT_MAX_CONTROL, error);
    GT_CHECK_FIELD(&chosen, facing_tolerance, 0, GT_MAX_CONTROL, error);
    GT_CHECK_FIELD(&chosen, input_blend, 0, 1, error);
    GT_CHECK_FIELD(&chosen, warp_rate, 0, GT_MAX_CONTROL, error);
    GT_CHECK_FIELD(&chosen, warp_angle, 0, GT_MAX_CONTROL, error);
    GT_CHECK_FIELD(&chosen, warp_pace, 1, 10, error);
    gt_matcher *made;
    GT_TRY(gt_matcher_make(graph, &MATCHING, sizeof(matching), sizeof(matching_state), database,
                           &made, error));
    ((matching *)made)->options = chosen;
    return gt_graph_add(graph, &made->node, database->skeleton, node, error);
}

gait_trajectory *gait_character_trajectory(gait_character *character, int node) {
    gt_node *found;
    if (gt_character_find(character, node, &MATCHING, &found, NULL) != GAIT_OK) return NULL;
    return &((matching_state *)gt_state_of(character, found))->trajectory;
}
