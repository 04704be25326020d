/* The script of each demo clip: its path, its footsteps and its style. */
#include "clips.h"

#define WALK_SPEED 1.4 /* m/s */
#define GRAVITY 9.81   /* m/s^2 */
#define TAKE_OFF 0.9   /* s */
#define TOUCH_DOWN 1.4 /* s */
#define IDLE_SECONDS 3.0

/* The distance covered by `time`, at a speed that rises linearly from 0 at `from` to 1 at `to`. */
static double ramp(double time, double from, double to) {
    double rising = clamp(time, from, to) - from;
    return rising * rising / (2 * (to - from)) + fmax(time - to, 0);
}

static gait_delta idle(double time) {
    (void)time;
    return (gait_delta){0, 0, 0, 0};
}

static gait_delta walk(double time) {
    return (gait_delta){0, 0, WALK_SPEED * time, 0};
}

static gait_delta run(double time) {
    return (gait_delta){0, 0, 4 * time, 0};
}

static gait_delta walk_back(double time) {
    return (gait_delta){0, 0, -time, 0};
}

static gait_delta strafe_left(double time) {
    return (gait_delta){0.7 * time, 0, 0, 0};
}

static gait_delta strafe_right(double time) {
    return strafe_left(-time);
}

static gait_delta arc(double time, double turn_rate) {
    double radius = WALK_SPEED / turn_rate;
    double yaw = turn_rate * time;
    return (gait_delta){radius * (1 - cos(yaw)), 0, radius * sin(yaw), yaw};
}

static gait_delta arc_left(double time) {
    return arc(time, 45 * DEGREE);
}

static gait_delta arc_right(double time) {
    return arc(time, -45 * DEGREE);
}

static gait_delta start(double time) {
    return walk(ramp(time, 0.55, 1.35));
}

static gait_delta stop(double time) {
    time = fmin(time, 1.5); /* so that it stands exactly still */
    return walk(time - ramp(time, 0.7, 1.5));
}

static gait_delta plant(double time) {
    gait_delta place = walk(time - 2 * ramp(time, 0.7, 1.7));
    place.yaw = -HALF_TURN * ease(time, 0.75, 1.85);
    return place;
}

static gait_delta jump(double time) {
    const double thrust = 0.25; /* seconds of gaining 2 m/s, and of losing it */
    time = fmin(time, TOUCH_DOWN + thrust);
    double height = GRAVITY / 2 * (time - TAKE_OFF) * (TOUCH_DOWN - time);
    double gone =
        ramp(time, TAKE_OFF - thrust, TAKE_OFF) - ramp(time, TOUCH_DOWN, TOUCH_DOWN + thrust);
    return (gait_delta){0, fmax(height, 0), 2 * gone, 0};
}

/* Rises from 0 to 1 at `peak`, and falls again. */
static double swell(double time, double from, double peak, double to) {
    return ease(time, from, peak) - ease(time, peak, to);
}

/* A breath, a shift of weight and a glance. */
static hero_accent breathe(double time) {
    double phase = 2 * HALF_TURN * time / IDLE_SECONDS;
    double breath = (1 - cos(phase)) / 2;
    return (hero_accent){.crouch = 0.004 * breath,
                         .shift = 0.018 * sin(phase),
                         .bow = -2 * breath,
                         .look = 14 * sin(phase) * breath,
                         .reach = 3 * breath};
}

/* The weight goes onto the right foot before the left can leave. */
static hero_accent set_off(double time) {
    double ready = swell(time, 0.2, 0.7, 1.2);
    return (hero_accent){.crouch = 0.012 * ready, .shift = -0.025 * ready};
}

/* Low over the planted foot, with the head first into the turn. */
static hero_accent turn_about(double time) {
    return (hero_accent){.crouch = 0.05 * swell(time, 0.7, 1.25, 1.9),
                         .look = -40 * swell(time, 0.55, 1.1, 1.8)};
}

/* The crouches meet the flight at its speed, so that the hips have no jolt. */
static hero_accent spring(double time) {
    const double depth = 0.27;
    const double drive = 0.22;
    const double rise = GRAVITY * (TOUCH_DOWN - TAKE_OFF) / 2;
    double before = (TAKE_OFF - time) / drive;
    double after = (time - TOUCH_DOWN) / drive;
    double crouch = glide(0, rise * drive, depth, clamp(fmax(before, after), 0, 1));
    crouch *= ease(time, 0.15, TAKE_OFF - drive) - ease(time, TOUCH_DOWN + drive, 2.2);
    return (hero_accent){
        .crouch = crouch,
        .bow = 42 * swell(time, 0.15, 0.66, 1.05) + 36 * swell(time, 1.1, 1.64, 2.25),
        .reach = -65 * swell(time, 0.15, 0.62, 0.9) + 125 * swell(time, 0.62, 1.02, 1.5) +
                 55 * swell(time, 1.15, 1.6, 2.3)};
}

/* track, kick, sink, bounce, sway, lean, swing, elbow */
static const hero_manner walking = {0.085, 0.04, 0.006, 0, 0.022, 2, 32, 18};
static const hero_manner running = {0.06, 0.27, 0.01, 0.075, 0.012, 10, 42, 85};
static const hero_manner backing = {0.095, 0.045, 0.015, 0, 0.022, 3, 22, 24};
static const hero_manner sidling = {0.21, 0.05, 0.05, 0, 0.015, 7, 0, 42};
static const hero_manner leaping = {0.085, 0.2, 0.006, 0, 0, 2, 0, 18};

/* clang-format off */
#define STRIDE(land) {land, (land) + 0.6, (land) + 0.235, -18, 55}
#define RUNNING(land) {land, (land) + 0.2, (land) + 0.06, -8, 52}
#define BACKING(land) {land, (land) + 0.6, (land) + 0.34, 28, -12}
#define SIDLING(land) {land, (land) + 0.5, (land) + 0.25, 14, 22}
#define STANDING {-EVER, EVER, 0, 0, 0}
#define LEAPING {{-EVER, TAKE_OFF, 0, 0, 48}, {TOUCH_DOWN, EVER, EVER, 14, 0}}

const hero_script hero_scripts[HERO_CLIPS] = {
    {{"idle", IDLE_SECONDS, true, NULL, 0}, idle, &walking, breathe,
     {{STANDING}, {STANDING}}, false},
    {{"walk", 1, true, NULL, 0}, walk, &walking, NULL, {{STRIDE(0)}, {STRIDE(0.5)}}, true},
    {{"run", 0.7, true, NULL, 0}, run, &running, NULL, {{RUNNING(0)}, {RUNNING(0.35)}}, true},
    {{"walk_back", 1, true, NULL, 0}, walk_back, &backing, NULL,
     {{BACKING(0)}, {BACKING(0.5)}}, true},
    {{"strafe_left", 0.8, true, NULL, 0}, strafe_left, &sidling, NULL,
     {{SIDLING(0)}, {SIDLING(0.4)}}, true},
    {{"strafe_right", 0.8, true, NULL, 0}, strafe_right, &sidling, NULL,
     {{SIDLING(0)}, {SIDLING(0.4)}}, true},
    {{"arc_left", 1, true, NULL, 0}, arc_left, &walking, NULL, {{STRIDE(0)}, {STRIDE(0.5)}}, true},
    {{"arc_right", 1, true, NULL, 0}, arc_right, &walking, NULL,
     {{STRIDE(0)}, {STRIDE(0.5)}}, true},
    {{"start", 2.2, false, "start", 0.55}, start, &walking, set_off,
     {{{-EVER, 0.7, 0, 0, 15}, STRIDE(1.2), STRIDE(2.2), STRIDE(3.2)},
      {{-EVER, 1.3, 0, 0, 55}, STRIDE(1.7), STRIDE(2.7)}}, false},
    {{"stop", 2.2, false, "stop", 1.5}, stop, &walking, NULL,
     {{STRIDE(-1), STRIDE(0), {1, EVER, EVER, -14, 0}},
      {STRIDE(-1.5), STRIDE(-0.5), {0.5, 1.15, 0.735, -18, 42}, {1.55, EVER, EVER, 6, 0}}}, false},
    {{"plant", 2.9, false, "plant", 1.2}, plant, &walking, turn_about,
     {{STRIDE(-1), STRIDE(0), {1, 1.5, 1.25, -6, 32}, STRIDE(1.9), STRIDE(2.9), STRIDE(3.9)},
      {STRIDE(-1.5), STRIDE(-0.5), {0.5, 1.1, 0.735, -18, 30}, {1.4, 2, 1.66, -4, 55}, STRIDE(2.4),
       STRIDE(3.4)}}, false},
    {{"jump", 2.4, true, "apex", (TAKE_OFF + TOUCH_DOWN) / 2}, jump, &leaping, spring,
     {LEAPING, LEAPING}, false},
};
/* clang-format on */

hero_facts hero_clip_facts(hero_clip clip) {
    return hero_scripts[clip].facts;
}

gait_delta hero_path(hero_clip clip, double time) {
    return hero_scripts[clip].path(time);
}
