/* Calls, and the run-time checks, whose failures are calls too.
 *
 * The runtime touches none of the program's memory but the chars that it is handed. Its
 * declarations say so, which lets LLVM keep variables in registers across output and checks. */
#include "codegen/llvm/writer.h"

#include "ir/library.h"

static void add_to_list(Text *list, const char *item)
{
    text_add(list, list->length > 0 ? ", " : "");
    text_add(list, item);
}

/* ---- Calls ---- */

/* The runtime takes and gives booleans and chars as 64-bit integers. */
static bool is_widened(Type type)
{
    return type == TYPE_BOOLEAN || type == TYPE_CHAR;
}

static const char *runtime_type(Type type)
{
    return is_widened(type) ? "i64" : llvm_type(type);
}

static void declare_routine(Writer *writer, const LibraryRoutine *routine)
{
    Text params = {0};
    for (const char *letter = routine->params; *letter; letter++) {
        add_to_list(&params, runtime_type(type_of_letter(*letter, TYPE_NONE)));
        if (*letter == 'p')
            text_add(&params, routine->writes_chars ? " nocapture" : " nocapture readonly");
    }
    if (routine->can_fault)
        add_to_list(&params, "i64");
    declare(writer, "declare %s @%s(%s) %s nounwind", runtime_type(routine->result),
            routine->symbol, text_string(&params),
            strchr(routine->params, 'p') ? "inaccessiblemem_or_argmemonly" : "inaccessiblememonly");
    text_free(&params);
}

static const char *arguments_of(Writer *writer, const Quad *call)
{
    const LibraryRoutine *routine = call->callee->library;
    Text list = {0};
    for (int i = 0; i < call->arg_count; i++) {
        const char *argument = typed(writer, arg(call, i));
        if (routine && is_widened(arg(call, i)->type))
            argument = spell(writer, "i64 %s", intermediate(writer, "zext %s to i64", argument));
        add_to_list(&list, argument);
    }
    if (routine && routine->can_fault)
        add_to_list(&list, position_of(writer, call));
    const char *arguments = spell(writer, "%s", text_string(&list));
    text_free(&list);
    return arguments;
}

void print_call(Writer *writer, const Quad *call)
{
    const LibraryRoutine *routine = call->callee->library;
    Type type = call->callee->result_type;
    const char *text = arguments_of(writer, call);
    if (routine) {
        declare_routine(writer, routine);
        text = spell(writer, "call %s @%s(%s)", runtime_type(type), routine->symbol, text);
    } else {
        text = spell(writer, "call %s %s(%s)", llvm_type(type),
                     function_symbol(writer, call->callee), text);
    }

    print_call_entry(writer, call);
    if (type == TYPE_NONE)
        instruction(writer, "%s", text);
    else if (!call->result)
        intermediate(writer, "%s", text);
    else if (routine && is_widened(type))
        define(writer, call, "trunc i64 %s to %s", intermediate(writer, "%s", text),
               llvm_type(type));
    else
        define(writer, call, "%s", text);
    print_call_exit(writer, call);
}

/* ---- Checks ---- */

typedef struct {
    const char *predicate, *limit; /* the check holds if x compares so with the limit, or with y */
    const char *symbol, *params;   /* of the failure, which takes a position last */
} CheckForm;

static const CheckForm check_forms[OP_COUNT] = {
    [OP_CHECK_BOUNDS] = {"ult", NULL, "pcl_fail_bounds", "i64, i64, "},
    [OP_CHECK_NIL] = {"ne", "null", "pcl_fail_nil", ""},
    [OP_CHECK_DIVISOR] = {"ne", "0", "pcl_fail_divisor", ""},
    [OP_CHECK_SIZE] = {"sge", "1", "pcl_fail_size", "i64, "},
    [OP_CHECK_CHAR] = {"ule", "255", "pcl_fail_char", "i64, "},
    [OP_CHECK_INTEGER] = {NULL, NULL, "pcl_fail_integer", "double, "},
};

/* `params` and `arguments` are those before the position, each with its comma. */
static const char *failure_call(Writer *writer, const Quad *check, const char *symbol,
                                const char *params, const char *arguments)
{
    declare(writer, "declare void @%s(%si64) cold noreturn nounwind%s", symbol, params,
            check->proved_by ? "" : " inaccessiblememonly");
    return spell(writer, "call void @%s(%s%s)", symbol, arguments, position_of(writer, check));
}

static const char *failed_assertion(Writer *writer, const Quad *check)
{
    const char *pass = check->proved_by;
    int size = (int)strlen(pass) + 1;
    declare(writer, "@pass.%s = private constant %s", pass, llvm_bytes(writer, pass, size));
    return failure_call(writer, check, "pcl_fail_assertion", "i8*, ",
                        spell(writer, "i8* bitcast ([%d x i8]* @pass.%s to i8*), ", size, pass));
}

void print_check(Writer *writer, const Quad *check)
{
    CheckForm form = check_forms[check->op];
    const char *type = llvm_type(check->type), *x = operand(writer, arg(check, 0));
    const char *arguments = *form.params ? spell(writer, "%s %s, ", type, x) : "";
    if (check->arg_count > 1) {
        form.limit = operand(writer, arg(check, 1));
        arguments = spell(writer, "%s%s %s, ", arguments, type, form.limit);
    }
    const char *holds = form.predicate ? intermediate(writer, "icmp %s %s %s, %s", form.predicate,
                                                      type, x, form.limit)
                                       : fits_integer(writer, x);

    const char *passed = block_label(writer, check->block, ++writer->checks_passed);
    const char *failed = spell(writer, "fault-%d", ++writer->failure_count);
    instruction(writer, "br i1 %s, label %%%s, label %%%s", holds, passed, failed);
    text_printf(writer->out, "%s:\n", passed);

    const char *call = check->proved_by
                           ? failed_assertion(writer, check)
                           : failure_call(writer, check, form.symbol, form.params, arguments);
    Text *body = writer->out;
    writer->out = &writer->failures;
    text_printf(writer->out, "%s: ; at %d:%d\n", failed, check->pos.line, check->pos.column);
    print_call_entry(writer, check);
    instruction(writer, "%s", call);
    text_add(writer->out, "  unreachable\n");
    writer->out = body;
}
