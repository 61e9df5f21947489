/* A compiled program has two global symbols. In a bundle each member's get its index as a suffix,
 * and a dispatcher takes their place. It jumps to the member that an environment variable names. */
#include "lab/run/bundle.h"

#include "driver/link.h"
#include "support/arena.h"

#include <stdio.h>
#include <stdlib.h>

#define SELECTOR "PCL_BUNDLE_MEMBER"

static void add_suffix(Text *out, const char *assembly, const char *symbol, int member)
{
    for (const char *found; (found = strstr(assembly, symbol)); assembly = found + strlen(symbol)) {
        text_add_bytes(out, assembly, (size_t)(found - assembly));
        text_printf(out, "%s_%d", symbol, member);
    }
    text_add(out, assembly);
}

/* All members have the same source name, so the first one's serves for all. */
static Text renamed(const Text *assembly, int member)
{
    Text once = {0}, twice = {0};
    add_suffix(&once, text_string(assembly), "pcl_main", member);
    if (member == 0)
        return once;
    add_suffix(&twice, once.bytes, "pcl_source_name", member);
    text_free(&once);
    return twice;
}

/* Jumps to members[atol(getenv(selector))]. */
static const char *const jumps[TARGET_COUNT] = {
    [TARGET_X86_64] = ".intel_syntax noprefix\n"
                      "  push rax\n"
                      "  lea rdi, [rip + selector]\n"
                      "  call getenv\n"
                      "  mov rdi, rax\n"
                      "  call atol\n"
                      "  pop rcx\n"
                      "  jmp qword ptr [members + 8 * rax]\n",
    [TARGET_AARCH64] = "  stp x29, x30, [sp, -16]!\n"
                       "  ldr x0, =selector\n"
                       "  bl getenv\n"
                       "  bl atol\n"
                       "  ldp x29, x30, [sp], 16\n"
                       "  ldr x16, =members\n"
                       "  ldr x16, [x16, x0, lsl 3]\n"
                       "  br x16\n",
};

static Text dispatcher(int count)
{
    Text text = {0};
    text_printf(&text,
                ".section .note.GNU-stack, \"\", @progbits\n"
                ".text\n"
                ".globl pcl_main\n"
                "pcl_main:\n%s"
                ".section .rodata\n"
                "selector: .string \"" SELECTOR "\"\n"
                ".balign 8\n"
                "members:\n",
                jumps[host_target()]);
    for (int i = 0; i < count; i++)
        text_printf(&text, "  .quad pcl_main_%d\n", i);
    return text;
}

Status bundle_link(const Text *assemblies, int count, const char *path)
{
    if (count == 1)
        return link_executable(host_target(), assemblies, 1, NULL, path);
    Arena arena = {0};
    Text *texts = NEW_ARRAY(&arena, Text, count + 1);
    for (int i = 0; i < count; i++)
        texts[i] = renamed(&assemblies[i], i);
    texts[count] = dispatcher(count);
    Status status = link_executable(host_target(), texts, count + 1, NULL, path);
    for (int i = 0; i <= count; i++)
        text_free(&texts[i]);
    arena_free(&arena);
    return status;
}

void bundle_select(int member)
{
    char digits[16];
    snprintf(digits, sizeof digits, "%d", member);
    setenv(SELECTOR, digits, true);
}
