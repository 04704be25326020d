/* Writes accessors and the GLB container: see glb.h. */
#include "glb.h"

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UNSIGNED_SHORT = 5123, FLOAT = 5126 };

static void append(glb_bytes *bytes, const void *data, size_t size) {
    if (size == 0) return;
    if (!bytes->data || bytes->size + size > bytes->capacity) {
        char *grown = realloc(bytes->data, 2 * (bytes->size + size));
        bytes->failed |= !grown;
        if (!grown) return;
        bytes->data = grown;
        bytes->capacity = 2 * (bytes->size + size);
    }
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
}

static void align(glb_bytes *bytes, const char *filler) {
    append(bytes, filler, (4 - bytes->size % 4) % 4);
}

void glb_print(glb_bytes *text, const char *format, ...) {
    char piece[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    append(text, piece, strlen(piece));
}

/* Leaves the accessor's object open. */
static int store(glb_file *file, const void *items, int count, int width, int type, glb_use use) {
    size_t size = (size_t)count * (size_t)width * (type == FLOAT ? 4 : 2);
    const char *comma = file->accessor_count ? "," : "";
    const char *shape = width == 1 ? "SCALAR" : width == 3 ? "VEC3" : width == 4 ? "VEC4" : "MAT4";
    glb_print(&file->views, "%s{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu", comma,
              file->binary.size, size);
    if (use != GLB_DATA) glb_print(&file->views, ",\"target\":%d", (int)use);
    glb_print(&file->views, "}");
    append(&file->binary, items, size);
    align(&file->binary, "\0\0\0");
    glb_print(&file->accessors,
              "%s{\"bufferView\":%d,\"componentType\":%d,\"count\":%d,\"type\":\"%s\"", comma,
              file->accessor_count, type, count, shape);
    return file->accessor_count++;
}

static void print_bound(glb_bytes *text, const char *name, float (*pick)(float, float),
                        const float *numbers, int count, int width) {
    glb_print(text, ",\"%s\":", name);
    for (int column = 0; column < width; column++) {
        float bound = numbers[column];
        for (int item = 1; item < count; item++)
            bound = pick(bound, numbers[item * width + column]);
        glb_print(text, "%c%.17g", column ? ',' : '[', bound);
    }
    glb_print(text, "]");
}

int glb_floats(glb_file *file, const void *items, int count, int width, glb_use use) {
    int accessor = store(file, items, count, width, FLOAT, use);
    if (width == 1 || (width == 3 && use == GLB_VERTICES)) { /* times and positions need bounds */
        print_bound(&file->accessors, "min", fminf, items, count, width);
        print_bound(&file->accessors, "max", fmaxf, items, count, width);
    }
    glb_print(&file->accessors, "}");
    return accessor;
}

int glb_shorts(glb_file *file, const void *items, int count, int width, glb_use use) {
    int accessor = store(file, items, count, width, UNSIGNED_SHORT, use);
    glb_print(&file->accessors, "}");
    return accessor;
}

static bool write_chunks(const glb_bytes *json, const glb_bytes *binary, const char *path) {
    FILE *out = fopen(path, "wb");
    if (!out) return false;
    uint32_t header[] = {0x46546C67 /* glTF */, 2, (uint32_t)(28 + json->size + binary->size),
                         (uint32_t)json->size, 0x4E4F534A /* JSON */};
    uint32_t second[] = {(uint32_t)binary->size, 0x004E4942 /* BIN */};
    fwrite(header, sizeof header, 1, out);
    fwrite(json->data, json->size, 1, out);
    fwrite(second, sizeof second, 1, out);
    fwrite(binary->data, binary->size, 1, out);
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed) return true;
    remove(path);
    return false;
}

bool glb_save(glb_file *file, const char *path) {
    glb_bytes whole = {0};
    glb_print(&whole, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"gait demo\"},");
    append(&whole, file->json.data, file->json.size);
    glb_print(&whole, "\"accessors\":[");
    append(&whole, file->accessors.data, file->accessors.size);
    glb_print(&whole, "],\"bufferViews\":[");
    append(&whole, file->views.data, file->views.size);
    glb_print(&whole, "],\"buffers\":[{\"byteLength\":%zu}]}", file->binary.size);
    align(&whole, "   ");
    glb_bytes *parts[] = {&whole, &file->json, &file->accessors, &file->views, &file->binary, NULL};
    bool good = true;
    for (glb_bytes **part = parts; *part; part++)
        good &= !(*part)->failed;
    good = good && write_chunks(&whole, &file->binary, path);
    for (glb_bytes **part = parts; *part; part++)
        free((*part)->data);
    return good;
}
