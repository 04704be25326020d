/* Writing the grid. Its values are: a margin, the frames, a margin, and the constant rotations. */
#include "compile/keying.h"

enum { ROTATION_KEYS = 4 * GT_LANES };

/* The lanes of a group that are on the grid, and whether any is other than neutral. */
typedef struct lanes {
    int first, width;
    bool constant, loose;
} lanes;

static lanes lanes_of(const gt_keying *keying, int group, int property) {
    lanes found = {0};
    for (int lane = 0; lane < GT_LANES; lane++) {
        gt_form form = gt_channel_at(keying, group * GT_LANES + lane, property)->form;
        if (form == GT_ON_GRID && found.width == 0) found.first = lane;
        if (form == GT_ON_GRID) found.width = lane + 1 - found.first;
        found.constant |= form == GT_CONSTANT;
        found.loose |= form == GT_LOOSE;
    }
    return found;
}

int gt_grid_stride(const gt_keying *keying) {
    int stride = 0;
    for (int group = 0; group < keying->clip->skeleton->group_count; group++) {
        if (lanes_of(keying, group, GAIT_PROPERTY_ROTATION).width > 0) stride += ROTATION_KEYS;
        stride += 3 * lanes_of(keying, group, GAIT_PROPERTY_TRANSLATION).width;
        stride += 3 * lanes_of(keying, group, GAIT_PROPERTY_SCALE).width;
    }
    return stride;
}

typedef struct writer {
    gt_keying *keying;
    gt_clip_keys *keys;
    int16_t *values;
    gt_vector_keys *vectors;
    int next; /* the first value of frame 0 that is not taken yet */
} writer;

static double time_of(const writer *w, int frame) {
    return gt_frame_time(w->keying->clip, &w->keys->frames, frame);
}

static int16_t quantise(double share) {
    return (int16_t)floor(gt_clamp(share, -1, 1) * GT_KEY_ONE + 0.5);
}

/* Each key takes the sign that is nearer to the one before, so that sampling need not look. */
static void write_rotation(const writer *w, gt_channel *channel, int lane, gt_rotation_keys keys) {
    int16_t *to = w->values + keys.first;
    int stride = keys.stride;
    gt_quat last = GT_QUAT_IDENTITY;
    for (int frame = 0; frame < (stride > 0 ? w->keys->frames.count : 1); frame++, to += stride) {
        last = gt_quat_beside(gt_value_quat(gt_channel_value(channel, time_of(w, frame))), last);
        for (int row = 0; row < 4; row++)
            to[gt_rotation_key_place(row, lane)] = quantise(gt_quat_value(last).v[row]);
    }
}

static gt_rotation_keys write_rotations(writer *w, int group) {
    lanes found = lanes_of(w->keying, group, GAIT_PROPERTY_ROTATION);
    if (found.width == 0 && !found.constant && !found.loose)
        return (gt_rotation_keys){GAIT_NONE, 0};
    int *next = found.width > 0 ? &w->next : &w->keys->value_count;
    gt_rotation_keys keys = {*next, found.width > 0 ? w->keys->frame_stride : 0};
    *next += ROTATION_KEYS;
    for (int lane = 0; lane < GT_LANES; lane++) {
        gt_channel *channel =
            gt_channel_at(w->keying, group * GT_LANES + lane, GAIT_PROPERTY_ROTATION);
        if (channel->form != GT_LOOSE) write_rotation(w, channel, lane, keys);
    }
    return keys;
}

static void write_vector(const writer *w, gt_channel *channel, gt_vector_keys *keys, int lane) {
    double middle[3], half[3];
    for (int row = 0; row < 3; row++) {
        middle[row] = keys->middle[row][lane] =
            (float)((channel->low.v[row] + channel->high.v[row]) / 2);
        half[row] =
            channel->form == GT_ON_GRID ? (channel->high.v[row] - channel->low.v[row]) / 2 : 0;
        keys->unit[row][lane] = (float)(half[row] / GT_KEY_ONE / GT_SHARE_ONE);
    }
    if (channel->form != GT_ON_GRID) return;
    int16_t *to = w->values + keys->first + lane;
    for (int frame = 0; frame < w->keys->frames.count; frame++, to += w->keys->frame_stride) {
        gt_value value = gt_channel_value(channel, time_of(w, frame));
        for (ptrdiff_t row = 0; row < 3; row++)
            if (half[row] > 0)
                to[row * keys->width] = quantise((value.v[row] - middle[row]) / half[row]);
    }
}

static void write_vectors(writer *w, int group, int property) {
    lanes found = lanes_of(w->keying, group, property);
    if (found.width == 0 && !found.constant) return;
    gt_vector_keys *keys = &w->vectors[w->keys->vector_count++];
    *keys = (gt_vector_keys){.group = group,
                             .is_scale = property == GAIT_PROPERTY_SCALE,
                             .first = found.width > 0 ? w->next - found.first : 0,
                             .width = found.width};
    w->next += 3 * found.width;
    for (int lane = 0; lane < GT_LANES; lane++) {
        gt_channel *channel = gt_channel_at(w->keying, group * GT_LANES + lane, property);
        if (channel->form == GT_CONSTANT || channel->form == GT_ON_GRID)
            write_vector(w, channel, keys, lane);
    }
}

gait_status gt_grid_write(gt_keying *keying, gt_beat beat, gt_arena *arena, gt_clip_keys *keys,
                          gait_error *error) {
    const gait_clip *clip = keying->clip;
    int groups = clip->skeleton->group_count;
    keys->frame_stride = gt_grid_stride(keying);
    keys->frames =
        gt_frames_on(clip, keys->frame_stride > 0 ? beat : (gt_beat){clip->from, INFINITY});
    keys->value_count = keys->frames.count * keys->frame_stride + 2 * GT_KEY_MARGIN;
    writer w = {keying, keys,
                GT_ARENA_NEW(arena, int16_t, keys->value_count + groups * ROTATION_KEYS),
                GT_ARENA_NEW(arena, gt_vector_keys, 2 * groups), GT_KEY_MARGIN};
    gt_rotation_keys *rotations = GT_ARENA_NEW(arena, gt_rotation_keys, groups);
    if (!w.values || !w.vectors || !rotations) return GT_NO_MEMORY(error);
    keys->values = w.values, keys->vectors = w.vectors, keys->rotations = rotations;
    for (int group = 0; group < groups; group++)
        rotations[group] = write_rotations(&w, group);
    keys->turned_groups = gt_turned_groups(rotations, groups);
    for (int group = 0; group < groups; group++) {
        write_vectors(&w, group, GAIT_PROPERTY_TRANSLATION);
        write_vectors(&w, group, GAIT_PROPERTY_SCALE);
    }
    return GAIT_OK;
}
