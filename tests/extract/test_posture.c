/* Movement that is not the actor's: changes of posture, flailing legs, and other nodes and
 * characters in the same clip. */
#include "support/analysis.h"
#include "support/walker.h"

static double eased(double time) {
    return time * time * (3 - 2 * time);
}

static test_path hips_path; /* What `undone` takes back. */

static gait_delta undone(double time) {
    return gait_delta_between(hips_path(time), (gait_delta){0, 0, 0, 0});
}

/* A clip of the stick figure in which the hips follow a path and the feet stay where they are. */
static int add_over_planted_feet(gait_scene *scene, test_path path) {
    int animation = add_path(scene, "clip", path, 1);
    hips_path = path;
    key_path(scene, animation, STICK_LEFT_FOOT, undone, 1);
    key_path(scene, animation, STICK_RIGHT_FOOT, undone, 1);
    return animation;
}

static gait_scene *figure_with_root_bone(void) {
    gait_scene *scene = stick_figure();
    assert_ok(
        gait_scene_add_skin(scene, (int[]){0, 1, 2, 3, 4}, NULL, STICK_NODES, NULL, &failure));
    return scene;
}

static void assert_stays(const gait_scene *scene, int animation) {
    assert_null(gait_analysis_motion(analyse(scene, animation)));
    assert_null(analysed.notice);
}

static gait_delta aiming(double time) {
    return (gait_delta){0, 0, 0, DEGREES(50) * eased(time)};
}

static gait_delta leaning(double time) {
    return (gait_delta){0, 0, 0.3 * eased(time), 0};
}

TEST(a_twist_or_a_lean_over_planted_feet_is_no_motion) {
    gait_scene *scene = stick_figure();
    assert_stays(scene, add_over_planted_feet(scene, aiming));
    assert_stays(scene, add_over_planted_feet(scene, leaning));
    next_options()->rotation = GAIT_TURNING_ROOT;
    analyse(scene, 0);
    assert_near(analysed.cycle_rotation, DEGREES(50), 1e-4);
    gait_scene_destroy(scene);
}

TEST(a_turn_or_a_dodge_of_the_whole_body_is_kept) {
    gait_scene *scene = stick_figure();
    analyse(scene, add_path(scene, "turn", aiming, 1));
    assert_near(analysed.cycle_rotation, DEGREES(50), 1e-4);
    analyse(scene, add_path(scene, "dodge", leaning, 1));
    assert_near(analysed.cycle_distance, 0.3, 1e-4);
    gait_scene_destroy(scene);
}

static gait_delta sitting_down(double time) {
    return (gait_delta){0, -0.5 * eased(time), -0.4 * eased(time), 0};
}

static gait_delta standing_up(double time) {
    return sitting_down(1 - time);
}

static gait_delta seated(double time) {
    (void)time;
    return sitting_down(1);
}

TEST(sitting_down_and_getting_up_leave_a_root_bone_alone) {
    const test_path paths[] = {sitting_down, standing_up, seated};
    for (int i = 0; i < 3; i++) {
        gait_scene *scene = figure_with_root_bone();
        assert_stays(scene, add_over_planted_feet(scene, paths[i]));
        assert_ok(gait_bake_root_bone(scene, NULL, 0, NULL, NULL, &failure));
        assert_near(world_place(scene, 0, STICK_HIPS, 0).z, paths[i](0).z, 1e-5);
        gait_scene_destroy(scene);
    }
}

TEST(a_clip_that_another_continues_in_place_still_joins_it) {
    gait_scene *scene = stick_figure();
    analyse(scene, add_over_planted_feet(scene, sitting_down));
    assert_near(analysed.cycle_offset.z, -0.4, 1e-4);
    add_over_planted_feet(scene, seated);
    assert_stays(scene, 0);
    gait_scene_destroy(scene);
}

static gait_delta swaying_run(double time) {
    return (gait_delta){-0.07 * sin(PI * time), 0, 4 * time, DEGREES(18) * time};
}

/* An arc of 18 degrees would bow 0.16 m from this chord. */
TEST(a_slight_twist_on_a_path_that_only_sways_is_no_turn) {
    gait_scene *scene = stick_figure();
    add_path(scene, "run", swaying_run, 1);
    key_path(scene, 0, STICK_LEFT_FOOT, leaning, 1); /* It ends in another pose. */
    analyse(scene, 0);
    assert_near(analysed.cycle_rotation, 0, 0);
    gait_scene_destroy(scene);
}

TEST(getting_up_to_stand_over_the_origin_is_no_travel_even_with_no_root_bone) {
    gait_scene *scene = stick_figure();
    assert_stays(scene, add_over_planted_feet(scene, standing_up));
    gait_scene_destroy(scene);
}

static gait_delta staggered_stop(double time) {
    return (gait_delta){0, 0, path_stop(time).z, DEGREES(46) * eased(time)};
}

static gait_delta turned_back(double time) {
    return (gait_delta){0, 0, 0, -DEGREES(46) * eased(time)};
}

static gait_delta turning_away(double time) {
    return (gait_delta){1.5 * time * sin(DEGREES(66)), 0, 1.5 * time * cos(DEGREES(66)),
                        DEGREES(66) * eased(time)};
}

static gait_delta looking_back(double time) {
    return (gait_delta){0, 0, 0, DEGREES(33) * (1 - eased(time))};
}

TEST(a_turn_whose_head_had_looked_half_way_is_kept) {
    gait_scene *scene = stick_figure();
    add_path(scene, "turn", turning_away, 1);
    key_path(scene, 0, STICK_HEAD, looking_back, 1);
    key_path(scene, 0, STICK_LEFT_FOOT, leaning, 1); /* It ends in another pose. */
    analyse(scene, 0);
    assert_near(analysed.cycle_rotation, DEGREES(66), DEGREES(3));
    gait_scene_destroy(scene);
}

TEST(a_staggered_stance_is_no_turn) {
    gait_scene *scene = stick_figure();
    add_path(scene, "stop", staggered_stop, 1);
    key_path(scene, 0, STICK_LEFT_FOOT, turned_back, 1);
    assert_lossless(scene, 0, STICK_HIPS);
    assert_near(analysed.cycle_rotation, 0, 0);
    assert_place(analysed.cycle_offset, 0, 0, 1, 1e-4);
    assert_null(analysed.notice);
    gait_scene_destroy(scene);
}

static gait_delta swinging(double time) {
    return (gait_delta){0, 0.15 * (1 - cos(2 * PI * time)), -0.3 * sin(2 * PI * time), 0};
}

static gait_delta recoiling(double time) {
    return (gait_delta){0, 0, -0.25 * sin(PI * sqrt(time)), 0};
}

TEST(legs_that_swing_or_skid_together_go_nowhere) {
    const test_path paths[] = {swinging, recoiling};
    gait_scene *scene = stick_figure();
    for (int i = 0; i < 2; i++) {
        add_path(scene, "legs", path_idle, 1);
        key_path(scene, i, STICK_LEFT_FOOT, paths[i], 1);
        key_path(scene, i, STICK_RIGHT_FOOT, paths[i], 1);
        assert_stays(scene, i);
    }
    gait_scene_destroy(scene);
}

static double hover_height; /* Of `pedal`. */
static double pedal_phase;

static gait_delta pedal(double time) {
    double angle = 2 * PI * (time + pedal_phase);
    return (gait_delta){0, hover_height + 0.5 * fabs(sin(angle / 2)), -0.4 * sin(angle), 0};
}

TEST(legs_that_pedal_travel_only_if_their_soles_reach_the_floor) {
    for (int falls = 0; falls < 2; falls++) {
        gait_scene *scene = stick_figure();
        add_path(scene, "legs", path_idle, 1);
        hover_height = falls ? 0.06 : 0;
        for (int foot = STICK_LEFT_FOOT; foot <= STICK_RIGHT_FOOT; foot++) {
            gait_mesh sole;
            gait_mesh_init(&sole, sizeof sole);
            sole.positions = &(gait_vec3){0, 0, 0};
            sole.count = 1;
            sole.node = foot;
            assert_ok(gait_scene_add_mesh(scene, &sole, &failure));
            pedal_phase = foot == STICK_LEFT_FOOT ? 0 : 0.5;
            key_path(scene, 0, foot, pedal, 1);
        }
        analyse(scene, 0);
        assert_int_equal(analysed.source, falls ? GAIT_SOURCE_NONE : GAIT_SOURCE_CONTACTS);
        gait_scene_destroy(scene);
    }
}

static gait_delta smiling(double time) {
    return (gait_delta){time, 0, 0, 0};
}

TEST(a_loose_node_that_holds_a_weight_is_not_moved) {
    gait_scene *scene = stick_figure();
    const gait_transform identity = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    assert_ok(gait_scene_add_nodes(scene, NULL, (int[]){GAIT_NONE, STICK_HEAD, STICK_HEAD},
                                   (gait_transform[]){identity, identity, identity}, 3, &failure));
    key_path(scene, add_path(scene, "strafe", path_strafe, 0.5), STICK_NODES, smiling, 0.5);
    int in_place;
    assert_ok(gait_extract(scene, analyse(scene, 0), NULL, &in_place, &failure));
    assert_near(analysed.cycle_distance, 1, 1e-4);
    assert_place(world_place(scene, in_place, STICK_NODES, 0.5), 0.5, 0, 0, 0);
    gait_scene_destroy(scene);
}

enum { SECOND = STICK_NODES };

/* Two skinned stick figures 3 m apart. The first walks. */
static gait_scene *two_figures(test_path second_path) {
    gait_scene *scene = figure_with_root_bone();
    int joints[STICK_NODES];
    for (int node = 0; node < STICK_NODES; node++) {
        gait_transform rest = *gait_scene_node_rest(scene, node);
        int parent = node == 0 ? GAIT_NONE : SECOND + gait_scene_node_parent(scene, node);
        const char *name = node == 0 ? "Other" : "";
        rest.translation.x += node == 0 ? 3 : 0;
        assert_ok(gait_scene_add_nodes(scene, &name, &parent, &rest, 1, &failure));
        joints[node] = SECOND + node;
    }
    assert_ok(gait_scene_add_skin(scene, joints, NULL, STICK_NODES, NULL, &failure));
    key_path(scene, add_path(scene, "both", path_walk, 1), SECOND + STICK_HIPS, second_path, 1);
    return scene;
}

TEST(two_characters_that_go_alike_both_play_in_place) {
    gait_scene *scene = two_figures(path_walk);
    int in_place = assert_lossless(scene, 0, SECOND + STICK_HIPS);
    assert_place(world_place(scene, in_place, STICK_HIPS, 1), 0, 1, 0, 1e-4);
    assert_place(world_place(scene, in_place, SECOND + STICK_HIPS, 1), 3, 1, 0, 1e-4);
    gait_scene_destroy(scene);
}

TEST(two_characters_that_part_need_one_chosen) {
    gait_scene *scene = two_figures(path_strafe);
    assert_fails(gait_extract(scene, analyse(scene, 0), NULL, NULL, &failure), GAIT_ERROR_ARGUMENT,
                 "two characters, \"Armature\" and \"Other\"");
    int in_place;
    next_options()->character_node = SECOND;
    assert_ok(gait_extract(scene, analyse(scene, 0), NULL, &in_place, &failure));
    assert_place(world_place(scene, in_place, SECOND + STICK_HIPS, 1), 3, 1, 0, 1e-4);
    assert_place(world_place(scene, in_place, STICK_HIPS, 1), 0, 1, 2, 1e-4);
    gait_scene_destroy(scene);
}

RUN(CASE(a_slight_twist_on_a_path_that_only_sways_is_no_turn),
    CASE(getting_up_to_stand_over_the_origin_is_no_travel_even_with_no_root_bone),
    CASE(a_twist_or_a_lean_over_planted_feet_is_no_motion),
    CASE(a_turn_or_a_dodge_of_the_whole_body_is_kept),
    CASE(sitting_down_and_getting_up_leave_a_root_bone_alone),
    CASE(a_clip_that_another_continues_in_place_still_joins_it),
    CASE(a_turn_whose_head_had_looked_half_way_is_kept), CASE(a_staggered_stance_is_no_turn),
    CASE(legs_that_swing_or_skid_together_go_nowhere),
    CASE(legs_that_pedal_travel_only_if_their_soles_reach_the_floor),
    CASE(a_loose_node_that_holds_a_weight_is_not_moved),
    CASE(two_characters_that_go_alike_both_play_in_place),
    CASE(two_characters_that_part_need_one_chosen))
