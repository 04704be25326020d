/* The keys of a character on a root bone: the motion on the root, and the in-place pose under it.
 */
#include "bake/follow.h"
#include "bake/rooting.h"
#include "bake/travel.h"
#include "scene/edit.h"

typedef struct animator {
    const gt_rooting *rooting;
    const gait_analysis *analysis;
    const gait_allocator *allocator;
    gt_in_place in_place;
    gt_poser poser; /* of the in-place animation */
    gt_animation *made;
    double start; /* the time that will be 0 */
    int node;
} animator;

static gt_trs root_at(void *context, double time) {
    const animator *a = context;
    const gait_motion *motion = gait_analysis_motion(a->analysis);
    gait_delta step = GT_DELTA_ZERO;
    if (motion) step = gait_delta_between(motion->keys[0], gait_motion_at(motion, time));
    gt_affine to_scene = GT_AFFINE_IDENTITY;
    gt_affine_invert(&a->analysis->ground, &to_scene);
    return (gt_trs){.translation = gt_affine_vector(&to_scene, gt_delta_offset(step)),
                    .rotation = gt_quat_about(to_scene.y, step.yaw)};
}

static gait_status key_root(animator *a, gt_arena *arena, gait_error *error) {
    const gait_motion *motion = gait_analysis_motion(a->analysis);
    int count = motion ? motion->count : 0;
    double to = a->analysis->summary.to;
    float *times = GT_ARENA_NEW(arena, float, count + 2);
    if (!times) return GT_NO_MEMORY(error);
    times[0] = (float)a->start;
    for (int i = 0; i < count; i++)
        times[i + 1] = (float)motion->times[i];
    times[count + 1] = (float)to;
    for (int property = GAIT_TRANSLATION; property <= GAIT_ROTATION; property++) {
        gt_curve curve = {root_at, a, property};
        double tolerance = GT_KEY_TOLERANCE * (property == GAIT_ROTATION ? 1 : a->analysis->height);
        gt_fit fit = {gt_curve_sample, &curve, a->start, to, NULL, 0, times, count + 2, tolerance};
        gt_track track = {.node = a->rooting->root, .property = property};
        GT_TRY(gt_track_fit(a->allocator, &fit, &track, error));
        GT_TRY(gt_animation_put(a->allocator, a->made, &track, error));
    }
    return GAIT_OK;
}

static gt_trs top_at(void *context, double time) {
    animator *a = context;
    gt_poser_seek(&a->poser, time);
    return (gt_trs){.translation = gt_poser_position(&a->poser, a->node),
                    .rotation = gt_world_rotation(&a->poser, a->node)};
}

static gait_status key_tops(animator *a, gt_arena *arena, gait_error *error) {
    const gt_rooting *r = a->rooting;
    const gait_summary *summary = &a->analysis->summary;
    GT_TRY(gt_poser_init(&a->poser, arena, r->scene, &a->in_place.animation, NULL, error));
    for (a->node = 0; a->node < r->scene->node_count; a->node++) {
        if (r->stations[a->node] != GT_TOP) continue;
        gt_poser_select(&a->poser, &a->node, 1);
        gt_following following = {top_at,        a,           &a->poser,
                                  a->node,       a->node,     &r->rests[a->node],
                                  summary->from, summary->to, a->analysis->height};
        GT_TRY(gt_follow(&following, a->allocator, a->made, error));
    }
    return GAIT_OK;
}

static gait_status fold_track(animator *a, const gt_track *source, gait_error *error) {
    const gt_rooting *r = a->rooting;
    double factor = 1;
    if (source->property == GAIT_SCALE) factor = gt_rooting_rescale(r, source->node);
    if (source->property == GAIT_TRANSLATION)
        factor = r->folds[r->scene->nodes[source->node].parent];
    gt_track track;
    GT_TRY(gt_track_copy(a->allocator, source, &track, error));
    if (factor != 1)
        gt_track_transform(&track,
                           &(gt_affine){{factor, 0, 0}, {0, factor, 0}, {0, 0, factor}, {0, 0, 0}});
    return gt_animation_append(a->allocator, a->made, &track, error);
}

/* `made` starts as the travelling clip, which stays right for all that is not under the root. */
static gait_status animate(animator *a, gt_arena *arena, gait_error *error) {
    const gt_station *stations = a->rooting->stations;
    for (int i = a->made->track_count - 1; i >= 0; i--) {
        gt_track *track = &a->made->tracks[i];
        if (track->node != GAIT_NONE && stations[track->node] != GT_APART)
            gt_animation_drop(a->allocator, a->made, track);
    }
    GT_TRY(key_root(a, arena, error));
    GT_TRY(key_tops(a, arena, error));
    for (int i = 0; i < a->in_place.animation.track_count; i++) {
        const gt_track *track = &a->in_place.animation.tracks[i];
        gt_station station = track->node == GAIT_NONE ? GT_APART : stations[track->node];
        if (station == GT_BELOW || (station == GT_TOP && track->property == GAIT_SCALE))
            GT_TRY(fold_track(a, track, error));
    }
    gt_animation_restart(a->made, a->start);
    return GAIT_OK;
}

gait_status gt_rooting_animate(const gt_rooting *rooting, const gait_analysis *analysis,
                               gt_animation *made, gait_error *error) {
    const gait_scene *scene = rooting->scene;
    const gait_summary *summary = &analysis->summary;
    GT_TRY(
        gt_bake_travel(scene, analysis, scene->animations[summary->animation].name, made, error));
    animator a = {.rooting = rooting,
                  .analysis = analysis,
                  .allocator = &scene->allocator,
                  .made = made,
                  .start = analysis->is_cut || summary->from < 0 ? summary->from : 0};
    gt_arena arena = gt_arena_make(a.allocator);
    gait_status status = gt_analysis_in_place(scene, analysis, false, &arena, &a.in_place, error);
    if (status == GAIT_OK) status = animate(&a, &arena, error);
    gt_animation_free(a.allocator, &a.in_place.animation);
    gt_arena_free(&arena);
    if (status != GAIT_OK) gt_animation_free(a.allocator, made);
    return status;
}
