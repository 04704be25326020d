/* Writing loose tracks: the source's own keys, and more where a straight line would miss. */
#include "compile/keying.h"
#include "core/limits.h"

/* Halvings of one span of the source. Each divides a curve's error by four. */
enum { MOST_HALVINGS = 8 };

typedef struct writer {
    gt_loose_key *keys; /* NULL while they are only counted */
    int64_t count;
    gt_channel *channel;
    double allowance;
    float time; /* of the track's last key so far */
    gt_value value;
} writer;

static gt_value beside_last(const writer *w, gt_value value) {
    if (w->channel->property != GAIT_PROPERTY_ROTATION) return value;
    return gt_quat_value(gt_quat_beside(gt_value_quat(value), gt_value_quat(w->value)));
}

static void put(writer *w, float time, gt_value value) {
    w->time = time;
    w->value = beside_last(w, value);
    const double *v = w->value.v;
    if (w->keys)
        w->keys[w->count] =
            (gt_loose_key){time, {(float)v[0], (float)v[1], (float)v[2], (float)v[3]}};
    w->count++;
}

static bool line_fits(const writer *w, float time, gt_value end) {
    static const double probes[] = GT_PROBES;
    end = beside_last(w, end);
    for (int probe = 0; probe < GT_COUNT(probes); probe++) {
        gt_value line;
        for (int i = 0; i < 4; i++)
            line.v[i] = gt_lerp(w->value.v[i], end.v[i], probes[probe]);
        if (w->channel->property == GAIT_PROPERTY_ROTATION)
            line = gt_quat_value(gt_quat_unit(gt_value_quat(line)));
        gt_value curve = gt_channel_value(w->channel, gt_lerp(w->time, time, probes[probe]));
        if (gt_channel_distance(w->channel, line, curve) * w->channel->lever > w->allowance)
            return false;
    }
    return true;
}

static void curve_to(writer *w, float time, gt_value end, int halvings) {
    float middle = (float)(((double)w->time + time) / 2);
    if (halvings == MOST_HALVINGS || middle <= w->time || middle >= time ||
        w->count > GT_MAX_KEYS || line_fits(w, time, end)) {
        put(w, time, end);
        return;
    }
    curve_to(w, middle, gt_channel_value(w->channel, middle), halvings + 1);
    curve_to(w, time, end, halvings + 1);
}

static void write_track(writer *w) {
    const gt_track *track = w->channel->track;
    w->value = gt_quat_value(GT_QUAT_IDENTITY);
    put(w, track ? track->times[0] : 0, track ? gt_channel_key(w->channel, 0) : w->channel->first);
    for (int key = 1; track && key < track->count; key++) {
        gt_value value = gt_channel_key(w->channel, key);
        if (track->interpolation != GAIT_INTERPOLATION_STEP) {
            curve_to(w, track->times[key], value, 0);
        } else if (gt_channel_distance(w->channel, w->value, value) > 0) {
            put(w, track->times[key], w->value);
            put(w, track->times[key], value);
        }
    }
}

/* Returns the number of tracks. */
static int write_tracks(const gt_keying *keying, writer *w, gt_loose_track *tracks) {
    int count = 0;
    for (int i = 0; i < keying->channel_count && w->count <= GT_MAX_KEYS; i++) {
        if (keying->channels[i].form != GT_LOOSE) continue;
        int first = (int)w->count;
        w->channel = &keying->channels[i];
        write_track(w);
        if (tracks)
            tracks[count] = (gt_loose_track){i / GT_PROPERTIES, i % GT_PROPERTIES, first,
                                             (int)w->count - first};
        count++;
    }
    return count;
}

gait_status gt_loose_write(gt_keying *keying, double allowance, gt_arena *arena, gt_clip_keys *keys,
                           gait_error *error) {
    writer counter = {.allowance = allowance};
    keys->loose_count = write_tracks(keying, &counter, NULL);
    if (counter.count > GT_MAX_KEYS)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "the tolerance would take more than %d float keys",
                       GT_MAX_KEYS);
    keys->loose_key_count = (int)counter.count;
    writer w = {.keys = GT_ARENA_NEW(arena, gt_loose_key, counter.count), .allowance = allowance};
    gt_loose_track *tracks = GT_ARENA_NEW(arena, gt_loose_track, keys->loose_count);
    if (!w.keys || !tracks) return GT_NO_MEMORY(error);
    write_tracks(keying, &w, tracks);
    keys->loose = tracks, keys->loose_keys = w.keys;
    return GAIT_OK;
}
