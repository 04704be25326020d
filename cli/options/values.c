/* Reading the value of an option. */
#include "options/option.h"

#include "base/memory.h"
#include "text/numbers.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const char *parse_choice(const option *of, const char *text, double *index) {
    size_t length = strlen(text);
    const char *word = of->value;
    for (int i = 0; *word; i++) {
        size_t span = strcspn(word, "|");
        *index = i;
        if (span == length && strncmp(word, text, span) == 0) return NULL;
        word += span + (word[span] == '|');
    }
    return format("one of %s", of->value);
}

static const char *parse_amount(const option *of, const char *text, double *amount) {
    bool whole = of->kind == OPTION_INTEGER;
    if (parse_number(text, strlen(text), amount) && *amount >= of->least && *amount <= of->most &&
        (!whole || *amount == floor(*amount))) {
        if (of->kind == OPTION_ANGLE) *amount *= DEGREE;
        return NULL;
    }
    const char *what = whole ? "a whole number" : "a number";
    return format("%s from %s to %s", of->kind == OPTION_ANGLE ? "degrees" : what,
                  precise(of->least).text, precise(of->most).text);
}

static const char *parse_range(const char *text, double ends[2]) {
    const char *colon = strchr(text, ':');
    ends[0] = -INFINITY;
    ends[1] = INFINITY;
    if (!colon || (colon > text && !parse_number(text, (size_t)(colon - text), &ends[0])) ||
        (colon[1] && !parse_number(colon + 1, strlen(colon + 1), &ends[1])))
        return "two times in seconds, FROM:TO";
    return ends[0] < ends[1] ? NULL : "a start that is before its end";
}

static const char *parse_axis(const char *text, double axis[3]) {
    const char *letter = text + (*text == '-' || *text == '+');
    int index = tolower((unsigned char)*letter) - 'x';
    if (index >= 0 && index < 3 && !letter[1]) {
        axis[index] = *text == '-' ? -1 : 1;
        return NULL;
    }
    for (int i = 0; i < 3; i++) {
        size_t length = i < 2 ? strcspn(text, ",") : strlen(text);
        if (!parse_number(text, length, &axis[i])) return "x, y, z or a direction X,Y,Z";
        text += length + (text[length] == ',');
    }
    return axis[0] != 0 || axis[1] != 0 || axis[2] != 0 ? NULL : "a direction that is not zero";
}

const char *setting_parse(const option *of, const char *text, setting *parsed) {
    *parsed = (setting){.option = of, .text = text};
    switch (of->kind) {
    case OPTION_SWITCH:
        parsed->numbers[0] = 1;
        return NULL;
    case OPTION_CHOICE:
        return parse_choice(of, text, parsed->numbers);
    case OPTION_NUMBER:
    case OPTION_INTEGER:
    case OPTION_ANGLE:
        return parse_amount(of, text, parsed->numbers);
    case OPTION_RANGE:
        return parse_range(text, parsed->numbers);
    case OPTION_AXIS:
        return parse_axis(text, parsed->numbers);
    case OPTION_PATH:
        return *text ? NULL : "a path";
    default:
        return *text ? NULL : "a name";
    }
}
