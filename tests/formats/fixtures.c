#include "formats/fixtures.h"

#include <png.h>
#include <stdio.h>
#include <unistd.h>

blob read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0);
    blob content = {.size = (size_t)ftell(file)};
    content.bytes = calloc(content.size + 1, 1);
    rewind(file);
    require(content.bytes && fread(content.bytes, 1, content.size, file) == content.size);
    fclose(file);
    return content;
}

test_path write_file(const char *name, const void *bytes, size_t size)
{
    const test_path path = scratch_path(name);
    FILE *file = fopen(path.text, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

test_path write_text(const char *name, const char *text)
{
    return write_file(name, text, strlen(text));
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

double hills(int32_t x, int32_t z)
{
    return 0.5 + 0.3 * sin(x * 0.11 + 0.4) * cos(z * 0.07 + 1) + 0.19 * sin(x * 0.023 - z * 0.041);
}

double stored(int32_t x, int32_t z, double full_scale)
{
    return round(hills(x, z) * full_scale);
}

static test_path write_png(const char *name, loam_extent size, png_form form, const uint8_t *pixels, size_t row_size)
{
    const test_path path = scratch_path(name);
    FILE *file = fopen(path.text, "wb");
    require(file);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, (png_uint_32)size.x, (png_uint_32)size.z, form.bits, form.colours, form.interlaced, 0, 0);
    png_set_gAMA(png, info, 0.35);
    if (form.colours == PNG_COLOR_TYPE_PALETTE) {
        png_color palette[256];
        const int last = (1 << form.bits) - 1;
        for (int i = 0; i <= last; i++) {
            memset(&palette[i], 255 - i * 255 / last, sizeof palette[i]);
        }
        png_set_PLTE(png, info, palette, last + 1);
    }
    png_write_info(png, info);
    png_set_packing(png);
    for (int pass = png_set_interlace_handling(png); pass > 0; pass--) {
        for (size_t z = 0; z < (size_t)size.z; z++) {
            png_write_row(png, pixels + z * row_size);
        }
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    return path;
}

test_path make_png(const char *name, loam_extent size, png_form form)
{
    const bool indexed = form.colours == PNG_COLOR_TYPE_PALETTE;
    const int colours = form.colours & PNG_COLOR_MASK_COLOR && !indexed ? 3 : 1;
    const int channels = colours + (form.colours & PNG_COLOR_MASK_ALPHA ? 1 : 0);
    const size_t row_size = (size_t)size.x * (size_t)channels * (form.bits == 16 ? 2 : 1);
    const int full_scale = (1 << form.bits) - 1;
    uint8_t *pixels = malloc(row_size * (size_t)size.z);
    require(pixels);
    uint8_t *next = pixels;
    for (int32_t i = 0; i < size.x * size.z * channels; i++) {
        const int32_t pixel = i / channels;
        const int value = i % channels < colours ? (int)stored(pixel % size.x, pixel / size.x, full_scale) : pixel * 37;
        if (form.bits == 16) {
            *next++ = (uint8_t)(value >> 8);
        }
        *next++ = (uint8_t)(indexed ? full_scale - value : value);
    }
    const test_path path = write_png(name, size, form, pixels, row_size);
    free(pixels);
    return path;
}

test_path make_rgb_png(const char *name, loam_extent size, const uint8_t *pixels)
{
    return write_png(name, size, (png_form){PNG_COLOR_TYPE_RGB, 8, false}, pixels, 3 * (size_t)size.x);
}

static void put_tiff_sample(const tiff_form *form, double value, uint8_t *place)
{
    const float single = (float)value;
    const int64_t whole = form->format == SAMPLEFORMAT_IEEEFP ? 0 : (int64_t)value;
    const void *bytes = form->bits == 32 ? (const void *)&single : &value;
    memcpy(place, form->format == SAMPLEFORMAT_IEEEFP ? bytes : &whole, form->bits / 8);
}

static void write_tiff_blocks(TIFF *tiff, loam_extent size, const tiff_form *form)
{
    const int32_t width = form->tile ? (int32_t)form->tile : size.x;
    const int32_t depth = (int32_t)(form->tile ? form->tile : form->strip);
    const int32_t interleaved = form->planes ? 1 : form->bands;
    uint8_t *block = calloc((size_t)width * (size_t)depth * (size_t)interleaved, form->bits / 8);
    require(block);
    uint32_t index = 0;
    for (int32_t plane = 0; plane < form->bands / interleaved; plane++) {
        for (int32_t top = 0; top < size.z; top += depth) {
            for (int32_t left = 0; left < size.x; left += width) {
                const int32_t count = width * (form->tile || top + depth < size.z ? depth : size.z - top) * interleaved;
                for (int32_t i = 0; i < count; i++) {
                    const int32_t x = left + i / interleaved % width;
                    const int32_t z = top + i / interleaved / width;
                    const double value = x + z == 0 && form->first_value != 0 ? form->first_value : stored(x, z, 100);
                    const bool other_band = form->bands == 2 && plane + i % interleaved == 1;
                    put_tiff_sample(form, other_band ? 7 : value, block + i * (form->bits / 8));
                }
                const tmsize_t bytes = (tmsize_t)count * form->bits / 8;
                require((form->tile ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, index++, block, bytes) > 0);
            }
        }
    }
    free(block);
}

static void write_tiff_place(TIFF *tiff, const tiff_form *form)
{
    static const TIFFFieldInfo fields[] = {
        {33550, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "scale"},
        {33922, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "tie"},
        {34735, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, "keys"},
        {42112, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "items"},
        {42113, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "nodata"},
    };
    TIFFMergeFieldInfo(tiff, fields, sizeof fields / sizeof fields[0]);
    if (form->scale[0] != 0) {
        uint16_t keys[4 * 7] = {1, 1, 0, 0};
        for (int i = 0; i < 6 && form->keys[i][0]; i++) {
            memcpy(&keys[4 * ++keys[3]], (uint16_t[]){form->keys[i][0], 0, 1, form->keys[i][1]}, 4 * sizeof keys[0]);
        }
        TIFFSetField(tiff, 33550, 3, (double[]){form->scale[0], form->scale[1], 0});
        TIFFSetField(tiff, 33922, 6, (double[]){0, 0, 0, form->tie[0], form->tie[1], 0});
        TIFFSetField(tiff, 34735, 4 * (keys[3] + 1), keys);
    }
    if (form->metadata) {
        TIFFSetField(tiff, 42112, form->metadata);
    }
    if (form->nodata) {
        TIFFSetField(tiff, 42113, form->nodata);
    }
}

static void write_tiff_image(TIFF *tiff, loam_extent size, const tiff_form *form)
{
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, size.x);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, size.z);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, form->bands);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, form->bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, form->format);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, form->bands == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, form->planes ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, form->compression ? form->compression : COMPRESSION_NONE);
    if (form->predictor) {
        TIFFSetField(tiff, TIFFTAG_PREDICTOR, form->predictor);
    }
    if (form->tile) {
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, form->tile);
        TIFFSetField(tiff, TIFFTAG_TILELENGTH, form->tile);
    } else {
        TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, form->strip);
    }
    write_tiff_place(tiff, form);
    write_tiff_blocks(tiff, size, form);
    require(TIFFWriteDirectory(tiff));
}

test_path make_tiff(const char *name, loam_extent size, tiff_form form)
{
    const test_path path = scratch_path(name);
    form.bands = form.bands ? form.bands : 1;
    form.strip = form.strip ? form.strip : 7;
    TIFF *tiff = TIFFOpen(path.text, form.mode ? form.mode : "w");
    require(tiff);
    if (form.overview_first) {
        TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
        write_tiff_image(tiff, (loam_extent){size.x / 2, size.z / 2}, &form);
    }
    write_tiff_image(tiff, size, &form);
    TIFFClose(tiff);
    return path;
}

static void put_attribute(FILE *file, const char *name, const char *type, const void *bytes, int32_t size)
{
    fprintf(file, "%s%c%s%c", name, 0, type, 0);
    fwrite(&size, sizeof size, 1, file);
    fwrite(bytes, 1, (size_t)size, file);
}

static void write_exr_header(FILE *file, loam_extent size, const char *channels, bool half)
{
    fwrite((int32_t[]){20000630, 2}, 4, 2, file);
    char list[18 * 4 + 1] = "";
    int32_t length = 0;
    for (const char *name = channels; *name && length < 18 * 4; name++, length += 18) {
        list[length] = *name;
        memcpy(&list[length + 2], (int32_t[]){half ? 1 : 2, 0, 1, 1}, 16);
    }
    const int32_t window[] = {-3, 5, size.x - 4, size.z + 4};
    put_attribute(file, "channels", "chlist", list, length + 1);
    put_attribute(file, "compression", "compression", "", 1);
    put_attribute(file, "dataWindow", "box2i", window, sizeof window);
    put_attribute(file, "displayWindow", "box2i", window, sizeof window);
    put_attribute(file, "lineOrder", "lineOrder", "", 1);
    put_attribute(file, "pixelAspectRatio", "float", (float[]){1}, 4);
    put_attribute(file, "screenWindowCenter", "v2f", (float[]){0, 0}, 8);
    put_attribute(file, "screenWindowWidth", "float", (float[]){1}, 4);
    fputc(0, file);
}

test_path make_exr(const char *name, loam_extent size, const char *channels, char chosen, bool half, double scale)
{
    const test_path path = scratch_path(name);
    FILE *file = fopen(path.text, "wb");
    require(file);
    write_exr_header(file, size, channels, half);
    const int32_t line_size = size.x * (int32_t)strlen(channels) * (half ? 2 : 4);
    const int64_t first_line = ftell(file) + 8L * size.z;
    for (int64_t z = 0; z < size.z; z++) {
        fwrite((int64_t[]){first_line + z * (8 + line_size)}, 8, 1, file);
    }
    for (int32_t z = 0; z < size.z; z++) {
        fwrite((int32_t[]){z + 5, line_size}, 4, 2, file);
        for (int32_t i = 0; i < size.x * (int32_t)strlen(channels); i++) {
            const float value =
                channels[i / size.x] == chosen ? (float)(stored(i % size.x, z, 1024) / 1024 * scale) : 1;
            int exponent = 0;
            const int mantissa = (int)(frexpf(value, &exponent) * 2048) - 1024;
            const uint16_t half_bits = (uint16_t)((exponent + 14) << 10 | mantissa);
            fwrite(half ? (const void *)&half_bits : &value, half ? 2 : 4, 1, file);
        }
    }
    fclose(file);
    return path;
}

test_path make_raw(const char *name, loam_extent size, bool big_endian)
{
    const size_t count = (size_t)size.x * (size_t)size.z;
    uint8_t *bytes = malloc(2 * count);
    require(bytes);
    for (int32_t i = 0; i < size.x * size.z; i++) {
        const int value = (int)stored(i % size.x, i / size.x, 30000);
        bytes[2 * i + big_endian] = (uint8_t)value;
        bytes[2 * i + !big_endian] = (uint8_t)(value >> 8);
    }
    const test_path path = write_file(name, bytes, 2 * count);
    free(bytes);
    return path;
}
