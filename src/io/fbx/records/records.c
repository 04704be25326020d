/* What both encodings share: errors, memory, limits, and looking into records. */
#include "io/fbx/records/records.h"

#include <math.h>

/* The limits have a fixed part and a part for each byte of the file. They are far above what real
 * files need, and keep a small file from costing minutes or gigabytes. */
enum {
    BASE_MEMORY = 256 << 20,
    MEMORY_PER_BYTE = 256,
    BASE_WORK = 1 << 25,
    WORK_PER_BYTE = 256,
    BLOCK_SIZE = 32 << 10,
    FIRST_UNKNOWN_VERSION = 8000
};

gait_status gt_fbx_check_version(const gt_fbx_file *file, size_t offset) {
    if (file->version >= GT_FBX_OLDEST_VERSION && file->version < FIRST_UNKNOWN_VERSION)
        return GAIT_OK;
    return GT_FBX_FAIL(file, offset, GAIT_ERROR_UNSUPPORTED,
                       "it is FBX version %d; gait reads 6100 (FBX 2006) to 7700", file->version);
}

void gt_fbx_blame(const gt_fbx_file *file, size_t offset) {
    if (file->is_binary) {
        gt_error_within(file->error, "byte %zu", offset);
        return;
    }
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += file->bytes[i] == '\n';
    gt_error_within(file->error, "line %zu", line);
}

static void *allocate_block(gt_fbx_file *file, size_t count, size_t size) {
    uint64_t limit = BASE_MEMORY + (uint64_t)MEMORY_PER_BYTE * file->size;
    if (count > (limit - file->memory) / size) {
        file->allocation_failure =
            GT_FAIL(file->error, GAIT_ERROR_LIMIT,
                    "its contents unfold past the limit of %d MB and %d times the file's size",
                    BASE_MEMORY >> 20, MEMORY_PER_BYTE);
        return NULL;
    }
    file->memory += (uint64_t)count * size;
    void *block = gt_arena_alloc(&file->arena, count, size);
    if (!block) file->allocation_failure = GT_NO_MEMORY(file->error);
    return block;
}

void *gt_fbx_allocate(gt_fbx_file *file, size_t count, size_t size) {
    if (count > BLOCK_SIZE || count * size > BLOCK_SIZE / 4)
        return allocate_block(file, count, size);
    size_t padded = (count * size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    if (padded >= file->free_size) {
        unsigned char *block = allocate_block(file, BLOCK_SIZE, 1);
        if (!block) return NULL;
        file->free_space = block;
        file->free_size = BLOCK_SIZE;
    }
    void *items = file->free_space;
    file->free_space += padded;
    file->free_size -= padded;
    return items;
}

gait_status gt_fbx_spend(gt_fbx_file *file, uint64_t steps, const gt_fbx_record *where) {
    file->work += steps;
    if (file->work <= BASE_WORK + (uint64_t)WORK_PER_BYTE * file->size) return GAIT_OK;
    return GT_FBX_FAIL(file, where->offset, GAIT_ERROR_LIMIT,
                       "this %s takes the file past the limit on work for its size", where->name);
}

const gt_fbx_record *gt_fbx_find(const gt_fbx_record *record, const char *name) {
    while (record && !gt_fbx_equal(record->name, name))
        record = record->next;
    return record;
}

const char *gt_fbx_text(const gt_fbx_record *record, int index) {
    if (!record || index >= record->value_count) return "";
    return record->values[index].kind == GT_FBX_TEXT ? record->values[index].text : "";
}

double gt_fbx_number(const gt_fbx_record *record, int index, double otherwise) {
    if (!record || index >= record->value_count) return otherwise;
    const gt_fbx_value *value = &record->values[index];
    if (value->kind == GT_FBX_INTEGER) return (double)value->integer;
    return value->kind == GT_FBX_REAL && isfinite(value->real) ? value->real : otherwise;
}
