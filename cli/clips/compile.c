#include "clips/compile.h"

#include "base/report.h"
#include "files/paths.h"

bool document_read(document *opened, const request *asked, const input *files, int count) {
    if (count == 1 && path_is(files[0].path, PACK_FILES))
        return document_open_pack(opened, asked, files[0].path);
    return document_open(opened, asked, files, count) && document_analyze(opened, asked);
}

bool document_collect(document *opened, const request *asked) {
    *opened = (document){0};
    input_list inputs = list_inputs(asked, SCENE_FILES);
    return inputs.complete && document_read(opened, asked, inputs.items, inputs.count);
}

bool document_gather(document *opened, const request *asked) {
    return document_collect(opened, asked) &&
           (opened->count > 0 || FAIL("%s: there is no clip to play", opened->path));
}

void document_keep_only(document *opened, int index) {
    for (int i = 0; i < opened->count; i++)
        if (i != index) gait_analysis_destroy(opened->clips[i].analysis);
    opened->clips[0] = opened->clips[index];
    opened->count = 1;
}

static gait_build_options build_options(const clip *of) {
    gait_build_options options;
    gait_build_options_init(&options, sizeof options);
    options.extract = &of->options;
    options.name = clip_title(of);
    options.tolerance = setting_number(&of->settings, "tolerance", options.tolerance);
    options.center = of->options.center != 0;
    options.additive = setting_on(&of->settings, "additive");
    return options;
}

bool document_compile(document *opened) {
    if (opened->pack) return true;
    gait_error error;
    gait_build_options options;
    if (opened->count > 0) options = build_options(&opened->clips[0]);
    gait_status status = gait_pack_create(opened->scene, opened->count > 0 ? &options : NULL, NULL,
                                          &opened->pack, &error);
    if (!check(opened->path, status, &error)) return false;
    for (int i = 0; i < opened->count; i++) {
        clip *each = &opened->clips[i];
        options = build_options(each);
        status = gait_pack_add_clip(opened->pack, opened->scene, each->animation, &options,
                                    &each->compiled, &error);
        if (!clip_check(each, status, &error)) return false;
    }
    return true;
}
