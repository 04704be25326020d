/* Reads a config, and finds the entries that match a clip. Each value is converted to the text that
 * gait_job_set would take, so that both are checked by the same code. */
#include "convert/config.h"

#include "convert/options.h"
#include "convert/text.h"
#include "io/files.h"
#include "io/json/value.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CONFIG_VERSION = 1,
    LONGEST_QUOTE = 60, /* Bytes of a wrong value that a message shows. */
    /* An upper bound on the number of keys that one object of a config can have. */
    MOST_KEYS = 64,
    MOST_UNUSED = 5 /* The most unused entries that one notice names. */
};

/* The start of a value as compact JSON, for a message. */
static void quote_value(const gt_json *value, char *text, size_t size) {
    if (value->kind == GT_JSON_STRING) {
        gt_append(text, size, "\"%s\"", value->text);
    } else if (value->kind != GT_JSON_ARRAY && value->kind != GT_JSON_OBJECT) {
        gt_append(text, size, "%.*s", (int)value->size, value->text);
    } else {
        gt_append(text, size, value->kind == GT_JSON_ARRAY ? "[" : "{");
        GT_JSON_EACH(item, value) {
            if (strlen(text) + 1 >= size) return;
            if (item != gt_json_first(value)) gt_append(text, size, ",");
            if (item->key) gt_append(text, size, "\"%s\":", item->key);
            quote_value(item, text, size);
        }
        gt_append(text, size, value->kind == GT_JSON_ARRAY ? "]" : "}");
    }
}

static bool fail_expecting(gait_job *job, const char *location, const char *expected,
                           const gt_json *value) {
    char quoted[LONGEST_QUOTE + 1] = "";
    quote_value(value, quoted, sizeof quoted);
    return GT_JOB_FAIL(job, "%s: expected %s, not %s", location, expected, quoted);
}

static bool fail_unknown_key(gait_job *job, const char *location, const char *nearest) {
    if (!nearest) return GT_JOB_FAIL(job, "%s: unknown key", location);
    return GT_JOB_FAIL(job, "%s: unknown key; did you mean \"%s\"?", location, nearest);
}

/* Appends the names in a table to `keys`, and returns the new count. */
static int list_keys(const gait_option *table, const char **keys, int count) {
    for (; table->name && count < MOST_KEYS; table++)
        keys[count++] = table->name;
    return count;
}

static bool read_number(const gt_json *value, double *number) {
    return gt_json_is(value, GT_JSON_NUMBER) && gt_number_parse(value->text, value->size, number);
}

/* Where a list is allowed, a single value is a list of one. */
static const gt_json *first_item(const gt_json *value) {
    return value->kind == GT_JSON_ARRAY ? gt_json_first(value) : value;
}

static const gt_json *next_item(const gt_json *value, const gt_json *item) {
    return value->kind == GT_JSON_ARRAY ? gt_json_next(value, item) : NULL;
}

/* Joins a JSON list of exactly `count` numbers into one text, in which null becomes an empty field.
 * Any other value gives "". */
static const char *join_numbers(gait_job *job, const gt_json *list, int count,
                                const char *separator) {
    if ((list->kind == GT_JSON_ARRAY ? gt_json_count(list) : 1) != count) return "";
    const char *text = "";
    for (const gt_json *item = first_item(list); item; item = next_item(list, item)) {
        if (item->kind != GT_JSON_NULL && item->kind != GT_JSON_NUMBER) return "";
        text = gt_job_format(job, "%s%s%.*s", text, item == first_item(list) ? "" : separator,
                             item->kind == GT_JSON_NULL ? 0 : (int)item->size, item->text);
    }
    return text;
}

/* A value of the wrong type gives "", which no option accepts. */
static const char *value_as_text(gait_job *job, const gait_option *option, const gt_json *value) {
    gait_option_kind kind = option->kind;
    bool is_boolean = value->kind == GT_JSON_BOOLEAN;
    if (kind == GAIT_OPTION_SWITCH)
        return !is_boolean ? "" : gt_json_is_true(value) ? "true" : "false";
    if (kind == GAIT_OPTION_NUMBER || kind == GAIT_OPTION_INTEGER || kind == GAIT_OPTION_ANGLE)
        return join_numbers(job, value, 1, "");
    if (value->kind == GT_JSON_STRING) return value->text;
    if (kind == GAIT_OPTION_RANGE) return join_numbers(job, value, 2, ":");
    if (kind == GAIT_OPTION_AXIS) return join_numbers(job, value, 3, ",");
    if (kind == GAIT_OPTION_CHOICE && is_boolean) return gt_json_is_true(value) ? "yes" : "no";
    return "";
}

static bool read_value(gait_job *job, const char *location, const gait_option *option,
                       bool in_degrees, const gt_json *value, gt_settings *into) {
    gt_setting parsed;
    const char *text = value_as_text(job, option, value);
    const char *expected = gt_setting_parse(job, option, text, in_degrees, &parsed);
    if (expected && option->kind == GAIT_OPTION_RANGE) expected = "[FROM, TO], rising, in seconds";
    if (expected) return fail_expecting(job, location, expected, value);
    return GT_APPEND(job, into->items, into->count, parsed);
}

static bool read_record(gait_job *job, const char *location, const gait_option *fields,
                        const gt_json *object, gt_settings *into);

static const gait_option marker_keys[] = {
    {"time", .kind = GAIT_OPTION_NUMBER, .least = -86400, .most = 86400, .required = true},
    {"length", .kind = GAIT_OPTION_NUMBER, .most = 86400},
    {0}};

/* Reads a marker's time and length into a setting's first two numbers. */
static bool read_marker(gait_job *job, const char *location, const gt_json *value,
                        gt_setting *setting) {
    if (value->kind != GT_JSON_OBJECT)
        return read_number(value, &setting->numbers[0]) ||
               fail_expecting(job, location, "seconds", value);
    gt_settings record = {0};
    if (!read_record(job, location, marker_keys, value, &record)) return false;
    setting->numbers[0] = gt_setting_number(&record, "time", 0);
    setting->numbers[1] = gt_setting_number(&record, "length", 0);
    return true;
}

static bool read_times(gait_job *job, const char *location, const gait_option *option,
                       const gt_json *object, gt_settings *into) {
    if (object->kind != GT_JSON_OBJECT)
        return fail_expecting(job, location, "names with times, as {\"step\": [0.1, 0.6]}", object);
    GT_JSON_EACH(member, object) {
        for (const gt_json *time = first_item(member); time; time = next_item(member, time)) {
            gt_setting setting = {.option = option, .text = member->key};
            const char *within = gt_job_format(job, "%s.%s", location, member->key);
            if (!read_marker(job, within, time, &setting)) return false;
            if (!GT_APPEND(job, into->items, into->count, setting)) return false;
        }
    }
    return true;
}

static bool read_option(gait_job *job, const char *location, const gait_option *option,
                        const gt_json *value, gt_settings *into) {
    if (value->kind == GT_JSON_NULL) return true; /* Scripts write null for what is not set. */
    if (option->kind == GAIT_OPTION_TIMES) return read_times(job, location, option, value, into);
    if (!option->repeats) return read_value(job, location, option, false, value, into);
    int index = 0;
    for (const gt_json *item = first_item(value); item; item = next_item(value, item)) {
        if (option->kind != GAIT_OPTION_RECORD) {
            if (!read_value(job, location, option, false, item, into)) return false;
            continue;
        }
        gt_settings *record = gt_job_allocate(job, 1, sizeof *record);
        const char *within = gt_job_format(job, "%s[%d]", location, index++);
        if (!record || !read_record(job, within, option->fields, item, record) ||
            !GT_APPEND(job, into->items, into->count, ((gt_setting){option, "", .record = record})))
            return false;
    }
    return true;
}

/* Of two members with one key, only the last counts. */
static bool is_overridden(const gt_json *object, const gt_json *member) {
    for (const gt_json *later = member; (later = gt_json_next(object, later));)
        if (strcmp(later->key, member->key) == 0) return true;
    return false;
}

static bool read_record(gait_job *job, const char *location, const gait_option *fields,
                        const gt_json *object, gt_settings *into) {
    if (object->kind != GT_JSON_OBJECT) return fail_expecting(job, location, "an object", object);
    GT_JSON_EACH(member, object) {
        if (is_overridden(object, member)) continue;
        const char *within = gt_job_format(job, "%s.%s", location, member->key);
        const gait_option *option = gt_option_in(fields, member->key);
        const char *keys[MOST_KEYS];
        if (!option)
            return fail_unknown_key(
                job, within, gait_text_nearest(member->key, keys, list_keys(fields, keys, 0)));
        if (!read_option(job, within, option, member, into)) return false;
    }
    for (const gait_option *option = fields; option->name; option++)
        if (option->required && !gt_setting_find(into, option->name))
            return GT_JOB_FAIL(job, "%s.%s: missing", location, option->name);
    return true;
}

static bool read_clip_key(gait_job *job, const char *location, const gt_json *member,
                          gt_settings *into) {
    bool in_degrees;
    const gait_option *option = gt_option_find(gt_config_tables, member->key, &in_degrees);
    if (option && in_degrees) return read_value(job, location, option, true, member, into);
    if (option) return read_option(job, location, option, member, into);
    if (strcmp(member->key, "file") == 0 || strcmp(member->key, "clip") == 0)
        return GT_JOB_FAIL(job, "%s: this key belongs in an entry of \"clips\"", location);
    const char *keys[MOST_KEYS + 2];
    int count = 0;
    for (const gait_option *const *table = gt_config_tables; *table; table++)
        count = list_keys(*table, keys, count);
    keys[count++] = "file";
    keys[count++] = "clip";
    return fail_unknown_key(job, location, gait_text_nearest(member->key, keys, count));
}

/* `entry` is NULL for the defaults, which take no patterns. */
static bool read_clip_keys(gait_job *job, const char *location, const gt_json *object,
                           gt_config_entry *entry, gt_settings *into) {
    if (object->kind != GT_JSON_OBJECT) return fail_expecting(job, location, "an object", object);
    GT_JSON_EACH(member, object) {
        if (is_overridden(object, member)) continue;
        const char *within = gt_job_format(job, "%s.%s", location, member->key);
        const char **pattern = NULL;
        if (entry && strcmp(member->key, "file") == 0) pattern = &entry->file;
        if (entry && strcmp(member->key, "clip") == 0) pattern = &entry->clip;
        if (pattern && member->kind != GT_JSON_STRING)
            return fail_expecting(job, within, "a name or a pattern", member);
        if (pattern)
            *pattern = member->text;
        else if (!read_clip_key(job, within, member, into))
            return false;
    }
    if (gt_setting_find(into, "scale") && gt_setting_find(into, "height"))
        return GT_JOB_FAIL(job, "%s: give \"scale\" or \"height\", not both", location);
    return true;
}

static bool read_entries(gait_job *job, const char *location, const gt_json *list) {
    gt_config *config = &job->config;
    if (list->kind != GT_JSON_ARRAY)
        return fail_expecting(job, location, "a list of entries", list);
    GT_JSON_EACH(object, list) {
        gt_config_entry entry = {0};
        const char *within = gt_job_format(job, "%s[%d]", location, config->count);
        if (!read_clip_keys(job, within, object, &entry, &entry.settings) ||
            !GT_APPEND(job, config->entries, config->count, entry))
            return false;
    }
    return true;
}

static bool read_section(gait_job *job, const gt_json *section) {
    static const char *const keys[] = {"version", "defaults", "clips", "match"};
    const char *key = section->key;
    const char *location = gt_job_format(job, "%s: %s", job->config.path, key);
    double version;
    if (strcmp(key, "version") == 0)
        return (read_number(section, &version) && version == CONFIG_VERSION) ||
               fail_expecting(job, location, "1, the version that this gait reads", section);
    if (strcmp(key, "defaults") == 0)
        return read_clip_keys(job, location, section, NULL, &job->config.defaults);
    if (strcmp(key, "clips") == 0) return read_entries(job, location, section);
    if (strcmp(key, "match") == 0)
        return read_record(job, location, gt_match_section, section, &job->config.match);
    return fail_unknown_key(job, location, gait_text_nearest(key, keys, GT_COUNT(keys)));
}

/* Names the mistakes that people make when they write JSON by hand. The parser's message has the
 * form "byte N (line N): cause". */
static bool fail_syntax(gait_job *job, const char *path, const char *text, const char *message) {
    const char *cause = strstr(message, "): ");
    if (strncmp(message, "byte ", strlen("byte ")) != 0 || !cause)
        return GT_JOB_FAIL(job, "%s: %s", path, message);
    cause += strlen("): ");
    size_t end = strtoul(message + strlen("byte "), NULL, 10);
    if (end > strlen(text)) end = strlen(text);
    size_t before = end;
    while (before > 0 && isspace((unsigned char)text[before - 1]))
        before--;
    if (text[end] == '/' || text[end] == '#') cause = "it allows no comments";
    if (before > 0 && text[before - 1] == ',' && (text[end] == ']' || text[end] == '}'))
        cause = "it allows no comma before a closing bracket";
    int line = 1;
    for (size_t i = 0; i < end; i++)
        line += text[i] == '\n';
    return GT_JOB_FAIL(job, "%s: line %d: not JSON: %s", path, line, cause);
}

bool gt_config_read(gait_job *job, const char *path, const char *text) {
    job->config = (gt_config){.path = path, .text = text};
    char *copy = gt_job_allocate(job, strlen(text) + 1, 1); /* Parsing overwrites it. */
    if (!copy) return false;
    memcpy(copy, text, strlen(text) + 1);
    const gt_json *root;
    gait_error error;
    gait_status status = gt_json_parse(&job->arena, copy, strlen(text), 0, &root, &error);
    if (status == GAIT_ERROR_DATA) return fail_syntax(job, path, text, error.message);
    if (!gt_job_check(job, path, status, &error)) return false;
    if (root->kind != GT_JSON_OBJECT) return fail_expecting(job, path, "an object", root);

    /* The version is read first, so that a later version is not blamed for its new keys. */
    const gt_json *version = gt_json_get(root, "version");
    if (!version)
        return GT_JOB_FAIL(job, "%s: version: missing; begin with {\"version\": %d", path,
                           CONFIG_VERSION);
    if (!read_section(job, version)) return false;
    GT_JSON_EACH(section, root) {
        if (!is_overridden(root, section) && !read_section(job, section)) return false;
    }
    job->config.used = gt_job_allocate(job, (size_t)job->config.count, sizeof(bool));
    job->figures.config_entries_used = job->config.used;
    job->figures.config_entry_count = job->config.used ? job->config.count : 0;
    return job->config.used != NULL;
}

/* Returns the end of the pattern's first element if that matches the byte, and otherwise NULL. An
 * element is a byte, an escaped byte, "?", or a set such as "[a-z]" or "[!0-9]". */
static const char *match_element(const char *pattern, unsigned char byte) {
    if (*pattern == '?') return pattern + 1;
    if (*pattern == '[') {
        bool negated = pattern[1] == '!' || pattern[1] == '^';
        const char *first = pattern + 1 + negated;
        const char *end = *first ? strchr(first + 1, ']') : NULL;
        bool found = false;
        for (const char *at = first; end && at < end; at++) {
            unsigned char low = (unsigned char)*at;
            if (at + 2 < end && at[1] == '-') at += 2;
            found |= byte >= low && byte <= (unsigned char)*at;
        }
        if (end) return found != negated ? end + 1 : NULL;
    }
    if (*pattern == '\\') pattern++;
    return *pattern && (unsigned char)*pattern == byte ? pattern + 1 : NULL;
}

/* Matches as a shell does. This is not fnmatch, which only POSIX has. After a mismatch it returns
 * to the last star only, so the time is at most the product of the two lengths. */
static bool glob_matches(const char *pattern, const char *name, size_t length) {
    const char *after_star = NULL;
    size_t retry = 0;
    for (size_t at = 0; at < length;) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = at;
            continue;
        }
        pattern = match_element(pattern, (unsigned char)name[at++]);
        if (pattern) continue;
        if (!after_star) return false;
        pattern = after_star;
        at = ++retry;
    }
    return !pattern[strspn(pattern, "*")];
}

/* A name matches itself even if it holds brackets. */
static bool name_matches(const char *pattern, const char *name, size_t length) {
    return !pattern || (strlen(pattern) == length && strncmp(pattern, name, length) == 0) ||
           glob_matches(pattern, name, length);
}

/* A pattern may leave out the extension, and any folders at the start. */
static bool file_matches(const char *pattern, const char *path) {
    for (const char *tail = path; tail; tail = strchr(tail, '/')) {
        tail += *tail == '/';
        if (pattern && !strchr(pattern, '/') && strchr(tail, '/')) continue;
        if (name_matches(pattern, tail, strlen(tail)) ||
            name_matches(pattern, tail, (size_t)(gt_path_extension(tail) - tail)))
            return true;
    }
    return false;
}

bool gt_config_fits_file(const gt_config_entry *entry, const char *file) {
    return file_matches(entry->file, file);
}

gt_settings gt_config_settings(gait_job *job, const char *file, const char *clip) {
    return gt_config_clip_settings(job, file, clip, GAIT_NONE);
}

gt_settings gt_config_clip_settings(gait_job *job, const char *file, const char *clip, int index) {
    const char *number = gt_job_format(job, "#%d", index);
    const gt_config *config = &job->config;
    /* The one clip of a BVH file is named after the file. */
    const char *name = clip ? clip : gt_file_stem(job, file);
    gt_settings found = config->defaults;
    for (int i = 0; i < config->count; i++) {
        const gt_config_entry *entry = &config->entries[i];
        bool fits_clip = name_matches(entry->clip, name, strlen(name)) ||
                         (index != GAIT_NONE && strcmp(entry->clip, number) == 0);
        if (!fits_clip || !file_matches(entry->file, file)) continue;
        if (clip || !entry->clip) config->used[i] = true;
        found = gt_settings_overlay(job, &found, &entry->settings);
    }
    return gt_settings_overlay(job, &found, &job->options);
}

void gait_job_report_unused_config(gait_job *job, const bool *used) {
    if (!job || !used) return;
    const char *list = "";
    int unused = 0;
    for (int i = 0; i < job->figures.config_entry_count; i++) {
        const gt_config_entry *entry = &job->config.entries[i];
        const char *pattern = entry->clip ? entry->clip : entry->file;
        if (!used[i] && pattern && unused++ < MOST_UNUSED)
            list =
                gt_job_format(job, "%s%sclips[%d] (\"%s\")", list, *list ? ", " : "", i, pattern);
    }
    if (unused > MOST_UNUSED)
        list = gt_job_format(job, "%s and %d more", list, unused - MOST_UNUSED);
    if (unused > 0) GT_NOTICE(job, "%s: no clip of this run fits %s", job->config.path, list);
}
