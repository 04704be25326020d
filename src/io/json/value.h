/* JSON to read. json-c makes a hash table of every object, and a character with many clips has
 * 50,000 of them; so reading only indexes the text, in one block. Writing is json-c's: see tree.h.
 *
 * A NULL value stands for one that is absent, and every getter takes it. */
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

/* Values lie in the order of the text, so a container is followed by all that is in it. */
typedef struct gt_json {
    const char *key;    /* in an object; else NULL */
    const char *text;   /* a string, decoded and ended by a zero; else the value's spelling */
    unsigned size;      /* bytes of `text`, or a container's items */
    unsigned span : 28; /* values from this one to the next that is not inside it */
    unsigned kind : 3;
    unsigned is_root : 1;
} gt_json;

/* Indexes strict JSON. Strings are decoded in place, so `text` must outlive the values, and have
 * one more byte to write to. `offset` is where it starts in its file, for errors. */
gait_status gt_json_parse(gt_arena *arena, char *text, size_t size, size_t offset,
                          const gt_json **root, gait_error *error);

static inline bool gt_json_is(const gt_json *value, gt_json_kind kind) {
    return value && value->kind == kind;
}

/* The items of an array or an object; 0 for anything else. */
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

/* An object's member. Of two with one key, the last counts. */
const gt_json *gt_json_get(const gt_json *object, const char *key);

/* A member that is a string; else NULL. */
const char *gt_json_text(const gt_json *object, const char *key);

/* Whether a member is that string. */
bool gt_json_says(const gt_json *object, const char *key, const char *text);

bool gt_json_is_true(const gt_json *value);

/* The value of a number, or NaN for anything else. */
double gt_json_as_number(const gt_json *value);

/* A whole number from 0 to `count` - 1; else GAIT_NONE. */
int gt_json_as_index(const gt_json *value, int count);

/* Fills `error` with the value's path and a cause, and gives `status`. */
#define GT_JSON_FAIL(error, status, value, ...)                                                    \
    (gt_error_set(error, status, __VA_ARGS__), gt_json_blame(error, value), status)

#define GT_JSON_BAD(error, value, ...) GT_JSON_FAIL(error, GAIT_ERROR_DATA, value, __VA_ARGS__)

/* Puts a value's path, such as "nodes[3].scale", before an error's message. */
void gt_json_blame(gait_error *error, const gt_json *value);

/* Gives `status`, and blames the value if that is a failure of the data. */
gait_status gt_json_within(gait_status status, const gt_json *value, gait_error *error);

/* What follows checks a member, and fails with its path. One that is optional and absent leaves its
 * result as it was. */
typedef enum gt_need { GT_OPTIONAL, GT_REQUIRED } gt_need;

gait_status gt_json_member(const gt_json *object, const char *key, gt_json_kind kind, gt_need need,
                           const gt_json **member, gait_error *error);

/* A whole number that is not negative. */
gait_status gt_json_size(const gt_json *object, const char *key, gt_need need, size_t *size,
                         gait_error *error);

/* An index into a list of `count`. */
gait_status gt_json_index(const gt_json *object, const char *key, gt_need need, int count,
                          int *index, gait_error *error);

/* The same for a value, such as an array's item. */
gait_status gt_json_check_index(const gt_json *value, int count, int *index, gait_error *error);

gait_status gt_json_number(const gt_json *object, const char *key, gt_need need, double *number,
                           gait_error *error);

/* An array of exactly `count` finite numbers. */
gait_status gt_json_numbers(const gt_json *object, const char *key, gt_need need, double *numbers,
                            size_t count, gait_error *error);

gait_status gt_json_check_numbers(const gt_json *array, double *numbers, size_t count,
                                  gait_error *error);

/* One of `count` words; gives its place among them. */
gait_status gt_json_word(const gt_json *object, const char *key, gt_need need,
                         const char *const *words, int count, int *word, gait_error *error);

/* An optional array of objects. */
typedef struct gt_json_list {
    const gt_json **items;
    int count;
} gt_json_list;

gait_status gt_json_objects(gt_arena *arena, const gt_json *object, const char *key,
                            gt_json_list *list, gait_error *error);

#endif
