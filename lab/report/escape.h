/* Users' text in reports. Whatever bytes a name or a program's output holds, these functions append
 * valid UTF-8 that the report's reader takes as text: never as markup, a formula or a command. */
#ifndef LAB_REPORT_ESCAPE_H
#define LAB_REPORT_ESCAPE_H

#include "support/text.h"

#include <jansson.h>

/* Any bytes. Each one that is no part of a valid character becomes U+FFFD. */
void escape_utf8(Text *out, const char *bytes, size_t length);

/* The same as a new JSON string. */
json_t *escape_json(const char *bytes, size_t length);

/* Any bytes, for the content of an HTML or XML element or of an attribute in quotes. Control
 * characters other than tab and the line ends become U+FFFD, since XML cannot hold them. */
void escape_xml(Text *out, const char *bytes, size_t length);

/* One field of CSV. A leading apostrophe keeps a spreadsheet from running what looks like a
 * formula, so numbers that may be negative should not come this way. */
void escape_csv(Text *out, const char *string);

/* These three make a single line. LaTeX gets only what pdflatex can set without packages. */
void escape_terminal(Text *out, const char *string);
void escape_markdown(Text *out, const char *string);
void escape_latex(Text *out, const char *string);

#endif
