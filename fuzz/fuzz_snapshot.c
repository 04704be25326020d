/* Snapshots of two characters that have every kind of node: one built in C, and one from a graph
 * file, with parameters, machines and a controller. Random bytes would never be of its graph,
 * so the input picks a real snapshot, and is then a list of edits to it. */
#include "pack/graph_game.h"
#include "support.h"
#include "support/everything.h"

#include <stdio.h>
#include <string.h>

enum { MOMENTS = 64, TICKS_APART = 23, TICKS_AFTER = 6, BLOCKS = 2 };

/* Two bytes of offset in words, and one that gives the offset within the word and the length. */
enum { EDIT_HEAD = 3 };

typedef struct subject {
    game played;
    const gait_graph *file_graph; /* NULL for the one built in C. */
    uint8_t *moments[MOMENTS][BLOCKS];
    size_t sizes[BLOCKS];
} subject;

static uint8_t *copy_of(const void *bytes, size_t size) {
    uint8_t *copy = malloc(size);
    if (!copy) abort();
    return memcpy(copy, bytes, size);
}

static void open_graph_file(subject *each) {
    static char text[1 << 14];
    static gait_pack *pack;
    gait_graph *graph;
    FILE *file = fopen(EVERY_NODE_FILE, "rb");
    if (!file || fread(text, 1, sizeof text - 1, file) == 0 || fclose(file) != 0) abort();
    pack = graph_game_pack();
    game_needs(gait_graph_parse(pack, text, NULL, &graph, NULL));
    game_needs(gait_character_create(graph, NULL, &each->played.character, NULL));
    game_needs(gait_pose_create(gait_pack_skeleton(pack), NULL, &each->played.pose, NULL));
    each->file_graph = graph;
}

static void tick_subject(subject *each) {
    game *played = &each->played;
    if (each->file_graph)
        graph_game_tick(each->file_graph, played->character, played->pose, &played->seed);
    else
        game_tick(played);
}

static void record_moments(subject *each) {
    for (int moment = 0; moment < MOMENTS; moment++) {
        for (gait_block block = GAIT_BLOCK_STATE; block <= GAIT_BLOCK_HISTORY; block++) {
            each->sizes[block] = gait_character_block_size(each->played.character, block);
            each->moments[moment][block] =
                copy_of(gait_character_block(each->played.character, block), each->sizes[block]);
        }
        for (int tick = 0; tick < TICKS_APART; tick++)
            tick_subject(each);
    }
}

/* Returns whether the snapshot was taken. */
static bool restore_and_play(subject *each, gait_block block, const uint8_t *bytes, int ticks) {
    if (!each->file_graph) return game_restore_and_play(&each->played, block, bytes, ticks);
    gait_character *character = each->played.character;
    if (gait_character_restore(character, block, bytes, each->sizes[block], NULL) != GAIT_OK)
        return false;
    char why[1024];
    if (ticks > 0) gait_character_explain(character, why, sizeof why);
    for (int tick = 0; tick < ticks; tick++)
        tick_subject(each);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static subject subjects[2];
    if (size < 2) return 0;
    if (!subjects[0].played.character) {
        subjects[0].played = game_open(1, NULL, 1, (gait_dquat){0, 0, 0, 1});
        open_graph_file(&subjects[1]);
        record_moments(&subjects[0]);
        record_moments(&subjects[1]);
    }
    subject *chosen = &subjects[bytes[0] / MOMENTS / BLOCKS];
    uint8_t **moment = chosen->moments[bytes[0] % MOMENTS];
    gait_block block = bytes[0] / MOMENTS % BLOCKS ? GAIT_BLOCK_HISTORY : GAIT_BLOCK_STATE;
    chosen->played.seed = bytes[1] + 1U;
    for (gait_block each = GAIT_BLOCK_STATE; each <= GAIT_BLOCK_HISTORY; each++)
        if (!restore_and_play(chosen, each, moment[each], 0)) abort();
    uint8_t *edited = copy_of(moment[block], chosen->sizes[block]);
    for (size_t at = 2; at + EDIT_HEAD < size;) {
        size_t offset = 8 * (bytes[at] + 256 * (size_t)bytes[at + 1]) + bytes[at + 2] % 8;
        size_t end = at + EDIT_HEAD + 1 + bytes[at + 2] / 8 % 8;
        for (at += EDIT_HEAD; at < end && at < size; at++)
            edited[offset++ % chosen->sizes[block]] = bytes[at];
    }
    restore_and_play(chosen, block, edited, TICKS_AFTER);
    free(edited);
    return 0;
}
