/* Builds a graph from a description, with the calls that a host would make. Every error begins with
 * the path of the value that caused it. */
#include "core/names.h"
#include "core/number.h"
#include "pack/graph/kinds.h"
#include "pose/checks.h"

#include <gait/rig.h>

enum { MAX_FILE_MASKS = 256, MAX_INPUT_TEXT = 1024 };

/* Returns from the calling function if a step fails, and blames an item. */
#define TRY_FOR_ITEM(item, step) GT_TRY(gt_item_blame(builder->description, item, step, error))

static int count_items(const gt_item *container) {
    int count = 0;
    GT_EACH_ITEM(item, container) count++;
    return count;
}

/* A parameter is an object, or only its type, or only its default. */
static gait_status build_parameter(gt_builder *builder, const gt_item *item, gait_error *error) {
    gait_parameter parameter;
    gait_parameter_init(&parameter, sizeof parameter);
    parameter.name = gt_item_key(builder->description, item);
    if (item->kind == GT_ITEM_TEXT) {
        GT_TRY(gt_key_read(builder, &gt_parameter_keys[0], item, &parameter.kind, error));
    } else if (item->kind <= GT_ITEM_NUMBER) {
        parameter.initial = item->number;
        if (item->kind == GT_ITEM_BOOLEAN) parameter.kind = GAIT_PARAMETER_BOOLEAN;
    } else {
        GT_TRY(gt_keys_read(builder, item, &(gt_key_tables){.keys = {gt_parameter_keys}},
                            &parameter, error));
    }
    TRY_FOR_ITEM(item, gait_graph_add_parameter(builder->graph, &parameter, error));
    return GAIT_OK;
}

static void destroy_owned_mask(void *mask) {
    gait_mask_destroy(mask);
}

/* Each of its joints sets the weight of that joint and of all its descendants, in order. */
static gait_status build_mask(gt_builder *builder, const gt_item *item, gait_error *error) {
    const gt_description *description = builder->description;
    const gait_skeleton *skeleton = gait_pack_skeleton(builder->pack);
    gait_mask *mask;
    gt_mask_settings settings = {0};
    GT_TRY(gt_keys_read(builder, item, &(gt_key_tables){.keys = {gt_mask_keys}}, &settings, error));
    GT_TRY(gait_mask_create(skeleton, &builder->graph->arena.allocator, &mask, error));
    GT_TRY(gt_graph_own(builder->graph, mask, destroy_owned_mask, error));
    gait_mask_set_model_space(mask, settings.model_space != 0);
    GT_EACH_ITEM(member, settings.joints) {
        int joint;
        GT_TRY(gt_item_expect(description, member, GT_ITEM_NUMBER, error));
        TRY_FOR_ITEM(member, gait_skeleton_find_joint(skeleton, gt_item_key(description, member),
                                                      &joint, error));
        TRY_FOR_ITEM(member, gait_mask_set_branch(mask, joint, member->number, error));
    }
    builder->mask_names[builder->mask_count] = gt_item_key(description, item);
    builder->masks[builder->mask_count++] = mask;
    return GAIT_OK;
}

static gait_status build_masks(gt_builder *builder, const gt_item *masks, gait_error *error) {
    int count = count_items(masks);
    if (count > MAX_FILE_MASKS)
        TRY_FOR_ITEM(masks, GT_FAIL(error, GAIT_ERROR_LIMIT, "a graph has at most %d masks",
                                    MAX_FILE_MASKS));
    builder->mask_names = GT_ARENA_NEW(&builder->scratch, const char *, count);
    builder->masks = GT_ARENA_NEW(&builder->scratch, const gait_mask *, count);
    if (!builder->mask_names || !builder->masks) return GT_NO_MEMORY(error);
    GT_EACH_ITEM(item, masks) {
        if (gt_item_get(builder->description, masks, gt_item_key(builder->description, item)) !=
            item)
            TRY_FOR_ITEM(item, GT_BAD_DATA(error, "it is given twice"));
        GT_TRY(build_mask(builder, item, error));
    }
    return GAIT_OK;
}

/* Converts a node's lists of markers and of joints. */
static gait_status read_node_lists(gt_builder *builder, gt_node_settings *settings,
                                   gait_error *error) {
    if (settings->markers) {
        gait_marker *markers =
            GT_ARENA_NEW(&builder->scratch, gait_marker, count_items(settings->markers));
        if (!markers) return GT_NO_MEMORY(error);
        settings->play.markers = markers;
        GT_EACH_ITEM(item, settings->markers) {
            GT_TRY(gt_keys_read(builder, item, &(gt_key_tables){.keys = {gt_marker_keys}},
                                &markers[settings->play.marker_count++], error));
        }
    }
    if (!settings->joint_names) return GAIT_OK;
    int *joints = GT_ARENA_NEW(&builder->scratch, int, count_items(settings->joint_names));
    if (!joints) return GT_NO_MEMORY(error);
    settings->joints = joints;
    GT_EACH_ITEM(item, settings->joint_names) {
        GT_TRY(gt_key_read(builder, &(gt_key){.type = GT_KEY_JOINT}, item,
                           &joints[settings->joint_count++], error));
    }
    return GAIT_OK;
}

/* Appends a parameter or a constant, as gait_graph_bind spells it. */
static gait_status spell_input_source(const gt_builder *builder, const gt_item *item, char *text,
                                      gait_error *error) {
    char number[GT_NUMBER_SIZE];
    gt_number_print(item->number, number);
    if (item->kind > GT_ITEM_NUMBER)
        GT_TRY(gt_item_expect(builder->description, item, GT_ITEM_TEXT, error));
    gt_append(text, MAX_INPUT_TEXT, "%s%s", *text ? "," : "",
              item->kind == GT_ITEM_TEXT ? gt_item_text(builder->description, item) : number);
    return GAIT_OK;
}

static gait_status bind_item(gt_builder *builder, int node, const char *input, const gt_item *item,
                             gait_error *error) {
    char sources[MAX_INPUT_TEXT] = "";
    if (item->kind != GT_ITEM_LIST) GT_TRY(spell_input_source(builder, item, sources, error));
    GT_EACH_ITEM(source, item) GT_TRY(spell_input_source(builder, source, sources, error));
    TRY_FOR_ITEM(item, gait_graph_bind(builder->graph, node, input, sources, error));
    return GAIT_OK;
}

/* An input with members is an object. */
static gait_status bind_node_inputs(gt_builder *builder, const gt_item *object,
                                    const gt_key_tables *tables, int node, gait_error *error) {
    const gt_description *description = builder->description;
    GT_EACH_ITEM(input, object) {
        if (!gt_member_is_input(description, tables, input)) continue;
        if (input->kind != GT_ITEM_OBJECT) {
            GT_TRY(bind_item(builder, node, gt_item_key(description, input), input, error));
            continue;
        }
        GT_EACH_ITEM(member, input) {
            char name[MAX_INPUT_TEXT] = "";
            gt_append(name, sizeof name, "%s.%s", gt_item_key(description, input),
                      gt_item_key(description, member));
            GT_TRY(bind_item(builder, node, name, member, error));
        }
    }
    return GAIT_OK;
}

static const char *node_type_label(const void *types, int index) {
    return ((const gt_node_type *)types)[index].name;
}

static gait_status find_node_type(const gt_builder *builder, const gt_item *object,
                                  gt_node_place place, const gt_node_type **type,
                                  gait_error *error) {
    static const char *const homes[] = {"under \"root\"", "in \"syncGroups\"", "in \"adjusters\""};
    const gt_item *word = gt_item_get(builder->description, object, "type");
    gt_names names = {"type of node", gt_node_types, node_type_label, 0};
    int index = 0;
    while (gt_node_types[names.count].name)
        names.count++;
    while (gt_node_types[index].place != place)
        index++;
    if (!word && place == GT_IN_ADJUSTERS)
        TRY_FOR_ITEM(object, GT_BAD_DATA(error, "\"type\" is missing"));
    GT_TRY(gt_item_expect(builder->description, word, GT_ITEM_TEXT, error));
    if (word)
        TRY_FOR_ITEM(
            word, gt_names_find(&names, gt_item_text(builder->description, word), &index, error));
    *type = &gt_node_types[index];
    if ((*type)->place != place)
        TRY_FOR_ITEM(object, GT_BAD_DATA(error, "a node of type \"%s\" belongs %s", (*type)->name,
                                         homes[(*type)->place]));
    return GAIT_OK;
}

/* A node with no name of its own takes its clip's, unless an earlier node has that or a later one
 * asks for it. */
static gait_status name_file_node(gt_builder *builder, int node, const gt_node_settings *settings,
                                  gait_error *error) {
    gait_graph *graph = builder->graph;
    if (settings->name) {
        for (int i = 0; i < node; i++)
            if (builder->named_by_clip[i] && strcmp(graph->nodes[i]->name, settings->name) == 0)
                graph->nodes[i]->name = "";
        return gait_graph_name_node(graph, node, settings->name, error);
    }
    if (!settings->clip) return GAIT_OK;
    builder->named_by_clip[node] = true;
    gait_status status = gait_graph_name_node(graph, node, gait_clip_name(settings->clip), error);
    return status == GAIT_ERROR_MEMORY ? status : GAIT_OK;
}

/* Where a node is to go. */
typedef struct node_site {
    gt_node_place place;
    int parent;              /* GAIT_NONE if it has none. */
    const char *parent_type; /* As the file spells it. */
    bool must_end;           /* Something waits for its end, so its clips play once by default. */
} node_site;

/* The keys of a child that only some parents heed. The others would ignore them silently. */
static gait_status check_child_keys(const gt_builder *builder, const gt_item *object,
                                    const char *parent_type, gait_error *error) {
    static const struct {
        const char *key, *parents[4];
    } heeded[] = {{"weight", {"blend"}},
                  {"x", {"blendSpace"}},
                  {"y", {"blendSpace"}},
                  {"fadeIn", {"blend", "switch", "oneShot", "machine"}},
                  {"fadeOut", {"oneShot"}},
                  {"transition", {"switch", "oneShot", "machine"}},
                  {"restart", {"switch", "machine"}}};
    for (int i = 0; i < GT_COUNT(heeded); i++) {
        const gt_item *member = gt_item_get(builder->description, object, heeded[i].key);
        bool is_heeded = false;
        for (int k = 0; k < GT_COUNT(heeded[i].parents) && heeded[i].parents[k]; k++)
            is_heeded |= strcmp(heeded[i].parents[k], parent_type) == 0;
        if (member && !is_heeded)
            TRY_FOR_ITEM(member,
                         GT_BAD_DATA(error, "it has no effect on a child of a %s", parent_type));
    }
    return GAIT_OK;
}

/* Binding any of these sets the target too, which would be the world's origin. */
static gait_status check_target_is_given(const gt_builder *builder, const gt_item *object,
                                         gait_error *error) {
    static const char *const others[] = {"weight", "fade", "facing", "active"};
    if (gt_item_get(builder->description, object, "target")) return GAIT_OK;
    for (int i = 0; i < GT_COUNT(others); i++)
        if (gt_item_get(builder->description, object, others[i]))
            TRY_FOR_ITEM(object, GT_BAD_DATA(error, "\"%s\" needs a \"target\"", others[i]));
    return GAIT_OK;
}

/* What is left to do for a node once it is added. */
typedef struct added_node {
    const gt_item *children, *transitions;
    const char *type;
    int id;
} added_node;

static gait_status add_described_node(gt_builder *builder, const gt_item *object, node_site site,
                                      added_node *added, gait_error *error) {
    const gt_description *description = builder->description;
    const gt_node_type *type;
    GT_TRY(gt_item_expect(description, object, GT_ITEM_OBJECT, error));
    GT_TRY(find_node_type(builder, object, site.place, &type, error));
    bool is_child = site.parent != GAIT_NONE;
    gt_key_tables tables = {{gt_node_keys, type->keys, is_child ? gt_child_keys : NULL},
                            {type->inputs, is_child ? gt_child_inputs : NULL}};
    gt_node_settings *settings = GT_ARENA_NEW(&builder->scratch, gt_node_settings, 1);
    if (!settings) return GT_NO_MEMORY(error);
    gt_node_settings_init(settings);
    if (site.must_end) settings->play.wrap = GAIT_WRAP_ONCE;
    GT_TRY(gt_keys_read(builder, object, &tables, settings, error));
    GT_TRY(read_node_lists(builder, settings, error));
    if (is_child) GT_TRY(check_child_keys(builder, object, site.parent_type, error));
    if (site.place == GT_IN_ADJUSTERS) GT_TRY(check_target_is_given(builder, object, error));
    settings->attach.placed =
        gt_item_get(description, object, "x") || gt_item_get(description, object, "y");
    *added = (added_node){settings->children, settings->transitions, type->name, GAIT_NONE};
    TRY_FOR_ITEM(object, type->add(builder, settings, &added->id, error));
    TRY_FOR_ITEM(object, name_file_node(builder, added->id, settings, error));
    if (is_child)
        TRY_FOR_ITEM(object, gait_graph_attach(builder->graph, site.parent, added->id,
                                               &settings->attach, error));
    return bind_node_inputs(builder, object, &tables, added->id, error);
}

/* A shot must end, and so must a state that is left at its end, and whatever those blend. */
static bool child_must_end(const gt_builder *builder, const added_node *parent,
                           const gt_item *child, bool parent_must_end) {
    if (strcmp(parent->type, "machine") == 0)
        return gt_state_is_left_at_end(builder->description, child, parent->transitions);
    if (strcmp(parent->type, "oneShot") == 0 && child != parent->children + 1) return true;
    return parent_must_end && !gt_item_get(builder->description, child, "join");
}

static gait_status build_node(gt_builder *builder, const gt_item *object, node_site site,
                              gait_error *error) {
    added_node added;
    GT_TRY(add_described_node(builder, object, site, &added, error));
    GT_EACH_ITEM(child, added.children) {
        node_site below = {site.place, added.id, added.type,
                           child_must_end(builder, &added, child, site.must_end)};
        GT_TRY(build_node(builder, child, below, error));
    }
    GT_EACH_ITEM(item, added.transitions) {
        GT_TRY(gt_build_transition(builder, item, builder->graph->nodes[added.id], error));
    }
    return GAIT_OK;
}

static gait_status build_top_node(gt_builder *builder, const gt_item *object, gt_node_place place,
                                  gait_error *error) {
    return build_node(builder, object, (node_site){.place = place, .parent = GAIT_NONE}, error);
}

/* The version is read first, so that a later version is not blamed for its new keys. */
static gait_status read_file_settings(gt_builder *builder, gt_file_settings *file,
                                      gait_error *error) {
    const gt_description *description = builder->description;
    GT_TRY(gt_item_expect(description, description->items, GT_ITEM_OBJECT, error));
    const gt_item *version = gt_item_get(description, description->items, "version");
    GT_TRY(gt_item_expect(description, version, GT_ITEM_NUMBER, error));
    if (version && version->number != GT_GRAPH_FILE_VERSION)
        TRY_FOR_ITEM(version, GT_FAIL(error, GAIT_ERROR_UNSUPPORTED,
                                      "the graph is of version %g; this gait reads version %d",
                                      version->number, GT_GRAPH_FILE_VERSION));
    gait_graph_options_init(&file->graph, sizeof file->graph);
    file->graph.inertialize = 1; /* So that a live character can move to it. */
    return gt_keys_read(builder, description->items, &(gt_key_tables){.keys = {gt_file_keys}}, file,
                        error);
}

static gait_status build_described_graph(gt_builder *builder, gait_error *error) {
    gt_file_settings file = {0};
    GT_TRY(read_file_settings(builder, &file, error));
    GT_TRY(gait_graph_create(&file.graph, &builder->scratch.allocator, &builder->graph, error));
    builder->named_by_clip = GT_ARENA_NEW(&builder->scratch, bool, GT_MAX_GRAPH_NODES);
    if (!builder->named_by_clip) return GT_NO_MEMORY(error);
    GT_EACH_ITEM(item, file.parameters) GT_TRY(build_parameter(builder, item, error));
    GT_TRY(build_masks(builder, file.masks, error));
    GT_EACH_ITEM(item, file.groups) {
        GT_TRY(build_top_node(builder, item, GT_IN_SYNC_GROUPS, error));
    }
    int root = builder->graph->node_count;
    GT_TRY(build_top_node(builder, file.root, GT_IN_TREE, error));
    GT_EACH_ITEM(item, file.adjusters) {
        GT_TRY(build_top_node(builder, item, GT_IN_ADJUSTERS, error));
    }
    TRY_FOR_ITEM(file.root, gait_graph_finish(builder->graph, root, error));
    return GAIT_OK;
}

gait_status gt_graph_build(const gait_pack *pack, const gt_description *description,
                           const gait_allocator *allocator, gait_graph **graph, gait_error *error) {
    gt_builder builder = {
        .pack = pack, .description = description, .scratch = gt_arena_make(allocator)};
    gait_status status = build_described_graph(&builder, error);
    gait_rig_destroy(builder.rig);
    gt_arena_free(&builder.scratch);
    if (status != GAIT_OK) gait_graph_destroy(builder.graph);
    *graph = status == GAIT_OK ? builder.graph : NULL;
    return status;
}
