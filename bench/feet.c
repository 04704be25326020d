/* What finding travel from the feet costs, and how that grows with the length of a take. */
#include "bench.h"
#include "hero.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>

enum { SHORT_TAKE = 60, LONG_TAKE = 600 }; /* cycles of the walk, each a second long */

typedef struct take {
    const gait_scene *scene;
    int animation;
    size_t bytes, most_bytes; /* The analysis's current and peak memory. */
    double distance;
} take;

/* Keeps a block's size in front of it. */
typedef union header {
    size_t size;
    max_align_t alignment;
} header;

static void *allocate(void *context, size_t size) {
    take *t = context;
    header *block = malloc(sizeof *block + size);
    if (!block) return NULL;
    block->size = size;
    t->bytes += size;
    if (t->bytes > t->most_bytes) t->most_bytes = t->bytes;
    return block + 1;
}

static void release(void *context, void *memory) {
    header *block = (header *)memory - 1;
    ((take *)context)->bytes -= block->size;
    free(block);
}

static void repeat_track(gait_scene *scene, int animation, gait_track track, int cycles) {
    size_t width = track.property == GAIT_PROPERTY_ROTATION ? 4 : 3;
    size_t keys = (size_t)track.count - 1;
    size_t count = keys * (size_t)cycles + 1;
    float *times = bench_alloc(count, sizeof *times);
    float *values = bench_alloc(count * width, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        size_t cycle = i / keys;
        times[i] = (float)cycle + track.times[i % keys];
        for (size_t part = 0; part < width; part++)
            values[i * width + part] = track.values[i % keys * width + part];
    }
    track.times = times;
    track.values = values;
    track.count = (int)count;
    bench_ok(gait_scene_set_track(scene, animation, &track, &bench_error));
    free(times);
    free(values);
}

static take make_take(gait_scene *scene, int cycles) {
    take t = {.scene = scene};
    bench_ok(gait_scene_add_animation(scene, "take", &t.animation, &bench_error));
    for (int node = 0; node < HERO_NODES; node++)
        for (gait_property property = GAIT_PROPERTY_TRANSLATION; property <= GAIT_PROPERTY_SCALE;
             property++) {
            gait_track track;
            gait_track_init(&track, sizeof track);
            if (gait_scene_track(scene, HERO_IN_PLACE + HERO_WALK, node, property, &track) &&
                track.count > 1)
                repeat_track(scene, t.animation, track, cycles);
        }
    return t;
}

static void analyse(void *context) {
    take *t = context;
    gait_allocator counting = {.allocate = allocate, .release = release, .context = t};
    gait_analysis *analysis;
    bench_ok(gait_analyze(t->scene, t->animation, NULL, &counting, &analysis, &bench_error));
    t->distance = gait_analysis_offset(analysis, LONG_TAKE).z;
    gait_analysis_destroy(analysis);
}

void bench_feet(const bench_cast *cast) {
    (void)cast; /* the take must be in place, and of a known length */
    gait_scene *scene;
    bench_ok(hero_create(NULL, &scene, &bench_error));
    take takes[] = {make_take(scene, SHORT_TAKE), make_take(scene, LONG_TAKE)};
    bench_job jobs[] = {{.run = analyse, &takes[0], SHORT_TAKE},
                        {.run = analyse, &takes[1], LONG_TAKE}};
    bench_race(jobs, COUNT(jobs));
    double truth = LONG_TAKE * hero_path(HERO_WALK, 1).z;
    bench_require(fabs(takes[1].distance / truth - 1) < 0.01,
                  "the distance from the feet is wrong");
    bench_compare("longTakeVsShort", "A second of a 10-minute take, analysed", jobs[1].ns,
                  "a 1-minute take", jobs[0].ns);
    bench_figure("shortTakeBytes", "Most memory for 1 minute", (double)takes[0].most_bytes,
                 "bytes");
    bench_figure("longTakeBytes", "Most memory for 10 minutes", (double)takes[1].most_bytes,
                 "bytes");
    gait_scene_destroy(scene);
}
