#include "text/numbers.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Less is what rounding leaves of a zero, in any unit that a character is modelled in. */
static const double NEGLIGIBLE = 1e-12;

bool parse_number(const char *text, size_t length, double *value) {
    /* strtod alone would take spaces, hexadecimal, "inf" and "nan". */
    if (length == 0 || strspn(text, "0123456789+-.eE") < length) return false;
    char *end;
    *value = strtod(text, &end);
    return end == text + length && isfinite(*value);
}

number_text precise(double value) {
    number_text number;
    snprintf(number.text, sizeof number.text, "%.10g", fabs(value) < NEGLIGIBLE ? 0 : value);
    return number;
}

const char *rounded(double value, int decimals) {
    const char *text = format("%.*f", decimals, value);
    return text + (text[0] == '-' && !strpbrk(text, "123456789"));
}

int decimals_for(double length) {
    if (!(length > NEGLIGIBLE)) return 2;
    return (int)fmax(1, 2 - floor(log10(length)));
}

const char *counted(int count, const char *noun) {
    return format("%d %s%s", count, noun, count == 1 ? "" : "s");
}

void csv_row(FILE *stream, const double *values, int count) {
    for (int i = 0; i < count; i++) {
        fputs(precise(values[i]).text, stream);
        fputc(i + 1 < count ? ',' : '\n', stream);
    }
}
