/* The simplest playback of one motion or clip: a time that advances, and the matching root delta.
 *
 *     gait_player player;
 *     gait_player_init(&player, sizeof player, motion);
 *     player.wrap = GAIT_WRAP_ONCE;
 *     gait_player_advance(&player, dt, &delta, &error);
 *     actor = gait_delta_then(actor, delta);          // and pose the clip at player.time
 *
 * A player owns nothing, so a copy of it is a snapshot. Any field may be assigned between steps.
 * For blends, fades and events, see character.h. */
#ifndef GAIT_PLAYER_H
#define GAIT_PLAYER_H

#include "motion.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The playback state of one motion. */
typedef struct gait_player {
    size_t size; /* Set by the init function. */
    /* The motion that plays. With NULL, every delta is zero. */
    const gait_motion *motion;
    /* The start of the range that plays, in seconds. Default: the motion's first key. */
    double from;
    /* The end of that range. Default: the motion's last key. */
    double to;
    /* The current time in seconds, within the range. Default: `from`. */
    double time;
    /* How often playback has looped or turned back; negative in reverse. Default: 0. */
    double laps;
    /* The playback rate; negative plays backwards. Default: 1. */
    double speed;
    /* What happens at the ends of the range. Default: GAIT_WRAP_LOOP. */
    gait_wrap wrap;
    /* Set to nonzero when a step leaves a GAIT_WRAP_ONCE player at its end. */
    int ended;
} gait_player;

/* Puts a player at the start of a motion, which must outlive it. For a clip with no motion, pass
 * NULL and assign the range yourself. */
GAIT_API void gait_player_init(gait_player *player, size_t size, const gait_motion *motion);

/* Advances time by `dt` times the speed, and sets `delta`, which may be NULL, to the root motion.
 * Any number of laps costs the same, and the path does not depend on the step size. */
GAIT_API gait_status gait_player_advance(gait_player *player, double dt, gait_delta *delta,
                                         gait_error *error);

/* Jumps to a time, clamped to the range. `travel`, which may be NULL, receives the delta from the
 * old time to the new one. Apply it to move the character when scrubbing. */
GAIT_API gait_status gait_player_seek(gait_player *player, double time, gait_delta *travel,
                                      gait_error *error);

/* Returns whether time runs backwards, from a negative speed or on a ping-pong's return. */
GAIT_API bool gait_player_reversing(const gait_player *player);

#ifdef __cplusplus
}
#endif

#endif
