/* Damaged, inconsistent and oversized glTF files. */
#include "support/gltf.h"
#include "support/heap.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define MESHOPT "/bufferViews/0/extensions/EXT_meshopt_compression"

TEST(names_the_place_of_a_fault) {
    static const char *const faults[][3] = {
        {"/asset", "", "asset: it is missing"},
        {"/nodes", "{}", "nodes: expected an array"},
        {"/nodes/2/children", "[0]", "nodes["},
        {"/nodes/4/children", "[2]", "nodes[4].children[0]: nodes[2] is a child of nodes[1]"},
        {"/nodes/1/children/0", "5", "nodes[1].children[0]: 5 is no index"},
        {"/nodes/1/translation", "[0, 1]", "nodes[1].translation: expected 3 numbers"},
        {"/nodes/1/translation/0", "1e300", "nodes[1]"},
        {"/nodes/4/skin", "1", "nodes[4].skin"},
        {"/scenes/0/nodes/0", "-1", "scenes[0].nodes[0]"},
        {"/skins/0/joints/-", "4", "skins[0]: accessors[10] does not hold a MAT4"},
        {"/buffers/0/byteLength", "9999", "buffers[0]: its data is cut short"},
        {"/buffers/0/uri", "\"data:;base64,A*\"", "buffers[0].uri: character 1"},
        {"/bufferViews/0/byteOffset", "9999", "bufferViews[0]: 60 bytes from byte 9999"},
        {"/bufferViews/0/byteStride", "4", "accessors[1]: its elements of 12 bytes overlap"},
        {"/accessors/1/byteOffset", "28", "accessors[1]: 3 elements from byte 28"},
        {"/accessors/1/count", "2.5", "accessors[1].count"},
        {"/accessors/1/count", "2", "animations[0].samplers[0]: 3 LINEAR keys cannot have 2"},
        {"/accessors/1/type", "\"VEC2\"", "animations[0].samplers[0]: its output"},
        {"/accessors/1/componentType", "5124", "accessors[1]: 5124"},
        {"/animations/0/samplers/0/input", "2", "animations[0].samplers[0]: time goes backwards"},
        {"/animations/0/samplers/0/interpolation", "\"BEZIER\"", "\"BEZIER\" is none of LINEAR"},
        {"/animations/1/channels/2/sampler", "3", "animations[1].channels[2].sampler"}};
    for (int i = 0; i < GT_COUNT(faults); i++) {
        assert_fails(load(EDITED(WALKER, faults[i][0], faults[i][1])), GAIT_ERROR_DATA,
                     faults[i][2]);
        assert_contains(failure.message, "in.gltf: ");
        assert_null(loaded);
    }
}

TEST(refuses_keys_that_are_no_numbers) {
    /* The first bytes of this view are 00 00 00 00 00 00 FF 7F. */
    assert_fails(load(EDITED(WALKER, "/accessors/3/bufferView", "2")), GAIT_ERROR_DATA,
                 "animations[1].samplers[0]");
    assert_fails(load(EDITED(WALKER, "/accessors/5/sparse/values/bufferView", "2")),
                 GAIT_ERROR_DATA,
                 "animations[1].samplers[1]: the value of key 1 is not a finite number");
    assert_fails(load(replace_text(WALKER, "0.125", "NaN", "in.gltf")), GAIT_ERROR_DATA,
                 "JSON has no NaN");
}

TEST(refuses_a_sparse_index_past_the_end) {
    assert_fails(load(EDITED(WALKER, "/accessors/5/sparse/indices",
                             "{\"bufferView\": 2, \"byteOffset\": 6, \"componentType\": 5121}")),
                 GAIT_ERROR_DATA, "accessors[5]: sparse index 255");
}

TEST(refuses_damaged_meshopt_data) {
    const char *path = FIXTURE("meshopt.gltf");
    assert_fails(load(EDITED(path, MESHOPT "/byteLength", "8")), GAIT_ERROR_DATA, "is damaged");
    assert_fails(load(EDITED(path, MESHOPT "/byteStride", "6")), GAIT_ERROR_DATA, "do not suit");
    assert_fails(load(EDITED(path, MESHOPT "/count", "4000000")), GAIT_ERROR_DATA, "its count");
    assert_fails(load(EDITED(path, MESHOPT "/buffer", "1")), GAIT_ERROR_DATA, "bufferViews[0]");
}

TEST(says_what_a_file_is_instead) {
    assert_fails(load(EDITED(WALKER, "/asset/version", "\"1.0\"")), GAIT_ERROR_UNSUPPORTED,
                 "glTF 1.0");
    assert_fails(load(EDITED(WALKER, "/asset/minVersion", "\"2.1\"")), GAIT_ERROR_UNSUPPORTED,
                 "asset.minVersion");
    put_file("in.glb", "version https://git-lfs.github.com/spec/v1\n");
    assert_fails(load("in.glb"), GAIT_ERROR_DATA, "git lfs pull");
    put_file("notes.txt", "hello");
    assert_fails(load("notes.txt"), GAIT_ERROR_UNSUPPORTED, "not glTF, GLB, BVH or FBX");
    assert_fails(load("."), GAIT_ERROR_IO, "a folder");
    assert_int_equal(mkfifo("pipe.glb", 0600), 0);
    assert_fails(load("pipe.glb"), GAIT_ERROR_IO, "not a regular file");
}

/* Truncates a copy of a file shorter and shorter, starting just before its last significant
 * byte. */
static void assert_every_cut_fails(const char *path, const char *copy, size_t spare) {
    size_t size;
    const char *bytes = file_bytes(path, &size);
    put_bytes(copy, bytes, size);
    for (size -= spare; size-- > 0;) {
        assert_int_equal(truncate(copy, (off_t)size), 0);
        assert_fails(load(copy), GAIT_ERROR_DATA, "byte ");
    }
}

TEST(refuses_a_file_cut_at_any_byte) {
    assert_ok(load(WALKER));
    assert_ok(gait_scene_save(loaded, "whole.glb", NULL, &failure));
    assert_every_cut_fails("whole.glb", "cut.glb", 0);
    assert_every_cut_fails(WALKER, "cut.gltf", 1);
}

TEST(refuses_what_a_tiny_file_only_claims) {
    const char *times = "{\"componentType\": 5126, \"type\": \"SCALAR\", \"count\": 4000000000}";
    const char *morphs = "{\"componentType\": 5126, \"type\": \"SCALAR\", \"count\": 3000000000}";
    assert_fails(load(EDITED(WALKER, "/accessors/0", times)), GAIT_ERROR_LIMIT, "4000000000 keys");
    assert_fails(load(EDITED(WALKER, "/accessors/2", morphs)), GAIT_ERROR_LIMIT, "unfolds past");
    put_file("huge.glb", "glTF");
    assert_int_equal(truncate("huge.glb", (off_t)1 << 32), 0);
    assert_fails(load("huge.glb"), GAIT_ERROR_LIMIT, "4 GB");
}

static gait_status load_nodes(int count, bool chained) {
    FILE *file = fopen("nodes.gltf", "w");
    assert_non_null(file);
    fputs("{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{}", file);
    for (int node = 1; node < count; node++)
        fprintf(file, chained ? ",{\"children\": [%d]}" : ",{}", node - 1);
    fputs("]}", file);
    assert_int_equal(fclose(file), 0);
    return load("nodes.gltf");
}

TEST(keeps_to_its_limits_on_nodes_and_depth) {
    assert_ok(load_nodes(65535, false));
    assert_fails(load_nodes(65536, false), GAIT_ERROR_LIMIT, "65535");
    assert_ok(load_nodes(2048, true));
    assert_fails(load_nodes(2050, true), GAIT_ERROR_LIMIT, "2048");
    char deep[4096] = "{\"a\":";
    memset(deep + strlen(deep), '[', sizeof deep / 2);
    put_file("deep.gltf", deep);
    assert_fails(load("deep.gltf"), GAIT_ERROR_DATA, "512 levels");
}

static gait_status load_and_save(const gait_allocator *allocator, void *path) {
    gait_scene *scene;
    gait_save_options options;
    gait_save_options_init(&options, sizeof options);
    options.sidecar = "side.json";
    GT_TRY(gait_scene_load(path, NULL, allocator, &scene, &failure));
    gait_status status = gait_scene_save(scene, "out.gltf", &options, &failure);
    options.motion_format = GAIT_MOTION_FORMAT_FLUTTER3D;
    if (status == GAIT_OK) status = gait_scene_save(scene, "out.glb", &options, &failure);
    gait_scene_destroy(scene);
    return status;
}

TEST(survives_every_allocation_failing) {
    command_scratch();
    assert_survives_no_memory(load_and_save, WALKER);
    assert_survives_no_memory(load_and_save, FIXTURE("meshopt.gltf"));
    assert_survives_no_memory(load_and_save, FIXTURE("extras-version-1.gltf"));
    assert_survives_no_memory(load_and_save, FIXTURE("flutter3d.gltf"));
}

RUN(CASE(names_the_place_of_a_fault), CASE(refuses_keys_that_are_no_numbers),
    CASE(refuses_a_sparse_index_past_the_end), CASE(refuses_damaged_meshopt_data),
    CASE(says_what_a_file_is_instead), CASE(refuses_a_file_cut_at_any_byte),
    CASE(refuses_what_a_tiny_file_only_claims), CASE(keeps_to_its_limits_on_nodes_and_depth),
    CASE(survives_every_allocation_failing))
