/* Writes animations. A track that was not edited keeps its channel, sampler and accessors. */
#include "io/gltf/writer.h"

#include "io/gltf/extras.h"

#include <string.h>

/* What becomes of one of the source's samplers. */
typedef struct sampler_fate {
    enum { SPARE, DROPPED, REWRITTEN, KEPT } state; /* a spare one had no channel, and stays */
    int track;                                      /* whose new keys a rewritten one takes */
    int index;                                      /* in the output */
} sampler_fate;

typedef struct clip_writer {
    gt_writer *writer;
    const gt_animation *animation;
    const gt_source_animation *source; /* an empty one if there is none */
    sampler_fate *fates;
    gt_tree_node *samplers, *channels;
    gt_recent_times recent;
    bool changed; /* its tracks are not simply the source's */
} clip_writer;

static const gt_gltf_channel *channel_of(const clip_writer *clip, const gt_track *track) {
    bool there = track->origin >= 0 && track->origin < clip->source->channel_count;
    return there ? &clip->source->channels[track->origin] : NULL;
}

static bool has_changed(const gt_animation *animation, const gt_source_animation *source) {
    for (int i = 0; i < animation->track_count; i++)
        if (animation->tracks[i].edited) return true;
    return animation->track_count != source->channel_count;
}

/* A channel that a later one overrides is invalid, and would come back to life if the later one
 * went. So only a clip that passes through unchanged keeps it. */
static bool is_left_out(const clip_writer *clip, const gt_track *track) {
    const gt_gltf_channel *channel = channel_of(clip, track);
    return channel && channel->overridden && clip->changed;
}

/* Channels may share a sampler, which an edited one may then only take if none of them needs it. */
static void find_fates(clip_writer *clip) {
    for (int i = 0; i < clip->source->channel_count; i++)
        clip->fates[clip->source->channels[i].sampler].state = DROPPED;
    for (int i = 0; i < clip->animation->track_count; i++) {
        const gt_track *track = &clip->animation->tracks[i];
        const gt_gltf_channel *channel = channel_of(clip, track);
        if (is_left_out(clip, track)) continue;
        sampler_fate *fate = channel ? &clip->fates[channel->sampler] : NULL;
        if (fate && !track->edited) fate->state = KEPT;
        if (fate && fate->state == DROPPED) *fate = (sampler_fate){REWRITTEN, i, 0};
    }
}

/* Copies a sampler, or starts one, and gives it a track's keys unless that is NULL. */
static int add_sampler(clip_writer *clip, const gt_sampler *source, const gt_track *track) {
    gt_writer *writer = clip->writer;
    gt_tree *tree = &writer->tree;
    gt_tree_node *json =
        gt_tree_push(tree, clip->samplers, gt_tree_copy(tree, source ? source->json : NULL));
    if (track) {
        bool other = source && track->property == GT_OTHER_PROPERTY;
        const gt_accessor *like = other ? &writer->source->accessors[source->output] : NULL;
        gt_write_keys(writer, json, track, like, &clip->recent);
    } else if (source) {
        gt_slots_link(tree, &writer->accessors, json, "input", source->input);
        gt_slots_link(tree, &writer->accessors, json, "output", source->output);
    }
    return gt_tree_count(clip->samplers) - 1;
}

/* A pointer stays as it is while its track does. Otherwise it becomes a plain target, which every
 * engine plays. */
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
    if (!source && track->property == GT_OTHER_PROPERTY) return; /* its target is in another file */
    if (is_left_out(clip, track)) return;
    const sampler_fate *fate = source ? &clip->fates[source->sampler] : NULL;
    bool has_sampler = fate && (fate->state == REWRITTEN ? fate->track == index : !track->edited);
    int sampler =
        has_sampler
            ? fate->index
            : add_sampler(clip, source ? &clip->source->samplers[source->sampler] : NULL, track);
    gt_tree_node *json =
        gt_tree_push(tree, clip->channels, gt_tree_copy(tree, source ? source->json : NULL));
    gt_tree_set_whole(tree, json, "sampler", sampler);
    if (track->property != GT_OTHER_PROPERTY) write_target(clip, track, json);
}

/* glTF wants a channel in every animation. An empty one gets a key that moves nothing. */
static void add_still_channel(clip_writer *clip) {
    const gait_scene *scene = clip->writer->scene;
    for (int node = 0; node < scene->node_count; node++) {
        if (gt_tree_get(gt_tree_at(gt_tree_get(clip->writer->root, "nodes"), node), "matrix"))
            continue;
        float time = 0;
        gait_vec3 place = scene->nodes[node].rest.translation;
        gt_track still = {.times = &time,
                          .values = (float *)&place,
                          .count = 1,
                          .width = 3,
                          .node = node,
                          .origin = GAIT_NONE};
        add_channel(clip, &still, GAIT_NONE);
        return;
    }
}

static void write_tracks(clip_writer *clip) {
    find_fates(clip);
    for (int i = 0; i < clip->source->sampler_count; i++) {
        sampler_fate *fate = &clip->fates[i];
        const gt_track *track =
            fate->state == REWRITTEN ? &clip->animation->tracks[fate->track] : NULL;
        if (fate->state != DROPPED)
            fate->index = add_sampler(clip, &clip->source->samplers[i], track);
    }
    for (int i = 0; i < clip->animation->track_count; i++)
        add_channel(clip, &clip->animation->tracks[i], i);
    if (gt_tree_count(clip->channels) == 0) add_still_channel(clip);
}

static const gt_source_animation *source_of(const gt_writer *writer,
                                            const gt_animation *animation) {
    static const gt_source_animation none;
    bool there = animation->origin >= 0 && animation->origin < writer->source->animation_count;
    return there ? &writer->source->animations[animation->origin] : &none;
}

static gt_tree_node *write_animation(gt_writer *writer, const gt_animation *animation,
                                     gt_tree_node *flutter) {
    gt_tree *tree = &writer->tree;
    const gt_source_animation *source = source_of(writer, animation);
    gt_tree_node *json = gt_tree_object(tree);
    GT_JSON_EACH (member, source->json) {
        bool anew = strcmp(member->key, "channels") == 0 || strcmp(member->key, "samplers") == 0;
        gt_tree_set(tree, json, member->key, anew ? NULL : gt_tree_copy(tree, member));
    }
    gt_write_name(tree, json, source->json, animation->name);
    clip_writer clip = {.writer = writer, .animation = animation, .source = source};
    clip.changed = has_changed(animation, source);
    clip.fates = GT_ARENA_NEW(writer->arena, sampler_fate, source->sampler_count);
    clip.channels = gt_tree_open(tree, json, "channels", GT_JSON_ARRAY);
    clip.samplers = gt_tree_open(tree, json, "samplers", GT_JSON_ARRAY);
    tree->failed |= !clip.fates;
    if (clip.fates) write_tracks(&clip);
    gt_write_extras(tree, writer->scene, animation, flutter, json);
    return json;
}

/* The flutter3d extra of the file, if the animation is still the one that it describes. */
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

/* Whether the file keeps an animation's motion in flutter3d's extra alone. */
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
