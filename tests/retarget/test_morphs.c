/* Morph weights and animated properties through a merge. */
#include "support/gltf.h"

#include <stdio.h>

/* In the walker's first clip, this makes the weight of its one morph target the clip's time. */
#define WEIGHT_IS_TIME "/animations/0/samplers/1/output", "0"

static void keep_as(const char *edited, const char *path) {
    remove(path);
    assert_int_equal(rename(edited, path), 0);
}

static void put_smiler(void) {
    keep_as(EDITED(WALKER, "/meshes/0/extras", "{\"targetNames\": [\"smile\"]}", WEIGHT_IS_TIME),
            "smiler.gltf");
}

/* Another mesh, whose second target is the smile, and whose first rests at 0.25. */
static void put_character(void) {
    keep_as(EDITED(WALKER, "/nodes/4/name", "\"Head.001\"", "/meshes/0/extras",
                   "{\"targetNames\": [\"frown\", \"Smile\"]}", "/meshes/0/weights", "[0.25, 0]",
                   "/meshes/0/primitives/0/targets", "[{\"POSITION\": 7}, {\"POSITION\": 7}]",
                   "/animations", ""),
            "character.gltf");
}

static double merged_curve(const char *name, double time) {
    gait_pack *pack;
    gait_pose *pose;
    int clip, curve;
    assert_ok(load("out.glb"));
    assert_ok(gait_scene_find_animation(loaded, "walk", &clip, &failure));
    assert_ok(gait_pack_build(loaded, NULL, NULL, &pack, &failure));
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
    assert_ok(gait_skeleton_find_curve(gait_pack_skeleton(pack), name, &curve, &failure));
    assert_ok(gait_pose_sample(pose, gait_pack_clip(pack, clip), time, &failure));
    double value = gait_pose_curve(pose, curve);
    gait_pose_destroy(pose);
    gait_pack_destroy(pack);
    return value;
}

#define MERGE(source)                                                                              \
    GAIT("bake", "character.gltf", source, "--merge", "--clip", "walk", "-o", "out.glb")

TEST(weights_go_to_the_target_of_the_same_name) {
    command_scratch();
    put_character();
    put_smiler();
    assert_exit(MERGE("smiler.gltf"), 0, "");
    assert_near(merged_curve("Head.001.Smile", 0.75), 0.75, 1e-6);
    assert_near(merged_curve("Head.001.frown", 0.75), 0.25, 0);
}

TEST(a_clip_of_the_face_alone_is_kept) {
    put_character();
    put_smiler();
    const char *face =
        EDITED("smiler.gltf", "/animations/0/channels",
               "[{\"sampler\": 1, \"target\": {\"node\": 4, \"path\": \"weights\"}}]");
    assert_exit(MERGE(face), 0, "");
    assert_near(merged_curve("Head.001.Smile", 0.5), 0.5, 1e-6);
}

TEST(a_target_that_the_character_lacks_is_named) {
    put_character();
    const char *winker =
        EDITED(WALKER, "/meshes/0/extras", "{\"targetNames\": [\"wink\"]}", WEIGHT_IS_TIME);
    assert_exit(MERGE(winker), 0, "lacks, such as \"Body.wink\"");
}

TEST(an_animated_property_becomes_a_named_curve) {
    put_character();
    const char *gripper =
        EDITED(WALKER, WEIGHT_IS_TIME, "/animations/0/channels/1/target",
               "{\"path\": \"pointer\", \"extensions\": {\"KHR_animation_pointer\":"
               " {\"pointer\": \"/nodes/1/extras/grip\"}}}");
    assert_exit(MERGE(gripper), 0, "");
    assert_near(merged_curve("Hips.grip", 0.25), 0.25, 1e-6);
}

RUN(CASE(weights_go_to_the_target_of_the_same_name), CASE(a_clip_of_the_face_alone_is_kept),
    CASE(a_target_that_the_character_lacks_is_named),
    CASE(an_animated_property_becomes_a_named_curve))
