/* The library's messages name no flags. The command must still tell its user which one helps.
 * test_inspect.c checks --asset-root. */
#include "support/bvh.h"
#include "support/paths.h"
#include "support/rig.h"

#include <stdio.h>

/* Saves two skinned characters. The second walks, and the first follows `path`. */
static void put_two_characters(gait_delta (*path)(double time)) {
    command_scratch();
    put_scene("two.glb", two_stick_figures("both", path));
}

TEST(two_characters_call_for_the_character_flag) {
    put_two_characters(path_strafe);
    assert_exit(GAIT("extract", "two.glb", "-o", "out.glb"), 1,
                "has one motion; choose one with --character\n");
    put_two_characters(path_idle);
    assert_exit(GAIT("bake", "two.glb", "--root-bone", "-o", "out.glb"), 0,
                "on the root bone; --character chooses another\n");
}

static gait_delta walk_from_afar(double time) {
    return (gait_delta){5, 0, 2 * time, 0};
}

TEST(a_character_far_from_its_root_bone_calls_for_center) {
    command_scratch();
    gait_scene *scene = stick_figure();
    add_path(scene, "afar", walk_from_afar, 1);
    put_scene("afar.glb", scene);
    assert_exit(GAIT("bake", "afar.glb", "--root-bone", "--no-center", "-o", "out.glb"), 0,
                "root bone is; --center brings the clip there\n");
}

/* Writes a take that travels forwards with its arm down, except in the first frame if `t_pose`. */
static void put_take(bool z_up, bool t_pose) {
    command_scratch();
    FILE *file = fopen("take.bvh", "w");
    assert_non_null(file);
    fputs(BVH_FIGURE "Frames: 40\nFrame Time: 0.01\n", file);
    for (int frame = 0; frame < 40; frame++) {
        fprintf(file, z_up ? "0 -%g 10 0 90 0" : "0 10 %g 0 0 0", 0.1 * frame);
        fprintf(file, " %d 0 0 0 0 0\n", t_pose && frame == 0 ? 0 : -90);
    }
    assert_int_equal(fclose(file), 0);
}

TEST(what_was_guessed_about_a_bvh_file_names_the_flag_that_undoes_it) {
    put_take(false, true);
    assert_exit(GAIT("inspect", "take.bvh"), 0, "jumps after it (--keep-first-frame keeps it).\n");
    put_take(true, false);
    assert_exit(GAIT("inspect", "take.bvh"), 0, "up is Y (--up y keeps it as it is).\n");
}

RUN(CASE(two_characters_call_for_the_character_flag),
    CASE(a_character_far_from_its_root_bone_calls_for_center),
    CASE(what_was_guessed_about_a_bvh_file_names_the_flag_that_undoes_it))
