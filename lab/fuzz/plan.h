/* The configurations at which a seed's program is tried. */
#ifndef LAB_FUZZ_PLAN_H
#define LAB_FUZZ_PLAN_H

#include "lab/fuzz/generator/generate.h"
#include "lab/fuzz/trial.h"

typedef struct {
    StringVec configs;  /* unless empty, these and no others */
    const char *common; /* options for every configuration */
    const Compiler *compiler;
    bool interprets; /* no native code */
    bool is_thorough;
    bool is_portable;
    Features without;
} Plan;

typedef VEC(Config) ConfigVec;

/* Whether the configuration must keep the specimen's expected behaviour: -Ofast need not where
 * there are reals, nor -fno-checks or a portable compiler where there is a fault. */
bool plan_admits(const Plan *plan, Config config, const Specimen *specimen);

/* The same seed always gets the same configurations, all of them admitted. */
ConfigVec plan_configs(Arena *arena, const Plan *plan, uint64_t seed, const Specimen *specimen);

#endif
