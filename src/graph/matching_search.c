/* Whether the matching node jumps, and where to. */
#include "graph/matching.h"

#include <string.h>

/* A winner this near the playing pose, in seconds of the same source, is not worth a jump. Nor is
 * any other phase of a cycle that is no longer than SHORT_CYCLE. */
static const double SAME_PLACE = 0.25, SHORT_CYCLE = 2.5;

/* A winner whose pace is off by this share ignores the input; one that is off by this much less is
 * worth a rougher jump. */
static const double IGNORING = 0.4, NEARER = 0.2;

/* One that is too slow by this share has all but stopped, which is worse than a turn by warping. */
static const double STALLING = 2.0 / 3;

/* Favour takes its share off no more of a cost than this, half that of two random poses. A wish
 * that no pose meets adds to every cost, and would otherwise make the playing pose unbeatable. */
static const double MOST_FAVOURED = 1;

/* Travel that is farther than this from a given facing is not a walk ahead. */
static const double SIDEWAYS = 30 * GT_DEGREE;

/* A trajectory that keeps less than this share of its pace is stopping, and a walk would only
 * circle its end. */
static const double GOING_ON = 0.25;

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

static void make_query(const gait_character *character, const gt_matching *m,
                       const gt_matching_state *state, contest *c) {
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
static const gt_index *choose_index(const gait_character *character, const gt_matching *m,
                                    const gt_matching_state *state, contest *c) {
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

static double lag_of(const gait_character *character, const gt_matching *m,
                     const gt_matching_state *state, int row) {
    const gait_database *database = m->matcher.database;
    const gt_row_source *source = gt_source_of(&database->tables, row);
    return gt_pace_gap(database, source, gt_row_time(source, row), &state->trajectory,
                       &character->state->mover);
}

static double pace_gap(const gait_character *character, const gt_matching *m,
                       const gt_matching_state *state, int row) {
    return fabs(lag_of(character, m, state, row));
}

/* Clips with no transitions between them would keep a character in the one that it is in, as every
 * jump costs more than ignoring the input. So the query's pose gives way, by half and then wholly,
 * to that of a row which suits the trajectory. Returns whether that found a better winner. */
static bool give_way(const gait_character *character, const gt_matching *m,
                     const gt_matching_state *state, const gt_index *index, float *query,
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

/* Sets the winner, and returns whether that means playing on. */
static bool decide(const gait_character *character, const gt_matching *m,
                   const gt_matching_state *state, const gt_index *index, contest *c,
                   gt_found *found) {
    const gt_tables *t = &m->matcher.database->tables;
    int here = c->source ? gt_row_at(c->source, state->base.time) : GAIT_NONE;
    gt_found rival = {GAIT_NONE, INFINITY};
    if (c->source) {
        gt_table between_rows = {c->playing, t->multipliers + here, t->column_count};
        rival.cost = gt_table_cost(&between_rows, 0, c->query);
        rival.cost -= (float)(gt_min(rival.cost, MOST_FAVOURED) * (1 - m->options.favour));
    }
    *found = gt_index_search(index, c->query, rival);
    bool stays = c->source && (found->row == GAIT_NONE ||
                               is_same_place(c->source, state->base.time, found->row));
    if (stays) *found = (gt_found){here, gt_table_cost(&index->table, here, c->query)};
    return !give_way(character, m, state, index, c->query, found) && stays;
}

/* Where no clip turns as the trajectory does, standing or fidgeting is nearer to it than walking
 * straight on. If error warping can supply the turn, the straight walk is the better answer. */
static bool can_be_turned(const gait_character *character, const gt_matching *m,
                          const gt_matching_state *state) {
    if (state->base.given || m->options.warp_rate == 0) return false;
    const gait_mover *mover = &character->state->mover;
    gait_delta wanted = gait_trajectory_at(&state->trajectory, mover, GT_WARP_AHEAD),
               later = gait_trajectory_at(&state->trajectory, mover, 2 * GT_WARP_AHEAD);
    if (gt_hypot(later.x - wanted.x, later.z - wanted.z) < GOING_ON * gt_hypot(wanted.x, wanted.z))
        return false;
    double aside = gt_trajectory_yaw(&state->trajectory, gt_delta_offset(wanted), 0);
    bool strafes = gt_vec_length(state->trajectory.strafe) > 0 &&
                   fabs(gt_wrap_angle(wanted.yaw - aside)) > SIDEWAYS;
    return !strafes && fabs(aside) <= m->options.warp_angle;
}

void gt_matching_search(gait_character *character, const gt_matching *m, gt_matching_state *state,
                        bool must) {
    const gt_tables *t = &m->matcher.database->tables;
    gt_matcher_state *base = &state->base;
    contest c;
    c.source = must ? NULL : gt_matcher_source(&m->matcher, base);
    state->waited = 0;
    make_query(character, m, state, &c);
    const gt_index *index = choose_index(character, m, state, &c);
    if (!index) return;
    gt_found found;
    bool stays = decide(character, m, state, index, &c, &found);
    double lag = lag_of(character, m, state, found.row);
    if (lag >= STALLING && can_be_turned(character, m, state)) {
        contest straight = c;
        gt_found other;
        make_query(character, m, state, &straight);
        gt_query_straighten(t, &state->trajectory, &character->state->mover, straight.query);
        bool goes_on = decide(character, m, state, index, &straight, &other);
        if (pace_gap(character, m, state, other.row) <= lag - NEARER)
            c = straight, found = other, stays = goes_on;
    }
    memcpy(gt_matcher_memory_of(&m->matcher, state).query, c.query,
           (size_t)t->column_count * sizeof(float));
    gt_matcher_note(base, found);
    if (stays) return;
    /* On entry, the transition is that of whatever turned to it. */
    if (!base->entered && m->options.blend > 0)
        gt_character_inertialize(character, m->options.blend);
    gt_matcher_jump(&m->matcher, base, found.row);
}
