/* Decoding and comparing names. */
#include "lab/grade/names.h"

#include "support/source.h"

#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>

static bool is_utf8(const char *text)
{
    for (const char *end = text + strlen(text); text < end; text += character_size(text, end))
        if ((unsigned char)*text >= 0x80 && character_size(text, end) == 1)
            return false;
    return true;
}

/* Code page 1253 has its capitals from 0xc1, where 737 has only lines for boxes. 737 has nearly all
 * its letters from 0x80 to 0xaf, where 1253 has only one, at 0xa2. */
static const char *code_page_of(const char *text)
{
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        if (*byte >= 0xc1 && *byte <= 0xdf)
            return "CP1253";
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        if (*byte >= 0x80 && *byte <= 0xaf && *byte != 0xa2)
            return "CP737";
    return "CP1253";
}

const char *name_in_utf8(Arena *arena, const char *text)
{
    if (is_utf8(text))
        return text;
    iconv_t converter = iconv_open("UTF-8", code_page_of(text));
    if ((intptr_t)converter == -1)
        return text;
    size_t length = strlen(text), room = 3 * length;
    char *converted = arena_alloc(arena, room + 1), *from = (char *)text, *to = converted;
    iconv(converter, &from, &length, &to, &room);
    iconv_close(converter);
    return length == 0 ? converted : text;
}

/* For a character of two bytes. 0 for an accent that stands by itself, as macOS writes them. */
static unsigned plain_letter(unsigned code)
{
    static const unsigned short accented[] = u"άέήίϊΐόύϋΰώςΆΈΉΊΪΌΎΫΏ";
    static const unsigned short plain[] = u"αεηιιιουυυωσαεηιιουυω";
    for (int i = 0; accented[i]; i++)
        if (accented[i] == code)
            return plain[i];
    if (code >= u'Α' && code <= u'Ω')
        return code - u'Α' + u'α';
    return code >= 0x300 && code < 0x370 ? 0 : code;
}

/* Takes the letters and digits at *next, up to the next blank or sign. */
static const char *take_word(Arena *arena, const char **next, const char *end)
{
    Text word = {0};
    while (*next < end && ((unsigned char)**next >= 0x80 || isalnum((unsigned char)**next))) {
        const char *bytes = *next;
        int size = character_size(bytes, end);
        *next += size;
        unsigned code = size == 2 ? plain_letter((bytes[0] & 0x1fU) << 6 | (bytes[1] & 0x3fU)) : 0;
        if (size == 1)
            text_add_char(&word, (char)tolower((unsigned char)*bytes));
        else if (size > 2)
            text_add_bytes(&word, bytes, (size_t)size);
        else if (code)
            text_printf(&word, "%c%c", 0xc0 | code >> 6, 0x80 | (code & 0x3f));
    }
    const char *copy = arena_string(arena, text_string(&word), word.length);
    text_free(&word);
    return copy;
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *name_key(Arena *arena, const char *name)
{
    StringVec words = {0};
    for (const char *end = name + strlen(name); name < end; name += name < end) {
        const char *word = take_word(arena, &name, end);
        if (*word)
            VEC_PUSH(arena, &words, word);
    }
    if (words.count > 0)
        qsort((void *)words.items, (size_t)words.count, sizeof *words.items, compare_words);
    const char *key = "";
    for (int i = 0; i < words.count; i++)
        key = arena_printf(arena, "%s%s ", key, words.items[i]);
    return key;
}
