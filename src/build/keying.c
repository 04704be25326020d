/* The search. It starts from the source's own rate. If that is within the tolerance it tries lower
 * ones; if not, higher ones, or float keys for the tracks to blame. */
#include "build/keying.h"
#include "core/limits.h"

/* Probes miss the very worst moment, so the search aims at this share of the tolerance. */
static const double AIM = 0.95;

/* A channel that takes this share of the tolerance by itself is to blame for a miss. */
static const double BLAME = 0.25;

/* A higher rate that leaves this share of the error is not what was lacking. */
static const double NO_BETTER = 0.8;

enum {
    FEW_LOOSE = 3,        /* tracks that cost less time than doubling the grid costs room */
    MOST_DOUBLINGS = 3,   /* of the source's rate */
    MOST_TIGHTENINGS = 8, /* of the blame, each to a quarter; by then floats are the limit */
    MOST_VALUES = 1 << 28 /* in a grid */
};

typedef struct search {
    gt_keying *keying;
    int spans;
    double aim, blame;
} search;

static bool fits(const gt_keying *keying, int spans) {
    return spans < GT_MAX_KEYS && (spans + 1.0) * gt_grid_stride(keying) <= MOST_VALUES;
}

static gait_status write_and_measure(const search *s, int spans, double enough, gt_arena *arena,
                                     gait_clip *trial, gait_error *error) {
    trial->keys = (gt_clip_keys){0};
    GT_TRY(gt_grid_write(s->keying, spans, arena, &trial->keys, error));
    GT_TRY(gt_loose_write(s->keying, s->blame / 2, arena, &trial->keys, error));
    return gt_keying_measure(s->keying, trial, enough, arena, error);
}

/* Keys the clip on so many spans, and keeps the result unless its error is above `enough`. */
static gait_status attempt(search *s, int spans, double enough, gait_error *error) {
    gt_keying *keying = s->keying;
    gt_arena arena = gt_arena_make(&keying->arena.allocator);
    gait_clip trial = *keying->clip;
    gait_status status = write_and_measure(s, spans, enough, &arena, &trial, error);
    if (status != GAIT_OK || trial.error > enough) {
        gt_arena_free(&arena);
        return status;
    }
    gt_arena_free(&keying->arena);
    keying->arena = arena;
    *keying->clip = trial;
    s->spans = spans;
    return GAIT_OK;
}

static bool misses(const search *s) {
    return s->keying->clip->error > s->aim;
}

/* Every second key, every third, and so on in growing strides. */
static gait_status coarsen(search *s, gait_error *error) {
    int natural = s->spans;
    for (int stride = 2; s->spans > 1; stride += gt_imax(1, stride / 2)) {
        int spans = (natural + stride - 1) / stride;
        if (spans == s->spans) continue;
        GT_TRY(attempt(s, spans, s->aim, error));
        if (s->spans != spans) break;
    }
    return GAIT_OK;
}

static bool is_blamed(const search *s, const gt_channel *channel) {
    return channel->form != GT_LOOSE && channel->miss > s->blame;
}

static gait_status loosen(search *s, gait_error *error) {
    for (int i = 0; i < s->keying->channel_count; i++)
        if (is_blamed(s, &s->keying->channels[i])) s->keying->channels[i].form = GT_LOOSE;
    return attempt(s, s->spans, INFINITY, error);
}

static bool few_are_to_blame(const search *s) {
    int blamed = 0;
    for (int i = 0; i < s->keying->channel_count; i++)
        blamed += is_blamed(s, &s->keying->channels[i]);
    return blamed > 0 && blamed + s->keying->clip->keys.loose_count <= FEW_LOOSE;
}

static gait_status refine(search *s, gait_error *error) {
    const gait_clip *clip = s->keying->clip;
    for (int i = 0; i < MOST_DOUBLINGS && misses(s) && fits(s->keying, 2 * s->spans); i++) {
        if (few_are_to_blame(s)) GT_TRY(loosen(s, error));
        if (!misses(s)) break;
        double before = clip->error;
        GT_TRY(attempt(s, 2 * s->spans, INFINITY, error));
        if (clip->error > NO_BETTER * before) break;
    }
    for (int i = 0; i < MOST_TIGHTENINGS && misses(s); i++) {
        GT_TRY(loosen(s, error));
        s->blame /= 4;
    }
    return GAIT_OK;
}

gait_status gt_keying_run(gt_keying *keying, const gt_source *source, gait_error *error) {
    search s = {keying, 1, AIM * keying->tolerance, BLAME * keying->tolerance};
    GT_TRY(gt_channels_make(keying, source, error));
    GT_TRY(gt_keying_survey(keying, error));
    GT_TRY(gt_keying_find_kinks(keying, error));
    GT_TRY(gt_keying_natural_spans(keying, &s.spans, error));
    if (!fits(keying, s.spans))
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "its keys would take more than 512 MB");
    GT_TRY(attempt(&s, s.spans, INFINITY, error));
    return misses(&s) ? refine(&s, error) : coarsen(&s, error);
}
