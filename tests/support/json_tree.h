/* Checking JSON in tests. Values are addressed by JSON pointers such as "/clips/0/name", and all
 * last until the test program exits. */
#ifndef TESTS_JSON_TREE_H
#define TESTS_JSON_TREE_H

#include "io/json/tree.h"

/* Parses text, which must be strict JSON in valid UTF-8. */
gt_tree_node *tree_parse(const char *text);

bool tree_has(gt_tree_node *root, const char *pointer);

/* These fail the test if there is no such value. */
gt_tree_node *tree_at(gt_tree_node *root, const char *pointer);
double tree_number(gt_tree_node *root, const char *pointer);
int tree_count(gt_tree_node *root, const char *pointer);

/* A string's contents, or any other value as compact JSON. */
const char *tree_text(gt_tree_node *root, const char *pointer);

/* Sets a member or an item to the JSON in `text`. The index "-", or one past the end, appends. An
 * empty `text` removes an object's member. */
void tree_edit(gt_tree_node *root, const char *pointer, const char *text);

#endif
