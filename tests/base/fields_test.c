// Field tables: setting, checking and printing a struct through text and JSON.
#include "base/fields/fields.h"
#include "base/text/text.h"
#include "support/check.h"

#include "base/maths/maths.h"

typedef struct lamp {
    double power;
    bool lit;
} lamp;

typedef struct settings {
    uint32_t struct_size;
    int32_t mood;
    loam_vec2 rock_size;
    char name[8];
    lamp lamp;
    int32_t count;
} settings;

static const char *const moods[] = {"calm", "stormy", NULL};
static const loam_field lamp_fields[] = {{NUMBER_FIELD(lamp, power, 0, 1), .initial = {0.5}}, {BOOL_FIELD(lamp, lit)}};
static const loam_fields lamp_table = FIELD_TABLE(lamp, lamp_fields);
static const loam_field fields[] = {
    {CHOICE_FIELD(settings, mood, moods)},
    {NUMBER_FIELD(settings, rock_size, -9, 9), .initial = {NAN, 2}, .optional = true, .unit = "m"},
    {TEXT_FIELD(settings, name)},
    {STRUCT_FIELD(settings, lamp, lamp_table)},
    {INT_FIELD(settings, count, 1, 5), .initial = {3}},
};
static const loam_fields table = OPTIONS_TABLE(settings, fields);

static settings defaults(void)
{
    settings values;
    lm_options_init(&table, &values, sizeof values);
    return values;
}

TEST(text_sets_fields_and_reads_back)
{
    static const char *const cases[][3] = {{"mood", "stormy", "stormy"},     {"rock-size", "3x-.5", "3,-0.5"},
                                           {"rock_size", "1e-1", "0.1,0.1"}, {"rock_size", "auto, 2", "auto,2"},
                                           {"lamp.lit", "on", "true"},       {"name", "é", "é"}};
    settings values = defaults();
    for (int32_t i = 0; i < COUNT_OF(cases); i++) {
        char text[64];
        loam_error error = {0};
        assert_done(loam_fields_set(&table, &values, cases[i][0], cases[i][1], &error), &error);
        loam_fields_get(&table, &values, cases[i][0], text, sizeof text);
        assert_string_equal(text, cases[i][2]);
    }
}

TEST(bad_values_are_refused_by_name_and_change_nothing)
{
    static const char *const cases[][3] = {{"mood", "stromy", "did you mean 'stormy'"},
                                           {"lamp.pwer", "1", "did you mean 'power'"},
                                           {"lamp.power", "nan", "from 0 to 1"},
                                           {"rock_size", "1,10", "from -9 to 9 m, not 10"},
                                           {"rock_size", "1,2,3", "not 3"},
                                           {"count", "2.5", "whole number"},
                                           {"count", "", "count must be"},
                                           {"name", "12345678", "at most 7 bytes"}};
    const settings start = defaults();
    for (int32_t i = 0; i < COUNT_OF(cases); i++) {
        settings values = start;
        loam_error error = {0};
        require(!loam_fields_set(&table, &values, cases[i][0], cases[i][1], &error));
        assert_error(&error, LOAM_ERROR_ARGUMENT, cases[i][2]);
        require(lm_fields_equal(&table, &values, &start));
    }
}

TEST(json_goes_both_ways_all_or_nothing)
{
    const char *json = "{\"mood\":\"stormy\",\"rock_size\":[null,0.30000000000000004],\"name\":\"a\","
                       "\"lamp\":{\"power\":1,\"lit\":true},\"count\":5}";
    settings values = defaults();
    loam_error error = {0};
    require(!loam_fields_from_json(&table, &values, "{\"count\": 1, \"lamp\": {\"lit\": 3}}", &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "lamp: lit must be true or false");
    assert_int_equal(values.count, 3);
    assert_done(loam_fields_from_json(&table, &values, json, &error), &error);
    char text[256];
    assert_int_equal(loam_fields_to_json(&table, &values, text, sizeof text), strlen(json));
    assert_string_equal(text, json);
}

TEST(an_older_and_shorter_struct_gets_defaults_for_the_rest)
{
    settings old = {.count = 99};
    lm_options_init(&table, &old, offsetof(settings, count));
    old.mood = 1;
    settings full;
    require(lm_options_accept(&table, &old, &full, "defaults", NULL));
    require(old.count == 99 && full.count == 3 && full.mood == 1);
}

TEST(an_older_struct_is_never_read_or_written_beyond_its_end)
{
    settings old;
    lm_options_init(&table, &old, offsetof(settings, count));
    old.count = 99;
    loam_error error;
    require(loam_fields_check(&table, &old, NULL));
    require(!loam_fields_set(&table, &old, "count", "2", &error));
    assert_error(&error, LOAM_ERROR_UNSUPPORTED, "'count' is newer");
    require(!loam_fields_from_json(&table, &old, "{\"count\": 2}", NULL));
    require(loam_fields_from_json(&table, &old, "{\"mood\": \"stormy\"}", NULL) && old.mood == 1 && old.count == 99);
    char json[256];
    require(loam_fields_to_json(&table, &old, json, sizeof json) > 0 && strstr(json, "lamp") && !strstr(json, "count"));
    assert_int_equal(loam_fields_get(&table, &old, "count", json, sizeof json), 0);
}

TEST(any_double_survives_being_text)
{
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        const double value = ldexp(random_between(&seed, -1, 1), i % 2000 - 1000);
        const number_text number = lm_format_number(value);
        const char *cursor = number.text;
        double back = 0;
        require(lm_parse_number(&cursor, &back) && back == value && *cursor == '\0');
    }
}

TEST(our_sine_and_cosine_match_the_c_library_and_are_exact_at_right_angles)
{
    for (int i = -8000; i <= 8000; i++) {
        assert_near(lm_sin_degrees(i * 0.1), sin(i * 0.1 * PI / 180), 1e-14);
        assert_near(lm_cos_degrees(i * 0.1), cos(i * 0.1 * PI / 180), 1e-14);
    }
    require(lm_cos_degrees(90) == 0 && lm_sin_degrees(-270) == 1 && lm_sin_degrees(180) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_sets_fields_and_reads_back),
        cmocka_unit_test(bad_values_are_refused_by_name_and_change_nothing),
        cmocka_unit_test(json_goes_both_ways_all_or_nothing),
        cmocka_unit_test(an_older_and_shorter_struct_gets_defaults_for_the_rest),
        cmocka_unit_test(an_older_struct_is_never_read_or_written_beyond_its_end),
        cmocka_unit_test(any_double_survives_being_text),
        cmocka_unit_test(our_sine_and_cosine_match_the_c_library_and_are_exact_at_right_angles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
