/* Building JSON and printing it. For parsing, see value.h.
 *
 *     gt_tree tree = gt_tree_make(&arena);
 *     gt_tree_node *root = gt_tree_object(&tree);
 *     gt_tree_set_text(&tree, root, "name", "walk");
 *     GT_TRY(gt_tree_print(&tree, root, GT_JSON_INDENTED, &text, error));
 *
 * All nodes live in the arena, so none is freed by hand and one may have several parents. A NULL
 * node is JSON's null, and every function accepts it. Running out of memory is recorded in the tree
 * and reported by gt_tree_print, so building needs no checks. Keys keep the order of insertion. */
#ifndef GT_IO_JSON_TREE_H
#define GT_IO_JSON_TREE_H

#include "io/files.h"
#include "io/json/value.h"

typedef struct gt_tree {
    gt_arena *arena;
    bool failed;     /* Memory ran out. */
    bool overflowed; /* It was given an infinity or a NaN, which JSON cannot hold. */
    /* Nodes are cut from larger blocks of the arena. This is the unused end of the latest. */
    unsigned char *free_space;
    size_t free_size;
    size_t block_size;
} gt_tree;

typedef struct gt_tree_node gt_tree_node;

/* A key of an object, and its value. */
typedef struct gt_tree_member {
    const char *key; /* NULL once the member has been removed. */
    gt_tree_node *value;
    struct gt_tree_member *next;        /* The next member in order of insertion. */
    struct gt_tree_member *branches[2]; /* Its two children in the object's hash trie. */
} gt_tree_member;

gt_tree gt_tree_make(gt_arena *arena);

/* Creating values, to pass to gt_tree_set or gt_tree_push. */

gt_tree_node *gt_tree_object(gt_tree *tree);
gt_tree_node *gt_tree_array(gt_tree *tree);
gt_tree_node *gt_tree_boolean(gt_tree *tree, bool truth);
gt_tree_node *gt_tree_whole(gt_tree *tree, int64_t number);

/* These print so that they parse back exactly. A number that is not finite makes printing fail. */
gt_tree_node *gt_tree_double(gt_tree *tree, double number);
gt_tree_node *gt_tree_float(gt_tree *tree, float number);
gt_tree_node *gt_tree_floats(gt_tree *tree, const float *numbers, int count);
gt_tree_node *gt_tree_doubles(gt_tree *tree, const double *numbers, int count);

/* A number for a report, with 1 to 17 significant digits. It is null if it is not finite. */
gt_tree_node *gt_tree_rounded(gt_tree *tree, double number, int digits);

/* A copy of a string, or null for NULL. JSON must be UTF-8, so any other byte is written as
 * "%E9", which keeps different names different. */
gt_tree_node *gt_tree_text(gt_tree *tree, const char *text);

/* A copy of `size` bytes as a string, whether or not they are valid UTF-8. */
gt_tree_node *gt_tree_raw_text(gt_tree *tree, const char *text, size_t size);

/* A copy of a parsed value, whose text must outlive the tree. Keys keep their order, and numbers
 * their spelling. A duplicate key keeps its first position and its last value. NULL gives an empty
 * object. */
gt_tree_node *gt_tree_copy(gt_tree *tree, const gt_json *value);

/* Editing objects and arrays. */

/* Adds a member, or replaces its value where it stands. The key is copied. Returns `value`. */
gt_tree_node *gt_tree_set(gt_tree *tree, gt_tree_node *object, const char *key,
                          gt_tree_node *value);

void gt_tree_set_whole(gt_tree *tree, gt_tree_node *object, const char *key, int64_t number);
void gt_tree_set_text(gt_tree *tree, gt_tree_node *object, const char *key, const char *text);

/* Sets a member to an array, or removes it if the array is empty, which glTF does not allow. */
void gt_tree_set_list(gt_tree *tree, gt_tree_node *object, const char *key, gt_tree_node *array);

/* Returns the member of that kind, GT_JSON_OBJECT or GT_JSON_ARRAY, creating it if necessary. */
gt_tree_node *gt_tree_open(gt_tree *tree, gt_tree_node *object, const char *key, gt_json_kind kind);

void gt_tree_remove(gt_tree_node *object, const char *key);

/* Appends to an array. Returns `value`. */
gt_tree_node *gt_tree_push(gt_tree *tree, gt_tree_node *array, gt_tree_node *value);

/* Removes an array's item, and moves the later ones up. */
void gt_tree_remove_at(gt_tree_node *array, int index);

/* Changes a node from gt_tree_whole, wherever it is used. */
void gt_tree_change_whole(gt_tree_node *node, int64_t number);

/* Reading a tree. A node of the wrong kind, or a missing one, gives NULL, zero or false. */

bool gt_tree_is(const gt_tree_node *node, gt_json_kind kind);

/* Whether a node came from gt_tree_whole, or from plain digits that spell less than 2^31 - 1. */
bool gt_tree_is_whole(const gt_tree_node *node);

/* A number as a count or an index: rounded down, and clamped to the range from 0 to 2^53. */
int64_t gt_tree_as_whole(const gt_tree_node *node);

const char *gt_tree_as_text(const gt_tree_node *node);

gt_tree_node *gt_tree_get(const gt_tree_node *object, const char *key);
int gt_tree_member_count(const gt_tree_node *object);

/* These iterate over an object's members, and return NULL at the end. */
const gt_tree_member *gt_tree_first(const gt_tree_node *object);
const gt_tree_member *gt_tree_next(const gt_tree_member *member);

gt_tree_node *gt_tree_at(const gt_tree_node *array, int index);
int gt_tree_count(const gt_tree_node *array);

typedef enum gt_json_layout {
    GT_JSON_COMPACT, /* No white space at all. */
    GT_JSON_INDENTED /* One value to a line, two spaces to a level, and a final line break. */
} gt_json_layout;

/* Prints a value into the tree's arena. The text is followed by a zero. */
gait_status gt_tree_print(const gt_tree *tree, const gt_tree_node *root, gt_json_layout layout,
                          gt_bytes *text, gait_error *error);

#endif
