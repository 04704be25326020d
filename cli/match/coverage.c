/* The report on a database. */
#include "match/database.h"

#include "base/memory.h"
#include "text/layout.h"
#include "text/numbers.h"

#include <math.h>

enum { SPEEDS = 8, TURNS = 7 };

/* The limits between the columns, in degrees a second; left is positive. */
static const double TURN_LIMITS[TURNS + 1] = {INFINITY, 90, 45, 15, -15, -45, -90, -INFINITY};

static const table_column columns[] = {{"speed", true}, {"left 90+", true}, {"45-90", true},
                                       {"15-45", true}, {"straight", true}, {"15-45", true},
                                       {"45-90", true}, {"right 90+", true}};

/* The least of 1, 2 and 5 times a power of ten that is no less than a length. */
static double round_step(double length) {
    double power = pow(10, floor(log10(length)));
    return power * (length <= power ? 1 : length <= 2 * power ? 2 : length <= 5 * power ? 5 : 10);
}

void print_database(const gait_database *database, double height) {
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
    table rows = {.columns = columns, .column_count = COUNT_OF(columns)};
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
