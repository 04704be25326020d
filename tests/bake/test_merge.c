#include "support/analysis.h"
#include "support/heap.h"
#include "support/hero_scene.h"

#include <stdio.h>

typedef struct build {
    const char *prefix;
    float size;
    bool rolled; /* every joint's axes are rotated 90 degrees about X, and it faces -Z */
    int renamed; /* from this node on, the left leg gets other names; or 0 */
} build;

/* The demo character's skeleton, whose rests have no rotation, built another way. */
static gait_scene *rebuilt(const gait_scene *hero, build how) {
    const float half = (float)sqrt(0.5);
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    int joints[HERO_NODES];
    for (int node = 0; node < HERO_NODES; node++) {
        char text[64];
        snprintf(text, sizeof text, "%s%s%s", how.prefix, gait_scene_node_name(hero, node),
                 how.renamed && node >= how.renamed && node <= HERO_LEFT_TOE_TIP ? "2" : "");
        const char *name = text;
        int parent = gait_scene_node_parent(hero, node);
        gait_transform rest = *gait_scene_node_rest(hero, node);
        gait_vec3 p = rest.translation;
        if (how.rolled) p = (gait_vec3){p.x, p.z, -p.y};
        rest.translation = (gait_vec3){how.size * p.x, how.size * p.y, how.size * p.z};
        if (how.rolled && node == HERO_ARMATURE) rest.rotation = (gait_quat){0, half, -half, 0};
        assert_ok(gait_scene_add_nodes(scene, &name, &parent, &rest, 1, &failure));
        joints[node] = node;
    }
    assert_ok(gait_scene_add_skin(scene, joints + 1, NULL, HERO_NODES - 1, NULL, &failure));
    return scene;
}

static void assert_same_performance(build how) {
    gait_scene *scene = rebuilt(hero(), how);
    assert_ok(gait_scene_merge(scene, hero(), &failure));
    assert_int_equal(gait_scene_animation_count(scene), 2 * HERO_CLIPS);
    double across = how.rolled ? -how.size : how.size;
    for (int node = HERO_HIPS; node < HERO_NODES; node++) {
        gait_dvec3 p = world_place(hero(), HERO_ARC_LEFT, node, 0.73);
        assert_place(world_place(scene, HERO_ARC_LEFT, node, 0.73), across * p.x, how.size * p.y,
                     across * p.z, 1e-4 * how.size);
    }
    gait_scene_destroy(scene);
}

TEST(prefixes_do_not_matter) {
    assert_same_performance((build){"mixamorig:", 1, false, 0});
    assert_same_performance((build){"Character1_", 1, false, 0});
}

TEST(height_and_travel_scale_with_the_legs) {
    assert_same_performance((build){"", 0.66F, false, 0});
    assert_same_performance((build){"", 100, false, 0});
}

TEST(bone_axes_and_facing_do_not_matter) {
    assert_same_performance((build){"rig|", 1.3F, true, 0});
}

TEST(stored_motion_scales_too) {
    gait_scene *clips = rebuilt(hero(), (build){"", 1, false, 0});
    gait_scene *scene = rebuilt(hero(), (build){"", 2, false, 0});
    assert_ok(gait_scene_merge(clips, hero(), &failure));
    int in_place;
    assert_ok(gait_extract(clips, analyse(clips, HERO_WALK), "walk", &in_place, &failure));
    assert_ok(gait_scene_merge(scene, clips, &failure));
    analyse(scene, in_place);
    assert_true(analysed.stored);
    assert_place(analysed.cycle_offset, 0, 0, 2.8, 1e-4);
    assert_string_equal(gait_scene_animation_name(scene, in_place), "walk (2)");
    gait_scene_destroy(scene);
    gait_scene_destroy(clips);
}

TEST(other_names_do_not_matter) {
    assert_same_performance((build){"", 1, false, HERO_LEFT_SHIN});
}

TEST(without_legs_a_skeleton_that_does_not_fit_lists_its_joints) {
    gait_scene *scene = stick_figure();
    assert_fails(gait_scene_merge(scene, hero(), &failure), GAIT_ERROR_DATA,
                 "the character has no pair of legs");
    assert_contains(failure.message, gait_scene_node_name(hero(), HERO_LEFT_SHIN));
    assert_int_equal(gait_scene_animation_count(scene), 0);
    gait_scene_destroy(scene);
}

static gait_status merge(const gait_allocator *allocator, void *source) {
    gait_scene *scene = NULL;
    gait_status status = stick_copy(source, allocator, &scene);
    if (status == GAIT_OK) {
        status = gait_scene_merge(scene, source, &failure);
        assert_int_equal(gait_scene_animation_count(scene), status == GAIT_OK ? 3 : 1);
    }
    gait_scene_destroy(scene);
    return status;
}

TEST(no_memory_leaves_the_scene_as_it_was) {
    gait_scene *scene = stick_figure();
    add_path(scene, "clip", path_arc, 0.1);
    add_path(scene, "walk", path_walk, 0.1);
    assert_survives_no_memory(merge, scene);
    gait_scene_destroy(scene);
}

enum { NECKED_HEAD = STICK_NODES, NECKED_NODES };

/* The stick figure, with a neck of no length between its hips and its head. */
static gait_scene *necked_figure(const char *neck) {
    gait_scene *stick = stick_figure();
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    for (int node = 0; node < NECKED_NODES; node++) {
        int like = node == NECKED_HEAD ? STICK_HEAD : node;
        const char *name = node == STICK_HEAD ? neck : gait_scene_node_name(stick, like);
        int parent = node == NECKED_HEAD ? STICK_HEAD : gait_scene_node_parent(stick, like);
        gait_transform rest = *gait_scene_node_rest(stick, like);
        if (node == STICK_HEAD) rest.translation = (gait_vec3){0, 0, 0};
        assert_ok(gait_scene_add_nodes(scene, &name, &parent, &rest, 1, &failure));
    }
    gait_scene_destroy(stick);
    return scene;
}

static gait_delta look_left(double time) {
    return (gait_delta){0, 0, 0, DEGREES(45) * time};
}

TEST(a_joint_that_only_one_rig_has_is_bridged) {
    gait_scene *clips = necked_figure("Neck");
    gait_scene *bare = stick_figure();
    gait_scene *other = necked_figure("Nape");
    add_path(clips, "look", path_walk, 1);
    key_path(clips, 0, STICK_HEAD, look_left, 1);
    key_path(clips, 0, NECKED_HEAD, look_left, 1);
    assert_ok(gait_scene_merge(bare, clips, &failure));
    assert_place(world_point(bare, 0, STICK_HEAD, 1, (gait_dvec3){0, 0, 1}), 1, 1.8, 2, 1e-4);
    assert_ok(gait_scene_merge(other, bare, &failure));
    assert_place(world_point(other, 0, NECKED_HEAD, 1, (gait_dvec3){0, 0, 1}), 1, 1.8, 2, 1e-4);
    gait_scene_destroy(clips);
    gait_scene_destroy(bare);
    gait_scene_destroy(other);
}

/* Hips with many joints beside them, each of which slides its own distance along X. */
static gait_scene *comb(int teeth, bool moves) {
    gait_scene *scene = rebuilt(hero(), (build){"", 1, false, 0});
    int *joints = test_malloc((size_t)teeth * sizeof *joints);
    if (moves) assert_ok(gait_scene_add_animation(scene, "slide", NULL, &failure));
    for (int i = 0; i < teeth; i++) {
        char text[32];
        snprintf(text, sizeof text, "tooth%d", i);
        const char *name = text;
        gait_transform rest = {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        assert_ok(gait_scene_add_nodes(scene, &name, &(int){HERO_ARMATURE}, &rest, 1, &failure));
        joints[i] = HERO_NODES + i;
        gait_track track;
        gait_track_init(&track, sizeof track);
        const float times[] = {0, 1};
        const float values[] = {0, 1, 0, (float)(i + 1) / 1000, 1, 0};
        track.node = joints[i];
        track.property = GAIT_PROPERTY_TRANSLATION;
        track.count = 2;
        track.times = times;
        track.values = values;
        if (moves) assert_ok(gait_scene_set_track(scene, 0, &track, &failure));
    }
    assert_ok(gait_scene_add_skin(scene, joints, NULL, teeth, NULL, &failure));
    test_free(joints);
    return scene;
}

TEST(many_joints_beside_the_hips_keep_their_own_keys_and_clips_get_free_names) {
    enum { TEETH = 2000 };
    gait_scene *scene = comb(TEETH, false);
    gait_scene *clips = comb(TEETH, true);
    for (int i = 0; i < 3; i++)
        assert_ok(gait_scene_merge(scene, clips, &failure));
    assert_string_equal(gait_scene_animation_name(scene, 2), "slide (3)");
    for (int i = 99; i < TEETH; i += 100)
        assert_place(world_place(scene, 2, HERO_NODES + i, 1), (i + 1) / 1000.0, 1, 0, 1e-4);
    gait_scene_destroy(scene);
    gait_scene_destroy(clips);
}

RUN(CASE(many_joints_beside_the_hips_keep_their_own_keys_and_clips_get_free_names),
    CASE(prefixes_do_not_matter), CASE(height_and_travel_scale_with_the_legs),
    CASE(bone_axes_and_facing_do_not_matter), CASE(stored_motion_scales_too),
    CASE(without_legs_a_skeleton_that_does_not_fit_lists_its_joints),
    CASE(other_names_do_not_matter), CASE(no_memory_leaves_the_scene_as_it_was),
    CASE(a_joint_that_only_one_rig_has_is_bridged))
