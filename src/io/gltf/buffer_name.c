/* Chooses the file for a .gltf's buffer, so that saving never damages another model. */
#include "io/gltf/gltf.h"

#include "io/gltf/uri.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* Whether the .gltf at `model` has `buffer` among its buffers. A model that cannot be read or
 * parsed has none. `folder` is the resolved folder of both. */
static gait_status uses_buffer(const gait_allocator *allocator, const char *folder,
                               const char *model, const char *buffer, bool *uses) {
    gt_arena scratch = gt_arena_make(allocator);
    const gt_document document = {.folder = folder, .asset_root = "/"};
    const gt_json *root = NULL;
    gt_bytes text;
    gait_status status = gt_file_read(&scratch, model, &text, NULL);
    if (status == GAIT_OK)
        status = gt_json_parse(&scratch, (char *)text.data, text.size, 0, &root, NULL);
    const gt_json *buffers = status == GAIT_OK ? gt_json_get(root, "buffers") : NULL;
    *uses = false;
    GT_JSON_EACH (item, buffers) {
        const char *uri = gt_json_text(item, "uri");
        const char *path = NULL;
        if (!uri || gt_uri_is_data(uri)) continue;
        status = gt_uri_locate(&scratch, &document, uri, &path, NULL);
        if (status == GAIT_ERROR_MEMORY) break;
        *uses |= status == GAIT_OK && gt_file_same(path, buffer);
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
        else if (errno == ENOMEM)
            status = GAIT_ERROR_MEMORY;
    }
    if (listing) closedir(listing);
    return status;
}

static gait_status holds(const gait_allocator *allocator, const char *path, gt_bytes data,
                         bool *same) {
    gt_arena scratch = gt_arena_make(allocator);
    gt_bytes old;
    gait_status status = gt_file_read(&scratch, path, &old, NULL);
    *same =
        status == GAIT_OK && old.size == data.size && memcmp(old.data, data.data, data.size) == 0;
    gt_arena_free(&scratch);
    return status == GAIT_ERROR_MEMORY ? status : GAIT_OK;
}

/* A name is available if nothing has it. The buffer of the .gltf that is being replaced is too, if
 * it does not change or no other model uses it. */
static gait_status is_available(gt_arena *arena, const gait_scene *scene, const char *folder,
                                const char *output, gt_output_file buffer, bool *available) {
    struct stat facts;
    *available = lstat(buffer.path, &facts) != 0;
    if (*available || !S_ISREG(facts.st_mode)) return GAIT_OK;
    if (gt_gltf_reads(scene, buffer.path) && !gt_gltf_reads(scene, output)) return GAIT_OK;
    bool owned;
    GT_TRY(uses_buffer(&arena->allocator, folder, output, buffer.path, &owned));
    if (!owned) return GAIT_OK;
    bool shared;
    GT_TRY(is_shared(arena, folder, output, buffer.path, &shared));
    if (shared) return holds(&arena->allocator, buffer.path, buffer.bytes, available);
    *available = true;
    return GAIT_OK;
}

gait_status gt_gltf_name_buffer(gt_arena *arena, const gait_scene *scene, const char *folder,
                                const char *output, gt_output_file *buffer, gait_error *error) {
    int stem = (int)(gt_path_extension(output) - output);
    bool available = false;
    for (int number = 0; !available; number++) {
        buffer->path = number == 0 ? gt_format(arena, "%.*s.bin", stem, output)
                                   : gt_format(arena, "%.*s.%d.bin", stem, output, number);
        if (!buffer->path ||
            is_available(arena, scene, folder, output, *buffer, &available) != GAIT_OK)
            return GT_NO_MEMORY(error);
    }
    return GAIT_OK;
}
