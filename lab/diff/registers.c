/* A register holds many values in turn, so no single renaming relates two allocations. Instead the
 * listings are read side by side, and the results of two lines that match get the same number. The
 * reading runs straight down, and knows nothing again after a jump or a call. */
#include "lab/diff/registers.h"

#include "support/base.h"

#include <stdlib.h>
#include <string.h>

enum {
    WIDTHS = 4,
    MOST_OPERANDS = 6
};

static const char *const general_names[GENERAL_REGISTERS][WIDTHS] = {
    {"rax", "eax", "ax", "al"},      {"rbx", "ebx", "bx", "bl"},
    {"rcx", "ecx", "cx", "cl"},      {"rdx", "edx", "dx", "dl"},
    {"rsi", "esi", "si", "sil"},     {"rdi", "edi", "di", "dil"},
    {"rbp", "ebp", "bp", "bpl"},     {"r8", "r8d", "r8w", "r8b"},
    {"r9", "r9d", "r9w", "r9b"},     {"r10", "r10d", "r10w", "r10b"},
    {"r11", "r11d", "r11w", "r11b"}, {"r12", "r12d", "r12w", "r12b"},
    {"r13", "r13d", "r13w", "r13b"}, {"r14", "r14d", "r14w", "r14b"},
    {"r15", "r15d", "r15w", "r15b"},
};

typedef struct {
    const char *kind; /* NULL if it is no register */
    int number;
} NamedRegister;

static NamedRegister register_named(const char *word, size_t length)
{
    static const char *const vector_kinds[] = {"xmm", "ymm", "zmm"};
    for (int i = 0; i < COUNT_OF(vector_kinds) && length > 3; i++) {
        char *end;
        unsigned long number = strtoul(word + 3, &end, 10);
        if (strncmp(word, vector_kinds[i], 3) == 0 && end == word + length &&
            number < VECTOR_REGISTERS)
            return (NamedRegister){vector_kinds[i], GENERAL_REGISTERS + (int)number};
    }
    for (int number = 0; number < GENERAL_REGISTERS && length >= 2 && length <= 4; number++) {
        for (int width = 0; width < WIDTHS; width++) {
            const char *name = general_names[number][width];
            if (name[0] == word[0] && name[1] == word[1] && strncmp(name, word, length) == 0 &&
                !name[length])
                return (NamedRegister){general_names[0][width], number};
        }
    }
    return (NamedRegister){0};
}

const char *register_stem(const char *word, size_t length)
{
    return register_named(word, length).kind;
}

/* ---- What an instruction does ---- */

typedef struct {
    int count, registers[MOST_OPERANDS];
    int first_read; /* those before it are only written */
    bool writes_first;
    bool hides_effects; /* it leaves, or writes registers that it does not name */
} Effects;

/* Each of the `beginnings` is followed by a blank. */
static bool begins_with_any(const char *op, const char *beginnings)
{
    for (size_t length; (length = strcspn(beginnings, " ")) > 0; beginnings += length + 1)
        if (strncmp(op, beginnings, length) == 0)
            return true;
    return false;
}

static Effects effects_of(const char *line)
{
    const char *op = line + strspn(line, " "), *operands = op + strcspn(op, " ");
    operands += strspn(operands, " ");
    Effects effects = {0};
    bool is_all_one = true;
    for (const char *word = operands; *word && effects.count < MOST_OPERANDS;) {
        size_t length = strcspn(word, " ,[]+-*{}");
        NamedRegister named = register_named(word, length);
        if (named.kind) {
            effects.writes_first |= word == operands;
            effects.registers[effects.count++] = named.number;
            is_all_one &= named.number == effects.registers[0];
        }
        word += MAX(length, 1);
    }

    bool is_product = begins_with_any(op, "imul mul ");
    bool has_three = strchr(operands, ',') != strrchr(operands, ',');
    effects.hides_effects = begins_with_any(op, "jmp ret call cqo cdq idiv ") ||
                            (!strchr(operands, ',') && (is_product || begins_with_any(op, "div ")));
    effects.writes_first &=
        !effects.hides_effects && !begins_with_any(op, "cmp test push ucomi vucomi vptest ");
    if (effects.count > 1 && is_all_one && !strchr(operands, '[') && strstr(op, "xor"))
        effects.first_read = effects.count;
    else if (effects.writes_first)
        effects.first_read =
            has_three || begins_with_any(op, "mov lea pop set cvt sqrt tzcnt lzcnt v ");
    return effects;
}

/* ---- Following values ---- */

static bool read_same_values(const RegisterValues *known, const Effects *old, const Effects *new)
{
    for (int i = MIN(old->first_read, new->first_read); i < MIN(old->count, new->count); i++) {
        int before = known->values[0][old->registers[i]],
            after = known->values[1][new->registers[i]];
        if (before && after && before != after)
            return false;
    }
    return true;
}

bool follow_common_line(RegisterValues *known, const char *before, const char *after)
{
    Effects old = effects_of(before), new = effects_of(after);
    if (strcmp(before, after) != 0 && !read_same_values(known, &old, &new))
        return false;
    if (old.hides_effects) {
        memset(known->values, 0, sizeof known->values);
    } else if (old.writes_first && new.writes_first) {
        known->last_value++;
        known->values[0][old.registers[0]] = known->values[1][new.registers[0]] = known->last_value;
    }
    return true;
}

void follow_changed_line(RegisterValues *known, int side, const char *line)
{
    Effects effects = effects_of(line);
    if (effects.hides_effects)
        memset(known->values[side], 0, sizeof known->values[side]);
    else if (effects.writes_first)
        known->values[side][effects.registers[0]] = 0;
}
