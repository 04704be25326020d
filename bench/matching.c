/* Building a very large database, and the whole stack: matching, inertialization and foot locking.
 */
#include "matched.h"

#include <stdlib.h>

enum { MANY_POSES = 500000, USUAL_POSES = 10000, CHARACTERS = 1000, WARMING_TICKS = 120 };

typedef struct throng {
    gait_graph *graph;
    gait_character *characters[CHARACTERS];
    gait_pose *pose;
    gait_matrix *matrices;
    int joint_count;
    bool steered;
    uint64_t seed;
} throng;

static void frame(void *context) {
    throng *t = context;
    for (ptrdiff_t i = 0; i < CHARACTERS; i++) {
        if (t->steered) matched_steer(t->characters[i], &t->seed);
        gait_character_tick(t->characters[i], BENCH_DT, NULL, NULL);
        gait_character_pose(t->characters[i], t->pose, NULL);
        gait_pose_matrices(t->pose, NULL, t->matrices + i * t->joint_count, sizeof *t->matrices,
                           NULL);
    }
}

/* One job is as many ticks as lie between searches. */
enum { TICKS = 6 };

static void frames(void *context) {
    for (int i = 0; i < TICKS; i++)
        frame(context);
}

static gait_graph *matched_graph(const gait_database *database, const gait_legs *legs) {
    gait_graph *graph;
    bench_ok(gait_graph_create(NULL, NULL, &graph, &bench_error));
    bench_ok(gait_graph_add_matching(graph, database, NULL, NULL, &bench_error));
    if (legs) bench_ok(gait_graph_add_foot_lock(graph, legs, NULL, &bench_error));
    bench_ok(gait_graph_finish(graph, 0, &bench_error));
    return graph;
}

static gait_graph *one_clip_graph(const bench_cast *cast) {
    gait_graph *graph;
    bench_ok(gait_graph_create(NULL, NULL, &graph, &bench_error));
    bench_ok(gait_graph_add_player(graph, cast->clips[0], NULL, NULL, &bench_error));
    bench_ok(gait_graph_finish(graph, 0, &bench_error));
    return graph;
}

static void gather(throng *t, const bench_cast *cast, const gait_database *database,
                   const gait_legs *legs) {
    t->joint_count = cast->joint_count;
    t->steered = database != NULL;
    t->seed = 1;
    t->matrices = bench_alloc((size_t)CHARACTERS * cast->joint_count, sizeof *t->matrices);
    bench_ok(gait_pose_create(cast->skeleton, NULL, &t->pose, &bench_error));
    t->graph = database ? matched_graph(database, legs) : one_clip_graph(cast);
    for (int i = 0; i < CHARACTERS; i++) {
        bench_ok(gait_character_create(t->graph, NULL, &t->characters[i], &bench_error));
        for (int tick = 0; tick < WARMING_TICKS + i % TICKS; tick++) {
            if (t->steered) matched_steer(t->characters[i], &t->seed);
            bench_ok(gait_character_tick(t->characters[i], BENCH_DT, NULL, &bench_error));
        }
    }
}

static void disperse(throng *t) {
    for (int i = 0; i < CHARACTERS; i++)
        gait_character_destroy(t->characters[i]);
    gait_graph_destroy(t->graph);
    gait_pose_destroy(t->pose);
    free(t->matrices);
}

void bench_matching(const bench_cast *cast) {
    matched m = matched_make(cast, USUAL_POSES, true);
    gait_legs *legs = NULL;
    (void)gait_legs_create(cast->skeleton, cast->clips, BENCH_CLIPS, NULL, NULL, &legs, NULL);
    throng *both = bench_alloc(2, sizeof *both);
    gather(&both[0], cast, m.database, legs);
    gather(&both[1], cast, NULL, NULL);
    bench_job jobs[] = {{.run = frames, &both[0], CHARACTERS * TICKS},
                        {.run = frames, &both[1], CHARACTERS * TICKS}};
    bench_race(jobs, COUNT(jobs));
    bench_compare("matchedVsOneClip", "Matched, inertialized and locked", jobs[0].ns, "one clip",
                  jobs[1].ns);
    bench_figure("matchedStateBytes", "A matched character's state",
                 (double)gait_character_block_size(both[0].characters[0], GAIT_BLOCK_STATE),
                 "bytes");
    disperse(&both[0]), disperse(&both[1]);
    free(both);
    gait_legs_destroy(legs);
    matched_free(&m);
}

void bench_database(const bench_cast *cast) {
    matched m = matched_make(cast, MANY_POSES, false);
    bench_figure("databasePoses", "A database of", m.report.poses, "poses");
    bench_figure("databaseSeconds", "Builds in", m.build_seconds, "s");
    bench_figure("indexShareOfFeatures", "Its index takes",
                 (double)m.report.index_bytes / (double)m.report.feature_bytes, "of the features");
    matched_free(&m);
}
