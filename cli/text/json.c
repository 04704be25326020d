#include "text/json.h"

#include "text/escape.h"
#include "text/numbers.h"

#include <math.h>

json_object *number_json(double value) {
    return isfinite(value) ? json_object_new_double_s(value, precise(value).text) : NULL;
}

json_object *text_json(const char *text) {
    return text ? json_object_new_string(text) : NULL;
}

json_object *vector_json(gait_dvec3 vector) {
    json_object *list = json_object_new_array();
    json_object_array_add(list, number_json(vector.x));
    json_object_array_add(list, number_json(vector.y));
    json_object_array_add(list, number_json(vector.z));
    return list;
}

void print_json(FILE *stream, json_object *value) {
    const char *text = json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE);
    fprintf(stream, "%s\n", for_json(text));
    json_object_put(value);
}
