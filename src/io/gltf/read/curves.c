/* Names the numbers that a glTF can animate besides transforms: the morph weights of its meshes,
 * and the targets of KHR_animation_pointer. */
#include "io/gltf/document.h"

#include "core/limits.h"
#include "core/names.h"
#include "core/text.h"
#include "scene/curves.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CURVE_NAME_PART = 200, /* Bytes. A longer name is replaced by its number. */
    MORPH_TARGET_COST = 64,    /* What one target's name charges to the budget, in numbers. */
    MAX_POINTER_WIDTH = 16     /* The numbers of a matrix. */
};

static int count_morph_targets(const gt_json *mesh) {
    return gt_json_count(gt_json_get(gt_json_first(gt_json_get(mesh, "primitives")), "targets"));
}

/* Whether a name can be part of a curve's. `seen` holds those that are taken. */
static bool claim_name(gt_name_table *seen, const char *name) {
    if (!name || !*name || strlen(name) > MAX_CURVE_NAME_PART) return false;
    int *taken = gt_name_table_at(seen, name);
    bool is_free = *taken == GAIT_NONE;
    *taken = 0;
    return is_free;
}

/* Exporters put the targets' names in the extras of the mesh, or of its first primitive. */
static const gt_json *target_names(const gt_json *mesh) {
    const gt_json *names = gt_json_get(gt_json_get(mesh, "extras"), "targetNames");
    const gt_json *primitive = gt_json_first(gt_json_get(mesh, "primitives"));
    return names ? names : gt_json_get(gt_json_get(primitive, "extras"), "targetNames");
}

/* A node whose mesh has morph targets. */
typedef struct morphed_node {
    int index;
    const char *label;
    const gt_json *json, *mesh;
} morphed_node;

static gait_status read_morph_set(gait_scene *scene, gt_arena *scratch, const morphed_node *node,
                                  gt_morph_set *set, gait_error *error) {
    gt_curve_target *targets = GT_ARENA_NEW(&scene->arena, gt_curve_target, set->count);
    if (!targets) return GT_NO_MEMORY(error);
    gt_name_table seen;
    GT_TRY(gt_name_table_init(&seen, scratch, (size_t)set->count, error));
    const gt_json *names = target_names(node->mesh);
    const gt_json *weights = gt_json_get(node->json, "weights");
    if (!weights) weights = gt_json_get(node->mesh, "weights");
    const gt_json *name = gt_json_first(names);
    const gt_json *weight = gt_json_first(weights);
    for (int i = 0; i < set->count; i++) {
        const char *text = gt_json_is(name, GT_JSON_STRING) ? name->text : NULL;
        const char *full = claim_name(&seen, text)
                               ? gt_format(&scene->arena, "%s.%s", node->label, text)
                               : gt_format(&scene->arena, "%s.#%d", node->label, i);
        if (!full) return GT_NO_MEMORY(error);
        double rest = gt_json_as_number(weight);
        targets[i] =
            (gt_curve_target){full, node->index, i, fabs(rest) <= FLT_MAX ? (float)rest : 0};
        name = name ? gt_json_next(names, name) : NULL;
        weight = weight ? gt_json_next(weights, weight) : NULL;
    }
    set->targets = targets;
    return GAIT_OK;
}

static gait_status read_morph_sets(gt_gltf_document *document, gait_scene *scene, gt_arena *scratch,
                                   gait_error *error) {
    gt_json_list meshes;
    GT_TRY(gt_json_objects(scratch, document->json, "meshes", &meshes, error));
    int *counts = GT_ARENA_NEW(scratch, int, meshes.count);
    if (!counts) return GT_NO_MEMORY(error);
    bool any = false;
    for (int i = 0; i < meshes.count; i++) {
        counts[i] = count_morph_targets(meshes.items[i]);
        any |= counts[i] > 0;
    }
    if (!any) return GAIT_OK;
    gt_morph_set *sets = GT_ARENA_NEW(&scene->arena, gt_morph_set, document->nodes.count);
    if (!sets) return GT_NO_MEMORY(error);
    gt_name_table seen;
    GT_TRY(gt_name_table_init(&seen, scratch, (size_t)document->nodes.count, error));
    for (int i = 0; i < document->nodes.count; i++) {
        const gt_json *json = document->nodes.items[i];
        int mesh = gt_json_as_index(gt_json_get(json, "mesh"), meshes.count);
        if (mesh == GAIT_NONE || counts[mesh] == 0) continue;
        GT_TRY(gt_gltf_document_charge(document, MORPH_TARGET_COST * (uint64_t)counts[mesh], json,
                                       error));
        const char *label = scene->nodes[i].name;
        if (!claim_name(&seen, label)) label = gt_format(scratch, "#%d", i);
        if (!label) return GT_NO_MEMORY(error);
        sets[i].count = counts[mesh];
        GT_TRY(read_morph_set(scene, scratch, &(morphed_node){i, label, json, meshes.items[mesh]},
                              &sets[i], error));
    }
    scene->morph_sets = sets;
    scene->morph_set_count = document->nodes.count;
    return GAIT_OK;
}

gait_status gt_read_morphs(gt_gltf_document *document, gait_scene *scene, gait_error *error) {
    gt_arena scratch = gt_arena_make(&scene->allocator);
    gait_status status = read_morph_sets(document, scene, &scratch, error);
    gt_arena_free(&scratch);
    return status;
}

/* If the pointer continues with `prefix` and an index, moves past them and returns the index.
 * Otherwise returns GAIT_NONE. */
static int take_pointer_index(const char **pointer, const char *prefix) {
    if (strncmp(*pointer, prefix, strlen(prefix)) != 0) return GAIT_NONE;
    const char *digits = *pointer + strlen(prefix);
    size_t length = strspn(digits, "0123456789");
    long index = strtol(digits, NULL, 10);
    if (length == 0 || index > GT_MAX_NODES) return GAIT_NONE;
    *pointer = digits + length;
    return (int)index;
}

static void use_morph_targets(gt_morph_set set, int first, gt_track *track) {
    if (track->width <= set.count - first) track->curves = set.targets + first;
}

/* A vector gives a curve for each component, named as a JSON pointer would. */
static gait_status name_pointer_curves(gait_scene *scene, const char *name, gt_track *track,
                                       gait_error *error) {
    gt_curve_target *targets = GT_ARENA_NEW(&scene->arena, gt_curve_target, track->width);
    if (!name || !targets) return GT_NO_MEMORY(error);
    for (int i = 0; i < track->width; i++) {
        const char *own = track->width == 1 ? name : gt_format(&scene->arena, "%s/%d", name, i);
        if (!own) return GT_NO_MEMORY(error);
        targets[i] = (gt_curve_target){own, GAIT_NONE, GAIT_NONE, 0};
    }
    track->curves = targets;
    return GAIT_OK;
}

gait_status gt_read_channel_curves(const gt_json *channel, gait_scene *scene, gt_track *track,
                                   gait_error *error) {
    static const char extras[] = "/extras/";
    const gt_json *target = gt_json_get(channel, "target");
    if (gt_json_says(target, "path", "weights")) {
        int node = gt_json_as_index(gt_json_get(target, "node"), scene->node_count);
        use_morph_targets(gt_scene_morphs(scene, node), 0, track);
        return GAIT_OK;
    }
    const char *pointer = gt_json_text(gt_extension(target, GT_POINTER_EXTENSION), "pointer");
    if (!gt_json_says(target, "path", "pointer") || !pointer || !*pointer) return GAIT_OK;
    const char *rest = pointer;
    int node = take_pointer_index(&rest, "/nodes/");
    int first = strcmp(rest, "/weights") == 0 ? 0 : take_pointer_index(&rest, "/weights/");
    if (node != GAIT_NONE && first != GAIT_NONE) {
        use_morph_targets(gt_scene_morphs(scene, node), first, track);
        return GAIT_OK;
    }
    if (track->width > MAX_POINTER_WIDTH) return GAIT_OK;
    const char *owner = gait_scene_node_name(scene, node);
    bool is_property = owner && *owner && strlen(owner) <= MAX_CURVE_NAME_PART &&
                       strncmp(rest, extras, strlen(extras)) == 0;
    const char *name = is_property ? gt_format(&scene->arena, "%s.%s", owner, rest + strlen(extras))
                                   : gt_format(&scene->arena, "%s", pointer);
    return name_pointer_curves(scene, name, track, error);
}
