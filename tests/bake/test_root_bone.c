#include "hero.h"
#include "scene/animation.h"
#include "scene/scene.h"
#include "support/analysis.h"
#include "support/heap.h"

#include <string.h>

enum { TIMES = 7, VERTEX_STEP = 37, MOST_PLACES = 4096 };

static gait_dvec3 skinned(const gait_scene *scene, int animation, double time, int vertex) {
    const gt_mesh *mesh = &scene->meshes[0];
    const gt_skin *skin = &scene->skins[mesh->skin];
    gait_vec3 v = mesh->positions[vertex];
    gait_dvec3 sum = {0, 0, 0};
    for (int i = 4 * vertex; i < 4 * vertex + 4; i++) {
        const float *m = skin->inverse_binds[mesh->joints[i]].m;
        gait_dvec3 p = world_point(scene, animation, skin->joints[mesh->joints[i]], time,
                                   (gait_dvec3){m[0] * v.x + m[4] * v.y + m[8] * v.z + m[12],
                                                m[1] * v.x + m[5] * v.y + m[9] * v.z + m[13],
                                                m[2] * v.x + m[6] * v.y + m[10] * v.z + m[14]});
        double weight = mesh->weights[i];
        sum = (gait_dvec3){sum.x + weight * p.x, sum.y + weight * p.y, sum.z + weight * p.z};
    }
    return sum;
}

static int skin_positions(const gait_scene *scene, int animation, gait_dvec3 *positions) {
    int count = 0;
    for (int vertex = 0; vertex < scene->meshes[0].count; vertex += VERTEX_STEP)
        for (int i = 0; i < TIMES && count < MOST_PLACES; i++)
            positions[count++] = skinned(scene, animation, (i + 0.3) / TIMES, vertex);
    return count;
}

static gait_track track_of(const gait_scene *scene, int animation, int node, int property) {
    gait_track track;
    gait_track_init(&track, sizeof track);
    assert_true(gait_scene_track(scene, animation, node, (gait_property)property, &track));
    return track;
}

static void assert_root_keys(const gait_scene *scene, int animation, int root) {
    gait_track moves = track_of(scene, animation, root, GAIT_PROPERTY_TRANSLATION);
    gait_track turns = track_of(scene, animation, root, GAIT_PROPERTY_ROTATION);
    assert_true(moves.interpolation == GAIT_INTERPOLATION_LINEAR &&
                turns.interpolation == GAIT_INTERPOLATION_LINEAR);
    assert_true(moves.times[0] == 0 && moves.values[0] == 0 && moves.values[2] == 0);
    assert_true(turns.times[0] == 0 && turns.values[3] == 1);
    for (size_t key = 0; key < (size_t)moves.count; key++)
        assert_true(moves.values[3 * key + 1] == 0);
    for (size_t key = 1; key < (size_t)turns.count; key++) {
        const float *q = turns.values + 4 * key;
        assert_true(q[0] == 0 && q[2] == 0 && q[1] * q[-3] + q[3] * q[-1] > 0);
    }
}

TEST(vertices_stay_when_the_armature_is_folded_in) {
    gait_scene *scene;
    assert_ok(hero_create(NULL, &scene, &failure));
    scene->nodes[HERO_ARMATURE].rest =
        (gait_transform){{0.1F, 0, 0}, {0, (float)sqrt(0.5), 0, (float)sqrt(0.5)}, {2, 2, 2}};
    static gait_dvec3 before[MOST_PLACES], after[MOST_PLACES];
    skin_positions(scene, HERO_ARC_LEFT, before);
    int root;
    assert_ok(gait_bake_root_bone(scene, NULL, 0, NULL, &root, &failure));
    for (int i = skin_positions(scene, HERO_ARC_LEFT, after) - 1; i >= 0; i--)
        assert_near(world_gap(before[i], after[i]), 0, 2e-4); /* 0.1 mm, at twice the size */

    assert_string_equal(gait_scene_node_name(scene, root), "root");
    assert_int_equal(gait_scene_node_parent(scene, root), GAIT_NONE);
    assert_int_equal(gait_scene_node_parent(scene, HERO_HIPS), root);
    assert_int_equal(scene->skins[0].joints[scene->skins[0].count - 1], root);
    assert_int_equal(scene->skins[0].skeleton, root);
    assert_near(gait_scene_node_rest(scene, HERO_HIPS)->scale.y, 1, 1e-6);
    for (int i = 0; i < gait_scene_animation_count(scene); i++)
        assert_root_keys(scene, i, root);
    assert_place(world_place(scene, HERO_WALK, root, 1), 2.8, 0, 0, 1e-4);
    assert_place(world_place(scene, HERO_IN_PLACE + HERO_WALK, root, 1), 2.8, 0, 0, 0.06);
    assert_near(track_of(scene, HERO_IDLE, root, GAIT_PROPERTY_TRANSLATION).times[1], 3, 0);
    gait_scene_destroy(scene);
}

TEST(a_root_at_the_ground_is_reused) {
    gait_scene *scene = stick_figure();
    assert_ok(
        gait_scene_add_skin(scene, (int[]){0, 1, 2, 3, 4}, NULL, STICK_NODES, NULL, &failure));
    add_path(scene, "arc", path_arc, 1);
    int root;
    assert_ok(gait_bake_root_bone(scene, NULL, 0, NULL, &root, &failure));
    assert_int_equal(root, STICK_ARMATURE);
    assert_string_equal(gait_scene_node_name(scene, root), "Armature");
    assert_int_equal(scene->skins[0].count, STICK_NODES);
    assert_place(world_place(scene, 0, root, 1), 1, 0, 1, 1e-4);
    assert_place(world_place(scene, 0, STICK_LEFT_FOOT, 1), 1, 0, 0.9, 1e-4);
    gait_scene_destroy(scene);
}

static gait_delta climb(double time) {
    return (gait_delta){0, time, 2 * time, 0};
}

TEST(a_bare_rig_gets_a_skin_and_options_hold_per_clip) {
    gait_scene *scene = stick_figure();
    add_path(scene, "plain", climb, 1);
    next_options()->vertical = 0;
    next_options()->from = 0.5;
    const gait_analysis *level = analyse(scene, add_path(scene, "level", climb, 1));
    int root;
    assert_ok(gait_bake_root_bone(scene, &level, 1, "Hips", &root, &failure));
    assert_place(world_place(scene, 0, root, 1), 0, 1, 2, 1e-4);
    assert_place(world_place(scene, 1, root, 0.5), 0, 0, 1, 1e-4);
    assert_int_equal(scene->skin_count, 1);
    assert_int_equal(scene->skins[0].count, STICK_NODES); /* the root, and no armature */
    assert_string_equal(gait_scene_node_name(scene, STICK_HIPS), "Hips (old)");
    assert_contains(gait_scene_notice(scene, 0), "Hips (old)");
    gait_scene_destroy(scene);
}

TEST(a_control_with_no_keys_rides_on_the_root) {
    gait_scene *scene = stick_figure();
    const gait_transform ahead = {{0, 0.5F, 1}, {0, 0, 0, 1}, {1, 1, 1}};
    const int pole = STICK_NODES;
    assert_ok(gait_scene_add_nodes(scene, NULL, (int[]){STICK_ARMATURE}, &ahead, 1, &failure));
    assert_ok(gait_scene_add_skin(scene, (int[]){0, 1, 2, 3, 4, pole}, NULL, 6, NULL, &failure));
    add_path(scene, "walk", path_walk, 1);
    assert_ok(gait_bake_root_bone(scene, NULL, 0, NULL, NULL, &failure));
    assert_place(world_place(scene, 0, pole, 1), 0, 0.5, 3, 1e-4);
    gait_scene_destroy(scene);
}

TEST(what_is_drawn_at_a_joint_keeps_its_size) {
    gait_scene *scene = stick_figure_under(
        (gait_transform){{0, 0, 0}, {0, 0, 0, 1}, {0.01F, 0.01F, 0.01F}}, (gait_vec3){0, 100, 0});
    gait_mesh hat;
    gait_mesh_init(&hat, sizeof hat);
    hat.positions = &(gait_vec3){0, 10, 0};
    hat.count = 1;
    hat.node = STICK_HEAD;
    assert_ok(gait_scene_add_mesh(scene, &hat, &failure));
    key_path(scene, add_path(scene, "walk", path_idle, 1), STICK_ARMATURE, path_walk, 1);
    int root;
    assert_ok(gait_bake_root_bone(scene, NULL, 0, NULL, &root, &failure));
    assert_place(world_point(scene, 0, STICK_HEAD, 1, (gait_dvec3){0, 10, 0}), 0, 1.9, 2, 1e-4);
    assert_place(world_place(scene, 0, root, 1), 0, 0, 2, 1e-4);
    assert_near(gait_scene_node_rest(scene, STICK_LEFT_FOOT)->translation.y, -1, 1e-6);
    gait_scene_destroy(scene);
}

TEST(an_uneven_scale_stays_under_the_root) {
    gait_scene *scene = stick_figure_under((gait_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 2}},
                                           (gait_vec3){0, 1, 0});
    add_path(scene, "arc", path_arc, 1);
    gait_dvec3 before = world_place(scene, 0, STICK_LEFT_FOOT, 0.41);
    int root;
    assert_ok(gait_bake_root_bone(scene, NULL, 0, NULL, &root, &failure));
    assert_near(world_gap(before, world_place(scene, 0, STICK_LEFT_FOOT, 0.41)), 0, 1e-4);
    assert_int_equal(gait_scene_node_parent(scene, STICK_ARMATURE), root);
    gait_scene_destroy(scene);
}

TEST(what_a_clip_leaves_behind_stays_if_it_moves_vertices) {
    gait_scene *scene = stick_figure();
    assert_ok(
        gait_scene_add_skin(scene, (int[]){0, 1, 2, 3, 4}, NULL, STICK_NODES, NULL, &failure));
    scene->nodes[STICK_ARMATURE].holds = true;
    add_path(scene, "arc", path_arc, 1);
    int root;
    assert_ok(gait_bake_root_bone(scene, NULL, 0, NULL, &root, &failure));
    assert_place(world_place(scene, 0, root, 1), 1, 0, 1, 1e-4);
    assert_place(world_place(scene, 0, STICK_HIPS, 1), 1, 1, 1, 1e-4);
    assert_place(world_point(scene, 0, STICK_ARMATURE, 0.41, (gait_dvec3){1, 0, 0}), 1, 0, 0, 1e-4);
    gait_scene_destroy(scene);
}

TEST(hips_that_no_skin_lists_come_under_the_root) {
    gait_scene *scene = stick_figure();
    assert_ok(gait_scene_add_skin(scene, (int[]){2, 3, 4}, NULL, 3, NULL, &failure));
    int root;
    assert_ok(gait_bake_root_bone(scene, NULL, 0, NULL, &root, &failure));
    assert_int_equal(gait_scene_node_parent(scene, STICK_HIPS), root);
    assert_int_equal(gait_scene_node_parent(scene, STICK_HEAD), STICK_HIPS);
    gait_scene_destroy(scene);
}

static gait_status put_on_root(const gait_allocator *allocator, void *source) {
    gait_scene *scene = NULL;
    gait_status status = stick_copy(source, allocator, &scene);
    if (status == GAIT_OK) {
        status = gait_bake_root_bone(scene, NULL, 0, NULL, NULL, &failure);
        assert_int_equal(gait_scene_node_count(scene), STICK_NODES + (status == GAIT_OK));
    }
    gait_scene_destroy(scene);
    return status;
}

TEST(no_memory_leaves_the_scene_as_it_was) {
    gait_scene *scene = stick_figure();
    add_path(scene, "arc", path_arc, 0.5);
    assert_survives_no_memory(put_on_root, scene);
    gait_scene_destroy(scene);
}

static int add_late_walk(gait_scene *scene, gait_looping looping) {
    int walk = add_path(scene, "walk", path_walk, 1);
    gt_animation_restart(&scene->animations[walk], -0.5);
    assert_ok(gait_scene_set_looping(scene, walk, looping, &failure));
    return walk;
}

TEST(a_clip_that_starts_late_gains_no_pause) {
    gait_scene *scene = stick_figure();
    int root;
    int cycle = add_late_walk(scene, GAIT_LOOPING_AUTO);
    int once = add_late_walk(scene, GAIT_LOOPING_NO);
    int closed;
    assert_ok(gait_bake_loop(scene, analyse(scene, once), NULL, &closed, &failure));
    assert_near(track_of(scene, closed, STICK_HIPS, GAIT_PROPERTY_TRANSLATION).times[0], 0, 0);
    assert_ok(gait_bake_root_bone(scene, NULL, 0, NULL, &root, &failure));
    assert_place(world_place(scene, cycle, root, 0.5), 0, 0, 1, 1e-4);
    assert_place(world_place(scene, once, root, 0.5), 0, 0, 1, 1e-4);
    analyse(scene, cycle);
    assert_near(analysed.average_speed, 2, 1e-4);
    analyse(scene, once);
    assert_near(analysed.average_speed, 2, 1e-4);
    gait_scene_destroy(scene);
}

TEST(the_up_axis_holds_for_the_rig_and_for_unlisted_clips) {
    float half = (float)sqrt(0.5);
    gait_scene *scene = stick_figure_under(
        (gait_transform){{0, 0, 0}, {half, 0, 0, half}, {1, 1, 1}}, (gait_vec3){0, 1, 0});
    assert_ok(
        gait_scene_add_skin(scene, (int[]){0, 1, 2, 3, 4}, NULL, STICK_NODES, NULL, &failure));
    int root;
    int unlisted = add_path(scene, "arc", path_arc, 1);
    next_options()->up = (gait_dvec3){0, 0, 1};
    const gait_analysis *walk = analyse(scene, add_path(scene, "walk", path_walk, 1));
    assert_ok(gait_bake_root_bone(scene, &walk, 1, NULL, &root, &failure));
    assert_int_equal(root, STICK_ARMATURE);
    assert_place(world_place(scene, unlisted, root, 1), 1, -1, 0, 1e-4);
    gait_scene_destroy(scene);
}

TEST(another_characters_travel_stays_off_the_root) {
    gait_scene *scene = two_stick_figures("other", path_idle);
    const gait_analysis *other = analyse(scene, 0);
    assert_int_equal(analysed.root_node, OTHER_HIPS);
    int root;
    assert_ok(gait_bake_root_bone(scene, &other, 1, NULL, &root, &failure));
    assert_int_equal(gait_scene_node_parent(scene, STICK_HIPS), root);
    assert_place(world_place(scene, 0, root, 1), 0, 0, 0, 1e-6);
    assert_place(world_place(scene, 0, OTHER_HIPS, 1), 3, 1, 2, 1e-4);
    assert_contains(gait_scene_notice(scene, 0), "\"OtherHips\" is not the character's");
    gait_scene_destroy(scene);
}

TEST(the_character_node_chooses_who_gets_the_root) {
    gait_scene *scene = two_stick_figures("other", path_idle);
    next_options()->character_node = OTHER_ARMATURE;
    const gait_analysis *other = analyse(scene, 0);
    int root;
    assert_ok(gait_bake_root_bone(scene, &other, 1, NULL, &root, &failure));
    assert_int_equal(gait_scene_node_parent(scene, OTHER_HIPS), root);
    assert_place(world_place(scene, 0, root, 1), 0, 0, 2, 1e-4);
    assert_place(world_place(scene, 0, STICK_HIPS, 1), 0, 1, 0, 1e-6);
    gait_scene_destroy(scene);
}

TEST(a_root_joint_has_one_name_with_a_skin_and_without) {
    for (int skinned = 0; skinned < 2; skinned++) {
        gait_scene *scene = stick_figure();
        memcpy(scene->nodes[STICK_ARMATURE].name, "rig:Root", sizeof "Armature");
        if (skinned)
            assert_ok(gait_scene_add_skin(scene, (int[]){0, 1, 2, 3, 4}, NULL, STICK_NODES, NULL,
                                          &failure));
        key_path(scene, add_path(scene, "walk", path_idle, 1), STICK_ARMATURE, path_walk, 1);
        int root;
        assert_ok(gait_bake_root_bone(scene, NULL, 0, NULL, &root, &failure));
        assert_string_equal(gait_scene_node_name(scene, root), "rig:Root");
        gait_scene_destroy(scene);
    }
}

RUN(CASE(vertices_stay_when_the_armature_is_folded_in), CASE(a_root_at_the_ground_is_reused),
    CASE(a_bare_rig_gets_a_skin_and_options_hold_per_clip),
    CASE(a_control_with_no_keys_rides_on_the_root), CASE(what_is_drawn_at_a_joint_keeps_its_size),
    CASE(an_uneven_scale_stays_under_the_root),
    CASE(what_a_clip_leaves_behind_stays_if_it_moves_vertices),
    CASE(hips_that_no_skin_lists_come_under_the_root), CASE(no_memory_leaves_the_scene_as_it_was),
    CASE(a_clip_that_starts_late_gains_no_pause),
    CASE(the_up_axis_holds_for_the_rig_and_for_unlisted_clips),
    CASE(another_characters_travel_stays_off_the_root),
    CASE(the_character_node_chooses_who_gets_the_root),
    CASE(a_root_joint_has_one_name_with_a_skin_and_without))
