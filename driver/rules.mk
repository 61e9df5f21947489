EMBEDDED += $(wildcard driver/help/*.txt)
