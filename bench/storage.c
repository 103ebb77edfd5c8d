// 1025 x 1025 samples of eroded mountains, packed and unpacked in memory, beside 16-bit PNG at libpng's default level.
// Loam's side is a delta of every chunk, so it also has water, flow and sediment to handle, its checksums to verify
// and its ray trees to build.
#include "bench.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 1025,
    SAMPLES = SIDE * SIDE
};

typedef struct picture {
    uint16_t *samples;
    uint8_t *bytes;
    size_t size, position;
} picture;

static void put_png_bytes(png_structp png, png_bytep bytes, size_t size)
{
    picture *image = png_get_io_ptr(png);
    memcpy(image->bytes + image->size, bytes, size);
    image->size += size;
}

static void take_png_bytes(png_structp png, png_bytep bytes, size_t size)
{
    picture *image = png_get_io_ptr(png);
    memcpy(bytes, image->bytes + image->position, size);
    image->position += size;
}

static void write_png(void *context)
{
    picture *image = context;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    image->size = 0;
    png_set_write_fn(png, image, put_png_bytes, NULL);
    png_set_IHDR(png, info, SIDE, SIDE, 16, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, 0, 0);
    png_write_info(png, info);
    png_set_swap(png);
    for (int row = 0; row < SIDE; row++) {
        png_write_row(png, (png_bytep)(image->samples + row * SIDE));
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
}

static void read_png(void *context)
{
    picture *image = context;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    image->position = 0;
    png_set_read_fn(png, image, take_png_bytes);
    png_read_info(png, info);
    png_set_swap(png);
    for (int row = 0; row < SIDE; row++) {
        png_read_row(png, (png_bytep)(image->samples + row * SIDE), NULL);
    }
    png_destroy_read_struct(&png, &info, NULL);
}

typedef struct exchange {
    loam_world *sender, *receiver;
    loam_terrain terrain;
    loam_delta delta;
} exchange;

static void pack(void *context)
{
    exchange *work = context;
    loam_delta_free(work->sender, work->delta);
    work->delta = loam_delta_create(work->sender, NULL, NULL);
}

static void unpack(void *context)
{
    const exchange *work = context;
    bench_require(loam_delta_apply(work->receiver, work->delta.bytes, work->delta.size, NULL), "the delta was refused");
}

static loam_world *mountains(loam_terrain *terrain)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_MOUNTAINS;
    desc.size = (loam_vec2){SIDE - 1, SIDE - 1};
    loam_world *world = bench_world(1);
    *terrain = loam_generate(world, &desc, NULL);
    return world;
}

void bench_storage(bench_report *report)
{
    exchange work = {0};
    work.sender = mountains(&work.terrain);
    work.receiver = mountains(&work.terrain);
    const loam_window all = {0, 0, SIDE, SIDE};
    float *heights = bench_allocate(2 * SAMPLES, sizeof *heights);
    // A metre up, so that every chunk is in the delta.
    bench_require(loam_apply_raise(work.sender, work.terrain, loam_whole(), NULL, NULL) &&
                      loam_read_heights(work.sender, work.terrain, all, heights, NULL),
                  "cannot make the land");
    picture image = {bench_allocate(SAMPLES, sizeof(uint16_t)), bench_allocate(SAMPLES, 3), 0, 0};
    for (int i = 0; i < SAMPLES; i++) {
        image.samples[i] = (uint16_t)lroundf(heights[i] * 64);
    }

    const contender contenders[] = {
        {"Loam", pack, &work}, {"libpng", write_png, &image}, {"Loam", unpack, &work}, {"libpng", read_png, &image}};
    double seconds[4];
    bench_race(contenders, 4, 9, seconds);
    bench_require(loam_read_heights(work.receiver, work.terrain, all, heights + SAMPLES, NULL), "cannot read the land");
    for (int i = 0; i < SAMPLES; i++) {
        bench_require(heights[SAMPLES + i] == heights[i] && heights[i] * 64 == (float)image.samples[i],
                      "the heights came back changed");
    }
    bench_add(report, (bench_row){"Packing 1025 x 1025", "ms", seconds[0] * 1e3, seconds[1] * 1e3, "libpng", 0});
    bench_add(report, (bench_row){"Unpacking 1025 x 1025", "ms", seconds[2] * 1e3, seconds[3] * 1e3, "libpng", 4});
    bench_add(report,
              (bench_row){"Packed size", "kB", (double)work.delta.size / 1e3, (double)image.size / 1e3, "libpng", 0});

    loam_delta_free(work.sender, work.delta);
    loam_world_destroy(work.sender);
    loam_world_destroy(work.receiver);
    free(image.samples);
    free(image.bytes);
    free(heights);
}
