/* Parsing and printing decimal numbers. Parsing rounds correctly, and neither depends on the
 * locale that the host has set, as strtod and printf do. */
#ifndef GT_CORE_NUMBER_H
#define GT_CORE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

typedef enum gt_decimal_sign { GT_DECIMAL_POINT, GT_DECIMAL_POINT_OR_COMMA } gt_decimal_sign;

/* Reads the number that a string starts with, such as "-1.5e3", "+2", ".5" or "7.", and returns its
 * end. Returns NULL if there is none: spaces, hexadecimal, "inf" and "nan" are not accepted. A
 * number too large for a double gives an infinity. */
const char *gt_number_scan(const char *text, gt_decimal_sign sign, double *number);

/* Whether a string starts with a finite number, with a decimal point, of exactly `length` bytes. */
bool gt_number_parse(const char *text, size_t length, double *number);

enum { GT_NUMBER_SIZE = 40 }; /* Holds any printed number and its terminating zero. */

/* Prints like "%.*g", with 1 to 17 significant digits. */
void gt_number_print_digits(double number, int digits, char text[GT_NUMBER_SIZE]);

/* Prints a finite number with few digits, so that parsing it gives the same double. */
void gt_number_print(double number, char text[GT_NUMBER_SIZE]);

/* Prints a finite number with few digits, so that parsing it gives the same float. */
void gt_number_print_float(float number, char text[GT_NUMBER_SIZE]);

#endif
