# The tests. Unit tests mirror the source folders, and are linked into one program.

UNIT_SOURCES := $(sort $(shell find tests -name '*_test.c') $(wildcard tests/unit/*.c))

$(BUILD)/unit-tests: LIBS += $(shell pkg-config --libs check)
$(BUILD)/unit-tests: $(UNIT_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/libpclc.a
	$(LINK)

# ONLY=text runs the files whose path contains the text.
unit-test: $(BUILD)/unit-tests $(PCLC)
	PCLC=$(abspath $(PCLC)) $(BUILD)/unit-tests $(ONLY)

test: unit-test

.PHONY: test unit-test
