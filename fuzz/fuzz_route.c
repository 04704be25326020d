/* The routes of gait drive. */
#include "files/read.h"
#include "match/route.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *text = read_text(fuzz_file("input.csv", bytes, size), size + 1);
    route read;
    if (text && route_parse("input.csv", text, &read))
        for (int i = 1; i < read.count; i++) {
            gait_delta at = route_at(&read, (read.points[i - 1].time + read.points[i].time) / 2);
            if (read.points[i].time < read.points[i - 1].time || !isfinite(at.x + at.z + at.yaw))
                abort();
        }
    fuzz_free_command_memory();
    return 0;
}
