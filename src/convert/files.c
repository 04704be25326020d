/* A job's files as bytes. All access to a disk goes through the io room. */
#include "convert/files.h"

#include "io/json/value.h"
#include "io/platform/encoding.h"
#include "io/platform/files.h"

#include <string.h>

bool gt_job_read(gait_job *job, gt_job_file *file) {
    if (file->bytes) return true;
    gt_bytes read;
    gait_error error;
    if (!gt_job_check(job, file->path, gt_file_read(&job->arena, file->path, &read, &error),
                      &error))
        return false;
    file->bytes = read.data;
    file->size = read.size;
    return true;
}

/* The copy is followed by a zero. */
static void *copy_bytes(gait_job *job, const void *bytes, size_t size) {
    void *copy = gt_job_allocate(job, size + 1, 1);
    return copy && size > 0 ? memcpy(copy, bytes, size) : copy;
}

const char *gt_job_read_text(gait_job *job, gt_job_file *file) {
    const unsigned char *bytes =
        gt_job_read(job, file) ? copy_bytes(job, file->bytes, file->size) : NULL;
    if (!bytes) return NULL;
    const char *text;
    gait_error error;
    gait_status status = gt_text_to_utf8(&job->arena, bytes, file->size, &text, &error);
    return gt_job_check(job, file->path, status, &error) ? text : NULL;
}

const char *gt_job_read_json_text(gait_job *job, gt_job_file *file) {
    const char *text = gt_job_read_text(job, file);
    gait_error error;
    if (!text || !gt_job_check(job, file->path, gt_text_require_utf8(text, &error), &error))
        return NULL;
    return text;
}

typedef struct output_list {
    gait_job *job;
    gait_job_output *items;
    int count;
} output_list;

static gait_status keep_output(void *context, const char *name, const void *bytes, size_t size) {
    output_list *list = context;
    gait_job_output output = {gt_job_format(list->job, "%s", name),
                              copy_bytes(list->job, bytes, size), size};
    return output.bytes && GT_APPEND(list->job, list->items, list->count, output)
               ? GAIT_OK
               : GAIT_ERROR_MEMORY;
}

bool gt_job_encode_scene(gait_job *job, const gait_scene *scene, const char *name,
                         const gait_save_options *options, const gait_job_output **outputs,
                         int *count) {
    output_list list = {.job = job};
    gait_error error;
    gait_status status = gait_scene_save_memory(
        scene, name, &(gait_file_writer){keep_output, &list}, options, &error);
    if (!gt_job_check(job, NULL, status, &error)) return false;
    *outputs = list.items;
    *count = list.count;
    return true;
}

/* A sidecar has a version and a list of clips, each with a name and at most gait's two extras. */
static bool has_sidecar_keys(const gt_json *root) {
    const gt_json *clips = gt_json_get(root, "clips");
    if (!gt_json_is(clips, GT_JSON_ARRAY) || !gt_json_get(root, "version") ||
        gt_json_count(root) != 2)
        return false;
    GT_JSON_EACH(clip, clips) {
        int extras =
            (gt_json_get(clip, "gaitRootMotion") != NULL) + (gt_json_get(clip, "gaitClip") != NULL);
        if (!gt_json_get(clip, "name") || gt_json_count(clip) != 1 + extras) return false;
    }
    return true;
}

bool gait_is_sidecar(const void *bytes, size_t size, const gait_allocator *allocator) {
    gt_arena arena = gt_arena_make(allocator);
    char *text = bytes ? gt_arena_alloc(&arena, size + 1, 1) : NULL;
    const gt_json *root;
    bool is_sidecar =
        text && gt_json_parse(&arena, memcpy(text, bytes, size), size, 0, &root, NULL) == GAIT_OK &&
        has_sidecar_keys(root);
    gt_arena_free(&arena);
    return is_sidecar;
}
