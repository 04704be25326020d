/* Encodings, line endings and number spellings must not change what a BVH file means. */
#include "support/bvh.h"

#include "core/number.h"
#include "core/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static const char clean[] = BVH_FIGURE "Frames: 2\nFrame Time: 0.5\n"
                                       "0 10 0 0 0 0 0 0 0 0 0 0\n"
                                       "1.5 10 -2.25 0 0 0 -90 0 0 0 0 0\n";
static char saved[4096];

static void assert_reads_as_clean(size_t size) {
    assert_ok(bvh_load_bytes(saved, size, NULL));
    assert_int_equal(gait_scene_node_count(bvh_scene), BVH_NODES);
    assert_int_equal(bvh_frame_count(), 2);
    assert_string_equal(bvh_notices(), "");
    assert_position(BVH_HAND, 0.25, 0.75 + 8 * sqrt(0.5), 18 - 8 * sqrt(0.5), -1.125);
}

TEST(spellings_of_blanks_lines_and_numbers) {
    const char *changes[][2] = {{"\n", "\r\n"},
                                {"\n", "\r"},
                                {"\n", "\r\r\n"},
                                {"\n", " \t\n\n  "},
                                {" ", "\t"},
                                {" ", "   "},
                                {" ", "\xC2\xA0"},
                                {"\n{\n", "{"},
                                {":", " :"},
                                {": ", ":"},
                                {".", ","},
                                {"1.5", "+15E-1"},
                                {"0.5", ".5"},
                                {"-90", "-9.0e+01"},
                                {"-", "\xE2\x88\x92"},
                                {"HIER", "\xEF\xBB\xBFHIER"},
                                {"HIER", "\n \nHIER"},
                                {"-90 0 0 0 0 0\n", "-90 0 0 0 0 0"},
                                {"-90 0 0 0 0 0\n", "-90 0 0 0 0 0\r\n\x1A"}};
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        const char *from = changes[i][0];
        const char *at = clean;
        assert_contains(clean, from);
        saved[0] = '\0';
        for (const char *next; (next = strstr(at, from)) != NULL; at = next + strlen(from))
            gt_append(saved, sizeof saved, "%.*s%s", (int)(next - at), at, changes[i][1]);
        gt_append(saved, sizeof saved, "%s", at);
        assert_reads_as_clean(strlen(saved));
    }
}

TEST(letter_case) {
    for (int upper = 0; upper < 2; upper++) {
        for (size_t i = 0; i < sizeof clean; i++)
            saved[i] = (char)(upper ? toupper(clean[i]) : tolower(clean[i]));
        assert_reads_as_clean(strlen(saved));
    }
}

TEST(utf16_in_both_orders_needs_a_mark) {
    for (int kind = 0; kind < 4; kind++) {
        size_t low = kind % 2;
        size_t size = kind < 2 ? 0 : 2;
        memset(saved, 0, sizeof saved);
        if (size > 0) memcpy(saved, low ? "\xFE\xFF" : "\xFF\xFE", size);
        for (const char *at = clean; *at; at++, size += 2)
            saved[size + low] = *at;
        if (kind < 2)
            assert_fails(bvh_load_bytes(saved, size, NULL), GAIT_ERROR_DATA,
                         "UTF-16 without a byte order mark; save it as UTF-8");
        else
            assert_reads_as_clean(size);
    }
}

TEST(names_are_utf8_or_escaped) {
    const char *after_name = strstr(clean, "Hips") + strlen("Hips");
    snprintf(saved, sizeof saved, "HIERARCHY\nROOT Hüfte%s", after_name);
    assert_reads_as_clean(strlen(saved));
    assert_string_equal(gait_scene_node_name(bvh_scene, BVH_HIPS), "Hüfte");
    snprintf(saved, sizeof saved, "HIERARCHY\r\nROOT H\374fte%s", after_name); /* Latin-1 */
    assert_ok(bvh_load_bytes(saved, strlen(saved), NULL));
    assert_string_equal(gait_scene_node_name(bvh_scene, BVH_HIPS), "H%FCfte");
    assert_contains(gait_scene_notice(bvh_scene, 0), "is not UTF-8");
}

TEST(any_extension) {
    const char *names[] = {"TAKE.BVH", "take.txt"};
    command_scratch();
    for (int i = 0; i < 2; i++) {
        gait_scene *scene;
        put_file(names[i], clean);
        assert_ok(gait_scene_load(names[i], NULL, NULL, &scene, &failure));
        assert_int_equal(gait_scene_node_count(scene), BVH_NODES);
        gait_scene_destroy(scene);
    }
}

TEST(numbers_agree_with_strtod) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        double size = pow(10, random_between(&seed, -12, 9));
        double number;
        int digits = (int)random_between(&seed, 0, 25);
        snprintf(saved, sizeof saved, i % 2 ? "%.*f" : "%.*e", digits,
                 size * random_between(&seed, -1, 1));
        assert_ptr_equal(gt_number_scan(saved, GT_DECIMAL_POINT_OR_COMMA, &number),
                         saved + strlen(saved));
        assert_true(number == strtod(saved, NULL));
    }
}

RUN(CASE(spellings_of_blanks_lines_and_numbers), CASE(letter_case),
    CASE(utf16_in_both_orders_needs_a_mark), CASE(names_are_utf8_or_escaped), CASE(any_extension),
    CASE(numbers_agree_with_strtod))
