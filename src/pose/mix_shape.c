/* Finds which fast paths a mix can take. See gt_mix_shape in mix.h. */
#include "pose/step.h"

static bool step_is_steady(const gt_step *step) {
    if (step->nested > 0 || step->weight_before != step->weight) return false;
    if (!(step->weight * step->root_weight > 0)) return true;
    return step->join == GAIT_JOIN_BLEND && step->clip && !gt_step_has_modes(step) &&
           (gt_step_course(step) || step->clip->motion.count == 0);
}

gt_mix_shape gt_mix_find_shape(const gait_mix *mix) {
    bool is_steady = !mix->keep_speed;
    bool is_plain = mix->count <= GT_MAX_SUMMED_CLIPS;
    bool has_loose_tracks = false;
    gt_extent moved = {0, 0};
    double total = 0;
    for (const gt_step *step = mix->steps, *end = step + mix->count; step < end; step++) {
        is_steady = is_steady && step_is_steady(step);
        is_plain = is_plain && step->join == GAIT_JOIN_BLEND && gt_step_is_plain_clip(step, false);
        if (!is_plain || !(step->weight > 0)) continue;
        total += step->weight;
        has_loose_tracks |= step->clip->keys.loose_count > 0;
        moved = gt_extent_join(moved, step->clip->keys.extent);
    }
    return (gt_mix_shape){.is_known = true,
                          .is_steady = is_steady,
                          .is_plain = is_plain && total <= 1 + GT_WEIGHT_SUM_TOLERANCE,
                          .has_loose_tracks = has_loose_tracks,
                          .neutral_weight =
                              total < 1 - GT_WEIGHT_SUM_TOLERANCE ? (float)(1 - total) : 0,
                          .moved = moved};
}
