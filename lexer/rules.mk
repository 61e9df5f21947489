GENERATED_SOURCES += $(BUILD)/lexer/scanner.c

$(BUILD)/lexer/scanner.c: lexer/scanner.l | tools
	@mkdir -p $(@D)
	flex -o $@ $<
