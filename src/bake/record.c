/* gait_record: collects a pose for each frame, moves the actor's travel into the topmost joints,
 * and writes the result as tracks. */
#include "core/limits.h"
#include "motion/delta.h"
#include "pose/pose.h"
#include "scene/curves.h"

#include <gait/record.h>

#include <string.h>

enum { MAX_RECORDED_TRANSFORMS = 1 << 24 };

/* A value needs no track if it stays within this fraction of its magnitude of its rest value. */
static const float AT_REST_FRACTION = 1e-6F;

/* A carrier is a topmost joint or animated node, and gets the actor's travel. Every other node is
 * above or below the carriers. */
typedef enum recorded_role { ABOVE_CARRIER, TRAVEL_CARRIER, BELOW_CARRIER } recorded_role;

typedef struct pose_recorder {
    gait_scene *scene;
    const gait_skeleton *skeleton;
    uint8_t *roles;
    gt_affine *to_parent; /* For each carrier, the transform from the world to its parent. */
    gait_transform *keys; /* All frames of node 0, then all frames of node 1, and so on. */
    float *curves;        /* All frames of curve 0, and so on. */
    int frames;
} pose_recorder;

static gt_affine rest_affine(const gait_transform *rest) {
    gt_trs parts = gt_trs_from(rest);
    return gt_affine_compose(&parts);
}

/* Returns the rest transform of a node's parent in ground space. The skeleton's top joints include
 * the rotation that makes +Y up, so the chain of rest transforms has it too. For a top joint, the
 * result is that rotation alone. */
static gt_affine parent_at_rest(const pose_recorder *recording, int node) {
    const gt_joint *joints = recording->skeleton->joints;
    gt_quat rotation =
        gt_quat_mul(gt_trs_from(&joints[node].rest).rotation,
                    gt_quat_inverse(gt_trs_from(&recording->scene->nodes[node].rest).rotation));
    if (joints[node].parent == GAIT_NONE) return gt_affine_rigid(rotation, (gt_vec){0, 0, 0});
    gt_affine above = GT_AFFINE_IDENTITY;
    for (int up = joints[node].parent; up != GAIT_NONE; up = joints[up].parent) {
        gt_affine local = rest_affine(&joints[up].rest);
        above = gt_affine_mul(&local, &above);
    }
    return above;
}

static void assign_recorded_roles(pose_recorder *recording) {
    const gait_scene *scene = recording->scene;
    for (const gt_skin *skin = scene->skins; skin && skin < scene->skins + scene->skin_count;
         skin++)
        for (int i = 0; i < skin->count; i++)
            recording->roles[skin->joints[i]] = TRAVEL_CARRIER;
    for (int i = 0; i < scene->animation_count; i++)
        for (int k = 0; k < scene->animations[i].track_count; k++)
            if (scene->animations[i].tracks[k].node != GAIT_NONE)
                recording->roles[scene->animations[i].tracks[k].node] = TRAVEL_CARRIER;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        if (parent != GAIT_NONE && recording->roles[parent] != ABOVE_CARRIER)
            recording->roles[node] = BELOW_CARRIER;
        if (recording->roles[node] != TRAVEL_CARRIER) continue;
        gt_affine above = parent_at_rest(recording, node);
        if (!gt_affine_invert(&above, &recording->to_parent[node]))
            recording->roles[node] = BELOW_CARRIER;
    }
}

static void record_frame(pose_recorder *recording, int frame, const gait_pose *pose,
                         gait_delta actor) {
    gt_affine actor_transform = gt_delta_affine(actor);
    for (int i = 0; i < recording->skeleton->curve_count; i++)
        recording->curves[(ptrdiff_t)i * recording->frames + frame] = gt_pose_curves(pose)[i];
    for (int node = 0; node < recording->scene->node_count; node++) {
        gait_transform *key = &recording->keys[(ptrdiff_t)node * recording->frames + frame];
        *key = gt_pose_get(pose, node);
        if (recording->roles[node] == TRAVEL_CARRIER) {
            gt_affine model = gt_pose_model(pose, recording->skeleton->joints[node].parent);
            gt_affine world = gt_affine_mul(&actor_transform, &model);
            gt_affine shift = gt_affine_mul(&recording->to_parent[node], &world);
            key->translation =
                gt_vec_floats(gt_affine_point(&shift, gt_vec_from(key->translation)));
            key->rotation = gt_quat_floats(
                gt_quat_mul(gt_affine_rotation(&shift), gt_quat_from(key->rotation)));
        }
        gait_quat before =
            frame > 0 ? key[-1].rotation : recording->scene->nodes[node].rest.rotation;
        key->rotation = gt_quat_floats(
            gt_quat_same_hemisphere(gt_quat_from(key->rotation), gt_quat_from(before)));
    }
}

static void copy_transform_property(const gait_transform *from, int property, float *to) {
    const void *parts[] = {&from->translation, &from->rotation, &from->scale};
    memcpy(to, parts[property], (size_t)gt_property_width(property) * sizeof *to);
}

static bool recording_leaves_rest(const pose_recorder *recording, int node, int property) {
    float rest[4] = {0};
    float value[4] = {0};
    copy_transform_property(&recording->scene->nodes[node].rest, property, rest);
    float limit =
        AT_REST_FRACTION * (fabsf(rest[0]) + fabsf(rest[1]) + fabsf(rest[2]) + fabsf(rest[3]));
    for (int frame = 0; frame < recording->frames; frame++) {
        copy_transform_property(&recording->keys[(ptrdiff_t)node * recording->frames + frame],
                                property, value);
        for (int i = 0; i < 4; i++)
            if (!(fabsf(value[i] - rest[i]) <= limit)) return true;
    }
    return false;
}

static gait_status add_recorded_tracks(const pose_recorder *recording, double seconds,
                                       gt_animation *animation, gait_error *error) {
    const gait_allocator *allocator = &recording->scene->allocator;
    for (int node = 0; node < recording->scene->node_count; node++)
        for (int property = 0; property < GT_PROPERTIES && recording->roles[node] != ABOVE_CARRIER;
             property++) {
            /* A carrier always gets keys, so that the animation has its full length. */
            bool needed =
                recording->roles[node] == TRAVEL_CARRIER && property == GAIT_PROPERTY_TRANSLATION;
            if (!needed && !recording_leaves_rest(recording, node, property)) continue;
            gt_track track = {.width = gt_property_width(property),
                              .node = node,
                              .property = property,
                              .origin = GAIT_NONE,
                              .edited = true};
            GT_TRY(gt_track_alloc(allocator, &track, recording->frames, error));
            for (int frame = 0; frame < recording->frames; frame++) {
                track.times[frame] = (float)(seconds * frame / (recording->frames - 1));
                copy_transform_property(
                    &recording->keys[(ptrdiff_t)node * recording->frames + frame], property,
                    gt_track_value(&track, frame));
            }
            GT_TRY(gt_animation_append(allocator, animation, &track, error));
            GT_TRY(gt_track_check(&animation->tracks[animation->track_count - 1], error));
        }
    return GAIT_OK;
}

/* Returns the track of a mesh's weights. A new one has every target at rest. */
static gait_status find_weights_track(const pose_recorder *recording, gt_morph_set set,
                                      const float *times, gt_animation *animation, gt_track **found,
                                      gait_error *error) {
    const gait_allocator *allocator = &recording->scene->allocator;
    for (int i = animation->track_count - 1; i >= 0; i--) {
        *found = &animation->tracks[i];
        if ((*found)->curves == set.targets) return GAIT_OK;
    }
    gt_track track = gt_curve_track(NULL, NULL, 0, GAIT_INTERPOLATION_LINEAR);
    track.width = set.count;
    track.curves = set.targets;
    track.edited = true;
    GT_TRY(gt_track_alloc(allocator, &track, recording->frames, error));
    memcpy(track.times, times, (size_t)track.count * sizeof *times);
    for (int frame = 0; frame < track.count; frame++)
        for (int i = 0; i < set.count; i++)
            gt_track_value(&track, frame)[i] = set.targets[i].rest;
    GT_TRY(gt_animation_append(allocator, animation, &track, error));
    *found = &animation->tracks[animation->track_count - 1];
    return GAIT_OK;
}

/* Morph weights become channels, which any player shows. The others become named curves. */
static gait_status add_recorded_curves(const pose_recorder *recording, double seconds,
                                       gt_arena *arena, gt_animation *animation,
                                       gait_error *error) {
    const gait_skeleton *skeleton = recording->skeleton;
    int frames = recording->frames;
    float *times = GT_ARENA_NEW(arena, float, frames);
    if (!times) return GT_NO_MEMORY(error);
    for (int frame = 0; frame < frames; frame++)
        times[frame] = (float)(seconds * frame / (frames - 1));
    for (int i = 0; i < skeleton->curve_count; i++) {
        gt_skeleton_curve curve = skeleton->curves[i];
        const float *values = recording->curves + (ptrdiff_t)i * frames;
        gt_track keys = gt_curve_track(times, values, frames, GAIT_INTERPOLATION_LINEAR);
        if (!gt_track_varies(&keys) && values[0] == curve.rest) continue;
        gt_morph_set set = gt_scene_morphs(recording->scene, curve.joint);
        if (curve.target == GAIT_NONE || curve.target >= set.count) {
            GT_TRY(gt_animation_add_curve(&recording->scene->allocator, animation,
                                          gait_skeleton_curve_name(skeleton, i), &keys, error));
            continue;
        }
        gt_track *weights;
        GT_TRY(find_weights_track(recording, set, times, animation, &weights, error));
        for (int frame = 0; frame < frames; frame++)
            gt_track_value(weights, frame)[curve.target] = values[frame];
    }
    return GAIT_OK;
}

static gait_status record_performance(pose_recorder *recording, gt_arena *arena,
                                      const gait_performer *performer, gait_error *error) {
    int count = recording->scene->node_count;
    gait_pose pose = gt_pose_view(recording->skeleton,
                                  gt_arena_alloc(arena, 1, gt_pose_size(recording->skeleton)));
    recording->roles = GT_ARENA_NEW(arena, uint8_t, count);
    recording->to_parent = GT_ARENA_NEW(arena, gt_affine, count);
    recording->keys = GT_ARENA_NEW(arena, gait_transform, (count * recording->frames));
    recording->curves =
        GT_ARENA_NEW(arena, float, (recording->skeleton->curve_count * recording->frames));
    if (!pose.groups || !recording->curves || !recording->roles || !recording->to_parent ||
        !recording->keys)
        return GT_NO_MEMORY(error);
    gait_pose_reset(&pose);
    assign_recorded_roles(recording);
    gait_delta actor = GT_DELTA_ZERO;
    for (int frame = 0; frame < recording->frames; frame++) {
        GT_TRY((*performer->perform)(performer->context, frame, &pose, &actor, error));
        record_frame(recording, frame, &pose, actor);
    }
    return GAIT_OK;
}

static bool scene_matches_skeleton(const gait_scene *scene, const gait_skeleton *skeleton) {
    bool same = scene->node_count == skeleton->joint_count;
    for (int i = 0; same && i < scene->node_count; i++)
        same = scene->nodes[i].parent == skeleton->joints[i].parent;
    return same;
}

gait_status gait_record(gait_scene *scene, const gait_skeleton *skeleton, const char *name,
                        double seconds, int frames, const gait_performer *performer, int *animation,
                        gait_error *error) {
    if (!scene || !skeleton || !performer || !performer->perform ||
        !scene_matches_skeleton(scene, skeleton))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "recording needs a performer, and a scene with its skeleton");
    if (frames < 2 || !(seconds > 0 && seconds <= GT_MAX_SECONDS))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "a recording needs two frames or more, within a day; not %d in %g s", frames,
                       seconds);
    int most_frames = MAX_RECORDED_TRANSFORMS / (scene->node_count + skeleton->curve_count);
    if (frames > most_frames)
        return GT_FAIL(error, GAIT_ERROR_LIMIT,
                       "%g s are %d frames, and a recording of %d nodes holds at most %d", seconds,
                       frames, scene->node_count, most_frames);
    gt_animation made;
    GT_TRY(gt_animation_init(&scene->allocator, &made, name, error));
    made.looping = GAIT_LOOPING_NO;
    pose_recorder recording = {.scene = scene, .skeleton = skeleton, .frames = frames};
    gt_arena arena = gt_arena_make(&scene->allocator);
    gait_status status = record_performance(&recording, &arena, performer, error);
    if (status == GAIT_OK) status = add_recorded_tracks(&recording, seconds, &made, error);
    if (status == GAIT_OK) status = add_recorded_curves(&recording, seconds, &arena, &made, error);
    gt_arena_free(&arena);
    if (status == GAIT_OK) return gt_scene_adopt(scene, &made, animation, error);
    gt_animation_free(&scene->allocator, &made);
    return status;
}
