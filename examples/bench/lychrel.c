/* Adds 196 to its own reverse n times, unless a palindrome comes, one digit to an element. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t *number, *reversed;

static bool is_palindrome(const int64_t *a, int64_t length)
{
    int64_t i = 0;
    while (i < length / 2 && a[i] == a[length - 1 - i])
        i++;
    return i == length / 2;
}

static void reverse(const int64_t *source, int64_t *target, int64_t length)
{
    for (int64_t i = 0; i < length; i++)
        target[i] = source[length - 1 - i];
}

static void add(int64_t *a, const int64_t *b, int64_t *length)
{
    int64_t carry = 0;
    for (int64_t i = 0; i < *length; i++) {
        int64_t digit = a[i] + b[i] + carry;
        a[i] = digit % 10;
        carry = digit / 10;
    }
    if (carry > 0) {
        a[*length] = carry;
        (*length)++;
    }
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    number = calloc(n + 3, sizeof *number);
    reversed = calloc(n + 3, sizeof *reversed);
    number[0] = 6;
    number[1] = 9;
    number[2] = 1;
    int64_t length = 3;
    for (int64_t steps = 0; steps < n && !is_palindrome(number, length); steps++) {
        reverse(number, reversed, length);
        add(number, reversed, &length);
    }
    int64_t sum = 0;
    for (int64_t i = 0; i < length; i++)
        sum += number[i];
    printf("%" PRId64 " %" PRId64 "\n", length, sum);
    return 0;
}
