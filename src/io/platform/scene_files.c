/* gait_scene_load and gait_scene_save: connects the formats to the file system. The rules that keep
 * a user's files safe are here. An input may read only from its own folder and the asset root, and
 * saving never overwrites a side file that belongs to another model. */
#include "io/formats.h"

#include "io/gltf/document.h"
#include "io/gltf/uri.h"
#include "io/platform/files.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

static gait_status resolve_folders(gt_side_files *files, gt_arena *arena, gait_error *error) {
    files->folder = gt_path_folder(arena, files->input_path);
    if (files->folder) files->input_path = gt_path_resolve(arena, files->input_path);
    if (!files->folder || !files->input_path) return gt_file_fail("find its folder", error);
    if (!files->asset_root) return GAIT_OK;
    files->asset_root = gt_path_resolve(arena, files->asset_root);
    return files->asset_root ? GAIT_OK : gt_file_fail("find the asset root", error);
}

static gait_status fetch_from_disk(const gt_side_files *files, gt_arena *arena, const char *path,
                                   gt_fetch_mode mode, gt_file *file, gait_error *error) {
    bool has_drive = *path && strncmp(path + 1, ":/", 2) == 0;
    if (*path != '/' && !has_drive) path = gt_format(arena, "%s/%s", files->folder, path);
    if (!path) return GT_NO_MEMORY(error);
    file->path = gt_path_resolve(arena, path);
    if (!file->path) {
        bool missing = errno == ENOENT;
        gait_status status = gt_file_fail("read it", error);
        return missing ? GAIT_ERROR_NOT_FOUND : status;
    }
    if (!gt_path_is_inside(file->path, files->folder) &&
        !gt_path_is_inside(file->path, files->asset_root))
        return GT_FAIL(error, GAIT_ERROR_IO, GT_OUTSIDE_FOLDER_MESSAGE);
    return mode == GT_FETCH_READ ? gt_file_read(arena, file->path, &file->bytes, error) : GAIT_OK;
}

gait_status gait_scene_load(const char *path, const gait_load_options *options,
                            const gait_allocator *allocator, gait_scene **scene,
                            gait_error *error) {
    if (!path || !scene)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no path, or no output pointer for the scene");
    gt_arena arena = gt_arena_make(allocator);
    gt_input input = {.path = path, .arena = &arena};
    GT_TRY(gt_load_options_read(options, &input.options, error));
    input.side_files = (gt_side_files){.open = resolve_folders,
                                       .fetch = fetch_from_disk,
                                       .input_path = path,
                                       .asset_root = input.options.asset_root};
    gt_bytes bytes = {NULL, 0};
    gait_status status = gt_file_read(&arena, path, &bytes, error);
    input.bytes = bytes.data;
    input.size = bytes.size;
    if (status == GAIT_OK) status = gt_load(&input, scene, error);
    if (status != GAIT_OK) gt_error_within(error, "%s", path);
    gt_arena_free(&arena);
    return status;
}

/* Whether a path is the glTF that a scene was loaded from, or one of its buffers. */
static bool is_source_file(const gait_scene *scene, const char *path) {
    const gt_gltf_document *document = gt_gltf_document_of(scene);
    if (!document || !document->side_files.input_path) return false;
    for (int i = 0; i < document->buffer_count; i++)
        if (document->buffers[i].path && gt_file_same(document->buffers[i].path, path)) return true;
    return gt_file_same(document->side_files.input_path, path);
}

/* Whether the .gltf at `model` has `buffer` among its buffers. A model that cannot be read or
 * parsed has none. `folder` is the resolved folder of both. */
static gait_status uses_buffer(const gait_allocator *allocator, const char *folder,
                               const char *model, const char *buffer, bool *uses) {
    gt_arena scratch = gt_arena_make(allocator);
    const gt_side_files files = {.fetch = fetch_from_disk, .folder = folder, .asset_root = "/"};
    const gt_json *root = NULL;
    gt_bytes text;
    gait_status status = gt_file_read(&scratch, model, &text, NULL);
    if (status == GAIT_OK)
        status = gt_json_parse(&scratch, (char *)text.data, text.size, 0, &root, NULL);
    const gt_json *buffers = status == GAIT_OK ? gt_json_get(root, "buffers") : NULL;
    *uses = false;
    GT_JSON_EACH (item, buffers) {
        const char *uri = gt_json_text(item, "uri");
        gt_file file;
        if (!uri || gt_uri_is_data(uri)) continue;
        status = gt_uri_fetch(&scratch, &files, uri, GT_FETCH_LOCATE, &file, NULL);
        if (status == GAIT_ERROR_MEMORY) break;
        *uses |= status == GAIT_OK && gt_file_same(file.path, buffer);
    }
    gt_arena_free(&scratch);
    return status == GAIT_ERROR_MEMORY ? status : GAIT_OK;
}

/* Whether another .gltf in the output's folder, such as a copy of it, uses the buffer. */
static gait_status is_shared(gt_arena *arena, const char *folder, const char *output,
                             const char *buffer, bool *shared) {
    const char *real_output = gt_path_resolve(arena, output);
    if (!real_output) return GAIT_ERROR_MEMORY;
    DIR *listing = opendir(folder);
    *shared = !listing;
    gait_status status = GAIT_OK;
    while (status == GAIT_OK && !*shared) {
        /* NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this listing */
        const struct dirent *entry = readdir(listing);
        if (!entry) break;
        if (!gt_equal_ignoring_case(gt_path_extension(entry->d_name), ".gltf")) continue;
        const char *model = gt_format(arena, "%s/%s", folder, entry->d_name);
        const char *real_model = model ? gt_path_resolve(arena, model) : NULL;
        if (real_model && strcmp(real_model, real_output) == 0) continue;
        if (real_model)
            status = uses_buffer(&arena->allocator, folder, model, buffer, shared);
        else if (!model || errno == ENOMEM)
            status = GAIT_ERROR_MEMORY;
    }
    if (listing) closedir(listing);
    return status;
}

static gait_status file_equals(const gait_allocator *allocator, const char *path, gt_bytes data,
                               bool *same) {
    gt_arena scratch = gt_arena_make(allocator);
    gt_bytes old;
    gait_status status = gt_file_read(&scratch, path, &old, NULL);
    *same =
        status == GAIT_OK && old.size == data.size && memcmp(old.data, data.data, data.size) == 0;
    gt_arena_free(&scratch);
    return status == GAIT_ERROR_MEMORY ? status : GAIT_OK;
}

/* A buffer may take a name that no file has. It may also replace the buffer of the .gltf that is
 * being replaced, provided that the bytes stay the same or that no other model uses it. */
static gait_status is_available(gt_arena *arena, const gait_scene *scene, const char *folder,
                                const char *output, gt_file buffer, bool *available) {
    struct stat info;
    *available = lstat(buffer.path, &info) != 0;
    if (*available || !S_ISREG(info.st_mode)) return GAIT_OK;
    if (is_source_file(scene, buffer.path) && !is_source_file(scene, output)) return GAIT_OK;
    bool owned;
    GT_TRY(uses_buffer(&arena->allocator, folder, output, buffer.path, &owned));
    if (!owned) return GAIT_OK;
    bool shared;
    GT_TRY(is_shared(arena, folder, output, buffer.path, &shared));
    if (shared) return file_equals(&arena->allocator, buffer.path, buffer.bytes, available);
    *available = true;
    return GAIT_OK;
}

/* Chooses the first available name of NAME.bin, NAME.1.bin, NAME.2.bin and so on. */
static gait_status name_buffer(const gt_destination *destination, gt_arena *arena,
                               const gait_scene *scene, gt_file *buffer, gait_error *error) {
    const char *output = destination->path;
    int stem_length = (int)(gt_path_extension(output) - output);
    for (int number = 1; buffer->path; number++) {
        bool available;
        if (is_available(arena, scene, destination->folder, output, *buffer, &available) != GAIT_OK)
            break;
        if (available) return GAIT_OK;
        buffer->path = gt_format(arena, "%.*s.%d.bin", stem_length, output, number);
    }
    return GT_NO_MEMORY(error);
}

static gait_status resolve_destination(gt_arena *arena, const gait_scene *scene,
                                       gt_destination *destination, gait_error *error) {
    destination->folder = gt_path_folder(arena, destination->path);
    if (!destination->folder) return gt_file_fail("write it", error);
    const gt_gltf_document *source = gt_gltf_document_of(scene);
    if (!source || !source->side_files.folder) return GAIT_OK;
    destination->path_to_source =
        gt_path_between(arena, destination->folder, source->side_files.folder);
    return destination->path_to_source ? GAIT_OK : GT_NO_MEMORY(error);
}

/* Refuses a sidecar, which is the last output, if it is another output or an input in disguise. */
static gait_status check_sidecar(gt_arena *arena, const gait_scene *scene,
                                 const char *output_folder, const gt_outputs *outputs,
                                 gait_error *error) {
    const char *path = outputs->files[outputs->count - 1].path;
    const char *folder = gt_path_folder(arena, path);
    if (!folder) return gt_file_fail("write it", error);
    for (int i = 0; i < outputs->count - 1; i++) {
        const char *other = outputs->files[i].path;
        if (gt_file_same(path, other) || (strcmp(folder, output_folder) == 0 &&
                                          strcmp(gt_path_name(path), gt_path_name(other)) == 0))
            return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the sidecar would replace the output");
    }
    if (is_source_file(scene, path))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the sidecar would replace the input");
    return GAIT_OK;
}

static gait_status save_to_disk(gt_arena *arena, const gait_scene *scene, const char *path,
                                const gait_save_options *options, gait_error *error) {
    gt_destination destination = {.path = path, .name_buffer = name_buffer};
    gt_outputs outputs;
    GT_TRY(gt_with_path(resolve_destination(arena, scene, &destination, error), path, error));
    GT_TRY(gt_save(arena, scene, &destination, options, &outputs, error));
    if (options->sidecar)
        GT_TRY(gt_with_path(check_sidecar(arena, scene, destination.folder, &outputs, error),
                            options->sidecar, error));
    return gt_outputs_write(arena, &outputs, error);
}

gait_status gait_scene_save(const gait_scene *scene, const char *path,
                            const gait_save_options *options, gait_error *error) {
    if (!scene || !path)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "saving needs a scene and a path");
    gait_save_options checked;
    GT_TRY(gt_save_options_read(scene, options, &checked, error));
    gt_arena arena = gt_arena_make(&scene->allocator);
    gait_status status = save_to_disk(&arena, scene, path, &checked, error);
    gt_arena_free(&arena);
    return status;
}
