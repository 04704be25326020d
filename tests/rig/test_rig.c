/* The description of a skeleton, on figures whose parts are known by construction. */
#include "hero.h"
#include "scene/scene.h"
#include "support/analysis.h"
#include "support/heap.h"
#include "support/rig_legs.h"

/* Each leg is a hip, a knee, an ankle and a toe, in that order. */
enum { ROOT, HIPS, CHEST, HEAD, LEFT_LEG, RIGHT_LEG = LEFT_LEG + 4, JOINTS = RIGHT_LEG + 4 };

/* A nameless biped, 1.8 from toes to head, whose toes are `lift` above its root bone. */
static gait_scene *biped_scene(double yaw, float lift, float foot_length) {
    const gait_vec3 leg[] = {{0, 0, 0}, {0, -0.45F, 0}, {0, -0.45F, 0}, {0, -0.1F, foot_length}};
    int parents[JOINTS] = {GAIT_NONE, ROOT, HIPS, CHEST};
    gait_transform rests[JOINTS];
    for (int i = 0; i < JOINTS; i++)
        rests[i] = (gait_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    rests[ROOT].rotation = (gait_quat){0, (float)sin(yaw / 2), 0, (float)cos(yaw / 2)};
    rests[HIPS].translation.y = 1 + lift;
    rests[CHEST].translation.y = 0.3F;
    rests[HEAD].translation.y = 0.5F;
    for (int i = 0; i < 8; i++) {
        parents[LEFT_LEG + i] = i % 4 ? LEFT_LEG + i - 1 : HIPS;
        rests[LEFT_LEG + i].translation = leg[i % 4];
    }
    rests[LEFT_LEG].translation.x = 0.15F;
    rests[RIGHT_LEG].translation.x = -0.15F;

    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, NULL, parents, rests, JOINTS, &failure));
    return scene;
}

static gait_pack *biped_pack(double yaw, float lift) {
    gait_scene *scene = biped_scene(yaw, lift, 0.15F);
    gait_pack *pack;
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    gait_scene_destroy(scene);
    return pack;
}

TEST(a_nameless_figure_is_described_whichever_way_it_faces) {
    for (int quarter = 0; quarter < 4; quarter++) {
        double yaw = quarter * PI / 2;
        gait_pack *pack = biped_pack(yaw, 0);
        gait_rig *found;
        assert_ok(gait_rig_create(gait_pack_skeleton(pack), NULL, 0, NULL, &found, &failure));
        assert_int_equal(gait_rig_hips(found), HIPS);
        assert_int_equal(gait_rig_head(found), HEAD);
        assert_near(cos(gait_rig_facing(found) - yaw), 1, 1e-9);
        assert_near(gait_rig_size(found), 1.8, 1e-5);
        assert_null(gait_rig_legs(found));
        for (int joint = 0; joint < JOINTS; joint++)
            assert_int_equal(gait_rig_is_body(found, joint), joint != ROOT);
        for (int i = 0; i < 4; i++) {
            assert_int_equal(gait_rig_twin(found, LEFT_LEG + i), RIGHT_LEG + i);
            assert_int_equal(gait_rig_side(found, LEFT_LEG + i), GAIT_SIDE_LEFT);
            assert_int_equal(gait_rig_side(found, RIGHT_LEG + i), GAIT_SIDE_RIGHT);
        }
        assert_int_equal(gait_rig_twin(found, CHEST), GAIT_NONE);
        assert_int_equal(gait_rig_side(found, CHEST), GAIT_SIDE_MIDDLE);
        assert_int_equal(gait_rig_twin(found, JOINTS), GAIT_NONE);
        gait_rig_destroy(found);
        gait_pack_destroy(pack);
    }
}

TEST(a_figure_with_no_toes_that_walks_every_way_faces_the_way_that_it_runs) {
    /* A walk, a run, a brisk walk backwards and two strafes, in the figure's own frame. */
    static const gait_vec3 velocities[] = {
        {0, 0, 1.5F}, {0, 0, 4}, {0, 0, -2}, {1, 0, 0}, {-1, 0, 0}};
    enum { CLIPS = sizeof velocities / sizeof *velocities };
    for (int quarter = 0; quarter < 4; quarter++) {
        double yaw = quarter * PI / 2;
        gait_scene *scene = biped_scene(yaw, 0, 0);
        for (int i = 0; i < CLIPS; i++) {
            const float times[] = {0, 1};
            const gait_vec3 places[] = {{0, 1, 0}, {velocities[i].x, 1, velocities[i].z}};
            assert_ok(
                gait_scene_add_animation(scene, (char[]){(char)('a' + i), 0}, NULL, &failure));
            set_keys(scene, i, HIPS, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, times,
                     &places->x, 2);
        }
        gait_pack *pack;
        gait_rig *found;
        const gait_clip *clips[CLIPS];
        assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
        for (int i = 0; i < CLIPS; i++) {
            assert_ok(gait_pack_add_clip(pack, scene, i, NULL, NULL, &failure));
            clips[i] = gait_pack_clip(pack, i);
        }
        assert_ok(gait_rig_create(gait_pack_skeleton(pack), clips, CLIPS, NULL, &found, &failure));
        assert_near(cos(gait_rig_facing(found) - yaw), 1, 1e-9);
        gait_rig_destroy(found);
        gait_pack_destroy(pack);
        gait_scene_destroy(scene);
    }
}

/* The left shin lies level, so that it points backwards as a long foot would. */
TEST(a_heel_that_is_kicked_up_at_rest_does_not_turn_the_figure_round) {
    gait_scene *scene;
    assert_ok(hero_create(NULL, &scene, &failure));
    float half = sqrtf(0.5F);
    scene->nodes[HERO_LEFT_SHIN].rest.rotation = (gait_quat){half, 0, 0, half};
    scene->nodes[HERO_LEFT_FOOT].rest.rotation = (gait_quat){-half, 0, 0, half};
    gait_pack *pack;
    gait_rig *found;
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    assert_ok(gait_pack_add_clip(pack, scene, HERO_WALK_BACK, NULL, NULL, &failure));
    const gait_clip *clip = gait_pack_clip(pack, 0);
    assert_ok(gait_rig_create(gait_pack_skeleton(pack), &clip, 1, NULL, &found, &failure));
    assert_near(cos(gait_rig_facing(found)), 1, 1e-9);
    gait_rig_destroy(found);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

TEST(twins_are_found_in_a_rest_pose_that_is_twisted_off_every_axis) {
    gait_pack *pack = biped_pack(PI / 4, 0);
    gait_rig *found;
    assert_ok(gait_rig_create(gait_pack_skeleton(pack), NULL, 0, NULL, &found, &failure));
    for (int i = 0; i < 4; i++)
        assert_int_equal(gait_rig_twin(found, LEFT_LEG + i), RIGHT_LEG + i);
    gait_rig_destroy(found);
    gait_pack_destroy(pack);
}

TEST(a_root_bone_under_a_body_in_mid_air_adds_no_height) {
    gait_pack *pack = biped_pack(0, 0.6F);
    assert_near(gait_skeleton_height(gait_pack_skeleton(pack)), 1.8, 1e-5);
    gait_pack_destroy(pack);
}

TEST(leaf_bones_that_pile_up_on_the_head_add_no_height) {
    static const char *const names[] = {"hips", "head", "head_end", "head_end_end", "foot"};
    static const int parents[] = {GAIT_NONE, 0, 1, 2, 0};
    static const float heights[] = {1, 0.5F, 0.3F, 0.3F, -1};
    gait_transform rests[5];
    for (int i = 0; i < 5; i++)
        rests[i] = (gait_transform){{0, heights[i], 0}, {0, 0, 0, 1}, {1, 1, 1}};
    gait_scene *scene;
    gait_pack *pack;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, names, parents, rests, 5, &failure));
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    assert_near(gait_skeleton_height(gait_pack_skeleton(pack)), 1.8, 1e-5);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

static gait_status describe_hero(const gait_allocator *allocator, void *context) {
    (void)context;
    const gait_clip *clips[] = {rig_hero(HERO_WALK), rig_hero(HERO_RUN)};
    gait_rig *found;
    gait_status status =
        gait_rig_create(gait_clip_skeleton(clips[0]), clips, 2, allocator, &found, &failure);
    if (status != GAIT_OK) return status;
    const gait_legs *legs = gait_rig_legs(found);
    assert_int_equal(gait_legs_count(legs), 2);
    int foot = gait_legs_foot(legs, 0);
    assert_int_equal(gait_rig_twin(found, foot), gait_legs_foot(legs, 1));
    assert_near(gait_rig_facing(found), 0, 1e-9);
    assert_near(gait_rig_floor(found), 0, 0);
    gait_rig_destroy(found);
    return GAIT_OK;
}

TEST(clips_give_the_legs_and_any_allocation_may_fail) {
    assert_survives_no_memory(describe_hero, NULL);
}

TEST(a_missing_skeleton_or_clip_is_refused) {
    const gait_clip *clips[] = {NULL};
    const gait_skeleton *skeleton = gait_clip_skeleton(rig_hero(HERO_WALK));
    gait_rig *found;
    assert_int_equal(gait_rig_create(NULL, NULL, 0, NULL, &found, NULL), GAIT_ERROR_ARGUMENT);
    assert_int_equal(gait_rig_create(skeleton, clips, 1, NULL, &found, NULL), GAIT_ERROR_ARGUMENT);
    assert_null(found);
    assert_int_equal(gait_rig_hips(NULL), GAIT_NONE);
}

RUN(CASE(a_heel_that_is_kicked_up_at_rest_does_not_turn_the_figure_round),
    CASE(leaf_bones_that_pile_up_on_the_head_add_no_height),
    CASE(a_nameless_figure_is_described_whichever_way_it_faces),
    CASE(a_figure_with_no_toes_that_walks_every_way_faces_the_way_that_it_runs),
    CASE(twins_are_found_in_a_rest_pose_that_is_twisted_off_every_axis),
    CASE(a_root_bone_under_a_body_in_mid_air_adds_no_height),
    CASE(clips_give_the_legs_and_any_allocation_may_fail),
    CASE(a_missing_skeleton_or_clip_is_refused))
