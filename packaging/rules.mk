# Installing and packaging.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*define PCLC_VERSION "\(.*\)"/\1/p' support/base.h)
ROOT = $(DESTDIR)$(PREFIX)
RELEASE := pclc-$(VERSION)
DISTRIBUTED := $(FOLDERS) tests examples docs packaging scripts .ci .clang-format .clang-tidy \
	.gitignore Makefile README.md CHANGELOG.md LICENSE

$(BUILD)/pclc.1: packaging/man-page $(PCLC)
	packaging/man-page '$(abspath $(PCLC))' >$@

install: $(PCLC) $(BUILD)/pclc.1
	install -D -m 755 $(PCLC) '$(ROOT)/bin/pclc'
	install -D -m 644 $(BUILD)/pclc.1 '$(ROOT)/share/man/man1/pclc.1'
	install -D -m 644 packaging/completion.bash '$(ROOT)/share/bash-completion/completions/pclc'
	install -d '$(ROOT)/share/pclc' '$(ROOT)/share/doc/pclc'
	cp -R tests/conformance '$(ROOT)/share/pclc/'
	cp -R README.md CHANGELOG.md LICENSE docs examples '$(ROOT)/share/doc/pclc/'
	chmod -R u=rwX,go=rX '$(ROOT)/share/pclc' '$(ROOT)/share/doc/pclc'

uninstall:
	rm -f '$(ROOT)/bin/pclc' '$(ROOT)/share/man/man1/pclc.1' \
		'$(ROOT)/share/bash-completion/completions/pclc'
	rm -rf '$(ROOT)/share/pclc' '$(ROOT)/share/doc/pclc'

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(RELEASE).tar.gz --transform='s,^,$(RELEASE)/,S' --sort=name \
		--owner=0 --group=0 --exclude=a.out --exclude='examples/*.imm' --exclude='examples/*.asm' \
		$(DISTRIBUTED)

deb: $(PCLC)
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb PREFIX=/usr
	strip $(BUILD)/deb/usr/bin/pclc
	gzip -9n $(BUILD)/deb/usr/share/man/man1/pclc.1
	install -d $(BUILD)/deb/DEBIAN
	sed -e 's/@VERSION@/$(VERSION)/' -e "s/@LIBC@/$$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)/" \
		packaging/control >$(BUILD)/deb/DEBIAN/control
	dpkg-deb --root-owner-group --build $(BUILD)/deb $(BUILD)/pclc_$(VERSION)_amd64.deb

.PHONY: install uninstall dist deb
