# Makes the integer arithmetic of stored quadruples wrap at 32 bits, and refuses larger constants.

function emit(op, x, y) { printf "%d: %s, %s, %s, %s\n", 1000000 + added++, op, x, y, target }

/^; (procedure|function) / { split("", is_integer) }
/^; var .*: integer$/ {
    count = split($0, names, /[ ,:]+/)
    for (i = 3; i < count; i++)
        is_integer[names[i]] = 1
}
{ print }
/^[0-9]+: / {
    split($0, field, /[:,] /)
    for (i = 3; i <= 4; i++)
        if (field[i] ~ /^-?[0-9]+$/ && (field[i] + 0 > 2147483647 || field[i] + 0 < -2147483648))
            exit 1
    target = $NF
    if (is_integer[target]) {
        emit("mod", target, "4294967296")
        emit("+", target, "6442450944")
        emit("mod", target, "4294967296")
        emit("-", target, "2147483648")
    }
}
