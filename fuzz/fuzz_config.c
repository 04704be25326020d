/* The files of --config, as far as the database that they make of a small character. */
#include "match/database.h"
#include "support.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { NODES = 3, CLIPS = 2 };

static const char *const CLIP_NAMES[CLIPS] = {"walk", "run"};

static gait_scene *make_scene(void) {
    static const char *const names[NODES] = {"Hips", "LeftFoot", "RightFoot"};
    static const int parents[NODES] = {GAIT_NONE, 0, 0};
    static const gait_transform rests[NODES] = {{{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                                {{0.1F, -1, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                                {{-0.1F, -1, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    gait_scene *scene;
    if (gait_scene_create(NULL, &scene, NULL) ||
        gait_scene_add_nodes(scene, names, parents, rests, NODES, NULL))
        abort();
    for (int i = 0; i < CLIPS; i++) {
        gait_track track;
        gait_track_init(&track, sizeof track);
        track.times = (const float[]){0, 0.5F}, track.count = 2;
        track.values = (const float[]){0, 1, 0, 0, 1, (float)(i + 1)};
        if (gait_scene_add_animation(scene, CLIP_NAMES[i], NULL, NULL) ||
            gait_scene_set_track(scene, i, &track, NULL))
            abort();
    }
    return scene;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static gait_scene *scene;
    if (!scene) scene = make_scene();
    request asked = {0};
    if (config_read(fuzz_file("input.json", bytes, size), &asked.config)) {
        clip clips[CLIPS];
        document opened = {.path = "hero.glb", .clips = clips, .count = CLIPS};
        if (gait_pack_build(scene, NULL, NULL, &opened.pack, NULL)) abort();
        for (int i = 0; i < CLIPS; i++)
            clips[i] = (clip){.file = opened.path,
                              .name = CLIP_NAMES[i],
                              .compiled = gait_pack_clip(opened.pack, i),
                              .settings = config_settings(&asked.config, opened.path, CLIP_NAMES[i],
                                                          &asked.flags)};
        (void)document_add_database(&opened, &asked);
        (void)config_settings(&asked.config, "stairs/take_07.bvh", "walk", &asked.flags);
        config_report_unused(&asked.config);
        gait_pack_destroy(opened.pack);
        munmap(asked.config.used, (size_t)asked.config.count + 1);
    }
    fuzz_free_command_memory();
    return 0;
}
