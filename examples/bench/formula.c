/* Evaluates the text of a formula by recursive descent, for every x up to n. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static const char *text;
static int64_t position, x;

static int64_t expression(void);

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static int64_t factor(void)
{
    int64_t result = 0;
    if (text[position] == '(') {
        position++;
        result = expression();
        position++;
    } else if (text[position] == 'x') {
        position++;
        result = x;
    } else {
        while (is_digit(text[position]))
            result = result * 10 + text[position++] - '0';
    }
    return result;
}

/* Dividing by zero gives zero. */
static int64_t term(void)
{
    int64_t result = factor();
    while (text[position] == '*' || text[position] == '/' || text[position] == '%') {
        char symbol = text[position++];
        int64_t operand = factor();
        if (symbol == '*')
            result *= operand;
        else if (operand == 0)
            result = 0;
        else if (symbol == '/')
            result /= operand;
        else
            result %= operand;
    }
    return result;
}

static int64_t expression(void)
{
    int64_t result = term();
    while (text[position] == '+' || text[position] == '-') {
        char symbol = text[position++];
        if (symbol == '+')
            result += term();
        else
            result -= term();
    }
    return result;
}

static int64_t evaluate(const char *formula, int64_t value)
{
    text = formula;
    x = value;
    position = 0;
    return expression();
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t total = 0;
    for (int64_t value = 1; value <= n; value++)
        total += evaluate("((x+12)*(x-7)+345)%1009-(3*x+1)/(x%10+2)+2*(x-(40-x/3))", value);
    printf("%" PRId64 "\n", total);
    return 0;
}
