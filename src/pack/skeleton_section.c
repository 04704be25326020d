/* The skeleton as a section. */
#include "pack/pack.h"
#include "pose/checks.h"

enum { HEIGHT, JOINTS, NAMES, SKINS, SKIN_JOINTS, INVERSE_BINDS, ARRAYS };

static void describe(const gait_skeleton *skeleton, gt_array *arrays) {
    arrays[HEIGHT] = GT_ARRAY(&skeleton->height, 1);
    arrays[JOINTS] = GT_ARRAY(skeleton->joints, skeleton->joint_count);
    arrays[NAMES] = GT_ARRAY(skeleton->names, skeleton->names_size);
    arrays[SKINS] = GT_ARRAY(skeleton->skins, skeleton->skin_count);
    arrays[SKIN_JOINTS] = GT_ARRAY(skeleton->skin_joints, skeleton->skin_joint_count);
    arrays[INVERSE_BINDS] = GT_ARRAY(skeleton->inverse_binds, skeleton->skin_joint_count);
}

gait_status gt_pack_add_skeleton(gait_pack *pack, const gait_skeleton *skeleton,
                                 gait_error *error) {
    gt_array arrays[ARRAYS];
    describe(skeleton, arrays);
    return gt_pack_add(pack, GT_SKELETON_TAG, arrays, ARRAYS, error);
}

gait_status gt_skeleton_read(const gait_pack *pack, gt_section *section, gait_error *error) {
    (void)pack;
    gait_skeleton *skeleton = GT_ARENA_NEW(&section->arena, gait_skeleton, 1);
    if (!skeleton) return GT_NO_MEMORY(error);
    gt_array arrays[ARRAYS];
    describe(skeleton, arrays);
    GT_TRY(gt_section_arrays(section, arrays, ARRAYS, error));
    if (arrays[HEIGHT].count != 1 || arrays[INVERSE_BINDS].count != arrays[SKIN_JOINTS].count)
        return GT_BAD_DATA(error, "the lengths of the skeleton's arrays do not agree");
    *skeleton = (gait_skeleton){.height = *(const double *)arrays[HEIGHT].items,
                                .joints = arrays[JOINTS].items,
                                .names = arrays[NAMES].items,
                                .skins = arrays[SKINS].items,
                                .skin_joints = arrays[SKIN_JOINTS].items,
                                .inverse_binds = arrays[INVERSE_BINDS].items,
                                .joint_count = arrays[JOINTS].count,
                                .names_size = arrays[NAMES].count,
                                .skin_count = arrays[SKINS].count,
                                .skin_joint_count = arrays[SKIN_JOINTS].count};
    section->object = skeleton;
    return gt_skeleton_finish(skeleton, &section->arena, error);
}
