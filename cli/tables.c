/* Prints a job's figures as tables: the clips of inspect, and the contents and coverage of a pack.
 */
#include "command.h"
#include "text.h"

#include <gait/controller.h>
#include <gait/database.h>

#include <math.h>

enum {
    WIDEST_NAME = 28, /* In columns. A longer name gets a line to itself. */
    MOST_CONTACTS = 4 /* As many contacts of one foot as fit a line. JSON has them all. */
};

static const table_column clip_columns[] = {
    {"clip", false},  {"source", false}, {"seconds", true}, {"distance", true},
    {"path", true},   {"speed", true},   {"turn", true},    {"rise", true},
    {"loops", false}, {"seam", true},    {"slide", true},   {"confidence", true}};

static const char *figure(bool applies, double value, int decimals, const char *unit) {
    return applies && isfinite(value) ? format("%s%s", rounded(value, decimals), unit) : "-";
}

static const char *label_of(const gait_clip_figures *clip) {
    return *clip->name ? clip->name : format("#%d", clip->summary->animation);
}

static void add_row(table *rows, const gait_clip_figures *clip, int decimals) {
    const gait_summary *summary = clip->summary;
    bool moves = summary->source != GAIT_SOURCE_NONE;
    const char *cells[COUNT_OF(clip_columns)] = {
        label_of(clip),
        !moves                                ? "none"
        : summary->source == GAIT_SOURCE_ROOT ? "root"
                                              : "contacts",
        rounded(summary->duration, 2),
        figure(moves, summary->cycle_distance, decimals, ""),
        figure(moves, summary->path_length, decimals, ""),
        figure(moves, summary->average_speed, decimals, ""),
        figure(summary->extracts_rotation, summary->cycle_rotation / DEGREE, 0, "\xC2\xB0"),
        figure(clip->rise != 0, clip->rise, decimals, ""),
        summary->loops ? "yes" : "no",
        figure(true, summary->seam, 3, ""),
        figure(summary->contact_count > 0, summary->slide, 3, ""),
        figure(true, 100 * summary->confidence, 0, "%")};
    table_add(rows, cells);
}

static const char *contacts_of(const gait_foot_figures *foot) {
    const char *text = format("%s is down", foot->name);
    for (int i = 0; i < foot->contact_count && i < MOST_CONTACTS; i++)
        text = format("%s%s %s-%s", text, i ? "," : "", rounded(foot->contacts[i].plant, 2),
                      rounded(foot->contacts[i].lift, 2));
    if (foot->contact_count <= MOST_CONTACTS) return format("%s s", text);
    return format("%s s and %d more", text, foot->contact_count - MOST_CONTACTS);
}

static void print_reasons(const gait_job_figures *figures) {
    int widest = 0;
    for (int i = 0; i < figures->clip_count; i++) {
        int width = gait_text_width(for_terminal(label_of(figures->clips[i])));
        if (width > widest && width <= WIDEST_NAME) widest = width;
    }
    for (int i = 0; i < figures->clip_count; i++) {
        const gait_clip_figures *each = figures->clips[i];
        print_labelled(stdout, label_of(each), widest + 2, each->summary->reason);
        for (int foot = 0; foot < each->foot_count; foot++)
            print_labelled(stdout, "", widest + 4, contacts_of(&each->feet[foot]));
    }
}

/* The decimals that give about three digits, for lengths and speeds of a character. */
static int decimals_for(double height) {
    return height > 0 ? (int)fmax(1, 2 - floor(log10(height))) : 2;
}

void print_clips(const char *path, const gait_job_figures *figures) {
    if (figures->clip_count == 0) {
        printf("%s: no clips\n", for_terminal(path));
        return;
    }
    double height = figures->clips[0]->summary->character_height;
    int decimals = decimals_for(height);

    printf("%s: %s of a character %s high\n\n", for_terminal(path),
           counted(figures->clip_count, "clip"), rounded(height, decimals));
    table rows = {.columns = clip_columns, .column_count = COUNT_OF(clip_columns)};
    for (int i = 0; i < figures->clip_count; i++)
        add_row(&rows, figures->clips[i], decimals);
    table_print(&rows, stdout);
    putchar('\n');
    print_reasons(figures);
}

enum { SPEEDS = 8, TURNS = 7 };

/* The limits between the columns, in degrees a second; left is positive. */
static const double TURN_LIMITS[TURNS + 1] = {INFINITY, 90, 45, 15, -15, -45, -90, -INFINITY};

static const table_column coverage_columns[] = {
    {"speed", true},    {"left 90+", true}, {"45-90", true}, {"15-45", true},
    {"straight", true}, {"15-45", true},    {"45-90", true}, {"right 90+", true}};

/* The least of 1, 2 and 5 times a power of ten that is no less than a length. */
static double round_step(double length) {
    double power = pow(10, floor(log10(length)));
    return power * (length <= power ? 1 : length <= 2 * power ? 2 : length <= 5 * power ? 5 : 10);
}

static void print_database(const gait_database *database, double height) {
    gait_database_report report;
    gait_database_report_init(&report, sizeof report);
    gait_database_describe(database, &report);
    printf(
        "\nmatch database: %s of %s in %s KiB, of which the index is %s; %s s can be jumped to\n",
        counted(report.poses, "pose"), counted(report.values, "value"),
        rounded((double)report.bytes / 1024, 1), rounded((double)report.index_bytes / 1024, 1),
        rounded(report.seconds, 1));
    if (report.glitches > 0)
        printf("left out: %s in the capture\n", counted(report.glitches, "spike"));
    if (report.holds > 0) puts("there is no idle, so the stillest pose is held");
    puts("\nseconds at each speed and rate of turn (degrees a second); \"-\" is not covered\n");
    double step = round_step(fmax(report.fastest, height) / SPEEDS);
    int decimals = (int)fmax(0, -floor(log10(step)));
    table rows = {.columns = coverage_columns, .column_count = COUNT_OF(coverage_columns)};
    for (int i = 0; i * step <= report.fastest; i++) {
        const char *cells[1 + TURNS] = {
            format("%s-%s", rounded(i * step, decimals), rounded((i + 1) * step, decimals))};
        for (int k = 0; k < TURNS; k++) {
            double seconds =
                gait_database_coverage(database, i * step, (i + 1) * step,
                                       TURN_LIMITS[k + 1] * DEGREE, TURN_LIMITS[k] * DEGREE);
            cells[1 + k] = seconds > 0 ? rounded(fmax(seconds, 0.1), 1) : "-";
        }
        table_add(&rows, cells);
    }
    table_print(&rows, stdout);
}

static const table_column pack_columns[] = {
    {"clip", false},   {"seconds", true}, {"loops", false}, {"footfalls", true},
    {"markers", true}, {"poses", true},   {"error", true}};

static const char *kibibytes(size_t bytes) {
    return format("%s KiB", rounded((double)bytes / 1024, 1));
}

void print_pack(const char *path, const gait_job_figures *packed) {
    const gait_skeleton *skeleton = gait_pack_skeleton(packed->pack);
    printf("%s: %s and %s in %s\n%s", for_terminal(path), counted(packed->clip_count, "clip"),
           counted(gait_skeleton_joint_count(skeleton), "joint"),
           kibibytes(gait_pack_size(packed->pack)), packed->clip_count > 0 ? "\n" : "");
    table rows = {.columns = pack_columns, .column_count = COUNT_OF(pack_columns)};
    for (int i = 0; i < packed->clip_count; i++) {
        const gait_clip *each = packed->clips[i]->compiled;
        const char *cells[COUNT_OF(pack_columns)] = {
            *gait_clip_name(each) ? gait_clip_name(each) : format("#%d", i),
            rounded(gait_clip_to(each) - gait_clip_from(each), 2),
            gait_clip_loops(each) ? "yes" : "no",
            format("%d", gait_clip_footfall_count(each)),
            format("%d", gait_clip_marker_count(each)),
            kibibytes(gait_clip_size(each)),
            rounded(gait_clip_max_error(each) / gait_skeleton_height(skeleton), 5)};
        table_add(&rows, cells);
    }
    table_print(&rows, stdout);
    const gait_database *database = gait_pack_database(packed->pack, 0);
    if (database) print_database(database, gait_skeleton_height(skeleton));
}

static bool is_cast(const gait_controller *controller, const gait_clip *clip) {
    gait_part part;
    gait_part_init(&part, sizeof part);
    for (int i = 0; gait_controller_part(controller, i, &part); i++)
        if (part.clip == clip) return true;
    return false;
}

void print_cast(const gait_pack *pack) {
    static const table_column columns[] = {{"role", false}, {"clip", false}, {"from", true},
                                           {"to", true},    {"speed", true}, {"direction", true},
                                           {"turn", true}};
    gait_controller *controller;
    gait_error error;
    if (gait_controller_create(pack, NULL, NULL, &controller, &error) != GAIT_OK) {
        printf("\nThere is no cast: %s\n", for_terminal(error.message));
        return;
    }
    int decimals = decimals_for(gait_skeleton_height(gait_pack_skeleton(pack)));
    table rows = {.columns = columns, .column_count = COUNT_OF(columns)};
    gait_part part;
    gait_part_init(&part, sizeof part);
    for (int i = 0; gait_controller_part(controller, i, &part); i++) {
        const char *cells[COUNT_OF(columns)] = {
            format("%s%s", gait_role_name(part.role), part.overruled ? " (config)" : ""),
            gait_clip_name(part.clip),
            rounded(part.from, 2),
            rounded(part.to, 2),
            part.speed > 0 ? rounded(part.speed, decimals) : "-",
            part.speed > 0 ? format("%s\xC2\xB0", rounded(part.direction / DEGREE, 0)) : "-",
            format("%s\xC2\xB0", rounded(part.yaw / DEGREE, 0))};
        table_add(&rows, cells);
    }
    for (int i = 0; i < gait_pack_clip_count(pack); i++) {
        const gait_clip *clip = gait_pack_clip(pack, i);
        if (is_cast(controller, clip)) continue;
        const char *cells[COUNT_OF(columns)] = {
            gait_role_name(GAIT_ROLE_NONE), gait_clip_name(clip), "-", "-", "-", "-", "-"};
        table_add(&rows, cells);
    }
    printf("\n");
    table_print(&rows, stdout);
    gait_controller_destroy(controller);
}
