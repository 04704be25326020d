/* Numbers, names and paths as text, and text that is safe to show. */
#include "convert/text.h"

#include "core/number.h"
#include "core/text.h"
#include "io/files.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Anything smaller is the rounding error of a zero, in any unit that a character is modelled in. */
static const double NEGLIGIBLE = 1e-12;

gt_number_text gt_precise(double value) {
    gt_number_text number;
    gt_number_print_digits(fabs(value) < NEGLIGIBLE ? 0 : value, 10, number.text);
    return number;
}

const char *gt_rounded(gait_job *job, double value, int decimals) {
    const char *text = gt_job_format(job, "%.*f", decimals, value);
    return text + (text[0] == '-' && !strpbrk(text, "123456789"));
}

int gt_decimals_for(double length) {
    if (!(length > NEGLIGIBLE)) return 2;
    return (int)fmax(1, 2 - floor(log10(length)));
}

const char *gt_counted(gait_job *job, int count, const char *noun) {
    return gt_job_format(job, "%d %s%s", count, noun, count == 1 ? "" : "s");
}

gt_tree_node *gt_json_of_number(gt_tree *tree, double value) {
    return gt_tree_rounded(tree, fabs(value) < NEGLIGIBLE ? 0 : value, 10);
}

gt_tree_node *gt_json_of_text(gt_tree *tree, const char *text) {
    return text ? gt_tree_raw_text(tree, text, strlen(text)) : NULL;
}

void gt_write_csv_row(gait_job *job, const double *values, int count) {
    for (int i = 0; i < count; i++) {
        gt_job_puts(job, gt_precise(values[i]).text);
        gt_job_puts(job, i + 1 < count ? "," : "\n");
    }
}

const char *gt_name_or_number(gait_job *job, const char *name, int index) {
    return !name || *name ? name : gt_job_format(job, "#%d", index);
}

const char *gt_file_stem(gait_job *job, const char *path) {
    const char *name = gt_path_name(path);
    return gt_job_format(job, "%.*s", (int)(gt_path_extension(name) - name), name);
}

bool gt_file_is(const char *path, const char *extension) {
    return path && gt_equal_ignoring_case(gt_path_extension(path), extension);
}

enum { LONGEST_ESCAPE = 6 }; /* Bytes for one byte of input, as in \u001b. */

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

int gait_text_width(const char *text) {
    int width = 0;
    while (text && *text) {
        int code = gt_utf8_decode(&text);
        if (!within(narrow, GT_COUNT(narrow), code))
            width += 1 + within(wide, GT_COUNT(wide), code);
    }
    return width;
}

static void escape_into(const char *text, gt_medium medium, char *escaped, size_t size) {
    size_t used = 0;
    while (*text) {
        const char *start = text;
        int code = gt_utf8_decode(&text);
        bool control = code == GT_UTF8_INVALID || within(controls, GT_COUNT(controls), code);
        char piece[2 * LONGEST_ESCAPE] = "";
        if (control && medium != GT_MEDIUM_JSON && code < 0x80)
            snprintf(piece, sizeof piece, "\\x%02x", (unsigned char)*start);
        else if (control)
            snprintf(piece, sizeof piece, "\\u%04x",
                     code == GT_UTF8_INVALID ? GT_UTF8_REPLACEMENT : code & 0xFFFF);
        else if (medium == GT_MEDIUM_MARKUP && strchr("<>&\"'", *start))
            snprintf(piece, sizeof piece, "&#%d;", *start);
        else
            memcpy(piece, start, (size_t)(text - start));
        size_t length = strlen(piece);
        if (used + length >= size) break;
        memcpy(escaped + used, piece, length);
        used += length;
    }
    escaped[used] = '\0';
}

void gait_text_escape(const char *text, char *escaped, size_t size) {
    if (escaped && size > 0) escape_into(text ? text : "", GT_MEDIUM_TERMINAL, escaped, size);
}

const char *gt_escape(gait_job *job, const char *text, gt_medium medium) {
    char *escaped = gt_job_allocate(job, strlen(text) + 1, LONGEST_ESCAPE);
    if (!escaped) return "";
    escape_into(text, medium, escaped, (strlen(text) + 1) * LONGEST_ESCAPE);
    return escaped;
}

const char *gait_text_nearest(const char *typed, const char *const *words, int count) {
    enum {
        /* A suggestion may need one edit for this many letters of the typed word. */
        LETTERS_PER_TYPO = 3,
        /* A typed word of at least this many letters also suggests a word that contains it. */
        SHORTEST_PART = 3
    };
    const char *nearest = NULL;
    int fewest = 0;
    for (int i = 0; typed && words && i < count; i++) {
        int edits = gt_edit_distance(typed, words[i], GT_EDIT_WHOLE);
        bool is_part = strlen(typed) >= SHORTEST_PART && strlen(words[i]) >= SHORTEST_PART &&
                       (strstr(words[i], typed) || strstr(typed, words[i]));
        if (!is_part && (size_t)edits * LETTERS_PER_TYPO > strlen(typed) + 1) continue;
        if (nearest && fewest <= edits) continue;
        nearest = words[i];
        fewest = edits;
    }
    return nearest;
}
