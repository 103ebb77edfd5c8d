#include "formats/raster/tiff/tiff_io.h"

#include "base/error.h"
#include "base/system.h"

#include <stdio.h>
#include <string.h>

enum {
    LARGEST_ALLOCATION = 1 << 30
};

static loam_error *first_failure(tiff_session *session)
{
    return session->failure.code == LOAM_OK ? &session->failure : NULL;
}

static int on_error(TIFF *tiff, void *context, const char *module, const char *format, va_list values)
{
    (void)tiff;
    (void)module;
    tiff_session *session = context;
    char message[256];
    vsnprintf(message, sizeof message, format, values);
    if (session->source) {
        lm_error_set(first_failure(session), LOAM_ERROR_DAMAGED, "the TIFF is damaged: %s", message);
    } else {
        lm_error_set(first_failure(session), LOAM_ERROR_FILE, "libtiff failed: %s", message);
    }
    return 1;
}

// Most warnings are about GeoTIFF's tags, which libtiff does not know, and are ignored. One is made an error: when the
// offsets of some blocks are missing, libtiff only warns, and then reads those blocks as empty.
static int on_warning(TIFF *tiff, void *context, const char *module, const char *format, va_list values)
{
    return module && strcmp(module, "TIFFFetchStripThing") == 0 ? on_error(tiff, context, module, format, values) : 1;
}

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
    tiff_session *session = handle;
    if (!session->source ||
        !lm_source_read(session->source, session->offset, bytes, (size_t)size, first_failure(session))) {
        return 0;
    }
    session->offset += (uint64_t)size;
    return size;
}

static tmsize_t write_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
    tiff_session *session = handle;
    if (!session->sink ||
        !lm_sink_write_at(session->sink, session->offset, bytes, (size_t)size, first_failure(session))) {
        return 0;
    }
    session->offset += (uint64_t)size;
    return size;
}

static toff_t measure(thandle_t handle)
{
    const tiff_session *session = handle;
    return session->source ? session->source->size : session->sink->size;
}

static toff_t seek(thandle_t handle, toff_t offset, int from)
{
    tiff_session *session = handle;
    session->offset = offset + (from == SEEK_CUR ? session->offset : from == SEEK_END ? measure(handle) : 0);
    return session->offset;
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

static int map_source(thandle_t handle, void **bytes, toff_t *size)
{
    tiff_session *session = handle;
    const byte_source *source = session->source;
    if (source && !source->in_memory && source->size <= SIZE_MAX) {
        session->mapped = lm_file_map(source->name, (size_t)source->size);
    }
    *bytes = source && source->in_memory ? (void *)source->window : session->mapped;
    *size = source ? source->size : 0;
    return *bytes != NULL;
}

static void unmap_source(thandle_t handle, void *bytes, toff_t size)
{
    (void)bytes;
    tiff_session *session = handle;
    if (session->mapped) {
        lm_file_unmap(session->mapped, (size_t)size);
        session->mapped = NULL;
    }
}

bool lm_tiff_start(tiff_session *session, const char *mode, loam_error *error)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) {
        return FAIL(error, LOAM_ERROR_MEMORY, "out of memory for libtiff");
    }
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, LARGEST_ALLOCATION);
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, session);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, session);
    session->tiff = TIFFClientOpenExt("", mode, session, read_bytes, write_bytes, seek, close_nothing, measure,
                                      map_source, unmap_source, options);
    TIFFOpenOptionsFree(options);
    return lm_tiff_check(session, session->tiff != NULL, error);
}

void lm_tiff_stop(tiff_session *session)
{
    if (session->tiff) {
        TIFFClose(session->tiff);
        session->tiff = NULL;
    }
}

bool lm_tiff_check(tiff_session *session, bool succeeded, loam_error *error)
{
    if (!succeeded) {
        lm_error_set(first_failure(session), session->source ? LOAM_ERROR_DAMAGED : LOAM_ERROR_FILE,
                     session->source ? "the TIFF is damaged" : "libtiff failed");
    }
    return session->failure.code == LOAM_OK || pass_error(error, &session->failure);
}
