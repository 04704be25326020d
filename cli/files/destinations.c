#include "files/destinations.h"

#include "base/report.h"
#include "files/paths.h"

#include <strings.h>

bool names_folder(const char *path, bool many) {
    return many || !*path_name(path) || is_folder(path);
}

static bool is_among(const char *name, const char **names, int count) {
    for (int i = 0; i < count; i++)
        if (strcasecmp(name, names[i]) == 0) return true;
    return false;
}

const char **distinct_names(const input_list *inputs) {
    const char **names = allocate((size_t)inputs->count, sizeof *names);
    for (int i = 0; i < inputs->count; i++)
        names[i] = path_without_extension(inputs->items[i].relative);
    for (int i = 0; i < inputs->count; i++) {
        if (!is_among(names[i], names, i)) continue;
        const char *other = NULL;
        for (int number = 2; !other || is_among(other, names, inputs->count); number++)
            other = format("%s-%d", names[i], number);
        notice("%s: another input has the name \"%s\", so its output is named \"%s\"",
               inputs->items[i].path, names[i], other);
        names[i] = other;
    }
    return names;
}

bool spares_inputs(const request *asked, const input_list *inputs, const char *path) {
    if (!input_at(inputs, path) && !same_file(path, asked->config.path)) return true;
    return FAIL("%s: an output would replace this input, which -o does not name", path);
}

void require_extension(const char *flag, const char *path, const char *extensions) {
    if (!path_is(path, extensions))
        refuse("%s %s: the name must end in %s%s", flag, path,
               path_extension(extensions) == extensions ? "" : "one of ", extensions);
}
