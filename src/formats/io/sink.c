#include "formats/io/sink.h"

#include "base/error.h"
#include "base/maths/maths.h"

#include <assert.h>
#include <errno.h>
#include <string.h>

enum {
    MOST_DRAFTS = 1000
};

static draft_path name_draft(const char *path, int32_t number)
{
    draft_path draft;
    snprintf(draft.text, sizeof draft.text, "%s.part%d", path, number);
    return draft;
}

draft_path lm_sink_draft_path(const file_sink *sink)
{
    return name_draft(sink->path, sink->draft);
}

static bool refused(const file_sink *sink, loam_error *error)
{
    const int cause = errno;
    return FAIL(error, cause == ENOENT ? LOAM_ERROR_MISSING : LOAM_ERROR_FILE, "cannot write %s: %s", sink->path,
                cause == ENOENT ? "its folder does not exist" : strerror(cause));
}

bool lm_sink_open(file_sink *sink, const char *path, loam_error *error)
{
    *sink = (file_sink){.path = path};
    // Refuse a path that exists but is not a regular file, since the rename would replace a pipe or a device.
    uint64_t size = 0;
    loam_error found;
    if (!loam_system_files().measure(NULL, path, &size, &found) && found.code != LOAM_ERROR_MISSING) {
        return pass_error(error, &found);
    }
    for (int32_t number = 1; number <= MOST_DRAFTS; number++) {
        sink->file = fopen(name_draft(path, number).text, "wbx");
        if (sink->file) {
            sink->draft = number;
            return true;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    return refused(sink, error);
}

bool lm_sink_write_at(file_sink *sink, uint64_t offset, const void *bytes, size_t size, loam_error *error)
{
    assert(sink->file);
    if ((offset != sink->position && fseeko(sink->file, (off_t)offset, SEEK_SET) != 0) ||
        fwrite(bytes, 1, size, sink->file) != size) {
        return refused(sink, error);
    }
    sink->position = offset + size;
    sink->size = MAX(sink->size, sink->position);
    return true;
}

bool lm_sink_append(file_sink *sink, const void *bytes, size_t size, loam_error *error)
{
    return lm_sink_write_at(sink, sink->size, bytes, size, error);
}

bool lm_sink_finish(file_sink *sink, loam_error *error)
{
    assert(sink->file);
    const bool closed = fclose(sink->file) == 0;
    sink->file = NULL;
    return closed ? loam_system_files().sync(NULL, lm_sink_draft_path(sink).text, error) : refused(sink, error);
}

bool lm_sink_publish(file_sink *sink, loam_error *error)
{
    assert(!sink->file && sink->draft != 0);
    if (!loam_system_files().rename(NULL, lm_sink_draft_path(sink).text, sink->path, error)) {
        return false;
    }
    sink->draft = 0;
    return true;
}

void lm_sink_discard(file_sink *sink)
{
    if (sink->file) {
        fclose(sink->file);
    }
    if (sink->draft != 0) {
        loam_system_files().remove(NULL, lm_sink_draft_path(sink).text, NULL);
    }
    *sink = (file_sink){0};
}
