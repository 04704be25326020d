/* What a graph's features cost, beside a steady blend of the same three clips. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

enum { CHARACTERS = 1000, TICKS_BETWEEN_SWITCHES = 12, STATES = 50 };

/* A large machine's character has many pages to itself, so a thousand of them overflow the TLB,
 * whatever they play. Two more pairs separate that from the machine's own work: a few characters,
 * which stay in the cache, and steady ones that lie as far apart as the machines do. */
enum { FEW_CHARACTERS = 20, SPREAD_BYTES = 60 * 1024 };

typedef enum feature {
    STEADY,
    SYNCED,
    STEERED,
    CROSSFADED,
    INERTIALIZED,
    STEADY_FEW,
    STEADY_SPREAD,
    MACHINE,
    MACHINE_FEW,
    FEATURES
} feature;

typedef struct team {
    const bench_cast *cast;
    gait_graph *graph;
    gait_character *characters[CHARACTERS];
    gait_pose *pose;
    gait_matrix *matrices;
    feature shows;
    int count; /* Of the characters. Each of a few is played several times in a frame. */
    int frame;
} team;

/* Node 0 is the top, node 1 a sync group, and the players follow. */
enum { TOP, GROUP, FIRST_PLAYER };

static void add_transition(team *t, int from, int to, const char *when) {
    gait_transition_options options;
    gait_transition_options_init(&options, sizeof options);
    options.when = when;
    bench_ok(gait_graph_add_transition(t->graph, from, to, &options, &bench_error));
}

/* Each state is the steady blend. It has three transitions of its own, and two from any state. A
 * character goes to the state that `pick` numbers. */
static void build_states(team *t) {
    int states[STATES];
    gait_parameter parameter;
    gait_parameter_init(&parameter, sizeof parameter);
    parameter.name = "speed";
    bench_ok(gait_graph_create(NULL, NULL, &t->graph, &bench_error));
    bench_ok(gait_graph_add_parameter(t->graph, &parameter, &bench_error));
    parameter.name = "pick";
    bench_ok(gait_graph_add_parameter(t->graph, &parameter, &bench_error));
    bench_ok(gait_graph_add_machine(t->graph, NULL, &bench_error));
    for (int state = 0; state < STATES; state++) {
        bench_ok(gait_graph_add_blend(t->graph, true, &states[state], &bench_error));
        bench_ok(gait_graph_attach(t->graph, TOP, states[state], NULL, &bench_error));
        for (int i = 0, player; i < BENCH_CLIPS; i++) {
            bench_ok(
                gait_graph_add_player(t->graph, t->cast->clips[i], NULL, &player, &bench_error));
            bench_ok(gait_graph_attach(t->graph, states[state], player, NULL, &bench_error));
        }
    }
    for (int state = 0; state < STATES; state++) {
        char onward[32];
        (void)snprintf(onward, sizeof onward, "pick > %d", state);
        for (int step = 1; step <= 3; step++)
            add_transition(t, states[state], states[(state + step) % STATES],
                           step == 1 ? onward : "speed > 5");
    }
    for (int state = 1; state <= 2; state++)
        add_transition(t, GAIT_NONE, states[state], "speed < -1");
    bench_ok(gait_graph_finish(t->graph, TOP, &bench_error));
}

static void build_graph(team *t) {
    bench_ok(gait_graph_create(NULL, NULL, &t->graph, &bench_error));
    bool blends = t->shows <= SYNCED || t->shows >= STEADY_FEW;
    bench_ok(blends                ? gait_graph_add_blend(t->graph, true, NULL, &bench_error)
             : t->shows == STEERED ? gait_graph_add_blend_space(t->graph, 1, 1, NULL, &bench_error)
                                   : gait_graph_add_switch(t->graph, NULL, &bench_error));
    bool synced = t->shows == SYNCED || t->shows == STEERED;
    bench_ok(gait_graph_add_sync(t->graph, synced ? GAIT_SYNC_FOOTFALLS : GAIT_SYNC_NONE, NULL,
                                 &bench_error));
    gait_play_options play;
    gait_attach_options how;
    gait_play_options_init(&play, sizeof play);
    gait_attach_options_init(&how, sizeof how);
    play.sync = GROUP;
    if (t->shows == INERTIALIZED) how.transition = GAIT_TRANSITION_INERTIALIZE;
    for (int i = 0; i < BENCH_CLIPS; i++) {
        how.placed = 1;
        how.x = i;
        bench_ok(gait_graph_add_player(t->graph, t->cast->clips[i], &play, NULL, &bench_error));
        bench_ok(gait_graph_attach(t->graph, TOP, FIRST_PLAYER + i, &how, &bench_error));
    }
    bench_ok(gait_graph_finish(t->graph, TOP, &bench_error));
}

/* Transitions follow one another without a break. */
static void steer(const team *t, gait_character *character, int tick) {
    if (t->shows == STEERED)
        bench_ok(gait_character_set_point(character, TOP, tick % 200 / 100.0, 0, &bench_error));
    /* A parameter that changes makes the machine test its transitions. */
    if (t->shows >= MACHINE)
        bench_ok(gait_character_set(character, "speed", tick % 200 / 100.0, &bench_error));
    if ((t->shows == CROSSFADED || t->shows == INERTIALIZED) && tick % TICKS_BETWEEN_SWITCHES == 0)
        bench_ok(gait_character_play(character,
                                     FIRST_PLAYER + tick / TICKS_BETWEEN_SWITCHES % BENCH_CLIPS,
                                     TICKS_BETWEEN_SWITCHES * BENCH_DT, &bench_error));
}

static void frame(void *context) {
    team *t = context;
    for (int i = 0; i < CHARACTERS; i++) {
        int index = i % t->count;
        steer(t, t->characters[index], t->frame + i);
        gait_character_tick(t->characters[index], BENCH_DT, NULL, NULL);
        gait_character_pose(t->characters[index], t->pose, NULL);
        gait_pose_matrices(t->pose, NULL, t->matrices + (ptrdiff_t)index * t->cast->joint_count,
                           sizeof *t->matrices, NULL);
    }
    t->frame++;
}

static void *allocate_spread(void *context, size_t size) {
    (void)context;
    return malloc(size > SPREAD_BYTES ? size : SPREAD_BYTES);
}

static void release_spread(void *context, void *block) {
    (void)context;
    free(block);
}

static void gather(team *t) {
    static const gait_allocator spread = {allocate_spread, release_spread, NULL};
    uint64_t seed = 1;
    t->count = t->shows == STEADY_FEW || t->shows == MACHINE_FEW ? FEW_CHARACTERS : CHARACTERS;
    (t->shows >= MACHINE ? build_states : build_graph)(t);
    for (int i = 0; i < t->count; i++) {
        bench_ok(gait_character_create(t->graph, t->shows == STEADY_SPREAD ? &spread : NULL,
                                       &t->characters[i], &bench_error));
        if (t->shows >= MACHINE) {
            bench_ok(gait_character_set(t->characters[i], "pick", i % STATES, &bench_error));
            for (int tick = 0; tick < 4; tick++) /* Each takes up to 16 transitions. */
                bench_ok(gait_character_tick(t->characters[i], 1, NULL, &bench_error));
        }
        bench_ok(
            gait_character_tick(t->characters[i], 10 * bench_random(&seed), NULL, &bench_error));
    }
}

void bench_graphs(const bench_cast *cast) {
    static const struct {
        const char *key, *label;
        feature measured, baseline;
        const char *baseline_label;
    } rows[] = {
        {"syncedVsSteady", "Synced by footfalls", SYNCED, STEADY, "a steady blend"},
        {"spaceVsSteady", "A space, steered each tick", STEERED, STEADY, "a steady blend"},
        {"crossfadeVsSteady", "Always crossfading", CROSSFADED, STEADY, "a steady blend"},
        {"inertializedVsSteady", "Always inertializing", INERTIALIZED, STEADY, "a steady blend"},
        {"machineVsSteady", "A machine of 50 such blends", MACHINE, STEADY, "a steady blend"},
        {"machineVsSpread", "The same", MACHINE, STEADY_SPREAD, "blends that lie as far apart"},
        {"fewMachinesVsSteady", "The same, on 20 characters", MACHINE_FEW, STEADY_FEW,
         "20 blends"}};
    team *teams = bench_alloc(FEATURES, sizeof *teams);
    gait_matrix *matrices = bench_alloc((size_t)CHARACTERS * cast->joint_count, sizeof *matrices);
    gait_pose *pose;
    bench_job jobs[FEATURES];
    bench_ok(gait_pose_create(cast->skeleton, NULL, &pose, &bench_error));
    for (feature i = STEADY; i < FEATURES; i++) {
        teams[i] = (team){.cast = cast, .pose = pose, .matrices = matrices, .shows = i};
        gather(&teams[i]);
        jobs[i] = (bench_job){.run = frame, &teams[i], CHARACTERS};
    }
    bench_race(jobs, FEATURES);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        bench_compare(rows[i].key, rows[i].label, jobs[rows[i].measured].ns, rows[i].baseline_label,
                      jobs[rows[i].baseline].ns);
    for (feature i = STEADY; i < FEATURES; i++) {
        for (int k = 0; k < teams[i].count; k++)
            gait_character_destroy(teams[i].characters[k]);
        gait_graph_destroy(teams[i].graph);
    }
    gait_pose_destroy(pose);
    free(matrices);
    free(teams);
}
