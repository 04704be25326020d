/* Snapshots of a character that has every kind of node. Random bytes would never be of its graph,
 * so the input picks a real snapshot, and is then a list of edits to it. */
#include "support.h"
#include "support/everything.h"

#include <stdlib.h>
#include <string.h>

enum { MOMENTS = 64, TICKS_APART = 23, TICKS_AFTER = 6, BLOCKS = 2 };

/* Two bytes of offset in words, and one that gives the offset within the word and the length. */
enum { EDIT_HEAD = 3 };

static game played;
static uint8_t *moments[MOMENTS][BLOCKS];
static size_t sizes[BLOCKS];

static uint8_t *copy_of(const void *bytes, size_t size) {
    uint8_t *copy = malloc(size);
    if (!copy) abort();
    return memcpy(copy, bytes, size);
}

static void record_moments(void) {
    played = game_open(1, NULL, 1, (gait_dquat){0, 0, 0, 1});
    for (int moment = 0; moment < MOMENTS; moment++) {
        for (gait_block block = GAIT_BLOCK_STATE; block <= GAIT_BLOCK_HISTORY; block++) {
            sizes[block] = gait_character_block_size(played.character, block);
            moments[moment][block] =
                copy_of(gait_character_block(played.character, block), sizes[block]);
        }
        for (int tick = 0; tick < TICKS_APART; tick++)
            game_tick(&played);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 2) return 0;
    if (!played.character) record_moments();
    uint8_t **moment = moments[bytes[0] % MOMENTS];
    gait_block block = bytes[0] / MOMENTS % 2 ? GAIT_BLOCK_HISTORY : GAIT_BLOCK_STATE;
    played.seed = bytes[1] + 1U;
    for (gait_block each = GAIT_BLOCK_STATE; each <= GAIT_BLOCK_HISTORY; each++)
        if (!game_restore_and_play(&played, each, moment[each], 0)) abort();
    uint8_t *edited = copy_of(moment[block], sizes[block]);
    for (size_t at = 2; at + EDIT_HEAD < size;) {
        size_t offset = 8 * (bytes[at] + 256 * (size_t)bytes[at + 1]) + bytes[at + 2] % 8;
        size_t end = at + EDIT_HEAD + 1 + bytes[at + 2] / 8 % 8;
        for (at += EDIT_HEAD; at < end && at < size; at++)
            edited[offset++ % sizes[block]] = bytes[at];
    }
    game_restore_and_play(&played, block, edited, TICKS_AFTER);
    free(edited);
    return 0;
}
