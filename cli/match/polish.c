#include "match/polish.h"

#include "base/memory.h"

#include <gait/gait.h>

#include <math.h>

typedef struct replay {
    const polish *how;
    const gait_clip *clip;
    gait_mix *mix;
    gait_pose **poses; /* one for each frame of the average */
    double spread;     /* in frames */
    int reach;
} replay;

static gait_status perform(void *context, int frame, gait_pose *pose, gait_delta *actor,
                           gait_error *error) {
    const replay *r = context;
    gait_status status = GAIT_OK;
    gait_delta sum = {0, 0, 0, 0};
    gait_step step;
    gait_step_init(&step, sizeof step);
    gait_mix_clear(r->mix);
    int reach = (int)fmin(r->reach, fmin(frame, r->how->steps - frame));
    double total = 0;
    for (int i = -reach; i <= reach && status == GAIT_OK; i++) {
        double time = r->how->seconds * (frame + i) / r->how->steps;
        gait_delta at = gait_motion_at(gait_clip_motion(r->clip), time);
        /* A bell that reaches zero at three spreads. Its weights pass 1, so the mix normalises
         * them. */
        double bell = i == 0 ? 1 : fmax(1 - i * i / (9 * r->spread * r->spread), 0);
        double weight = step.weight = bell * bell * bell;
        sum = (gait_delta){sum.x + weight * at.x, sum.y + weight * at.y, sum.z + weight * at.z,
                           sum.yaw + weight * at.yaw};
        total += weight;
        step.pose = r->poses[reach + i];
        status = gait_pose_sample(r->poses[reach + i], r->clip, time, error);
        if (status == GAIT_OK) status = gait_mix_add(r->mix, &step, error);
    }
    *actor = (gait_delta){sum.x / total, sum.y / total, sum.z / total, sum.yaw / total};
    return status == GAIT_OK ? gait_mix_pose(r->mix, pose, error) : status;
}

static gait_status soften(document *opened, int animation, const gait_extract_options *extract,
                          const polish *how, gait_error *error) {
    const gait_skeleton *skeleton = gait_pack_skeleton(opened->pack);
    replay r = {.how = how, .spread = fmin(how->softening / how->seconds, 1) * how->steps};
    r.reach = (int)(3 * r.spread);
    int count = 2 * r.reach + 1;
    r.poses = (gait_pose **)allocate((size_t)count, sizeof(gait_pose *));
    gait_build_options options;
    gait_build_options_init(&options, sizeof options);
    options.extract = extract, options.center = 0;
    gait_status status =
        gait_pack_add_clip(opened->pack, opened->scene, animation, &options, &r.clip, error);
    if (status == GAIT_OK) status = gait_mix_create(count, NULL, &r.mix, error);
    for (int i = 0; i < count && status == GAIT_OK; i++)
        status = gait_pose_create(skeleton, NULL, &r.poses[i], error);
    if (status == GAIT_OK)
        status = gait_record(opened->scene, skeleton, how->name, how->seconds, how->steps + 1,
                             &(gait_performer){perform, &r}, NULL, error);
    for (int i = 0; i < count; i++)
        gait_pose_destroy(r.poses[i]);
    gait_mix_destroy(r.mix);
    return status;
}

gait_status polish_last(document *opened, const polish *how, gait_error *error) {
    const gait_extract_options *first = &opened->clips[0].options;
    gait_extract_options options;
    gait_extract_options_init(&options, sizeof options);
    options.up = first->up, options.character_node = first->character_node;
    options.contact_nodes = first->contact_nodes, options.contact_count = first->contact_count;
    options.source = GAIT_SOURCE_ROOT;
    int last = gait_scene_animation_count(opened->scene) - 1;
    gait_status status = GAIT_OK;
    if (how->locks) {
        gait_analysis *analysis = NULL;
        status = gait_analyze(opened->scene, last, &options, NULL, &analysis, error);
        if (status == GAIT_OK)
            status = gait_bake_foot_locks(opened->scene, analysis, NULL, how->name, &last, error);
        gait_analysis_destroy(analysis);
    }
    return status == GAIT_OK && how->softening > 0 ? soften(opened, last, &options, how, error)
                                                   : status;
}
