/* A pack as a list of sections: encoding and decoding their arrays, adding them, and looking up
 * what they hold. file.c puts them in a file. */
#include "pack/pack.h"
#include "core/names.h"
#include "pose/checks.h"

#include <string.h>

/* The size of one array. A section starts with an extent for the list of extents, which follows
 * it. */
typedef struct array_extent {
    uint32_t count, item_size;
} array_extent;

/* This limit keeps sizes within 32 bits, and counts within an int, on every platform. */
static const uint64_t MAX_SECTION_BYTES = INT32_MAX;

static uint64_t extent_bytes(array_extent array) {
    return (uint64_t)array.count * array.item_size;
}

static array_extent extent_of(gt_array array) {
    return (array_extent){(uint32_t)array.count, (uint32_t)array.item_size};
}

static uint64_t first_array_offset(array_extent list) {
    return gt_pack_align(sizeof list + extent_bytes(list));
}

/* Sets the section's bytes to a copy of the arrays, allocated from its arena. */
static gait_status encode_section_arrays(gt_section *section, const gt_array *arrays, int count,
                                         gait_error *error) {
    array_extent list = {(uint32_t)count, sizeof list};
    uint64_t offset = first_array_offset(list);
    uint64_t size = offset;
    for (int i = 0; i < count; i++)
        size += gt_pack_align(extent_bytes(extent_of(arrays[i])));
    if (size > MAX_SECTION_BYTES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "a section of a pack is limited to 2 GB");
    char *bytes = gt_arena_alloc(&section->arena, 1, (size_t)size);
    if (!bytes) return GT_NO_MEMORY(error);
    memcpy(bytes, &list, sizeof list);
    for (int i = 0; i < count; i++) {
        array_extent array = extent_of(arrays[i]);
        memcpy(bytes + (i + 1) * sizeof array, &array, sizeof array);
        if (array.count > 0) memcpy(bytes + offset, arrays[i].items, (size_t)extent_bytes(array));
        offset += gt_pack_align(extent_bytes(array));
    }
    section->bytes = bytes;
    section->size = (size_t)size;
    return GAIT_OK;
}

gait_status gt_section_arrays(const gt_section *section, gt_array *arrays, int count,
                              gait_error *error) {
    array_extent list = {0, 0};
    if (section->size >= sizeof list) memcpy(&list, section->bytes, sizeof list);
    if (list.item_size != sizeof list || list.count < (uint32_t)count ||
        first_array_offset(list) > section->size)
        return GT_BAD_DATA(error, "it does not start with a list of %d arrays", count);
    uint64_t offset = first_array_offset(list);
    for (int i = 0; i < count; i++) {
        array_extent array;
        memcpy(&array, section->bytes + (i + 1) * sizeof array, sizeof array);
        if (array.item_size != (uint32_t)arrays[i].item_size)
            return GT_BAD_DATA(error, "the items of array %d are not of %d bytes", i,
                               arrays[i].item_size);
        if (extent_bytes(array) > MAX_SECTION_BYTES || offset + extent_bytes(array) > section->size)
            return GT_BAD_DATA(error, "array %d runs past the section's end", i);
        arrays[i].items = section->bytes + offset;
        arrays[i].count = (int)array.count;
        offset += gt_pack_align(extent_bytes(array));
    }
    return GAIT_OK;
}

typedef struct section_reader {
    const char *tag;
    gait_status (*read)(const gait_pack *pack, gt_section *section, gait_error *error);
} section_reader;

static const section_reader SECTION_READERS[] = {
    {GT_SKELETON_TAG, gt_skeleton_read}, {GT_CURVE_TAG, gt_curve_read}, {GT_CLIP_TAG, gt_clip_read},
    {GT_MATCH_TAG, gt_match_read},       {GT_GRAPH_TAG, gt_graph_read},
};

/* Runs the reader for the section's tag, if there is one. A reader validates the section against
 * those before it, and sets its `object`. */
static gait_status run_section_reader(const gait_pack *pack, gt_section *section,
                                      gait_error *error) {
    for (int i = 0; i < GT_COUNT(SECTION_READERS); i++)
        if (memcmp(section->tag, SECTION_READERS[i].tag, GT_TAG_SIZE) == 0)
            return SECTION_READERS[i].read(pack, section, error);
    return GAIT_OK;
}

gait_status gt_pack_create(const gait_allocator *allocator, gait_pack **pack, gait_error *error) {
    gt_arena arena = gt_arena_make(allocator);
    *pack = GT_ARENA_NEW(&arena, gait_pack, 1);
    if (!*pack) return GT_NO_MEMORY(error);
    (*pack)->arena = arena;
    return GAIT_OK;
}

void gait_pack_destroy(gait_pack *pack) {
    if (!pack) return;
    for (int i = 0; i < pack->section_count; i++)
        gt_arena_free(&pack->sections[i].arena);
    gt_free(&pack->arena.allocator, pack->sections);
    gt_free(&pack->arena.allocator, (const void *)pack->clips);
    gt_arena_free(&pack->arena);
}

static bool section_has_tag(const gt_section *section, const char *tag) {
    return memcmp(section->tag, tag, GT_TAG_SIZE) == 0;
}

static gait_status reserve_section(gait_pack *pack, gait_error *error) {
    const gait_allocator *allocator = &pack->arena.allocator;
    gt_section *sections = gt_grow(allocator, pack->sections, &pack->section_capacity,
                                   pack->section_count + 1, sizeof *sections);
    if (!sections) return GT_NO_MEMORY(error);
    pack->sections = sections;
    void *clips = gt_grow(allocator, (void *)pack->clips, &pack->clip_capacity,
                          pack->clip_count + 1, sizeof(const gait_clip *));
    if (!clips) return GT_NO_MEMORY(error);
    pack->clips = (const gait_clip **)clips;
    return GAIT_OK;
}

static gait_status append_section(gait_pack *pack, gt_section *section, gait_error *error) {
    if (section_has_tag(section, GT_SKELETON_TAG) != (pack->section_count == 0))
        return GT_BAD_DATA(error, "the first section, and no other, must be a skeleton");
    GT_TRY(reserve_section(pack, error));
    GT_TRY(run_section_reader(pack, section, error));
    pack->sections[pack->section_count++] = *section;
    if (section_has_tag(section, GT_SKELETON_TAG)) pack->skeleton = section->object;
    if (section_has_tag(section, GT_CLIP_TAG)) pack->clips[pack->clip_count++] = section->object;
    return GAIT_OK;
}

gait_status gt_pack_adopt(gait_pack *pack, gt_section *section, gait_error *error) {
    gait_status status = append_section(pack, section, error);
    if (status != GAIT_OK) gt_arena_free(&section->arena);
    return status;
}

gait_status gt_pack_add(gait_pack *pack, const char *tag, const gt_array *arrays, int count,
                        gait_error *error) {
    gt_section section = {.arena = gt_arena_make(&pack->arena.allocator)};
    memcpy(section.tag, tag, GT_TAG_SIZE);
    GT_TRY(encode_section_arrays(&section, arrays, count, error));
    return gt_pack_adopt(pack, &section, error);
}

const void *gt_pack_object(const gait_pack *pack, const char *tag, int index) {
    for (int i = 0; pack && i < pack->section_count; i++)
        if (section_has_tag(&pack->sections[i], tag) && index-- == 0)
            return pack->sections[i].object;
    return NULL;
}

const gait_skeleton *gait_pack_skeleton(const gait_pack *pack) {
    return pack ? pack->skeleton : NULL;
}

int gait_pack_clip_count(const gait_pack *pack) {
    return pack ? pack->clip_count : 0;
}

const gait_clip *gait_pack_clip(const gait_pack *pack, int clip) {
    return clip >= 0 && clip < gait_pack_clip_count(pack) ? pack->clips[clip] : NULL;
}

int gt_pack_clip_index(const gait_pack *pack, const gait_clip *clip) {
    for (int i = 0; i < pack->clip_count; i++)
        if (pack->clips[i] == clip) return i;
    return GAIT_NONE;
}

static const char *pack_clip_label(const void *pack, int clip) {
    return gait_clip_name(gait_pack_clip(pack, clip));
}

gait_status gait_pack_find_clip(const gait_pack *pack, const char *name, const gait_clip **clip,
                                gait_error *error) {
    if (!clip) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no output pointer for the clip");
    *clip = NULL;
    gt_names names = {"clip", pack, pack_clip_label, gait_pack_clip_count(pack)};
    int index;
    GT_TRY(gt_names_find(&names, name, &index, error));
    *clip = gait_pack_clip(pack, index);
    return GAIT_OK;
}
