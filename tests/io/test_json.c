/* The JSON parser and printer against RFC 8259, and their numbers against the C library's. */
#include "core/number.h"
#include "io/json/tree.h"
#include "io/json/value.h"
#include "support/check.h"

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
    assert_fails(parse("{\n\"a\" 1}"), GAIT_ERROR_DATA,
                 "byte 6 (line 2, column 5): expected a colon");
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

static const char *printed(const gt_tree *tree, const gt_tree_node *node, gt_json_layout layout) {
    gt_bytes text;
    assert_ok(gt_tree_print(tree, node, layout, &text, &failure));
    assert_int_equal(text.size, strlen((const char *)text.data));
    return (const char *)text.data;
}

TEST(copies_keep_spellings_and_bytes) {
    const char *text = "{\"z\":[18446744073709551617,1.50,-0,1E+400,7,true,null],"
                       "\"a\":\"\xFF/\\u0000\\u001f\\n\\\"\",\"e\":{},\"\":[]}";
    assert_ok(parse(text));
    gt_tree tree = gt_tree_make(&arena);
    assert_string_equal(printed(&tree, gt_tree_copy(&tree, root), GT_JSON_COMPACT), text);
}

TEST(keys_keep_their_order_through_edits) {
    assert_ok(parse("{\"a\":1,\"b\":2,\"c\":3,\"a\":4}"));
    gt_tree tree = gt_tree_make(&arena);
    gt_tree_node *object = gt_tree_copy(&tree, root);
    assert_string_equal(printed(&tree, object, GT_JSON_COMPACT), "{\"a\":4,\"b\":2,\"c\":3}");
    gt_tree_remove(object, "a");
    gt_tree_set_text(&tree, object, "a", "caf\xE9");
    gt_tree_set(&tree, object, "b", gt_tree_rounded(&tree, INFINITY, 3));
    gt_tree_node *list = gt_tree_open(&tree, object, "c", GT_JSON_ARRAY);
    gt_tree_push(&tree, list, gt_tree_rounded(&tree, 2.0 / 3, 3));
    gt_tree_push(&tree, list, gt_tree_whole(&tree, INT64_MIN));
    assert_string_equal(
        printed(&tree, object, GT_JSON_INDENTED),
        "{\n  \"b\": null,\n  \"c\": [\n    0.667,\n    -9223372036854775808\n  ],\n"
        "  \"a\": \"caf%E9\"\n}\n");
}

TEST(finds_every_key_of_a_large_object) {
    enum { KEYS = 100000 };
    assert_ok(parse("{}"));
    gt_tree tree = gt_tree_make(&arena);
    gt_tree_node *object = gt_tree_object(&tree);
    char key[16];
    for (int i = 0; i < KEYS; i++) {
        snprintf(key, sizeof key, "%d", i);
        gt_tree_set_whole(&tree, object, key, i);
    }
    assert_int_equal(gt_tree_member_count(object), KEYS);
    for (int i = 0; i < KEYS; i++) {
        snprintf(key, sizeof key, "%d", i);
        assert_int_equal(gt_tree_as_whole(gt_tree_get(object, key)), i);
    }
}

RUN(CASE(refuses_what_is_not_json), CASE(decodes_escapes), CASE(reads_numbers_as_strtod_does),
    CASE(copies_keep_spellings_and_bytes), CASE(keys_keep_their_order_through_edits),
    CASE(finds_every_key_of_a_large_object))
