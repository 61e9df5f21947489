/* The data of a large page, compressed. page/model.js has the browser unpack it. */
#ifndef LAB_EXPLORE_PACK_H
#define LAB_EXPLORE_PACK_H

#include "support/text.h"

/* Appends a JSON string: `data` through gzip, in Base64. Appends nothing if gzip fails. */
bool add_packed(Text *out, const Text *data);

#endif
