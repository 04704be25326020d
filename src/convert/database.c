/* Builds a match database from a compiled document and the config's section "match".
 * docs/matching.md describes the keys. */
#include "convert/document.h"

#include <gait/database.h>

enum { SPACE_STEPS = 10 };

typedef struct database_builder {
    const gt_document *document;

    const gait_skeleton *skeleton;
    gait_database *database;
    gait_error error;
} database_builder;

/* Names an item of the config's section, at the start of a message. */
static const char *location_of(gait_job *job, const char *list, int index) {
    return gt_job_format(job, "%s: match.%s[%d]", job->config.path, list, index);
}

static gait_dvec3 direction_of(const gt_settings *given, const char *name) {
    const gt_setting *found = gt_setting_find(given, name);
    return found ? (gait_dvec3){found->numbers[0], found->numbers[1], found->numbers[2]}
                 : (gait_dvec3){0, 0, 0};
}

/* Returns record number `index` among those of that name, or NULL. */
static const gt_settings *record_at(const gt_settings *given, const char *name, int index) {
    for (int i = 0; i < given->count; i++)
        if (gt_setting_is(&given->items[i], name) && index-- == 0) return given->items[i].record;
    return NULL;
}

static bool find_joint(gait_job *job, database_builder *builder, const char *location,
                       const char *name, int *joint) {
    return !name ||
           gt_job_check(job, location,
                        gait_skeleton_find_joint(builder->skeleton, name, joint, &builder->error),
                        &builder->error);
}

static bool find_clip(gait_job *job, database_builder *builder, const char *location,
                      const char *name, const gait_clip **found) {
    return !name ||
           gt_job_check(job, location,
                        gait_pack_find_clip(builder->document->pack, name, found, &builder->error),
                        &builder->error);
}

static bool create(gait_job *job, database_builder *builder, const gt_settings *section) {
    gait_mirror_options mirror;
    gait_mirror_options_init(&mirror, sizeof mirror);
    int *pairs = gt_job_allocate(job, 2 * (size_t)section->count, sizeof *pairs);
    if (!pairs) return false;
    mirror.pairs = pairs;
    mirror.normal = direction_of(section, "mirrorNormal");
    for (const gt_settings *pair; (pair = record_at(section, "mirrorPairs", mirror.pair_count));
         pairs += 2) {
        const char *location = location_of(job, "mirrorPairs", mirror.pair_count++);
        if (!find_joint(job, builder, location, gt_setting_text(pair, "left"), pairs) ||
            !find_joint(job, builder, location, gt_setting_text(pair, "right"), pairs + 1))
            return false;
    }
    gait_database_options options;
    gait_database_options_init(&options, sizeof options);
    options.mirror = &mirror;
    options.poses_per_second =
        gt_setting_number(section, "posesPerSecond", options.poses_per_second);
    options.balance = gt_setting_number(section, "balance", options.balance);
    options.smoothing = gt_setting_number(section, "smoothing", options.smoothing);
    options.edge = gt_setting_number(section, "edge", options.edge);
    options.keep_glitches = gt_setting_on(section, "keepGlitches");
    options.hold_standing = gt_setting_number(section, "holdStanding", 1) != 0;
    return gt_job_check(job, builder->document->path,
                        gait_database_create(builder->skeleton, &options, &job->arena.allocator,
                                             &builder->database, &builder->error),
                        &builder->error);
}

static bool add_feature(gait_job *job, database_builder *builder, const char *location,
                        const gt_settings *given) {
    gait_feature feature;
    gait_feature_init(&feature, sizeof feature);
    double *times = gt_job_allocate(job, (size_t)given->count, sizeof *times);
    if (!times) return false;
    for (int i = 0; i < given->count; i++)
        if (gt_setting_is(&given->items[i], "times"))
            times[feature.time_count++] = given->items[i].numbers[0];
    if (feature.time_count > 0) feature.times = times;
    feature.kind = (gait_feature_kind)gt_setting_number(given, "kind", 0);
    feature.axis = (gait_axis)gt_setting_number(given, "axis", feature.axis);
    feature.responds = (int)gt_setting_number(given, "responds", feature.responds);
    feature.name = gt_setting_text(given, "name");
    feature.marker = gt_setting_text(given, "marker");
    feature.lead = gt_setting_number(given, "lead", feature.lead);
    feature.tail = gt_setting_number(given, "tail", feature.tail);
    feature.weight = gt_setting_number(given, "weight", feature.weight);
    feature.second_weight = gt_setting_number(given, "secondWeight", feature.second_weight);
    feature.past_weight = gt_setting_number(given, "pastWeight", feature.past_weight);
    if (feature.kind >= GAIT_FEATURE_BONE_LOCATION && !gt_setting_find(given, "joint"))
        return GT_JOB_FAIL(job, "%s: joint: missing", location);
    return find_joint(job, builder, location, gt_setting_text(given, "joint"), &feature.joint) &&
           gt_job_check(job, location,
                        gait_database_add_feature(builder->database, &feature, &builder->error),
                        &builder->error);
}

static gait_database_clip_options clip_options_of(const gt_settings *given) {
    static const int mirrors[] = {GAIT_AUTO, 0, 1};
    gait_database_clip_options use;
    gait_database_clip_options_init(&use, sizeof use);
    use.mirror = mirrors[(int)gt_setting_number(given, "mirror", 0)];
    use.cost = gt_setting_number(given, "matchCost", use.cost);
    use.ends = (gait_ends)gt_setting_number(given, "matchEnds", use.ends);
    use.entry = direction_of(given, "matchEntry");
    use.exit = direction_of(given, "matchExit");
    return use;
}

static bool add_tag(gait_job *job, database_builder *builder, const gt_job_clip *clip,
                    const gt_settings *given) {
    gait_tag tag;
    gait_tag_init(&tag, sizeof tag);
    const gt_setting *range = gt_setting_find(given, "range");
    if (range) {
        tag.from = range->numbers[0];
        tag.to = range->numbers[1];
    }
    tag.kind = (gait_tag_kind)gt_setting_number(
        given, "kind", gt_setting_find(given, "cost") ? GAIT_TAG_COST : GAIT_TAG_USER);
    tag.name = gt_setting_text(given, "name");
    tag.cost = gt_setting_number(given, "cost", tag.cost);
    return gt_job_clip_check(
        job, clip, gait_database_add_tag(builder->database, clip->compiled, &tag, &builder->error),
        &builder->error);
}

static bool add_clip(gait_job *job, database_builder *builder, const gt_job_clip *clip) {
    const gt_settings *given = &clip->settings;
    gait_database_clip_options use = clip_options_of(given);
    if (!find_clip(job, builder,
                   gt_job_format(job, "%s: matchBefore", gt_job_clip_location(job, clip)),
                   gt_setting_text(given, "matchBefore"), &use.before) ||
        !find_clip(job, builder,
                   gt_job_format(job, "%s: matchAfter", gt_job_clip_location(job, clip)),
                   gt_setting_text(given, "matchAfter"), &use.after))
        return false;
    gait_status status =
        gt_setting_find(given, "matchRate")
            ? GAIT_OK
            : gait_database_add_clip(builder->database, clip->compiled, &use, &builder->error);
    for (int i = 0; i < given->count && status == GAIT_OK; i++) {
        if (!gt_setting_is(&given->items[i], "matchRate")) continue;
        use.rate = given->items[i].numbers[0];
        status = gait_database_add_clip(builder->database, clip->compiled, &use, &builder->error);
    }
    bool added = gt_job_clip_check(job, clip, status, &builder->error);
    for (int i = 0; added && record_at(given, "tags", i); i++)
        added = add_tag(job, builder, clip, record_at(given, "tags", i));
    return added;
}

static bool add_space(gait_job *job, database_builder *builder, const char *location,
                      const gt_settings *given) {
    const gait_clip **clips =
        (const gait_clip **)gt_job_allocate(job, (size_t)given->count, sizeof(const gait_clip *));
    if (!clips) return false;
    double *points = gt_job_allocate(job, 2 * (size_t)given->count, sizeof *points);
    if (!points) return false;
    double *next = points;
    int count = 0;
    for (const gt_settings *point; (point = record_at(given, "points", count)); count++) {
        if (!find_clip(job, builder, location, gt_setting_text(point, "clip"), &clips[count]))
            return false;
        *next++ = gt_setting_number(point, "x", 0);
        *next++ = gt_setting_number(point, "y", 0);
    }
    gt_settings shared = gt_settings_overlay(job, &job->config.defaults, &job->options);
    gait_database_clip_options use = clip_options_of(&shared);
    int steps = (int)gt_setting_number(given, "steps", SPACE_STEPS);
    return gt_job_check(job, location,
                        gait_database_add_blend_space(builder->database, clips, points, count,
                                                      steps, &use, &builder->error),
                        &builder->error);
}

static bool fill(gait_job *job, database_builder *builder, const gt_settings *section) {
    for (int i = 0; record_at(section, "features", i); i++)
        if (!add_feature(job, builder, location_of(job, "features", i),
                         record_at(section, "features", i)))
            return false;
    for (const gt_job_clip *each = builder->document->clips;
         each && each < builder->document->clips + builder->document->count; each++)
        if (!gt_setting_on(&each->settings, "matchSkip") && !gait_clip_additive(each->compiled) &&
            !add_clip(job, builder, each))
            return false;
    for (int i = 0; record_at(section, "spaces", i); i++)
        if (!add_space(job, builder, location_of(job, "spaces", i),
                       record_at(section, "spaces", i)))
            return false;
    return true;
}

bool gt_document_add_database(gait_job *job, gt_document *document) {
    database_builder builder = {.document = document,
                                .skeleton = gait_pack_skeleton(document->pack)};
    const gt_settings *section = &job->config.match;
    bool added =
        create(job, &builder, section) && fill(job, &builder, section) &&
        gt_job_check(job, document->path, gait_database_finish(builder.database, &builder.error),
                     &builder.error) &&
        gt_job_check(job, document->path,
                     gait_pack_add_database(document->pack, builder.database, &builder.error),
                     &builder.error);
    gait_database_destroy(builder.database);
    return added;
}
