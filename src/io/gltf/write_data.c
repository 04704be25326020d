/* Writes the accessors and views that are alive, and cuts dead keyframes out of shared views. */
#include "io/gltf/writer.h"

#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

/* Bytes that a living accessor reads. */
typedef struct use {
    gt_extent extent;
    gt_tree_node *json; /* what has its "byteOffset" */
} use;

typedef struct uses {
    use *items;
    size_t count;
} uses;

static gt_tree_node *extent_json(gt_tree_node *accessor, int extent) {
    if (extent == GT_DENSE) return accessor;
    return gt_tree_get(gt_tree_get(accessor, "sparse"),
                       extent == GT_SPARSE_INDICES ? "indices" : "values");
}

/* Copies the living accessors into `kept`, and notes what they use and which views the dead left.
 */
static void keep_accessors(gt_writer *writer, gt_tree_node *kept, uses *all, bool *left) {
    gt_tree *tree = &writer->tree;
    for (int i = 0; i < writer->source->accessor_count; i++) {
        const gt_accessor *accessor = &writer->source->accessors[i];
        bool dead = writer->accessors.fates[i] == GT_DEAD;
        gt_tree_node *json =
            gt_tree_push(tree, kept, dead ? NULL : gt_tree_copy(tree, accessor->json));
        for (int j = 0; j < GT_EXTENTS; j++) {
            use used = {accessor->extents[j], extent_json(json, j)};
            if (used.extent.view == GAIT_NONE) continue;
            left[used.extent.view] |= dead;
            if (dead) continue;
            gt_slots_link(tree, &writer->views, used.json, "bufferView", used.extent.view);
            if (used.extent.size > 0) all->items[all->count++] = used;
        }
    }
}

static int by_place(const void *first, const void *second) {
    const gt_extent *a = &((const use *)first)->extent, *b = &((const use *)second)->extent;
    if (a->view != b->view) return a->view - b->view;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Copies what is used of `whole`, in whole units, so that alignment and strides survive. With a
 * tree, it also moves the accessors' offsets along. */
static gt_bytes squeeze(gt_arena *arena, gt_bytes whole, size_t unit, uses used, gt_tree *tree) {
    gt_bytes kept = {gt_arena_alloc(arena, whole.size + unit, 1), 0};
    size_t copied = 0; /* of `whole` */
    for (const use *at = used.items; kept.data && at < used.items + used.count; at++) {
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

/* A view as it is written. */
typedef struct contents {
    gt_bytes plain, packed;
} contents;

/* Filters work element by element and the codec is lossless, so what stays keeps its values. */
static gait_status squeeze_packed(gt_writer *writer, const gt_meshopt *meshopt, uses used,
                                  contents *view, gait_error *error) {
    gt_bytes whole = {NULL, meshopt->count * meshopt->stride};
    gait_status status = gt_meshopt_decode(writer->arena, meshopt, &whole.data, NULL);
    if (status != GAIT_OK) return status == GAIT_ERROR_MEMORY ? GT_NO_MEMORY(error) : GAIT_OK;
    gt_bytes kept = squeeze(writer->arena, whole, meshopt->stride, used, NULL);
    size_t count = kept.size / meshopt->stride;
    size_t room = meshopt_encodeVertexBufferBound(count, meshopt->stride);
    unsigned char *packed = gt_arena_alloc(writer->arena, room, 1);
    if (!kept.data || !packed) return GT_NO_MEMORY(error);
    size_t size = meshopt_encodeVertexBuffer(packed, room, kept.data, count, meshopt->stride);
    /* The first byte is the codec's version, which must stay one that the file's readers know. */
    if (size == 0 || packed[0] != meshopt->packed.data[0]) return GAIT_OK;
    bool has_plain = view->plain.data;
    view->packed = (gt_bytes){packed, size};
    view->plain = squeeze(writer->arena, has_plain ? view->plain : whole, meshopt->stride, used,
                          &writer->tree);
    if (!view->plain.data) return GT_NO_MEMORY(error);
    if (!has_plain) view->plain.data = NULL;
    return GAIT_OK;
}

static gait_status squeeze_view(gt_writer *writer, const gt_view *source, uses used, contents *view,
                                gait_error *error) {
    if (source->meshopt.json)
        return source->meshopt.mode == GT_ATTRIBUTES
                   ? squeeze_packed(writer, &source->meshopt, used, view, error)
                   : GAIT_OK;
    if (source->stride % 4 != 0) return GAIT_OK;
    size_t unit = source->stride > 0 ? source->stride : 4;
    view->plain = squeeze(writer->arena, source->bytes, unit, used, &writer->tree);
    return view->plain.data ? GAIT_OK : GT_NO_MEMORY(error);
}

/* A file whose fallback was not there to keep cannot be read without the extension. */
static void require_extension(gt_writer *writer, const char *name) {
    gt_tree *tree = &writer->tree;
    gt_tree_node *names = gt_tree_open(tree, writer->root, "extensionsRequired", GT_JSON_ARRAY);
    for (int i = 0; i < gt_tree_count(names); i++) {
        const char *required = gt_tree_as_text(gt_tree_at(names, i));
        if (required && strcmp(required, name) == 0) return;
    }
    gt_tree_push(tree, names, gt_tree_text(tree, name));
}

static gt_tree_node *write_view(gt_writer *writer, const gt_view *source, contents view) {
    gt_tree *tree = &writer->tree;
    gt_tree_node *json = gt_tree_copy(tree, source->json);
    if (view.plain.data) {
        gt_writer_put(writer, json, view.plain);
    } else {
        gt_tree_set_whole(tree, json, "buffer", 1);
        gt_tree_set_whole(tree, json, "byteOffset", (int64_t)writer->fallback_size);
        gt_tree_set_whole(tree, json, "byteLength", (int64_t)view.plain.size);
        if (writer->fallback_size == 0) require_extension(writer, source->meshopt.json->key);
        writer->fallback_size += (view.plain.size + 3) / 4 * 4;
    }
    const gt_meshopt *meshopt = &source->meshopt;
    if (!meshopt->json) return json;
    gt_tree_node *extension = gt_tree_get(gt_tree_get(json, "extensions"), meshopt->json->key);
    gt_writer_put(writer, extension, view.packed);
    if (view.packed.data != meshopt->packed.data)
        gt_tree_set_whole(tree, extension, "count", (int64_t)(view.plain.size / meshopt->stride));
    return json;
}

static gait_status keep_views(gt_writer *writer, gt_tree_node *kept, uses all, const bool *left,
                              gait_error *error) {
    qsort(all.items, all.count, sizeof *all.items, by_place);
    uses used = {all.items, 0};
    for (int i = 0; i < writer->source->view_count; i++) {
        const gt_view *source = &writer->source->views[i];
        used = (uses){used.items + used.count, 0};
        while (used.items + used.count < all.items + all.count &&
               used.items[used.count].extent.view == i)
            used.count++;
        contents view = {source->bytes, source->meshopt.packed};
        if (left[i] && !writer->held[i] && used.count > 0)
            GT_TRY(squeeze_view(writer, source, used, &view, error));
        bool dead = writer->views.fates[i] == GT_DEAD;
        gt_tree_push(&writer->tree, kept, dead ? NULL : write_view(writer, source, view));
    }
    return GAIT_OK;
}

/* A stand-in is the least that glTF allows: one zero, or one byte. */
static void place(gt_writer *writer, const char *key, const gt_slots *slots, gt_tree_node *kept) {
    gt_tree *tree = &writer->tree;
    gt_tree_node *stand_in = gt_tree_object(tree);
    gt_tree_set_text(tree, stand_in, "name", GT_STAND_IN_NAME);
    if (slots == &writer->views) {
        gt_tree_set_whole(tree, stand_in, "buffer", 0);
        gt_tree_set_whole(tree, stand_in, "byteLength", 1);
    } else {
        gt_tree_set_whole(tree, stand_in, "componentType", GT_FLOAT);
        gt_tree_set_whole(tree, stand_in, "count", 1);
        gt_tree_set_text(tree, stand_in, "type", "SCALAR");
    }
    gt_tree_set_list(tree, writer->root, key, gt_slots_place(writer, slots, kept, stand_in));
}

gait_status gt_write_data(gt_writer *writer, gait_error *error) {
    const gt_document *source = writer->source;
    uses all = {GT_ARENA_NEW(writer->arena, use, GT_EXTENTS * (size_t)source->accessor_count), 0};
    bool *left = GT_ARENA_NEW(writer->arena, bool, source->view_count);
    if (!all.items || !left) return GT_NO_MEMORY(error);
    gt_tree_node *accessors = gt_tree_array(&writer->tree), *views = gt_tree_array(&writer->tree);
    keep_accessors(writer, accessors, &all, left);
    GT_TRY(keep_views(writer, views, all, left, error));
    place(writer, "accessors", &writer->accessors, accessors);
    place(writer, "bufferViews", &writer->views, views);
    return GAIT_OK;
}
