#include "files/lookup.h"

#include "base/report.h"

#include <json.h>
#include <stdlib.h>

struct lookup {
    json_object *members;
};

lookup *lookup_create(void) {
    lookup *table = allocate(1, sizeof *table);
    table->members = json_object_new_object();
    if (!table->members) exit(exit_code(FAIL("out of memory")));
    return table;
}

int lookup_get(const lookup *table, const char *key) {
    return json_object_get_int(json_object_object_get(table->members, key));
}

void lookup_set(lookup *table, const char *key, int value) {
    json_object *number = json_object_new_int(value);
    if (!number || json_object_object_add(table->members, key, number) != 0)
        exit(exit_code(FAIL("out of memory")));
}
