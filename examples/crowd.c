/* A crowd on OpenMP, with levels of detail: example-crowd hero.glb
 *
 * It plays the same second on one thread and on four, and shows that the bits are the same. */
#include "common.h"

#include <omp.h>
#include <string.h>

enum { COUNT = 500, NEAR = 100, BATCH = 32, THREADS = 4, FRAMES = 60 };

static void update(gait_crowd *crowd, gait_worker *const *workers, int threads) {
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int first = 0; first < crowd->count; first += BATCH) {
        int end = first + BATCH < crowd->count ? first + BATCH : crowd->count;
        gait_error own;
        gait_worker *worker = workers[omp_get_thread_num()];
        expect(gait_crowd_update(crowd, first, end, worker, &own) == GAIT_OK, own.message);
    }
    crowd->frame++;
}

/* Returns how far the last character, who is seldom posed, has gone. */
static double play(const gait_clip *clip, const gait_graph *graph, int threads,
                   gait_matrix *matrices) {
    const gait_skeleton *skeleton = gait_clip_skeleton(clip);
    gait_character *characters[COUNT];
    gait_worker *workers[THREADS];
    int detail[COUNT], intervals[COUNT];
    for (int i = 0; i < threads; i++)
        must(gait_worker_create(skeleton, NULL, &workers[i], &error));
    for (int i = 0; i < COUNT; i++) {
        must(gait_character_create(graph, NULL, &characters[i], &error));
        must(gait_character_seek(characters[i], 0, gait_clip_to(clip) * i / COUNT, &error));
        detail[i] = i < NEAR ? gait_skeleton_joint_count(skeleton) : 16;
        intervals[i] = i < NEAR ? 1 : 3;
    }

    gait_crowd crowd;
    gait_crowd_init(&crowd, sizeof crowd);
    crowd.characters = characters;
    crowd.count = COUNT;
    crowd.dt = 1.0 / FRAMES;
    crowd.matrices = matrices;
    crowd.detail = detail;
    crowd.intervals = intervals;
    for (int frame = 0; frame < FRAMES; frame++)
        update(&crowd, workers, threads);

    double ahead = gait_mover_place(gait_character_mover(characters[COUNT - 1])).position.z;
    for (int i = 0; i < COUNT; i++)
        gait_character_destroy(characters[i]);
    for (int i = 0; i < threads; i++)
        gait_worker_destroy(workers[i]);
    return ahead;
}

int main(int argc, char **argv) {
    gait_pack *pack = load_pack(argc, argv);
    const gait_clip *clip = find_clip(pack, "walk");
    gait_graph *graph;
    must(gait_graph_create(NULL, NULL, &graph, &error));
    must(gait_graph_add_player(graph, clip, NULL, NULL, &error));
    must(gait_graph_finish(graph, 0, &error));

    size_t each = (size_t)COUNT * (size_t)gait_skeleton_joint_count(gait_pack_skeleton(pack));
    gait_matrix *matrices = calloc(2 * each, sizeof *matrices);
    expect(matrices != NULL, "out of memory");
    double alone = play(clip, graph, 1, matrices);
    double together = play(clip, graph, THREADS, matrices + each);
    bool same = alone == together &&
                memcmp((char *)matrices, matrices + each, each * sizeof *matrices) == 0;
    expect(fabs(together - 1.4) < 0.01, "a level of detail changed the walk's 1.4 m/s");
    printf("%d characters went %.2f in 1 s, with %s bits on 1 thread and on %d.\n", COUNT, together,
           same ? "the same" : "different", THREADS);
    free(matrices);
    gait_graph_destroy(graph);
    gait_pack_destroy(pack);
    return !same;
}
