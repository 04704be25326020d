/* Which entries of a config fit a clip. */
#include "options/config.h"

#include "base/report.h"
#include "files/paths.h"

#include <fnmatch.h>
#include <string.h>

enum { MOST_NAMED = 5 }; /* unused entries in one notice */

/* A name fits itself even if it holds brackets. */
static bool name_fits(const char *pattern, const char *name) {
    return !pattern || strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0;
}

/* A pattern may leave out the extension, and any folders at the start. */
static bool file_fits(const char *pattern, const char *path) {
    for (const char *tail = path; tail; tail = strchr(tail, '/')) {
        tail += *tail == '/';
        if (pattern && !strchr(pattern, '/') && strchr(tail, '/')) continue;
        if (name_fits(pattern, tail) || name_fits(pattern, path_without_extension(tail)))
            return true;
    }
    return false;
}

settings config_settings(const config *from, const char *file, const char *clip,
                         const settings *flags) {
    settings found = from->defaults;
    for (int i = 0; i < from->count; i++) {
        const config_entry *entry = &from->entries[i];
        /* The one clip of a BVH file is named after the file. */
        if (!name_fits(entry->clip, clip ? clip : path_stem(file))) continue;
        if (!file_fits(entry->file, file)) continue;
        if (clip || !entry->clip) from->used[i] = true;
        found = settings_overlay(&found, &entry->settings);
    }
    return settings_overlay(&found, flags);
}

void config_report_unused(const config *from) {
    const char *list = "";
    int unused = 0;
    for (int i = 0; i < from->count; i++) {
        const config_entry *entry = &from->entries[i];
        const char *pattern = entry->clip ? entry->clip : entry->file;
        if (!from->used[i] && pattern && unused++ < MOST_NAMED)
            list = format("%s%sclips[%d] (\"%s\")", list, *list ? ", " : "", i, pattern);
    }
    if (unused > MOST_NAMED) list = format("%s and %d more", list, unused - MOST_NAMED);
    if (unused > 0) notice("%s: no clip of this run fits %s", from->path, list);
}
