/* Users' text goes to the page as the bytes that it is, since jansson.ts can read Windows-1253 as
 * well as UTF-8. */
#include "lab/report/escape.h"

json_t *escape_json(const char *bytes, size_t length)
{
    return json_stringn(bytes, length);
}
