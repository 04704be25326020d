/* A recursive descent parser for strict JSON. It produces the flat array of values that value.h
 * describes. */
#include "io/json/value.h"

#include "core/text.h"

#include <string.h>

enum {
    MAX_DEPTH = 512,     /* The deepest nesting, which bounds the stack. */
    MAX_VALUES = 1 << 26 /* This many values take 1.6 GB. */
};

#define MAX_BYTES ((size_t)INT32_MAX) /* Every size and count then fits an int. */

typedef struct parser {
    char *at, *end; /* `end` points at a zero byte. */
    gt_json *next;
    const char *cause; /* Why parsing failed. */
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

/* Consumes the next byte if it is the expected one. */
static inline bool accept(parser *p, char wanted) {
    if (*p->at != wanted) return false;
    p->at++;
    return true;
}

/* The UTF-16 code unit of a \uXXXX escape, or -1 if it is malformed. */
static int code_unit(const char *at) {
    if (at[0] != '\\' || at[1] != 'u') return -1;
    int unit = 0;
    for (int i = 2; i < 6; i++) {
        int digit = gt_ascii_hex_value(at[i]);
        if (digit < 0) return -1;
        unit = 16 * unit + digit;
    }
    return unit;
}

/* Decodes one escape in place, which never makes it longer. An unpaired surrogate becomes U+FFFD.
 * Returns the new end of the decoded string, or NULL if the escape is malformed. */
static char *unescape(parser *p, char *to) {
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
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

/* Parses a string, starting just after its opening quote. */
static bool parse_string(parser *p, const char **text, unsigned *size) {
    char *start = p->at;
    char *to = start;
    while (is_plain(*to))
        to++;
    for (p->at = to; !accept(p, '"');) {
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

static inline bool accept_digits(parser *p) {
    char *start = p->at;
    char *at = start;
    while (gt_ascii_is_digit(*at))
        at++;
    p->at = at;
    return at > start;
}

static bool parse_number(parser *p) {
    accept(p, '-');
    if (!accept(p, '0') && !accept_digits(p))
        return fail(p, *p->at == 'N' || *p->at == 'I' ? "JSON has no NaN or Infinity"
                                                      : "expected a JSON value");
    if (accept(p, '.') && !accept_digits(p)) return fail(p, "expected a digit");
    if (!accept(p, 'e') && !accept(p, 'E')) return true;
    if (!accept(p, '+')) accept(p, '-');
    return accept_digits(p) || fail(p, "expected a digit");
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
    if (!accept(p, '"')) return fail(p, "expected a key in double quotes");
    if (!parse_string(p, key, &size)) return false;
    skip_space(p);
    return accept(p, ':') || fail(p, "expected a colon");
}

static bool parse_value(parser *p, const char *key, int depth);

static bool parse_container(parser *p, gt_json *value, int depth) {
    if (depth >= MAX_DEPTH) return fail(p, "the JSON is past the limit of 512 levels deep");
    bool is_object = *p->at++ == '{';
    char close = is_object ? '}' : ']';
    value->kind = is_object ? GT_JSON_OBJECT : GT_JSON_ARRAY;
    skip_space(p);
    if (accept(p, close)) return true;
    do {
        const char *key = NULL;
        if ((is_object && !parse_key(p, &key)) || !parse_value(p, key, depth + 1)) return false;
        value->size++;
    } while (accept(p, ','));
    value->span = (unsigned)(p->next - value);
    return accept(p, close) ||
           fail(p, is_object ? "expected a comma or }" : "expected a comma or ]");
}

static bool parse_value(parser *p, const char *key, int depth) {
    gt_json *value = p->next++;
    *value = (gt_json){.key = key, .span = 1, .kind = GT_JSON_STRING};
    skip_space(p);
    bool parsed = accept(p, '"')                   ? parse_string(p, &value->text, &value->size)
                  : *p->at == '{' || *p->at == '[' ? parse_container(p, value, depth)
                                                   : parse_scalar(p, value);
    if (parsed) skip_space(p);
    return parsed;
}

/* An upper bound on the number of values: each but the root follows a comma or an opening
 * bracket. */
static size_t max_value_count(const char *text, size_t size) {
    uint32_t count = 1;
    for (size_t i = 0; i < size; i++)
        count += (text[i] == ',') | (text[i] == '[') | (text[i] == '{');
    return count;
}

gait_status gt_json_parse(gt_arena *arena, char *text, size_t size, size_t offset,
                          const gt_json **root, gait_error *error) {
    size_t count = size > MAX_BYTES ? SIZE_MAX : max_value_count(text, size);
    if (count > MAX_VALUES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "the JSON is past the limit of 2 GB or %d values",
                       MAX_VALUES);
    gt_json *values = GT_ARENA_NEW(arena, gt_json, count);
    if (!values) return GT_NO_MEMORY(error);
    text[size] = '\0';
    parser p = {text, text + size, values, NULL, 1, text};
    p.at += gt_after_utf8_mark(text) - text;
    p.line_start = p.at;
    if (!parse_value(&p, NULL, 0) || (p.at < p.end && !fail(&p, "more follows the JSON's end")))
        return GT_FAIL(error, GAIT_ERROR_DATA, "byte %zu (line %zu, column %zu): %s",
                       offset + (size_t)(p.at - text), p.line, (size_t)(p.at - p.line_start) + 1,
                       p.cause);
    values->is_root = true;
    *root = values;
    return GAIT_OK;
}
