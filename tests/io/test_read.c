/* Reading valid glTF files. data/README.md gives the numbers in the fixtures. */
#include "support/gltf.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const float *values_of(int animation, int node, gait_property property) {
    gait_track track;
    gait_track_init(&track, sizeof track);
    assert_true(gait_scene_track(loaded, animation, node, property, &track));
    return track.values;
}

static void assert_walks(void) {
    assert_vec(position_at(WALK, HIPS, 0.25), 0, 1.0625, 0.5);
    assert_vec(position_at(WALK, LEFT_FOOT, 1), 0.125, 0, 2);
}

TEST(reads_nodes_skins_and_interleaved_vertices) {
    assert_ok(load(WALKER));
    assert_walks();
    assert_string_equal(notices(), "");
    assert_string_equal(gait_scene_node_name(loaded, RIGHT_FOOT), "RightFoot");
    assert_int_equal(loaded->skins[0].joints[2], RIGHT_FOOT);
    assert_near(loaded->skins[0].inverse_binds[2].m[12], 0.125, 0);
    assert_vec(loaded->meshes[0].positions[2], 0, 1.75, 0);
    assert_int_equal(loaded->meshes[0].joints[4], 2);
    assert_near(loaded->meshes[0].weights[4], 1, 0);
}

TEST(keeps_the_heaviest_joints_of_all_sets) {
    /* The second set gives joint 2 the weights 0, 0, 0 and 3 in each vertex. */
    assert_ok(load(
        EDITED(WALKER, "/buffers/-",
               "{\"byteLength\": 24, \"uri\": \"data:;base64,AgICAgICAgICAgICAAAAAwAAAAMAAAAD\"}",
               "/bufferViews/-", "{\"buffer\": 1, \"byteLength\": 24}", "/accessors/-",
               "{\"bufferView\": 9, \"componentType\": 5121, \"count\": 3, \"type\": \"VEC4\"}",
               "/accessors/-",
               "{\"bufferView\": 9, \"byteOffset\": 12, \"componentType\": 5121, \"count\": 3, "
               "\"type\": \"VEC4\"}",
               "/meshes/0/primitives/0/attributes/JOINTS_1", "12",
               "/meshes/0/primitives/0/attributes/WEIGHTS_1", "13")));
    assert_int_equal(loaded->meshes[0].joints[1], 2);
    assert_near(loaded->meshes[0].weights[0], 0.25, 0);
    assert_near(loaded->meshes[0].weights[1], 0.75, 0);
}

TEST(reads_vertices_that_are_only_sparse) {
    assert_ok(load(EDITED(WALKER, "/meshes/0/primitives/0/attributes/POSITION", "5")));
    assert_int_equal(loaded->mesh_count, 1);
    assert_vec(loaded->meshes[0].positions[1], 4, 5, 6);
}

TEST(reads_quantised_sparse_step_and_cubic_keys) {
    assert_ok(load(WALKER));
    const float *turns = values_of(KINDS, LEFT_FOOT, GAIT_PROPERTY_ROTATION);
    assert_near(turns[5], 23170.0 / 32767, 1e-7);
    assert_near(turns[9], -1, 0); /* -32768 is clamped */
    assert_vec(position_at(KINDS, RIGHT_FOOT, 2.49), 0, 1, 0);
    assert_vec(position_at(KINDS, RIGHT_FOOT, 2.99), 4, 6, 6);
    /* Halfway, an out-tangent of 4 over 0.5 s adds 4 * 0.5 / 8. */
    double scale[3];
    int cursor = 0;
    gt_track_sample(gt_animation_track(&loaded->animations[KINDS], RIGHT_FOOT, GAIT_PROPERTY_SCALE),
                    2.25, &cursor, scale);
    assert_near(scale[0], 1.25, 1e-9);
}

TEST(reads_keys_at_a_stride) {
    assert_ok(load(EDITED(WALKER, "/animations/0/samplers/0/output", "7")));
    assert_vec(position_at(WALK, HIPS, 0.5), 0.25, 0, 0);
    assert_vec(position_at(WALK, HIPS, 1), 0, 1.75, 0);
}

TEST(reads_meshopt_and_its_filters) {
    assert_ok(load(FIXTURE("meshopt.gltf")));
    assert_walks();
    const float *turns = values_of(WALK, RIGHT_FOOT, GAIT_PROPERTY_ROTATION);
    assert_near(turns[5], 0.6, 1e-4);
    assert_near(turns[7], 0.8, 1e-4);
}

TEST(takes_a_matrix_apart) {
    /* A scale of 2, a quarter turn about Y, and a step along X. */
    assert_ok(load(EDITED(WALKER, "/nodes/0/matrix", "[0,0,-2,0, 0,2,0,0, 2,0,0,0, 3,0,0,1]")));
    assert_vec(position_at(WALK, HIPS, 1), 7, 2, 0);
    assert_ok(load(EDITED(WALKER, "/nodes/0/matrix", "[1,0,0,0, 0,1,0,0, 0,0,-1,0, 0,0,0,1]")));
    assert_vec(position_at(WALK, LEFT_FOOT, 1), 0.125, 0, -2);
}

TEST(needs_no_skin_clip_or_node) {
    assert_ok(load(EDITED(WALKER, "/skins", "", "/nodes/4/skin", "")));
    assert_walks();
    assert_ok(load(EDITED(WALKER, "/skins/-", "{\"joints\": [3]}", "/animations", "")));
    assert_int_equal(loaded->skin_count, 2);
    assert_near(loaded->skins[1].inverse_binds[0].m[15], 1, 0);
    put_file("bare.gltf", "{\"asset\": {\"version\": \"2.0\"}}");
    assert_ok(load("bare.gltf"));
    assert_int_equal(gait_scene_node_count(loaded), 0);
}

TEST(takes_the_last_of_two_channels_with_one_target) {
    assert_ok(load(EDITED(WALKER, "/animations/0/samplers/1/output", "7",
                          "/animations/0/channels/1/target",
                          "{\"node\": 1, \"path\": \"translation\"}")));
    assert_vec(position_at(WALK, HIPS, 1), 0, 1.75, 0);
}

TEST(tells_of_what_it_keeps_but_does_not_apply) {
    assert_ok(
        load(EDITED(WALKER, "/extensionsRequired", "[\"KHR_mesh_quantization\", \"ACME_cloth\"]",
                    "/animations/0/channels/0/target",
                    "{\"path\": \"pointer\", \"extensions\": {\"KHR_animation_pointer\": "
                    "{\"pointer\": \"/nodes/1/translation\"}}}")));
    assert_contains(notices(), "requires the extension ACME_cloth");
    assert_null(strstr(notices(), "KHR_animation_pointer"));
}

TEST(goes_by_content_and_skips_a_byte_order_mark) {
    assert_ok(load(replace_text(WALKER, "{", "\xEF\xBB\xBF\r\n{", "download")));
    assert_ok(gait_scene_save(loaded, "WALK.GLB", NULL, &failure));
    assert_int_equal(rename("WALK.GLB", "misnamed.gltf"), 0);
    assert_ok(load("misnamed.gltf"));
    assert_walks();
}

/* Loads art/in.gltf, whose buffer is at this URI. art/a b%.bin and outside.bin would both do. */
static gait_status load_linked(const char *uri, const char *asset_root) {
    assert_ok(load(WALKER));
    mkdir("art", 0777);
    assert_ok(gait_scene_save(loaded, "art/a b%.gltf", NULL, &failure));
    assert_ok(gait_scene_save(loaded, "outside.gltf", NULL, &failure));
    replace_text("outside.gltf", "outside.bin", uri, "art/in.gltf");
    gait_load_options options;
    gait_load_options_init(&options, sizeof options);
    options.asset_root = asset_root;
    return load_with("art/in.gltf", &options);
}

TEST(finds_buffers_beside_the_file) {
    const char *const uris[] = {"a%20b%25.bin", "a b%.bin", "..\\\\art\\\\a b%.bin"};
    for (int i = 0; i < GT_COUNT(uris); i++) {
        assert_ok(load_linked(uris[i], NULL));
        assert_walks();
    }
    assert_contains(file_bytes("art/a b%.gltf", NULL), "\"a%20b%25.bin\"");
    assert_fails(load_linked("gone.bin", NULL), GAIT_ERROR_IO, "buffers[0].uri: \"gone.bin\"");
}

TEST(leaves_its_folder_only_for_the_asset_root) {
    assert_fails(load_linked("../outside.bin", NULL), GAIT_ERROR_IO, "the asset root");
    assert_fails(load_linked("%2e%2e/outside.bin", "art"), GAIT_ERROR_IO, "the asset root");
    assert_int_equal(symlink("../outside.bin", "art/link.bin"), 0);
    assert_fails(load_linked("link.bin", NULL), GAIT_ERROR_IO, "the asset root");
    assert_ok(load_linked("../outside.bin", "."));
    assert_walks();
}

TEST(refuses_a_uri_with_a_host) {
    assert_fails(load_linked("https://host.invalid/a.bin", "."), GAIT_ERROR_UNSUPPORTED, "network");
    assert_fails(load_linked("//host.invalid/a.bin", "."), GAIT_ERROR_UNSUPPORTED, "network");
}

RUN(CASE(keeps_the_heaviest_joints_of_all_sets), CASE(reads_vertices_that_are_only_sparse),
    CASE(reads_nodes_skins_and_interleaved_vertices),
    CASE(reads_quantised_sparse_step_and_cubic_keys), CASE(reads_keys_at_a_stride),
    CASE(reads_meshopt_and_its_filters), CASE(takes_a_matrix_apart),
    CASE(needs_no_skin_clip_or_node), CASE(takes_the_last_of_two_channels_with_one_target),
    CASE(goes_by_content_and_skips_a_byte_order_mark), CASE(finds_buffers_beside_the_file),
    CASE(leaves_its_folder_only_for_the_asset_root),
    CASE(tells_of_what_it_keeps_but_does_not_apply), CASE(refuses_a_uri_with_a_host))
