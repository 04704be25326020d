/* A value is turned into the text that its flag would take, so that both are checked alike. */
#include "options/config_keys.h"

#include "base/report.h"
#include "match/keys.h"
#include "options/shared.h"
#include "text/numbers.h"
#include "text/suggest.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const option_group *const groups[] = {&clip_keys,     &extraction_options,
                                             &bvh_options,   &compile_options,
                                             &match_options, &match_clip_keys};

bool config_expected(const char *place, const char *expected, json_object *value) {
    return FAIL("%s: expected %s, not %.60s", place, expected,
                json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE));
}

/* "min-travel" is "minTravel". */
static const char *key_of(const option *row) {
    char *key = format("%s", row->name), *end = key;
    for (const char *letter = row->name; *letter; letter++)
        *end++ = (char)(*letter == '-' ? toupper((unsigned char)*++letter) : *letter);
    *end = '\0';
    return key;
}

bool config_is_number(json_object *value) {
    return (json_object_is_type(value, json_type_int) ||
            json_object_is_type(value, json_type_double)) &&
           isfinite(json_object_get_double(value));
}

static bool is_text(json_object *value) {
    return json_object_is_type(value, json_type_string);
}

/* Where a list is allowed, a single value is a list of one. */
static size_t item_count(json_object *value) {
    return json_object_is_type(value, json_type_array) ? json_object_array_length(value) : 1;
}

static json_object *item_at(json_object *value, size_t index) {
    if (!json_object_is_type(value, json_type_array)) return value;
    return json_object_array_get_idx(value, index);
}

/* A list of exactly `count` numbers as text; one that is no number, as none would be. */
static const char *joined(json_object *list, size_t count, const char *separator) {
    if (item_count(list) != count) return "";
    const char *text = "";
    for (size_t i = 0; i < count; i++) {
        json_object *item = item_at(list, i);
        if (item && !config_is_number(item)) return "";
        text = format("%s%s%s", text, i ? separator : "", item ? json_object_get_string(item) : "");
    }
    return text;
}

/* The text for a flag; "", which no option takes, if the value is of the wrong type. */
static const char *flag_text(const option *row, json_object *value) {
    if (row->kind == OPTION_NUMBER || row->kind == OPTION_INTEGER || row->kind == OPTION_ANGLE)
        return joined(value, 1, "");
    if (is_text(value)) return format("%s", json_object_get_string(value));
    if (row->kind == OPTION_RANGE) return joined(value, 2, ":");
    if (row->kind == OPTION_AXIS) return joined(value, 3, ",");
    if (row->kind == OPTION_CHOICE && json_object_is_type(value, json_type_boolean))
        return json_object_get_boolean(value) ? "yes" : "no";
    return "";
}

static bool read_value(const char *place, const option *row, json_object *value, settings *into) {
    setting parsed;
    const char *expected = setting_parse(row, flag_text(row, value), &parsed);
    if (row->kind == OPTION_SWITCH) {
        if (!json_object_is_type(value, json_type_boolean)) expected = "true or false";
        parsed.numbers[0] = json_object_get_boolean(value);
    }
    if (expected && row->kind == OPTION_RANGE) expected = "[FROM, TO], rising, in seconds";
    if (expected) return config_expected(place, expected, value);
    APPEND(into->items, into->count, parsed);
    return true;
}

static bool read_radians(const char *place, const option *row, json_object *value, settings *into) {
    setting parsed = {row, "", .numbers = {json_object_get_double(value)}};
    double least = row->least * DEGREE, most = row->most * DEGREE;
    if (!config_is_number(value) || parsed.numbers[0] < least || parsed.numbers[0] > most)
        return config_expected(
            place, format("radians from %g to %.4g (or use %sDegrees)", least, most, key_of(row)),
            value);
    APPEND(into->items, into->count, parsed);
    return true;
}

static bool read_moments(const char *place, const option *row, json_object *value, settings *into) {
    if (!json_object_is_type(value, json_type_object))
        return config_expected(place, "names with times, as {\"step\": [0.1, 0.6]}", value);
    json_object_iter member;
    json_object_object_foreachC(value, member) {
        for (size_t i = 0; i < item_count(member.val); i++) {
            json_object *time = item_at(member.val, i);
            if (!config_is_number(time))
                return config_expected(format("%s.%s", place, member.key), "seconds", time);
            setting moment = {row, format("%s", member.key),
                              .numbers = {json_object_get_double(time)}};
            APPEND(into->items, into->count, moment);
        }
    }
    return true;
}

static bool read_records(const char *place, const option *row, json_object *list, settings *into) {
    for (size_t i = 0; i < item_count(list); i++) {
        settings *record = allocate(1, sizeof *record);
        if (!config_read_record(format("%s[%zu]", place, i), row->fields, item_at(list, i), record))
            return false;
        APPEND(into->items, into->count, ((setting){row, "", .record = record}));
    }
    return true;
}

static bool read_option(const char *place, const option *row, json_object *value, settings *into) {
    if (!value) return true; /* null, as scripts write for what is not set */
    if (row->kind == OPTION_MOMENTS) return read_moments(place, row, value, into);
    if (row->kind == OPTION_RECORD) return read_records(place, row, value, into);
    if (row->kind == OPTION_ANGLE) return read_radians(place, row, value, into);
    if (!row->repeats) return read_value(place, row, value, into);
    for (size_t i = 0; i < item_count(value); i++)
        if (!read_value(place, row, item_at(value, i), into)) return false;
    return true;
}

bool config_read_record(const char *place, const option *fields, json_object *object,
                        settings *into) {
    if (!json_object_is_type(object, json_type_object))
        return config_expected(place, "an object", object);
    json_object_iter member;
    json_object_object_foreachC(object, member) {
        const char *within = format("%s.%s", place, member.key);
        suggestion search = {.typed = member.key};
        const option *row = fields;
        for (; row->name && strcmp(member.key, key_of(row)) != 0; row++)
            suggestion_offer(&search, key_of(row));
        if (!row->name) return FAIL("%s: unknown key%s", within, suggestion_text(&search, ""));
        if (!read_option(within, row, member.val, into)) return false;
    }
    for (const option *row = fields; row->name; row++)
        if (row->required && !setting_find(into, row->name))
            return FAIL("%s.%s: missing", place, key_of(row));
    return true;
}

bool config_read_key(const char *place, const char *key, json_object *value, settings *into) {
    suggestion search = {.typed = key};
    place = format("%s.%s", place, key);
    for (int i = 0; i < COUNT_OF(groups); i++)
        for (const option *row = groups[i]->options; row->name; row++) {
            const char *known = key_of(row);
            if (strcmp(key, known) == 0) return read_option(place, row, value, into);
            if (row->kind == OPTION_ANGLE && strcmp(key, format("%sDegrees", known)) == 0)
                return read_value(place, row, value, into);
            suggestion_offer(&search, known);
        }
    suggestion_offer(&search, "file");
    suggestion_offer(&search, "clip");
    if (search.nearest && strcmp(search.nearest, key) == 0)
        return FAIL("%s: this key belongs in an entry of \"clips\"", place);
    return FAIL("%s: unknown key%s", place, suggestion_text(&search, ""));
}
