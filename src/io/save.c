/* Hands a scene to the writer that its path names, and puts the files in place. */
#include "io/formats.h"

#include "core/sized.h"
#include "io/bvh/bvh.h"
#include "io/gltf/gltf.h"

#include <string.h>

GT_NO_TAIL_PADDING(gait_save_options, unused);

void gait_save_options_init(gait_save_options *options, size_t size) {
    gt_sized_init(options, size, &(gait_save_options){.sidecar = NULL}, sizeof *options);
}

static gait_status write_scene(gt_arena *arena, const gait_scene *scene, const char *path,
                               const gait_save_options *options, gt_outputs *outputs,
                               gait_error *error) {
    const char *extension = gt_path_extension(path);
    if (gt_same_letters(extension, ".glb") || gt_same_letters(extension, ".gltf"))
        return gt_gltf_write(arena, scene, path, options, outputs, error);
    if (gt_same_letters(extension, ".bvh")) return gt_bvh_write(arena, scene, path, outputs, error);
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "an output must end in .glb, .gltf or .bvh");
}

static gait_status add_sidecar(gt_arena *arena, const gait_scene *scene, const char *path,
                               gt_outputs *outputs, gait_error *error) {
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
    gt_output *sidecar = &outputs->files[outputs->count++];
    sidecar->path = path;
    return gt_sidecar_write(arena, scene, &sidecar->bytes, error);
}

static gait_status within(gait_status status, const char *path, gait_error *error) {
    if (status != GAIT_OK) gt_error_within(error, "%s", path);
    return status;
}

static gait_status save(gt_arena *arena, const gait_scene *scene, const char *path,
                        const gait_save_options *options, gait_error *error) {
    gt_outputs outputs = {0};
    const char *sidecar = options->sidecar;
    GT_TRY(within(write_scene(arena, scene, path, options, &outputs, error), path, error));
    if (sidecar)
        GT_TRY(within(add_sidecar(arena, scene, sidecar, &outputs, error), sidecar, error));
    return gt_outputs_write(arena, &outputs, error);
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
    gt_arena arena = gt_arena_make(&scene->allocator);
    gait_status status = save(&arena, scene, path, &given, error);
    gt_arena_free(&arena);
    return status;
}
