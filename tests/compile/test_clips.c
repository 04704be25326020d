/* What a pack keeps beside its keys, its options, and its refusals. */
#include "support/heap.h"
#include "support/played.h"
#include "support/world.h"

#include <hero.h>

TEST(the_skeleton_keeps_the_scene_s_numbers_and_ranks_parents_first) {
    gait_scene *scene = tangle(1, 30, 0, false);
    gait_pack *pack = pack_of(scene, NULL);
    const gait_skeleton *skeleton = gait_pack_skeleton(pack);
    const int *skin;
    assert_int_equal(gait_skeleton_skin_joints(skeleton, 0, &skin), 30);
    for (int joint = 0; joint < 30; joint++) {
        int parent = gait_skeleton_joint_parent(skeleton, joint);
        assert_int_equal(parent, gait_scene_node_parent(scene, joint));
        assert_memory_equal(gait_skeleton_joint_rest(skeleton, joint),
                            gait_scene_node_rest(scene, joint), sizeof(gait_transform));
        assert_true(gait_skeleton_joint_rank(skeleton, parent) <
                    gait_skeleton_joint_rank(skeleton, joint));
        assert_int_equal(skin[joint], 29 - joint);
    }
    assert_null(gait_skeleton_joint_name(skeleton, 30));
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

TEST(a_control_that_moves_no_mesh_ranks_after_the_whole_body) {
    gait_scene *scene;
    assert_ok(hero_create(NULL, &scene, &failure));
    const gait_transform rests[] = {{{0, 1, 1}, {0, 0, 0, 1}, {1, 1, 1}},
                                    {{0, 0, 1}, {0, 0, 0, 1}, {1, 1, 1}}};
    assert_ok(gait_scene_add_nodes(scene, NULL, (const int[]){HERO_HIPS, HERO_NODES}, rests, 2,
                                   &failure));
    assert_ok(gait_scene_add_skin(scene, (const int[]){HERO_HIPS, HERO_NODES, HERO_NODES + 1}, NULL,
                                  3, NULL, &failure));
    gait_pack *pack;
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    assert_true(gait_skeleton_joint_rank(gait_pack_skeleton(pack), HERO_NODES) >
                gait_skeleton_joint_rank(gait_pack_skeleton(pack), HERO_LEFT_HAND));
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

TEST(clips_keep_their_whole_path_loops_and_footfalls) {
    gait_pack *pack = hero_pack(NULL);
    for (int i = 0; i < HERO_CLIPS; i++) {
        const gait_clip *clip = gait_pack_clip(pack, i);
        assert_string_equal(gait_clip_name(clip), hero_clip_facts(i).name);
        assert_int_equal(gait_clip_root(clip), HERO_HIPS);
        if (i <= HERO_STOP) assert_int_equal(gait_clip_loops(clip), hero_clip_facts(i).loops);
        assert_int_equal(gait_clip_motion(clip) == NULL, i == HERO_IDLE);
    }
    const gait_clip *jump = gait_pack_clip(pack, HERO_JUMP);
    const gait_clip *walk = gait_pack_clip(pack, HERO_WALK);
    assert_near(gait_motion_at(gait_clip_motion(jump), 1.15).y, 0, 0);
    assert_near(gait_motion_at(gait_clip_path(jump), 1.15).y, hero_path(HERO_JUMP, 1.15).y, 0.08);
    assert_delta(gait_motion_delta(gait_clip_motion(walk), 0, 2), 0, 2.8, 0);
    hero_plant right;
    int found = 0;
    assert_true(hero_clip_plant(HERO_WALK, HERO_RIGHT, 1, &right));
    for (int i = 0; i < gait_clip_footfall_count(walk); i++) {
        double plant;
        int foot = gait_clip_footfall(walk, i, &plant, NULL);
        found += foot >= HERO_RIGHT_FOOT && fabs(plant - right.land) < 0.12;
    }
    assert_int_equal(found, 1);
    gait_pack_destroy(pack);
}

TEST(markers_are_sorted_and_names_found) {
    gait_scene *scene = stick_figure();
    add_path(scene, "walk", path_walk, 1);
    assert_ok(gait_scene_add_marker(scene, 0, "late", 0.75, &failure));
    assert_ok(gait_scene_add_marker(scene, 0, "early", 0.25, &failure));
    gait_pack *pack = pack_of(scene, NULL);
    gait_scene_destroy(scene);
    const gait_clip *clip;
    double time;
    int head;
    assert_ok(gait_pack_find_clip(pack, "walk", &clip, &failure));
    assert_string_equal(gait_clip_marker(clip, 0, &time), "early");
    assert_near(time, 0.25, 0);
    assert_string_equal(gait_clip_marker(clip, 1, NULL), "late");
    assert_null(gait_clip_marker(clip, 2, NULL));
    assert_fails(gait_pack_find_clip(pack, "wlak", &clip, &failure), GAIT_ERROR_NOT_FOUND, "walk");
    assert_ok(gait_skeleton_find_joint(gait_pack_skeleton(pack), "Head", &head, &failure));
    assert_int_equal(head, STICK_HEAD);
    gait_pack_destroy(pack);
}

static gait_delta captured_elsewhere(double time) {
    return gait_delta_then((gait_delta){5, 0, -3, DEGREES(120)}, path_walk(time));
}

TEST(a_capture_is_centred_unless_told_not_to) {
    gait_scene *scene = stick_figure();
    add_path(scene, "walk", captured_elsewhere, 1);
    gait_build_options options = uncentred();
    gait_pack *centred = pack_of(scene, NULL);
    gait_pack *left = pack_of(scene, &options);
    const gait_clip *clip = gait_pack_clip(centred, 0);
    gait_pose *pose = pose_of(centred);
    assert_ok(gait_pose_sample(pose, clip, 0.5, &failure));
    assert_place(posed_place(pose, STICK_LEFT_FOOT, (gait_delta){0}), 0.1, 0, 0, 1e-3);
    assert_delta(gait_motion_delta(gait_clip_motion(clip), 0, 1), 0, 2, 0);
    assert_near(played_gap(gait_pack_clip(left, 0), scene, 0, 10), 0, 1e-3);
    gait_pose_destroy(pose);
    gait_pack_destroy(centred);
    gait_pack_destroy(left);
    gait_scene_destroy(scene);
}

TEST(a_z_up_scene_plays_upright) {
    const int parents[] = {GAIT_NONE, 0, 0};
    const gait_transform rests[] = {{{0, 0, 1}, {0, 0, 0, 1}, {1, 1, 1}},
                                    {{0, 0, 0.8F}, {0, 0, 0, 1}, {1, 1, 1}},
                                    {{0, 0, -1}, {0, 0, 0, 1}, {1, 1, 1}}};
    const float times[] = {0, 1};
    const float positions[] = {0, 0, 1, 0, -2, 1};
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, NULL, parents, rests, 3, &failure));
    assert_ok(gait_scene_add_animation(scene, "walk", NULL, &failure));
    set_keys(scene, 0, 0, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, times, positions,
             2);
    gait_extract_options extract;
    gait_extract_options_init(&extract, sizeof extract);
    extract.up = (gait_dvec3){0, 0, 1};
    gait_build_options options = uncentred();
    options.extract = &extract;
    gait_pack *pack = pack_of(scene, &options);
    gait_pose *pose = pose_of(pack);
    const gait_clip *walk = gait_pack_clip(pack, 0);
    assert_near(gait_skeleton_height(gait_pack_skeleton(pack)), 1.8, 1e-6);
    assert_place(posed_place(pose, 1, (gait_delta){0}), 0, 1.8, 0, 1e-5);
    assert_ok(gait_pose_sample(pose, walk, 0.5, &failure));
    assert_place(posed_place(pose, 1, gait_motion_at(gait_clip_motion(walk), 0.5)), 0, 1.8, 1,
                 1e-3);
    gait_pose_destroy(pose);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

TEST(nothing_at_all_makes_a_pack) {
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_animation(scene, "", NULL, &failure));
    gait_pack *pack = pack_of(scene, NULL);
    gait_pose *pose = pose_of(pack);
    assert_ok(gait_pose_sample(pose, gait_pack_clip(pack, 0), 1, &failure));
    assert_int_equal(gait_clip_root(gait_pack_clip(pack, 0)), GAIT_NONE);
    gait_pose_destroy(pose);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

TEST(a_refusal_leaves_the_pack_as_it_was) {
    gait_scene *scene = stick_figure();
    gait_scene *other = tangle(1, STICK_NODES, 1, false);
    add_path(scene, "walk", path_walk, 1);
    gait_pack *pack = pack_of(scene, NULL);
    gait_pack *foreign = pack_of(other, NULL);
    gait_pose *pose = pose_of(foreign);
    gait_build_options options = uncentred();
    assert_fails(gait_pack_add_clip(pack, other, 0, NULL, NULL, &failure), GAIT_ERROR_ARGUMENT,
                 "another parent");
    assert_fails(gait_pack_add_clip(pack, scene, 1, NULL, NULL, &failure), GAIT_ERROR_ARGUMENT,
                 "1");
    options.reference_pose = pose;
    assert_fails(gait_pack_add_clip(pack, scene, 0, &options, NULL, &failure), GAIT_ERROR_ARGUMENT,
                 "another skeleton");
    options.tolerance = NAN;
    assert_fails(gait_pack_add_clip(pack, scene, 0, &options, NULL, &failure), GAIT_ERROR_ARGUMENT,
                 "tolerance");
    assert_int_equal(gait_pack_clip_count(pack), 1);
    gait_pose_destroy(pose);
    gait_pack_destroy(pack);
    gait_pack_destroy(foreign);
    gait_scene_destroy(scene);
    gait_scene_destroy(other);
}

static gait_status build(const gait_allocator *allocator, void *scene) {
    gait_pack *pack;
    gait_status status = gait_pack_build(scene, NULL, allocator, &pack, &failure);
    gait_pack_destroy(pack);
    return status;
}

TEST(building_survives_any_allocation_failing) {
    gait_scene *scene = stick_figure();
    const float times[] = {0, 0.1F};
    const float sizes[] = {1, 1, 1, 2, 2, 2};
    add_path(scene, "arc", path_arc, 0.2);
    set_keys(scene, 0, STICK_HEAD, GAIT_PROPERTY_SCALE, GAIT_INTERPOLATION_STEP, times, sizes, 2);
    assert_ok(gait_scene_add_marker(scene, 0, "mark", 0.1, &failure));
    assert_survives_no_memory(build, scene);
    gait_scene_destroy(scene);
}

RUN(CASE(a_control_that_moves_no_mesh_ranks_after_the_whole_body),
    CASE(the_skeleton_keeps_the_scene_s_numbers_and_ranks_parents_first),
    CASE(clips_keep_their_whole_path_loops_and_footfalls), CASE(markers_are_sorted_and_names_found),
    CASE(a_capture_is_centred_unless_told_not_to), CASE(a_z_up_scene_plays_upright),
    CASE(nothing_at_all_makes_a_pack), CASE(a_refusal_leaves_the_pack_as_it_was),
    CASE(building_survives_any_allocation_failing))
