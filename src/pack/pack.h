/* The layout of a pack in memory: its sections in order, of which the first is the skeleton. */
#ifndef GT_PACK_PACK_H
#define GT_PACK_PACK_H

#include "core/error.h"
#include "core/memory.h"
#include "pose/clip.h"

#include <gait/pack.h>

#include <string.h>

/* A section is a list of arrays, in the bytes that a file holds them in. What a pack plays is
 * always read from such bytes, whether it was loaded or built, so both pass the same checks.
 *
 * To add a kind of section, describe its arrays once, and list its reader in pack.c:
 *
 *     gt_array arrays[] = {GT_ARRAY(&head, 1), GT_ARRAY(rows, row_count)};
 *     gt_pack_add(pack, "ROWS", arrays, GT_COUNT(arrays), error);          // to write
 *     gt_section_arrays(section, arrays, GT_COUNT(arrays), error);         // in the reader
 *
 * Items hold no pointers, no bools and no padding, and keep their size for good. A section grows by
 * arrays at its end, which older readers pass over. */

enum {
    GT_TAG_SIZE = 4,
    GT_ARRAY_ALIGNMENT = 16 /* For each array in its section, and each section in its file. */
};

typedef struct gt_array {
    const void *items;
    int count;
    int item_size;
} gt_array;

#define GT_ARRAY(items, count) ((gt_array){items, count, (int)sizeof *(items)})

typedef struct gt_section {
    char tag[GT_TAG_SIZE];
    const char *bytes; /* Aligned to 8. */
    size_t size;
    const void *object; /* What its reader built, or NULL for an unknown tag. */
    gt_arena arena;     /* Owns the object, and the bytes unless they are the host's. */
} gt_section;

static inline uint64_t gt_pack_align(uint64_t size) {
    return (size + GT_ARRAY_ALIGNMENT - 1) / GT_ARRAY_ALIGNMENT * GT_ARRAY_ALIGNMENT;
}

/* Points `arrays`, whose item sizes must be set, at the section's first `count` arrays. Their items
 * are not validated. */
gait_status gt_section_arrays(const gt_section *section, gt_array *arrays, int count,
                              gait_error *error);

/* Returns how many arrays to read of a section that has `least`, or `most` if it has grown. */
static inline int gt_section_array_count(const gt_section *section, int least, int most) {
    uint32_t count = 0;
    if (section->size >= sizeof count) memcpy(&count, section->bytes, sizeof count);
    return count >= (uint32_t)most ? most : least;
}

#define GT_SKELETON_TAG "SKEL"
#define GT_CURVE_TAG "CURV"
#define GT_CLIP_TAG "CLIP"
#define GT_MATCH_TAG "MTCH"
#define GT_GRAPH_TAG "GRPH"

struct gait_pack {
    gt_arena arena; /* Holds this struct, and a copy of bytes that were not aligned. */
    const gait_skeleton *skeleton;
    gt_section *sections;
    const gait_clip **clips;
    int section_count, section_capacity, clip_count, clip_capacity;
};

/* Creates a pack with no sections. */
gait_status gt_pack_create(const gait_allocator *allocator, gait_pack **pack, gait_error *error);

/* Appends a section whose bytes are set, if its reader accepts it. The pack takes over its arena
 * either way. */
gait_status gt_pack_adopt(gait_pack *pack, gt_section *section, gait_error *error);

/* Appends a section that holds a copy of the arrays, if its reader accepts it. */
gait_status gt_pack_add(gait_pack *pack, const char *tag, const gt_array *arrays, int count,
                        gait_error *error);

/* Returns the object of the `index`th section with this tag, or NULL. */
const void *gt_pack_object(const gait_pack *pack, const char *tag, int index);

/* Returns the index of a clip in the pack, or GAIT_NONE if it belongs to another. */
int gt_pack_clip_index(const gait_pack *pack, const gait_clip *clip);

gait_status gt_pack_add_skeleton(gait_pack *pack, const gait_skeleton *skeleton, gait_error *error);
gait_status gt_skeleton_read(const gait_pack *pack, gt_section *section, gait_error *error);

gait_status gt_curve_read(const gait_pack *pack, gt_section *section, gait_error *error);

gait_status gt_pack_add_clip(gait_pack *pack, const gait_clip *clip, gait_error *error);
gait_status gt_clip_read(const gait_pack *pack, gt_section *section, gait_error *error);

gait_status gt_match_read(const gait_pack *pack, gt_section *section, gait_error *error);

gait_status gt_graph_read(const gait_pack *pack, gt_section *section, gait_error *error);

#endif
