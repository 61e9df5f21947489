# The benchmark suite is built into pclc.
EMBEDDED += $(wildcard $(addprefix examples/bench/*.,pcl c input txt)) lab/bench/report/report.css

# How fast pclc compiles. SHAPES='ifs typical:10000' chooses programs, and PEER= leaves gcc out.
# Growth is measured under OPTIONS.
PEER ?= gcc
OPTIONS ?= -O3

$(BUILD)/bench-compile: $(BUILD)/lab/bench/compile/main.o $(BUILD)/libpclc.a
	$(LINK)

bench-compile: $(BUILD)/bench-compile $(PCLC)
	@mkdir -p $(BUILD)/shapes
	@$(BUILD)/bench-compile '$(abspath $(PCLC))' '$(PEER)' '$(OPTIONS)' $(BUILD)/shapes $(SHAPES)

latex-test: $(PCLC)
	@scripts/latex-test $(abspath $(PCLC))

.PHONY: bench-compile latex-test
