/* The outline of a config file. */
#include "options/config.h"

#include "base/report.h"
#include "files/read.h"
#include "match/keys.h"
#include "options/config_keys.h"
#include "text/suggest.h"

#include <ctype.h>
#include <string.h>
#include <sys/mman.h>

enum {
    VERSION = 1,
    LARGEST = 16 << 20 /* bytes: an entry each for a hundred thousand clips */
};

static bool read_pattern(const char *place, json_object *value, const char **pattern) {
    if (!json_object_is_type(value, json_type_string))
        return config_expected(place, "a name or a pattern", value);
    *pattern = format("%s", json_object_get_string(value));
    return true;
}

/* `entry` is NULL for the defaults, which take no patterns. */
static bool read_members(const char *place, json_object *object, config_entry *entry,
                         settings *into) {
    if (!json_object_is_type(object, json_type_object))
        return config_expected(place, "an object", object);
    json_object_iter member;
    json_object_object_foreachC(object, member) {
        const char **pattern = NULL;
        if (entry && strcmp(member.key, "file") == 0) pattern = &entry->file;
        if (entry && strcmp(member.key, "clip") == 0) pattern = &entry->clip;
        if (pattern ? !read_pattern(format("%s.%s", place, member.key), member.val, pattern)
                    : !config_read_key(place, member.key, member.val, into))
            return false;
    }
    if (setting_find(into, "scale") && setting_find(into, "height"))
        return FAIL("%s: give \"scale\" or \"height\", not both", place);
    return true;
}

static bool read_version(const char *place, json_object *value, config *read) {
    (void)read;
    if (config_is_number(value) && json_object_get_double(value) == VERSION) return true;
    return config_expected(place, "1, the version that this gait reads", value);
}

static bool read_defaults(const char *place, json_object *value, config *read) {
    return read_members(place, value, NULL, &read->defaults);
}

static bool read_clips(const char *place, json_object *list, config *read) {
    if (!json_object_is_type(list, json_type_array))
        return config_expected(place, "a list of entries", list);
    for (size_t i = 0; i < json_object_array_length(list); i++) {
        config_entry entry = {0};
        json_object *object = json_object_array_get_idx(list, i);
        if (!read_members(format("%s[%zu]", place, i), object, &entry, &entry.settings))
            return false;
        APPEND(read->entries, read->count, entry);
    }
    return true;
}

static bool read_match(const char *place, json_object *value, config *read) {
    return config_read_record(place, match_section.fields, value, &read->match);
}

static const struct section {
    const char *key;
    bool (*read)(const char *place, json_object *value, config *read);
} sections[] = {{"version", read_version},
                {"defaults", read_defaults},
                {"clips", read_clips},
                {"match", read_match}};

static bool read_section(const char *key, json_object *value, config *read) {
    const char *place = format("%s: %s", read->path, key);
    suggestion search = {.typed = key};
    for (int i = 0; i < COUNT_OF(sections); i++) {
        if (strcmp(key, sections[i].key) == 0) return sections[i].read(place, value, read);
        suggestion_offer(&search, sections[i].key);
    }
    return FAIL("%s: unknown key%s", place, suggestion_text(&search, ""));
}

static bool read_root(json_object *root, config *read) {
    json_object *version;
    if (!json_object_is_type(root, json_type_object))
        return config_expected(read->path, "an object", root);
    if (!json_object_object_get_ex(root, "version", &version))
        return FAIL("%s: version: missing; begin with {\"version\": %d", read->path, VERSION);
    /* First, so that a later version is not blamed for its keys. */
    if (!read_section("version", version, read)) return false;
    json_object_iter member;
    json_object_object_foreachC(root, member) {
        if (!read_section(member.key, member.val, read)) return false;
    }
    return true;
}

/* Names the slips that people make in JSON by hand. `end` is where the parser stopped. */
static const char *describe_fault(const char *text, size_t end, enum json_tokener_error fault) {
    size_t before = end;
    while (before > 0 && isspace((unsigned char)text[before - 1]))
        before--;
    if (text[end] == '/' || text[end] == '#') return "it allows no comments";
    if (before > 0 && text[before - 1] == ',' && (text[end] == ']' || text[end] == '}'))
        return "it allows no comma before a closing bracket";
    return json_tokener_error_desc(fault);
}

static bool parse(const char *path, const char *text, json_object **root) {
    json_tokener *tokener = json_tokener_new();
    if (!tokener) return FAIL("out of memory");
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    *root = json_tokener_parse_ex(tokener, text, (int)strlen(text) + 1);
    enum json_tokener_error fault = json_tokener_get_error(tokener);
    size_t end = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    if (fault == json_tokener_success) return true;
    int line = 1;
    for (size_t i = 0; i < end && text[i]; i++)
        line += text[i] == '\n';
    return FAIL("%s: line %d: not JSON: %s", path, line,
                describe_fault(text, strnlen(text, end), fault));
}

bool config_read(const char *path, config *read) {
    *read = (config){.path = path};
    const char *text = read_text(path, LARGEST);
    json_object *root;
    if (!text || !parse(path, text, &root)) return false;
    bool valid = read_root(root, read);
    json_object_put(root);
    if (!valid) return false;
    read->used = mmap(NULL, (size_t)read->count + 1, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return read->used != MAP_FAILED || FAIL("out of memory");
}
