/* Builds the match databases of matched.h, and steers characters through them. */
#include "matched.h"

#include "hero.h"

#include <math.h>
#include <time.h>

static const double SLOWEST = 0.7;
static const double FASTEST = 1.4;
static const double GOLDEN = 0.6180339887;
static const double STICK_SECONDS = 1.5;
static const double RELEASED = 0.15; /* between moves; the fraction that release the stick */

enum { SPACE_STEPS = 6 };

double matched_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void add_space(const matched *m, const hero_clip *which,
                      const gait_database_clip_options *use) {
    static const double points[] = {0, 1, 0, -1, -1, 0, 1, 0};
    const gait_clip *clips[4];
    for (int i = 0; i < COUNT(clips); i++)
        clips[i] = gait_pack_clip(m->pack, (int)which[i]);
    bench_ok(gait_database_add_blend_space(m->database, clips, points, COUNT(clips), SPACE_STEPS,
                                           use, &bench_error));
}

/* `rounds` is how many times the poses of the clips at their own rate are wanted. */
static void build(matched *m, double rounds, bool blends) {
    gait_database_clip_options use;
    gait_database_clip_options_init(&use, sizeof use);
    use.mirror = GAIT_AUTO;
    gait_database_destroy(m->database);
    bench_ok(
        gait_database_create(gait_pack_skeleton(m->pack), NULL, NULL, &m->database, &bench_error));
    double start = matched_clock();
    for (int round = 0; round == 0 || rounds > 0; round++) {
        use.rate = round == 0 ? 1 : SLOWEST * pow(FASTEST / SLOWEST, fmod(round * GOLDEN, 1));
        for (int i = 0; i < gait_pack_clip_count(m->pack); i++)
            bench_ok(gait_database_add_clip(m->database, gait_pack_clip(m->pack, i), &use,
                                            &bench_error));
        if (blends) {
            add_space(m, (hero_clip[]){HERO_RUN, HERO_WALK, HERO_ARC_LEFT, HERO_ARC_RIGHT}, &use);
            add_space(m,
                      (hero_clip[]){HERO_WALK, HERO_WALK_BACK, HERO_STRAFE_LEFT, HERO_STRAFE_RIGHT},
                      &use);
        }
        rounds -= 1 / use.rate;
    }
    bench_ok(gait_database_finish(m->database, &bench_error));
    m->build_seconds = matched_clock() - start;
    gait_database_report_init(&m->report, sizeof m->report);
    gait_database_describe(m->database, &m->report);
}

matched matched_make(const bench_cast *cast, int poses, bool blends) {
    matched m = {0};
    bench_ok(gait_pack_create(cast->scene, NULL, NULL, &m.pack, &bench_error));
    for (int i = 0; i < (cast->is_hero ? HERO_CLIPS : cast->in_place[0]); i++)
        bench_ok(gait_pack_add_clip(m.pack, cast->scene, i, NULL, NULL, &bench_error));
    build(&m, 0, blends && cast->is_hero);
    if (m.report.searchable < poses)
        build(&m, (double)poses / m.report.searchable, blends && cast->is_hero);
    return m;
}

void matched_free(matched *made) {
    gait_database_destroy(made->database);
    gait_pack_destroy(made->pack);
}

void matched_steer(gait_character *character, uint64_t *seed) {
    if (bench_random(seed) > BENCH_DT / STICK_SECONDS) return;
    double angle = 2 * M_PI * bench_random(seed);
    double length = bench_random(seed) < RELEASED ? 0 : 0.25 + 0.75 * bench_random(seed);
    gait_dvec3 stick = {length * sin(angle), 0, length * cos(angle)};
    bench_ok(
        gait_trajectory_set_stick(gait_character_trajectory(character, 0), stick, &bench_error));
}
