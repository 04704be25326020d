/* A section is a list of arrays, in the bytes that a file holds them in. What a pack plays is
 * always read from such bytes, whether it was loaded or built, so both pass the same checks.
 *
 * To add a kind of section, describe its arrays once, and list its reader in readers.c:
 *
 *     gt_array arrays[] = {GT_ARRAY(&head, 1), GT_ARRAY(rows, row_count)};
 *     gt_pack_add(pack, "ROWS", arrays, GT_COUNT(arrays), error);          // to write
 *     gt_section_arrays(section, arrays, GT_COUNT(arrays), error);         // in the reader
 *
 * Items hold no pointers, no bools and no padding, and keep their size for good. A section grows by
 * arrays at its end, which older readers pass over. */
#ifndef GT_PACK_SECTION_H
#define GT_PACK_SECTION_H

#include "core/error.h"
#include "core/memory.h"

enum {
    GT_TAG_SIZE = 4,
    GT_ARRAY_ALIGNMENT = 16 /* of each array within its section, and of each section in its file */
};

typedef struct gt_array {
    const void *items;
    int count;
    int item_size;
} gt_array;

#define GT_ARRAY(items, count) ((gt_array){items, count, (int)sizeof *(items)})

typedef struct gt_section {
    char tag[GT_TAG_SIZE];
    const char *bytes; /* aligned to 8 */
    size_t size;
    const void *object; /* what its reader made of it; NULL for a kind that we do not know */
    gt_arena arena;     /* for the object, and for the bytes unless they are the host's */
} gt_section;

static inline uint64_t gt_pack_align(uint64_t size) {
    return (size + GT_ARRAY_ALIGNMENT - 1) / GT_ARRAY_ALIGNMENT * GT_ARRAY_ALIGNMENT;
}

/* Sets the section's bytes to a copy of the arrays, from its arena. */
gait_status gt_section_write(gt_section *section, const gt_array *arrays, int count,
                             gait_error *error);

/* Points `arrays`, whose item sizes are set, at the section's first. Their items may hold anything.
 */
gait_status gt_section_arrays(const gt_section *section, gt_array *arrays, int count,
                              gait_error *error);

#endif
