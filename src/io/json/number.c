#include "io/json/number.h"

#include <float.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DIGITS = 768,      /* later ones can only break a tie between two doubles */
    EXACT_POWER = 22,       /* the highest power of ten that a double holds exactly */
    MOST_EXPONENT = 1 << 28 /* far past any double's, and safe to add digit counts to */
};

/* digits * 10 ^ exponent */
typedef struct decimal {
    char digits[MOST_DIGITS + GT_NUMBER_SIZE];
    int count;
    long exponent;
} decimal;

static long read_exponent(const char *at, const char *end) {
    bool negative = *at == '-';
    long exponent = 0;
    for (at += negative || *at == '+'; at < end && exponent < MOST_EXPONENT / 10; at++)
        exponent = 10 * exponent + (*at - '0');
    return negative ? -exponent : exponent;
}

static void read_decimal(const char *at, const char *end, decimal *number) {
    bool fraction = false;
    number->count = 0;
    number->exponent = 0;
    for (; at < end && *at != 'e' && *at != 'E'; at++) {
        if (*at == '.') {
            fraction = true;
        } else if (number->count > MOST_DIGITS) {
            number->exponent += !fraction;
            if (*at != '0') number->digits[MOST_DIGITS] = '1';
        } else {
            number->exponent -= fraction;
            if (number->count > 0 || *at != '0') number->digits[number->count++] = *at;
        }
    }
    if (at < end) number->exponent += read_exponent(at + 1, end);
}

static double nearest_double(decimal *number) {
    if (number->count > DBL_DIG || labs(number->exponent) > EXACT_POWER) {
        /* With no decimal point, the locale has no say. */
        (void)snprintf(number->digits + number->count, GT_NUMBER_SIZE - 1, "e%ld",
                       number->exponent);
        return strtod(number->digits, NULL);
    }
    double whole = 0, power = 1;
    for (int i = 0; i < number->count; i++)
        whole = 10 * whole + (number->digits[i] - '0');
    for (long i = labs(number->exponent); i > 0; i--)
        power *= 10;
    return number->exponent < 0 ? whole / power : whole * power;
}

double gt_number_read(const char *text, size_t size) {
    bool negative = *text == '-';
    decimal number;
    read_decimal(text + negative, text + size, &number);
    double magnitude = nearest_double(&number);
    return negative ? -magnitude : magnitude;
}

/* Returns what the spelling reads back as. A locale's decimal point may be several bytes. */
static double spell(double number, int digits, char text[GT_NUMBER_SIZE]) {
    (void)snprintf(text, GT_NUMBER_SIZE, "%.*g", digits, number);
    char *point = text + strspn(text, "-+e0123456789");
    if (*point) {
        const char *fraction = point + strcspn(point, "0123456789");
        *point = '.';
        memmove(point + 1, fraction, strlen(fraction) + 1);
    }
    return gt_number_read(text, strlen(text));
}

void gt_number_spell(double number, char text[GT_NUMBER_SIZE]) {
    if (spell(number, DBL_DIG, text) != number) spell(number, DBL_DECIMAL_DIG, text);
}

void gt_number_spell_float(float number, char text[GT_NUMBER_SIZE]) {
    if ((float)spell(number, FLT_DIG, text) != number) spell(number, FLT_DECIMAL_DIG, text);
}
