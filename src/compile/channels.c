/* Channels: one for each property of each joint. This file reads the source tracks as the values
 * that a clip's keys store. It then finds each channel's range and its effect on joint positions,
 * and from those the cheapest way to store it. */
#include "compile/keying.h"
#include "pose/pose.h"

gt_key_value gt_transform_value(const gait_transform *transform, int property) {
    if (property == GAIT_PROPERTY_ROTATION)
        return gt_quat_value(gt_quat_unit(gt_quat_from(transform->rotation)));
    return gt_vec_value(
        gt_vec_from(property == GAIT_PROPERTY_SCALE ? transform->scale : transform->translation));
}

/* Converts a source value to the form that keys store. */
static gt_key_value to_stored_value(const gt_key_channel *channel, gt_key_value source) {
    if (channel->property == GAIT_PROPERTY_ROTATION) {
        gt_quat rotated = gt_quat_mul(channel->pre_rotation, gt_quat_unit(gt_value_quat(source)));
        return gt_quat_value(gt_quat_mul(gt_quat_inverse(gt_value_quat(channel->base)), rotated));
    }
    gt_vec rotated = gt_quat_apply(channel->pre_rotation, gt_value_vec(source));
    return gt_vec_value(gt_vec_sub(rotated, gt_value_vec(channel->base)));
}

gt_key_value gt_channel_key(const gt_key_channel *channel, int key) {
    gt_key_value source = {{0}};
    for (int i = 0; i < channel->track->width; i++)
        source.v[i] = gt_track_value(channel->track, key)[i];
    return to_stored_value(channel, source);
}

gt_key_value gt_channel_value(gt_key_channel *channel, double time) {
    if (!channel->track) return channel->first;
    gt_key_value source = {{0}};
    gt_track_sample(channel->track, time, &channel->cursor, source.v);
    return to_stored_value(channel, source);
}

gt_key_value gt_channel_local(const gt_key_channel *channel, gt_key_value value) {
    if (channel->property == GAIT_PROPERTY_ROTATION)
        return gt_quat_value(gt_quat_mul(gt_value_quat(channel->base), gt_value_quat(value)));
    return gt_vec_value(gt_vec_add(gt_value_vec(channel->base), gt_value_vec(value)));
}

double gt_channel_distance(const gt_key_channel *channel, gt_key_value a, gt_key_value b) {
    if (channel->property != GAIT_PROPERTY_ROTATION)
        return gt_vec_distance(gt_value_vec(a), gt_value_vec(b));
    gt_quat between = gt_quat_mul(gt_quat_inverse(gt_value_quat(a)), gt_value_quat(b));
    return 2 * gt_vec_length((gt_vec){between.x, between.y, between.z});
}

/* Initialises a channel from the rest pose. Until its base is set, it returns the joint's local
 * values. */
static void init_channel(gt_key_channel *channel, const gt_keying_input *source, int joint,
                         int property) {
    const gt_scene_node *node = &source->scene->nodes[joint];
    bool rotates = node->parent == GAIT_NONE && property != GAIT_PROPERTY_SCALE;
    *channel = (gt_key_channel){.property = property,
                                .pre_rotation = rotates ? source->ground : GT_QUAT_IDENTITY};
    if (property == GAIT_PROPERTY_ROTATION) channel->base = gt_quat_value(GT_QUAT_IDENTITY);
    channel->first = to_stored_value(channel, gt_transform_value(&node->rest, property));
}

/* Returns the value that keys are stored relative to: the reference pose for an additive clip, and
 * otherwise the rest pose, or identity for a rotation. */
static gt_key_value channel_base(gt_key_channel *channel, const gait_clip *clip,
                                 const gt_keying_input *source, int joint) {
    if (!clip->additive && channel->property == GAIT_PROPERTY_ROTATION) return channel->base;
    if (clip->additive && !source->reference_pose)
        return gt_channel_value(channel, gt_clamp(source->reference_time, clip->from, clip->to));
    gait_transform base = clip->additive ? gt_pose_get(source->reference_pose, joint)
                                         : clip->skeleton->joints[joint].rest;
    return gt_transform_value(&base, channel->property);
}

static void set_channel_base(gt_key_channel *channel, const gait_clip *clip,
                             const gt_keying_input *source, int joint) {
    gt_key_value first = gt_channel_value(channel, clip->from);
    channel->base = channel_base(channel, clip, source, joint);
    gt_key_channel unrotated = *channel;
    unrotated.pre_rotation = GT_QUAT_IDENTITY;
    channel->first = to_stored_value(&unrotated, first);
}

gait_status gt_channels_make(gt_keying *keying, const gt_keying_input *source, gait_error *error) {
    const gait_skeleton *skeleton = keying->clip->skeleton;
    keying->channel_count = skeleton->joint_count * GT_PROPERTIES;
    /* Unused SIMD lanes after the last joint get neutral channels. */
    keying->channels = GT_ARENA_NEW(keying->scratch, gt_key_channel,
                                    skeleton->group_count * GT_LANES * GT_PROPERTIES);
    if (!keying->channels) return GT_NO_MEMORY(error);
    for (int rank = skeleton->joint_count; rank < skeleton->group_count * GT_LANES; rank++)
        gt_channel_at(keying, rank, GAIT_PROPERTY_ROTATION)->first =
            gt_quat_value(GT_QUAT_IDENTITY);
    for (int i = 0; i < keying->channel_count; i++)
        init_channel(&keying->channels[i], source, skeleton->links[i / GT_PROPERTIES].joint,
                     i % GT_PROPERTIES);
    for (int i = 0; i < source->animation->track_count; i++) {
        const gt_track *track = &source->animation->tracks[i];
        if (track->property < GT_PROPERTIES)
            gt_channel_at(keying, skeleton->joints[track->node].rank, track->property)->track =
                track;
    }
    for (int i = 0; i < keying->channel_count; i++)
        set_channel_base(&keying->channels[i], keying->clip, source,
                         skeleton->links[i / GT_PROPERTIES].joint);
    return GAIT_OK;
}

/* Ranges, levers and forms. */

/* Error is measured at this distance from each joint, in character heights: about a limb's
 * radius. */
static const double SKIN_RADIUS = 0.03;

/* Changes that move no joint by more than this fraction of the tolerance are dropped. */
static const double NEGLIGIBLE_FRACTION = 1.0 / 32;

/* A channel needs floats if one 16-bit step would exceed this fraction of the tolerance. */
static const double MAX_QUANTUM_FRACTION = 1.0 / 8;

/* A cubic span may overshoot its keys, so it is sampled this many times. */
enum { CUBIC_SAMPLES = 16 };

static void extend_channel_range(gt_key_channel *channel, gt_key_value value) {
    for (int i = 0; i < 3; i++) {
        channel->low.v[i] = gt_min(channel->low.v[i], value.v[i]);
        channel->high.v[i] = gt_max(channel->high.v[i], value.v[i]);
    }
    channel->spread = gt_max(channel->spread, gt_channel_distance(channel, channel->first, value));
}

static void find_channel_range(gt_key_channel *channel) {
    const gt_track *track = channel->track;
    channel->low = channel->first;
    channel->high = channel->first;
    for (int key = 0; track && key < track->count; key++) {
        extend_channel_range(channel, gt_channel_key(channel, key));
        if (track->interpolation != GAIT_INTERPOLATION_CUBIC || key == 0) continue;
        for (int sample = 1; sample < CUBIC_SAMPLES; sample++) {
            double time =
                gt_lerp(track->times[key - 1], track->times[key], (double)sample / CUBIC_SAMPLES);
            extend_channel_range(channel, gt_channel_value(channel, time));
        }
    }
    if (channel->spread == 0) channel->track = NULL;
}

/* Returns the largest magnitude that each component of a vector channel reaches. */
static gt_vec largest_components(const gt_key_channel *channel) {
    gt_key_value low = gt_channel_local(channel, channel->low);
    gt_key_value largest = gt_channel_local(channel, channel->high);
    for (int i = 0; i < 3; i++)
        largest.v[i] = gt_max(fabs(low.v[i]), fabs(largest.v[i]));
    return gt_value_vec(largest);
}

static double largest_joint_scale(const gt_keying *keying, int rank) {
    gt_vec scale = largest_components(gt_channel_at(keying, rank, GAIT_PROPERTY_SCALE));
    return gt_max(scale.x, gt_max(scale.y, scale.z));
}

/* From parents to children: a translation's lever is the accumulated scale above its joint. */
static void find_translation_levers(gt_keying *keying) {
    const gait_skeleton *skeleton = keying->clip->skeleton;
    for (int rank = 0; rank < skeleton->joint_count; rank++) {
        int parent = gt_parent_rank(skeleton, rank);
        double above = parent == GAIT_NONE
                           ? 1
                           : gt_channel_at(keying, parent, GAIT_PROPERTY_TRANSLATION)->lever *
                                 largest_joint_scale(keying, parent);
        double own = above * largest_joint_scale(keying, rank);
        gt_channel_at(keying, rank, GAIT_PROPERTY_TRANSLATION)->lever = above;
        keying->skin_radius[rank] = own > 0 ? SKIN_RADIUS * skeleton->height / own : 0;
    }
}

/* From children to parents: sets the rotation and scale levers. `reach` is the longest chain from
 * each joint to the skin, in the joint's local units. */
static void find_rotation_levers(gt_keying *keying, double *reach) {
    const gait_skeleton *skeleton = keying->clip->skeleton;
    for (int rank = skeleton->joint_count - 1; rank >= 0; rank--) {
        const gt_key_channel *translation = gt_channel_at(keying, rank, GAIT_PROPERTY_TRANSLATION);
        double own = gt_max(reach[rank], keying->skin_radius[rank]);
        double scaled = own * largest_joint_scale(keying, rank);
        gt_channel_at(keying, rank, GAIT_PROPERTY_SCALE)->lever = translation->lever * own;
        gt_channel_at(keying, rank, GAIT_PROPERTY_ROTATION)->lever = translation->lever * scaled;
        int parent = gt_parent_rank(skeleton, rank);
        if (parent != GAIT_NONE)
            reach[parent] =
                gt_max(reach[parent], gt_vec_length(largest_components(translation)) + scaled);
    }
}

static bool has_discontinuity(const gt_key_channel *channel, double negligible) {
    const gt_track *track = channel->track;
    if (track->interpolation == GAIT_INTERPOLATION_STEP) return true;
    for (int key = 1; key < track->count; key++)
        if (track->times[key] == track->times[key - 1] &&
            gt_channel_distance(channel, gt_channel_key(channel, key - 1),
                                gt_channel_key(channel, key)) *
                    channel->lever >
                negligible)
            return true;
    return false;
}

static gt_key_value neutral_value(const gt_keying *keying, int index) {
    const gait_skeleton *skeleton = keying->clip->skeleton;
    if (index % GT_PROPERTIES != GAIT_PROPERTY_ROTATION) return (gt_key_value){{0}};
    if (keying->clip->additive) return gt_quat_value(GT_QUAT_IDENTITY);
    return gt_transform_value(&skeleton->joints[skeleton->links[index / GT_PROPERTIES].joint].rest,
                              GAIT_PROPERTY_ROTATION);
}

static gt_key_form cheapest_form(const gt_keying *keying, int index) {
    const gt_key_channel *channel = &keying->channels[index];
    double negligible = NEGLIGIBLE_FRACTION * keying->tolerance;
    double swing = channel->spread * channel->lever;
    double offset = gt_channel_distance(channel, channel->first, neutral_value(keying, index));
    if (swing + offset * channel->lever <= negligible) return GT_FORM_NEUTRAL;
    if (!channel->track || swing <= negligible) return GT_FORM_CONSTANT;
    bool coarse = channel->property != GAIT_PROPERTY_ROTATION &&
                  swing / GT_KEY_ONE > MAX_QUANTUM_FRACTION * keying->tolerance;
    return coarse || has_discontinuity(channel, negligible) ? GT_FORM_LOOSE : GT_FORM_GRID;
}

void gt_keying_choose_forms(gt_keying *keying) {
    for (int i = 0; i < keying->channel_count; i++)
        keying->channels[i].form = cheapest_form(keying, i);
}

gait_status gt_keying_measure_channels(gt_keying *keying, gait_error *error) {
    int count = keying->clip->skeleton->joint_count;
    keying->skin_radius = GT_ARENA_NEW(keying->scratch, double, count);
    double *reach = GT_ARENA_NEW(keying->scratch, double, count);
    if (!keying->skin_radius || !reach) return GT_NO_MEMORY(error);
    for (int i = 0; i < keying->channel_count; i++)
        find_channel_range(&keying->channels[i]);
    find_translation_levers(keying);
    find_rotation_levers(keying, reach);
    gt_keying_choose_forms(keying);
    return GAIT_OK;
}
