/* Interprets a tape language of six commands, on a program that computes n cubed. */
#include <inttypes.h>
#include <stdio.h>

static int64_t cell[16];
static int64_t partner[100];

static void match_brackets(char *code)
{
    int64_t open[20] = {0};
    int64_t depth = 0;
    int64_t i = 0;
    while (code[i] != '\0') {
        if (code[i] == '[') {
            open[depth] = i;
            depth++;
        } else if (code[i] == ']') {
            depth--;
            partner[i] = open[depth];
            partner[open[depth]] = i;
        }
        i++;
    }
}

/* Returns the number of steps. */
static int64_t run(char *code)
{
    match_brackets(code);
    int64_t result = 0;
    int64_t pc = 0;
    int64_t head = 0;
    while (code[pc] != '\0') {
        char c = code[pc];
        if (c == '>') {
            head++;
        } else if (c == '<') {
            head--;
        } else if (c == '+') {
            cell[head]++;
        } else if (c == '-') {
            cell[head]--;
        } else if (c == '[') {
            if (cell[head] == 0)
                pc = partner[pc];
        } else if (cell[head] != 0) {
            pc = partner[pc];
        }
        pc++;
        result++;
    }
    return result;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    cell[0] = n;
    cell[1] = n;
    cell[3] = n;
    int64_t steps = run("[->[->+>[->+>+<<]>[-<+>]<<<]>[-<+>]<<]");
    printf("%" PRId64 " %" PRId64 "\n", cell[5], steps);
    return 0;
}
