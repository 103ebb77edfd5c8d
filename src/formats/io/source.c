#include "formats/io/source.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"
#include "base/text/text.h"

#include <assert.h>

enum {
    BUFFER_SIZE = 1 << 17
};

bool lm_source_open(byte_source *source, const loam_allocator *allocator, file_input input, loam_error *error)
{
    *source = (byte_source){.allocator = allocator, .in_memory = input.in_memory};
    source->name = lm_copy_text(allocator, input.name, error);
    if (!source->name) {
        return false;
    }
    if (input.in_memory) {
        source->size = source->window_size = input.size;
        source->window = input.bytes;
    } else {
        source->window = source->buffer = lm_allocate(allocator, BUFFER_SIZE, 1, error);
        if (!source->buffer || !loam_system_files().measure(NULL, input.name, &source->size, error)) {
            return false;
        }
    }
    return source->size > 0 || FAIL(error, LOAM_ERROR_DAMAGED, "%s is empty", input.name);
}

void lm_source_close(byte_source *source)
{
    if (source->allocator) {
        lm_release(source->allocator, source->name);
        lm_release(source->allocator, source->buffer);
    }
    *source = (byte_source){0};
}

bool lm_source_read(byte_source *source, uint64_t offset, void *bytes, size_t size, loam_error *error)
{
    if (offset > source->size || size > source->size - offset) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "the file is cut short: it ends after %llu bytes",
                    (unsigned long long)source->size);
    }
    if (offset < source->window_start || offset + size > source->window_start + source->window_size) {
        assert(!source->in_memory);
        const loam_file_hooks files = loam_system_files();
        if (size > BUFFER_SIZE / 2) {
            return files.read(NULL, source->name, offset, bytes, size, error);
        }
        const size_t count = (size_t)MIN(BUFFER_SIZE, source->size - offset);
        source->window_size = 0;
        if (!files.read(NULL, source->name, offset, source->buffer, count, error)) {
            return false;
        }
        source->window_start = offset;
        source->window_size = count;
    }
    memcpy(bytes, source->window + (offset - source->window_start), size);
    return true;
}

char *lm_source_read_text(byte_source *source, loam_error *error)
{
    const size_t size = (size_t)source->size;
    char *bytes = lm_allocate_zeroed(source->allocator, size + 1, 1, error);
    if (!bytes || !lm_source_read(source, 0, bytes, size, error)) {
        lm_release(source->allocator, bytes);
        return NULL;
    }
    return lm_text_from_bytes(source->allocator, bytes, size, error);
}
