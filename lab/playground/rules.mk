# The playground. None of this is part of `make` or `make test`: see docs/playground.md.

# npm and its tools work in a copy of the sources, so that the tree itself gets no node_modules.
WEB := $(BUILD)/web
WEB_FILES := $(shell find lab/playground lab/explore/page -type f)

$(WEB)/installed: $(addprefix lab/playground/,package.json package-lock.json .npmrc)
	@command -v npm >/dev/null || { echo 'make: the playground needs Node.js and npm' >&2; exit 1; }
	@mkdir -p $(@D) && cp $^ $(@D)
	cd $(@D) && npm ci --prefer-offline --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@

$(WEB)/file-list: tools
	$(call record,$(WEB_FILES))

$(WEB)/copied: $(WEB_FILES) $(WEB)/file-list
	@rm -rf $(WEB)/lab && cp --parents $(WEB_FILES) $(WEB) && touch $@

lint-playground: $(WEB)/installed $(WEB)/copied
	cd $(WEB) && node_modules/.bin/tsc -p lab/playground
	cd $(WEB) && node_modules/.bin/eslint --max-warnings 0 lab/playground
	NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0 tests/lab/playground

$(BUILD)/playground/index.html: $(WEB)/installed $(WEB)/copied $(PCLC_WASM) LICENSE docs/language.md \
		$(wildcard $(addprefix examples/,*.pcl *.input */*.pcl */*.input))
	cd $(WEB) && node lab/playground/build.js '$(CURDIR)' '$(abspath $(@D))' '$(abspath $(PCLC_WASM))' \
		$(ENGINE_LICENCES)

playground: $(BUILD)/playground/index.html

playground-test: playground $(PCLC) $(BROWSER_TOOLS)
	BUILD='$(abspath $(BUILD))' node --test --test-reporter=spec tests/lab/playground/page_site_test.js
	$(RUN_IN_BROWSERS) tests/lab/playground/page_test.js

playground-bench: playground $(BROWSER_TOOLS)
	BROWSERS=chromium $(NODE_IN_BROWSERS) tests/lab/playground/page_bench.js
	BROWSERS=firefox $(NODE_IN_BROWSERS) tests/lab/playground/page_bench.js

playground-screenshot: playground $(BROWSER_TOOLS)
	BROWSERS=chromium $(NODE_IN_BROWSERS) tests/lab/playground/page_screenshot.js docs/playground.png

.PHONY: lint-playground playground playground-test playground-bench playground-screenshot
