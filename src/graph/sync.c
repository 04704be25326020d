/* The sync group node: finds the beats that its players have in common, then advances one phase for
 * all of them. */
#include "graph/sync.h"
#include "graph/fingerprint.h"
#include "graph/instance.h"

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

/* A substep that passes more beats than this covers the remainder at the mean rate. */
enum { MAX_BEATS_PER_STEP = 64 };

/* The shortest beat, in seconds, so that a group of single poses still has a rate. */
static const double MIN_BEAT_SECONDS = 1e-6;

/* Added to each influence, so that a group which a layer hides keeps going. */
static const double MIN_SYNC_INFLUENCE = 1e-30;

/* The most beats in one step that a double can count exactly. */
static const double MAX_COUNTED_BEATS = 1e15;

typedef struct sync_node {
    gt_node node;
    gait_sync by;
    const gt_player *first; /* Sets the initial phase. NULL if the group is empty. */
} sync_node;

typedef struct sync_phase {
    int64_t beat;
    double fraction; /* The progress to the next beat, from 0 to 1. */
} sync_phase;

/* One beat of a player. */
typedef struct player_beat {
    int64_t lap;
    const double *at; /* The playheads at its start and end. */
} player_beat;

/* A player whose own speed is negative counts its beats down as the group's go up. */
static inline player_beat locate_beat(const gt_player *player, int64_t beat) {
    if (player->pace < 0) beat = -beat - 1;
    int count = player->beats.count;
    /* Nearly every clip has one beat or two, and those need no division. */
    int64_t index = count <= 2 ? (int64_t)((uint64_t)beat & (uint64_t)(count - 1))
                               : (beat % count + count) % count;
    int64_t lap = count == 1 ? beat : count == 2 ? (beat - index) / 2 : (beat - index) / count;
    return (player_beat){lap, player->beats.at + index};
}

static inline gt_moment moment_at_phase(const gt_player *player, sync_phase now) {
    const gt_cues *cues = &player->cues;
    player_beat located = locate_beat(player, now.beat);
    double at =
        gt_lerp(located.at[0], located.at[1], player->pace < 0 ? 1 - now.fraction : now.fraction);
    if (cues->timeline.wrap == GAIT_WRAP_ONCE) {
        if (located.lap != 0) at = located.lap < 0 ? cues->timeline.from : cues->end;
        return (gt_moment){gt_min(at, cues->end), 0};
    }
    if (at < cues->end) return (gt_moment){at, (double)located.lap};
    return (gt_moment){cues->timeline.from + (at - cues->end), (double)located.lap + 1};
}

double gt_sync_playhead(const gait_character *character, const gt_player *player) {
    return moment_at_phase(player, *(const sync_phase *)gt_state_of(character, player->group)).time;
}

void gt_sync_seek(gait_character *character, const gt_player *player, double playhead) {
    const double *at = player->beats.at;
    if (playhead < at[0]) playhead += player->cues.end - player->cues.timeline.from;
    int beat = 0;
    while (beat + 1 < player->beats.count && at[beat + 1] <= playhead)
        beat++;
    double length = at[beat + 1] - at[beat];
    double fraction = length > 0 ? gt_clamp((playhead - at[beat]) / length, 0, 1) : 0;
    *(sync_phase *)gt_state_of(character, player->group) =
        player->pace < 0 ? (sync_phase){-beat - 1, 1 - fraction} : (sync_phase){beat, fraction};
}

/* The active players of one group. */
typedef struct sync_members {
    const gt_active_player *active_players;
    int count;
} sync_members;

/* Returns the influence-weighted sum of one beat's duration in each player. */
static inline double beat_length(sync_members all, int64_t beat) {
    double sum = 0;
    for (int i = 0; i < all.count; i++) {
        const gt_player *player = all.active_players[i].player;
        const double *at = locate_beat(player, beat).at;
        sum += (all.active_players[i].influence + MIN_SYNC_INFLUENCE) *
               gt_max((at[1] - at[0]) * fabs(player->pace), MIN_BEAT_SECONDS);
    }
    return sum;
}

/* Advances a phase. `time` is weighted by influence, as beat_length is. */
static sync_phase advance_phase(sync_members all, sync_phase now, double time) {
    double passed = 0;
    for (int beats = 0; beats < MAX_BEATS_PER_STEP; beats++) {
        double length = beat_length(all, now.beat);
        double fraction = now.fraction + time / length;
        if (fraction >= 0 && fraction <= 1) return (sync_phase){now.beat, fraction};
        time = (fraction > 1 ? fraction - 1 : fraction) * length;
        now = fraction > 1 ? (sync_phase){now.beat + 1, 0} : (sync_phase){now.beat - 1, 1};
        passed += length;
    }
    double beats = gt_clamp(now.fraction + time / (passed / MAX_BEATS_PER_STEP), -MAX_COUNTED_BEATS,
                            MAX_COUNTED_BEATS);
    return (sync_phase){now.beat % (int64_t)MAX_COUNTED_BEATS + (int64_t)floor(beats),
                        beats - floor(beats)};
}

/* Moves one player to its group's new phase. The sign of `time` is the group's direction. */
static void follow_phase(gt_tick *tick, const gt_active_player *active, sync_phase before,
                         sync_phase after, double time) {
    const gt_player *player = active->player;
    const gt_cues *cues = &player->cues;
    gt_playhead *playhead = active->playhead;
    gt_moment from = moment_at_phase(player, before);
    gt_moment to = moment_at_phase(player, after);
    double direction = time * player->pace;
    double period = cues->end - cues->timeline.from;
    to.lap -= from.lap;
    playhead->at = from.time;
    active->step->time_before = playhead->at;
    active->step->time = to.time + to.lap * period;
    double travel = active->step->time - from.time;
    if (cues->timeline.wrap == GAIT_WRAP_ONCE) {
        double beats = (double)(after.beat - before.beat) + (after.fraction - before.fraction);
        travel = copysign(beats * period / player->beats.count, direction);
    }
    gt_span *span = gt_span_open(tick, &player->node, cues, playhead, active->influence);
    gt_span_reach(span, playhead, to, travel, direction);
}

int gt_sync_advance(gt_tick *tick, const gt_active_player *first, const gt_active_player *end) {
    const gt_node *node = first->player->group;
    const gt_active_player *last = first;
    double speed = 0;
    for (; last < end && last->player->group == node; last++)
        speed += (last->influence + MIN_SYNC_INFLUENCE) * last->speed * last->player->pace;
    sync_phase *state = gt_state_of(tick->character, node);
    sync_phase before = *state;
    sync_phase after =
        advance_phase((sync_members){first, (int)(last - first)}, before, tick->dt * speed);
    *state = after;
    for (const gt_active_player *active = first; active < last; active++)
        follow_phase(tick, active, before, after, tick->dt * speed);
    return (int)(last - first);
}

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
    node->state_size = count > 0 ? sizeof(sync_phase) : 0;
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
    sync_phase now;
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
