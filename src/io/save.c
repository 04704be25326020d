/* Saving a scene as bytes: calls the writer that the output's extension names. Saving to a path is
 * built on this, in platform/scene_files.c. */
#include "io/formats.h"

#include "core/limits.h"
#include "core/sized.h"
#include "io/bvh/bvh.h"
#include "io/gltf/gltf.h"

GT_NO_TAIL_PADDING(gait_save_options, format_animation_count);

void gait_save_options_init(gait_save_options *options, size_t size) {
    gt_sized_init(options, size, &(gait_save_options){.sidecar = NULL}, sizeof *options);
}

gait_status gt_save_options_read(const gait_scene *scene, const gait_save_options *given,
                                 gait_save_options *options, gait_error *error) {
    gait_save_options_init(options, sizeof *options);
    GT_TRY(gt_sized_read(options, sizeof *options, given, "gait_save_options", error));
    if ((unsigned)options->motion_format > GAIT_MOTION_FORMAT_FLUTTER3D)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not a gait_motion_format",
                       (int)options->motion_format);
    for (size_t i = 0; options->format_animations && i < options->format_animation_count; i++)
        GT_TRY(gt_scene_check_animation(scene, options->format_animations[i], error));
    return GAIT_OK;
}

static gait_status encode_scene(gt_arena *arena, const gait_scene *scene,
                                const gt_destination *destination, const gait_save_options *options,
                                gt_outputs *outputs, gt_keys *converted, gait_error *error) {
    const char *path = destination->path;
    const char *extension = gt_path_extension(path);
    if (gt_gltf_is_binary(path) || gt_equal_ignoring_case(extension, ".gltf"))
        return gt_gltf_write(arena, scene, destination, options, outputs, converted, error);
    if (gt_equal_ignoring_case(extension, ".bvh"))
        return gt_bvh_write(arena, scene, path, outputs, error);
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                   "an output must end in .vrm, .vrma, .glb, .gltf or .bvh");
}

static gait_status encode_sidecar(gt_arena *arena, const gait_scene *scene, const char *path,
                                  const gt_keys *converted, gt_outputs *outputs,
                                  gait_error *error) {
    for (int i = 0; i < outputs->count; i++)
        if (strcmp(path, outputs->files[i].path) == 0)
            return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the sidecar would replace the output");
    gt_file *sidecar = &outputs->files[outputs->count++];
    sidecar->path = path;
    return gt_sidecar_write(arena, scene, converted, &sidecar->bytes, error);
}

/* glTF has no time before 0, so a clip that starts earlier is saved from a copy that starts at 0.
 * `saved` is a shallow copy of the scene with its own array of animations. */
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

gait_status gt_save(gt_arena *arena, const gait_scene *scene, const gt_destination *destination,
                    const gait_save_options *options, gt_outputs *outputs, gait_error *error) {
    gait_scene saved = *scene;
    saved.animations = gt_arena_copy(arena, scene->animations, (size_t)scene->animation_count,
                                     sizeof *scene->animations);
    gt_keys *converted = GT_ARENA_NEW(arena, gt_keys, scene->animation_count);
    if (!saved.animations || !converted) return GT_NO_MEMORY(error);
    *outputs = (gt_outputs){.count = 0};
    const char *path = destination->path; /* The path of the file that an error is about. */
    gait_status status = delay_early_clips(scene, &saved, error);
    if (status == GAIT_OK)
        status = encode_scene(arena, &saved, destination, options, outputs, converted, error);
    if (status == GAIT_OK && options->sidecar) {
        path = options->sidecar;
        status = encode_sidecar(arena, &saved, path, converted, outputs, error);
    }
    if (status != GAIT_OK) gt_error_within(error, "%s", path);
    for (int i = 0; i < scene->animation_count; i++)
        if (saved.animations[i].tracks != scene->animations[i].tracks)
            gt_animation_free(&scene->allocator, &saved.animations[i]);
    return status;
}

gait_status gait_scene_save_memory(const gait_scene *scene, const char *name,
                                   const gait_file_writer *writer, const gait_save_options *options,
                                   gait_error *error) {
    if (!scene || !name || !writer || !writer->write)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "saving needs a scene, a name and a writer");
    gait_save_options checked;
    GT_TRY(gt_save_options_read(scene, options, &checked, error));
    gt_arena arena = gt_arena_make(&scene->allocator);
    gt_outputs outputs;
    gait_status status =
        gt_save(&arena, scene, &(gt_destination){.path = name}, &checked, &outputs, error);
    for (int i = 0; status == GAIT_OK && i < outputs.count; i++) {
        const gt_file *file = &outputs.files[i];
        status = writer->write(writer->context, file->path, file->bytes.data, file->bytes.size);
        if (status != GAIT_OK)
            gt_error_set(error, status, "%s: cannot write it: the writer failed", file->path);
    }
    gt_arena_free(&arena);
    return status;
}
