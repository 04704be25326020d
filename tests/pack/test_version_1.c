/* Files of version 1 must play for good. Never write the fixture again. */
#include "support/command.h"
#include "support/played.h"
#include "support/world.h"

static gait_pack *load(void) {
    size_t size;
    const char *bytes = file_bytes(SOURCE_DIR "/tests/pack/data/hero-version-1.gait", &size);
    gait_pack *pack;
    assert_ok(gait_pack_load(bytes, size, NULL, &pack, &failure));
    return pack;
}

static int joint(const gait_pack *pack, const char *name) {
    int found;
    assert_ok(gait_skeleton_find_joint(gait_pack_skeleton(pack), name, &found, &failure));
    return found;
}

TEST(the_walk_keeps_its_toe_planted) {
    gait_pack *pack = load();
    const gait_clip *walk;
    assert_ok(gait_pack_find_clip(pack, "walk", &walk, &failure));
    assert_near(gait_skeleton_height(gait_pack_skeleton(pack)), 1.8, 0.02);
    assert_true(gait_clip_loops(walk) && gait_clip_footfall_count(walk) >= 2);
    assert_delta(gait_motion_delta(gait_clip_motion(walk), 0.25, 2.25), 0, 2.8, 0);
    gait_pose *pose = pose_of(pack);
    gait_dvec3 toes[2];
    for (int i = 0; i < 2; i++) {
        double time = 0.2 + 0.2 * i;
        assert_ok(gait_pose_sample(pose, walk, time, &failure));
        toes[i] =
            posed_place(pose, joint(pack, "LeftToe"), gait_motion_at(gait_clip_motion(walk), time));
    }
    assert_near(world_gap(toes[0], toes[1]), 0, 0.001);
    assert_near(toes[0].y, 0, 0.05);
    gait_pose_destroy(pose);
    gait_pack_destroy(pack);
}

TEST(the_additive_clip_steps_at_its_marker) {
    gait_pack *pack = load();
    const gait_clip *swell;
    double time;
    assert_ok(gait_pack_find_clip(pack, "swell", &swell, &failure));
    assert_true(gait_clip_additive(swell));
    assert_string_equal(gait_clip_marker(swell, 0, &time), "pop");
    gait_pose *pose = pose_of(pack);
    for (int after = 0; after < 2; after++) {
        assert_ok(gait_pose_sample(pose, swell, after ? time : time - 1e-6, &failure));
        assert_near(gait_pose_joint(pose, joint(pack, "Head")).scale.x, 1 + after, 0);
    }
    gait_pose_destroy(pose);
    gait_pack_destroy(pack);
}

RUN(CASE(the_walk_keeps_its_toe_planted), CASE(the_additive_clip_steps_at_its_marker))
