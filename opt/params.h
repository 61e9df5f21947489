/* The thresholds that --param sets. opt/params.def lists them. */
#ifndef OPT_PARAMS_H
#define OPT_PARAMS_H

#include <stdbool.h>

typedef enum {
#define PARAM(id, ...) PARAM_##id,
#include "opt/params.def"
#undef PARAM
    PARAM_COUNT
} ParamId;

typedef struct {
    const char *name;
    int by_default, least, most;
    const char *meaning;
} ParamInfo;

extern const ParamInfo param_table[PARAM_COUNT];

/* What the command line has set. A zeroed one leaves every threshold at its default. */
typedef struct {
    bool is_set[PARAM_COUNT];
    int values[PARAM_COUNT];
} ParamSettings;

/* Returns PARAM_COUNT if there is none of that name. */
ParamId param_find(const char *name);

#endif
