/* The keys of a character on a root bone: the motion on the root, and the in-place pose under it.
 */
#include "bake/follow.h"
#include "bake/rooting.h"
#include "bake/travel.h"
#include "scene/edit.h"

/* A top and all below it are keyed from one of these. */
enum { IN_PLACE, TRAVELLING, VERSIONS };

typedef struct animator {
    const gt_rooting *rooting;
    const gait_analysis *analysis;
    const gait_motion *motion; /* the root's; or NULL */
    const gait_allocator *allocator;
    gt_affine to_scene; /* from ground space */
    gt_animation versions[VERSIONS];
    gt_poser posers[VERSIONS];
    unsigned char *version_of; /* by node */
    gt_animation *made;
    double start; /* the time that will be 0 */
    int node;
} animator;

static gt_trs root_at(void *context, double time) {
    const animator *a = context;
    const gait_motion *motion = a->motion;
    gait_delta step = GT_DELTA_ZERO;
    if (motion) step = gait_delta_between(motion->keys[0], gait_motion_at(motion, time));
    return (gt_trs){.translation = gt_affine_vector(&a->to_scene, gt_delta_offset(step)),
                    .rotation = gt_quat_about(a->to_scene.y, step.yaw)};
}

static gait_status key_root(animator *a, gt_arena *arena, gait_error *error) {
    const gait_motion *motion = a->motion;
    int count = motion ? motion->count : 0;
    double to = a->analysis->summary.to;
    float *times = GT_ARENA_NEW(arena, float, count + 2);
    if (!times) return GT_NO_MEMORY(error);
    times[0] = (float)a->start;
    for (int i = 0; i < count; i++)
        times[i + 1] = (float)motion->times[i];
    times[count + 1] = (float)to;
    for (int property = GAIT_PROPERTY_TRANSLATION; property <= GAIT_PROPERTY_ROTATION; property++) {
        gt_curve curve = {root_at, a, property};
        double tolerance =
            GT_KEY_TOLERANCE * (property == GAIT_PROPERTY_ROTATION ? 1 : a->analysis->height);
        gt_fit fit = {gt_curve_sample, &curve, a->start, to, NULL, 0, times, count + 2, tolerance};
        gt_track track = {.node = a->rooting->root, .property = property};
        GT_TRY(gt_track_fit(a->allocator, &fit, &track, error));
        GT_TRY(gt_animation_put(a->allocator, a->made, &track, error));
    }
    return GAIT_OK;
}

/* What the clip leaves behind, such as a joint above the travelling hips, may simply go along with
 * the root. Only if vertices move with it must it stay, by undoing the root's motion. */
static gait_status choose_versions(animator *a, gt_arena *arena, gait_error *error) {
    const gt_rooting *r = a->rooting;
    const gait_scene *scene = r->scene;
    bool *carried = GT_ARENA_NEW(arena, bool, scene->node_count);
    a->version_of = GT_ARENA_NEW(arena, unsigned char, scene->node_count);
    if (!carried || !a->version_of) return GT_NO_MEMORY(error);
    for (int i = 0; i < a->analysis->carrier_count; i++)
        carried[a->analysis->carriers[i]] = true;
    for (int i = 0, top = 0; a->motion && i < scene->node_count; i++) {
        int node = scene->order[i], parent = scene->nodes[node].parent;
        carried[node] |= parent != GAIT_NONE && carried[parent];
        if (r->stations[node] == GT_TOP) top = node;
        if (r->stations[node] >= GT_TOP && r->shows[node] && !carried[node])
            a->version_of[top] = TRAVELLING;
    }
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        if (r->stations[node] == GT_BELOW)
            a->version_of[node] = a->version_of[scene->nodes[node].parent];
    }
    return GAIT_OK;
}

static gt_trs top_at(void *context, double time) {
    animator *a = context;
    gt_poser *poser = &a->posers[a->version_of[a->node]];
    gt_poser_seek(poser, time);
    gt_trs world = {.translation = gt_poser_position(poser, a->node),
                    .rotation = gt_world_rotation(poser, a->node)};
    if (a->version_of[a->node] == IN_PLACE) return world;
    gt_trs root = root_at(a, time);
    gt_quat undo = gt_quat_inverse(root.rotation);
    return (gt_trs){.translation =
                        gt_quat_apply(undo, gt_vec_sub(world.translation, root.translation)),
                    .rotation = gt_quat_mul(undo, world.rotation)};
}

static gait_status key_tops(animator *a, gait_error *error) {
    const gt_rooting *r = a->rooting;
    for (a->node = 0; a->node < r->scene->node_count; a->node++) {
        if (r->stations[a->node] != GT_TOP) continue;
        gt_poser *poser = &a->posers[a->version_of[a->node]];
        gt_poser_select(poser, &a->node, 1);
        gt_following following = {.local_at = top_at,
                                  .context = a,
                                  .source = poser,
                                  .leader = a->node,
                                  .follower = a->node,
                                  .rest = &r->rests[a->node],
                                  .from = a->analysis->summary.from,
                                  .to = a->analysis->summary.to,
                                  .height = a->analysis->height};
        GT_TRY(gt_follow(&following, a->allocator, a->made, error));
    }
    return GAIT_OK;
}

static gait_status fold_track(animator *a, const gt_track *source, gait_error *error) {
    const gt_rooting *r = a->rooting;
    double factor = 1;
    if (source->property == GAIT_PROPERTY_SCALE) factor = gt_rooting_rescale(r, source->node);
    if (source->property == GAIT_PROPERTY_TRANSLATION)
        factor = r->folds[r->scene->nodes[source->node].parent];
    gt_track track;
    GT_TRY(gt_track_copy(a->allocator, source, &track, error));
    if (factor != 1)
        gt_track_transform(&track,
                           &(gt_affine){{factor, 0, 0}, {0, factor, 0}, {0, 0, factor}, {0, 0, 0}});
    return gt_animation_append(a->allocator, a->made, &track, error);
}

static gait_status fold_tracks(animator *a, int version, gait_error *error) {
    for (int i = 0; i < a->versions[version].track_count; i++) {
        const gt_track *track = &a->versions[version].tracks[i];
        if (track->node == GAIT_NONE || a->version_of[track->node] != version) continue;
        gt_station station = a->rooting->stations[track->node];
        if (station == GT_BELOW || (station == GT_TOP && track->property == GAIT_PROPERTY_SCALE))
            GT_TRY(fold_track(a, track, error));
    }
    return GAIT_OK;
}

static gait_status make_versions(animator *a, gt_arena *arena, gait_error *error) {
    const gait_scene *scene = a->rooting->scene;
    gt_in_place in_place;
    const gait_analysis *analysis = a->analysis;
    bool is_ours = gt_rooting_is_moved_by(a->rooting, analysis);
    bool centred = is_ours && analysis->needs_centring;
    GT_TRY(gt_analysis_in_place(scene, analysis, centred, arena, &in_place, error));
    a->versions[IN_PLACE] = in_place.animation;
    /* The root starts at the origin, and so must the performance that it carries. */
    gait_delta start = analysis->baked_start;
    if (is_ours && analysis->motion.count > 0) start = gt_delta_inverse(analysis->motion.keys[0]);
    if (centred) start = gt_delta_inverse(analysis->center);
    GT_TRY(gt_bake_travel(scene, analysis, start, in_place.animation.name, &a->versions[TRAVELLING],
                          error));
    for (int i = 0; i < VERSIONS; i++)
        GT_TRY(gt_poser_init(&a->posers[i], arena, scene, &a->versions[i], NULL, error));
    return choose_versions(a, arena, error);
}

/* The travelling clip stays right for all that is not under the root. */
static gait_status animate(animator *a, gt_arena *arena, gait_error *error) {
    GT_TRY(make_versions(a, arena, error));
    const gt_animation *travelling = &a->versions[TRAVELLING];
    GT_TRY(gt_animation_copy(a->allocator, travelling, travelling->name, a->made, error));
    for (int i = a->made->track_count - 1; i >= 0; i--) {
        gt_track *track = &a->made->tracks[i];
        if (track->node != GAIT_NONE && a->rooting->stations[track->node] != GT_APART)
            gt_animation_drop(a->allocator, a->made, track);
    }
    GT_TRY(key_root(a, arena, error));
    GT_TRY(key_tops(a, error));
    for (int i = 0; i < VERSIONS; i++)
        GT_TRY(fold_tracks(a, i, error));
    gt_animation_restart(a->made, a->start);
    return GAIT_OK;
}

gait_status gt_rooting_animate(const gt_rooting *rooting, const gait_analysis *analysis,
                               gt_animation *made, gait_error *error) {
    double from = analysis->summary.from;
    /* Engines play from time 0, so a cycle that starts later would pause in every lap. */
    bool restarts = analysis->is_cut || analysis->summary.loops || from < 0;
    *made = (gt_animation){0};
    animator a = {.rooting = rooting,
                  .analysis = analysis,
                  .allocator = &rooting->scene->allocator,
                  .made = made,
                  .to_scene = GT_AFFINE_IDENTITY,
                  .start = restarts ? from : 0};
    gt_affine_invert(&analysis->ground, &a.to_scene);
    if (gt_rooting_is_moved_by(rooting, analysis)) a.motion = gait_analysis_motion(analysis);
    gt_arena arena = gt_arena_make(a.allocator);
    gait_status status = animate(&a, &arena, error);
    for (int i = 0; i < VERSIONS; i++)
        gt_animation_free(a.allocator, &a.versions[i]);
    gt_arena_free(&arena);
    if (status != GAIT_OK) gt_animation_free(a.allocator, made);
    return status;
}
