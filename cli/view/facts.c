/* web/page/facts.ts reads these keys. */
#include "view/page.h"

#include "base/memory.h"
#include "clips/findings.h"
#include "files/paths.h"
#include "options/shared.h"
#include "text/json.h"

#include <math.h>

static void put(json_object *object, const char *key, json_object *value) {
    json_object_object_add(object, key, value);
}

static void put_finite(json_object *object, const char *key, double value) {
    if (isfinite(value)) put(object, key, number_json(value));
}

/* Those that the page has no control for, so that it extracts as the command did. */
static json_object *options_json(const gait_extract_options *options) {
    json_object *entry = json_object_new_object(), *up = json_object_new_object();
    put_finite(up, "x", options->up.x);
    put_finite(up, "y", options->up.y);
    put_finite(up, "z", options->up.z);
    put(entry, "up", up);
    put_finite(entry, "from", options->from);
    put_finite(entry, "to", options->to);
    put_finite(entry, "samplesPerSecond", options->samples_per_second);
    put(entry, "rootNode", json_object_new_int(options->root_node));
    put(entry, "characterNode", json_object_new_int(options->character_node));
    if (options->contact_count == 0) return entry;
    json_object *contacts = json_object_new_array();
    for (int i = 0; i < options->contact_count; i++)
        json_object_array_add(contacts, json_object_new_int(options->contact_nodes[i]));
    put(entry, "contactNodes", contacts);
    return entry;
}

static bool is_in(const option_group *group, const setting *item) {
    for (const option *row = group->options; row->name; row++)
        if (setting_is(item, row->name)) return true;
    return false;
}

/* Pairs of a flag's name and its value, whether it came from the command line or the config. */
static json_object *flags_json(const settings *given) {
    json_object *list = json_object_new_array();
    for (const setting *each = given->items; each && each < given->items + given->count; each++) {
        bool is_switch = each->option->kind == OPTION_SWITCH;
        if (!is_in(&extraction_options, each) && !is_in(&bvh_options, each)) continue;
        const char *name = each->option->name;
        if (is_switch && each->numbers[0] == 0) {
            name = format("no-%s", name);
            if (!is_in(&extraction_options, &(setting){.option = &(option){.name = name}}))
                continue;
        }
        json_object *pair = json_object_new_array();
        json_object_array_add(pair, text_json(name));
        json_object_array_add(pair, text_json(is_switch ? "" : each->text));
        json_object_array_add(list, pair);
    }
    return list;
}

static json_object *summary_json(const gait_summary *summary) {
    json_object *entry = json_object_new_object();
    put(entry, "source", text_json(source_name(summary->source)));
    put(entry, "reason", text_json(summary->reason));
    put(entry, "notice", text_json(summary->notice ? summary->notice : ""));
    put(entry, "stored", json_object_new_boolean(summary->stored));
    put_finite(entry, "pathLength", summary->path_length);
    put_finite(entry, "cycleRotation", summary->cycle_rotation);
    put_finite(entry, "slide", summary->slide);
    put_finite(entry, "seam", summary->seam);
    return entry;
}

static json_object *clip_json(const document *compiled, int index, bool steers) {
    const clip *of = &compiled->clips[index];
    json_object *entry = json_object_new_object();
    put(entry, "file", text_json(path_name(of->file)));
    put(entry, "nameInFile", text_json(of->name));
    put(entry, "animation", json_object_new_int(of->animation));
    put(entry, "clip", json_object_new_int(compiled->scene ? index : of->animation));
    put(entry, "steers", json_object_new_boolean(steers));
    put(entry, "summary", summary_json(&of->summary));
    put(entry, "flags", compiled->scene ? flags_json(&of->settings) : json_object_new_array());
    if (compiled->scene) put(entry, "options", options_json(&of->options));
    return entry;
}

json_object *page_facts(const document *compiled) {
    json_object *facts = json_object_new_object(), *clips = json_object_new_array();
    const bool *steers = steering_clips(compiled);
    for (int i = 0; i < compiled->count; i++)
        json_object_array_add(clips, clip_json(compiled, i, steers[i]));
    put(facts, "file", text_json(path_name(compiled->path)));
    put(facts, "clips", clips);
    return facts;
}
