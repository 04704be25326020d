/* The new nodes, skins and animations are drafted in a scene of their own, and swapped in whole. */
#include "bake/rooting.h"

#include <gait/bake.h>

/* A clip that starts this many body sizes from the origin is not over its root. */
static const double FAR_OFF = 0.5;

static gait_status add_clip(const gt_rooting *rooting, const gait_analysis *analysis,
                            gait_scene *draft, gait_error *error) {
    gt_animation made;
    GT_TRY(gt_rooting_animate(rooting, analysis, &made, error));
    const char *name = made.name;
    GT_TRY(gt_scene_adopt(draft, &made, NULL, error));
    double off = gt_vec_length(gt_vec_flat(analysis->pivot)) / analysis->height;
    if (off * analysis->height < FAR_OFF * rooting->body.size || analysis->needs_centring ||
        !gt_rooting_is_moved_by(rooting, analysis))
        return GAIT_OK;
    return gt_scene_notify(
        draft, error,
        "the character of \"%.100s\" stands %.1f heights from the origin, where its "
        "root bone is; --center brings the clip there",
        name, off);
}

static gait_status add_unlisted_clip(const gt_rooting *rooting, int animation, gait_scene *draft,
                                     gait_error *error) {
    gait_analysis *analysis;
    gait_extract_options options;
    gait_extract_options_init(&options, sizeof options);
    gt_affine to_scene = GT_AFFINE_IDENTITY;
    gt_affine_invert(&rooting->body.standing.base, &to_scene);
    options.up = to_scene.y;
    GT_TRY(gait_analyze(rooting->scene, animation, &options, &draft->allocator, &analysis, error));
    gait_status status = add_clip(rooting, analysis, draft, error);
    gait_analysis_destroy(analysis);
    return status;
}

static gait_status fill_draft(gait_scene *draft, const gait_scene *scene,
                              const gait_analysis *const *analyses, int count, const char *name,
                              int *root, gt_arena *arena, gait_error *error) {
    const gait_analysis **listed =
        GT_ARENA_NEW(arena, const gait_analysis *, scene->animation_count);
    if (!listed) return GT_NO_MEMORY(error);
    for (int i = 0; i < count; i++) {
        GT_TRY(gt_analysis_check(scene, analyses[i], error));
        listed[analyses[i]->summary.animation] = analyses[i];
    }
    for (int i = 0; i < scene->notice_count; i++)
        GT_TRY(gt_scene_notify(draft, error, "%s", scene->notices[i]));
    gt_rooting rooting;
    GT_TRY(gt_rooting_plan(scene, count > 0 ? analyses[0] : NULL, arena, &rooting, error));
    GT_TRY(gt_rooting_build(&rooting, name, arena, draft, error));
    for (int i = 0; i < scene->animation_count; i++)
        GT_TRY(listed[i] ? add_clip(&rooting, listed[i], draft, error)
                         : add_unlisted_clip(&rooting, i, draft, error));
    if (root) *root = rooting.root;
    return GAIT_OK;
}

/* The meshes and the file stay with the scene. */
static void swap(gait_scene *scene, gait_scene *draft) {
    gait_scene old = *scene;
    *scene = *draft;
    scene->meshes = old.meshes;
    scene->mesh_count = old.mesh_count;
    scene->mesh_capacity = old.mesh_capacity;
    scene->origin = old.origin;
    *draft = old;
    draft->meshes = NULL;
    draft->mesh_count = 0;
    draft->origin = (gt_origin){0};
}

gait_status gait_bake_root_bone(gait_scene *scene, const gait_analysis *const *analyses, int count,
                                const char *name, int *root, gait_error *error) {
    if (!scene || count < 0 || (count > 0 && !analyses))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a scene and `count` analyses are needed");
    if (name && !*name) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the root bone's name is empty");
    gait_scene *draft;
    GT_TRY(gait_scene_create(&scene->allocator, &draft, error));
    gt_arena arena = gt_arena_make(&scene->allocator);
    gait_status status = fill_draft(draft, scene, analyses, count, name, root, &arena, error);
    gt_arena_free(&arena);
    if (status == GAIT_OK) swap(scene, draft);
    gait_scene_destroy(draft);
    return status;
}
