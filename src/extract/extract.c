/* The in-place copy of an analysed animation: for a scene, with its motion stored beside it, and
 * for the clip compiler. */
#include "extract/carry.h"

#include <string.h>

gait_status gt_analysis_check(const gait_scene *scene, const gait_analysis *analysis,
                              gait_error *error) {
    if (!scene || !analysis)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a scene and its analysis are needed");
    if (analysis->node_count > scene->node_count)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the analysis is of another scene");
    return gt_scene_check_animation(scene, analysis->summary.animation, error);
}

static const char *top_name(const gait_scene *scene, int node, int apart_from) {
    while (scene->nodes[node].parent != GAIT_NONE &&
           !gt_scene_is_under(scene, apart_from, scene->nodes[node].parent))
        node = scene->nodes[node].parent;
    return scene->nodes[node].name;
}

gait_status gt_check_one_character(const gait_scene *scene, const gait_analysis *analysis,
                                   gait_error *error) {
    int own = analysis->summary.root_node, other = analysis->stranger;
    if (other == GAIT_NONE || analysis->summary.source == GAIT_SOURCE_NONE) return GAIT_OK;
    return GT_FAIL(
        error, GAIT_ERROR_ARGUMENT,
        "it moves two characters, \"%.50s\" and \"%.50s\", in different ways, and a clip "
        "has one motion; choose one with --character",
        top_name(scene, own, other), top_name(scene, other, own));
}

/* What the keyings of a longer animation say of the times outside a cut would bring them back. */
static gait_status cut(const gait_allocator *allocator, const gait_summary *summary,
                       gt_animation *animation, gait_error *error) {
    if (animation->stored) animation->stored->keying_count = 0;
    return gt_animation_cut(allocator, animation, (float)summary->from, (float)summary->to, error);
}

gait_status gt_analysis_copy(const gait_scene *scene, const gait_analysis *analysis,
                             const gait_allocator *allocator, const char *name, const char *suffix,
                             gt_animation *copy, gait_error *error) {
    GT_TRY(gt_analysis_check(scene, analysis, error));
    const gt_animation *source = &scene->animations[analysis->summary.animation];
    size_t size = strlen(source->name) + strlen(suffix) + 1;
    char *own_name = gt_alloc(allocator, size, 1);
    if (!own_name) return GT_NO_MEMORY(error);
    gt_append(own_name, size, "%s%s", source->name,
              *source->name ? suffix : suffix + (*suffix == ' '));
    gait_status status = gt_animation_copy(allocator, source, name ? name : own_name, copy, error);
    gt_free(allocator, own_name);
    if (status != GAIT_OK || !analysis->is_cut) return status;
    status = cut(allocator, &analysis->summary, copy, error);
    if (status != GAIT_OK) gt_animation_free(allocator, copy);
    return status;
}

static void write_in_scene_space(const gt_affine *to_scene, const gait_motion *motion,
                                 gait_delta *keys) {
    for (int i = 0; i < motion->count; i++) {
        gt_vec offset = gt_affine_vector(to_scene, gt_delta_offset(motion->keys[i]));
        keys[i] = gt_delta_make(gt_vec_add(offset, (gt_vec){0, 0, 0}), motion->keys[i].yaw);
    }
}

static gait_status fill_stored(const gait_analysis *analysis, gt_stored_motion *stored,
                               gait_error *error) {
    const gait_motion *motion = &analysis->motion;
    gt_affine to_scene = GT_AFFINE_IDENTITY;
    gt_affine_invert(&analysis->ground, &to_scene);
    stored->source = analysis->summary.source;
    stored->root = analysis->summary.root_node;
    stored->up = gt_vec_add(gt_vec_from(gt_vec_floats(to_scene.y)), (gt_vec){0, 0, 0});
    if (fabs(stored->up.x) < 1e-12) stored->up.x = 0;
    if (fabs(stored->up.y) < 1e-12) stored->up.y = 0;
    if (fabs(stored->up.z) < 1e-12) stored->up.z = 0;
    stored->up = gt_vec_unit(stored->up);
    memcpy(stored->motion.times, motion->times, (size_t)motion->count * sizeof(double));
    write_in_scene_space(&to_scene, motion, stored->motion.keys);
    stored->levels = GT_ARENA_NEW(&stored->arena, gt_stored_level, analysis->level_count);
    if (!stored->levels) return GT_NO_MEMORY(error);
    for (int i = 0; i < analysis->level_count; i++) {
        gait_delta *keys = GT_ARENA_NEW(&stored->arena, gait_delta, motion->count);
        if (!keys) return GT_NO_MEMORY(error);
        write_in_scene_space(&to_scene, &analysis->levels[i].motion, keys);
        stored->levels[stored->level_count++] = (gt_stored_level){analysis->levels[i].node, keys};
    }
    return GAIT_OK;
}

gait_status gt_make_in_place(const gait_scene *scene, const gait_analysis *analysis,
                             gt_animation *copy, gait_error *error) {
    const gait_allocator *allocator = &scene->allocator;
    const gait_summary *summary = &analysis->summary;
    if (summary->root_node == GAIT_NONE) return GAIT_OK;
    copy->looping = summary->loops ? GAIT_LOOPING_YES : GAIT_LOOPING_NO;
    GT_TRY(gt_animation_set_footfalls(allocator, copy, &analysis->footfalls, error));
    bool stored_still_holds = summary->stored && !analysis->is_cut && analysis->taken.count == 0;
    if (analysis->motion.count == 0 || stored_still_holds) return GAIT_OK;
    gt_stored_destroy(copy->stored);
    copy->stored = NULL;
    GT_TRY(gt_stored_create(allocator, analysis->motion.count, &copy->stored, error));
    GT_TRY(fill_stored(analysis, copy->stored, error));
    gt_carry carry = {
        .remove = &analysis->taken, .remove_levels = !summary->stored, .record = copy->stored};
    return gt_carry_apply(scene, analysis, &carry, allocator, copy, error);
}

gait_status gait_extract(gait_scene *scene, const gait_analysis *analysis, const char *name,
                         int *in_place, gait_error *error) {
    GT_TRY(gt_analysis_check(scene, analysis, error));
    if (!analysis->summary.stored) GT_TRY(gt_check_one_character(scene, analysis, error));
    gt_animation copy;
    GT_TRY(gt_analysis_copy(scene, analysis, &scene->allocator, name, " (in place)", &copy, error));
    gait_status status = gt_make_in_place(scene, analysis, &copy, error);
    if (status == GAIT_OK) return gt_scene_adopt(scene, &copy, in_place, error);
    gt_animation_free(&scene->allocator, &copy);
    return status;
}

/* first^-1 * motion(t) * then */
static gait_status reframe(gait_delta first, const gait_motion *motion, gait_delta then,
                           gt_arena *arena, gait_motion *reframed, gait_error *error) {
    gt_keys keys;
    GT_TRY(gt_keys_alloc(arena, motion->count, &keys, error));
    for (int i = 0; i < motion->count; i++) {
        keys.times[i] = motion->times[i];
        keys.keys[i] = gait_delta_between(first, gait_delta_then(motion->keys[i], then));
    }
    *reframed = gt_keys_motion(&keys);
    return GAIT_OK;
}

gait_status gt_analysis_in_place(const gait_scene *scene, const gait_analysis *analysis,
                                 bool centred, gt_arena *arena, gt_in_place *in_place,
                                 gait_error *error) {
    *in_place = (gt_in_place){0};
    GT_TRY(gt_analysis_check(scene, analysis, error));
    gait_delta zero = GT_DELTA_ZERO, center = centred ? analysis->center : zero;
    gait_delta first = centred ? analysis->path.keys[0] : zero;
    if (gait_analysis_motion(analysis))
        GT_TRY(reframe(first, &analysis->motion, center, arena, &in_place->motion, error));
    GT_TRY(reframe(first, &analysis->path, centred ? zero : gt_delta_inverse(analysis->center),
                   arena, &in_place->path, error));
    const gait_allocator *allocator = &arena->allocator;
    GT_TRY(gt_analysis_copy(scene, analysis, allocator, NULL, "", &in_place->animation, error));
    gt_carry carry = {.before = gt_delta_inverse(center),
                      .remove = &analysis->taken,
                      .remove_levels = !analysis->summary.stored};
    gait_status status =
        gt_carry_apply(scene, analysis, &carry, allocator, &in_place->animation, error);
    if (status != GAIT_OK) gt_animation_free(allocator, &in_place->animation);
    return status;
}
