#include "match/route.h"

#include "base/report.h"
#include "match/cells.h"
#include "text/numbers.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { TIME, X, Z, YAW, FIELDS };
enum { MOST_TITLES = 64 }; /* rows above the header */

static const char *const NAMES[FIELDS] = {"time", "x", "z", "yaw"};

/* Far beyond any scene, and within what a float key holds. */
static const double FARTHEST = 1e12;

/* Seconds at each end that give the velocity to go on at. */
static const double LAST_STRETCH = 0.1;

typedef struct layout {
    int columns[FIELDS]; /* or -1 */
    int count;
    int repeated; /* a field that two columns claim, or -1 */
    double yaw_unit, time_unit;
} layout;

static void read_unit(const char *unit, int field, layout *found) {
    unit += strspn(unit, " ([_/");
    if (field == YAW && (strncasecmp(unit, "deg", 3) == 0 || strstr(unit, "\xC2\xB0")))
        found->yaw_unit = DEGREE;
    if (field == TIME && strncasecmp(unit, "ms", 2) == 0) found->time_unit = 0.001;
}

/* A row without a digit, right under the header, gives the columns' units. */
static void read_units(cell_reader *reader, layout *found) {
    if (strcspn(reader->next, "0123456789") < strcspn(reader->next, "\r\n")) return;
    reader->row_ended = false;
    for (int column = 0; !reader->row_ended; column++) {
        char cell[CELL_SIZE];
        cell_read(reader, cell);
        for (int field = 0; field < FIELDS; field++)
            if (found->columns[field] == column) read_unit(cell, field, found);
    }
}

/* A heading is a name in any case, perhaps with a unit after it: "Time (s)", "yaw_deg". */
static void read_heading(char *cell, layout *found) {
    for (char *letter = cell; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    cell += strspn(cell, "# ");
    size_t length = strcspn(cell, " ([_/");
    for (int field = 0; field < FIELDS; field++) {
        if (strlen(NAMES[field]) != length || strncmp(cell, NAMES[field], length) != 0) continue;

        if (found->columns[field] >= 0 && cell[length]) continue; /* "x_velocity" after "x" */
        if (found->columns[field] >= 0) found->repeated = field;
        found->columns[field] = found->count;
        read_unit(cell + length, field, found);
    }
    found->count++;
}

/* Leaves the reader after the first row that, with some separator, names the three columns. */
static bool find_header(const char *text, cell_reader *reader, layout *found) {
    for (int line = 1; line <= MOST_TITLES && *text; line++) {
        for (const char *separator = ",;\t| "; *separator; separator++) {
            *reader = (cell_reader){text, line, *separator, false};
            *found = (layout){{-1, -1, -1, -1}, 0, -1, 1, 1};
            while (!reader->row_ended) {
                char cell[CELL_SIZE];
                cell_read(reader, cell);
                read_heading(cell, found);
            }
            /* A title may well mention all three, but not as its only words. */
            bool prose = *separator == ' ' && found->count > FIELDS;
            if (found->columns[TIME] >= 0 && found->columns[X] >= 0 && found->columns[Z] >= 0 &&
                !prose)
                return true;
        }
        text += strcspn(text, "\r\n");
        text += text[0] == '\r' && text[1] == '\n' ? 2 : *text != '\0';
    }
    return false;
}

/* Sets each value, to NaN if its cell is empty. A comment has none. */
static bool read_row(const char *path, cell_reader *reader, const layout *columns, double *values) {
    int line = reader->line;
    bool comment = strncmp(reader->next, "# ", 2) == 0; /* and not a spreadsheet's #DIV/0! */
    values[TIME] = values[X] = values[Z] = values[YAW] = NAN;
    reader->row_ended = false;
    for (int column = 0; !reader->row_ended; column++) {
        char cell[CELL_SIZE];
        cell_read(reader, cell);
        if (comment || !*cell) continue;
        if (column >= columns->count)
            return FAIL("%s: line %d: more cells than the header has%s", path, line,
                        reader->separator == ',' ? "; decimal commas need semicolons between cells"
                                                 : "");
        for (int field = 0; field < FIELDS; field++)
            if (columns->columns[field] == column &&
                !(cell_number(cell, &values[field]) && fabs(values[field]) <= FARTHEST))
                return FAIL("%s: line %d: %s: expected a number within %g, not \"%s\"", path, line,
                            NAMES[field], FARTHEST, cell);
    }
    return true;
}

static bool add_point(const char *path, int line, const layout *columns, const double *values,
                      route *read) {
    if (read->count == 0) read->has_yaw = !isnan(values[YAW]);
    for (int field = 0; field < FIELDS; field++)
        if (isnan(values[field]) != (field == YAW && !read->has_yaw))
            return FAIL("%s: line %d: %s is %s", path, line, NAMES[field],
                        isnan(values[field]) ? "missing" : "given, but not in the first row");
    route_point point = {values[TIME] * columns->time_unit, values[X], values[Z],
                         read->has_yaw ? values[YAW] * columns->yaw_unit : 0};
    if (read->count > 0) {
        const route_point *last = &read->points[read->count - 1];
        if (point.time == last->time && point.x == last->x && point.z == last->z) return true;
        if (point.time <= last->time)
            return FAIL("%s: line %d: times must rise, and %g follows %g", path, line, point.time,
                        last->time);
        point.yaw = last->yaw + remainder(point.yaw - last->yaw, 360 * DEGREE);
    }
    APPEND(read->points, read->count, point);
    return true;
}

bool route_parse(const char *path, const char *text, route *read) {
    cell_reader reader;
    layout columns;
    *read = (route){0};
    if (!find_header(text, &reader, &columns))
        return FAIL("%s: no header with the columns time, x and z; y is up, and is not read", path);
    if (columns.repeated >= 0)
        return FAIL("%s: the header has two columns named %s", path, NAMES[columns.repeated]);
    read_units(&reader, &columns);
    while (*reader.next) {
        double values[FIELDS];
        int line = reader.line;
        if (!read_row(path, &reader, &columns, values)) return false;
        bool blank = isnan(values[TIME]) && isnan(values[X]) && isnan(values[Z]);
        if (!blank && !add_point(path, line, &columns, values, read)) return false;
    }
    if (read->count < 2)
        return FAIL("%s: a route needs two points or more, and this has %d", path, read->count);
    for (int i = read->count - 1; i >= 0; i--)
        read->points[i].time -= read->points[0].time;
    return true;
}

static gait_delta within(const route *of, double time) {
    const route_point *a = of->points;
    for (int left = of->count - 1; left > 1; left -= left / 2)
        if (a[left / 2].time <= time) a += left / 2;
    double share = a[1].time > a->time ? (time - a->time) / (a[1].time - a->time) : 1;
    return (gait_delta){a->x + (a[1].x - a->x) * share, 0, a->z + (a[1].z - a->z) * share,
                        a->yaw + (a[1].yaw - a->yaw) * share};
}

gait_delta route_at(const route *of, double time) {
    double end = fmin(fmax(time, 0), route_seconds(of));
    gait_delta at = within(of, end);
    if (end == time) return at;
    double back = copysign(fmin(LAST_STRETCH, route_seconds(of)), end - time);
    gait_delta inner = within(of, end + back);
    at.x += (inner.x - at.x) * (time - end) / back;
    at.z += (inner.z - at.z) * (time - end) / back;
    return at;
}
