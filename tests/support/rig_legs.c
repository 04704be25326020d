#include "support/rig_legs.h"

static gait_legs_options options;
static gait_legs *found;

gait_legs_options *next_legs(void) {
    if (!options.size) gait_legs_options_init(&options, sizeof options);
    return &options;
}

const gait_legs *rig_legs(void) {
    const gait_clip *clips[] = {rig_hero(HERO_WALK), rig_hero(HERO_RUN)};
    gait_legs_destroy(found);
    assert_ok(gait_legs_create(gait_clip_skeleton(clips[0]), clips, 2, next_legs(), NULL, &found,
                               &failure));
    options.size = 0;
    return found;
}

gait_locks *rig_finish_locked(const gait_legs *legs) {
    int node;
    assert_ok(gait_graph_add_foot_lock(rig_graph, legs, &node, &failure));
    rig_finish();
    return gait_character_locks(rig, node);
}

void rig_drive(double x, double y, double z) {
    gait_mover *mover = gait_character_mover(rig);
    assert_ok(gait_mover_set_mode(mover, GAIT_MODE_IGNORE, &failure));
    assert_ok(gait_mover_set_velocity(mover, (gait_dvec3){x, y, z}, &failure));
    rig_tick(0); /* announces the mode */
}

gait_dvec3 rig_joint(const gait_pose *pose, int joint) {
    gait_matrix actor = gait_mover_matrix(gait_character_mover(rig));
    gait_dvec3 at = gait_mover_place(gait_character_mover(rig)).position;
    gait_dvec3 p = hero_joint(pose, joint);
    const float *m = actor.m;
    return (gait_dvec3){at.x + m[0] * p.x + m[4] * p.y + m[8] * p.z,
                        at.y + m[1] * p.x + m[5] * p.y + m[9] * p.z,
                        at.z + m[2] * p.x + m[6] * p.y + m[10] * p.z};
}

double flat_gap(gait_dvec3 a, gait_dvec3 b) {
    return hypot(a.x - b.x, a.z - b.z);
}
