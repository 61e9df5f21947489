/* The data of a large page, compressed. page/model.js has the browser unpack it. */
#ifndef LAB_EXPLORE_PACK_H
#define LAB_EXPLORE_PACK_H

#include "support/text.h"

/* Appends a JSON string: `data` in zlib's format, in Base64. */
void add_packed(Text *out, const Text *data);

#endif
