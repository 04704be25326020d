/* The binary FBX encoding, and FBX files that are cut, damaged, too large or short of memory. */
#include "fbx_text.h"
#include "io/hidden_folders.h"
#include "support/heap.h"

/* Writes binary records. Each is begun, given its values and children, and ended. */
typedef struct binary_file {
    unsigned char bytes[2048];
    size_t size, width; /* `width` is that of the numbers before a record's name. */
    bool is_big_endian;
    size_t array_at; /* Where the latest array starts. */
} binary_file;

static void set_number(binary_file *file, size_t at, uint64_t number, size_t size) {
    for (size_t i = 0; i < size; i++)
        file->bytes[at + (file->is_big_endian ? size - 1 - i : i)] =
            (unsigned char)(number >> 8 * i);
}

static void put_number(binary_file *file, uint64_t number, size_t size) {
    set_number(file, file->size, number, size);
    file->size += size;
}

static void put_raw(binary_file *file, const void *bytes, size_t size) {
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

/* Two 64-bit integers, as a zlib stream of one stored block. */
static void put_array(binary_file *file, uint64_t first, uint64_t second) {
    enum { SIZE = 16, OVERHEAD = 11, ADLER_BASE = 65521 };
    file->array_at = file->size;
    put_raw(file, "l", 1);
    put_number(file, 2, 4);
    put_number(file, 1, 4);
    put_number(file, SIZE + OVERHEAD, 4);
    put_raw(file, "\x78\x01\x01\x10\x00\xEF\xFF", 7);
    put_number(file, first, 8);
    put_number(file, second, 8);
    uint32_t low = 1;
    uint32_t high = 0;
    for (size_t i = file->size - SIZE; i < file->size; i++) {
        low = (low + file->bytes[i]) % ADLER_BASE;
        high = (high + low) % ADLER_BASE;
    }
    put_raw(file, (uint8_t[]){high >> 8, high & 0xFF, low >> 8, low & 0xFF}, 4);
}

/* `types` has a letter for each value: L takes an int, S a string in which "~" stands for the two
 * bytes between a name and its class, and l a double that is the second item of an array. */
static size_t begin(binary_file *file, const char *name, const char *types, ...) {
    size_t start = file->size;
    file->size += 3 * file->width;
    put_number(file, strlen(name), 1);
    put_raw(file, name, strlen(name));
    size_t values = file->size;
    va_list list;
    va_start(list, types);
    for (const char *type = types; *type; type++) {
        if (*type == 'l') put_array(file, 0, (uint64_t)va_arg(list, double));
        if (*type != 'l') put_raw(file, type, 1);
        if (*type == 'L') put_number(file, (uint64_t)va_arg(list, int), 8);
        if (*type != 'S') continue;
        const char *text = va_arg(list, const char *);
        put_number(file, strlen(text) + (strchr(text, '~') != NULL), 4);
        for (; *text; text++)
            put_raw(file, *text == '~' ? "\0\1" : text, *text == '~' ? 2 : 1);
    }
    va_end(list);
    set_number(file, start + file->width, strlen(types), file->width);
    set_number(file, start + 2 * file->width, file->size - values, file->width);
    return start;
}

static void end(binary_file *file, size_t start) {
    set_number(file, start, file->size, file->width);
}

#define LEAF(...) end(&file, begin(&file, __VA_ARGS__))

/* The bone "Hips" goes 200 cm along Z in a second. */
static binary_file make_binary(int version, bool is_big_endian) {
    binary_file file = {.width = version >= 7500 ? 8 : 4, .is_big_endian = is_big_endian};
    put_raw(&file, "Kaydara FBX Binary  \0\x1A", 22);
    put_number(&file, is_big_endian, 1);
    put_number(&file, (uint64_t)version, 4);
    size_t section = begin(&file, "Objects", "");
    LEAF("Model", "LSS", 1, "Hips~Model", "LimbNode");
    LEAF("AnimationStack", "LS", 2, "walk~AnimStack");
    LEAF("AnimationLayer", "L", 3);
    LEAF("AnimationCurveNode", "L", 4);
    size_t curve = begin(&file, "AnimationCurve", "L", 5);
    LEAF("KeyTime", "l", TICKS_PER_SECOND);
    LEAF("KeyValueFloat", "l", 200.0);
    end(&file, curve);
    end(&file, section);
    section = begin(&file, "Connections", "");
    LEAF("C", "SLL", "OO", 3, 2);
    LEAF("C", "SLL", "OO", 4, 3);
    LEAF("C", "SLLS", "OP", 4, 1, "Lcl Translation");
    LEAF("C", "SLLS", "OP", 5, 4, "d|Z");
    end(&file, section);
    file.size += 3 * file.width + 1;
    return file;
}

static gait_status load_bytes(const void *bytes, size_t size) {
    gait_scene_destroy(loaded);
    loaded = NULL;
    return gait_scene_load_memory(bytes, size, "in.fbx", NULL, NULL, NULL, &loaded, &failure);
}

TEST(reads_both_widths_and_both_byte_orders) {
    for (int kind = 0; kind < 4; kind++) {
        binary_file file = make_binary(kind % 2 ? 7700 : 7400, kind / 2);
        assert_ok(load_bytes(file.bytes, file.size));
        assert_string_equal(gait_scene_node_name(loaded, 0), "Hips");
        assert_string_equal(gait_scene_animation_name(loaded, 0), "walk");
        assert_vec(position_at(0, 0, 0.5), 0, 0, 1);
    }
}

TEST(refuses_a_file_cut_at_any_byte) {
    binary_file file = make_binary(7700, false);
    for (size_t cut = strlen("Kaydara FBX Binary"); cut < file.size; cut++) {
        assert_fails(load_bytes(file.bytes, cut), GAIT_ERROR_DATA, "in.fbx: byte ");
        assert_contains(failure.message, "cut short");
    }
    size_t size;
    const char *text = file_bytes(FIXTURE("walker.fbx"), &size);
    for (size_t cut = 1; cut < size - 1; cut++)
        assert_fails(load_bytes(text, cut), GAIT_ERROR_DATA, "in.fbx: line ");
}

TEST(refuses_a_record_that_was_wiped) {
    binary_file file = make_binary(7400, false);
    enum { RECORD_HEADER = 13 };
    size_t name = 0;
    while (memcmp(file.bytes + name, "AnimationCurve", strlen("AnimationCurve")) != 0)
        name++;
    memset(file.bytes + name - RECORD_HEADER, 0, RECORD_HEADER);
    assert_fails(load_bytes(file.bytes, file.size), GAIT_ERROR_DATA, "zeros where a record");
}

TEST(refuses_a_damaged_array) {
    binary_file file = make_binary(7400, false);
    file.bytes[file.array_at + 24] ^= 1;
    assert_fails(load_bytes(file.bytes, file.size), GAIT_ERROR_DATA, "KeyValueFloat is damaged");
    set_number(&file, file.array_at + 1, 100000000, 4);
    assert_fails(load_bytes(file.bytes, file.size), GAIT_ERROR_DATA, "cannot hold its 100000000");
}

TEST(refuses_an_old_version) {
    binary_file file = make_binary(5800, false);
    assert_fails(load_bytes(file.bytes, file.size), GAIT_ERROR_UNSUPPORTED, "version 5800");
    assert_fails(load_fbx(&(fbx_text){.header = "FBXVersion: 6000"}), GAIT_ERROR_UNSUPPORTED,
                 "line 2: it is FBX version 6000");
}

TEST(refuses_what_makes_no_sense) {
    fbx_text cycle = {.objects = "Model: 4, \"Model::Loop\"\n", .connections = "C: \"OO\",4,4\n"};
    assert_fails(load_fbx(&cycle), GAIT_ERROR_DATA, "\"Loop\" form a cycle");
    fbx_text uneven = {0};
    ADD_CURVE(&uneven, .times = {0, 1}, .values = "1");
    assert_fails(load_fbx(&uneven), GAIT_ERROR_DATA, "2 times and 1 values");
    assert_fails(load(replace_text(FIXTURE("walker.fbx"), "2,-4", "2,-5", "in.fbx")),
                 GAIT_ERROR_DATA, "corner 5 of the mesh \"Body\"");
}

TEST(refuses_what_is_past_a_limit) {
    fbx_text deep = {0};
    for (int i = 0; i < 100; i++)
        ADD_OBJECTS(&deep, "A: {");
    assert_fails(load_fbx(&deep), GAIT_ERROR_LIMIT, "64 levels");
    fbx_text endless = {.stop = 80000};
    ADD_CURVE(&endless, .times = {0, 1e-4}, .values = "0,1",
              .more = "Post-Extrapolation: { Type: M }");
    assert_fails(load_fbx(&endless), GAIT_ERROR_LIMIT, "the limit");
}

static gait_status load_with_allocator(const gait_allocator *allocator, void *path) {
    gait_scene *scene;
    GT_TRY(gait_scene_load(path, NULL, allocator, &scene, &failure));
    gait_scene_destroy(scene);
    return GAIT_OK;
}

TEST(survives_the_failure_of_any_allocation) {
    binary_file file = make_binary(7400, false);
    put_bytes("binary.fbx", file.bytes, file.size);
    assert_survives_no_memory(load_with_allocator, "binary.fbx");
    assert_survives_no_memory(load_with_allocator, FIXTURE("walker.fbx"));
    assert_survives_no_memory(load_with_allocator, FIXTURE("flag-6100.fbx"));
}

static bool holds(const binary_file *file, const char *text) {
    for (size_t at = 0; at + strlen(text) <= file->size; at++)
        if (memcmp(file->bytes + at, text, strlen(text)) == 0) return true;
    return false;
}

/* A record with one value of raw bytes. */
static void put_raw_record(binary_file *file, const char *name, const char *bytes) {
    size_t start = begin(file, name, "S", bytes);
    file->bytes[start + 3 * file->width + 1 + strlen(name)] = 'R';
    end(file, start);
}

TEST(folders_are_hidden_in_settings_and_the_footer_but_not_in_images) {
    binary_file file = make_binary(7400, false);
    size_t end_mark = 3 * file.width + 1;
    file.size -= end_mark;
    put_raw_record(&file, "BinaryData", "\1\2D:\\private\\takes\\jog.fbx\3after");
    put_raw_record(&file, "Content", "\1\2D:\\pixels\\that\\stay.png\3");
    file.size += end_mark;
    const char footer[] = "C:\\Users\\secret\\scene.fbx";
    put_raw(&file, footer, strlen(footer));
    assert_true(holds(&file, "private") && holds(&file, "secret"));

    gait_allocator allocator = gt_allocator(NULL);
    assert_ok(gt_hide_folders((gt_file){"in.fbx", {file.bytes, file.size}}, false, &allocator));
    assert_false(holds(&file, "private"));
    assert_false(holds(&file, "secret"));
    assert_true(holds(&file, "/jog.fbx\3after"));
    assert_true(holds(&file, "D:\\pixels\\that\\stay.png"));
    assert_ok(load_bytes(file.bytes, file.size));
}

RUN(CASE(folders_are_hidden_in_settings_and_the_footer_but_not_in_images),
    CASE(reads_both_widths_and_both_byte_orders), CASE(refuses_a_file_cut_at_any_byte),
    CASE(refuses_a_damaged_array), CASE(refuses_a_record_that_was_wiped),
    CASE(refuses_an_old_version), CASE(refuses_what_makes_no_sense),
    CASE(refuses_what_is_past_a_limit), CASE(survives_the_failure_of_any_allocation))
