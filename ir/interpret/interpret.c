/* Running a program from its start to its end. machine.c has the instructions. */
#include "ir/interpret/interpret.h"

#include "ir/interpret/machine.h"

static void print_counts_of(void *machine)
{
    print_counts(&((Machine *)machine)->image);
}

Status interpret(const Program *program, bool print_stats)
{
    Machine machine;
    machine_start(&machine, program, FOR_RUNNING, print_stats ? print_counts_of : NULL);
    machine_run(&machine);
    pcl_flush();
    pcl_profile_save();
    if (print_stats)
        print_counts(&machine.image);
    machine_free(&machine);
    return STATUS_OK;
}
