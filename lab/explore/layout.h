/* Laying out a page's graphs with one run of Graphviz. */
#ifndef LAB_EXPLORE_LAYOUT_H
#define LAB_EXPLORE_LAYOUT_H

#include <jansson.h>

/* In a Page of page/types.js, the graphs lose their `dot`, and those that there is time for get
 * `plain`. If Graphviz fails, the page gets `graphTrouble`. */
void lay_out_graphs(json_t *page);

#endif
