/* Parsing JSON and reading checked values from it. For building and printing, see tree.h.
 *
 * A glTF with many clips has tens of thousands of objects, so the parser builds no tree of
 * allocations. It makes one flat array of values that point into the text. A NULL value means one
 * that is absent, and every getter accepts it. */
#ifndef GT_IO_JSON_VALUE_H
#define GT_IO_JSON_VALUE_H

#include "core/error.h"
#include "core/memory.h"

typedef enum gt_json_kind {
    GT_JSON_NULL,
    GT_JSON_BOOLEAN,
    GT_JSON_NUMBER,
    GT_JSON_STRING,
    GT_JSON_ARRAY,
    GT_JSON_OBJECT
} gt_json_kind;

/* Values are stored in document order, so a container is followed by all of its descendants. */
typedef struct gt_json {
    const char *key; /* Its key if it is a member of an object, or else NULL. */
    /* For a string, its decoded contents with a terminating zero. For a number, boolean or null,
     * its spelling in the source, with no terminator. */
    const char *text;
    unsigned size;      /* The length of `text`, or a container's number of items. */
    unsigned span : 28; /* The size of its subtree, counting itself. */
    unsigned kind : 3;
    unsigned is_root : 1;
} gt_json;

/* Parses strict JSON (RFC 8259). Strings are decoded in place, so `text` must outlive the values
 * and have room for one more byte. `offset` is the text's position in its file. An error gives the
 * byte, the line, and the column in bytes. */
gait_status gt_json_parse(gt_arena *arena, char *text, size_t size, size_t offset,
                          const gt_json **root, gait_error *error);

static inline bool gt_json_is(const gt_json *value, gt_json_kind kind) {
    return value && value->kind == kind;
}

/* The number of items in an array or object, or 0 for anything else. */
static inline int gt_json_count(const gt_json *value) {
    return value && value->kind >= GT_JSON_ARRAY ? (int)value->size : 0;
}

static inline const gt_json *gt_json_first(const gt_json *container) {
    return gt_json_count(container) > 0 ? container + 1 : NULL;
}

static inline const gt_json *gt_json_next(const gt_json *container, const gt_json *item) {
    return item + item->span < container + container->span ? item + item->span : NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared here */
#define GT_JSON_EACH(item, container)                                                              \
    for (const gt_json *item = gt_json_first(container); (item);                                   \
         (item) = gt_json_next(container, item))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Returns an object's member, or NULL. If a key is repeated, the last one counts. */
const gt_json *gt_json_get(const gt_json *object, const char *key);

/* Returns a member's text if it is a string, or else NULL. */
const char *gt_json_text(const gt_json *object, const char *key);

/* Whether a member is a string equal to `text`. */
bool gt_json_says(const gt_json *object, const char *key, const char *text);

bool gt_json_is_true(const gt_json *value);

/* The value of a number, or NaN for anything else. */
double gt_json_as_number(const gt_json *value);

/* Returns an integer from 0 to `count` - 1, or GAIT_NONE for any other value. */
int gt_json_as_index(const gt_json *value, int count);

/* Fills `error` with the value's path and a cause, and evaluates to `status`. */
#define GT_JSON_FAIL(error, status, value, ...)                                                    \
    (gt_error_set(error, status, __VA_ARGS__), gt_json_blame(error, value), status)

#define GT_JSON_BAD(error, value, ...) GT_JSON_FAIL(error, GAIT_ERROR_DATA, value, __VA_ARGS__)

/* Prefixes an error's message with a value's path, such as "nodes[3].scale". */
void gt_json_blame(gait_error *error, const gt_json *value);

/* Returns `status`. For any failure but lack of memory, it first adds the value's path to the
 * error. */
gait_status gt_json_within(gait_status status, const gt_json *value, gait_error *error);

/* The functions below read and check a member, and fail with its path. An optional member that is
 * absent or null leaves the result unchanged. */
typedef enum gt_need { GT_OPTIONAL, GT_REQUIRED } gt_need;

gait_status gt_json_member(const gt_json *object, const char *key, gt_json_kind kind, gt_need need,
                           const gt_json **member, gait_error *error);

/* Reads an integer from 0 to about 4 billion. */
gait_status gt_json_size(const gt_json *object, const char *key, gt_need need, size_t *size,
                         gait_error *error);

/* Reads an index into a list of `count` items. */
gait_status gt_json_index(const gt_json *object, const char *key, gt_need need, int count,
                          int *index, gait_error *error);

/* Like gt_json_index, for a value that is at hand, such as an array's item. */
gait_status gt_json_check_index(const gt_json *value, int count, int *index, gait_error *error);

gait_status gt_json_number(const gt_json *object, const char *key, gt_need need, double *number,
                           gait_error *error);

/* Reads an array of exactly `count` finite numbers. */
gait_status gt_json_numbers(const gt_json *object, const char *key, gt_need need, double *numbers,
                            size_t count, gait_error *error);

gait_status gt_json_check_numbers(const gt_json *array, double *numbers, size_t count,
                                  gait_error *error);

/* Reads a string that must be one of `count` words, and gives that word's index. */
gait_status gt_json_word(const gt_json *object, const char *key, gt_need need,
                         const char *const *words, int count, int *word, gait_error *error);

/* An optional array of objects, with random access. */
typedef struct gt_json_list {
    const gt_json **items;
    int count;
} gt_json_list;

gait_status gt_json_objects(gt_arena *arena, const gt_json *object, const char *key,
                            gt_json_list *list, gait_error *error);

#endif
