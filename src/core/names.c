#include "core/names.h"

#include "core/scalar.h"

#include <string.h>

enum {
    COMPARED = 64, /* bytes of a name that count towards nearness */
    SUGGESTED = 5  /* names that a failure lists */
};

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static int compared_length(const char *name) {
    int length = 0;
    while (length < COMPARED && name[length])
        length++;
    return length;
}

/* The edits that turn `wanted` into a part of `name`, whatever the case, so that "hips" is near
 * "mixamorig:Hips". The difference in length breaks ties. */
static int remoteness(const char *wanted, const char *name) {
    int rows = compared_length(wanted), columns = compared_length(name);
    int edits[COMPARED + 1] = {0};
    for (int i = 1; i <= rows; i++) {
        int diagonal = edits[0];
        edits[0] = i;
        for (int j = 1; j <= columns; j++) {
            int changed = diagonal + (lower(wanted[i - 1]) != lower(name[j - 1]));
            diagonal = edits[j];
            edits[j] = gt_imin(changed, gt_imin(edits[j], edits[j - 1]) + 1);
        }
    }
    int least = rows;
    for (int j = 0; j <= columns; j++)
        least = gt_imin(least, edits[j]);
    return least * (COMPARED + 1) + gt_imax(rows - columns, columns - rows);
}

/* Fills `nearest` in order of nearness, and returns how many it holds. */
static int rank(const gt_names *names, const char *wanted, int nearest[SUGGESTED + 1]) {
    int scores[SUGGESTED + 1], found = 0;
    for (int i = 0; i < names->count; i++) {
        int score = remoteness(wanted, names->name(names->owner, i)), place = found;
        for (; place > 0 && scores[place - 1] > score; place--) {
            scores[place] = scores[place - 1];
            nearest[place] = nearest[place - 1];
        }
        scores[place] = score;
        nearest[place] = i;
        found = gt_imin(found + 1, SUGGESTED);
    }
    return found;
}

static gait_status not_found(const gt_names *names, const char *wanted, gait_error *error) {
    int nearest[SUGGESTED + 1], found = rank(names, wanted, nearest);
    char list[sizeof error->message] = "";
    for (int i = 0; i < found; i++) {
        const char *name = names->name(names->owner, nearest[i]), *comma = i ? ", " : "";
        if (*name)
            gt_append(list, sizeof list, "%s\"%s\"", comma, name);
        else
            gt_append(list, sizeof list, "%s\"#%d\"", comma, nearest[i]);
    }
    return GT_FAIL(error, GAIT_ERROR_NOT_FOUND, "no %s is named \"%s\"; %s%s", names->kind, wanted,
                   found ? "the nearest: " : "there are none", list);
}

/* N for "#N", if it is below `count`. */
static int numbered(const char *name, int count) {
    if (name[0] != '#' || !name[1]) return GAIT_NONE;
    int64_t number = 0;
    for (const char *digit = name + 1; *digit; digit++) {
        number = 10 * number + (*digit - '0');
        if (*digit < '0' || *digit > '9' || number >= count) return GAIT_NONE;
    }
    return (int)number;
}

gait_status gt_names_find(const gt_names *names, const char *wanted, int *index,
                          gait_error *error) {
    if (!wanted || !index)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a name and a place for its index are needed");
    int found = 0;
    while (found < names->count && strcmp(names->name(names->owner, found), wanted) != 0)
        found++;
    if (found == names->count) found = numbered(wanted, names->count);
    if (found == GAIT_NONE) return not_found(names, wanted, error);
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
