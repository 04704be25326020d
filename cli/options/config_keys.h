/* From the members of a config's objects to settings. */
#ifndef CLI_OPTIONS_CONFIG_KEYS_H
#define CLI_OPTIONS_CONFIG_KEYS_H

#include "options/option.h"

#include <json.h>

/* Reports that the value at `place` is not what was expected, and returns false. */
bool config_expected(const char *place, const char *expected, json_object *value);

/* Whether it is a finite number. */
bool config_is_number(json_object *value);

/* Appends what one member of `defaults` or of an entry says. `place` names that object. */
bool config_read_key(const char *place, const char *key, json_object *value, settings *into);

/* Appends what an object says whose keys are the rows of a table. */
bool config_read_record(const char *place, const option *fields, json_object *object,
                        settings *into);

#endif
