# Tests of pages, in Chromium and Firefox. They are no part of `make test`. A target for some
# depends on $(BROWSER_TOOLS), and its recipe is `$(RUN_IN_BROWSERS) FILES`.

# npm works on a copy, so that the source tree gets no node_modules.
$(BROWSER_TOOLS): $(addprefix tests/browser/,package.json package-lock.json .npmrc)
	@mkdir -p $(@D) && cp $^ $(@D)
	@if command -v npm >/dev/null; then cd $(@D) && \
		npm ci --prefer-offline --ignore-scripts --no-audit --no-fund --loglevel=error && touch $(@F); fi

NODE_IN_BROWSERS = PCLC='$(abspath $(PCLC))' BUILD='$(abspath $(BUILD))' \
	NODE_PATH='$(abspath $(dir $(BROWSER_TOOLS)))/node_modules' tests/browser/run
RUN_IN_BROWSERS = $(NODE_IN_BROWSERS) --test --test-reporter=spec $(if $(MATCH),--test-name-pattern='$(MATCH)')

browser-test: $(PCLC) $(BROWSER_TOOLS)
	$(RUN_IN_BROWSERS) tests/lab/explore/page_test.js tests/lab/bench/print_test.js

.PHONY: browser-test
