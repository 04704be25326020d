/* Finds which fast paths a mix can take. See gt_mix_shape in mix.h. */
#include "pose/step.h"

static void find_root_shape(const gait_mix *mix, gt_mix_shape *shape) {
    double total = 0;
    double heaviest = 0;
    double yaw_rate = GT_MAX_SUBSTEP_YAW / GT_MAX_ROOT_SUBSTEP;
    shape->is_steady = false;
    if (mix->keep_speed) return;
    for (const gt_step *step = mix->steps, *end = step + mix->count; step < end; step++) {
        double weight = step->weight * step->root_weight;
        if (step->nested > 0 || step->weight_before != step->weight) return;
        if (!(weight > 0)) continue;
        if (step->join != GAIT_JOIN_BLEND || !step->clip) return;
        if (total > 0 && gt_step_has_modes(step) != shape->follows_paths) return;
        shape->follows_paths = gt_step_has_modes(step);
        const gt_course *course = gt_step_course(step);
        if (course)
            yaw_rate = gt_max(yaw_rate, course->max_yaw_rate);
        else if (step->clip->motion.count > 0 || gt_step_has_modes(step))
            return;
        total += weight;
        heaviest = gt_max(heaviest, weight);
    }
    shape->is_steady = true;
    shape->root_weight = total;
    shape->has_full_weight = heaviest >= 1;
    shape->longest_substep = GT_MAX_SUBSTEP_YAW / yaw_rate;
}

static void find_pose_shape(const gait_mix *mix, gt_mix_shape *shape) {
    gt_extent moved = {0, 0};
    double total = 0;
    int loose = 0;
    shape->is_plain = false;
    if (mix->count > GT_MAX_SUMMED_CLIPS) return;
    for (const gt_step *step = mix->steps, *end = step + mix->count; step < end; step++) {
        if (step->join != GAIT_JOIN_BLEND || !gt_step_is_plain_clip(step, false)) return;
        if (!(step->weight > 0)) continue;
        total += step->weight;
        loose |= step->clip->keys.loose_count;
        moved = gt_extent_join(moved, step->clip->keys.extent);
    }
    shape->is_plain = total <= 1 + GT_WEIGHT_SUM_TOLERANCE;
    shape->has_loose_tracks = loose != 0;
    shape->neutral_weight = total < 1 - GT_WEIGHT_SUM_TOLERANCE ? (float)(1 - total) : 0;
    shape->moved = moved;
}

void gt_mix_find_shape(const gait_mix *mix, gt_mix_shape *shape) {
    shape->is_known = true;
    find_root_shape(mix, shape);
    find_pose_shape(mix, shape);
}
