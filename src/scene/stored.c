/* Creating and copying the root motion that is stored with an animation. See stored.h. */
#include "scene/stored.h"

#include <string.h>

gait_status gt_stored_create(const gait_allocator *allocator, int count, gt_stored_motion **stored,
                             gait_error *error) {
    gt_arena arena = gt_arena_make(allocator);
    gt_stored_motion *made = GT_ARENA_NEW(&arena, gt_stored_motion, 1);
    if (!made || gt_keys_alloc(&arena, count, &made->motion, error) != GAIT_OK) {
        gt_arena_free(&arena);
        return GT_NO_MEMORY(error);
    }
    made->arena = arena;
    made->source = GAIT_SOURCE_ROOT;
    made->up = (gt_vec){0, 1, 0};
    made->root = GAIT_NONE;
    *stored = made;
    return GAIT_OK;
}

static bool copy_levels_and_keyings(const gt_stored_motion *source, gt_stored_motion *copy) {
    gt_arena *arena = &copy->arena;
    copy->level_count = source->level_count;
    copy->keying_count = source->keying_count;
    copy->levels =
        gt_arena_copy(arena, source->levels, (size_t)source->level_count, sizeof *copy->levels);
    copy->keyings =
        gt_arena_copy(arena, source->keyings, (size_t)source->keying_count, sizeof *copy->keyings);
    if (!copy->levels || !copy->keyings) return false;
    for (gt_stored_level *level = copy->levels; level < copy->levels + copy->level_count; level++) {
        level->keys =
            gt_arena_copy(arena, level->keys, (size_t)copy->motion.count, sizeof *level->keys);
        if (!level->keys) return false;
    }
    for (int i = 0; i < copy->keying_count; i++) {
        gt_stored_keying *keying = &copy->keyings[i];
        keying->times = gt_arena_copy(arena, keying->times, (size_t)keying->count, sizeof(float));
        if (!keying->times) return false;
    }
    return true;
}

gait_status gt_stored_copy(const gait_allocator *allocator, const gt_stored_motion *source,
                           gt_stored_motion **copy, gait_error *error) {
    gt_stored_motion *made;
    size_t count = (size_t)source->motion.count;
    GT_TRY(gt_stored_create(allocator, source->motion.count, &made, error));
    made->source = source->source;
    made->up = source->up;
    made->root = source->root;
    memcpy(made->motion.times, source->motion.times, count * sizeof(double));
    memcpy(made->motion.keys, source->motion.keys, count * sizeof(gait_delta));
    if (!copy_levels_and_keyings(source, made)) {
        gt_stored_destroy(made);
        return GT_NO_MEMORY(error);
    }
    *copy = made;
    return GAIT_OK;
}

void gt_stored_destroy(gt_stored_motion *stored) {
    if (stored) gt_arena_free(&stored->arena);
}
