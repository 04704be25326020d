/* The source's tracks, read as the values that keys hold. */
#include "compile/keying.h"
#include "pose/pose.h"

gt_value gt_transform_value(const gait_transform *transform, int property) {
    if (property == GAIT_PROPERTY_ROTATION)
        return gt_quat_value(gt_quat_unit(gt_quat_from(transform->rotation)));
    return gt_vec_value(
        gt_vec_from(property == GAIT_PROPERTY_SCALE ? transform->scale : transform->translation));
}

static gt_value convert(const gt_channel *channel, gt_value source) {
    if (channel->property == GAIT_PROPERTY_ROTATION) {
        gt_quat turned = gt_quat_mul(channel->turn, gt_quat_unit(gt_value_quat(source)));
        return gt_quat_value(gt_quat_mul(gt_quat_inverse(gt_value_quat(channel->base)), turned));
    }
    gt_vec turned = gt_quat_apply(channel->turn, gt_value_vec(source));
    return gt_vec_value(gt_vec_sub(turned, gt_value_vec(channel->base)));
}

gt_value gt_channel_key(const gt_channel *channel, int key) {
    gt_value source = {{0}};
    for (int i = 0; i < channel->track->width; i++)
        source.v[i] = gt_track_value(channel->track, key)[i];
    return convert(channel, source);
}

gt_value gt_channel_value(gt_channel *channel, double time) {
    if (!channel->track) return channel->first;
    gt_value source = {{0}};
    gt_track_sample(channel->track, time, &channel->cursor, source.v);
    return convert(channel, source);
}

gt_value gt_channel_local(const gt_channel *channel, gt_value value) {
    if (channel->property == GAIT_PROPERTY_ROTATION)
        return gt_quat_value(gt_quat_mul(gt_value_quat(channel->base), gt_value_quat(value)));
    return gt_vec_value(gt_vec_add(gt_value_vec(channel->base), gt_value_vec(value)));
}

double gt_channel_distance(const gt_channel *channel, gt_value a, gt_value b) {
    if (channel->property != GAIT_PROPERTY_ROTATION)
        return gt_vec_distance(gt_value_vec(a), gt_value_vec(b));
    gt_quat between = gt_quat_mul(gt_quat_inverse(gt_value_quat(a)), gt_value_quat(b));
    return 2 * gt_vec_length((gt_vec){between.x, between.y, between.z});
}

/* Until it has a base, a channel gives the joint's own values. */
static void start(gt_channel *channel, const gt_source *source, int joint, int property) {
    const gt_scene_node *node = &source->scene->nodes[joint];
    bool turns = node->parent == GAIT_NONE && property != GAIT_PROPERTY_SCALE;
    *channel =
        (gt_channel){.property = property, .turn = turns ? source->ground : GT_QUAT_IDENTITY};
    if (property == GAIT_PROPERTY_ROTATION) channel->base = gt_quat_value(GT_QUAT_IDENTITY);
    channel->first = convert(channel, gt_transform_value(&node->rest, property));
}

static gt_value base_of(gt_channel *channel, const gait_clip *clip, const gt_source *source,
                        int joint) {
    if (!clip->additive && channel->property == GAIT_PROPERTY_ROTATION) return channel->base;
    if (clip->additive && !source->reference_pose)
        return gt_channel_value(channel, gt_clamp(source->reference_time, clip->from, clip->to));
    gait_transform base = clip->additive ? gt_pose_get(source->reference_pose, joint)
                                         : clip->skeleton->joints[joint].rest;
    return gt_transform_value(&base, channel->property);
}

static void set_base(gt_channel *channel, const gait_clip *clip, const gt_source *source,
                     int joint) {
    gt_value first = gt_channel_value(channel, clip->from);
    channel->base = base_of(channel, clip, source, joint);
    gt_channel unturned = *channel;
    unturned.turn = GT_QUAT_IDENTITY;
    channel->first = convert(&unturned, first);
}

gait_status gt_channels_make(gt_keying *keying, const gt_source *source, gait_error *error) {
    const gait_skeleton *skeleton = keying->clip->skeleton;
    keying->channel_count = skeleton->joint_count * GT_PROPERTIES;
    /* Lanes past the last joint get channels too, which are neutral. */
    keying->channels =
        GT_ARENA_NEW(keying->scratch, gt_channel, skeleton->group_count * GT_LANES * GT_PROPERTIES);
    if (!keying->channels) return GT_NO_MEMORY(error);
    for (int rank = skeleton->joint_count; rank < skeleton->group_count * GT_LANES; rank++)
        gt_channel_at(keying, rank, GAIT_PROPERTY_ROTATION)->first =
            gt_quat_value(GT_QUAT_IDENTITY);
    for (int i = 0; i < keying->channel_count; i++)
        start(&keying->channels[i], source, skeleton->links[i / GT_PROPERTIES].joint,
              i % GT_PROPERTIES);
    for (int i = 0; i < source->animation->track_count; i++) {
        const gt_track *track = &source->animation->tracks[i];
        if (track->property < GT_PROPERTIES)
            gt_channel_at(keying, skeleton->joints[track->node].rank, track->property)->track =
                track;
    }
    for (int i = 0; i < keying->channel_count; i++)
        set_base(&keying->channels[i], keying->clip, source,
                 skeleton->links[i / GT_PROPERTIES].joint);
    return GAIT_OK;
}
