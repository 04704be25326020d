/* Reads the cells of CSV, and works out the field and the unit that a heading names. */
#include "convert/drive/csv.h"

#include "convert/text.h"
#include "core/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char MINUS_SIGN[] = "\xE2\x88\x92";
static const char HARD_SPACE[] = "\xC2\xA0";
static const char THIN_SPACE[] = "\xE2\x80\xAF";

static bool skip(const char **text, const char *word) {
    bool there = **text == *word && strncmp(*text, word, strlen(word)) == 0;
    if (there) *text += strlen(word);
    return there;
}

/* Reads a character, normalising every kind of line end, space and minus sign. */
static char next_character(gt_cell_reader *reader) {
    const char **at = &reader->next;
    if (skip(at, "\r\n") || skip(at, "\r") || skip(at, "\n")) {
        reader->line++;
        return '\n';
    }
    if (skip(at, HARD_SPACE) || skip(at, THIN_SPACE) ||
        (reader->separator != '\t' && skip(at, "\t")))
        return ' ';
    if (skip(at, MINUS_SIGN)) return '-';
    return (char)(**at ? *(*at)++ : '\0');
}

void gt_cell_read(gt_cell_reader *reader, char cell[CELL_SIZE]) {
    int length = 0;
    bool quoted = false;
    char c;
    while ((c = next_character(reader)) && (quoted || c != '\n')) {
        if (c == ' ' && length == 0) continue;
        if (!quoted && c == reader->separator) break;
        if (c == '"' && (quoted ? !skip(&reader->next, "\"") : length == 0))
            quoted = !quoted;
        else if (length < CELL_SIZE - 1)
            cell[length++] = c;
    }
    while (length > 0 && cell[length - 1] == ' ')
        length--;
    cell[length] = '\0';
    reader->row_ended = c != reader->separator;
}

bool gt_cell_number(const char *cell, double *value) {
    const char *point = strrchr(cell, '.');
    const char *comma = strrchr(cell, ',');
    const char *decimal = comma && (!point || comma > point) ? comma : point;
    char plain[CELL_SIZE];
    size_t length = 0;
    for (const char *at = cell; *at; at++) {
        bool groups = strchr(".,' ", *at) && at > cell && strspn(at + 1, "0123456789") == 3 &&
                      (!decimal || (at < decimal && *at != *decimal));
        if (!groups) plain[length++] = (char)(at == decimal ? '.' : *at);
    }
    plain[length] = '\0';
    return gt_number_parse(plain, length, value);
}

/* Each list of words has a space at both ends. */
static const struct {
    const char *words;
    route_field field;
} NAMES[] = {{" time t timestamp ", FIELD_TIME},
             {" x posx xpos px tx ", FIELD_X},
             {" z posz zpos pz tz ", FIELD_Z},
             {" y posy ypos py ty ", FIELD_Y},
             {" yaw ", FIELD_YAW},
             {" frame frames tick ticks ", FIELD_FRAME},
             {" heading facing bearing angle ", FIELD_DIRECTION}};

typedef struct unit {
    const char *words;
    route_field field; /* FIELD_X for any length */
    double size;
} unit;

static const unit UNITS[] = {
    {" s sec secs second seconds ", FIELD_TIME, 1},
    {" ms msec msecs millis millisec millisecs millisecond milliseconds ", FIELD_TIME, 1e-3},
    {" us \xC2\xB5s \xCE\xBCs usec micros microsecond microseconds ", FIELD_TIME, 1e-6},
    {" ns nsec nanos nanosecond nanoseconds ", FIELD_TIME, 1e-9},
    {" min mins minute minutes ", FIELD_TIME, 60},
    {" h hr hrs hour hours ", FIELD_TIME, 3600},
    {" frame frames tick ticks fps ", FIELD_TIME, NAN},
    {" m metre metres meter meters ", FIELD_X, 1},
    {" cm centimetre centimetres centimeter centimeters ", FIELD_X, 0.01},
    {" mm millimetre millimetres millimeter millimeters ", FIELD_X, 0.001},
    {" km kilometre kilometres kilometer kilometers ", FIELD_X, 1000},
    {" ft feet ", FIELD_X, 0.3048},
    {" inch inches ", FIELD_X, 0.0254},
    {" yd yard yards ", FIELD_X, 0.9144},
    {" rad rads radian radians ", FIELD_YAW, 1},
    {" deg degs degree degrees \xC2\xB0 \xC2\xBA ", FIELD_YAW, GT_RADIANS_PER_DEGREE},
    {" turns rev revs revolutions ", FIELD_YAW, 360 * GT_RADIANS_PER_DEGREE}};

static const char FILLERS[] =
    " in pos position loc location translation translate coord coordinate "
    "world root elapsed angle unit units ";

static const char OTHER_QUANTITIES[] =
    " v vel velocity speed rate dot per mps kph mph acc accel acceleration d delta diff step dir "
    "direction forward fwd facing heading normal tangent rot rotation quat euler scale size err "
    "error ";

static bool is_among(const char *word, const char *list) {
    char spaced[CELL_SIZE + 2];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return strstr(list, spaced) != NULL;
}

static bool is_letter(char c) {
    return gt_ascii_is_letter(c) || (unsigned char)c >= 0x80;
}

/* Reads the next run of letters or of digits, in lower case. A capital after a small letter starts
 * a word too. */
static bool next_word(const char **text, char word[CELL_SIZE]) {
    const char *at = *text;
    while (*at && !is_letter(*at) && !isdigit((unsigned char)*at))
        at++;
    int length = 0;
    for (bool letters = is_letter(*at); letters ? is_letter(*at) : isdigit((unsigned char)*at);
         at++) {
        if (length > 0 && isupper((unsigned char)*at) && islower((unsigned char)at[-1])) break;
        word[length++] = gt_ascii_lower(*at);
    }
    word[length] = '\0';
    *text = at;
    return length > 0;
}

static route_field field_named(const char *word) {
    for (int i = 0; i < GT_COUNT(NAMES); i++)
        if (is_among(word, NAMES[i].words)) return NAMES[i].field;
    return FIELD_NONE;
}

static const unit *unit_named(const char *word) {
    for (int i = 0; i < GT_COUNT(UNITS); i++)
        if (is_among(word, UNITS[i].words)) return &UNITS[i];
    return NULL;
}

/* The earliest in route_field wins, so "time (frames)" is a time and "yaw about y" is a yaw. */
static route_field field_of(const char *cell) {
    route_field field = FIELD_NONE;
    char word[CELL_SIZE];
    for (const char *at = cell; next_word(&at, word);)
        if (field_named(word) < field) field = field_named(word);
    if (field != FIELD_NONE || !next_word(&cell, word)) return field;
    return is_among(word, " seconds secs milliseconds ms ") ? FIELD_TIME : FIELD_NONE;
}

heading gt_heading_read(const char *cell) {
    heading read = {.field = field_of(cell)};
    snprintf(read.text, sizeof read.text, "%s", cell);
    if (read.field > FIELDS) return read;
    route_field measure = read.field == FIELD_Y || read.field == FIELD_Z ? FIELD_X : read.field;
    bool named = false;
    bool odd_suffix = false;
    char word[CELL_SIZE];
    for (const char *at = cell; next_word(&at, word);) {
        /* Before another word, "in" is only a preposition. */
        bool inches = strcmp(word, "in") == 0 && !at[strspn(at, " )]")];
        const unit *found = unit_named(inches ? "inch" : word);
        if (field_named(word) == read.field) {
            named = true;
        } else if (found && found->field == measure) {
            read.unit = isnan(read.unit) ? read.unit : found->size;
        } else if (is_among(word, OTHER_QUANTITIES) || (found && found->field == FIELD_TIME)) {
            read.field = FIELD_NONE; /* A length or an angle per time is a velocity. */
            return read;
        } else if (found) {
            read.unit = NAN;
        } else if (!is_among(word, FILLERS)) {
            read.qualified = true;
            odd_suffix |= named && field_named(word) != FIELD_Y;
        }
    }
    /* What follows a time or a yaw is its unit, whereas a length's may be "east" or "hips". */
    if (odd_suffix && read.unit == 0 && measure != FIELD_X) read.unit = NAN;
    return read;
}
