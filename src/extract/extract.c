/* Makes the in-place copy of an analyzed animation: for a scene, with its motion stored beside
 * it; for the clip compiler; and for a host that has only its root's keys. */
#include "extract/carry.h"

#include "core/sized.h"

#include <string.h>

gait_status gt_analysis_check(const gait_scene *scene, const gait_analysis *analysis,
                              gait_error *error) {
    if (!scene || !analysis)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a scene and its analysis are needed");
    if (analysis->node_count > scene->node_count)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the analysis is of another scene");
    return gt_scene_check_animation(scene, analysis->summary.animation, error);
}

static const char *character_name(const gait_scene *scene, int node, int apart_from) {
    while (scene->nodes[node].parent != GAIT_NONE &&
           !gt_scene_is_in_subtree(scene, apart_from, scene->nodes[node].parent))
        node = scene->nodes[node].parent;
    return scene->nodes[node].name;
}

gait_status gt_check_one_character(const gait_scene *scene, const gait_analysis *analysis,
                                   gait_error *error) {
    int own = analysis->summary.root_node;
    int other = analysis->other_character;
    if (other == GAIT_NONE || analysis->summary.source == GAIT_SOURCE_NONE) return GAIT_OK;
    return GT_FAIL(
        error, GAIT_ERROR_ARGUMENT,
        "it moves two characters, \"%.50s\" and \"%.50s\", in different ways, and a clip "
        "has one motion",
        character_name(scene, own, other), character_name(scene, other, own));
}

/* Cuts an animation to the analyzed range. The noted key times of its source are dropped,
 * because restoring them would bring back the times outside the cut. */
static gait_status cut_to_range(const gait_allocator *allocator, const gait_summary *summary,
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
    status = cut_to_range(allocator, &analysis->summary, copy, error);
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

/* Computes first^-1 * motion(t) * then. */
static gait_status reframe_motion(gait_delta first, const gait_motion *motion, gait_delta then,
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
    gait_delta zero = GT_DELTA_ZERO;
    gait_delta center = centred ? analysis->center : zero;
    gait_delta first = centred ? analysis->path.keys[0] : zero;
    if (gait_analysis_motion(analysis))
        GT_TRY(reframe_motion(first, &analysis->motion, center, arena, &in_place->motion, error));
    GT_TRY(reframe_motion(first, &analysis->path,
                          centred ? zero : gt_delta_inverse(analysis->center), arena,
                          &in_place->path, error));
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

/* Extraction for a host that has only its root's keys. They are analyzed as a scene of one node. */

static gait_status set_root_tracks(gait_scene *scene, const float *times,
                                   const gait_transform *keys, int count, gt_arena *arena,
                                   gait_error *error) {
    gait_vec3 *translations = GT_ARENA_NEW(arena, gait_vec3, count);
    gait_quat *rotations = GT_ARENA_NEW(arena, gait_quat, count);
    if (!translations || !rotations) return GT_NO_MEMORY(error);
    for (int i = 0; i < count; i++) {
        translations[i] = keys[i].translation;
        rotations[i] = keys[i].rotation;
    }
    gait_track track = {sizeof track,
                        times,
                        &translations->x,
                        count,
                        0,
                        GAIT_PROPERTY_TRANSLATION,
                        GAIT_INTERPOLATION_LINEAR};
    GT_TRY(gait_scene_set_track(scene, 0, &track, error));
    track.property = GAIT_PROPERTY_ROTATION;
    track.values = &rotations->x;
    return gait_scene_set_track(scene, 0, &track, error);
}

static gait_status analyze_keys(gait_scene *scene, double height, const gait_extract_options *given,
                                gait_analysis **analysis, gait_error *error) {
    gait_extract_options options;
    gait_extract_options_init(&options, sizeof options);
    GT_TRY(gt_sized_read(&options, sizeof options, given, "gait_extract_options", error));
    options.height = height;
    options.root_node = GAIT_AUTO;
    options.character_node = GAIT_NONE;
    options.contact_count = 0;
    return gait_analyze(scene, 0, &options, &scene->allocator, analysis, error);
}

static gait_transform left_in_place(const gait_analysis *analysis, double time,
                                    gait_transform key) {
    gt_affine to_scene = GT_AFFINE_IDENTITY;
    gt_affine_invert(&analysis->ground, &to_scene);
    gait_delta undo = gt_delta_inverse(gait_motion_at(&analysis->taken, time));
    gt_vec position = gt_affine_point(&analysis->ground, gt_vec_from(key.translation));
    gt_quat rotation = gt_quat_about(to_scene.y, undo.yaw);
    key.translation = gt_vec_floats(gt_affine_point(&to_scene, gt_delta_apply(undo, position)));
    key.rotation = gt_quat_floats(gt_quat_mul(rotation, gt_quat_from(key.rotation)));
    return key;
}

static gait_status fill_root_scene(gait_scene *scene, const float *times,
                                   const gait_transform *keys, int count, gait_error *error) {
    gait_transform rest = {{0, keys[0].translation.y, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    GT_TRY(
        gait_scene_add_nodes(scene, (const char *[]){"root"}, (int[]){GAIT_NONE}, &rest, 1, error));
    GT_TRY(gait_scene_add_animation(scene, NULL, NULL, error));
    gt_arena arena = gt_arena_make(&scene->allocator);
    gait_status status = set_root_tracks(scene, times, keys, count, &arena, error);
    gt_arena_free(&arena);
    return status;
}

gait_status gait_extract_root(const float *times, const gait_transform *keys, int count,
                              double character_height, const gait_extract_options *options,
                              gait_transform *in_place, const gait_allocator *allocator,
                              gait_motion **motion, gait_error *error) {
    if (!times || !keys || count < 1 || !motion || !(character_height > 0))
        return GT_FAIL(
            error, GAIT_ERROR_ARGUMENT,
            "keys, their times, a height above 0 and a pointer to receive the motion are needed");
    *motion = NULL;
    gait_scene *scene;
    gait_analysis *analysis = NULL;
    GT_TRY(gait_scene_create(allocator, &scene, error));
    gait_status status = fill_root_scene(scene, times, keys, count, error);
    if (status == GAIT_OK)
        status = analyze_keys(scene, character_height, options, &analysis, error);
    const gait_motion *found = gait_analysis_motion(analysis);
    if (found)
        status =
            gait_motion_create(found->times, found->keys, found->count, allocator, motion, error);
    for (int i = 0; status == GAIT_OK && analysis && in_place && i < count; i++)
        in_place[i] =
            analysis->taken.count > 0 ? left_in_place(analysis, times[i], keys[i]) : keys[i];
    gait_analysis_destroy(analysis);
    gait_scene_destroy(scene);
    return status;
}
