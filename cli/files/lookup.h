/* A hash table from text to a positive number. It lasts until the process ends. */
#ifndef CLI_FILES_LOOKUP_H
#define CLI_FILES_LOOKUP_H

typedef struct lookup lookup;

lookup *lookup_create(void);

/* 0 for a key that was never set. */
int lookup_get(const lookup *table, const char *key);

void lookup_set(lookup *table, const char *key, int value);

#endif
