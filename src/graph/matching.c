/* The motion matching node. */
#include "graph/matching.h"

#include "core/sized.h"
#include "graph/fingerprint.h"

GT_NO_TAIL_PADDING(gait_matching_options, warp_pace);

/* Seconds in which error warping takes up about two thirds of an error in direction, and in pace.
 */
static const double TURN_LAG = 0.15, PACE_LAG = 0.2;

/* Clips that turn at this rate, each way, take errors beyond USUAL_WARP_ANGLE themselves. */
static const double TURNING = 30 * GT_DEGREE, USUAL_WARP_ANGLE = 45 * GT_DEGREE;

static const gait_matching_options DEFAULTS = {.size = sizeof DEFAULTS,
                                               .interval = 0.1,
                                               .blend = 0.2,
                                               .favour = 0.85,
                                               .position_tolerance = 0.03,
                                               .facing_tolerance = 0.05,
                                               .warp_rate = 60 * GT_DEGREE,
                                               .warp_angle = GAIT_AUTO,
                                               .warp_pace = 1.2};

void gait_matching_options_init(gait_matching_options *options, size_t size) {
    gt_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static gait_status prepare(gait_graph *graph, gt_node *node, gait_error *error) {
    (void)error;
    if (((gt_matching *)node)->options.blend > 0) graph->inertializes = true;
    return GAIT_OK;
}

static void init(gait_character *character, const gt_node *node) {
    gt_matching_state *state = gt_state_of(character, node);
    gt_matcher_init(character, node);
    const gait_database *database = ((const gt_matcher *)node)->database;
    gt_trajectory_init(&state->trajectory, database->top_speed);
    state->trajectory.front = gt_database_front(database);
}

/* Whether the source has poses with the right traits for that many more seconds. */
static bool can_play(const gt_matching *m, const gt_matcher_state *state, double seconds) {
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

static void warp(const gt_tick *tick, const gt_matching *m, gt_matching_state *state,
                 double influence) {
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

static void choose(gt_tick *tick, const gt_node *node, const gt_inheritance *share) {
    const gt_matching *m = (const gt_matching *)node;
    gt_matching_state *state = gt_state_of(tick->character, node);
    gt_matcher_state *base = &state->base;
    if (base->entered || (tick->start == 0 && tick->dt > 0)) {
        double ahead = fabs(tick->character->dt * share->rate) * base->rate;
        bool must = base->entered || base->forced || !can_play(m, base, ahead);
        if (must || state->waited >= m->options.interval - GT_MEASURABLE)
            gt_matching_search(tick->character, m, state, must);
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
    gt_matching_state *state = gt_state_of(character, node);
    delta->yaw += state->turn;
    state->turn = 0;
    gt_trajectory_advance(&state->trajectory, &character->state->mover, fabs(dt));
}

static void fingerprint(const gt_node *node, uint64_t *hash) {
    const gt_matching *m = (const gt_matching *)node;
    const gait_matching_options *o = &m->options;
    gt_matcher_fingerprint(&m->matcher, hash);
    GT_HASH_NUMBERS(hash, o->interval, o->blend, o->favour, o->position_tolerance,
                    o->facing_tolerance, o->input_blend, o->warp_rate, o->warp_angle, o->warp_pace);
}

static bool state_is_valid(const gt_node *node, const char *bytes) {
    const gt_matching *m = (const gt_matching *)node;
    gt_matching_state state;
    memcpy(&state, bytes, sizeof state);
    /* Easing towards the highest rate may round past it. */
    return gt_matcher_is_valid(&m->matcher, bytes, m->options.warp_pace * (1 + 1e-9)) &&
           gt_is_duration(state.waited) && gt_is_moderate(state.turn) &&
           state.trajectory.front == gt_database_front(m->matcher.database) &&
           gt_trajectory_is_valid(&state.trajectory);
}

static const gt_kind MATCHING = {.name = "matching",
                                 .prepare = prepare,
                                 .fingerprint = fingerprint,
                                 .state_is_valid = state_is_valid,
                                 .init = init,
                                 .enter = gt_matcher_enter,
                                 .choose = choose,
                                 .adjust_root = adjust_root};

/* With clips that only go straight, a character that did not warp would ignore a sharp turn. */
static double usual_warp_angle(const gait_database *database) {
    bool turns = gait_database_coverage(database, 0, INFINITY, TURNING, INFINITY) > 0 &&
                 gait_database_coverage(database, 0, INFINITY, -INFINITY, -TURNING) > 0;
    return turns ? USUAL_WARP_ANGLE : GT_PI;
}

gait_status gait_graph_add_matching(gait_graph *graph, const gait_database *database,
                                    const gait_matching_options *options, int *node,
                                    gait_error *error) {
    gait_matching_options chosen = DEFAULTS;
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
    GT_TRY(gt_matcher_make(graph, &MATCHING, sizeof(gt_matching), sizeof(gt_matching_state),
                           database, &made, error));
    ((gt_matching *)made)->options = chosen;
    return gt_graph_add(graph, &made->node, database->skeleton, node, error);
}

gait_trajectory *gait_character_trajectory(gait_character *character, int node) {
    gt_node *found;
    if (gt_character_find(character, node, &MATCHING, &found, NULL) != GAIT_OK) return NULL;
    return &((gt_matching_state *)gt_state_of(character, found))->trajectory;
}
