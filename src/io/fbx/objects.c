/* Builds the graph of objects from the Objects, Definitions and Connections sections. */
#include "io/fbx/objects.h"

#include "core/names.h"

/* Before version 7, an object has no id, so the hash of its full name serves as one. */
static uint64_t id_of(const gt_fbx_record *record, int index) {
    if (index >= record->value_count) return 0;
    if (record->values[index].kind == GT_FBX_INTEGER)
        return (uint64_t)record->values[index].integer;
    const char *name = gt_fbx_text(record, index);
    return gt_name_hash(name, strlen(name));
}

/* The slot that holds an id, or the empty one where it belongs (Fibonacci hashing). */
static int *find_slot(const gt_fbx_graph *graph, uint64_t id) {
    size_t slot = (size_t)((id ^ id >> 32) * 0x9E3779B97F4A7C15U >> 32) % graph->table_size;
    for (; graph->table[slot] && graph->objects[graph->table[slot] - 1].id != id;
         graph->file->work++)
        slot = (slot + 1) % graph->table_size;
    return &graph->table[slot];
}

gt_fbx_object *gt_fbx_object_named(const gt_fbx_graph *graph, const gt_fbx_record *record,
                                   int index) {
    int slot = *find_slot(graph, id_of(record, index));
    return slot ? &graph->objects[slot - 1] : NULL;
}

static const gt_fbx_record *properties_of(const gt_fbx_record *record) {
    const gt_fbx_record *properties = gt_fbx_child(record, "Properties70");
    return properties ? properties : gt_fbx_child(record, "Properties60");
}

static void read_object(const gt_fbx_record *record, gt_fbx_object *object) {
    int name_at = record->value_count > 0 && record->values->kind == GT_FBX_INTEGER;
    const char *name = gt_fbx_text(record, name_at);
    const char *separator = strstr(name, "::");
    *object = (gt_fbx_object){.record = record,
                              .id = id_of(record, 0),
                              .name = separator ? separator + 2 : name,
                              .type = record->name,
                              .subtype = gt_fbx_text(record, name_at + 1),
                              .properties = properties_of(record)};
}

static gait_status read_objects(gt_fbx_graph *graph, const gt_fbx_record *section) {
    gt_fbx_file *file = graph->file;
    size_t count = 0;
    for (const gt_fbx_record *record = section->children; record; record = record->next)
        count++;
    graph->table_size = 2 * count + 1;
    GT_FBX_NEW(file, graph->objects, count);
    GT_FBX_NEW(file, graph->table, graph->table_size);
    for (const gt_fbx_record *record = section->children; record; record = record->next) {
        gt_fbx_object *object = &graph->objects[graph->count++];
        read_object(record, object);
        int *slot = find_slot(graph, object->id);
        if (!*slot && object->id != 0) *slot = graph->count;
        GT_TRY(gt_fbx_spend(file, 1, record));
    }
    GT_FBX_EACH (type, gt_fbx_child(&file->root, "Definitions"), "ObjectType") {
        const gt_fbx_record *defaults = properties_of(gt_fbx_child(type, "PropertyTemplate"));
        for (int i = 0; defaults && i < graph->count; i++)
            if (gt_fbx_equal(graph->objects[i].type, gt_fbx_text(type, 0)))
                graph->objects[i].defaults = defaults;
        GT_TRY(gt_fbx_spend(file, (uint64_t)graph->count, type));
    }
    return GAIT_OK;
}

static gt_fbx_link *reversed(gt_fbx_link *link) {
    gt_fbx_link *first = NULL;
    while (link) {
        gt_fbx_link *next = link->next;
        link->next = first;
        first = link;
        link = next;
    }
    return first;
}

/* A connection's first value says whether each end is an object (O) or a property (P). */
static gait_status read_connection(gt_fbx_graph *graph, const gt_fbx_record *record) {
    const char *ends = gt_fbx_text(record, 0);
    if (!gt_fbx_equal(ends, "OO") && !gt_fbx_equal(ends, "OP")) return GAIT_OK;
    gt_fbx_object *source = gt_fbx_object_named(graph, record, 1);
    gt_fbx_object *destination = gt_fbx_object_named(graph, record, 2);
    if (source && !destination) source->is_in_root = true;
    if (!source || !destination) return GAIT_OK;
    gt_fbx_link *links;
    GT_FBX_NEW(graph->file, links, 2);
    links[0] = (gt_fbx_link){source, gt_fbx_text(record, 3), destination->sources};
    links[1] = (gt_fbx_link){destination, gt_fbx_text(record, 3), source->destinations};
    destination->sources = &links[0];
    source->destinations = &links[1];
    return GAIT_OK;
}

static void read_time_units(gt_fbx_graph *graph, const gt_fbx_record *header) {
    enum { TIME_CODE_HEADER = 1004, OLD_TIME_CODE = 127, FILM_MODE = 11, FASTEST_RATE = 1000 };
    const double ntsc = 1000.0 / 1001;
    /* By TimeMode. Zero stands for the custom rate. */
    const double rates[] = {30, 120, 100,  60,        50, 48, 30, 30,        30 * ntsc, 30 * ntsc,
                            25, 24,  1000, 24 * ntsc, 0,  96, 72, 60 * ntsc, 120 * ntsc};
    const gt_fbx_record *code = gt_fbx_child(gt_fbx_child(header, "OtherFlags"), "TCDefinition");
    bool has_new_ticks =
        gt_fbx_number(gt_fbx_child(header, "FBXHeaderVersion"), 0, 0) >= TIME_CODE_HEADER &&
        gt_fbx_number(code, 0, OLD_TIME_CODE) != OLD_TIME_CODE;
    graph->ticks_per_second = has_new_ticks ? 141120000.0 : 46186158000.0;

    int mode =
        gt_fbx_index(gt_fbx_scalar(graph, &graph->settings, "TimeMode", -1), GT_COUNT(rates));
    double rate = mode == GAIT_NONE ? 0 : rates[mode];
    if (rate == 0) rate = gt_fbx_scalar(graph, &graph->settings, "CustomFrameRate", 0);
    graph->frame_rate = rate >= 1 && rate <= FASTEST_RATE ? rate : rates[FILM_MODE];
}

gait_status gt_fbx_read_graph(gt_fbx_file *file, gt_fbx_graph *graph) {
    *graph = (gt_fbx_graph){.file = file};
    const gt_fbx_record *objects = gt_fbx_child(&file->root, "Objects");
    const gt_fbx_record *connections = gt_fbx_child(&file->root, "Connections");
    if (!objects) return GT_FBX_BAD(file, file->size, "the file has no Objects section");
    GT_TRY(read_objects(graph, objects));
    for (const gt_fbx_record *record = connections ? connections->children : NULL; record;
         record = record->next) {
        GT_TRY(read_connection(graph, record));
        GT_TRY(gt_fbx_spend(file, 1, record));
    }
    for (int i = 0; i < graph->count; i++) {
        graph->objects[i].sources = reversed(graph->objects[i].sources);
        graph->objects[i].destinations = reversed(graph->objects[i].destinations);
    }
    const gt_fbx_record *settings = gt_fbx_child(&file->root, "GlobalSettings");
    if (!settings) settings = gt_fbx_child(objects, "GlobalSettings");
    if (settings) read_object(settings, &graph->settings);
    const gt_fbx_record *header = gt_fbx_child(&file->root, "FBXHeaderExtension");
    read_time_units(graph, header);
    graph->is_from_blender =
        gt_starts_ignoring_case(gt_fbx_text(gt_fbx_child(header, "Creator"), 0), "Blender");
    return GAIT_OK;
}

const gt_fbx_link *gt_fbx_find_link(const gt_fbx_graph *graph, const gt_fbx_link *link,
                                    const char *kind) {
    for (; link && !gt_fbx_is(link->object, kind); graph->file->work++)
        link = link->next;
    return link;
}

gt_fbx_object *gt_fbx_source(const gt_fbx_graph *graph, const gt_fbx_object *object,
                             const char *kind) {
    const gt_fbx_link *link = gt_fbx_find_link(graph, object->sources, kind);
    return link ? link->object : NULL;
}

/* If a name is repeated, the last one counts. */
static const gt_fbx_record *find_in(const gt_fbx_graph *graph, const gt_fbx_record *list,
                                    const char *name) {
    const gt_fbx_record *found = NULL;
    for (const gt_fbx_record *record = list ? list->children : NULL; record;
         record = record->next) {
        graph->file->work++;
        if (record->value_count > 0 && record->values->kind == GT_FBX_TEXT &&
            gt_fbx_equal(record->values->text, name))
            found = record;
    }
    return found;
}

static const gt_fbx_record *find_property(const gt_fbx_graph *graph, const gt_fbx_object *object,
                                          const char *name) {
    const gt_fbx_record *own = find_in(graph, object->properties, name);
    return own ? own : find_in(graph, object->defaults, name);
}

/* The value follows the name, the type and the flags. Version 7's "P" records add a label. */
static int value_index(const gt_fbx_record *property) {
    return property && gt_fbx_equal(property->name, "P") ? 4 : 3;
}

double gt_fbx_scalar(const gt_fbx_graph *graph, const gt_fbx_object *object, const char *name,
                     double otherwise) {
    const gt_fbx_record *property = find_property(graph, object, name);
    return gt_fbx_number(property, value_index(property), otherwise);
}

gt_vec gt_fbx_vector(const gt_fbx_graph *graph, const gt_fbx_object *object, const char *name,
                     gt_vec otherwise) {
    const gt_fbx_record *property = find_property(graph, object, name);
    int first = value_index(property);
    return (gt_vec){gt_fbx_number(property, first, otherwise.x),
                    gt_fbx_number(property, first + 1, otherwise.y),
                    gt_fbx_number(property, first + 2, otherwise.z)};
}

const char *gt_fbx_string(const gt_fbx_graph *graph, const gt_fbx_object *object,
                          const char *name) {
    const gt_fbx_record *property = find_property(graph, object, name);
    return gt_fbx_text(property, value_index(property));
}

int gt_fbx_user_property_width(const gt_fbx_graph *graph, const gt_fbx_object *object,
                               const char *name) {
    const gt_fbx_record *property = find_property(graph, object, name);
    if (!strchr(gt_fbx_text(property, value_index(property) - 1), 'U')) return 0;
    const char *type = gt_fbx_text(property, 1);
    return gt_starts_ignoring_case(type, "Vector") || gt_starts_ignoring_case(type, "Color") ? 3
                                                                                             : 1;
}
