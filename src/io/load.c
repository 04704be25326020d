/* Loading a scene from bytes: detects the format and calls its reader. Loading from a path is built
 * on this, in platform/scene_files.c. */
#include "io/formats.h"

#include "core/sized.h"
#include "io/bvh/bvh.h"
#include "io/fbx/fbx.h"
#include "io/gltf/gltf.h"
#include "io/platform/encoding.h"

GT_NO_TAIL_PADDING(gait_load_options, skip_textures);

void gait_load_options_init(gait_load_options *options, size_t size) {
    gt_sized_init(options, size, &(gait_load_options){.scale = 1, .height = GAIT_AUTO},
                  sizeof *options);
}

gait_status gt_load_options_read(const gait_load_options *given, gait_load_options *options,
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

typedef struct known_format {
    const char *extension;
    const char *signature; /* How its files start, after any byte order mark and white space. */
    gt_file_format format;
    gt_reader *read;
} known_format;

static const known_format formats[] = {
    {".glb", "glTF", GT_FORMAT_GLB, gt_gltf_read},
    {".vrm", "glTF", GT_FORMAT_GLB, gt_gltf_read},
    {".vrma", "glTF", GT_FORMAT_GLB, gt_gltf_read},
    {".gltf", "{", GT_FORMAT_GLTF, gt_gltf_read},
    {".fbx", GT_FBX_BINARY_START, GT_FORMAT_FBX, gt_fbx_read},
    {".fbx", "; FBX", GT_FORMAT_FBX, gt_fbx_read},
    {".bvh", "HIERARCHY", GT_FORMAT_BVH, gt_bvh_read},
};

gt_file_format gt_detect_format(const unsigned char *bytes, const char *path) {
    const char *start = gt_after_utf8_mark((const char *)bytes);
    start += strspn(start, " \t\r\n");
    for (int i = 0; i < GT_COUNT(formats); i++)
        if (strncmp(start, formats[i].signature, strlen(formats[i].signature)) == 0)
            return formats[i].format;
    if (gt_starts_ignoring_case(start, "HIERARCHY")) return GT_FORMAT_BVH;
    for (int i = 0; i < GT_COUNT(formats); i++)
        if (gt_equal_ignoring_case(gt_path_extension(path), formats[i].extension))
            return formats[i].format;
    /* BVH is the only format that may be UTF-16. */
    return gt_has_utf16_mark(bytes) ? GT_FORMAT_BVH : GT_FORMAT_UNKNOWN;
}

/* Returns NULL for an unknown format. */
static gt_reader *find_reader(const gt_input *input) {
    gt_file_format format = gt_detect_format(input->bytes, input->path);
    for (int i = 0; i < GT_COUNT(formats); i++)
        if (formats[i].format == format) return formats[i].read;
    return NULL;
}

static gait_status read_input(gt_input *input, gait_scene *scene, gait_error *error) {
    static const char lfs_pointer[] = "version https://git-lfs";
    if (input->size == 0) return GT_FAIL(error, GAIT_ERROR_DATA, "byte 0: the file is empty");
    if (strncmp((const char *)input->bytes, lfs_pointer, strlen(lfs_pointer)) == 0)
        return GT_FAIL(error, GAIT_ERROR_DATA,
                       "byte 0: it is a Git LFS pointer; run `git lfs pull` to get the file");
    gt_reader *read = find_reader(input);
    if (!read)
        return GT_FAIL(error, GAIT_ERROR_UNSUPPORTED, "byte 0: it is not glTF, GLB, BVH or FBX");
    /* BVH has no side files, and no unit of its own. */
    if (read == gt_bvh_read) return read(input, scene, error);
    if (input->side_files.open)
        GT_TRY(input->side_files.open(&input->side_files, input->arena, error));
    GT_TRY(read(input, scene, error));
    if (input->options.scale == 1 && input->options.height == GAIT_AUTO) return GAIT_OK;
    return gt_scene_notify(scene, error,
                           "The scale and height options are for BVH files, which state no "
                           "unit; this file keeps its own size.");
}

gait_status gt_load(gt_input *input, gait_scene **scene, gait_error *error) {
    gait_scene *loaded;
    GT_TRY(gait_scene_create(&input->arena->allocator, &loaded, error));
    gait_status status = read_input(input, loaded, error);
    if (status == GAIT_OK)
        *scene = loaded;
    else
        gait_scene_destroy(loaded);
    return status;
}

/* Copies the host's bytes into the arena, with a zero after them. */
static gait_status copy_host_bytes(gt_arena *arena, const void *bytes, size_t size, gt_bytes *copy,
                                   gait_error *error) {
    if (!bytes && size > 0) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "its bytes are NULL");
    if (size >= GT_MAX_FILE_BYTES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "it is past the limit of 4 GB");
    *copy = (gt_bytes){gt_arena_alloc(arena, size + 1, 1), size};
    if (!copy->data) return GT_NO_MEMORY(error);
    if (size > 0) memcpy(copy->data, bytes, size);
    return GAIT_OK;
}

/* Whether a path is absolute, starts with a drive letter, or climbs above where it starts. */
static bool leaves_folder(const char *path) {
    if (*path == '/' || (*path && path[1] == ':')) return true;
    for (int depth = 0; *path; path += strspn(path, "/")) {
        size_t length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", length) == 0)
            depth--;
        else if (length != 1 || *path != '.')
            depth++;
        if (depth < 0) return true;
        path += length;
    }
    return false;
}

/* Reads in either mode, because the host's callback is not available once loading is over. */
static gait_status fetch_from_host(const gt_side_files *files, gt_arena *arena, const char *path,
                                   gt_fetch_mode mode, gt_file *file, gait_error *error) {
    (void)mode;
    if (!files->asset_root && leaves_folder(path))
        return GT_FAIL(error, GAIT_ERROR_IO, GT_OUTSIDE_FOLDER_MESSAGE);
    const void *bytes = NULL;
    size_t size = 0;
    gait_status status = GAIT_ERROR_NOT_FOUND;
    if (files->reader) status = files->reader->read(files->reader->context, path, &bytes, &size);
    if (status == GAIT_OK) return copy_host_bytes(arena, bytes, size, &file->bytes, error);
    if (status == GAIT_ERROR_MEMORY) return GT_NO_MEMORY(error);
    return GT_FAIL(error, status, "cannot read it: %s",
                   status == GAIT_ERROR_NOT_FOUND ? "it was not supplied" : "the reader failed");
}

gait_status gait_scene_load_memory(const void *bytes, size_t size, const char *name,
                                   const gait_file_reader *reader, const gait_load_options *options,
                                   const gait_allocator *allocator, gait_scene **scene,
                                   gait_error *error) {
    if (!name || !scene)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no name, or no output pointer for the scene");
    if (reader && !reader->read)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the reader has no read function");
    gt_arena arena = gt_arena_make(allocator);
    gt_input input = {.path = name, .size = size, .arena = &arena};
    GT_TRY(gt_load_options_read(options, &input.options, error));
    input.side_files = (gt_side_files){
        .fetch = fetch_from_host, .asset_root = input.options.asset_root, .reader = reader};
    gt_bytes copy = {NULL, 0};
    gait_status status = copy_host_bytes(&arena, bytes, size, &copy, error);
    input.bytes = copy.data;
    if (status == GAIT_OK) status = gt_load(&input, scene, error);
    if (status != GAIT_OK) gt_error_within(error, "%s", name);
    gt_arena_free(&arena);
    return status;
}
