/* What the course's notation leaves out, and how it spells operands.
 *
 * Three kinds of quadruple get no line:
 *
 * - bookkeeping: lengths, links, the setting up of a frame, and what serves only those;
 * - the address of a variable in a frame record, since the variable's name will do;
 * - a load that can stand as an operand of its reader, or a store as the result of its writer.
 *
 * A load moves into its reader only if it would give the same there. So `x + f()` keeps its
 * `:=, x, -, $1` where x lies in memory, and the lines mean what the program does. */
#include "ir/course/view.h"

#include "ir/fragment.h"
#include "ir/library.h"
#include "ir/notation.h"

/* How one variable appears. Times count the quadruples from the end, so later is less. */
struct Appearance {
    const Quad *def;
    int def_count, uses_unseen;
    bool is_param;
    bool is_reference, is_link, is_array; /* as a parameter */
    bool is_shown, has_hidden_use;
    bool is_dereferenced, is_read_afar;
    int readers;        /* that show it, checks apart */
    const Quad *reader; /* the last quadruple that shows it */
    int read_time, next_def_time;
    bool is_folded;    /* its load stands in its place */
    const Quad *store; /* whose place stands in its place */
    const char *name;
};

static Appearance *appearance_of(const View *view, const Value *variable)
{
    return &view->appearances[variable->id];
}

static const Quad *only_def(const View *view, const Value *value, Opcode op)
{
    const Appearance *appearance = is_variable(value) ? appearance_of(view, value) : NULL;
    return appearance && appearance->def_count == 1 && appearance->def && appearance->def->op == op
               ? appearance->def
               : NULL;
}

/* ---- Addresses that have names ---- */

static const Object *home_at(const View *view, const Value *address)
{
    const Quad *field = only_def(view, address, OP_FIELD);
    return field ? field->field : address->kind == VALUE_ADDRESS ? address->object : NULL;
}

/* The home of a `var` parameter lends its name to what it points at. */
static const Object *reference_loaded_by(const View *view, const Quad *load)
{
    const Object *home = load && load->type == TYPE_POINTER ? home_at(view, arg(load, 0)) : NULL;
    return home && home->holds_reference ? home : NULL;
}

static const Object *object_at(const View *view, const Value *address)
{
    const Object *home = home_at(view, address);
    return home ? home : reference_loaded_by(view, only_def(view, address, OP_LOAD));
}

static bool is_var_parameter(const View *view, const Value *value)
{
    return is_variable(value) && appearance_of(view, value)->is_reference &&
           appearance_of(view, value)->def_count == 1;
}

/* For a load of a length: the address of the pointer that it belongs to; or NULL. */
static const Value *owner_of_length(const View *view, const Quad *load)
{
    const Quad *step = load->type == TYPE_LENGTH ? only_def(view, arg(load, 0), OP_ARRAY) : NULL;
    if (!step || !is_integer(arg(step, 1), 1) || step->size != type_size(TYPE_POINTER))
        return NULL;
    const Value *owner = arg(step, 0);
    return !is_variable(owner) || appearance_of(view, owner)->def_count == 1 ? owner : NULL;
}

/* ---- Bookkeeping ---- */

static bool is_length(const Value *variable)
{
    return variable->name && strstr(variable->name, ".length");
}

static bool is_frame_record(const View *view, const Value *value)
{
    if (value->kind == VALUE_ADDRESS)
        return strstr(value->object->name, ".frame") != NULL;
    return is_variable(value) && appearance_of(view, value)->is_link;
}

bool is_implicit_param(const Param *param)
{
    return param->is_link || is_length(param->value);
}

bool is_implicit_operand(const Quad *quad, int index)
{
    if (quad->op != OP_CALL)
        return index >= input_count(quad) || (quad->op == OP_DISPOSE && index == 1);
    const LibraryRoutine *routine = quad->callee->library;
    if (routine)
        return !routine->is_unknown && !routine->is_on_bytes && index > 0 &&
               routine->params[index - 1] == 'p';
    return is_implicit_param(&quad->callee->params.items[index]);
}

/* Whether the use only hands a length on, perhaps through the temporary of a swap. */
static bool passes_length_on(const Quad *quad, int index)
{
    if (quad->op == OP_COPY && !quad->result->name && has_one_use(quad->result))
        quad = quad->result->uses->quad;
    else if (is_implicit_operand(quad, index))
        return true;
    return quad->op == OP_STORE ? quad->type == TYPE_LENGTH
                                : quad->result && is_length(quad->result);
}

/* The optimiser may use a length for the program's own ends, as the bound of a loop. */
static bool computes_with_lengths(const Function *function)
{
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            for (int i = 0; i < quad->arg_count; i++)
                if (is_variable(arg(quad, i)) && is_length(arg(quad, i)) &&
                    !passes_length_on(quad, i))
                    return true;
    return false;
}

/* Lowering begins a function that has a frame by filling it, all at the position of `begin`. */
static bool fills_frame(const Quad *quad)
{
    const Function *function = quad->block->function;
    Pos start = function->entry->first->pos;
    return !function->program->may_be_optimised && function->slots.count > 0 &&
           quad->block == function->entry && op_is(quad->op, OP_WRITES) &&
           quad->pos.line == start.line && quad->pos.column == start.column;
}

static bool is_bookkeeping(const View *view, const Quad *quad)
{
    if (fills_frame(quad))
        return true;
    if (quad->op == OP_STORE)
        return quad->type == TYPE_LENGTH || is_frame_record(view, arg(quad, 1));
    if (!quad->result || (!quad_is_pure(quad) && quad->op != OP_LOAD))
        return false;
    if (is_length(quad->result) && !view->shows_lengths)
        return true;
    const Appearance *result = appearance_of(view, quad->result);
    return result->uses_unseen == 0 && !result->reader &&
           (result->has_hidden_use || is_length(quad->result) || quad->type == TYPE_LENGTH) &&
           (!quad->result->name || is_length(quad->result));
}

/* ---- The walk from the end ---- */

typedef struct {
    View *view;
    int time;
    int next_write_time[TYPE_COUNT]; /* to memory of each type */
} Walk;

static bool is_dereferenced_by(const Quad *quad, int index)
{
    if (quad->op == OP_CALL)
        return quad->callee->params.items[index].by_reference;
    return index == 0 && (quad->op == OP_LOAD || quad->op == OP_STORE || quad->op == OP_ARRAY);
}

static void note_reader(View *view, const Value *value, const Quad *reader, int time)
{
    Appearance *appearance = appearance_of(view, value);
    appearance->is_shown = true;
    appearance->readers += !op_is(reader->op, OP_CHECKS);
    appearance->is_read_afar |=
        reader->op == OP_PHI || (appearance->reader && appearance->reader->block != reader->block);
    if (!appearance->reader || time < appearance->read_time) {
        appearance->reader = reader;
        appearance->read_time = time;
    }
}

/* The operands of `quad` show on the line of `reader`; or nowhere, if that is NULL. */
static void note_operands(View *view, const Quad *quad, const Quad *reader, int time)
{
    const Value *owner = quad->op == OP_LOAD ? owner_of_length(view, quad) : NULL;
    if (reader && owner && is_variable(owner))
        note_reader(view, owner, reader, time);
    for (int i = 0; i < quad->arg_count; i++) {
        if (!is_variable(arg(quad, i)))
            continue;
        Appearance *appearance = appearance_of(view, arg(quad, i));
        appearance->uses_unseen--;
        if (!reader || owner || is_implicit_operand(quad, i)) {
            appearance->has_hidden_use = true;
        } else {
            appearance->is_dereferenced |= is_dereferenced_by(quad, i);
            note_reader(view, arg(quad, i), reader, time);
        }
    }
}

static bool is_plain_access(const Quad *quad, Opcode op)
{
    return quad && quad->op == op && quad->size == type_size(quad->type);
}

static bool can_fold_load(const Walk *walk, const Quad *load)
{
    const View *view = walk->view;
    if (!is_plain_access(load, OP_LOAD) || load->result->name)
        return false;
    const Appearance *loaded = appearance_of(view, load->result);
    if (loaded->def_count != 1 || loaded->uses_unseen > 0 || !loaded->reader ||
        loaded->readers > 1 || loaded->is_read_afar || loaded->reader->block != load->block)
        return false;
    const Value *address = arg(load, 0);
    bool has_name = object_at(view, address) || is_var_parameter(view, address);
    if (!has_name &&
        (loaded->is_dereferenced || /* there is no `[[$1]]` */
         (is_variable(address) && appearance_of(view, address)->next_def_time > loaded->read_time)))
        return false;
    return walk->next_write_time[load->type] <= loaded->read_time;
}

/* Lowering, like a student, computes into a temporary and then assigns it. */
static bool can_fold_store(const View *view, const Quad *store)
{
    if (!view->function->program->may_be_optimised || !is_plain_access(store, OP_STORE))
        return false;
    const Value *value = arg(store, 1);
    const Quad *writer = store->prev;
    return writer && writer->result == value && !value->name && has_one_use(value) &&
           appearance_of(view, value)->def_count == 1 && writer->op != OP_PHI &&
           writer->op != OP_LOAD && writer->op != OP_FIELD;
}

static void note_writes(Walk *walk, const Quad *quad)
{
    const LibraryRoutine *routine = quad->op == OP_CALL ? quad->callee->library : NULL;
    if (routine ? !routine->writes_chars : !op_is(quad->op, OP_WRITES | OP_CALLS))
        return;
    for (Type type = 0; type < TYPE_COUNT; type++)
        if (quad->op != OP_STORE || quad->type == type)
            walk->next_write_time[type] = walk->time;
}

static void unlist(View *view, const Quad *quad, const Quad *shown_by)
{
    map_put(view->arena, &view->unlisted, pointer_key(quad), (void *)shown_by);
}

static void visit(Walk *walk, const Quad *quad)
{
    View *view = walk->view;
    Appearance *result = quad->result ? appearance_of(view, quad->result) : NULL;
    if (is_bookkeeping(view, quad) || (result && object_at(view, quad->result))) {
        unlist(view, quad, quad);
        note_operands(view, quad, NULL, 0);
    } else if (result && can_fold_load(walk, quad)) {
        result->is_folded = true;
        unlist(view, quad, result->reader);
        note_operands(view, quad, result->reader, result->read_time);
    } else {
        if (can_fold_store(view, quad)) {
            appearance_of(view, arg(quad, 1))->store = quad;
            unlist(view, quad, quad->prev);
        }
        if (result)
            result->is_shown = true;
        note_operands(view, quad, quad, walk->time);
    }
    if (result)
        result->next_def_time = walk->time;
    note_writes(walk, quad);
}

static void count_defs_and_uses(const View *view)
{
    const Function *function = view->function;
    for (int i = 0; i < function->params.count; i++) {
        Param param = function->params.items[i];
        *appearance_of(view, param.value) = (Appearance){.def_count = 1,
                                                         .is_param = true,
                                                         .is_reference = param.by_reference,
                                                         .is_link = param.is_link,
                                                         .is_array = param.is_array};
    }
    for (const Block *block = function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            for (int i = 0; i < quad->arg_count; i++)
                if (is_variable(arg(quad, i)))
                    appearance_of(view, arg(quad, i))->uses_unseen++;
            if (quad->result) {
                appearance_of(view, quad->result)->def = quad;
                appearance_of(view, quad->result)->def_count++;
            }
        }
    }
}

/* ---- Names ---- */

static bool is_taken(const View *view, const char *name)
{
    return name_find(&view->taken, name, strlen(name)) != NULL;
}

/* The temporary that the fragment's own line sets, if the quadruple stems from such a line. */
static const char *written_temporary(const Fragment *fragment, const Quad *def)
{
    const char *text = def ? fragment->lines[def->pos.line].text : NULL;
    const char *z = text ? strrchr(text, ' ') + 1 : "";
    return z[0] == '$' && z[1] != '$' ? z : NULL;
}

/* In a fragment only the parameters keep their names. A namesake, or a variable of the optimiser's,
 * becomes a temporary, since a named variable would be live at the end. */
static void name_variable(View *view, const Value *value)
{
    if (!value || !is_variable(value) || !value->name)
        return;
    Appearance *appearance = appearance_of(view, value);
    if (appearance->name || !appearance->is_shown || object_at(view, value))
        return;
    const Fragment *fragment = view->function->program->fragment;
    const char *name = value->name;
    if (fragment && (is_taken(view, name) || !(appearance->is_param || is_temporary(value))))
        name = written_temporary(fragment, appearance->def);
    if (fragment ? name && !is_taken(view, name) : value == view->result || !is_named_result(value))
        appearance->name = name_unique(view->arena, &view->taken, name);
}

static void name_variables(View *view)
{
    const Function *function = view->function;
    for (int i = 0; i < function->params.count; i++) {
        appearance_of(view, function->params.items[i].value)->is_shown |=
            function->program->fragment != NULL;
        name_variable(view, function->params.items[i].value);
    }
    for (const Block *block = function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            for (int i = 0; i < quad->arg_count; i++)
                name_variable(view, arg(quad, i));
            name_variable(view, quad->result);
        }
    }
}

View *view_new(const Function *function, bool is_dump, int64_t temporaries, Arena *arena)
{
    View *view = NEW(arena, View);
    *view = (View){arena,
                   function,
                   is_dump,
                   temporaries,
                   NEW_ARRAY(arena, Appearance, function->value_count),
                   .result = result_variable_of(function)};
    view->shows_lengths = function->program->may_be_optimised && computes_with_lengths(function);
    count_defs_and_uses(view);
    Walk walk = {.view = view};
    for (const Block *block = function->last_block; block; block = block->prev) {
        for (const Quad *quad = block->last; quad; quad = quad->prev) {
            walk.time++;
            visit(&walk, quad);
        }
    }
    name_variables(view);
    return view;
}

const char *shown_name(const View *view, const Value *variable)
{
    return appearance_of(view, variable)->name;
}

/* ---- Spelling ---- */

static const char *keep(const View *view, Text *text)
{
    const char *kept = arena_string(view->arena, text->bytes, text->length);
    text_free(text);
    return kept;
}

static const char *spell_variable(View *view, const Value *variable)
{
    if (view->is_dump) {
        Text text = {0};
        dump_value(&text, view->function, variable);
        return keep(view, &text);
    }
    Appearance *appearance = appearance_of(view, variable);
    if (!appearance->name)
        appearance->name = arena_printf(view->arena, "$%lld", (long long)++view->temporaries);
    return appearance->name;
}

/* Its name in the source. If the optimiser has brought a namesake here, it keeps our `[@x]`. */
static const char *spell_object(View *view, const Object *object)
{
    const char *name = map_get(&view->object_names, pointer_key(object));
    if (name)
        return name;
    if (object->kind == OBJECT_STRING) {
        Text text = {0};
        print_quoted(&text, object->bytes, (size_t)object->size - 1);
        return keep(view, &text);
    }
    const char *dot = strrchr(object->name, '.');
    bool has_suffix = dot && dot[1] >= '0' && dot[1] <= '9';
    name = has_suffix ? arena_string(view->arena, object->name, (size_t)(dot - object->name))
                      : object->name;
    if (view->function->program->fragment) /* whose only objects are the optimiser's */
        name = arena_printf(view->arena, "[@%s]", name_unique(view->arena, &view->taken, name));
    else if (is_taken(view, name))
        name = arena_printf(view->arena, "[@%s]", object->name);
    else
        name = name_unique(view->arena, &view->taken, name);
    map_put(view->arena, &view->object_names, pointer_key(object), (void *)name);
    return name;
}

const char *spell_place(View *view, const Value *address)
{
    const Object *object = object_at(view, address);
    if (object)
        return spell_object(view, object);
    if (is_var_parameter(view, address))
        return spell_variable(view, address);
    return arena_printf(view->arena, "[%s]", spell_value(view, address));
}

const char *spell_scalar_place(View *view, const Value *address)
{
    const Object *home = home_at(view, address), *object = object_at(view, address);
    bool is_array = object
                        ? object->is_array && !(home && home->holds_reference)
                        : is_var_parameter(view, address) && appearance_of(view, address)->is_array;
    return is_array ? arena_printf(view->arena, "[%s]", spell_value(view, address))
                    : spell_place(view, address);
}

const char *spell_loaded(View *view, const Quad *load)
{
    const Value *owner = owner_of_length(view, load);
    return owner ? arena_printf(view->arena, "%s.length", spell_place(view, owner))
                 : spell_scalar_place(view, arg(load, 0));
}

static const char *spell_constant(const View *view, const Value *constant)
{
    if (constant->type == TYPE_CHAR &&
        (constant->constant.integer == ' ' || constant->constant.integer == ','))
        return constant->constant.integer == ' ' ? "' '" : "','";
    Text text = {0};
    print_constant(&text, constant);
    return keep(view, &text);
}

const char *spell_value(View *view, const Value *value)
{
    if (is_constant(value))
        return spell_constant(view, value);
    if (object_at(view, value) || is_var_parameter(view, value)) {
        const char *place = spell_place(view, value);
        return place[0] == '[' ? arena_string(view->arena, place + 1, strlen(place) - 2)
                               : arena_printf(view->arena, "@%s", place);
    }
    const Appearance *appearance = appearance_of(view, value);
    return appearance->is_folded ? spell_loaded(view, appearance->def)
                                 : spell_variable(view, value);
}

const char *spell_result(View *view, const Quad *quad)
{
    if (!quad->result)
        return "-";
    const Quad *store = appearance_of(view, quad->result)->store;
    return store ? spell_scalar_place(view, arg(store, 0)) : spell_variable(view, quad->result);
}
