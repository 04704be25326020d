/* Checking JSON in tests. See json_tree.h. */
#include "support/json_tree.h"

#include "support/check.h"

#include <stdlib.h>

static gt_arena arena;
static gt_tree tree;

static void free_arena(void) {
    gt_arena_free(&arena);
}

gt_tree_node *tree_parse(const char *text) {
    if (!tree.arena) {
        arena = gt_arena_make(NULL);
        tree = gt_tree_make(&arena);
        assert_int_equal(atexit(free_arena), 0);
    }
    const gt_json *value;
    assert_null(gt_utf8_find_invalid(text));
    assert_ok(
        gt_json_parse(&arena, gt_format(&arena, "%s", text), strlen(text), 0, &value, &failure));
    return gt_tree_copy(&tree, value);
}

/* Follows a pointer from `*node`. A null value is found, and leaves `*node` NULL. */
static bool follow(gt_tree_node **node, const char *pointer) {
    while (*pointer == '/') {
        int length = (int)strcspn(++pointer, "/");
        const char *key = gt_format(&arena, "%.*s", length, pointer);
        pointer += length;
        if (gt_tree_is(*node, GT_JSON_ARRAY)) {
            int index = (int)strtol(key, NULL, 10);
            if (index >= gt_tree_count(*node)) return false;
            *node = gt_tree_at(*node, index);
            continue;
        }
        const gt_tree_member *member = gt_tree_first(*node);
        while (member && strcmp(member->key, key) != 0)
            member = gt_tree_next(member);
        if (!member) return false;
        *node = member->value;
    }
    return true;
}

bool tree_has(gt_tree_node *root, const char *pointer) {
    return follow(&root, pointer);
}

gt_tree_node *tree_at(gt_tree_node *root, const char *pointer) {
    if (!follow(&root, pointer)) fail_msg("%s is missing", pointer);
    return root;
}

const char *tree_text(gt_tree_node *root, const char *pointer) {
    const gt_tree_node *node = tree_at(root, pointer);
    if (gt_tree_is(node, GT_JSON_STRING)) return gt_tree_as_text(node);
    gt_bytes text;
    assert_ok(gt_tree_print(&tree, node, GT_JSON_COMPACT, &text, &failure));
    return (const char *)text.data;
}

double tree_number(gt_tree_node *root, const char *pointer) {
    assert_true(gt_tree_is(tree_at(root, pointer), GT_JSON_NUMBER));
    return strtod(tree_text(root, pointer), NULL);
}

int tree_count(gt_tree_node *root, const char *pointer) {
    assert_true(gt_tree_is(tree_at(root, pointer), GT_JSON_ARRAY));
    return gt_tree_count(tree_at(root, pointer));
}

/* Replaces an item by removing it and all later ones, and then appending the others again. */
static void set_item(gt_tree_node *array, int index, gt_tree_node *value) {
    int count = gt_tree_count(array);
    assert_in_range(index, 0, count);
    gt_tree_remove_at(array, index);
    gt_tree_push(&tree, array, value);
    for (int i = index + 1; i < count; i++) {
        gt_tree_push(&tree, array, gt_tree_at(array, index));
        gt_tree_remove_at(array, index);
    }
}

void tree_edit(gt_tree_node *root, const char *pointer, const char *text) {
    const char *key = gt_path_name(pointer);
    gt_tree_node *owner =
        tree_at(root, gt_format(&arena, "%.*s", (int)(key - 1 - pointer), pointer));
    if (!*text) {
        assert_true(tree_has(root, pointer));
        gt_tree_remove(owner, key);
    } else if (gt_tree_is(owner, GT_JSON_ARRAY)) {
        set_item(owner, *key == '-' ? gt_tree_count(owner) : (int)strtol(key, NULL, 10),
                 tree_parse(text));
    } else {
        gt_tree_set(&tree, owner, key, tree_parse(text));
    }
}
