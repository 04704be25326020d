/* What several examples share: stopping at an error, checking a result, and loading clips. */
#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

#include <gait/gait.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static gait_error error;

static inline void expect(bool holds, const char *otherwise) {
    if (holds) return;
    (void)fprintf(stderr, "%s\n", otherwise);
    exit(EXIT_FAILURE);
}

/* For a call that was given &error. */
static inline void must(gait_status status) {
    expect(status == GAIT_OK, error.message);
}

/* Compiles the file that the command line names. */
static inline gait_pack *load_pack(int argc, char **argv) {
    gait_scene *scene;
    gait_pack *pack;
    expect(argc == 2, "give the path of hero.glb");
    must(gait_scene_load(argv[1], NULL, NULL, &scene, &error));
    must(gait_pack_build(scene, NULL, NULL, &pack, &error));
    gait_scene_destroy(scene);
    return pack;
}

static inline const gait_clip *find_clip(const gait_pack *pack, const char *name) {
    const gait_clip *clip;
    must(gait_pack_find_clip(pack, name, &clip, &error));
    return clip;
}

#endif
