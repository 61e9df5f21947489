# Checks beyond `make test`. .ci/run runs them all.

C_FILES = $(sort $(shell find $(FOLDERS) tests examples -name '*.[ch]'))
SHELL_FILES = .ci/run packaging/completion.bash \
	$(shell grep -rlE '^\#!.*sh$$' scripts packaging examples tests --exclude='*.c')
SANITIZE := BUILD=$(BUILD)/sanitize PCLC=$(BUILD)/sanitize/pclc CPPFLAGS=-DARENA_USES_MALLOC \
	CFLAGS='-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all'

# The machine code is the same as in `make test`, so a few configurations are enough here.
sanitize:
	$(MAKE) $(SANITIZE) CONFIGS="--config=-O0 --config='-O3 -g --verify' --config='--interpret -O2'" test

format:
	clang-format -i $(C_FILES)

lint: lint-format lint-iso lint-shell lint-js lint-tidy

lint-format:
	@clang-format --dry-run -Werror $(C_FILES)

PROPER := $(filter-out runtime lab,$(FOLDERS))
lint-iso: $(GENERATED_SOURCES) $(GENERATED_HEADERS)
	@scripts/lint-iso $(BUILD) $(filter-out support/os/%.c,$(shell find $(PROPER) -name '*.[chly]'))

lint-shell:
	shellcheck $(SHELL_FILES)

# A stamp for each file, so that this runs in parallel and repeats only what has changed.
lint-tidy: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

$(BUILD)/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES)) | $(GENERATED_HEADERS)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(BASE_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@mv $@.log $@

doc-test: $(PCLC)
	scripts/doc-test README.md docs/*.md $(shell find tests examples -name README.md)

package-test: $(PCLC)
	+scripts/package-test

# The unit tests of the vector operators leave their programs in $AVX512_CASES.
SEED := 1
COUNT := 20
avx512-test: $(PCLC) $(BUILD)/unit-tests
	@rm -rf $(BUILD)/operators && mkdir $(BUILD)/operators
	@AVX512_CASES='$(abspath $(BUILD)/operators)' PCLC='$(abspath $(PCLC))' \
		$(BUILD)/unit-tests x86/vectors
	@scripts/avx512-test '$(abspath $(PCLC))' tests/conformance tests/programs examples/passes \
		tests/codegen $(BUILD)/operators $$(seq $(SEED) $$(($(SEED) + $(COUNT) - 1)))

.PHONY: avx512-test sanitize format lint lint-format lint-iso lint-shell lint-tidy doc-test package-test
