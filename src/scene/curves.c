/* Sets and lists the curves of a scene's animations. See curves.h. */
#include "scene/curves.h"

#include "core/checks.h"
#include "core/limits.h"
#include "core/names.h"
#include "core/sized.h"

gait_status gait_scene_set_curve(gait_scene *scene, int animation, const char *name,
                                 const gait_track *keys, gait_error *error) {
    gait_track given;
    gait_track_init(&given, sizeof given);
    GT_TRY(gt_sized_read(&given, sizeof given, keys, "gait_track", error));
    GT_TRY(gt_scene_check_animation(scene, animation, error));
    if (!name || !*name || (unsigned)given.interpolation > GAIT_INTERPOLATION_CUBIC)
        return GT_BAD_ARGUMENT(error, "a curve needs a name and a known interpolation");
    gt_track track = gt_curve_track(given.times, given.values, given.count, given.interpolation);
    gait_status status = gt_track_check(&track, error);
    if (status != GAIT_OK) {
        gt_error_within(error, "curve \"%s\"", name);
        return status;
    }
    gt_animation *owner = &scene->animations[animation];
    GT_TRY(gt_animation_add_curve(&scene->allocator, owner, name, &track, error));
    for (int i = owner->curve_count - 2; i >= 0; i--) {
        gt_named_curve *old = &owner->curves[i];
        if (strcmp(old->name, name) != 0) continue;
        gt_free(&scene->allocator, old->name);
        gt_track_free(&scene->allocator, &old->track);
        *old = owner->curves[--owner->curve_count];
        break;
    }
    return GAIT_OK;
}

static gait_status list_one_curve(gt_name_table *table, gt_scene_curve curve,
                                  gt_scene_curves *curves, gait_error *error) {
    int *index = gt_name_table_at(table, curve.target.name);
    if (*index == GAIT_NONE) {
        if (curves->count == GT_MAX_CURVES)
            return GT_FAIL(error, GAIT_ERROR_LIMIT, "more curves than the limit of %d",
                           GT_MAX_CURVES);
        *index = curves->count++;
    }
    curves->items[*index] = curve;
    return GAIT_OK;
}

static size_t count_animation_curves(const gt_animation *animation) {
    size_t count = (size_t)animation->curve_count;
    for (int i = 0; i < animation->track_count; i++)
        if (animation->tracks[i].curves) count += (size_t)animation->tracks[i].width;
    return count;
}

gait_status gt_list_curves(const gt_animation *animations, int count, gt_arena *arena,
                           gt_scene_curves *curves, gait_error *error) {
    *curves = (gt_scene_curves){NULL, 0};
    size_t most = 0;
    for (int i = 0; i < count && most <= GT_MAX_CURVES; i++)
        most += count_animation_curves(&animations[i]);
    if (most == 0) return GAIT_OK;
    if (most > GT_MAX_CURVES) most = GT_MAX_CURVES + 1;
    gt_name_table table;
    GT_TRY(gt_name_table_init(&table, arena, most, error));
    curves->items = GT_ARENA_NEW(arena, gt_scene_curve, most);
    if (!curves->items) return GT_NO_MEMORY(error);
    for (const gt_animation *each = animations; each < animations + count; each++) {
        for (int i = 0; i < each->track_count; i++) {
            const gt_track *track = &each->tracks[i];
            for (int k = 0; track->curves && k < track->width; k++)
                GT_TRY(list_one_curve(&table, (gt_scene_curve){track->curves[k], track, k}, curves,
                                      error));
        }
        for (int i = 0; i < each->curve_count; i++) {
            gt_curve_target target = {each->curves[i].name, GAIT_NONE, GAIT_NONE, 0};
            GT_TRY(list_one_curve(&table, (gt_scene_curve){target, &each->curves[i].track, 0},
                                  curves, error));
        }
    }
    return GAIT_OK;
}
