/* Hands a scene to the writer that its path names, and puts the files in place. */
#include "io/formats.h"

#include "core/limits.h"
#include "core/sized.h"
#include "io/bvh/bvh.h"
#include "io/gltf/gltf.h"
#include "scene/edit.h"

#include <string.h>

GT_NO_TAIL_PADDING(gait_save_options, format_animation_count);

void gait_save_options_init(gait_save_options *options, size_t size) {
    gt_sized_init(options, size, &(gait_save_options){.sidecar = NULL}, sizeof *options);
}

static gait_status write_scene(gt_arena *arena, const gait_scene *scene, const char *path,
                               const gait_save_options *options, gt_outputs *outputs,
                               gt_keys *converted, gait_error *error) {
    const char *extension = gt_path_extension(path);
    if (gt_gltf_is_binary(path) || gt_equal_ignoring_case(extension, ".gltf"))
        return gt_gltf_write(arena, scene, path, options, outputs, converted, error);
    if (gt_equal_ignoring_case(extension, ".bvh"))
        return gt_bvh_write(arena, scene, path, outputs, error);
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                   "an output must end in .vrm, .vrma, .glb, .gltf or .bvh");
}

static gait_status add_sidecar(gt_arena *arena, const gait_scene *scene, const char *path,
                               const gt_keys *converted, gt_outputs *outputs, gait_error *error) {
    const char *folder = gt_path_folder(arena, path);
    if (!folder) return gt_file_fail("write it", error);
    for (int i = 0; i < outputs->count; i++) {
        const char *other = outputs->files[i].path, *other_folder = gt_path_folder(arena, other);
        if (!other_folder) return gt_file_fail("find the output's folder", error);
        if (gt_file_same(path, other) || (strcmp(folder, other_folder) == 0 &&
                                          strcmp(gt_path_name(path), gt_path_name(other)) == 0))
            return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the sidecar would replace the output");
    }
    if (gt_gltf_reads(scene, path))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the sidecar would replace the input");
    gt_output_file *sidecar = &outputs->files[outputs->count++];
    sidecar->path = path;
    return gt_sidecar_write(arena, scene, converted, &sidecar->bytes, error);
}

static gait_status within(gait_status status, const char *path, gait_error *error) {
    if (status != GAIT_OK) gt_error_within(error, "%s", path);
    return status;
}

static gait_status save(gt_arena *arena, const gait_scene *scene, const char *path,
                        const gait_save_options *options, gait_error *error) {
    gt_outputs outputs = {0};
    const char *sidecar = options->sidecar;
    gt_keys *converted = GT_ARENA_NEW(arena, gt_keys, scene->animation_count);
    if (!converted) return GT_NO_MEMORY(error);
    GT_TRY(
        within(write_scene(arena, scene, path, options, &outputs, converted, error), path, error));
    if (sidecar)
        GT_TRY(
            within(add_sidecar(arena, scene, sidecar, converted, &outputs, error), sidecar, error));
    return gt_outputs_write(arena, &outputs, error);
}

/* glTF has no time before 0, so a clip that starts earlier is saved from a copy that starts at 0.
 * `saved` starts as a shallow copy of the scene, with a list of animations of its own. */
static gait_status delay_early_clips(const gait_scene *scene, gait_scene *saved,
                                     gait_error *error) {
    for (int i = 0; i < scene->animation_count; i++) {
        const gt_animation *animation = &scene->animations[i];
        gt_animation copy;
        double from, to;
        gt_animation_range(animation, &from, &to);
        if (from >= 0 || gt_gltf_started_early(scene, animation)) continue;
        if (to - from > GT_MAX_SECONDS)
            return GT_FAIL(error, GAIT_ERROR_LIMIT, "clip \"%s\" lasts %g s; the limit is %d s",
                           animation->name, to - from, GT_MAX_SECONDS);
        GT_TRY(gt_animation_copy(&scene->allocator, animation, animation->name, &copy, error));
        gt_animation_restart(&copy, from);
        saved->animations[i] = copy;
    }
    return GAIT_OK;
}

static gait_status save_from_zero(gt_arena *arena, const gait_scene *scene, const char *path,
                                  const gait_save_options *options, gait_error *error) {
    gait_scene saved = *scene;
    saved.animations = gt_arena_copy(arena, scene->animations, (size_t)scene->animation_count,
                                     sizeof *scene->animations);
    if (!saved.animations) return GT_NO_MEMORY(error);
    gait_status status = within(delay_early_clips(scene, &saved, error), path, error);
    if (status == GAIT_OK) status = save(arena, &saved, path, options, error);
    for (int i = 0; i < scene->animation_count; i++)
        if (saved.animations[i].tracks != scene->animations[i].tracks)
            gt_animation_free(&scene->allocator, &saved.animations[i]);
    return status;
}

gait_status gait_scene_save(const gait_scene *scene, const char *path,
                            const gait_save_options *options, gait_error *error) {
    if (!scene || !path)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "saving needs a scene and a path");
    gait_save_options given;
    gait_save_options_init(&given, sizeof given);
    GT_TRY(gt_sized_read(&given, sizeof given, options, "gait_save_options", error));
    if ((unsigned)given.motion_format > GAIT_MOTION_FORMAT_FLUTTER3D)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not a gait_motion_format",
                       (int)given.motion_format);
    for (size_t i = 0; given.format_animations && i < given.format_animation_count; i++)
        GT_TRY(gt_scene_check_animation(scene, given.format_animations[i], error));
    gt_arena arena = gt_arena_make(&scene->allocator);
    gait_status status = save_from_zero(&arena, scene, path, &given, error);
    gt_arena_free(&arena);
    return status;
}
