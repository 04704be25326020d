/* The .gait file. Offsets and checksums here are worked out from docs/pack.md, not by the library.
 */
#include "support/heap.h"
#include "support/played.h"

#include <stdlib.h>

enum { JOINTS = 11, HEADER = 32, ENTRY = 16, ROOM = 1 << 16 };

typedef struct file {
    _Alignas(16) unsigned char bytes[ROOM];
    size_t size;
} file;

static file good, copy;

/* Small, but with every kind of key, a marker and a skin. */
static gait_pack *save_good(void) {
    gait_scene *scene = tangle(12, JOINTS, 1, false);
    assert_ok(gait_scene_add_marker(scene, 0, "mark", 1, &failure));
    gait_extract_options extract;
    gait_extract_options_init(&extract, sizeof extract);
    extract.samples_per_second = 4;
    extract.rotation = GAIT_TURNING_OFF;
    gait_build_options options = uncentred();
    options.tolerance = 0.05;
    options.extract = &extract;
    gait_pack *pack = pack_of(scene, &options);
    gait_scene_destroy(scene);
    good.size = gait_pack_size(pack);
    assert_ok(gait_pack_save(pack, good.bytes, ROOM / 2, &failure));
    copy = good;
    return pack;
}

static uint32_t crc32(const unsigned char *bytes, size_t size) {
    uint32_t sum = UINT32_MAX;
    for (size_t bit = 0; bit < 8 * size; bit++)
        sum = sum >> 1 ^ ((sum ^ bytes[bit / 8] >> bit % 8) & 1 ? 0xEDB88320 : 0);
    return ~sum;
}

static size_t get(const file *f, size_t at) {
    const unsigned char *b = f->bytes + at;
    return b[0] | b[1] << 8 | b[2] << 16 | (size_t)b[3] << 24;
}

static void put(file *f, size_t at, size_t number) {
    for (int i = 0; i < 4; i++)
        f->bytes[at + i] = (unsigned char)(number >> 8 * i);
}

static void seal(file *f) {
    size_t table_end = HEADER + get(f, 24) * ENTRY;
    size_t offset = table_end;
    for (size_t row = HEADER; row < table_end; offset += get(f, row + 8), row += ENTRY)
        put(f, row + 4, crc32(f->bytes + offset, get(f, row + 8)));
    put(f, 16, f->size);
    put(f, 12, crc32(f->bytes + 16, table_end - 16));
}

/* From a block of just that size, so that a sanitizer sees any read past it. A pack that loads is
 * played from end to end. */
static gait_status load_and_play(const unsigned char *bytes, size_t size) {
    static gait_matrix model[JOINTS], skinning[JOINTS];
    void *exact = memcpy(malloc(size + !size), bytes, size);
    gait_pack *pack;
    gait_status status = gait_pack_load(exact, size, NULL, &pack, &failure);
    assert_true((status == GAIT_OK) == (pack != NULL));
    const gait_clip *clip = gait_pack_clip(pack, 0);
    gait_pose *pose = clip ? pose_of(pack) : NULL;
    for (int i = 0; clip && i <= 2; i++) {
        double time = gait_clip_from(clip) + (gait_clip_to(clip) - gait_clip_from(clip)) * i / 2;
        assert_ok(gait_pose_sample(pose, clip, time, &failure));
        assert_ok(gait_pose_matrices(pose, NULL, model, sizeof *model, &failure));
        gait_pose_skinning(pose, 0, model, sizeof *model, skinning, sizeof *model, NULL);
        assert_true(isfinite(gait_motion_at(gait_clip_path(clip), time).yaw));
        assert_true(strlen(gait_clip_name(clip)) +
                        strlen(gait_skeleton_joint_name(gait_pack_skeleton(pack), i)) <
                    size);
    }
    gait_pose_destroy(pose);
    gait_pack_destroy(pack);
    free(exact);
    return status;
}

TEST(a_loaded_pack_plays_the_same_bits_from_any_address) {
    gait_pack *built = save_good();
    gait_pack *loaded;
    assert_int_equal(crc32((const unsigned char *)"123456789", 9), 0xCBF43926);
    seal(&copy);
    assert_memory_equal(copy.bytes, good.bytes, good.size);
    for (size_t shift = 0; shift < 9; shift++) {
        memcpy(copy.bytes + shift, good.bytes, good.size);
        assert_ok(gait_pack_load(copy.bytes + shift, good.size, NULL, &loaded, &failure));
        const gait_clip *clip = gait_pack_clip(loaded, 0);
        uintptr_t name = (uintptr_t)gait_clip_name(clip) - (uintptr_t)copy.bytes;
        assert_int_equal(name < ROOM, shift % 8 == 0);
        gait_pose *a = pose_of(built);
        gait_pose *b = pose_of(loaded);
        assert_ok(gait_pose_sample(a, gait_pack_clip(built, 0), 0.9, &failure));
        assert_ok(gait_pose_sample(b, clip, 0.9, &failure));
        assert_near(pose_gap(a, b, JOINTS), 0, 0);
        gait_pose_destroy(a);
        gait_pose_destroy(b);
        gait_pack_destroy(loaded);
    }
    assert_fails(gait_pack_save(built, copy.bytes, good.size - 1, &failure), GAIT_ERROR_ARGUMENT,
                 "bytes");
    gait_pack_destroy(built);
}

TEST(every_cut_and_every_changed_byte_is_noticed) {
    gait_pack_destroy(save_good());
    for (size_t at = 0; at < good.size; at++) {
        assert_fails(load_and_play(good.bytes, at), GAIT_ERROR_DATA, "byte");
        copy.bytes[at] ^= 1 << at % 8;
        assert_int_not_equal(load_and_play(copy.bytes, good.size), GAIT_OK);
        copy.bytes[at] = good.bytes[at];
    }
}

TEST(forged_numbers_are_refused_or_play_safely) {
    static const uint32_t forgeries[] = {0, 9, 0x7FFFFFFF, 0xFFFFFFFE, 0x7F7FFFFF};
    gait_pack_destroy(save_good());
    int refused = 0;
    for (size_t at = HEADER + 2 * ENTRY; at < good.size; at += 4)
        for (int i = 0; i < 5; i++) {
            put(&copy, at, forgeries[i]);
            seal(&copy);
            refused += load_and_play(copy.bytes, good.size) != GAIT_OK;
            put(&copy, at, get(&good, at));
        }
    assert_true(refused > 500);
}

TEST(an_unknown_section_is_kept_and_a_later_version_refused) {
    gait_pack_destroy(save_good());
    size_t table_end = HEADER + 2 * ENTRY;
    memmove(copy.bytes + table_end + ENTRY, copy.bytes + table_end, good.size - table_end);
    memcpy(copy.bytes + table_end, "MORE\0\0\0\0\x10\0\0\0\0\0\0", ENTRY);
    copy.size += 2 * (size_t)ENTRY;
    put(&copy, 24, 3);
    seal(&copy);
    gait_pack *pack;
    assert_ok(gait_pack_load(copy.bytes, copy.size, NULL, &pack, &failure));
    assert_ok(gait_pack_save(pack, good.bytes, ROOM, &failure));
    assert_memory_equal(good.bytes, copy.bytes, copy.size);
    gait_pack_destroy(pack);
    put(&copy, 8, 2);
    assert_fails(load_and_play(copy.bytes, copy.size), GAIT_ERROR_UNSUPPORTED, "version 2");
}

static gait_status load_unaligned(const gait_allocator *allocator, void *context) {
    gait_pack *pack;
    gait_status status = gait_pack_load(context, good.size, allocator, &pack, &failure);
    gait_pack_destroy(pack);
    return status;
}

TEST(loading_survives_any_allocation_failing) {
    gait_pack_destroy(save_good());
    assert_survives_no_memory(load_unaligned, memcpy(copy.bytes + 1, good.bytes, good.size));
}

RUN(CASE(a_loaded_pack_plays_the_same_bits_from_any_address),
    CASE(every_cut_and_every_changed_byte_is_noticed),
    CASE(forged_numbers_are_refused_or_play_safely),
    CASE(an_unknown_section_is_kept_and_a_later_version_refused),
    CASE(loading_survives_any_allocation_failing))
