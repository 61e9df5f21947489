# The object that compiled programs link. It is the same however pclc itself is built, so it takes
# none of CFLAGS. Its frame pointers lead from a run-time error to the callers.

RUNTIME_SOURCES := $(sort $(wildcard runtime/*.c))
RUNTIME_FLAGS := -O2 -fPIE -fvisibility=hidden -fno-stack-protector -fcf-protection=none \
    -fno-omit-frame-pointer
EMBEDDED += runtime.o=$(BUILD)/runtime.o

# An error in writing names no callers, so the busiest routines do without.
$(BUILD)/runtime/linked/output.o: RUNTIME_FLAGS += -fomit-frame-pointer

$(BUILD)/runtime.o: $(RUNTIME_SOURCES:runtime/%.c=$(BUILD)/runtime/linked/%.o)
	$(CC) -r -nostdlib $^ -o $@

$(BUILD)/runtime/linked/%.o: runtime/%.c runtime/rules.mk $(BUILD)/flags
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(WARNINGS) $(RUNTIME_FLAGS) -MMD -MP -c $< -o $@
