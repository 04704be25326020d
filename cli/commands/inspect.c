#include "base/report.h"
#include "clips/compile.h"
#include "clips/findings.h"
#include "files/batch.h"
#include "options/shared.h"

#include <math.h>

static bool slides_little(const findings *found, double limit) {
    bool all = true;
    for (int i = 0; i < found->count; i++) {
        const finding *each = &found->clips[i];
        if (isnan(each->summary.slide) && isfinite(limit))
            return FAIL("%s: a pack does not record slide; check the files that it was made from",
                        found->path);
        if (each->summary.slide > limit)
            all = FAIL("%s: clip \"%s\": the feet slide %.3g heights a second; --max-slide is %g",
                       found->path, each->name, each->summary.slide, limit);
    }
    return all;
}

static bool tell(const request *asked, const findings *found, bool is_batch) {
    if (setting_on(&asked->flags, "json")) {
        print_findings_json(found);
    } else {
        print_findings_table(found);
        if (is_batch) putchar('\n');
    }
    return slides_little(found, setting_number(&asked->flags, "max-slide", INFINITY));
}

static bool inspect_file(const request *asked, const input_list *inputs, int index,
                         const void *context) {
    (void)context;
    document opened;
    bool succeeded = document_read(&opened, asked, &inputs->items[index], 1);
    if (succeeded) {
        findings found = document_findings(&opened);
        succeeded = tell(asked, &found, inputs->is_batch);
    }
    document_close(&opened);
    return succeeded;
}

static bool run(const request *asked) {
    input_list inputs = list_inputs(asked, SCENE_FILES " " PACK_FILES);
    return run_batch(asked, &inputs, inspect_file, NULL);
}

static const option options[] = {
    {"json", OPTION_SWITCH, .help = "Print a line of JSON for each file, with angles in radians."},
    {"max-slide", OPTION_NUMBER, "LIMIT",
     "Exit with 1 if planted feet slide faster, in character heights a second.", .most = 1e6},
    {0}};

static const option_group own = {"Options", options};

const command inspect_command = {
    .name = "inspect",
    .usage = "FILE_OR_FOLDER...",
    .summary = "Say how each clip travels, and why.",
    .description = "Distance and speed are in the file's units. Seam is how far the last pose is "
                   "from the first, in character heights; slide is how fast planted feet move, in "
                   "character heights a second.",
    .examples = {{"What is in this file?", "hero.glb"},
                 {"One clip, for a script", "hero.glb --clip walk --json"},
                 {"Fail a build if any clip skates", "clips/ --max-slide 0.05"}},
    .groups = {&own, DOCUMENT_OPTIONS},
    .run = run};
