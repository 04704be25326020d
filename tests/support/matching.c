#include "support/matching.h"

#include <stdlib.h>

gait_database *base;
gait_database_options next_base;
gait_database_clip_options next_use;
gait_feature next_feature;
gait_matching_options next_matching;

static gait_pack *sticks;

static void end(void) {
    gait_database_destroy(base);
    gait_pack_destroy(sticks);
}

void base_reset(void) {
    if (next_base.size == 0) assert_int_equal(atexit(end), 0);
    gait_database_options_init(&next_base, sizeof next_base);
    gait_database_clip_options_init(&next_use, sizeof next_use);
    gait_feature_init(&next_feature, sizeof next_feature);
    gait_matching_options_init(&next_matching, sizeof next_matching);
}

void base_begin(const gait_clip *like) {
    if (next_base.size == 0) base_reset();
    rig_begin(RIG_PLAIN);
    gait_database_destroy(base);
    assert_ok(gait_database_create(gait_clip_skeleton(like), &next_base, NULL, &base, &failure));
    base_reset();
}

void base_add(const gait_clip *clip) {
    assert_ok(gait_database_add_clip(base, clip, &next_use, &failure));
    gait_database_clip_options_init(&next_use, sizeof next_use);
}

void base_feature(gait_feature_kind kind, int joint) {
    next_feature.kind = kind;
    next_feature.joint = joint;
    assert_ok(gait_database_add_feature(base, &next_feature, &failure));
    gait_feature_init(&next_feature, sizeof next_feature);
}

void base_tag(const gait_clip *clip, gait_tag_kind kind, const char *name, double from, double to) {
    gait_tag tag;
    gait_tag_init(&tag, sizeof tag);
    tag.kind = kind;
    tag.name = name;
    tag.from = from;
    tag.to = to;
    assert_ok(gait_database_add_tag(base, clip, &tag, &failure));
}

gait_database_report base_finish(void) {
    gait_database_report report;
    gait_database_report_init(&report, sizeof report);
    assert_ok(gait_database_finish(base, &failure));
    gait_database_describe(base, &report);
    return report;
}

void base_of_hero(hero_clip first, hero_clip last) {
    base_begin(rig_hero(first));
    for (hero_clip clip = first; clip <= last; clip++)
        base_add(rig_hero(clip));
}

int base_pose(const gait_clip *clip, double time, bool mirrored) {
    int nearest = GAIT_NONE;
    double least = INFINITY;
    double at;
    bool image;
    for (int pose = 0; gait_database_pose(base, pose, NULL, NULL); pose++)
        if (gait_database_pose(base, pose, &at, &image) == clip && image == mirrored &&
            fabs(at - time) < least - 1e-9) {
            nearest = pose;
            least = fabs(at - time);
        }
    assert_int_not_equal(nearest, GAIT_NONE);
    return nearest;
}

const double *base_values(int pose, int feature) {
    static double values[256];
    assert_true(gait_database_values(base, pose, feature, values) > 0);
    return values;
}

void rig_matching(void) {
    rig_begin(RIG_PLAIN);
    assert_ok(gait_graph_add_matching(rig_graph, base, &next_matching, NULL, &failure));
    gait_matching_options_init(&next_matching, sizeof next_matching);
    rig_finish();
}

void rig_stick(int node, double x, double z) {
    gait_trajectory *trajectory = gait_character_trajectory(rig, node);
    assert_ok(gait_trajectory_set_stick(trajectory, (gait_dvec3){x, 0, z}, &failure));
}

gait_match rig_match(int node) {
    gait_match match;
    gait_match_init(&match, sizeof match);
    assert_ok(gait_character_match(rig, node, &match, &failure));
    return match;
}

const char *rig_playing(int node) {
    return gait_clip_name(gait_database_pose(base, rig_match(node).pose, NULL, NULL));
}

const gait_clip *stick_clip_of(stick_clip clip) {
    if (!sticks) {
        gait_scene *scene = stick_figure();
        add_path(scene, "idle", path_idle, 1);
        add_path(scene, "walk", path_walk, 1);
        add_path(scene, "arc", path_arc, 1);
        add_path(scene, "stop", path_stop, 1);
        for (int i = STICK_IDLE; i <= STICK_STOP; i++)
            assert_ok(gait_scene_set_looping(
                scene, i, i == STICK_STOP ? GAIT_LOOPING_NO : GAIT_LOOPING_YES, &failure));
        assert_ok(gait_scene_add_marker(scene, STICK_STOP, "stop", 0.5, &failure));
        assert_ok(gait_pack_build(scene, NULL, NULL, &sticks, &failure));
        gait_scene_destroy(scene);
    }
    return gait_pack_clip(sticks, clip);
}
