# How long the language server takes to answer, and how much memory it needs.
LINES_OF_PCL := 5000

$(BUILD)/bench-lsp: $(BUILD)/lab/lsp/bench/main.o $(BUILD)/libpclc.a
	$(LINK)

bench-lsp: $(BUILD)/bench-lsp $(PCLC)
	@$(BUILD)/bench-lsp '$(abspath $(PCLC))' $(LINES_OF_PCL)

.PHONY: bench-lsp
