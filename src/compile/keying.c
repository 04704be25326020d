/* The search. It starts from the source's own rate. If that is within the tolerance it tries lower
 * ones. If not, the tracks to blame get float keys, and it looks whether a higher rate is cheaper.
 */
#include "compile/keying.h"
#include "core/limits.h"

/* Probes miss the very worst moment, so the search aims at this share of the tolerance. */
static const double AIM = 0.95;

/* A channel that takes this share of the tolerance by itself is the first to be blamed. */
static const double BLAME = 0.5;

/* A loose track may take this share of the blame. */
static const double LOOSE_SHARE = 0.25;

/* Loose tracks are slow to play, so each counts as this share of the clip's size on top of it. */
static const double LOOSE_COST = 0.25;

enum {
    MOST_DOUBLINGS = 3,    /* of the source's rate */
    MOST_TIGHTENINGS = 12, /* halvings of the blame; by then floats are the limit */
    MOST_VALUES = 1 << 28  /* in a grid */
};

/* One way to key the clip. */
typedef struct trial {
    gait_clip clip;
    gt_arena arena;
    gt_beat beat;
    double blame;
} trial;

/* Infinity if that is too many. */
static double grid_values(const gt_keying *keying, gt_beat beat) {
    int frames = gt_frames_on(keying->clip, beat).count;
    double values = (double)frames * gt_grid_stride(keying);
    return frames <= GT_MAX_KEYS && values <= MOST_VALUES ? values : INFINITY;
}

static bool misses(const gt_keying *keying, const gait_clip *clip) {
    return !(clip->error <= AIM * keying->tolerance);
}

static double cost_of(const gait_clip *clip) {
    return (double)gait_clip_size(clip) * (1 + LOOSE_COST * clip->keys.loose_count);
}

/* Measuring stops at an error above `enough`. */
static gait_status run(gt_keying *keying, trial *t, double enough, gait_error *error) {
    gt_arena_free(&t->arena);
    t->clip = *keying->clip;
    t->clip.keys = (gt_clip_keys){0};
    GT_TRY(gt_grid_write(keying, t->beat, &t->arena, &t->clip.keys, error));
    GT_TRY(gt_loose_write(keying, LOOSE_SHARE * t->blame, &t->arena, &t->clip.keys, error));
    return gt_keying_measure(keying, &t->clip, enough, &t->arena, error);
}

/* The trial gets the old keys, to free. */
static void keep(gt_keying *keying, trial *t) {
    gt_arena old = keying->arena;
    keying->arena = t->arena;
    t->arena = old;
    *keying->clip = t->clip;
}

/* Every second key, every third, and so on in growing strides. */
static gait_status coarsen(gt_keying *keying, trial *t, gait_error *error) {
    double natural = t->beat.step;
    for (int stride = 2; keying->clip->keys.frames.count > 2; stride += gt_imax(1, stride / 2)) {
        t->beat.step = natural * stride;
        if (t->beat.step >= keying->clip->to - keying->clip->from)
            t->beat = (gt_beat){keying->clip->from, INFINITY};
        GT_TRY(run(keying, t, AIM * keying->tolerance, error));
        if (misses(keying, &t->clip)) break;
        keep(keying, t);
    }
    return GAIT_OK;
}

/* Returns whether that, or a tighter fit for a track that is loose already, may help. */
static bool loosen_blamed(gt_keying *keying, double blame) {
    bool blamed = false;
    for (int i = 0; i < keying->channel_count; i++) {
        if (!(keying->channels[i].miss > blame)) continue;
        keying->channels[i].form = GT_LOOSE;
        blamed = true;
    }
    return blamed;
}

static gait_status loosen(gt_keying *keying, trial *t, gait_error *error) {
    for (int i = 0; i < MOST_TIGHTENINGS && misses(keying, &t->clip); i++) {
        if (loosen_blamed(keying, t->blame)) GT_TRY(run(keying, t, INFINITY, error));
        t->blame /= 2;
    }
    return GAIT_OK;
}

static gait_status refine(gt_keying *keying, trial *t, gait_error *error) {
    GT_TRY(loosen(keying, t, error));
    keep(keying, t);
    for (int i = 0; i < MOST_DOUBLINGS; i++) {
        gt_keying_choose_forms(keying);
        t->beat.step /= 2;
        t->blame = BLAME * keying->tolerance;
        if (grid_values(keying, t->beat) * sizeof(int16_t) >= cost_of(keying->clip)) break;
        GT_TRY(run(keying, t, INFINITY, error));
        GT_TRY(loosen(keying, t, error));
        if (!misses(keying, &t->clip) && cost_of(&t->clip) < cost_of(keying->clip)) keep(keying, t);
    }
    return GAIT_OK;
}

static gait_status search(gt_keying *keying, trial *t, gait_error *error) {
    GT_TRY(gt_keying_natural_beat(keying, &t->beat, error));
    if (isinf(grid_values(keying, t->beat)))
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "its keys would take more than 512 MB");
    GT_TRY(run(keying, t, INFINITY, error));
    if (misses(keying, &t->clip)) return refine(keying, t, error);
    keep(keying, t);
    return coarsen(keying, t, error);
}

gait_status gt_keying_run(gt_keying *keying, const gt_source *source, gait_error *error) {
    GT_TRY(gt_channels_make(keying, source, error));
    GT_TRY(gt_keying_survey(keying, error));
    GT_TRY(gt_keying_find_kinks(keying, error));
    trial t = {.arena = gt_arena_make(&keying->arena.allocator),
               .blame = BLAME * keying->tolerance};
    gait_status status = search(keying, &t, error);
    gt_arena_free(&t.arena);
    return status;
}
