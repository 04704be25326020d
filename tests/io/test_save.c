/* Saving keeps what was not edited, and writes what was. */
#include "support/gltf.h"
#include "support/paths.h"

#include <sys/stat.h>

static const gait_transform identity = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

/* The floats that an accessor of out.gltf refers to, read without the glTF reader. */
static const float *floats_of(gt_tree_node *json, int accessor) {
    gt_tree_node *item = gt_tree_at(tree_at(json, "/accessors"), accessor);
    gt_tree_node *view =
        gt_tree_at(tree_at(json, "/bufferViews"), (int)tree_number(item, "/bufferView"));
    int offset = (int)gt_tree_as_whole(gt_tree_get(item, "byteOffset"));
    return (const float *)(file_bytes("out.bin", NULL) + (int)tree_number(view, "/byteOffset") +
                           offset);
}

static void rekey_hips(float distance) {
    set_keys(loaded, WALK, HIPS, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
             (float[]){0, 1}, (float[]){0, 1, 0, 0, 1, distance}, 2);
}

TEST(keeps_all_that_it_does_not_understand) {
    assert_ok(load(WALKER));
    assert_ok(gait_scene_save(loaded, "between.glb", NULL, &failure));
    assert_ok(load("between.glb"));
    gt_tree_node *after = round_trip("out.gltf", NULL);
    gt_tree_node *before = tree_parse(file_bytes(WALKER, NULL));
    gt_tree_remove(before, "buffers");
    for (const gt_tree_member *at = gt_tree_first(before); at; at = gt_tree_next(at))
        assert_string_equal(tree_text(gt_tree_get(after, at->key), ""), tree_text(at->value, ""));
    const char *const spellings[] = {"1.50", "1e2", "12345678901234567890123", "é\\u0000😀"};
    for (int i = 0; i < GT_COUNT(spellings); i++)
        assert_contains(file_bytes("out.gltf", NULL), spellings[i]);
}

TEST(keeps_morph_keys_and_what_an_extension_points_at) {
    assert_ok(load(WALKER));
    rekey_hips(3);
    assert_ok(gait_scene_remove_animation(loaded, KINDS, &failure));
    gt_tree_node *json = round_trip("out.gltf", NULL);
    assert_vec(position_at(WALK, HIPS, 1), 0, 1, 3);
    assert_near(tree_number(json, "/nodes/4/extensions/ACME_cloth/stiffness"), 11, 0);
    assert_memory_equal(floats_of(json, 11), ((float[]){7, 8, 9}), 3 * sizeof(float));
    assert_string_equal(tree_text(json, "/animations/0/channels/1/target/path"), "weights");
    assert_memory_equal(floats_of(json, (int)tree_number(json, "/animations/0/samplers/1/output")),
                        ((float[]){0, 1, 0}), 3 * sizeof(float));
    /* The walker's 484 bytes lose the hips' 36 and the 160 of `kinds`, and gain 8 and 24. */
    assert_near(tree_number(json, "/buffers/0/byteLength"), 484 - 36 - 160 + 8 + 24, 0);
}

TEST(lets_no_dead_keys_pile_up) {
    const char *const paths[] = {WALKER, FIXTURE("meshopt.gltf")};
    for (int i = 0; i < GT_COUNT(paths); i++) {
        size_t first = 0;
        size_t size;
        assert_ok(load(paths[i]));
        for (int round = 0; round < 5; round++) {
            rekey_hips((float)round);
            assert_ok(gait_scene_save(loaded, "out.glb", NULL, &failure));
            assert_ok(load("out.glb"));
            file_bytes("out.glb", round == 0 ? &first : &size);
        }
        assert_int_equal(size, first);
        assert_vec(position_at(WALK, HIPS, 1), 0, 1, 4);
    }
    assert_vec(position_at(WALK, LEFT_FOOT, 0.5), 0.125, 0.25, 2); /* from the view that was cut */
}

TEST(parts_channels_that_shared_a_sampler) {
    assert_ok(
        load(EDITED(WALKER, "/animations/0/channels/-",
                    "{\"sampler\": 0, \"target\": {\"node\": 2, \"path\": \"translation\"}}")));
    rekey_hips(3);
    round_trip("out.gltf", NULL);
    assert_vec(position_at(WALK, LEFT_FOOT, 1), 0, 2, 5);
}

TEST(writes_a_new_root_and_the_skin_that_it_joins) {
    assert_ok(load(WALKER));
    assert_ok(gait_scene_add_nodes(loaded, (const char *[]){"root"}, (int[]){GAIT_NONE}, &identity,
                                   1, &failure));
    loaded->nodes[ARMATURE].parent = WALKER_NODES;
    loaded->nodes[ARMATURE].rest.translation.x = 5;
    assert_ok(gt_scene_sort(loaded, &failure));
    loaded->skins[0].joints[0] = WALKER_NODES;
    loaded->skins[0].skeleton = WALKER_NODES;
    loaded->skins[0].inverse_binds[0].m[12] = 6;
    gt_tree_node *json = round_trip("out.gltf", NULL);
    assert_string_equal(tree_text(json, "/scenes/0/nodes"), "[5,4]");
    assert_string_equal(tree_text(json, "/nodes/5"), "{\"name\":\"root\",\"children\":[0]}");
    assert_string_equal(tree_text(json, "/skins/0/joints"), "[5,2,3]");
    assert_near(tree_number(json, "/skins/0/skeleton"), 5, 0);
    assert_near(floats_of(json, (int)tree_number(json, "/skins/0/inverseBindMatrices"))[12], 6, 0);
    assert_vec(position_at(WALK, HIPS, 1), 5, 1, 2);
}

TEST(writes_only_keys_that_gltf_allows) {
    assert_ok(load(WALKER));
    set_keys(loaded, WALK, ARMATURE, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR,
             (float[]){0, 1, 1}, (float[]){0, 0, 0, 2, 0, 0, 0, 1, 0, 1, 0, 0}, 3);
    gt_tree_node *json = round_trip("out.gltf", NULL);
    assert_false(tree_has(json, "/nodes/0/matrix"));
    const gt_track *track =
        gt_animation_track(&loaded->animations[WALK], ARMATURE, GAIT_PROPERTY_ROTATION);
    assert_true(track->times[1] < 1 && track->times[2] == 1);
    assert_near(track->values[3], 1, 0);
    assert_vec(position_at(WALK, HIPS, 1), 0, 1, -2);
}

TEST(starts_an_early_clip_at_zero) {
    assert_ok(load(WALKER));
    set_keys(loaded, WALK, HIPS, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
             (float[]){-0.5F, 1}, (float[]){0, 1, 0, 0, 1, 3}, 2);
    assert_ok(gait_scene_add_marker(loaded, WALK, "step", -0.25, &failure));
    assert_ok(gait_scene_save(loaded, "first.glb", NULL, &failure));
    assert_vec(position_at(WALK, HIPS, 0), 0, 1, 1); /* the scene keeps its clock */
    gt_tree_node *json = round_trip("out.gltf", NULL);
    assert_vec(position_at(WALK, HIPS, 0), 0, 1, 0);
    assert_vec(position_at(WALK, HIPS, 1.5), 0, 1, 3);
    assert_near(tree_number(json, "/animations/0/extras/gaitClip/markers/0/time"), 0.25, 0);
    assert_memory_equal(floats_of(json, (int)tree_number(json, "/animations/0/samplers/1/input")),
                        ((float[]){0.5F, 1, 1.5F}), 3 * sizeof(float));
}

TEST(keeps_the_clock_of_a_file_that_started_early) {
    /* The times are -1, 0 and 1. */
    assert_ok(load(EDITED(
        WALKER, "/buffers/-", "{\"byteLength\": 12, \"uri\": \"data:;base64,AACAvwAAAAAAAIA/\"}",
        "/bufferViews/-", "{\"buffer\": 1, \"byteLength\": 12}", "/accessors/0/bufferView", "9")));
    round_trip("out.gltf", NULL);
    assert_vec(position_at(WALK, HIPS, 0), 0, 1.125, 1);
}

TEST(gives_cubic_rotations_length_one) {
    assert_ok(load(WALKER));
    set_keys(loaded, WALK, HIPS, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_CUBIC, (float[]){0, 1},
             (float[24]){[7] = 0.5F, [9] = 1, [19] = 1}, 2);
    gt_tree_node *json = round_trip("out.gltf", NULL);
    assert_memory_equal(floats_of(json, (int)tree_number(json, "/animations/0/samplers/2/output")),
                        ((float[24]){[7] = 1, [9] = 2, [19] = 1}), 24 * sizeof(float));
}

TEST(keeps_a_switch_in_bytes_when_it_is_cut) {
    assert_ok(load(EDITED(
        WALKER, "/buffers/-", "{\"byteLength\": 3, \"uri\": \"data:,%01%00%01\"}", "/bufferViews/-",
        "{\"buffer\": 1, \"byteLength\": 3}", "/accessors/2",
        "{\"bufferView\": 9, \"componentType\": 5121, \"count\": 3, \"type\": \"SCALAR\"}",
        "/animations/0/samplers/1/interpolation", "\"STEP\"", "/animations/0/channels/1/target",
        "{\"path\": \"pointer\", \"extensions\": {\"KHR_animation_pointer\": "
        "{\"pointer\": \"/nodes/4/extensions/KHR_node_visibility/visible\"}}}")));
    assert_ok(gt_animation_cut(&loaded->allocator, loaded->animations, 0.25F, 0.75F, &failure));
    gt_tree_node *json = round_trip("out.gltf", NULL);
    int output = (int)tree_number(json, "/animations/0/samplers/1/output");
    assert_near(tree_number(gt_tree_at(tree_at(json, "/accessors"), output), "/componentType"),
                5121, 0);
    assert_memory_equal(floats_of(json, output), "\1\0\0", 3);
}

TEST(requires_meshopt_where_its_fallback_is_gone) {
    assert_ok(load(EDITED(FIXTURE("meshopt.gltf"), "/extensionsRequired", "", "/buffers/1/uri",
                          "\"gone.bin\"")));
    for (int round = 0; round < 2; round++)
        assert_string_equal(tree_text(round_trip("out.gltf", NULL), "/extensionsRequired"),
                            "[\"EXT_meshopt_compression\"]");
}

TEST(writes_a_scene_that_came_from_no_file) {
    gait_scene_destroy(loaded);
    loaded = stick_figure();
    add_path(loaded, "caf\xE9", path_walk, 1);
    assert_ok(gait_scene_add_animation(loaded, "empty", NULL, &failure));
    assert_ok(
        gait_scene_add_skin(loaded, (int[]){STICK_HIPS, STICK_HEAD}, NULL, 2, NULL, &failure));
    gt_tree_node *json = round_trip("out.gltf", NULL);
    assert_string_equal(tree_text(json, "/asset/version"), "2.0");
    assert_string_equal(tree_text(json, "/scenes/0/nodes"), "[0]");
    assert_string_equal(tree_text(json, "/skins/0/joints"), "[1,2]");
    assert_string_equal(tree_text(json, "/animations/0/name"), "caf%E9");
    assert_int_equal(tree_count(json, "/animations/1/channels"), 1);
    assert_near(position_at(0, STICK_HIPS, 0.75).z, 1.5, 1e-6);
}

TEST(finds_its_images_from_anywhere) {
    put_file("skin.png", "\x89PNG pixels");
    assert_ok(
        load(EDITED(WALKER, "/images", "[{\"uri\": \"skin.png\"}, {\"uri\": \"lost.png\"}]")));
    assert_contains(notices(), "images[1], \"lost.png\"");
    assert_string_equal(tree_text(round_trip("beside.gltf", NULL), "/images/0/uri"), "skin.png");
    assert_int_equal(mkdir("far", 0777), 0);
    gt_tree_node *json = round_trip("far/out.gltf", NULL);
    assert_string_equal(tree_text(json, "/images/0/mimeType"), "image/png");
    assert_string_equal(tree_text(json, "/images/1/uri"), "../lost.png");
    gt_tree_node *view =
        gt_tree_at(tree_at(json, "/bufferViews"), (int)tree_number(json, "/images/0/bufferView"));
    assert_memory_equal(file_bytes("far/out.bin", NULL) + (int)tree_number(view, "/byteOffset"),
                        "\x89PNG pixels", 11);
}

RUN(CASE(keeps_all_that_it_does_not_understand),
    CASE(keeps_morph_keys_and_what_an_extension_points_at), CASE(lets_no_dead_keys_pile_up),
    CASE(parts_channels_that_shared_a_sampler), CASE(writes_a_new_root_and_the_skin_that_it_joins),
    CASE(writes_only_keys_that_gltf_allows), CASE(writes_a_scene_that_came_from_no_file),
    CASE(starts_an_early_clip_at_zero), CASE(keeps_the_clock_of_a_file_that_started_early),
    CASE(gives_cubic_rotations_length_one), CASE(keeps_a_switch_in_bytes_when_it_is_cut),
    CASE(requires_meshopt_where_its_fallback_is_gone), CASE(finds_its_images_from_anywhere))
