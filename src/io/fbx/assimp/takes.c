/* The file's takes, as animations. */
#include "io/fbx/assimp/converter.h"

#include <string.h>

static bool holds_still(const gt_track *track) {
    for (int i = track->width; i < track->count * track->width; i++)
        if (track->values[i] != track->values[i - track->width]) return false;
    return true;
}

static void turn_keys(gt_track *track, gt_quat turn) {
    for (int key = 0; key < track->count && track->property != GAIT_PROPERTY_SCALE; key++) {
        const float *v = gt_track_value(track, key);
        gt_trs parts = {.rotation = GT_QUAT_IDENTITY};
        if (track->property == GAIT_PROPERTY_ROTATION)
            parts.rotation = gt_quat_mul(turn, (gt_quat){v[0], v[1], v[2], v[3]});
        else
            parts.translation = gt_quat_apply(turn, (gt_vec){v[0], v[1], v[2]});
        gt_fbx_set_key(track, key, &parts);
    }
}

static gait_status add_track(const gt_converter *converter, gt_animation *animation,
                             gt_track *track, gait_error *error) {
    if (track->count == 0) return GAIT_OK;
    if (converter->scene->nodes[track->node].parent == GAIT_NONE) turn_keys(track, converter->turn);
    if (track->count > 2 && holds_still(track)) {
        track->times[1] = track->times[track->count - 1];
        track->count = 2;
    }
    return gt_animation_append(NULL, animation, track, error);
}

/* `keyed` says of each node whether the take has its tracks already. */
static gait_status add_channel(gt_converter *converter, const struct aiAnimation *take,
                               const struct aiNodeAnim *channel, gt_animation *animation,
                               bool *keyed, gait_error *error) {
    struct aiString name = channel->mNodeName;
    char *link = strstr(name.data, GT_FBX_LINK_MARK);
    if (link) *link = '\0';
    int node = gt_fbx_find_node(converter, name.data);
    if (node == GAIT_NONE)
        return gt_scene_notify(converter->scene, error,
                               "Take \"%s\" moves \"%s\", which assimp finds no node for; those "
                               "keys are left out.",
                               take->mName.data, name.data);
    if (keyed[node]) return GAIT_OK;
    keyed[node] = true;
    gt_track tracks[GT_PROPERTIES];
    GT_TRY(link ? gt_fbx_read_chain(converter, take, node, tracks, error)
                : gt_fbx_read_channel(converter, take, channel, node, tracks, error));
    for (int property = 0; property < GT_PROPERTIES; property++)
        GT_TRY(add_track(converter, animation, &tracks[property], error));
    return GAIT_OK;
}

static gait_status add_take(gt_converter *converter, const struct aiAnimation *take,
                            gait_error *error) {
    gt_animation animation;
    bool *keyed = GT_ARENA_NEW(converter->arena, bool, converter->node_count);
    if (!keyed) return GT_NO_MEMORY(error);
    GT_TRY(gt_animation_init(NULL, &animation, take->mName.data, error));
    for (unsigned i = 0; i < take->mNumChannels; i++)
        GT_TRY(add_channel(converter, take, take->mChannels[i], &animation, keyed, error));
    if (take->mNumMorphMeshChannels > 0)
        GT_TRY(gt_scene_notify(converter->scene, error,
                               "The blend shape keys of take \"%s\" are left out; export the file "
                               "as glTF to keep them.",
                               take->mName.data));
    if (animation.track_count == 0) return GAIT_OK;
    return gt_scene_adopt(converter->scene, &animation, NULL, error);
}

gait_status gt_fbx_add_takes(gt_converter *converter, gait_error *error) {
    for (unsigned i = 0; i < converter->source->mNumAnimations; i++)
        GT_TRY(add_take(converter, converter->source->mAnimations[i], error));
    return GAIT_OK;
}
