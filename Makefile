# pclc. `make` builds ./pclc; the README lists the other targets.
#
# Everything generated goes to $(BUILD). A part with needs of its own adds them in a file named
# rules.mk in its folder.

BUILD ?= build
PCLC ?= pclc
CFLAGS ?= -O2 -g
# CI sets WERROR=-Werror. By default a newer compiler's new warning does not stop a user's build.
WARNINGS := -Wall -Wextra $(WERROR) -Wshadow -Wstrict-prototypes -Wmissing-prototypes
# The two -f flags give AArch64 the arithmetic of x86-64: no fused multiply-add, and a signed char.
BASE_FLAGS := -std=c11 -D_GNU_SOURCE -ffp-contract=off -fsigned-char -I. -I$(BUILD)
LIBS := -lm -lpthread

FOLDERS := $(wildcard support lexer parser sema ir target opt codegen runtime driver lab)
# Files with a `main` are left out of the library that pclc and the tests share.
SOURCES := $(filter-out %/main.c,$(sort $(shell find $(FOLDERS) -name '*.c')))
GENERATED_SOURCES :=
GENERATED_HEADERS :=
EMBEDDED := $(wildcard examples/passes/*.pcl)
# Tests of pages depend on it: see tests/browser/rules.mk.
BROWSER_TOOLS := $(BUILD)/browser/installed

all: $(PCLC)

include $(sort $(shell find $(FOLDERS) tests packaging scripts editors -name rules.mk))

OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(GENERATED_SOURCES:.c=.o) $(BUILD)/embedded.o
COMPILE = $(CC) $(BASE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(PCLC): $(BUILD)/driver/main.o $(BUILD)/libpclc.a
	$(LINK)

$(BUILD)/libpclc.a: $(OBJECTS) $(BUILD)/file-list
	@rm -f $@
	@$(AR) rcsT $@ $(OBJECTS)

$(BUILD)/%.o: %.c $(BUILD)/flags | $(GENERATED_HEADERS)
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/%.o: $(BUILD)/%.c $(BUILD)/flags | $(GENERATED_HEADERS)
	$(COMPILE)

$(BUILD)/embedded.o: scripts/embed $(BUILD)/file-list \
		$(foreach file,$(EMBEDDED),$(lastword $(subst =, ,$(file))))
	@sh scripts/embed $(sort $(EMBEDDED)) >$(@:.o=.s)
	$(CC) -c $(@:.o=.s) -o $@

# These two files change only when their text does, so new flags or a deleted source rebuild
# exactly what they should.
record = @mkdir -p $(@D); echo '$(1)' | cmp -s - $@ || echo '$(1)' >$@
$(BUILD)/flags: tools
	$(call record,$(CC) $(BASE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS))
$(BUILD)/file-list: tools
	$(call record,$(OBJECTS) $(EMBEDDED))

tools:
	@for tool in $(firstword $(CC)) flex bison pkg-config; do command -v $$tool >/dev/null || \
		{ echo "make: $$tool is missing; scripts/setup installs it" >&2; exit 1; }; done
	@for library in jansson libseccomp zlib; do pkg-config --exists $$library || \
		{ echo "make: the library $$library is missing; scripts/setup installs it" >&2; exit 1; }; done

demo: $(PCLC)
	'$(abspath $(PCLC))' run -O2 examples/hello.pcl
	'$(abspath $(PCLC))' bench quicksort dijkstra

docs: $(PCLC)
	scripts/update-docs '$(abspath $(PCLC))'
	scripts/update-listings '$(abspath $(PCLC))' $$(grep -l '^<!-- listing: ' docs/*.md)

clean:
	rm -rf $(BUILD)

distclean: clean
	rm -f $(PCLC)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)

.PHONY: all tools demo docs clean distclean
.DELETE_ON_ERROR:
MAKEFLAGS += --no-builtin-rules

# Use every core, unless -j is given or the goals must run in order, as in `make clean all`.
ifeq ($(MAKELEVEL)$(filter %clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc)
endif
