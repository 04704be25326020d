#include "pack/pack.h"

#include "core/names.h"
#include "pose/checks.h"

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

static bool is_tagged(const gt_section *section, const char *tag) {
    return memcmp(section->tag, tag, GT_TAG_SIZE) == 0;
}

static gait_status make_room(gait_pack *pack, gait_error *error) {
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

static gait_status append(gait_pack *pack, gt_section *section, gait_error *error) {
    if (is_tagged(section, GT_SKELETON_TAG) != (pack->section_count == 0))
        return GT_BAD_DATA(error, "the first section, and no other, must be a skeleton");
    GT_TRY(make_room(pack, error));
    GT_TRY(gt_section_read(pack, section, error));
    pack->sections[pack->section_count++] = *section;
    if (is_tagged(section, GT_SKELETON_TAG)) pack->skeleton = section->object;
    if (is_tagged(section, GT_CLIP_TAG)) pack->clips[pack->clip_count++] = section->object;
    return GAIT_OK;
}

gait_status gt_pack_adopt(gait_pack *pack, gt_section *section, gait_error *error) {
    gait_status status = append(pack, section, error);
    if (status != GAIT_OK) gt_arena_free(&section->arena);
    return status;
}

gait_status gt_pack_add(gait_pack *pack, const char *tag, const gt_array *arrays, int count,
                        gait_error *error) {
    gt_section section = {.arena = gt_arena_make(&pack->arena.allocator)};
    memcpy(section.tag, tag, GT_TAG_SIZE);
    GT_TRY(gt_section_write(&section, arrays, count, error));
    return gt_pack_adopt(pack, &section, error);
}

const void *gt_pack_object(const gait_pack *pack, const char *tag, int index) {
    for (int i = 0; pack && i < pack->section_count; i++)
        if (is_tagged(&pack->sections[i], tag) && index-- == 0) return pack->sections[i].object;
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

static const char *name_of(const void *pack, int clip) {
    return gait_clip_name(gait_pack_clip(pack, clip));
}

gait_status gait_pack_find_clip(const gait_pack *pack, const char *name, const gait_clip **clip,
                                gait_error *error) {
    if (!clip) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no place for the clip");
    *clip = NULL;
    gt_names names = {"clip", pack, name_of, gait_pack_clip_count(pack)};
    int index;
    GT_TRY(gt_names_find(&names, name, &index, error));
    *clip = gait_pack_clip(pack, index);
    return GAIT_OK;
}
