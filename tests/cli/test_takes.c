/* What becomes of takes that hold nothing, or whose names say nothing. */
#include "support/command.h"
#include "support/paths.h"

#include <stdio.h>

static void put_takes(void) {
    gait_scene *scene = stick_figure();
    assert_ok(gait_scene_add_animation(scene, "Take 001", NULL, &failure));
    add_path(scene, "mixamo.com", path_walk, 1);
    add_path(scene, "Armature|mixamo.com|Layer0", path_stop, 1);
    add_path(scene, "Armature|Take cover", path_arc, 1);
    put_scene("Walking.glb", scene);
}

TEST(those_of_fbx_are_named_after_the_file_or_dropped) {
    put_takes();
    assert_int_equal(rename("Walking.glb", "Walking.fbx"), 0); /* the content says how it is read */
    assert_exit(GAIT("inspect", "Walking.fbx"), 0, "\"Take 001\" is empty");
    gt_tree_node *clips = INSPECT("Walking.fbx");
    assert_int_equal(gt_tree_count(clips), 3);
    assert_string_equal(tree_text(clips, "/0/name"), "Walking");
    assert_string_equal(tree_text(clips, "/1/name"), "Walking-2");
    assert_string_equal(tree_text(clips, "/2/name"), "Armature|Take cover");
}

TEST(a_gltf_keeps_them) {
    put_takes();
    gt_tree_node *clips = INSPECT("Walking.glb");
    assert_int_equal(gt_tree_count(clips), 4);
    assert_string_equal(tree_text(clips, "/1/name"), "mixamo.com");
}

RUN(CASE(those_of_fbx_are_named_after_the_file_or_dropped), CASE(a_gltf_keeps_them))
