// Decoding the bytes of a file, and escaping text for messages.
#include "support/check.h"

#include "base/maths/maths.h"
#include "base/memory.h"

#include <loam/text.h>

typedef struct encoded_text {
    const char *bytes;
    size_t size;
    const char *decoded;
} encoded_text;

#define BYTES(literal) literal, sizeof(literal) - 1

TEST(a_file_decodes_to_the_same_text_in_pieces_of_any_size)
{
    static const encoded_text files[] = {
        {BYTES(""), ""},
        {BYTES("xé−🌲\n"), "xé−🌲\n"},
        {BYTES("\xef\xbb\xbfx\xef\xbb\xbf"), "x\xef\xbb\xbf"},
        {BYTES("\xff\xfex\0\xe9\0\x12\x22\x3c\xd8\x32\xdf"), "xé−🌲"},
        {BYTES("\xfe\xff\0x\0\xe9\x22\x12\xd8\x3c\xdf\x32"), "xé−🌲"},
        // Latin-1, a lone surrogate, and characters that the end of the file cuts short all stay malformed.
        {BYTES("\xff\xe9x"), "\xff\xe9x"},
        {BYTES("\xff\xfe\x3c\xd8x\0"), "\xffx"},
        {BYTES("\xff\xfex\0y"), "x\xff"},
        {BYTES("x\xe2\x88"), "x\xff"},
    };
    for (const encoded_text *file = files; file < files + COUNT_OF(files); file++) {
        for (size_t step = 1; step <= file->size + 1; step++) {
            loam_text_decoder decoder = {0};
            char text[64] = "";
            for (size_t at = 0; at <= file->size; at += step) {
                require(loam_text_decode(&decoder, file->bytes + at, MIN(step, file->size - at), at + step > file->size,
                                         text + strlen(text), NULL));
            }
            assert_string_equal(text, file->decoded);
        }
    }
}

TEST(a_zero_character_is_refused_and_what_came_before_it_is_kept)
{
    char text[LOAM_TEXT_ROOM(4)];
    loam_error error;
    assert_false(loam_text_decode(&(loam_text_decoder){0}, "x\0y\0", 4, true, text, &error));
    assert_int_equal(error.code, LOAM_ERROR_DAMAGED);
    assert_string_equal(text, "x");
}

TEST(the_signs_and_spaces_of_spreadsheets_become_ascii)
{
    char text[] = "−1\xc2\xa0+2\té\xff\x01\r\n";
    loam_text_to_ascii(text);
    assert_string_equal(text, "-1 +2\t???\r\n");
}

TEST(escaping_shows_control_characters_and_never_cuts_a_character)
{
    char escaped[32];
    loam_text_escape("é\n\x1b\xc2\x9b\xff", escaped, sizeof escaped);
    assert_string_equal(escaped, "é\\n\\x1b\\xc2\\x9b\\xff");
    loam_text_escape("xé", escaped, 3);
    assert_string_equal(escaped, "x");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_decodes_to_the_same_text_in_pieces_of_any_size),
        cmocka_unit_test(a_zero_character_is_refused_and_what_came_before_it_is_kept),
        cmocka_unit_test(the_signs_and_spaces_of_spreadsheets_become_ascii),
        cmocka_unit_test(escaping_shows_control_characters_and_never_cuts_a_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
