/* A comparison of compile times is fair only if both compilers get the same program. */
#include "lab/bench/compile/shapes.h"

#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

TEST(the_pcl_and_the_c_of_each_shape_print_the_same)
{
    for (const Shape *shape = shapes; shape->name; shape++) {
        Writer writer = {0};
        shape_write(shape, shape->size / 5, &writer);
        write_test_file("p.pcl", keep_text(&writer.pcl));
        write_test_file("p.c", keep_text(&writer.c));
        const char *printed = shell_output("echo 45 | pclc run -O3 -w p.pcl");
        ck_assert_str_eq(printed, shell_output("cc p.c && echo 45 | ./a.out"));
    }
}
