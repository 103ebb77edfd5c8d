// Help, flags and exit codes.
#include "cli/shell.h"

#include "base/memory.h"

TEST(every_command_has_help_with_examples)
{
    static const char *const commands[] = {"generate", "import", "export", "info", "query",
                                           "tools",    "apply",  "set",    "check"};
    for (int i = 0; i < COUNT_OF(commands); i++) {
        assert_holds(succeeds("loam --help"), commands[i]);
        assert_holds(succeeds("loam %s --help", commands[i]), "Examples:\n  ");
        assert_holds(succeeds("loam help %s", commands[i]), "--threads");
    }
    assert_holds(succeeds("loam --version"), LOAM_VERSION);
    says(2, "Usage", "loam");
}

TEST(a_mistyped_name_gets_a_suggestion)
{
    says(2, "did you mean 'generate'", "loam genrate w.loam");
    says(2, "did you mean --seed", "loam generate w.loam --sead 3");
    says(2, "did you mean --seed", "loam generate w.loam -seed=3");
    says(2, "did you mean --byte-order", "loam import a.raw w.loam --byteorder big");
    says(2, "did you mean 'terrarium'", "loam import a.png w.loam --encoding terarium");
    says(2, "did you mean 'height'", "loam query w.loam hieght");
}

TEST(wrong_usage_exits_with_2_and_writes_nothing)
{
    static const char *const cases[][2] = {
        {"", "needs WORLD"},
        {"''", "needs WORLD"},
        {"w.loam extra", "'extra'"},
        {"w.loam --size", "--size needs a value"},
        {"w.loam --size --seed 1", "--size needs a value"},
        {"w.loam --size 0", "--size must be"},
        {"w.loam --size -5", "--size must be"},
        {"w.loam --size 1e30", "--size must be"},
        {"w.loam --size nan", "--size must be"},
        {"w.loam --size 900000 --cell 0.1", "samples"},
        {"w.loam --cell 1,5", "--cell"},
        {"w.loam --seed 1.5", "whole number"},
        {"w.loam --threads many", "--threads"},
        {"w.loam --wrap --endless", "endless"},
        {"w.loam --add --force", "one of them"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(says(2, cases[i][1], "loam generate %s", cases[i][0])->out, "");
    }
    succeeds("test ! -e w.loam");
}

TEST(flags_take_either_form_in_any_place_and_negative_numbers)
{
    succeeds("loam generate --size=64x32 --corner -10,-20.5 a.loam --no-wrap --position=-1,-2,-3");
    const cJSON *info = terrain_info("a.loam", 0);
    assert_near(number_at(info, "samples.1"), 33, 0);
    assert_near(number_at(info, "bounds.min.0"), -11, 0);
    assert_near(number_at(info, "bounds.min.2"), -23.5, 0);
    succeeds("loam generate --size 16 -- -dash.loam && test -d ./-dash.loam");
}

TEST(results_that_cannot_be_written_are_a_failure)
{
    succeeds("loam generate full.loam --size 16");
    says(1, "cannot write the results", "loam info full.loam >&-");
}

TEST(render_runs_the_program_that_lies_beside_loam)
{
    succeeds("mkdir bin && cp \"$(command -v loam)\" bin/");
    says(1, "loam-render", "bin/loam render w.loam w.png");
    succeeds("printf '#!/bin/sh\\nprintf \"[%%%%s]\" \"$@\"; exit 7\\n' > bin/loam-render && chmod +x bin/loam-render");
    assert_string_equal(says(7, "", "ln -s bin/loam link && ./link render 'a b.loam' --eye -1,2,3")->out,
                        "[a b.loam][--eye][-1,2,3]");
    succeeds("! ldd bin/loam | grep -E 'lib(E?GL|SDL)'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_has_help_with_examples),
        cmocka_unit_test(a_mistyped_name_gets_a_suggestion),
        cmocka_unit_test(wrong_usage_exits_with_2_and_writes_nothing),
        cmocka_unit_test(flags_take_either_form_in_any_place_and_negative_numbers),
        cmocka_unit_test(results_that_cannot_be_written_are_a_failure),
        cmocka_unit_test(render_runs_the_program_that_lies_beside_loam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
