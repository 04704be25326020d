#include "io/bvh/text.h"

#include <stdint.h>
#include <string.h>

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

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool gt_text_accept(gt_text *text, const char *word) {
    gt_text_skip(text);
    size_t length = 0;
    while (word[length] && lower(text->at[length]) == lower(word[length]))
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

static bool is_digit(char c) {
    return (unsigned)(c - '0') < 10;
}

/* Powers of ten up to 1e22 are exact, so a number of 15 digits is rounded correctly. */
static double times_ten_to(double number, ptrdiff_t exponent) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const int last = GT_COUNT(powers) - 1;
    for (; exponent < -last; exponent += last)
        number /= powers[last];
    for (; exponent > last; exponent -= last)
        number *= powers[last];
    return exponent < 0 ? number / powers[-exponent] : number * powers[exponent];
}

/* Adds what follows an E. NULL if that is no whole number. */
static const char *scan_exponent(const char *at, ptrdiff_t *exponent) {
    int sign = *at == '-' ? -1 : 1, size = 0;
    at += *at == '-' || *at == '+';
    if (!is_digit(*at)) return NULL;
    for (; is_digit(*at); at++)
        if (size < 100) size = 10 * size + (*at - '0'); /* 999 is zero or too large already */
    *exponent += sign * size;
    return at;
}

const char *gt_text_scan(const char *at, double *number) {
    const int64_t full = INT64_MAX / 100; /* further digits are beyond a double */
    bool negative = *at == '-';
    at += negative || *at == '+';
    if (!is_digit(at[*at == '.' || *at == ','])) return NULL;
    int64_t digits = 0;
    ptrdiff_t exponent = 0;
    for (; is_digit(*at); at++) {
        if (digits < full)
            digits = 10 * digits + (*at - '0');
        else
            exponent++;
    }
    if (*at == '.' || *at == ',') {
        for (at++; is_digit(*at); at++) {
            if (digits >= full) continue;
            digits = 10 * digits + (*at - '0');
            exponent--;
        }
    }
    if (*at == 'e' || *at == 'E') at = scan_exponent(at + 1, &exponent);
    if (!at || !(gt_text_is_blank(*at) || gt_text_ends_line(*at) || *at == '}')) return NULL;
    double size = times_ten_to((double)digits, exponent);
    *number = size * (1 - 2 * negative); /* a branch on the sign would be a coin toss */
    return size <= GT_TEXT_LARGEST ? at : NULL;
}

gait_status gt_text_number(gt_text *text, const char *wanted, double *number, gait_error *error) {
    gt_text_skip(text);
    const char *end = gt_text_scan(text->at, number);
    if (!end) return gt_text_fail(text, wanted, error);
    text->at = end;
    return GAIT_OK;
}
