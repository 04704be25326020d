/* Locks the feet of a recorded clip, and smooths it by a weighted average over neighbouring frames.
 */
#include "convert/drive/polish.h"

#include <gait/gait.h>

#include <math.h>

typedef struct pose_filter {
    const gt_polish *polish;
    const gait_clip *clip;
    gait_mix *mix;
    gait_pose **poses; /* One for each frame of the average. */
    double spread;     /* In frames. */
    int reach;
} pose_filter;

static gait_status filter_frame(void *context, int frame, gait_pose *pose, gait_delta *actor,
                                gait_error *error) {
    const pose_filter *filter = context;
    gait_status status = GAIT_OK;
    gait_delta sum = {0, 0, 0, 0};
    gait_step step;
    gait_step_init(&step, sizeof step);
    gait_mix_clear(filter->mix);
    int reach = (int)fmin(filter->reach, fmin(frame, filter->polish->steps - frame));
    double total = 0;
    for (int i = -reach; i <= reach && status == GAIT_OK; i++) {
        double time = filter->polish->seconds * (frame + i) / filter->polish->steps;
        gait_delta at = gait_motion_at(gait_clip_motion(filter->clip), time);
        /* A triweight kernel, which reaches zero at three spreads. Its weights add up to more than
         * 1, so the mix normalises them. */
        double bell = i == 0 ? 1 : fmax(1 - i * i / (9 * filter->spread * filter->spread), 0);
        double weight = bell * bell * bell;
        step.weight = weight;
        sum = (gait_delta){sum.x + weight * at.x, sum.y + weight * at.y, sum.z + weight * at.z,
                           sum.yaw + weight * at.yaw};
        total += weight;
        step.pose = filter->poses[reach + i];
        status = gait_pose_sample(filter->poses[reach + i], filter->clip, time, error);
        if (status == GAIT_OK) status = gait_mix_add(filter->mix, &step, error);
    }
    *actor = (gait_delta){sum.x / total, sum.y / total, sum.z / total, sum.yaw / total};
    return status == GAIT_OK ? gait_mix_pose(filter->mix, pose, error) : status;
}

static gait_status soften(gait_job *job, gt_document *document, int animation,
                          const gait_extract_options *extract, const gt_polish *polish,
                          gait_error *error) {
    const gait_skeleton *skeleton = gait_pack_skeleton(document->pack);
    pose_filter filter = {.polish = polish,
                          .spread = fmin(polish->softening / polish->seconds, 1) * polish->steps};
    filter.reach = (int)(3 * filter.spread);
    int count = 2 * filter.reach + 1;
    filter.poses = (gait_pose **)gt_job_allocate(job, (size_t)count, sizeof(gait_pose *));
    if (!filter.poses) return GT_NO_MEMORY(error);
    gait_build_options options;
    gait_build_options_init(&options, sizeof options);
    options.extract = extract;
    options.center = 0;
    gait_status status = gait_pack_add_clip(document->pack, document->scene, animation, &options,
                                            &filter.clip, error);
    if (status == GAIT_OK)
        status = gait_mix_create(count, &job->arena.allocator, &filter.mix, error);
    for (int i = 0; i < count && status == GAIT_OK; i++)
        status = gait_pose_create(skeleton, &job->arena.allocator, &filter.poses[i], error);
    if (status == GAIT_OK)
        status =
            gait_record(document->scene, skeleton, polish->name, polish->seconds, polish->steps + 1,
                        &(gait_performer){filter_frame, &filter}, NULL, error);
    for (int i = 0; i < count; i++)
        gait_pose_destroy(filter.poses[i]);
    gait_mix_destroy(filter.mix);
    return status;
}

gait_status gt_polish_last(gait_job *job, gt_document *document, const gt_polish *polish,
                           gait_error *error) {
    const gait_extract_options *first = &document->clips[0].options;
    gait_extract_options options;
    gait_extract_options_init(&options, sizeof options);
    options.up = first->up;
    options.character_node = first->character_node;
    options.contact_nodes = first->contact_nodes;
    options.contact_count = first->contact_count;
    options.source = GAIT_SOURCE_ROOT;
    int last = gait_scene_animation_count(document->scene) - 1;
    gait_status status = GAIT_OK;
    if (polish->locks) {
        gait_analysis *analysis = NULL;
        status =
            gait_analyze(document->scene, last, &options, &job->arena.allocator, &analysis, error);
        if (status == GAIT_OK)
            status =
                gait_bake_foot_locks(document->scene, analysis, NULL, polish->name, &last, error);
        gait_analysis_destroy(analysis);
    }
    return status == GAIT_OK && polish->softening > 0
               ? soften(job, document, last, &options, polish, error)
               : status;
}
