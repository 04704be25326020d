/* Layers in model space, on a chain whose joints all turn about Y, so that angles add. The chain is
 * long enough to span three chunks of the mixer. */
#include "support/check.h"

enum { JOINTS = 200 };

static gait_pack *pack;
static gait_pose *below, *layer, *result;
static gait_mask *mask;

static void turn(gait_pose *pose, int joint, double degrees) {
    gait_transform local = gait_pose_joint(pose, joint);
    double half = DEGREES(degrees) / 2;
    local.rotation = (gait_quat){0, (float)sin(half), 0, (float)cos(half)};
    assert_ok(gait_pose_set_joint(pose, joint, &local, &failure));
}

static double heading_of(const gait_pose *pose, int joint) {
    static gait_matrix matrices[JOINTS];
    assert_ok(gait_pose_matrices(pose, NULL, matrices, sizeof *matrices, &failure));
    return atan2((double)matrices[joint].m[8], (double)matrices[joint].m[10]) * 180 / PI;
}

static void begin(void) {
    int parents[JOINTS];
    gait_transform rests[JOINTS];
    for (int i = 0; i < JOINTS; i++) {
        parents[i] = i - 1;
        rests[i] = (gait_transform){{0, 0.01F, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    }
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, NULL, parents, rests, JOINTS, &failure));
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    gait_scene_destroy(scene);
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &below, &failure));
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &layer, &failure));
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &result, &failure));
    assert_ok(gait_mask_create(gait_pack_skeleton(pack), NULL, &mask, &failure));
    gait_mask_set_model_space(mask, true);
    turn(below, 1, 40);
    turn(layer, 2, -20);
    turn(layer, 190, 10);
}

static void end(void) {
    gait_mask_destroy(mask);
    gait_pose_destroy(below);
    gait_pose_destroy(layer);
    gait_pose_destroy(result);
    gait_pack_destroy(pack);
}

static void mix_into(gait_pose *pose, double weight) {
    gait_mix *mix;
    gait_step step;
    gait_step_init(&step, sizeof step);
    assert_ok(gait_mix_create(2, NULL, &mix, &failure));
    step.pose = below;
    assert_ok(gait_mix_add(mix, &step, &failure));
    step.pose = layer;
    step.join = GAIT_JOIN_OVER;
    step.mask = mask;
    step.weight = weight;
    assert_ok(gait_mix_add(mix, &step, &failure));
    assert_ok(gait_mix_pose(mix, pose, &failure));
    gait_mix_destroy(mix);
}

TEST(a_branch_points_as_in_the_layer) {
    for (int top = 5; top < 190; top += 85) {
        begin();
        assert_ok(gait_mask_set_branch(mask, top, 1, &failure));
        mix_into(result, 1);
        assert_near(heading_of(result, top - 1), 40, 0.01);
        assert_near(heading_of(result, top), -20, 0.01);
        assert_near(heading_of(result, 199), -10, 0.01);
        mix_into(result, 0.5);
        assert_near(heading_of(result, top), 10, 0.01);
        assert_near(heading_of(result, 199), 15, 0.01);
        gait_mask_set_model_space(mask, false);
        mix_into(result, 1);
        assert_near(heading_of(result, 199), 50, 0.01);
        end();
    }
}

TEST(a_graded_mask_spreads_the_turn_even_into_one_of_its_sources) {
    begin();
    assert_ok(gait_mask_set_branch(mask, 10, 0.5, &failure));
    assert_ok(gait_mask_set_branch(mask, 100, 1, &failure));
    assert_ok(gait_mask_set_branch(mask, 195, 0, &failure));
    mix_into(below, 1);
    assert_near(heading_of(below, 99), 10, 0.01);
    assert_near(heading_of(below, 100), -20, 0.01);
    assert_near(heading_of(below, 195), 40, 0.01);
    end();
}

RUN(CASE(a_branch_points_as_in_the_layer),
    CASE(a_graded_mask_spreads_the_turn_even_into_one_of_its_sources))
