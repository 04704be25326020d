/* JSON's numbers, exactly and whatever the locale. */
#ifndef GT_IO_JSON_NUMBER_H
#define GT_IO_JSON_NUMBER_H

#include <stddef.h>

enum { GT_NUMBER_SIZE = 40 }; /* holds any spelling, and its zero */

/* The double nearest to `size` bytes that are a well-formed number. It may be infinite. */
double gt_number_read(const char *text, size_t size);

/* Spells a finite number with few digits, so that it reads back as the same double. */
void gt_number_spell(double number, char text[GT_NUMBER_SIZE]);

/* The same, to read back as the same float. */
void gt_number_spell_float(float number, char text[GT_NUMBER_SIZE]);

#endif
