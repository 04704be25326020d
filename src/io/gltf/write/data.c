/* Writes the accessors and buffer views. It works out which of the source's may be dropped or
 * moved, adds new ones, cuts replaced keyframes out of shared views, and assigns the final
 * indices. */
#include "io/gltf/writer.h"

#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

#define PLACEHOLDER_NAME "gait: unused"

static void pin_accessor(gt_writer *writer, const gt_json *value) {
    int accessor = gt_json_as_index(value, writer->source->accessor_count);
    if (accessor != GAIT_NONE) writer->accessors.states[accessor] = GT_PINNED;
}

static void keep_view_whole(gt_writer *writer, const gt_json *value) {
    int view = gt_json_as_index(value, writer->source->view_count);
    if (view != GAIT_NONE) writer->keep_whole[view] = true;
}

typedef enum json_context { ELSEWHERE, IN_ACCESSOR, IN_ATTRIBUTES, IN_UNKNOWN } json_context;

static bool has_key(const gt_json *value, const char *key) {
    return value->key && *value->key == *key && strcmp(value->key, key) == 0;
}

static json_context context_of(const gt_json *parent, const gt_json *item, json_context outer) {
    if (outer == IN_UNKNOWN) return outer;
    if (has_key(parent, "extensions") && item->key)
        return gt_extension_is_known(item->key) ? ELSEWHERE : IN_UNKNOWN;
    if (has_key(item, "extras")) return ELSEWHERE;
    if (parent->is_root && has_key(item, "accessors")) return IN_ACCESSOR;
    return has_key(item, "attributes") || has_key(item, "targets") ? IN_ATTRIBUTES : outer;
}

/* Pins the accessors and views that anything but an animation or a skin refers to. Any integer in
 * an unknown extension may be such a reference. */
static void pin_referenced(gt_writer *writer, const gt_json *value, json_context at) {
    writer->has_unknown_extensions |= at == IN_UNKNOWN;
    if (value->kind == GT_JSON_NUMBER) {
        if (at >= IN_ATTRIBUTES || has_key(value, "indices") || has_key(value, "accessor"))
            pin_accessor(writer, value);
        if (at == IN_UNKNOWN || (at != IN_ACCESSOR && has_key(value, "bufferView")))
            keep_view_whole(writer, value);
    }
    GT_JSON_EACH (item, value)
        pin_referenced(writer, item, context_of(value, item, at));
}

/* Marks the accessors of keyframes, inverse binds and placeholders as unused, until something links
 * to them. */
static void release_keyframes(const gt_gltf_document *source, unsigned char *states) {
    for (int i = 0; i < source->accessor_count; i++)
        if (gt_json_says(source->accessors[i].json, "name", PLACEHOLDER_NAME))
            states[i] = GT_UNUSED;
    for (int i = 0; i < source->skin_count; i++)
        if (source->skins[i].binds != GAIT_NONE) states[source->skins[i].binds] = GT_UNUSED;
    for (int i = 0; i < source->animation_count; i++) {
        const gt_source_animation *animation = &source->animations[i];
        for (int j = 0; j < animation->sampler_count; j++) {
            states[animation->samplers[j].input] = GT_UNUSED;
            states[animation->samplers[j].output] = GT_UNUSED;
        }
    }
}

/* Passes a state on from the accessors that have it to their buffer views. */
static void propagate_to_views(gt_writer *writer, gt_slot_state state) {
    const gt_gltf_document *source = writer->source;
    for (int i = 0; i < source->accessor_count; i++) {
        for (int j = 0; j < GT_EXTENTS && writer->accessors.states[i] == state; j++) {
            int view = source->accessors[i].extents[j].view;
            if (view != GAIT_NONE) writer->views.states[view] = (unsigned char)state;
        }
    }
}

static gt_slots make_slots(gt_writer *writer, int count) {
    return (gt_slots){gt_arena_alloc(writer->arena, (size_t)count, 1), count,
                      gt_tree_array(&writer->tree), gt_tree_array(&writer->tree)};
}

gait_status gt_classify_slots(gt_writer *writer, gait_error *error) {
    const gt_gltf_document *source = writer->source;
    writer->accessors = make_slots(writer, source->accessor_count);
    writer->views = make_slots(writer, source->view_count);
    writer->keep_whole = GT_ARENA_NEW(writer->arena, bool, source->view_count);
    if (!writer->accessors.states || !writer->views.states || !writer->keep_whole)
        return GT_NO_MEMORY(error);
    release_keyframes(source, writer->accessors.states);
    if (source->json) pin_referenced(writer, source->json, ELSEWHERE);
    for (int i = 0; i < source->view_count; i++)
        if (gt_json_says(source->views[i].json, "name", PLACEHOLDER_NAME))
            writer->views.states[i] = GT_UNUSED;
    propagate_to_views(writer, GT_UNUSED);
    propagate_to_views(writer, GT_PINNED);
    for (int i = 0; i < source->view_count; i++)
        if (writer->keep_whole[i]) writer->views.states[i] = GT_PINNED;
    return GAIT_OK;
}

void gt_slots_link(gt_tree *tree, gt_slots *slots, gt_tree_node *object, const char *key, int id) {
    if (id < slots->source_count && slots->states[id] == GT_UNUSED) slots->states[id] = GT_LINKED;
    gt_tree_node *link = gt_tree_set(tree, object, key, gt_tree_whole(tree, id));
    if (link) gt_tree_push(tree, slots->links, link);
}

static int add_slot(gt_tree *tree, gt_slots *slots, gt_tree_node *item) {
    int id = slots->source_count + gt_tree_count(slots->added);
    gt_tree_push(tree, slots->added, item);
    return id;
}

static int placed_count(const gt_slots *slots) {
    int used = gt_tree_count(slots->added);
    int pinned_end = 0;
    for (int id = 0; id < slots->source_count; id++) {
        used += slots->states[id] != GT_UNUSED;
        if (slots->states[id] == GT_PINNED) pinned_end = id + 1;
    }
    return gt_imax(used, pinned_end);
}

static bool is_used(const gt_slots *slots, int id) {
    return id >= slots->source_count || slots->states[id] != GT_UNUSED;
}

/* Builds the output's array from `kept` (by source index, with NULL for unused items) and the added
 * items, and replaces ids with final indices. A gap before a pinned item gets `placeholder`. */
static gt_tree_node *assign_indices(gt_writer *writer, const gt_slots *slots, gt_tree_node *kept,
                                    gt_tree_node *placeholder) {
    int count = placed_count(slots);
    int ids = slots->source_count + gt_tree_count(slots->added);
    int *indices = GT_ARENA_NEW(writer->arena, int, ids);
    writer->tree.failed |= !indices;
    gt_tree_node *list = gt_tree_array(&writer->tree);
    int next_to_move = count; /* Items beyond the array's new end move down to fill its gaps. */
    for (int index = 0; indices && index < count; index++) {
        while (next_to_move < ids && !is_used(slots, next_to_move))
            next_to_move++;
        int id = is_used(slots, index) ? index : next_to_move++;
        gt_tree_node *item = id >= ids ? placeholder
                             : id < slots->source_count
                                 ? gt_tree_at(kept, id)
                                 : gt_tree_at(slots->added, id - slots->source_count);
        gt_tree_push(&writer->tree, list, item);
        if (id < ids) indices[id] = index;
    }
    for (int i = 0; !writer->tree.failed && i < gt_tree_count(slots->links); i++) {
        gt_tree_node *link = gt_tree_at(slots->links, i);
        gt_tree_change_whole(link, indices[gt_tree_as_whole(link)]);
    }
    return list;
}

/* A range of the output's buffer, whose bytes are copied there at the end. */
typedef struct gt_piece {
    struct gt_piece *next;
    gt_bytes bytes;
    uint64_t offset;
} gt_piece;

void gt_writer_put(gt_writer *writer, gt_tree_node *json, gt_bytes bytes) {
    gt_tree *tree = &writer->tree;
    gt_piece piece = {writer->pieces, bytes, writer->buffer_size};
    writer->pieces = gt_arena_copy(writer->arena, &piece, 1, sizeof piece);
    tree->failed |= !writer->pieces;
    writer->buffer_size += gt_gltf_padded(bytes.size);
    gt_tree_set_whole(tree, json, "buffer", 0);
    gt_tree_set_whole(tree, json, "byteOffset", (int64_t)piece.offset);
    gt_tree_set_whole(tree, json, "byteLength", (int64_t)bytes.size);
}

void gt_writer_fill_buffer(const gt_writer *writer, unsigned char *buffer) {
    for (const gt_piece *piece = writer->pieces; piece; piece = piece->next)
        memcpy(buffer + piece->offset, piece->bytes.data, piece->bytes.size);
}

int gt_writer_add_view(gt_writer *writer, gt_bytes bytes, int target) {
    gt_tree_node *view = gt_tree_object(&writer->tree);
    gt_writer_put(writer, view, bytes);
    if (target != 0) gt_tree_set_whole(&writer->tree, view, "target", target);
    return add_slot(&writer->tree, &writer->views, view);
}

/* The bounds are printed as doubles, because readers compare them with the floats in double
 * precision. */
static void write_bounds(gt_tree *tree, gt_tree_node *json, gt_numbers numbers) {
    double low[16], high[16];
    const float *at = numbers.data;
    for (int i = 0; i < numbers.width; i++) {
        low[i] = at[i];
        high[i] = at[i];
    }
    for (size_t element = 0; element < numbers.count; element++) {
        for (int i = 0; i < numbers.width; i++, at++) {
            low[i] = gt_min(low[i], *at);
            high[i] = gt_max(high[i], *at);
        }
    }
    gt_tree_set(tree, json, "min", gt_tree_doubles(tree, low, numbers.width));
    gt_tree_set(tree, json, "max", gt_tree_doubles(tree, high, numbers.width));
}

int gt_writer_add_accessor(gt_writer *writer, gt_numbers numbers) {
    static const char *const types[] = {[1] = "SCALAR", "VEC2",       "VEC3",
                                        "VEC4",         [9] = "MAT3", [16] = "MAT4"};
    gt_tree *tree = &writer->tree;
    size_t size = numbers.count * (size_t)numbers.width * gt_component_size(numbers.component);
    int view =
        gt_writer_add_view(writer, (gt_bytes){(unsigned char *)numbers.data, size}, numbers.target);
    gt_tree_node *json = gt_tree_object(tree);
    gt_slots_link(tree, &writer->views, json, "bufferView", view);
    gt_tree_set_whole(tree, json, "componentType", numbers.component);
    gt_tree_set_whole(tree, json, "count", (int64_t)numbers.count);
    gt_tree_set_text(tree, json, "type", types[numbers.width]);
    if (numbers.bounded) write_bounds(tree, json, numbers);
    return add_slot(tree, &writer->accessors, json);
}

/* A byte range that a used accessor reads. */
typedef struct accessor_range {
    gt_view_range extent;
    gt_tree_node *json; /* The object that holds its "byteOffset". */
} accessor_range;

typedef struct accessor_ranges {
    accessor_range *items;
    size_t count;
} accessor_ranges;

static gt_tree_node *extent_json(gt_tree_node *accessor, int extent) {
    if (extent == GT_DENSE) return accessor;
    return gt_tree_get(gt_tree_get(accessor, "sparse"),
                       extent == GT_SPARSE_INDICES ? "indices" : "values");
}

/* Copies the used accessors into `kept` and lists their ranges in `all`. `has_gaps` marks the views
 * that have lost an accessor. */
static void keep_accessors(gt_writer *writer, gt_tree_node *kept, accessor_ranges *all,
                           bool *has_gaps) {
    gt_tree *tree = &writer->tree;
    for (int i = 0; i < writer->source->accessor_count; i++) {
        const gt_accessor *accessor = &writer->source->accessors[i];
        bool unused = writer->accessors.states[i] == GT_UNUSED;
        gt_tree_node *json =
            gt_tree_push(tree, kept, unused ? NULL : gt_tree_copy(tree, accessor->json));
        for (int j = 0; j < GT_EXTENTS; j++) {
            accessor_range used = {accessor->extents[j], extent_json(json, j)};
            if (used.extent.view == GAIT_NONE) continue;
            has_gaps[used.extent.view] |= unused;
            if (unused) continue;
            gt_slots_link(tree, &writer->views, used.json, "bufferView", used.extent.view);
            if (used.extent.size > 0) all->items[all->count++] = used;
        }
    }
}

static int compare_ranges(const void *first, const void *second) {
    const gt_view_range *a = &((const accessor_range *)first)->extent;
    const gt_view_range *b = &((const accessor_range *)second)->extent;
    if (a->view != b->view) return a->view - b->view;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Copies the used ranges of `whole` together, in whole units so that alignment and strides are
 * preserved. If `tree` is not NULL, it also updates the accessors' offsets. */
static gt_bytes compact(gt_arena *arena, gt_bytes whole, size_t unit, accessor_ranges used,
                        gt_tree *tree) {
    gt_bytes kept = {gt_arena_alloc(arena, whole.size + unit, 1), 0};
    size_t copied = 0; /* How far into `whole` copying has got. */
    for (const accessor_range *at = used.items; kept.data && at < used.items + used.count; at++) {
        size_t from = at->extent.offset / unit * unit;
        size_t to = (at->extent.offset + at->extent.size + unit - 1) / unit * unit;
        if (from > copied) copied = from;
        size_t offset = at->extent.offset - (copied - kept.size);
        if (tree && offset != at->extent.offset)
            gt_tree_set_whole(tree, at->json, "byteOffset", (int64_t)offset);
        if (to <= copied) continue;
        memcpy(kept.data + kept.size, whole.data + copied,
               (to < whole.size ? to : whole.size) - copied);
        kept.size += to - copied;
        copied = to;
    }
    return kept;
}

/* The bytes to write for a view: uncompressed, and compressed if it uses meshopt. */
typedef struct view_contents {
    gt_bytes plain, packed;
} view_contents;

/* Compacts a compressed view by decoding and encoding it again. Filters work on single elements and
 * the codec is lossless, so the remaining values do not change. */
static gait_status compact_compressed(gt_writer *writer, const gt_meshopt *meshopt,
                                      accessor_ranges used, view_contents *view,
                                      gait_error *error) {
    gt_bytes whole = {NULL, meshopt->count * meshopt->stride};
    gait_status status = gt_meshopt_decode(writer->arena, meshopt, &whole.data, NULL);
    if (status != GAIT_OK) return status == GAIT_ERROR_MEMORY ? GT_NO_MEMORY(error) : GAIT_OK;
    gt_bytes kept = compact(writer->arena, whole, meshopt->stride, used, NULL);
    size_t count = kept.size / meshopt->stride;
    size_t room = meshopt_encodeVertexBufferBound(count, meshopt->stride);
    unsigned char *packed = gt_arena_alloc(writer->arena, room, 1);
    if (!kept.data || !packed) return GT_NO_MEMORY(error);
    size_t size = meshopt_encodeVertexBuffer(packed, room, kept.data, count, meshopt->stride);
    /* The first byte is the codec's version, which must stay one that the file's readers know. */
    if (size == 0 || packed[0] != meshopt->packed.data[0]) return GAIT_OK;
    bool has_plain = view->plain.data;
    view->packed = (gt_bytes){packed, size};
    view->plain = compact(writer->arena, has_plain ? view->plain : whole, meshopt->stride, used,
                          &writer->tree);
    if (!view->plain.data) return GT_NO_MEMORY(error);
    if (!has_plain) view->plain.data = NULL;
    return GAIT_OK;
}

static gait_status compact_view(gt_writer *writer, const gt_view *source, accessor_ranges used,
                                view_contents *view, gait_error *error) {
    if (source->meshopt.json)
        return source->meshopt.mode == GT_ATTRIBUTES
                   ? compact_compressed(writer, &source->meshopt, used, view, error)
                   : GAIT_OK;
    if (source->stride % 4 != 0) return GAIT_OK;
    size_t unit = source->stride > 0 ? source->stride : 4;
    view->plain = compact(writer->arena, source->bytes, unit, used, &writer->tree);
    return view->plain.data ? GAIT_OK : GT_NO_MEMORY(error);
}

/* Adds to "extensionsRequired". A file with no fallback data cannot be read without meshopt. */
static void require_extension(gt_writer *writer, const char *name) {
    gt_tree *tree = &writer->tree;
    gt_tree_node *names = gt_tree_open(tree, writer->root, "extensionsRequired", GT_JSON_ARRAY);
    for (int i = 0; i < gt_tree_count(names); i++) {
        const char *required = gt_tree_as_text(gt_tree_at(names, i));
        if (required && strcmp(required, name) == 0) return;
    }
    gt_tree_push(tree, names, gt_tree_text(tree, name));
}

static gt_tree_node *write_view(gt_writer *writer, const gt_view *source, view_contents view) {
    gt_tree *tree = &writer->tree;
    gt_tree_node *json = gt_tree_copy(tree, source->json);
    if (view.plain.data) {
        gt_writer_put(writer, json, view.plain);
    } else {
        gt_tree_set_whole(tree, json, "buffer", 1);
        gt_tree_set_whole(tree, json, "byteOffset", (int64_t)writer->fallback_size);
        gt_tree_set_whole(tree, json, "byteLength", (int64_t)view.plain.size);
        if (writer->fallback_size == 0) require_extension(writer, source->meshopt.json->key);
        writer->fallback_size += gt_gltf_padded(view.plain.size);
    }
    const gt_meshopt *meshopt = &source->meshopt;
    if (!meshopt->json) return json;
    gt_tree_node *extension = gt_tree_get(gt_tree_get(json, "extensions"), meshopt->json->key);
    gt_writer_put(writer, extension, view.packed);
    if (view.packed.data != meshopt->packed.data)
        gt_tree_set_whole(tree, extension, "count", (int64_t)(view.plain.size / meshopt->stride));
    return json;
}

static gait_status keep_views(gt_writer *writer, gt_tree_node *kept, accessor_ranges all,
                              const bool *has_gaps, gait_error *error) {
    qsort(all.items, all.count, sizeof *all.items, compare_ranges);
    accessor_ranges used = {all.items, 0};
    for (int i = 0; i < writer->source->view_count; i++) {
        const gt_view *source = &writer->source->views[i];
        used = (accessor_ranges){used.items + used.count, 0};
        while (used.items + used.count < all.items + all.count &&
               used.items[used.count].extent.view == i)
            used.count++;
        view_contents view = {source->bytes, source->meshopt.packed};
        if (has_gaps[i] && !writer->keep_whole[i] && used.count > 0)
            GT_TRY(compact_view(writer, source, used, &view, error));
        bool unused = writer->views.states[i] == GT_UNUSED;
        gt_tree_push(&writer->tree, kept, unused ? NULL : write_view(writer, source, view));
    }
    return GAIT_OK;
}

/* Writes the array of accessors or views. A placeholder is the smallest item that glTF allows: one
 * zero, or one byte. */
static void write_slots(gt_writer *writer, const char *key, const gt_slots *slots,
                        gt_tree_node *kept) {
    gt_tree *tree = &writer->tree;
    gt_tree_node *placeholder = gt_tree_object(tree);
    gt_tree_set_text(tree, placeholder, "name", PLACEHOLDER_NAME);
    if (slots == &writer->views) {
        gt_tree_set_whole(tree, placeholder, "buffer", 0);
        gt_tree_set_whole(tree, placeholder, "byteLength", 1);
    } else {
        gt_tree_set_whole(tree, placeholder, "componentType", GT_FLOAT);
        gt_tree_set_whole(tree, placeholder, "count", 1);
        gt_tree_set_text(tree, placeholder, "type", "SCALAR");
    }
    gt_tree_set_list(tree, writer->root, key, assign_indices(writer, slots, kept, placeholder));
}

gait_status gt_write_data(gt_writer *writer, gait_error *error) {
    const gt_gltf_document *source = writer->source;
    accessor_ranges all = {
        GT_ARENA_NEW(writer->arena, accessor_range, GT_EXTENTS * (size_t)source->accessor_count),
        0};
    bool *has_gaps = GT_ARENA_NEW(writer->arena, bool, source->view_count);
    if (!all.items || !has_gaps) return GT_NO_MEMORY(error);
    gt_tree_node *accessors = gt_tree_array(&writer->tree);
    gt_tree_node *views = gt_tree_array(&writer->tree);
    keep_accessors(writer, accessors, &all, has_gaps);
    GT_TRY(keep_views(writer, views, all, has_gaps, error));
    write_slots(writer, "accessors", &writer->accessors, accessors);
    write_slots(writer, "bufferViews", &writer->views, views);
    return GAIT_OK;
}
