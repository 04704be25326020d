/* Reads takes: from AnimationStack objects or, before version 7, from the Takes section. */
#include "io/fbx/animation/takes.h"

void gt_fbx_enter_take(const gt_fbx_take *take) {
    for (gt_fbx_animated *each = take->animated; each; each = each->next_of_take) {
        each->next_of_object = each->object->animated;
        each->object->animated = each;
    }
}

void gt_fbx_leave_take(const gt_fbx_take *take) {
    for (const gt_fbx_animated *each = take->animated; each; each = each->next_of_take)
        each->object->animated = NULL;
}

gt_fbx_animated *gt_fbx_animation_of(const gt_fbx_graph *graph, const gt_fbx_object *object,
                                     const char *property) {
    gt_fbx_animated *each = object->animated;
    for (; each && !gt_fbx_equal(each->name, property); graph->file->work++)
        each = each->next_of_object;
    return each;
}

/* Puts a copy of a driver on top of those that a property has in the take being read. */
static gait_status add_driver(const gt_fbx_graph *graph, gt_fbx_take *take, gt_fbx_object *object,
                              const char *property, const gt_fbx_driver *driver) {
    gt_fbx_animated *animated = gt_fbx_animation_of(graph, object, property);
    gt_fbx_driver *copy;
    GT_FBX_NEW(graph->file, copy, 1);
    *copy = *driver;
    if (animated) {
        animated->top->above = copy;
        animated->top = copy;
    } else {
        GT_FBX_NEW(graph->file, animated, 1);
        *animated =
            (gt_fbx_animated){object, property, copy, copy, object->animated, take->animated};
        object->animated = animated;
        take->animated = animated;
    }
    for (int i = 0; i < 3; i++) {
        const gt_fbx_curve *curve = driver->curves[i];
        if (!curve) continue;
        take->first_key = gt_min(take->first_key, curve->keys[0].time);
        take->last_key = gt_max(take->last_key, curve->keys[curve->count - 1].time);
    }
    return gt_fbx_spend(graph->file, 1, take->record);
}

/* Components are named X, Y and Z, with or without "d|". Any other name is a single number's. */
static int component_of(const char *name) {
    if (strncmp(name, "d|", 2) == 0) name += 2;
    return gt_fbx_equal(name, "Y") ? 1 : gt_fbx_equal(name, "Z") ? 2 : 0;
}

static gait_status read_curve_node(const gt_fbx_graph *graph, const gt_fbx_object *node,
                                   gt_fbx_driver *driver) {
    enum { VALUE_INDEX = 4 };
    GT_FBX_EACH (property, node->properties, "P") {
        double *constant = &driver->constants[component_of(gt_fbx_text(property, 0))];
        *constant = gt_fbx_number(property, VALUE_INDEX, *constant);
        graph->file->work++;
    }
    GT_FBX_EACH_LINK (link, graph, node->sources, "AnimationCurve") {
        gt_fbx_object *source = link->object;
        if (!source->curve) GT_TRY(gt_fbx_read_curve(graph, source->record, &source->curve));
        driver->curves[component_of(link->property)] = source->curve;
        GT_TRY(gt_fbx_spend(graph->file, 1, source->record));
    }
    return GAIT_OK;
}

/* The bottom layer has nothing to blend with, so it replaces the rest values. */
static gait_status read_layer(const gt_fbx_graph *graph, gt_fbx_take *take,
                              const gt_fbx_object *object, bool is_bottom) {
    gt_fbx_layer *layer;
    GT_FBX_NEW(graph->file, layer, 1);
    int mode = gt_fbx_index(gt_fbx_scalar(graph, object, "BlendMode", 0), GT_FBX_MIX + 1);
    layer->blend = is_bottom || mode == GAIT_NONE ? GT_FBX_REPLACE : (gt_fbx_blend)mode;
    layer->weight = gt_fbx_scalar(graph, object, "Weight", 100);
    layer->composes_rotation = gt_fbx_scalar(graph, object, "RotationAccumulationMode", 0) == 0;
    layer->composes_scale = gt_fbx_scalar(graph, object, "ScaleAccumulationMode", 0) == 0;
    GT_FBX_EACH_LINK (node, graph, object->sources, "AnimationCurveNode") {
        gt_fbx_driver driver = {.layer = layer, .constants = {NAN, NAN, NAN}};
        GT_TRY(read_curve_node(graph, node->object, &driver));
        for (const gt_fbx_link *to = node->object->destinations; to; to = to->next) {
            GT_TRY(gt_fbx_spend(graph->file, 1, node->object->record));
            if (to->object == object && gt_fbx_equal(to->property, "Weight"))
                layer->weight_curve = driver.curves[0];
            else if (*to->property)
                GT_TRY(add_driver(graph, take, to->object, to->property, &driver));
        }
    }
    return GAIT_OK;
}

/* Solo silences the other layers, except the bottom one, which the soloed layers build on. */
static gait_status read_stack(const gt_fbx_graph *graph, const gt_fbx_object *stack,
                              gt_fbx_take *take) {
    bool has_solo = false;
    GT_FBX_EACH_LINK (link, graph, stack->sources, "AnimationLayer") {
        has_solo |= gt_fbx_scalar(graph, link->object, "Solo", 0) != 0;
        GT_TRY(gt_fbx_spend(graph->file, 1, stack->record));
    }
    bool is_bottom = true;
    GT_FBX_EACH_LINK (link, graph, stack->sources, "AnimationLayer") {
        if (gt_fbx_scalar(graph, link->object, "Mute", 0) == 0 &&
            (is_bottom || !has_solo || gt_fbx_scalar(graph, link->object, "Solo", 0) != 0))
            GT_TRY(read_layer(graph, take, link->object, is_bottom));
        is_bottom = false;
    }
    return GAIT_OK;
}

/* Takes a range in ticks, unless the take has one already. */
static void offer_range(const gt_fbx_graph *graph, gt_fbx_take *take, double start, double stop) {
    if (take->stop > take->start) return;
    take->start = start / graph->ticks_per_second;
    take->stop = stop / graph->ticks_per_second;
}

static void offer_listed_range(const gt_fbx_graph *graph, gt_fbx_take *take,
                               const gt_fbx_record *listed) {
    static const char *const names[] = {"LocalTime", "ReferenceTime"};
    for (int i = 0; i < GT_COUNT(names); i++) {
        const gt_fbx_record *range = gt_fbx_child(listed, names[i]);
        offer_range(graph, take, gt_fbx_number(range, 0, 0), gt_fbx_number(range, 1, 0));
    }
}

static void read_stack_range(const gt_fbx_graph *graph, const gt_fbx_object *stack,
                             const gt_fbx_record *section, gt_fbx_take *take) {
    offer_range(graph, take, gt_fbx_scalar(graph, stack, "LocalStart", 0),
                gt_fbx_scalar(graph, stack, "LocalStop", 0));
    offer_range(graph, take, gt_fbx_scalar(graph, stack, "ReferenceStart", 0),
                gt_fbx_scalar(graph, stack, "ReferenceStop", 0));
    if (take->stop > take->start) return;
    GT_FBX_EACH (listed, section, "Take") {
        graph->file->work++;
        if (gt_fbx_equal(gt_fbx_text(listed, 0), take->name))
            offer_listed_range(graph, take, listed);
    }
}

static gait_status read_component(const gt_fbx_graph *graph, const gt_fbx_record *channel,
                                  int component, gt_fbx_driver *driver) {
    driver->constants[component] = gt_fbx_number(gt_fbx_child(channel, "Default"), 0, NAN);
    return gt_fbx_read_curve(graph, channel, &driver->curves[component]);
}

/* A channel holds a property's keys, or a channel for each of its components. */
static gait_status read_channel(const gt_fbx_graph *graph, gt_fbx_take *take, gt_fbx_object *object,
                                const gt_fbx_record *channel) {
    static const gt_fbx_layer only_layer = {.blend = GT_FBX_REPLACE};
    const char *name = gt_fbx_text(channel, 0);
    if (gt_fbx_equal(name, "Transform")) {
        GT_FBX_EACH (part, channel, "Channel")
            GT_TRY(read_channel(graph, take, object, part));
        return GAIT_OK;
    }
    if (gt_fbx_equal(name, "T")) name = "Lcl Translation";
    if (gt_fbx_equal(name, "R")) name = "Lcl Rotation";
    if (gt_fbx_equal(name, "S")) name = "Lcl Scaling";
    gt_fbx_driver driver = {.layer = &only_layer, .constants = {NAN, NAN, NAN}};
    GT_TRY(read_component(graph, channel, 0, &driver));
    GT_FBX_EACH (part, channel, "Channel")
        GT_TRY(read_component(graph, part, component_of(gt_fbx_text(part, 0)), &driver));
    return add_driver(graph, take, object, name, &driver);
}

static gait_status read_listed_take(const gt_fbx_graph *graph, gt_fbx_take *take) {
    offer_listed_range(graph, take, take->record);
    GT_FBX_EACH (model, take->record, "Model") {
        gt_fbx_object *object = gt_fbx_object_named(graph, model, 0);
        GT_TRY(gt_fbx_spend(graph->file, 1, model));
        if (!object) continue;
        GT_FBX_EACH (channel, model, "Channel")
            GT_TRY(read_channel(graph, take, object, channel));
    }
    return GAIT_OK;
}

static gt_fbx_take empty_take(const gt_fbx_record *record, const char *name) {
    return (gt_fbx_take){
        .record = record, .name = name, .first_key = INFINITY, .last_key = -INFINITY};
}

/* Appends a take to the list, if it has keys. One that states no range spans its keys. */
static gait_status finish_take(gt_fbx_file *file, gt_fbx_take take, gt_fbx_take ***end) {
    gt_fbx_leave_take(&take);
    if (take.first_key > take.last_key) return gt_fbx_spend(file, 1, take.record);
    if (take.stop <= take.start) {
        take.start = take.first_key;
        take.stop = take.last_key;
    }
    GT_FBX_NEW(file, **end, 1);
    ***end = take;
    *end = &(**end)->next;
    return GAIT_OK;
}

gait_status gt_fbx_read_takes(const gt_fbx_graph *graph, gt_fbx_take **takes) {
    const gt_fbx_record *section = gt_fbx_child(&graph->file->root, "Takes");
    gt_fbx_take **end = takes;
    *takes = NULL;
    for (int i = 0; i < graph->count; i++) {
        const gt_fbx_object *stack = &graph->objects[i];
        if (!gt_fbx_is(stack, "AnimationStack")) continue;
        gt_fbx_take take = empty_take(stack->record, stack->name);
        read_stack_range(graph, stack, section, &take);
        GT_TRY(read_stack(graph, stack, &take));
        GT_TRY(finish_take(graph->file, take, &end));
    }
    if (graph->file->version >= GT_FBX_VERSION_7) return GAIT_OK;
    GT_FBX_EACH (listed, section, "Take") {
        gt_fbx_take take = empty_take(listed, gt_fbx_text(listed, 0));
        GT_TRY(read_listed_take(graph, &take));
        GT_TRY(finish_take(graph->file, take, &end));
    }
    return GAIT_OK;
}
