// 1025 x 1025 samples of eroded mountains, packed and unpacked in memory, beside 16-bit PNG at libpng's default level.
// Loam is timed on a delta that holds every chunk, so it also has checksums to verify and ray trees to build. It is
// measured with the heights alone, as the PNG has them, and with the land's water, flow and sediment too.
#include "bench.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 1025,
    SAMPLES = SIDE * SIDE,
    STEPS_A_METRE = 64 ///< What the generator rounds to, so that the PNG loses nothing either.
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
    loam_delta_desc update;
    loam_delta *delta;
} exchange;

static void pack(void *context)
{
    exchange *work = context;
    loam_delta_destroy(work->delta);
    work->delta = loam_delta_create(work->sender, &work->update, NULL);
}

static void unpack(void *context)
{
    const exchange *work = context;
    bench_require(loam_delta_apply(work->receiver, work->delta->bytes, work->delta->size, NULL),
                  "the delta was refused");
}

// Makes a world of generated mountains or, if `heights` is given, a heightfield with only those heights.
static loam_world *mountains(const float *heights, loam_terrain *terrain)
{
    loam_world *world = bench_world(1);
    loam_generate_desc land = loam_generate_defaults();
    land.shape = LOAM_SHAPE_MOUNTAINS;
    land.size = (loam_vec2){SIDE - 1, SIDE - 1};
    loam_heightfield_desc bare = loam_heightfield_defaults();
    bare.samples = (loam_extent){SIDE, SIDE};
    bare.heights = heights;
    *terrain = heights ? loam_heightfield_create(world, &bare, NULL) : loam_generate(world, &land, NULL);
    return world;
}

// The sender's land is raised by a metre, so that every chunk is in the delta.
static exchange open_exchange(const float *heights)
{
    exchange work = {0};
    work.sender = mountains(heights, &work.terrain);
    work.receiver = mountains(heights, &work.terrain);
    work.update = loam_delta_defaults();
    work.update.since = loam_world_get_stats(work.sender).revision;
    bench_require(loam_apply_raise(work.sender, work.terrain, loam_whole(), NULL, NULL), "cannot make the land");
    return work;
}

static void close_exchange(const exchange *work, const picture *image, float *heights)
{
    bench_require(loam_read_heights(work->receiver, work->terrain, (loam_window){0, 0, SIDE, SIDE}, heights, NULL),
                  "cannot read the land");
    for (int i = 0; i < SAMPLES; i++) {
        bench_require((heights[i] - 1) * STEPS_A_METRE == (float)image->samples[i], "the heights came back changed");
    }
    loam_delta_destroy(work->delta);
    loam_world_destroy(work->sender);
    loam_world_destroy(work->receiver);
}

void bench_storage(bench_report *report)
{
    exchange whole = open_exchange(NULL);
    float *heights = bench_allocate(SAMPLES, sizeof *heights);
    bench_require(loam_read_heights(whole.receiver, whole.terrain, (loam_window){0, 0, SIDE, SIDE}, heights, NULL),
                  "cannot read the land");
    exchange bare = open_exchange(heights);
    picture image = {bench_allocate(SAMPLES, sizeof(uint16_t)), bench_allocate(SAMPLES, 3), 0, 0};
    for (int i = 0; i < SAMPLES; i++) {
        image.samples[i] = (uint16_t)lroundf(heights[i] * STEPS_A_METRE);
    }

    double packing[3];
    double unpacking[3];
    bench_race((contender[]){{"Loam", pack, &bare}, {"Loam", pack, &whole}, {"libpng", write_png, &image}}, 3, 5,
               packing);
    bench_race((contender[]){{"Loam", unpack, &bare}, {"Loam", unpack, &whole}, {"libpng", read_png, &image}}, 3, 25,
               unpacking);
    bench_add(report,
              (bench_row){"Packing 1025 x 1025 heights", "ms", packing[0] * 1e3, packing[2] * 1e3, "libpng", 30});
    bench_add(report, (bench_row){"Unpacking them", "ms", unpacking[0] * 1e3, unpacking[2] * 1e3, "libpng", 5});
    bench_add(report, (bench_row){"Unpacking them with all channels", "ms", unpacking[1] * 1e3, unpacking[2] * 1e3,
                                  "libpng", 0});
    bench_add(report, (bench_row){"Packed heights", "kB", (double)bare.delta->size / 1e3, (double)image.size / 1e3,
                                  "libpng", 1 / 0.75});

    close_exchange(&whole, &image, heights);
    close_exchange(&bare, &image, heights);
    free(image.samples);
    free(image.bytes);
    free(heights);
}
