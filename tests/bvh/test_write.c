/* A scene that is saved as BVH keeps every joint where it was. */
#include "support/bvh.h"
#include "support/paths.h"

#include <unistd.h>

enum { NODES = 6, KEYS = 31, RATE = 30 };

static void save_and_load(const gait_scene *scene) {
    gait_load_options options;
    gait_load_options_init(&options, sizeof options);
    options.up.y = 1;
    options.keep_first_frame = 1;
    command_scratch();
    assert_ok(gait_scene_save(scene, "out.BVH", NULL, &failure));
    assert_ok(bvh_load(file_bytes("out.BVH", NULL), &options));
}

static void random_rotation(uint64_t *seed, float q[4]) {
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        q[i] = (float)random_between(seed, -1, 1);
        sum += q[i] * q[i];
    }
    for (int i = 0; i < 4; i++)
        q[i] /= (float)sqrt(sum);
}

/* Has everything that BVH lacks: two roots, rotated and scaled rest transforms, and awkward
 * names. */
static gait_scene *random_scene(uint64_t seed) {
    const char *names[NODES] = {"a b", "{c}", "", "d", "e", "f"};
    const int parents[NODES] = {GAIT_NONE, 0, 1, 0, GAIT_NONE, 4};
    gait_transform rests[NODES];
    float times[KEYS], values[4 * KEYS];
    for (int node = 0; node < NODES; node++) {
        float size = (float)random_between(&seed, 0.5, 2);
        random_rotation(&seed, values);
        rests[node] = (gait_transform){{size, 1, -0.5f},
                                       {values[0], values[1], values[2], values[3]},
                                       {size, size, node == 1 ? 1 : size}};
    }
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, names, parents, rests, NODES, &failure));
    assert_ok(gait_scene_add_animation(scene, "tumble", NULL, &failure));
    for (int node = 0; node < NODES; node++) {
        for (int key = 0; key < KEYS; key++) {
            times[key] = (float)key / RATE;
            random_rotation(&seed, values + 4 * key);
        }
        set_keys(scene, 0, node, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR, times, values,
                 KEYS);
    }
    set_keys(scene, 0, 3, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_STEP, times, values, KEYS);
    return scene;
}

TEST(joints_stay_where_they_were) {
    const char *names[NODES] = {"a_b", "_c_", "Node2", "d", "e", "f"};
    for (uint64_t seed = 1; seed <= 4; seed++) {
        gait_scene *scene = random_scene(seed);
        save_and_load(scene);
        assert_int_equal(bvh_frame_count(), KEYS);
        for (int node = 0, joint; node < NODES; node++) {
            assert_ok(gait_scene_find_node(bvh_scene, names[node], &joint, &failure));
            for (int key = -1; key < KEYS; key++) {
                gait_dvec3 was = bvh_position(scene, node, (float)key / RATE);
                assert_position(joint, (float)key / RATE, was.x, was.y, was.z);
            }
        }
        gait_scene_destroy(scene);
    }
}

TEST(a_bvh_file_keeps_its_numbers_through_gimbal_lock_and_whole_turns) {
    assert_ok(bvh_load(BVH_FIGURE "Frames: 4\nFrame Time: 0.05\n"
                                  "0 10 0 0 0 0 0 0 0 0 0 0\n1 10 0 0 0 120 0 45 0 0 0 0\n"
                                  "2 10 0 0 0 240 30 90 20 0 0 0\n3 10 0 0 0 360 0 135 0 0 0 0\n",
                       NULL));
    gait_dvec3 locked = bvh_position(bvh_scene, BVH_HAND, 0.1);
    save_and_load(bvh_scene);
    assert_int_equal(gait_scene_node_count(bvh_scene), BVH_NODES);
    assert_position(BVH_HAND, 0.1, locked.x, locked.y, locked.z);
    const char *text = file_bytes("out.BVH", NULL);
    assert_contains(text, "Frames: 4\n");
    assert_contains(text, "\n3 10 0 0 0 360 ");
}

TEST(sparse_keys_are_sampled) {
    gait_scene *scene = stick_figure();
    assert_ok(gait_scene_add_animation(scene, "glide", NULL, &failure));
    set_keys(scene, 0, STICK_HIPS, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
             (float[]){2, 3}, (float[]){0, 1, 0, 0, 1, 6}, 2);
    save_and_load(scene);
    assert_int_equal(bvh_frame_count(), 61);
    assert_position(0, 0.5, 0, 1, 3);
    gait_scene_destroy(scene);
}

TEST(no_clip_is_the_rest_pose_and_two_are_refused) {
    gait_scene *scene = stick_figure();
    save_and_load(scene);
    assert_int_equal(bvh_frame_count(), 1);
    add_path(scene, "walk", path_walk, 1);
    add_path(scene, "arc", path_arc, 1);
    assert_fails(gait_scene_save(scene, "two.bvh", NULL, &failure), GAIT_ERROR_ARGUMENT,
                 "one clip");
    assert_int_not_equal(access("two.bvh", F_OK), 0);
    gait_scene_destroy(scene);
}

RUN(CASE(joints_stay_where_they_were),
    CASE(a_bvh_file_keeps_its_numbers_through_gimbal_lock_and_whole_turns),
    CASE(sparse_keys_are_sampled), CASE(no_clip_is_the_rest_pose_and_two_are_refused))
