/* Finding the beats that the players of a sync group share.
 *
 * A cycle runs from one cue of the leading foot or marker to its next, so a clip of three strides
 * keeps step with a clip of one. If every cycle of every clip has the same cues in the same order,
 * all are beats. If not, as between a walk and a gallop, only the leading ones are. */
#include "graph/sync.h"

#include <string.h>

enum { MAX_PATTERN = 16 }; /* beats in a cycle: the legs of any likely creature */

typedef struct chorus {
    gt_player *const *players;
    int count;
    gait_event_kind kind;
    gt_cue pattern[MAX_PATTERN]; /* the cues of a cycle, as they are passed; the first leads */
    int length;
    bool led; /* whether any player has a cue of that kind */
} chorus;

/* A player's cue as its own speed has it passed. Indices wrap. */
static gt_cue cue_of(const gt_player *player, int index) {
    gt_cue cue = player->cues.cues[(index + player->cues.count) % player->cues.count];
    cue.kind = gt_cue_kind(&cue, player->pace < 0);
    return cue;
}

static bool alike(gt_cue a, gt_cue b) {
    return a.kind == b.kind && a.joint == b.joint && strcmp(a.name, b.name) == 0;
}

/* Only loops have beats of their own. */
static int cue_count(const gt_player *player) {
    return player->cues.timeline.wrap == GAIT_WRAP_LOOP ? player->cues.count : 0;
}

/* The first of a player's cues that is like `cue`, or GAIT_NONE. */
static int find(const gt_player *player, gt_cue cue) {
    for (int i = 0; i < cue_count(player); i++)
        if (alike(cue_of(player, i), cue)) return i;
    return GAIT_NONE;
}

static int players_with(const chorus *all, gt_cue cue) {
    int count = 0;
    for (int i = 0; i < all->count; i++)
        count += find(all->players[i], cue) != GAIT_NONE;
    return count;
}

/* The earliest of the cues that the most players have, and a player that has it. */
static const gt_player *find_lead(chorus *all) {
    const gt_player *leader = NULL;
    for (int i = 0, most = 0; i < all->count && most < all->count; i++) {
        for (int k = 0, tried = 0; k < cue_count(all->players[i]) && tried < MAX_PATTERN; k++) {
            gt_cue cue = cue_of(all->players[i], k);
            if (cue.kind != all->kind) continue;
            tried++;
            int count = players_with(all, cue);
            if (count <= most) continue;
            most = count;
            leader = all->players[i];
            all->pattern[0] = cue;
        }
    }
    all->led = leader != NULL;
    return leader;
}

/* The leader's first cycle, without the cues that some of the led players lack. */
static void find_pattern(chorus *all, const gt_player *leader) {
    int first = find(leader, all->pattern[0]), led = players_with(all, all->pattern[0]);
    for (int i = 1; i < cue_count(leader) && all->length < MAX_PATTERN; i++) {
        gt_cue cue = cue_of(leader, leader->pace < 0 ? first - i : first + i);
        if (alike(cue, all->pattern[0])) return;
        if (cue.kind == all->kind && players_with(all, cue) >= led)
            all->pattern[all->length++] = cue;
    }
}

static bool in_pattern(const chorus *all, gt_cue cue) {
    for (int i = 0; i < all->length; i++)
        if (alike(cue, all->pattern[i])) return true;
    return false;
}

/* Lists a player's beats in `at`, which may be NULL, and returns how many: 0 if it has no leading
 * cue, and GAIT_NONE if it breaks the pattern. */
static int list_beats(const chorus *all, const gt_player *player, double *at) {
    const gt_cues *cues = &player->cues;
    int first = all->led ? find(player, all->pattern[0]) : GAIT_NONE, count = 0;
    int way = player->pace < 0 ? all->length - 1 : 1; /* through the pattern, from cue to cue */
    for (int i = first; first != GAIT_NONE && i < first + cues->count; i++) {
        gt_cue cue = cue_of(player, i);
        if (!in_pattern(all, cue)) continue;
        if (!alike(cue, all->pattern[count * way % all->length])) return GAIT_NONE;
        if (at) at[count] = cue.at + (i < cues->count ? 0 : cues->end - cues->timeline.from);
        count++;
    }
    return count % all->length == 0 ? count : GAIT_NONE;
}

static gait_status set_beats(gt_arena *arena, const chorus *all, gt_player *player,
                             gait_error *error) {
    const gt_cues *cues = &player->cues;
    double from = cues->timeline.from, period = cues->end - from;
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

gait_status gt_beats_find(gt_arena *arena, gt_player *const *players, int count, gait_sync by,
                          gait_error *error) {
    chorus all = {.players = players,
                  .count = count,
                  .kind = by == GAIT_SYNC_FOOTFALLS ? GAIT_EVENT_PLANT : GAIT_EVENT_MARKER,
                  .length = 1};
    const gt_player *leader = by == GAIT_SYNC_TIME ? NULL : find_lead(&all);
    if (leader) find_pattern(&all, leader);
    for (int i = 0; i < count; i++)
        if (list_beats(&all, players[i], NULL) == GAIT_NONE) all.length = 1;
    for (int i = 0; i < count; i++)
        GT_TRY(set_beats(arena, &all, players[i], error));
    return GAIT_OK;
}
