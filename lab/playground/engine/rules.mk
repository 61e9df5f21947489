# pclc as WebAssembly. It needs `scripts/setup playground`, and its tests need Node.js and npm too.

ENGINE := lab/playground/engine
WASM := $(BUILD)/wasm
PCLC_WASM := $(WASM)/pclc.wasm
WASM_CC ?= clang

# Of others' code the module holds wasi-libc, compiler-rt and the inline functions of Jansson's header.
ENGINE_LICENCES := wasi-libc=/usr/share/doc/wasi-libc/copyright \
	Jansson=/usr/share/doc/libjansson-dev/copyright \
	compiler-rt=$(lastword $(sort $(wildcard /usr/share/doc/libclang-rt-*-dev-wasm32/copyright)))

# wasi/ takes the place of what needs Linux or LLVM. The linker drops what no request reaches.
SOURCES := $(filter-out $(ENGINE)/wasi/%,$(SOURCES))
WASM_SOURCES := $(filter-out support/os/% ir/read/% ir/profile.c codegen/llvm/% runtime/% driver/% lab/%,$(SOURCES)) \
	support/os/path.c $(patsubst %,driver/%.c,effect machine options pipeline) \
	$(patsubst %,runtime/%.c,callers cpu failure heap input output real_text) \
	$(filter-out %/explore.c %/layout.c %/pack.c %/page.c,$(wildcard lab/explore/*.c)) \
	lab/diff/sections.c driver/difference.c lab/lsp/positions.c lab/lsp/problems.c \
	$(wildcard $(ENGINE)/*.c $(ENGINE)/wasi/*.c)
WASM_OBJECTS := $(WASM_SOURCES:%.c=$(WASM)/%.o) \
	$(patsubst %,$(WASM)/generated/%.o,lexer/scanner parser/grammar wasm/embedded)

WASM_TARGET := --target=wasm32-wasi -msign-ext -mnontrapping-fptoint
WASM_FLAGS := $(WASM_TARGET) $(BASE_FLAGS) -isystem $(WASM)/include -D_WASI_EMULATED_SIGNAL \
	$(WARNINGS) -Os
$(WASM)/ir/interpret/machine.o: WASM_EXTRA := -O2

# The stack lies first in memory, so that an overflow traps. Memory ends at 2 GiB, which keeps every
# address a positive number in JavaScript.
$(PCLC_WASM): $(WASM_OBJECTS) $(WASM)/imports
	$(WASM_CC) $(WASM_TARGET) -mexec-model=reactor $(WASM_OBJECTS) -o $@ -Wl,--strip-all \
		-Wl,--export=answer,--export=allocate,--export=forget,--allow-undefined-file=$(WASM)/imports \
		-Wl,--wrap=sbrk,--stack-first,-z,stack-size=16777216,--max-memory=2147483648

$(WASM)/imports: $(ENGINE)/jansson.ts | $(WASM)/include
	@grep -o '\<json_[a-z_]*' $< >$@

WASM_COMPILE = mkdir -p $(@D) && $(WASM_CC) $(WASM_FLAGS) $(WASM_EXTRA) -MMD -MP -c $< -o $@
$(WASM)/%.o: %.c $(WASM)/flags | $(WASM)/include
	$(WASM_COMPILE)
$(WASM)/generated/%.o: $(BUILD)/%.c $(WASM)/flags | $(WASM)/include
	$(WASM_COMPILE)

$(WASM)/flags: tools
	$(call record,$(WASM_CC) $(WASM_FLAGS))

# Jansson's header, without the rest of the host's.
$(WASM)/include:
	@echo '#include <stdio.h>' | $(WASM_CC) --target=wasm32-wasi -fsyntax-only -xc - 2>/dev/null || \
		{ echo "make: clang or wasi-libc is missing; 'scripts/setup playground' installs them" >&2; exit 1; }
	@mkdir -p $@ && cp "$$(pkg-config --variable=includedir jansson)"/jansson*.h $@

$(WASM)/embedded.c: docs/diagnostics.md | $(WASM)/include
	@{ echo '#include "support/embedded.h"'; echo 'static const unsigned char bytes[] = {'; \
		od -An -v -tu1 $< | sed 's/[0-9]\+/&,/g'; echo '0};'; \
		echo 'const EmbeddedFile embedded_files[] = {{"$<", (const char *)bytes, sizeof bytes - 1}, {0}};'; } >$@

playground-engine: $(PCLC_WASM)

# $(WEB) is defined after this file is read, so its name is spelt out. lab/playground/rules.mk has
# the rules for it.
$(WASM)/for-node/client.js: $(BUILD)/web/installed $(BUILD)/web/copied
	@$(BUILD)/web/node_modules/.bin/esbuild --bundle --platform=node --log-level=warning --outdir=$(@D) \
		$(patsubst %,$(BUILD)/web/$(ENGINE)/%.ts,client service worker)

engine-test: $(PCLC) $(PCLC_WASM) $(WASM)/for-node/client.js
	PCLC='$(abspath $(PCLC))' WASM='$(abspath $(WASM))' \
		node --test --test-reporter=spec tests/lab/playground/engine/*_test.js

.PHONY: playground-engine engine-test
