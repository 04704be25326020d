/* Numbers to and from text. The command never calls setlocale, so the point is always a point. */
#ifndef CLI_TEXT_NUMBERS_H
#define CLI_TEXT_NUMBERS_H

#include <stdbool.h>
#include <stdio.h>

#define DEGREE (3.14159265358979323846 / 180)

typedef struct number_text {
    char text[32];
} number_text;

/* Reads the first `length` bytes of a string: a finite decimal number, and nothing else. */
bool parse_number(const char *text, size_t length, double *value);

/* For programs: ten significant digits, and no "-0". */
number_text precise(double value);

/* For people: a fixed number of decimals, and no "-0.00". */
const char *rounded(double value, int decimals);

/* The decimals that show a length near this one to about three digits, whatever the unit. */
int decimals_for(double length);

/* "1 clip", "2 clips". */
const char *counted(int count, const char *noun);

/* Prints one row of CSV. */
void csv_row(FILE *stream, const double *values, int count);

#endif
