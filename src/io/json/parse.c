/* From JSON text to its index. */
#include "io/json/value.h"

#include "core/text.h"

#include <string.h>

enum {
    MOST_DEPTH = 512,     /* of containers in containers: bounds the stack */
    MOST_VALUES = 1 << 26 /* 1.6 GB of index */
};

#define MOST_BYTES ((size_t)INT32_MAX) /* so that every size and count fits an int */

typedef struct parser {
    char *at, *end; /* a zero lies at the end */
    gt_json *next;
    const char *cause; /* of the failure */
    size_t line;
    const char *line_start;
} parser;

static bool fail(parser *p, const char *cause) {
    p->cause = p->at >= p->end ? "the JSON is cut short" : cause;
    return false;
}

static inline void skip_space(parser *p) {
    char *at = p->at;
    for (; *at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'; at++) {
        if (*at != '\n') continue;
        p->line++;
        p->line_start = at + 1;
    }
    p->at = at;
}

static inline bool take(parser *p, char wanted) {
    if (*p->at != wanted) return false;
    p->at++;
    return true;
}

/* The value of \uXXXX, or -1. */
static int code_unit(const char *at) {
    static const char digits[] = "0123456789abcdef";
    if (at[0] != '\\' || at[1] != 'u') return -1;
    int unit = 0;
    for (int i = 2; i < 6; i++) {
        const char *digit = at[i] >= '0' ? strchr(digits, at[i] | 0x20) : NULL;
        if (!digit) return -1;
        unit = 16 * unit + (digit - digits);
    }
    return unit;
}

/* Decodes one escape, which never grows. Returns the new end of the string, or NULL. */
static char *unescape(parser *p, char *to) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = p->at[1] ? strchr(letters, p->at[1]) : NULL;
    if (letter) {
        p->at += 2;
        return gt_utf8_encode(to, meanings[letter - letters]);
    }
    int code = code_unit(p->at);
    if (code < 0) return NULL;
    p->at += 6;
    int low = (code & 0xFC00) == 0xD800 ? code_unit(p->at) : 0;
    if ((low & 0xFC00) == 0xDC00) {
        p->at += 6;
        return gt_utf8_encode(to, 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF));
    }
    return gt_utf8_encode(to, (code & 0xF800) == 0xD800 ? GT_UTF8_REPLACEMENT : code);
}

static inline bool is_plain(char byte) {
    return (unsigned char)byte >= ' ' && byte != '"' && byte != '\\';
}

/* From just after the opening quote. */
static bool parse_string(parser *p, const char **text, unsigned *size) {
    char *start = p->at, *to = start;
    while (is_plain(*to))
        to++;
    for (p->at = to; !take(p, '"');) {
        if (is_plain(*p->at))
            *to++ = *p->at++;
        else if (*p->at != '\\')
            return fail(p, "a string holds a control character, or lacks its closing quote");
        else
            to = unescape(p, to);
        if (!to) return fail(p, "a backslash starts no JSON escape");
    }
    *to = '\0';
    *text = start;
    *size = (unsigned)(to - start);
    return true;
}

static inline bool take_digits(parser *p) {
    char *start = p->at, *at = start;
    while (*at >= '0' && *at <= '9')
        at++;
    p->at = at;
    return at > start;
}

static bool parse_number(parser *p) {
    take(p, '-');
    if (!take(p, '0') && !take_digits(p))
        return fail(p, *p->at == 'N' || *p->at == 'I' ? "JSON has no NaN or Infinity"
                                                      : "expected a JSON value");
    if (take(p, '.') && !take_digits(p)) return fail(p, "expected a digit");
    if (!take(p, 'e') && !take(p, 'E')) return true;
    if (!take(p, '+')) take(p, '-');
    return take_digits(p) || fail(p, "expected a digit");
}

static bool parse_scalar(parser *p, gt_json *value) {
    const char *word = *p->at == 't' ? "true" : *p->at == 'f' ? "false" : "null";
    value->text = p->at;
    if (*p->at == *word && strncmp(p->at, word, strlen(word)) == 0) {
        value->kind = *word == 'n' ? GT_JSON_NULL : GT_JSON_BOOLEAN;
        p->at += strlen(word);
    } else {
        value->kind = GT_JSON_NUMBER;
        if (!parse_number(p)) return false;
    }
    value->size = (unsigned)(p->at - value->text);
    return true;
}

static bool parse_key(parser *p, const char **key) {
    unsigned size;
    skip_space(p);
    if (!take(p, '"')) return fail(p, "expected a key in double quotes");
    if (!parse_string(p, key, &size)) return false;
    skip_space(p);
    return take(p, ':') || fail(p, "expected a colon");
}

static bool parse_value(parser *p, const char *key, int depth);

static bool parse_container(parser *p, gt_json *value, int depth) {
    if (depth >= MOST_DEPTH) return fail(p, "the JSON is past the limit of 512 levels deep");
    bool keyed = *p->at++ == '{';
    char close = keyed ? '}' : ']';
    value->kind = keyed ? GT_JSON_OBJECT : GT_JSON_ARRAY;
    skip_space(p);
    if (take(p, close)) return true;
    do {
        const char *key = NULL;
        if ((keyed && !parse_key(p, &key)) || !parse_value(p, key, depth + 1)) return false;
        value->size++;
    } while (take(p, ','));
    value->span = (unsigned)(p->next - value);
    return take(p, close) || fail(p, keyed ? "expected a comma or }" : "expected a comma or ]");
}

static bool parse_value(parser *p, const char *key, int depth) {
    gt_json *value = p->next++;
    *value = (gt_json){.key = key, .span = 1, .kind = GT_JSON_STRING};
    skip_space(p);
    bool parsed = take(p, '"')                     ? parse_string(p, &value->text, &value->size)
                  : *p->at == '{' || *p->at == '[' ? parse_container(p, value, depth)
                                                   : parse_scalar(p, value);
    if (parsed) skip_space(p);
    return parsed;
}

/* Every value but the root follows a comma or an opening bracket. */
static size_t most_values(const char *text, size_t size) {
    uint32_t count = 1;
    for (size_t i = 0; i < size; i++)
        count += (text[i] == ',') | (text[i] == '[') | (text[i] == '{');
    return count;
}

gait_status gt_json_parse(gt_arena *arena, char *text, size_t size, size_t offset,
                          const gt_json **root, gait_error *error) {
    size_t count = size > MOST_BYTES ? SIZE_MAX : most_values(text, size);
    if (count > MOST_VALUES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "the JSON is past the limit of 2 GB or %d values",
                       MOST_VALUES);
    gt_json *values = GT_ARENA_NEW(arena, gt_json, count);
    if (!values) return GT_NO_MEMORY(error);
    text[size] = '\0';
    parser p = {text, text + size, values, NULL, 1, text};
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) p.at += 3;
    p.line_start = p.at;
    if (!parse_value(&p, NULL, 0) || (p.at < p.end && !fail(&p, "more follows the JSON's end")))
        return GT_FAIL(error, GAIT_ERROR_DATA, "byte %zu (line %zu, column %zu): %s",
                       offset + (size_t)(p.at - text), p.line, (size_t)(p.at - p.line_start) + 1,
                       p.cause);
    values->is_root = true;
    *root = values;
    return GAIT_OK;
}
