/* The pack's insides: its sections in order, of which the first is the skeleton. */
#ifndef GT_PACK_PACK_H
#define GT_PACK_PACK_H

#include "pack/section.h"
#include "pose/clip.h"

#include <gait/pack.h>

#define GT_SKELETON_TAG "SKEL"
#define GT_CURVE_TAG "CURV"
#define GT_CLIP_TAG "CLIP"
#define GT_MATCH_TAG "MTCH"

struct gait_pack {
    gt_arena arena; /* holds this struct, and a copy of bytes that were not aligned */
    const gait_skeleton *skeleton;
    gt_section *sections;
    const gait_clip **clips;
    int section_count, section_capacity, clip_count, clip_capacity;
};

/* Makes a pack with no sections. */
gait_status gt_pack_create(const gait_allocator *allocator, gait_pack **pack, gait_error *error);

/* Appends a section whose bytes are set, if its reader accepts it. The pack takes over its arena
 * either way. */
gait_status gt_pack_adopt(gait_pack *pack, gt_section *section, gait_error *error);

/* Appends a section that holds a copy of the arrays, if its reader accepts it. */
gait_status gt_pack_add(gait_pack *pack, const char *tag, const gt_array *arrays, int count,
                        gait_error *error);

/* What the reader made of the section with this tag and that many like it before it, or NULL. */
const void *gt_pack_object(const gait_pack *pack, const char *tag, int index);

/* Runs the reader of the section's kind, if there is one. A reader checks all that the section
 * holds against the sections before it, and sets its `object`. */
gait_status gt_section_read(const gait_pack *pack, gt_section *section, gait_error *error);

gait_status gt_pack_add_skeleton(gait_pack *pack, const gait_skeleton *skeleton, gait_error *error);
gait_status gt_skeleton_read(const gait_pack *pack, gt_section *section, gait_error *error);

gait_status gt_curve_read(const gait_pack *pack, gt_section *section, gait_error *error);

gait_status gt_pack_add_clip(gait_pack *pack, const gait_clip *clip, gait_error *error);
gait_status gt_clip_read(const gait_pack *pack, gt_section *section, gait_error *error);

gait_status gt_match_read(const gait_pack *pack, gt_section *section, gait_error *error);

#endif
