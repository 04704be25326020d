/* Skins that list fewer joints than the character has, or more. */
#include "hero.h"
#include "scene/scene.h"
#include "support/analysis.h"
#include "support/hero_scene.h"
#include "support/paths.h"

static const int WALK = HERO_IN_PLACE + HERO_WALK;

/* Appends the demo's skeleton, with no mesh, and returns the offset of its nodes. */
static int add_skeleton(gait_scene *scene) {
    int first = gait_scene_node_count(scene);
    for (int node = 0; node < HERO_NODES; node++) {
        int parent = gait_scene_node_parent(hero(), node);
        if (parent != GAIT_NONE) parent += first;
        assert_ok(gait_scene_add_nodes(scene, NULL, &parent, gait_scene_node_rest(hero(), node), 1,
                                       &failure));
    }
    return first;
}

/* Copies the keys of the walk in place, for the nodes below `end`. */
static void key_walk(gait_scene *scene, int first, int end) {
    for (int node = 0; node < end; node++)
        for (int rotates = 0; rotates < 2; rotates++) {
            gait_track track;
            gait_track_init(&track, sizeof track);
            if (!gait_scene_track(hero(), WALK, node, (gait_property)rotates, &track)) continue;
            track.node += first;
            assert_ok(gait_scene_set_track(scene, 0, &track, &failure));
        }
}

static gait_scene *walking_skeleton(void) {
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_animation(scene, "walk", NULL, &failure));
    key_walk(scene, add_skeleton(scene), HERO_NODES);
    return scene;
}

/* Skins a node and all below it, with every later node of the scene if `all`. */
static void skin_from(gait_scene *scene, int top, bool all) {
    int joints[4 * HERO_NODES];
    int count = 0;
    for (int node = top; node < gait_scene_node_count(scene); node++)
        if (all || gt_scene_is_in_subtree(scene, node, top)) joints[count++] = node;
    assert_ok(gait_scene_add_skin(scene, joints, NULL, count, NULL, &failure));
}

static void assert_walks(gait_scene *scene) {
    analyse(scene, 0);
    assert_int_equal(analysed.contact_count, 2);
    assert_true(analysed.contact_nodes[0] < HERO_NODES);
    assert_near(analysed.cycle_offset.z, 1.4, 0.05);
    gait_scene_destroy(scene);
}

TEST(legs_that_the_skin_lacks_still_walk) {
    gait_scene *scene = walking_skeleton();
    skin_from(scene, HERO_SPINE, false);
    assert_walks(scene);
}

/* The controls have more joints, and follow the hips, but their legs never bend. */
TEST(a_control_rig_in_the_skin_is_not_the_body) {
    gait_scene *scene = walking_skeleton();
    int controls = add_skeleton(scene);
    key_walk(scene, controls, HERO_HIPS + 1);
    int head = controls + HERO_HEAD;
    assert_ok(gait_scene_add_nodes(scene, NULL, &head, gait_scene_node_rest(hero(), HERO_ARMATURE),
                                   1, &failure));
    skin_from(scene, 0, true);
    assert_walks(scene);
}

/* An FBX file keys every control, and may have many more of them than joints. */
TEST(controls_outside_the_skin_are_no_part_of_the_body) {
    gait_scene *scene = walking_skeleton();
    skin_from(scene, HERO_HIPS, false);
    analyse(scene, 0);
    double height = analysed.character_height;
    for (int i = 0; i < 3; i++) {
        int controls = add_skeleton(scene);
        scene->nodes[controls].rest.translation.y = -1;
        key_walk(scene, controls, HERO_NODES);
    }
    analyse(scene, 0);
    assert_near(analysed.character_height, height, 1e-6);
    assert_walks(scene);
}

RUN(CASE(legs_that_the_skin_lacks_still_walk), CASE(a_control_rig_in_the_skin_is_not_the_body),
    CASE(controls_outside_the_skin_are_no_part_of_the_body))
