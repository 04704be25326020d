/* The sync group node: gathers its players, and finds the beats that they have in common. sync.c
 * plays them. */
#include "graph/fingerprint.h"
#include "graph/instance.h"
#include "graph/sync.h"

#include <string.h>

/* Finding the beats of a sync group.
 *
 * A cycle runs from one cue of the leading foot or marker to the next, so a clip of three strides
 * syncs with a clip of one. If every cycle of every clip has the same cues in the same order, all
 * of them are beats. Otherwise, as between a walk and a gallop, only the leading cues are. */

enum { MAX_PATTERN = 16 }; /* Beats in a cycle: enough for the legs of any likely creature. */

typedef struct beat_search {
    gt_player *const *players;
    int count;
    gait_event_kind kind;
    gt_cue pattern[MAX_PATTERN]; /* The cues of a cycle, as they are passed; the first leads. */
    int length;
    bool led; /* Whether any player has a cue of that kind. */
} beat_search;

/* Returns a player's cue as it is passed in the player's own direction. The index wraps. */
static gt_cue player_cue(const gt_player *player, int index) {
    gt_cue cue = player->cues.cues[(index + player->cues.count) % player->cues.count];
    cue.kind = gt_cue_kind(&cue, player->pace < 0);
    return cue;
}

static bool cues_match(gt_cue a, gt_cue b) {
    return a.kind == b.kind && a.joint == b.joint && strcmp(a.name, b.name) == 0;
}

/* Only loops have beats of their own. */
static int loop_cue_count(const gt_player *player) {
    return player->cues.timeline.wrap == GAIT_WRAP_LOOP ? player->cues.count : 0;
}

/* The first of a player's cues that is like `cue`, or GAIT_NONE. */
static int find_player_cue(const gt_player *player, gt_cue cue) {
    for (int i = 0; i < loop_cue_count(player); i++)
        if (cues_match(player_cue(player, i), cue)) return i;
    return GAIT_NONE;
}

static int count_players_with_cue(const beat_search *all, gt_cue cue) {
    int count = 0;
    for (int i = 0; i < all->count; i++)
        count += find_player_cue(all->players[i], cue) != GAIT_NONE;
    return count;
}

/* Picks as leading cue the earliest one that the most players have, and returns a player with
 * it. */
static const gt_player *find_leading_cue(beat_search *all) {
    const gt_player *leader = NULL;
    for (int i = 0, most = 0; i < all->count && most < all->count; i++) {
        for (int k = 0, tried = 0; k < loop_cue_count(all->players[i]) && tried < MAX_PATTERN;
             k++) {
            gt_cue cue = player_cue(all->players[i], k);
            if (cue.kind != all->kind) continue;
            tried++;
            int count = count_players_with_cue(all, cue);
            if (count <= most) continue;
            most = count;
            leader = all->players[i];
            all->pattern[0] = cue;
        }
    }
    all->led = leader != NULL;
    return leader;
}

/* Takes the pattern from the leader's first cycle, without cues that some synced players lack. */
static void find_beat_pattern(beat_search *all, const gt_player *leader) {
    int first = find_player_cue(leader, all->pattern[0]);
    int led = count_players_with_cue(all, all->pattern[0]);
    for (int i = 1; i < loop_cue_count(leader) && all->length < MAX_PATTERN; i++) {
        gt_cue cue = player_cue(leader, leader->pace < 0 ? first - i : first + i);
        if (cues_match(cue, all->pattern[0])) return;
        if (cue.kind == all->kind && count_players_with_cue(all, cue) >= led)
            all->pattern[all->length++] = cue;
    }
}

static bool in_beat_pattern(const beat_search *all, gt_cue cue) {
    for (int i = 0; i < all->length; i++)
        if (cues_match(cue, all->pattern[i])) return true;
    return false;
}

/* Lists a player's beats in `at`, which may be NULL, and returns how many: 0 if it has no leading
 * cue, and GAIT_NONE if it breaks the pattern. */
static int list_beats(const beat_search *all, const gt_player *player, double *at) {
    const gt_cues *cues = &player->cues;
    int first = all->led ? find_player_cue(player, all->pattern[0]) : GAIT_NONE;
    int count = 0;
    int stride = player->pace < 0 ? all->length - 1 : 1; /* The step through the pattern per cue. */
    for (int i = first; first != GAIT_NONE && i < first + cues->count; i++) {
        gt_cue cue = player_cue(player, i);
        if (!in_beat_pattern(all, cue)) continue;
        if (!cues_match(cue, all->pattern[count * stride % all->length])) return GAIT_NONE;
        if (at) at[count] = cue.at + (i < cues->count ? 0 : cues->end - cues->timeline.from);
        count++;
    }
    return count % all->length == 0 ? count : GAIT_NONE;
}

static gait_status set_beats(gt_arena *arena, const beat_search *all, gt_player *player,
                             gait_error *error) {
    const gt_cues *cues = &player->cues;
    double from = cues->timeline.from;
    double period = cues->end - from;
    int own = list_beats(all, player, NULL);
    int count = own > 0 ? own : all->length * (cues->timeline.wrap == GAIT_WRAP_PING_PONG ? 2 : 1);
    double *at = GT_ARENA_NEW(arena, double, count + 1);
    if (!at) return GT_NO_MEMORY(error);
    for (int i = 0; i < count; i++)
        at[i] = from + period * i / count;
    if (own > 0) list_beats(all, player, at);
    at[count] = cues->end + (at[0] - from);
    player->beats = (gt_beats){at, count, period * all->length / count * fabs(player->pace)};
    return GAIT_OK;
}

static gait_status find_group_beats(gt_arena *arena, gt_player *const *players, int count,
                                    gait_sync by, gait_error *error) {
    beat_search all = {.players = players,
                       .count = count,
                       .kind = by == GAIT_SYNC_FOOTFALLS ? GAIT_EVENT_PLANT : GAIT_EVENT_MARKER,
                       .length = 1};
    const gt_player *leader = by == GAIT_SYNC_TIME ? NULL : find_leading_cue(&all);
    if (leader) find_beat_pattern(&all, leader);
    for (int i = 0; i < count; i++)
        if (list_beats(&all, players[i], NULL) == GAIT_NONE) all.length = 1;
    for (int i = 0; i < count; i++)
        GT_TRY(set_beats(arena, &all, players[i], error));
    return GAIT_OK;
}

enum { MAX_SYNC_PLAYERS = 256 }; /* Per group, since finding beats is quadratic. */

typedef struct sync_node {
    gt_node node;
    gait_sync by;
    const gt_player *first; /* Sets the initial phase. NULL if the group is empty. */
} sync_node;

/* In a blend space, a player slower than this fraction of its group's fastest is an idle. */
static const double MAX_IDLE_SPEED = 0.05;

static double player_ground_speed(const gt_player *player) {
    gt_vec velocity = gt_player_velocity(player);
    return gt_hypot(velocity.x, velocity.z);
}

static bool player_feet_stay_down(const gt_player *player) {
    for (int i = 0; i < player->cues.count; i++)
        if (player->cues.cues[i].joint != GAIT_NONE) return false;
    return player->cues.clip && player->cues.clip->footfalls.count > 0;
}

/* An idle has no stride to keep in step. Synced, a long one would race through its clip as soon as
 * a walk had any weight, and would slow the walk's first steps to a crawl. */
static bool player_is_idle(const gt_player *player, gait_sync by, double fastest) {
    const gt_node *node = &player->node;
    bool in_space = node->parent && node->parent->is_blend_space;
    if (player->cues.timeline.wrap == GAIT_WRAP_ONCE) return false;
    if (!in_space && by != GAIT_SYNC_FOOTFALLS) return false;
    double speed = player_ground_speed(player);
    if (in_space && !node->attachment.placed && speed < MAX_IDLE_SPEED * fastest) return true;
    return speed <= MAX_IDLE_SPEED * fastest && player_feet_stay_down(player);
}

/* Takes the idles out of a group, and returns how many players remain. */
static int release_idles(gt_player **players, int count, gait_sync by) {
    double fastest = 0;
    bool steps = false;
    for (int i = 0; i < count; i++) {
        fastest = gt_max(fastest, player_ground_speed(players[i]));
        steps = steps || !player_feet_stay_down(players[i]);
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (steps && player_is_idle(players[i], by, fastest))
            players[i]->group = NULL;
        else
            players[kept++] = players[i];
    }
    return kept;
}

static gait_status sync_prepare(gait_graph *graph, gt_node *node, gait_error *error) {
    gt_player *players[MAX_SYNC_PLAYERS];
    int count = 0;
    for (int i = 0; i < graph->node_count; i++) {
        const gt_player *player = gt_as_player(graph->nodes[i]);
        if (!player || player->group != node) continue;
        if (count == MAX_SYNC_PLAYERS)
            return GT_NODE_FAIL(error, node, GAIT_ERROR_LIMIT, "it takes at most %d players",
                                MAX_SYNC_PLAYERS);
        players[count++] = (gt_player *)graph->nodes[i];
    }
    count = release_idles(players, count, ((sync_node *)node)->by);
    ((sync_node *)node)->first = count > 0 ? players[0] : NULL;
    node->state_size = count > 0 ? sizeof(gt_sync_phase) : 0;
    return find_group_beats(&graph->arena, players, count, ((sync_node *)node)->by, error);
}

static void sync_init(gait_character *character, const gt_node *node) {
    const gt_player *first = ((const sync_node *)node)->first;
    if (first) gt_sync_seek(character, first, first->start);
}

static void sync_fingerprint(const gt_node *node, uint64_t *hash) {
    GT_HASH_NUMBERS(hash, ((const sync_node *)node)->by);
}

static bool sync_state_is_valid(const gt_node *node, const char *bytes) {
    (void)node;
    gt_sync_phase now;
    memcpy(&now, bytes, sizeof now);
    return gt_is_moderate((double)now.beat) && gt_in_range(now.fraction, 0, 1);
}

static const gt_kind SYNC_KIND = {.name = "sync group",
                                  .prepare = sync_prepare,
                                  .fingerprint = sync_fingerprint,
                                  .state_is_valid = sync_state_is_valid,
                                  .init = sync_init};

/* In seconds. A shorter clip is a pose of a key or two, and would speed up its whole group. */
static const double MIN_SYNCED_CYCLE = 0.1;

gait_status gt_sync_join(const gait_graph *graph, int id, gt_player *player, gait_error *error) {
    gt_node *node = NULL;
    if (id != GAIT_NONE) GT_TRY(gt_graph_find(graph, id, &SYNC_KIND, &node, error));
    bool cycles = player->cues.timeline.to - player->cues.timeline.from >= MIN_SYNCED_CYCLE;
    player->group = node && cycles && ((const sync_node *)node)->by != GAIT_SYNC_NONE ? node : NULL;
    return GAIT_OK;
}

gait_status gait_graph_add_sync(gait_graph *graph, gait_sync by, int *node, gait_error *error) {
    if ((unsigned)by > GAIT_SYNC_TIME)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not a sync mode", (int)by);
    gt_node *made;
    GT_TRY(gt_node_make(graph, &SYNC_KIND, sizeof(sync_node), &made, error));
    ((sync_node *)made)->by = by;
    return gt_graph_add(graph, made, NULL, node, error);
}
