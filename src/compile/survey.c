/* How far each channel ranges, how much that matters, and so how it is to be kept. */
#include "compile/keying.h"

/* Error is measured this far from each joint too, in character heights: about a limb's radius. */
static const double FLESH = 0.03;

/* Changes that move nothing by more than this share of the tolerance are not kept. */
static const double NEGLIGIBLE = 1.0 / 32;

/* A range so wide that one step of 16 bits takes this share of the tolerance needs floats. */
static const double COARSE = 1.0 / 8;

/* A cubic span may overshoot its keys, so it is looked at in this many places. */
enum { CUBIC_LOOKS = 16 };

static void include(gt_channel *channel, gt_value value) {
    for (int i = 0; i < 3; i++) {
        channel->low.v[i] = gt_min(channel->low.v[i], value.v[i]);
        channel->high.v[i] = gt_max(channel->high.v[i], value.v[i]);
    }
    channel->spread = gt_max(channel->spread, gt_channel_distance(channel, channel->first, value));
}

static void find_range(gt_channel *channel) {
    const gt_track *track = channel->track;
    channel->low = channel->high = channel->first;
    for (int key = 0; track && key < track->count; key++) {
        include(channel, gt_channel_key(channel, key));
        if (track->interpolation != GAIT_INTERPOLATION_CUBIC || key == 0) continue;
        for (int look = 1; look < CUBIC_LOOKS; look++) {
            double time =
                gt_lerp(track->times[key - 1], track->times[key], (double)look / CUBIC_LOOKS);
            include(channel, gt_channel_value(channel, time));
        }
    }
    if (channel->spread == 0) channel->track = NULL;
}

/* The largest size that each component of a vector reaches. */
static gt_vec farthest(const gt_channel *channel) {
    gt_value low = gt_channel_local(channel, channel->low),
             far = gt_channel_local(channel, channel->high);
    for (int i = 0; i < 3; i++)
        far.v[i] = gt_max(fabs(low.v[i]), fabs(far.v[i]));
    return gt_value_vec(far);
}

static double largest_scale(const gt_keying *keying, int rank) {
    gt_vec scale = farthest(gt_channel_at(keying, rank, GAIT_PROPERTY_SCALE));
    return gt_max(scale.x, gt_max(scale.y, scale.z));
}

/* Going down, a translation's lever is the scale above it. */
static void find_scales(gt_keying *keying) {
    const gait_skeleton *skeleton = keying->clip->skeleton;
    for (int rank = 0; rank < skeleton->joint_count; rank++) {
        int parent = gt_parent_rank(skeleton, rank);
        double above = parent == GAIT_NONE
                           ? 1
                           : gt_channel_at(keying, parent, GAIT_PROPERTY_TRANSLATION)->lever *
                                 largest_scale(keying, parent);
        double own = above * largest_scale(keying, rank);
        gt_channel_at(keying, rank, GAIT_PROPERTY_TRANSLATION)->lever = above;
        keying->flesh[rank] = own > 0 ? FLESH * skeleton->height / own : 0;
    }
}

/* Going up, `reach` is the longest chain from each joint to flesh, in the joint's own space. */
static void find_levers(gt_keying *keying, double *reach) {
    const gait_skeleton *skeleton = keying->clip->skeleton;
    for (int rank = skeleton->joint_count - 1; rank >= 0; rank--) {
        const gt_channel *translation = gt_channel_at(keying, rank, GAIT_PROPERTY_TRANSLATION);
        double own = gt_max(reach[rank], keying->flesh[rank]),
               scaled = own * largest_scale(keying, rank);
        gt_channel_at(keying, rank, GAIT_PROPERTY_SCALE)->lever = translation->lever * own;
        gt_channel_at(keying, rank, GAIT_PROPERTY_ROTATION)->lever = translation->lever * scaled;
        int parent = gt_parent_rank(skeleton, rank);
        if (parent != GAIT_NONE)
            reach[parent] = gt_max(reach[parent], gt_vec_length(farthest(translation)) + scaled);
    }
}

static bool jumps(const gt_channel *channel, double negligible) {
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

static gt_value neutral_of(const gt_keying *keying, int index) {
    const gait_skeleton *skeleton = keying->clip->skeleton;
    if (index % GT_PROPERTIES != GAIT_PROPERTY_ROTATION) return (gt_value){{0}};
    if (keying->clip->additive) return gt_quat_value(GT_QUAT_IDENTITY);
    return gt_transform_value(&skeleton->joints[skeleton->links[index / GT_PROPERTIES].joint].rest,
                              GAIT_PROPERTY_ROTATION);
}

static gt_form form_of(const gt_keying *keying, int index) {
    const gt_channel *channel = &keying->channels[index];
    double negligible = NEGLIGIBLE * keying->tolerance, swing = channel->spread * channel->lever;
    double offset = gt_channel_distance(channel, channel->first, neutral_of(keying, index));
    if (swing + offset * channel->lever <= negligible) return GT_NEUTRAL;
    if (!channel->track || swing <= negligible) return GT_CONSTANT;
    bool coarse = channel->property != GAIT_PROPERTY_ROTATION &&
                  swing / GT_KEY_ONE > COARSE * keying->tolerance;
    return coarse || jumps(channel, negligible) ? GT_LOOSE : GT_ON_GRID;
}

void gt_keying_choose_forms(gt_keying *keying) {
    for (int i = 0; i < keying->channel_count; i++)
        keying->channels[i].form = form_of(keying, i);
}

gait_status gt_keying_survey(gt_keying *keying, gait_error *error) {
    int count = keying->clip->skeleton->joint_count;
    keying->flesh = GT_ARENA_NEW(keying->scratch, double, count);
    double *reach = GT_ARENA_NEW(keying->scratch, double, count);
    if (!keying->flesh || !reach) return GT_NO_MEMORY(error);
    for (int i = 0; i < keying->channel_count; i++)
        find_range(&keying->channels[i]);
    find_scales(keying);
    find_levers(keying, reach);
    gt_keying_choose_forms(keying);
    return GAIT_OK;
}
