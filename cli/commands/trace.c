#include "base/report.h"
#include "clips/compile.h"
#include "files/destinations.h"
#include "files/output.h"
#include "files/paths.h"
#include "options/shared.h"
#include "text/numbers.h"
#include "trace/trail.h"

#include <math.h>

static const double DEFAULT_RATE = 60; /* Hz; also the least that catches every footfall */
static const double MOST_ROWS = 1e8;   /* some gigabytes of CSV */
static const double MOST_DRAWN = 1e6;  /* ticks: over four hours at 60 Hz */

#define HEADER "time,x,y,z,yaw\n"

static bool is_within(const playback *playing, double rate, double most) {
    if (playing->seconds * rate <= most) return true;
    return FAIL("%g s at %g Hz is more than the limit of %.0f ticks; lower --seconds or --rate",
                playing->seconds, rate, most);
}

static bool print_path(playback *playing, double rate, const char *path) {
    output file;
    if (!is_within(playing, rate, MOST_ROWS) || !output_open(&file, path)) return false;
    fputs(HEADER, file.stream);
    for (long tick = 0; tick <= playback_ticks(playing, rate) && output_is_sound(&file); tick++) {
        if (tick > 0 && !playback_advance(playing, tick, rate)) return output_abandon(&file);
        gait_delta at = playing->actor;
        const double row[] = {playing->time, at.x, at.y, at.z, at.yaw};
        csv_row(file.stream, row, COUNT_OF(row));
    }
    return output_close(&file);
}

static bool draw_path(playback *playing, double rate, const char *path) {
    trail left;
    output file;
    if (!is_within(playing, rate, MOST_DRAWN) || !trail_record(&left, playing, rate) ||
        !output_open(&file, path))
        return false;
    trail_draw(&left, playing, file.stream);
    return output_close(&file);
}

/* The path of a file without clips, which is no error. */
static bool stand_still(const document *opened, const char *path) {
    static const char rows[] = HEADER "0,0,0,0,0\n";
    if (path && path_is(path, ".svg")) return FAIL("%s: there is no clip to draw", opened->path);
    notice("%s: there is no clip to play", opened->path);
    return write_file(path, rows, sizeof rows - 1);
}

static bool play(document *opened, const settings *flags) {
    const char *path = setting_text(flags, "output");
    if (opened->count == 0) return stand_still(opened, path);
    if (!setting_find(flags, "clip")) document_keep_only(opened, document_default_clip(opened));
    if (!document_compile(opened)) return false;
    if (opened->count == 1 && !gait_clip_motion(opened->clips->compiled))
        notice("%s goes nowhere: %s", clip_place(opened->clips), opened->clips->summary.reason);

    double rate = setting_number(flags, "rate", DEFAULT_RATE);
    playback playing;
    bool succeeded =
        playback_start(&playing, opened, flags) &&
        (path && path_is(path, ".svg") ? draw_path(&playing, fmax(rate, DEFAULT_RATE), path)
                                       : print_path(&playing, rate, path));
    playback_stop(&playing);
    return succeeded;
}

static void check_weights(const settings *flags) {
    bool clip_waits = !setting_find(flags, "clip");
    for (const setting *flag = flags->items; flag && flag < flags->items + flags->count; flag++) {
        if (setting_is(flag, "weight") && !clip_waits)
            refuse("--weight %s: each weight follows the --clip that it is for", flag->text);
        if (setting_is(flag, "weight") || setting_is(flag, "clip"))
            clip_waits = setting_is(flag, "clip");
    }
}

static bool run(const request *asked) {
    const char *path = setting_text(&asked->flags, "output");
    if (path && *path_extension(path)) require_extension("-o", path, ".csv .svg");
    check_weights(&asked->flags);
    document opened;
    bool succeeded = document_collect(&opened, asked) && play(&opened, &asked->flags);
    document_close(&opened);
    return succeeded;
}

/* In the order of gait_axis_mode. */
#define AXIS_MODES "extracted|keep|discard|forward"

static const option options[] = {
    {"output", OPTION_PATH, "OUT",
     "A .csv file; or an .svg picture of the path from above, with footprints.", .letter = 'o'},
    {"weight", OPTION_NUMBER, "W",
     "Of the --clip before it (1). A sum above 1 is normalised; below 1, the rest stands still.",
     .most = 1e6, .repeats = true},
    {"sync", OPTION_CHOICE, "footfalls|markers|time", "Keep the clips in step.",
     .implied = "footfalls"},
    {"rate", OPTION_NUMBER, "HZ", "Ticks, and rows, a second (60).", .least = 0.001, .most = 1e6},
    {"seconds", OPTION_NUMBER, "S", "How long to play (one cycle).", .most = 1e7},
    {"start", OPTION_NUMBER, "T", "The time on the clip's clock to start from (its first key).",
     .least = -1e7, .most = 1e7},
    {"speed", OPTION_NUMBER, "X", "Play faster or slower; backwards if negative (1).",
     .least = -1e6, .most = 1e6},
    {"wrap", OPTION_CHOICE, "loop|once|ping-pong", .help = "What a clip does at its ends (loop)."},
    {"axis-x", OPTION_CHOICE, AXIS_MODES,
     .help =
         "The root's path along X: as extracted, all in the pose, dropped, or all the actor's."},
    {"axis-y", OPTION_CHOICE, AXIS_MODES, .help = "The same along Y."},
    {"axis-z", OPTION_CHOICE, AXIS_MODES, .help = "The same along Z."},
    {"axis-yaw", OPTION_CHOICE, AXIS_MODES, .help = "The same for its turn."},
    {0}};

static const option_group own = {"Options", options};

const command trace_command = {
    .name = "trace",
    .usage = "FILE...",
    .summary = "Play clips through the runtime, and print the actor's path.",
    .description = "The CSV has the columns time,x,y,z,yaw. It starts from a row of zeros, and its "
                   "yaw is in radians and unwrapped. The file may be a pack.",
    .examples = {{"One cycle", "hero.glb --clip walk"},
                 {"Eight laps of a turn, as a picture",
                  "hero.glb --clip arc_left --seconds 8 -o arc.svg"},
                 {"A blend, with the feet in step",
                  "hero.glb --clip walk --weight 0.7 --clip run --weight 0.3 --sync"}},
    .groups = {&own, &compile_options, DOCUMENT_OPTIONS},
    .run = run};
