/* Keeps the document's other references valid in the output: images, and the files and buffer
 * ranges of unknown extensions. */
#include "io/gltf/writer.h"

#include "io/gltf/uri.h"

#include <string.h>

const char *gt_image_type(gt_bytes image) {
    static const struct {
        size_t offset;
        const char *signature, *type;
    } types[] = {{0, "\x89PNG", "image/png"},   {0, "\xFF\xD8\xFF", "image/jpeg"},
                 {8, "WEBP", "image/webp"},     {0, "\xABKTX 20", "image/ktx2"},
                 {4, "ftypavif", "image/avif"}, {0, "DDS ", "image/vnd-ms.dds"}};
    for (int i = 0; i < GT_COUNT(types); i++) {
        size_t size = strlen(types[i].signature);
        if (image.size >= types[i].offset + size &&
            memcmp(image.data + types[i].offset, types[i].signature, size) == 0)
            return types[i].type;
    }
    return NULL;
}

void gt_writer_embed(gt_writer *writer, gt_tree_node *image, gt_bytes bytes) {
    gt_tree_remove(image, "uri");
    gt_tree_set_text(&writer->tree, image, "mimeType", gt_image_type(bytes));
    gt_slots_link(&writer->tree, &writer->views, image, "bufferView",
                  gt_writer_add_view(writer, bytes, 0));
}

static const char *uri_of(gt_tree_node *json) {
    return gt_tree_as_text(gt_tree_get(json, "uri"));
}

/* Reduces a member that is a path or a URI to its file name. */
static void drop_folders(gt_writer *writer, gt_tree_node *json, const char *key) {
    const char *path = gt_tree_as_text(gt_tree_get(json, key));
    if (!path) return;
    const char *name = gt_uri_file_name(path);
    if (name != path) gt_tree_set_text(&writer->tree, json, key, name);
}

/* Whether a file exists, even if it is outside the folders that gait may read. */
static bool file_exists(gt_writer *writer, const char *uri) {
    gt_file file;
    gait_status status =
        gt_uri_fetch(writer->arena, &writer->source->side_files, uri, GT_FETCH_LOCATE, &file, NULL);
    writer->tree.failed |= status == GAIT_ERROR_MEMORY;
    return file.path != NULL;
}

/* Makes a relative URI relative to the output's folder. A broken link is left alone if that would
 * add the names of the user's folders to it, as it would reveal them for no gain. */
static void relink(gt_writer *writer, gt_tree_node *json) {
    const char *uri = uri_of(json);
    if (!uri || gt_uri_is_data(uri)) return;
    if (writer->portable) {
        drop_folders(writer, json, "uri");
        return;
    }
    if (!writer->source_folder_uri || !*writer->source_folder_uri || !gt_uri_is_relative(uri))
        return;
    bool names_folders = writer->source_folder_uri[strspn(writer->source_folder_uri, "./")] != '\0';
    if (names_folders && !file_exists(writer, uri)) return;
    const char *moved = gt_format(writer->arena, "%s%s", writer->source_folder_uri, uri);
    writer->tree.failed |= !moved;
    if (moved) gt_tree_set_text(&writer->tree, json, "uri", moved);
}

/* Embeds a linked image. One that cannot be read stays a link, as the notice at loading said. */
static void embed_image(gt_writer *writer, gt_tree_node *image, int index) {
    const gt_gltf_document *source = writer->source;
    const char *uri = uri_of(image);
    if (!uri || gt_uri_is_data(uri) || index >= source->image_count) return;
    gt_file file = {NULL, source->images[index]};
    gait_status status = GAIT_OK;
    if (source->side_files.fetch)
        status = gt_uri_fetch(writer->arena, &source->side_files, uri, GT_FETCH_READ, &file, NULL);
    writer->tree.failed |= status == GAIT_ERROR_MEMORY;
    if (status == GAIT_OK && gt_image_type(file.bytes)) gt_writer_embed(writer, image, file.bytes);
}

/* If an object names a range of a source buffer, copies that range into the output's buffer. */
static void move_range(gt_writer *writer, gt_tree_node *json) {
    const gt_tree_node *buffer = gt_tree_get(json, "buffer");
    const gt_tree_node *length = gt_tree_get(json, "byteLength");
    if (!gt_tree_is_whole(buffer) || !gt_tree_is_whole(length)) return;
    int64_t index = gt_tree_as_whole(buffer);
    uint64_t size = (uint64_t)gt_tree_as_whole(length);
    uint64_t offset = (uint64_t)gt_tree_as_whole(gt_tree_get(json, "byteOffset"));
    if (index >= writer->source->buffer_count) return;
    gt_bytes whole = writer->source->buffers[index].bytes;
    if (whole.data && offset <= whole.size && size <= whole.size - offset)
        gt_writer_put(writer, json, (gt_bytes){whole.data + offset, (size_t)size});
}

typedef enum json_context { OUTSIDE, IN_EXTENSIONS, IN_UNKNOWN } json_context;

/* Walks the JSON, and updates the URIs and buffer ranges that are inside unknown extensions. */
static void follow_unknown(gt_writer *writer, gt_tree_node *json, json_context at) {
    for (int i = 0; i < gt_tree_count(json); i++)
        follow_unknown(writer, gt_tree_at(json, i), at);
    if (!gt_tree_is(json, GT_JSON_OBJECT)) return;
    if (at == IN_UNKNOWN) {
        relink(writer, json);
        move_range(writer, json);
    }
    for (const gt_tree_member *member = gt_tree_first(json); member;
         member = gt_tree_next(member)) {
        if (at == IN_EXTENSIONS && gt_extension_is_known(member->key)) continue;
        if (at != OUTSIDE)
            follow_unknown(writer, member->value, IN_UNKNOWN);
        else if (strcmp(member->key, "extras") != 0)
            follow_unknown(writer, member->value,
                           strcmp(member->key, "extensions") == 0 ? IN_EXTENSIONS : OUTSIDE);
    }
}

void gt_write_unknown_extensions(gt_writer *writer) {
    if (writer->has_unknown_extensions) follow_unknown(writer, writer->root, OUTSIDE);
}

gait_status gt_write_images(gt_writer *writer, const char *path_to_source, bool embed,
                            gait_error *error) {
    if (path_to_source) {
        writer->source_folder_uri = gt_uri_from_path(writer->arena, path_to_source);
        if (!writer->source_folder_uri) return GT_NO_MEMORY(error);
    }
    gt_tree_node *images = gt_tree_get(writer->root, "images");
    for (int i = 0; i < gt_tree_count(images); i++) {
        if (embed) embed_image(writer, gt_tree_at(images, i), i);
        relink(writer, gt_tree_at(images, i));
        /* Some exporters name an image by its path. */
        if (writer->portable) drop_folders(writer, gt_tree_at(images, i), "name");
    }
    return GAIT_OK;
}
