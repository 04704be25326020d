/* Which accessors and views may be dropped or moved, and where each ends up. */
#include "io/gltf/writer.h"

#include <string.h>

bool gt_extension_is_known(const char *name) {
    static const char *const starts[] = {
        "KHR_materials_",        "KHR_texture_",          "KHR_lights_punctual",
        "KHR_mesh_quantization", "KHR_animation_pointer", "KHR_draco_mesh_compression",
        "KHR_meshopt_",          "EXT_meshopt_",          "EXT_texture_",
        "KHR_xmp_json_ld",       "KHR_node_visibility"};
    for (int i = 0; i < GT_COUNT(starts); i++)
        if (strncmp(name, starts[i], strlen(starts[i])) == 0) return true;
    return false;
}

static void pin_accessor(gt_writer *writer, const gt_json *value) {
    int accessor = gt_json_as_index(value, writer->source->accessor_count);
    if (accessor != GAIT_NONE) writer->accessors.fates[accessor] = GT_PINNED;
}

static void hold_view(gt_writer *writer, const gt_json *value) {
    int view = gt_json_as_index(value, writer->source->view_count);
    if (view != GAIT_NONE) writer->held[view] = true;
}

typedef enum place { ELSEWHERE, IN_ACCESSOR, IN_ATTRIBUTES, IN_UNKNOWN } place;

static bool has_key(const gt_json *value, const char *key) {
    return value->key && *value->key == *key && strcmp(value->key, key) == 0;
}

static place place_of(const gt_json *parent, const gt_json *item, place outer) {
    if (outer == IN_UNKNOWN) return outer;
    if (has_key(parent, "extensions") && item->key)
        return gt_extension_is_known(item->key) ? ELSEWHERE : IN_UNKNOWN;
    if (has_key(item, "extras")) return ELSEWHERE;
    if (parent->is_root && has_key(item, "accessors")) return IN_ACCESSOR;
    return has_key(item, "attributes") || has_key(item, "targets") ? IN_ATTRIBUTES : outer;
}

/* Any whole number in an unknown extension may be an index. */
static void find_holders(gt_writer *writer, const gt_json *value, place at) {
    writer->has_unknown |= at == IN_UNKNOWN;
    if (value->kind == GT_JSON_NUMBER) {
        if (at >= IN_ATTRIBUTES || has_key(value, "indices") || has_key(value, "accessor"))
            pin_accessor(writer, value);
        if (at == IN_UNKNOWN || (at != IN_ACCESSOR && has_key(value, "bufferView")))
            hold_view(writer, value);
    }
    GT_JSON_EACH (item, value)
        find_holders(writer, item, place_of(value, item, at));
}

static void free_keyframes(const gt_document *source, unsigned char *fates) {
    for (int i = 0; i < source->accessor_count; i++)
        if (gt_json_says(source->accessors[i].json, "name", GT_STAND_IN_NAME)) fates[i] = GT_DEAD;
    for (int i = 0; i < source->skin_count; i++)
        if (source->skins[i].binds != GAIT_NONE) fates[source->skins[i].binds] = GT_DEAD;
    for (int i = 0; i < source->animation_count; i++) {
        const gt_source_animation *animation = &source->animations[i];
        for (int j = 0; j < animation->sampler_count; j++)
            fates[animation->samplers[j].input] = fates[animation->samplers[j].output] = GT_DEAD;
    }
}

/* Gives the views of all accessors of one fate that fate. */
static void pass_on(gt_writer *writer, gt_fate fate) {
    const gt_document *source = writer->source;
    for (int i = 0; i < source->accessor_count; i++) {
        for (int j = 0; j < GT_EXTENTS && writer->accessors.fates[i] == fate; j++) {
            int view = source->accessors[i].extents[j].view;
            if (view != GAIT_NONE) writer->views.fates[view] = (unsigned char)fate;
        }
    }
}

static gt_slots make_slots(gt_writer *writer, int count) {
    return (gt_slots){gt_arena_alloc(writer->arena, (size_t)count, 1), count,
                      gt_tree_array(&writer->tree), gt_tree_array(&writer->tree)};
}

gait_status gt_find_fates(gt_writer *writer, gait_error *error) {
    const gt_document *source = writer->source;
    writer->accessors = make_slots(writer, source->accessor_count);
    writer->views = make_slots(writer, source->view_count);
    writer->held = GT_ARENA_NEW(writer->arena, bool, source->view_count);
    if (!writer->accessors.fates || !writer->views.fates || !writer->held)
        return GT_NO_MEMORY(error);
    free_keyframes(source, writer->accessors.fates);
    if (source->json) find_holders(writer, source->json, ELSEWHERE);
    for (int i = 0; i < source->view_count; i++)
        if (gt_json_says(source->views[i].json, "name", GT_STAND_IN_NAME))
            writer->views.fates[i] = GT_DEAD;
    pass_on(writer, GT_DEAD);
    pass_on(writer, GT_PINNED);
    for (int i = 0; i < source->view_count; i++)
        if (writer->held[i]) writer->views.fates[i] = GT_PINNED;
    return GAIT_OK;
}

void gt_slots_link(gt_tree *tree, gt_slots *slots, gt_tree_node *object, const char *key, int id) {
    if (id < slots->source_count && slots->fates[id] == GT_DEAD) slots->fates[id] = GT_LINKED;
    gt_tree_node *link = gt_tree_set(tree, object, key, gt_tree_whole(tree, id));
    if (link) gt_tree_push(tree, slots->links, link);
}

int gt_slots_add(gt_tree *tree, gt_slots *slots, gt_tree_node *item) {
    int id = slots->source_count + gt_tree_count(slots->added);
    gt_tree_push(tree, slots->added, item);
    return id;
}

static int placed_count(const gt_slots *slots) {
    int alive = gt_tree_count(slots->added), pinned_end = 0;
    for (int id = 0; id < slots->source_count; id++) {
        alive += slots->fates[id] != GT_DEAD;
        if (slots->fates[id] == GT_PINNED) pinned_end = id + 1;
    }
    return gt_imax(alive, pinned_end);
}

static bool is_alive(const gt_slots *slots, int id) {
    return id >= slots->source_count || slots->fates[id] != GT_DEAD;
}

gt_tree_node *gt_slots_place(gt_writer *writer, const gt_slots *slots, gt_tree_node *kept,
                             gt_tree_node *stand_in) {
    int count = placed_count(slots), ids = slots->source_count + gt_tree_count(slots->added);
    int *indices = GT_ARENA_NEW(writer->arena, int, ids);
    writer->tree.failed |= !indices;
    gt_tree_node *list = gt_tree_array(&writer->tree);
    int mover = count; /* items past the list's new end fill its free places */
    for (int index = 0; indices && index < count; index++) {
        while (mover < ids && !is_alive(slots, mover))
            mover++;
        int id = is_alive(slots, index) ? index : mover++;
        gt_tree_node *item = id >= ids ? stand_in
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
