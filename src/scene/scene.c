/* The scene's lifetime and its notices. */
#include "scene/scene.h"

#include <stdarg.h>
#include <stdio.h>

gait_status gait_scene_create(const gait_allocator *allocator, gait_scene **scene,
                              gait_error *error) {
    if (!scene) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no place for the scene");
    *scene = gt_alloc(allocator, 1, sizeof **scene);
    if (!*scene) return GT_NO_MEMORY(error);
    (*scene)->allocator = gt_allocator(allocator);
    return GAIT_OK;
}

void gait_scene_destroy(gait_scene *scene) {
    if (!scene) return;
    const gait_allocator *allocator = &scene->allocator;
    if (scene->origin.release) scene->origin.release(scene->origin.file);
    for (int i = 0; i < scene->node_count; i++)
        gt_free(allocator, scene->nodes[i].name);
    for (int i = 0; i < scene->skin_count; i++) {
        gt_free(allocator, scene->skins[i].joints);
        gt_free(allocator, scene->skins[i].inverse_binds);
    }
    for (int i = 0; i < scene->mesh_count; i++) {
        gt_free(allocator, scene->meshes[i].positions);
        gt_free(allocator, scene->meshes[i].joints);
        gt_free(allocator, scene->meshes[i].weights);
    }
    for (int i = 0; i < scene->animation_count; i++)
        gt_animation_free(allocator, &scene->animations[i]);
    for (int i = 0; i < scene->notice_count; i++)
        gt_free(allocator, scene->notices[i]);
    gt_free(allocator, scene->nodes);
    gt_free(allocator, scene->order);
    gt_free(allocator, scene->skins);
    gt_free(allocator, scene->meshes);
    gt_free(allocator, scene->animations);
    gt_free(allocator, scene->notices);
    gt_free(allocator, scene);
}

gait_status gt_scene_notify(gait_scene *scene, gait_error *error, const char *format, ...) {
    char **notices = gt_grow(&scene->allocator, scene->notices, &scene->notice_capacity,
                             scene->notice_count + 1, sizeof *notices);
    if (!notices) return GT_NO_MEMORY(error);
    scene->notices = notices;
    va_list values;
    va_start(values, format);
    size_t size = (size_t)gt_imax(vsnprintf(NULL, 0, format, values), 0) + 1;
    va_end(values);
    char *text = gt_alloc(&scene->allocator, size, 1);
    if (!text) return GT_NO_MEMORY(error);
    va_start(values, format);
    (void)vsnprintf(text, size, format, values);
    va_end(values);
    notices[scene->notice_count++] = text;
    return GAIT_OK;
}

const char *gait_scene_notice(const gait_scene *scene, int index) {
    return scene && index >= 0 && index < scene->notice_count ? scene->notices[index] : NULL;
}
