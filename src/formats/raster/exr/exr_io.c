#include "formats/raster/exr/exr_io.h"

#include "base/error.h"
#include "base/maths/maths.h"

// OpenEXR may call this with the file's lock held, so it cannot look up the session to keep the message. The result
// code says enough.
static void ignore_message(exr_const_context_t file, exr_result_t code, const char *message)
{
    (void)file;
    (void)code;
    (void)message;
}

// The header is read in blocks that may reach past the end.
static int64_t read_bytes(exr_const_context_t file, void *context, void *bytes, uint64_t size, uint64_t offset,
                          exr_stream_error_func_ptr_t report)
{
    (void)file;
    (void)report;
    exr_session *session = context;
    if (offset >= session->source->size) {
        return 0;
    }
    const size_t count = (size_t)MIN(size, session->source->size - offset);
    return lm_source_read(session->source, offset, bytes, count, &session->failure) ? (int64_t)count : -1;
}

static int64_t measure(exr_const_context_t file, void *context)
{
    (void)file;
    const exr_session *session = context;
    return (int64_t)session->source->size;
}

static int64_t write_bytes(exr_const_context_t file, void *context, const void *bytes, uint64_t size, uint64_t offset,
                           exr_stream_error_func_ptr_t report)
{
    (void)file;
    (void)report;
    exr_session *session = context;
    return lm_sink_write_at(session->sink, offset, bytes, (size_t)size, &session->failure) ? (int64_t)size : -1;
}

bool lm_exr_start(exr_session *session, loam_error *error)
{
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = ignore_message;
    setup.user_data = session;
    if (session->sink) {
        setup.write_fn = write_bytes;
        return lm_exr_check(session, exr_start_write(&session->file, "sink", EXR_WRITE_FILE_DIRECTLY, &setup), error);
    }
    setup.read_fn = read_bytes;
    setup.size_fn = measure;
    return lm_exr_check(session, exr_start_read(&session->file, "source", &setup), error);
}

bool lm_exr_check(const exr_session *session, exr_result_t result, loam_error *error)
{
    if (session->failure.code != LOAM_OK) {
        return pass_error(error, &session->failure);
    }
    switch (result) {
    case EXR_ERR_SUCCESS:
        return true;
    case EXR_ERR_OUT_OF_MEMORY:
        return FAIL(error, LOAM_ERROR_MEMORY, "out of memory for OpenEXR");
    case EXR_ERR_FEATURE_NOT_IMPLEMENTED:
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "this OpenEXR lacks its compression; save it with ZIP or PIZ");
    default:
        return session->sink ? FAIL(error, LOAM_ERROR_FILE, "OpenEXR failed: %s", exr_get_default_error_message(result))
                             : FAIL(error, LOAM_ERROR_DAMAGED, "the EXR is cut short or damaged: %s",
                                    exr_get_default_error_message(result));
    }
}
