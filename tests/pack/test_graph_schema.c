/* docs/graph.schema.json is made from the tables that the reader follows. If the two differ, this
 * test leaves the right schema in the build folder. */
#include "io/json/tree.h"
#include "pack/graph/kinds.h"
#include "support/command.h"

#include <stdio.h>

static gt_arena arena;
static gt_tree tree;

/* Parses JSON that is written with single quotes. */
static gt_tree_node *quoted(const char *text) {
    char *copy = gt_arena_copy(&arena, text, strlen(text) + 1, 1);
    for (char *quote = strchr(copy, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    const gt_json *value;
    assert_ok(gt_json_parse(&arena, copy, strlen(copy), 0, &value, &failure));
    return gt_tree_copy(&tree, value);
}

#define REFER(name) "{'$ref':'#/definitions/" name "'}"
#define LIST_OF(items) "{'type':'array','items':" items "}"
#define NAMED(values) "{'type':'object','additionalProperties':" values "}"

static gt_tree_node *choice_schema(const char *choices) {
    gt_tree_node *schema = gt_tree_object(&tree);
    gt_tree_node *words = gt_tree_open(&tree, schema, "enum", GT_JSON_ARRAY);
    for (const char *word = choices; *word; word += *word == '|') {
        gt_tree_push(&tree, words, gt_tree_raw_text(&tree, word, strcspn(word, "|")));
        word += strcspn(word, "|");
    }
    return schema;
}

static gt_tree_node *key_schema(const gt_key *key) {
    static const char *const by_name[][2] = {{"version", "{'const':1}"},
                                             {"default", "{'type':['number','boolean']}"},
                                             {"root", REFER("node")},
                                             {"syncGroups", LIST_OF(REFER("sync"))},
                                             {"adjusters", LIST_OF(REFER("adjuster"))}};
    static const char *const by_type[] = {
        [GT_KEY_NUMBER] = "{'type':'number'}",
        [GT_KEY_DEGREES] = "{'type':'number'}",
        [GT_KEY_INTEGER] = "{'type':'integer'}",
        [GT_KEY_FLAG] = "{'type':'boolean'}",
        [GT_KEY_VECTOR] = "{'type':'array','items':{'type':'number'},'minItems':3,'maxItems':3}",
        [GT_KEY_JOINTS] = LIST_OF("{'type':'string'}"),
        [GT_KEY_NODES] = LIST_OF(REFER("node")),
        [GT_KEY_TRANSITIONS] = LIST_OF(REFER("transition")),
        [GT_KEY_MARKERS] = LIST_OF(REFER("marker")),
        [GT_KEY_PARAMETERS] = NAMED("{'anyOf':[{'type':['number','boolean']},{'enum':['number','"
                                    "boolean','trigger']}," REFER("parameter") "]}"),
        [GT_KEY_WEIGHTS] = NAMED("{'type':'number','minimum':0,'maximum':1}"),
        [GT_KEY_MASKS] = NAMED(REFER("mask")),
        [GT_KEY_ANY] = "{'type':['string','array'],'items':{'type':'string'}}"};
    for (int i = 0; i < GT_COUNT(by_name); i++)
        if (strcmp(key->name, by_name[i][0]) == 0) return quoted(by_name[i][1]);
    if (key->type == GT_KEY_CHOICE) return choice_schema(key->choices);
    return quoted(by_type[key->type] ? by_type[key->type] : "{'type':'string'}");
}

static gt_tree_node *object_schema(gt_key_tables tables) {
    gt_tree_node *schema = quoted("{'type':'object','additionalProperties':false}");
    gt_tree_node *properties = gt_tree_open(&tree, schema, "properties", GT_JSON_OBJECT);
    for (const gt_key *const *table = tables.keys; *table; table++)
        for (const gt_key *key = *table; key->name; key++) {
            gt_tree_set(&tree, properties, key->name, key_schema(key));
            if (key->required)
                gt_tree_push(&tree, gt_tree_open(&tree, schema, "required", GT_JSON_ARRAY),
                             gt_tree_text(&tree, key->name));
        }
    for (const gt_node_input *const *table = tables.inputs; *table; table++)
        for (const gt_node_input *input = *table; input->name; input++)
            gt_tree_set(&tree, properties, input->name,
                        quoted(input->find_member ? NAMED(REFER("input")) : REFER("input")));
    return schema;
}

static void define_node_type(gt_tree_node *definitions, const gt_node_type *type) {
    bool in_tree = type->place == GT_IN_TREE;
    gt_tree_node *schema =
        object_schema((gt_key_tables){{gt_node_keys, type->keys, in_tree ? gt_child_keys : NULL},
                                      {type->inputs, in_tree ? gt_child_inputs : NULL}});
    gt_tree_set(&tree, gt_tree_get(schema, "properties"), "type", choice_schema(type->name));
    if (type != gt_node_types && type->place != GT_IN_SYNC_GROUPS)
        gt_tree_push(&tree, gt_tree_open(&tree, schema, "required", GT_JSON_ARRAY),
                     gt_tree_text(&tree, "type"));
    gt_tree_set(&tree, definitions, type->name, schema);
    if (type->place == GT_IN_SYNC_GROUPS) return;
    char reference[64];
    (void)snprintf(reference, sizeof reference, REFER("%s"), type->name);
    gt_tree_node *any =
        gt_tree_open(&tree, definitions, in_tree ? "node" : "adjuster", GT_JSON_OBJECT);
    gt_tree_push(&tree, gt_tree_open(&tree, any, "anyOf", GT_JSON_ARRAY), quoted(reference));
}

static gt_tree_node *file_schema(void) {
    gt_tree_node *schema = quoted("{'$schema':'http://json-schema.org/draft-07/schema#',"
                                  "'title':'A graph file of gait'}");
    gt_tree_node *file = object_schema((gt_key_tables){.keys = {gt_file_keys}});
    for (const gt_tree_member *member = gt_tree_first(file); member; member = gt_tree_next(member))
        gt_tree_set(&tree, schema, member->key, member->value);
    gt_tree_node *definitions = gt_tree_open(&tree, schema, "definitions", GT_JSON_OBJECT);
    gt_tree_set(&tree, definitions, "input",
                quoted("{'type':['string','number','boolean','array'],"
                       "'items':{'type':['string','number','boolean']}}"));
    const struct {
        const char *name;
        const gt_key *keys;
    } parts[] = {{"parameter", gt_parameter_keys},
                 {"mask", gt_mask_keys},
                 {"transition", gt_transition_keys},
                 {"marker", gt_marker_keys}};
    for (int i = 0; i < GT_COUNT(parts); i++)
        gt_tree_set(&tree, definitions, parts[i].name,
                    object_schema((gt_key_tables){.keys = {parts[i].keys}}));
    for (const gt_node_type *type = gt_node_types; type->name; type++)
        define_node_type(definitions, type);
    return schema;
}

/* The layout of the file does not matter. */
TEST(the_schema_follows_the_tables) {
    arena = gt_arena_make(NULL);
    tree = gt_tree_make(&arena);
    gt_bytes made, shipped;
    assert_ok(gt_tree_print(&tree, file_schema(), GT_JSON_INDENTED, &made, &failure));
    assert_ok(gt_tree_print(&tree, quoted(file_bytes(SOURCE_DIR "/docs/graph.schema.json", NULL)),
                            GT_JSON_INDENTED, &shipped, &failure));
    if (strcmp((const char *)made.data, (const char *)shipped.data) != 0) {
        put_file(BUILD_DIR "/graph.schema.json", (const char *)made.data);
        fail_msg("docs/graph.schema.json is out of date: see " BUILD_DIR "/graph.schema.json");
    }
    gt_arena_free(&arena);
}

static void assert_documented(const char *manual, const char *name) {
    char code[64];
    (void)snprintf(code, sizeof code, "`%s`", name);
    if (!strstr(manual, code)) fail_msg("docs/graphs.md does not mention %s", code);
}

TEST(the_manual_names_every_type_key_and_input) {
    const char *manual = file_bytes(SOURCE_DIR "/docs/graphs.md", NULL);
    for (const gt_node_type *type = gt_node_types; type->name; type++) {
        assert_documented(manual, type->name);
        for (const gt_key *key = type->keys; key->name; key++)
            assert_documented(manual, key->name);
        for (const gt_node_input *input = type->inputs; input->name; input++)
            assert_documented(manual, input->name);
    }
}

RUN(CASE(the_schema_follows_the_tables), CASE(the_manual_names_every_type_key_and_input))
