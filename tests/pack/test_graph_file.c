/* Graph files: their errors, their form in a pack, and the snapshots of a graph of every node. */
#include "convert/graph/file.h"
#include "graph_game.h"
#include "pack/graph/kinds.h"
#include "support/command.h"
#include "support/heap.h"

#include <stdio.h>

#define EVERY_NODE SOURCE_DIR "/fuzz/seeds/graph/every-node.json"
#define SMALL SOURCE_DIR "/fuzz/seeds/graph/small.json"

static gait_pack *pack;
static gait_pose *pose;

static gait_graph *graph_of_file(const char *path) {
    if (!pack) {
        pack = graph_game_pack();
        assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
    }
    gait_graph *graph;
    assert_ok(gait_graph_parse(pack, file_bytes(path, NULL), NULL, &graph, &failure));
    return graph;
}

static gait_character *character_of(const gait_graph *graph) {
    gait_character *character;
    assert_ok(gait_character_create(graph, NULL, &character, &failure));
    return character;
}

static gait_status copy_block(gait_character *to, const gait_character *from, gait_block block) {
    return gait_character_restore(to, block, gait_character_block(from, block),
                                  gait_character_block_size(from, block), &failure);
}

TEST(the_sample_has_every_type_of_node) {
    gait_graph *graph = graph_of_file(EVERY_NODE);
    for (const gt_node_type *type = gt_node_types; type->name; type++) {
        int count = 0;
        for (int i = 0; i < graph->node_count; i++)
            count += strcmp(graph->nodes[i]->kind->name, type->kind_name) == 0;
        if (count == 0) fail_msg("no node is a %s", type->name);
    }
    gait_graph_destroy(graph);
}

/* Before each tick a second character, which has played something else, is rolled back. */
TEST(rollback_across_every_transition_gives_the_same_bits) {
    gait_graph *graph = graph_of_file(EVERY_NODE);
    gait_character *first = character_of(graph);
    gait_character *second = character_of(graph);
    uint64_t seed = 1;
    uint64_t other = 2;
    unsigned visited = 0;
    for (int tick = 0; tick < 3000; tick++) {
        uint64_t same = seed;
        graph_game_tick(graph, second, pose, &other);
        assert_ok(copy_block(second, first, GAIT_BLOCK_STATE));
        assert_ok(copy_block(second, first, GAIT_BLOCK_HISTORY));
        assert_near(graph_game_tick(graph, second, pose, &same),
                    graph_game_tick(graph, first, pose, &seed), 0);
        for (gait_block block = GAIT_BLOCK_STATE; block <= GAIT_BLOCK_HISTORY; block++)
            assert_memory_equal(gait_character_block(first, block),
                                gait_character_block(second, block),
                                gait_character_block_size(first, block));
        visited |= 1U << graph->nodes[gait_character_state(first, graph->machines[0]->id)]->slot;
    }
    assert_int_equal(visited, 63);
    gait_character_destroy(first);
    gait_character_destroy(second);
    gait_graph_destroy(graph);
}

TEST(a_damaged_snapshot_is_refused_or_plays) {
    gait_graph *graph = graph_of_file(SMALL);
    gait_character *sound = character_of(graph);
    gait_character *victim = character_of(graph);
    size_t size = gait_character_block_size(sound, GAIT_BLOCK_STATE);
    unsigned char *bytes = malloc(size);
    uint64_t seed = 3;
    char why[1024];
    for (size_t at = graph->values_at; at + sizeof(double) <= size; at += sizeof(double)) {
        static const unsigned char fills[] = {0xFF, 0x7F, 0x40, 0x01, 0};
        for (size_t i = 0; i < 2 * sizeof fills; i++) {
            graph_game_tick(graph, sound, pose, &seed);
            memcpy(bytes, gait_character_block(sound, GAIT_BLOCK_STATE), size);
            memset(bytes + at + i % 2 * 4, fills[i / 2], 4);
            gait_status status =
                gait_character_restore(victim, GAIT_BLOCK_STATE, bytes, size, NULL);
            if (at < graph->modes_at + sizeof(double) && i == 1)
                assert_int_equal(status, GAIT_ERROR_DATA);
            graph_game_tick(graph, victim, pose, &seed);
            gait_character_explain(victim, why, sizeof why);
            assert_true(isfinite(gait_character_delta(victim).z));
        }
    }
    free(bytes);
    gait_character_destroy(sound);
    gait_character_destroy(victim);
    gait_graph_destroy(graph);
}

TEST(errors_name_the_key_and_the_nearest_names) {
    static const char *const cases[][2] = {
        {"'root':{'clip':'wakl'}", "root.clip: no clip is named \"wakl\"; the nearest: \"walk\""},
        {"'root':{'clip':'walk','sped':2}",
         "root.sped: no key is named \"sped\"; the nearest: \"speed\""},
        {"'root':{'type':'blnd'}",
         "root.type: no type of node is named \"blnd\"; the nearest: \"blend\""},
        {"'root':{'clip':'walk','wrap':'onec'}",
         "root.wrap: no choice is named \"onec\"; the nearest: \"once\""},
        {"'root':{'clip':'walk','from':'a'}", "root.from: expected a number, not a string"},
        {"'root':{'clip':'walk','clip':'idle'}", "root.clip: it is given twice"},
        {"'root':{'type':'switch','children':[{'clip':'walk'},{}]}",
         "root.children[1]: \"clip\" is missing"},
        {"'parameters':{'pace':1},'root':{'clip':'walk','speed':'pase'}",
         "root.speed: no parameter is named \"pase\"; the nearest: \"pace\""},
        {"'masks':{'m':{'joints':{'Spin':1}}},'root':{'clip':'walk'}",
         "masks.m.joints.Spin: no joint is named \"Spin\"; the nearest: \"Spine\""},
        {"'root':{'type':'machine','states':[{'clip':'walk'}],'transitions':[{'to':'wlak'}]}",
         "root.transitions[0].to: no state of this machine is named \"wlak\"; the nearest: "
         "\"walk\""},
        {"'root':{'type':'machine','states':[{'clip':'walk'}],'transitions':[{'from':'*','to':'"
         "walk'}]}",
         "root.transitions[0].from: for a transition from any state, leave"},
        {"'root':{'type':'switch','children':[{'clip':'walk','fadeOut':1}]}",
         "root.children[0].fadeOut: it has no effect on a child of a switch"},
        {"'root':{'clip':'walk','to':0.5,'markers':[{'name':'hit','time':15}]}",
         "root: marker \"hit\" is at 15 s, but only 0 to 0.5 s play"},
        {"'root':{'clip':'walk','from':12}", "root: its range misses the clip"},
        {"'root':{'clip':'walk'},'adjusters':[{'type':'lookAt','weight':1}]",
         "adjusters[0]: \"weight\" needs a \"target\""},
        {"'parameters':{'go':0},'root':{'type':'machine','states':[{'clip':'walk'}],'transitions':["
         "{'to':'walk','when':'og'}]}",
         "root.transitions[0].when: no parameter is named \"og\"; the nearest: \"go\""},
        {"'root':{'type':'footLock'}", "belongs in \"adjusters\""},
        {"'root':[", "line 1"}};
    gait_graph_destroy(graph_of_file(SMALL));
    gait_graph *graph;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[256];
        (void)snprintf(text, sizeof text, "{'version':1,%s}", cases[i][0]);
        for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
            *quote = '"';
        assert_int_not_equal(gait_graph_parse(pack, text, NULL, &graph, &failure), GAIT_OK);
        assert_contains(failure.message, cases[i][1]);
        assert_null(graph);
    }
    assert_fails(gait_graph_parse(pack, "{\"new\":0,\"version\":2}", NULL, &graph, &failure),
                 GAIT_ERROR_UNSUPPORTED, "version: the graph is of version 2");
    assert_fails(gait_graph_of_pack(pack, NULL, &graph, &failure), GAIT_ERROR_NOT_FOUND,
                 "no graph");
}

/* A snapshot is accepted only by an identical graph. */
TEST(a_pack_gives_the_graph_of_its_file) {
    gait_graph *parsed = graph_of_file(EVERY_NODE);
    gait_pack *built = graph_game_pack();
    gt_arena arena = gt_arena_make(NULL);
    gt_description description;
    assert_ok(gt_graph_file_parse(&arena, file_bytes(EVERY_NODE, NULL), &description, &failure));
    assert_ok(gt_pack_add_graph(built, &description, &failure));
    size_t size = gait_pack_size(built);
    void *bytes = gt_arena_alloc(&arena, 1, size);
    gait_pack *loaded;
    gait_graph *stored;
    assert_ok(gait_pack_save(built, bytes, size, &failure));
    assert_ok(gait_pack_load(bytes, size, NULL, &loaded, &failure));
    assert_ok(gait_graph_of_pack(loaded, NULL, &stored, &failure));
    gait_character *from_file = character_of(parsed);
    gait_character *from_pack = character_of(stored);
    assert_ok(copy_block(from_pack, from_file, GAIT_BLOCK_STATE));

    gt_item *items = (gt_item *)description.items;
    for (int i = 0; i < description.item_count; i++) {
        int *fields[] = {&items[i].key, &items[i].text, &items[i].kind, &items[i].span};
        int kept = *fields[i % 4];
        *fields[i % 4] = i % 8 < 4 ? -1 : 1 << 20;
        assert_fails(gt_description_check(&description, &failure), GAIT_ERROR_DATA, "a tree");
        *fields[i % 4] = kept;
    }
    gait_character_destroy(from_file);
    gait_character_destroy(from_pack);
    gait_graph_destroy(parsed);
    gait_graph_destroy(stored);
    gait_pack_destroy(loaded);
    gait_pack_destroy(built);
    gt_arena_free(&arena);
}

static gait_status reload_a_graph(const gait_allocator *allocator, void *old) {
    gait_graph *graph;
    gait_character *character = NULL;
    gait_status status =
        gait_graph_parse(pack, file_bytes(SMALL, NULL), allocator, &graph, &failure);
    if (status == GAIT_OK) status = gait_character_create(graph, allocator, &character, &failure);
    if (status == GAIT_OK) status = gait_character_take_over(character, old, GAIT_AUTO, &failure);
    gait_character_destroy(character);
    gait_graph_destroy(graph);
    return status;
}

TEST(reloading_survives_a_lack_of_memory) {
    gait_graph *graph = graph_of_file(SMALL);
    gait_character *old = character_of(graph);
    assert_survives_no_memory(reload_a_graph, old);
    gait_character_destroy(old);
    gait_graph_destroy(graph);
}

/* The small graph walks at `a` times 1.4 m/s, after a fade of 0.2 s from the idle. */
TEST(the_command_packs_and_plays_a_graph) {
    command_scratch();
    put_file("in.csv", "time;a;b\n0,25;2;\n\n1,25;;FALSE\n");
    OUTPUT_OF("pack", HERO_FILE, "--clip", "idle", "--clip", "walk", "--clip", "stop", "--graph",
              SMALL, "-o", "a.gait");
    const char *rows = OUTPUT_OF("trace", "a.gait", "--parameters", "in.csv", "--rate", "0.8");
    const char *last = strstr(rows, "\n1.25,");
    assert_non_null(last);
    for (int column = 0; column < 3; column++)
        last = strchr(last + 1, ',');
    assert_near(strtod(last + 1, NULL), 2.8 * 0.9, 0.02);
    assert_contains(
        OUTPUT_OF("drive", HERO_FILE, "--graph", SMALL, "--parameters", "in.csv", "-o", "a.glb"),
        "1.25 s of small.json");
    put_file("bad.csv", "time,aa\n");
    assert_exit(GAIT("trace", "a.gait", "--parameters", "bad.csv"), 1,
                "bad.csv: line 1: no parameter is named \"aa\"; the nearest: \"a\"");
    put_file("bad.csv", "time,a\n1,0\n0.5,1\n");
    assert_exit(GAIT("trace", "a.gait", "--parameters", "bad.csv"), 1, "line 3: expected a time");
    assert_exit(GAIT("pack", HERO_FILE, "--clip", "idle", "--graph", SMALL, "-o", "b.gait"), 1,
                "small.json: root.states[1].clip: no clip is named \"walk\"");
}

RUN(CASE(the_sample_has_every_type_of_node),
    CASE(rollback_across_every_transition_gives_the_same_bits),
    CASE(a_damaged_snapshot_is_refused_or_plays), CASE(errors_name_the_key_and_the_nearest_names),
    CASE(a_pack_gives_the_graph_of_its_file), CASE(reloading_survives_a_lack_of_memory),
    CASE(the_command_packs_and_plays_a_graph))
