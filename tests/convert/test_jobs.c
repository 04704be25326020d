/* Conversion jobs through the public API. */
#include "support/command.h"
#include "support/heap.h"

#include <gait/convert.h>

#include <stdio.h>
#include <string.h>

/* Compiles the walk of a model in memory into walk.gait, or prints why it cannot. */
static bool pack_walk(const void *model, size_t size) {
    gait_job *job;
    if (gait_job_create(GAIT_JOB_PACK, NULL, NULL, &job, NULL) != GAIT_OK) return false;

    /* A job remembers its first error, so only the last call needs checking. */
    gait_job_set(job, "clip", "walk", NULL);
    gait_job_set(job, "minTurnDegrees", "5", NULL);
    gait_job_add_file(job, GAIT_FILE_INPUT, "hero.glb", model, size, NULL);
    gait_job_run(job, NULL);

    bool written = false;
    const gait_job_output *outputs;
    int count;
    if (gait_job_outputs(job, &outputs, &count, NULL) == GAIT_OK) {
        const gait_clip_figures *walk = gait_job_get_figures(job)->clips[0];
        printf("%.2f units a second\n", walk->summary->average_speed);
        written = gait_file_write("walk.gait", outputs[0].bytes, outputs[0].size, NULL) == GAIT_OK;
    }

    for (int i = 0; gait_job_message(job, i); i++) {
        char line[1024];
        gait_text_escape(gait_job_message(job, i)->text, line, sizeof line);
        fprintf(stderr, "%s\n", line);
    }
    gait_job_destroy(job);
    return written;
}

/* The stick figure of put_cases, whose walk covers 2 units. */
static const void *cases;
static size_t cases_size;

static void load_cases(void) {
    put_cases("cases.glb");
    cases = file_bytes("cases.glb", &cases_size);
}

static gait_job *job_on_cases(gait_job_kind kind, const gait_job_host *host) {
    load_cases();
    gait_job *job;
    assert_ok(gait_job_create(kind, host, NULL, &job, &failure));
    assert_ok(gait_job_add_file(job, GAIT_FILE_INPUT, "memory.glb", cases, cases_size, &failure));
    return job;
}

TEST(a_job_packs_a_walk_from_memory) {
    load_cases();
    assert_true(pack_walk(cases, cases_size));
    size_t size;
    const char *bytes = file_bytes("walk.gait", &size);
    gait_pack *pack;
    assert_ok(gait_pack_load(bytes, size, NULL, &pack, &failure));
    assert_int_equal(gait_pack_clip_count(pack), 1);
    const gait_clip *walk = gait_pack_clip(pack, 0);
    assert_near(
        gait_motion_delta(gait_clip_motion(walk), gait_clip_from(walk), gait_clip_to(walk)).z, 2,
        1e-4);
    gait_pack_destroy(pack);
    assert_false(pack_walk("nonsense", 8));
}

TEST(a_scene_comes_out_as_bytes_and_no_file_is_written) {
    gait_job *job = job_on_cases(GAIT_JOB_EXTRACT, NULL);
    int entries = entry_count(".");
    assert_ok(gait_job_set(job, "output", "out.gltf", &failure));
    assert_ok(gait_job_set(job, "sidecar", "motion.json", &failure));
    assert_ok(gait_job_run(job, &failure));
    const gait_job_output *outputs;
    int count;
    assert_ok(gait_job_outputs(job, &outputs, &count, &failure));
    assert_int_equal(count, 3);
    assert_string_equal(outputs[0].name, "out.bin");
    assert_false(gait_is_sidecar(outputs[1].bytes, outputs[1].size, NULL));
    assert_true(gait_is_sidecar(outputs[2].bytes, outputs[2].size, NULL));
    assert_int_equal(entry_count("."), entries);
    gait_job_destroy(job);
}

TEST(messages_carry_options_as_data_and_names_cannot_pose_as_options) {
    load_cases();
    gait_job *job;
    assert_ok(gait_job_create(GAIT_JOB_BAKE, NULL, NULL, &job, &failure));
    assert_ok(gait_job_add_file(job, GAIT_FILE_INPUT, "`up`.glb", cases, cases_size, &failure));
    assert_ok(gait_job_set(job, "name", "one", &failure));
    assert_int_equal(gait_job_run(job, NULL), GAIT_ERROR_ARGUMENT);
    const gait_message *message = gait_job_message(job, 0);
    assert_int_equal(message->kind, GAIT_MESSAGE_MISUSE);
    assert_null(strstr(message->text, "--"));
    assert_int_equal(message->mention_count, 2);
    assert_string_equal(message->mentions[0].option, "name");
    assert_string_equal(message->mentions[1].option, "clip");
    assert_string_equal(message->text + message->mentions[1].start, "`clip`");
    gait_job_destroy(job);
}

static bool stop_compiling(void *context, const char *stage, int done, int total) {
    *(int *)context = total;
    return strcmp(stage, "compile") != 0 || done < 2;
}

static void run_backwards(void *context, int count, void (*task)(int index, void *work),
                          void *work) {
    (void)context;
    while (count > 0)
        task(--count, work);
}

TEST(the_host_runs_tasks_and_can_cancel) {
    int total = 0;
    gait_job_host host;
    gait_job_host_init(&host, sizeof host);
    host.context = &total;
    host.progress = stop_compiling;
    host.parallel_for = run_backwards;
    gait_job *job = job_on_cases(GAIT_JOB_PACK, &host);
    gait_error error;
    assert_int_equal(gait_job_run(job, &error), GAIT_ERROR_IO);
    assert_contains(error.message, "cancelled");
    assert_int_equal(total, 5);
    gait_job_destroy(job);
}

TEST(patterns_match_as_in_a_shell) {
    static const char config[] =
        "{\"version\": 1, \"clips\": [{\"clip\": \"*a*e\"}, {\"clip\": \"[!a-r]to?\"},"
        "{\"clip\": \"w\\\\alk\"}, {\"file\": \"mem*\"}, {\"clip\": \"wal\"}, {\"clip\": "
        "\"[walk\"}, {\"clip\": \"[b-h]*\"}]}";
    gait_job *job = job_on_cases(GAIT_JOB_INSPECT, NULL);
    assert_ok(gait_job_add_file(job, GAIT_FILE_CONFIG, "c.json", config, strlen(config), &failure));
    assert_ok(gait_job_run(job, &failure));
    const bool expected[] = {true, true, true, true, false, false, false};
    assert_memory_equal(gait_job_get_figures(job)->config_entries_used, expected, sizeof expected);
    gait_job_destroy(job);
}

typedef struct job_case {
    gait_job_kind kind;
    const char *options[8]; /* Names and values in turn. */
} job_case;

static gait_status run_case(const gait_allocator *allocator, void *context) {
    static const char config[] =
        "{\"version\": 1, \"clips\": [{\"clip\": \"w*\", \"markers\": {\"late\": 9},"
        "\"tags\": [{\"name\": \"calm\"}]}], \"match\": {\"posesPerSecond\": 5}}";
    static const char route[] = "time,x,z\n0,0,0\n0.2,0,0.3\n";
    const job_case *test = context;
    gait_job *job;
    gait_status status = gait_job_create(test->kind, NULL, allocator, &job, NULL);
    if (status != GAIT_OK) return status;
    gait_job_set(job, "clip", "walk", NULL);
    gait_job_set(job, "samples", "10", NULL);
    for (const char *const *option = test->options; *option; option += 2)
        gait_job_set(job, option[0], option[1], NULL);
    gait_job_add_file(job, GAIT_FILE_CONFIG, "c.json", config, strlen(config), NULL);
    gait_job_add_file(job, GAIT_FILE_ROUTE, "route.csv", route, strlen(route), NULL);
    gait_job_add_file(job, GAIT_FILE_INPUT, "cases.glb", cases, cases_size, NULL);
    gait_job_run(job, NULL);
    const gait_job_output *outputs;
    int count;
    status = gait_job_outputs(job, &outputs, &count, NULL);
    gait_job_destroy(job);
    return status;
}

TEST(every_job_survives_each_failed_allocation) {
    static job_case tests[] = {
        {GAIT_JOB_INSPECT, {"loop", "find", "json", NULL}},
        {GAIT_JOB_EXTRACT, {"output", "a.glb", "keepSource", NULL, "loopSuffix", NULL}},
        {GAIT_JOB_BAKE, {"output", "a.glb", "rootBone", NULL, "lockFeet", NULL}},
        {GAIT_JOB_TRACE, {"output", "a.svg"}},
        {GAIT_JOB_CURVE, {"marker", "0.5", "output", "a.svg"}},
        {GAIT_JOB_PACK, {"match", NULL}},
        {GAIT_JOB_DRIVE, {"output", "a.glb"}},
        {GAIT_JOB_VIEW, {NULL}},
        {GAIT_JOB_PREVIEW, {NULL}}};
    load_cases();
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++)
        assert_survives_no_memory(run_case, &tests[i]);
}

RUN(CASE(a_job_packs_a_walk_from_memory), CASE(a_scene_comes_out_as_bytes_and_no_file_is_written),
    CASE(messages_carry_options_as_data_and_names_cannot_pose_as_options),
    CASE(the_host_runs_tasks_and_can_cancel), CASE(patterns_match_as_in_a_shell),
    CASE(every_job_survives_each_failed_allocation))
