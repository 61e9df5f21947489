# `pclc explain` prints from the manual.
EMBEDDED += docs/diagnostics.md
LIBS += -ljansson -ldl
