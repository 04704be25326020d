/* Animated user properties of an FBX file become named curves. */
#include "fbx_text.h"

#define USER(name, type, value) "P: \"" name "\", \"" type "\", \"\", \"A+U\"," value "\n"

static double named_curve_at(const char *name, double time) {
    gait_pack *pack;
    gait_pose *pose;
    int curve;
    assert_ok(gait_pack_build(loaded, NULL, NULL, &pack, &failure));
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
    assert_ok(gait_skeleton_find_curve(gait_pack_skeleton(pack), name, &curve, &failure));
    assert_ok(gait_pose_sample(pose, gait_pack_clip(pack, 0), time, &failure));
    double value = gait_pose_curve(pose, curve);
    gait_pose_destroy(pose);
    gait_pack_destroy(pack);
    return value;
}

TEST(properties_that_change_become_curves_even_if_no_node_moves) {
    fbx_text text = {.stop = 2,
                     .bones = {USER("grip", "Number", "0") USER("tint", "Color", "1,1,1")
                                   USER("locked", "Bool", "1") P("Visibility", "1")}};
    ADD_CURVE(&text, .property = "grip", .axis = "grip", .times = {0, 2}, .values = "0,8",
              .flags = LINEAR);
    ADD_CURVE(&text, .property = "tint", .axis = "Y", .times = {0, 1}, .values = "2,3",
              .flags = HOLD);
    ADD_CURVE(&text, .property = "locked", .times = {0, 1}, .values = "1,1", .flags = HOLD);
    ADD_CURVE(&text, .property = "Visibility", .times = {0, 1}, .values = "1,0", .flags = HOLD);
    assert_ok(load_fbx(&text));
    assert_int_equal(loaded->animations[0].curve_count, 2);
    assert_near(named_curve_at("A.grip", 1.5), 6, 1e-3);
    assert_near(named_curve_at("A.tint/1", 0.9), 2, 0);
    assert_near(named_curve_at("A.tint/1", 1), 3, 0);
}

RUN(CASE(properties_that_change_become_curves_even_if_no_node_moves))
