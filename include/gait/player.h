/* The simplest way to play one motion or clip: a time that moves on, and the step that goes with
 * it.
 *
 *     gait_player player;
 *     gait_player_init(&player, sizeof player, motion);
 *     player.wrap = GAIT_WRAP_ONCE;
 *     gait_player_advance(&player, dt, &delta, &error);
 *     actor = gait_delta_then(actor, delta);          // and pose the clip at player.time
 *
 * A player owns nothing: copy it to save it. Any field may be assigned between steps. For blends,
 * fades and events, see character.h. */
#ifndef GAIT_PLAYER_H
#define GAIT_PLAYER_H

#include "motion.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_player {
    size_t size;
    const gait_motion
        *motion;     /* NULL: there is no motion, and every delta is zero for that reason */
    double from, to; /* the range that plays; by default, all */
    double time;     /* the present, within the range */
    double laps;     /* ends passed by looping or turning back; negative in reverse */
    double speed;    /* 1; a negative one plays backwards */
    gait_wrap wrap;  /* GAIT_WRAP_LOOP */
    int ended;       /* nonzero: it plays once, and the last step left it at its end */
} gait_player;

/* Puts a player at the start of a motion, which must outlast it. For a clip that has none, give
 * NULL, and assign its range. */
GAIT_API void gait_player_init(gait_player *player, size_t size, const gait_motion *motion);

/* Moves time on by `dt` times the speed, and gives the step in `delta` (which may be NULL). Any
 * number of laps costs the same, and the path does not depend on how time is cut up. */
GAIT_API gait_status gait_player_advance(gait_player *player, double dt, gait_delta *delta,
                                         gait_error *error);

/* Goes to a time, clamped to the range. The character stays where it is, unless you pass `travel`
 * and apply it: that is the step from the old time to the new, as scrubbing wants. */
GAIT_API gait_status gait_player_seek(gait_player *player, double time, gait_delta *travel,
                                      gait_error *error);

/* Whether time is running backwards, by a negative speed or on a ping-pong's way back. */
GAIT_API bool gait_player_reversing(const gait_player *player);

#ifdef __cplusplus
}
#endif

#endif
