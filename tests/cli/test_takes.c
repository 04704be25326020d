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

TEST(a_motionless_take_does_not_get_the_files_name) {
    gait_scene *scene = stick_figure();
    gait_track still;
    gait_track_init(&still, sizeof still);
    still.times = (float[]){0, 1};
    still.values = (float[6]){0};
    still.count = 2;
    assert_ok(gait_scene_add_animation(scene, "Take 001", NULL, &failure));
    assert_ok(gait_scene_set_track(scene, 0, &still, &failure));
    add_path(scene, "mixamo.com", path_walk, 1);
    put_scene("Jog.glb", scene);
    assert_int_equal(rename("Jog.glb", "Jog.fbx"), 0);
    gt_tree_node *clips = INSPECT("Jog.fbx");
    assert_int_equal(gt_tree_count(clips), 1);
    assert_string_equal(tree_text(clips, "/0/name"), "Jog");
}

TEST(a_gltf_keeps_them) {
    put_takes();
    gt_tree_node *clips = INSPECT("Walking.glb");
    assert_int_equal(gt_tree_count(clips), 4);
    assert_string_equal(tree_text(clips, "/1/name"), "mixamo.com");
}

RUN(CASE(those_of_fbx_are_named_after_the_file_or_dropped),
    CASE(a_motionless_take_does_not_get_the_files_name), CASE(a_gltf_keeps_them))
