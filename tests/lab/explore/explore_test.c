/* `pclc explore`: the data in its page. page_test.js tries the page itself in a browser. */
#include "tests/unit/cli.h"

#include "support/os/file.h"

#include <jansson.h>
#include <zlib.h>

#define QUICKSORT "\"$ROOT\"/examples/bench/quicksort.pcl"

static json_t *data_of(const char *page)
{
    static const char opener[] = "type=\"application/json\">";
    assert_contains(page, opener);
    const char *start = strstr(page, opener) + strlen(opener);
    json_t *data = json_loadb(start, strcspn(start, "<"), 0, NULL);
    ck_assert_ptr_nonnull(data);
    return data;
}

static json_t *first_config(const json_t *data, const char *key)
{
    return json_object_get(json_array_get(json_object_get(data, "configs"), 0), key);
}

static json_t *first_unit(const json_t *data, const char *key)
{
    return json_object_get(json_array_get(first_config(data, "units"), 0), key);
}

static int integer_at(const json_t *array, size_t index)
{
    return (int)json_integer_value(json_array_get(array, index));
}

static const char *string_at(const json_t *array, size_t index)
{
    return json_string_value(json_array_get(array, index));
}

static const char *member(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void apply_splices(json_t *indices, const json_t *splices)
{
    for (size_t i = 0; i < json_array_size(splices); i++) {
        const json_t *splice = json_array_get(splices, i);
        size_t place = (size_t)integer_at(splice, 0);
        for (int k = 0; k < integer_at(splice, 1); k++)
            json_array_remove(indices, place);
        for (size_t k = 2; k < json_array_size(splice); k++)
            json_array_insert(indices, place++, json_array_get(splice, k));
    }
}

TEST(replaying_the_steps_gives_each_dump_of_the_pass_manager)
{
    json_t *data = data_of(shell_output("pclc explore -O3 --function=sort -o - " QUICKSORT));
    json_t *steps = first_unit(data, "steps"), *indices = json_array();
    Text replayed = {0};
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        apply_splices(indices, json_object_get(step, "splices"));
        for (size_t k = 0; i > 0 && k < json_array_size(indices); k++) {
            const json_t *line = json_array_get(first_config(data, "rows"), integer_at(indices, k));
            text_printf(&replayed, "%s\n", string_at(line, 2));
        }
    }
    const char *dumps = shell_output("pclc -O3 --function=sort --print-after=all -i -o /dev/null "
                                     "%s 2>&1 | sed '/^;/d; /^$/d; s/^ *//; /^B/s/:.*//'",
                                     QUICKSORT);
    ck_assert(*dumps && strcmp(text_string(&replayed), dumps) == 0);
    text_free(&replayed);
    json_decref(indices);
    json_decref(data);
}

TEST(the_assembly_is_what_the_compiler_makes_and_no_register_holds_two_values)
{
    json_t *data = data_of(shell_output("pclc explore -O2 --function=sort -o - " QUICKSORT));
    const json_t *lines = json_object_get(first_unit(data, "machine"), "assembly");
    Text assembly = {0};
    for (size_t i = 0; i < json_array_size(lines); i++)
        text_printf(&assembly, "%s\n", string_at(json_array_get(lines, i), 0));
    assert_contains(text_string(&assembly), "fn.sort:");
    ck_assert(
        strstr(shell_output("pclc --target=x86_64 -O2 -f " QUICKSORT), text_string(&assembly)));

    const json_t *stays = json_object_get(first_unit(data, "machine"), "stays");
    int clashes = 0;
    for (size_t i = 0; i < json_array_size(stays); i++) {
        for (size_t k = 0; k < i; k++) {
            const json_t *a = json_array_get(stays, i), *b = json_array_get(stays, k);
            clashes += *string_at(a, 1) && strcmp(string_at(a, 1), string_at(b, 1)) == 0 &&
                       integer_at(a, 2) < integer_at(b, 3) && integer_at(b, 2) < integer_at(a, 3);
        }
    }
    ck_assert(json_array_size(stays) > 10 && clashes == 0);
    text_free(&assembly);
    json_decref(data);
}

static const struct {
    const char *options, *statement, *fate, *reason;
} checks[] = {
    {"-O0", "a[1] := n", "kept", "this pass is off"},
    {"-O2", "a[n] := n", "kept", "not known to stay below"},
    {"-O2", "a[1] := n", "removed", "constants"},
    {"-O2", "while i < 9 do begin a[i] := readInteger(); i := i + 1 end", "removed", "within"},
    {"-O2", "while i < k do begin i := readInteger(); a[n] := i end", "kept", "not known"},
    {"-O2", "while i < k do begin writeInteger(a[n]); i := i + 1 end", "moved", "out of the loop"},
    {"-O3", "while i < k do begin a[i] := i; i := i + 1 end", "moved", "a test before the loop"},
    {"-O2", "if i > 0 then a[n] := n", "removed", "the code around it"},
};

TEST_ROWS(each_access_has_a_fate_and_a_reason, COUNT_OF(checks))
{
    write_test_file("p.pcl", arena_printf(test_arena(),
                                          "program p; var a : array [9] of integer; i, k, n : "
                                          "integer; begin i := 0; k := readInteger(); "
                                          "n := readInteger(); %s; writeInteger(a[k]) end.",
                                          checks[row].statement));
    json_t *data =
        data_of(shell_output("pclc explore %s p.pcl && cat p.html", checks[row].options));
    const json_t *check = json_array_get(first_config(data, "checks"), 0);
    ck_assert_str_eq(json_string_value(json_object_get(check, "fate")), checks[row].fate);
    const char *reason = member(json_array_get(json_object_get(check, "copies"), 0), "reason");
    assert_contains(reason, checks[row].reason);
    json_decref(data);
}

/* `told` is some of what is said of the copies of the check in `get`. */
static const struct {
    const char *options, *statement, *told[2];
} copies[] = {
    {"-O2",
     "writeInteger(get(1) + get(n))",
     {"1 removed in p, inlined at 3:14: const-prop",
      "1 kept in p, inlined at 3:23: bce: check kept"}},
    {"-O2 -fno-inline", "writeInteger(get(1) + get(n))", {"1 kept in get: bce: check kept", ""}},
    {"--passes=inline,invert-loops,copy-prop,simplify-cfg,bce,unroll-loops",
     "while i < n do begin k := k + get(i); i := i + 1 end",
     {"kept in p, inlined at 3:31, made by unroll-loops: bce: check kept", ""}},
    {"-O3",
     "while i < n do begin writeInteger(get(i)); i := i + 1 end",
     {"1 moved in p, inlined at 3:35: version-loops",
      "spare in p, inlined at 3:35, made by version-loops: version-loops: it is made only if"}},
    {"-O2 -fvectorize",
     "while i < n do begin if get(i) > 7 then k := k + 1; i := i + 1 end",
     {"1 moved in p, inlined at 3:25, made by vectorize: vectorize: a test ahead",
      "spare in p, inlined at 3:25: vectorize"}},
    {"-O2 --verify",
     "writeInteger(get(1) + get(n))",
     {"1 removed in p, inlined at 3:14: const-prop", "1 kept in p, inlined at 3:23: bce"}},
    {"-O2", "k := n", {"1 removed in get: : the code around it was removed", ""}},
};

TEST_ROWS(each_copy_of_a_check_has_its_own_fate_and_reason, COUNT_OF(copies))
{
    write_test_file("p.pcl", arena_printf(test_arena(),
                                          "program p; var a : array [999] of integer; i, k, n : "
                                          "integer; function get(j : integer) : integer; begin "
                                          "result := a[j] end;\nbegin i := 0; k := 0; "
                                          "n := readInteger(); a[n] := n; n := readInteger();\n"
                                          "%s;\nwriteInteger(k) end.",
                                          copies[row].statement));
    json_t *data = data_of(shell_output("pclc explore %s p.pcl -o -", copies[row].options));
    const json_t *checks_found = first_config(data, "checks");
    Text told = {0};
    for (size_t i = 0; i < json_array_size(checks_found); i++) {
        const json_t *check = json_array_get(checks_found, i),
                     *list = json_object_get(check, "copies");
        bool is_in_get = json_integer_value(json_object_get(check, "line")) == 1;
        for (size_t k = 0; is_in_get && k < json_array_size(list); k++) {
            const json_t *copy = json_array_get(list, k);
            text_printf(&told, "%d %s %s: %s: %s\n",
                        (int)json_integer_value(json_object_get(copy, "count")),
                        member(copy, "fate"), member(copy, "origin"), member(copy, "pass"),
                        member(copy, "reason"));
        }
    }
    for (int i = 0; i < COUNT_OF(copies[row].told); i++)
        assert_contains(text_string(&told), copies[row].told[i]);
    text_free(&told);
    json_decref(data);
}

static int count_standing_copies(const json_t *check)
{
    const json_t *list = json_object_get(check, "copies");
    int count = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *copy = json_array_get(list, i);
        if (strstr("kept spare", member(copy, "fate")) || strcmp(member(copy, "pass"), "licm") == 0)
            count += (int)json_integer_value(json_object_get(copy, "count"));
    }
    return count;
}

static const char *const busy_programs[] = {"matmul", "quicklomuto", "hanoi"};

TEST_ROWS(the_copies_said_to_stand_are_those_in_the_code, COUNT_OF(busy_programs))
{
    const char *file =
        arena_printf(test_arena(), "-O3 \"$ROOT\"/examples/bench/%s.pcl", busy_programs[row]);
    json_t *data =
        data_of(shell_output("p=$(command -v pclc); PATH=. \"$p\" explore -o - %s", file));
    int standing = 0;
    for (size_t i = 0; i < json_array_size(first_config(data, "checks")); i++)
        standing += count_standing_copies(json_array_get(first_config(data, "checks"), i));
    ck_assert_str_eq(
        shell_output("pclc -i -o - %s | awk '/check-bounds/ { n++ } END { print n + 0 }'", file),
        arena_printf(test_arena(), "%d\n", standing));
    json_decref(data);
}

TEST(markup_and_stray_bytes_stay_inside_the_data)
{
    write_test_file("<b>.pcl", "program p; (* </script><!-- \xff *) begin end.");
    json_t *data = data_of(shell_output("pclc explore '<b>.pcl' -o -"));
    ck_assert_str_eq(json_string_value(json_object_get(data, "file")), "<b>.pcl");
    ck_assert_str_eq(string_at(json_array_get(json_object_get(data, "source"), 0), 1),
                     "program p; (* </script><!-- \xef\xbf\xbd *) begin end.");
    json_decref(data);
}

TEST(the_same_input_gives_the_same_page)
{
    shell_output("for n in 1 2; do pclc explore -O2 %s -o $n.html; done; cmp 1.html 2.html",
                 QUICKSORT);
}

TEST(without_graphviz_the_page_says_what_to_install)
{
    const char *page = shell_output("p=$(command -v pclc); PATH=. \"$p\" explore -o - " QUICKSORT);
    assert_contains(page, "apt install graphviz");
}

/* In Base64, what zlib makes at a quick level begins with "eF". */
static json_t *unpacked_data(void)
{
    shell_output("grep -o '^\"eF[^\"]*' p.html | cut -c2- | base64 -d >packed");
    Text packed = {0};
    ck_assert(file_read(test_path("packed"), SIZE_MAX, &packed));
    uLongf length = 32 << 20;
    char *plain = arena_alloc(test_arena(), length);
    ck_assert_int_eq(uncompress((Bytef *)plain, &length, (Bytef *)packed.bytes, packed.length),
                     Z_OK);
    text_free(&packed);
    return json_loadb(plain, length, 0, NULL);
}

TEST(a_long_history_is_packed)
{
    shell_output("{ echo 'program p; var a : array [999] of integer; i, n : integer; begin'; "
                 "yes 'n := readInteger(); i := 0; "
                 "while i < n do begin a[i] := a[i] * n; i := i + 1 end;' | head -n 297; "
                 "echo 'writeInteger(a[n]) end.'; } >p.pcl");
    const char *page = shell_output("pclc explore -O3 p.pcl && cat p.html");
    ck_assert_uint_lt(strlen(page), 5000000);
    json_t *data = unpacked_data();
    ck_assert_ptr_nonnull(first_unit(data, "machine"));
    json_decref(data);
}

TEST(a_very_large_program_needs_a_function_to_be_chosen)
{
    shell_output("{ echo 'program p; procedure q(); begin writeInteger(2) end; begin q();'; "
                 "yes 'writeInteger(1);' | head -n 40000; echo 'end.'; } >p.pcl");
    Outcome whole = shell("pclc explore p.pcl -o -"),
            part = shell("pclc explore p.pcl -o - --function=q");
    assert_contains(whole.err, "--function=NAME");
    ck_assert_str_eq(part.err, "");
    assert_contains(part.out, "unit q()");
    ck_assert(strlen(whole.out) < 200000 && strlen(part.out) < 200000);
}

static const struct {
    const char *arguments;
    int status;
    const char *message;
} refusals[] = {
    {"bad.pcl", 1, "bad.pcl:1:"},
    {"", 2, "no input file"},
    {"p.pcl -o p.pcl", 2, "p.pcl"},
    {"p.pcl -x imm", 2, "starts from PCL"},
    {"p.pcl --print=loops", 2, "single compilation"},
    {"p.pcl -i", 2, "writes a page"},
    {"p.pcl --function=q", 2, "no subprogram named 'q'"},
    {"p.pcl --config=-O1 --config=-O2 --config=-O3", 2, "two configurations"},
    {"p.pcl --config='-o x'", 2, "only options that change the code"},
};

TEST_ROWS(bad_input_gets_a_message_and_no_page, COUNT_OF(refusals))
{
    write_test_file("p.pcl", "program p; begin end.");
    write_test_file("bad.pcl", "program p; begin x := 1 end.");
    Outcome run = shell("pclc explore %s", refusals[row].arguments);
    ck_assert_int_eq(run.status, refusals[row].status);
    assert_contains(run.err, refusals[row].message);
    ck_assert_str_eq(shell_output("ls; ls \"$TMPDIR\""), "bad.pcl\np.pcl\n");
}
