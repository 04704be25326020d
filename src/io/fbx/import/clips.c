/* Bakes each take, and writes it as a glTF animation. */
#include "io/fbx/import/importer.h"

#include "core/limits.h"
#include "io/fbx/import/properties.h"

/* What a take can animate for one FBX node. The first four are the parts of its transform. */
enum { TRANSLATION, ROTATION, SCALE, HELPER_SCALE, WEIGHTS, TARGETS, TRANSFORM_WIDTH = 13 };

static const gt_fbx_part TRANSFORM_PARTS[] = {
    {GT_FBX_POSITION, 0, 3}, {GT_FBX_ROTATION, 3, 4}, {GT_FBX_SCALE, 7, 3}, {GT_FBX_SCALE, 10, 3}};

typedef struct baked_track {
    int node, target;
    gt_fbx_keys keys;
    struct baked_track *next;
} baked_track;

typedef struct baked_take {
    const gt_fbx_take *take;
    baked_track *first, *last;
    gt_fbx_user_curve *curves;
    double duration; /* The seconds until nothing moves any more. */
    bool leaves_rest;
    struct baked_take *next;
} baked_take;

typedef struct clip_writer {
    gt_fbx_importer *importer;
    gt_fbx_baker baker;
    double **rests;               /* By node: its transform's numbers, and then its weights. */
    bool (*leaves_rest)[TARGETS]; /* By node: whether any take changes each target. */
    gt_name_table changed_curves; /* The user properties that any take changes. */
} clip_writer;

typedef struct node_context {
    const gt_fbx_space *space;
    const gt_fbx_node *node;
} node_context;

static void evaluate_transform(const void *context, double time, double *value) {
    const node_context *of = context;
    gt_fbx_local local = gt_fbx_local_at(of->space, of->node, time);
    memcpy(value + TRANSFORM_PARTS[TRANSLATION].offset, &local.node.translation, sizeof(gt_vec));
    memcpy(value + TRANSFORM_PARTS[ROTATION].offset, &local.node.rotation, sizeof(gt_quat));
    memcpy(value + TRANSFORM_PARTS[SCALE].offset, &local.node.scale, sizeof(gt_vec));
    memcpy(value + TRANSFORM_PARTS[HELPER_SCALE].offset, &local.helper_scale, sizeof(gt_vec));
}

static gait_status read_rests(clip_writer *w) {
    const gt_fbx_importer *importer = w->importer;
    GT_FBX_NEW(importer->file, w->rests, importer->node_count);
    GT_FBX_NEW(importer->file, w->leaves_rest, importer->node_count);
    for (int i = 0; i < importer->node_count; i++) {
        const gt_fbx_node *node = &importer->nodes[i];
        int shape_count = node->geometry ? node->geometry->shape_count : 0;
        GT_FBX_NEW(importer->file, w->rests[i], TRANSFORM_WIDTH + shape_count);
        evaluate_transform(&(node_context){&importer->space, node}, 0, w->rests[i]);
        if (shape_count > 0)
            gt_fbx_shape_weights_at(node->geometry, 0, w->rests[i] + TRANSFORM_WIDTH);
    }
    return GAIT_OK;
}

static bool is_at_rest(const gt_fbx_keys *keys, const double *rest) {
    const double rounding = 1e-6; /* A fraction of the value's size. */
    double size = 0;
    double error = 0;
    for (int i = 0; i < keys->width; i++) {
        size = gt_max(size, fabs(rest[i]));
        error = gt_max(error, fabs(keys->values[i] - rest[i]));
    }
    return keys->count == 1 && error <= rounding * size;
}

/* Makes a track of one part of the baker's samples. */
static gait_status add_track(clip_writer *w, baked_take *baked, int node, int target,
                             const gt_fbx_part *part) {
    baked_track *track;
    GT_FBX_NEW(w->importer->file, track, 1);
    track->node = node;
    track->target = target;
    GT_TRY(gt_fbx_bake_reduce(&w->baker, part, &track->keys));
    *(baked->last ? &baked->last->next : &baked->first) = track;
    baked->last = track;
    baked->duration = gt_max(baked->duration, track->keys.end);
    int offset = target == WEIGHTS ? TRANSFORM_WIDTH : part->offset;
    if (!is_at_rest(&track->keys, w->rests[node] + offset)) {
        w->leaves_rest[node][target] = true;
        baked->leaves_rest = true;
    }
    return gt_fbx_spend(w->importer->file, GT_FBX_ACCESSOR_COST, baked->take->record);
}

static gait_status bake_transform(clip_writer *w, baked_take *baked, int index,
                                  bool even_if_still) {
    const gt_fbx_node *node = &w->importer->nodes[index];
    w->baker.extra_cost = 0;
    GT_TRY(gt_fbx_depend_on_transform(&w->baker, node));
    GT_TRY(gt_fbx_spend(w->importer->file, 1 + (uint64_t)w->baker.extra_cost, baked->take->record));
    if (w->baker.driver_count == 0 && !even_if_still) return GAIT_OK;
    node_context context = {&w->importer->space, node};
    int count = node->helper == GAIT_NONE ? HELPER_SCALE : HELPER_SCALE + 1;
    gt_fbx_function function = {evaluate_transform, &context, TRANSFORM_PARTS, count,
                                TRANSFORM_WIDTH};
    GT_TRY(gt_fbx_bake_sample(&w->baker, baked->take, &function));
    for (int target = 0; target < count; target++)
        GT_TRY(add_track(w, baked, index, target, &TRANSFORM_PARTS[target]));
    return GAIT_OK;
}

static gait_status bake_weights(clip_writer *w, baked_take *baked, int index) {
    gt_fbx_geometry *geometry = w->importer->nodes[index].geometry;
    if (!geometry || geometry->shape_count == 0) return GAIT_OK;
    gt_fbx_bind_channels(&w->importer->graph, geometry);
    for (const gt_fbx_channel *channel = geometry->channels; channel; channel = channel->next) {
        GT_TRY(gt_fbx_bake_depend(&w->baker, channel->percent.animated));
        w->baker.extra_cost++;
    }
    if (w->baker.driver_count == 0) return GAIT_OK;
    gt_fbx_part part = {GT_FBX_WEIGHTS, 0, geometry->shape_count};
    gt_fbx_function function = {gt_fbx_shape_weights_at, geometry, &part, 1, part.width};
    GT_TRY(gt_fbx_bake_sample(&w->baker, baked->take, &function));
    return add_track(w, baked, index, WEIGHTS, &part);
}

static gait_status bake_take(clip_writer *w, baked_take *baked) {
    gt_fbx_importer *importer = w->importer;
    const gt_fbx_take *take = baked->take;
    gt_fbx_enter_take(take);
    /* A node depends only on its ancestors, and those come first. */
    for (int i = 0; i < importer->node_count; i++) {
        gt_fbx_bind_transform(&importer->graph, &importer->nodes[i]);
        GT_TRY(bake_transform(w, baked, i, false));
        GT_TRY(bake_weights(w, baked, i));
    }
    GT_TRY(gt_fbx_bake_properties(importer, &w->baker, take, &baked->curves));
    for (const gt_fbx_user_curve *curve = baked->curves; curve; curve = curve->next) {
        baked->duration = gt_max(baked->duration, curve->keys.end);
        /* A glTF animation needs a channel, even if only a property changes. */
        if (curve->leaves_rest && !baked->first)
            GT_TRY(bake_transform(w, baked, curve->node, true));
    }
    gt_fbx_leave_take(take);
    /* A take in which nothing moves is a held pose, and lasts as long as it is keyed. */
    if (baked->duration == 0)
        baked->duration =
            gt_clamp(gt_min(take->stop, take->last_key) - take->start, 0, GT_MAX_SECONDS);
    return GAIT_OK;
}

/* Holds the last key until the clip's end. */
static void extend(gt_fbx_keys *keys, float duration) {
    if (keys->times[keys->count - 1] >= duration) return;
    float *end = keys->values + (size_t)keys->count * (size_t)keys->width;
    memcpy(end, end - keys->width, (size_t)keys->width * sizeof *end);
    keys->times[keys->count++] = duration;
}

/* The accessors of the latest key times, by their count, so that tracks can share them. */
typedef struct time_cache {
    struct {
        const gt_fbx_keys *keys;
        int accessor;
    } slots[64];
} time_cache;

static int times_accessor(gt_writer *writer, time_cache *cache, const gt_fbx_keys *keys) {
    int slot = keys->count % GT_COUNT(cache->slots);
    const gt_fbx_keys *known = cache->slots[slot].keys;
    if (!known || known->count != keys->count ||
        memcmp(known->times, keys->times, (size_t)keys->count * sizeof *keys->times) != 0) {
        cache->slots[slot].keys = keys;
        cache->slots[slot].accessor = gt_writer_add_accessor(
            writer, (gt_numbers){keys->times, (size_t)keys->count, 1, GT_FLOAT, 0, true});
    }
    return cache->slots[slot].accessor;
}

static void write_track(gt_fbx_importer *importer, const baked_track *track, time_cache *cache,
                        gt_tree_node *animation) {
    static const char *const paths[] = {"translation", "rotation", "scale", "scale", "weights"};
    gt_writer *writer = &importer->writer;
    gt_tree *tree = &writer->tree;
    const gt_fbx_keys *keys = &track->keys;
    gt_tree_node *channels = gt_tree_open(tree, animation, "channels", GT_JSON_ARRAY);
    gt_tree_node *samplers = gt_tree_open(tree, animation, "samplers", GT_JSON_ARRAY);
    gt_tree_node *channel = gt_tree_push(tree, channels, gt_tree_object(tree));
    gt_tree_set_whole(tree, channel, "sampler", gt_tree_count(samplers));
    gt_tree_node *target = gt_tree_open(tree, channel, "target", GT_JSON_OBJECT);
    int node = track->target == HELPER_SCALE ? importer->nodes[track->node].helper : track->node;
    gt_tree_set_whole(tree, target, "node", node);
    gt_tree_set_text(tree, target, "path", paths[track->target]);

    gt_tree_node *sampler = gt_tree_push(tree, samplers, gt_tree_object(tree));
    gt_slots_link(tree, &writer->accessors, sampler, "input", times_accessor(writer, cache, keys));
    int width = track->target == WEIGHTS ? 1 : keys->width;
    size_t count = (size_t)keys->count * (size_t)(keys->width / width);
    gt_fbx_link_numbers(writer, sampler, "output",
                        (gt_numbers){keys->values, count, width, GT_FLOAT, 0, false});
    if (keys->is_stepped) gt_tree_set_text(tree, sampler, "interpolation", "STEP");
}

/* A track that stays at rest is written only if another clip moves its target, because some players
 * would otherwise keep that clip's pose. A clip that is all at rest keeps its tracks. */
static void write_clip(const clip_writer *w, const baked_take *baked) {
    gt_writer *writer = &w->importer->writer;
    gt_tree_node *animation = gt_fbx_append(writer, "animations", NULL);
    gt_write_name(&writer->tree, animation, NULL, baked->take->name);
    time_cache cache = {0};
    for (baked_track *track = baked->first; track; track = track->next) {
        if (baked->leaves_rest && !w->leaves_rest[track->node][track->target]) continue;
        extend(&track->keys, (float)baked->duration);
        write_track(w->importer, track, &cache, animation);
    }
    gt_fbx_write_properties(&writer->tree, baked->curves, &w->changed_curves, animation);
}

/* Exporters key every property of every joint when they bake, so most never change. */
static gait_status find_changed_curves(clip_writer *w, const baked_take *first) {
    size_t count = 0;
    for (const baked_take *baked = first; baked; baked = baked->next)
        for (const gt_fbx_user_curve *curve = baked->curves; curve; curve = curve->next)
            count += curve->leaves_rest;
    GT_TRY(gt_name_table_init(&w->changed_curves, w->importer->writer.arena, count,
                              w->importer->file->error));
    for (const baked_take *baked = first; baked; baked = baked->next)
        for (const gt_fbx_user_curve *curve = baked->curves; curve; curve = curve->next)
            if (curve->leaves_rest) *gt_name_table_at(&w->changed_curves, curve->name) = 0;
    return GAIT_OK;
}

gait_status gt_fbx_write_clips(gt_fbx_importer *importer) {
    clip_writer w = {.importer = importer, .baker = {.graph = &importer->graph}};
    GT_TRY(read_rests(&w));
    baked_take *first = NULL;
    baked_take **end = &first;
    for (const gt_fbx_take *take = importer->takes; take; take = take->next) {
        GT_FBX_NEW(importer->file, *end, 1);
        (*end)->take = take;
        GT_TRY(bake_take(&w, *end));
        end = &(*end)->next;
    }
    GT_TRY(find_changed_curves(&w, first));
    for (const baked_take *baked = first; baked; baked = baked->next)
        if (baked->first) write_clip(&w, baked);
    return GAIT_OK;
}
