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

.PHONY: lint-playground
