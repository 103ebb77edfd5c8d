// Text as people type and save it, and names that other programs would take for more than text.
#include "cli/shell.h"

#include "base/memory.h"

#include <stdio.h>

#define FLAT "loam generate %s --force --shape flat --size 16 --base 5 "

static void write_text(const char *name, const char *text)
{
    FILE *file = fopen(scratch_path(name).text, "wb");
    require(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

// Shell filters that save a text in another way.
static const char *const savings[] = {
    "sed 's/$/\\r/'",
    "{ printf '\\357\\273\\277'; cat; }",
    "sed G",
    "{ printf '\\377\\376'; iconv -f UTF-8 -t UTF-16LE; }",
    "{ printf '\\376\\377'; iconv -f UTF-8 -t UTF-16BE; }",
};

TEST(every_text_file_may_be_saved_in_any_usual_way)
{
    write_text(
        "edits",
        "[{\"tool\": \"raise\", \"amount\": 2.5},\n{\"tool\": \"biome\", \"brush\": [0, 0, 2], \"name\": \"é🌲\"}]\n");
    write_text("solid", "{\"type\": \"box\",\n\"size\": [4, 5, 4]}\n");
    write_text("grid", "ncols 2\nnrows 2\ncellsize 10\n1 2\n3 4\n");
    write_text("units", "PROJCS[\"x\",UNIT[\"Foot\",0.3048]]\n");
    succeeds(
        FLAT
        "&& loam export w.loam document.json && sed -i 's/\"checksum\":.*/\"checksum\": null/' w.loam/world.json && "
        "cp -r w.loam clean.loam",
        "w.loam");
    for (int i = 0; i < COUNT_OF(savings); i++) {
        succeeds("save() { %s; }; rm -r w.loam && cp -r clean.loam w.loam && save < clean.loam/world.json > "
                 "w.loam/world.json && "
                 "save < edits > e.json && save < solid > s.json && save < grid > g.asc && save < units > g.prj && "
                 "save < document.json > d.json",
                 savings[i]);
        assert_holds(
            succeeds("loam apply w.loam --script e.json && echo 0 0 | loam query w.loam height && loam info w.loam"),
            "\n7.5\n");
        assert_string_equal(text_at(terrain_info("w.loam", 0), "regions.0.biome"), "é🌲");
        assert_near(strtod(succeeds("loam generate v.tar --force --kind voxel --size 8x8x8 --density s.json >&2 && "
                                    "echo 0 0 | loam query v.tar height"),
                           NULL),
                    2.5, 1e-3);
        assert_holds(succeeds("loam import g.asc g.tar --force"), "2 x 2 samples over 3.048 x 3.048 m");
        assert_holds(succeeds("loam import d.json d.tar --force"), "heights from 5 to 5 m");
    }
}

TEST(utf16_without_a_byte_order_mark_is_refused_with_the_cause)
{
    static const char *const uses[][2] = {
        {"echo '[]' | save > e.json && loam apply w.loam --script e.json", "e.json: it holds a zero byte"},
        {"echo 0 0 | save | loam query w.loam height", "questions: it holds a zero byte"},
        {"save < grid > g.asc && loam import g.asc g.tar --force", "g.asc: it holds a zero byte"},
        {"cp grid h.asc && echo 'PROJCS[]' | save > h.prj && loam import h.asc g.tar --force",
         "h.prj: it holds a zero byte"},
        {"save < document.json > d.json && loam import d.json g.tar --force", "d.json: it holds a zero byte"},
        {"cp -r w.loam/. wide.loam && save < w.loam/world.json > wide.loam/world.json && loam info wide.loam",
         "world.json is damaged: it holds a zero byte"},
    };
    write_text("grid", "ncols 2\nnrows 2\ncellsize 10\n1 2\n3 4\n");
    succeeds(FLAT "&& loam export w.loam document.json", "w.loam");
    for (int i = 0; i < 2 * COUNT_OF(uses); i++) {
        const outcome *result =
            says(1, uses[i / 2][1], "save() { iconv -f UTF-8 -t UTF-16%s; }; %s", i % 2 ? "BE" : "LE", uses[i / 2][0]);
        assert_holds(result->err, "byte-order mark");
        assert_string_equal(result->out, "");
    }
}

TEST(slips_in_json_are_named_with_their_line)
{
    static const char *const slips[][2] = {
        {"{“tool”: “raise”}]", "curly"},
        {"{\"tool\": “raise”}]", "curly"},
        {"{'tool': 'raise'}]", "straight double quotes"},
        {"{tool: \"raise\"}]", "go in double quotes"},
        {"{\"tool\": \"hole\", \"fill\": True}]", "lower case"},
        {"{\"tool\": \"raise\", \"amount\": 2,5}]", "decimals with a point"},
        {"{\"tool\": \"raise\", \"brush\": [0; 0; 2]}]", "commas between"},
        {"{\"tool\": \"raise\", \"brush\": [0 0\t2]}]", "a comma or a colon is missing"},
        {"{\"tool\": \"raise\", \"amount\": −2}]", "plain hyphen"},
        {"{\"tool\":\xc2\xa0\"raise\"}]", "no-break space"},
        {"{\"tool\": \"raise\"},\n]", "last item takes no comma"},
        {"{\"tool\": \"raise\"} // up\n]", "no comments"},
        {"{\"tool\": \"biome\", \"name\": \"C:\\Users\"}]", "backslash twice"},
        {"{\"tool\": \"raise\"}", "ends early"},
    };
    succeeds(FLAT, "w.loam");
    for (int i = 0; i < COUNT_OF(slips); i++) {
        char script[256];
        snprintf(script, sizeof script, "[{\"tool\": \"raise\", \"brush\": [1,2,3]},\r\n%s", slips[i][0]);
        write_text("e.json", script);
        assert_holds(says(1, slips[i][1], "loam apply w.loam --script e.json")->err, "at line 2");
    }
    says(1, "standard input: it is empty", "loam apply w.loam --script -");
    write_text("e.json", "[{\"tool\": \"raise\", \"amount\": \"2\"}]");
    says(1, "amount must be a number, with no quotes", "loam apply w.loam --script e.json");
    write_text("e.json", "[{\"tool\": \"biome\", \"brush\": [0, 0, 2], \"name\": \"a\\u0000b\"}]");
    says(1, "\\u0000", "loam apply w.loam --script e.json");
}

TEST(values_may_be_typed_in_any_usual_way)
{
    static const char *const positions[] = {"1.5,-2,3\r", " 1.5, -2 ,3 ", "1.5 -2\t3", "1.5,\xc2\xa0−2,3", "1.5×-2×3"};
    succeeds(FLAT, "w.loam");
    for (int i = 0; i < COUNT_OF(positions); i++) {
        assert_holds(succeeds("loam set w.loam position=0,0,0 'position=%s' 'physics.enabled=on\r' "
                              "'scatter.mode=off\r' && loam info w.loam",
                              positions[i]),
                     "position=1.5,-2,3\n");
    }
    says(2, "decimals with a point", "loam set w.loam look.dirt=0,5");
    says(2, "decimals with a point", "loam set w.loam 'position=1,5 2'");
    says(2, "nothing between thousands", "loam generate big.loam --size 2,048");
    says(2, "not 'x\\r'", "loam set w.loam 'look.dirt=x\r'");
    says(2, "long dash", "loam generate x.loam –seed 7");
    says(2, "curly quote", "loam apply w.loam road --points “0,0 5,0”");
    says(2, "item 1 of points must be the numbers x,z or x,y,z, not '0'", "loam apply w.loam road --points '0 0 5 0'");

    succeeds(FLAT "&& loam apply a.loam road --points '-4,0 4,9,0'", "a.loam");
    succeeds(FLAT "&& loam apply b.loam road --points '−4,\t0\r\n\r\n4, 9, 0;\r\n'", "b.loam");
    assert_string_equal(hash_of("a.loam").text, hash_of("b.loam").text);
}

#define ODD_NAME "-\"q\" %s%n ## <b>'&é\\"

TEST(odd_names_stay_text_in_every_output)
{
    write_text("name", ODD_NAME);
    succeeds(
        "n=$(cat name); loam generate w.loam --force --size 32 --shape flat --base 9 --name=\"$n\" --group=\"$n\" && "
        "loam apply w.loam biome --brush 0,0,4 --name=\"$n\" && printf '\\211PNG' > \"./$n.png\" && "
        "loam set w.loam --terrain=\"$n\" \"materials.rock.texture=$n.png\" && loam check w.loam");
    const cJSON *info = terrain_info("w.loam", 0);
    assert_string_equal(text_at(info, "name"), ODD_NAME);
    assert_string_equal(text_at(info, "group"), ODD_NAME);
    assert_string_equal(text_at(info, "regions.0.biome"), ODD_NAME);
    assert_holds(text_at(info, "materials.rock.texture"), ODD_NAME ".png#");
    assert_holds(succeeds("loam info w.loam"), ODD_NAME ": bounded");

    cJSON *gltf = cJSON_Parse(
        succeeds("loam export w.loam a.glb >&2 && tail -c +21 a.glb | head -c $(od -An -j12 -N4 -tu4 a.glb)"));
    assert_string_equal(text_at(gltf, "nodes.0.name"), ODD_NAME);
    cJSON_Delete(gltf);
    cJSON *document = cJSON_Parse(succeeds("loam export w.loam a.json >&2 && cat a.json"));
    assert_string_equal(text_at(document, "regions.0.biome"), ODD_NAME);
    cJSON_Delete(document);

    assert_holds(
        succeeds("loam export w.loam './-a b#\n\xff\\.obj' && head -4 ./-a*.obj && cat _a_b____.mtl && ls "
                 "_a_b_____colour.png"),
        "./-a b#\\n\\xff\\.obj: 2048 triangles, in 3 files\n# Made by Loam. Metres, y up.\nmtllib _a_b____.mtl\n"
        "o __q__%s%n____<b>'&é_\ng chunk_0\n");
    assert_holds(succeeds("cat _a_b____.mtl"), "\nmap_Kd _a_b_____colour.png\n");
    assert_holds(succeeds("loam set w.loam scatter.mode=on 'scatter.bushes.model==A1,\"x\"' "
                          "scatter.bushes.density=400 && loam export w.loam a.csv && cat a.csv"),
                 ",bushes,\"'=A1,\"\"x\"\"\",");
}

TEST(names_that_are_not_printable_are_refused_and_shown_as_escapes)
{
    static const char *const names[] = {"a\nb", "a\033[2J", "caf\xe9", "\xc0\xaf", "\xed\xa0\x80", "a\xe2\x80\xa8"};
    succeeds(FLAT, "w.loam");
    for (int i = 0; i < COUNT_OF(names); i++) {
        says(2, "UTF-8 text with no control characters", "loam set w.loam 'name=%s'", names[i]);
        says(2, "UTF-8 text with no control characters", "loam apply w.loam biome --brush 0,0,2 --name '%s'", names[i]);
        const char *said = says(1, "there is no world at", "loam info '%s'", names[i])->err;
        require(!strstr(said, names[i]) && strchr(said, '\\'));
    }
    write_text("e.json", "[{\"tool\": \"\\u001b[2J\\n%s\"}]");
    says(1, "'\\x1b[2J\\n%s'", "loam apply w.loam --script e.json");
}

TEST(a_fault_in_a_density_names_the_file_and_the_part)
{
    static const char *const faults[][2] = {
        {"{\"type\": \"sphere\", \"radius\": -1}", "s.json: in the part first.second: radius must be"},
        {"{\"type\": \"sphere\", \"size\": [1, 1, 1]}",
         "s.json: in the part first.second: a density of type sphere has no size"},
        {"{\"type\": \"plane\", \"normal\": [0, 0, 0]}", "s.json: in the part first.second: a plane's normal"},
        {"{\"type\": \"union\", \"first\": {\"type\": \"box\"}}",
         "first.second: a density of type union needs a \"second\""},
        {"{\"type\": \"sphere\", \"radius\": 1, \"radius\": 2}", "first.second: radius is given twice"},
        {"{\"type\": \"sphere\",}", "s.json: not valid JSON at line 1"},
    };
    for (int i = 0; i < COUNT_OF(faults); i++) {
        char json[512];
        snprintf(
            json, sizeof json,
            "{\"type\": \"roughen\", \"first\": {\"type\": \"union\", \"first\": {\"type\": \"box\"}, \"second\": %s}}",
            faults[i][0]);
        write_text("s.json", json);
        says(1, faults[i][1], "loam generate none.loam --kind voxel --density s.json");
    }
}

TEST(what_would_be_ignored_or_misread_gets_a_word)
{
    says(2, "--shape caves is for voxel terrain; add --kind voxel", "loam generate x.loam --shape caves");
    says(2, "--size 8x8x8 is for voxel terrain", "loam generate x.loam --size=8x8x8");
    says(2, "--density is for voxel terrain", "loam generate x.loam --density s.json");
    says(2, "--erosion is for a heightfield", "loam generate x.loam --kind voxel --erosion 1");
    assert_string_equal(succeeds("loam generate x.tar --kind voxel --size 8x8x8"),
                        "x.tar: 'terrain' has 9 x 9 x 9 samples over 8 x 8 x 8 m\n");

    says(2, "--erosion is for a heightfield", "loam generate y.loam --kind 'voxel\r' --erosion 1");
    assert_holds(succeeds("loam generate y.tar --size 8x8x8 --kind 'voxel\r'"), "9 x 9 x 9 samples");

    succeeds(FLAT "&& loam apply w.loam excavate --brush 0,0,2 --cell 0.5", "w.loam");
    assert_string_equal(
        says(0, "", "loam apply w.loam excavate --brush 3,0,2 --cell 0.5 && loam apply w.loam excavate --brush -3,0,2")
            ->err,
        "");
    says(0, "a cell of 0.25 m is not used", "loam apply w.loam excavate --brush 0,3,2 --cell 0.25");
    says(2, "road: its line misses the terrain", "loam apply w.loam road --points '-100,0 0,100' --width 2 --banks 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_text_file_may_be_saved_in_any_usual_way),
        cmocka_unit_test(utf16_without_a_byte_order_mark_is_refused_with_the_cause),
        cmocka_unit_test(slips_in_json_are_named_with_their_line),
        cmocka_unit_test(values_may_be_typed_in_any_usual_way),
        cmocka_unit_test(odd_names_stay_text_in_every_output),
        cmocka_unit_test(names_that_are_not_printable_are_refused_and_shown_as_escapes),
        cmocka_unit_test(a_fault_in_a_density_names_the_file_and_the_part),
        cmocka_unit_test(what_would_be_ignored_or_misread_gets_a_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
