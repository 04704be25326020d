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
    const gt_cue *pattern[MAX_PATTERN]; /* the cues of a cycle; the first leads */
    int length;
} chorus;

static bool alike(const gt_cue *a, const gt_cue *b) {
    return a->kind == b->kind && a->joint == b->joint && strcmp(a->name, b->name) == 0;
}

/* The first of a player's cues that is like `cue`, or GAIT_NONE. Only loops have beats of their
 * own.
 */
static int find(const gt_player *player, const gt_cue *cue) {
    for (int i = 0; player->cues.timeline.wrap == GAIT_WRAP_LOOP && i < player->cues.count; i++)
        if (alike(&player->cues.cues[i], cue)) return i;
    return GAIT_NONE;
}

static int players_with(const chorus *all, const gt_cue *cue) {
    int count = 0;
    for (int i = 0; i < all->count; i++)
        count += find(all->players[i], cue) != GAIT_NONE;
    return count;
}

/* The earliest of the cues that the most players have, and a player that has it. */
static const gt_player *find_lead(chorus *all) {
    const gt_player *leader = NULL;
    for (int i = 0, most = 0; i < all->count && most < all->count; i++) {
        const gt_cues *cues = &all->players[i]->cues;
        for (int k = 0, tried = 0; k < cues->count && tried < MAX_PATTERN; k++) {
            if (cues->cues[k].kind != all->kind || cues->timeline.wrap != GAIT_WRAP_LOOP) continue;
            tried++;
            int count = players_with(all, &cues->cues[k]);
            if (count <= most) continue;
            most = count;
            leader = all->players[i];
            all->pattern[0] = &cues->cues[k];
        }
    }
    return leader;
}

/* The leader's first cycle, without the cues that some of the led players lack. */
static void find_pattern(chorus *all, const gt_player *leader) {
    const gt_cues *cues = &leader->cues;
    int first = find(leader, all->pattern[0]), led = players_with(all, all->pattern[0]);
    for (int i = 1; i < cues->count && all->length < MAX_PATTERN; i++) {
        const gt_cue *cue = &cues->cues[(first + i) % cues->count];
        if (alike(cue, all->pattern[0])) return;
        if (cue->kind == all->kind && players_with(all, cue) >= led)
            all->pattern[all->length++] = cue;
    }
}

static bool in_pattern(const chorus *all, const gt_cue *cue) {
    for (int i = 0; i < all->length; i++)
        if (alike(cue, all->pattern[i])) return true;
    return false;
}

/* Lists a player's beats in `at`, which may be NULL, and returns how many: 0 if it has no leading
 * cue, and GAIT_NONE if it breaks the pattern. */
static int list_beats(const chorus *all, const gt_player *player, double *at) {
    const gt_cues *cues = &player->cues;
    int first = all->pattern[0] ? find(player, all->pattern[0]) : GAIT_NONE, count = 0;
    for (int i = first; first != GAIT_NONE && i < first + cues->count; i++) {
        const gt_cue *cue = &cues->cues[i % cues->count];
        if (!in_pattern(all, cue)) continue;
        if (!alike(cue, all->pattern[count % all->length])) return GAIT_NONE;
        if (at) at[count] = cue->at + (i < cues->count ? 0 : cues->end - cues->timeline.from);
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
