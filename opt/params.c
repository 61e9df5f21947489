/* The table of thresholds. */
#include "opt/params.h"

#include <string.h>

const ParamInfo param_table[PARAM_COUNT] = {
#define PARAM(id, ...) [PARAM_##id] = {__VA_ARGS__},
#include "opt/params.def"
#undef PARAM
};

ParamId param_find(const char *name)
{
    ParamId id = 0;
    while (id < PARAM_COUNT && strcmp(param_table[id].name, name) != 0)
        id++;
    return id;
}
