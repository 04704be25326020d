#include "files/output.h"

#include "base/report.h"
#include "base/signals.h"
#include "files/paths.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const output *file, int fault) {
    return FAIL("%s: cannot write: %s", file->path, strerror(fault));
}

/* The draft sits beside the file that any link leads to, so that a rename replaces that file. */
static void name_draft(output *file) {
    char resolved[PATH_MAX];
    file->target = format("%s", realpath(file->path, resolved) ? resolved : file->path);
    int folder_length = (int)(path_name(file->target) - file->target);
    file->draft = format("%.*s.gait-%ld.tmp", folder_length, file->target, (long)getpid());
}

bool output_open(output *file, const char *path) {
    *file = (output){.stream = stdout, .path = path};
    if (!path || strcmp(path, "-") == 0) return true;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        file->stream = fopen(path, "wb");
        return file->stream || cannot_write(file, errno);
    }
    /* A rename would replace a read-only file. The bits are checked too, as root may write any. */
    if (exists && (!(old.st_mode & 0222) || access(path, W_OK) != 0))
        return FAIL("%s: cannot write it: it is read-only", path);
    name_draft(file);
    interrupts_hold();
    file->stream = fopen(file->draft, "wbx");
    if (!file->stream) {
        int fault = errno;
        interrupts_release();
        return cannot_write(file, fault);
    }
    if (exists) fchmod(fileno(file->stream), old.st_mode & 0777);
    return true;
}

bool output_is_sound(const output *file) {
    return !ferror(file->stream) && !interrupted();
}

bool output_close(output *file) {
    if (file->stream == stdout) return true; /* checked when the command ends */
    int fault = 0;
    if (fflush(file->stream) != 0 || ferror(file->stream)) fault = errno ? errno : EIO;
    if (fclose(file->stream) != 0 && !fault) fault = errno;
    if (file->draft) {
        if (!fault && !interrupted() && rename(file->draft, file->target) != 0) fault = errno;
        if (fault || interrupted()) unlink(file->draft);
        interrupts_release();
    }
    return !fault || cannot_write(file, fault);
}

bool output_abandon(output *file) {
    if (file->stream != stdout) fclose(file->stream);
    if (file->draft) {
        unlink(file->draft);
        interrupts_release();
    }
    return false;
}

bool write_file(const char *path, const void *bytes, size_t size) {
    output file;
    if (!output_open(&file, path)) return false;
    fwrite(bytes, 1, size, file.stream);
    return output_close(&file);
}
