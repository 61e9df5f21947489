GENERATED_SOURCES += $(BUILD)/parser/grammar.c

$(BUILD)/parser/grammar.c: parser/grammar.y | tools
	@mkdir -p $(@D)
	bison -Wall -Werror -o $@ $<
