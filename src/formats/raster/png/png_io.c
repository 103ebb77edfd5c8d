#include "formats/raster/png/png_io.h"

#include "base/error.h"
#include "base/memory.h"

static void on_error(png_structp png, png_const_charp message)
{
    png_session *session = png_get_error_ptr(png);
    if (session->failure.code == LOAM_OK) {
        lm_error_set(&session->failure, LOAM_ERROR_DAMAGED, "the PNG is damaged: %s", message);
    }
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    png_session *session = png_get_mem_ptr(png);
    return lm_allocate(session->allocator, size, 1, &session->failure);
}

static void release(png_structp png, png_voidp block)
{
    const png_session *session = png_get_mem_ptr(png);
    lm_release(session->allocator, block);
}

bool lm_png_start(png_session *session, const loam_allocator *allocator, bool writing, loam_error *error)
{
    *session = (png_session){.allocator = allocator};
    session->png = (writing ? png_create_write_struct_2 : png_create_read_struct_2)(
        PNG_LIBPNG_VER_STRING, session, on_error, on_warning, session, allocate, release);
    session->info = session->png ? png_create_info_struct(session->png) : NULL;
    if (!session->info) {
        return FAIL(error, LOAM_ERROR_MEMORY, "out of memory for libpng");
    }
    // Loam has limits of its own, with better messages.
    png_set_user_limits(session->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    return true;
}
