/* Prepares a cast for playback. Its clips go into a match database, which gives captures a smooth
 * root, mirrors them, and measures the poses that transitions are chosen by. */
#include "control/controller.h"
#include "control/seam.h"
#include "control/travel.h"

#include <gait/lock.h>

/* A loop with more strides than this is played as if it were one. */
enum { MAX_LAP_STRIDES = 8 };
/* A contact shorter than this fraction of a leg's longest is a scuff, not a stride. */
static const double STRIDE_CONTACT_FRACTION = 0.5;
/* A cut with no frames before it fades to its first pose, in these seconds. */
static const double SHORTEST_SEAM_OVERLAP = 0.1;
/* Fractions of a transition's top speed at which it sets off or rests, and is at full speed. */
static const double RESTING_FRACTION = 0.12;
static const double FULL_SPEED_FRACTION = 0.9;
/* Fractions of its whole yaw at which a turn begins and ends. */
static const double TURN_BEGUN_FRACTION = 0.02;
static const double TURN_DONE_FRACTION = 0.97;
/* The seconds after a stop comes to rest in which its feet settle. */
static const double STOP_SETTLING_SECONDS = 0.35;
/* Motion matching is the automatic style once there are this many seconds of other travel. */
static const double MATCHING_WORTH_SECONDS = 10;

static bool part_is_whole(const gait_part *part) {
    return part->from == part->clip->from && part->to == part->clip->to;
}

/* Whether a part needs a smoothed root and a hidden seam. A loop that only lost its padding does
 * not. */
static bool part_is_cut(const gait_part *part) {
    bool trimmed = part->role == GAIT_ROLE_CYCLE && part->clip->loops &&
                   part->from == part->clip->from && fabs(part->yaw) < GT_SAME_DIRECTION / 2;
    return !trimmed && !part_is_whole(part);
}

static gait_status build_cast_database(gait_controller *controller, gait_error *error) {
    const gt_cast *cast = &controller->cast;
    gait_database_options options;
    gait_database_options_init(&options, sizeof options);
    options.hold_standing = 0;
    GT_TRY(gait_database_create(controller->skeleton, &options, &controller->arena.allocator,
                                &controller->own_database, error));
    for (int i = 0; i < cast->count; i++) {
        const gait_part *part = &cast->parts[i];
        bool comes_again = false;
        for (int later = i + 1; later < cast->count; later++)
            comes_again |= cast->parts[later].clip == part->clip;
        if (comes_again) continue;
        gait_database_clip_options use;
        gait_database_clip_options_init(&use, sizeof use);
        bool transition = part->role >= GAIT_ROLE_START && part->role <= GAIT_ROLE_JUMP;
        if (transition) use.loops = 0;
        if (part->role == GAIT_ROLE_CYCLE && part_is_whole(part)) use.loops = 1;
        if (part->role >= GAIT_ROLE_START && part->role != GAIT_ROLE_JUMP && !cast->is_handed)
            use.mirror = GAIT_AUTO;
        GT_TRY(gait_database_add_clip(controller->own_database, part->clip, &use, error));
    }
    controller->database = controller->own_database;
    return gait_database_finish(controller->own_database, error);
}

static const gt_take *main_take_of(const gait_controller *controller, int source) {
    const gt_tables *tables = &controller->database->tables;
    return &tables->takes[tables->sources[source].parts[0].take];
}

static bool source_plays_alone(const gait_controller *controller, int source,
                               const gait_clip *clip) {
    const gt_tables *tables = &controller->database->tables;
    return tables->sources[source].part_count == 1 &&
           tables->clips[main_take_of(controller, source)->clip] == clip;
}

/* Sets a cycle's strides, and its phase 0, from the contacts of the first leg. */
static void measure_cycle_phase(const gait_legs *legs, gt_cycle *cycle) {
    enum { SAMPLES = 240 };
    const gt_timeline *line = &cycle->cues.timeline;
    double step = (line->to - line->from) / SAMPLES;
    bool down[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        down[i] = gait_legs_planted_at(legs, cycle->cues.clip, line->from + (i + 0.5) * step) & 1;
    int lengths[SAMPLES] = {0};
    int longest = 0;
    for (int i = 0; i < SAMPLES; i++) {
        if (down[(i + SAMPLES - 1) % SAMPLES]) continue;
        while (down[(i + lengths[i]) % SAMPLES])
            lengths[i]++;
        if (lengths[i] > lengths[longest]) longest = i;
    }
    cycle->start = line->from + fmod(longest + lengths[longest] / 2.0, SAMPLES) * step;
    /* Strides repeat evenly, whereas the pieces of one broken contact do not. */
    cycle->strides = 1;
    for (int strides = 2; strides <= MAX_LAP_STRIDES && lengths[longest] > 0; strides++) {
        int contacts = 0;
        bool even = true;
        for (int i = 0; i < SAMPLES; i++)
            contacts += lengths[i] >= STRIDE_CONTACT_FRACTION * lengths[longest];
        for (int k = 1; k < strides; k++)
            even &= down[(longest + lengths[longest] / 2 + k * SAMPLES / strides) % SAMPLES];
        if (even && contacts == strides) cycle->strides = strides;
    }
}

static gait_status prepare_cycle(gait_controller *controller, const gait_part *part,
                                 gt_cycle *cycle, gait_error *error) {
    *cycle = (gt_cycle){.part = part, .on_path = part_is_cut(part), .strides = 1};
    while (!source_plays_alone(controller, cycle->source, part->clip))
        cycle->source++;
    const gt_source_part *played = &gt_controller_source(controller, cycle->source)->parts[0];
    gt_step step =
        cycle->on_path ? gt_part_step(controller->database, played, 0, 0) : gt_step_of(part->clip);
    bool idle = part->role == GAIT_ROLE_IDLE;
    bool returns = idle && (cycle->on_path || !part->clip->loops);
    step.timeline =
        (gt_timeline){part->from, part->to, returns ? GAIT_WRAP_PING_PONG : GAIT_WRAP_LOOP};
    GT_TRY(
        gt_cues_make(&controller->arena, step.clip, step.timeline, NULL, 0, &cycle->cues, error));
    if (idle) return GAIT_OK;
    double seconds = part->to - part->from;
    if (cycle->on_path)
        cycle->overlap = gt_min(GT_SEAM_OVERLAP * seconds,
                                gt_max(part->from - part->clip->from, SHORTEST_SEAM_OVERLAP));
    else
        GT_TRY(gt_seam_bridging(controller->legs, part->clip, &controller->arena.allocator,
                                &cycle->bridging, error));
    if (!cycle->on_path && cycle->bridging == 0)
        GT_TRY(gt_seam_rounding(controller->legs, part->clip, &controller->arena.allocator,
                                &cycle->rounding, error));
    measure_cycle_phase(controller->legs, cycle);
    cycle->period = seconds / cycle->strides;
    cycle->cadence = 1 / cycle->period;
    /* The root may sway, so the stride is the sum of short steps in the root's own frame. */
    enum { PIECES = 32 };
    for (int i = 0; i < PIECES; i++) {
        gt_twist piece = gt_twist_of(gt_step_delta(&step, part->from + seconds * i / PIECES,
                                                   part->from + seconds * (i + 1) / PIECES));
        cycle->stride.x += piece.x / cycle->strides;
        cycle->stride.z += piece.z / cycle->strides;
        cycle->rise += piece.y / cycle->strides;
    }
    if (!cycle->on_path) cycle->halt = gt_seam_find_halt(part->clip, part->from, part->to);
    double halted = (cycle->halt.leading + cycle->halt.trailing) / cycle->strides;
    cycle->stride = gt_vec_add(cycle->stride, gt_vec_scale(cycle->halt.velocity, halted));
    cycle->speed = gt_vec_length(cycle->stride) * cycle->cadence;
    if (cycle->speed > 0) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_DATA, "clip \"%s\" is a cycle, but has no root motion",
                   part->clip->names);
}

/* Appends a lane of the cycles that go the way of part `first`, and marks them as placed. */
static gait_status add_lane(gait_controller *controller, int first, bool *placed,
                            gait_error *error) {
    const gait_part *parts = controller->cast.parts;
    gt_lane *lane = &controller->lanes[controller->lane_count++];
    *lane = (gt_lane){.direction = parts[first].direction, .first = controller->cycle_count};
    for (int i = first; i < controller->cast.count && parts[i].role == GAIT_ROLE_CYCLE; i++) {
        if (placed[i] ||
            fabs(gt_wrap_angle(parts[i].direction - lane->direction)) > GT_SAME_DIRECTION)
            continue;
        placed[i] = true;
        gt_cycle cycle;
        GT_TRY(prepare_cycle(controller, &parts[i], &cycle, error));
        int at = controller->cycle_count++;
        for (; at > lane->first && controller->cycles[at - 1].speed > cycle.speed; at--)
            controller->cycles[at] = controller->cycles[at - 1];
        controller->cycles[at] = cycle;
        lane->count++;
    }
    return GAIT_OK;
}

static void add_reversed_lane(gait_controller *controller) {
    const gt_lane *ahead = &controller->lanes[0];
    gt_lane *lane = &controller->lanes[controller->lane_count++];
    *lane = (gt_lane){gt_wrap_angle(ahead->direction + GT_PI), controller->cycle_count,
                      gt_imin(ahead->count, GT_MAX_REVERSED_CYCLES), true};
    for (int i = 0; i < lane->count; i++) {
        gt_cycle *cycle = &controller->cycles[controller->cycle_count++];
        *cycle = controller->cycles[ahead->first + i];
        cycle->period = -cycle->period;
        cycle->stride = gt_vec_scale(cycle->stride, -1);
        cycle->rise = -cycle->rise;
    }
}

static gait_status prepare_cycles(gait_controller *controller, gait_error *error) {
    const gt_cast *cast = &controller->cast;
    bool placed[GT_MAX_CAST_CYCLES + 1] = {false};
    GT_TRY(prepare_cycle(controller, &cast->parts[0], &controller->idle, error));
    int nearest = 1;
    for (int i = 1; i < cast->count && cast->parts[i].role == GAIT_ROLE_CYCLE; i++)
        if (fabs(cast->parts[nearest].direction) > GT_SAME_DIRECTION &&
            fabs(cast->parts[i].direction) < fabs(cast->parts[nearest].direction))
            nearest = i;
    GT_TRY(add_lane(controller, nearest, placed, error));
    for (int i = 1; i < cast->count && cast->parts[i].role == GAIT_ROLE_CYCLE; i++)
        if (!placed[i]) GT_TRY(add_lane(controller, i, placed, error));
    add_reversed_lane(controller);
    return GAIT_OK;
}

/* The first time at which a source's speed, or its yaw so far, reaches a fraction of the most. With
 * `backwards`, it is the last time instead. */
static double time_of_fraction(const gait_controller *controller, const gt_row_source *source,
                               bool of_yaw, bool backwards, double fraction) {
    const gt_row *rows = controller->database->tables.rows + source->first_row;
    double most = 0;
    for (int i = 0; i < source->row_count; i++)
        most = of_yaw ? most + rows[i].turning : gt_max(most, rows[i].speed);
    double value = 0;
    for (int i = 0; i < source->row_count; i++) {
        int row = backwards ? source->row_count - 1 - i : i;
        value = of_yaw ? value + rows[row].turning : rows[row].speed;
        if (value * most >= fraction * most * most) return row * gt_source_step(source);
    }
    return source->duration;
}

static double time_of_lowest_speed(const gait_controller *controller, const gt_row_source *source) {
    const gt_row *rows = controller->database->tables.rows + source->first_row;
    int slowest = 0;
    for (int i = 1; i < source->row_count; i++)
        if (rows[i].speed < rows[slowest].speed) slowest = i;
    return slowest * gt_source_step(source);
}

static gt_transition measure_transition(const gait_controller *controller, const gait_part *part,
                                        int index) {
    const gt_row_source *source = gt_controller_source(controller, index);
    gt_transition made = {part, index, .mirrored = main_take_of(controller, index)->mirrored != 0};
    if (part->role == GAIT_ROLE_START) {
        made.key = time_of_fraction(controller, source, false, false, RESTING_FRACTION);
        made.end = time_of_fraction(controller, source, false, false, FULL_SPEED_FRACTION);
    } else if (part->role == GAIT_ROLE_STOP) {
        made.key = time_of_fraction(controller, source, false, true, RESTING_FRACTION);
        made.end = gt_min(made.key + STOP_SETTLING_SECONDS, source->duration);
    } else if (part->role == GAIT_ROLE_JUMP) {
        made.key = (part->from - source->parts[0].start) / source->parts[0].pace;
        made.end = (part->to - source->parts[0].start) / source->parts[0].pace;
    } else {
        made.key = part->role == GAIT_ROLE_PIVOT
                       ? time_of_lowest_speed(controller, source)
                       : time_of_fraction(controller, source, true, false, TURN_BEGUN_FRACTION);
        made.end = time_of_fraction(controller, source, true, false, TURN_DONE_FRACTION);
    }
    return made;
}

/* Finds each source's part, and lists the transitions. */
static gait_status prepare_sources(gait_controller *controller, gait_error *error) {
    const gt_tables *tables = &controller->database->tables;
    gt_arena *arena = &controller->arena;
    gt_cues *cues = GT_ARENA_NEW(arena, gt_cues, tables->take_count);
    controller->take_cues = cues;
    controller->source_parts = GT_ARENA_NEW(arena, const gait_part *, tables->source_count);
    controller->transitions = GT_ARENA_NEW(arena, gt_transition, tables->source_count);
    if (!cues || !controller->source_parts || !controller->transitions) return GT_NO_MEMORY(error);
    for (int take = 0; take < tables->take_count; take++) {
        gt_step step = gt_part_step(controller->database, &(gt_source_part){.take = take}, 0, 0);
        GT_TRY(gt_cues_make(arena, step.clip, step.timeline, NULL, 0, &cues[take], error));
    }
    for (int source = 0; source < tables->source_count; source++) {
        const gait_part *part = NULL;
        for (int i = 0; i < controller->cast.count; i++)
            if (controller->cast.parts[i].clip ==
                tables->clips[main_take_of(controller, source)->clip])
                part = &controller->cast.parts[i];
        controller->source_parts[source] = part;
        if (part && part->role >= GAIT_ROLE_START && part->role <= GAIT_ROLE_JUMP &&
            tables->sources[source].part_count == 1 && tables->sources[source].parts[0].pace > 0)
            controller->transitions[controller->transition_count++] =
                measure_transition(controller, part, source);
    }
    return GAIT_OK;
}

static gait_status measure_legwork(gait_controller *controller, gait_error *error) {
    const gt_cast *cast = &controller->cast;
    gt_legwork *legwork = GT_ARENA_NEW(&controller->arena, gt_legwork, cast->count);
    if (!legwork) return GT_NO_MEMORY(error);
    controller->legwork = legwork;
    for (int i = 0; i < cast->count; i++)
        GT_TRY(gt_legwork_measure(controller->legs, &cast->parts[i], &controller->arena.allocator,
                                  &legwork[i], error));
    return GAIT_OK;
}

static gait_style choose_automatic_style(const gait_controller *controller) {
    const gt_cast *cast = &controller->cast;
    double travel_seconds = 0;
    bool has_transitions = false;
    for (const gait_part *part = cast->parts; part < cast->parts + cast->count; part++) {
        if (part->role == GAIT_ROLE_TRAVEL) travel_seconds += part->to - part->from;
        has_transitions |= part->role >= GAIT_ROLE_START && part->role <= GAIT_ROLE_TURN;
    }
    /* A capture played whole is better than the one stride that was cut from it. */
    bool captured = controller->cycles[0].on_path && travel_seconds > 0;
    if (captured || travel_seconds >= MATCHING_WORTH_SECONDS) return GAIT_STYLE_MATCHING;
    return has_transitions ? GAIT_STYLE_DISTANCE : GAIT_STYLE_BLEND;
}

gait_status gt_repertoire_build(gait_controller *controller, gait_error *error) {
    controller->database = controller->options.database;
    if (!controller->database) GT_TRY(build_cast_database(controller, error));
    gt_sincos front = gt_sin_cos(controller->cast.front);
    controller->ahead = (gt_vec){front.sin, 0, front.cos};
    if (gait_legs_count(controller->legs) == 2) {
        gt_vec apart = gt_vec_sub(controller->legs->legs[0].home, controller->legs->legs[1].home);
        controller->first_leg_side = gt_vec_cross(controller->ahead, apart).y > 0 ? 1 : -1;
    }
    GT_TRY(prepare_cycles(controller, error));
    GT_TRY(prepare_sources(controller, error));
    GT_TRY(measure_legwork(controller, error));
    controller->automatic_style = choose_automatic_style(controller);
    return gt_travel_index(controller, error);
}
