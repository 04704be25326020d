/* A description is a graph file without its syntax: a tree of values in one array, with no
 * pointers. A pack stores it as it is, and build.c makes a graph of it. So one set of rules reads a
 * graph, whether it comes from JSON or from a pack, and a new key needs no new format. */
#ifndef GT_PACK_GRAPH_DESCRIPTION_H
#define GT_PACK_GRAPH_DESCRIPTION_H

#include "pack/pack.h"

enum {
    GT_GRAPH_FILE_VERSION = 1,
    GT_MAX_DESCRIPTION_ITEMS = 1 << 18,
    GT_MAX_DESCRIPTION_DEPTH = 160 /* A node is two levels below its parent. */
};

/* Packs store these numbers. */
typedef enum gt_item_kind {
    GT_ITEM_BOOLEAN = 0,
    GT_ITEM_NUMBER = 1,
    GT_ITEM_TEXT = 2,
    GT_ITEM_LIST = 3,
    GT_ITEM_OBJECT = 4
} gt_item_kind;

/* Items are in document order, so a list or an object is followed by all of its descendants. */
typedef struct gt_item {
    double number; /* A boolean is 0 or 1. */
    int key, text; /* Offsets into the strings. What an item lacks is an empty string. */
    int kind;
    int span; /* The size of its subtree, counting itself. */
} gt_item;

typedef struct gt_description {
    const gt_item *items;
    const char *strings; /* Zero-terminated, end to end. */
    int item_count, strings_size;
} gt_description;

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared here */
/* Iterates over a list or an object, which may be NULL. */
#define GT_EACH_ITEM(item, container)                                                              \
    for (const gt_item *item = (container) ? (container) + 1 : NULL;                               \
         (item) && (item) < (container) + (container)->span; (item) += (item)->span)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline const char *gt_item_key(const gt_description *description, const gt_item *item) {
    return description->strings + item->key;
}

static inline const char *gt_item_text(const gt_description *description, const gt_item *item) {
    return description->strings + item->text;
}

/* Returns an object's member, or NULL. */
const gt_item *gt_item_get(const gt_description *description, const gt_item *object,
                           const char *key);

/* Returns `status`. For any failure but lack of memory, it first prefixes the error with the item's
 * path, such as "root.children[1].clip". */
gait_status gt_item_blame(const gt_description *description, const gt_item *item,
                          gait_status status, gait_error *error);

/* Fails, with the item's path, unless it is of that kind. A NULL item passes. */
gait_status gt_item_expect(const gt_description *description, const gt_item *item,
                           gt_item_kind kind, gait_error *error);

/* Validates the structure of a description, whatever its arrays hold. */
gait_status gt_description_check(const gt_description *description, gait_error *error);

/* Builds a finished graph, which keeps no pointer into the description. */
gait_status gt_graph_build(const gait_pack *pack, const gt_description *description,
                           const gait_allocator *allocator, gait_graph **graph, gait_error *error);

/* Appends a description to a pack, if a graph can be built from the two. */
gait_status gt_pack_add_graph(gait_pack *pack, const gt_description *description,
                              gait_error *error);

#endif
