/* Submissions as they arrive: downloads, archives, projects, compilers, and the roster. */
#include "tests/lab/grade/archives.h"

#define SCRIPT "#!/bin/sh\n" GOOD
#define MOODLE "_assignsubmission_file_"

TEST(moodles_download_is_graded_as_it_is)
{
    put_suite();
    PUT_ZIP("mac.zip", FILE_IN_ZIP("__MACOSX/my pcl/._Makefile", "x"),
            FILE_IN_ZIP("my pcl/v2/Makefile", MAKEFILE), FILE_IN_ZIP("my pcl/v2/source", GOOD),
            FILE_IN_ZIP("my pcl/report.pdf", "%PDF"));
    PUT_ZIP("windows.zip",
            FILE_IN_ZIP("\x86\xa8\x9a\\pclc", "\xef\xbb\xbf#!/bin/sh\r\n. ./rest.sh\r\n"),
            FILE_IN_ZIP("\x86\xa8\x9a\\rest.sh", "true\r\n" GOOD));
    put_project("unix/a/b");
    shell_output("tar -czf unix.tgz unix");
    PUT_ZIP("twice.zip", FILE_IN_ZIP("inner.tar.gz", "<unix.tgz"));
    PUT_ZIP("download.zip",
            {"Αλεξίου Άννα_11" MOODLE "/εργασία.zip", "<mac.zip", .is_marked_utf8 = true},
            FILE_IN_ZIP("Αλεξίου Άννα_11_assignsubmission_onlinetext_/onlinetext.html", "hello"),
            FILE_IN_ZIP("Βήτα_12" MOODLE "/p.ZIP", "<windows.zip"),
            FILE_IN_ZIP("\x82\xe1\xa3\x98_13" MOODLE "/p.tar.gz", "<unix.tgz"), /* code page 737 */
            FILE_IN_ZIP("\xc4\xdd\xeb\xf4\xe1_14" MOODLE "/p.zip", "<twice.zip"), /* and 1253 */
            FILE_IN_ZIP("Flat_15" MOODLE "Makefile", MAKEFILE),
            FILE_IN_ZIP("Flat_15" MOODLE "source", GOOD),
            FILE_IN_ZIP("Flat_16_assignsubmission_file/p.zip", "<mac.zip"));
    const char *all = "Flat_15,2\nFlat_16,2\nΑλεξίου Άννα,2\nΒήτα,2\nΓάμα,2\nΔέλτα,2\n";
    ck_assert_str_eq(scores("--compilers=download.zip --build=make suite"), all);
    const char *report = grade("--compilers=download.zip suite").out;
    assert_contains(report, "the project is in 'εργασία.zip/my pcl/v2'; built by 'make'; the "
                            "compiler is './pclc'");
    assert_contains(report, "CR LF line ends were mended in 'pclc' and other scripts");

    shell_output("mkdir class && mv download.zip class && cp mac.zip class/Late.zip");
    assert_contains(scores("--compilers=class suite"), "Flat_16,2\nLate,2\nΑλεξίου Άννα,2\n");
    ck_assert_str_eq(shell_output("ls \"$TMPDIR\" class | grep -c ."), "4\n");
}

TEST(an_archive_may_hold_a_class_in_one_folder_or_be_one_project)
{
    put_suite();
    put_project("class/a");
    put_project("class/b");
    shell_output("tar -czf class.tgz class && tar -C class/a -cf alone.tar .");
    ck_assert_str_eq(scores("--compilers=class.tgz suite"), "a,2\nb,2\n");
    ck_assert_str_eq(scores("--compilers=alone.tar suite"), "alone,2\n");
}

static const char *const troubles[] = {
    "absolute: the archive 'absolute.zip' points outside itself",
    "ambiguous: the submission is ambiguous, with several projects: 'ambiguous.zip/new', 'ambig",
    "bomb: the archive 'bomb.zip' is too large",
    "cut: the archive 'cut.zip' is broken",
    "damaged: the archive 'damaged.zip' is broken",
    "dangling: 'dangling' leads to no file",
    "empty: the archive 'empty.zip' is broken",
    "endless: the archives are nested too deeply",
    "linked: the archive 'linked.tar' points outside itself, at 'out'",
    "report: 'report.pdf' is no compiler, folder or archive",
    "upward: the archive 'upward.zip' points outside itself, at 'a/../../../../escaped'",
};

TEST(whatever_cannot_be_graded_gets_a_row_with_the_reason)
{
    put_suite();
    PUT_ZIP("class/good.zip", FILE_IN_ZIP("pclc", SCRIPT));
    PUT_ZIP("class/absolute.zip", FILE_IN_ZIP(test_path("escaped"), ""));
    PUT_ZIP("class/upward.zip", FILE_IN_ZIP("pclc", SCRIPT),
            FILE_IN_ZIP("a/../../../../escaped", ""));
    PUT_ZIP("class/ambiguous.zip", FILE_IN_ZIP("old/Makefile", ""),
            FILE_IN_ZIP("new/Makefile", ""));
    PUT_ZIP("class/bomb.zip", {"pclc", SCRIPT, .claimed_size = 1U << 30});
    put_file("class/empty.zip", "");
    put_file("class/report.pdf", "%PDF");
    shell_output("head -c -30 class/good.zip >class/cut.zip; ln -s nowhere class/dangling\n"
                 "LC_ALL=C sed 's/echo 42/echo 43/' class/good.zip >class/damaged.zip\n"
                 "ln -s \"$PWD\" out && tar -cf class/linked.tar out; cp class/good.zip x.zip");
    for (int i = 0; i < 6; i++)
        PUT_ZIP("x.zip", FILE_IN_ZIP("x.zip", "<x.zip"));
    shell_output("mv x.zip class/endless.zip");
    Outcome run = grade("--compilers=class suite");
    for (int i = 0; i < COUNT_OF(troubles); i++)
        assert_contains(run.out, troubles[i]);
    assert_contains(run.out, "\n2 passed, 22 failed\n");
    ck_assert_str_eq(shell_output("find . \"$TMPDIR\" -name escaped"), "");
}

TEST(a_bad_entry_of_the_download_costs_only_its_owner_and_a_broken_one_stops_all)
{
    put_suite();
    PUT_ZIP("download.zip", FILE_IN_ZIP("A_1" MOODLE "/pclc", SCRIPT),
            FILE_IN_ZIP("B_2" MOODLE "/pclc", SCRIPT), FILE_IN_ZIP("B_2" MOODLE "/../../x", ""));
    ck_assert_str_eq(scores("--compilers=download.zip suite"), "A,2\nB,0\n");
    shell_output("head -c 300 download.zip >cut.zip");
    Outcome run = grade("--compilers=cut.zip suite");
    assert_contains(run.err, "cut.zip' is broken");
    ck_assert_int_eq(run.status, 2);
}

TEST(programs_are_found_under_other_names_and_in_archives)
{
    const char *program = "program p; begin writeInteger(7) end.";
    put_file("cases/one.result", "7");
    put_file("class/maria.pcl.txt", program);
    put_file("class/nikos.pas", program);
    put_file("class/olga.docx", program);
    PUT_ZIP("class/petros.zip", FILE_IN_ZIP("ex1/seven.PCL", program));
    PUT_ZIP("class/rita.zip", FILE_IN_ZIP("a.pcl", program), FILE_IN_ZIP("b.pcl", program));
    shell_output("mkdir class/thief && ln -s ../nikos.pas class/thief/p.pcl");
    ck_assert_str_eq(scores("--programs=class --config=--interpret cases"),
                     "maria,1\nnikos,1\nolga,0\npetros,1\nrita,0\nthief,0\n");
}

static const struct {
    const char *setup, *says;
} projects[] = {
    {"cp good pcl.sh; chmod -x pcl.sh; cp good run-tests.sh", "compiler is './pcl.sh'"},
    {"cp /bin/true front; sed '1a./front' good >wrap", "compiler is './wrap'"},
    {"cp good mine; printf '#!/bin/sh\\n./mine $1 && ./a.out' >run.sh", "compiler is './mine'"},
    {"cp good compile; cp good tidy", "compiler is './compile'"},
    {"mkdir bin lib; cp good bin/pcl", "compiler is './bin/pcl'"},
    {"sed 1d good >main.sh", "compiler is 'sh ./main.sh'"},
    {"mkdir -p out/x; cp good out/x/c; echo 'all:' >Makefile", "compiler is './out/x/c'"},
    {"mkdir src lib; sed 1d good >lib/c; printf 'all:\\n\\tcp ../lib/c pcl.sh' >src/Makefile",
     "project is in 'src'; built by 'make'"},
    {"mkdir src; cp good src/c; printf 'all:\\n\\tcp c made' >src/Makefile\n"
     "printf '#!/bin/sh\\nexec src/made $1' >do.sh",
     "built by 'cd ./src && make'; the compiler is './do.sh'"},
    {"cp good pclc; printf 'all:\\n\\tfalse' >Makefile", "graded as it came, after a failure of"},
    {"cp good pclc; echo x >tests.zip", "compiler is './pclc'"},
    {"sed 's/a.out/p/' good >pclc", "2 of 2"},
};

TEST_ROWS(what_is_plain_is_guessed, COUNT_OF(projects))
{
    put_suite();
    put_script("class/s/good", GOOD);
    shell_output("cd class/s; %s; rm good", projects[row].setup);
    Outcome run = grade("--compilers=class suite");
    assert_contains(run.out, projects[row].says);
    assert_contains(run.out, "2 passed, 0 failed");
}

TEST(two_compilers_are_not_guessed_between)
{
    put_suite();
    put_script("class/s/alpha", GOOD);
    put_script("class/s/beta", GOOD);
    assert_contains(grade("--compilers=class suite").out, "several executables: 'alpha', 'beta'");
}

TEST(a_project_for_another_tool_gets_that_tool)
{
    put_suite();
    put_script("tools/bin/cargo", "mkdir -p target/release && cp src/main.rs target/release/c &&"
                                  "chmod +x target/release/c");
    put_file("class/s/Cargo.toml", "");
    put_script("class/s/src/main.rs", GOOD);
    put_project("class/t/src");
    Outcome run = shell("PATH=\"$PWD/tools/bin:$PATH\" pclc grade --no-sandbox --compilers=class "
                        "--build=make suite");
    assert_contains(run.out, "built by 'cargo build --release --offline'");
    assert_contains(scores("--compilers=class --build='make -C src' --compiler=src/pclc suite"),
                    "t,2\n");
}

static const char *const rosters[] = {
    "student,id,build,compiler,executable\nΑΛΕΞΙΟΥ ΑΝΝΑ,007,,,\n"
    "odd,=2,\"cp a, b\",sh b,out/x\nabsent,3\n",
    "\xef\xbb\xbf"
    "Class of 2027;;\r\n\r\nID; Student ;email;Build;Compiler;Executable\r\n"
    "007;ΑΛΕΞΙΟΥ ΑΝΝΑ;a@b\r\n=2;odd;;cp a, b;sh b;out/x\r\n;;;\r\n3;absent",
    "student\tid\tbuild\tcompiler\texecutable\r\n\xc1\xcb\xc5\xce\xc9\xcf\xd5 "
    "\xc1\xcd\xcd\xc1\t007\r\n"
    "odd\t=2\tcp a, b\tsh b\tout/x\r\nabsent\t3\r\n",
};

TEST_ROWS(the_roster_says_who_is_expected_and_what_differs, COUNT_OF(rosters))
{
    put_suite();
    put_script("class/Α\xcc\x81ννα Αλεξίου_9" MOODLE "/pclc", GOOD);
    put_file("class/odd/a,", GOOD "mkdir -p out; mv a.out out/x\n");
    put_script("class/stranger/pclc", GOOD);
    put_file("class/roster.csv", rosters[row]);
    ck_assert_str_eq(
        grade("--compilers=class --roster=class/roster.csv --format=csv suite | cut -d, -f1-3,11")
            .out,
        "\xef\xbb\xbfstudent,id,score,note\nabsent,3,0,nothing was submitted\nodd,'=2,2,\n"
        "stranger,,2,not found on the roster\nΑΛΕΞΙΟΥ ΑΝΝΑ,007,2,\n");
}

TEST(namesakes_get_an_id_only_where_it_is_certain)
{
    put_suite();
    put_script("class/Ann Lee_1" MOODLE "/pclc", GOOD);
    put_script("class/Ann Lee_2" MOODLE "/pclc", "exit 1");
    const char *command =
        "--compilers=class --roster=r --format=csv suite | sed 1d | cut -d, -f1-3";
    put_file("r", "student,id\nAnn Lee,a\nAnn Lee,b\n");
    ck_assert_str_eq(grade(command).out,
                     "Ann Lee,a,0\nAnn Lee.2,b,0\nAnn Lee_1,,2\nAnn Lee_2,,0\n");
    put_file("r", "student,id\nAnn Lee_2,a\nLee Ann,b\n");
    ck_assert_str_eq(grade(command).out, "Ann Lee_2,a,0\nLee Ann,b,2\n");
}

static const struct {
    const char *text, *says;
} bad_rosters[] = {
    {"name,id\na,1\n", "needs a column 'student'"},
    {"student,id\na,1\nb,1\n", "r:3: '1' is on the roster twice"},
    {"student,id\nLee, Ann,1\n", "r:2: there are more fields than columns"},
    {"student,id\n\"a,1\n", "r:2: a quote is not closed"},
    {"student,id\n,1\n", "r:2: the student has no name"},
    {"student,executable\na,../x\n", "must lie in the compiler's folder"},
};

TEST(a_roster_that_is_wrong_grades_nobody)
{
    put_suite();
    put_script("class/a/pclc", GOOD);
    for (int i = 0; i < COUNT_OF(bad_rosters); i++) {
        put_file("r", bad_rosters[i].text);
        Outcome run = grade("--compilers=class --roster=r suite");
        assert_contains(run.err, bad_rosters[i].says);
        ck_assert_int_eq(run.status, 2);
    }
}
