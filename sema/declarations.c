/* The rules for declarations, and with them the walk over the whole program. */
#include "sema/sema.h"

#include "sema/checker.h"
#include "sema/warnings.h"

/* ---- Types ---- */

static const DataType *resolve_type(Checker *checker, const TypeSyntax *syntax);

/* `what` is "a variable", say. */
static const DataType *resolve_complete_type(Checker *checker, const TypeSyntax *syntax,
                                             const char *what)
{
    const DataType *type = resolve_type(checker, syntax);
    if (type->kind != KIND_OPEN_ARRAY)
        return type;
    const char *element = spell(checker, type->element);
    diagnose(checker->diagnostics, ERROR_ARRAY_SIZE, syntax->span,
             "%s cannot have the incomplete type 'array of %s'; give a size, 'array [n] of %s', or "
             "use the pointer '^array of %s' with 'new [n]'",
             what, element, element, element);
    return &unknown_type;
}

static const DataType *resolve_array(Checker *checker, const TypeSyntax *syntax)
{
    const DataType *element = resolve_complete_type(checker, syntax->element, "an array's element");
    if (syntax->length < 0 || is_unknown(element))
        return open_array_of(&checker->types, element);
    if (syntax->length == 0)
        diagnose(checker->diagnostics, ERROR_ARRAY_SIZE, syntax->span,
                 "an array's size must be at least 1");
    else if (syntax->length > SIZE_LIMIT / element->size)
        diagnose(checker->diagnostics, ERROR_LIMIT, syntax->span,
                 "this array is past the limit of 1 GiB for one type; 'new [n]' has no such limit");
    else
        return array_of(&checker->types, syntax->length, element);
    return &unknown_type;
}

static const DataType *resolve_type(Checker *checker, const TypeSyntax *syntax)
{
    Pos pos = syntax->span.begin;
    if (map_get(&checker->tree->stand_ins.types, pair_key(pos.line, pos.column)))
        return &unknown_type;
    switch (syntax->kind) {
    case TOKEN_INTEGER:
        return &integer_type;
    case TOKEN_REAL:
        return &real_type;
    case TOKEN_BOOLEAN:
        return &boolean_type;
    case TOKEN_CHAR:
        return &char_type;
    case TOKEN_CARET:
        return pointer_type_of(&checker->types, resolve_type(checker, syntax->element));
    default:
        return resolve_array(checker, syntax);
    }
}

/* ---- Headers ---- */

static const DataType *resolve_formal(Checker *checker, const Decl *formal)
{
    const DataType *type = resolve_type(checker, formal->type);
    if (formal->by_reference || !is_array(type))
        return type;
    const Identifier *first = formal->names;
    diagnose(checker->diagnostics, ERROR_ARRAY_BY_VALUE, name_span(first->name, first->pos),
             "an array cannot be passed by value; write 'var %s'", first->name->text);
    diagnostic_edit(checker->diagnostics, span_at(first->pos, 0), "var ");
    return &unknown_type;
}

static void declare_result(Checker *checker, const TypeSyntax *syntax)
{
    const DataType *type = resolve_type(checker, syntax);
    if (is_array(type)) {
        diagnose(checker->diagnostics, ERROR_ARRAY_BY_VALUE, syntax->span,
                 "a function cannot return an array; return a pointer, or fill a 'var' parameter");
        type = &unknown_type;
    }
    Name *name = name_intern(checker->arena, &checker->tree->names, "result", strlen("result"));
    checker->routine->result = symbol_new(checker, SYMBOL_VARIABLE, name, (Pos){0});
    checker->routine->result->type = type;
}

/* Opens the routine's scope with the header's parameters, which replace a forward header's. */
static void enter_header(Checker *checker, Routine *routine, const Subprogram *header)
{
    checker->routine = routine;
    routine->scope = routine->parameters = (SymbolVec){0};
    routine->result = NULL;
    for (const Decl *formal = header->formals; formal; formal = formal->next) {
        const DataType *type = resolve_formal(checker, formal);
        for (const Identifier *name = formal->names; name; name = name->next) {
            Symbol *parameter = declare_name(checker, SYMBOL_VARIABLE, name);
            parameter->type = type;
            parameter->is_parameter = true;
            parameter->by_reference = formal->by_reference;
            VEC_PUSH(checker->arena, &routine->parameters, parameter);
        }
    }
    if (header->result)
        declare_result(checker, header->result);
}

static bool types_differ(const Symbol *a, const Symbol *b)
{
    return !is_unknown(a->type) && !is_unknown(b->type) && a->type != b->type;
}

/* What differs between two headers, or NULL. */
static const char *header_difference(Checker *checker, const Routine *a, const Routine *b)
{
    if (!a->result != !b->result)
        return "whether it is a function";
    if (a->result && types_differ(a->result, b->result))
        return "the type of its result";
    if (a->parameters.count != b->parameters.count)
        return "the number of its parameters";
    for (int i = 0; i < a->parameters.count; i++) {
        const Symbol *one = a->parameters.items[i], *other = b->parameters.items[i];
        if (types_differ(one, other))
            return arena_printf(checker->arena, "the type of parameter %d", i + 1);
        if (one->by_reference != other->by_reference && one->type == other->type)
            return arena_printf(checker->arena, "the 'var' of parameter %d", i + 1);
    }
    return NULL;
}

static void check_against_forward(Checker *checker, const Symbol *symbol, const Routine *forward)
{
    const char *difference = header_difference(checker, forward, symbol->routine);
    if (!difference)
        return;
    diagnose(checker->diagnostics, ERROR_FORWARD,
             name_span(symbol->name, symbol->routine->definition->name->pos),
             "'%s' differs from its 'forward' header in %s; make the two agree", symbol->name->text,
             difference);
    note_declaration(checker, symbol);
}

/* ---- Blocks ---- */

static bool is_only_forward(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_ROUTINE && !symbol->routine->definition;
}

static Routine *routine_new(Checker *checker, const Identifier *name)
{
    Routine *routine = NEW(checker->arena, Routine);
    routine->name = name->name->text;
    routine->parent = checker->routine;
    routine->level = checker->routine ? checker->routine->level + 1 : 0;
    return routine;
}

static void check_body(Checker *checker, const Subprogram *definition);

static void check_subprogram(Checker *checker, const Subprogram *subprogram)
{
    Symbol *symbol = subprogram->name->name->meaning;
    bool was_announced =
        subprogram->block && symbol && symbol->owner == checker->routine && is_only_forward(symbol);
    if (!was_announced) {
        symbol = declare_name(checker, SYMBOL_ROUTINE, subprogram->name);
        symbol->routine = routine_new(checker, subprogram->name);
    }
    Routine *routine = symbol->routine, forward = *routine;
    enter_header(checker, routine, subprogram);
    if (subprogram->block) {
        routine->definition = subprogram;
        if (was_announced)
            check_against_forward(checker, symbol, &forward);
        check_body(checker, subprogram);
    }
    leave_scope(checker);
}

/* `*total` is the size of the block's variables so far. */
static void check_variables(Checker *checker, const Decl *decl, int64_t *total)
{
    const DataType *type = resolve_complete_type(checker, decl->type, "a variable");
    for (const Identifier *name = decl->names; name; name = name->next) {
        declare_name(checker, SYMBOL_VARIABLE, name)->type = type;
        if (*total <= SIZE_LIMIT && *total + type->size > SIZE_LIMIT)
            diagnose(checker->diagnostics, ERROR_LIMIT, name_span(name->name, name->pos),
                     "with '%s' this block's variables are past the limit of 1 GiB together; "
                     "'new' has no such limit",
                     name->name->text);
        *total += type->size;
    }
}

/* A `forward` header and a `goto` each promise something later in the block. */
static void check_promises(Checker *checker)
{
    SymbolVec scope = checker->routine->scope;
    for (int i = 0; i < scope.count; i++) {
        const Symbol *symbol = scope.items[i];
        const Name *name = symbol->name;
        if (is_only_forward(symbol) && name->meaning == symbol)
            diagnose(checker->diagnostics, ERROR_FORWARD, name_span(name, symbol->pos),
                     "'%s' is declared 'forward' but never defined; define it in the same block",
                     name->text);
        if (symbol->first_goto.line > 0 && symbol->placed_at.line == 0) {
            diagnose(checker->diagnostics, ERROR_LABEL, name_span(name, symbol->first_goto),
                     "the label '%s' is never placed; write '%s:' before a statement", name->text,
                     name->text);
            note_declaration(checker, symbol);
        }
    }
}

static void check_body(Checker *checker, const Subprogram *definition)
{
    int64_t variables_size = 0;
    for (const Decl *decl = definition->locals; decl; decl = decl->next) {
        if (decl->kind == DECL_VARIABLES)
            check_variables(checker, decl, &variables_size);
        else if (decl->kind == DECL_SUBPROGRAM)
            check_subprogram(checker, decl->subprogram);
        else
            for (const Identifier *name = decl->names; name; name = name->next)
                declare_name(checker, SYMBOL_LABEL, name);
    }
    check_stmt(checker, definition->block);
    check_promises(checker);
    checker->routine->id = checker->tree->routines.count;
    VEC_PUSH(checker->arena, &checker->tree->routines, checker->routine);
}

/* Whether it is about types, on a line where a stand-in may be the cause. */
static bool is_doubtful(const SyntaxTree *tree, const Diagnostic *diagnostic)
{
    DiagnosticCode code = diagnostic->code;
    if (tree->stand_ins.lines.count == 0 || (code < ERROR_ARRAY_SIZE && code != ERROR_RESULT))
        return false;
    for (int line = diagnostic->span.begin.line; line <= diagnostic->span.end.line; line++)
        if (map_get(&tree->stand_ins.lines, line))
            return true;
    return false;
}

/* The diagnostics before `first` are the parser's. */
static void drop_doubtful(const SyntaxTree *tree, Diagnostics *diagnostics, int first)
{
    int kept = first;
    for (int i = first; i < diagnostics->list.count; i++) {
        Diagnostic diagnostic = diagnostics->list.items[i];
        if (is_doubtful(tree, &diagnostic))
            diagnostics->error_count -= diagnostic.is_error;
        else
            diagnostics->list.items[kept++] = diagnostic;
    }
    diagnostics->list.count = kept;
}

bool check_program(SyntaxTree *tree, Diagnostics *diagnostics)
{
    Checker checker = {.tree = tree,
                       .arena = tree->arena,
                       .diagnostics = diagnostics,
                       .types = {.arena = tree->arena}};
    declare_library(&checker);
    checker.routine = routine_new(&checker, tree->main->name);
    checker.routine->definition = tree->main;
    int earlier = diagnostics->list.count;
    check_body(&checker, tree->main);
    drop_doubtful(tree, diagnostics, earlier);
    if (!diagnostics->has_true_error)
        find_warnings(tree, diagnostics);
    return diagnostics->error_count == 0;
}
