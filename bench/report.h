/* What comes before and after the figures. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "bench.h"

void report_begin(const bench_cast *cast, bool json);

void report_topic(const char *name);

void report_end(void);

#endif
