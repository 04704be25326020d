/* The state machine node. It fades between its children as a switch does, but decides by itself.
 *
 * Conditions change only between ticks, and the moment at which a transition falls due is a horizon
 * at which the tick is split. So transitions happen at the same moments at any tick rate. */
#include "graph/machine.h"

#include "core/sized.h"
#include "core/sort.h"
#include "graph/fingerprint.h"
#include "graph/player.h"
#include "graph/workspace.h"

/* Seconds. A transition that is this near is due, because a sum of ticks is not exact. */
static const double TRANSITION_SLACK = 1e-7;

enum {
    MAX_MACHINE_STATES = 1024,
    MAX_MACHINE_TRANSITIONS = 4096,
    MAX_CHAINED_TRANSITIONS = 16, /* At one moment. */
    /* Each restart of a state within a tick needs one more span, and a step reserves one. */
    SPARE_MACHINE_STEPS = 16
};

GT_NO_TAIL_PADDING(gait_transition_options, unused);

static const gait_transition_options TRANSITION_DEFAULTS = {
    .size = sizeof TRANSITION_DEFAULTS, .seconds = GAIT_AUTO, .transition = GAIT_AUTO};

void gait_transition_options_init(gait_transition_options *options, size_t size) {
    gt_sized_init(options, size, &TRANSITION_DEFAULTS, sizeof TRANSITION_DEFAULTS);
}

/* Takes the current state, and those that have faded out, off the list of leaving states. */
static void prune_leaving_states(gt_machine_state *state, const gt_fade *fades) {
    int kept = 0;
    for (int i = 0; i < state->leaving_count; i++)
        if (state->leaving[i] != state->current && fades[state->leaving[i]].weight > 0)
            state->leaving[kept++] = state->leaving[i];
    state->leaving_count = (int16_t)kept;
}

static void fade_to_state(gait_character *character, const gt_node *node, int slot,
                          double seconds) {
    gt_machine_state *state = gt_machine_state_of(character, node);
    state->leaving[state->leaving_count++] = state->current;
    for (int i = 0; i < state->leaving_count; i++)
        if (state->leaving[i] != slot)
            gt_fade_to(character, node->children[state->leaving[i]], 0, seconds);
    gt_fade_to(character, node->children[slot], 1, seconds);
    state->current = (int16_t)slot;
    state->entered_at = gt_character_now(character);
    prune_leaving_states(state, gt_fades(character, node));
}

static void machine_enter(gait_character *character, const gt_node *node) {
    fade_to_state(character, node, 0, 0);
    for (int i = 0; i < node->child_count; i++)
        gt_node_enter(character, node->children[i]);
}

/* The seconds until a transition out of the current state may happen, whatever its condition. */
static double transition_wait(const gait_character *character, const gt_node *node,
                              const gt_machine_transition *transition) {
    const gt_machine_state *state = gt_machine_state_of(character, node);
    double wait = transition->exit_time - (gt_character_now(character) - state->entered_at);
    if (!transition->at_end) return wait;
    double remaining = gt_node_remaining(character, node->children[state->current]);
    return gt_max(wait, remaining - (transition->inertializes ? 0 : transition->seconds));
}

static void remember_transition(gt_machine_state *state, int transition, double now) {
    memmove(state->taken + 1, state->taken, sizeof state->taken - sizeof *state->taken);
    state->taken[0] = (gt_taken_transition){now, transition, state->current};
    if (state->taken_count < GT_REMEMBERED_TRANSITIONS) state->taken_count++;
}

/* A state that is still fading out goes on from where it is, unless it plays once. Then it must
 * restart, and since it cannot crossfade with itself, that is a jump. */
static void take_transition(gait_character *character, const gt_machine *machine, int index) {
    const gt_machine_transition *transition = &machine->transitions[index];
    const gt_node *node = &machine->node;
    const gt_node *target = node->children[transition->to];
    gt_machine_state *state = gt_machine_state_of(character, node);
    bool is_showing = gt_fades(character, node)[target->slot].weight > 0;
    bool restarts = target->slot == state->current ||
                    (target->attachment.restart &&
                     (!is_showing || gt_node_remaining(character, target) < INFINITY));
    gt_workspace_use_full(character);
    state->is_changing = 1;
    remember_transition(state, index, gt_character_now(character));
    if (restarts) gt_node_enter(character, target);
    double seconds = transition->seconds;
    if (transition->inertializes || (restarts && is_showing)) {
        if (character->graph->inertializes) gt_character_inertialize(character, seconds);
        seconds = 0;
    }
    /* The fade outlasts the old state, so that rounding cannot lose its end event. */
    if (transition->at_end && seconds > 0) seconds += 2 * TRANSITION_SLACK;
    fade_to_state(character, node, target->slot, seconds);
}

static bool chain_has(const int *chain, int length, int transition) {
    for (int i = 0; i < length; i++)
        if (chain[i] == transition) return true;
    return false;
}

/* Returns the best transition that is due and is not in the chain, and uses up its triggers. */
static int claim_due_transition(gait_character *character, const gt_machine *machine,
                                const int *chain, int length) {
    const gt_node *node = &machine->node;
    const gt_state_exits *exits = &machine->exits[gt_machine_state_of(character, node)->current];
    for (int i = 0; i < exits->count; i++) {
        const gt_machine_transition *transition = &machine->transitions[exits->transitions[i]];
        int clause = gt_condition_test(character, &transition->condition);
        if (clause == GAIT_NONE ||
            transition_wait(character, node, transition) > TRANSITION_SLACK ||
            chain_has(chain, length, exits->transitions[i]))
            continue;
        gt_condition_consume(character, &transition->condition, clause);
        return exits->transitions[i];
    }
    return GAIT_NONE;
}

/* At the start of a tick, notes which machines have finished their fades. */
static void settle_machines(gait_character *character) {
    bool any_is_changing = false;
    for (int i = 0; i < character->graph->machine_count; i++) {
        const gt_node *node = character->graph->machines[i];
        gt_machine_state *state = gt_machine_state_of(character, node);
        if (state->is_changing)
            state->is_changing =
                state->leaving_count > 0 || gt_fades(character, node)[state->current].weight < 1;
        any_is_changing |= state->is_changing;
    }
    if (any_is_changing)
        gt_workspace_use_full(character);
    else
        gt_workspace_use_compact(character);
}

/* A state whose own transition is due already is passed through at once. No transition is taken
 * twice at one moment, so a cycle of true conditions ends. */
void gt_machines_decide(gait_character *character) {
    const gait_graph *graph = character->graph;
    if (character->tick_elapsed == 0) settle_machines(character);
    for (int i = 0; i < graph->machine_count; i++) {
        const gt_machine *machine = (const gt_machine *)graph->machines[i];
        if (!gt_node_is_current(character, &machine->node)) continue;
        int chain[MAX_CHAINED_TRANSITIONS];
        for (int length = 0; length < MAX_CHAINED_TRANSITIONS; length++) {
            chain[length] = claim_due_transition(character, machine, chain, length);
            if (chain[length] == GAIT_NONE) break;
            take_transition(character, machine, chain[length]);
        }
    }
}

bool gt_machines_may_move(const gait_character *character, int parameter, double value) {
    uint64_t bit = gt_parameter_bit(parameter);
    for (int i = 0; i < character->graph->machine_count; i++) {
        const gt_machine *machine = (const gt_machine *)character->graph->machines[i];
        const gt_state_exits *exits =
            &machine->exits[gt_machine_state_of(character, &machine->node)->current];
        for (int k = 0; k < exits->count; k++) {
            const gt_condition *condition = &machine->transitions[exits->transitions[k]].condition;
            if (value >= condition->least && value <= condition->most && condition->reads & bit &&
                gt_condition_test(character, condition) != GAIT_NONE)
                return true;
        }
    }
    return false;
}

int gt_machines_mode(const gait_character *character) {
    for (int i = character->graph->machine_count - 1; i >= 0; i--) {
        const gt_node *node = character->graph->machines[i];
        int mode = node->children[gt_machine_state_of(character, node)->current]->attachment.mode;
        if (mode != GAIT_AUTO && gt_node_is_current(character, node)) return mode;
    }
    return GAIT_AUTO;
}

/* Counts through the leaving states, and then the current one. */
static int showing_state(const gt_machine_state *state, int index) {
    return index < state->leaving_count ? state->leaving[index] : state->current;
}

static void state_look_ahead(const gait_character *character, const gt_node *state,
                             gt_horizon *horizon) {
    if (state->kind->look_ahead) state->kind->look_ahead(character, state, horizon);
}

/* The horizon is finite even once the fades are over, so that the next tick settles the machine. */
static void fades_look_ahead(const gait_character *character, const gt_node *node,
                             gt_horizon *horizon) {
    const gt_machine_state *state = gt_machine_state_of(character, node);
    horizon->seconds = gt_min(horizon->seconds, GT_LARGEST_SAVED);
    for (int i = 0; i <= state->leaving_count; i++) {
        int slot = showing_state(state, i);
        double seconds = gt_fades(character, node)[slot].seconds;
        if (seconds > 0) *horizon = (gt_horizon){gt_min(horizon->seconds, seconds), true};
        state_look_ahead(character, node->children[slot], horizon);
    }
}

/* A state that has no end yet may come to have one, as a picker does, so that wait is finite. */
static void machine_look_ahead(const gait_character *character, const gt_node *node,
                               gt_horizon *horizon) {
    const gt_machine *machine = (const gt_machine *)node;
    const gt_machine_state *state = gt_machine_state_of(character, node);
    if (state->is_changing)
        fades_look_ahead(character, node, horizon);
    else
        state_look_ahead(character, node->children[state->current], horizon);
    const gt_state_exits *exits = &machine->exits[state->current];
    for (int i = 0; i < exits->count; i++) {
        const gt_machine_transition *transition = &machine->transitions[exits->transitions[i]];
        if (transition->exit_time == 0 && !transition->at_end) continue;
        if (gt_condition_test(character, &transition->condition) == GAIT_NONE) continue;
        double wait = gt_min(transition_wait(character, node, transition), GT_LARGEST_SAVED);
        if (wait > TRANSITION_SLACK) horizon->seconds = gt_min(horizon->seconds, wait);
    }
}

static double machine_remaining(const gait_character *character, const gt_node *node) {
    int current = gt_machine_state_of(character, node)->current;
    if (!((const gt_machine *)node)->exits[current].is_final) return INFINITY;
    return gt_node_remaining(character, node->children[current]);
}

/* A state that is cut off at its end must reach that end, and raise its event. Returns the playback
 * rate that makes up for rounding in the substep that ends there, and otherwise 1. */
static double rate_to_reach_end(const gt_tick *tick, const gt_node *current) {
    double remaining = gt_node_remaining(tick->character, current);
    if (tick->dt <= 0 || remaining <= 0 || fabs(remaining - tick->dt) > TRANSITION_SLACK) return 1;
    return gt_min((remaining + TRANSITION_SLACK / 100) / tick->dt, 2);
}

/* Advances the fades, and plays each showing state by its fraction of their total weight. */
static void choose_showing_states(gt_tick *tick, const gt_node *node,
                                  const gt_inheritance *inherited) {
    gt_machine_state *state = gt_machine_state_of(tick->character, node);
    gt_fade *fades = gt_fades(tick->character, node);
    double total_before = 0;
    double total_after = 0;
    for (int i = 0; i <= state->leaving_count; i++) {
        total_before += fades[showing_state(state, i)].weight;
        total_after += gt_fade_weight_after(&fades[showing_state(state, i)], fabs(tick->dt));
    }
    for (int i = 0; i <= state->leaving_count; i++) {
        const gt_node *child = node->children[showing_state(state, i)];
        gt_fade *fade = &fades[child->slot];
        double before = total_before > 0 ? fade->weight / total_before : 1;
        gt_fade_advance(fade, fabs(tick->dt));
        double after = total_after > 0 ? fade->weight / total_after : 1;
        gt_inheritance part = {.before = inherited->before * before,
                               .after = inherited->after * after,
                               .root_weight =
                                   inherited->root_weight * child->attachment.root_weight,
                               .influence = inherited->influence * (before + after) / 2,
                               .rate = inherited->rate};
        child->kind->choose(tick, child, &part);
    }
    prune_leaving_states(state, fades);
}

/* A layer must be one step, so there the states are nested. */
static void choose_changing_machine(gt_tick *tick, const gt_node *node, gt_inheritance inherited) {
    gt_step *level = NULL;
    if (inherited.join != GAIT_JOIN_BLEND) {
        level = gt_tick_step(tick, NULL, &inherited);
        inherited.before = 1;
        inherited.after = 1;
        inherited.root_weight = 1;
    }
    int first = tick->character->mix.count;
    choose_showing_states(tick, node, &inherited);
    if (level) level->nested = tick->character->mix.count - first;
}

static void machine_choose(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited) {
    const gt_machine_state *state = gt_machine_state_of(tick->character, node);
    const gt_node *current = node->children[state->current];
    gt_inheritance passed = *inherited;
    if (tick->character->state->steered &&
        ((const gt_machine *)node)->exits[state->current].cuts_at_end)
        passed.rate *= rate_to_reach_end(tick, current);
    if (state->is_changing) {
        choose_changing_machine(tick, node, passed);
    } else {
        passed.root_weight *= current->attachment.root_weight;
        current->kind->choose(tick, current, &passed);
    }
}

/* Whether a transition that another machine took has the same number and meaning in this one. */
static bool taken_transition_fits(const gt_node *node, const gt_node *old,
                                  gt_taken_transition taken) {
    const gt_machine *machine = (const gt_machine *)node;
    if (taken.transition >= machine->transition_count || taken.from >= node->child_count)
        return false;
    const gt_machine_transition *now = &machine->transitions[taken.transition];
    const gt_machine_transition *before = &((const gt_machine *)old)->transitions[taken.transition];
    return strcmp(now->condition.text, before->condition.text) == 0 &&
           strcmp(node->children[now->to]->name, old->children[before->to]->name) == 0 &&
           strcmp(node->children[taken.from]->name, old->children[taken.from]->name) == 0;
}

static void machine_take_over(gait_character *character, const gt_node *node,
                              const gait_character *from, const gt_node *old) {
    gt_machine_state *state = gt_machine_state_of(character, node);
    const gt_machine_state *before = gt_machine_state_of(from, old);
    *state = (gt_machine_state){.entered_at = before->entered_at, .is_changing = 1};
    for (int i = 0; i < node->child_count; i++) {
        const gt_fade *fade = &gt_fades(character, node)[i];
        if (fade->target > 0)
            state->current = (int16_t)i;
        else if (fade->weight > 0)
            state->leaving[state->leaving_count++] = (int16_t)i;
    }
    for (int i = 0; i < before->taken_count; i++)
        if (taken_transition_fits(node, old, before->taken[i]))
            state->taken[state->taken_count++] = before->taken[i];
}

static gait_status machine_admit(const gt_node *node, gt_attachment *attachment,
                                 gait_error *error) {
    if (node->child_count == MAX_MACHINE_STATES)
        return GT_NODE_FAIL(error, node, GAIT_ERROR_LIMIT, "it takes at most %d states",
                            MAX_MACHINE_STATES);
    return gt_blend_admit_plain(node, attachment, error);
}

/* Whether a subtree can ever finish. */
static bool node_may_end(const gt_node *node) {
    const gt_player *player = gt_as_player(node);
    if (player) return player->cues.timeline.wrap == GAIT_WRAP_ONCE;
    for (int i = 0; i < node->child_count; i++)
        if (node->children[i]->attachment.join == GAIT_JOIN_BLEND &&
            node_may_end(node->children[i]))
            return true;
    return node->child_count == 0 && node->kind->remaining;
}

static bool transition_leaves(const gt_machine_transition *transition, int slot) {
    return transition->from == GAIT_NONE ? transition->to != slot : transition->from == slot;
}

/* `order` lists all the transitions by falling priority. */
static gait_status list_state_exits(gait_graph *graph, gt_machine *machine, const gt_keyed *order,
                                    int slot, gait_error *error) {
    gt_state_exits *exits = &machine->exits[slot];
    int count = 0;
    for (int i = 0; i < machine->transition_count; i++)
        count += transition_leaves(&machine->transitions[i], slot);
    exits->transitions = GT_ARENA_NEW(&graph->arena, int, count);
    if (!exits->transitions) return GT_NO_MEMORY(error);
    exits->is_final = true;
    for (int i = 0; i < machine->transition_count; i++) {
        const gt_machine_transition *transition = &machine->transitions[order[i].index];
        if (!transition_leaves(transition, slot)) continue;
        exits->transitions[exits->count++] = order[i].index;
        if (transition->from == slot) exits->is_final = false;
        if (transition->at_end && (transition->inertializes || transition->seconds == 0))
            exits->cuts_at_end = true;
    }
    return GAIT_OK;
}

static gait_status machine_prepare(gait_graph *graph, gt_node *node, gait_error *error) {
    gt_machine *machine = (gt_machine *)node;
    GT_TRY(gt_blend_prepare(graph, node, error));
    node->state_size += sizeof(gt_machine_state) + (size_t)node->child_count * sizeof(int16_t);
    node->step_count = 1 + SPARE_MACHINE_STEPS;
    machine->exits = GT_ARENA_NEW(&graph->arena, gt_state_exits, node->child_count);
    gt_keyed *order = GT_ARENA_NEW(&graph->arena, gt_keyed, machine->transition_count);
    if (!machine->exits || !order) return GT_NO_MEMORY(error);
    for (int i = 0; i < machine->transition_count; i++) {
        const gt_machine_transition *transition = &machine->transitions[i];
        if (transition->at_end && transition->from != GAIT_NONE &&
            !node_may_end(node->children[transition->from]))
            return GT_NODE_FAIL(error, node->children[transition->from], GAIT_ERROR_ARGUMENT,
                                "a transition waits for its end, but it has none; make it play "
                                "once, or give the transition a condition or an exit time");
        order[i] = (gt_keyed){-(double)transition->priority, i};
        if (transition->inertializes || transition->from == transition->to ||
            node_may_end(node->children[transition->to]))
            graph->inertializes = true;
    }
    if (!gt_sort(&graph->arena.allocator, order, machine->transition_count))
        return GT_NO_MEMORY(error);
    for (int i = 0; i < node->child_count; i++) {
        GT_TRY(list_state_exits(graph, machine, order, i, error));
        if (node->children[i]->attachment.mode != GAIT_AUTO) graph->sets_modes = true;
    }
    return GAIT_OK;
}

static void machine_fingerprint(const gt_node *node, uint64_t *hash) {
    const gt_machine *machine = (const gt_machine *)node;
    for (int i = 0; i < node->child_count; i++)
        GT_HASH_NUMBERS(hash, node->children[i]->attachment.mode);
    for (int i = 0; i < machine->transition_count; i++) {
        const gt_machine_transition *each = &machine->transitions[i];
        gt_hash_bytes(hash, each->condition.text, strlen(each->condition.text));
        GT_HASH_NUMBERS(hash, each->exit_time, each->seconds, each->from, each->to, each->priority,
                        each->at_end, each->inertializes);
    }
}

/* The list must have each state that is fading out once, and no other. */
static bool saved_fades_are_listed(const gt_node *node, const gt_machine_state *state,
                                   const char *fades, const char *leaving) {
    bool is_listed[MAX_MACHINE_STATES] = {false};
    for (int i = 0; i < state->leaving_count; i++) {
        int16_t slot;
        memcpy(&slot, leaving + (size_t)i * sizeof slot, sizeof slot);
        if (!gt_is_index(slot, node->child_count) || is_listed[slot]) return false;
        is_listed[slot] = true;
    }
    for (int i = 0; i < node->child_count; i++) {
        gt_fade fade;
        memcpy(&fade, fades + (size_t)i * sizeof fade, sizeof fade);
        bool is_current = i == state->current;
        if (fade.target != (is_current ? 1.0F : 0.0F) || fade.weight > 1 ||
            is_listed[i] != (!is_current && fade.weight > 0) ||
            (!state->is_changing && fade.weight != fade.target))
            return false;
    }
    return true;
}

static bool machine_state_is_valid(const gt_node *node, const char *bytes) {
    gt_machine_state state;
    const char *own = bytes + (size_t)node->child_count * sizeof(gt_fade);
    memcpy(&state, own, sizeof state);
    bool valid = gt_blend_is_valid(node, bytes) && gt_is_duration(state.entered_at) &&
                 gt_is_index(state.current, node->child_count) &&
                 gt_is_index(state.is_changing, 2) &&
                 gt_is_index(state.leaving_count, node->child_count) &&
                 gt_in_range(state.taken_count, 0, GT_REMEMBERED_TRANSITIONS) &&
                 saved_fades_are_listed(node, &state, bytes, own + sizeof state);
    for (int i = 0; valid && i < state.taken_count; i++)
        valid =
            gt_is_duration(state.taken[i].clock) &&
            gt_is_index(state.taken[i].from, node->child_count) &&
            gt_is_index(state.taken[i].transition, ((const gt_machine *)node)->transition_count);
    return valid;
}

bool gt_modes_are_valid(const gait_graph *graph, const char *state) {
    gt_state_modes modes = {0};
    if (graph->sets_modes) memcpy(&modes, state + graph->modes_at, sizeof modes);
    return modes.is_overridden <= 1 && modes.state_mode <= GAIT_MODE_ACCEL &&
           modes.host_mode <= GAIT_MODE_ACCEL;
}

const gt_kind gt_machine_kind = {.name = "machine",
                                 .steady = true,
                                 .admit = machine_admit,
                                 .prepare = machine_prepare,
                                 .fingerprint = machine_fingerprint,
                                 .state_is_valid = machine_state_is_valid,
                                 .enter = machine_enter,
                                 .take_over = machine_take_over,
                                 .look_ahead = machine_look_ahead,
                                 .remaining = machine_remaining,
                                 .choose = machine_choose};

gait_status gait_graph_add_machine(gait_graph *graph, int *node, gait_error *error) {
    gt_node *made;
    GT_TRY(gt_node_make(graph, &gt_machine_kind, sizeof(gt_machine), &made, error));
    return gt_graph_add(graph, made, NULL, node, error);
}

static gait_status find_machine_state(const gait_graph *graph, int id, gt_node **state,
                                      gait_error *error) {
    GT_TRY(gt_graph_find(graph, id, NULL, state, error));
    if ((*state)->parent && (*state)->parent->kind == &gt_machine_kind) return GAIT_OK;
    return GT_NODE_FAIL(error, *state, GAIT_ERROR_ARGUMENT, "it is not a state of a machine");
}

static gait_status resolve_transition(gait_graph *graph, const gait_transition_options *options,
                                      const gt_node *target, gt_machine_transition *transition,
                                      gait_error *error) {
    gait_transition_options chosen = TRANSITION_DEFAULTS;
    GT_TRY(gt_sized_read(&chosen, sizeof chosen, options, "gait_transition_options", error));
    GT_TRY(gt_check_control(chosen.exit_time, 0, "the exit time", error));
    GT_TRY(gt_transition_seconds(&chosen.seconds, target->attachment.fade_in, error));
    if (!gt_in_range(chosen.transition, GAIT_AUTO, GAIT_TRANSITION_INERTIALIZE))
        return GT_BAD_ARGUMENT(error, "%d is not a transition", chosen.transition);
    GT_TRY(
        gt_condition_parse(graph, chosen.when ? chosen.when : "", &transition->condition, error));
    transition->exit_time = chosen.exit_time;
    transition->seconds = chosen.seconds;
    transition->to = target->slot;
    transition->priority = chosen.priority;
    transition->at_end =
        chosen.at_end || (transition->condition.count == 0 && chosen.exit_time == 0);
    transition->inertializes = chosen.transition == GAIT_AUTO
                                   ? target->attachment.inertializes
                                   : chosen.transition == GAIT_TRANSITION_INERTIALIZE;
    /* A state cannot crossfade with itself. */
    if (transition->from == transition->to) transition->inertializes = true;
    return GAIT_OK;
}

gait_status gait_graph_add_transition(gait_graph *graph, int from, int to,
                                      const gait_transition_options *options, gait_error *error) {
    gt_node *source = NULL;
    gt_node *target;
    GT_TRY(gt_graph_check_open(graph, error));
    GT_TRY(find_machine_state(graph, to, &target, error));
    if (from != GAIT_NONE) GT_TRY(find_machine_state(graph, from, &source, error));
    if (source && source->parent != target->parent)
        return GT_NODE_FAIL(error, source, GAIT_ERROR_ARGUMENT,
                            "a transition cannot lead from it to a state of another machine");
    gt_machine *machine = (gt_machine *)target->parent;
    if (machine->transition_count == MAX_MACHINE_TRANSITIONS)
        return GT_NODE_FAIL(error, &machine->node, GAIT_ERROR_LIMIT,
                            "it takes at most %d transitions", MAX_MACHINE_TRANSITIONS);
    gt_machine_transition transition = {.from = source ? source->slot : GAIT_NONE};
    GT_TRY(resolve_transition(graph, options, target, &transition, error));
    gt_machine_transition *transitions =
        gt_graph_grow(graph, machine->transitions, machine->transition_count,
                      &machine->transition_capacity, sizeof transition);
    if (!transitions) return GT_NO_MEMORY(error);
    machine->transitions = transitions;
    transitions[machine->transition_count++] = transition;
    return GAIT_OK;
}

int gait_character_state(const gait_character *character, int machine) {
    gt_node *node;
    if (gt_character_find(character, machine, &gt_machine_kind, &node, NULL) != GAIT_OK)
        return GAIT_NONE;
    return node->children[gt_machine_state_of(character, node)->current]->id;
}
