/* The tables of options, and the parsing of their values. Where a choice is cast to an enum, its
 * words are in the order of that enum. docs/command.md, config.md and matching.md say what each
 * option means. */
#include "convert/options.h"

#include "convert/text.h"
#include "core/text.h"

#include <math.h>
#include <string.h>

static const gait_option input_options[] = {{"clip", .kind = GAIT_OPTION_TEXT, .repeats = true},
                                            {"assetRoot", .kind = GAIT_OPTION_PATH},
                                            {"output", .kind = GAIT_OPTION_PATH},
                                            {0}};

const gait_option gt_extraction_options[] = {
    {"range", .kind = GAIT_OPTION_RANGE},
    {"source", .kind = GAIT_OPTION_CHOICE, .choices = "auto|root|contacts"},
    {"root", .kind = GAIT_OPTION_TEXT},
    {"character", .kind = GAIT_OPTION_TEXT},
    {"contact", .kind = GAIT_OPTION_TEXT, .repeats = true},
    {"up", .kind = GAIT_OPTION_AXIS},
    {"lateral", .kind = GAIT_OPTION_SWITCH},
    {"noLateral", .kind = GAIT_OPTION_SWITCH},
    {"vertical", .kind = GAIT_OPTION_SWITCH},
    {"noVertical", .kind = GAIT_OPTION_SWITCH},
    {"rotation", .kind = GAIT_OPTION_CHOICE, .choices = "auto|off|root|contacts"},
    {"snap", .kind = GAIT_OPTION_ANGLE, .most = 90},
    {"minTravel", .kind = GAIT_OPTION_NUMBER, .most = 1e6},
    {"minTurn", .kind = GAIT_OPTION_ANGLE, .most = 3600},
    {"samples", .kind = GAIT_OPTION_NUMBER, .least = 1, .most = 10000},
    {"smoothing", .kind = GAIT_OPTION_NUMBER, .most = 1},
    {"center", .kind = GAIT_OPTION_SWITCH},
    {"noCenter", .kind = GAIT_OPTION_SWITCH},
    {"loop", .kind = GAIT_OPTION_CHOICE, .choices = "close|find|yes|no", .implied = "close"},
    {0}};

const gait_option gt_bvh_options[] = {
    {"scale", .kind = GAIT_OPTION_NUMBER, .least = 1e-6, .most = 1e6},
    {"height", .kind = GAIT_OPTION_NUMBER, .least = 1e-6, .most = 1e6},
    {"keepFirstFrame", .kind = GAIT_OPTION_SWITCH},
    {0}};

static const gait_option retarget_options[] = {{"map", .kind = GAIT_OPTION_PATH}, {0}};

static const gait_option joint_pair_keys[] = {{"joint", .kind = GAIT_OPTION_TEXT, .required = true},
                                              {"source", .kind = GAIT_OPTION_TEXT},
                                              {0}};

static const gait_option retarget_keys[] = {
    {"pairs", .kind = GAIT_OPTION_RECORD, .fields = joint_pair_keys, .repeats = true}, {0}};

const gait_option gt_compile_options[] = {
    {"tolerance", .kind = GAIT_OPTION_NUMBER, .least = 1e-7, .most = 1}, {0}};

static const gait_option curve_keys[] = {{"name", .kind = GAIT_OPTION_TEXT, .required = true},
                                         {"times", .kind = GAIT_OPTION_NUMBER, .least = -86400,
                                          .most = 86400, .repeats = true, .required = true},
                                         {"values", .kind = GAIT_OPTION_NUMBER, .least = -1e10,
                                          .most = 1e10, .repeats = true, .required = true},
                                         {"step", .kind = GAIT_OPTION_SWITCH},
                                         {0}};

static const gait_option clip_keys[] = {
    {"name", .kind = GAIT_OPTION_TEXT},
    {"remove", .kind = GAIT_OPTION_SWITCH},
    {"markers", .kind = GAIT_OPTION_TIMES},
    {"events", .kind = GAIT_OPTION_TIMES},
    {"curves", .kind = GAIT_OPTION_RECORD, .fields = curve_keys, .repeats = true},
    {"additive", .kind = GAIT_OPTION_SWITCH},
    {"role", .kind = GAIT_OPTION_CHOICE,
     .choices = "auto|none|idle|cycle|start|stop|pivot|turn|jump|travel"},
    {0}};

static const gait_option match_options[] = {
    {"mirror", .kind = GAIT_OPTION_CHOICE, .choices = "auto|no|yes", .implied = "yes"}, {0}};

static const gait_option match_tag_keys[] = {
    {"kind", .kind = GAIT_OPTION_CHOICE, .choices = "user|doNotUse|noEntry|cost|trait"},
    {"name", .kind = GAIT_OPTION_TEXT},
    {"range", .kind = GAIT_OPTION_RANGE},
    {"cost", .kind = GAIT_OPTION_NUMBER, .least = 0.001, .most = 1000},
    {0}};

static const gait_option match_clip_keys[] = {
    {"matchSkip", .kind = GAIT_OPTION_SWITCH},
    {"matchRate", .kind = GAIT_OPTION_NUMBER, .least = 0.01, .most = 100, .repeats = true},
    {"matchCost", .kind = GAIT_OPTION_NUMBER, .least = 0.001, .most = 1000},
    {"matchEnds", .kind = GAIT_OPTION_CHOICE, .choices = "extrapolate|stop|skip"},
    {"matchBefore", .kind = GAIT_OPTION_TEXT},
    {"matchAfter", .kind = GAIT_OPTION_TEXT},
    {"matchEntry", .kind = GAIT_OPTION_AXIS},
    {"matchExit", .kind = GAIT_OPTION_AXIS},
    {"tags", .kind = GAIT_OPTION_RECORD, .fields = match_tag_keys, .repeats = true},
    {0}};

static const gait_option match_feature_keys[] = {
    {"kind", .kind = GAIT_OPTION_CHOICE,
     .choices =
         "trajectory2d|trajectory3d|distance|momentum2d|momentum3d|momentumTurn|boneLocation|"
         "boneVelocity|boneLocationVelocity|boneFacing|boneHeight|boneAxis",
     .required = true},
    {"name", .kind = GAIT_OPTION_TEXT},
    {"joint", .kind = GAIT_OPTION_TEXT},
    {"axis", .kind = GAIT_OPTION_CHOICE, .choices = "x|y|z|yaw"},
    {"times", .kind = GAIT_OPTION_NUMBER, .least = -10, .most = 10, .repeats = true},
    {"marker", .kind = GAIT_OPTION_TEXT},
    {"lead", .kind = GAIT_OPTION_NUMBER, .most = 1e6},
    {"tail", .kind = GAIT_OPTION_NUMBER, .most = 1e6},
    {"weight", .kind = GAIT_OPTION_NUMBER, .most = 1e6},
    {"secondWeight", .kind = GAIT_OPTION_NUMBER, .most = 1e6},
    {"pastWeight", .kind = GAIT_OPTION_NUMBER, .most = 1e6},
    {"responds", .kind = GAIT_OPTION_SWITCH},
    {0}};

static const gait_option match_point_keys[] = {
    {"clip", .kind = GAIT_OPTION_TEXT, .required = true},
    {"x", .kind = GAIT_OPTION_NUMBER, .least = -1e6, .most = 1e6, .required = true},
    {"y", .kind = GAIT_OPTION_NUMBER, .least = -1e6, .most = 1e6},
    {0}};

static const gait_option match_space_keys[] = {
    {"points", .kind = GAIT_OPTION_RECORD, .fields = match_point_keys, .repeats = true,
     .required = true},
    {"steps", .kind = GAIT_OPTION_INTEGER, .least = 1, .most = 32},
    {0}};

static const gait_option match_pair_keys[] = {{"left", .kind = GAIT_OPTION_TEXT, .required = true},
                                              {"right", .kind = GAIT_OPTION_TEXT, .required = true},
                                              {0}};

const gait_option gt_match_section[] = {
    {"posesPerSecond", .kind = GAIT_OPTION_NUMBER, .least = 1, .most = 240},
    {"balance", .kind = GAIT_OPTION_NUMBER, .most = 1},
    {"smoothing", .kind = GAIT_OPTION_NUMBER, .most = 2},
    {"edge", .kind = GAIT_OPTION_NUMBER, .most = 10},
    {"keepGlitches", .kind = GAIT_OPTION_SWITCH},
    {"holdStanding", .kind = GAIT_OPTION_SWITCH},
    {"features", .kind = GAIT_OPTION_RECORD, .fields = match_feature_keys, .repeats = true},
    {"spaces", .kind = GAIT_OPTION_RECORD, .fields = match_space_keys, .repeats = true},
    {"mirrorPairs", .kind = GAIT_OPTION_RECORD, .fields = match_pair_keys, .repeats = true},
    {"mirrorNormal", .kind = GAIT_OPTION_AXIS},
    {0}};

static const gait_option rewrite_options[] = {
    {"name", .kind = GAIT_OPTION_TEXT}, {"loopSuffix", .kind = GAIT_OPTION_SWITCH}, {0}};

static const gait_option lock_options[] = {{"lockFeet", .kind = GAIT_OPTION_SWITCH},
                                           {"leg", .kind = GAIT_OPTION_TEXT, .repeats = true},
                                           {0}};

/* In the order of gait_axis_mode. */
#define AXIS_MODES "extracted|keep|discard|forward"

static const gait_option inspect_options[] = {{"json", .kind = GAIT_OPTION_SWITCH},
                                              {"maxSlide", .kind = GAIT_OPTION_NUMBER, .most = 1e6},
                                              {"rig", .kind = GAIT_OPTION_SWITCH},
                                              {"mapFor", .kind = GAIT_OPTION_PATH},
                                              {0}};

static const gait_option extract_options[] = {
    {"keepSource", .kind = GAIT_OPTION_SWITCH},
    {"sidecar", .kind = GAIT_OPTION_PATH},
    {"format", .kind = GAIT_OPTION_CHOICE, .choices = "gait|flutter3d"},
    {0}};

static const gait_option bake_options[] = {
    {"rootBone", .kind = GAIT_OPTION_TEXT, .implied = "root"}, {0}};

static const gait_option trace_options[] = {
    {"weight", .kind = GAIT_OPTION_NUMBER, .most = 1e6, .repeats = true},
    {"sync", .kind = GAIT_OPTION_CHOICE, .choices = "footfalls|markers|time",
     .implied = "footfalls"},
    {"rate", .kind = GAIT_OPTION_NUMBER, .least = 0.001, .most = 1e6},
    {"seconds", .kind = GAIT_OPTION_NUMBER, .most = 1e7},
    {"start", .kind = GAIT_OPTION_NUMBER, .least = -1e7, .most = 1e7},
    {"speed", .kind = GAIT_OPTION_NUMBER, .least = -1e6, .most = 1e6},
    {"wrap", .kind = GAIT_OPTION_CHOICE, .choices = "loop|once|ping-pong"},
    {"axisX", .kind = GAIT_OPTION_CHOICE, .choices = AXIS_MODES},
    {"axisY", .kind = GAIT_OPTION_CHOICE, .choices = AXIS_MODES},
    {"axisZ", .kind = GAIT_OPTION_CHOICE, .choices = AXIS_MODES},
    {"axisYaw", .kind = GAIT_OPTION_CHOICE, .choices = AXIS_MODES},
    {0}};

static const gait_option curve_options[] = {
    {"marker", .kind = GAIT_OPTION_TEXT, .required = true},
    {"basis", .kind = GAIT_OPTION_CHOICE, .choices = "position|rotation|height"},
    {"negate", .kind = GAIT_OPTION_SWITCH},
    {"rates", .kind = GAIT_OPTION_SWITCH},
    {"rate", .kind = GAIT_OPTION_NUMBER, .least = 0.001, .most = 1e6},
    {0}};

static const gait_option pack_options[] = {{"match", .kind = GAIT_OPTION_SWITCH}, {0}};

static const gait_option drive_options[] = {
    {"style", .kind = GAIT_OPTION_CHOICE, .choices = "auto|blend|distance|matching"},
    {"rate", .kind = GAIT_OPTION_NUMBER, .least = 10, .most = 1000},
    {"take", .kind = GAIT_OPTION_TEXT},
    {"soften", .kind = GAIT_OPTION_NUMBER, .most = 0.1},
    {"noLock", .kind = GAIT_OPTION_SWITCH},
    {0}};

const gait_option *const gt_config_tables[] = {
    clip_keys,          gt_extraction_options, gt_bvh_options,
    gt_compile_options, match_options,         match_clip_keys,
    retarget_options,   retarget_keys,         NULL};

const gait_option *const *gt_job_tables(gait_job_kind kind) {
#define COMMON input_options, retarget_options, gt_extraction_options, gt_bvh_options
    enum { MOST_TABLES = 7 };
    static const gait_option *const tables[][MOST_TABLES + 1] = {
        [GAIT_JOB_INSPECT] = {inspect_options, COMMON},
        [GAIT_JOB_EXTRACT] = {extract_options, rewrite_options, COMMON},
        [GAIT_JOB_BAKE] = {bake_options, rewrite_options, lock_options, COMMON},
        [GAIT_JOB_TRACE] = {trace_options, gt_compile_options, COMMON},
        [GAIT_JOB_CURVE] = {curve_options, gt_compile_options, COMMON},
        [GAIT_JOB_PACK] = {pack_options, match_options, gt_compile_options, COMMON},
        [GAIT_JOB_DRIVE] = {drive_options, match_options, gt_compile_options, COMMON},
        [GAIT_JOB_VIEW] = {pack_options, match_options, gt_compile_options, COMMON},
        [GAIT_JOB_PREVIEW] = {pack_options, match_options, gt_compile_options, COMMON}};
    return (unsigned)kind <= GAIT_JOB_PREVIEW ? tables[kind] : NULL;
}

const gait_option *gt_option_in(const gait_option *table, const char *name) {
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0) return table;
    return NULL;
}

const gait_option *gt_option_find(const gait_option *const *tables, const char *name,
                                  bool *in_degrees) {
    for (; *tables; tables++)
        for (const gait_option *option = *tables; option->name; option++) {
            size_t length = strlen(option->name);
            if (strncmp(option->name, name, length) != 0) continue;
            *in_degrees =
                option->kind == GAIT_OPTION_ANGLE && strcmp(name + length, "Degrees") == 0;
            if (*in_degrees || !name[length]) return option;
        }
    return NULL;
}

const gait_option *gait_job_option(gait_job_kind kind, const char *name) {
    bool in_degrees;
    return gt_job_tables(kind) && name ? gt_option_find(gt_job_tables(kind), name, &in_degrees)
                                       : NULL;
}

static const char *parse_choice(gait_job *job, const gait_option *option, const char *text,
                                double *index) {
    size_t length = strlen(text);
    const char *word = option->choices;
    for (int i = 0; *word; i++) {
        size_t span = strcspn(word, "|");
        *index = i;
        if (span == length && strncmp(word, text, span) == 0) return NULL;
        word += span + (word[span] == '|');
    }
    return gt_job_format(job, "one of %s", option->choices);
}

static const char *parse_radians(gait_job *job, const gait_option *option, const char *text,
                                 double *angle) {
    double least = option->least * GT_DEGREE;
    double most = option->most * GT_DEGREE;
    if (gt_number_parse(text, strlen(text), angle) && *angle >= least && *angle <= most)
        return NULL;
    return gt_job_format(job, "radians from %g to %.4g (or use %sDegrees)", least, most,
                         option->name);
}

static const char *parse_amount(gait_job *job, const gait_option *option, const char *text,
                                double *amount) {
    bool whole = option->kind == GAIT_OPTION_INTEGER;
    if (gt_number_parse(text, strlen(text), amount) && *amount >= option->least &&
        *amount <= option->most && (!whole || *amount == floor(*amount))) {
        if (option->kind == GAIT_OPTION_ANGLE) *amount *= GT_DEGREE;
        return NULL;
    }
    const char *what = whole ? "a whole number" : "a number";
    return gt_job_format(job, "%s from %s to %s",
                         option->kind == GAIT_OPTION_ANGLE ? "degrees" : what,
                         gt_precise(option->least).text, gt_precise(option->most).text);
}

static const char *parse_range(const char *text, double ends[2]) {
    const char *colon = strchr(text, ':');
    ends[0] = -INFINITY;
    ends[1] = INFINITY;
    if (!colon || (colon > text && !gt_number_parse(text, (size_t)(colon - text), &ends[0])) ||
        (colon[1] && !gt_number_parse(colon + 1, strlen(colon + 1), &ends[1])))
        return "two times in seconds, FROM:TO";
    return ends[0] < ends[1] ? NULL : "a start that is before its end";
}

static const char *parse_axis(const char *text, double axis[3]) {
    const char *letter = text + (*text == '-' || *text == '+');
    int index = gt_ascii_lower(*letter) - 'x';
    if (index >= 0 && index < 3 && !letter[1]) {
        axis[index] = *text == '-' ? -1 : 1;
        return NULL;
    }
    for (int i = 0; i < 3; i++) {
        size_t length = i < 2 ? strcspn(text, ",") : strlen(text);
        if (!gt_number_parse(text, length, &axis[i])) return "x, y, z or a direction X,Y,Z";
        text += length + (text[length] == ',');
    }
    return axis[0] != 0 || axis[1] != 0 || axis[2] != 0 ? NULL : "a direction that is not zero";
}

const char *gt_setting_parse(gait_job *job, const gait_option *option, const char *text,
                             bool in_degrees, gt_setting *parsed) {
    *parsed = (gt_setting){.option = option, .text = text};
    switch (option->kind) {
    case GAIT_OPTION_SWITCH:
        parsed->numbers[0] = strcmp(text, "true") == 0;
        return strcmp(text, "true") == 0 || strcmp(text, "false") == 0 ? NULL : "true or false";
    case GAIT_OPTION_CHOICE:
        return parse_choice(job, option, text, parsed->numbers);
    case GAIT_OPTION_NUMBER:
    case GAIT_OPTION_INTEGER:

        return parse_amount(job, option, text, parsed->numbers);
    case GAIT_OPTION_ANGLE:
        return in_degrees ? parse_amount(job, option, text, parsed->numbers)
                          : parse_radians(job, option, text, parsed->numbers);
    case GAIT_OPTION_RANGE:
        return parse_range(text, parsed->numbers);
    case GAIT_OPTION_AXIS:
        return parse_axis(text, parsed->numbers);
    case GAIT_OPTION_PATH:
        return *text ? NULL : "a path";
    default:
        return *text ? NULL : "a name";
    }
}

bool gt_setting_is(const gt_setting *item, const char *name) {
    return strcmp(item->option->name, name) == 0;
}

const gt_setting *gt_setting_find(const gt_settings *list, const char *name) {
    for (int i = list->count - 1; i >= 0; i--)
        if (gt_setting_is(&list->items[i], name)) return &list->items[i];
    return NULL;
}

const char *gt_setting_text(const gt_settings *list, const char *name) {
    const gt_setting *found = gt_setting_find(list, name);
    return found ? found->text : NULL;
}

double gt_setting_number(const gt_settings *list, const char *name, double fallback) {
    const gt_setting *found = gt_setting_find(list, name);
    return found ? found->numbers[0] : fallback;
}

bool gt_setting_on(const gt_settings *list, const char *name) {
    return gt_setting_number(list, name, 0) != 0;
}

bool gt_setting_equals(const gt_settings *list, const char *name, const char *text) {
    const char *found = gt_setting_text(list, name);
    return found && strcmp(found, text) == 0;
}

gt_settings gt_settings_overlay(gait_job *job, const gt_settings *below, const gt_settings *above) {
    gt_settings both = {0};
    for (int i = 0; i < below->count; i++) {
        const gait_option *option = below->items[i].option;
        if (option->kind == GAIT_OPTION_TIMES || option->kind == GAIT_OPTION_RECORD ||
            !gt_setting_find(above, option->name))
            if (!GT_APPEND(job, both.items, both.count, below->items[i])) break;
    }
    for (int i = 0; i < above->count; i++)
        if (!GT_APPEND(job, both.items, both.count, above->items[i])) break;
    return both;
}
