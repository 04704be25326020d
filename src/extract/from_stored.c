/* The motion of an animation that was extracted before. */
#include "extract/finding.h"

gait_status gt_stored_in_ground(const gt_subject *subject, const gait_delta *keys, gt_arena *arena,
                                gait_motion *motion, gait_error *error) {
    const gt_keys *stored = &subject->animation->stored->motion;
    gait_delta *turned = GT_ARENA_NEW(arena, gait_delta, stored->count);
    if (!turned) return GT_NO_MEMORY(error);
    for (int i = 0; i < stored->count; i++)
        turned[i] = gt_delta_make(gt_affine_vector(&subject->ground, gt_delta_offset(keys[i])),
                                  keys[i].yaw);
    *motion = gt_motion_view(stored->times, turned, stored->count);
    return GAIT_OK;
}

gait_status gt_find_stored(gt_finding *finding, const gait_motion *stored, gait_error *error) {
    const gt_stored_motion *details = finding->subject.animation->stored;
    gait_analysis *analysis = finding->analysis;
    GT_TRY(gt_finding_sample(finding, stored, &finding->added, error));
    finding->level_count = gt_imin(details->level_count, GT_MAX_LEVELS);
    for (int i = 0; i < finding->level_count; i++) {
        gait_motion level;
        GT_TRY(gt_stored_in_ground(&finding->subject, details->levels[i].keys, finding->scratch,
                                   &level, error));
        GT_TRY(gt_finding_sample(finding, &level, &finding->levels[i], error));
        finding->level_nodes[i] = details->levels[i].node;
    }
    for (int i = 0; i < finding->trunk.count; i++)
        if (finding->trunk.levels[i].node == details->root) finding->trunk.root = i;
    analysis->summary.source = details->source;
    analysis->summary.stored = true;
    gt_append(analysis->reason, sizeof analysis->reason,
              "it plays in place, with its motion stored beside it");
    return gt_find_seam(finding, error);
}
