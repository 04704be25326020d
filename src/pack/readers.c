/* The kinds of section that this library knows. */
#include "pack/pack.h"

#include <string.h>

typedef struct reader {
    const char *tag;
    gait_status (*read)(const gait_pack *pack, gt_section *section, gait_error *error);
} reader;

static const reader READERS[] = {
    {GT_SKELETON_TAG, gt_skeleton_read},
    {GT_CURVE_TAG, gt_curve_read},
    {GT_CLIP_TAG, gt_clip_read},
    {GT_MATCH_TAG, gt_match_read},
};

gait_status gt_section_read(const gait_pack *pack, gt_section *section, gait_error *error) {
    for (int i = 0; i < GT_COUNT(READERS); i++)
        if (memcmp(section->tag, READERS[i].tag, GT_TAG_SIZE) == 0)
            return READERS[i].read(pack, section, error);
    return GAIT_OK;
}
