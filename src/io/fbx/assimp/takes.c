/* The file's takes, as animations. */
#include "io/fbx/assimp/converter.h"

#include <string.h>

typedef struct take {
    gt_converter *converter;
    const struct aiAnimation *source;
    gt_animation animation;
} take;

static unsigned key_count(const struct aiNodeAnim *channel, int property) {
    return property == GAIT_TRANSLATION ? channel->mNumPositionKeys
           : property == GAIT_ROTATION  ? channel->mNumRotationKeys
                                        : channel->mNumScalingKeys;
}

/* Writes a key's value, and returns its time in ticks. */
static double read_key(const gt_converter *converter, const struct aiNodeAnim *channel,
                       const gt_track *track, unsigned key, float *value) {
    bool is_top = converter->scene->nodes[track->node].parent == GAIT_NONE;
    gt_quat turn = is_top ? converter->turn : GT_QUAT_IDENTITY;
    if (track->property == GAIT_ROTATION) {
        struct aiQuaternion q = channel->mRotationKeys[key].mValue;
        gt_quat rotation = gt_quat_unit(gt_quat_mul(turn, (gt_quat){q.x, q.y, q.z, q.w}));
        if (track->count > 0)
            rotation =
                gt_quat_beside(rotation, (gt_quat){value[-4], value[-3], value[-2], value[-1]});
        gait_quat floats = gt_quat_floats(rotation);
        memcpy(value, &floats, sizeof floats);
        return channel->mRotationKeys[key].mTime;
    }
    bool scales = track->property == GAIT_SCALE;
    const struct aiVectorKey *source =
        &(scales ? channel->mScalingKeys : channel->mPositionKeys)[key];
    gt_vec v = gt_fbx_vec(source->mValue);
    gait_vec3 floats = gt_vec_floats(
        scales ? gt_fbx_tidy_scale(v) : gt_quat_apply(turn, gt_vec_scale(v, converter->metres)));
    memcpy(value, &floats, sizeof floats);
    return source->mTime;
}

/* assimp repeats times, and lets in keys from just before a take's start. */
static void read_keys(const take *t, const struct aiNodeAnim *channel, gt_track *track) {
    unsigned count = (unsigned)track->count;
    track->count = 0;
    for (unsigned key = 0; key < count; key++) {
        float *value = gt_track_value(track, track->count);
        double ticks = read_key(t->converter, channel, track, key, value);
        float time = (float)gt_max(ticks / t->source->mTicksPerSecond, 0);
        if (track->count > 0 && time <= track->times[track->count - 1])
            memcpy(value - track->width, value, (size_t)track->width * sizeof *value);
        else
            track->times[track->count++] = time;
    }
}

static bool holds_still(const gt_track *track) {
    for (int i = track->width; i < track->count * track->width; i++)
        if (track->values[i] != track->values[i - track->width]) return false;
    return true;
}

static gait_status add_track(take *t, const struct aiNodeAnim *channel, int node, int property,
                             gait_error *error) {
    gt_track track = {.width = gt_property_width(property),
                      .node = node,
                      .property = property,
                      .origin = GAIT_NONE};
    if (key_count(channel, property) == 0) return GAIT_OK;
    GT_TRY(gt_track_alloc(NULL, &track, (int)key_count(channel, property), error));
    read_keys(t, channel, &track);
    gait_status status = gt_track_check(&track, error);
    if (status != GAIT_OK)
        gt_error_within(error, "take \"%s\", node \"%s\"", t->source->mName.data,
                        channel->mNodeName.data);
    GT_TRY(status);
    if (track.count > 2 && holds_still(&track)) {
        track.times[1] = track.times[track.count - 1];
        track.count = 2;
    }
    return gt_animation_append(NULL, &t->animation, &track, error);
}

static gait_status add_take(gt_converter *converter, const struct aiAnimation *source,
                            gait_error *error) {
    take t = {.converter = converter, .source = source};
    GT_TRY(gt_animation_init(NULL, &t.animation, source->mName.data, error));
    for (unsigned i = 0; i < source->mNumChannels && source->mTicksPerSecond > 0; i++) {
        int node = gt_fbx_find_node(converter, source->mChannels[i]->mNodeName.data);
        for (int property = 0; property < GT_PROPERTIES && node != GAIT_NONE; property++)
            GT_TRY(add_track(&t, source->mChannels[i], node, property, error));
    }
    if (source->mNumMorphMeshChannels > 0)
        GT_TRY(gt_scene_notify(converter->scene, error,
                               "The blend shape keys of take \"%s\" are left out; export the file "
                               "as glTF to keep them.",
                               source->mName.data));
    if (t.animation.track_count == 0) return GAIT_OK;
    return gt_scene_adopt(converter->scene, &t.animation, NULL, error);
}

gait_status gt_fbx_add_takes(gt_converter *converter, gait_error *error) {
    for (unsigned i = 0; i < converter->source->mNumAnimations; i++)
        GT_TRY(add_take(converter, converter->source->mAnimations[i], error));
    return GAIT_OK;
}
