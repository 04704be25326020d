/* Pairs curves whose names differ only in the words "left" and "right", or "L" and "R". Unlike
 * joints, curves have no positions to confirm a pair, so only whole words count: "lip" is not the
 * twin of "rip". */
#include "match/mirror_curves.h"

#include "core/names.h"
#include "core/text.h"

#include <string.h>

/* Whether a word may start or end at `at`, in snake case or in camel case. */
static bool is_word_break(const char *name, const char *at) {
    if (at == name) return true;
    if (gt_ascii_is_lower(at[0])) return !gt_ascii_is_letter(at[-1]);
    return !gt_ascii_is_upper(at[0]) || !gt_ascii_is_upper(at[-1]) || gt_ascii_is_lower(at[1]);
}

/* Writes the name with each left as a right. `twin` needs twice the name's size. */
static void write_right_twin(const char *name, char *twin) {
    static const char *const sides[][2] = {
        {"left", "right"}, {"Left", "Right"}, {"LEFT", "RIGHT"}, {"l", "r"}, {"L", "R"}};
    for (const char *at = name; *at;) {
        int side = 0;
        while (side < GT_COUNT(sides) &&
               !(strncmp(at, sides[side][0], strlen(sides[side][0])) == 0 &&
                 is_word_break(name, at) && is_word_break(name, at + strlen(sides[side][0]))))
            side++;
        if (side == GT_COUNT(sides)) {
            *twin++ = *at++;
            continue;
        }
        for (const char *letter = sides[side][1]; *letter; letter++)
            *twin++ = *letter;
        at += strlen(sides[side][0]);
    }
    *twin = '\0';
}

static gait_status pair_curve_names(const gait_skeleton *skeleton, gt_arena *scratch, int *partners,
                                    gait_error *error) {
    gt_name_table table;
    GT_TRY(gt_name_table_init(&table, scratch, (size_t)skeleton->curve_count, error));
    char *twin = gt_arena_alloc(scratch, 2, (size_t)skeleton->curve_names_size);
    if (!twin) return GT_NO_MEMORY(error);
    for (int i = 0; i < skeleton->curve_count; i++) {
        *gt_name_table_at(&table, gait_skeleton_curve_name(skeleton, i)) = i;
        partners[i] = i;
    }
    for (int i = 0; i < skeleton->curve_count; i++) {
        write_right_twin(gait_skeleton_curve_name(skeleton, i), twin);
        int other = gt_name_table_find(&table, twin);
        if (other == GAIT_NONE || partners[other] != other || partners[i] != i) continue;
        partners[i] = other;
        partners[other] = i;
    }
    return GAIT_OK;
}

gait_status gt_mirror_pair_curves(const gait_skeleton *skeleton, gt_arena *arena,
                                  const int **partners, gait_error *error) {
    *partners = NULL;
    if (skeleton->curve_count == 0) return GAIT_OK;
    int *pairs = GT_ARENA_NEW(arena, int, skeleton->curve_count);
    if (!pairs) return GT_NO_MEMORY(error);
    gt_arena scratch = gt_arena_make(&arena->allocator);
    gait_status status = pair_curve_names(skeleton, &scratch, pairs, error);
    gt_arena_free(&scratch);
    *partners = pairs;
    return status;
}
