/* Interprets a stack machine's program, which sums the squares up to n modulo a prime. */
#include <inttypes.h>
#include <stdio.h>

static int64_t code[64], operand[64];
static int64_t memory[4];
static int64_t length;
static int64_t stack[32];
static int64_t top;

static void emit(int64_t op, int64_t value)
{
    code[length] = op;
    operand[length] = value;
    length++;
}

static void push(int64_t value)
{
    stack[top] = value;
    top++;
}

static int64_t pop(void)
{
    top--;
    return stack[top];
}

/* 0 halts, 1 is a constant, 2 loads, 3 stores, 4 to 7 are + - * mod, 8 jumps, 9 jumps on zero. */
static void run(void)
{
    top = 0;
    int64_t pc = 0;
    while (code[pc] != 0) {
        int64_t op = code[pc];
        int64_t x = operand[pc];
        pc++;
        if (op == 1) {
            push(x);
        } else if (op == 2) {
            push(memory[x]);
        } else if (op == 3) {
            memory[x] = pop();
        } else if (op == 4) {
            int64_t y = pop();
            push(pop() + y);
        } else if (op == 5) {
            int64_t y = pop();
            push(pop() - y);
        } else if (op == 6) {
            int64_t y = pop();
            push(pop() * y);
        } else if (op == 7) {
            int64_t y = pop();
            push(pop() % y);
        } else if (op == 8) {
            pc = x;
        } else {
            int64_t y = pop();
            if (y == 0)
                pc = x;
        }
    }
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    memory[0] = n;
    emit(2, 0);
    emit(9, 15);
    emit(2, 1);
    emit(2, 0);
    emit(2, 0);
    emit(6, 0);
    emit(4, 0);
    emit(1, 1000003);
    emit(7, 0);
    emit(3, 1);
    emit(2, 0);
    emit(1, 1);
    emit(5, 0);
    emit(3, 0);
    emit(8, 0);
    emit(0, 0);
    run();
    printf("%" PRId64 "\n", memory[1]);
    return 0;
}
