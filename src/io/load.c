/* Finds a file's format, and hands it to that reader. */
#include "io/formats.h"

#include "core/sized.h"
#include "io/bvh/bvh.h"
#include "io/fbx/fbx.h"
#include "io/files.h"
#include "io/gltf/gltf.h"

#include <string.h>

GT_NO_TAIL_PADDING(gait_load_options, unused);

void gait_load_options_init(gait_load_options *options, size_t size) {
    gt_sized_init(options, size, &(gait_load_options){.scale = 1, .height = GAIT_AUTO},
                  sizeof *options);
}

static gait_status read_options(const gait_load_options *given, gait_load_options *options,
                                gait_error *error) {
    gait_load_options_init(options, sizeof *options);
    GT_TRY(gt_sized_read(options, sizeof *options, given, "gait_load_options", error));
    if (!isfinite(options->scale) || options->scale <= 0)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the scale must be above zero");
    if (options->height != GAIT_AUTO && (!isfinite(options->height) || options->height <= 0))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the height must be above zero");
    if (!gt_vec_finite(options->up))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the up axis must be finite");
    return GAIT_OK;
}

typedef struct format {
    const char *extension;
    const char *start; /* of its files, after a byte order mark and white space */
    gt_reader *read;
    bool has_units;
} format;

static const format formats[] = {
    {".glb", "glTF", gt_gltf_read, true},
    {".vrm", "glTF", gt_gltf_read, true},
    {".vrma", "glTF", gt_gltf_read, true},
    {".gltf", "{", gt_gltf_read, true},
    {".fbx", GT_FBX_BINARY_START, gt_fbx_read, true},
    {".fbx", "; FBX", gt_fbx_read, true},
    {".bvh", "HIERARCHY", gt_bvh_read, false},
};

/* By content first, since downloads get renamed. A damaged file still finds its reader by its
 * extension, and so gets that reader's error. */
static const format *find_format(const gt_input *input) {
    const char *start = (const char *)input->bytes;
    if (strncmp(start, "\xEF\xBB\xBF", 3) == 0) start += 3;
    start += strspn(start, " \t\r\n");
    if (gt_bvh_starts(input->bytes, input->size)) start = "HIERARCHY"; /* in any encoding */
    for (int i = 0; i < GT_COUNT(formats); i++)
        if (strncmp(start, formats[i].start, strlen(formats[i].start)) == 0) return &formats[i];
    for (int i = 0; i < GT_COUNT(formats); i++)
        if (gt_equal_ignoring_case(gt_path_extension(input->path), formats[i].extension))
            return &formats[i];
    return NULL;
}

static gait_status read_file(gt_input *input, gait_scene *scene, gait_error *error) {
    static const char pointer[] = "version https://git-lfs";
    gt_bytes bytes;
    GT_TRY(gt_file_read(input->arena, input->path, &bytes, error));
    input->bytes = bytes.data;
    input->size = bytes.size;
    if (bytes.size == 0) return GT_FAIL(error, GAIT_ERROR_DATA, "byte 0: the file is empty");
    if (strncmp((const char *)bytes.data, pointer, strlen(pointer)) == 0)
        return GT_FAIL(error, GAIT_ERROR_DATA,
                       "byte 0: it is a Git LFS pointer; run `git lfs pull` to get the file");
    const format *found = find_format(input);
    if (!found)
        return GT_FAIL(error, GAIT_ERROR_UNSUPPORTED, "byte 0: it is not glTF, GLB, BVH or FBX");
    GT_TRY(found->read(input, scene, error));
    if (found->has_units && (input->options.scale != 1 || input->options.height != GAIT_AUTO))
        return gt_scene_notify(scene, error,
                               "The scale and height options are for BVH files, which state no "
                               "unit; this file keeps its own size.");
    return GAIT_OK;
}

gait_status gait_scene_load(const char *path, const gait_load_options *options,
                            const gait_allocator *allocator, gait_scene **scene,
                            gait_error *error) {
    if (!path || !scene)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "loading needs a path and a place for the scene");
    gt_arena arena = gt_arena_make(allocator);
    gt_input input = {.path = path, .arena = &arena};
    gait_scene *loaded;
    GT_TRY(read_options(options, &input.options, error));
    GT_TRY(gait_scene_create(allocator, &loaded, error));
    gait_status status = read_file(&input, loaded, error);
    gt_arena_free(&arena);
    if (status != GAIT_OK) {
        gt_error_within(error, "%s", path);
        gait_scene_destroy(loaded);
        return status;
    }
    *scene = loaded;
    return GAIT_OK;
}
