/* What --clip means. */
#include "clips/document.h"

#include "base/report.h"

#include <stdlib.h>
#include <string.h>

/* `by_title`: the name that a config gives it counts too. */
static bool is_named(const clip *of, const char *name, bool by_title) {
    return strcmp(of->name, name) == 0 || (by_title && strcmp(clip_title(of), name) == 0);
}

int document_find(const document *opened, const char *name) {
    for (int i = 0; i < opened->count; i++)
        if (is_named(&opened->clips[i], name, true)) return i;
    for (int i = 0; name[0] == '#' && i < opened->count; i++)
        if (opened->clips[i].animation == strtol(name + 1, NULL, 10)) return i;
    return GAIT_NONE;
}

bool document_choose(document *opened, const settings *flags, clip_finder *find,
                     const void *owner) {
    if (!setting_find(flags, "clip")) return true;
    bool by_title = !setting_find(flags, "name"); /* which would be the title of all */
    bool *chosen = allocate((size_t)opened->count, sizeof *chosen);
    for (const setting *flag = flags->items; flag && flag < flags->items + flags->count; flag++) {
        if (!setting_is(flag, "clip")) continue;
        int index = GAIT_NONE;
        for (int i = 0; i < opened->count; i++)
            if (is_named(&opened->clips[i], flag->text, by_title)) chosen[index = i] = true;
        gait_error error;
        if (index == GAIT_NONE && !find(owner, flag->text, &index, &error))
            return FAIL("%s: %s", opened->path, error.message);
        chosen[index] = true;
    }
    int kept = 0;
    for (int i = 0; i < opened->count; i++)
        if (chosen[i]) opened->clips[kept++] = opened->clips[i];
    opened->count = kept;
    return true;
}

/* By how likely a clip is to be the one that is wanted. */
static const char *const kinds[] = {"clip", "clip that travels,", "cycle that travels,"};

static int kind_of(const clip *of) {
    if (of->summary.source == GAIT_SOURCE_NONE) return 0;
    return of->summary.loops ? 2 : 1;
}

int document_default_clip(const document *opened) {
    int chosen = 0;
    for (int i = 1; i < opened->count; i++)
        if (kind_of(&opened->clips[i]) > kind_of(&opened->clips[chosen])) chosen = i;
    const clip *best = &opened->clips[chosen];
    if (opened->count > 1)
        notice("%s is the first %s of %d; --clip chooses another", clip_place(best),
               kinds[kind_of(best)], opened->count);
    return chosen;
}
