/* The JSON reader against RFC 8259, and its numbers against the C library's. */
#include "core/number.h"
#include "io/json/tree.h"
#include "io/json/value.h"
#include "support/check.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static gt_arena arena;
static const gt_json *root;

static gait_status parse(const char *text) {
    gt_arena_free(&arena);
    arena = gt_arena_make(NULL);
    char *copy = gt_arena_copy(&arena, text, strlen(text) + 1, 1);
    return gt_json_parse(&arena, copy, strlen(text), 0, &root, &failure);
}

TEST(refuses_what_is_not_json) {
    const char *const texts[] = {"",          "[1,]",        "{\"a\":1,}", "{a:1}", "[01]",
                                 "[1.]",      "[.5]",        "[+1]",       "[1e]",  "['a']",
                                 "[\"\\x\"]", "[\"\t\"]",    "[tru]",      "[] []", "[1 2]",
                                 "/**/ []",   "[\"\\u12\"]", "[-Infinity]"};
    for (int i = 0; i < GT_COUNT(texts); i++)
        assert_fails(parse(texts[i]), GAIT_ERROR_DATA, "byte ");
    assert_fails(parse("{\n\"a\" 1}"), GAIT_ERROR_DATA, "byte 6 (line 2): expected a colon");
}

TEST(decodes_escapes) {
    assert_ok(parse("{\"\\u0061\": \"\\\"\\\\\\/\\n\\u00E9\\u20ac\\ud83d\\ude00\\ud800\"}"));
    assert_string_equal(gt_json_text(root, "a"), "\"\\/\né€😀\xEF\xBF\xBD");
}

static double parsed(const char *text) {
    double number = NAN;
    assert_true(gt_number_parse(text, strlen(text), &number));
    return number;
}

TEST(reads_numbers_as_strtod_does) {
    const char *const texts[] = {"0",
                                 "-0.0",
                                 "1e22",
                                 "1e23",
                                 "4.9e-324",
                                 "1.7976931348623157e308",
                                 "9007199254740993",
                                 "0.1E+1",
                                 "1e-99999999999999999999"};
    for (int i = 0; i < GT_COUNT(texts); i++)
        assert_true(parsed(texts[i]) == strtod(texts[i], NULL));
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        char text[64];
        double number = random_between(&seed, -1, 1) * pow(10, random_between(&seed, -30, 30));
        snprintf(text, sizeof text, "%.*g", 1 + i % 20, number);
        assert_true(parsed(text) == strtod(text, NULL));
        gt_number_print(number, text);
        assert_true(strtod(text, NULL) == number);
        gt_number_print_float((float)number, text);
        assert_true(strtof(text, NULL) == (float)number);
    }
}

/* Goes on after a failed realloc, as json-c's own printers do. */
static int print_a_part(json_object *value, struct printbuf *buffer, int level, int flags) {
    (void)value, (void)level, (void)flags;
    errno = ENOMEM;
    return printbuf_strappend(buffer, "0");
}

TEST(prints_all_of_a_tree_or_fails) {
    gt_tree tree = {.failed = false};
    gt_arena scratch = gt_arena_make(NULL);
    gt_bytes printed;
    json_object *list = gt_tree_array(&tree);
    json_object_set_serializer(gt_tree_push(&tree, list, gt_tree_whole(&tree, 0)), print_a_part,
                               NULL, NULL);
    assert_int_equal(gt_tree_print(&tree, &scratch, list, false, &printed, NULL),
                     GAIT_ERROR_MEMORY);
    json_object_put(list);
    gt_arena_free(&scratch);
}

RUN(CASE(prints_all_of_a_tree_or_fails), CASE(refuses_what_is_not_json), CASE(decodes_escapes),
    CASE(reads_numbers_as_strtod_does))
