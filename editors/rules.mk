# The editors' support. None of this is part of `make` or `make test`: see docs/editors.md.

# npm works on a copy, so that the source tree gets no node_modules.
EXTENSION := $(BUILD)/vscode
EXTENSION_FILES := $(wildcard $(addprefix editors/vscode/,*.js *.json *.md .npmrc .vscodeignore)) LICENSE

$(EXTENSION)/copied: $(EXTENSION_FILES)
	@mkdir -p $(@D)
	@cp $^ $(@D) && touch $@

$(EXTENSION)/installed: editors/vscode/package-lock.json | $(EXTENSION)/copied
	cd $(@D) && npm ci --prefer-offline --ignore-scripts --omit=optional --no-audit --no-fund --loglevel=error
	@touch $@

$(BUILD)/pcl.vsix: $(EXTENSION)/copied $(EXTENSION)/installed
	cd $(EXTENSION) && node_modules/.bin/vsce package --allow-missing-repository -o ../pcl.vsix

vsix: $(BUILD)/pcl.vsix

vscode-test: $(PCLC)
	+@if command -v npm >/dev/null; then $(MAKE) packed-vscode-test; else scripts/skip $@ npm; fi

packed-vscode-test: $(BUILD)/pcl.vsix
	NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0 editors/vscode tests/editors
	tsc -p $(EXTENSION)
	PCLC='$(abspath $(PCLC))' BUILD='$(abspath $(BUILD))' node --test tests/editors/vscode_test.js

# Both the linter and the type checker of Lua.
LUALS ?= lua-language-server
lint-lua:
	$(LUALS) --check=editors --checklevel=Hint --logpath='$(abspath $(BUILD))/luals'
	$(LUALS) --check=tests/editors --configpath='$(abspath editors/.luarc.json)' --checklevel=Hint \
		--logpath='$(abspath $(BUILD))/luals'

.PHONY: vsix vscode-test packed-vscode-test lint-lua
