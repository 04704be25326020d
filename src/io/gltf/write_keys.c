/* Turns the keys of an edited track into accessors that glTF allows. */
#include "io/gltf/writer.h"

#include <string.h>

#define UNIT_TOLERANCE 1e-5    /* of a squared length: rounding, which is not worth new bits */
#define SHORTEST_ROTATION 1e-3 /* a key of less length says nothing of how its tangents turn */

bool gt_is_unit_rotation(const float *q) {
    gt_quat rotation = {q[0], q[1], q[2], q[3]};
    return fabs(gt_quat_dot(rotation, rotation) - 1) <= UNIT_TOLERANCE;
}

/* glTF's times must rise. Of keys at one time the last counts from then on, so the others move back
 * by the least that a float can; at the track's start, which must stay, they push on instead. */
static void part_times(float *times, int count) {
    float start = times[0];
    for (int key = count - 2; key >= 0; key--)
        if (times[key] >= times[key + 1]) times[key] = nextafterf(times[key + 1], -INFINITY);
    times[0] = start;
    for (int key = 1; key < count; key++)
        if (times[key] <= times[key - 1]) times[key] = nextafterf(times[key - 1], INFINITY);
}

/* A cubic key's tangents are scaled with it, which keeps its rate of turning. */
static void normalise(gt_track *track) {
    size_t stride = (size_t)gt_track_stride(track);
    for (int key = 0; key < track->count; key++) {
        float *q = gt_track_value(track, key), *numbers = track->values + (size_t)key * stride;
        if (gt_is_unit_rotation(q)) continue;
        gt_quat rotation = {q[0], q[1], q[2], q[3]};
        double length = sqrt(gt_quat_dot(rotation, rotation));
        for (size_t i = 0; i < stride && length > SHORTEST_ROTATION; i++)
            numbers[i] = (float)(numbers[i] / length);
        gait_quat unit = gt_quat_floats(gt_quat_unit(rotation));
        memcpy(q, &unit, sizeof unit);
    }
}

/* KHR_animation_pointer needs integers for what it switches or counts, and only ever steps it. */
static void keep_whole(gt_writer *writer, const gt_track *keys, const gt_accessor *like,
                       gt_numbers *values) {
    if (like->component == GT_FLOAT || like->normalized || like->width != 1 ||
        keys->interpolation != GAIT_INTERPOLATION_STEP)
        return;
    size_t size = gt_component_size(like->component);
    unsigned char *bytes = gt_arena_alloc(writer->arena, values->count, size);
    writer->tree.failed |= !bytes;
    if (!bytes) return;
    for (size_t i = 0; i < values->count; i++)
        memcpy(bytes + i * size, &(int64_t){(int64_t)gt_min(keys->values[i], UINT32_MAX)}, size);
    values->data = bytes;
    values->component = like->component;
}

/* Tracks mostly share their times, and then share an accessor. */
static int write_times(gt_writer *writer, const gt_track *track, gt_recent_times *recent) {
    size_t size = (size_t)track->count * sizeof(float);
    for (int i = 0; i < gt_imin(recent->count, GT_RECENT_TIMES); i++)
        if (recent->items[i].count == track->count &&
            memcmp(recent->items[i].times, track->times, size) == 0)
            return recent->items[i].accessor;
    gt_numbers times = {track->times, (size_t)track->count, 1, GT_FLOAT, 0, true};
    int accessor = gt_writer_add_accessor(writer, times);
    recent->items[recent->count++ % GT_RECENT_TIMES] =
        (gt_written_times){track->times, track->count, accessor};
    return accessor;
}

void gt_write_keys(gt_writer *writer, gt_tree_node *sampler, const gt_track *track,
                   const gt_accessor *like, gt_recent_times *recent) {
    gt_tree *tree = &writer->tree;
    gt_track keys = *track;
    if (keys.count == 1 &&
        keys.interpolation == GAIT_INTERPOLATION_CUBIC) { /* a spline needs two keys */
        keys.values = gt_track_value(track, 0);
        keys.interpolation = GAIT_INTERPOLATION_LINEAR;
    }
    size_t floats = (size_t)keys.count * (size_t)gt_track_stride(&keys);
    keys.times = gt_arena_copy(writer->arena, keys.times, (size_t)keys.count, sizeof(float));
    keys.values = gt_arena_copy(writer->arena, keys.values, floats, sizeof(float));
    tree->failed |= !keys.times || !keys.values;
    if (!keys.times || !keys.values) return;
    part_times(keys.times, keys.count);
    if (keys.property == GAIT_PROPERTY_ROTATION) normalise(&keys);
    int width = like ? like->width : keys.width;
    gt_numbers values = {keys.values, floats / (size_t)width, width, GT_FLOAT, 0, false};
    if (like) keep_whole(writer, &keys, like, &values);
    gt_slots_link(tree, &writer->accessors, sampler, "input", write_times(writer, &keys, recent));
    gt_slots_link(tree, &writer->accessors, sampler, "output",
                  gt_writer_add_accessor(writer, values));
    gt_tree_set_text(tree, sampler, "interpolation", gt_interpolation_words[keys.interpolation]);
}
