/* Moves a live character to another graph: a new character takes over the old one's actor,
 * parameters and nodes, and inertializes from the poses that the old one showed. */
#include "adjust/pose_inertia.h"
#include "graph/machine.h"
#include "graph/player.h"
#include "graph/windows.h"
#include "pose/curves.h"
#include "pose/twist.h"

#include <float.h>

static const double USUAL_TAKE_OVER_SECONDS = 0.2;

typedef struct succession {
    gait_character *heir;
    const gait_character *old;
    const gt_node **partners; /* For each of the heir's nodes, the old one, or NULL. */
    void *spare_history;      /* As large as the old character's. */
    gt_lost_windows *lost;    /* Room for all that could be lost, or NULL if none could. */
} succession;

static const char *clip_name_of_node(const gt_node *node) {
    const gt_player *player = gt_as_player(node);
    return player && player->cues.clip ? player->cues.clip->names : "";
}

static bool nodes_are_namesakes(const gt_node *a, const gt_node *b) {
    return a->kind == b->kind && strcmp(a->name, b->name) == 0 &&
           (*a->name || strcmp(clip_name_of_node(a), clip_name_of_node(b)) == 0);
}

/* Namesakes with no name pair up in order. */
static const gt_node *find_partner_node(const succession *all, const gt_node *node) {
    int earlier = 0;
    for (int i = 0; !*node->name && i < node->id; i++)
        earlier += nodes_are_namesakes(node, all->heir->graph->nodes[i]);
    const gait_graph *graph = all->old->graph;
    for (int i = 0; i < graph->node_count; i++)
        if (nodes_are_namesakes(node, graph->nodes[i]) && earlier-- == 0) return graph->nodes[i];
    return NULL;
}

/* The old fade of a child, or NULL if it had no partner under the parent's partner. */
static const gt_fade *old_fade_of(const succession *all, const gt_node *child) {
    const gt_node *partner = all->partners[child->id];
    if (!partner || !partner->parent || partner->parent != all->partners[child->parent->id] ||
        partner->attachment.join != child->attachment.join)
        return NULL;
    return &gt_fades(all->old, partner->parent)[partner->slot];
}

/* In a blend, a weight that gameplay never changed follows the new graph, and so does that of a new
 * child. A character of clips has no graph that anyone wrote, so there a new clip has no weight. */
static bool keeps_new_weight(const succession *all, const gt_node *child) {
    if (child->parent->kind != &gt_blend_kind || all->heir->own_graph) return false;
    const gt_fade *fade = old_fade_of(all, child);
    return !fade || (fade->seconds == 0 &&
                     fade->target == (float)all->partners[child->id]->attachment.weight);
}

/* Returns false, and leaves the node at its start, if the children that it was playing are gone. */
static bool take_over_fades(const succession *all, const gt_node *node) {
    bool plays_on = node->kind == &gt_blend_kind && !all->heir->own_graph;
    for (int i = 0; i < node->child_count; i++) {
        const gt_fade *fade = old_fade_of(all, node->children[i]);
        plays_on |=
            fade && fade->target > 0 && node->children[i]->attachment.join == GAIT_JOIN_BLEND;
    }
    for (int i = 0; i < node->child_count; i++) {
        const gt_node *child = node->children[i];
        const gt_fade *fade = old_fade_of(all, child);
        if ((plays_on || child->attachment.join != GAIT_JOIN_BLEND) &&
            !keeps_new_weight(all, child))
            gt_fades(all->heir, node)[i] = fade ? *fade : (gt_fade){0};
    }
    return plays_on;
}

static void take_over_node(const succession *all, const gt_node *node) {
    for (int i = 0; i < node->child_count; i++)
        take_over_node(all, node->children[i]);
    const gt_node *old = all->partners[node->id];
    if (!old || (node->child_count > 0 && !take_over_fades(all, node))) return;
    const gt_kind *kind = node->kind;
    const char *state = gt_state_of(all->old, old);
    if (kind->take_over)
        kind->take_over(all->heir, node, all->old, old);
    else if (node->child_count == 0 && node->state_size > 0 &&
             node->state_size == old->state_size && kind->state_is_valid(node, state))
        memcpy(gt_state_of(all->heir, node), state, node->state_size);
    else if (kind->seek)
        kind->seek(all->heir, node, kind->time(all->old, old));
    if (node->history_size > 0 && node->history_size == old->history_size &&
        kind->history_is_valid(node, gt_history_of(all->old, old)))
        memcpy(gt_history_of(all->heir, node), gt_history_of(all->old, old), node->history_size);
}

/* The heir's window of that name in the partner of the old one's node, or GAIT_NONE. Of several,
 * it is the one that begins nearest. */
static int find_partner_window(const succession *all, const gt_window_source *old) {
    const gt_windows *windows = all->heir->graph->windows;
    int nearest = GAIT_NONE;
    double least = INFINITY;
    for (int i = 0; windows && i < windows->count; i++) {
        const gt_window *window = windows->sources[i].window;
        const gt_node *partner = all->partners[windows->sources[i].node];
        const uint8_t *open = gt_state_of(all->heir, &windows->node);
        double apart = window->begin == old->window->begin
                           ? 0
                           : gt_min(fabs(window->begin - old->window->begin), DBL_MAX);
        if (!partner || partner->id != old->node || apart >= least || open[i] ||
            strcmp(window->name, old->window->name) != 0)
            continue;
        least = apart;
        nearest = i;
    }
    return nearest;
}

/* Counts through the old character's windows, and then through those that it had lost itself.
 * Returns one with no name if it is closed. */
static gt_lost_window old_window_at(const gait_character *old, int index) {
    const gt_windows *windows = old->graph->windows;
    int own = windows ? windows->count : 0;
    if (index >= own) return old->lost_windows->windows[index - own];
    const uint8_t *open = gt_state_of(old, &windows->node);
    const gt_window *window = windows->sources[index].window;
    return (gt_lost_window){open[index] ? window->name : NULL,
                            isfinite(window->end) ? window->end : 0};
}

static int count_old_windows(const gait_character *old) {
    return (old->graph->windows ? old->graph->windows->count : 0) +
           (old->lost_windows ? old->lost_windows->count : 0);
}

static gait_status reserve_lost_windows(succession *all, gait_error *error) {
    size_t names = 0;
    int count = count_old_windows(all->old);
    for (int i = 0; i < count; i++)
        if (old_window_at(all->old, i).name) names += strlen(old_window_at(all->old, i).name) + 1;
    if (names == 0) return GAIT_OK;
    all->lost = gt_alloc(&all->heir->allocator, 1,
                         sizeof *all->lost + (size_t)count * sizeof(gt_lost_window) + names);
    return all->lost ? GAIT_OK : GT_NO_MEMORY(error);
}

/* A marker with a length stays open if its node's partner has one of that name. Otherwise the next
 * poll ends it. */
static void take_over_windows(const succession *all) {
    const gt_windows *windows = all->heir->graph->windows;
    const gt_windows *before = all->old->graph->windows;
    int count = count_old_windows(all->old);
    if (windows) memset(gt_state_of(all->heir, &windows->node), 0, (size_t)windows->count);
    gt_free(&all->heir->allocator, all->heir->lost_windows);
    all->heir->lost_windows = all->lost;
    if (!all->lost) return;
    char *names = (char *)(all->lost->windows + count);
    for (int i = 0; i < count; i++) {
        gt_lost_window window = old_window_at(all->old, i);
        if (!window.name) continue;
        int partner =
            before && i < before->count ? find_partner_window(all, &before->sources[i]) : GAIT_NONE;
        if (partner != GAIT_NONE) {
            ((uint8_t *)gt_state_of(all->heir, &windows->node))[partner] = 1;
            continue;
        }
        size_t size = strlen(window.name) + 1;
        window.name = memcpy(names, window.name, size);
        names += size;
        all->lost->windows[all->lost->count++] = window;
    }
}

static void take_over_actor(gait_character *heir, const gait_character *old) {
    gt_state *state = heir->state;
    *state = *old->state;
    state->stamp = gt_block_stamp(heir->graph, GAIT_BLOCK_STATE);
    state->steered = true;
    if (!heir->graph->inertializes) {
        state->inertia = (gt_inertia){0};
    } else if (!old->graph->inertializes) {
        gt_twist velocity =
            gt_twist_scale(gt_twist_of(old->delta), isnormal(old->dt) ? 1 / old->dt : 0);
        state->inertia = (gt_inertia){.velocity = {(float)velocity.x, (float)velocity.y,
                                                   (float)velocity.z, (float)velocity.yaw},
                                      .has_velocity = true};
    }
    gt_state_modes modes = old->graph->sets_modes ? *gt_state_modes_of(old) : (gt_state_modes){0};
    if (heir->graph->sets_modes)
        *gt_state_modes_of(heir) = modes;
    else if (modes.is_overridden)
        state->mover.wanted = (uint8_t)modes.host_mode;
    if (heir->graph->history_size > 0)
        heir->history->clock = old->graph->history_size > 0 ? old->history->clock : state->clock;
}

/* Makes a pose one of those that another skeleton has shown, by the names of their joints. Joints
 * that are new are at rest. */
static void copy_pose_by_name(const gait_pose *from, const gait_skeleton *skeleton,
                              gt_group_history *to, int shown) {
    const gait_skeleton *source = from->skeleton;
    for (int i = 0; i < skeleton->group_count; i++)
        to[i].shown[shown] = skeleton->rest[i];
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        const char *name = gait_skeleton_joint_name(skeleton, joint);
        int rank = skeleton->joints[joint].rank;
        for (int tried = 0; tried < source->joint_count; tried++) {
            int other = (joint + tried) % source->joint_count;
            if (strcmp(name, gait_skeleton_joint_name(source, other)) != 0) continue;
            if (source->joints[other].rank < from->animated_groups * GT_LANES) {
                gait_transform transform = gt_pose_get(from, other);
                gt_group_set(&to[rank / GT_LANES].shown[shown], rank % GT_LANES, &transform);
            }
            break;
        }
    }
}

static bool has_heir(const succession *all, const gt_node *old) {
    for (int i = 0; i < all->heir->graph->node_count; i++)
        if (all->partners[i] == old) return true;
    return false;
}

/* Inertialization comes before the adjusters, so it would not see what those that are gone did to a
 * pose. This runs them on it, with a copy of the old character's history. */
static void apply_lost_adjusters(const succession *all, gait_pose *pose) {
    gait_character copy = *all->old;
    const gait_graph *graph = copy.graph;
    if (graph->pose_adjuster_count == 0) return;
    copy.history = memcpy(all->spare_history, copy.history, graph->history_size);
    for (int i = 0; i < graph->pose_adjuster_count; i++) {
        const gt_node *node = graph->pose_adjusters[i];
        if (!has_heir(all, node)) node->kind->adjust_pose(&copy, node, &(gt_posing){0}, pose);
    }
}

/* Gives the heir the last two poses that were shown. If the old graph kept none, its present pose
 * stands for both. `spare` is working memory. */
static void take_over_shown_poses(const succession *all, gait_pose *spare) {
    gait_character *heir = all->heir;
    const gait_character *old = all->old;
    const gait_skeleton *skeleton = heir->graph->skeleton;
    gt_pose_inertia *memory = (gt_pose_inertia *)(heir->history + 1);
    memset(memory, 0, gt_pose_inertia_size(skeleton));
    memory->jump = -1; /* Before any clock, so the coming jump is a new one. */
    gt_pose_inertia *before = old->graph->inertializes ? (void *)(old->history + 1) : NULL;
    for (int i = 0; i < (before ? 2 : 1); i++) {
        gait_pose shown = gt_pose_view(spare->skeleton, spare->groups);
        if (before) {
            shown.animated_groups = before->shown_groups[i];
            memcpy(shown.groups, shown.skeleton->rest, gt_pose_joints_size(shown.skeleton));
            for (int group = 0; group < shown.animated_groups; group++)
                shown.groups[group] = before->groups[group].shown[i];
        } else {
            gait_mix mix = old->mix;
            mix.pin_root = old->state->pin_root;
            gt_mix_pose(&mix, &shown);
        }
        if (shown.animated_groups > 0) apply_lost_adjusters(all, &shown);
        copy_pose_by_name(&shown, skeleton, memory->groups, i);
        memory->shown_groups[i] = shown.animated_groups > 0 ? skeleton->group_count : 0;
        memory->shown_at[i] = before ? before->shown_at[i] : old->state->clock;
    }
    memory->latest = before ? before->latest : 0;
    const float *curves =
        before ? gt_pose_inertia_curves(before, spare->skeleton) : gt_pose_curves(spare);
    for (int i = 0; i < skeleton->curve_count; i++) {
        int curve = gt_curve_index_in(spare->skeleton, skeleton, i);
        gt_pose_inertia_curves(memory, skeleton)[i] =
            curve == GAIT_NONE ? skeleton->curves[i].rest : curves[curve];
    }
}

/* A character of clips has a graph to itself, and keeps no pose history until it needs one. */
static gait_status start_pose_history(gait_character *character, gait_error *error) {
    gait_graph *graph = character->own_graph;
    gait_graph changed = *graph;
    changed.inertializes = true;
    gt_graph_lay_out(&changed); /* None of its nodes has history, so they stay where they are. */
    gt_step *steps = GT_ARENA_NEW(&graph->arena, gt_step, 2 * graph->step_capacity);
    gt_history *history = gt_arena_alloc(&graph->arena, 1, changed.history_size + sizeof *history);
    if (!steps || !history) return GT_NO_MEMORY(error);
    changed.arena = graph->arena;
    *graph = changed;
    history->stamp = gt_block_stamp(graph, GAIT_BLOCK_HISTORY);
    character->mix.steps = steps;
    character->history = history;
    return GAIT_OK;
}

static void take_over_character(const succession *all, gait_pose *spare, double seconds) {
    gait_character *heir = all->heir;
    const gait_graph *graph = heir->graph;
    take_over_actor(heir, all->old);
    for (int i = 0; i < graph->node_count; i++)
        all->partners[i] = find_partner_node(all, graph->nodes[i]);
    /* Nodes that are new begin now, from where the actor is. */
    gt_node_enter(heir, graph->root);
    for (int i = 0; i < graph->pose_adjuster_count; i++)
        if (!graph->pose_adjusters[i]->kind->choose) gt_node_enter(heir, graph->pose_adjusters[i]);
    for (int i = 0; i < graph->node_count; i++)
        if (!graph->nodes[i]->kind->choose) take_over_node(all, graph->nodes[i]);
    take_over_node(all, graph->root);
    take_over_windows(all);
    gt_parameters_take_over(heir, all->old);
    gt_graph_choose_in_place(heir);
    if (!graph->inertializes) return;
    if (graph->skeleton && spare->skeleton) take_over_shown_poses(all, spare);
    /* The jump begins at once, so that even a pose before the next tick is the old one. */
    gt_character_inertialize(heir, seconds);
    gt_played_mix played = gt_character_played(heir, 0);
    gt_inertia_root(&heir->state->inertia, &played, false);
}

gait_status gait_character_take_over(gait_character *character, const gait_character *from,
                                     double seconds, gait_error *error) {
    if (!character || !from || character == from)
        return GT_BAD_ARGUMENT(error, "two different characters are needed");
    GT_TRY(gt_transition_seconds(&seconds, USUAL_TAKE_OVER_SECONDS, error));
    bool lacks_history = seconds > 0 && !character->graph->inertializes;
    if (lacks_history && !character->own_graph)
        return GT_BAD_ARGUMENT(
            error, "the new graph remembers no poses: set `inertialize` in its options");
    gt_arena scratch = gt_arena_make(&character->allocator);
    const gait_skeleton *skeleton = from->graph->skeleton;
    succession all = {character, from,
                      GT_ARENA_NEW(&scratch, const gt_node *, character->graph->node_count),
                      gt_arena_alloc(&scratch, 1, from->graph->history_size), NULL};
    void *groups = gt_arena_alloc(&scratch, 1, skeleton ? gt_pose_size(skeleton) : 0);
    gait_pose spare = skeleton ? gt_pose_view(skeleton, groups) : (gait_pose){0};
    gait_status status =
        all.partners && all.spare_history && groups ? GAIT_OK : GT_NO_MEMORY(error);
    if (status == GAIT_OK) status = reserve_lost_windows(&all, error);
    if (status == GAIT_OK && lacks_history) status = start_pose_history(character, error);
    if (status == GAIT_OK)
        take_over_character(&all, &spare, seconds);
    else
        gt_free(&character->allocator, all.lost);
    gt_arena_free(&scratch);
    return status;
}
