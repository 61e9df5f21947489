/* `pclc [options] FILE`: which outputs a call makes, and where they go. */
#include "driver/commands.h"
#include "driver/effect.h"
#include "driver/fix.h"
#include "driver/link.h"
#include "driver/machine.h"
#include "driver/pipeline.h"
#include "support/os/file.h"
#include "support/os/output.h"

typedef struct {
    Emit emit;
    const char *path;
    Text contents;
} Product;

typedef VEC(Product) Products;

static bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

static const char *with_extension(Arena *arena, const char *path, const char *extension)
{
    return arena_printf(arena, "%.*s%s", (int)(path_extension(path) - path), path, extension);
}

static const char *default_path(Compilation *compilation)
{
    const Options *options = &compilation->options;
    if (options->emit == EMIT_COURSE || options->emit == EMIT_EXE)
        return "a.out";
    if (options->names_output_after_input && !is_standard_stream(options->input))
        return with_extension(&compilation->arena, path_base(options->input), ".s");
    return "-";
}

/* The assembly comes before the quadruples, because it is best made from their SSA form. */
static Products plan_products(Compilation *compilation)
{
    const Options *options = &compilation->options;
    Arena *arena = &compilation->arena;
    Products products = {0};
    Product asked = {options->emit == EMIT_COURSE ? EMIT_EXE : options->emit,
                     .path = options->output ? options->output : default_path(compilation)};
    VEC_PUSH(arena, &products, asked);

    bool input_is_file = !is_standard_stream(options->input) && is_regular_file(options->input);
    if (options->emit != EMIT_COURSE || !input_is_file)
        return products;
    Language language = compilation_language(compilation);
    Product assembly = {EMIT_ASM, .path = with_extension(arena, options->input, ".asm")};
    Product quads = {EMIT_IMM, .path = with_extension(arena, options->input, ".imm")};
    if (language != LANGUAGE_ASM)
        VEC_PUSH(arena, &products, assembly);
    if (language == LANGUAGE_PCL)
        VEC_PUSH(arena, &products, quads);
    return products;
}

/* An output may not take the name of a file of ours that holds something else. Compilers of the
 * course often keep LLVM IR in their .imm files. */
static Status check_extension(Emit emit, const char *path)
{
    static const struct {
        const char *extension, *name;
        unsigned emits;
    } kinds[] = {
        {".imm", "a file of quadruples", 1U << EMIT_IMM | 1U << EMIT_LLVM},
        {".asm", "a file of assembly", 1U << EMIT_ASM},
        {".s", "a file of assembly", 1U << EMIT_ASM},
        {".result", "a program's expected output", ~(1U << EMIT_EXE | 1U << EMIT_RUNTIME)},
    };
    for (int i = 0; i < COUNT_OF(kinds); i++)
        if (output_has_extension(path, kinds[i].extension) && !(kinds[i].emits >> emit & 1))
            return output_refuse_name(path, kinds[i].name);
    return STATUS_OK;
}

static Status check_paths(Compilation *compilation, Products products)
{
    Arena *arena = &compilation->arena;
    for (int i = 0; i < products.count; i++) {
        const char *path = products.items[i].path;
        const char *profile = compilation->options.profile_use;
        if (output_check_spares(path, compilation->options.input) != STATUS_OK ||
            (profile && output_check_spares(path, profile) != STATUS_OK))
            return STATUS_USAGE;
        for (int k = 0; k < i; k++)
            if (strcmp(path_destination(arena, path),
                       path_destination(arena, products.items[k].path)) == 0 &&
                strcmp(path_destination(arena, path), "/dev/null") != 0)
                return usage_error("two outputs would be named '%s'", path);
    }
    Status status = STATUS_OK;
    for (int i = 0; i < products.count && status == STATUS_OK; i++)
        status = check_extension(products.items[i].emit, products.items[i].path);
    return status;
}

static Status write_products(Products products)
{
    Outputs outputs = {0};
    for (int i = 0; i < products.count; i++) {
        const Product *product = &products.items[i];
        if (product->emit != EMIT_NOTHING)
            outputs_add(&outputs, product->path, &product->contents, product->emit == EMIT_EXE);
    }
    return outputs_finish(&outputs);
}

/* A fragment makes no executable, so a call that asks for tables or passes wants only those. */
static void choose_output_of_fragment(Options *options)
{
    if (options->emit != EMIT_COURSE || options->output)
        return;
    if (options->analyses.count > 0)
        options->emit = EMIT_NOTHING;
    else if (options->opt.has_list || options->opt.level != LEVEL_0)
        options->emit = EMIT_IMM;
}

static Status make_products(Compilation *compilation, bool fixes)
{
    if (compilation_is_fragment(compilation))
        choose_output_of_fragment(&compilation->options);
    Products products = plan_products(compilation);
    const Options *options = &compilation->options;
    Status status = check_options_take_effect(options, compilation_language(compilation), false);
    if (status == STATUS_OK)
        status = check_paths(compilation, products);
    if (status == STATUS_OK && fixes)
        status = fix_source(compilation);
    for (int i = 0; i < products.count && status == STATUS_OK; i++) {
        Product *product = &products.items[i];
        status = compile_to_text(compilation, product->emit, &product->contents);
    }
    if (status == STATUS_OK)
        status = compilation_report(compilation);
    if (status == STATUS_OK)
        status = write_products(products);
    for (int i = 0; i < products.count; i++)
        text_free(&products.items[i].contents);
    return status;
}

static Status write_runtime(const Options *options)
{
    if (!options->output)
        return usage_error("--emit=runtime needs -o, such as '-o runtime.o'");
    if (options->input)
        return usage_error("--emit=runtime is the same for every program, and takes no input file");
    if (check_options_take_effect(options, LANGUAGE_PCL, false) != STATUS_OK ||
        output_check(options->output) != STATUS_OK ||
        check_extension(EMIT_RUNTIME, options->output) != STATUS_OK)
        return STATUS_USAGE;
    Text runtime = {0};
    Status status = runtime_object(target_of(options), &runtime);
    if (status == STATUS_OK)
        status = output_write(options->output, &runtime);
    text_free(&runtime);
    return status;
}

static Status compile(Options *options, bool fixes)
{
    if (options->emit == EMIT_RUNTIME && fixes)
        return usage_error("--fix has no effect with --emit=runtime, which reads no program");
    if (options->emit == EMIT_RUNTIME)
        return write_runtime(options);
    if (!options->input && !options->reads_stdin_by_default)
        return usage_error("no input file; see 'pclc --help'");
    if (!options->input)
        options->input = "-";
    Compilation *compilation = compilation_open(options);
    Status status = compilation ? make_products(compilation, fixes) : STATUS_USAGE;
    compilation_free(compilation);
    return status;
}

Status compile_main(int count, const char *const *args)
{
    if (wants_help(count, args))
        return print_help("pclc");
    Arena arena = {0};
    Options options = {0};
    bool fixes = false;
    Status status = STATUS_OK;
    for (int index = 0; index < count && status == STATUS_OK;) {
        if (strcmp(args[index], "--fix") == 0) {
            fixes = true;
            index++;
        } else {
            status = options_take(&options, &arena, count, args, &index);
        }
    }
    if (status == STATUS_OK)
        status = compile(&options, fixes);
    arena_free(&arena);
    return status;
}
