/* What a graph's features cost, beside a steady blend of the same three clips. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

enum { CHARACTERS = 1000, TICKS_BETWEEN_SWITCHES = 12, STATES = 50 };

typedef enum feature {
    STEADY,
    SYNCED,
    STEERED,
    CROSSFADED,
    INERTIALIZED,
    STEADY_CROWD,
    MACHINE,
    MACHINE_CROWD,
    FEATURES
} feature;

typedef struct team {
    const bench_cast *cast;
    gait_graph *graph;
    gait_character *characters[CHARACTERS];
    gait_pose *pose;
    gait_worker *worker;
    gait_matrix *matrices;
    feature shows;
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
    bool blends = t->shows <= SYNCED || t->shows == STEADY_CROWD;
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
        steer(t, t->characters[i], t->frame + i);
        gait_character_tick(t->characters[i], BENCH_DT, NULL, NULL);
        gait_character_pose(t->characters[i], t->pose, NULL);
        gait_pose_matrices(t->pose, NULL, t->matrices + (ptrdiff_t)i * t->cast->joint_count,
                           sizeof *t->matrices, NULL);
    }
    t->frame++;
}

static void crowd_frame(void *context) {
    team *t = context;
    gait_crowd crowd;
    gait_crowd_init(&crowd, sizeof crowd);
    crowd.characters = t->characters;
    crowd.count = CHARACTERS;
    crowd.matrices = t->matrices;
    crowd.dt = BENCH_DT;
    for (int i = 0; i < CHARACTERS; i++)
        steer(t, t->characters[i], t->frame + i);
    bench_ok(gait_crowd_update(&crowd, 0, CHARACTERS, t->worker, &bench_error));
    t->frame++;
}

static void gather(team *t) {
    uint64_t seed = 1;
    (t->shows >= MACHINE ? build_states : build_graph)(t);
    for (int i = 0; i < CHARACTERS; i++) {
        bench_ok(gait_character_create(t->graph, NULL, &t->characters[i], &bench_error));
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
    static const char *const keys[] = {
        NULL, "syncedVsSteady",  "spaceVsSteady",       "crossfadeVsSteady", "inertializedVsSteady",
        NULL, "machineVsSteady", "machineCrowdVsSteady"};
    static const char *const labels[] = {NULL,
                                         "Synced by footfalls",
                                         "A space, steered each tick",
                                         "Always crossfading",
                                         "Always inertializing",
                                         NULL,
                                         "A machine of 50 such blends",
                                         "The same, as a crowd"};
    team *teams = bench_alloc(FEATURES, sizeof *teams);
    gait_matrix *matrices = bench_alloc((size_t)CHARACTERS * cast->joint_count, sizeof *matrices);
    gait_pose *pose;
    gait_worker *worker;
    bench_job jobs[FEATURES];
    bench_ok(gait_worker_create(cast->skeleton, NULL, &worker, &bench_error));
    bench_ok(gait_pose_create(cast->skeleton, NULL, &pose, &bench_error));
    for (feature i = STEADY; i < FEATURES; i++) {
        teams[i] =
            (team){.cast = cast, .pose = pose, .worker = worker, .matrices = matrices, .shows = i};
        gather(&teams[i]);
        bool is_crowd = i == STEADY_CROWD || i == MACHINE_CROWD;
        jobs[i] = (bench_job){.run = is_crowd ? crowd_frame : frame, &teams[i], CHARACTERS};
    }
    bench_race(jobs, FEATURES);
    for (feature i = STEADY; i < FEATURES; i++) {
        if (i == MACHINE_CROWD)
            bench_compare(keys[i], labels[i], jobs[i].ns, "a steady crowd", jobs[STEADY_CROWD].ns);
        else if (keys[i])
            bench_compare(keys[i], labels[i], jobs[i].ns, "a steady blend", jobs[STEADY].ns);
        for (int k = 0; k < CHARACTERS; k++)
            gait_character_destroy(teams[i].characters[k]);
        gait_graph_destroy(teams[i].graph);
    }
    gait_pose_destroy(pose);
    gait_worker_destroy(worker);
    free(matrices);
    free(teams);
}
