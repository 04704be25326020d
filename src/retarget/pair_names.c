/* Pairing joints by name, whatever their prefix and letter case. */
#include "retarget/pairing.h"

#include "core/text.h"

#include <string.h>

/* A start that this share of a rig's joints have is a prefix. "Left" never comes near it. */
static const double COMMON_PREFIX_FRACTION = 0.7;

/* Names are compared in full first, then without a namespace, then without the rig's prefix. */
enum { NAME_WHOLE, NAME_LOCAL, NAME_BARE, NAME_FORMS };

typedef struct rig_spelling {
    const gt_rig *rig;
    const char *prefix;
    size_t prefix_length;
} rig_spelling;

static const char *name_without_namespace(const char *name) {
    for (const char *at = name; *at; at++)
        if (*at == ':' || *at == '|') name = at + 1;
    return name;
}

static const char *local_joint_name(const gt_rig *rig, int joint) {
    return name_without_namespace(rig->scene->nodes[rig->body.joints[joint]].name);
}

static rig_spelling spelling_of(const gt_rig *rig) {
    int count = rig->body.joint_count;
    rig_spelling found = {rig, count > 0 ? local_joint_name(rig, count / 2) : "", 0};
    for (; count > 2 && found.prefix[found.prefix_length]; found.prefix_length++) {
        int sharing = 0;
        for (int i = 0; i < count; i++)
            sharing +=
                strncmp(local_joint_name(rig, i), found.prefix, found.prefix_length + 1) == 0;
        if (sharing < COMMON_PREFIX_FRACTION * count) break;
    }
    return found;
}

static const char *spelled_name(const rig_spelling *names, int node, int way) {
    const char *name = names->rig->scene->nodes[node].name;
    if (way != NAME_WHOLE) name = name_without_namespace(name);
    if (way == NAME_BARE && strncmp(name, names->prefix, names->prefix_length) == 0)
        name += names->prefix_length;
    return name;
}

static size_t hash_joint_name(const char *name) {
    uint32_t sum = 2166136261U; /* FNV-1a */
    for (; *name; name++)
        sum = (sum ^ (unsigned char)gt_ascii_lower(*name)) * 16777619U;
    return sum;
}

typedef struct free_node_table {
    int *first, *next; /* chains of the character's free nodes, by hash; joints before others */
    bool *taken;
    size_t size;
} free_node_table;

static void list_free_nodes(const rig_spelling *names, int way, free_node_table *free_nodes) {
    const gt_rig *rig = names->rig;
    for (size_t i = 0; i < free_nodes->size; i++)
        free_nodes->first[i] = GAIT_NONE;
    for (int joints = 0; joints < 2; joints++)
        for (int i = rig->scene->node_count - 1; i >= 0; i--) {
            int node = rig->scene->order[i];
            if (free_nodes->taken[node] || rig->body.is_joint[node] != joints ||
                !gt_rig_has(rig, node))
                continue;
            int *first =
                &free_nodes
                     ->first[hash_joint_name(spelled_name(names, node, way)) % free_nodes->size];
            free_nodes->next[node] = *first;
            *first = node;
        }
}

static int take_free_node(const rig_spelling *names, int way, free_node_table *free_nodes,
                          const char *name) {
    for (int *link = &free_nodes->first[hash_joint_name(name) % free_nodes->size];
         *link != GAIT_NONE; link = &free_nodes->next[*link]) {
        int node = *link;
        if (!gt_equal_ignoring_case(spelled_name(names, node, way), name)) continue;
        *link = free_nodes->next[node];
        free_nodes->taken[node] = true;
        return node;
    }
    return GAIT_NONE;
}

/* Nodes of one name pair up in the order of their hierarchies. */
gait_status gt_pair_names(gt_pairing *pairing, gt_arena *arena, gait_error *error) {
    const gt_rig *performer = &pairing->performer;
    int count = pairing->character.scene->node_count;
    free_node_table free_nodes = {GT_ARENA_NEW(arena, int, count + 1),
                                  GT_ARENA_NEW(arena, int, count), GT_ARENA_NEW(arena, bool, count),
                                  (size_t)count + 1};
    int *namesakes = GT_ARENA_NEW(arena, int, performer->scene->node_count);
    pairing->namesakes = namesakes;
    if (!free_nodes.first || !free_nodes.next || !free_nodes.taken || !namesakes)
        return GT_NO_MEMORY(error);
    for (int node = 0; node < performer->scene->node_count; node++)
        namesakes[node] = GAIT_NONE;
    rig_spelling from = spelling_of(performer);
    rig_spelling to = spelling_of(&pairing->character);
    for (int way = NAME_WHOLE; way < NAME_FORMS; way++) {
        list_free_nodes(&to, way, &free_nodes);
        for (int joints = 1; joints >= 0; joints--)
            for (int i = 0; i < performer->scene->node_count; i++) {
                int node = performer->scene->order[i];
                if (namesakes[node] == GAIT_NONE && performer->body.is_joint[node] == joints &&
                    gt_rig_has(performer, node))
                    namesakes[node] =
                        take_free_node(&to, way, &free_nodes, spelled_name(&from, node, way));
            }
    }
    return GAIT_OK;
}
