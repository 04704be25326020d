/* Outputs are written whole or not at all, and never over what the input needs. */
#include "support/gltf.h"
#include "support/paths.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static gait_status save(const char *path, const char *sidecar) {
    gait_save_options options;
    gait_save_options_init(&options, sizeof options);
    options.sidecar = sidecar;
    return gait_scene_save(loaded, path, &options, &failure);
}

TEST(touches_nothing_if_one_file_cannot_be_written) {
    assert_ok(load(WALKER));
    assert_int_equal(mkdir("a", 0777), 0);
    put_file("a/out.gltf", "old");
    assert_fails(save("a/out.gltf", "a/no/side.json"), GAIT_ERROR_IO, "a/no/side.json: ");
    assert_fails(save("a/out.gltf", "a"), GAIT_ERROR_IO, "it is a folder");
    assert_fails(save("a/out.obj", NULL), GAIT_ERROR_ARGUMENT, ".glb, .gltf or .bvh");
    assert_string_equal(file_bytes("a/out.gltf", NULL), "old");
    assert_int_equal(entry_count("a"), 1);
}

TEST(leaves_nothing_behind_on_a_full_disk) {
    assert_ok(load(WALKER));
    assert_int_equal(mkdir("b", 0777), 0);
    put_file("b/out.bin", "old");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    /* Room for the .bin, but not for the .gltf. */
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max}), 0);
    gait_status status = save("b/out.gltf", NULL);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_fails(status, GAIT_ERROR_IO, "b/out.gltf: cannot write it");
    assert_string_equal(file_bytes("b/out.bin", NULL), "old");
    assert_int_equal(entry_count("b"), 1);
}

TEST(spares_the_buffer_of_the_input) {
    assert_ok(load(WALKER));
    assert_ok(save("hero.gltf", NULL));
    assert_int_equal(rename("hero.gltf", "source.gltf"), 0);
    assert_ok(load("source.gltf"));
    assert_fails(save("out.glb", "hero.bin"), GAIT_ERROR_ARGUMENT, "would replace the input");
    assert_fails(save("out.gltf", "./out.bin"), GAIT_ERROR_ARGUMENT, "would replace the output");
    assert_ok(gait_scene_remove_animation(loaded, WALK, &failure));
    assert_string_equal(tree_text(round_trip("hero.gltf", NULL), "/buffers/0/uri"), "hero.1.bin");
    assert_ok(load("source.gltf"));
    assert_vec(position_at(WALK, HIPS, 1), 0, 1, 2);
}

static const char *buffer_of_saved(const char *path) {
    assert_ok(save(path, NULL));
    return tree_text(tree_parse(file_bytes(path, NULL)), "/buffers/0/uri");
}

TEST(replaces_only_a_buffer_that_the_output_owned) {
    assert_ok(load(WALKER));
    put_file("all.bin", "another model's");
    assert_int_equal(mkdir("all.1.bin", 0777), 0);
    assert_int_equal(symlink("nowhere", "all.2.bin"), 0);
    for (int round = 0; round < 2; round++)
        assert_string_equal(buffer_of_saved("all.gltf"), "all.3.bin");
    assert_string_equal(file_bytes("all.bin", NULL), "another model's");

    /* Another name for the old output still needs the old buffer. */
    assert_int_equal(link("all.gltf", "backup.GLTF"), 0);
    assert_ok(gait_scene_remove_animation(loaded, WALK, &failure));
    assert_string_equal(buffer_of_saved("all.gltf"), "all.4.bin");
    assert_ok(load("backup.GLTF"));
    assert_vec(position_at(WALK, HIPS, 1), 0, 1, 2);

    for (int round = 0; round < 2; round++)
        assert_string_equal(buffer_of_saved("my walk.gltf"), "my%20walk.bin");
}

TEST(refuses_a_read_only_file) {
    const char *const names[] = {"locked.gltf", "locked.bin", "locked.json"};
    assert_ok(load(WALKER));
    assert_ok(save("locked.gltf", "locked.json"));
    assert_ok(gait_scene_remove_animation(loaded, WALK, &failure));
    for (int i = 0; i < GT_COUNT(names); i++) {
        assert_int_equal(chmod(names[i], 0444), 0);
        assert_fails(save("locked.gltf", "locked.json"), GAIT_ERROR_IO, "it is read-only");
        assert_int_equal(chmod(names[i], 0644), 0);
    }
    assert_ok(load("locked.gltf"));
    assert_vec(position_at(WALK, HIPS, 1), 0, 1, 2);
}

TEST(names_no_folder_in_a_portable_copy) {
    assert_int_equal(mkdir("private", 0777), 0);
    assert_int_equal(mkdir("public", 0777), 0);
    put_file("outside.png", "\x89PNG pixels");
    EDITED(WALKER, "/images",
           "[{\"uri\": \"lost.png\"}, {\"uri\": \"../outside.png\"},"
           " {\"uri\": \"file:///private/a.png\", \"name\": \"/private/a.png\"},"
           " {\"uri\": \"C:%5Cprivate%5cb.png\"}]",
           "/nodes/4/extensions/ACME_cloth/uri", "\"cloth.dat\"");
    assert_int_equal(rename("in.gltf", "private/in.gltf"), 0);
    assert_ok(load("private/in.gltf"));

    /* An ordinary output keeps a link that works, and adds no folder to one that does not. */
    assert_ok(save("public/out.gltf", NULL));
    gt_tree_node *json = tree_parse(file_bytes("public/out.gltf", NULL));
    assert_string_equal(tree_text(json, "/images/0/uri"), "lost.png");
    assert_string_equal(tree_text(json, "/images/1/uri"), "../private/../outside.png");

    gait_save_options options;
    gait_save_options_init(&options, sizeof options);
    options.portable = 1;
    json = round_trip("public/out.gltf", &options);
    assert_string_equal(tree_text(json, "/images/1/uri"), "outside.png");
    assert_string_equal(tree_text(json, "/images/3/uri"), "b.png");
    assert_null(strstr(tree_text(json, "/images"), "private"));
    assert_null(strstr(tree_text(json, "/nodes"), "private"));
}

TEST(refuses_to_unfold_a_sparse_clip_of_many_hours) {
    assert_ok(load(WALKER));
    assert_ok(gait_scene_remove_animation(loaded, KINDS, &failure));
    set_keys(loaded, WALK, HIPS, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
             (float[]){0, 60000}, (float[]){0, 1, 0, 0, 1, 2}, 2);
    assert_fails(save("long.bvh", NULL), GAIT_ERROR_LIMIT, "too many frames for BVH");

    gt_stored_motion **stored = &loaded->animations[WALK].stored;
    assert_ok(gt_stored_create(&loaded->allocator, 2, stored, &failure));
    (*stored)->motion.times[1] = 60000;
    (*stored)->motion.keys[1].yaw = 1;
    gait_save_options options;
    gait_save_options_init(&options, sizeof options);
    options.motion_format = GAIT_MOTION_FORMAT_FLUTTER3D;
    assert_fails(gait_scene_save(loaded, "long.glb", &options, &failure), GAIT_ERROR_LIMIT,
                 "keys in flutter3d's form");
}

TEST(replaces_a_file_through_its_link_and_keeps_its_mode) {
    assert_ok(load(WALKER));
    put_file("real.glb", "old");
    assert_int_equal(chmod("real.glb", 0640), 0);
    assert_int_equal(symlink("real.glb", "link.glb"), 0);
    assert_ok(save("link.glb", NULL));
    struct stat facts;
    assert_int_equal(stat("real.glb", &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0640);
    assert_ok(load("real.glb"));
}

TEST(keeps_a_chunk_that_it_does_not_know) {
    static const char glb[] = "glTF\2\0\0\0\x3C\0\0\0"
                              "\x1C\0\0\0JSON{\"asset\":{\"version\":\"2.0\"}} "
                              "\4\0\0\0ACMEdata";
    put_bytes("in.glb", glb, sizeof glb - 1);
    assert_ok(load("in.glb"));
    assert_ok(save("out.glb", NULL));
    assert_true(files_match("in.glb", "out.glb"));
}

RUN(CASE(touches_nothing_if_one_file_cannot_be_written), CASE(leaves_nothing_behind_on_a_full_disk),
    CASE(spares_the_buffer_of_the_input), CASE(replaces_a_file_through_its_link_and_keeps_its_mode),
    CASE(replaces_only_a_buffer_that_the_output_owned), CASE(refuses_a_read_only_file),
    CASE(names_no_folder_in_a_portable_copy), CASE(refuses_to_unfold_a_sparse_clip_of_many_hours),
    CASE(keeps_a_chunk_that_it_does_not_know))
