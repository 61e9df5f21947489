# The object that compiled programs link. It is the same however pclc itself is built, so it takes
# none of CFLAGS. Its frame pointers lead from a run-time error to the callers.

RUNTIME_SOURCES := $(sort $(wildcard runtime/*.c))
RUNTIME_FLAGS := $(shell cat runtime/flags.txt)
EMBEDDED += runtime.o=$(BUILD)/runtime.o

# For another processor, driver/link.c compiles the library when it links a program.
EMBEDDED += $(foreach file,$(RUNTIME_SOURCES) $(wildcard runtime/*.h) runtime/flags.txt \
    support/utf8.h,runtime-source/$(file)=$(file))

# An error in writing names no callers, so the busiest routines do without.
$(BUILD)/runtime/linked/output.o: RUNTIME_FLAGS += -fomit-frame-pointer

$(BUILD)/runtime.o: $(RUNTIME_SOURCES:runtime/%.c=$(BUILD)/runtime/linked/%.o)
	$(CC) -r -nostdlib $^ -o $@

$(BUILD)/runtime/linked/%.o: runtime/%.c runtime/rules.mk runtime/flags.txt $(BUILD)/flags
	@mkdir -p $(@D)
	$(CC) -I. $(WARNINGS) $(RUNTIME_FLAGS) -MMD -MP -c $< -o $@
