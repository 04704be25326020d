#include "view/page.h"

#include "base/report.h"
#include "base/signals.h"
#include "files/output.h"
#include "files/paths.h"
#include "files/read.h"

#include <gait/database.h>
#include <gait/io.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Bytes of a model or a pack. In base64 they must fit a browser's longest string, of 512 MiB. */
static const size_t LARGEST = (size_t)360 << 20;

typedef struct part {
    const void *bytes;
    size_t size;
} part;

/* In base64, so that nothing in a name or a file can end the element. */
static void put_part(FILE *stream, const char *id, part content) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const unsigned char *bytes = content.bytes;
    char *text = allocate(content.size / 3 * 4 + 5, 1), *end = text;
    for (size_t at = 0; at < content.size; at += 3) {
        size_t left = content.size - at;
        unsigned group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < left ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            *end++ = (char)(i <= left ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
    fprintf(stream, "<script type=\"application/octet-stream\" id=\"%s\">%s</script>\n", id, text);
}

/* The library saves only to files, so the GLB passes through a temporary one. */
static bool save_model(document *opened, part *model) {
    const char *temporary = getenv("TMPDIR");
    if (!temporary || !*temporary) temporary = "/tmp";
    char *folder = format("%s/gait-XXXXXX", temporary);
    interrupts_hold();
    if (mkdtemp(folder)) {
        const char *path = path_join(folder, "model.glb");
        gait_save_options how;
        gait_save_options_init(&how, sizeof how);
        how.portable = 1; /* a page is passed on, and must not tell where its files were */
        gait_error error;
        if (check(opened->path, gait_scene_save(opened->scene, path, &how, &error), &error))
            model->bytes = read_file(path, SIZE_MAX / 2, &model->size);
        unlink(path);
        rmdir(folder);
    } else {
        report("%s: cannot make a temporary folder there: %s", temporary, strerror(errno));
    }
    interrupts_release();
    document_tell_notices(opened);
    return model->bytes != NULL;
}

static bool save_pack(const document *compiled, part *pack) {
    size_t size = gait_pack_size(compiled->pack);
    void *bytes = allocate(size, 1);
    *pack = (part){bytes, size};
    gait_error error;
    return check(compiled->path, gait_pack_save(compiled->pack, bytes, size, &error), &error);
}

bool page_write(document *compiled, const char *path) {
    bool had_database = gait_pack_database(compiled->pack, 0) != NULL;
    const char *no_database = had_database ? "" : add_steering_database(compiled);
    part pack, model = {0};
    if (!save_pack(compiled, &pack) || (compiled->scene && !save_model(compiled, &model)))
        return false;
    if (pack.size > LARGEST || model.size > LARGEST)
        return FAIL("%s: more than %zu MiB is too much for a page", compiled->path, LARGEST >> 20);

    output file;
    if (!output_open(&file, path)) return false;
    for (const char *const *piece = viewer_page; *piece; piece++)
        fputs(*piece, file.stream);
    json_object *facts = page_facts(compiled);
    json_object_object_add(facts, "hadDatabase", json_object_new_boolean(had_database));
    json_object_object_add(facts, "noDatabase", json_object_new_string(no_database));
    const char *text = json_object_to_json_string_ext(facts, JSON_C_TO_STRING_PLAIN);
    put_part(file.stream, "facts", (part){text, strlen(text)});
    json_object_put(facts);
    put_part(file.stream, "pack", pack);
    if (model.bytes) put_part(file.stream, "model", model);
    fputs("</body>\n</html>\n", file.stream);
    return output_close(&file);
}
