/* The job view: the viewer's page, followed by the model, the pack and the facts that it shows.
 *
 * It also chooses the clips that the Play tab starts with. Nothing in a clip's keys tells an idle
 * from a wave, so names choose among the clips that move or stand. The user can overrule that. */
#include "convert/document.h"
#include "convert/graph_play.h"
#include "core/text.h"
#include "io/files.h"

#include <gait/compile.h>
#include <gait/database.h>

#include <math.h>
#include <string.h>

static const char *const TRAVELLING[] = {"walk", "run",    "jog", "sprint", "straf",
                                         "trot", "gallop", "arc", "turn",   "start",
                                         "stop", "plant",  NULL};
static const char *const SPECIAL[] = {"jump",   "crouch", "sneak", "swim", "crawl",
                                      "attack", "shoot",  "gun",   "hold", NULL};
static const char *const STANDING[] = {"idle", "stand", "rest", NULL};

static bool mentions(const gait_clip *clip, const char *const *words) {
    for (; *words; words++)
        for (const char *at = gait_clip_name(clip); *at; at++)
            if (gt_starts_ignoring_case(at, *words)) return true;
    return false;
}

/* Scores a clip as locomotion. Higher is likelier, and 0 rules it out. */
static int as_travel(const gait_clip *clip) {
    if (!gait_clip_motion(clip) || gait_clip_additive(clip)) return 0;
    return 1 + 2 * mentions(clip, TRAVELLING) + !mentions(clip, SPECIAL);
}

/* Scores a clip as the idle. "Idle" beats "Idle_Torch", because it is shorter. */
static double as_idle(const gait_clip *clip) {
    if (gait_clip_motion(clip) || gait_clip_additive(clip) || !gait_clip_loops(clip)) return 0;
    return mentions(clip, STANDING) + 1 / (1 + (double)strlen(gait_clip_name(clip)));
}

static const bool *steering_clips(gait_job *job, const gt_document *document) {
    int best_travel = 1;
    int idle = 0;
    for (int i = 0; i < document->count; i++) {
        const gait_clip *each = document->clips[i].compiled;
        if (as_travel(each) > best_travel) best_travel = as_travel(each);
        if (as_idle(each) > as_idle(document->clips[idle].compiled)) idle = i;
    }
    bool *steers = gt_job_allocate(job, (size_t)document->count, sizeof *steers);
    if (!steers) return NULL;
    for (int i = 0; i < document->count; i++) {
        const gait_clip *each = document->clips[i].compiled;
        steers[i] = as_travel(each) == best_travel || (i == idle && as_idle(each) > 0);
    }
    return steers;
}

/* The sum of the steering clips' velocities, and how many of them travel. */
static int add_up_travel(const gt_document *document, const bool *steers, gait_dvec3 *sum) {
    int count = 0;
    for (int i = 0; i < document->count; i++) {
        const gait_summary *summary = &document->clips[i].summary;
        if (!steers[i] || !(summary->average_speed > 0)) continue;
        const gait_motion *motion = gait_clip_motion(document->clips[i].compiled);
        gait_delta lap = gait_motion_delta(motion, summary->from, summary->to);
        sum->x += lap.x / summary->duration;
        sum->z += lap.z / summary->duration;
        count++;
    }
    return count;
}

/* Matching needs clips that face +Z. Inspect shows them as they are, so a turned one is a copy. */
static gait_status add_clip(gt_document *document, const gt_job_clip *clip, bool turns,
                            gait_database *database, gait_error *error) {
    const gait_clip *ahead = clip->compiled;
    if (turns) {
        gait_extract_options extract = clip->options;
        extract.center = 1;
        gait_build_options options;
        gait_build_options_init(&options, sizeof options);
        options.extract = &extract;
        options.name = gt_job_clip_title(clip);
        gait_status status = gait_pack_add_clip(document->pack, document->scene, clip->animation,
                                                &options, &ahead, error);
        if (status != GAIT_OK) return status;
    }
    return gait_database_add_clip(database, ahead, NULL, error);
}

static const char *add_steering_database(gait_job *job, gt_document *document, const bool *steers) {
    gait_dvec3 travel = {0};

    if (add_up_travel(document, steers, &travel) == 0) return "it needs a clip that travels";
    bool turns = travel.z < fabs(travel.x);
    if (turns && !document->scene) return "it needs a pack that has a match database";

    gait_database *database = NULL;
    gait_error error;
    gait_status status = gait_database_create(gait_pack_skeleton(document->pack), NULL,
                                              &job->arena.allocator, &database, &error);
    for (int i = 0; i < document->count && status == GAIT_OK; i++)
        if (steers[i]) status = add_clip(document, &document->clips[i], turns, database, &error);
    if (status == GAIT_OK) status = gait_database_finish(database, &error);
    if (status == GAIT_OK) status = gait_pack_add_database(document->pack, database, &error);
    gait_database_destroy(database);
    if (status == GAIT_ERROR_MEMORY) gt_job_check(job, NULL, status, &error);
    return status == GAIT_OK ? "" : gt_job_format(job, "%s", error.message);
}

static void put_finite(gt_tree *tree, gt_tree_node *object, const char *key, double value) {
    if (isfinite(value)) gt_tree_set(tree, object, key, gt_json_of_number(tree, value));
}

/* The options that the page has no control for, so that it extracts as the job did. */
static gt_tree_node *options_json(gt_tree *tree, const gait_extract_options *options) {
    gt_tree_node *entry = gt_tree_object(tree);
    gt_tree_node *up = gt_tree_object(tree);
    put_finite(tree, up, "x", options->up.x);
    put_finite(tree, up, "y", options->up.y);
    put_finite(tree, up, "z", options->up.z);
    gt_tree_set(tree, entry, "up", up);
    put_finite(tree, entry, "from", options->from);
    put_finite(tree, entry, "to", options->to);
    put_finite(tree, entry, "samplesPerSecond", options->samples_per_second);
    gt_tree_set(tree, entry, "rootNode", gt_tree_whole(tree, options->root_node));
    gt_tree_set(tree, entry, "characterNode", gt_tree_whole(tree, options->character_node));
    if (options->contact_count == 0) return entry;
    gt_tree_node *contacts = gt_tree_array(tree);
    for (int i = 0; i < options->contact_count; i++)
        gt_tree_push(tree, contacts, gt_tree_whole(tree, options->contact_nodes[i]));
    gt_tree_set(tree, entry, "contactNodes", contacts);
    return entry;
}

/* The page knows options by the names of the command's flags: "min-travel" for "minTravel". */
static const char *hyphenated(gait_job *job, const char *name) {
    const char *text = "";
    for (; *name; name++)
        text = gt_job_format(job, "%s%s%c", text, gt_ascii_lower(*name) == *name ? "" : "-",
                             gt_ascii_lower(*name));
    return text;
}

/* Pairs of a name and a value, for each setting that affects the analysis. */
static gt_tree_node *flags_json(gait_job *job, gt_tree *tree, const gt_settings *given) {
    gt_tree_node *list = gt_tree_array(tree);
    for (int i = 0; i < given->count; i++) {
        const gt_setting *each = &given->items[i];
        const char *name = each->option->name;
        bool is_switch = each->option->kind == GAIT_OPTION_SWITCH;
        if (!gt_option_in(gt_extraction_options, name) && !gt_option_in(gt_bvh_options, name))
            continue;
        if (is_switch && each->numbers[0] == 0) {
            /* A switch that is off is given as its opposite, if it has one. */
            name = gt_job_format(job, "no%c%s", name[0] - 'a' + 'A', name + 1);
            if (!gt_option_in(gt_extraction_options, name)) continue;
        }
        const char *value = is_switch ? "" : each->text;
        if (each->option->kind == GAIT_OPTION_ANGLE)
            value =
                gt_job_format(job, "%s", gt_precise(each->numbers[0] / GT_RADIANS_PER_DEGREE).text);
        gt_tree_node *pair = gt_tree_push(tree, list, gt_tree_array(tree));
        gt_tree_push(tree, pair, gt_json_of_text(tree, hyphenated(job, name)));
        gt_tree_push(tree, pair, gt_json_of_text(tree, value));
    }
    return list;
}

static gt_tree_node *summary_json(gt_tree *tree, const gait_summary *summary) {
    gt_tree_node *entry = gt_tree_object(tree);
    gt_tree_set(tree, entry, "source", gt_json_of_text(tree, gt_source_name(summary->source)));
    gt_tree_set(tree, entry, "reason", gt_json_of_text(tree, summary->reason));
    gt_tree_set(tree, entry, "notice",
                gt_json_of_text(tree, summary->notice ? summary->notice : ""));
    gt_tree_set(tree, entry, "stored", gt_tree_boolean(tree, summary->stored));
    put_finite(tree, entry, "pathLength", summary->path_length);
    put_finite(tree, entry, "cycleRotation", summary->cycle_rotation);
    put_finite(tree, entry, "slide", summary->slide);
    put_finite(tree, entry, "seam", summary->seam);
    return entry;
}

static gt_tree_node *clip_json(gait_job *job, gt_tree *tree, const gt_document *document, int index,
                               bool steers) {
    const gt_job_clip *clip = &document->clips[index];
    gt_tree_node *entry = gt_tree_object(tree);
    gt_tree_set(tree, entry, "file", gt_json_of_text(tree, gt_path_name(clip->file)));
    gt_tree_set(tree, entry, "nameInFile", gt_json_of_text(tree, clip->name));
    gt_tree_set(tree, entry, "animation", gt_tree_whole(tree, clip->animation));
    gt_tree_set(tree, entry, "clip",
                gt_tree_whole(tree, document->scene ? index : clip->animation));
    gt_tree_set(tree, entry, "steers", gt_tree_boolean(tree, steers));
    gt_tree_set(tree, entry, "summary", summary_json(tree, &clip->summary));
    gt_tree_set(tree, entry, "flags",
                document->scene ? flags_json(job, tree, &clip->settings) : gt_tree_array(tree));
    if (document->scene) gt_tree_set(tree, entry, "options", options_json(tree, &clip->options));
    return entry;
}

/* The most bytes of a model or a pack. In base64 they must fit a browser's longest string, which is
 * 512 MiB. */
static const size_t LARGEST = (size_t)360 << 20;

typedef struct part {
    const void *bytes;
    size_t size;
} part;

/* In base64, so that nothing in a name or a file can end the element. */
static void put_part(gait_job *job, const char *id, part content) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const unsigned char *bytes = content.bytes;
    char *text = gt_job_allocate(job, content.size / 3 * 4 + 5, 1);
    if (!text) return;
    char *end = text;
    for (size_t at = 0; at < content.size; at += 3) {
        size_t left = content.size - at;
        unsigned group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < left ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            *end++ = (char)(i <= left ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
    gt_job_print(job, "<script type=\"application/octet-stream\" id=\"%s\">", id);
    gt_job_puts(job, text);
    gt_job_puts(job, "</script>\n");
}

static bool save_model(gait_job *job, gt_document *document, part *model) {
    gait_save_options options;
    gait_save_options_init(&options, sizeof options);
    options.portable = 1; /* Pages get shared, so they must not reveal where their files were. */
    const gait_job_output *outputs = NULL;
    int count = 0;
    bool saved = gt_job_encode_scene(job, document->scene, "model.glb", &options, &outputs, &count);
    gt_document_relay_notices(job, document);
    if (saved) *model = (part){outputs->bytes, outputs->size};
    return saved;
}

bool gt_run_view(gait_job *job, gt_document *document) {
    if (!gt_document_compile(job, document) || !gt_document_store_roles(job, document) ||
        !gt_document_describe(job, document))
        return false;
    if (gt_setting_on(&job->options, "match") && !gt_document_add_database(job, document))
        return false;
    if (!gt_document_add_graph(job, document)) return false;
    const bool *steers = steering_clips(job, document);
    if (!steers) return false;
    bool had_database = gait_pack_database(document->pack, 0) != NULL;
    const char *no_database = had_database ? "" : add_steering_database(job, document, steers);

    part pack;
    part model = {0};
    pack.bytes = gt_document_pack_bytes(job, document, &pack.size);
    if (!pack.bytes || (document->scene && !save_model(job, document, &model))) return false;
    if (pack.size > LARGEST || model.size > LARGEST)
        return GT_JOB_FAIL(job, "%s: more than %zu MiB is too much for a page", document->path,
                           LARGEST >> 20);

    /* The facts are what the page cannot read from a pack: how each clip's travel was found. */
    gt_tree tree = gt_tree_make(&job->arena);
    gt_tree_node *facts = gt_tree_object(&tree);
    gt_tree_set(&tree, facts, "file", gt_json_of_text(&tree, gt_path_name(document->path)));
    gt_tree_node *clips = gt_tree_set(&tree, facts, "clips", gt_tree_array(&tree));
    for (int i = 0; i < document->count; i++)
        gt_tree_push(&tree, clips, clip_json(job, &tree, document, i, steers[i]));
    gt_tree_set(&tree, facts, "hadDatabase", gt_tree_boolean(&tree, had_database));
    gt_tree_set(&tree, facts, "noDatabase", gt_json_of_text(&tree, no_database));
    gt_bytes text;
    gait_error error;
    if (!gt_job_check(job, document->path,
                      gt_tree_print(&tree, facts, GT_JSON_COMPACT, &text, &error), &error))
        return false;

    for (const char *const *piece = job->host.page; piece && *piece; piece++)
        gt_job_puts(job, *piece);
    put_part(job, "facts", (part){text.data, text.size});
    put_part(job, "pack", pack);
    if (model.bytes) put_part(job, "model", model);
    gt_job_puts(job, "</body>\n</html>\n");
    job->figures.outcome = gt_counted(job, document->count, "clip");
    return true;
}
