/* gait_bake_root_bone. It plans a new hierarchy (hierarchy.c) and rewrites every animation for it.
 * The result is built in a draft scene and swapped in at the end, so a failure changes nothing. */
#include "bake/root/rooting.h"
#include "bake/travel.h"
#include "retarget/follow.h"
#include "scene/animation.h"

#include <gait/bake.h>

/* Rewriting one animation: the motion goes on the root, and the in-place pose under it. */

/* Each child of the root, with its subtree, takes its keys from one of two versions of the
 * animation. */
enum { VERSION_IN_PLACE, VERSION_TRAVELLING, VERSION_COUNT };

typedef struct root_animator {
    const gt_rooting *rooting;
    const gait_analysis *analysis;
    const gait_motion *motion; /* The root's motion, or NULL. */
    const gait_allocator *allocator;
    gt_affine to_scene; /* From ground space to the scene's. */
    gt_animation versions[VERSION_COUNT];
    gt_poser posers[VERSION_COUNT];
    unsigned char *version_of; /* For each node, the version that it takes its keys from. */
    bool *rides;               /* For each child of the root, whether it stays at rest on it. */
    gt_animation *result;
    double start; /* The source time that becomes time 0. */
    int node;     /* The child of the root that is being keyed. */
} root_animator;

static gt_trs root_transform_at(void *context, double time) {
    const root_animator *animator = context;
    const gait_motion *motion = animator->motion;
    gait_delta step = GT_DELTA_ZERO;
    if (motion) step = gait_delta_between(motion->keys[0], gait_motion_at(motion, time));
    return (gt_trs){.translation = gt_affine_vector(&animator->to_scene, gt_delta_offset(step)),
                    .rotation = gt_quat_about(animator->to_scene.y, step.yaw)};
}

static gait_status key_root(root_animator *animator, gt_arena *arena, gait_error *error) {
    const gait_motion *motion = animator->motion;
    int count = motion ? motion->count : 0;
    double to = animator->analysis->summary.to;
    float *times = GT_ARENA_NEW(arena, float, count + 2);
    if (!times) return GT_NO_MEMORY(error);
    times[0] = (float)animator->start;
    for (int i = 0; i < count; i++)
        times[i + 1] = (float)motion->times[i];
    times[count + 1] = (float)to;
    for (int property = GAIT_PROPERTY_TRANSLATION; property <= GAIT_PROPERTY_ROTATION; property++) {
        gt_curve curve = {root_transform_at, animator, property};
        double tolerance = GT_FIT_TOLERANCE *
                           (property == GAIT_PROPERTY_ROTATION ? 1 : animator->analysis->height);
        gt_fit fit = {gt_curve_sample, &curve,    animator->start, to, NULL, 0,
                      times,           count + 2, tolerance};
        gt_track track = {.node = animator->rooting->root, .property = property};
        GT_TRY(gt_track_fit(animator->allocator, &fit, &track, error));
        GT_TRY(gt_animation_put(animator->allocator, animator->result, &track, error));
    }
    return GAIT_OK;
}

/* A node that the clip leaves behind, such as a joint above the travelling hips, may simply move
 * with the root. But if it moves vertices it must stay where it was, so its keys have to undo the
 * root's motion. */
static gait_status choose_versions(root_animator *animator, gt_arena *arena, gait_error *error) {
    const gt_rooting *rooting = animator->rooting;
    const gait_scene *scene = rooting->scene;
    bool *carried = GT_ARENA_NEW(arena, bool, scene->node_count);
    animator->version_of = GT_ARENA_NEW(arena, unsigned char, scene->node_count);
    if (!carried || !animator->version_of) return GT_NO_MEMORY(error);
    for (int i = 0; i < animator->analysis->carrier_count; i++)
        carried[animator->analysis->carriers[i]] = true;
    for (int i = 0, top = 0; animator->motion && i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        carried[node] |= parent != GAIT_NONE && carried[parent];
        if (rooting->roles[node] == GT_ROOTING_TOP) top = node;
        if (rooting->roles[node] >= GT_ROOTING_TOP && rooting->moves_vertices[node] &&
            !carried[node])
            animator->version_of[top] = VERSION_TRAVELLING;
    }
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        if (rooting->roles[node] == GT_ROOTING_BELOW)
            animator->version_of[node] = animator->version_of[scene->nodes[node].parent];
    }
    return GAIT_OK;
}

/* A control that the clip never moves, such as a pole target that a retargeted walk has no keys
 * for, stays at rest relative to the root. If it stayed at rest in the world, it would fall behind
 * and break the loop. */
static gait_status choose_riders(root_animator *animator, gt_arena *arena, gait_error *error) {
    const gt_rooting *rooting = animator->rooting;
    const gait_scene *scene = rooting->scene;
    animator->rides = GT_ARENA_NEW(arena, bool, scene->node_count);
    if (!animator->rides) return GT_NO_MEMORY(error);
    for (int i = 0, top = 0; animator->motion && i < scene->node_count; i++) {
        int node = scene->order[i];
        if (rooting->roles[node] < GT_ROOTING_TOP) continue;
        if (rooting->roles[node] == GT_ROOTING_TOP) {
            top = node;
            animator->rides[top] = true;
        }
        if (rooting->moves_vertices[node] || animator->posers[VERSION_TRAVELLING].nodes[node].moves)
            animator->rides[top] = false;
    }
    return GAIT_OK;
}

static gt_trs top_transform_at(void *context, double time) {
    root_animator *animator = context;
    if (animator->rides[animator->node])
        return gt_trs_from(&animator->rooting->rests[animator->node]);
    gt_poser *poser = &animator->posers[animator->version_of[animator->node]];
    gt_poser_seek(poser, time);
    gt_trs world = {.translation = gt_poser_position(poser, animator->node),
                    .rotation = gt_world_rotation(poser, animator->node)};
    if (animator->version_of[animator->node] == VERSION_IN_PLACE) return world;
    gt_trs root = root_transform_at(animator, time);
    gt_quat undo = gt_quat_inverse(root.rotation);
    return (gt_trs){.translation =
                        gt_quat_apply(undo, gt_vec_sub(world.translation, root.translation)),
                    .rotation = gt_quat_mul(undo, world.rotation)};
}

static gait_status key_tops(root_animator *animator, gait_error *error) {
    const gt_rooting *rooting = animator->rooting;
    for (animator->node = 0; animator->node < rooting->scene->node_count; animator->node++) {
        if (rooting->roles[animator->node] != GT_ROOTING_TOP) continue;
        gt_poser *poser = &animator->posers[animator->version_of[animator->node]];
        gt_poser_select(poser, &animator->node, 1);
        gt_following following = {.local_at = top_transform_at,
                                  .context = animator,
                                  .source = poser,
                                  .leader = animator->node,
                                  .follower = animator->node,
                                  .rest = &rooting->rests[animator->node],
                                  .from = animator->analysis->summary.from,
                                  .to = animator->analysis->summary.to,
                                  .height = animator->analysis->height};
        GT_TRY(gt_follow(&following, animator->allocator, animator->result, error));
    }
    return GAIT_OK;
}

/* Copies a track, rescaled for the scale that was folded out of the hierarchy. */
static gait_status fold_track(root_animator *animator, const gt_track *source, gait_error *error) {
    const gt_rooting *rooting = animator->rooting;
    double factor = 1;
    if (source->property == GAIT_PROPERTY_SCALE) factor = gt_rooting_rescale(rooting, source->node);
    if (source->property == GAIT_PROPERTY_TRANSLATION)
        factor = rooting->folds[rooting->scene->nodes[source->node].parent];
    gt_track track;
    GT_TRY(gt_track_copy(animator->allocator, source, &track, error));
    if (factor != 1)
        gt_track_transform(&track,
                           &(gt_affine){{factor, 0, 0}, {0, factor, 0}, {0, 0, factor}, {0, 0, 0}});
    return gt_animation_append(animator->allocator, animator->result, &track, error);
}

static gait_status fold_tracks(root_animator *animator, int version, gait_error *error) {
    for (int i = 0; i < animator->versions[version].track_count; i++) {
        const gt_track *track = &animator->versions[version].tracks[i];
        if (track->node == GAIT_NONE || animator->version_of[track->node] != version) continue;
        gt_root_role role = animator->rooting->roles[track->node];
        if (role == GT_ROOTING_BELOW ||
            (role == GT_ROOTING_TOP && track->property == GAIT_PROPERTY_SCALE))
            GT_TRY(fold_track(animator, track, error));
    }
    return GAIT_OK;
}

static gait_status make_versions(root_animator *animator, gt_arena *arena, gait_error *error) {
    const gait_scene *scene = animator->rooting->scene;
    gt_in_place in_place;
    const gait_analysis *analysis = animator->analysis;
    bool is_ours = gt_rooting_is_moved_by(animator->rooting, analysis);
    bool centred = is_ours && analysis->needs_centring;
    GT_TRY(gt_analysis_in_place(scene, analysis, centred, arena, &in_place, error));
    animator->versions[VERSION_IN_PLACE] = in_place.animation;
    /* The root starts at the origin, so the travelling version must too. */
    gait_delta start = analysis->baked_start;
    if (is_ours && analysis->motion.count > 0) start = gt_delta_inverse(analysis->motion.keys[0]);
    if (centred) start = gt_delta_inverse(analysis->center);
    GT_TRY(gt_bake_travel(scene, analysis, start, in_place.animation.name,
                          &animator->versions[VERSION_TRAVELLING], error));
    for (int i = 0; i < VERSION_COUNT; i++)
        GT_TRY(
            gt_poser_init(&animator->posers[i], arena, scene, &animator->versions[i], NULL, error));
    GT_TRY(choose_riders(animator, arena, error));
    return choose_versions(animator, arena, error);
}

/* Starts from the travelling version, which is already right for nodes outside the root. */
static gait_status animate_on_root(root_animator *animator, gt_arena *arena, gait_error *error) {
    GT_TRY(make_versions(animator, arena, error));
    const gt_animation *travelling = &animator->versions[VERSION_TRAVELLING];
    GT_TRY(gt_animation_copy(animator->allocator, travelling, travelling->name, animator->result,
                             error));
    for (int i = animator->result->track_count - 1; i >= 0; i--) {
        gt_track *track = &animator->result->tracks[i];
        if (track->node != GAIT_NONE && animator->rooting->roles[track->node] != GT_ROOTING_OUTSIDE)
            gt_animation_drop(animator->allocator, animator->result, track);
    }
    GT_TRY(key_root(animator, arena, error));
    GT_TRY(key_tops(animator, error));
    for (int i = 0; i < VERSION_COUNT; i++)
        GT_TRY(fold_tracks(animator, i, error));
    gt_animation_restart(animator->result, animator->start);
    return GAIT_OK;
}

/* Rewrites the analysed animation for the new hierarchy. On failure there is nothing to free. */
static gait_status rewrite_for_root(const gt_rooting *rooting, const gait_analysis *analysis,
                                    gt_animation *result, gait_error *error) {
    *result = (gt_animation){0};
    root_animator animator = {.rooting = rooting,
                              .analysis = analysis,
                              .allocator = &rooting->scene->allocator,
                              .result = result,
                              .to_scene = GT_AFFINE_IDENTITY,
                              /* Engines play from time 0, and would wait for a later start. */
                              .start = analysis->summary.from};
    gt_affine_invert(&analysis->ground, &animator.to_scene);
    if (gt_rooting_is_moved_by(rooting, analysis)) animator.motion = gait_analysis_motion(analysis);
    gt_arena arena = gt_arena_make(animator.allocator);
    gait_status status = animate_on_root(&animator, &arena, error);
    for (int i = 0; i < VERSION_COUNT; i++)
        gt_animation_free(animator.allocator, &animator.versions[i]);
    gt_arena_free(&arena);
    if (status != GAIT_OK) gt_animation_free(animator.allocator, result);
    return status;
}

/* Building the draft scene. */

/* A character that starts more than this many body sizes from the origin is not over its root. */
static const double MAX_ROOT_OFFSET = 0.5;

static gait_status add_rooted_clip(const gt_rooting *rooting, const gait_analysis *analysis,
                                   gait_scene *draft, gait_error *error) {
    gt_animation made;
    GT_TRY(rewrite_for_root(rooting, analysis, &made, error));
    const char *name = made.name;
    GT_TRY(gt_scene_adopt(draft, &made, NULL, error));
    double heights_away = gt_vec_length(gt_vec_horizontal(analysis->pivot)) / analysis->height;
    if (heights_away * analysis->height < MAX_ROOT_OFFSET * rooting->body.size ||
        analysis->needs_centring || !gt_rooting_is_moved_by(rooting, analysis))
        return GAIT_OK;
    return gt_scene_notify(
        draft, error,
        "the character of \"%.100s\" stands %.1f heights from the origin, where its "
        "root bone is; centring the clip brings it there",
        name, heights_away);
}

/* Analyses and adds an animation that the caller gave no analysis for. */
static gait_status add_unanalysed_clip(const gt_rooting *rooting, int animation, gait_scene *draft,
                                       gait_error *error) {
    gait_analysis *analysis;
    gait_extract_options options;
    gait_extract_options_init(&options, sizeof options);
    gt_affine to_scene = GT_AFFINE_IDENTITY;
    gt_affine_invert(&rooting->body.standing.base, &to_scene);
    options.up = to_scene.y;
    GT_TRY(gait_analyze(rooting->scene, animation, &options, &draft->allocator, &analysis, error));
    gait_status status = add_rooted_clip(rooting, analysis, draft, error);
    gait_analysis_destroy(analysis);
    return status;
}

static gait_status fill_rooted_scene(gait_scene *draft, const gait_scene *scene,
                                     const gait_analysis *const *analyses, int count,
                                     const char *name, int *root, gt_arena *arena,
                                     gait_error *error) {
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
        GT_TRY(listed[i] ? add_rooted_clip(&rooting, listed[i], draft, error)
                         : add_unanalysed_clip(&rooting, i, draft, error));
    if (root) *root = rooting.root;
    return GAIT_OK;
}

/* Swaps the draft's contents into the scene, which keeps its own meshes and source file. */
static void swap_in_rooted_scene(gait_scene *scene, gait_scene *draft) {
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
    gait_status status =
        fill_rooted_scene(draft, scene, analyses, count, name, root, &arena, error);
    gt_arena_free(&arena);
    if (status == GAIT_OK) swap_in_rooted_scene(scene, draft);
    gait_scene_destroy(draft);
    return status;
}
