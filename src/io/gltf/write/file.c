/* The entry point of the glTF writer: runs the steps that update the JSON, and assembles the .glb,
 * or the .gltf and its .bin. */
#include "io/gltf/gltf.h"

#include "io/gltf/uri.h"
#include "io/gltf/writer.h"

#include <string.h>

/* Whether a later step rebuilds this top-level member. Copying then only reserves its position in
 * the order of keys. */
static bool is_rewritten(const char *key) {
    static const char *const keys[] = {"accessors", "animations", "buffers", "bufferViews"};
    for (int i = 0; i < GT_COUNT(keys); i++)
        if (strcmp(key, keys[i]) == 0) return true;
    return false;
}

gait_status gt_writer_begin(gt_writer *writer, gt_arena *arena, const gait_scene *scene,
                            gait_error *error) {
    static const gt_gltf_document none;
    const gt_gltf_document *source = gt_gltf_document_of(scene);
    *writer = (gt_writer){.arena = arena,
                          .scene = scene,
                          .source = source ? source : &none,
                          .tree = gt_tree_make(arena)};
    gt_tree *tree = &writer->tree;
    writer->root = gt_tree_object(tree);
    GT_JSON_EACH (member, writer->source->json)
        gt_tree_set(tree, writer->root, member->key,
                    is_rewritten(member->key) ? NULL : gt_tree_copy(tree, member));
    if (!source) {
        gt_tree_node *asset = gt_tree_open(tree, writer->root, "asset", GT_JSON_OBJECT);
        gt_tree_set_text(tree, asset, "version", "2.0");
        gt_tree_set_text(tree, asset, "generator", "gait " GAIT_VERSION);
    }
    GT_TRY(gt_classify_slots(writer, error));
    gt_write_nodes(writer);
    gt_write_skins(writer);
    return GAIT_OK;
}

static gt_tree_node *add_buffer(gt_tree *tree, gt_tree_node *list, const gt_json *source,
                                uint64_t size, const char *uri) {
    gt_tree_node *json = gt_tree_push(tree, list, gt_tree_copy(tree, source));
    gt_tree_set_whole(tree, json, "byteLength", (int64_t)size);
    if (uri)
        gt_tree_set_text(tree, json, "uri", uri);
    else
        gt_tree_remove(json, "uri");
    return json;
}

/* All data goes into the first buffer. meshopt's fallback buffer comes next. Any other source
 * buffer that has extras is kept after those, emptied, so that its extras survive. */
static gait_status write_buffers(gt_writer *writer, const char *uri, gait_error *error) {
    GT_TRY(gt_write_data(writer, error));
    gt_write_unknown_extensions(writer);
    if (writer->buffer_size > UINT32_MAX)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "its data would pass the limit of 4 GB");
    gt_tree *tree = &writer->tree;
    const gt_json *sources = gt_json_get(writer->source->json, "buffers");
    const gt_json *first = NULL;
    const gt_json *fallback = NULL;
    const gt_buffer *buffer = writer->source->buffers;
    GT_JSON_EACH (json, sources) {
        if (!first && buffer->bytes.data && !gt_meshopt_of(json)) first = json;
        if (!fallback && !buffer->bytes.data) fallback = json;
        buffer++;
    }
    /* Even a placeholder view needs a byte to point at. */
    if (gt_tree_get(writer->root, "bufferViews") && writer->buffer_size == 0)
        writer->buffer_size = 4;
    gt_tree_node *list = gt_tree_array(tree);
    if (writer->buffer_size > 0) add_buffer(tree, list, first, writer->buffer_size, uri);
    if (writer->fallback_size > 0) add_buffer(tree, list, fallback, writer->fallback_size, NULL);
    GT_JSON_EACH (json, sources)
        if (json != first && json != fallback && gt_json_get(json, "extras"))
            add_buffer(tree, list, json, 1, "data:application/octet-stream;base64,AA==");
    gt_tree_set_list(tree, writer->root, "buffers", list);
    return GAIT_OK;
}

static unsigned char *put_u32(unsigned char *at, uint64_t number) {
    for (int i = 0; i < 4; i++)
        *at++ = (unsigned char)(number >> 8 * i);
    return at;
}

gait_status gt_writer_glb(gt_writer *writer, gt_bytes *file, gait_error *error) {
    gt_bytes json;
    gt_bytes others = writer->source->other_chunks;
    GT_TRY(write_buffers(writer, NULL, error));
    GT_TRY(gt_tree_print(&writer->tree, writer->root, GT_JSON_COMPACT, &json, error));
    uint64_t bin = writer->buffer_size > 0 ? GT_GLB_CHUNK + writer->buffer_size : 0;
    uint64_t size = GT_GLB_HEADER + GT_GLB_CHUNK + gt_gltf_padded(json.size) + bin + others.size;
    if (size >= UINT32_MAX)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "it would pass a GLB's limit of 4 GB");
    *file = (gt_bytes){gt_arena_alloc(writer->arena, (size_t)size + 1, 1), (size_t)size};
    if (!file->data) return GT_NO_MEMORY(error);
    unsigned char *at = put_u32(put_u32(put_u32(file->data, GT_GLB_MAGIC), 2), size);
    at = put_u32(put_u32(at, gt_gltf_padded(json.size)), GT_GLB_JSON);
    memset(at, ' ', (size_t)gt_gltf_padded(json.size));
    memcpy(at, json.data, json.size);
    at += gt_gltf_padded(json.size);
    if (bin > 0)
        gt_writer_fill_buffer(writer, put_u32(put_u32(at, writer->buffer_size), GT_GLB_BIN));
    if (others.size > 0) memcpy(at + bin, others.data, others.size);
    return GAIT_OK;
}

bool gt_gltf_is_binary(const char *path) {
    const char *extension = gt_path_extension(path);
    return gt_equal_ignoring_case(extension, ".glb") || gt_equal_ignoring_case(extension, ".vrm") ||
           gt_equal_ignoring_case(extension, ".vrma");
}

static gait_status write_gltf_and_bin(gt_writer *writer, const gt_destination *destination,
                                      gt_outputs *outputs, gait_error *error) {
    const char *path = destination->path;
    /* The buffer's name depends on its bytes, so its URI is filled in once they are laid out. */
    GT_TRY(write_buffers(writer, "", error));
    if (writer->buffer_size > 0) {
        size_t size = (size_t)writer->buffer_size;
        gt_file *buffer = &outputs->files[outputs->count++];
        buffer->bytes = (gt_bytes){gt_arena_alloc(writer->arena, size, 1), size};
        if (!buffer->bytes.data) return GT_NO_MEMORY(error);
        gt_writer_fill_buffer(writer, buffer->bytes.data);
        buffer->path =
            gt_format(writer->arena, "%.*s.bin", (int)(gt_path_extension(path) - path), path);
        if (!buffer->path) return GT_NO_MEMORY(error);
        if (destination->name_buffer)
            GT_TRY(
                destination->name_buffer(destination, writer->arena, writer->scene, buffer, error));
        const char *uri = gt_uri_from_path(writer->arena, gt_path_name(buffer->path));
        if (!uri) return GT_NO_MEMORY(error);
        gt_tree_set_text(&writer->tree, gt_tree_at(gt_tree_get(writer->root, "buffers"), 0), "uri",
                         uri);
    }
    gt_file *gltf = &outputs->files[outputs->count++];
    gltf->path = path;
    return gt_tree_print(&writer->tree, writer->root, GT_JSON_INDENTED, &gltf->bytes, error);
}

static gait_status apply_options(gt_writer *writer, const gait_save_options *options,
                                 gait_error *error) {
    writer->portable = options->portable;
    if (!options->format_animations) return GAIT_OK;
    writer->formatted = GT_ARENA_NEW(writer->arena, bool, writer->scene->animation_count);
    if (!writer->formatted) return GT_NO_MEMORY(error);
    for (size_t i = 0; i < options->format_animation_count; i++)
        writer->formatted[options->format_animations[i]] = true;
    return GAIT_OK;
}

gait_status gt_gltf_write(gt_arena *arena, const gait_scene *scene,
                          const gt_destination *destination, const gait_save_options *options,
                          gt_outputs *outputs, gt_keys *converted, gait_error *error) {
    gt_writer writer;
    GT_TRY(gt_writer_begin(&writer, arena, scene, error));
    writer.converted = converted;
    GT_TRY(apply_options(&writer, options, error));
    GT_TRY(gt_write_animations(&writer, options->motion_format, error));
    bool binary = gt_gltf_is_binary(destination->path);
    bool beside_source = destination->path_to_source && !*destination->path_to_source;
    bool embed = binary || writer.portable || !beside_source;
    GT_TRY(gt_write_images(&writer, destination->path_to_source, embed, error));
    if (!binary) return write_gltf_and_bin(&writer, destination, outputs, error);
    gt_file *glb = &outputs->files[outputs->count++];
    glb->path = destination->path;
    return gt_writer_glb(&writer, &glb->bytes, error);
}
