/* Parsing and printing decimal numbers. See number.h. */
#include "core/number.h"

#include "core/text.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NUMBER_MAX_DIGITS = 768,     /* Later digits can only break a tie between two doubles. */
    NUMBER_UINT64_DIGITS = 19,   /* This many digits always fit a uint64_t. */
    NUMBER_MAX_EXACT_POWER = 22, /* The highest power of ten that a double holds exactly. */
    /* Exponents are clamped to this. It is far past any double's, and cannot overflow when a count
     * of digits is added. */
    NUMBER_MAX_EXPONENT = 1 << 28
};

/* Appends a run of digits to `significand`, which may wrap, and returns the end of the run. */
static const char *scan_decimal_digits(const char *at, uint64_t *significand) {
    for (; gt_ascii_is_digit(*at); at++)
        *significand = 10 * *significand + (uint64_t)(*at - '0');
    return at;
}

/* Adds the integer that follows an "e" to `exponent`. Returns its end, or NULL if there is none. */
static const char *scan_decimal_exponent(const char *at, int64_t *exponent) {
    bool negative = *at == '-';
    at += negative || *at == '+';
    if (!gt_ascii_is_digit(*at)) return NULL;
    int64_t magnitude = 0;
    for (; gt_ascii_is_digit(*at); at++)
        if (magnitude < NUMBER_MAX_EXPONENT) magnitude = 10 * magnitude + (*at - '0');
    *exponent += negative ? -magnitude : magnitude;
    return at;
}

/* The digits from `at` to `end`, read as one integer, times ten to the `exponent`. strtod gets them
 * without a decimal sign, so the locale has no effect. */
static double round_long_decimal(const char *at, const char *end, int64_t exponent) {
    char text[NUMBER_MAX_DIGITS + GT_NUMBER_SIZE];
    int count = 0;
    for (; at < end; at++) {
        if (!gt_ascii_is_digit(*at) || (count == 0 && *at == '0')) continue;
        if (count <= NUMBER_MAX_DIGITS) {
            text[count++] = *at;
            continue;
        }
        exponent++;
        if (*at != '0') text[NUMBER_MAX_DIGITS] = '1';
    }
    if (count == 0) return 0;
    (void)snprintf(text + count, GT_NUMBER_SIZE - 1, "e%lld", (long long)exponent);
    return strtod(text, NULL);
}

const char *gt_number_scan(const char *text, gt_decimal_sign sign, double *number) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    bool negative = *text == '-';
    const char *digits = text + (negative || *text == '+');
    uint64_t significand = 0;
    int64_t exponent = 0;
    const char *at = scan_decimal_digits(digits, &significand);
    int64_t digit_count = at - digits;
    if (*at == '.' || (*at == ',' && sign == GT_DECIMAL_POINT_OR_COMMA)) {
        const char *fraction = at + 1;
        at = scan_decimal_digits(fraction, &significand);
        exponent = fraction - at;
        digit_count -= exponent;
    }
    if (digit_count == 0) return NULL;
    const char *digits_end = at;
    if (*at == 'e' || *at == 'E') at = scan_decimal_exponent(at + 1, &exponent);
    if (!at) return NULL;

    /* Clinger's fast path: if both operands are exact, one operation rounds correctly. */
    double magnitude;
    if (digit_count > NUMBER_UINT64_DIGITS || significand >> DBL_MANT_DIG != 0 ||
        exponent < -NUMBER_MAX_EXACT_POWER || exponent > NUMBER_MAX_EXACT_POWER)
        magnitude = round_long_decimal(digits, digits_end, exponent);
    else if (exponent < 0)
        magnitude = (double)(int64_t)significand / powers[-exponent];
    else
        magnitude = (double)(int64_t)significand * powers[exponent];
    *number = magnitude * (1 - 2 * negative); /* A branch on the sign would be mispredicted. */
    return at;
}

bool gt_number_parse(const char *text, size_t length, double *number) {
    const char *end = gt_number_scan(text, GT_DECIMAL_POINT, number);
    return end && end == text + length && isfinite(*number);
}

void gt_number_print_digits(double number, int digits, char text[GT_NUMBER_SIZE]) {
    (void)snprintf(text, GT_NUMBER_SIZE, "%.*g", digits, number);
    /* Replaces the locale's decimal sign, which may be several bytes long. */
    char *point = text + strspn(text, "-+e0123456789");
    if (!*point || !isfinite(number)) return;
    const char *fraction = point + strcspn(point, "0123456789");
    *point = '.';
    memmove(point + 1, fraction, strlen(fraction) + 1);
}

static double print_and_parse_back(double number, int digits, char text[GT_NUMBER_SIZE]) {
    gt_number_print_digits(number, digits, text);
    (void)gt_number_scan(text, GT_DECIMAL_POINT, &number);
    return number;
}

void gt_number_print(double number, char text[GT_NUMBER_SIZE]) {
    if (print_and_parse_back(number, DBL_DIG, text) != number)
        gt_number_print_digits(number, DBL_DECIMAL_DIG, text);
}

void gt_number_print_float(float number, char text[GT_NUMBER_SIZE]) {
    if ((float)print_and_parse_back(number, FLT_DIG, text) != number)
        gt_number_print_digits(number, FLT_DECIMAL_DIG, text);
}
