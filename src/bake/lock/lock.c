/* gait_bake_foot_locks. It locks the feet as firmly as it can without visible artifacts. Every
 * contact starts fully locked. The result is compared with the original clip, and the lock is eased
 * wherever the result is worse. This repeats until no artifact remains. */
#include "bake/lock/artifacts.h"
#include "bake/lock/stages.h"
#include "scene/animation.h"

#include <gait/bake.h>
#include <gait/compile.h>

/* Each attempt eases the lock near the artifacts of the one before, at first only by raising the
 * cost that belongs to each kind of artifact. From FIRST_SHRINKING_ATTEMPT on, the shifts near an
 * artifact are also smoothed and shrunk. From FIRST_ALL_LEGS_ATTEMPT on, an artifact in any leg
 * eases all legs, because they all pull on the pelvis. After MAX_LOCK_ATTEMPTS, the clip is left
 * unlocked. */
enum { FIRST_SHRINKING_ATTEMPT = 16, FIRST_ALL_LEGS_ATTEMPT = 32, MAX_LOCK_ATTEMPTS = 48 };

static gt_performance performance_with_motion(const gait_scene *scene,
                                              const gait_analysis *analysis,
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

static gait_status ease_leg_shifts(gt_lock_clip *clip, int attempt, uint8_t *artifacts,
                                   gt_arena *scratch, gait_error *error) {
    size_t count = (size_t)clip->count;
    unsigned found = 0;
    for (size_t i = 0; i < (size_t)clip->legs->count * count; i++) {
        found |= artifacts[i];
        if (artifacts[i] && attempt >= FIRST_SHRINKING_ATTEMPT)
            artifacts[i] = (artifacts[i] & GT_ARTIFACT_SLIDES) | GT_ARTIFACT_KNEE_POPS;
        if (attempt >= FIRST_ALL_LEGS_ATTEMPT) artifacts[i % count] |= artifacts[i];
    }
    if (found & (GT_ARTIFACT_HIP_POPS | GT_ARTIFACT_KNEE_POPS)) clip->pelvis_widenings++;
    if (found & GT_ARTIFACT_BODY_SINKS || attempt >= FIRST_ALL_LEGS_ATTEMPT)
        clip->pelvis_shrinkings++;
    for (int leg = 0; leg < clip->legs->count; leg++) {
        const uint8_t *own =
            attempt >= FIRST_ALL_LEGS_ATTEMPT ? artifacts : artifacts + (size_t)leg * count;
        GT_TRY(gt_lock_ease(clip, leg, own, scratch, error));
    }
    return GAIT_OK;
}

/* Builds the locked animation with the current costs. The caller frees `locked`, even on
 * failure. */
static gait_status make_locked(gt_lock_clip *clip, gt_arena *scratch, gt_animation *locked,
                               gait_error *error) {
    const gait_allocator *allocator = &clip->scene->allocator;
    const gt_animation *source = clip->performance.animation;
    for (int leg = 0; leg < clip->legs->count; leg++)
        GT_TRY(gt_lock_plan_shifts(clip, leg, scratch, error));
    gt_animation copy;
    GT_TRY(gt_animation_copy(allocator, source, source->name, &copy, error));
    *locked = copy;
    gt_animation made = {0};
    gait_status status = gt_lock_bend(clip, scratch, &made, error);
    if (status == GAIT_OK) status = gt_animation_take_tracks(allocator, locked, &made, error);
    gt_animation_free(allocator, &made);
    return status;
}

/* Makes one attempt. If it has artifacts, eases the shifts. Otherwise sets `done`, and leaves the
 * better of the two versions in `animation`. */
static gait_status try_lock(gt_lock_clip *clip, const gt_lock_monitor *monitor, int attempt,
                            gt_animation *animation, bool *done, gait_error *error) {
    gt_arena scratch = gt_arena_make(&clip->scene->allocator);
    gt_animation locked = {0};
    gt_artifacts artifacts = {0};
    gait_status status = make_locked(clip, &scratch, &locked, error);
    if (status == GAIT_OK)
        status = gt_artifacts_find(monitor, &locked, &scratch, &artifacts, error);
    if (status == GAIT_OK && artifacts.found)
        status = ease_leg_shifts(clip, attempt, artifacts.keys, &scratch, error);
    *done = status == GAIT_OK && !artifacts.found;
    bool is_better = *done && !artifacts.is_futile;
    gt_animation_free(&clip->scene->allocator, is_better ? animation : &locked);
    if (is_better) *animation = locked;
    gt_arena_free(&scratch);
    return status;
}

static gait_status lock_clip_legs(gt_lock_clip *clip, gt_animation *animation, gait_error *error) {
    GT_TRY(gt_lock_choose_times(clip, error));
    GT_TRY(gt_lock_find_steps(clip, error));
    gt_lock_find_contacts(clip);
    GT_TRY(gt_lock_choose_pivots(clip, error));
    gt_lock_monitor monitor;
    GT_TRY(gt_lock_monitor_init(&monitor, clip, error));
    bool done = false;
    for (int i = 0; i < MAX_LOCK_ATTEMPTS && !done; i++)
        GT_TRY(try_lock(clip, &monitor, i, animation, &done, error));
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
                         .performance = performance_with_motion(scene, analysis, copy),
                         .arena = &arena,
                         .skeleton = *gait_pack_skeleton(pack),
                         .ground = gt_affine_rotation(&analysis->ground)};
    clip.skeleton.height = analysis->height;
    gait_status status = gt_lock_find_legs(&clip, options, error);
    if (status == GAIT_OK && clip.legs) status = lock_clip_legs(&clip, copy, error);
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
    if (!slide) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the pointer for the slide is NULL");
    gt_performance performance =
        performance_with_motion(scene, analysis, &scene->animations[animation]);
    return gt_slide_measure(&performance, &analysis->footfalls, &scene->allocator, slide, error);
}
