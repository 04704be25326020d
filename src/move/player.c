/* gait_player, which plays one motion without a graph. */
#include "core/sized.h"
#include "motion/motion.h"

#include <gait/player.h>

GT_NO_TAIL_PADDING(gait_player, ended);

void gait_player_init(gait_player *player, size_t size, const gait_motion *motion) {
    gait_player defaults = {.motion = motion,
                            .from = gait_motion_from(motion),
                            .to = gait_motion_to(motion),
                            .time = gait_motion_from(motion),
                            .speed = 1,
                            .wrap = GAIT_WRAP_LOOP};
    gt_sized_init(player, size, &defaults, sizeof defaults);
}

static gait_status check_simple_player(const gait_player *player, gait_error *error) {
    if (!player || player->size < sizeof *player)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "gait_player: call gait_player_init on it first");
    if (!isfinite(player->to - player->from) || player->to < player->from)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "player: %g to %g s is not a range",
                       player->from, player->to);
    if (!isfinite(player->time) || !isfinite(player->laps) || !isfinite(player->speed))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "player: time %g, laps %g and speed %g must all be finite", player->time,
                       player->laps, player->speed);
    if ((unsigned)player->wrap > GAIT_WRAP_PING_PONG)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "player: %d is not a wrap", (int)player->wrap);
    return GAIT_OK;
}

static bool ping_pong_is_returning(const gait_player *player) {
    return player->wrap == GAIT_WRAP_PING_PONG && fmod(player->laps, 2) != 0;
}

gait_status gait_player_advance(gait_player *player, double dt, gait_delta *delta,
                                gait_error *error) {
    if (delta) *delta = GT_DELTA_ZERO;
    GT_TRY(check_simple_player(player, error));
    double step = dt * player->speed;
    if (!isfinite(step))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "player: dt is %g; it must be finite", dt);

    /* Playheads count from the present lap, so the millionth is as exact as the first. */
    gt_timeline timeline = {player->from, player->to, player->wrap};
    double time = gt_clamp(player->time, player->from, player->to);
    bool back = ping_pong_is_returning(player);
    double playhead = back ? player->to + (player->to - time) : time;
    gt_moment moment = gt_timeline_fold(&timeline, playhead + step);
    gait_delta travel = gt_timeline_delta(&timeline, player->motion, playhead, playhead + step);
    if (!gt_delta_finite(travel) || !isfinite(player->laps + moment.lap))
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "player: a step of %g s overflows", step);

    if (delta) *delta = travel;
    if (step == 0) return GAIT_OK;
    player->time = moment.time;
    if (player->to > player->from) player->laps += moment.lap - back;
    player->ended =
        player->wrap == GAIT_WRAP_ONCE && moment.time == (step > 0 ? player->to : player->from);
    return GAIT_OK;
}

gait_status gait_player_seek(gait_player *player, double time, gait_delta *travel,
                             gait_error *error) {
    if (travel) *travel = GT_DELTA_ZERO;
    GT_TRY(check_simple_player(player, error));
    if (!isfinite(time))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "player: the time is %g; it must be finite",
                       time);
    gt_timeline timeline = {player->from, player->to, GAIT_WRAP_ONCE};
    if (travel) *travel = gt_timeline_delta(&timeline, player->motion, player->time, time);
    player->time = gt_clamp(time, player->from, player->to);
    player->ended = 0;
    return GAIT_OK;
}

bool gait_player_reversing(const gait_player *player) {
    return player && (player->speed < 0) != ping_pong_is_returning(player);
}
