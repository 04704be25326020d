/* Stores the skeleton as a pack section, and reads it back. */
#include "pack/pack.h"
#include "pose/checks.h"

enum {
    SKELETON_ARRAY_HEIGHT,
    SKELETON_ARRAY_JOINTS,
    SKELETON_ARRAY_NAMES,
    SKELETON_ARRAY_SKINS,
    SKELETON_ARRAY_SKIN_JOINTS,
    SKELETON_ARRAY_INVERSE_BINDS,
    SKELETON_ARRAY_CURVES, /* The arrays from here on are left out if there are no curves. */
    SKELETON_ARRAY_CURVE_NAMES,
    SKELETON_ARRAY_COUNT
};

static void describe_skeleton_arrays(const gait_skeleton *skeleton, gt_array *arrays) {
    arrays[SKELETON_ARRAY_HEIGHT] = GT_ARRAY(&skeleton->height, 1);
    arrays[SKELETON_ARRAY_JOINTS] = GT_ARRAY(skeleton->joints, skeleton->joint_count);
    arrays[SKELETON_ARRAY_NAMES] = GT_ARRAY(skeleton->names, skeleton->names_size);
    arrays[SKELETON_ARRAY_SKINS] = GT_ARRAY(skeleton->skins, skeleton->skin_count);
    arrays[SKELETON_ARRAY_SKIN_JOINTS] =
        GT_ARRAY(skeleton->skin_joints, skeleton->skin_joint_count);
    arrays[SKELETON_ARRAY_INVERSE_BINDS] =
        GT_ARRAY(skeleton->inverse_binds, skeleton->skin_joint_count);
    arrays[SKELETON_ARRAY_CURVES] = GT_ARRAY(skeleton->curves, skeleton->curve_count);
    arrays[SKELETON_ARRAY_CURVE_NAMES] =
        GT_ARRAY(skeleton->curve_names, skeleton->curve_names_size);
}

gait_status gt_pack_add_skeleton(gait_pack *pack, const gait_skeleton *skeleton,
                                 gait_error *error) {
    gt_array arrays[SKELETON_ARRAY_COUNT];
    describe_skeleton_arrays(skeleton, arrays);
    int count = skeleton->curve_count > 0 ? SKELETON_ARRAY_COUNT : SKELETON_ARRAY_CURVES;
    return gt_pack_add(pack, GT_SKELETON_TAG, arrays, count, error);
}

gait_status gt_skeleton_read(const gait_pack *pack, gt_section *section, gait_error *error) {
    (void)pack;
    gait_skeleton *skeleton = GT_ARENA_NEW(&section->arena, gait_skeleton, 1);
    if (!skeleton) return GT_NO_MEMORY(error);
    gt_array arrays[SKELETON_ARRAY_COUNT];
    describe_skeleton_arrays(skeleton, arrays);
    int count = gt_section_array_count(section, SKELETON_ARRAY_CURVES, SKELETON_ARRAY_COUNT);
    GT_TRY(gt_section_arrays(section, arrays, count, error));
    if (arrays[SKELETON_ARRAY_HEIGHT].count != 1 ||
        arrays[SKELETON_ARRAY_INVERSE_BINDS].count != arrays[SKELETON_ARRAY_SKIN_JOINTS].count)
        return GT_BAD_DATA(error, "the lengths of the skeleton's arrays do not agree");
    *skeleton = (gait_skeleton){.height = *(const double *)arrays[SKELETON_ARRAY_HEIGHT].items,
                                .joints = arrays[SKELETON_ARRAY_JOINTS].items,
                                .names = arrays[SKELETON_ARRAY_NAMES].items,
                                .skins = arrays[SKELETON_ARRAY_SKINS].items,
                                .skin_joints = arrays[SKELETON_ARRAY_SKIN_JOINTS].items,
                                .inverse_binds = arrays[SKELETON_ARRAY_INVERSE_BINDS].items,
                                .joint_count = arrays[SKELETON_ARRAY_JOINTS].count,
                                .names_size = arrays[SKELETON_ARRAY_NAMES].count,
                                .skin_count = arrays[SKELETON_ARRAY_SKINS].count,
                                .skin_joint_count = arrays[SKELETON_ARRAY_SKIN_JOINTS].count,
                                .curves = arrays[SKELETON_ARRAY_CURVES].items,
                                .curve_names = arrays[SKELETON_ARRAY_CURVE_NAMES].items,
                                .curve_count = arrays[SKELETON_ARRAY_CURVES].count,
                                .curve_names_size = arrays[SKELETON_ARRAY_CURVE_NAMES].count};
    section->object = skeleton;
    return gt_skeleton_finish(skeleton, &section->arena, error);
}
