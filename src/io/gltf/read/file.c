/* The entry point of the glTF reader: splits a GLB into chunks, parses the JSON, and runs the steps
 * that fill the document and the scene. */
#include "io/gltf/gltf.h"

#include "io/gltf/document.h"
#include "io/gltf/uri.h"

#include <string.h>

static void release_document(void *document) {
    gt_arena_free(&((gt_gltf_document *)document)->arena);
}

const gt_gltf_document *gt_gltf_document_of(const gait_scene *scene) {
    return scene->origin.release == release_document ? scene->origin.file : NULL;
}

bool gt_gltf_started_early(const gait_scene *scene, const gt_animation *animation) {
    const gt_gltf_document *document = gt_gltf_document_of(scene);
    return document && animation->origin >= 0 && animation->origin < document->animation_count &&
           document->animations[animation->origin].starts_early;
}

static gait_status read_chunk(gt_bytes file, size_t *at, gt_bytes *chunk, gait_error *error) {
    size_t left = file.size - *at;
    if (left < GT_GLB_CHUNK || gt_read_u32(file.data + *at) > left - GT_GLB_CHUNK)
        return GT_FAIL(error, GAIT_ERROR_DATA, "byte %zu: a chunk runs past the GLB's end, at %zu",
                       *at, file.size);
    *chunk = (gt_bytes){file.data + *at + GT_GLB_CHUNK, gt_read_u32(file.data + *at)};
    *at += GT_GLB_CHUNK + chunk->size;
    return GAIT_OK;
}

static uint32_t chunk_type(gt_bytes chunk) {
    return gt_read_u32(chunk.data - sizeof(uint32_t));
}

static gait_status check_glb_header(gt_bytes file, gait_error *error) {
    if (file.size < GT_GLB_HEADER)
        return GT_FAIL(error, GAIT_ERROR_DATA, "byte %zu: the GLB is cut short", file.size);
    size_t version = gt_read_u32(file.data + 4);
    size_t size = gt_glb_size(file.data);
    if (version != 2)
        return GT_FAIL(error, GAIT_ERROR_UNSUPPORTED, "byte 4: GLB version %zu; gait reads 2",
                       version);
    if (size > file.size)
        return GT_FAIL(error, GAIT_ERROR_DATA, "byte %zu: the GLB is cut short of its %zu bytes",
                       file.size, size);
    if (size < GT_GLB_HEADER)
        return GT_FAIL(error, GAIT_ERROR_DATA, "byte 8: a GLB cannot be %zu bytes long", size);
    return GAIT_OK;
}

static gait_status split_glb(gt_gltf_document *document, gt_bytes file, gt_bytes *json,
                             gait_error *error) {
    GT_TRY(check_glb_header(file, error));
    file.size = gt_glb_size(file.data);
    size_t at = GT_GLB_HEADER;
    GT_TRY(read_chunk(file, &at, json, error));
    if (chunk_type(*json) != GT_GLB_JSON)
        return GT_FAIL(error, GAIT_ERROR_DATA, "byte 16: the GLB's first chunk is not its JSON");
    size_t others = at;
    while (file.size - at >= GT_GLB_CHUNK) {
        bool second = at == others && !document->bin.data;
        gt_bytes chunk;
        GT_TRY(read_chunk(file, &at, &chunk, error));
        if (!second || chunk_type(chunk) != GT_GLB_BIN) continue;
        document->bin = chunk;
        others = at;
    }
    /* These are copied, because parsing ends the JSON with a zero that may overwrite the next
     * chunk's header. */
    document->other_chunks = (gt_bytes){
        gt_arena_copy(&document->arena, file.data + others, at - others, 1), at - others};
    return document->other_chunks.data ? GAIT_OK : GT_NO_MEMORY(error);
}

static gait_status parse(gt_gltf_document *document, gt_bytes file, gait_error *error) {
    gt_bytes json = file;
    if (strncmp((const char *)file.data, "glTF", 4) == 0)
        GT_TRY(split_glb(document, file, &json, error));
    else if (file.size > 1 && (file.data[0] >= 0xFE || !file.data[0] != !file.data[1]))
        return GT_FAIL(error, GAIT_ERROR_DATA,
                       "byte 0: it is neither a GLB nor UTF-8 text; save a .gltf as UTF-8");
    while (json.size > 0 && json.data[json.size - 1] == 0)
        json.size--;
    return gt_json_parse(&document->arena, (char *)json.data, json.size,
                         (size_t)(json.data - file.data), &document->json, error);
}

static gait_status check_version(const gt_json *root, gait_error *error) {
    const gt_json *asset = gt_json_get(root, "asset");
    const gt_json *version;
    if (!gt_json_is(asset, GT_JSON_OBJECT))
        return GT_FAIL(error, GAIT_ERROR_DATA, "asset: it is missing, so this JSON is no glTF");
    GT_TRY(gt_json_member(asset, "version", GT_JSON_STRING, GT_REQUIRED, &version, error));
    const char *min_version = gt_json_text(asset, "minVersion");
    if (min_version && strncmp(min_version, "2.", 2) == 0 && strcmp(min_version, "2.0") != 0)
        return GT_JSON_FAIL(error, GAIT_ERROR_UNSUPPORTED, gt_json_get(asset, "minVersion"),
                            "it needs glTF %s; gait reads glTF 2.0", min_version);
    if (strcmp(version->text, "2") == 0 || strncmp(version->text, "2.", 2) == 0) return GAIT_OK;
    return GT_JSON_FAIL(error, GAIT_ERROR_UNSUPPORTED, version, "glTF %s; gait reads glTF 2",
                        version->text);
}

/* Motion does not depend on images, so one that cannot be reached only gets a notice. */
static gait_status check_images(gt_gltf_document *document, gait_scene *scene, gait_error *error) {
    gt_json_list images;
    GT_TRY(gt_json_objects(&document->arena, document->json, "images", &images, error));
    document->images = GT_ARENA_NEW(&document->arena, gt_bytes, images.count);
    if (!document->images) return GT_NO_MEMORY(error);
    document->image_count = images.count;
    for (int i = 0; i < images.count; i++) {
        const char *uri = gt_json_text(images.items[i], "uri");
        if (!uri || gt_uri_is_data(uri)) continue;
        gait_error cause;
        gt_file file;
        gait_status status = gt_uri_fetch(&document->arena, &document->side_files, uri,
                                          GT_FETCH_LOCATE, &file, &cause);
        document->images[i] = file.bytes;
        if (status == GAIT_ERROR_MEMORY) return GT_NO_MEMORY(error);
        if (status != GAIT_OK)
            GT_TRY(gt_scene_notify(scene, error, "An output will only link to images[%d], %s.", i,
                                   cause.message));
    }
    return GAIT_OK;
}

/* The glTF specification says to refuse a file that requires an unknown extension. Most extensions
 * do not affect motion and are passed through, so this only gives a notice. */
static gait_status check_extensions(const gt_json *root, gait_scene *scene, gait_error *error) {
    const gt_json *required = gt_json_get(root, "extensionsRequired");
    GT_JSON_EACH (name, required)
        if (gt_json_is(name, GT_JSON_STRING) && !gt_extension_is_known(name->text))
            return gt_scene_notify(scene, error,
                                   "The file requires the extension %s, which gait keeps but does "
                                   "not apply.",
                                   name->text);
    return GAIT_OK;
}

gait_status gt_gltf_read(const gt_input *input, gait_scene *scene, gait_error *error) {
    gt_gltf_document *document = GT_ARENA_NEW(input->arena, gt_gltf_document, 1);
    if (!document) return GT_NO_MEMORY(error);
    document->arena = *input->arena;
    input->arena->blocks = NULL;
    scene->origin = (gt_origin){document, release_document};
    GT_TRY(parse(document, (gt_bytes){(unsigned char *)input->bytes, input->size}, error));
    GT_TRY(check_version(document->json, error));
    document->side_files = input->side_files;
    GT_TRY(gt_read_buffers(document, error));
    GT_TRY(gt_read_views(document, error));
    GT_TRY(gt_read_accessors(document, error));
    GT_TRY(gt_read_nodes(document, scene, error));
    GT_TRY(gt_read_skins(document, scene, error));
    GT_TRY(gt_read_morphs(document, scene, error));
    GT_TRY(gt_read_animations(document, scene, error));
    GT_TRY(gt_read_meshes(document, scene, error));
    GT_TRY(check_extensions(document->json, scene, error));
    GT_TRY(check_images(document, scene, error));
    /* The host's reader is only valid during the load. */
    if (!document->side_files.folder) document->side_files = (gt_side_files){.fetch = NULL};
    return GAIT_OK;
}
