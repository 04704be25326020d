#include "bake/lock_job.h"

#include <gait/bake.h>
#include <gait/pack.h>

static void put_node(gt_lock_job *job, int node) {
    gt_trs local = job->poser.nodes[node].local;
    if (job->scene->nodes[node].parent == GAIT_NONE) {
        local.translation = gt_quat_apply(job->ground, local.translation);
        local.rotation = gt_quat_mul(job->ground, local.rotation);
    }
    gait_transform floats = gt_trs_floats(&local);
    gt_pose_set(&job->pose, node, &floats);
}

void gt_lock_seek(gt_lock_job *job, double time) {
    gt_poser_seek(&job->poser, time);
    for (int node = 0; node < job->scene->node_count; node++)
        if (job->poser.nodes[node].selected) put_node(job, node);
}

gait_transform gt_lock_node(const gt_lock_job *job, int node) {
    gait_transform floats = gt_pose_get(&job->pose, node);
    if (job->scene->nodes[node].parent != GAIT_NONE) return floats;
    gt_trs local = gt_trs_from(&floats);
    local.translation = gt_quat_apply(gt_quat_inverse(job->ground), local.translation);
    local.rotation = gt_quat_mul(gt_quat_inverse(job->ground), local.rotation);
    return gt_trs_floats(&local);
}

gait_delta gt_lock_world(const gt_lock_job *job, double time) {
    const gait_motion *motion = &job->analysis->motion, *taken = &job->analysis->taken;
    gait_delta world = motion->count ? gait_motion_at(motion, time) : GT_DELTA_ZERO;
    return taken->count ? gait_delta_then(world, gt_delta_inverse(gait_motion_at(taken, time)))
                        : world;
}

/* From now on poses only the legs and what they hang from. */
static void select_legs(gt_lock_job *job) {
    int nodes[GAIT_MAX_LEGS * (GT_MAX_POINTS + 1)], count = 0;
    for (int i = 0; i < job->legs->count; i++) {
        const gt_leg *leg = &job->legs->legs[i];
        if (leg->path_count) nodes[count++] = leg->path[leg->path_count - 1];
        for (int point = 0; point < leg->point_count; point++)
            nodes[count++] = leg->points[point].joint;
    }
    gt_poser_select(&job->poser, nodes, count);
}

gait_status gt_lock_find_legs(gt_lock_job *job, const gait_legs_options *given, gait_error *error) {
    const gait_summary *summary = &job->analysis->summary;
    gait_legs_options options;
    GT_TRY(gt_legs_options_read(&job->skeleton, given, &options, error));
    gt_contacts contacts = gt_contacts_named(&options);
    gt_contacts_add(&contacts, &job->analysis->footfalls);
    if (!contacts.count || summary->to <= summary->from) return GAIT_OK;
    void *groups = gt_arena_copy(job->arena, job->skeleton.rest, 1, gt_pose_size(&job->skeleton));
    if (!groups) return GT_NO_MEMORY(error);
    job->pose = gt_pose_view(&job->skeleton, groups);
    GT_TRY(gt_poser_init(&job->poser, job->arena, job->scene, job->animation, NULL, error));
    gt_poses poses;
    GT_TRY(gt_poses_init(&poses, &job->skeleton, job->arena, error));
    for (int i = 0; i < poses.capacity; i++) {
        gt_lock_seek(job, gt_lerp(summary->from, summary->to, gt_poses_share(i)));
        gt_poses_add(&poses, &job->pose);
    }
    GT_TRY(gt_legs_find(&poses, contacts.items, contacts.count, &options, &job->scene->allocator,
                        &job->legs, error));
    select_legs(job);
    return GAIT_OK;
}

static gait_status run(gt_lock_job *job, const gait_legs_options *options, gait_error *error) {
    GT_TRY(gt_lock_find_legs(job, options, error));
    if (!job->legs) return GAIT_OK;
    GT_TRY(gt_lock_make_grid(job, error));
    GT_TRY(gt_lock_watch(job, error));
    gt_lock_find_stays(job);
    GT_TRY(gt_lock_choose_pivots(job, error));
    for (int leg = 0; leg < job->legs->count; leg++)
        GT_TRY(gt_lock_plan(job, leg, error));
    return gt_lock_write(job, error);
}

static gait_status lock_copy(const gait_scene *scene, const gait_analysis *analysis,
                             const gait_legs_options *options, gt_animation *copy,
                             gait_error *error) {
    gait_pack *pack;
    if (!scene->node_count) return GAIT_OK;
    GT_TRY(gait_pack_create(scene, NULL, &scene->allocator, &pack, error));
    gt_arena arena = gt_arena_make(&scene->allocator);
    gt_lock_job job = {scene,
                       analysis,
                       copy,
                       &arena,
                       *gait_pack_skeleton(pack),
                       .ground = gt_affine_rotation(&analysis->ground)};
    job.skeleton.height = analysis->height;
    gait_status status = run(&job, options, error);
    gait_legs_destroy(job.legs);
    gt_arena_free(&arena);
    gait_pack_destroy(pack);
    return status;
}

gait_status gait_bake_foot_locks(gait_scene *scene, const gait_analysis *analysis,
                                 const gait_legs_options *options, const char *name, int *locked,
                                 gait_error *error) {
    GT_TRY(gt_analysis_check(scene, analysis, error));
    gt_animation copy;
    GT_TRY(gt_analysis_copy(scene, analysis, &scene->allocator, name, " (locked)", &copy, error));
    gait_status status = lock_copy(scene, analysis, options, &copy, error);
    if (status == GAIT_OK) return gt_scene_adopt(scene, &copy, locked, error);
    gt_animation_free(&scene->allocator, &copy);
    return status;
}
