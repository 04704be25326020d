/* Reads a glTF's animations into the scene, with one track for each channel. */
#include "io/gltf/document.h"

#include "core/limits.h"
#include "io/gltf/extras.h"

#include <stdlib.h>
#include <string.h>

static gait_status read_sampler(const gt_gltf_document *document, const gt_json *json,
                                gt_sampler *sampler, gait_error *error) {
    int word = GAIT_INTERPOLATION_LINEAR;
    int accessors = document->accessor_count;
    GT_TRY(gt_json_index(json, "input", GT_REQUIRED, accessors, &sampler->input, error));
    GT_TRY(gt_json_index(json, "output", GT_REQUIRED, accessors, &sampler->output, error));
    GT_TRY(gt_json_word(json, "interpolation", GT_OPTIONAL, gt_interpolation_words,
                        GT_COUNT(gt_interpolation_words), &word, error));
    sampler->json = json;
    sampler->interpolation = (gait_interpolation)word;
    return GAIT_OK;
}

/* Indexes an animation's channels and samplers, and charges their keys to the budget before any are
 * read. */
static gait_status read_source(gt_gltf_document *document, gt_source_animation *source,
                               gait_error *error) {
    gt_json_list samplers, channels;
    GT_TRY(gt_json_objects(&document->arena, source->json, "samplers", &samplers, error));
    GT_TRY(gt_json_objects(&document->arena, source->json, "channels", &channels, error));
    source->samplers = GT_ARENA_NEW(&document->arena, gt_sampler, samplers.count);
    source->channels = GT_ARENA_NEW(&document->arena, gt_gltf_channel, channels.count);
    if (!source->samplers || !source->channels) return GT_NO_MEMORY(error);
    source->sampler_count = samplers.count;
    source->channel_count = channels.count;
    for (int i = 0; i < samplers.count; i++)
        GT_TRY(read_sampler(document, samplers.items[i], &source->samplers[i], error));
    for (int i = 0; i < channels.count; i++) {
        const gt_json *json = channels.items[i];
        source->channels[i].json = json;
        int *sampler = &source->channels[i].sampler;
        GT_TRY(gt_json_index(json, "sampler", GT_REQUIRED, samplers.count, sampler, error));
        const gt_accessor *input = &document->accessors[source->samplers[*sampler].input];
        const gt_accessor *output = &document->accessors[source->samplers[*sampler].output];
        if (input->count > GT_MAX_KEYS)
            return GT_JSON_FAIL(error, GAIT_ERROR_LIMIT, input->json, "%zu keys; the limit is %d",
                                input->count, GT_MAX_KEYS);
        GT_TRY(gt_gltf_document_charge(
            document, input->count + (uint64_t)output->count * output->width, json, error));
    }
    return GAIT_OK;
}

/* A KHR_animation_pointer such as "/nodes/3/rotation" is equivalent to a plain target. Other
 * pointers, such as those to morph weights or materials, do not transform a node. */
static gait_status read_pointer(const gt_gltf_document *document, const gt_json *target,
                                gt_gltf_channel *channel, gait_error *error) {
    static const char start[] = "/nodes/";
    const char *pointer = gt_json_text(gt_extension(target, GT_POINTER_EXTENSION), "pointer");
    channel->pointer_node = GAIT_NONE;
    if (!gt_json_says(target, "path", "pointer") || !pointer ||
        strncmp(pointer, start, strlen(start)) != 0)
        return GAIT_OK;
    const char *index = pointer + strlen(start);
    const char *rest = index + strspn(index, "0123456789");
    if (rest == index || *rest != '/') return GAIT_OK;
    for (int property = 0; property < GT_PROPERTIES; property++) {
        if (strcmp(rest + 1, gt_property_name(property)) != 0) continue;
        long node = strtol(index, NULL, 10);
        if (node >= document->nodes.count)
            return GT_JSON_BAD(error, target, "it points at \"%.100s\", and there are %d nodes",
                               pointer, document->nodes.count);
        channel->pointer_node = (int)node;
        channel->pointer_property = property;
    }
    return GAIT_OK;
}

static gait_status read_target(const gt_gltf_document *document, gt_gltf_channel *channel,
                               gt_track *track, gait_error *error) {
    const gt_json *target, *path;
    int node = GAIT_NONE;
    GT_TRY(gt_json_member(channel->json, "target", GT_JSON_OBJECT, GT_REQUIRED, &target, error));
    GT_TRY(gt_json_member(target, "path", GT_JSON_STRING, GT_REQUIRED, &path, error));
    GT_TRY(gt_json_index(target, "node", GT_OPTIONAL, document->nodes.count, &node, error));
    GT_TRY(read_pointer(document, target, channel, error));
    if (channel->pointer_node != GAIT_NONE) {
        track->node = channel->pointer_node;
        track->property = channel->pointer_property;
        return GAIT_OK;
    }
    track->property = node == GAIT_NONE ? GT_OTHER_PROPERTY : 0;
    while (track->property < GT_PROPERTIES &&
           strcmp(path->text, gt_property_name(track->property)) != 0)
        track->property++;
    track->node = track->property == GT_OTHER_PROPERTY ? GAIT_NONE : node;
    return GAIT_OK;
}

static gait_status find_width(const gt_gltf_document *document, const gt_sampler *sampler,
                              gt_track *track, gait_error *error) {
    const gt_accessor *input = &document->accessors[sampler->input];
    const gt_accessor *output = &document->accessors[sampler->output];
    if (input->width != 1 || input->count == 0)
        return GT_JSON_BAD(error, sampler->json, "its input, accessors[%d], is no list of times",
                           sampler->input);
    size_t values = input->count * (sampler->interpolation == GAIT_INTERPOLATION_CUBIC ? 3 : 1);
    bool other = track->property == GT_OTHER_PROPERTY;
    size_t per_value = other ? output->count / values : 1;
    if (per_value == 0 || per_value > GT_MAX_KEYS || output->count != per_value * values)
        return GT_JSON_BAD(error, sampler->json, "%zu %s keys cannot have %zu output values",
                           input->count, gt_interpolation_words[sampler->interpolation],
                           output->count);
    track->width = (int)per_value * output->width;
    if (other || track->width == gt_property_width(track->property)) return GAIT_OK;
    return GT_JSON_BAD(error, sampler->json, "its output, accessors[%d], is no VEC%d, as a %s is",
                       sampler->output, gt_property_width(track->property),
                       gt_property_name(track->property));
}

static gait_status read_track(gt_gltf_document *document, const gt_source_animation *source,
                              int channel, gait_scene *scene, gt_animation *animation,
                              gait_error *error) {
    const gait_allocator *allocator = &scene->allocator;
    const gt_sampler *sampler = &source->samplers[source->channels[channel].sampler];
    gt_track track = {.interpolation = sampler->interpolation, .origin = channel};
    GT_TRY(read_target(document, &source->channels[channel], &track, error));
    GT_TRY(find_width(document, sampler, &track, error));
    if (track.property == GT_OTHER_PROPERTY)
        GT_TRY(gt_read_channel_curves(source->channels[channel].json, scene, &track, error));
    size_t keys = document->accessors[sampler->input].count;
    GT_TRY(gt_track_alloc(allocator, &track, (int)keys, error));
    GT_TRY(gt_animation_append(allocator, animation, &track, error));
    GT_TRY(gt_accessor_read(document, sampler->input, keys, track.times, error));
    GT_TRY(gt_accessor_read(document, sampler->output, document->accessors[sampler->output].count,
                            track.values, error));
    return gt_json_within(gt_track_check(&track, error), sampler->json, error);
}

/* glTF forbids two channels with the same target, but exporters write them and players use the
 * last. The earlier ones are kept as channels that transform no node. For each property of each
 * node, `seen` holds 1 + the index of the last animation that had it. */
static gait_status override_duplicates(gt_gltf_channel *channels, gait_scene *scene, int index,
                                       int *seen, gait_error *error) {
    gt_animation *animation = &scene->animations[index];
    int duplicates = 0;
    for (int i = animation->track_count - 1; i >= 0; i--) {
        gt_track *track = &animation->tracks[i];
        if (track->node == GAIT_NONE) continue;
        int *last = &seen[GT_PROPERTIES * track->node + track->property];
        if (*last == index + 1) {
            track->node = GAIT_NONE;
            track->property = GT_OTHER_PROPERTY;
            channels[i].overridden = true;
            duplicates++;
        }
        *last = index + 1;
    }
    if (duplicates == 0) return GAIT_OK;
    return gt_scene_notify(scene, error,
                           "Clip \"%s\" has several channels with one target; the last counts.",
                           animation->name);
}

static gait_status read_animation(gt_gltf_document *document, int index, gait_scene *scene,
                                  int *seen, gait_error *error) {
    gt_source_animation *source = &document->animations[index];
    GT_TRY(gait_scene_add_animation(scene, gt_json_text(source->json, "name"), NULL, error));
    gt_animation *animation = &scene->animations[index];
    animation->origin = index;
    animation->tracks = gt_grow(&scene->allocator, NULL, &animation->track_capacity,
                                source->channel_count, sizeof *animation->tracks);
    if (!animation->tracks) return GT_NO_MEMORY(error);
    for (int channel = 0; channel < source->channel_count; channel++)
        GT_TRY(read_track(document, source, channel, scene, animation, error));
    for (int i = 0; i < animation->track_count; i++)
        source->starts_early |= animation->tracks[i].times[0] < 0;
    GT_TRY(override_duplicates(source->channels, scene, index, seen, error));
    return gt_read_extras(gt_json_get(source->json, "extras"), scene, animation, error);
}

gait_status gt_read_animations(gt_gltf_document *document, gait_scene *scene, gait_error *error) {
    gt_json_list list;
    GT_TRY(gt_json_objects(&document->arena, document->json, "animations", &list, error));
    document->animations = GT_ARENA_NEW(&document->arena, gt_source_animation, list.count);
    int *seen = GT_ARENA_NEW(&document->arena, int, GT_PROPERTIES * scene->node_count);
    if (!document->animations || !seen) return GT_NO_MEMORY(error);
    document->animation_count = list.count;
    for (int i = 0; i < list.count; i++) {
        document->animations[i].json = list.items[i];
        GT_TRY(read_source(document, &document->animations[i], error));
    }
    for (int i = 0; i < list.count; i++)
        GT_TRY(read_animation(document, i, scene, seen, error));
    return GAIT_OK;
}
