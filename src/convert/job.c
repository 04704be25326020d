/* A job's memory, messages and output. */
#include "convert/job.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { OUTPUT_CHUNK = 1 << 16 }; /* Bytes that are collected before the host gets them. */

static bool run_out_of_memory(gait_job *job) {
    job->out_of_memory = true;
    (void)GT_NO_MEMORY(&job->error);
    return false;
}

void *gt_job_allocate(gait_job *job, size_t count, size_t size) {
    void *items = job->out_of_memory ? NULL : gt_arena_alloc(&job->arena, count, size);
    if (!items) run_out_of_memory(job);
    return items;
}

bool gt_job_grow(gait_job *job, void *address, int count, size_t size) {
    /* The capacity is the next power of two, so it need not be stored. */
    if (count & (count - 1)) return true;
    void *larger = gt_job_allocate(job, count > 0 ? 2 * (size_t)count : 1, size);
    if (!larger) return false;
    void *items;
    memcpy((void *)&items, address, sizeof items);
    if (count > 0) memcpy(larger, items, (size_t)count * size);
    memcpy(address, (void *)&larger, sizeof larger);
    return true;
}

GT_PRINTF(1, 0) static int formatted_length(const char *format, va_list values) {
    va_list copy;
    va_copy(copy, values);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    return length < 0 ? 0 : length;
}

GT_PRINTF(2, 0) static const char *format_list(gait_job *job, const char *format, va_list values) {
    size_t size = (size_t)formatted_length(format, values) + 1;
    char *text = gt_job_allocate(job, size, 1);
    if (!text) return "";
    vsnprintf(text, size, format, values);
    return text;
}

const char *gt_job_format(gait_job *job, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *text = format_list(job, format, values);
    va_end(values);
    return text;
}

/* Finds the options that a message mentions. Backticks are searched for in the format string and
 * not in the formatted text, so that a name from a file cannot be mistaken for an option.
 * Formatting the part before a backtick gives its offset in the text. */
GT_PRINTF(3, 0)
static void find_mentions(gait_job *job, gait_message *message, const char *format,
                          va_list values) {
    gait_mention *mentions = NULL;
    int start = GAIT_NONE;
    for (const char *tick = strchr(format, '`'); tick; tick = strchr(tick + 1, '`')) {
        const char *before = gt_job_format(job, "%.*s", (int)(tick - format), format);
        if (job->out_of_memory) return;
#pragma GCC diagnostic push
/* This format is a prefix of one that the compiler has checked. */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
        int offset = formatted_length(before, values);
#pragma GCC diagnostic pop
        if (start == GAIT_NONE) {
            start = offset;
            continue;
        }
        const char *name =
            gt_job_format(job, "%.*s", offset - start - 1, message->text + start + 1);
        gait_mention mention = {name, start, offset + 1 - start};
        if (!GT_APPEND(job, mentions, message->mention_count, mention)) return;
        message->mentions = mentions;
        start = GAIT_NONE;
    }
}

void gt_job_report(gait_job *job, gait_message_kind kind, gait_status status, const char *format,
                   ...) {
    if (status == GAIT_ERROR_MEMORY) run_out_of_memory(job);
    va_list values;
    va_start(values, format);
    gait_message message = {.kind = kind, .text = format_list(job, format, values)};
    va_end(values);
    va_start(values, format);
    find_mentions(job, &message, format, values);
    va_end(values);
    if (job->out_of_memory || !GT_APPEND(job, job->messages, job->message_count, message)) return;
    if (status != GAIT_OK && gt_job_is_ok(job))
        gt_error_set(&job->error, status, "%s", message.text);
}

void gt_job_append_mention(gait_job *job, const char *option) {
    if (job->out_of_memory) return;
    gait_message *message = &job->messages[job->message_count - 1];
    gait_mention *mentions = (gait_mention *)message->mentions;
    gait_mention mention = {option, (int)strlen(message->text) + 1, (int)strlen(option) + 2};
    const char *longer = gt_job_format(job, "%s `%s`", message->text, option);
    if (!*longer || !GT_APPEND(job, mentions, message->mention_count, mention)) return;
    message->text = longer;
    message->mentions = mentions;
}

/* The library's other modules know nothing of a job's options, so the option that solves a problem
 * is added to their messages here. In a message that contains `phrase`, the text after the phrase
 * is replaced by `before`, the option's name and `after`. */
static const struct hint {
    const char *phrase, *before, *option, *after;
} HINTS[] = {{"has one motion", "; choose one with ", "character", ""},
             {"is not put on the root bone", "; ", "character", " chooses another"},
             {"where its root bone is", "; ", "center", " brings the clip there"},
             {"outside the input's folder", "; allow its folder with ", "assetRoot", ""},
             {"; put it there", ", or name its folder with ", "assetRoot", "."},
             {"the pose jumps after it", " (", "keepFirstFrame", " keeps it)."},
             {"so that up is Y", " (", "up", " y keeps it as it is)."}};

void gt_job_relay(gait_job *job, const char *location, gait_status status, const char *text) {
    gait_message_kind kind = status == GAIT_OK ? GAIT_MESSAGE_NOTICE : GAIT_MESSAGE_ERROR;
    const char *prefix = location ? gt_job_format(job, "%s: ", location) : "";
    for (int i = 0; i < GT_COUNT(HINTS); i++) {
        const struct hint *hint = &HINTS[i];
        const char *found = strstr(text, hint->phrase);
        /* Before a quotation mark, the phrase is part of a name from the file. */
        if (!found || strchr(found, '"')) continue;
        int kept = (int)(found - text) + (int)strlen(hint->phrase);
        gt_job_report(job, kind, status, "%s%.*s%s`%s`%s", prefix, kept, text, hint->before,
                      hint->option, hint->after);
        return;
    }
    gt_job_report(job, kind, status, "%s%s", prefix, text);
}

bool gt_job_check(gait_job *job, const char *location, gait_status status,
                  const gait_error *error) {
    if (status != GAIT_OK) gt_job_relay(job, location, status, error->message);
    return status == GAIT_OK && !job->out_of_memory;
}

/* The host knows why it cancelled, so this adds no message. */
static bool cancel(gait_job *job) {
    if (gt_job_is_ok(job)) gt_error_set(&job->error, GAIT_ERROR_IO, "the job was cancelled");
    return false;
}

bool gt_job_progress(gait_job *job, const char *stage, int done, int total) {
    return !job->host.progress || job->host.progress(job->host.context, stage, done, total) ||
           cancel(job);
}

bool gt_job_flush(gait_job *job) {
    if (!job->host.write || job->output_size == 0) return true;
    size_t size = job->output_size;
    job->output_size = 0;
    return job->host.write(job->host.context, job->output, size) || cancel(job);
}

/* Returns the end of the output, with room for `size` more bytes; or NULL if the job has failed. */
static char *reserve_output(gait_job *job, size_t size) {
    if (!gt_job_is_ok(job) || (job->output_size >= OUTPUT_CHUNK && !gt_job_flush(job))) return NULL;
    if (!job->output || size > job->output_capacity - job->output_size) {
        size_t capacity = 2 * job->output_size + size + OUTPUT_CHUNK;
        char *larger = gt_alloc(&job->arena.allocator, capacity, 1);
        if (!larger) {
            run_out_of_memory(job);
            return NULL;
        }
        if (job->output) memcpy(larger, job->output, job->output_size);
        gt_free(&job->arena.allocator, job->output);
        job->output = larger;
        job->output_capacity = capacity;
    }
    return job->output + job->output_size;
}

void gt_job_write(gait_job *job, const void *bytes, size_t size) {
    char *end = reserve_output(job, size);
    if (!end) return;
    memcpy(end, bytes, size);
    job->output_size += size;
}

void gt_job_puts(gait_job *job, const char *text) {
    gt_job_write(job, text, strlen(text));
}

void gt_job_print(gait_job *job, const char *format, ...) {
    va_list values;
    va_start(values, format);
    size_t length = (size_t)formatted_length(format, values);
    char *end = reserve_output(job, length + 1);
    if (end) {
        vsnprintf(end, length + 1, format, values);
        job->output_size += length;
    }
    va_end(values);
}
