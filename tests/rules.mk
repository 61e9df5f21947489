# The tests. Unit tests mirror the source folders, and are linked into one program.

UNIT_SOURCES := $(sort $(shell find tests -name '*_test.c') $(wildcard tests/unit/*.c))

$(BUILD)/unit-tests: LIBS += $(shell pkg-config --libs check)
$(BUILD)/unit-tests: $(UNIT_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/libpclc.a
	$(LINK)

# ONLY=text runs the files whose path contains the text. By default the folders run side by side, and
# the longest starts first, so that no core is left waiting for it at the end.
TEST_FOLDERS := $(sort $(foreach file,$(filter %_test.c,$(UNIT_SOURCES)),tests/$(word 2,$(subst /, ,$(file)))/))
ONLY := tests/opt/ $(filter-out tests/opt/,$(TEST_FOLDERS))
UNIT_RUNS := $(addprefix unit-test-of-,$(ONLY))

unit-test: $(UNIT_RUNS)

$(UNIT_RUNS): $(BUILD)/unit-tests $(PCLC)
	@PCLC='$(abspath $(PCLC))' $(BUILD)/unit-tests $(@:unit-test-of-%=%)

# Every program at every level, in the interpreter, and through LLVM if that is installed.
SUITES := tests/conformance tests/programs examples
CONFIGS := $(foreach level,0 1 2 3 s g,--config='-O$(level) --verify') --config=-O3 \
	--config='--interpret -O0' --config='--interpret -O3' --config='--backend=llvm -O2'

suite-test: $(PCLC)
	@$(if $(findstring llvm,$(CONFIGS)),'$(abspath $(PCLC))' --backend=llvm -f <examples/hello.pcl \
		>/dev/null 2>&1 || scripts/skip 'the suites with --backend=llvm' LLVM)
	'$(abspath $(PCLC))' grade --timeout=60 --memory=4G $(CONFIGS) $(SUITES)

test: unit-test suite-test

.PHONY: test unit-test $(UNIT_RUNS) suite-test
