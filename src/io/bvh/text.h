/* Words and numbers from text as people save it. Nothing here depends on the locale. */
#ifndef GT_IO_BVH_TEXT_H
#define GT_IO_BVH_TEXT_H

#include "core/error.h"
#include "core/memory.h"

typedef struct gt_text {
    const char *at; /* UTF-8, up to a zero */
    int line;       /* of `at`, from 1 */
} gt_text;

/* Takes UTF-8, UTF-16 or Latin-1 that is followed by a zero. Plain ASCII is not copied. */
gait_status gt_text_open(gt_arena *arena, const unsigned char *bytes, size_t size, gt_text *text,
                         gait_error *error);

static inline bool gt_text_is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline bool gt_text_ends_line(char c) {
    return c == '\n' || c == '\r' || c == '\0';
}

/* Moves past blanks and line ends. False at the end of the text. */
bool gt_text_skip(gt_text *text);

/* Moves past the next word if it is `word` in any letter case. A brace or a colon is a word. */
bool gt_text_accept(gt_text *text, const char *word);

gait_status gt_text_expect(gt_text *text, const char *word, gait_error *error);

/* Fails with the line, what was wanted there, and what stands there instead. */
gait_status gt_text_fail(const gt_text *text, const char *wanted, gait_error *error);

/* Reads the number at `at`, with a decimal point or comma, and returns its end. NULL if there is
 * none, if other letters cling to it, or if it is beyond GT_TEXT_LARGEST. */
const char *gt_text_scan(const char *at, double *number);

/* Far beyond any length or angle, yet its square fits a float. */
#define GT_TEXT_LARGEST 1e12

/* Reads the next number, on whichever line. */
gait_status gt_text_number(gt_text *text, const char *wanted, double *number, gait_error *error);

#endif
