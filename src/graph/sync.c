#include "graph/sync.h"

#include "graph/fingerprint.h"
#include "graph/spans.h"

enum { MAX_PLAYERS = 256 }; /* in a group: finding their beats compares each with each */

/* A piece that passes more beats than this goes the rest of its way at the mean rate. */
enum { MAX_BEATS = 64 };

/* The seconds of the shortest beat: a group of single poses must still have a rate. */
static const double BRIEFEST = 1e-6;

/* Added to each influence, so that a group which a layer hides keeps going. */
static const double FAINT = 1e-30;

/* Beats in one step beyond which a double cannot count them. */
static const double COUNTLESS = 1e15;

typedef struct group {
    gt_node node;
    gait_sync by;
    const gt_player *first; /* its start is the group's; NULL if the group is empty */
} group;

typedef struct phase {
    int64_t beat;
    double share; /* of the way to the next, from 0 to 1 */
} phase;

/* One beat of a player. */
typedef struct beat_place {
    int64_t lap;
    const double *at; /* its two ends */
} beat_place;

/* A player whose own speed is negative counts its beats down as the group's go up. */
static inline beat_place place_of(const gt_player *player, int64_t beat) {
    if (player->pace < 0) beat = -beat - 1;
    int count = player->beats.count;
    /* Nearly every clip has one beat or two, and those need no division. */
    int64_t index = count <= 2 ? (int64_t)((uint64_t)beat & (uint64_t)(count - 1))
                               : (beat % count + count) % count;
    int64_t lap = count == 1 ? beat : count == 2 ? (beat - index) / 2 : (beat - index) / count;
    return (beat_place){lap, player->beats.at + index};
}

static inline gt_moment moment_of(const gt_player *player, phase now) {
    const gt_cues *cues = &player->cues;
    beat_place place = place_of(player, now.beat);
    double at = gt_lerp(place.at[0], place.at[1], player->pace < 0 ? 1 - now.share : now.share);
    if (cues->timeline.wrap == GAIT_WRAP_ONCE) {
        if (place.lap != 0) at = place.lap < 0 ? cues->timeline.from : cues->end;
        return (gt_moment){gt_min(at, cues->end), 0};
    }
    if (at < cues->end) return (gt_moment){at, (double)place.lap};
    return (gt_moment){cues->timeline.from + (at - cues->end), (double)place.lap + 1};
}

double gt_sync_playhead(const gait_character *character, const gt_player *player) {
    return moment_of(player, *(const phase *)gt_state_of(character, player->group)).time;
}

void gt_sync_seek(gait_character *character, const gt_player *player, double playhead) {
    const double *at = player->beats.at;
    if (playhead < at[0]) playhead += player->cues.end - player->cues.timeline.from;
    int beat = 0;
    while (beat + 1 < player->beats.count && at[beat + 1] <= playhead)
        beat++;
    double length = at[beat + 1] - at[beat];
    double share = length > 0 ? gt_clamp((playhead - at[beat]) / length, 0, 1) : 0;
    *(phase *)gt_state_of(character, player->group) =
        player->pace < 0 ? (phase){-beat - 1, 1 - share} : (phase){beat, share};
}

/* The voices of one group. */
typedef struct band {
    const gt_voice *voices;
    int count;
} band;

/* The sum of influence times seconds for one beat. */
static inline double beat_length(band all, int64_t beat) {
    double sum = 0;
    for (int i = 0; i < all.count; i++) {
        const gt_player *player = all.voices[i].player;
        const double *at = place_of(player, beat).at;
        sum += (all.voices[i].influence + FAINT) *
               gt_max((at[1] - at[0]) * fabs(player->pace), BRIEFEST);
    }
    return sum;
}

/* `time` is weighted as beat_length is. */
static phase advanced(band all, phase now, double time) {
    double passed = 0;
    for (int beats = 0; beats < MAX_BEATS; beats++) {
        double length = beat_length(all, now.beat), share = now.share + time / length;
        if (share >= 0 && share <= 1) return (phase){now.beat, share};
        time = (share > 1 ? share - 1 : share) * length;
        now = share > 1 ? (phase){now.beat + 1, 0} : (phase){now.beat - 1, 1};
        passed += length;
    }
    double beats = gt_clamp(now.share + time / (passed / MAX_BEATS), -COUNTLESS, COUNTLESS);
    return (phase){now.beat % (int64_t)COUNTLESS + (int64_t)floor(beats), beats - floor(beats)};
}

/* The sign of `time` says in which direction the group went. */
static void follow(gt_tick *tick, const gt_voice *voice, phase before, phase after, double time) {
    const gt_player *player = voice->player;
    const gt_cues *cues = &player->cues;
    gt_playhead *playhead = voice->playhead;
    gt_moment from = moment_of(player, before), to = moment_of(player, after);
    double way = time * player->pace, period = cues->end - cues->timeline.from;
    to.lap -= from.lap;
    voice->step->time_before = playhead->at = from.time;
    voice->step->time = to.time + to.lap * period;
    double travel = voice->step->time - from.time;
    if (cues->timeline.wrap == GAIT_WRAP_ONCE) {
        double beats = (double)(after.beat - before.beat) + (after.share - before.share);
        travel = copysign(beats * period / player->beats.count, way);
    }
    gt_span *span = gt_span_open(tick, &player->node, cues, playhead, voice->influence);
    gt_span_reach(span, playhead, to, travel, way);
}

int gt_sync_advance(gt_tick *tick, const gt_voice *first, const gt_voice *end) {
    const gt_node *node = first->player->group;
    const gt_voice *last = first;
    double speed = 0;
    for (; last < end && last->player->group == node; last++)
        speed += (last->influence + FAINT) * last->speed * last->player->pace;
    phase *state = gt_state_of(tick->character, node);
    phase before = *state;
    phase after = advanced((band){first, (int)(last - first)}, before, tick->dt * speed);
    *state = after;
    for (const gt_voice *voice = first; voice < last; voice++)
        follow(tick, voice, before, after, tick->dt * speed);
    return (int)(last - first);
}

static gait_status prepare(gait_graph *graph, gt_node *node, gait_error *error) {
    gt_player *players[MAX_PLAYERS];
    int count = 0;
    for (int i = 0; i < graph->node_count; i++) {
        const gt_player *player = gt_as_player(graph->nodes[i]);
        if (!player || player->group != node) continue;
        if (count == MAX_PLAYERS)
            return GT_NODE_FAIL(error, node, GAIT_ERROR_LIMIT, "it takes at most %d players",
                                MAX_PLAYERS);
        players[count++] = (gt_player *)graph->nodes[i];
    }
    ((group *)node)->first = count > 0 ? players[0] : NULL;
    node->state_size = count > 0 ? sizeof(phase) : 0;
    return gt_beats_find(&graph->arena, players, count, ((group *)node)->by, error);
}

static void init(gait_character *character, const gt_node *node) {
    const gt_player *first = ((const group *)node)->first;
    if (first) gt_sync_seek(character, first, first->start);
}

static void fingerprint(const gt_node *node, uint64_t *hash) {
    GT_HASH_NUMBERS(hash, ((const group *)node)->by);
}

static bool state_is_valid(const gt_node *node, const char *bytes) {
    (void)node;
    phase now;
    memcpy(&now, bytes, sizeof now);
    return gt_is_moderate((double)now.beat) && gt_in_range(now.share, 0, 1);
}

static const gt_kind SYNC = {.name = "sync group",
                             .prepare = prepare,
                             .fingerprint = fingerprint,
                             .state_is_valid = state_is_valid,
                             .init = init};

/* Seconds. A shorter clip is a pose of a key or two, and would hurry its whole group. */
static const double SHORTEST_CYCLE = 0.1;

gait_status gt_sync_join(const gait_graph *graph, int id, gt_player *player, gait_error *error) {
    gt_node *node = NULL;
    if (id != GAIT_NONE) GT_TRY(gt_graph_find(graph, id, &SYNC, &node, error));
    bool cycles = player->cues.timeline.to - player->cues.timeline.from >= SHORTEST_CYCLE;
    player->group = node && cycles && ((const group *)node)->by != GAIT_SYNC_NONE ? node : NULL;
    return GAIT_OK;
}

gait_status gait_graph_add_sync(gait_graph *graph, gait_sync by, int *node, gait_error *error) {
    if ((unsigned)by > GAIT_SYNC_TIME)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not a way to sync", (int)by);
    gt_node *made;
    GT_TRY(gt_node_make(graph, &SYNC, sizeof(group), &made, error));
    ((group *)made)->by = by;
    return gt_graph_add(graph, made, NULL, node, error);
}
