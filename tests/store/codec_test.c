// The lossless codecs for chunks: round trips, and damaged input.
#include "base/maths/maths.h"
#include "store/codec/codec.h"
#include "support/check.h"

#include <loam/world.h>

enum {
    SIDE = 65,
    COUNT = SIDE * SIDE,
    STYLES = 8
};

static float sample(uint64_t *seed, int style, int32_t index)
{
    const int32_t row = index / SIDE;
    const double smooth = 100 * sin(index % SIDE * 0.03) * cos(row * 0.02);
    switch (style) {
    case 0:
        return (float)(round(smooth * 128) / 128);
    case 1:
        return (float)smooth;
    case 2:
        return bits_float((uint32_t)random_between(seed, 0, 0x1p32));
    case 3:
        return index % 7 ? 0.0f : -0.0f;
    case 4:
        return index < 900 ? -3.0e38f : 12.5f;
    case 5:
        return index % 2 ? 1e-42f : 8;
    case 6:
        return (float)(index % 2 ? 0x1p29 : -0x1p29);
    default:
        return 0;
    }
}

static size_t pack_style(int style, float *values, uint8_t *bytes)
{
    uint64_t seed = 1;
    for (int32_t i = 0; i < COUNT; i++) {
        values[i] = sample(&seed, style, i);
    }
    byte_writer writer = {bytes};
    BEST_KERNEL(lm_pack_floats)(values, SIDE, &writer);
    return (size_t)(writer.next - bytes);
}

TEST(every_float_comes_back_bit_for_bit)
{
    for (int style = 0; style < STYLES; style++) {
        float values[COUNT];
        float back[COUNT];
        uint8_t bytes[sizeof values + PLANE_OVERHEAD];
        const size_t size = pack_style(style, values, bytes);
        byte_reader reader = {bytes, bytes + size};
        require(BEST_KERNEL(lm_unpack_floats)(&reader, SIDE, back, NULL) && reader.next == reader.end);
        assert_memory_equal(values, back, sizeof values);
        require(lm_unpack_floats_baseline(&(byte_reader){bytes, bytes + size}, SIDE, back, NULL));
        assert_memory_equal(values, back, sizeof values);
        assert_in_range(size, 1, style == 0 ? COUNT / 2 : sizeof bytes);
    }
}

TEST(cut_or_changed_bytes_are_refused_or_decode_without_harm)
{
    uint64_t seed = 2;
    float values[COUNT];
    uint8_t bytes[sizeof values + PLANE_OVERHEAD];
    const size_t size = pack_style(0, values, bytes);
    for (size_t length = 1; length < size; length++) {
        uint8_t *copy = malloc(length);
        require(copy);
        memcpy(copy, bytes, length);
        loam_error error = {0};
        require(!BEST_KERNEL(lm_unpack_floats)(&(byte_reader){copy, copy + length}, SIDE, values, &error));
        assert_error(&error, LOAM_ERROR_DAMAGED, "does not decode");
        free(copy);

        const uint8_t flip = (uint8_t)random_int(&seed, 1, 255);
        bytes[length - 1] ^= flip;
        byte_reader reader = {bytes, bytes + size};
        BEST_KERNEL(lm_unpack_floats)(&reader, SIDE, values, NULL);
        require(reader.next <= reader.end);
        bytes[length - 1] ^= flip;
    }
}

TEST(bytes_that_shrink_by_less_than_a_word_are_compressed_whatever_the_size_of_a_word)
{
    const char text[] = "{\"from\":\"a091b146e2a33248\",\"to\":\"835337e074e3377f\",\"story\":\"2497b9696d0bacd8\","
                        "\"lineages\":[1085296490],\"earlier\":[]}";
    uint8_t bytes[sizeof text];
    byte_writer writer = {bytes};
    loam_world *world = loam_world_create(NULL, NULL);
    require(lm_compress(&loam_world_get_desc(world)->allocator, text, sizeof text, &writer, NULL));
    assert_in_range(writer.next - bytes, sizeof text - 8, sizeof text - 1);
    loam_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_float_comes_back_bit_for_bit),
        cmocka_unit_test(cut_or_changed_bytes_are_refused_or_decode_without_harm),
        cmocka_unit_test(bytes_that_shrink_by_less_than_a_word_are_compressed_whatever_the_size_of_a_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
