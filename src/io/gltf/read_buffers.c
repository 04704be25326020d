/* Buffers, and the views into them. */
#include "io/gltf/document.h"

#include "io/gltf/uri.h"

#include <meshoptimizer.h>

enum {
    MOST_STRIDE = 256, /* bytes; the limit of glTF and of meshopt */
    MOST_RATIO = 1024, /* of decoded to compressed bytes; meshopt's best is 64 */
    /* Channels may share keys, and accessors need no data, so a small file can claim any amount of
     * either. Real ones unfold into less than one number a byte. */
    FREE_NUMBERS = 1 << 26,
    NUMBERS_PER_BYTE = 16
};

enum { NO_FILTER, OCTAHEDRAL, QUATERNION, EXPONENTIAL, COLOR };

const gt_json *gt_meshopt_of(const gt_json *object) {
    const gt_json *found = gt_extension(object, "EXT_meshopt_compression");
    return found ? found : gt_extension(object, "KHR_meshopt_compression");
}

static gait_status fetch(gt_document *document, const char *uri, gt_buffer *buffer,
                         gait_error *error) {
    if (gt_uri_is_data(uri)) return gt_uri_decode(&document->arena, uri, &buffer->bytes, error);
    gt_file file;
    gait_status status =
        gt_uri_fetch(&document->arena, &document->side_files, uri, GT_FETCH_READ, &file, error);
    buffer->path = file.path;
    buffer->bytes = file.bytes;
    return status;
}

static gait_status read_buffer(gt_document *document, const gt_json *json, gt_buffer *buffer,
                               gait_error *error) {
    const gt_json *uri = NULL;
    size_t size;
    GT_TRY(gt_json_size(json, "byteLength", GT_REQUIRED, &size, error));
    GT_TRY(gt_json_member(json, "uri", GT_JSON_STRING, GT_OPTIONAL, &uri, error));
    bool fallback = gt_json_is_true(gt_json_get(gt_meshopt_of(json), "fallback"));
    if (uri) {
        gait_status status = fetch(document, uri->text, buffer, error);
        /* A fallback is for readers that cannot decode, and need not have been shipped. */
        if (!fallback || status != GAIT_ERROR_IO) GT_TRY(gt_json_within(status, uri, error));
    } else if (buffer == document->buffers && !fallback) {
        buffer->bytes = document->bin;
    }
    if (buffer->bytes.data && buffer->bytes.size < size)
        return GT_JSON_BAD(error, json, "its data is cut short: %zu bytes of %zu",
                           buffer->bytes.size, size);
    buffer->bytes.size = size;
    if (buffer->bytes.data) document->numbers_left += NUMBERS_PER_BYTE * size;
    return GAIT_OK;
}

gait_status gt_read_buffers(gt_document *document, gait_error *error) {
    gt_json_list list;
    GT_TRY(gt_json_objects(&document->arena, document->json, "buffers", &list, error));
    document->buffers = GT_ARENA_NEW(&document->arena, gt_buffer, list.count);
    if (!document->buffers) return GT_NO_MEMORY(error);
    document->buffer_count = list.count;
    document->numbers_left = FREE_NUMBERS;
    for (int i = 0; i < list.count; i++)
        GT_TRY(read_buffer(document, list.items[i], &document->buffers[i], error));
    return GAIT_OK;
}

gait_status gt_read_range(const gt_document *document, const gt_json *object, gt_bytes *bytes,
                          gait_error *error) {
    int buffer;
    size_t offset = 0, size;
    GT_TRY(gt_json_index(object, "buffer", GT_REQUIRED, document->buffer_count, &buffer, error));
    GT_TRY(gt_json_size(object, "byteOffset", GT_OPTIONAL, &offset, error));
    GT_TRY(gt_json_size(object, "byteLength", GT_REQUIRED, &size, error));
    gt_bytes whole = document->buffers[buffer].bytes;
    if (offset > whole.size || size > whole.size - offset)
        return GT_JSON_BAD(error, object, "%zu bytes from byte %zu overrun the %zu of buffers[%d]",
                           size, offset, whole.size, buffer);
    *bytes = (gt_bytes){whole.data ? whole.data + offset : NULL, size};
    return GAIT_OK;
}

/* The decoders assert all this. */
static bool is_decodable(const gt_meshopt *meshopt) {
    size_t stride = meshopt->stride;
    if (meshopt->mode != GT_ATTRIBUTES)
        return (stride == 2 || stride == 4) && meshopt->filter == NO_FILTER &&
               (meshopt->mode == GT_INDICES || meshopt->count % 3 == 0);
    if (meshopt->filter == OCTAHEDRAL) return stride == 4 || stride == 8;
    if (meshopt->filter == QUATERNION) return stride == 8;
    return stride > 0 && stride % 4 == 0 && stride <= MOST_STRIDE;
}

static gait_status read_meshopt(const gt_document *document, gt_view *view, gait_error *error) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL",
                                          "COLOR"};
    gt_meshopt *meshopt = &view->meshopt;
    const gt_json *json = meshopt->json;
    GT_TRY(gt_read_range(document, json, &meshopt->packed, error));
    GT_TRY(gt_json_size(json, "byteStride", GT_REQUIRED, &meshopt->stride, error));
    GT_TRY(gt_json_size(json, "count", GT_REQUIRED, &meshopt->count, error));
    GT_TRY(gt_json_word(json, "mode", GT_REQUIRED, modes, GT_COUNT(modes), &meshopt->mode, error));
    GT_TRY(gt_json_word(json, "filter", GT_OPTIONAL, filters, GT_COUNT(filters), &meshopt->filter,
                        error));
    if (!meshopt->packed.data || meshopt->packed.size == 0)
        return GT_JSON_BAD(error, json, "its buffer has no data");
    if (!is_decodable(meshopt) || (uint64_t)meshopt->count * meshopt->stride < view->bytes.size)
        return GT_JSON_BAD(error, json, "its count and byteStride do not suit its mode and view");
    return GAIT_OK;
}

static gait_status read_view(const gt_document *document, const gt_json *json, gt_view *view,
                             gait_error *error) {
    view->json = json;
    GT_TRY(gt_read_range(document, json, &view->bytes, error));
    GT_TRY(gt_json_size(json, "byteStride", GT_OPTIONAL, &view->stride, error));
    if (view->stride > MOST_STRIDE)
        return GT_JSON_BAD(error, json, "its byteStride is above %d", MOST_STRIDE);
    view->decoded = view->bytes.data;
    view->meshopt.json = gt_meshopt_of(json);
    if (view->meshopt.json) return read_meshopt(document, view, error);
    return view->bytes.data ? GAIT_OK : GT_JSON_BAD(error, json, "its buffer has no uri or data");
}

gait_status gt_read_views(gt_document *document, gait_error *error) {
    gt_json_list list;
    GT_TRY(gt_json_objects(&document->arena, document->json, "bufferViews", &list, error));
    document->views = GT_ARENA_NEW(&document->arena, gt_view, list.count);
    if (!document->views) return GT_NO_MEMORY(error);
    document->view_count = list.count;
    for (int i = 0; i < list.count; i++)
        GT_TRY(read_view(document, list.items[i], &document->views[i], error));
    return GAIT_OK;
}

gait_status gt_meshopt_decode(gt_arena *arena, const gt_meshopt *meshopt, unsigned char **bytes,
                              gait_error *error) {
    enum { ATTRIBUTES_VERSION_1 = 0xA1 };
    gt_bytes packed = meshopt->packed;
    if ((uint64_t)meshopt->count * meshopt->stride > (uint64_t)MOST_RATIO * packed.size)
        return GT_JSON_BAD(error, meshopt->json, "its count is more than its data can hold");
    *bytes = gt_arena_alloc(arena, meshopt->count, meshopt->stride);
    if (!*bytes) return GT_NO_MEMORY(error);
    int (*decode)(void *, size_t, size_t, const unsigned char *, size_t) =
        meshopt->mode == GT_ATTRIBUTES  ? meshopt_decodeVertexBuffer
        : meshopt->mode == GT_TRIANGLES ? meshopt_decodeIndexBuffer
                                        : meshopt_decodeIndexSequence;
    if (decode(*bytes, meshopt->count, meshopt->stride, packed.data, packed.size) == 0)
        return GAIT_OK;
    if (packed.data[0] != ATTRIBUTES_VERSION_1 || MESHOPTIMIZER_VERSION >= 230)
        return GT_JSON_BAD(error, meshopt->json, "its compressed data is damaged");
    return GT_JSON_FAIL(error, GAIT_ERROR_UNSUPPORTED, meshopt->json,
                        "it uses version 1 of meshopt's codec, which this build's meshoptimizer "
                        "cannot decode; compress it with version 0 (EXT_meshopt_compression), or "
                        "build gait with meshoptimizer 0.23 or later");
}

gait_status gt_view_bytes(gt_document *document, int view, const unsigned char **bytes,
                          gait_error *error) {
    gt_view *viewed = &document->views[view];
    const gt_meshopt *meshopt = &viewed->meshopt;
    if (!viewed->decoded) {
        unsigned char *decoded;
        size_t count = meshopt->count, stride = meshopt->stride;
        if (meshopt->filter == COLOR)
            return GT_JSON_FAIL(error, GAIT_ERROR_UNSUPPORTED, meshopt->json,
                                "gait cannot decode the COLOR filter");
        GT_TRY(gt_document_charge(document, count * (stride / 4), meshopt->json, error));
        GT_TRY(gt_meshopt_decode(&document->arena, meshopt, &decoded, error));
        if (meshopt->filter == OCTAHEDRAL) meshopt_decodeFilterOct(decoded, count, stride);
        if (meshopt->filter == QUATERNION) meshopt_decodeFilterQuat(decoded, count, stride);
        if (meshopt->filter == EXPONENTIAL) meshopt_decodeFilterExp(decoded, count, stride);
        viewed->decoded = decoded;
    }
    *bytes = viewed->decoded;
    return GAIT_OK;
}

gait_status gt_document_charge(gt_document *document, uint64_t numbers, const gt_json *json,
                               gait_error *error) {
    if (numbers > document->numbers_left)
        return GT_JSON_FAIL(error, GAIT_ERROR_LIMIT, json,
                            "the file unfolds past the limit of %d numbers and %d for each byte of "
                            "its buffers",
                            FREE_NUMBERS, NUMBERS_PER_BYTE);
    document->numbers_left -= numbers;
    return GAIT_OK;
}
