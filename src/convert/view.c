/* The job view: the viewer's page, followed by the job's own files and options. The page converts
 * them when it opens, exactly as it does files that are dropped on it.
 *
 * Pages get shared, so they must not reveal where their files were. Each file is named from the
 * deepest folder that holds them all, and the folders that are written inside it are hidden. */
#include "convert/config.h"
#include "convert/graph/play.h"
#include "io/hidden_folders.h"
#include "io/platform/files.h"

/* The most bytes of one file. In base64 they must fit a browser's longest string, 512 MiB. */
static const size_t LARGEST_PAGE_FILE = (size_t)360 << 20;

typedef struct page_contents {
    gait_job *job;
    /* The inputs in order, then the files that they and the options refer to. */
    gt_job_file *files;
    int count;
    const char *top;        /* The folder that names start from, ending in a slash. */
    const char *asset_root; /* NULL unless the option is set. */
    const gt_job_file *loading;
    const char *loading_folder;
    bool has_climbed; /* Whether `loading` reached a side file through "..". */
} page_contents;

/* An absolute path that keeps the file's own name, even if that is a link. */
static const char *absolute_path(gait_job *job, const gt_job_file *file) {
    const char *folder = file->bytes ? NULL : gt_path_folder(&job->arena, file->path);
    if (!folder) return gt_job_format(job, "/%s", file->path + (*file->path == '/'));
    return gt_job_format(job, "%s/%s", strcmp(folder, "/") ? folder : "", gt_path_name(file->path));
}

/* Returns false if `top` has no folder above it. */
static bool climb(page_contents *page) {
    size_t length = page->top ? strlen(page->top) : 0;
    if (length == 0) return false;
    do
        length--;
    while (length > 0 && page->top[length - 1] != '/');
    page->top = gt_job_format(page->job, "%.*s", (int)length, page->top);
    return true;
}

static void climb_above(page_contents *page, const char *path) {
    if (!page->top)
        page->top = gt_job_format(page->job, "%.*s", (int)(gt_path_name(path) - path), path);
    while (strncmp(path, page->top, strlen(page->top)) != 0)
        climb(page);
}

static const char *name_in_page(const page_contents *page, const char *path) {
    if (page->job->out_of_memory) return "";
    const char *name = path + strlen(page->top);
    return *name ? name : ".";
}

static const char *name_of_page_file(const page_contents *page, int index) {
    return page->files ? name_in_page(page, page->files[index].path) : "";
}

static bool add_page_file(page_contents *page, gt_job_file file) {
    const char *path = absolute_path(page->job, &file);
    if (!gt_job_read(page->job, &file)) return false;
    file.path = path;
    climb_above(page, path);
    return GT_APPEND(page->job, page->files, page->count, file);
}

/* As in loading, a file must really be in the input's folder or in the asset root. */
static gait_status read_side_file(page_contents *page, gt_job_file *file, const char *relative) {
    gait_job *job = page->job;
    const gait_file_reader *host = job->host.side_files;
    if (page->loading->bytes)
        return host ? host->read(host->context, relative, &file->bytes, &file->size)
                    : GAIT_ERROR_NOT_FOUND;
    const char *real = *relative == '/' ? NULL : gt_path_resolve(&job->arena, file->path);
    if (!real || !(gt_path_is_inside(real, page->loading_folder) ||
                   gt_path_is_inside(real, page->asset_root)))
        return GAIT_ERROR_NOT_FOUND;
    gt_bytes read = {NULL, 0};
    gait_status status = gt_file_read(&job->arena, real, &read, NULL);
    file->bytes = read.data;
    file->size = read.size;
    return status;
}

static gait_status keep_side_file(void *context, const char *relative, const void **bytes,
                                  size_t *size) {
    page_contents *page = context;
    gait_job *job = page->job;
    gt_job_file file = {.path = gt_job_format(job, "%s/%s", page->loading_folder, relative)};
    GT_TRY(read_side_file(page, &file, relative));
    page->has_climbed |= strncmp(relative, "..", 2) == 0;
    *bytes = file.bytes;
    *size = file.size;
    for (int i = 0; i < page->count; i++)
        if (strcmp(page->files[i].path, file.path) == 0) return GAIT_OK;
    if (page->loading->bytes) { /* The host's bytes may not outlast this call. */
        void *copy = gt_job_allocate(job, file.size + 1, 1);
        if (!copy) return GAIT_ERROR_MEMORY;
        file.bytes = file.size > 0 ? memcpy(copy, file.bytes, file.size) : copy;
    }
    return GT_APPEND(job, page->files, page->count, file) ? GAIT_OK : GAIT_ERROR_MEMORY;
}

static bool hide_folders_in_input(page_contents *page, int index) {
    gait_job *job = page->job;
    gt_job_file *input = &page->files[index];
    unsigned char *copy = gt_job_allocate(job, input->size + 1, 1);
    if (!copy) return false;
    input->bytes = memcpy(copy, input->bytes, input->size);
    gt_file shared = {input->path, {copy, input->size}};
    if (gt_hide_folders(shared, page->has_climbed, &job->arena.allocator) != GAIT_OK)
        job->out_of_memory = true;
    return gt_job_is_ok(job);
}

/* Only its reader knows which files an input refers to, so the input is loaded once more. */
static bool add_side_files(page_contents *page, int index) {
    gait_job *job = page->job;
    gt_job_file input = page->files[index];
    if (gt_file_is(input.path, ".bvh") || gt_file_is(input.path, ".gait")) return true;
    page->loading = &job->inputs[index];
    page->has_climbed = false;
    page->loading_folder =
        gt_job_format(job, "%.*s", (int)(gt_path_name(input.path) - input.path) - 1, input.path);
    gait_load_options options;
    gait_load_options_init(&options, sizeof options);
    options.asset_root = page->asset_root;
    gait_scene *scene = NULL;
    gait_error error;
    gait_status status = gait_scene_load_memory(input.bytes, input.size, page->loading->path,
                                                &(gait_file_reader){keep_side_file, page}, &options,
                                                &job->arena.allocator, &scene, &error);
    gait_scene_destroy(scene);
    return gt_job_check(job, NULL, status, &error) && hide_folders_in_input(page, index);
}

/* Whether an option names a file to read, such as a joint map. */
static bool names_input_file(const gt_setting *setting) {
    return setting->option->kind == GAIT_OPTION_PATH && !gt_setting_is(setting, "output") &&
           !gt_setting_is(setting, "assetRoot");
}

static bool gather_files(page_contents *page) {
    gait_job *job = page->job;
    for (int i = 0; i < job->input_count; i++)
        if (!add_page_file(page, job->inputs[i])) return false;
    for (int i = 0; i < job->options.count; i++)
        if (names_input_file(&job->options.items[i]) &&
            !add_page_file(page, (gt_job_file){.path = job->options.items[i].text}))
            return false;
    const char *asset_root = gt_setting_text(&job->options, "assetRoot");
    if (asset_root) page->asset_root = gt_path_resolve(&job->arena, asset_root);
    if (page->asset_root) climb_above(page, gt_job_format(job, "%s/", page->asset_root));
    for (int i = 0; page->files && i < job->input_count; i++)
        if (!add_side_files(page, i)) return false;
    return gt_job_is_ok(job);
}

/* A config's pattern may name a folder, which the names must then keep. */
static bool config_fits_names(const page_contents *page) {
    const gait_job *job = page->job;
    for (int i = 0; i < job->input_count; i++) {
        const char *name = name_of_page_file(page, i);
        for (int j = 0; j < job->config.count; j++) {
            const gt_config_entry *entry = &job->config.entries[j];
            if (gt_config_fits_file(entry, job->inputs[i].path) &&
                !gt_config_fits_file(entry, name))
                return false;
        }
    }
    return true;
}

static void keep_folders_that_config_names(page_contents *page) {
    const char *deepest = page->top;
    while (!config_fits_names(page))
        if (!climb(page)) {
            page->top = deepest;
            return;
        }
}

/* The command may have read it from a pipe, so it keeps only its name. It is the last file. */
static bool add_graph_file(page_contents *page, gt_document *document) {
    gait_job *job = page->job;
    if (!job->graph_text) return true;
    if (job->input_count == 0) return GT_JOB_MISUSE(job, "a graph needs an input with its clips");
    gt_job_file file = {gt_job_format(job, "%s%s", page->top, gt_path_name(job->graph_path)),
                        job->graph_text, strlen(job->graph_text)};
    /* Compiling it finds its mistakes now, and not when the page is opened. */
    return gt_document_compile(job, document) && gt_document_store_roles(job, document) &&
           gt_document_add_graph(job, document) && GT_APPEND(job, page->files, page->count, file);
}

/* The options that a config has no key for. */
static gt_tree_node *job_options_json(const page_contents *page, gt_tree *tree) {
    gait_job *job = page->job;
    gt_tree_node *options = gt_tree_object(tree);
    int file = job->input_count;
    for (int i = 0; i < job->options.count; i++) {
        const gt_setting *each = &job->options.items[i];
        if (names_input_file(each))
            gt_tree_set(tree, options, each->option->name,
                        gt_json_of_text(tree, name_of_page_file(page, file++)));
    }
    if (page->asset_root)
        gt_tree_set(
            tree, options, "assetRoot",
            gt_json_of_text(tree, name_in_page(page, gt_job_format(job, "%s/", page->asset_root))));
    if (job->graph_text)
        gt_tree_set(tree, options, "graph", gt_json_of_text(tree, gt_path_name(job->graph_path)));
    if (gt_setting_on(&job->options, "match"))
        gt_tree_set(tree, options, "match", gt_tree_boolean(tree, true));
    return options;
}

static gt_tree_node *chosen_clips_json(const page_contents *page, gt_tree *tree,
                                       const gt_document *document) {
    gait_job *job = page->job;
    gt_tree_node *list = gt_tree_array(tree);
    for (int i = 0; i < document->count; i++) {
        const gt_job_clip *clip = &document->clips[i];
        int input = 0;
        while (input + 1 < job->input_count && job->inputs[input].path != clip->file)
            input++;
        gt_tree_node *entry = gt_tree_push(tree, list, gt_tree_object(tree));
        gt_tree_set(tree, entry, "file", gt_json_of_text(tree, name_of_page_file(page, input)));
        gt_tree_set(tree, entry, "clip", gt_json_of_text(tree, gt_job_clip_pattern(job, clip)));
    }
    return list;
}

static gt_tree_node *manifest_json(const page_contents *page, gt_tree *tree,
                                   const gt_document *document) {
    gait_job *job = page->job;
    gt_tree_node *manifest = gt_tree_object(tree);
    gt_tree_node *names = gt_tree_set(tree, manifest, "files", gt_tree_array(tree));
    for (int i = 0; i < page->count; i++)
        gt_tree_push(tree, names, gt_json_of_text(tree, name_of_page_file(page, i)));
    gt_tree_set_whole(tree, manifest, "inputCount", job->input_count);
    gt_tree_set(tree, manifest, "options", job_options_json(page, tree));
    gt_tree_set(tree, manifest, "settings", gt_config_json(job, tree, &job->options));
    if (gt_setting_find(&job->options, "clip"))
        gt_tree_set(tree, manifest, "chosen", chosen_clips_json(page, tree, document));
    return manifest;
}

/* In base64, so that nothing in a name or a file can end the element. */
static void put_part(gait_job *job, const char *id, const void *content, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const unsigned char *bytes = content;
    char *text = gt_job_allocate(job, size / 3 * 4 + 5, 1);
    if (!text) return;
    char *end = text;
    for (size_t at = 0; at < size; at += 3) {
        size_t left = size - at;
        unsigned group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < left ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            *end++ = (char)(i <= left ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
    gt_job_print(job, "<script type=\"application/octet-stream\" id=\"%s\">", id);
    gt_job_puts(job, text);
    gt_job_puts(job, "</script>\n");
}

bool gt_run_view(gait_job *job, gt_document *document) {
    page_contents page = {.job = job};
    if (!gt_document_describe(job, document) || !gather_files(&page)) return false;
    keep_folders_that_config_names(&page);
    if (!add_graph_file(&page, document)) return false;
    for (int i = 0; i < page.count; i++)
        if (page.files[i].size > LARGEST_PAGE_FILE)
            return GT_JOB_FAIL(job, "%s: more than %zu MiB is too much for a page",
                               page.files[i].path, LARGEST_PAGE_FILE >> 20);
    gt_tree tree = gt_tree_make(&job->arena);
    gt_tree_node *manifest = manifest_json(&page, &tree, document);
    gt_bytes text;
    gait_error error;
    if (!gt_job_check(job, document->path,
                      gt_tree_print(&tree, manifest, GT_JSON_COMPACT, &text, &error), &error))
        return false;

    for (const char *const *piece = job->host.page; piece && *piece; piece++)
        gt_job_puts(job, *piece);
    put_part(job, "manifest", text.data, text.size);
    if (job->config.text) put_part(job, "config", job->config.text, strlen(job->config.text));
    for (int i = 0; i < page.count; i++)
        put_part(job, gt_job_format(job, "file-%d", i), page.files[i].bytes, page.files[i].size);
    gt_job_puts(job, "</body>\n</html>\n");
    job->figures.outcome =
        job->input_count > 0 ? gt_counted(job, document->count, "clip") : "an empty page";
    return true;
}
