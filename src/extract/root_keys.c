/* Extraction for a host that has only its root's keys: a scene of one node. */
#include "extract/analysis.h"

#include "core/sized.h"

static gait_status set_tracks(gait_scene *scene, const float *times, const gait_transform *keys,
                              int count, gt_arena *arena, gait_error *error) {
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
    gt_vec place = gt_affine_point(&analysis->ground, gt_vec_from(key.translation));
    gt_quat turn = gt_quat_about(to_scene.y, undo.yaw);
    key.translation = gt_vec_floats(gt_affine_point(&to_scene, gt_delta_apply(undo, place)));
    key.rotation = gt_quat_floats(gt_quat_mul(turn, gt_quat_from(key.rotation)));
    return key;
}

static gait_status fill_scene(gait_scene *scene, const float *times, const gait_transform *keys,
                              int count, gait_error *error) {
    gait_transform rest = {{0, keys[0].translation.y, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    GT_TRY(
        gait_scene_add_nodes(scene, (const char *[]){"root"}, (int[]){GAIT_NONE}, &rest, 1, error));
    GT_TRY(gait_scene_add_animation(scene, NULL, NULL, error));
    gt_arena arena = gt_arena_make(&scene->allocator);
    gait_status status = set_tracks(scene, times, keys, count, &arena, error);
    gt_arena_free(&arena);
    return status;
}

gait_status gait_extract_root(const float *times, const gait_transform *keys, int count,
                              double character_height, const gait_extract_options *options,
                              gait_transform *in_place, const gait_allocator *allocator,
                              gait_motion **motion, gait_error *error) {
    if (!times || !keys || count < 1 || !motion || !(character_height > 0))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "keys, their times, a height above 0 and a place for the motion are needed");
    *motion = NULL;
    gait_scene *scene;
    gait_analysis *analysis = NULL;
    GT_TRY(gait_scene_create(allocator, &scene, error));
    gait_status status = fill_scene(scene, times, keys, count, error);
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
