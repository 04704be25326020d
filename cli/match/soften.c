#include "match/soften.h"

#include "base/memory.h"

#include <math.h>

static int ring_size(const softener *soft) {
    return 2 * soft->reach + 1;
}

gait_status softener_start(softener *soft, const gait_skeleton *skeleton, gait_performer source,
                           double spread, gait_error *error) {
    *soft = (softener){.source = source, .spread = spread, .reach = (int)(3 * spread)};
    soft->poses = (gait_pose **)allocate((size_t)ring_size(soft), sizeof(gait_pose *));
    soft->actors = allocate((size_t)ring_size(soft), sizeof *soft->actors);
    gait_status status = gait_mix_create(ring_size(soft), NULL, &soft->mix, error);
    for (int i = 0; i < ring_size(soft) && status == GAIT_OK; i++)
        status = gait_pose_create(skeleton, NULL, &soft->poses[i], error);
    return status;
}

gait_status softener_perform(void *context, int frame, gait_pose *pose, gait_delta *actor,
                             gait_error *error) {
    softener *soft = context;
    gait_status status = GAIT_OK;
    for (; soft->performed <= frame + soft->reach && status == GAIT_OK; soft->performed++) {
        int slot = soft->performed % ring_size(soft);
        status = soft->source.perform(soft->source.context, soft->performed, soft->poses[slot],
                                      &soft->actors[slot], error);
    }
    gait_step step;
    gait_step_init(&step, sizeof step);
    gait_mix_clear(soft->mix);
    gait_delta middle = soft->actors[frame % ring_size(soft)], sum = {0, 0, 0, 0};
    double total = 0;
    int reach = frame < soft->reach ? frame : soft->reach;
    for (int i = -reach; i <= reach && status == GAIT_OK; i++) {
        gait_delta at = soft->actors[(frame + i) % ring_size(soft)];
        step.pose = soft->poses[(frame + i) % ring_size(soft)];
        /* A bell that reaches zero at three spreads. Its weights pass 1, so the mix normalises
         * them. */
        double bell = i == 0 ? 1 : fmax(1 - i * i / (9 * soft->spread * soft->spread), 0);
        total += step.weight = bell * bell * bell;
        sum.x += step.weight * at.x, sum.y += step.weight * at.y, sum.z += step.weight * at.z;
        sum.yaw += step.weight * remainder(at.yaw - middle.yaw, 2 * M_PI);
        status = gait_mix_add(soft->mix, &step, error);
    }
    if (status != GAIT_OK) return status;
    *actor =
        (gait_delta){sum.x / total, sum.y / total, sum.z / total, middle.yaw + sum.yaw / total};
    return gait_mix_pose(soft->mix, pose, error);
}

void softener_stop(softener *soft) {
    for (int i = 0; soft->poses && i < ring_size(soft); i++)
        gait_pose_destroy(soft->poses[i]);
    gait_mix_destroy(soft->mix);
}
