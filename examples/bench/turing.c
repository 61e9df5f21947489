/* Runs the Turing machine that is the busy beaver of five states for n steps in all. */
#include <inttypes.h>
#include <stdio.h>

static int64_t tape[25000];
static int64_t written[5][2], move[5][2], next[5][2];

/* A rule such as "1RB" writes 1, moves right and goes to state B. State F halts. */
static void define(int64_t state, int64_t symbol, const char *rule)
{
    written[state][symbol] = rule[0] - '0';
    move[state][symbol] = rule[1] == 'R' ? 1 : -1;
    next[state][symbol] = rule[2] - 'A';
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    define(0, 0, "1RB");
    define(0, 1, "1LC");
    define(1, 0, "1RC");
    define(1, 1, "1RB");
    define(2, 0, "1RD");
    define(2, 1, "0LE");
    define(3, 0, "1LA");
    define(3, 1, "1LD");
    define(4, 0, "1RF");
    define(4, 1, "0LA");
    int64_t steps = 0, halts = 0, ones = 0;
    while (steps < n) {
        int64_t head = 12500;
        int64_t state = 0;
        while (state != 5 && steps < n) {
            int64_t symbol = tape[head];
            tape[head] = written[state][symbol];
            head += move[state][symbol];
            state = next[state][symbol];
            steps++;
        }
        if (state == 5)
            halts++;
        for (int64_t i = 0; i < 25000; i++) {
            ones += tape[i];
            tape[i] = 0;
        }
    }
    printf("%" PRId64 " %" PRId64 "\n", halts, ones);
    return 0;
}
