/* Builds a machine's transitions from a description. They name its states, and no other nodes. */
#include "core/names.h"
#include "graph/player.h"
#include "pack/graph/kinds.h"
#include "pose/checks.h"

/* A player whose clip's name was taken by an earlier node still answers to it here. */
static const char *state_label(const void *machine, int slot) {
    const gt_node *state = ((const gt_node *)machine)->children[slot];
    const gt_player *player = gt_as_player(state);
    return !*state->name && player ? gait_clip_name(player->cues.clip) : state->name;
}

static gait_status find_named_state(const gt_builder *builder, const gt_node *machine,
                                    const gt_item *name, int *state, gait_error *error) {
    const gt_description *description = builder->description;
    gt_names names = {"state of this machine", machine, state_label, machine->child_count};
    int slot;
    GT_TRY(gt_item_expect(description, name, GT_ITEM_TEXT, error));
    const char *text = gt_item_text(description, name);
    gait_status status = gt_names_find(&names, text, &slot, error);
    if (status != GAIT_OK && (strcmp(text, "*") == 0 || strcmp(text, "any") == 0))
        status = GT_BAD_DATA(error, "for a transition from any state, leave \"from\" out");
    GT_TRY(gt_item_blame(description, name, status, error));
    *state = machine->children[slot]->id;
    return GAIT_OK;
}

/* `from` names a state, or is NULL for any state. */
static gait_status build_transition_from(gt_builder *builder, const gt_item *item,
                                         const gt_node *machine, const gt_item *from,
                                         const gait_transition_options *options,
                                         gait_error *error) {
    const gt_description *description = builder->description;
    int source = GAIT_NONE;
    int target;
    if (from) GT_TRY(find_named_state(builder, machine, from, &source, error));
    GT_TRY(
        find_named_state(builder, machine, gt_item_get(description, item, "to"), &target, error));
    return gt_item_blame(description, item,
                         gait_graph_add_transition(builder->graph, source, target, options, error),
                         error);
}

gait_status gt_build_transition(gt_builder *builder, const gt_item *item, const gt_node *machine,
                                gait_error *error) {
    gt_transition_settings settings = {0};
    gait_transition_options_init(&settings.options, sizeof settings.options);
    GT_TRY(gt_keys_read(builder, item, &(gt_key_tables){.keys = {gt_transition_keys}}, &settings,
                        error));
    /* Adding the transition reads this again, but would not blame the key. */
    if (settings.options.when)
        GT_TRY(gt_item_blame(
            builder->description, gt_item_get(builder->description, item, "when"),
            gt_condition_parse(builder->graph, settings.options.when, &(gt_condition){0}, error),
            error));
    if (!settings.from || settings.from->kind != GT_ITEM_LIST)
        return build_transition_from(builder, item, machine, settings.from, &settings.options,
                                     error);
    GT_EACH_ITEM(from, settings.from) {
        GT_TRY(build_transition_from(builder, item, machine, from, &settings.options, error));
    }
    return GAIT_OK;
}

static bool names_state(const gt_description *description, const gt_item *from,
                        const gt_item *name) {
    if (!from) return false;
    GT_EACH_ITEM(each, from) {
        if (names_state(description, each, name)) return true;
    }
    return from->kind == GT_ITEM_TEXT &&
           strcmp(gt_item_text(description, from), gt_item_text(description, name)) == 0;
}

bool gt_state_is_left_at_end(const gt_description *description, const gt_item *state,
                             const gt_item *transitions) {
    const gt_item *name = gt_item_get(description, state, "name");
    if (!name) name = gt_item_get(description, state, "clip");
    if (!name) return false;
    GT_EACH_ITEM(transition, transitions) {
        const gt_item *at_end = gt_item_get(description, transition, "atEnd");
        bool waits =
            !gt_item_get(description, transition, "when") &&
            (!gt_item_get(description, transition, "exitTime") || (at_end && at_end->number != 0));
        if (waits && names_state(description, gt_item_get(description, transition, "from"), name))
            return true;
    }
    return false;
}
