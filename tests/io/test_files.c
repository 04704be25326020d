/* Outputs are written whole or not at all, and never over what the input needs. */
#include "support/gltf.h"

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
    assert_string_equal(text_at(round_trip("hero.gltf", NULL), "/buffers/0/uri"), "hero.1.bin");
    assert_ok(load("source.gltf"));
    assert_vec(place_at(WALK, HIPS, 1), 0, 1, 2);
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
    CASE(keeps_a_chunk_that_it_does_not_know))
