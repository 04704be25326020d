/* Fuzzes the reader of graph files. A graph that it accepts must play, take over from the first
 * graph that was accepted and hand back to it, and accept its own snapshots. A damaged snapshot
 * must be refused, or play. */
#include "pack/graph_game.h"
#include "support.h"

#include <string.h>

enum { TICKS = 24, DAMAGED_SNAPSHOTS = 8 };

static void check_snapshots(gait_character *character) {
    for (gait_block block = GAIT_BLOCK_STATE; block <= GAIT_BLOCK_HISTORY; block++) {
        size_t size = gait_character_block_size(character, block);
        void *copy = malloc(size + 1);
        gait_error error;
        if (!copy) abort();
        memcpy(copy, gait_character_block(character, block), size);
        fuzz_require(gait_character_restore(character, block, copy, size, &error) == GAIT_OK,
                     "a character refuses its own snapshot", &error);
        free(copy);
    }
}

/* Every other edit is to a small number, which passes more checks than a random one. */
static void play_damaged_snapshots(const gait_graph *graph, gait_character *character,
                                   gait_pose *pose, uint64_t *seed) {
    size_t size = gait_character_block_size(character, GAIT_BLOCK_STATE);
    uint8_t *copy = malloc(size);
    char why[1024];
    if (!copy) abort();
    for (int i = 0; i < DAMAGED_SNAPSHOTS; i++) {
        memcpy(copy, gait_character_block(character, GAIT_BLOCK_STATE), size);
        size_t at = (size_t)(graph_game_random(seed) * (double)size);
        copy[at] = (uint8_t)(graph_game_random(seed) * (i % 2 ? 256 : 4));
        if (gait_character_restore(character, GAIT_BLOCK_STATE, copy, size, NULL) == GAIT_OK)
            graph_game_tick(graph, character, pose, seed);
    }
    gait_character_explain(character, why, sizeof why);
    free(copy);
}

static void hand_back(const gait_graph *graph, const gait_character *from, gait_pose *pose,
                      uint64_t *seed) {
    gait_character *heir;
    game_needs(gait_character_create(graph, NULL, &heir, NULL));
    /* A file may turn pose history off, and can then only cut. */
    if (gait_character_take_over(heir, from, GAIT_AUTO, NULL) != GAIT_OK)
        game_needs(gait_character_take_over(heir, from, 0, NULL));
    check_snapshots(heir);
    graph_game_tick(graph, heir, pose, seed);
    gait_character_destroy(heir);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static gait_pack *pack;
    static gait_pose *pose;
    static gait_graph *first_graph;
    static gait_character *first;
    if (!pack) {
        pack = graph_game_pack();
        game_needs(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, NULL));
    }
    char *text = calloc(size + 1, 1);
    if (!text) abort();
    if (size > 0) memcpy(text, bytes, size);
    gait_graph *graph;
    gait_status status = gait_graph_parse(pack, text, NULL, &graph, NULL);
    free(text);
    if (status != GAIT_OK) return 0;

    gait_character *character;
    uint64_t seed = size;
    char why[1024];
    game_needs(gait_character_create(graph, NULL, &character, NULL));
    if (first) game_needs(gait_character_take_over(character, first, 0, NULL));
    check_snapshots(character);
    for (int tick = 0; tick < TICKS; tick++)
        graph_game_tick(graph, character, pose, &seed);
    gait_character_explain(character, why, sizeof why);
    check_snapshots(character);
    hand_back(graph, character, pose, &seed);
    if (first) {
        hand_back(first_graph, character, pose, &seed);
        play_damaged_snapshots(graph, character, pose, &seed);
        gait_character_destroy(character);
        gait_graph_destroy(graph);
    } else {
        first_graph = graph;
        first = character;
    }
    return 0;
}
