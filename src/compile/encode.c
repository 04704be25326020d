/* Encodes channels as a clip's keys (pose/keys.h). Most go on the grid: 16-bit values at uniform
 * frames, laid out as a margin, the frames, a margin and the constant rotations. The rest become
 * loose tracks: float keys at their own times. */
#include "compile/keying.h"

#include "core/limits.h"
#include "pose/sample.h"

enum { GROUP_ROTATION_VALUES = 4 * GT_LANES };

/* The range of a group's lanes that are on the grid, and whether any lane is constant or loose. */
typedef struct grid_lanes {
    int first, width;
    bool constant, loose;
} grid_lanes;

static grid_lanes grid_lanes_of(const gt_keying *keying, int group, int property) {
    grid_lanes found = {0};
    for (int lane = 0; lane < GT_LANES; lane++) {
        gt_key_form form = gt_channel_at(keying, group * GT_LANES + lane, property)->form;
        if (form == GT_FORM_GRID && found.width == 0) found.first = lane;
        if (form == GT_FORM_GRID) found.width = lane + 1 - found.first;
        found.constant |= form == GT_FORM_CONSTANT;
        found.loose |= form == GT_FORM_LOOSE;
    }
    return found;
}

int gt_grid_stride(const gt_keying *keying) {
    int stride = 0;
    for (int group = 0; group < keying->clip->skeleton->group_count; group++) {
        if (grid_lanes_of(keying, group, GAIT_PROPERTY_ROTATION).width > 0)
            stride += GROUP_ROTATION_VALUES;
        stride += 3 * grid_lanes_of(keying, group, GAIT_PROPERTY_TRANSLATION).width;
        stride += 3 * grid_lanes_of(keying, group, GAIT_PROPERTY_SCALE).width;
    }
    return stride;
}

typedef struct grid_writer {
    gt_keying *keying;
    gt_clip_keys *keys;
    int16_t *values;
    gt_vector_keys *vectors;
    int next; /* The next free value in frame 0. */
} grid_writer;

static double grid_frame_time(const grid_writer *writer, int frame) {
    return gt_frame_time(writer->keying->clip, &writer->keys->frames, frame);
}

static int16_t quantise_key(double fraction) {
    return (int16_t)floor(gt_clamp(fraction, -1, 1) * GT_KEY_ONE + 0.5);
}

/* Each quaternion takes the sign nearer to the previous key, so that sampling needs no sign
 * check. The first takes the sign nearer to the neutral rotation, so that clips agree in sign,
 * which makes them quicker to blend. */
static void write_grid_rotation(const grid_writer *writer, gt_key_channel *channel, int lane,
                                gt_quat neutral, gt_rotation_keys keys) {
    int16_t *to = writer->values + keys.first;
    int stride = keys.stride;
    gt_quat last = neutral;
    for (int frame = 0; frame < (stride > 0 ? writer->keys->frames.count : 1);
         frame++, to += stride) {
        last = gt_quat_same_hemisphere(
            gt_value_quat(gt_channel_value(channel, grid_frame_time(writer, frame))), last);
        for (int row = 0; row < 4; row++)
            to[gt_rotation_key_index(row, lane)] = quantise_key(gt_quat_value(last).v[row]);
    }
}

static gt_rotation_keys write_group_rotations(grid_writer *writer, int group) {
    grid_lanes found = grid_lanes_of(writer->keying, group, GAIT_PROPERTY_ROTATION);
    if (found.width == 0 && !found.constant && !found.loose)
        return (gt_rotation_keys){GAIT_NONE, 0};
    int *next = found.width > 0 ? &writer->next : &writer->keys->value_count;
    gt_rotation_keys keys = {*next, found.width > 0 ? writer->keys->frame_stride : 0};
    *next += GROUP_ROTATION_VALUES;
    const gait_clip *clip = writer->keying->clip;
    const gt_group *neutrals = gt_chunk_of(clip->skeleton, group, 1, clip->additive).neutral;
    for (int lane = 0; lane < GT_LANES; lane++) {
        gt_key_channel *channel =
            gt_channel_at(writer->keying, group * GT_LANES + lane, GAIT_PROPERTY_ROTATION);
        gt_quat neutral = gt_quat_from(gt_group_get(neutrals, lane).rotation);
        if (channel->form != GT_FORM_LOOSE)
            write_grid_rotation(writer, channel, lane, neutral, keys);
    }
    return keys;
}

static void write_grid_vector(const grid_writer *writer, gt_key_channel *channel,
                              gt_vector_keys *keys, int lane) {
    double middle[3], half[3];
    for (int row = 0; row < 3; row++) {
        middle[row] = keys->middle[row][lane] =
            (float)((channel->low.v[row] + channel->high.v[row]) / 2);
        half[row] =
            channel->form == GT_FORM_GRID ? (channel->high.v[row] - channel->low.v[row]) / 2 : 0;
        keys->unit[row][lane] = (float)(half[row] / GT_KEY_ONE / GT_FRAME_WEIGHT_ONE);
    }
    if (channel->form != GT_FORM_GRID) return;
    int16_t *to = writer->values + keys->first + lane;
    for (int frame = 0; frame < writer->keys->frames.count;
         frame++, to += writer->keys->frame_stride) {
        gt_key_value value = gt_channel_value(channel, grid_frame_time(writer, frame));
        for (ptrdiff_t row = 0; row < 3; row++)
            if (half[row] > 0)
                to[row * keys->width] = quantise_key((value.v[row] - middle[row]) / half[row]);
    }
}

static void write_group_vectors(grid_writer *writer, int group, int property) {
    grid_lanes found = grid_lanes_of(writer->keying, group, property);
    if (found.width == 0 && !found.constant) return;
    gt_vector_keys *keys = &writer->vectors[writer->keys->vector_count++];
    *keys = (gt_vector_keys){.group = group,
                             .is_scale = property == GAIT_PROPERTY_SCALE,
                             .first = found.width > 0 ? writer->next - found.first : 0,
                             .width = found.width};
    writer->next += 3 * found.width;
    for (int lane = 0; lane < GT_LANES; lane++) {
        gt_key_channel *channel = gt_channel_at(writer->keying, group * GT_LANES + lane, property);
        if (channel->form == GT_FORM_CONSTANT || channel->form == GT_FORM_GRID)
            write_grid_vector(writer, channel, keys, lane);
    }
}

gait_status gt_grid_write(gt_keying *keying, gt_key_spacing spacing, gt_arena *arena,
                          gt_clip_keys *keys, gait_error *error) {
    const gait_clip *clip = keying->clip;
    int groups = clip->skeleton->group_count;
    keys->frame_stride = gt_grid_stride(keying);
    keys->frames = gt_frames_on(
        clip, keys->frame_stride > 0 ? spacing : (gt_key_spacing){clip->from, INFINITY});
    keys->value_count = keys->frames.count * keys->frame_stride + 2 * GT_KEY_MARGIN;
    grid_writer writer = {
        keying, keys,
        GT_ARENA_NEW(arena, int16_t, keys->value_count + groups * GROUP_ROTATION_VALUES),
        GT_ARENA_NEW(arena, gt_vector_keys, 2 * groups), GT_KEY_MARGIN};
    gt_rotation_keys *rotations = GT_ARENA_NEW(arena, gt_rotation_keys, groups);
    if (!writer.values || !writer.vectors || !rotations) return GT_NO_MEMORY(error);
    keys->values = writer.values;
    keys->vectors = writer.vectors;
    keys->rotations = rotations;
    for (int group = 0; group < groups; group++)
        rotations[group] = write_group_rotations(&writer, group);
    for (int group = 0; group < groups; group++) {
        write_group_vectors(&writer, group, GAIT_PROPERTY_TRANSLATION);
        write_group_vectors(&writer, group, GAIT_PROPERTY_SCALE);
    }
    return GAIT_OK;
}

/* Loose tracks. They keep the source's keys, and add more where linear interpolation would exceed
 * the allowed error. */

/* The most times that a source interval is halved. Each halving divides the error by about four. */
enum { MAX_SUBDIVISIONS = 8 };

typedef struct loose_writer {
    gt_loose_key *keys; /* NULL during the counting pass. */
    int64_t count;
    gt_key_channel *channel;
    double allowance;
    float time; /* The time and value of the last key written. */
    gt_key_value value;
} loose_writer;

static gt_key_value align_with_last_key(const loose_writer *writer, gt_key_value value) {
    if (writer->channel->property != GAIT_PROPERTY_ROTATION) return value;
    return gt_quat_value(
        gt_quat_same_hemisphere(gt_value_quat(value), gt_value_quat(writer->value)));
}

static void put_loose_key(loose_writer *writer, float time, gt_key_value value) {
    writer->time = time;
    writer->value = align_with_last_key(writer, value);
    const double *v = writer->value.v;
    if (writer->keys)
        writer->keys[writer->count] =
            (gt_loose_key){time, {(float)v[0], (float)v[1], (float)v[2], (float)v[3]}};
    writer->count++;
}

static bool linear_span_fits(const loose_writer *writer, float time, gt_key_value end) {
    static const double probes[] = GT_ERROR_PROBES;
    end = align_with_last_key(writer, end);
    for (int probe = 0; probe < GT_COUNT(probes); probe++) {
        gt_key_value line;
        for (int i = 0; i < 4; i++)
            line.v[i] = gt_lerp(writer->value.v[i], end.v[i], probes[probe]);
        if (writer->channel->property == GAIT_PROPERTY_ROTATION)
            line = gt_quat_value(gt_quat_unit(gt_value_quat(line)));
        gt_key_value curve =
            gt_channel_value(writer->channel, gt_lerp(writer->time, time, probes[probe]));
        if (gt_channel_distance(writer->channel, line, curve) * writer->channel->lever >
            writer->allowance)
            return false;
    }
    return true;
}

/* Writes a key, first subdividing the interval before it until linear interpolation fits. */
static void subdivide_to_key(loose_writer *writer, float time, gt_key_value end, int halvings) {
    float middle = (float)(((double)writer->time + time) / 2);
    if (halvings == MAX_SUBDIVISIONS || middle <= writer->time || middle >= time ||
        writer->count > GT_MAX_KEYS || linear_span_fits(writer, time, end)) {
        put_loose_key(writer, time, end);
        return;
    }
    subdivide_to_key(writer, middle, gt_channel_value(writer->channel, middle), halvings + 1);
    subdivide_to_key(writer, time, end, halvings + 1);
}

static void write_loose_track(loose_writer *writer) {
    const gt_track *track = writer->channel->track;
    writer->value = gt_quat_value(GT_QUAT_IDENTITY);
    put_loose_key(writer, track ? track->times[0] : 0,
                  track ? gt_channel_key(writer->channel, 0) : writer->channel->first);
    for (int key = 1; track && key < track->count; key++) {
        gt_key_value value = gt_channel_key(writer->channel, key);
        if (track->interpolation != GAIT_INTERPOLATION_STEP) {
            subdivide_to_key(writer, track->times[key], value, 0);
        } else if (gt_channel_distance(writer->channel, writer->value, value) > 0) {
            put_loose_key(writer, track->times[key], writer->value);
            put_loose_key(writer, track->times[key], value);
        }
    }
}

/* Returns the number of tracks. */
static int write_loose_tracks(const gt_keying *keying, loose_writer *writer,
                              gt_loose_track *tracks) {
    int count = 0;
    for (int i = 0; i < keying->channel_count && writer->count <= GT_MAX_KEYS; i++) {
        if (keying->channels[i].form != GT_FORM_LOOSE) continue;
        int first = (int)writer->count;
        writer->channel = &keying->channels[i];
        write_loose_track(writer);
        if (tracks)
            tracks[count] = (gt_loose_track){i / GT_PROPERTIES, i % GT_PROPERTIES, first,
                                             (int)writer->count - first};
        count++;
    }
    return count;
}

gait_status gt_loose_write(gt_keying *keying, double allowance, gt_arena *arena, gt_clip_keys *keys,
                           gait_error *error) {
    loose_writer counter = {.allowance = allowance};
    keys->loose_count = write_loose_tracks(keying, &counter, NULL);
    if (counter.count > GT_MAX_KEYS)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "the tolerance would take more than %d float keys",
                       GT_MAX_KEYS);
    keys->loose_key_count = (int)counter.count;
    loose_writer writer = {.keys = GT_ARENA_NEW(arena, gt_loose_key, counter.count),
                           .allowance = allowance};
    gt_loose_track *tracks = GT_ARENA_NEW(arena, gt_loose_track, keys->loose_count);
    if (!writer.keys || !tracks) return GT_NO_MEMORY(error);
    write_loose_tracks(keying, &writer, tracks);
    keys->loose = tracks;
    keys->loose_keys = writer.keys;
    return GAIT_OK;
}
