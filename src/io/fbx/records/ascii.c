/* Parses the ASCII encoding, in which a record is `Name: value, value { children }`, an array is
 * `*count { a: numbers }`, and a semicolon starts a comment. */
#include "io/fbx/records/records.h"

#include "core/number.h"

#include <limits.h>
#include <math.h>

typedef struct ascii_parser {
    gt_fbx_file *file;
    const char *start, *at;
    gt_fbx_value *values; /* Those of the record being read. */
    int capacity;
} ascii_parser;

static bool starts_word(char character) {
    return gt_ascii_is_letter(character) || character == '_';
}

static const char *skip_word(const char *at) {
    while (starts_word(*at) || gt_ascii_is_digit(*at) || (*at && strchr("-()#|", *at)))
        at++;
    return at;
}

const char *gt_fbx_skip_space(const char *at) {
    for (;;) {
        while (*at == ' ' || *at == '\t' || *at == '\n' || *at == '\r')
            at++;
        if (*at != ';') return at;
        at += strcspn(at, "\n");
    }
}

const char *gt_fbx_ascii_number(const char *at, gt_fbx_value *value) {
    enum { INT64_DIGITS = 19 };
    const char *digits = at + (*at == '-' || *at == '+');
    const char *end = digits;
    uint64_t whole = 0;
    for (; gt_ascii_is_digit(*end); end++)
        whole = 10 * whole + (uint64_t)(*end - '0');
    /* Ids need all their 64 bits, which a double does not have. */
    if (end > digits && end - digits <= INT64_DIGITS && *end != '.' && !starts_word(*end)) {
        value->kind = GT_FBX_INTEGER;
        value->integer = (int64_t)(*at == '-' ? 0 - whole : whole);
        return end;
    }
    value->kind = GT_FBX_REAL;
    end = gt_number_scan(at, GT_DECIMAL_POINT, &value->real);
    if (end && *end != '#') return end;
    if (!end && !starts_word(*digits)) return NULL;
    /* What is left is a word: a single letter, "nan", "-inf" or Microsoft's "1.#IND". */
    end = skip_word(end ? end : digits);
    value->real = NAN;
    if (end == at + 1) *value = (gt_fbx_value){.integer = *at, .kind = GT_FBX_INTEGER};
    return end;
}

static size_t offset_of(const ascii_parser *parser) {
    return (size_t)(parser->at - parser->start);
}

static gait_status fail_expecting(const ascii_parser *parser, const char *wanted) {
    size_t offset = offset_of(parser);
    if (offset == parser->file->size)
        return GT_FBX_BAD(parser->file, offset, "the file is cut short before %s", wanted);
    return GT_FBX_BAD(parser->file, offset, "expected %s", wanted);
}

static gait_status parse_string(ascii_parser *parser, gt_fbx_value *value) {
    static const struct {
        const char *spelling;
        char letter;
    } escapes[] = {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}};
    const char *from = parser->at + 1;
    parser->at = from + strcspn(from, "\"");
    if (!*parser->at) return fail_expecting(parser, "a closing quotation mark");
    char *text;
    GT_FBX_NEW(parser->file, text, parser->at - from + 1);
    *value = (gt_fbx_value){.text = text, .kind = GT_FBX_TEXT};
    while (from < parser->at) {
        char letter = *from;
        size_t length = 1;
        for (int i = 0; letter == '&' && i < GT_COUNT(escapes); i++) {
            if (strncmp(from, escapes[i].spelling, strlen(escapes[i].spelling)) != 0) continue;
            letter = escapes[i].letter;
            length = strlen(escapes[i].spelling);
        }
        text[value->size++] = letter;
        from += length;
    }
    parser->at++;
    return GAIT_OK;
}

/* Finds where an array's numbers start and end, without reading them. */
static gait_status parse_array(ascii_parser *parser, gt_fbx_value *value) {
    gt_fbx_value count = {.integer = 0};
    const char *end = gt_fbx_ascii_number(++parser->at, &count);
    if (!end || count.kind != GT_FBX_INTEGER || count.integer < 0 || count.integer > INT_MAX)
        return fail_expecting(parser, "the length of an array");
    parser->at = gt_fbx_skip_space(end);
    if (*parser->at != '{') return fail_expecting(parser, "the \"{\" of an array");
    const char *first = gt_fbx_skip_space(parser->at + 1);
    if (strncmp(first, "a:", 2) == 0) first += 2;
    parser->at = first + strcspn(first, ";}");
    while (*parser->at == ';') {
        parser->at = gt_fbx_skip_space(parser->at);
        parser->at += strcspn(parser->at, ";}");
    }
    if (!*parser->at) return fail_expecting(parser, "the \"}\" of an array");
    parser->at++;
    *value = (gt_fbx_value){.text = first, .size = (uint32_t)count.integer, .kind = GT_FBX_ARRAY};
    return GAIT_OK;
}

static gait_status parse_value(ascii_parser *parser, gt_fbx_value *value) {
    if (*parser->at == '"') return parse_string(parser, value);
    if (*parser->at == '*') return parse_array(parser, value);
    const char *end = gt_fbx_ascii_number(parser->at, value);
    if (!end) return fail_expecting(parser, "a value");
    parser->at = end;
    return GAIT_OK;
}

/* Whether a list of values is over: a brace, the next record's name or the file's end follows. */
static bool ends_values(const char *at) {
    return !*at || *at == '{' || *at == '}' || (starts_word(*at) && *skip_word(at) == ':');
}

static gait_status parse_values(ascii_parser *parser, gt_fbx_record *record) {
    gt_fbx_file *file = parser->file;
    int count = 0;
    parser->at = gt_fbx_skip_space(parser->at);
    /* A list may also start or end with a comma. */
    do {
        if (*parser->at == ',') parser->at = gt_fbx_skip_space(parser->at + 1);
        if (ends_values(parser->at)) break;
        if (count == parser->capacity) {
            gt_fbx_value *larger = gt_grow(&file->arena.allocator, parser->values,
                                           &parser->capacity, count + 1, sizeof *larger);
            if (!larger) return GT_NO_MEMORY(file->error);
            parser->values = larger;
        }
        GT_TRY(parse_value(parser, &parser->values[count++]));
        parser->at = gt_fbx_skip_space(parser->at);
    } while (*parser->at == ',');
    GT_FBX_NEW(file, record->values, count);
    if (count > 0) memcpy(record->values, parser->values, (size_t)count * sizeof *record->values);
    record->value_count = count;
    return GAIT_OK;
}

static gait_status parse_name(ascii_parser *parser, gt_fbx_record *record) {
    const char *from = parser->at;
    record->offset = (uint32_t)offset_of(parser);
    parser->at = skip_word(from);
    if (parser->at == from || *parser->at != ':')
        return fail_expecting(parser, "a record's name and its colon");
    char *name;
    GT_FBX_NEW(parser->file, name, parser->at - from + 1);
    record->name = memcpy(name, from, (size_t)(parser->at - from));
    parser->at++;
    return GAIT_OK;
}

static gait_status parse_children(ascii_parser *parser, int depth, gt_fbx_record *parent) {
    if (depth > GT_FBX_MAX_NESTING)
        return GT_FBX_FAIL(parser->file, offset_of(parser), GAIT_ERROR_LIMIT,
                           "records nest past the limit of %d levels", GT_FBX_MAX_NESTING);
    for (gt_fbx_record **link = &parent->children;; link = &(*link)->next) {
        parser->at = gt_fbx_skip_space(parser->at);
        if (!*parser->at) return depth == 0 ? GAIT_OK : fail_expecting(parser, "a closing \"}\"");
        if (*parser->at == '}' && depth > 0) {
            parser->at++;
            return GAIT_OK;
        }
        GT_FBX_NEW(parser->file, *link, 1);
        GT_TRY(parse_name(parser, *link));
        GT_TRY(parse_values(parser, *link));
        if (!*parser->at) return fail_expecting(parser, "the end of a section");
        if (*parser->at != '{') continue;
        parser->at++;
        GT_TRY(parse_children(parser, depth + 1, *link));
    }
}

/* The version in a first line such as "; FBX 7.4.0 project file", or 0. */
static int version_in_comment(const char *text) {
    static const char start[] = "; FBX ";
    if (strncmp(text, start, strlen(start)) != 0) return 0;
    text += strlen(start);
    if (!gt_ascii_is_digit(text[0]) || text[1] != '.' || !gt_ascii_is_digit(text[2])) return 0;
    return 1000 * (text[0] - '0') + 100 * (text[2] - '0');
}

gait_status gt_fbx_parse_ascii(gt_fbx_file *file) {
    enum { USUAL_VERSION = 7400 };
    ascii_parser parser = {.file = file, .start = (const char *)file->bytes};
    parser.at = gt_after_utf8_mark(parser.start);
    file->version = version_in_comment(parser.at);
    if (file->version == 0) file->version = USUAL_VERSION;
    GT_TRY(gt_fbx_check_version(file, 0));
    gait_status status = parse_children(&parser, 0, &file->root);
    gt_free(&file->arena.allocator, parser.values);
    GT_TRY(status);
    const gt_fbx_record *stated =
        gt_fbx_child(gt_fbx_child(&file->root, "FBXHeaderExtension"), "FBXVersion");
    if (stated) {
        file->version = gt_fbx_index(gt_fbx_number(stated, 0, 0), INT_MAX);
        GT_TRY(gt_fbx_check_version(file, stated->offset));
    }
    /* Text has no end mark, so a cut between two sections shows only in what is missing. */
    if (!gt_fbx_child(&file->root, "Connections"))
        return fail_expecting(&parser, "the Connections section");
    return GAIT_OK;
}
