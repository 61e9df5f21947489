/* The functions of angles, with the last digit that a real machine prints.
 *
 * glibc's results are nearly always the nearest real to the true value. wasi-libc's are a neighbour
 * of it for one argument in thirty, and writeReal would show that. Its `long double` has 113 bits,
 * so rounding from there gives the nearest. `exp` and `log` are the same code in both libraries. */
#include <math.h>

double sin(double x)
{
    return (double)sinl(x);
}

double cos(double x)
{
    return (double)cosl(x);
}

double tan(double x)
{
    return (double)tanl(x);
}

double atan(double x)
{
    return (double)atanl(x);
}
