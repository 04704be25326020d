#include "base/report.h"
#include "clips/compile.h"
#include "curve/curves.h"
#include "files/destinations.h"
#include "files/output.h"
#include "files/paths.h"
#include "options/shared.h"
#include "text/numbers.h"

#include <math.h>
#include <string.h>

static const double MOST_ROWS = 1e7;

/* In the order of the words of --basis. */
static const gait_basis bases[] = {GAIT_BASIS_POSITION, GAIT_BASIS_ROTATION, GAIT_BASIS_HEIGHT};

static void print_rows(const curve_view *view, const output *file) {
    fputs(view->rates ? "time,distance,speed,vx,vy,vz,turn\n" : "time,distance\n", file->stream);
    for (int i = 0; i < view->count && output_is_sound(file); i++) {
        double time = view->times[i];
        double distance = view->sign * gait_curve_distance(view->curve, time);
        gait_delta v = gait_motion_velocity(gait_clip_path(view->clip->compiled), time);
        const double row[] = {time, distance, hypot(v.x, v.z), v.x, v.y, v.z, v.yaw};
        csv_row(file->stream, row, view->rates ? COUNT_OF(row) : 2);
    }
}

/* A row at each key of the curve, or at a rate. A clip that moves nothing has one key. */
static bool choose_rows(curve_view *view, const setting *rate) {
    double from = gait_clip_from(view->clip->compiled), to = gait_clip_to(view->clip->compiled);
    view->count = gait_curve_keys(view->curve, &view->times, NULL);
    if (!rate && (view->count > 1 || to == from)) return true;
    double step = rate ? 1 / rate->numbers[0] : to - from;
    double steps = ceil((to - from) / step - TIME_SLACK);
    if (steps > MOST_ROWS)
        return FAIL("%s: that is more than %.0f rows; lower --rate", clip_place(view->clip),
                    MOST_ROWS);
    view->count = (int)steps + 1;
    double *times = allocate((size_t)view->count, sizeof *times);
    for (int i = 0; i < view->count; i++)
        times[i] = i < steps ? from + i * step : to;
    view->times = times;
    return true;
}

static bool write_curve(curve_view *view, const settings *flags) {
    const char *path = setting_text(flags, "output");
    output file;
    if (!choose_rows(view, setting_find(flags, "rate")) || !output_open(&file, path)) return false;
    if (path && path_is(path, ".svg"))
        curve_draw(view, file.stream);
    else
        print_rows(view, &file);
    return output_close(&file);
}

static bool measure(const clip *of, const settings *flags, gait_curve **curve) {
    const char *marker = setting_text(flags, "marker");
    gait_basis basis = strcmp(marker, "apex") == 0 ? GAIT_BASIS_HEIGHT : GAIT_BASIS_POSITION;
    if (setting_find(flags, "basis")) basis = bases[(int)setting_number(flags, "basis", 0)];
    double time, from = gait_clip_from(of->compiled), to = gait_clip_to(of->compiled);
    gait_error error;
    if (!parse_number(marker, strlen(marker), &time) &&
        gait_clip_find_marker(of->compiled, marker, basis, &time, &error) != GAIT_OK)
        return FAIL("%s: %s. --marker also takes a time", of->file, error.message);
    if (time < from - TIME_SLACK || time > to + TIME_SLACK)
        return FAIL("%s: --marker %s is outside its %g to %g s", clip_place(of), marker, from, to);
    gait_status status =
        gait_curve_of_motion(gait_clip_path(of->compiled), time, basis, NULL, curve, &error);
    return clip_check(of, status, &error);
}

static bool show(document *opened, const settings *flags) {
    if (opened->count > 1)
        return FAIL("%s: a curve is of one clip, and there are %d; choose one with --clip",
                    opened->path, opened->count);
    if (!document_compile(opened)) return false;
    curve_view view = {.clip = opened->clips,
                       .marker = setting_text(flags, "marker"),
                       .sign = setting_on(flags, "negate") ? -1 : 1,
                       .rates = setting_on(flags, "rates")};
    gait_curve *measured = NULL;
    if (setting_find(flags, "basis") ||
        gait_pack_find_curve(opened->pack, view.clip->compiled, view.marker, &view.curve, NULL)) {
        if (!measure(view.clip, flags, &measured)) return false;
        view.curve = measured;
    }
    if (gait_curve_distance(view.curve, -INFINITY) == gait_curve_distance(view.curve, INFINITY))
        notice("%s: the curve is flat, so the clip would play by time", clip_place(view.clip));
    else if (gait_curve_basis(view.curve) == GAIT_BASIS_POSITION)
        curve_tell_slip(opened);
    bool succeeded = write_curve(&view, flags);
    gait_curve_destroy(measured);
    return succeeded;
}

static bool run(const request *asked) {
    const char *path = setting_text(&asked->flags, "output");
    if (path && *path_extension(path)) require_extension("-o", path, ".csv .svg");
    document opened;
    bool succeeded = document_gather(&opened, asked) && show(&opened, &asked->flags);
    document_close(&opened);
    return succeeded;
}

static const option options[] = {
    {"marker", OPTION_TEXT, "start|stop|plant|apex|SECONDS",
     "What to find in the clip; or a time, or the name of one of its markers or a pack's curves.",
     .required = true},
    {"basis", OPTION_CHOICE, "position|rotation|height",
     .help = "What adds up (position; height for an apex)."},
    {"negate", OPTION_SWITCH, .help = "Make the curve rise instead."},
    {"rates", OPTION_SWITCH,
     .help = "Add the speed, the velocity in the character's frame, and the turn rate."},
    {"rate", OPTION_NUMBER, "HZ", "Rows a second (one for each key).", .least = 0.001, .most = 1e6},
    {"output", OPTION_PATH, "OUT", "A .csv file, or an .svg plot.", .letter = 'o'},
    {0}};

static const option_group own = {"Options", options};

const command curve_command = {
    .name = "curve",
    .usage = "FILE --clip NAME --marker M",
    .summary = "Print or plot a clip's distance to a marker.",
    .description = "The CSV has the columns time,distance: positive before the marker, zero on it "
                   "and negative after. It follows the root's whole path, whatever is extracted. "
                   "The file may be a pack.",
    .examples = {{"How far a stop has left to go", "hero.glb --clip stop --marker stop"},
                 {"A jump's height below its apex, as a plot",
                  "hero.glb --clip jump --marker apex -o jump.svg"},
                 {"Radians turned since 0.75 s",
                  "hero.glb --clip plant --marker 0.75 --basis rotation --negate"}},
    .groups = {&own, &compile_options, DOCUMENT_OPTIONS},
    .run = run};
