/* Advances one phase for all the players of a sync group, and converts between that phase and a
 * playhead. sync_group.c finds the beats that it counts. */
#include "graph/sync.h"
#include "graph/instance.h"

/* A substep that passes more beats than this covers the remainder at the mean rate. */
enum { MAX_BEATS_PER_STEP = 64 };

/* The shortest beat, in seconds, so that a group of single poses still has a rate. */
static const double MIN_BEAT_SECONDS = 1e-6;

/* Added to each influence, so that a group which a layer hides keeps going. */
static const double MIN_SYNC_INFLUENCE = 1e-30;

/* The most beats in one step that a double can count exactly. */
static const double MAX_COUNTED_BEATS = 1e15;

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

static inline gt_moment moment_at_phase(const gt_player *player, gt_sync_phase now) {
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
    return moment_at_phase(player, *(const gt_sync_phase *)gt_state_of(character, player->group))
        .time;
}

void gt_sync_seek(gait_character *character, const gt_player *player, double playhead) {
    const double *at = player->beats.at;
    if (playhead < at[0]) playhead += player->cues.end - player->cues.timeline.from;
    int beat = 0;
    while (beat + 1 < player->beats.count && at[beat + 1] <= playhead)
        beat++;
    double length = at[beat + 1] - at[beat];
    double fraction = length > 0 ? gt_clamp((playhead - at[beat]) / length, 0, 1) : 0;
    *(gt_sync_phase *)gt_state_of(character, player->group) =
        player->pace < 0 ? (gt_sync_phase){-beat - 1, 1 - fraction}
                         : (gt_sync_phase){beat, fraction};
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
static gt_sync_phase advance_phase(sync_members all, gt_sync_phase now, double time) {
    double passed = 0;
    for (int beats = 0; beats < MAX_BEATS_PER_STEP; beats++) {
        double length = beat_length(all, now.beat);
        double fraction = now.fraction + time / length;
        if (fraction >= 0 && fraction <= 1) return (gt_sync_phase){now.beat, fraction};
        time = (fraction > 1 ? fraction - 1 : fraction) * length;
        now = fraction > 1 ? (gt_sync_phase){now.beat + 1, 0} : (gt_sync_phase){now.beat - 1, 1};
        passed += length;
    }
    double beats = gt_clamp(now.fraction + time / (passed / MAX_BEATS_PER_STEP), -MAX_COUNTED_BEATS,
                            MAX_COUNTED_BEATS);
    return (gt_sync_phase){now.beat % (int64_t)MAX_COUNTED_BEATS + (int64_t)floor(beats),
                           beats - floor(beats)};
}

/* Moves one player to its group's new phase. The sign of `time` is the group's direction. */
static void follow_phase(gt_tick *tick, const gt_active_player *active, gt_sync_phase before,
                         gt_sync_phase after, double time) {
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
    gt_sync_phase *state = gt_state_of(tick->character, node);
    gt_sync_phase before = *state;
    gt_sync_phase after =
        advance_phase((sync_members){first, (int)(last - first)}, before, tick->dt * speed);
    *state = after;
    for (const gt_active_player *active = first; active < last; active++)
        follow_phase(tick, active, before, after, tick->dt * speed);
    return (int)(last - first);
}
