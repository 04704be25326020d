/* Fuzzes the config reader, and the match database that a config makes of a small character. */
#include "convert/config.h"
#include "convert/document.h"
#include "support.h"

#include <stdlib.h>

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
        track.times = (const float[]){0, 0.5F};
        track.count = 2;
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
    gait_job *job;
    if (gait_job_create(GAIT_JOB_PACK, NULL, NULL, &job, NULL)) abort();
    if (gait_job_add_file(job, GAIT_FILE_CONFIG, "input.json", size ? bytes : (const void *)"",
                          size, NULL) == GAIT_OK) {
        gt_job_clip clips[CLIPS];
        gt_document document = {.path = "hero.glb", .clips = clips, .count = CLIPS};
        if (gait_pack_build(scene, NULL, NULL, &document.pack, NULL)) abort();
        for (int i = 0; i < CLIPS; i++)
            clips[i] =
                (gt_job_clip){.file = document.path,
                              .name = CLIP_NAMES[i],
                              .compiled = gait_pack_clip(document.pack, i),
                              .settings = gt_config_settings(job, document.path, CLIP_NAMES[i])};
        (void)gt_document_add_database(job, &document);
        (void)gt_config_settings(job, "stairs/take_07.bvh", "walk");
        gait_job_report_unused_config(job, gait_job_get_figures(job)->config_entries_used);
        gait_pack_destroy(document.pack);
    }
    gait_job_destroy(job);
    return 0;
}
