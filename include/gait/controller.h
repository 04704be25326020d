/* The locomotion controller turns a pack of any clips into a character that obeys a stick. It
 * measures each clip's motion and gives it a role, such as idle, walk cycle or stop. The clips with
 * their roles are called the cast. Steering and warping make up for what the cast lacks.
 *
 *     gait_controller_create(pack, NULL, NULL, &controller, &error);
 *     gait_character_create(gait_controller_graph(controller), NULL, &hero, &error);
 *
 *     gait_character_steer(hero, velocity, NULL, &error);       // each frame
 *     gait_character_tick(hero, dt, NULL, &error);
 *     gait_character_pose(hero, pose, &error);
 *
 * A controller is read-only, and any number of characters may share it. They are ordinary
 * characters (character.h), with physics, ground, events, snapshots and crowds. Positions,
 * velocities and directions are in the host's world, as the mover's are. A controller cannot play
 * backwards, so it waits through a negative dt. */
#ifndef GAIT_CONTROLLER_H
#define GAIT_CONTROLLER_H

#include "character.h"
#include "pack.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A pack's clips with their roles, and the graph that plays them. */
typedef struct gait_controller gait_controller;

struct gait_database;

/* How the clips are chosen. Each style falls back on the one before it where it has no clip. */
typedef enum gait_style {
    GAIT_STYLE_AUTO = 0,     /* The last style below that the cast has clips for. */
    GAIT_STYLE_BLEND = 1,    /* Blends the idle and the cycles by speed and direction. */
    GAIT_STYLE_DISTANCE = 2, /* Adds starts, stops, pivots and turns, matched by distance. */
    GAIT_STYLE_MATCHING = 3  /* Adds motion matching over every clip that travels. */
} gait_style;

/* What a clip is used for. Packs store these numbers. */
typedef enum gait_role {
    GAIT_ROLE_AUTO = 0,  /* For gait_pack_set_role: whatever its motion shows. */
    GAIT_ROLE_NONE = 1,  /* It is left out. */
    GAIT_ROLE_IDLE = 2,  /* Standing. */
    GAIT_ROLE_CYCLE = 3, /* A walk, run or strafe in a straight line. */
    GAIT_ROLE_START = 4, /* From standing to moving. */
    GAIT_ROLE_STOP = 5,  /* From moving to standing. */
    GAIT_ROLE_PIVOT = 6, /* A reversal on the move. */
    GAIT_ROLE_TURN = 7,  /* A turn on the spot. */
    GAIT_ROLE_JUMP = 8,  /* A take-off, a flight and a landing. */
    GAIT_ROLE_TRAVEL = 9 /* Any other locomotion, such as an arc. Only motion matching plays it. */
} gait_role;

/* How a controller's characters move. */
typedef struct gait_controller_options {
    size_t size; /* Set by the init function. */
    /* A finished database of the pack's clips (database.h), for features, tags and costs of your
     * own. Clips that it lacks are left out. It must outlive the controller. Default: NULL, which
     * builds one from the cast. */
    const struct gait_database *database;
    /* The seconds in which three quarters of a change of speed are made. Default: 0.3. */
    double response;
    /* The highest yaw rate, in radians a second. It falls as speed rises. Default: GAIT_AUTO, which
     * is 540 degrees on two legs and 360 on more. */
    double turn_rate;
    /* The gravity of a jump, in character heights a second squared. Default: 8. */
    double gravity;
    /* The style that characters begin with. Default: GAIT_STYLE_AUTO. */
    gait_style style;
    /* If nonzero, characters begin with their feet locked to the ground. Default: 1. */
    int lock_feet;
} gait_controller_options;

/* One use of a clip in the cast. A clip may have several, as when a cycle is cut from a start. */
typedef struct gait_part {
    size_t size;           /* Set by the init function. */
    const gait_clip *clip; /* The pack's clip. */
    double from, to;       /* The range that is used, in seconds of clip time. */
    double speed;          /* Its speed while it travels, in the clips' units a second. */
    double direction; /* Its direction of travel from the front, in radians. Left is positive. */
    double yaw;       /* How far it turns, in radians. */
    gait_role role;   /* What it is used for. */
    int overruled;    /* Nonzero if gait_pack_set_role gave it the role. */
} gait_part;

/* What a steered character is doing. */
typedef struct gait_locomotion {
    size_t size;           /* Set by the init function. */
    const gait_clip *clip; /* The pack's clip that has the most weight. */
    gait_dvec3 velocity;   /* The velocity that the controller asks of the mover. */
    gait_dvec3 facing;     /* The unit direction that the character faces. */
    gait_role role;        /* The role that `clip` is playing. */
    gait_style style;      /* The style in use. It is never GAIT_STYLE_AUTO. */
    int airborne;          /* Nonzero during a jump or a fall. */
    int blocked;           /* Nonzero while physics stops most of its movement. */
} gait_locomotion;

/* Sets the defaults. */
GAIT_API void gait_controller_options_init(gait_controller_options *options, size_t size);

/* Gives a pack's clips their roles. The pack must outlive the controller. Fails with
 * GAIT_ERROR_NOT_FOUND, and says why, if no clip walks or runs. */
GAIT_API gait_status gait_controller_create(const gait_pack *pack,
                                            const gait_controller_options *options,
                                            const gait_allocator *allocator,
                                            gait_controller **controller, gait_error *error);

/* Frees a controller. Destroy its characters, and the graphs that it was added to, first. */
GAIT_API void gait_controller_destroy(gait_controller *controller);

/* Returns a finished graph of the controller alone, for gait_character_create or a crowd. */
GAIT_API const gait_graph *gait_controller_graph(const gait_controller *controller);

/* Adds the controller to a graph of your own, as a node that nests like any other. It also adds a
 * foot lock node, with the next number, if the clips stand on feet. A graph takes one. */
GAIT_API gait_status gait_graph_add_controller(gait_graph *graph, const gait_controller *controller,
                                               int *node, gait_error *error);

/* Returns the speed of the cast's walk, in the clips' units a second. */
GAIT_API double gait_controller_walk_speed(const gait_controller *controller);

/* Returns the speed of the cast's fastest forward cycle, which may be the walk. */
GAIT_API double gait_controller_run_speed(const gait_controller *controller);

/* Sets the wanted velocity, until it is set again. Its vertical part is ignored. With a NULL or
 * zero `facing`, the character faces where it goes. Otherwise it strafes, or turns on the spot. */
GAIT_API gait_status gait_character_steer(gait_character *character, gait_dvec3 velocity,
                                          const gait_dvec3 *facing, gait_error *error);

/* Steers along a path of straight lines at `speed`, slows for sharp corners, and stops on its last
 * point. Call it before each tick. `next` is the index of the point that the character is heading
 * for: start it at 0, and keep it with your own state. It becomes `count` on arrival. */
GAIT_API gait_status gait_character_follow(gait_character *character, const gait_dvec3 *points,
                                           int count, double speed, int *next, gait_error *error);

/* Jumps to a height, unless the character is in the air. It crouches for 0.15 s and then leaves the
 * ground. The arc is part of its root motion. In accel mode it falls until physics stops it, and
 * otherwise it lands at the height that it left. */
GAIT_API gait_status gait_character_jump(gait_character *character, double height,
                                         gait_error *error);

/* Changes the style. Whatever is playing finishes or fades out. */
GAIT_API gait_status gait_character_set_style(gait_character *character, gait_style style,
                                              gait_error *error);

/* Turns foot locking on or off. Locked feet return smoothly. */
GAIT_API gait_status gait_character_lock_feet(gait_character *character, bool lock,
                                              gait_error *error);

/* Initialises a result for gait_character_locomotion. */
GAIT_API void gait_locomotion_init(gait_locomotion *locomotion, size_t size);

/* Fills an initialised result with what a steered character is doing. */
GAIT_API gait_status gait_character_locomotion(const gait_character *character,
                                               gait_locomotion *locomotion, gait_error *error);

/* Initialises a part for gait_controller_part. */
GAIT_API void gait_part_init(gait_part *part, size_t size);

/* Returns the number of parts in the cast. They are in order of role. */
GAIT_API int gait_controller_part_count(const gait_controller *controller);

/* Fills an initialised part. Returns false for an index out of range. */
GAIT_API bool gait_controller_part(const gait_controller *controller, int index, gait_part *part);

/* Returns a role's name as configs spell it, such as "idle", or NULL if there is no such role. */
GAIT_API const char *gait_role_name(gait_role role);

/* Overrules the role of one of a pack's clips, for controllers that are created afterwards.
 * gait_pack_save keeps it. */
GAIT_API gait_status gait_pack_set_role(gait_pack *pack, const gait_clip *clip, gait_role role,
                                        gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
