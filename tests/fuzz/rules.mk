# `make fuzz-parsers` runs libFuzzer on the PCL front end and on the .imm reader, for SECONDS each.
# The corpora grow in $(FUZZ_BUILD), where an input that fails is saved too; give such a file to
# $(FUZZ_BUILD)/fuzz-pcl or fuzz-imm to repeat the failure.

SECONDS := 60
FUZZ_BUILD := $(BUILD)/libfuzzer
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZ_SEEDS := $(wildcard examples/*.pcl tests/conformance/*/*.pcl)
FUZZ_RUN = $(FUZZ_BUILD)/fuzz-$(1) -max_total_time=$(SECONDS) -max_len=4096 -timeout=20 \
	-artifact_prefix=$(FUZZ_BUILD)/$(1)- $(FUZZ_BUILD)/corpus-$(1)

$(BUILD)/fuzz-pcl $(BUILD)/fuzz-imm: $(BUILD)/fuzz-%: $(BUILD)/tests/fuzz/%.o \
		$(BUILD)/tests/fuzz/fuzz.o $(BUILD)/libpclc.a
	$(LINK) -fsanitize=fuzzer

fuzz-targets:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='$(FUZZ_FLAGS)' CPPFLAGS=-DARENA_USES_MALLOC \
		FOLDERS='support lexer parser sema ir' $(FUZZ_BUILD)/fuzz-pcl $(FUZZ_BUILD)/fuzz-imm

fuzz-pcl: fuzz-targets
	@mkdir -p $(FUZZ_BUILD)/corpus-pcl
	$(call FUZZ_RUN,pcl) tests/conformance

fuzz-imm: fuzz-targets $(PCLC)
	@mkdir -p $(FUZZ_BUILD)/corpus-imm
	@for seed in $(FUZZ_SEEDS); do for level in O0 O3; do \
		$(abspath $(PCLC)) -w -$$level -i $$seed >$(FUZZ_BUILD)/corpus-imm/$${seed##*/}-$$level \
		|| exit 1; done; \
		$(abspath $(PCLC)) -w --notation=course -i $$seed | sed '1d; /endu/,$$d' \
		>$(FUZZ_BUILD)/corpus-imm/$${seed##*/}-fragment; done
	$(call FUZZ_RUN,imm)

fuzz-parsers: fuzz-pcl fuzz-imm

.PHONY: fuzz-targets fuzz-pcl fuzz-imm fuzz-parsers
