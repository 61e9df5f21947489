/* What the mock compiler's programs call in place of pcl_write_real. */
#include <stdint.h>
#include <stdio.h>

void pcl_write_string(const char *chars, int64_t length);
void write_six_decimals(double real) __asm__("__wrap_pcl_write_real");

void write_six_decimals(double real)
{
    char digits[400];
    pcl_write_string(digits, snprintf(digits, sizeof digits, "%f", real));
}
