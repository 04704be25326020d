/* How fast a take is retargeted, and how that grows with its length. Every joint moves, at 30 Hz.
 */
#include "bench.h"
#include "hero.h"

#include <math.h>
#include <stdlib.h>

enum { SHORT_SECONDS = 10, LONG_SECONDS = 100, TAKE_RATE = 30 };

typedef struct retargeting {
    gait_scene *character, *clips;
    gait_retarget_report report;
} retargeting;

/* The cast's skeleton, with its thighs scaled. */
static gait_scene *copy_skeleton(const gait_scene *source, float thigh) {
    gait_scene *scene;
    bench_ok(gait_scene_create(NULL, &scene, &bench_error));
    for (int node = 0; node < gait_scene_node_count(source); node++) {
        const char *name = gait_scene_node_name(source, node);
        int parent = gait_scene_node_parent(source, node);
        gait_transform rest = *gait_scene_node_rest(source, node);
        if (node == HERO_LEFT_SHIN || node == HERO_RIGHT_SHIN) rest.translation.y *= thigh;
        bench_ok(gait_scene_add_nodes(scene, &name, &parent, &rest, 1, &bench_error));
    }
    return scene;
}

/* Repeats a track of the walk, which lasts a second. A joint that the walk leaves still sways. */
static void key_take(const gait_scene *source, gait_scene *take, int node, gait_property property,
                     int seconds) {
    gait_track walk;
    gait_track_init(&walk, sizeof walk);
    bool walks =
        gait_scene_track(source, HERO_WALK, node, property, &walk) && walk.count > HERO_RATE;
    size_t width = property == GAIT_PROPERTY_ROTATION ? 4 : 3;
    size_t count = (size_t)seconds * TAKE_RATE + 1;
    float *times = bench_alloc(count, sizeof *times);
    float *values = bench_alloc(count * width, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        float *value = values + i * width;
        size_t lap = i / TAKE_RATE;
        times[i] = (float)i / TAKE_RATE;
        float sway[] = {0, 0, sinf(times[i]) / 100, 1};
        const float *key =
            walks ? walk.values + i % TAKE_RATE * (HERO_RATE / TAKE_RATE) * width : sway;
        for (size_t part = 0; part < width; part++)
            value[part] = key[part];
        if (property == GAIT_PROPERTY_TRANSLATION)
            value[2] += (float)hero_path(HERO_WALK, (double)lap).z;
    }
    gait_track track = {
        sizeof track, times, values, (int)count, node, property, GAIT_INTERPOLATION_LINEAR};
    bench_ok(gait_scene_set_track(take, 0, &track, &bench_error));
    free(times);
    free(values);
}

static retargeting prepare_retargeting(const gait_scene *source, int seconds) {
    retargeting work = {.character = copy_skeleton(source, 0.7F),
                        .clips = copy_skeleton(source, 1)};
    gait_retarget_report_init(&work.report, sizeof work.report);
    bench_ok(gait_scene_add_animation(work.clips, "take", NULL, &bench_error));
    key_take(source, work.clips, HERO_HIPS, GAIT_PROPERTY_TRANSLATION, seconds);
    for (int node = HERO_HIPS; node < gait_scene_node_count(source); node++)
        key_take(source, work.clips, node, GAIT_PROPERTY_ROTATION, seconds);
    return work;
}

static void retarget_take(void *context) {
    retargeting *work = context;
    gait_retargeter *retargeter;
    bench_ok(
        gait_retargeter_create(work->character, work->clips, NULL, 0, &retargeter, &bench_error));
    bench_ok(gait_retargeter_apply(retargeter, 0, &work->report, &bench_error));
    gait_retargeter_destroy(retargeter);
    bench_ok(gait_scene_remove_animation(work->character, 0, &bench_error));
}

void bench_retargeting(const bench_cast *cast) {
    if (!cast->is_hero) return; /* The take repeats the demo's walk. */
    retargeting takes[] = {prepare_retargeting(cast->scene, SHORT_SECONDS),
                           prepare_retargeting(cast->scene, LONG_SECONDS)};
    bench_job jobs[] = {{.run = retarget_take, &takes[0], SHORT_SECONDS},
                        {.run = retarget_take, &takes[1], LONG_SECONDS}};
    bench_race(jobs, COUNT(jobs));
    bench_require(!takes[1].report.copied && takes[1].report.slide < 0.02,
                  "the take was copied, or its feet slide");
    bench_compare("retargetVsRealTime", "A second of a 10 s take, paired and retargeted",
                  jobs[0].ns, "real time", 1e9);
    bench_compare("longRetargetVsShort", "A second of a 100 s take", jobs[1].ns, "a 10 s take",
                  jobs[0].ns);
    for (int i = 0; i < COUNT(takes); i++) {
        gait_scene_destroy(takes[i].character);
        gait_scene_destroy(takes[i].clips);
    }
}
