/* What the fuzz targets share. See support.h. */
#include "support.h"

#include "scene/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Analysis takes time in proportion to a clip's length, and a long clip covers no more code. */
#define LONGEST_ANALYSED 4.0 /* seconds */

void fuzz_require(bool holds, const char *what, const gait_error *error) {
    if (holds) return;
    /* Standard error is closed, to keep the command's readers quiet. */
    (void)printf("%s: %s\n", what, error ? error->message : "");
    (void)fflush(stdout);
    abort();
}

const char *fuzz_file(const char *path, const void *bytes, size_t size) {
    (void)remove(path);
    FILE *file = fopen(path, "wb");
    fuzz_require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0,
                 "cannot write the input", NULL);
    return path;
}

static bool is_short(const gait_scene *scene, int animation) {
    const gt_stored_motion *stored = scene->animations[animation].stored;
    double from, to;
    gt_animation_range(&scene->animations[animation], &from, &to);
    if (stored) {
        from = gt_min(from, stored->motion.times[0]);
        to = gt_max(to, stored->motion.times[stored->motion.count - 1]);
    }
    return to - from <= LONGEST_ANALYSED;
}

static void extract(gait_scene *scene) {
    gait_analysis *analysis;
    if (gait_analyze(scene, 0, NULL, NULL, &analysis, NULL) != GAIT_OK) return;
    (void)gait_extract(scene, analysis, NULL, NULL, NULL);
    gait_analysis_destroy(analysis);
}

static void save_and_load(const gait_scene *scene, gait_motion_format format) {
    static const char path[] = "saved.glb";
    gait_save_options options;
    gait_save_options_init(&options, sizeof options);
    options.motion_format = format;
    gait_error error;
    gait_scene *again;
    (void)remove(path);
    if (gait_scene_save(scene, path, &options, &error) != GAIT_OK) return;
    fuzz_require(gait_scene_load(path, NULL, NULL, &again, &error) == GAIT_OK,
                 "what was saved does not load", &error);
    fuzz_require(gait_scene_node_count(again) >= gait_scene_node_count(scene) &&
                     gait_scene_animation_count(again) == gait_scene_animation_count(scene),
                 "saving lost nodes or clips", NULL);
    gait_scene_destroy(again);
}

void fuzz_scene(const char *path) {
    gait_error error;
    gait_scene *scene;
    if (gait_scene_load(path, NULL, NULL, &scene, &error) != GAIT_OK) {
        fuzz_require(strstr(error.message, path), "an error does not name the file", &error);
        return;
    }
    bool short_clips = true;
    bool stored = false;
    for (int i = 0; i < scene->animation_count; i++) {
        short_clips = short_clips && is_short(scene, i);
        stored = stored || scene->animations[i].stored;
    }
    if (short_clips && stored) save_and_load(scene, GAIT_MOTION_FORMAT_FLUTTER3D);
    if (short_clips && scene->animation_count > 0) extract(scene);
    save_and_load(scene, GAIT_MOTION_FORMAT_GAIT);
    gait_scene_destroy(scene);
}
