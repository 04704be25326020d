/* `extract` and `bake` change the clips that are chosen, in the ways that are asked for. */
#include "support/gltf.h"

enum { ARC = 3 }; /* of put_cases */

TEST(flutter3d_converts_only_the_chosen_clip) {
    put_cases("cases.glb");
    OUTPUT_OF("extract", "cases.glb", "-o", "in-place.glb");
    OUTPUT_OF("extract", "in-place.glb", "--format", "flutter3d", "--clip", "walk", "-o", "f.gltf");
    assert_int_equal(count_of("flutter3dRootMotion", file_bytes("f.gltf", NULL)), 1);
    assert_near(tree_number(INSPECT("f.gltf"), "/3/cycleRotation"), PI / 2, 1e-4);

    /* Nor does work on another clip give the converted one an extra of gait's. */
    OUTPUT_OF("extract", "f.gltf", "--clip", "stop", "-o", "again.gltf");
    gt_tree_node *json = tree_parse(file_bytes("again.gltf", NULL));
    assert_true(tree_has(json, "/animations/1/extras/flutter3dRootMotion"));
    assert_false(tree_has(json, "/animations/1/extras/gaitRootMotion"));
}

TEST(a_sidecar_does_not_repeat_a_turn_that_stays_in_the_pose) {
    put_cases("cases.glb");
    OUTPUT_OF("extract", "cases.glb", "--format", "flutter3d", "--clip", "arc", "-o", "arc.glb",
              "--sidecar", "arc.json");
    gt_tree_node *clips = tree_at(tree_parse(file_bytes("arc.json", NULL)), "/clips");
    gt_tree_node *motion = tree_at(gt_tree_at(clips, ARC), "/gaitRootMotion");
    size_t last = (size_t)tree_count(motion, "/times") - 1;
    gt_tree_node *translations = tree_at(motion, "/translations");
    assert_near(tree_number(gt_tree_at(tree_at(motion, "/yaws"), (int)(last)), ""), 0, 0);
    assert_near(tree_number(gt_tree_at(translations, (int)(3 * last)), ""), 1, 1e-4);
    assert_near(tree_number(gt_tree_at(translations, (int)(3 * last + 2)), ""), 1, 1e-4);
}

TEST(every_kind_of_clip_takes_its_name) {
    static const char *const files[] = {"cases.glb", "in-place.glb"};
    static const char *const commands[] = {"extract", "bake"};
    static const char *const clips[][2] = {{"idle", "/0/name"}, {"walk", "/1/name"}};
    put_cases("cases.glb");
    OUTPUT_OF("extract", "cases.glb", "-o", "in-place.glb");
    for (int i = 0; i < 8; i++) {
        const char *const *chosen = clips[i % 2];
        OUTPUT_OF(commands[i / 2 % 2], files[i / 4], "--clip", chosen[0], "--name", "new", "-o",
                  "named.glb");
        assert_string_equal(tree_text(INSPECT("named.glb"), chosen[1]), "new");
    }
}

TEST(a_capture_is_not_replaced_by_a_copy_without_its_motion) {
    put_cases("cases.glb");
    OUTPUT_OF("bake", "cases.glb", "--clip", "walk", "-o", "walk.bvh");
    assert_exit(GAIT("extract", "walk.bvh", "-o", "walk.bvh"), 1, "would lose it");
    assert_near(tree_number(INSPECT("walk.bvh"), "/0/cycleDistance"), 2, 1e-4);
}

RUN(CASE(flutter3d_converts_only_the_chosen_clip),
    CASE(a_sidecar_does_not_repeat_a_turn_that_stays_in_the_pose),
    CASE(every_kind_of_clip_takes_its_name),
    CASE(a_capture_is_not_replaced_by_a_copy_without_its_motion))
