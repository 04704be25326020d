/* Finding the items of a description, naming them in errors, and reading it from a pack. */
#include "pack/graph/description.h"

#include "core/checks.h"
#include "pose/checks.h"

const gt_item *gt_item_get(const gt_description *description, const gt_item *object,
                           const char *key) {
    GT_EACH_ITEM(member, object) {
        if (strcmp(gt_item_key(description, member), key) == 0) return member;
    }
    return NULL;
}

gait_status gt_item_blame(const gt_description *description, const gt_item *item,
                          gait_status status, gait_error *error) {
    if (status == GAIT_OK || status == GAIT_ERROR_MEMORY) return status;
    char path[sizeof error->message / 2] = "";
    for (const gt_item *at = description->items; at != item;) {
        const gt_item *child = at + 1;
        int index = 0;
        for (; child + child->span <= item; child += child->span)
            index++;
        if (at->kind == GT_ITEM_LIST)
            gt_append(path, sizeof path, "[%d]", index);
        else
            gt_append(path, sizeof path, "%s%s", *path ? "." : "", gt_item_key(description, child));
        at = child;
    }
    if (*path) gt_error_within(error, "%s", path);
    /* What is a bad argument to a function is bad data in a file. */
    if (status == GAIT_ERROR_ARGUMENT) status = GAIT_ERROR_DATA;
    if (error) error->status = status;
    return status;
}

gait_status gt_item_expect(const gt_description *description, const gt_item *item,
                           gt_item_kind kind, gait_error *error) {
    static const char *const nouns[] = {"true or false", "a number", "a string", "a list",
                                        "an object"};
    if (!item || item->kind == (int)kind) return GAIT_OK;
    return gt_item_blame(description, item,
                         GT_BAD_DATA(error, "expected %s, not %s", nouns[kind], nouns[item->kind]),
                         error);
}

/* `room` is how many items its parent has left for it. */
static bool item_is_sound(const gt_description *description, const gt_item *item, ptrdiff_t room,
                          int depth) {
    if (depth > GT_MAX_DESCRIPTION_DEPTH || !gt_is_index(item->kind, GT_ITEM_OBJECT + 1) ||
        !gt_is_index(item->key, description->strings_size) ||
        !gt_is_index(item->text, description->strings_size) || !isfinite(item->number) ||
        item->span < 1 || item->span > (item->kind >= GT_ITEM_LIST ? room : 1))
        return false;
    GT_EACH_ITEM(child, item) {
        if (!item_is_sound(description, child, item + item->span - child, depth + 1)) return false;
    }
    return true;
}

gait_status gt_description_check(const gt_description *description, gait_error *error) {
    if (gt_in_range(description->item_count, 1, GT_MAX_DESCRIPTION_ITEMS) &&
        description->strings_size > 0 && !description->strings[description->strings_size - 1] &&
        item_is_sound(description, description->items, description->item_count, 0))
        return GAIT_OK;
    return GT_BAD_DATA(error, "a graph's values do not form a tree");
}

/* Only the structure is checked, so a pack whose graph is of a later version still opens. */
gait_status gt_graph_read(const gait_pack *pack, gt_section *section, gait_error *error) {
    (void)pack;
    gt_description *stored = GT_ARENA_NEW(&section->arena, gt_description, 1);
    if (!stored) return GT_NO_MEMORY(error);
    gt_array arrays[] = {GT_ARRAY(stored->items, 0), GT_ARRAY(stored->strings, 0)};
    GT_TRY(gt_section_arrays(section, arrays, GT_COUNT(arrays), error));
    *stored = (gt_description){arrays[0].items, arrays[1].items, arrays[0].count, arrays[1].count};
    section->object = stored;
    return gt_description_check(stored, error);
}
