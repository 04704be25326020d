#include "match/database.h"

#include "base/report.h"

enum { SPACE_STEPS = 10 };

typedef struct builder {
    const document *opened;
    const request *asked;
    const gait_skeleton *skeleton;
    gait_database *database;
    gait_error error;
} builder;

/* Names an item of the config's section, to begin a message. */
static const char *place_of(const builder *b, const char *list, int index) {
    return format("%s: match.%s[%d]", b->asked->config.path, list, index);
}

static gait_dvec3 direction_of(const settings *given, const char *name) {
    const setting *found = setting_find(given, name);
    return found ? (gait_dvec3){found->numbers[0], found->numbers[1], found->numbers[2]}
                 : (gait_dvec3){0, 0, 0};
}

/* The record of that name with that many like it before it, or NULL. */
static const settings *record_at(const settings *given, const char *name, int index) {
    for (int i = 0; i < given->count; i++)
        if (setting_is(&given->items[i], name) && index-- == 0) return given->items[i].record;
    return NULL;
}

static bool find_joint(builder *b, const char *place, const char *name, int *joint) {
    return !name ||
           check(place, gait_skeleton_find_joint(b->skeleton, name, joint, &b->error), &b->error);
}

static bool find_clip(builder *b, const char *place, const char *name, const gait_clip **found) {
    return !name ||
           check(place, gait_pack_find_clip(b->opened->pack, name, found, &b->error), &b->error);
}

static bool create(builder *b, const settings *section) {
    gait_mirror_options mirror;
    gait_mirror_options_init(&mirror, sizeof mirror);
    int *pairs = allocate(2 * (size_t)section->count, sizeof *pairs);
    mirror.pairs = pairs, mirror.normal = direction_of(section, "mirror-normal");
    for (const settings *pair; (pair = record_at(section, "mirror-pairs", mirror.pair_count));
         pairs += 2) {
        const char *place = place_of(b, "mirrorPairs", mirror.pair_count++);
        if (!find_joint(b, place, setting_text(pair, "left"), pairs) ||
            !find_joint(b, place, setting_text(pair, "right"), pairs + 1))
            return false;
    }
    gait_database_options options;
    gait_database_options_init(&options, sizeof options);
    options.mirror = &mirror;
    options.poses_per_second =
        setting_number(section, "poses-per-second", options.poses_per_second);
    options.balance = setting_number(section, "balance", options.balance);
    options.smoothing = setting_number(section, "smoothing", options.smoothing);
    options.edge = setting_number(section, "edge", options.edge);
    options.keep_glitches = setting_on(section, "keep-glitches");
    options.hold_standing = setting_number(section, "hold-standing", 1) != 0;
    return check(b->opened->path,
                 gait_database_create(b->skeleton, &options, NULL, &b->database, &b->error),
                 &b->error);
}

static bool add_feature(builder *b, const char *place, const settings *given) {
    gait_feature feature;
    gait_feature_init(&feature, sizeof feature);
    double *times = allocate((size_t)given->count, sizeof *times);
    for (int i = 0; i < given->count; i++)
        if (setting_is(&given->items[i], "times"))
            times[feature.time_count++] = given->items[i].numbers[0];
    if (feature.time_count > 0) feature.times = times;
    feature.kind = (gait_feature_kind)setting_number(given, "kind", 0);
    feature.axis = (gait_axis)setting_number(given, "axis", feature.axis);
    feature.responds = (int)setting_number(given, "responds", feature.responds);
    feature.name = setting_text(given, "name"), feature.marker = setting_text(given, "marker");
    feature.lead = setting_number(given, "lead", feature.lead);
    feature.tail = setting_number(given, "tail", feature.tail);
    feature.weight = setting_number(given, "weight", feature.weight);
    feature.second_weight = setting_number(given, "second-weight", feature.second_weight);
    feature.past_weight = setting_number(given, "past-weight", feature.past_weight);
    if (feature.kind >= GAIT_FEATURE_BONE_LOCATION && !setting_find(given, "joint"))
        return FAIL("%s: joint: missing", place);
    return find_joint(b, place, setting_text(given, "joint"), &feature.joint) &&
           check(place, gait_database_add_feature(b->database, &feature, &b->error), &b->error);
}

static gait_database_clip_options use_of(const settings *given) {
    static const int mirrors[] = {GAIT_AUTO, 0, 1};
    gait_database_clip_options use;
    gait_database_clip_options_init(&use, sizeof use);
    use.mirror = mirrors[(int)setting_number(given, "mirror", 0)];
    use.cost = setting_number(given, "match-cost", use.cost);
    use.ends = (gait_ends)setting_number(given, "match-ends", use.ends);
    use.entry = direction_of(given, "match-entry"), use.exit = direction_of(given, "match-exit");
    return use;
}

static bool add_tag(builder *b, const clip *of, const settings *given) {
    gait_tag tag;
    gait_tag_init(&tag, sizeof tag);
    const setting *range = setting_find(given, "range");
    if (range) tag.from = range->numbers[0], tag.to = range->numbers[1];
    tag.kind = (gait_tag_kind)setting_number(
        given, "kind", setting_find(given, "cost") ? GAIT_TAG_COST : GAIT_TAG_USER);
    tag.name = setting_text(given, "name"), tag.cost = setting_number(given, "cost", tag.cost);
    return clip_check(of, gait_database_add_tag(b->database, of->compiled, &tag, &b->error),
                      &b->error);
}

static bool add_clip(builder *b, const clip *of) {
    const settings *given = &of->settings;
    gait_database_clip_options use = use_of(given);
    if (!find_clip(b, format("%s: matchBefore", clip_place(of)),
                   setting_text(given, "match-before"), &use.before) ||
        !find_clip(b, format("%s: matchAfter", clip_place(of)), setting_text(given, "match-after"),
                   &use.after))
        return false;
    gait_status status = setting_find(given, "match-rate")
                             ? GAIT_OK
                             : gait_database_add_clip(b->database, of->compiled, &use, &b->error);
    for (int i = 0; i < given->count && status == GAIT_OK; i++) {
        if (!setting_is(&given->items[i], "match-rate")) continue;
        use.rate = given->items[i].numbers[0];
        status = gait_database_add_clip(b->database, of->compiled, &use, &b->error);
    }
    bool added = clip_check(of, status, &b->error);
    for (int i = 0; added && record_at(given, "tags", i); i++)
        added = add_tag(b, of, record_at(given, "tags", i));
    return added;
}

static bool add_space(builder *b, const char *place, const settings *given) {
    const gait_clip **clips =
        (const gait_clip **)allocate((size_t)given->count, sizeof(const gait_clip *));
    double *points = allocate(2 * (size_t)given->count, sizeof *points), *next = points;
    int count = 0;
    for (const settings *point; (point = record_at(given, "points", count)); count++) {
        if (!find_clip(b, place, setting_text(point, "clip"), &clips[count])) return false;
        *next++ = setting_number(point, "x", 0), *next++ = setting_number(point, "y", 0);
    }
    settings shared = settings_overlay(&b->asked->config.defaults, &b->asked->flags);
    gait_database_clip_options use = use_of(&shared);
    int steps = (int)setting_number(given, "steps", SPACE_STEPS);
    return check(
        place,
        gait_database_add_blend_space(b->database, clips, points, count, steps, &use, &b->error),
        &b->error);
}

static bool fill(builder *b, const settings *section) {
    for (int i = 0; record_at(section, "features", i); i++)
        if (!add_feature(b, place_of(b, "features", i), record_at(section, "features", i)))
            return false;
    for (const clip *each = b->opened->clips; each && each < b->opened->clips + b->opened->count;
         each++)
        if (!setting_on(&each->settings, "match-skip") && !gait_clip_additive(each->compiled) &&
            !add_clip(b, each))
            return false;
    for (int i = 0; record_at(section, "spaces", i); i++)
        if (!add_space(b, place_of(b, "spaces", i), record_at(section, "spaces", i))) return false;
    return true;
}

request facing_ahead(const request *asked) {
    static const option center = {"center", .kind = OPTION_SWITCH};
    setting on = {&center, "", .numbers = {1}};
    request turned = *asked;
    turned.flags = settings_overlay(&asked->flags, &(settings){&on, 1});
    return turned;
}

bool document_add_database(document *opened, const request *asked) {
    builder b = {.opened = opened, .asked = asked, .skeleton = gait_pack_skeleton(opened->pack)};
    const settings *section = &asked->config.match;
    bool added =
        create(&b, section) && fill(&b, section) &&
        check(opened->path, gait_database_finish(b.database, &b.error), &b.error) &&
        check(opened->path, gait_pack_add_database(opened->pack, b.database, &b.error), &b.error);
    gait_database_destroy(b.database);
    return added;
}
