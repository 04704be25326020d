/* The character that the benchmarks play. */
#include "bench.h"

#include <gait/io.h>

#include <hero.h>
#include <math.h>
#include <stdlib.h>

enum { HANDS = 2, FINGERS = 5, KNUCKLES = 4, FINGER_JOINTS = HANDS * FINGERS * KNUCKLES };

static const hero_clip HERO_CAST[BENCH_CLIPS] = {HERO_WALK, HERO_RUN, HERO_ARC_LEFT};

/* As in most game rigs: five fingers of three joints and a tip. */
static void add_fingers(gait_scene *scene) {
    int parents[FINGER_JOINTS];
    gait_transform rests[FINGER_JOINTS];
    for (int i = 0; i < FINGER_JOINTS; i++) {
        int hand = i < FINGER_JOINTS / HANDS ? HERO_LEFT_HAND : HERO_RIGHT_HAND;
        gait_vec3 knuckle = {0, -0.08F, 0.02F * (float)(i / KNUCKLES % FINGERS - 2)};
        bool first = i % KNUCKLES == 0;
        parents[i] = first ? hand : HERO_NODES + i - 1;
        rests[i] =
            (gait_transform){first ? knuckle : (gait_vec3){0, -0.025F, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    }
    bench_ok(gait_scene_add_nodes(scene, NULL, parents, rests, FINGER_JOINTS, &bench_error));
}

/* Curls a joint about Z, by an angle that swings once in the clip. */
static void curl(gait_scene *scene, hero_clip clip, int node) {
    double duration = hero_clip_facts(clip).duration;
    int count = (int)lround(duration * HERO_RATE) + 1;
    float *times = bench_alloc((size_t)count, sizeof *times);
    gait_quat *keys = bench_alloc((size_t)count, sizeof *keys);
    for (int key = 0; key < count; key++) {
        double half = 0.1 + 0.02 * clip + 0.1 * sin(2 * M_PI * key / (count - 1) + node);
        times[key] = (float)(duration * key / (count - 1));
        keys[key] = (gait_quat){0, 0, (float)sin(half), (float)cos(half)};
    }
    gait_track track = {sizeof track,
                        times,
                        &keys->x,
                        count,
                        node,
                        GAIT_PROPERTY_ROTATION,
                        GAIT_INTERPOLATION_LINEAR};
    bench_ok(gait_scene_set_track(scene, clip, &track, &bench_error));
    free(times);
    free(keys);
}

static void cast_hero(bench_cast *cast, bool busy) {
    bench_ok(hero_create(NULL, &cast->scene, &bench_error));
    add_fingers(cast->scene);
    gait_track track;
    gait_track_init(&track, sizeof track);
    for (int i = 0; i < BENCH_CLIPS; i++) {
        cast->animations[i] = HERO_CAST[i];
        for (int node = HERO_HIPS; busy && node < HERO_NODES + FINGER_JOINTS; node++)
            if (!gait_scene_track(cast->scene, HERO_CAST[i], node, GAIT_PROPERTY_ROTATION, &track))
                curl(cast->scene, HERO_CAST[i], node);
    }
}

static gait_analysis *analyse(const gait_scene *scene, int animation) {
    gait_analysis *analysis;
    bench_ok(gait_analyze(scene, animation, NULL, NULL, &analysis, &bench_error));
    return analysis;
}

/* A file with fewer than three plays some twice. */
static void cast_file(bench_cast *cast, const char *path) {
    bench_ok(gait_scene_load(path, NULL, NULL, &cast->scene, &bench_error));
    int count = gait_scene_animation_count(cast->scene);
    int found = 0;
    bench_require(count > 0, "the file has no clips");
    for (int i = 0; i < count && found < BENCH_CLIPS; i++) {
        gait_analysis *analysis = analyse(cast->scene, i);
        if (gait_analysis_motion(analysis)) cast->animations[found++] = i;
        gait_analysis_destroy(analysis);
    }
    for (int i = 0; found < BENCH_CLIPS; i++)
        cast->animations[found++] = i % count;
}

/* Not centred, so that it is the same clip as gait_extract's, which the baseline plays. */
const gait_clip *bench_cast_compile(const bench_cast *cast, int clip, bool additive) {
    gait_build_options options;
    gait_build_options_init(&options, sizeof options);
    options.center = 0;
    options.additive = additive;
    const gait_clip *compiled;
    bench_ok(gait_pack_add_clip(cast->pack, cast->scene, cast->animations[clip], &options,
                                &compiled, &bench_error));
    return compiled;
}

bench_cast bench_cast_make(const char *path, bool busy) {
    bench_cast cast = {.is_hero = !path};
    if (path)
        cast_file(&cast, path);
    else
        cast_hero(&cast, busy);
    bench_ok(gait_pack_create(cast.scene, NULL, NULL, &cast.pack, &bench_error));
    cast.skeleton = gait_pack_skeleton(cast.pack);
    cast.joint_count = gait_skeleton_joint_count(cast.skeleton);
    for (int i = 0; i < BENCH_CLIPS; i++) {
        cast.clips[i] = bench_cast_compile(&cast, i, false);
        gait_analysis *analysis = analyse(cast.scene, cast.animations[i]);
        bench_ok(gait_extract(cast.scene, analysis, NULL, &cast.in_place[i], &bench_error));
        gait_analysis_destroy(analysis);
    }
    return cast;
}

void bench_cast_free(bench_cast *cast) {
    gait_pack_destroy(cast->pack);
    gait_scene_destroy(cast->scene);
}
