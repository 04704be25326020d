/* inspect --json. Scripts rely on these keys: add to them, and change none. */
#include "clips/findings.h"

#include "text/json.h"

static void put(json_object *object, const char *key, json_object *value) {
    json_object_object_add(object, key, value);
}

static json_object *foot_json(const foot_finding *foot) {
    json_object *entry = json_object_new_object();
    json_object *plants = json_object_new_array(), *lifts = json_object_new_array();
    for (int i = 0; i < foot->count; i++) {
        json_object_array_add(plants, number_json(foot->stays[i].plant));
        json_object_array_add(lifts, number_json(foot->stays[i].lift));
    }
    put(entry, "node", text_json(foot->name));
    put(entry, "plants", plants);
    put(entry, "lifts", lifts);
    return entry;
}

static json_object *feet_json(const finding *of) {
    json_object *list = json_object_new_array();
    for (int i = 0; i < of->foot_count; i++)
        json_object_array_add(list, foot_json(&of->feet[i]));
    return list;
}

static json_object *contacts_json(const finding *of) {
    json_object *list = json_object_new_array();
    for (int i = 0; i < of->summary.contact_count; i++)
        json_object_array_add(list, text_json(of->contacts[i]));
    return list;
}

static json_object *clip_json(const finding *of) {
    const gait_summary *summary = &of->summary;
    json_object *entry = json_object_new_object();
    put(entry, "name", text_json(of->name));
    put(entry, "source", text_json(source_name(summary->source)));
    put(entry, "reason", text_json(summary->reason));
    put(entry, "from", number_json(summary->from));
    put(entry, "to", number_json(summary->to));
    put(entry, "duration", number_json(summary->duration));
    put(entry, "characterHeight", number_json(summary->character_height));
    put(entry, "characterNode", text_json(of->character));
    put(entry, "rootNode", text_json(of->root));
    put(entry, "contactNodes", contacts_json(of));
    put(entry, "upAxis", vector_json(summary->up_axis));
    put(entry, "travelDirection", vector_json(summary->travel_direction));
    put(entry, "extractsRotation", json_object_new_boolean(summary->extracts_rotation));
    put(entry, "loops", json_object_new_boolean(summary->loops));
    put(entry, "cycleOffset", vector_json(summary->cycle_offset));
    put(entry, "cycleDistance", number_json(summary->cycle_distance));
    put(entry, "cycleRotation", number_json(summary->cycle_rotation));
    put(entry, "rise", number_json(rise_of(summary)));
    put(entry, "averageSpeed", number_json(summary->average_speed));
    put(entry, "pathLength", number_json(summary->path_length));
    put(entry, "stored", json_object_new_boolean(summary->stored));
    put(entry, "seam", number_json(summary->seam));
    put(entry, "slide", number_json(summary->slide));
    put(entry, "confidence", number_json(summary->confidence));
    put(entry, "notice", text_json(summary->notice));
    put(entry, "feet", feet_json(of));
    return entry;
}

void print_findings_json(const findings *found) {
    json_object *file = json_object_new_object(), *clips = json_object_new_array();
    for (int i = 0; i < found->count; i++)
        json_object_array_add(clips, clip_json(&found->clips[i]));
    put(file, "file", text_json(found->path));
    put(file, "clips", clips);
    print_json(stdout, file);
}
