/* The clips that Play starts with. Nothing in a clip's keys tells an idle from a wave, or a walk
 * from a lunge, so names choose among those that move or stand; the page lets the user overrule. */
#include "view/page.h"

#include "base/memory.h"

#include <gait/database.h>

#include <ctype.h>
#include <math.h>
#include <string.h>

static const char *const TRAVELLING[] = {"walk", "run",    "jog", "sprint", "straf",
                                         "trot", "gallop", "arc", "turn",   "start",
                                         "stop", "plant",  NULL};
static const char *const SPECIAL[] = {"jump",   "crouch", "sneak", "swim", "crawl",
                                      "attack", "shoot",  "gun",   "hold", NULL};
static const char *const STANDING[] = {"idle", "stand", "rest", NULL};

static bool mentions(const gait_clip *of, const char *const *words) {
    char *name = format("%s", gait_clip_name(of));
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    while (*words && !strstr(name, *words))
        words++;
    return *words != NULL;
}

/* Higher is likelier, and 0 is out. */
static int as_travel(const gait_clip *of) {
    if (!gait_clip_motion(of) || gait_clip_additive(of)) return 0;
    return 1 + 2 * mentions(of, TRAVELLING) + !mentions(of, SPECIAL);
}

/* Of "Idle" and "Idle_Torch", the plainer. */
static double as_idle(const gait_clip *of) {
    if (gait_clip_motion(of) || gait_clip_additive(of) || !gait_clip_loops(of)) return 0;
    return mentions(of, STANDING) + 1 / (1 + (double)strlen(gait_clip_name(of)));
}

const bool *steering_clips(const document *compiled) {
    int best_travel = 1, idle = 0;
    for (int i = 0; i < compiled->count; i++) {
        const gait_clip *each = compiled->clips[i].compiled;
        if (as_travel(each) > best_travel) best_travel = as_travel(each);
        if (as_idle(each) > as_idle(compiled->clips[idle].compiled)) idle = i;
    }
    bool *steers = allocate((size_t)compiled->count, sizeof *steers);
    for (int i = 0; i < compiled->count; i++) {
        const gait_clip *each = compiled->clips[i].compiled;
        steers[i] = as_travel(each) == best_travel || (i == idle && as_idle(each) > 0);
    }
    return steers;
}

/* The sum of the steering clips' velocities, and how many of them travel. */
static int add_up_travel(const document *compiled, const bool *steers, gait_dvec3 *sum) {
    int count = 0;
    for (int i = 0; i < compiled->count; i++) {
        const gait_summary *summary = &compiled->clips[i].summary;
        if (!steers[i] || !(summary->average_speed > 0)) continue;
        const gait_motion *motion = gait_clip_motion(compiled->clips[i].compiled);
        gait_delta lap = gait_motion_delta(motion, summary->from, summary->to);
        sum->x += lap.x / summary->duration;
        sum->z += lap.z / summary->duration;
        count++;
    }
    return count;
}

/* Matching needs clips that face +Z. Inspect shows them as they are, so a turned one is a copy. */
static gait_status add_clip(document *compiled, const clip *of, bool turns, gait_database *database,
                            gait_error *error) {
    const gait_clip *ahead = of->compiled;
    if (turns) {
        gait_extract_options extract = of->options;
        extract.center = 1;
        gait_build_options options;
        gait_build_options_init(&options, sizeof options);
        options.extract = &extract;
        options.name = clip_title(of);
        gait_status status = gait_pack_add_clip(compiled->pack, compiled->scene, of->animation,
                                                &options, &ahead, error);
        if (status != GAIT_OK) return status;
    }
    return gait_database_add_clip(database, ahead, NULL, error);
}

const char *add_steering_database(document *compiled) {
    gait_dvec3 travel = {0};
    const bool *steers = steering_clips(compiled);
    if (add_up_travel(compiled, steers, &travel) == 0) return "it needs a clip that travels";
    bool turns = travel.z < fabs(travel.x);
    if (turns && !compiled->scene) return "it needs a pack from `gait pack --match`";

    gait_database *database = NULL;
    gait_error error;
    gait_status status =
        gait_database_create(gait_pack_skeleton(compiled->pack), NULL, NULL, &database, &error);
    for (int i = 0; i < compiled->count && status == GAIT_OK; i++)
        if (steers[i]) status = add_clip(compiled, &compiled->clips[i], turns, database, &error);
    if (status == GAIT_OK) status = gait_database_finish(database, &error);
    if (status == GAIT_OK) status = gait_pack_add_database(compiled->pack, database, &error);
    gait_database_destroy(database);
    return status == GAIT_OK ? "" : format("%s", error.message);
}
