/* Turns a record's array into doubles, from any of the forms that it can have in a file. */
#include "io/fbx/records/records.h"

#include "io/platform/inflate.h"

#include <float.h>
#include <math.h>

enum {
    MAX_ARRAY_ITEMS = 1 << 27,
    MAX_DEFLATE_RATIO = 1032, /* No deflate stream expands by more. */
    FLOAT_BITS_VERSION = 7200 /* From here on, ASCII files spell such floats as their bits. */
};

static double as_number(gt_fbx_value value) {
    if (value.kind == GT_FBX_INTEGER) return (double)value.integer;
    return value.kind == GT_FBX_REAL && fabs(value.real) <= FLT_MAX ? value.real : 0;
}

static bool is_host_order(const gt_fbx_file *file) {
    return gt_fbx_load(file, (const unsigned char *)&(uint32_t){1}, sizeof(uint32_t)) == 1;
}

/* Converts from the last item to the first, so that `from` may be the start of the items. The
 * types of the large arrays have loops of their own, for speed. */
static void widen(const gt_fbx_file *file, int type, const unsigned char *from,
                  const gt_fbx_array *array) {
    double *items = array->items;
    size_t i = (size_t)array->count;
    if (type == 'D' && is_host_order(file)) {
        if (from != (const unsigned char *)items) memcpy(items, from, i * sizeof *items);
        while (i-- > 0)
            if (!(fabs(items[i]) <= FLT_MAX)) items[i] = 0;
    } else if (type == 'I' && is_host_order(file)) {
        while (i-- > 0) {
            int32_t item;
            memcpy(&item, from + i * sizeof item, sizeof item);
            items[i] = item;
        }
    } else {
        size_t size = (size_t)gt_fbx_number_size(type);
        while (i-- > 0)
            items[i] = as_number(gt_fbx_binary_number(file, type, from + i * size));
    }
}

static gait_status read_binary(gt_fbx_file *file, const gt_fbx_record *record, bool as_bits,
                               gt_fbx_array *array) {
    const unsigned char *header = record->values->bytes;
    int type = header[0] - 'a' + 'A';
    uint64_t compression = gt_fbx_load(file, header + 5, 4);
    uint64_t stored_size = gt_fbx_load(file, header + 9, 4);
    const unsigned char *from = header + 13;
    size_t size = (size_t)array->count * (size_t)gt_fbx_number_size(type);
    if (compression > 1 || size > stored_size * (compression ? MAX_DEFLATE_RATIO : 1))
        return GT_FBX_BAD(file, record->offset, "the array %s cannot hold its %d numbers",
                          record->name, array->count);
    GT_FBX_NEW(file, array->items, array->count);
    if (compression && size > 0) {
        gt_bytes inflated = {(unsigned char *)array->items, size};
        gait_status status =
            gt_inflate(&file->arena.allocator, from, (size_t)stored_size, inflated);
        if (status == GAIT_ERROR_MEMORY) return GT_NO_MEMORY(file->error);
        if (status != GAIT_OK)
            return GT_FBX_BAD(file, record->offset, "the compressed array %s is damaged",
                              record->name);
        from = inflated.data;
    }
    widen(file, as_bits && type == 'F' ? 'I' : type, from, array);
    return GAIT_OK;
}

/* The numbers that are there count, as exporters do not always state the right length. */
static gait_status read_ascii(gt_fbx_file *file, const gt_fbx_record *record, gt_fbx_array *array) {
    const char *first = gt_fbx_skip_space(record->values->text);
    size_t capacity = 1;
    const char *at = first;
    for (; *at && *at != '}'; at = *at == ';' ? gt_fbx_skip_space(at) : at + 1)
        capacity += *at == ',';
    GT_TRY(gt_fbx_spend(file, (uint64_t)(at - record->values->text), record));
    GT_FBX_NEW(file, array->items, capacity);
    array->count = 0;
    for (at = first; *at != '}'; at = gt_fbx_skip_space(at + (*at == ','))) {
        if (*at == ',') continue;
        gt_fbx_value value;
        const char *end = gt_fbx_ascii_number(at, &value);
        if (end) at = gt_fbx_skip_space(end);
        if (!end || (*at != ',' && *at != '}'))
            return GT_FBX_BAD(file, (size_t)(at - (const char *)file->bytes),
                              "expected a number, a comma or \"}\" in the array %s", record->name);
        array->items[array->count++] = as_number(value);
    }
    return GAIT_OK;
}

static gait_status read_any(gt_fbx_file *file, const gt_fbx_record *record, bool as_bits,
                            gt_fbx_array *array) {
    *array = (gt_fbx_array){NULL, 0};
    if (!record || record->value_count == 0) return GAIT_OK;
    bool is_array = record->values->kind == GT_FBX_ARRAY;
    uint32_t count = is_array ? record->values->size : (uint32_t)record->value_count;
    if (count > MAX_ARRAY_ITEMS)
        return GT_FBX_FAIL(file, record->offset, GAIT_ERROR_LIMIT,
                           "the array %s is past the limit of %d numbers", record->name,
                           MAX_ARRAY_ITEMS);
    array->count = (int)count;
    if (is_array)
        return file->is_binary ? read_binary(file, record, as_bits, array)
                               : read_ascii(file, record, array);
    GT_FBX_NEW(file, array->items, count);
    for (int i = 0; i < array->count; i++)
        array->items[i] = as_number(record->values[i]);
    return GAIT_OK;
}

gait_status gt_fbx_read_array(gt_fbx_file *file, const gt_fbx_record *record, gt_fbx_array *array) {
    return read_any(file, record, false, array);
}

gait_status gt_fbx_read_float_bits(gt_fbx_file *file, const gt_fbx_record *record,
                                   gt_fbx_array *array) {
    GT_TRY(read_any(file, record, true, array));
    for (int i = 0; i < array->count && !file->is_binary; i++) {
        double item = array->items[i];
        if (file->version >= FLOAT_BITS_VERSION && item == floor(item)) continue;
        array->items[i] = *(int32_t *)memcpy(&(int32_t){0}, &(float){(float)item}, sizeof(float));
    }
    return GAIT_OK;
}
