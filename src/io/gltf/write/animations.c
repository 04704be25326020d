/* Writes animations. A track that was not edited keeps its channel, sampler and accessors. An
 * edited one gets new accessors, with its keys adjusted to obey glTF's rules. */
#include "io/gltf/writer.h"

#include "io/gltf/extras.h"

#include <string.h>

/* The time accessors that an animation wrote most recently, for its other tracks to share. */
typedef struct written_times {
    const float *times;
    int count, accessor;
} written_times;

/* The cache's size. A baked clip has fewer distinct sets of times than this. */
enum { MAX_RECENT_TIMES = 16 };

typedef struct recent_times {
    written_times items[MAX_RECENT_TIMES];
    int count; /* How many were ever added. `items` is a ring buffer. */
} recent_times;

/* A shorter quaternion is too degenerate to rescale its tangents by. */
#define MIN_QUATERNION_LENGTH 1e-3

/* glTF requires strictly increasing times. Among keys that share a time, the last applies from then
 * on, so the others move earlier by one ulp. At the start of the track, which must not move, the
 * later keys move later instead. */
static void separate_equal_times(float *times, int count) {
    float start = times[0];
    for (int key = count - 2; key >= 0; key--)
        if (times[key] >= times[key + 1]) times[key] = nextafterf(times[key + 1], -INFINITY);
    times[0] = start;
    for (int key = 1; key < count; key++)
        if (times[key] <= times[key - 1]) times[key] = nextafterf(times[key - 1], INFINITY);
}

/* Normalises rotation keys. A cubic key's tangents are scaled with it, which preserves its angular
 * velocity. */
static void normalise(gt_track *track) {
    size_t stride = (size_t)gt_track_stride(track);
    for (int key = 0; key < track->count; key++) {
        float *q = gt_track_value(track, key);
        float *numbers = track->values + (size_t)key * stride;
        if (gt_is_unit_rotation(q)) continue;
        gt_quat rotation = {q[0], q[1], q[2], q[3]};
        double length = sqrt(gt_quat_dot(rotation, rotation));
        for (size_t i = 0; i < stride && length > MIN_QUATERNION_LENGTH; i++)
            numbers[i] = (float)(numbers[i] / length);
        gait_quat unit = gt_quat_floats(gt_quat_unit(rotation));
        memcpy(q, &unit, sizeof unit);
    }
}

/* Keeps integer outputs as integers. KHR_animation_pointer requires that for booleans and counts,
 * which always use STEP interpolation. */
static void keep_integers(gt_writer *writer, const gt_track *keys, const gt_accessor *source_output,
                          gt_numbers *values) {
    if (source_output->component == GT_FLOAT || source_output->normalized ||
        source_output->width != 1 || keys->interpolation != GAIT_INTERPOLATION_STEP)
        return;
    size_t size = gt_component_size(source_output->component);
    unsigned char *bytes = gt_arena_alloc(writer->arena, values->count, size);
    writer->tree.failed |= !bytes;
    if (!bytes) return;
    for (size_t i = 0; i < values->count; i++)
        memcpy(bytes + i * size, &(int64_t){(int64_t)gt_min(keys->values[i], UINT32_MAX)}, size);
    values->data = bytes;
    values->component = source_output->component;
}

/* Returns the accessor for a track's times. Tracks usually have the same times, and then share
 * one. */
static int write_times(gt_writer *writer, const gt_track *track, recent_times *recent) {
    size_t size = (size_t)track->count * sizeof(float);
    for (int i = 0; i < gt_imin(recent->count, MAX_RECENT_TIMES); i++)
        if (recent->items[i].count == track->count &&
            memcmp(recent->items[i].times, track->times, size) == 0)
            return recent->items[i].accessor;
    gt_numbers times = {track->times, (size_t)track->count, 1, GT_FLOAT, 0, true};
    int accessor = gt_writer_add_accessor(writer, times);
    recent->items[recent->count++ % MAX_RECENT_TIMES] =
        (written_times){track->times, track->count, accessor};
    return accessor;
}

static bool holds_morph_weights(const gt_track *track) {
    return track->curves && track->curves->node != GAIT_NONE;
}

/* Sets a sampler's input, output and interpolation from an edited track. `source_output` is the
 * source's output accessor if the track transforms no node, and otherwise NULL. */
static void write_keys(gt_writer *writer, gt_tree_node *sampler, const gt_track *track,
                       const gt_accessor *source_output, recent_times *recent) {
    gt_tree *tree = &writer->tree;
    gt_track keys = *track;
    if (keys.count == 1 &&
        keys.interpolation == GAIT_INTERPOLATION_CUBIC) { /* A spline needs two keys. */
        keys.values = gt_track_value(track, 0);
        keys.interpolation = GAIT_INTERPOLATION_LINEAR;
    }
    size_t floats = (size_t)keys.count * (size_t)gt_track_stride(&keys);
    keys.times = gt_arena_copy(writer->arena, keys.times, (size_t)keys.count, sizeof(float));
    keys.values = gt_arena_copy(writer->arena, keys.values, floats, sizeof(float));
    tree->failed |= !keys.times || !keys.values;
    if (!keys.times || !keys.values) return;
    separate_equal_times(keys.times, keys.count);
    if (keys.property == GAIT_PROPERTY_ROTATION) normalise(&keys);
    int width = source_output ? source_output->width : holds_morph_weights(track) ? 1 : keys.width;
    gt_numbers values = {keys.values, floats / (size_t)width, width, GT_FLOAT, 0, false};
    if (source_output) keep_integers(writer, &keys, source_output, &values);
    gt_slots_link(tree, &writer->accessors, sampler, "input", write_times(writer, &keys, recent));
    gt_slots_link(tree, &writer->accessors, sampler, "output",
                  gt_writer_add_accessor(writer, values));
    gt_tree_set_text(tree, sampler, "interpolation", gt_interpolation_words[keys.interpolation]);
}

/* What happens to one of the source's samplers. */
typedef struct sampler_plan {
    /* A spare sampler had no channel, and is kept. */
    enum { SPARE, DROPPED, REWRITTEN, KEPT } state;
    int track; /* The track whose keys a rewritten sampler gets. */
    int index; /* Its index in the output. */
} sampler_plan;

typedef struct clip_writer {
    gt_writer *writer;
    const gt_animation *animation;
    const gt_source_animation *source; /* An empty animation if there is no source. */
    sampler_plan *plans;
    gt_tree_node *samplers, *channels;
    recent_times recent;
    bool changed; /* Whether its tracks differ from the source's. */
} clip_writer;

static const gt_gltf_channel *channel_of(const clip_writer *clip, const gt_track *track) {
    bool exists = track->origin >= 0 && track->origin < clip->source->channel_count;
    return exists ? &clip->source->channels[track->origin] : NULL;
}

static bool has_changed(const gt_animation *animation, const gt_source_animation *source) {
    for (int i = 0; i < animation->track_count; i++)
        if (animation->tracks[i].edited) return true;
    return animation->track_count != source->channel_count;
}

/* A channel that a later one overrides is invalid glTF, and would take effect again if the later
 * one were removed. So it is kept only in a clip that is unchanged. */
static bool is_left_out(const clip_writer *clip, const gt_track *track) {
    const gt_gltf_channel *channel = channel_of(clip, track);
    return channel && channel->overridden && clip->changed;
}

/* Channels may share a sampler, so an edited track reuses one only if no unedited channel needs
 * it. */
static void plan_samplers(clip_writer *clip) {
    for (int i = 0; i < clip->source->channel_count; i++)
        clip->plans[clip->source->channels[i].sampler].state = DROPPED;
    for (int i = 0; i < clip->animation->track_count; i++) {
        const gt_track *track = &clip->animation->tracks[i];
        const gt_gltf_channel *channel = channel_of(clip, track);
        if (is_left_out(clip, track)) continue;
        sampler_plan *plan = channel ? &clip->plans[channel->sampler] : NULL;
        if (plan && !track->edited) plan->state = KEPT;
        if (plan && plan->state == DROPPED) *plan = (sampler_plan){REWRITTEN, i, 0};
    }
}

/* Copies a source sampler, or creates one if `source` is NULL. If `track` is not NULL, the sampler
 * gets its keys. Returns the sampler's index. */
static int add_sampler(clip_writer *clip, const gt_sampler *source, const gt_track *track) {
    gt_writer *writer = clip->writer;
    gt_tree *tree = &writer->tree;
    gt_tree_node *json =
        gt_tree_push(tree, clip->samplers, gt_tree_copy(tree, source ? source->json : NULL));
    if (track) {
        bool other = source && track->property == GT_OTHER_PROPERTY;
        const gt_accessor *source_output =
            other ? &writer->source->accessors[source->output] : NULL;
        write_keys(writer, json, track, source_output, &clip->recent);
    } else if (source) {
        gt_slots_link(tree, &writer->accessors, json, "input", source->input);
        gt_slots_link(tree, &writer->accessors, json, "output", source->output);
    }
    return gt_tree_count(clip->samplers) - 1;
}

/* A KHR_animation_pointer target is kept while its track is unchanged. Otherwise it becomes a plain
 * target, which every engine supports. */
static void write_target(clip_writer *clip, const gt_track *track, gt_tree_node *channel) {
    gt_tree *tree = &clip->writer->tree;
    const gt_gltf_channel *source = channel_of(clip, track);
    gt_tree_node *target = gt_tree_open(tree, channel, "target", GT_JSON_OBJECT);
    if (source && source->pointer_node != GAIT_NONE) {
        if (!track->edited && track->node == source->pointer_node && !clip->writer->portable)
            return;
        gt_tree_node *extensions = gt_tree_get(target, "extensions");
        gt_tree_remove(extensions, GT_POINTER_EXTENSION);
        if (extensions && gt_tree_member_count(extensions) == 0)
            gt_tree_remove(target, "extensions");
    }
    gt_tree_set_whole(tree, target, "node", track->node);
    gt_tree_set_text(tree, target, "path", gt_property_name(track->property));
}

static void add_channel(clip_writer *clip, const gt_track *track, int index) {
    gt_tree *tree = &clip->writer->tree;
    const gt_gltf_channel *source = channel_of(clip, track);
    /* The target is in another file. */
    if (!source && track->property == GT_OTHER_PROPERTY && !holds_morph_weights(track)) return;
    if (is_left_out(clip, track)) return;
    const sampler_plan *plan = source ? &clip->plans[source->sampler] : NULL;
    bool has_sampler = plan && (plan->state == REWRITTEN ? plan->track == index : !track->edited);
    int sampler =
        has_sampler
            ? plan->index
            : add_sampler(clip, source ? &clip->source->samplers[source->sampler] : NULL, track);
    gt_tree_node *json =
        gt_tree_push(tree, clip->channels, gt_tree_copy(tree, source ? source->json : NULL));
    gt_tree_set_whole(tree, json, "sampler", sampler);
    if (track->property != GT_OTHER_PROPERTY) {
        write_target(clip, track, json);
    } else if (!source) {
        gt_tree_node *target = gt_tree_open(tree, json, "target", GT_JSON_OBJECT);
        gt_tree_set_whole(tree, target, "node", track->curves->node);
        gt_tree_set_text(tree, target, "path", "weights");
    }
}

/* glTF requires every animation to have a channel, so an empty one gets a single key at the rest
 * pose. If it has named curves, two keys give it their length. */
static void add_rest_channel(clip_writer *clip) {
    const gait_scene *scene = clip->writer->scene;
    for (int node = 0; node < scene->node_count; node++) {
        if (gt_tree_get(gt_tree_at(gt_tree_get(clip->writer->root, "nodes"), node), "matrix"))
            continue;
        double from = 0;
        double to = 0;
        if (clip->animation->curve_count > 0) gt_animation_range(clip->animation, &from, &to);
        float times[] = {(float)from, (float)to};
        gait_vec3 position = scene->nodes[node].rest.translation;
        gait_vec3 positions[] = {position, position};
        gt_track still = {.times = times,
                          .values = (float *)positions,
                          .count = to > from ? 2 : 1,
                          .width = 3,
                          .node = node,
                          .origin = GAIT_NONE};
        add_channel(clip, &still, GAIT_NONE);
        return;
    }
}

static void write_tracks(clip_writer *clip) {
    plan_samplers(clip);
    for (int i = 0; i < clip->source->sampler_count; i++) {
        sampler_plan *plan = &clip->plans[i];
        const gt_track *track =
            plan->state == REWRITTEN ? &clip->animation->tracks[plan->track] : NULL;
        if (plan->state != DROPPED)
            plan->index = add_sampler(clip, &clip->source->samplers[i], track);
    }
    for (int i = 0; i < clip->animation->track_count; i++)
        add_channel(clip, &clip->animation->tracks[i], i);
    if (gt_tree_count(clip->channels) == 0) add_rest_channel(clip);
}

static const gt_source_animation *source_of(const gt_writer *writer,
                                            const gt_animation *animation) {
    static const gt_source_animation none;
    bool exists = animation->origin >= 0 && animation->origin < writer->source->animation_count;
    return exists ? &writer->source->animations[animation->origin] : &none;
}

static gt_tree_node *write_animation(gt_writer *writer, const gt_animation *animation,
                                     gt_tree_node *flutter) {
    gt_tree *tree = &writer->tree;
    const gt_source_animation *source = source_of(writer, animation);
    gt_tree_node *json = gt_tree_object(tree);
    GT_JSON_EACH (member, source->json) {
        bool rebuilt = strcmp(member->key, "channels") == 0 || strcmp(member->key, "samplers") == 0;
        gt_tree_set(tree, json, member->key, rebuilt ? NULL : gt_tree_copy(tree, member));
    }
    gt_write_name(tree, json, source->json, animation->name);
    clip_writer clip = {.writer = writer, .animation = animation, .source = source};
    clip.changed = has_changed(animation, source);
    clip.plans = GT_ARENA_NEW(writer->arena, sampler_plan, source->sampler_count);
    clip.channels = gt_tree_open(tree, json, "channels", GT_JSON_ARRAY);
    clip.samplers = gt_tree_open(tree, json, "samplers", GT_JSON_ARRAY);
    tree->failed |= !clip.plans;
    if (clip.plans) write_tracks(&clip);
    gt_write_extras(tree, writer->scene, animation, flutter, json);
    return json;
}

/* A copy of the source's flutter3d extra, if the animation is unchanged. Otherwise NULL. */
static gt_tree_node *kept_flutter(gt_writer *writer, const gt_animation *animation) {
    const gt_source_animation *source = source_of(writer, animation);
    const gt_json *extra = gt_json_get(gt_json_get(source->json, "extras"), GT_FLUTTER_EXTRA);
    if (!extra || has_changed(animation, source)) return NULL;
    return animation->stored ? gt_tree_copy(&writer->tree, extra) : NULL;
}

static gait_status write_for_flutter(gt_writer *writer, const gt_animation *animation,
                                     gt_tree_node *list, gait_error *error) {
    const gait_allocator *allocator = &writer->scene->allocator;
    gt_animation copy;
    GT_TRY(gt_animation_copy(allocator, animation, animation->name, &copy, error));
    gt_tree_node *extra = kept_flutter(writer, animation);
    gait_status status = GAIT_OK;
    if (!extra) {
        extra = gt_tree_array(&writer->tree);
        gt_keys *offsets = &writer->converted[animation - writer->scene->animations];
        status = gt_convert_to_flutter(&writer->tree, writer->scene, &copy, extra, writer->arena,
                                       offsets, error);
    }
    gt_stored_destroy(copy.stored);
    copy.stored = NULL;
    if (status == GAIT_OK) gt_tree_push(&writer->tree, list, write_animation(writer, &copy, extra));
    gt_animation_free(allocator, &copy);
    return status;
}

/* Whether the source stores an animation's motion only in flutter3d's extra. */
static bool came_as_flutter(const gt_writer *writer, const gt_animation *animation) {
    const gt_json *extras = gt_json_get(source_of(writer, animation)->json, "extras");
    return gt_json_get(extras, GT_FLUTTER_EXTRA) && !gt_json_get(extras, GT_MOTION_EXTRA);
}

gait_status gt_write_animations(gt_writer *writer, gait_motion_format format, gait_error *error) {
    gt_tree *tree = &writer->tree;
    gt_tree_node *list = gt_tree_open(tree, writer->root, "animations", GT_JSON_ARRAY);
    for (int i = 0; i < writer->scene->animation_count; i++) {
        const gt_animation *animation = &writer->scene->animations[i];
        bool as_flutter = !writer->formatted || writer->formatted[i]
                              ? format == GAIT_MOTION_FORMAT_FLUTTER3D
                              : came_as_flutter(writer, animation);
        if (as_flutter && animation->stored)
            GT_TRY(write_for_flutter(writer, animation, list, error));
        else
            gt_tree_push(tree, list,
                         write_animation(writer, animation, kept_flutter(writer, animation)));
    }
    if (gt_tree_count(list) == 0) gt_tree_remove(writer->root, "animations");
    return GAIT_OK;
}
