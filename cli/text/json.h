/* Building and printing JSON with json-c. */
#ifndef CLI_TEXT_JSON_H
#define CLI_TEXT_JSON_H

#include <gait/math.h>

#include <json.h>
#include <stdio.h>

/* Null if it is not finite. */
json_object *number_json(double value);

/* Null for NULL. */
json_object *text_json(const char *text);

json_object *vector_json(gait_dvec3 vector);

/* Prints a value on one line, and releases it. */
void print_json(FILE *stream, json_object *value);

#endif
