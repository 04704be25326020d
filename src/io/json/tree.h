/* JSON to write, on json-c. Running out of memory is remembered in the tree, and reported when it
 * is printed; till then every function takes NULL for a value that could not be made. */
#ifndef GT_IO_JSON_TREE_H
#define GT_IO_JSON_TREE_H

#include "io/files.h"
#include "io/json/value.h"

#include <json.h>

typedef struct gt_tree {
    bool failed;
    bool overflowed; /* it was given a number that JSON cannot spell */
} gt_tree;

/* These make a value, for gt_tree_set or gt_tree_push to take over. */
json_object *gt_tree_object(gt_tree *tree);
json_object *gt_tree_array(gt_tree *tree);
json_object *gt_tree_boolean(gt_tree *tree, bool truth);
json_object *gt_tree_whole(gt_tree *tree, int64_t number);
json_object *gt_tree_double(gt_tree *tree, double number);
json_object *gt_tree_float(gt_tree *tree, float number);
json_object *gt_tree_floats(gt_tree *tree, const float *numbers, int count);
json_object *gt_tree_doubles(gt_tree *tree, const double *numbers, int count);

/* JSON must be UTF-8; bytes that are not are taken for Latin-1. */
json_object *gt_tree_text(gt_tree *tree, const char *text);

/* With its keys in their order and its numbers in their spelling. NULL gives an empty object. */
json_object *gt_tree_copy(gt_tree *tree, const gt_json *value);

/* Sets a member, in its old place if it has one. Returns the value, to be filled further. */
json_object *gt_tree_set(gt_tree *tree, json_object *object, const char *key, json_object *value);

json_object *gt_tree_push(gt_tree *tree, json_object *array, json_object *value);

void gt_tree_set_whole(gt_tree *tree, json_object *object, const char *key, int64_t number);

void gt_tree_set_text(gt_tree *tree, json_object *object, const char *key, const char *text);

/* Sets a member, or removes it if the array is empty: glTF allows no empty ones. */
void gt_tree_set_list(gt_tree *tree, json_object *object, const char *key, json_object *array);

void gt_tree_remove(json_object *object, const char *key);

/* A member, or NULL. */
json_object *gt_tree_get(json_object *object, const char *key);

/* A member that is an object or an array, as `type` says. It is made if there is no such one. */
json_object *gt_tree_open(gt_tree *tree, json_object *object, const char *key, json_type type);

/* The items of an array; 0 for anything else. */
int gt_tree_count(json_object *array);

/* An array's item, or NULL. */
json_object *gt_tree_at(json_object *array, int index);

/* The text lies in the arena. If it is `indented`, it ends with a line break. */
gait_status gt_tree_print(const gt_tree *tree, gt_arena *arena, json_object *root, bool indented,
                          gt_bytes *text, gait_error *error);

#endif
