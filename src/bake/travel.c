#include "bake/travel.h"

#include "extract/carry.h"

#include <gait/bake.h>

static gait_status put_travel_in(const gait_scene *scene, const gait_analysis *analysis,
                                 gt_animation *copy, gait_error *error) {
    const gait_summary *summary = &analysis->summary;
    if (analysis->motion.count == 0) return GAIT_OK;
    gt_carry carry = {.add_levels = summary->stored, .restore = copy->stored};
    if (summary->stored || summary->source == GAIT_SOURCE_CONTACTS) {
        carry.add = &analysis->motion;
        carry.remove = &analysis->taken;
    }
    /* A start that this analysis chose, by centring or snapping, is kept; a stored one is undone.
     */
    if (analysis->starts_at_origin || !summary->stored)
        carry.before = gt_delta_inverse(analysis->motion.keys[0]);
    return gt_carry_apply(scene, analysis, &carry, &scene->allocator, copy, error);
}

gait_status gt_bake_travel(const gait_scene *scene, const gait_analysis *analysis, const char *name,
                           gt_animation *baked, gait_error *error) {
    const gait_allocator *allocator = &scene->allocator;
    GT_TRY(gt_analysis_copy(scene, analysis, allocator, name, " (travelling)", baked, error));
    gait_status status = put_travel_in(scene, analysis, baked, error);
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
    gt_animation copy;
    GT_TRY(gt_bake_travel(scene, analysis, name, &copy, error));
    return gt_scene_adopt(scene, &copy, baked, error);
}
