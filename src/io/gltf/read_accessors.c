/* Accessors: where their numbers lie, and those as floats. */
#include "io/gltf/document.h"

#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "glTF's numbers are copied as they lie, which needs a little-endian processor"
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

static gait_status read_extent(const gt_document *document, const gt_json *json, gt_need need,
                               size_t count, size_t size, gt_extent *extent, gait_error *error) {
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

static gait_status read_sparse(const gt_document *document, const gt_json *json,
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

static gait_status read_accessor(const gt_document *document, const gt_json *json,
                                 gt_accessor *accessor, gait_error *error) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
    static const int rows[] = {1, 2, 3, 4, 2, 3, 4}, widths[] = {1, 2, 3, 4, 4, 9, 16};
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

gait_status gt_read_accessors(gt_document *document, gait_error *error) {
    gt_json_list list;
    GT_TRY(gt_json_objects(&document->arena, document->json, "accessors", &list, error));
    document->accessors = GT_ARENA_NEW(&document->arena, gt_accessor, list.count);
    if (!document->accessors) return GT_NO_MEMORY(error);
    document->accessor_count = list.count;
    for (int i = 0; i < list.count; i++)
        GT_TRY(read_accessor(document, list.items[i], &document->accessors[i], error));
    return GAIT_OK;
}

static int64_t whole_at(const unsigned char *at, gt_component component) {
    if (component >= GT_UINT32) return gt_read_u32(at);
    if (component <= GT_UINT8) return component == GT_INT8 ? (int8_t)*at : *at;
    int bits = at[0] | at[1] << 8;
    return component == GT_INT16 ? (int16_t)bits : bits;
}

static void convert(const gt_accessor *accessor, const unsigned char *element, float *numbers) {
    static const float largest[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, 0, 4294967296.0F};
    gt_component component = accessor->component;
    if (component == GT_FLOAT) {
        memcpy(numbers, element, (size_t)accessor->width * sizeof *numbers);
        return;
    }
    for (int first = 0; first < accessor->width; first += accessor->rows) {
        for (int row = 0; row < accessor->rows; row++) {
            float number = (float)whole_at(element + row * gt_component_size(component), component);
            if (accessor->normalized) number /= largest[component - GT_INT8];
            numbers[first + row] = accessor->normalized && number < -1 ? -1 : number;
        }
        element += column_size(accessor);
    }
}

static gait_status extent_bytes(gt_document *document, gt_extent extent,
                                const unsigned char **bytes, gait_error *error) {
    GT_TRY(gt_view_bytes(document, extent.view, bytes, error));
    *bytes += extent.offset;
    return GAIT_OK;
}

static gait_status overlay(gt_document *document, const gt_accessor *accessor, size_t count,
                           float *numbers, gait_error *error) {
    const unsigned char *indices, *values;
    GT_TRY(gt_document_charge(document, accessor->sparse_count, accessor->json, error));
    GT_TRY(extent_bytes(document, accessor->extents[GT_SPARSE_INDICES], &indices, error));
    GT_TRY(extent_bytes(document, accessor->extents[GT_SPARSE_VALUES], &values, error));
    gt_component component = accessor->index_component;
    for (size_t i = 0; i < accessor->sparse_count; i++) {
        size_t index = (size_t)whole_at(indices + i * gt_component_size(component), component);
        if (index >= accessor->count)
            return GT_JSON_BAD(error, accessor->json, "sparse index %zu is past its %zu elements",
                               index, accessor->count);
        if (index < count)
            convert(accessor, values + i * element_size(accessor),
                    numbers + index * (size_t)accessor->width);
    }
    return GAIT_OK;
}

gait_status gt_accessor_read(gt_document *document, int accessor, size_t count, float *numbers,
                             gait_error *error) {
    const gt_accessor *source = &document->accessors[accessor];
    gt_extent dense = source->extents[GT_DENSE];
    if (dense.size > 0) {
        const unsigned char *bytes;
        GT_TRY(extent_bytes(document, dense, &bytes, error));
        size_t size = element_size(source), stride = document->views[dense.view].stride;
        if (stride == 0) stride = size;
        if (source->component == GT_FLOAT && stride == size)
            memcpy(numbers, bytes, count * size);
        else
            for (size_t i = 0; i < count; i++)
                convert(source, bytes + i * stride, numbers + i * (size_t)source->width);
    }
    return source->sparse_count > 0 ? overlay(document, source, count, numbers, error) : GAIT_OK;
}
