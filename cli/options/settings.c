#include "options/option.h"

#include "base/memory.h"

#include <string.h>

bool setting_is(const setting *item, const char *name) {
    return strcmp(item->option->name, name) == 0;
}

const setting *setting_find(const settings *list, const char *name) {
    for (int i = list->count - 1; i >= 0; i--)
        if (setting_is(&list->items[i], name)) return &list->items[i];
    return NULL;
}

const char *setting_text(const settings *list, const char *name) {
    const setting *found = setting_find(list, name);
    return found ? found->text : NULL;
}

double setting_number(const settings *list, const char *name, double fallback) {
    const setting *found = setting_find(list, name);
    return found ? found->numbers[0] : fallback;
}

bool setting_on(const settings *list, const char *name) {
    return setting_number(list, name, 0) != 0;
}

bool setting_equals(const settings *list, const char *name, const char *text) {
    const char *found = setting_text(list, name);
    return found && strcmp(found, text) == 0;
}

settings settings_overlay(const settings *below, const settings *above) {
    settings both = {0};
    for (int i = 0; i < below->count; i++) {
        const option *of = below->items[i].option;
        if (of->kind == OPTION_MOMENTS || of->kind == OPTION_RECORD ||
            !setting_find(above, of->name))
            APPEND(both.items, both.count, below->items[i]);
    }
    for (int i = 0; i < above->count; i++)
        APPEND(both.items, both.count, above->items[i]);
    return both;
}
