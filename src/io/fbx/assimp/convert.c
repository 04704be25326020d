/* The steps from an FBX file to a GLB. */
#include "io/fbx/assimp/converter.h"

#include "io/fbx/fbx.h"

#include <string.h>

static gait_status append_notices(const gt_converter *converter, gt_bytes glb, gt_bytes *result,
                                  gait_error *error) {
    const gait_scene *scene = converter->scene;
    size_t size = glb.size;
    for (int i = 0; i < scene->notice_count; i++)
        size += strlen(scene->notices[i]) + 1;
    *result = (gt_bytes){gt_arena_alloc(converter->arena, size, 1), size};
    if (!result->data) return GT_NO_MEMORY(error);
    memcpy(result->data, glb.data, glb.size);
    char *at = (char *)result->data + glb.size;
    for (int i = 0; i < scene->notice_count; i++)
        at = stpcpy(at, scene->notices[i]) + 1;
    return GAIT_OK;
}

gait_status gt_fbx_convert(const void *input, gt_arena *arena, gt_bytes *result,
                           gait_error *error) {
    gt_converter converter = {.input = input, .arena = arena};
    gt_bytes glb;
    /* With pivots as nodes, assimp applies some twice, and joints end up metres off. */
    GT_TRY(gt_fbx_import(&converter, false, &converter.source, error));
    GT_TRY(gait_scene_create(NULL, &converter.scene, error));
    GT_TRY(gt_fbx_add_nodes(&converter, error));
    GT_TRY(gt_fbx_add_takes(&converter, error));
    GT_TRY(gt_fbx_add_skins(&converter, error));
    GT_TRY(gt_fbx_warn(&converter, error));
    GT_TRY(gt_writer_begin(&converter.writer, arena, converter.scene, error));
    GT_TRY(gt_fbx_write_materials(&converter, error));
    GT_TRY(gt_fbx_write_meshes(&converter, error));
    GT_TRY(gt_write_animations(&converter.writer, GAIT_MOTION_FORMAT_GAIT, error));
    GT_TRY(gt_writer_glb(&converter.writer, &glb, error));
    return append_notices(&converter, glb, result, error);
}
