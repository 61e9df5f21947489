/* Many compiled programs in one executable. The linker takes longer than everything else that a
 * trial does, and hardly longer for thirty programs than for one. */
#ifndef LAB_RUN_BUNDLE_H
#define LAB_RUN_BUNDLE_H

#include "support/text.h"

/* Links the assembly texts, reporting as driver/link.h does. A single one is linked as it is. */
Status bundle_link(const Text *assemblies, int count, const char *path);

/* Makes a bundle that this process starts run the program of that index. */
void bundle_select(int member);

#endif
