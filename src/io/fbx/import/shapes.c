/* Reads blend shapes, and turns their channels' values into glTF's morph weights. */
#include "io/fbx/import/importer.h"

static gait_status read_shape(gt_fbx_file *file, const gt_fbx_record *record, gt_fbx_shape *shape) {
    GT_TRY(gt_fbx_read_array(file, gt_fbx_child(record, "Indexes"), &shape->points));
    GT_TRY(gt_fbx_read_array(file, gt_fbx_child(record, "Vertices"), &shape->offsets));
    if (shape->offsets.count / 3 == shape->points.count) return GAIT_OK;
    return GT_FBX_BAD(file, record->offset, "the shape \"%s\" has %d points and %d offsets",
                      shape->name, shape->points.count, shape->offsets.count / 3);
}

/* Blender fills FullWeights with a percentage for each point, from a shape key's vertex group. */
static void apply_point_percents(gt_fbx_shape *shape, gt_fbx_array percents) {
    for (int i = 0; percents.count == shape->points.count && i < 3 * percents.count; i++)
        shape->offsets.items[i] *= percents.items[i / 3] / 100;
}

/* Maya names channels and in-betweens "deformer.shape". */
static const char *short_name(const gt_fbx_graph *graph, const gt_fbx_object *object) {
    const char *dot = graph->is_from_blender ? NULL : strchr(object->name, '.');
    return dot ? dot + 1 : object->name;
}

static gait_status read_channel(const gt_fbx_graph *graph, const gt_fbx_object *object,
                                gt_fbx_channel *channel) {
    gt_fbx_file *file = graph->file;
    double percent = gt_fbx_number(gt_fbx_child(object->record, "DeformPercent"), 0, 0);
    channel->owner = object;
    channel->property = "DeformPercent";
    channel->percent.rest.x = gt_fbx_scalar(graph, object, channel->property, percent);
    gt_fbx_array percents;
    GT_TRY(gt_fbx_read_array(file, gt_fbx_child(object->record, "FullWeights"), &percents));
    int count = 0;
    GT_FBX_EACH_LINK (link, graph, object->sources, "Shape")
        count++;
    GT_FBX_NEW(file, channel->shapes, count);
    GT_FBX_EACH_LINK (link, graph, object->sources, "Shape") {
        int index = channel->shape_count++;
        gt_fbx_shape shape = {.name = short_name(graph, object), .percent = 100};
        if (count > 1 || !*shape.name) shape.name = short_name(graph, link->object);
        GT_TRY(read_shape(file, link->object->record, &shape));
        if (graph->is_from_blender)
            apply_point_percents(&shape, percents);
        else if (index < percents.count)
            shape.percent = percents.items[index];
        GT_TRY(gt_fbx_spend(file, (uint64_t)index + 1, object->record));
        for (; index > 0 && channel->shapes[index - 1].percent > shape.percent; index--)
            channel->shapes[index] = channel->shapes[index - 1];
        channel->shapes[index] = shape;
    }
    return gt_fbx_spend(file, 1, object->record);
}

/* In older files a shape lies inside its mesh, and its slider is a property of the same name. */
static gait_status read_inner_channel(const gt_fbx_graph *graph, const gt_fbx_geometry *geometry,
                                      const gt_fbx_record *record, gt_fbx_channel *channel) {
    GT_FBX_NEW(graph->file, channel->shapes, 1);
    channel->shape_count = 1;
    channel->owner = geometry->object;
    channel->property = gt_fbx_text(record, 0);
    channel->percent.rest.x = gt_fbx_scalar(graph, channel->owner, channel->property, 0);
    channel->shapes->name = channel->property;
    channel->shapes->percent = 100;
    GT_TRY(gt_fbx_spend(graph->file, 1, record));
    return read_shape(graph->file, record, channel->shapes);
}

gait_status gt_fbx_read_shapes(gt_fbx_importer *importer, gt_fbx_geometry *geometry) {
    const gt_fbx_graph *graph = &importer->graph;
    gt_fbx_channel **end = &geometry->channels;
    GT_FBX_EACH (record, geometry->object->record, "Shape") {
        GT_FBX_NEW(graph->file, *end, 1);
        GT_TRY(read_inner_channel(graph, geometry, record, *end));
        end = &(*end)->next;
    }
    GT_FBX_EACH_LINK (deformer, graph, geometry->object->sources, "BlendShape") {
        GT_TRY(gt_fbx_spend(graph->file, 1, deformer->object->record));
        GT_FBX_EACH_LINK (link, graph, deformer->object->sources, "BlendShapeChannel") {
            GT_FBX_NEW(graph->file, *end, 1);
            GT_TRY(read_channel(graph, link->object, *end));
            end = &(*end)->next;
        }
    }
    for (const gt_fbx_channel *channel = geometry->channels; channel; channel = channel->next)
        geometry->shape_count += channel->shape_count;
    return GAIT_OK;
}

void gt_fbx_bind_channels(const gt_fbx_graph *graph, gt_fbx_geometry *geometry) {
    for (gt_fbx_channel *channel = geometry->channels; channel; channel = channel->next) {
        channel->percent.animated = gt_fbx_animation_of(graph, channel->owner, channel->property);
        graph->file->work++;
    }
}

/* Walks from the undeformed mesh, at zero, towards the value, and blends the two shapes around it.
 * Past the last shape, the last two are extrapolated. */
static void weigh_shapes(const gt_fbx_channel *channel, double percent, double *weights) {
    const gt_fbx_shape *shapes = channel->shapes;
    int count = channel->shape_count;
    int negatives = 0;
    for (int i = 0; i < count; i++) {
        weights[i] = 0;
        negatives += shapes[i].percent < 0;
    }
    if (count == 0) return;
    int step = negatives == count || (percent < 0 && negatives > 0) ? -1 : 1;
    int from = GAIT_NONE;
    int to = step > 0 ? negatives : negatives - 1;
    while (to + step >= 0 && to + step < count && step * shapes[to].percent < step * percent) {
        from = to;
        to += step;
    }
    double start = from == GAIT_NONE ? 0 : shapes[from].percent;
    if (shapes[to].percent == start) return;
    weights[to] = (percent - start) / (shapes[to].percent - start);
    if (from != GAIT_NONE) weights[from] = 1 - weights[to];
}

void gt_fbx_shape_weights_at(const void *geometry, double time, double *weights) {
    for (const gt_fbx_channel *channel = ((const gt_fbx_geometry *)geometry)->channels; channel;
         channel = channel->next) {
        weigh_shapes(channel, gt_fbx_property_at(&channel->percent, time).x, weights);
        weights += channel->shape_count;
    }
}
