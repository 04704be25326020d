/* The text and number helpers of src/core. UTF-8 is checked against RFC 3629. */
#include "core/number.h"
#include "core/text.h"
#include "support/check.h"

TEST(every_code_point_survives_encoding) {
    for (int code_point = 1; code_point <= 0x10FFFF; code_point++) {
        char text[GT_UTF8_MAX_BYTES + 1] = "";
        const char *end = gt_utf8_encode(text, code_point);
        const char *at = text;
        bool is_surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
        assert_int_equal(gt_utf8_decode(&at), is_surrogate ? GT_UTF8_INVALID : code_point);
        assert_ptr_equal(at, is_surrogate ? text + 1 : end);
    }
}

TEST(refuses_malformed_utf8) {
    const char *texts[] = {"\x80",
                           "\xC0\x80",
                           "\xE0\x9F\xBF",
                           "\xF0\x8F\xBF\xBF",
                           "\xF4\x90\x80\x80",
                           "\xE2\x82",
                           "a long run of ASCII, caf\xE9 and more ASCII"};
    for (int i = 0; i < GT_COUNT(texts); i++)
        assert_non_null(gt_utf8_find_invalid(texts[i]));
    assert_null(gt_utf8_find_invalid("a long run of ASCII, é€😀 and more ASCII"));
}

TEST(counts_edits) {
    assert_int_equal(gt_edit_distance("kitten", "Sitting", GT_EDIT_WHOLE), 3);
    assert_int_equal(gt_edit_distance("hpis", "hips", GT_EDIT_WHOLE), 1);
    assert_int_equal(gt_edit_distance("", "hips", GT_EDIT_WHOLE), 4);
    assert_int_equal(gt_edit_distance("hips", "rig:Hips_01", GT_EDIT_SUBSTRING), 0);
    assert_int_equal(gt_edit_distance("hops", "rig:Hips_01", GT_EDIT_SUBSTRING), 1);
}

TEST(ignores_the_case_of_ascii_only) {
    assert_true(gt_equal_ignoring_case(".GLB", ".glb"));
    assert_false(gt_equal_ignoring_case(".vrma", ".vrm"));
    assert_false(gt_equal_ignoring_case(".vrm", ".vrma"));
    assert_false(gt_equal_ignoring_case("É", "é"));
}

TEST(parses_only_plain_finite_numbers) {
    const char *texts[] = {"", ".", "-", "1e", " 1", "0x10", "inf", "nan", "1,5", "1e999"};
    double number;
    for (int i = 0; i < GT_COUNT(texts); i++)
        assert_false(gt_number_parse(texts[i], strlen(texts[i]), &number));
    assert_true(gt_number_parse("+.5e1,2", 5, &number) && number == 5);
}

RUN(CASE(every_code_point_survives_encoding), CASE(refuses_malformed_utf8), CASE(counts_edits),
    CASE(ignores_the_case_of_ascii_only), CASE(parses_only_plain_finite_numbers))
