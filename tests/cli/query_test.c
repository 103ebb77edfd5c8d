// `loam query`, on the plane y = 10 + 0.75 x from (0, 0) to (12, 8), with a hole at its far corner.
#include "cli/shell.h"

#include "base/memory.h"

static int make_plane(void **state)
{
    (void)state;
    return shell("printf 'ncols 4\\nnrows 3\\ncellsize 4\\n10 13 16 19\\n10 13 16 19\\n10 13 16 -9999\\n' > p.asc && "
                 "loam import p.asc p.loam --corner 0,0 && "
                 "loam import p.asc turned.loam --corner 0,0 --position 100,5,0 --rotation 0,90,0")
        ->status;
}

static void expect_numbers(const char *text, const double *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        char *end = NULL;
        assert_near(strtod(text, &end), numbers[i], 1e-6);
        require(end != text);
        text = end;
    }
    assert_string_equal(text, "\n");
}

TEST(each_line_gets_its_answer_or_none)
{
    assert_string_equal(succeeds("printf '2 1\\n-1 0\\n11 7\\n0 0' | loam query p.loam height"),
                        "11.5\nnone\nnone\n10\n");
    expect_numbers(succeeds("echo 2 1 | loam query p.loam normal"), (double[]){-0.6, 0.8, 0}, 3);
    expect_numbers(succeeds("echo 2 1 | loam query p.loam slope"), (double[]){0.2}, 1);
    expect_numbers(succeeds("echo 2 20 1 0 -7 0 | loam query p.loam ray"), (double[]){8.5, 2, 11.5, 1, -0.6, 0.8, 0},
                   7);
    assert_string_equal(succeeds("printf '2 20 1 0 -7 0 8\\n2 20 1 0 1 0 inf\\n' | loam query p.loam ray"),
                        "none\nnone\n");
    assert_string_equal(succeeds("loam query p.loam height"), "");
}

TEST(local_questions_ignore_the_terrain_s_place)
{
    expect_numbers(succeeds("echo 101 -2 | loam query turned.loam height"), (double[]){16.5}, 1);
    expect_numbers(succeeds("echo 2 1 | loam query turned.loam height --local"), (double[]){11.5}, 1);
    expect_numbers(succeeds("echo 2 20 1 0 -1 0 | loam query turned.loam ray --local"),
                   (double[]){8.5, 2, 11.5, 1, -0.6, 0.8, 0}, 7);
}

TEST(questions_may_be_saved_in_any_usual_way)
{
    static const char *const texts[] = {
        "2.5 1\\n4 2\\n",
        "\\357\\273\\277x,z\\r\\n2.5,1\\r\\n\\r\\n4, 2\\r\\n",
        "# points\\r  2.5\\t1 # first\\r\"4\",\"+2e0\",\\r",
        "2,5;1\\n4;2,0\\n",
        "2,5\\t1\\n4\\t2\\n",
        "\\377\\3762\\000.\\0005\\000 \\0001\\000\\r\\000\\n\\0004\\000 \\0002\\000",
    };
    for (int i = 0; i < COUNT_OF(texts); i++) {
        assert_string_equal(succeeds("printf '%s' | loam query p.loam height", texts[i]), "11.875\n13\n");
    }
}

TEST(a_bad_line_stops_the_answers_and_is_named)
{
    static const char *const lines[] = {"1",     "1 2 3", "one two", "nan 1",    "1 1e999",
                                        "1,5 2", "1,,2",  "0x1 2",   "#DIV/0!,2"};
    for (int i = 0; i < COUNT_OF(lines); i++) {
        assert_string_equal(says(1, "line 2", "printf '0 0\\n%s\\n0 0\\n' | loam query p.loam height", lines[i])->out,
                            "10\n");
    }
    says(1, "direction", "echo 0 50 0 0 0 0 | loam query p.loam ray");
}

// A ray takes six numbers or seven, so a number that was split in two would go unnoticed.
TEST(a_mark_between_thousands_is_not_taken_to_part_two_numbers)
{
    static const char *const lines[] = {"1,\"1,500\",2,0,-1,0", "1,5;1.500;2;0;-1;0", "1;1 500;2;0;-1;0",
                                        "1\t1 500\t2\t0\t-1\t0", "1 1,500 2 0 -1 0"};
    for (int i = 0; i < COUNT_OF(lines); i++) {
        says(1, "nothing between thousands", "echo '%s' | loam query p.loam ray", lines[i]);
    }
    assert_holds(succeeds("echo '0, 1500,0 ,0,-1,0' | loam query p.loam ray"), "1490 0 10 0 ");
}

TEST(an_answer_comes_before_the_next_question)
{
    assert_string_equal(succeeds("mkfifo in out && { timeout 20 loam query p.loam height < in > out & } && "
                                 "exec 3> in 4< out && echo 0 0 >&3 && read a <&4 && echo 4 0 >&3 && read b <&4 && "
                                 "exec 3>&- && wait && echo $a $b"),
                        "10 13\n");
}

TEST(a_ray_that_is_given_up_is_no_miss)
{
    succeeds("loam generate far.loam --endless --shape flat --cell 0.1 && "
             "loam apply far.loam raise --rect 6900,-5,6901,5 --amount 30");
    assert_string_equal(succeeds("printf '0 9 0 1 0 0\\n0 9 0 1 0 0 6800\\n' | loam query far.loam ray"),
                        "unknown\nnone\n");
    assert_near(strtod(succeeds("echo 0 9 0 1 0 0 7000 | loam query far.loam ray"), NULL), 6900, 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_line_gets_its_answer_or_none),
        cmocka_unit_test(local_questions_ignore_the_terrain_s_place),
        cmocka_unit_test(questions_may_be_saved_in_any_usual_way),
        cmocka_unit_test(a_bad_line_stops_the_answers_and_is_named),
        cmocka_unit_test(a_mark_between_thousands_is_not_taken_to_part_two_numbers),
        cmocka_unit_test(an_answer_comes_before_the_next_question),
        cmocka_unit_test(a_ray_that_is_given_up_is_no_miss),
    };
    return cmocka_run_group_tests(tests, make_plane, NULL);
}
