#include "core/limits.h"
#include "motion/delta.h"
#include "pose/pose.h"
#include "scene/scene.h"

#include <gait/record.h>

#include <string.h>

enum { MOST_TRANSFORMS = 1 << 24 };

/* A value that keeps this near its rest, as a share of its size, needs no track. */
static const float UNMOVED = 1e-6F;

typedef enum role { ABOVE, CARRIER, BELOW } role;

typedef struct recorder {
    gait_scene *scene;
    const gait_skeleton *skeleton;
    uint8_t *roles;
    gt_affine *into;      /* for each carrier: from the world to its parent's space */
    gait_transform *keys; /* frame after frame, for each node in turn */
    int frames;
} recorder;

static gt_affine rest_of(const gait_transform *rest) {
    gt_trs parts = gt_trs_from(rest);
    return gt_affine_compose(&parts);
}

/* A skeleton's top joints are the scene's, turned so that up is +Y. So going by the skeleton's rest
 * pose below them undoes that turn; a top joint itself has to be turned back. */
static gt_affine parent_at_rest(const recorder *r, int node) {
    const gt_joint *joints = r->skeleton->joints;
    gt_quat turn = gt_quat_mul(gt_trs_from(&joints[node].rest).rotation,
                               gt_quat_inverse(gt_trs_from(&r->scene->nodes[node].rest).rotation));
    if (joints[node].parent == GAIT_NONE) return gt_affine_rigid(turn, (gt_vec){0, 0, 0});
    gt_affine above = GT_AFFINE_IDENTITY;
    for (int up = joints[node].parent; up != GAIT_NONE; up = joints[up].parent) {
        gt_affine local = rest_of(&joints[up].rest);
        above = gt_affine_mul(&local, &above);
    }
    return above;
}

static void cast_roles(recorder *r) {
    const gait_scene *scene = r->scene;
    for (const gt_skin *skin = scene->skins; skin && skin < scene->skins + scene->skin_count;
         skin++)
        for (int i = 0; i < skin->count; i++)
            r->roles[skin->joints[i]] = CARRIER;
    for (int i = 0; i < scene->animation_count; i++)
        for (int k = 0; k < scene->animations[i].track_count; k++)
            if (scene->animations[i].tracks[k].node != GAIT_NONE)
                r->roles[scene->animations[i].tracks[k].node] = CARRIER;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i], parent = scene->nodes[node].parent;
        if (parent != GAIT_NONE && r->roles[parent] != ABOVE) r->roles[node] = BELOW;
        if (r->roles[node] != CARRIER) continue;
        gt_affine above = parent_at_rest(r, node);
        if (!gt_affine_invert(&above, &r->into[node])) r->roles[node] = BELOW;
    }
}

static void keep_frame(recorder *r, int frame, const gait_pose *pose, gait_delta actor) {
    gt_affine place = gt_delta_affine(actor);
    for (int node = 0; node < r->scene->node_count; node++) {
        gait_transform *key = &r->keys[(ptrdiff_t)node * r->frames + frame];
        *key = gt_pose_get(pose, node);
        if (r->roles[node] == CARRIER) {
            gt_affine model = gt_pose_model(pose, r->skeleton->joints[node].parent);
            gt_affine world = gt_affine_mul(&place, &model),
                      shift = gt_affine_mul(&r->into[node], &world);
            key->translation =
                gt_vec_floats(gt_affine_point(&shift, gt_vec_from(key->translation)));
            key->rotation = gt_quat_floats(
                gt_quat_mul(gt_affine_rotation(&shift), gt_quat_from(key->rotation)));
        }
        gait_quat before = frame > 0 ? key[-1].rotation : r->scene->nodes[node].rest.rotation;
        key->rotation =
            gt_quat_floats(gt_quat_beside(gt_quat_from(key->rotation), gt_quat_from(before)));
    }
}

static void copy_property(const gait_transform *from, int property, float *to) {
    const void *parts[] = {&from->translation, &from->rotation, &from->scale};
    memcpy(to, parts[property], (size_t)gt_property_width(property) * sizeof *to);
}

static bool leaves_rest(const recorder *r, int node, int property) {
    float rest[4] = {0}, value[4] = {0};
    copy_property(&r->scene->nodes[node].rest, property, rest);
    float limit = UNMOVED * (fabsf(rest[0]) + fabsf(rest[1]) + fabsf(rest[2]) + fabsf(rest[3]));
    for (int frame = 0; frame < r->frames; frame++) {
        copy_property(&r->keys[(ptrdiff_t)node * r->frames + frame], property, value);
        for (int i = 0; i < 4; i++)
            if (!(fabsf(value[i] - rest[i]) <= limit)) return true;
    }
    return false;
}

static gait_status add_tracks(const recorder *r, double seconds, gt_animation *animation,
                              gait_error *error) {
    const gait_allocator *allocator = &r->scene->allocator;
    for (int node = 0; node < r->scene->node_count; node++)
        for (int property = 0; property < GT_PROPERTIES && r->roles[node] != ABOVE; property++) {
            /* A carrier has keys even if it stands, so that the animation has its length. */
            bool needed = r->roles[node] == CARRIER && property == GAIT_PROPERTY_TRANSLATION;
            if (!needed && !leaves_rest(r, node, property)) continue;
            gt_track track = {.width = gt_property_width(property),
                              .node = node,
                              .property = property,
                              .origin = GAIT_NONE,
                              .edited = true};
            GT_TRY(gt_track_alloc(allocator, &track, r->frames, error));
            for (int frame = 0; frame < r->frames; frame++) {
                track.times[frame] = (float)(seconds * frame / (r->frames - 1));
                copy_property(&r->keys[(ptrdiff_t)node * r->frames + frame], property,
                              gt_track_value(&track, frame));
            }
            GT_TRY(gt_animation_append(allocator, animation, &track, error));
            GT_TRY(gt_track_check(&animation->tracks[animation->track_count - 1], error));
        }
    return GAIT_OK;
}

static gait_status perform(recorder *r, gt_arena *arena, const gait_performer *performer,
                           gait_error *error) {
    int count = r->scene->node_count;
    gait_pose pose = gt_pose_view(r->skeleton, gt_arena_alloc(arena, 1, gt_pose_size(r->skeleton)));
    r->roles = GT_ARENA_NEW(arena, uint8_t, count);
    r->into = GT_ARENA_NEW(arena, gt_affine, count);
    r->keys = GT_ARENA_NEW(arena, gait_transform, (count * r->frames));
    if (!pose.groups || !r->roles || !r->into || !r->keys) return GT_NO_MEMORY(error);
    gait_pose_reset(&pose);
    cast_roles(r);
    gait_delta actor = GT_DELTA_ZERO;
    for (int frame = 0; frame < r->frames; frame++) {
        GT_TRY(performer->perform(performer->context, frame, &pose, &actor, error));
        keep_frame(r, frame, &pose, actor);
    }
    return GAIT_OK;
}

static bool fits(const gait_scene *scene, const gait_skeleton *skeleton) {
    bool same = scene->node_count == skeleton->joint_count;
    for (int i = 0; same && i < scene->node_count; i++)
        same = scene->nodes[i].parent == skeleton->joints[i].parent;
    return same;
}

gait_status gait_record(gait_scene *scene, const gait_skeleton *skeleton, const char *name,
                        double seconds, int frames, const gait_performer *performer, int *animation,
                        gait_error *error) {
    if (!scene || !skeleton || !performer || !performer->perform || !fits(scene, skeleton))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "recording needs a performer, and a scene with its skeleton");
    if (frames < 2 || !(seconds > 0 && seconds <= GT_MAX_SECONDS))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "a recording needs two frames or more, within a day; not %d in %g s", frames,
                       seconds);
    if (frames > MOST_TRANSFORMS / scene->node_count)
        return GT_FAIL(error, GAIT_ERROR_LIMIT,
                       "%g s are %d frames, and a recording of %d nodes holds at most %d", seconds,
                       frames, scene->node_count, MOST_TRANSFORMS / scene->node_count);
    gt_animation made;
    GT_TRY(gt_animation_init(&scene->allocator, &made, name, error));
    made.looping = GAIT_LOOPING_NO;
    recorder r = {.scene = scene, .skeleton = skeleton, .frames = frames};
    gt_arena arena = gt_arena_make(&scene->allocator);
    gait_status status = perform(&r, &arena, performer, error);
    if (status == GAIT_OK) status = add_tracks(&r, seconds, &made, error);
    gt_arena_free(&arena);
    if (status == GAIT_OK) return gt_scene_adopt(scene, &made, animation, error);
    gt_animation_free(&scene->allocator, &made);
    return status;
}
