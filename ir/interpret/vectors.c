/* The vector operators, a lane at a time, in the scalar arithmetic of ir/arithmetic.c. */
#include "ir/interpret/vectors.h"

#include "ir/arithmetic.h"

static Scalar lane_of(const Lanes *lanes, Type vector, int64_t index)
{
    return lane_size(vector) == 1 ? (Scalar){lanes->bytes[index]} : lanes->words[index];
}

static Scalar result_lane(const Quad *quad, const Lanes args[3], int index)
{
    Type type = quad->type, scalar = type_of_letter('e', type);
    Scalar x = lane_of(&args[0], type, index), y = lane_of(&args[1], type, index);
    int64_t count = lane_count(type), place = args[2].words[0].integer;
    switch (quad->op) {
    case OP_COMPARE:
        return (Scalar){-(int64_t)relation_holds(quad->relation, scalar, x, y)};
    case OP_SELECT:
        return lane_of(&args[2], type, index).integer ? x : y;
    case OP_SPLAT:
        return args[0].words[0];
    case OP_SET_LANE:
        return index == place ? args[1].words[0] : x;
    case OP_SLIDE:
        return lane_of(&args[(index + place) / count], type, (index + place) % count);
    case OP_REVERSE:
        return lane_of(&args[0], type, count - 1 - index);
    case OP_BIT_CAST:
        return x;
    case OP_WIDEN:
        return (Scalar){args[0].bytes[index]};
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_SHIFT_RIGHT_UNSIGNED:
        return arithmetic_apply(quad->op, scalar, x, args[1].words[0]);
    default:
        return arithmetic_apply(quad->op, scalar, x, y);
    }
}

/* The lowest `width` bits of each lane, side by side. */
static Scalar packed(const Lanes *lanes, Type vector, int width)
{
    uint64_t bits = 0;
    for (int i = 0; i < lane_count(vector); i++)
        bits |= ((uint64_t)lane_of(lanes, vector, i).integer & ((1U << width) - 1)) << i * width;
    return (Scalar){(int64_t)bits};
}

static Scalar scalar_result(const Quad *quad, const Lanes args[3])
{
    uint64_t bits = (uint64_t)args[0].words[0].integer;
    switch (quad->op) {
    case OP_LANE:
        return lane_of(&args[0], quad->type, args[1].words[0].integer);
    case OP_NARROW:
        return packed(&args[0], quad->type, 8);
    case OP_MASK_BITS:
        return packed(&args[0], quad->type, 1);
    case OP_LOWEST_BIT:
        return (Scalar){bits ? __builtin_ctzll(bits) : 64};
    case OP_HIGHEST_BIT:
        return (Scalar){bits ? 63 - __builtin_clzll(bits) : -1};
    default:
        return (Scalar){__builtin_popcountll(bits)};
    }
}

Lanes vector_apply(const Quad *quad, const Lanes args[3])
{
    if (!is_vector(quad->result->type))
        return (Lanes){.words = {scalar_result(quad, args)}};
    Lanes result = {0};
    for (int i = 0; i < lane_count(quad->type); i++) {
        Scalar lane = result_lane(quad, args, i);
        if (lane_size(quad->type) == 1)
            result.bytes[i] = (uint8_t)lane.integer;
        else
            result.words[i] = lane;
    }
    return result;
}
