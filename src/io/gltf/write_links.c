/* Keeps what the document points at outside its accessors within reach: images, and the files and
 * buffer ranges of unknown extensions. */
#include "io/gltf/writer.h"

#include "io/gltf/uri.h"

#include <string.h>

const char *gt_image_type(gt_bytes image) {
    static const struct {
        size_t offset;
        const char *mark, *type;
    } types[] = {{0, "\x89PNG", "image/png"},   {0, "\xFF\xD8\xFF", "image/jpeg"},
                 {8, "WEBP", "image/webp"},     {0, "\xABKTX 20", "image/ktx2"},
                 {4, "ftypavif", "image/avif"}, {0, "DDS ", "image/vnd-ms.dds"}};
    for (int i = 0; i < GT_COUNT(types); i++) {
        size_t size = strlen(types[i].mark);
        if (image.size >= types[i].offset + size &&
            memcmp(image.data + types[i].offset, types[i].mark, size) == 0)
            return types[i].type;
    }
    return NULL;
}

void gt_writer_embed(gt_writer *writer, json_object *image, gt_bytes bytes) {
    gt_tree_remove(image, "uri");
    gt_tree_set_text(&writer->tree, image, "mimeType", gt_image_type(bytes));
    gt_slots_link(&writer->tree, &writer->views, image, "bufferView",
                  gt_writer_add_view(writer, bytes, 0));
}

static const char *uri_of(json_object *json) {
    json_object *uri = gt_tree_get(json, "uri");
    return json_object_is_type(uri, json_type_string) ? json_object_get_string(uri) : NULL;
}

/* Cuts a member that is a path or a URI down to its file name. */
static void drop_folders(gt_writer *writer, json_object *json, const char *key) {
    json_object *member = gt_tree_get(json, key);
    if (!json_object_is_type(member, json_type_string)) return;
    const char *path = json_object_get_string(member);
    const char *name = gt_uri_file_name(path);
    if (name != path) gt_tree_set_text(&writer->tree, json, key, name);
}

/* Whether a file is there, even if it is out of gait's reach. */
static bool is_there(gt_writer *writer, const char *uri) {
    const char *path = NULL;
    gait_status status = gt_uri_locate(writer->arena, writer->source, uri, &path, NULL);
    writer->tree.failed |= status == GAIT_ERROR_MEMORY;
    return path != NULL;
}

/* Makes a link lead from the output's folder. One that leads nowhere would gain nothing from the
 * names of the user's folders, so it is not given them. */
static void relink(gt_writer *writer, json_object *json) {
    const char *uri = uri_of(json);
    if (!uri || gt_uri_is_data(uri)) return;
    if (writer->portable) {
        drop_folders(writer, json, "uri");
        return;
    }
    if (!writer->way || !*writer->way || !gt_uri_is_relative(uri)) return;
    bool names_folders = writer->way[strspn(writer->way, "./")] != '\0';
    if (names_folders && !is_there(writer, uri)) return;
    const char *moved = gt_format(writer->arena, "%s%s", writer->way, uri);
    writer->tree.failed |= !moved;
    if (moved) gt_tree_set_text(&writer->tree, json, "uri", moved);
}

/* An image that cannot be read stays a link, as loading said it would. */
static void embed_image(gt_writer *writer, json_object *image) {
    const char *uri = uri_of(image), *path;
    if (!uri || gt_uri_is_data(uri)) return;
    gt_bytes bytes;
    gait_status status = gt_uri_locate(writer->arena, writer->source, uri, &path, NULL);
    if (status == GAIT_OK) status = gt_file_read(writer->arena, path, &bytes, NULL);
    writer->tree.failed |= status == GAIT_ERROR_MEMORY;
    if (status == GAIT_OK && gt_image_type(bytes)) gt_writer_embed(writer, image, bytes);
}

static void move_range(gt_writer *writer, json_object *json) {
    json_object *buffer = gt_tree_get(json, "buffer"), *length = gt_tree_get(json, "byteLength");
    if (!json_object_is_type(buffer, json_type_int) || !json_object_is_type(length, json_type_int))
        return;
    uint64_t index = json_object_get_uint64(buffer), size = json_object_get_uint64(length);
    uint64_t offset = json_object_get_uint64(gt_tree_get(json, "byteOffset"));
    if (index >= (uint64_t)writer->source->buffer_count) return;
    gt_bytes whole = writer->source->buffers[index].bytes;
    if (whole.data && offset <= whole.size && size <= whole.size - offset)
        gt_writer_put(writer, json, (gt_bytes){whole.data + offset, (size_t)size});
}

typedef enum place { OUTSIDE, IN_EXTENSIONS, IN_UNKNOWN } place;

static void follow_unknown(gt_writer *writer, json_object *json, place at) {
    for (int i = 0; i < gt_tree_count(json); i++)
        follow_unknown(writer, gt_tree_at(json, i), at);
    if (!json_object_is_type(json, json_type_object)) return;
    if (at == IN_UNKNOWN) {
        relink(writer, json);
        move_range(writer, json);
    }
    json_object_iter member;
    json_object_object_foreachC(json, member) {
        if (at == IN_EXTENSIONS && gt_extension_is_known(member.key)) continue;
        if (at != OUTSIDE)
            follow_unknown(writer, member.val, IN_UNKNOWN);
        else if (strcmp(member.key, "extras") != 0)
            follow_unknown(writer, member.val,
                           strcmp(member.key, "extensions") == 0 ? IN_EXTENSIONS : OUTSIDE);
    }
}

void gt_write_unknown(gt_writer *writer) {
    if (writer->has_unknown) follow_unknown(writer, writer->root, OUTSIDE);
}

gait_status gt_write_images(gt_writer *writer, const char *folder, bool embed, gait_error *error) {
    if (!writer->source->folder) return GAIT_OK;
    const char *way = gt_path_between(writer->arena, folder, writer->source->folder);
    writer->way = way ? gt_uri_from_path(writer->arena, way) : NULL;
    if (!writer->way) return GT_NO_MEMORY(error);
    json_object *images = gt_tree_get(writer->root, "images");
    for (int i = 0; i < gt_tree_count(images); i++) {
        if (embed) embed_image(writer, gt_tree_at(images, i));
        relink(writer, gt_tree_at(images, i));
        /* Some exporters name an image by its path. */
        if (writer->portable) drop_folders(writer, gt_tree_at(images, i), "name");
    }
    return GAIT_OK;
}
