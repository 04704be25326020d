#include "text/escape.h"

#include "base/memory.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    INVALID = -1,
    REPLACEMENT = 0xFFFD,
    LONGEST_ESCAPE = 6 /* bytes for one byte of input: \u001b or &quot; */
};

typedef enum medium { TERMINAL, MARKUP, JSON } medium;

typedef struct span {
    int first, last;
} span;

/* C0, C1, line separators, the controls of text direction, and what XML forbids. */
static const span controls[] = {{0x00, 0x1F},     {0x7F, 0x9F},     {0x61C, 0x61C},
                                {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069},
                                {0xFFFE, 0xFFFF}};
/* Combining accents, joiners and variation selectors. */
static const span narrow[] = {{0x300, 0x36F}, {0x200B, 0x200D}, {0x3099, 0x309A}, {0xFE00, 0xFE0F}};
/* East Asian scripts and emoji. */
static const span wide[] = {{0x1100, 0x115F},  {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3},
                            {0xF900, 0xFAFF},  {0xFF00, 0xFF60}, {0x1F300, 0x1FAFF},
                            {0x20000, 0x3FFFD}};

/* The spans are in rising order. */
static bool within(const span *spans, int count, int code) {
    for (int i = 0; i < count && code >= spans[i].first; i++)
        if (code <= spans[i].last) return true;
    return false;
}

/* Reads one character and moves past it; or past one byte, if that starts none. */
static int decode(const char **text) {
    static const int least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80) return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4) return INVALID;
    int following = 1 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    int code = bytes[0] & (0x3F >> following);
    for (int i = 1; i <= following; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return INVALID;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < least[following] || code > 0x10FFFF || surrogate) return INVALID;
    *text += following;
    return code;
}

static const char *escape(const char *text, medium to) {
    const size_t room = LONGEST_ESCAPE + 1;
    char *copy = allocate(strlen(text) + 1, LONGEST_ESCAPE), *end = copy;
    while (*text) {
        const char *start = text;
        int code = decode(&text);
        bool control = code == INVALID || within(controls, COUNT_OF(controls), code);
        if (control && to != JSON && code < 0x80)
            end += snprintf(end, room, "\\x%02x", (unsigned char)*start);
        else if (control)
            end += snprintf(end, room, "\\u%04x", code == INVALID ? REPLACEMENT : code & 0xFFFF);
        else if (to == MARKUP && strchr("<>&\"'", *start))
            end += snprintf(end, room, "&#%d;", *start);
        else
            while (start < text)
                *end++ = *start++;
    }
    return copy;
}

const char *for_terminal(const char *text) {
    return escape(text, TERMINAL);
}

const char *for_markup(const char *text) {
    return escape(text, MARKUP);
}

const char *for_json(const char *json) {
    return escape(json, JSON);
}

int text_width(const char *text) {
    int width = 0;
    while (*text) {
        int code = decode(&text);
        if (!within(narrow, COUNT_OF(narrow), code))
            width += 1 + within(wide, COUNT_OF(wide), code);
    }
    return width;
}
