#include "base/report.h"
#include "base/signals.h"
#include "clips/compile.h"
#include "clips/load.h"
#include "files/destinations.h"
#include "files/read.h"
#include "match/database.h"
#include "match/driver.h"
#include "match/fit.h"
#include "match/polish.h"
#include "options/shared.h"
#include "text/escape.h"
#include "text/numbers.h"

#include <math.h>

static const double DEFAULT_RATE = 60; /* Hz */
/* Seconds: it halves jitter at 7 Hz, and takes 1.5% of a walk's swing. */
static const double DEFAULT_SOFTENING = 0.028;
static const double SHORTEST = 0.001, LONGEST = 24 * 3600; /* seconds of a route */
static const double LOST = 0.5;                            /* character heights from the route */
static const double BRIEFLY = 1; /* seconds of facing another way, as in a sharp turn */
enum { LARGEST_ROUTE = 256 << 20 };

static bool read_route(const char *path, route *way) {
    const char *text = read_text(path, LARGEST_ROUTE);
    if (!text || !route_parse(path, text, way)) return false;
    if (route_seconds(way) >= SHORTEST && route_seconds(way) <= LONGEST) return true;
    return FAIL("%s: a route lasts from a millisecond to a day, and this one %g s", path,
                route_seconds(way));
}

/* A clip that has lost its route is of no use, so none is written. */
static bool check_followed(const driver *driven, const document *opened, int frames,
                           const char *path) {
    if (driven->stray_sum / frames <= LOST && driven->last_stray <= LOST) return true;
    return FAIL("%s: the clips cannot follow this route, and at %s s are %s heights from it: %s. "
                "Check its units; \"gait pack --match\" shows the speeds and turns that they cover",
                path, rounded(driven->worst_time, 1), rounded(driven->worst_stray, 1),
                route_speeds(driven->route, opened));
}

static void tell_of_straying(const driver *driven, const document *opened, const char *path) {
    if (driven->worst_stray <= LOST) return;
    notice("%s: near %s s the route is faster or sharper than any clip, so the character is %s "
           "heights from it before it rejoins: %s",
           path, rounded(driven->worst_time, 1), rounded(driven->worst_stray, 1),
           route_speeds(driven->route, opened));
}

static void tell_of_facing(const driver *driven, const char *path) {
    if (driven->askew_seconds <= BRIEFLY) return;
    notice("%s: no clip strafes or turns on the spot as the yaw asks: for %s s, first at %s s, the "
           "character faces over %d degrees from it, to keep to the route",
           path, rounded(driven->askew_seconds, 1), rounded(driven->first_askew, 1), ASKEW);
}

/* The file keeps the character, and of its clips only the last. */
static bool save(document *opened, const char *path) {
    for (int i = gait_scene_animation_count(opened->scene) - 2; i >= 0; i--)
        gait_scene_remove_animation(opened->scene, i, NULL);
    gait_error error;
    interrupts_hold();
    gait_status status = gait_scene_save(opened->scene, path, NULL, &error);
    interrupts_release();
    return check(NULL, status, &error);
}

static bool drive(document *opened, const settings *flags, const route *way) {
    const char *path = setting_text(flags, "output"), *source = setting_text(flags, "path");
    const char *name = setting_text(flags, "take");
    double seconds = route_seconds(way);
    int steps = (int)fmax(round(seconds * setting_number(flags, "rate", DEFAULT_RATE)), 1);
    polish how = {name ? name : "drive", seconds,
                  setting_number(flags, "soften", DEFAULT_SOFTENING), steps,
                  !setting_on(flags, "no-lock")};
    driver driving;
    gait_performer performer = {driver_perform, &driving};
    gait_error error;
    bool succeeded = driver_start(&driving, opened, way, seconds / steps, flags) &&
                     check(source,
                           gait_record(opened->scene, gait_pack_skeleton(opened->pack), how.name,
                                       seconds, steps + 1, &performer, NULL, &error),
                           &error) &&
                     check_followed(&driving, opened, steps + 1, source) &&
                     check(source, polish_last(opened, &how, &error), &error) && save(opened, path);
    if (succeeded) {
        gait_match match;
        gait_match_init(&match, sizeof match);
        gait_character_match(driving.character, 0, &match, NULL);
        tell_of_straying(&driving, opened, source);
        tell_of_facing(&driving, source);
        printf("%s: %s s in %s from %s, on average %s heights from the route\n", for_terminal(path),
               rounded(seconds, 2), counted((int)match.jumps + 1, "piece"),
               counted(opened->count, "clip"), rounded(driving.stray_sum / (steps + 1), 3));
    }

    driver_stop(&driving);
    return succeeded;
}

static bool run(const request *asked) {
    require_extension("-o", setting_text(&asked->flags, "output"), WRITTEN_FILES);
    route way;
    const char *source = setting_text(&asked->flags, "path");
    if (!read_route(source, &way)) return false;
    document opened;
    bool succeeded = document_gather(&opened, asked) &&
                     (opened.scene || fail_for_pack(opened.path)) && document_compile(&opened) &&
                     document_add_database(&opened, asked) && route_fit(source, &way, &opened) &&
                     drive(&opened, &asked->flags, &way);
    document_close(&opened);
    return succeeded;
}

static const option options[] = {
    {"path", OPTION_PATH, "ROUTE.csv",
     "The route: CSV with the columns time,x,z, and yaw for strafing.", .required = true},
    {"output", OPTION_PATH, "OUT", "A .glb, .gltf or .bvh file.", .letter = 'o', .required = true},
    {"rate", OPTION_NUMBER, "HZ", "Keys a second (60).", .least = 10, .most = 1000},
    {"take", OPTION_TEXT, "NAME", .help = "The name of the resulting clip (drive)."},
    {"soften", OPTION_NUMBER, "SECONDS", "Average out jitter over this spread of time (0.028).",
     .most = 0.1},
    {"no-lock", OPTION_SWITCH, .help = "Leave the legs as the clips have them."},
    {0}};

static const option_group own = {"Options", options};

const command drive_command = {
    .name = "drive",
    .usage = "FILE_OR_FOLDER... --path ROUTE.csv -o OUT",
    .summary = "Motion-match clips along a route into one baked clip.",
    .description =
        "The first file gives the character, and all give clips. The route is in the clips' units, "
        "seconds and radians, unless its header names others. The result starts on its first point "
        "and lasts as long as it does.",
    .examples =
        {{"A folder of captures", "clips/ --path route.csv -o walk.glb"},
         {"Some of a character's clips, never mirrored",
          "hero.glb --clip idle --clip walk --clip run --mirror=no --path route.csv -o out.glb"}},
    .groups = {&own, &match_options, &compile_options, DOCUMENT_OPTIONS},
    .run = run};
