/* Reads the binary data of a glTF: its buffers, its buffer views with their meshopt compression,
 * and its accessors. Every range is checked here, so the other steps can read without checks. */
#include "io/gltf/document.h"

#include "io/gltf/read/filters.h"
#include "io/gltf/uri.h"

#include <meshoptimizer.h>
#include <string.h>

enum {
    MAX_STRIDE = 256, /* In bytes. Both glTF and meshopt have this limit. */
    /* The largest ratio of decoded to compressed size. meshopt achieves 64 at most. */
    MAX_COMPRESSION_RATIO = 1024,
    /* The budget of decoded numbers. Channels may share keys and accessors need not have data, so a
     * small file could claim any amount. Real files decode to less than one number for each
     * byte. */
    BASE_NUMBER_BUDGET = 1 << 26,
    NUMBERS_PER_BYTE = 16
};

enum { NO_FILTER, OCTAHEDRAL, QUATERNION, EXPONENTIAL, COLOR };

const char *const gt_interpolation_words[3] = {"LINEAR", "STEP", "CUBICSPLINE"};

bool gt_extension_is_known(const char *name) {
    static const char *const prefixes[] = {
        "KHR_materials_",        "KHR_texture_",          "KHR_lights_punctual",
        "KHR_mesh_quantization", "KHR_animation_pointer", "KHR_draco_mesh_compression",
        "KHR_meshopt_",          "EXT_meshopt_",          "EXT_texture_",
        "KHR_xmp_json_ld",       "KHR_node_visibility"};
    for (int i = 0; i < GT_COUNT(prefixes); i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) return true;
    return false;
}

const gt_json *gt_meshopt_of(const gt_json *object) {
    const gt_json *found = gt_extension(object, "EXT_meshopt_compression");
    return found ? found : gt_extension(object, "KHR_meshopt_compression");
}

static gait_status fetch_buffer(gt_gltf_document *document, const char *uri, gt_buffer *buffer,
                                gait_error *error) {
    if (gt_uri_is_data(uri)) return gt_uri_decode(&document->arena, uri, &buffer->bytes, error);
    gt_file file;
    gait_status status =
        gt_uri_fetch(&document->arena, &document->side_files, uri, GT_FETCH_READ, &file, error);
    buffer->path = file.path;
    buffer->bytes = file.bytes;
    return status;
}

static gait_status read_buffer(gt_gltf_document *document, const gt_json *json, gt_buffer *buffer,
                               gait_error *error) {
    const gt_json *uri = NULL;
    size_t size;
    GT_TRY(gt_json_size(json, "byteLength", GT_REQUIRED, &size, error));
    GT_TRY(gt_json_member(json, "uri", GT_JSON_STRING, GT_OPTIONAL, &uri, error));
    bool fallback = gt_json_is_true(gt_json_get(gt_meshopt_of(json), "fallback"));
    if (uri) {
        gait_status status = fetch_buffer(document, uri->text, buffer, error);
        /* A fallback buffer is only for readers that cannot decode meshopt, so its file may be
         * missing. */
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

gait_status gt_read_buffers(gt_gltf_document *document, gait_error *error) {
    gt_json_list list;
    GT_TRY(gt_json_objects(&document->arena, document->json, "buffers", &list, error));
    document->buffers = GT_ARENA_NEW(&document->arena, gt_buffer, list.count);
    if (!document->buffers) return GT_NO_MEMORY(error);
    document->buffer_count = list.count;
    document->numbers_left = BASE_NUMBER_BUDGET;
    for (int i = 0; i < list.count; i++)
        GT_TRY(read_buffer(document, list.items[i], &document->buffers[i], error));
    return GAIT_OK;
}

/* Gives the bytes that an object's "buffer", "byteOffset" and "byteLength" refer to. */
static gait_status read_range(const gt_gltf_document *document, const gt_json *object,
                              gt_bytes *bytes, gait_error *error) {
    int buffer;
    size_t offset = 0;
    size_t size;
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

/* meshoptimizer's decoders assert these conditions, so they must be checked first. */
static bool is_decodable(const gt_meshopt *meshopt) {
    size_t stride = meshopt->stride;
    if (meshopt->mode != GT_ATTRIBUTES)
        return (stride == 2 || stride == 4) && meshopt->filter == NO_FILTER &&
               (meshopt->mode == GT_INDICES || meshopt->count % 3 == 0);
    if (meshopt->filter == OCTAHEDRAL) return stride == 4 || stride == 8;
    if (meshopt->filter == QUATERNION) return stride == 8;
    return stride > 0 && stride % 4 == 0 && stride <= MAX_STRIDE;
}

static gait_status read_meshopt(const gt_gltf_document *document, gt_view *view,
                                gait_error *error) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL",
                                          "COLOR"};
    gt_meshopt *meshopt = &view->meshopt;
    const gt_json *json = meshopt->json;
    GT_TRY(read_range(document, json, &meshopt->packed, error));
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

static gait_status read_view(const gt_gltf_document *document, const gt_json *json, gt_view *view,
                             gait_error *error) {
    view->json = json;
    GT_TRY(read_range(document, json, &view->bytes, error));
    GT_TRY(gt_json_size(json, "byteStride", GT_OPTIONAL, &view->stride, error));
    if (view->stride > MAX_STRIDE)
        return GT_JSON_BAD(error, json, "its byteStride is above %d", MAX_STRIDE);
    view->decoded = view->bytes.data;
    view->meshopt.json = gt_meshopt_of(json);
    if (view->meshopt.json) return read_meshopt(document, view, error);
    return view->bytes.data ? GAIT_OK : GT_JSON_BAD(error, json, "its buffer has no uri or data");
}

gait_status gt_read_views(gt_gltf_document *document, gait_error *error) {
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
    if (MESHOPTIMIZER_VERSION == 0)
        return GT_JSON_FAIL(error, GAIT_ERROR_UNSUPPORTED, meshopt->json,
                            "this gait was built without meshoptimizer, so it cannot decode this; "
                            "the command npx gait-motion can");
    if ((uint64_t)meshopt->count * meshopt->stride > (uint64_t)MAX_COMPRESSION_RATIO * packed.size)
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
                        "cannot decode; compress it with version 0 (EXT_meshopt_compression), "
                        "build gait with meshoptimizer 0.23 or later, or run npx gait-motion");
}

/* Gives a buffer view's bytes, decoding them on first use if they are compressed. */
static gait_status view_bytes(gt_gltf_document *document, int view, const unsigned char **bytes,
                              gait_error *error) {
    gt_view *viewed = &document->views[view];
    const gt_meshopt *meshopt = &viewed->meshopt;
    if (!viewed->decoded) {
        unsigned char *decoded;
        size_t count = meshopt->count;
        size_t stride = meshopt->stride;
        if (meshopt->filter == COLOR)
            return GT_JSON_FAIL(error, GAIT_ERROR_UNSUPPORTED, meshopt->json,
                                "gait cannot decode the COLOR filter");
        GT_TRY(gt_gltf_document_charge(document, count * (stride / 4), meshopt->json, error));
        GT_TRY(gt_meshopt_decode(&document->arena, meshopt, &decoded, error));
        if (meshopt->filter == OCTAHEDRAL) gt_unfilter_octahedral(decoded, count, stride);
        if (meshopt->filter == QUATERNION) gt_unfilter_quaternions(decoded, count);
        if (meshopt->filter == EXPONENTIAL) gt_unfilter_exponential(decoded, count * (stride / 4));
        viewed->decoded = decoded;
    }
    *bytes = viewed->decoded;
    return GAIT_OK;
}

gait_status gt_gltf_document_charge(gt_gltf_document *document, uint64_t numbers,
                                    const gt_json *json, gait_error *error) {
    if (numbers > document->numbers_left)
        return GT_JSON_FAIL(error, GAIT_ERROR_LIMIT, json,
                            "the file unfolds past the limit of %d numbers and %d for each byte of "
                            "its buffers",
                            BASE_NUMBER_BUDGET, NUMBERS_PER_BYTE);
    document->numbers_left -= numbers;
    return GAIT_OK;
}

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "glTF's numbers are copied without byte swapping, which needs a little-endian processor"
#endif

size_t gt_component_size(gt_component component) {
    return component >= GT_UINT32 ? 4 : component >= GT_INT16 ? 2 : 1;
}

/* The columns of a matrix start on multiples of four bytes. */
static size_t column_size(const gt_accessor *accessor) {
    size_t size = (size_t)accessor->rows * gt_component_size(accessor->component);
    return accessor->rows == accessor->width ? size : (size + 3) / 4 * 4;
}

static size_t element_size(const gt_accessor *accessor) {
    return column_size(accessor) * (size_t)(accessor->width / accessor->rows);
}

static gait_status read_component(const gt_json *json, gt_component *component, gait_error *error) {
    enum { INT32 = 5124 };
    size_t code;
    GT_TRY(gt_json_size(json, "componentType", GT_REQUIRED, &code, error));
    if (code < GT_INT8 || code > GT_FLOAT || code == INT32)
        return GT_JSON_BAD(error, json, "%zu is no componentType of glTF", code);
    *component = (gt_component)code;
    return GAIT_OK;
}

static gait_status read_extent(const gt_gltf_document *document, const gt_json *json, gt_need need,
                               size_t count, size_t size, gt_view_range *extent,
                               gait_error *error) {
    GT_TRY(gt_json_index(json, "bufferView", need, document->view_count, &extent->view, error));
    GT_TRY(gt_json_size(json, "byteOffset", GT_OPTIONAL, &extent->offset, error));
    if (extent->view == GAIT_NONE || count == 0) return GAIT_OK;
    const gt_view *view = &document->views[extent->view];
    size_t stride = view->stride > 0 ? view->stride : size;
    if (stride < size)
        return GT_JSON_BAD(error, json, "its elements of %zu bytes overlap at a byteStride of %zu",
                           size, stride);
    uint64_t length = (uint64_t)(count - 1) * stride + size;
    if (extent->offset + length > view->bytes.size)
        return GT_JSON_BAD(error, json,
                           "%zu elements from byte %zu overrun the %zu bytes of bufferViews[%d]",
                           count, extent->offset, view->bytes.size, extent->view);
    extent->size = (size_t)length;
    return GAIT_OK;
}

static gait_status read_sparse(const gt_gltf_document *document, const gt_json *json,
                               gt_accessor *accessor, gait_error *error) {
    const gt_json *indices, *values;
    GT_TRY(gt_json_size(json, "count", GT_REQUIRED, &accessor->sparse_count, error));
    GT_TRY(gt_json_member(json, "indices", GT_JSON_OBJECT, GT_REQUIRED, &indices, error));
    GT_TRY(gt_json_member(json, "values", GT_JSON_OBJECT, GT_REQUIRED, &values, error));
    GT_TRY(read_component(indices, &accessor->index_component, error));
    GT_TRY(read_extent(document, indices, GT_REQUIRED, accessor->sparse_count,
                       gt_component_size(accessor->index_component),
                       &accessor->extents[GT_SPARSE_INDICES], error));
    return read_extent(document, values, GT_REQUIRED, accessor->sparse_count,
                       element_size(accessor), &accessor->extents[GT_SPARSE_VALUES], error);
}

static gait_status read_accessor(const gt_gltf_document *document, const gt_json *json,
                                 gt_accessor *accessor, gait_error *error) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
    static const int rows[] = {1, 2, 3, 4, 2, 3, 4};
    static const int widths[] = {1, 2, 3, 4, 4, 9, 16};
    const gt_json *sparse = NULL;
    int type;
    GT_TRY(gt_json_word(json, "type", GT_REQUIRED, types, GT_COUNT(types), &type, error));
    *accessor = (gt_accessor){.json = json,
                              .width = widths[type],
                              .rows = rows[type],
                              .normalized = gt_json_is_true(gt_json_get(json, "normalized"))};
    for (int i = 0; i < GT_EXTENTS; i++)
        accessor->extents[i].view = GAIT_NONE;
    GT_TRY(read_component(json, &accessor->component, error));
    GT_TRY(gt_json_size(json, "count", GT_REQUIRED, &accessor->count, error));
    GT_TRY(read_extent(document, json, GT_OPTIONAL, accessor->count, element_size(accessor),
                       &accessor->extents[GT_DENSE], error));
    GT_TRY(gt_json_member(json, "sparse", GT_JSON_OBJECT, GT_OPTIONAL, &sparse, error));
    return sparse ? read_sparse(document, sparse, accessor, error) : GAIT_OK;
}

gait_status gt_read_accessors(gt_gltf_document *document, gait_error *error) {
    gt_json_list list;
    GT_TRY(gt_json_objects(&document->arena, document->json, "accessors", &list, error));
    document->accessors = GT_ARENA_NEW(&document->arena, gt_accessor, list.count);
    if (!document->accessors) return GT_NO_MEMORY(error);
    document->accessor_count = list.count;
    for (int i = 0; i < list.count; i++)
        GT_TRY(read_accessor(document, list.items[i], &document->accessors[i], error));
    return GAIT_OK;
}

static int64_t integer_at(const unsigned char *at, gt_component component) {
    if (component >= GT_UINT32) return gt_read_u32(at);
    if (component <= GT_UINT8) return component == GT_INT8 ? (int8_t)*at : *at;
    int bits = at[0] | at[1] << 8;
    return component == GT_INT16 ? (int16_t)bits : bits;
}

/* Converts one element to floats, normalising integers as glTF specifies. */
static void element_to_floats(const gt_accessor *accessor, const unsigned char *element,
                              float *numbers) {
    static const float largest[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, 0, 4294967296.0F};
    gt_component component = accessor->component;
    if (component == GT_FLOAT) {
        memcpy(numbers, element, (size_t)accessor->width * sizeof *numbers);
        return;
    }
    for (int first = 0; first < accessor->width; first += accessor->rows) {
        for (int row = 0; row < accessor->rows; row++) {
            float number =
                (float)integer_at(element + row * gt_component_size(component), component);
            if (accessor->normalized) number /= largest[component - GT_INT8];
            numbers[first + row] = accessor->normalized && number < -1 ? -1 : number;
        }
        element += column_size(accessor);
    }
}

static gait_status extent_bytes(gt_gltf_document *document, gt_view_range extent,
                                const unsigned char **bytes, gait_error *error) {
    GT_TRY(view_bytes(document, extent.view, bytes, error));
    *bytes += extent.offset;
    return GAIT_OK;
}

/* Overwrites the elements that a sparse accessor replaces. */
static gait_status apply_sparse(gt_gltf_document *document, const gt_accessor *accessor,
                                size_t count, float *numbers, gait_error *error) {
    const unsigned char *indices, *values;
    GT_TRY(gt_gltf_document_charge(document, accessor->sparse_count, accessor->json, error));
    GT_TRY(extent_bytes(document, accessor->extents[GT_SPARSE_INDICES], &indices, error));
    GT_TRY(extent_bytes(document, accessor->extents[GT_SPARSE_VALUES], &values, error));
    gt_component component = accessor->index_component;
    for (size_t i = 0; i < accessor->sparse_count; i++) {
        size_t index = (size_t)integer_at(indices + i * gt_component_size(component), component);
        if (index >= accessor->count)
            return GT_JSON_BAD(error, accessor->json, "sparse index %zu is past its %zu elements",
                               index, accessor->count);
        if (index < count)
            element_to_floats(accessor, values + i * element_size(accessor),
                              numbers + index * (size_t)accessor->width);
    }
    return GAIT_OK;
}

gait_status gt_accessor_read(gt_gltf_document *document, int accessor, size_t count, float *numbers,
                             gait_error *error) {
    const gt_accessor *source = &document->accessors[accessor];
    gt_view_range dense = source->extents[GT_DENSE];
    if (dense.size > 0) {
        const unsigned char *bytes;
        GT_TRY(extent_bytes(document, dense, &bytes, error));
        size_t size = element_size(source);
        size_t stride = document->views[dense.view].stride;
        if (stride == 0) stride = size;
        if (source->component == GT_FLOAT && stride == size)
            memcpy(numbers, bytes, count * size);
        else
            for (size_t i = 0; i < count; i++)
                element_to_floats(source, bytes + i * stride, numbers + i * (size_t)source->width);
    }
    return source->sparse_count > 0 ? apply_sparse(document, source, count, numbers, error)
                                    : GAIT_OK;
}
