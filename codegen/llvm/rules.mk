# LLVM is loaded when it is asked for, so building needs none of it.
LIBS += -ldl
