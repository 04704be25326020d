/* A game whose character has every kind of node, and which steers all of them at random. It
 * computes in gait's space, and speaks to the character in a host's. */
#ifndef TESTS_EVERYTHING_H
#define TESTS_EVERYTHING_H

#include "support/rig.h"

typedef struct game {
    gait_character *character;
    gait_pose *pose;  /* after the last tick */
    gait_space world; /* From the game's own coordinates to the host's. */
    gait_dquat tilt;  /* The floor's orientation, in the host's coordinates. */
    uint64_t seed;
} game;

/* The games share the rig's graph. */
game game_open(uint64_t seed, const gait_space *space, double scale, gait_dquat tilt);

void game_close(game *self);

/* Steers, ticks with physics, and poses on a slope. Some ticks are empty, long or backwards. */
void game_tick(game *self);

/* Offers the character a block's worth of any bytes, and returns whether it took them. If it did,
 * it plays on for some ticks; if not, it must be as it was. */
bool game_restore_and_play(game *self, gait_block block, const void *snapshot, int ticks);

/* Returns the actor's position in the game's own coordinates. */
gait_dvec3 game_position(const game *self);

#endif
