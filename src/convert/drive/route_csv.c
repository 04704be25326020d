/* Builds a route from the rows of a CSV file, converting its units. */
#include "convert/drive/csv.h"
#include "convert/text.h"

#include <math.h>
#include <string.h>

enum { MOST_TITLES = 64 }; /* The most rows that may come before the header. */

static const char *const NAMES[FIELDS] = {"time", "x", "z", "yaw", "y"};

/* These limits are far beyond any scene, and any clock that counts nanoseconds. */
static const double FARTHEST = 1e12;
static const double LATEST = 1e19;

/* A whole turn, with room for a file that rounds it up. */
static const double WHOLE_TURN = 6.3;

/* No route sustains this yaw rate from end to end, in radians a second. */
static const double SPINNING = 180 * GT_RADIANS_PER_DEGREE;

typedef struct column {
    heading name;
    int index;     /* It is -1 if there is no such column. */
    bool repeated; /* Another column matches the field equally well. */
} column;

typedef struct layout {
    column columns[FIELD_NONE + 1]; /* Indexed by route_field. */
    int count;
} layout;

static bool has(const layout *found, route_field field) {
    return found->columns[field].index >= 0;
}

static void add_column(layout *found, const char *cell) {
    heading name = gt_heading_read(cell);
    column *own = &found->columns[name.field];
    if (own->index < 0 || (own->name.qualified && !name.qualified))
        *own = (column){name, found->count, false};
    else if (own->name.qualified == name.qualified)
        own->repeated = true;
    found->count++;
}

static layout read_header(gt_cell_reader *reader) {
    layout found = {0};
    for (int field = 0; field <= FIELD_NONE; field++)
        found.columns[field].index = -1;
    while (!reader->row_ended) {
        char cell[CELL_SIZE];
        gt_cell_read(reader, cell);
        add_column(&found, cell);
    }
    return found;
}

/* Leaves the reader after the first row that, with some separator, names a time and two axes. */
static bool find_header(const char *text, gt_cell_reader *reader, layout *found) {
    for (int line = 1; line <= MOST_TITLES && *text; line++) {
        for (const char *separator = ",;\t| "; *separator; separator++) {
            *reader = (gt_cell_reader){text + (*text == '#'), line, *separator, false};
            *found = read_header(reader);
            /* A title may well mention all three, but not as its only words. */
            bool prose = *separator == ' ' && has(found, FIELD_NONE) && found->count > 4;
            if ((has(found, FIELD_TIME) || has(found, FIELD_FRAME)) && has(found, FIELD_X) &&
                (has(found, FIELD_Z) || has(found, FIELD_Y)) && !prose)
                return true;
        }
        text += strcspn(text, "\r\n");
        text += text[0] == '\r' && text[1] == '\n' ? 2 : *text != '\0';
    }
    return false;
}

/* A row without a digit, right under the header, gives the columns' units. */
static void read_units(gait_job *job, gt_cell_reader *reader, layout *found) {
    if (strcspn(reader->next, "0123456789") < strcspn(reader->next, "\r\n")) return;
    reader->row_ended = false;
    for (int index = 0; !reader->row_ended; index++) {
        char cell[CELL_SIZE];
        gt_cell_read(reader, cell);
        for (int field = 0; field < FIELDS && *cell; field++) {
            column *own = &found->columns[field];
            if (own->index != index) continue;
            own->name = gt_heading_read(gt_job_format(job, "%.60s %.60s", own->name.text, cell));
            if (own->name.field != (route_field)field) own->name.unit = NAN;
        }
    }
}

static bool check_header(gait_job *job, const char *path, const layout *found) {
    static const char *const UNITS[] = {"seconds or ms", "the clips' units, m or cm",
                                        "the clips' units, m or cm", "radians or degrees"};
    if (!has(found, FIELD_TIME))
        return GT_JOB_FAIL(
            job, "%s: \"%s\" counts frames, whose rate is not known; add a column time, in seconds",
            path, found->columns[FIELD_FRAME].name.text);
    if (!has(found, FIELD_Z))
        return GT_JOB_FAIL(
            job,
            "%s: it needs the columns time, x and z, and y is up. If z is up, put -y in "
            "the column z (+y from a left-handed program)",
            path);
    for (int field = FIELD_TIME; field <= FIELD_YAW; field++) {
        const column *own = &found->columns[field];
        if (own->repeated)
            return GT_JOB_FAIL(job, "%s: the header has two columns named %s", path, NAMES[field]);
        if (isnan(own->name.unit))
            return GT_JOB_FAIL(job, "%s: the unit of \"%s\" cannot be converted; give %s in %s",
                               path, own->name.text, NAMES[field], UNITS[field]);
    }
    if (has(found, FIELD_DIRECTION) && !has(found, FIELD_YAW))
        GT_NOTICE(job,
                  "%s: \"%s\" is not read; for the character to face that way, name it yaw, which "
                  "turns from +z towards +x",
                  path, found->columns[FIELD_DIRECTION].name.text);
    return true;
}

/* Sets each value, to NaN if its cell is empty. A comment has none. */
static bool read_row(gait_job *job, const char *path, gt_cell_reader *reader, const layout *found,
                     double *values) {
    int line = reader->line;
    bool comment =
        strncmp(reader->next, "# ", 2) == 0; /* The space tells it from a spreadsheet's #DIV/0!. */
    for (int field = 0; field < FIELDS; field++)
        values[field] = NAN;
    reader->row_ended = false;
    for (int index = 0; !reader->row_ended; index++) {
        char cell[CELL_SIZE];
        gt_cell_read(reader, cell);
        if (comment || !*cell) continue;
        if (index >= found->count)
            return GT_JOB_FAIL(
                job, "%s: line %d: more cells than the header has%s", path, line,
                reader->separator == ',' ? "; decimal commas need semicolons between cells" : "");
        for (int field = 0; field < FIELDS; field++) {
            if (found->columns[field].index != index) continue;
            double limit = field == FIELD_TIME ? LATEST : FARTHEST;
            if (gt_cell_number(cell, &values[field]) && fabs(values[field]) <= limit) continue;
            if (field != FIELD_Y)
                return GT_JOB_FAIL(job, "%s: line %d: %s: expected a number within %g, not \"%s\"",
                                   path, line, NAMES[field], limit, cell);
            values[field] = NAN;
        }
    }
    return true;
}

/* The point keeps the file's units. */
static bool add_point(gait_job *job, const char *path, int line, const double *values,
                      gt_timed_route *read) {
    if (read->count == 0) read->has_yaw = !isnan(values[FIELD_YAW]);
    for (int field = FIELD_TIME; field <= FIELD_YAW; field++)
        if ((bool)isnan(values[field]) != (field == FIELD_YAW && !read->has_yaw))
            return GT_JOB_FAIL(job, "%s: line %d: %s is %s", path, line, NAMES[field],
                               isnan(values[field]) ? "missing"
                                                    : "given, but not in the first row");
    gt_route_point point = {values[FIELD_TIME], values[FIELD_X], values[FIELD_Y], values[FIELD_Z],
                            read->has_yaw ? values[FIELD_YAW] : 0};
    if (read->count > 0) {
        const gt_route_point *last = &read->points[read->count - 1];
        if (point.time == last->time && point.x == last->x && point.z == last->z) return true;
        if (point.time <= last->time)
            return GT_JOB_FAIL(job, "%s: line %d: times must rise, and %g follows %g", path, line,
                               point.time, last->time);
    }
    if (!GT_APPEND(job, read->points, read->count, point)) return false;
    return true;
}

static double or_else(double unit, double otherwise) {
    return unit > 0 ? unit : otherwise;
}

/* Converts to seconds from the start, to radians, and to the unit of x. An axis that names no unit
 * has the unit of the other. */
static void convert(const layout *found, gt_timed_route *read) {
    const column *columns = found->columns;
    read->unit = or_else(columns[FIELD_X].name.unit, columns[FIELD_Z].name.unit);
    double y_scale = read->unit > 0 ? or_else(columns[FIELD_Y].name.unit / read->unit, 1) : 1;
    double z_scale = read->unit > 0 ? or_else(columns[FIELD_Z].name.unit / read->unit, 1) : 1;
    double per_second = 1 / or_else(columns[FIELD_TIME].name.unit, 1);
    double start = read->points[0].time;
    for (gt_route_point *point = read->points; point < read->points + read->count; point++) {
        point->time = (point->time - start) / per_second;
        point->y *= y_scale;
        point->z *= z_scale;
        point->yaw *= or_else(columns[FIELD_YAW].name.unit, 1);
    }
}

/* Rejects degrees that pose as radians. A yaw in radians exceeds a whole turn only gradually, and
 * at a rate that a character can turn at. */
static bool check_radians(gait_job *job, const char *path, const gt_timed_route *read) {
    double largest = 0;
    double turned = 0;
    bool leaps = false;
    for (int i = 0; i < read->count; i++) {
        double step = read->points[i].yaw - (i > 0 ? read->points[i - 1].yaw : 0);
        leaps |= fabs(step) > WHOLE_TURN;
        turned += i > 0 ? fabs(step) : 0;
        largest = fmax(largest, fabs(read->points[i].yaw));
    }
    if (largest <= WHOLE_TURN || (!leaps && turned <= SPINNING * gt_route_duration(read)))
        return true;
    return GT_JOB_FAIL(
        job,
        "%s: the yaw reaches %g, which looks like degrees; name its column \"yaw (deg)\" or "
        "\"yaw (rad)\"",
        path, largest);
}

bool gt_route_parse(gait_job *job, const char *path, const char *text, gt_timed_route *read) {
    gt_cell_reader reader;
    layout found;
    *read = (gt_timed_route){0};
    if (!find_header(text, &reader, &found))
        return GT_JOB_FAIL(
            job, "%s: no header with the columns time, x and z, which are %s with y up", path,
            job->route_is_stick ? "a velocity in units a second," : "positions");
    read_units(job, &reader, &found);
    if (!check_header(job, path, &found)) return false;
    while (*reader.next) {
        double values[FIELDS];
        int line = reader.line;
        if (!read_row(job, path, &reader, &found, values)) return false;
        bool blank = isnan(values[FIELD_TIME]) && isnan(values[FIELD_X]) && isnan(values[FIELD_Z]);
        if (!blank && !add_point(job, path, line, values, read)) return false;
    }
    if (read->count < 2)
        return GT_JOB_FAIL(job, "%s: %s or more, and this has %d", path,
                           job->route_is_stick ? "a stick ends at its last row, so it needs two"
                                               : "a route needs two points",
                           read->count);
    convert(&found, read);
    if (found.columns[FIELD_YAW].name.unit == 0 && !check_radians(job, path, read)) return false;
    for (gt_route_point *point = read->points + 1; point < read->points + read->count; point++)
        point->yaw =
            point[-1].yaw + remainder(point->yaw - point[-1].yaw, 360 * GT_RADIANS_PER_DEGREE);
    return true;
}
