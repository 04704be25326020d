/* The part of rig.h that uses the demo character. */
#include "support/rig.h"

#include <stdlib.h>

static gait_scene *scene;
static gait_pack *pack;
static gait_pose *pose;

static void end(void) {
    gait_pose_destroy(pose);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

const gait_clip *rig_hero(hero_clip clip) {
    static const gait_clip *clips[HERO_CLIPS];
    if (!pack) {
        assert_int_equal(atexit(end), 0);
        assert_ok(hero_create(NULL, &scene, &failure));
        assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
        assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
    }
    if (!clips[clip])
        assert_ok(gait_pack_add_clip(pack, scene, clip, NULL, &clips[clip], &failure));
    return clips[clip];
}

const gait_pose *rig_pose(void) {
    assert_ok(gait_character_pose(rig, pose, &failure));
    return pose;
}

gait_dvec3 hero_joint(const gait_pose *of, int joint) {
    gait_matrix model[HERO_NODES];
    assert_ok(gait_pose_matrices(of, NULL, model, sizeof *model, &failure));
    return (gait_dvec3){model[joint].m[12], model[joint].m[13], model[joint].m[14]};
}

double hero_apart(const gait_pose *a, const gait_pose *b) {
    double farthest = 0;
    for (int joint = 0; joint < HERO_NODES; joint++) {
        gait_dvec3 p = hero_joint(a, joint);
        gait_dvec3 q = hero_joint(b, joint);
        double distance = hypot(hypot(p.x - q.x, p.y - q.y), p.z - q.z);
        if (!(distance <= farthest)) farthest = distance;
        if (isnan(distance)) break;
    }
    return farthest;
}
