/* Putting the files of page/ and the data together into one HTML file. */
#ifndef LAB_EXPLORE_PAGE_H
#define LAB_EXPLORE_PAGE_H

#include "support/text.h"

#include <jansson.h>

/* `data` is a Page of page/types.js. */
void write_page(Text *out, const json_t *data);

#endif
