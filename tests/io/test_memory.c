/* Loading from memory and saving to memory, and gait_file_write. */
#include "support/bvh.h"
#include "support/gltf.h"
#include "support/heap.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A folder in memory, which both callbacks use. */
typedef struct memory_file {
    char name[64];
    char bytes[1 << 15];
    size_t size;
} memory_file;

static memory_file files[4];
static int file_count;

static gait_status write_file(void *context, const char *name, const void *bytes, size_t size) {
    assert_ptr_equal(context, files);
    if (file_count == GT_COUNT(files)) return GAIT_ERROR_IO;
    memory_file *file = &files[file_count++];
    assert_true(size < sizeof file->bytes);
    *file = (memory_file){.size = size};
    gt_append(file->name, sizeof file->name, "%s", name);
    memcpy(file->bytes, bytes, size);
    return GAIT_OK;
}

static gait_status read_file(void *context, const char *path, const void **bytes, size_t *size) {
    assert_ptr_equal(context, files);
    for (int i = 0; i < file_count; i++) {
        if (strcmp(files[i].name, path) != 0) continue;
        *bytes = files[i].bytes;
        *size = files[i].size;
        return GAIT_OK;
    }
    return GAIT_ERROR_NOT_FOUND;
}

static const gait_file_writer writer = {write_file, files};
static const gait_file_reader reader = {read_file, files};

static gait_status load_bytes(const void *bytes, size_t size, const char *name,
                              const gait_load_options *options) {
    gait_scene_destroy(loaded);
    loaded = NULL;
    return gait_scene_load_memory(bytes, size, name, &reader, options, NULL, &loaded, &failure);
}

static gait_status load_text(const char *text, const gait_load_options *options) {
    return load_bytes(text, strlen(text), "model.gltf", options);
}

TEST(gives_the_same_bytes_as_saving_to_disk) {
    gait_save_options options;
    gait_save_options_init(&options, sizeof options);
    options.sidecar = "motion.json";
    file_count = 0;
    assert_ok(load(WALKER));
    assert_ok(gait_scene_save_memory(loaded, "my walk.gltf", &writer, &options, &failure));
    assert_int_equal(entry_count("."), 0);
    assert_ok(gait_scene_save(loaded, "my walk.gltf", &options, &failure));
    const char *names[] = {"my walk.bin", "my walk.gltf", "motion.json"};
    assert_int_equal(file_count, GT_COUNT(names));
    for (int i = 0; i < GT_COUNT(names); i++) {
        size_t size;
        const char *on_disk = file_bytes(names[i], &size);
        assert_string_equal(files[i].name, names[i]);
        assert_int_equal(files[i].size, size);
        assert_memory_equal(files[i].bytes, on_disk, size);
    }
}

TEST(reads_a_buffer_through_the_callback) {
    file_count = 0;
    assert_ok(load(WALKER));
    gait_dvec3 hips = position_at(WALK, HIPS, 0.5);
    assert_ok(gait_scene_save_memory(loaded, "a b.gltf", &writer, NULL, &failure));
    assert_ok(load_text(files[1].bytes, NULL));
    assert_vec(position_at(WALK, HIPS, 0.5), hips.x, hips.y, hips.z);
    file_count = 0;
    assert_fails(load_text(files[1].bytes, NULL), GAIT_ERROR_IO,
                 "model.gltf: buffers[0].uri: \"a%20b.bin\": cannot read it: it was not supplied");
}

TEST(embeds_images_after_the_reader_is_gone) {
    static const char png[] = "\x89PNG pixels";
    file_count = 0;
    assert_ok(write_file(files, "maps/skin.png", png, sizeof png));
    assert_ok(load_text("{\"asset\":{\"version\":\"2.0\"},\"images\":"
                        "[{\"uri\":\"maps\\\\skin.png\"},{\"uri\":\"gone.png\"}]}",
                        NULL));
    assert_contains(notices(), "only link to images[1]");
    file_count = 0;
    assert_ok(gait_scene_save_memory(loaded, "out.gltf", &writer, NULL, &failure));
    assert_memory_equal(files[0].bytes, png, sizeof png);
    assert_contains(files[1].bytes, "\"mimeType\": \"image/png\"");
    assert_contains(files[1].bytes, "\"uri\": \"gone.png\"");
}

TEST(keeps_the_reader_inside_the_folder_unless_there_is_an_asset_root) {
    const char *paths[] = {"../a.bin", "b/./../../a.bin", "/a.bin", "sub/../a.bin"};
    gait_load_options options;
    gait_load_options_init(&options, sizeof options);
    options.asset_root = "..";
    for (int i = 0; i < GT_COUNT(paths); i++) {
        char text[128] = "";
        gt_append(
            text, sizeof text,
            "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"byteLength\":1,\"uri\":\"%s\"}]}",
            paths[i]);
        file_count = 0;
        assert_ok(write_file(files, paths[i], "x", 1));
        if (i < 3)
            assert_fails(load_text(text, NULL), GAIT_ERROR_IO, "outside the input's folder");
        else
            assert_ok(load_text(text, NULL));
        assert_ok(load_text(text, &options));
    }
}

TEST(names_a_bvh_clip_and_reports_a_failed_writer) {
    static const char take[] = BVH_FIGURE "Frames: 1\nFrame Time: 1\n0 0 0 0 0 0 0 0 0 0 0 0 junk";
    assert_ok(load_bytes(take, strlen(take) - strlen(" junk"), "takes/jog.bvh", NULL));
    assert_string_equal(gait_scene_animation_name(loaded, 0), "jog");
    file_count = GT_COUNT(files);
    assert_fails(gait_scene_save_memory(loaded, "jog.glb", &writer, NULL, &failure), GAIT_ERROR_IO,
                 "jog.glb: cannot write it");
    assert_fails(load_bytes(NULL, 0, "none.glb", NULL), GAIT_ERROR_DATA, "none.glb: byte 0");
}

TEST(writes_any_bytes_through_links_but_not_over_read_only_files) {
    struct stat info;
    command_scratch();
    assert_ok(gait_file_write("real", "old", 3, &failure));
    assert_int_equal(symlink("real", "link"), 0);
    assert_ok(gait_file_write("link", "new", 3, &failure));
    assert_true(lstat("link", &info) == 0 && S_ISLNK(info.st_mode));
    assert_int_equal(chmod("real", 0444), 0);
    assert_fails(gait_file_write("real", "", 0, &failure), GAIT_ERROR_IO,
                 "real: cannot write it: it is read-only");
    assert_string_equal(file_bytes("real", NULL), "new");
}

static gait_status write_draft(const gait_allocator *allocator, void *path) {
    gait_draft *draft;
    gait_status status = gait_draft_create(path, allocator, &draft, &failure);
    if (status == GAIT_OK) status = gait_draft_commit(draft, &failure);
    gait_draft_destroy(draft);
    return status;
}

TEST(a_draft_replaces_its_file_only_when_committed) {
    command_scratch();
    assert_int_equal(mkdir("drafts", 0777), 0);
    put_file("drafts/out", "old");
    for (int commits = 0; commits < 2; commits++) {
        gait_draft *draft;
        assert_ok(gait_draft_create("drafts/out", NULL, &draft, &failure));
        assert_ok(gait_draft_append(draft, "ne", 2, &failure));
        assert_ok(gait_draft_append(draft, "w", 1, &failure));
        assert_string_equal(file_bytes("drafts/out", NULL), "old");
        if (commits) {
            assert_ok(gait_draft_commit(draft, &failure));
            assert_fails(gait_draft_append(draft, "!", 1, &failure), GAIT_ERROR_ARGUMENT,
                         "committed");
        }
        gait_draft_destroy(draft);
        assert_string_equal(file_bytes("drafts/out", NULL), commits ? "new" : "old");
        assert_int_equal(entry_count("drafts"), 1);
    }
    assert_survives_no_memory(write_draft, "drafts/out");
    assert_int_equal(entry_count("drafts"), 1);
}

RUN(CASE(gives_the_same_bytes_as_saving_to_disk), CASE(reads_a_buffer_through_the_callback),
    CASE(embeds_images_after_the_reader_is_gone),
    CASE(keeps_the_reader_inside_the_folder_unless_there_is_an_asset_root),
    CASE(names_a_bvh_clip_and_reports_a_failed_writer),
    CASE(writes_any_bytes_through_links_but_not_over_read_only_files),
    CASE(a_draft_replaces_its_file_only_when_committed))
