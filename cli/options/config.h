/* --config: options per file and clip. docs/config.md describes the format. Its keys are the rows
 * of the tables that config_keys.c lists, in camel case. */
#ifndef CLI_OPTIONS_CONFIG_H
#define CLI_OPTIONS_CONFIG_H

#include "options/option.h"

typedef struct config_entry {
    const char *file, *clip; /* patterns; NULL fits all */
    settings settings;
} config_entry;

/* Zeroed, it is a config that says nothing. */
typedef struct config {
    const char *path;
    settings defaults;
    settings match; /* the section of that name */
    config_entry *entries;
    int count;
    bool *used; /* for each entry; shared with the processes of a batch */
} config;

/* Reports a fault by its file and key. */
bool config_read(const char *path, config *read);

/* The settings for a clip of a file: the defaults, then each entry that fits, then the flags. With
 * a NULL clip, those for reading the file. */
settings config_settings(const config *from, const char *file, const char *clip,
                         const settings *flags);

/* Tells of entries that fitted nothing, which may be misspelt. */
void config_report_unused(const config *from);

#endif
