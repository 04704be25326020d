#include "trace/playback.h"

#include "base/report.h"
#include "text/numbers.h"

#include <math.h>

/* In the order of the words of --wrap and --sync. */
static const gait_wrap wraps[] = {GAIT_WRAP_LOOP, GAIT_WRAP_ONCE, GAIT_WRAP_PING_PONG};
static const gait_sync syncs[] = {GAIT_SYNC_FOOTFALLS, GAIT_SYNC_MARKERS, GAIT_SYNC_TIME};

/* Of a tick. Key times are floats, so a clip may overrun a whole number of ticks by less. */
static const double SLIVER = 1e-3;

static void list_layers(playback *playing, const document *compiled, const settings *flags) {
    if (!setting_find(flags, "clip"))
        APPEND(playing->layers, playing->count, ((layer){compiled->clips, 1}));
    for (const setting *flag = flags->items; flag && flag < flags->items + flags->count; flag++) {
        if (setting_is(flag, "clip"))
            APPEND(playing->layers, playing->count,
                   ((layer){&compiled->clips[document_find(compiled, flag->text)], 1}));
        if (setting_is(flag, "weight") && playing->count > 0)
            playing->layers[playing->count - 1].weight = flag->numbers[0];
    }
    for (int i = 0; i < playing->count; i++)
        if (playing->layers[i].weight > playing->layers[playing->heaviest].weight)
            playing->heaviest = i;
}

/* Synced clips share a cycle, the weighted mean of theirs. Free ones wait for the longest. */
static double cycle_seconds(const playback *playing, bool synced) {
    double longest = 0, weighted = 0, total = 0;
    for (const layer *each = playing->layers; each < playing->layers + playing->count; each++) {
        if (each->weight > 0) longest = fmax(longest, each->clip->summary.duration);
        weighted += each->weight * each->clip->summary.duration;
        total += each->weight;
    }
    if (total == 0) return playing->layers[0].clip->summary.duration;
    return synced ? weighted / total : longest;
}

static gait_status create_character(playback *playing, const settings *flags, gait_error *error) {
    const gait_clip **clips = allocate((size_t)playing->count, sizeof(const gait_clip *));
    for (int i = 0; i < playing->count; i++)
        clips[i] = playing->layers[i].clip->compiled;
    gait_play_options options;
    gait_play_options_init(&options, sizeof options);
    options.speed = setting_number(flags, "speed", 1);
    options.wrap = wraps[(int)setting_number(flags, "wrap", 0)];
    static const char *const axes[] = {"axis-x", "axis-y", "axis-z", "axis-yaw"};
    for (int axis = 0; axis < COUNT_OF(axes); axis++)
        options.axes[axis] = (gait_axis_mode)setting_number(flags, axes[axis], 0);
    const setting *by = setting_find(flags, "sync");
    gait_status status = gait_character_of_clips(clips, playing->count, &options,
                                                 by ? syncs[(int)by->numbers[0]] : GAIT_SYNC_NONE,
                                                 NULL, &playing->character, error);
    for (int i = 0; i < playing->count && status == GAIT_OK; i++)
        status =
            gait_character_set_weight(playing->character, i, playing->layers[i].weight, 0, error);
    return status;
}

static bool seek(playback *playing, int index, double time, bool loops) {
    const clip *of = playing->layers[index].clip;
    double from = of->summary.from, to = of->summary.to, within = fmin(fmax(time, from), to);
    if (loops && within != time && to > from)
        within = time - floor((time - from) / (to - from)) * (to - from);
    if (fabs(within - time) > TIME_SLACK)
        notice("%s runs from %s to %s s, so it starts at %s s", clip_place(of), rounded(from, 3),
               rounded(to, 3), rounded(within, 3));
    gait_error error;
    return clip_check(of, gait_character_seek(playing->character, index, within, &error), &error);
}

bool playback_start(playback *playing, const document *compiled, const settings *flags) {
    *playing = (playback){0};
    list_layers(playing, compiled, flags);
    gait_error error;
    if (!check(compiled->path, create_character(playing, flags, &error), &error)) return false;

    bool synced = setting_find(flags, "sync");
    bool loops = wraps[(int)setting_number(flags, "wrap", 0)] == GAIT_WRAP_LOOP;
    const setting *start = setting_find(flags, "start");
    /* The first of a sync group takes the others with it. */
    for (int i = 0; start && i < (synced ? 1 : playing->count); i++)
        if (!seek(playing, i, start->numbers[0], loops)) return false;

    double pace = fabs(setting_number(flags, "speed", 1));
    playing->seconds =
        setting_number(flags, "seconds", cycle_seconds(playing, synced) / (pace > 0 ? pace : 1));
    return true;
}

long playback_ticks(const playback *playing, double rate) {
    return playing->seconds > 0 ? (long)fmax(1, ceil(playing->seconds * rate - SLIVER)) : 0;
}

bool playback_advance(playback *playing, long tick, double rate) {
    double time = tick < playback_ticks(playing, rate) ? (double)tick / rate : playing->seconds;
    gait_error error;
    gait_status status =
        gait_character_tick(playing->character, time - playing->time, NULL, &error);
    playing->time = time;
    playing->actor = gait_delta_then(playing->actor, gait_character_delta(playing->character));
    return clip_check(playing->layers[0].clip, status, &error);
}

void playback_stop(playback *playing) {
    gait_character_destroy(playing->character);
    *playing = (playback){0};
}
