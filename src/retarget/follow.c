#include "retarget/follow.h"

#include "scene/animation.h"

gt_quat gt_world_rotation(const gt_poser *poser, int node) {
    return gt_quat_mul(gt_affine_rotation(gt_poser_parent_world(poser, node)),
                       poser->nodes[node].local.rotation);
}

/* Returns the track with the most keys among the leader's own and those that move its ancestors. */
static const gt_track *densest_track(const gt_following *following, int property) {
    const gt_poser *source = following->source;
    const gt_track *densest = source->nodes[following->leader].tracks[property];
    for (int node = source->scene->nodes[following->leader].parent; node != GAIT_NONE;
         node = source->scene->nodes[node].parent)
        for (int other = 0; other < GT_PROPERTIES; other++) {
            const gt_track *track = source->nodes[node].tracks[other];
            if (source->nodes[node].varies[other] && (!densest || track->count > densest->count))
                densest = track;
        }
    return densest;
}

static gait_status key_follower_property(const gt_following *following, int property,
                                         const gait_allocator *allocator, gt_animation *animation,
                                         gait_error *error) {
    const gt_poser *source = following->source;
    const gt_track *like = densest_track(following, property);
    int parent = source->scene->nodes[following->leader].parent;
    float ends[] = {(float)following->from, (float)following->to};
    gt_curve curve = {following->local_at, following->context, property};
    gt_fit fit = {.sample = gt_curve_sample,
                  .context = &curve,
                  .from = following->from,
                  .to = following->to,
                  .times = like ? like->times : ends,
                  .count = like ? like->count : 2,
                  .tolerance = GT_FIT_TOLERANCE *
                               (property == GAIT_PROPERTY_ROTATION ? 1 : following->height)};
    gt_track track = {.node = following->follower, .property = property, .origin = GAIT_NONE};
    if (like && (parent == GAIT_NONE || !source->nodes[parent].moves))
        track.interpolation = like->interpolation;
    GT_TRY(gt_track_fit(allocator, &fit, &track, error));
    if (property == GAIT_PROPERTY_ROTATION) gt_track_align_signs(&track);
    if (source->nodes[following->leader].tracks[property] ||
        !gt_track_is_at_rest(&track, following->rest, fit.tolerance))
        return gt_animation_put(allocator, animation, &track, error);
    gt_track_free(allocator, &track);
    return GAIT_OK;
}

gait_status gt_follow(const gt_following *following, const gait_allocator *allocator,
                      gt_animation *animation, gait_error *error) {
    GT_TRY(
        key_follower_property(following, GAIT_PROPERTY_TRANSLATION, allocator, animation, error));
    return key_follower_property(following, GAIT_PROPERTY_ROTATION, allocator, animation, error);
}
