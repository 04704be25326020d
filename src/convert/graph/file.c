/* Copies the JSON of a graph file into a description. src/pack/graph gives it its meaning. */
#include "convert/graph/file.h"

#include "core/text.h"
#include "io/json/value.h"

#include <gait/graph_file.h>

#include <math.h>
#include <string.h>

static const size_t LARGEST_GRAPH_FILE = 16 << 20; /* Bytes. */

typedef struct description_writer {
    gt_item *items;
    char *strings; /* It begins with the empty string. */
    int item_count, strings_size;
} description_writer;

static int add_string(description_writer *writer, const char *text) {
    if (!text || !*text) return 0;
    int offset = writer->strings_size;
    memcpy(writer->strings + offset, text, strlen(text) + 1);
    writer->strings_size += (int)strlen(text) + 1;
    return offset;
}

static gait_status add_value(description_writer *writer, const gt_json *value, int depth,
                             gait_error *error) {
    static const gt_item_kind kinds[] = {[GT_JSON_BOOLEAN] = GT_ITEM_BOOLEAN,
                                         [GT_JSON_NUMBER] = GT_ITEM_NUMBER,
                                         [GT_JSON_STRING] = GT_ITEM_TEXT,
                                         [GT_JSON_ARRAY] = GT_ITEM_LIST,
                                         [GT_JSON_OBJECT] = GT_ITEM_OBJECT};
    /* Scripts write null for a key that is not set. */
    if (value->kind == GT_JSON_NULL)
        return value->key ? GAIT_OK : GT_JSON_BAD(error, value, "expected a value, not null");
    if (depth > GT_MAX_DESCRIPTION_DEPTH || writer->item_count == GT_MAX_DESCRIPTION_ITEMS)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "a graph has at most %d values, nested %d deep",
                       GT_MAX_DESCRIPTION_ITEMS, GT_MAX_DESCRIPTION_DEPTH);
    int first = writer->item_count++;
    gt_item *item = &writer->items[first];
    item->kind = (int)kinds[value->kind];
    item->key = add_string(writer, value->key);
    item->text = add_string(writer, value->kind == GT_JSON_STRING ? value->text : NULL);
    item->number =
        value->kind == GT_JSON_NUMBER ? gt_json_as_number(value) : gt_json_is_true(value);
    if (!isfinite(item->number)) return GT_JSON_BAD(error, value, "the number is too large");
    GT_JSON_EACH(child, value) GT_TRY(add_value(writer, child, depth + 1, error));
    item->span = writer->item_count - first;
    return GAIT_OK;
}

gait_status gt_graph_file_parse(gt_arena *arena, const char *text, gt_description *description,
                                gait_error *error) {
    size_t skipped = (size_t)(gt_after_utf8_mark(text) - text);
    size_t size = strlen(text + skipped);
    if (size > LARGEST_GRAPH_FILE)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "a graph file is limited to 16 MB");
    char *copy = gt_arena_copy(arena, text + skipped, size + 1, 1); /* Parsing overwrites it. */
    if (!copy) return GT_NO_MEMORY(error);
    const gt_json *root;
    GT_TRY(gt_json_parse(arena, copy, size, skipped, &root, error));
    size_t count = root->span < GT_MAX_DESCRIPTION_ITEMS ? root->span : GT_MAX_DESCRIPTION_ITEMS;
    /* The strings fit in the size of the text, because a terminating zero is shorter than two
     * quotes. */
    description_writer writer = {GT_ARENA_NEW(arena, gt_item, count),
                                 GT_ARENA_NEW(arena, char, size + 1), 0, 1};
    if (!writer.items || !writer.strings) return GT_NO_MEMORY(error);
    GT_TRY(add_value(&writer, root, 0, error));
    *description =
        (gt_description){writer.items, writer.strings, writer.item_count, writer.strings_size};
    return GAIT_OK;
}

gait_status gait_graph_parse(const gait_pack *pack, const char *text,
                             const gait_allocator *allocator, gait_graph **graph,
                             gait_error *error) {
    if (graph) *graph = NULL;
    if (!pack || !text || !graph)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "no pack, no text, or no output pointer for the graph");
    gt_arena arena = gt_arena_make(allocator);
    gt_description description;
    gait_status status = gt_graph_file_parse(&arena, text, &description, error);
    if (status == GAIT_OK) status = gt_graph_build(pack, &description, allocator, graph, error);
    gt_arena_free(&arena);
    return status;
}
