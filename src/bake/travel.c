/* gait_bake: copies an animation and puts its root motion into its keys. */
#include "bake/travel.h"

#include "extract/carry.h"

#include <gait/bake.h>

static gait_status add_travel_to_keys(const gait_scene *scene, const gait_analysis *analysis,
                                      gait_delta start, gt_animation *copy, gait_error *error) {
    const gait_summary *summary = &analysis->summary;
    gt_carry carry = {.before = start, .add_levels = summary->stored, .restore = copy->stored};
    if (summary->stored || summary->source == GAIT_SOURCE_CONTACTS) {
        carry.add = &analysis->motion;
        carry.remove = &analysis->taken;
    }
    return gt_carry_apply(scene, analysis, &carry, &scene->allocator, copy, error);
}

gait_status gt_bake_travel(const gait_scene *scene, const gait_analysis *analysis, gait_delta start,
                           const char *name, gt_animation *baked, gait_error *error) {
    const gait_allocator *allocator = &scene->allocator;
    GT_TRY(gt_analysis_copy(scene, analysis, allocator, name, " (travelling)", baked, error));
    gait_status status = add_travel_to_keys(scene, analysis, start, baked, error);
    gt_stored_destroy(baked->stored);
    baked->stored = NULL;
    if (status == GAIT_OK)
        status = gt_animation_set_footfalls(allocator, baked, &(gt_footfalls){0}, error);
    if (status != GAIT_OK) gt_animation_free(allocator, baked);
    return status;
}

gait_status gait_bake(gait_scene *scene, const gait_analysis *analysis, const char *name,
                      int *baked, gait_error *error) {
    GT_TRY(gt_analysis_check(scene, analysis, error));
    if (analysis->summary.source == GAIT_SOURCE_CONTACTS || analysis->summary.stored)
        GT_TRY(gt_check_one_character(scene, analysis, error));
    gt_animation copy;
    GT_TRY(gt_bake_travel(scene, analysis, analysis->baked_start, name, &copy, error));
    return gt_scene_adopt(scene, &copy, baked, error);
}
