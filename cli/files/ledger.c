#include "files/ledger.h"

#include "base/report.h"
#include "files/lookup.h"
#include "files/paths.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct ledger {
    const char *folder, *path;
    lookup *checksums; /* NULL if there is no ledger yet */
};

/* 64-bit FNV-1a. */
static const uint64_t FNV_BASIS = 0xCBF29CE484222325, FNV_PRIME = 0x100000001B3;

static uint64_t add_bytes(uint64_t hash, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * FNV_PRIME;
    return hash;
}

/* NULL for a folder, a pipe or a file that cannot be read. */
static FILE *open_regular(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rb") : NULL;
}

/* A file's line in the ledger; NULL if it is outside the folder or cannot be read. */
static const char *checksum(const ledger *outputs, const char *path) {
    char folder[PATH_MAX];
    char file[PATH_MAX];
    if (!realpath(outputs->folder, folder) || !realpath(path, file)) return NULL;
    const char *prefix = path_join(folder, "");
    FILE *stream = strncmp(file, prefix, strlen(prefix)) == 0 ? open_regular(file) : NULL;
    if (!stream) return NULL;
    const char *name = file + strlen(prefix);
    uint64_t hash = add_bytes(FNV_BASIS, name, strlen(name) + 1);
    char chunk[BUFSIZ];
    while (!feof(stream) && !ferror(stream))
        hash = add_bytes(hash, chunk, fread(chunk, 1, sizeof chunk, stream));
    fclose(stream);
    return format("%016" PRIx64, hash);
}

ledger *ledger_open(const char *folder) {
    ledger *outputs = allocate(1, sizeof *outputs);
    outputs->folder = folder;
    outputs->path = path_join(folder, ".gait-outputs");
    FILE *stream = open_regular(outputs->path);
    if (!stream) return outputs;
    outputs->checksums = lookup_create();
    char line[17];
    while (fscanf(stream, "%16s", line) == 1)
        lookup_set(outputs->checksums, line, 1);
    fclose(stream);
    return outputs;
}

bool ledger_has(const ledger *outputs, const char *path) {
    const char *line = outputs->checksums ? checksum(outputs, path) : NULL;
    return line && lookup_get(outputs->checksums, line);
}

bool ledger_add(const ledger *outputs, const char *path) {
    const char *line = checksum(outputs, path);
    if (!line || (outputs->checksums && lookup_get(outputs->checksums, line))) return true;
    /* One short write in append mode, which the system does not interleave with others. */
    FILE *stream = fopen(outputs->path, "a");
    if (stream) fprintf(stream, "%s\n", line);
    if (stream && fclose(stream) == 0) return true;
    return FAIL("%s: cannot write: %s", outputs->path, strerror(errno));
}
