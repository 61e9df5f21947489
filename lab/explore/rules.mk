# The page's files are built into pclc.
EMBEDDED += $(wildcard $(addprefix lab/explore/page/*.,html css js))
LIBS += -lz

# Neither of these is part of `make test`. They need eslint and tsc; and node, Chromium and Graphviz.
# NODE_PATH lets Debian's eslint run on a Node that is not Debian's.
lint-js:
	NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0 lab/explore/page tests/lab/explore tests/lab/bench
	tsc -p lab/explore/page

browser-test: $(PCLC)
	PCLC='$(abspath $(PCLC))' node --test tests/lab/explore/page_test.js tests/lab/bench/print_test.js

screenshot: $(PCLC)
	PCLC='$(abspath $(PCLC))' node tests/lab/explore/screenshot.js docs/explore.png

.PHONY: lint-js browser-test screenshot
