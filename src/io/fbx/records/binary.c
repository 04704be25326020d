/* Parses the binary encoding. A record is its end offset, its number of values, their size in
 * bytes, its name, the values, and then its children. A record of zeros ends a list. */
#include "io/fbx/records/records.h"

enum {
    BYTE_ORDER_AT = 22,
    VERSION_AT = 23,
    HEADER_SIZE = 27,
    WIDE_VERSION = 7500, /* From here on, the three numbers before a name have 64 bits. */
    ARRAY_HEADER = 12    /* An array's count, its compression and its size in the file. */
};

int gt_fbx_number_size(int type) {
    switch (type) {
    case 'B':
    case 'C':
    case 'Z':
        return 1;
    case 'Y':
        return 2;
    case 'I':
    case 'F':
        return 4;
    case 'L':
    case 'D':
        return 8;
    default:
        return 0;
    }
}

gt_fbx_value gt_fbx_binary_number(const gt_fbx_file *file, int type, const unsigned char *at) {
    uint64_t bits = gt_fbx_load(file, at, gt_fbx_number_size(type));
    gt_fbx_value value = {.kind = type == 'F' || type == 'D' ? GT_FBX_REAL : GT_FBX_INTEGER};
    if (type == 'F') {
        float real;
        memcpy(&real, &(uint32_t){(uint32_t)bits}, sizeof real);
        value.real = real;
    } else if (type == 'D') {
        memcpy(&value.real, &bits, sizeof bits);
    } else {
        value.integer = type == 'Y' ? (int16_t)bits : type == 'I' ? (int32_t)bits : (int64_t)bits;
    }
    return value;
}

/* Copies a string. "name\0\1Class" becomes "Class::name", as an ASCII file has it. */
static gait_status copy_string(gt_fbx_file *file, const unsigned char *from, size_t size,
                               const char **text) {
    char *copy;
    GT_FBX_NEW(file, copy, size + 1);
    *text = copy;
    const unsigned char *zero = memchr(from, 0, size);
    size_t name_size = zero ? (size_t)(zero - from) : size;
    if (name_size + 1 < size && from[name_size + 1] == 1) {
        size_t class_size = size - name_size - 2;
        memcpy(copy, from + name_size + 2, class_size);
        memset(copy + class_size, ':', 2);
        copy += class_size + 2;
    }
    memcpy(copy, from, name_size);
    return GAIT_OK;
}

/* Reads the value at `*at`, which must lie before `end`, and moves past it. */
static gait_status parse_value(gt_fbx_file *file, size_t *at, size_t end, gt_fbx_value *value) {
    const unsigned char *start = file->bytes + *at;
    int type = *start;
    bool is_string = type == 'S' || type == 'R';
    bool is_array = type >= 'a' && gt_fbx_number_size(type - 'a' + 'A') > 0;
    uint64_t header = 1 + (is_array ? ARRAY_HEADER : is_string ? 4 : 0);
    uint64_t size = (uint64_t)gt_fbx_number_size(type);
    if (header == 1 && size == 0)
        return GT_FBX_BAD(file, *at, "a value has the unknown type code %d", type);
    if (header > 1 && header <= end - *at) size = gt_fbx_load(file, start + header - 4, 4);
    if (header + size > end - *at) return GT_FBX_BAD(file, *at, "a value runs past its record");
    *at += (size_t)(header + size);
    if (is_array) {
        value->kind = GT_FBX_ARRAY;
        value->bytes = start;
        value->size = (uint32_t)gt_fbx_load(file, start + 1, 4);
    } else if (is_string) {
        value->kind = type == 'S' ? GT_FBX_TEXT : GT_FBX_BYTES;
        value->bytes = start + header;
        value->size = (uint32_t)size;
    } else {
        *value = gt_fbx_binary_number(file, type, start + 1);
    }
    return GAIT_OK;
}

static gait_status parse_values(gt_fbx_file *file, size_t at, size_t end, gt_fbx_record *record) {
    GT_FBX_NEW(file, record->values, record->value_count);
    for (int i = 0; i < record->value_count; i++) {
        gt_fbx_value *value = &record->values[i];
        GT_TRY(parse_value(file, &at, end, value));
        if (value->kind != GT_FBX_TEXT) continue;
        /* Some exporters give an embedded file the type of a string. */
        if (gt_fbx_equal(record->name, "Content"))
            value->kind = GT_FBX_BYTES;
        else
            GT_TRY(copy_string(file, value->bytes, value->size, &value->text));
    }
    return GAIT_OK;
}

static gait_status fail_overrun(const gt_fbx_file *file, size_t at, size_t end) {
    if (end == file->size)
        return GT_FBX_BAD(file, at, "the file is cut short inside this record, at %zu bytes", end);
    return GT_FBX_BAD(file, at, "a record runs past the one that holds it");
}

/* A record of zeros closes a list. If more follows it, a stretch of the file has been wiped. */
static gait_status check_nothing_follows(const gt_fbx_file *file, size_t at, size_t end) {
    for (size_t i = at; i < end; i++)
        if (file->bytes[i] != 0)
            return GT_FBX_BAD(file, at, "there are zeros where a record should be");
    return GAIT_OK;
}

static gait_status parse_children(gt_fbx_file *file, size_t at, size_t end, int depth,
                                  gt_fbx_record *parent) {
    int width = file->version >= WIDE_VERSION ? 8 : 4;
    size_t header = 3 * (size_t)width + 1;
    if (depth > GT_FBX_MAX_NESTING)
        return GT_FBX_FAIL(file, at, GAIT_ERROR_LIMIT, "records nest past the limit of %d levels",
                           GT_FBX_MAX_NESTING);
    /* Only the top list must have its closing record: nothing else shows that the file is whole. */
    for (gt_fbx_record **link = &parent->children; at < end || depth == 0;) {
        if (header > end - at) return fail_overrun(file, at, end);
        const unsigned char *start = file->bytes + at;
        uint64_t record_end = gt_fbx_load(file, start, width);
        uint64_t value_count = gt_fbx_load(file, start + width, width);
        uint64_t values_size = gt_fbx_load(file, start + width + width, width);
        size_t name_size = start[header - 1];
        size_t values = at + header + name_size;
        if (record_end == 0 && name_size == 0) {
            if (depth > 0) return check_nothing_follows(file, at, end);
            file->footer_size = end - at;
            return GAIT_OK;
        }
        /* An end of zero stands for a record with no children. */
        if (record_end == 0 && values_size <= end) record_end = values + values_size;
        if (record_end > end) return fail_overrun(file, at, end);
        if (record_end < values || values_size > record_end - values ||
            value_count > values_size / 2)
            return GT_FBX_BAD(file, at, "a record's sizes contradict each other");
        gt_fbx_record *record;
        GT_FBX_NEW(file, record, 1);
        record->offset = (uint32_t)at;
        record->value_count = (int)value_count;
        size_t children = values + (size_t)values_size;
        GT_TRY(copy_string(file, start + header, name_size, &record->name));
        GT_TRY(parse_values(file, values, children, record));
        at = (size_t)record_end;
        if (children < at) GT_TRY(parse_children(file, children, at, depth + 1, record));
        *link = record;
        link = &record->next;
    }
    return GAIT_OK;
}

gait_status gt_fbx_parse_binary(gt_fbx_file *file) {
    if (file->size < HEADER_SIZE)
        return GT_FBX_BAD(file, file->size, "the file is cut short inside its header");
    file->is_big_endian = file->bytes[BYTE_ORDER_AT] != 0;
    file->version = (int32_t)gt_fbx_load(file, file->bytes + VERSION_AT, 4);
    GT_TRY(gt_fbx_check_version(file, VERSION_AT));
    return parse_children(file, HEADER_SIZE, file->size, 0, &file->root);
}
