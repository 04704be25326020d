/* Locks the feet of an animation as firmly as does no harm. Every contact starts fully held. The
 * result is compared with the unlocked clip, and the lock is eased wherever it made that worse,
 * until it nowhere does. */
#include "bake/lock/harm.h"
#include "bake/lock/stages.h"
#include "scene/edit.h"

#include <gait/bake.h>
#include <gait/pack.h>

/* From the first of these attempts on, a shift that jolts is shrunk as well as smoothed. From the
 * second, all legs answer for any harm, since they all pull on the pelvis. After the last, the clip
 * is left unlocked. */
enum { SHRINK_FROM = 14, SHARE_FROM = 24, MOST_ATTEMPTS = 40 };

static gt_performance performance_of(const gait_scene *scene, const gait_analysis *analysis,
                                     const gt_animation *animation) {
    return (gt_performance){.scene = scene,
                            .animation = animation,
                            .ground = &analysis->ground,
                            .added = &analysis->motion,
                            .taken = &analysis->taken,
                            .from = analysis->summary.from,
                            .to = analysis->summary.to,
                            .height = analysis->height};
}

static gait_status ease_legs(const gt_lock_clip *clip, int attempt, uint8_t *harms,
                             gt_arena *scratch, gait_error *error) {
    size_t count = (size_t)clip->count;
    for (size_t i = 0; i < (size_t)clip->legs->count * count; i++) {
        if (harms[i] && attempt >= SHRINK_FROM) harms[i] |= GT_HARM_FAR;
        if (attempt >= SHARE_FROM) harms[i % count] |= harms[i];
    }
    for (int leg = 0; leg < clip->legs->count; leg++) {
        const uint8_t *own = attempt >= SHARE_FROM ? harms : harms + (size_t)leg * count;
        GT_TRY(gt_lock_ease(clip, leg, own, scratch, error));
    }
    return GAIT_OK;
}

/* Makes `locked`, which the caller frees even after a failure, with the shifts as they are. */
static gait_status make_locked(gt_lock_clip *clip, gt_arena *scratch, gt_animation *locked,
                               gait_error *error) {
    const gait_allocator *allocator = &clip->scene->allocator;
    const gt_animation *source = clip->performance.animation;
    gt_animation copy;
    GT_TRY(gt_animation_copy(allocator, source, source->name, &copy, error));
    *locked = copy;
    gt_animation made = {0};
    gait_status status = gt_lock_bend(clip, scratch, &made, error);
    if (status == GAIT_OK) status = gt_animation_take_tracks(allocator, locked, &made, error);
    gt_animation_free(allocator, &made);
    return status;
}

/* Eases a lock that does harm. Otherwise sets `done`, and keeps the better version in `animation`.
 */
static gait_status try_lock(gt_lock_clip *clip, const gt_watcher *watcher, int attempt,
                            gt_animation *animation, bool *done, gait_error *error) {
    gt_arena scratch = gt_arena_make(&clip->scene->allocator);
    gt_animation locked = {0};
    gt_harms harm = {0};
    gait_status status = make_locked(clip, &scratch, &locked, error);
    if (status == GAIT_OK) status = gt_harm_find(watcher, &locked, &scratch, &harm, error);
    if (status == GAIT_OK && harm.found)
        status = ease_legs(clip, attempt, harm.keys, &scratch, error);
    *done = status == GAIT_OK && !harm.found;
    bool is_better = *done && !harm.is_futile;
    gt_animation_free(&clip->scene->allocator, is_better ? animation : &locked);
    if (is_better) *animation = locked;
    gt_arena_free(&scratch);
    return status;
}

static gait_status lock_legs(gt_lock_clip *clip, gt_animation *animation, gait_error *error) {
    GT_TRY(gt_lock_choose_times(clip, error));
    GT_TRY(gt_lock_find_steps(clip, error));
    gt_lock_find_contacts(clip);
    GT_TRY(gt_lock_choose_pivots(clip, error));
    for (int leg = 0; leg < clip->legs->count; leg++)
        GT_TRY(gt_lock_plan_shifts(clip, leg, error));
    gt_watcher watcher;
    GT_TRY(gt_watcher_init(&watcher, clip, error));
    bool done = false;
    for (int i = 0; i < MOST_ATTEMPTS && !done; i++)
        GT_TRY(try_lock(clip, &watcher, i, animation, &done, error));
    return GAIT_OK;
}

static gait_status lock_copy(const gait_scene *scene, const gait_analysis *analysis,
                             const gait_legs_options *options, gt_animation *copy,
                             gait_error *error) {
    gait_pack *pack;
    if (!scene->node_count) return GAIT_OK;
    GT_TRY(gait_pack_create(scene, NULL, &scene->allocator, &pack, error));
    gt_arena arena = gt_arena_make(&scene->allocator);
    gt_lock_clip clip = {.scene = scene,
                         .analysis = analysis,
                         .performance = performance_of(scene, analysis, copy),
                         .arena = &arena,
                         .skeleton = *gait_pack_skeleton(pack),
                         .ground = gt_affine_rotation(&analysis->ground)};
    clip.skeleton.height = analysis->height;
    gait_status status = gt_lock_find_legs(&clip, options, error);
    if (status == GAIT_OK && clip.legs) status = lock_legs(&clip, copy, error);
    gait_legs_destroy(clip.legs);
    gt_arena_free(&arena);
    gait_pack_destroy(pack);
    return status;
}

gait_status gait_bake_foot_locks(gait_scene *scene, const gait_analysis *analysis,
                                 const gait_legs_options *options, const char *name, int *locked,
                                 gait_error *error) {
    GT_TRY(gt_analysis_check(scene, analysis, error));
    gt_animation copy;
    GT_TRY(gt_analysis_copy(scene, analysis, &scene->allocator, name, " (locked)", &copy, error));
    gait_status status = lock_copy(scene, analysis, options, &copy, error);
    if (status == GAIT_OK) return gt_scene_adopt(scene, &copy, locked, error);
    gt_animation_free(&scene->allocator, &copy);
    return status;
}

gait_status gait_scene_measure_slide(const gait_scene *scene, const gait_analysis *analysis,
                                     int animation, double *slide, gait_error *error) {
    GT_TRY(gt_analysis_check(scene, analysis, error));
    GT_TRY(gt_scene_check_animation(scene, animation, error));
    if (!slide) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no place for the slide");
    gt_performance performance = performance_of(scene, analysis, &scene->animations[animation]);
    return gt_slide_measure(&performance, &analysis->footfalls, &scene->allocator, slide, error);
}
