/* Every file of cases, in the order they run. */
#include "bench.h"

const bench_topic BENCH_TOPICS[] = {
    {"sampling", bench_sampling},
    {"frames", bench_frames},
    {"crowds", bench_crowds},
    {"graphs", bench_graphs},
    {"locking", bench_locking},
    {"distance", bench_distance},
    {"feet", bench_feet},
    {"retargeting", bench_retargeting},
    {"search", bench_search},
    {"database", bench_database},
    {"matching", bench_matching},
    {"steering", bench_steering},
    {NULL, NULL},
};
