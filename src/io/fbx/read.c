#include "io/fbx/fbx.h"

#ifdef GT_ASSIMP_NAME

#include "io/gltf/document.h"
#include "io/gltf/gltf.h"
#include "io/isolate.h"

#include <string.h>

/* What assimp may use: far above what sound files need, which grows with their size. */
enum {
    LEAST_MILLISECONDS = 5000,
    BYTES_PER_MILLISECOND = 100,
    LEAST_MEMORY = 768 << 20,
    MEMORY_PER_BYTE = 200 /* keys and vertices are stored compressed, and unfold several times */
};

gait_status gt_fbx_read(const gt_input *input, gait_scene *scene, gait_error *error) {
    gt_isolated job = {"assimp", gt_fbx_convert, input,
                       LEAST_MILLISECONDS + (unsigned)(input->size / BYTES_PER_MILLISECOND),
                       LEAST_MEMORY + (uint64_t)MEMORY_PER_BYTE * input->size};
    gt_bytes result;
    GT_TRY(gt_isolate(&job, input->arena, &result, error));
    gt_input glb = *input;
    glb.bytes = result.data;
    glb.size = gt_glb_size(result.data);
    const char *text = (const char *)result.data;
    for (size_t at = glb.size; at < result.size; at += strlen(text + at) + 1)
        GT_TRY(gt_scene_notify(scene, error, "%s", text + at));
    return gt_gltf_read(&glb, scene, error);
}

#else

gait_status gt_fbx_read(const gt_input *input, gait_scene *scene, gait_error *error) {
    (void)input;
    (void)scene;
    return GT_FAIL(error, GAIT_ERROR_UNSUPPORTED,
                   "this gait was built without assimp, which it needs for FBX; install assimp "
                   "(libassimp-dev) and build again, or export the file as glTF");
}

#endif
