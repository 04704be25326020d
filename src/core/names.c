/* Looking items up by name. See names.h. */
#include "core/names.h"

#include "core/scalar.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SUGGESTIONS = 5 }; /* The number of names that a failure lists. */

/* How unlike `wanted` a name is. It is compared with the name's closest part, so that "hips" is
 * near "mixamorig:Hips". The difference in length breaks ties. */
static int name_dissimilarity(const char *wanted, const char *name) {
    int length_difference = abs((int)strlen(wanted) - (int)strlen(name));
    return gt_edit_distance(wanted, name, GT_EDIT_SUBSTRING) * (GT_EDIT_MAX_BYTES + 1) +
           gt_imin(length_difference, GT_EDIT_MAX_BYTES);
}

/* Fills `nearest` with the indices of the most similar names, best first, and returns how many
 * there are. Its last element is working space. */
static int find_nearest_names(const gt_names *names, const char *wanted,
                              int nearest[MAX_SUGGESTIONS + 1]) {
    int scores[MAX_SUGGESTIONS + 1];
    int found = 0;
    for (int i = 0; i < names->count; i++) {
        int score = name_dissimilarity(wanted, names->name(names->owner, i));
        int slot = found;
        for (; slot > 0 && scores[slot - 1] > score; slot--) {
            scores[slot] = scores[slot - 1];
            nearest[slot] = nearest[slot - 1];
        }
        scores[slot] = score;
        nearest[slot] = i;
        found = gt_imin(found + 1, MAX_SUGGESTIONS);
    }
    return found;
}

static gait_status fail_with_suggestions(const gt_names *names, const char *wanted,
                                         gait_error *error) {
    int nearest[MAX_SUGGESTIONS + 1];
    int found = find_nearest_names(names, wanted, nearest);
    char list[sizeof error->message] = "";
    for (int i = 0; i < found; i++) {
        const char *name = names->name(names->owner, nearest[i]);
        const char *comma = i ? ", " : "";
        if (*name)
            gt_append(list, sizeof list, "%s\"%s\"", comma, name);
        else
            gt_append(list, sizeof list, "%s\"#%d\"", comma, nearest[i]);
    }
    return GT_FAIL(error, GAIT_ERROR_NOT_FOUND, "no %s is named \"%s\"; %s%s", names->kind, wanted,
                   found ? "the nearest: " : "there are none", list);
}

/* N for a name of the form "#N" if that is below `count`, and otherwise GAIT_NONE. */
static int index_in_name(const char *name, int count) {
    if (name[0] != '#' || !name[1]) return GAIT_NONE;
    int64_t number = 0;
    for (const char *digit = name + 1; *digit; digit++) {
        number = 10 * number + (*digit - '0');
        if (!gt_ascii_is_digit(*digit) || number >= count) return GAIT_NONE;
    }
    return (int)number;
}

gait_status gt_names_find(const gt_names *names, const char *wanted, int *index,
                          gait_error *error) {
    if (!wanted || !index)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no name, or no output pointer for its index");
    int found = 0;
    while (found < names->count && strcmp(names->name(names->owner, found), wanted) != 0)
        found++;
    if (found == names->count) found = index_in_name(wanted, names->count);
    if (found == GAIT_NONE) return fail_with_suggestions(names, wanted, error);
    *index = found;
    return GAIT_OK;
}

uint64_t gt_name_hash(const char *bytes, size_t size) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001B3U;
    return hash;
}

struct gt_name_slot {
    const char *name; /* NULL if the slot is free. */
    int index;
};

gait_status gt_name_table_init(gt_name_table *table, gt_arena *arena, size_t count,
                               gait_error *error) {
    table->capacity = 2 * count + 1;
    table->slots = GT_ARENA_NEW(arena, struct gt_name_slot, table->capacity);
    return table->slots ? GAIT_OK : GT_NO_MEMORY(error);
}

/* Returns the slot of a name, or the free one where it belongs. */
static struct gt_name_slot *probe_name_table(const gt_name_table *table, const char *name) {
    size_t at = (size_t)(gt_name_hash(name, strlen(name)) % table->capacity);
    while (table->slots[at].name && strcmp(table->slots[at].name, name) != 0)
        at = (at + 1) % table->capacity;
    return &table->slots[at];
}

int gt_name_table_find(const gt_name_table *table, const char *name) {
    const struct gt_name_slot *slot = probe_name_table(table, name);
    return slot->name ? slot->index : GAIT_NONE;
}

int *gt_name_table_at(gt_name_table *table, const char *name) {
    struct gt_name_slot *slot = probe_name_table(table, name);
    if (!slot->name) *slot = (struct gt_name_slot){name, GAIT_NONE};
    return &slot->index;
}
