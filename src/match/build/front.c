/* Sets the direction that a database's character faces, which src/rig finds from its clips. */
#include "match/build/plan.h"

#include "rig/facing.h"

/* A capture that starts at the origin is compiled facing as it was performed, so its take gets a
 * root that faces the way it walks. A loop is authored, and keeps its axes, as a strafe must. A
 * mirrored take shares the keys of its source. */
static void straighten_captures(gt_draft *draft, gt_facing_probe *probe, int front) {
    for (int i = 0; i < draft->takes.count; i++) {
        const gt_take *take = &draft->takes.items[i];
        if (take->loops || take->mirrored) continue;
        double yaw = gt_facing_of_capture(probe, draft->clips.items[take->clip], front);
        for (int key = 0; yaw != 0 && key < take->key_count; key++)
            draft->path_keys.items[take->first_key + key].yaw += yaw;
    }
}

gait_status gt_draft_facing(gt_draft *draft, gait_error *error) {
    const gait_mirror *mirror = draft->database.mirror;
    if (!mirror) {
        gait_mirror_options plain;
        gait_mirror_options_init(&plain, sizeof plain);
        gait_status status =
            gt_mirror_find(&draft->scratch, draft->database.skeleton, &plain, &mirror, NULL);
        if (status == GAIT_ERROR_MEMORY) return GT_NO_MEMORY(error);
    }
    gt_facing_probe probe;
    GT_TRY(gt_facing_probe_init(&probe, draft->database.skeleton, &draft->scratch, error));
    gt_vec side_normal = mirror ? mirror->normal : (gt_vec){0, 0, 0};
    int front = gt_facing_of_clips(&probe, draft->clips.items, draft->clips.count, side_normal);
    draft->sources.items[0].parts[0].front = front;
    straighten_captures(draft, &probe, front);
    return GAIT_OK;
}
