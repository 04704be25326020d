/* assimp's channels as tracks in metres, still in the file's axes. */
#include "io/fbx/assimp/converter.h"

#include <string.h>

/* Seconds between two keys past which a curve is no baked one: over a frame at 24 a second. */
#define SPARSE_GAP 0.06

/* What a value must change by over such a gap for the curve's shape to show: 1 cm or 1 degree. */
#define VISIBLE_CHANGE 0.01

static unsigned key_count(const struct aiNodeAnim *channel, int property) {
    return property == GAIT_PROPERTY_TRANSLATION ? channel->mNumPositionKeys
           : property == GAIT_PROPERTY_ROTATION  ? channel->mNumRotationKeys
                                                 : channel->mNumScalingKeys;
}

void gt_fbx_set_key(gt_track *track, int key, const gt_trs *parts) {
    float *value = gt_track_value(track, key);
    if (track->property == GAIT_PROPERTY_ROTATION) {
        gt_quat q = gt_quat_unit(parts->rotation);
        if (key > 0)
            q = gt_quat_same_hemisphere(q, (gt_quat){value[-4], value[-3], value[-2], value[-1]});
        gait_quat floats = gt_quat_floats(q);
        memcpy(value, &floats, sizeof floats);
        return;
    }
    bool scales = track->property == GAIT_PROPERTY_SCALE;
    gait_vec3 floats = gt_vec_floats(scales ? gt_fbx_tidy_scale(parts->scale) : parts->translation);
    memcpy(value, &floats, sizeof floats);
}

/* Sets one of the parts, and returns the key's time in ticks. */
static double read_key(const gt_converter *converter, const struct aiNodeAnim *channel,
                       int property, unsigned key, gt_trs *parts) {
    if (property == GAIT_PROPERTY_ROTATION) {
        struct aiQuaternion q = channel->mRotationKeys[key].mValue;
        parts->rotation = (gt_quat){q.x, q.y, q.z, q.w};
        return channel->mRotationKeys[key].mTime;
    }
    if (property == GAIT_PROPERTY_SCALE) {
        parts->scale = gt_fbx_vec(channel->mScalingKeys[key].mValue);
        return channel->mScalingKeys[key].mTime;
    }
    parts->translation =
        gt_vec_scale(gt_fbx_vec(channel->mPositionKeys[key].mValue), converter->metres);
    return channel->mPositionKeys[key].mTime;
}

static bool is_sparse(const gt_track *track) {
    for (int key = 1; key < track->count; key++) {
        const float *value = gt_track_value(track, key);
        if (track->times[key] - track->times[key - 1] < SPARSE_GAP) continue;
        for (int i = 0; i < track->width; i++)
            if (fabsf(value[i] - value[i - track->width]) > VISIBLE_CHANGE) return true;
    }
    return false;
}

static gait_status read_track(gt_converter *converter, const struct aiAnimation *take,
                              const struct aiNodeAnim *channel, gt_track *track,
                              gait_error *error) {
    unsigned count = key_count(channel, track->property);
    GT_TRY(gt_track_alloc(NULL, track, (int)count, error));
    track->count = 0;
    for (unsigned key = 0; key < count; key++) {
        gt_trs parts = {.rotation = GT_QUAT_IDENTITY};
        double ticks = read_key(converter, channel, track->property, key, &parts);
        /* assimp repeats times, and lets in keys from just before a take's start. */
        float time = (float)gt_max(ticks / take->mTicksPerSecond, 0);
        if (track->count == 0 || time > track->times[track->count - 1])
            track->times[track->count++] = time;
        gt_fbx_set_key(track, track->count - 1, &parts);
    }
    converter->nodes[track->node].sparse |= is_sparse(track);
    return gt_track_check(track, error);
}

gait_status gt_fbx_read_channel(gt_converter *converter, const struct aiAnimation *take,
                                const struct aiNodeAnim *channel, int node,
                                gt_track tracks[GT_PROPERTIES], gait_error *error) {
    for (int property = 0; property < GT_PROPERTIES; property++) {
        tracks[property] = gt_fbx_track(node, property);
        if (key_count(channel, property) == 0) continue;
        gait_status status = read_track(converter, take, channel, &tracks[property], error);
        if (status != GAIT_OK)
            gt_error_within(error, "take \"%s\", node \"%s\"", take->mName.data,
                            converter->scene->nodes[node].name);
        GT_TRY(status);
    }
    return GAIT_OK;
}
