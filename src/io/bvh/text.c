/* The tokenizer of the BVH reader. See text.h. */
#include "io/bvh/text.h"

#include "core/number.h"
#include "io/platform/encoding.h"

#include <limits.h>
#include <math.h>

/* The first bytes of the characters that plain_character replaces. */
#define TYPOGRAPHIC_LEAD_BYTES "\x1A\xC2\xE2\xE3\xEF"

/* The ASCII for a space or minus sign of word processors, or 0 for any other character. */
static char plain_character(int code_point) {
    switch (code_point) {
    case 0x1A:   /* Ctrl-Z, which ends a DOS file */
    case 0xA0:   /* no-break space */
    case 0x202F: /* narrow no-break space */
    case 0x3000: /* ideographic space */
    case 0xFEFF: /* zero-width no-break space */
        return ' ';
    case 0x2212: /* minus sign */
        return '-';
    default:
        return 0;
    }
}

gait_status gt_text_open(gt_arena *arena, const unsigned char *bytes, size_t size, gt_text *text,
                         gait_error *error) {
    if (size >= INT_MAX) return GT_FAIL(error, GAIT_ERROR_LIMIT, "larger than the limit of 2 GiB");
    const char *from;
    GT_TRY(gt_text_to_utf8(arena, bytes, size, &from, error));
    *text = (gt_text){from, 1};
    if (!strpbrk(from, TYPOGRAPHIC_LEAD_BYTES)) return GAIT_OK;
    char *to = gt_arena_alloc(arena, strlen(from) + 1, 1);
    if (!to) return GT_NO_MEMORY(error);
    text->at = to;
    while (*from) {
        const char *start = from;
        char plain = plain_character(gt_utf8_decode(&from));
        if (plain) *to++ = plain;
        while (!plain && start < from)
            *to++ = *start++;
    }
    return GAIT_OK;
}

bool gt_text_skip(gt_text *text) {
    for (; *text->at; text->at++) {
        char c = *text->at;
        if (!gt_text_is_blank(c) && !gt_text_ends_line(c)) return true;
        /* CR, LF and CRLF each end one line. */
        text->line += c == '\n' || (c == '\r' && text->at[1] != '\n');
    }
    return false;
}

static size_t word_length(const char *at) {
    return *at && strchr("{}:", *at) ? 1 : strcspn(at, " \t\r\n{}:");
}

bool gt_text_accept(gt_text *text, const char *word) {
    gt_text_skip(text);
    size_t length = 0;
    while (word[length] && gt_ascii_lower(text->at[length]) == gt_ascii_lower(word[length]))
        length++;
    if (word[length] || word_length(text->at) != length) return false;
    text->at += length;
    return true;
}

gait_status gt_text_expect(gt_text *text, const char *word, gait_error *error) {
    return gt_text_accept(text, word) ? GAIT_OK : gt_text_fail(text, word, error);
}

gait_status gt_text_fail(const gt_text *text, const char *wanted, gait_error *error) {
    if (!*text->at)
        return GT_FAIL(error, GAIT_ERROR_DATA, "line %d: expected %s, but the file ends",
                       text->line, wanted);
    char found[40] = "";
    size_t length = strcspn(text->at, " \t\r\n");
    gt_append(found, sizeof found, "%.*s", (int)(length < 64 ? length : 64), text->at);
    return GT_FAIL(error, GAIT_ERROR_DATA, "line %d: expected %s, found \"%s\"", text->line, wanted,
                   found);
}

const char *gt_text_scan(const char *at, double *number) {
    at = gt_number_scan(at, GT_DECIMAL_POINT_OR_COMMA, number);
    if (!at || !(gt_text_is_blank(*at) || gt_text_ends_line(*at) || *at == '}')) return NULL;
    return fabs(*number) <= GT_TEXT_LARGEST ? at : NULL;
}

gait_status gt_text_number(gt_text *text, const char *wanted, double *number, gait_error *error) {
    gt_text_skip(text);
    const char *end = gt_text_scan(text->at, number);
    if (!end) return gt_text_fail(text, wanted, error);
    text->at = end;
    return GAIT_OK;
}
