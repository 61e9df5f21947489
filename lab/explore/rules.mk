# The page's files are built into pclc.
EMBEDDED += $(wildcard $(addprefix lab/explore/page/*.,html css js))
LIBS += -lz

# It needs eslint and tsc. NODE_PATH lets Debian's eslint run on a Node that is not Debian's.
lint-js:
	NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0 lab/explore/page tests/browser tests/lab/explore tests/lab/bench
	tsc -p lab/explore/page

screenshot: $(PCLC) $(BROWSER_TOOLS)
	BROWSERS=chromium $(NODE_IN_BROWSERS) tests/lab/explore/screenshot.js docs/explore.png

.PHONY: lint-js screenshot
