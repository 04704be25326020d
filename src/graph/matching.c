/* The motion matching node: it decides when to search and where to jump, and warps what it plays
 * towards the trajectory. The search itself is in src/match. */
#include "core/sized.h"
#include "graph/fingerprint.h"
#include "graph/matcher.h"
#include "match/query.h"

#include <string.h>

typedef struct gt_matching {
    gt_matcher matcher;
    gait_matching_options options;
} gt_matching;

typedef struct gt_matching_state {
    gt_matcher_state base;
    double waited;   /* Seconds since the last search. */
    double warp_yaw; /* The yaw that warping adds to this tick's root motion. */
    gait_trajectory trajectory;
} gt_matching_state;

/* A winner within this many seconds of the playing pose, in the same source, is not worth a jump.
 * Nor is any other phase of a cycle no longer than SHORT_CYCLE_SECONDS. */
static const double SAME_POSE_SECONDS = 0.25;
static const double SHORT_CYCLE_SECONDS = 2.5;

/* A winner whose speed is off by the first fraction ignores the input. One that is better by the
 * second is worth a rougher transition. */
static const double IGNORED_SPEED_GAP = 0.4;
static const double MIN_SPEED_GAP_GAIN = 0.2;

/* A winner that is too slow by this fraction has nearly stopped, which is worse than turning by
 * warping. */
static const double STALLED_SPEED_GAP = 2.0 / 3;

/* The bias towards the playing pose applies to no more of its cost than this, half the cost between
 * two random poses. A query that no pose meets adds to every cost, and would otherwise make the
 * playing pose unbeatable. */
static const double MAX_FAVOURED_COST = 1;

/* Travel further than this from a requested facing is strafing. */
static const double STRAFE_ANGLE = 30 * GT_DEGREE;

/* A trajectory that keeps less than this fraction of its speed is stopping, and a walk would only
 * circle its end. */
static const double CONTINUING_SPEED_FRACTION = 0.25;

static bool is_near_playing_pose(const gt_row_source *source, double time, int row) {
    if (row < source->first_row || row >= source->first_row + source->row_count) return false;
    double apart = fabs(gt_row_time(source, row) - time);
    if (source->loops)
        apart =
            source->duration <= SHORT_CYCLE_SECONDS ? 0 : gt_min(apart, source->duration - apart);
    return apart <= SAME_POSE_SECONDS;
}

/* The inputs of one search. */
typedef struct matching_query {
    const gt_row_source *source; /* The source that may continue, or NULL. */
    float playing[GT_MAX_COLUMNS], query[GT_MAX_COLUMNS];
} matching_query;

static void build_matching_query(const gait_character *character, const gt_matching *matching,
                                 const gt_matching_state *state, const gt_forecast *forecast,
                                 matching_query *search) {
    const gt_tables *tables = &matching->matcher.database->tables;
    size_t size = (size_t)tables->column_count * sizeof(float);
    bool plays = !state->base.entered;
    memset(search->playing, 0, size);
    if (plays)
        gt_query_playing(tables, gt_matcher_source(&matching->matcher, &state->base),
                         state->base.time, search->playing);
    memcpy(search->query, search->playing, size);
    gt_query_respond(tables, forecast, plays ? matching->options.input_blend : 0, search->query);
    if (!plays) gt_query_guess_pose(tables, state->base.traits, search->query);
    gt_matcher_overlay(character, &matching->matcher, search->query);
}

/* Returns the index to search, or NULL if no search is needed. A character that should stand lets a
 * stop finish and then searches only idles. Otherwise it would hop between the standing ends of
 * clips for ever. */
static const gt_index *choose_search_index(const gt_forecast *forecast, const gt_matching *matching,
                                           const gt_matching_state *state, matching_query *search) {
    const gait_database *database = matching->matcher.database;
    const gt_partition *partition = gt_database_partition(database, state->base.traits);
    if (search->source &&
        gt_query_is_met(database, &matching->options, search->playing, search->query))
        return NULL;
    if (!partition->idles.lines || state->base.given || !gt_query_is_still(database, forecast))
        return &partition->index;
    if (search->source) {
        const gt_row *first = &database->tables.rows[search->source->first_row];
        if (gt_source_settles(database, search->source, state->base.time) ||
            (search->source->loops && (first->flags & GT_ROW_IDLE)))
            return NULL;
    }
    search->source = NULL;
    return &partition->idles;
}

static double signed_speed_gap(const gt_forecast *forecast, const gt_matching *matching, int row) {
    const gait_database *database = matching->matcher.database;
    const gt_row_source *source = gt_source_of(&database->tables, row);
    return gt_speed_mismatch(database, source, gt_row_time(source, row), forecast);
}

static double row_speed_gap(const gt_forecast *forecast, const gt_matching *matching, int row) {
    return fabs(signed_speed_gap(forecast, matching, row));
}

/* If the clips have no transitions between them, every jump costs more than ignoring the input, and
 * the character is stuck in its clip. So the query's pose is replaced, by half and then fully, with
 * that of a row which suits the trajectory. Returns whether that found a better winner. */
static bool relax_query_pose(const gt_forecast *forecast, const gt_matching *matching,
                             const gt_matching_state *state, const gt_index *index, float *query,
                             gt_search_result *winner) {
    double gap = state->base.given ? 0 : row_speed_gap(forecast, matching, winner->row);
    if (gap < IGNORED_SPEED_GAP) return false;
    float suited[GT_MAX_COLUMNS], halfway[GT_MAX_COLUMNS];
    size_t size = (size_t)index->table.columns * sizeof(float);
    gt_query_guess_pose(&matching->matcher.database->tables, state->base.traits,
                        memcpy(suited, query, size));
    for (int i = 0; i < index->table.columns; i++)
        halfway[i] = (query[i] + suited[i]) / 2;
    for (int attempt = 0; attempt < 2; attempt++) {
        const float *tried = attempt == 0 ? halfway : suited;
        gt_search_result found =
            gt_index_search(index, tried, (gt_search_result){GAIT_NONE, INFINITY});
        if (row_speed_gap(forecast, matching, found.row) > gap - MIN_SPEED_GAP_GAIN) continue;
        memcpy(query, tried, size);
        *winner = found;
        return true;
    }
    return false;
}

/* Sets the winner, and returns true if the current source should continue. */
static bool choose_winner(const gt_forecast *forecast, const gt_matching *matching,
                          const gt_matching_state *state, const gt_index *index,
                          matching_query *search, gt_search_result *found) {
    const gt_tables *tables = &matching->matcher.database->tables;
    int here = search->source ? gt_row_at(search->source, state->base.time) : GAIT_NONE;
    gt_search_result rival = {GAIT_NONE, INFINITY};
    if (search->source) {
        gt_table between_rows = {search->playing, tables->multipliers + here, tables->column_count};
        rival.cost = gt_weighted_cost(&between_rows, 0, search->query, index->weights);
        rival.cost -=
            (float)(gt_min(rival.cost, MAX_FAVOURED_COST) * (1 - matching->options.favour));
    }
    *found = gt_index_search(index, search->query, rival);
    bool stays =
        search->source && (found->row == GAIT_NONE ||
                           is_near_playing_pose(search->source, state->base.time, found->row));
    if (stays)
        *found = (gt_search_result){
            here, gt_weighted_cost(&index->table, here, search->query, index->weights)};
    return !relax_query_pose(forecast, matching, state, index, search->query, found) && stays;
}

/* Where no clip turns as the trajectory does, standing or fidgeting matches it better than walking
 * straight. If warping can supply the yaw, the straight walk is the better answer. */
static bool warping_can_supply_yaw(const gt_forecast *forecast, const gt_matching *matching,
                                   const gt_matching_state *state) {
    if (state->base.given || matching->options.warp_rate == 0) return false;
    gait_delta wanted = gt_forecast_at(forecast, GT_WARP_AHEAD);
    gt_vec later = gt_forecast_offset(forecast, 2 * GT_WARP_AHEAD);
    if (gt_hypot(later.x - wanted.x, later.z - wanted.z) <
        CONTINUING_SPEED_FRACTION * gt_hypot(wanted.x, wanted.z))
        return false;
    double aside = gt_trajectory_yaw(&state->trajectory, gt_delta_offset(wanted), 0);
    bool strafes = gt_trajectory_strafes(&state->trajectory) &&
                   fabs(gt_wrap_angle(wanted.yaw - aside)) > STRAFE_ANGLE;
    return !strafes && fabs(aside) <= matching->options.warp_angle;
}

/* Searches if that is needed, and jumps to the winner. With `must`, continuing is not an option. */
static void search_and_jump(gait_character *character, const gt_matching *matching,
                            gt_matching_state *state, const gt_forecast *forecast, bool must) {
    const gt_tables *tables = &matching->matcher.database->tables;
    gt_matcher_state *base = &state->base;
    matching_query search;
    search.source = must ? NULL : gt_matcher_source(&matching->matcher, base);
    state->waited = 0;
    build_matching_query(character, matching, state, forecast, &search);
    const gt_index *index = choose_search_index(forecast, matching, state, &search);
    if (!index) return;
    float weights[GT_MAX_COLUMNS];
    gt_index calibrated = *index;
    gt_matcher_calibrate(&matching->matcher, state, &calibrated, weights);
    index = &calibrated;
    gt_search_result found;
    bool stays = choose_winner(forecast, matching, state, index, &search, &found);
    double lag = signed_speed_gap(forecast, matching, found.row);
    if (lag >= STALLED_SPEED_GAP && warping_can_supply_yaw(forecast, matching, state)) {
        matching_query straight = search;
        gt_search_result other;
        build_matching_query(character, matching, state, forecast, &straight);
        gt_query_straighten(tables, forecast, straight.query);
        bool goes_on = choose_winner(forecast, matching, state, index, &straight, &other);
        if (row_speed_gap(forecast, matching, other.row) <= lag - MIN_SPEED_GAP_GAIN) {
            search = straight;
            found = other;
            stays = goes_on;
        }
    }
    memcpy(gt_matcher_memory_of(&matching->matcher, state).query, search.query,
           (size_t)tables->column_count * sizeof(float));
    gt_matcher_note(base, found);
    if (stays) return;
    /* On entry, the node that activated this one handles the transition. */
    if (!base->entered && matching->options.blend > 0)
        gt_character_inertialize(character, matching->options.blend);
    gt_matcher_jump(&matching->matcher, base, found.row);
}

GT_NO_TAIL_PADDING(gait_matching_options, warp_pace);

/* The time constants, in seconds, with which warping corrects an error in direction and in
 * speed. */
static const double YAW_WARP_LAG = 0.15;
static const double RATE_WARP_LAG = 0.2;

/* A database whose clips reach this yaw rate to both sides corrects errors beyond USUAL_WARP_ANGLE
 * by itself. */
static const double COVERED_YAW_RATE = 30 * GT_DEGREE;
static const double USUAL_WARP_ANGLE = 45 * GT_DEGREE;

static const gait_matching_options MATCHING_DEFAULTS = {.size = sizeof MATCHING_DEFAULTS,
                                                        .interval = 0.1,
                                                        .blend = 0.2,
                                                        .favour = 0.85,
                                                        .position_tolerance = 0.03,
                                                        .facing_tolerance = 0.05,
                                                        .warp_rate = 60 * GT_DEGREE,
                                                        .warp_angle = GAIT_AUTO,
                                                        .warp_pace = 1.2};

void gait_matching_options_init(gait_matching_options *options, size_t size) {
    gt_sized_init(options, size, &MATCHING_DEFAULTS, sizeof MATCHING_DEFAULTS);
}

static gait_status matching_prepare(gait_graph *graph, gt_node *node, gait_error *error) {
    (void)error;
    if (((gt_matching *)node)->options.blend > 0) graph->inertializes = true;
    return GAIT_OK;
}

static void matching_init(gait_character *character, const gt_node *node) {
    gt_matching_state *state = gt_state_of(character, node);
    gt_matcher_init(character, node);
    const gait_database *database = ((const gt_matcher *)node)->database;
    gt_trajectory_init(&state->trajectory, database->top_speed);
    state->trajectory.front = (uint8_t)gt_database_front(database);
}

/* Whether the source has poses with the right traits for that many more seconds. */
static bool source_can_play(const gt_matching *matching, const gt_matcher_state *state,
                            double seconds) {
    if (state->source == GAIT_NONE) return false;
    const gt_row_source *source = gt_matcher_source(&matching->matcher, state);
    if (!source->loops && state->time + seconds > source->duration) return false;
    int first = gt_row_at(source, state->time) - source->first_row;
    int last =
        gt_row_at(source, state->time + gt_min(seconds, source->duration)) - source->first_row;
    for (int i = first; i <= last; i++) {
        int within = source->loops ? i % (source->row_count - 1) : i;
        const gt_row *row = &matching->matcher.database->tables.rows[source->first_row + within];
        if (!(row->flags & GT_ROW_PLAYABLE) || row->traits != state->traits) return false;
    }
    return true;
}

static void warp_towards_trajectory(const gt_tick *tick, const gt_matching *matching,
                                    gt_matching_state *state, const gt_forecast *forecast,
                                    double influence) {
    const gait_matching_options *options = &matching->options;
    gt_matcher_state *base = &state->base;
    gt_warp wanted =
        gt_find_warp(matching->matcher.database, gt_matcher_source(&matching->matcher, base),
                     base->time, base->rate, forecast);
    double rate = gt_clamp(wanted.rate, 1 / options->warp_pace, options->warp_pace);
    base->rate = gt_lerp(rate, base->rate, gt_exp(-tick->dt / RATE_WARP_LAG));
    if (fabs(wanted.angle) > options->warp_angle) return;
    /* The actor has not yet received the yaw of this tick's earlier substeps. */
    double warp_yaw = (wanted.angle - state->warp_yaw) * (1 - gt_exp(-tick->dt / YAW_WARP_LAG));
    double most = options->warp_rate * base->rate * tick->dt;
    state->warp_yaw += gt_clamp(warp_yaw, -most, most) * influence;
}

static void matching_choose(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited) {
    const gt_matching *matching = (const gt_matching *)node;
    gt_matching_state *state = gt_state_of(tick->character, node);
    gt_matcher_state *base = &state->base;
    gt_forecast forecast;
    gt_forecast_init(&forecast, &state->trajectory, &tick->character->state->mover);
    if (base->entered || (tick->start == 0 && tick->dt > 0)) {
        double ahead = fabs(tick->character->dt * inherited->rate) * base->rate;
        bool must = base->entered || base->forced || !source_can_play(matching, base, ahead);
        if (must || state->waited >= matching->options.interval - GT_MIN_MEASURABLE_SECONDS)
            search_and_jump(tick->character, matching, state, &forecast, must);
    }
    state->waited += fabs(tick->dt);
    if (tick->dt > 0 && (matching->options.warp_rate > 0 || matching->options.warp_pace > 1))
        warp_towards_trajectory(tick, matching, state, &forecast,
                                inherited->influence * inherited->root_weight);
    gt_matcher_play(tick, &matching->matcher, inherited, tick->dt * inherited->rate * base->rate);
}

/* The trajectory advances even while the node has no weight, so that it is ready when the node is
 * activated. */
static void matching_adjust_root(gait_character *character, const gt_node *node, double dt,
                                 gait_delta *delta) {
    gt_matching_state *state = gt_state_of(character, node);
    delta->yaw += state->warp_yaw;
    state->warp_yaw = 0;
    gt_trajectory_advance(&state->trajectory, &character->state->mover, fabs(dt));
}

static void matching_fingerprint(const gt_node *node, uint64_t *hash) {
    const gt_matching *matching = (const gt_matching *)node;
    const gait_matching_options *options = &matching->options;
    gt_matcher_fingerprint(&matching->matcher, hash);
    GT_HASH_NUMBERS(hash, options->interval, options->blend, options->favour,
                    options->position_tolerance, options->facing_tolerance, options->input_blend,
                    options->warp_rate, options->warp_angle, options->warp_pace);
}

static bool matching_state_is_valid(const gt_node *node, const char *bytes) {
    const gt_matching *matching = (const gt_matching *)node;
    gt_matching_state state;
    memcpy(&state, bytes, sizeof state);
    /* Easing towards the highest rate may round past it. */
    return gt_matcher_is_valid(&matching->matcher, bytes,
                               matching->options.warp_pace * (1 + 1e-9)) &&
           gt_is_duration(state.waited) && gt_is_moderate(state.warp_yaw) &&
           state.trajectory.front == gt_database_front(matching->matcher.database) &&
           gt_trajectory_is_valid(&state.trajectory);
}

static const gt_kind MATCHING_KIND = {.name = "matching",
                                      .prepare = matching_prepare,
                                      .fingerprint = matching_fingerprint,
                                      .state_is_valid = matching_state_is_valid,
                                      .init = matching_init,
                                      .enter = gt_matcher_enter,
                                      .choose = matching_choose,
                                      .adjust_root = matching_adjust_root};

/* With clips that only go straight, a character that did not warp would ignore a sharp turn. */
static double usual_warp_angle(const gait_database *database) {
    bool turns = gait_database_coverage(database, 0, INFINITY, COVERED_YAW_RATE, INFINITY) > 0 &&
                 gait_database_coverage(database, 0, INFINITY, -INFINITY, -COVERED_YAW_RATE) > 0;
    return turns ? USUAL_WARP_ANGLE : GT_PI;
}

gait_status gait_graph_add_matching(gait_graph *graph, const gait_database *database,
                                    const gait_matching_options *options, int *node,
                                    gait_error *error) {
    gait_matching_options chosen = MATCHING_DEFAULTS;
    GT_TRY(gt_sized_read(&chosen, sizeof chosen, options, "gait_matching_options", error));
    if (chosen.warp_angle == GAIT_AUTO) chosen.warp_angle = usual_warp_angle(database);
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
    GT_TRY(gt_matcher_make(graph, &MATCHING_KIND, sizeof(gt_matching), sizeof(gt_matching_state),
                           database, &made, error));
    ((gt_matching *)made)->options = chosen;
    return gt_graph_add(graph, &made->node, database->skeleton, node, error);
}

gait_trajectory *gait_character_trajectory(gait_character *character, int node) {
    gt_node *found;
    if (gt_character_find(character, node, &MATCHING_KIND, &found, NULL) != GAIT_OK) return NULL;
    return &((gt_matching_state *)gt_state_of(character, found))->trajectory;
}
