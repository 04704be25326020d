#include "pack/section.h"

#include "pose/checks.h"

/* A section starts with one of these for the list of the others, which follow it. */
typedef struct extent {
    uint32_t count, item_size;
} extent;

/* So that sizes fit 32 bits, and counts an int, on every platform. */
static const uint64_t MOST_BYTES = INT32_MAX;

static uint64_t bytes_of(extent array) {
    return (uint64_t)array.count * array.item_size;
}

static extent extent_of(gt_array array) {
    return (extent){(uint32_t)array.count, (uint32_t)array.item_size};
}

static uint64_t first_offset(extent list) {
    return gt_pack_align(sizeof list + bytes_of(list));
}

gait_status gt_section_write(gt_section *section, const gt_array *arrays, int count,
                             gait_error *error) {
    extent list = {(uint32_t)count, sizeof list};
    uint64_t offset = first_offset(list), size = offset;
    for (int i = 0; i < count; i++)
        size += gt_pack_align(bytes_of(extent_of(arrays[i])));
    if (size > MOST_BYTES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "a section of a pack is limited to 2 GB");
    char *bytes = gt_arena_alloc(&section->arena, 1, (size_t)size);
    if (!bytes) return GT_NO_MEMORY(error);
    memcpy(bytes, &list, sizeof list);
    for (int i = 0; i < count; i++) {
        extent array = extent_of(arrays[i]);
        memcpy(bytes + (i + 1) * sizeof array, &array, sizeof array);
        if (array.count > 0) memcpy(bytes + offset, arrays[i].items, (size_t)bytes_of(array));
        offset += gt_pack_align(bytes_of(array));
    }
    section->bytes = bytes;
    section->size = (size_t)size;
    return GAIT_OK;
}

gait_status gt_section_arrays(const gt_section *section, gt_array *arrays, int count,
                              gait_error *error) {
    extent list = {0, 0};
    if (section->size >= sizeof list) memcpy(&list, section->bytes, sizeof list);
    if (list.item_size != sizeof list || list.count < (uint32_t)count ||
        first_offset(list) > section->size)
        return GT_BAD_DATA(error, "it does not start with a list of %d arrays", count);
    uint64_t offset = first_offset(list);
    for (int i = 0; i < count; i++) {
        extent array;
        memcpy(&array, section->bytes + (i + 1) * sizeof array, sizeof array);
        if (array.item_size != (uint32_t)arrays[i].item_size)
            return GT_BAD_DATA(error, "the items of array %d are not of %d bytes", i,
                               arrays[i].item_size);
        if (bytes_of(array) > MOST_BYTES || offset + bytes_of(array) > section->size)
            return GT_BAD_DATA(error, "array %d runs past the section's end", i);
        arrays[i].items = section->bytes + offset;
        arrays[i].count = (int)array.count;
        offset += gt_pack_align(bytes_of(array));
    }
    return GAIT_OK;
}
