/* The files of --config. */
#include "options/config.h"
#include "support.h"

#include <sys/mman.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    config read;
    if (config_read(fuzz_file("input.json", bytes, size), &read)) {
        (void)config_settings(&read, "stairs/take_07.bvh", "walk", &(settings){0});
        config_report_unused(&read);
        munmap(read.used, (size_t)read.count + 1);
    }
    fuzz_free_command_memory();
    return 0;
}
