/* Hiding folders must leave a file that loads, with its file names as they were. */
#include "io/hidden_folders.h"
#include "support/gltf.h"

static void hide(void *text, size_t size, bool keeps_parent_paths) {
    gait_allocator allocator = gt_arena_make(NULL).allocator;
    gt_file file = {"download", {text, size}};
    assert_int_equal(gt_hide_folders(file, keeps_parent_paths, &allocator), GAIT_OK);
}

TEST(overwrites_only_the_folders_of_uris_that_leave) {
    char json[] = "{\"images\": [{\"uri\": \"C:\\\\Users\\\\secret\\\\caf\\u00e9.png\"},"
                  "{\"uri\" : \"file:///home/secret/b.png\"}, {\"uri\":\"maps/skin/c.png\"},"
                  "{\"uri\": \"../shared/d.png\"}, {\"name\": \"uri\", \"x\": \"/kept/as/it\"}]}";
    hide(json, strlen(json), true);
    assert_null(strstr(json, "secret"));
    assert_non_null(strstr(json, "/caf\\u00e9.png\""));
    assert_non_null(strstr(json, "/b.png\""));
    assert_non_null(strstr(json, "\"maps/skin/c.png\""));
    assert_non_null(strstr(json, "\"../shared/d.png\""));
    assert_non_null(strstr(json, "\"/kept/as/it\""));
    hide(json, strlen(json), false);
    assert_null(strstr(json, "shared"));
}

TEST(keeps_textures_from_two_folders_apart) {
    char json[] = "{\"uri\": \"/art/left/t.png\",\"uri\": \"/art/rite/t.png\"}";
    hide(json, strlen(json), false);
    assert_memory_not_equal(strstr(json, "../"), strstr(strchr(json, ','), "../"), 10);
}

TEST(leaves_an_fbx_that_loads) {
    size_t size = 0;
    const char *original = file_bytes(FIXTURE("walker.fbx"), &size);
    char *copy = memcpy(test_calloc(size + 1, 1), original, size);
    hide(copy, size, false);
    assert_null(strstr(copy, "\\art\\"));
    assert_non_null(strstr(copy, "/weave.png\""));
    gait_scene *scene = NULL;
    assert_int_equal(
        gait_scene_load_memory(copy, size, "walker.fbx", NULL, NULL, NULL, &scene, NULL), GAIT_OK);
    gait_scene_destroy(scene);
    test_free(copy);
}

TEST(finds_a_path_inside_an_fbx_comment) {
    char fbx[] = "; FBX 7.4.0 project file\nConnections: {\n"
                 "Comments: \"see http://kept.example/a/b, skin-file:/home/secret/skin.fbx\"\n}\n";
    hide(fbx, strlen(fbx), false);
    assert_null(strstr(fbx, "secret"));
    assert_non_null(strstr(fbx, "see http://kept.example/a/b, skin-"));
    assert_non_null(strstr(fbx, "/skin.fbx\""));
}

RUN(CASE(finds_a_path_inside_an_fbx_comment), CASE(overwrites_only_the_folders_of_uris_that_leave),
    CASE(keeps_textures_from_two_folders_apart), CASE(leaves_an_fbx_that_loads))
