/* The mod/ref table: what memory each subprogram may read and write, with all that it calls. */
#include "opt/print/listing.h"

#include "ir/ssa.h"

/* The analysis knows regions, not names. A large program's objects share them. */
typedef struct {
    const char *name;      /* of the first object in it */
    const Function *frame; /* in which that lies, or NULL */
    bool is_shared;
} Region;

typedef struct {
    const Listing *listing;
    const ModRef *modref;
    Region regions[REGION_COUNT];
} Effects;

static bool has_region(const Regions *set, int region)
{
    return set->words[region / 64] >> region % 64 & 1;
}

static void name_region(Effects *effects, const Pointers *pointers, Value *pointer,
                        const char *name, const Function *frame)
{
    Regions set = pointer_target(pointers, pointer).regions;
    for (int i = 0; i < REGION_COUNT; i++) {
        Region *region = &effects->regions[i];
        if (!has_region(&set, i))
            continue;
        if (region->name)
            region->is_shared |= strcmp(region->name, name) != 0;
        else
            *region = (Region){name, frame, false};
    }
}

static void name_regions_of(Effects *effects, const Pointers *pointers, const Quad *quad)
{
    for (int i = 0; i < quad->arg_count; i++) {
        if (arg(quad, i)->kind != VALUE_ADDRESS)
            continue;
        const Object *object = arg(quad, i)->object;
        name_region(effects, pointers, object->address,
                    object->kind == OBJECT_STRING ? "the strings" : object->name,
                    object->kind == OBJECT_SLOT ? quad->block->function : NULL);
    }
    if (quad->op == OP_FIELD)
        name_region(effects, pointers, quad->result, quad->field->name, NULL);
    if (op_is(quad->op, OP_ALLOCATES))
        name_region(effects, pointers, quad->result,
                    arena_printf(effects->listing->arena, "the new at %s",
                                 listed_quad(effects->listing, quad)->label),
                    NULL);
}

static void print_accesses(Text *out, const Effects *effects, const Function *function,
                           const Pointers *pointers, AccessKind kind)
{
    Regions accessed = {0};
    for (const Block *block = function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            Footprint footprint = quad_footprint(effects->modref, pointers, quad, kind);
            regions_add(&accessed, &footprint.regions);
        }
    }
    Arena arena = {0};
    StringVec names = {0};
    for (int i = 0; i < REGION_COUNT; i++) {
        const Region *region = &effects->regions[i];
        if (has_region(&accessed, i) && region->name &&
            (region->frame != function || region->is_shared))
            VEC_PUSH(
                &arena, &names,
                arena_printf(&arena, "%s%s", region->name, region->is_shared ? " and others" : ""));
    }
    text_add(out, kind == ACCESS_READ ? "  REF  " : "  MOD  ");
    print_set(out, names, 7);
    arena_free(&arena);
}

void print_modref(Text *out, const Listing *listing, const OptOptions *options)
{
    Arena *arena = listing->arena;
    FunctionVec functions = listing->program->functions;
    for (int i = 0; i < functions.count; i++)
        ssa_construct(functions.items[i], arena);
    Effects effects = {listing, .modref = modref_compute(listing->program, arena)};
    Pointers **pointers = NEW_ARRAY(arena, Pointers *, functions.count);
    for (int i = 0; i < functions.count; i++) {
        pointers[i] = pointers_find(modref_points_to(effects.modref), functions.items[i], arena);
        for (int k = 0; listing->program->fragment && k < functions.items[i]->params.count; k++) {
            Param param = functions.items[i]->params.items[k];
            if (param.by_reference)
                name_region(&effects, pointers[i], param.value, param.value->name, NULL);
        }
        for (const Block *block = functions.items[i]->entry; block; block = block->next)
            for (const Quad *quad = block->first; quad; quad = quad->next)
                name_regions_of(&effects, pointers[i], quad);
    }
    text_add(out, "Memory that each subprogram may write (MOD) and read (REF), its frame apart\n");
    for (int i = 0; i < functions.count; i++) {
        const Function *function = functions.items[i];
        if (!function_is_selected(options, function->name))
            continue;
        text_printf(out, "\n%s%s\n", function->name,
                    function_only_computes(effects.modref, function) ? ": has no side effect" : "");
        print_accesses(out, &effects, function, pointers[i], ACCESS_WRITE);
        print_accesses(out, &effects, function, pointers[i], ACCESS_READ);
    }
    text_add_char(out, '\n');
}
