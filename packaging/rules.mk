# Installing and packaging.

# The GNU names of the folders. PREFIX is another spelling of prefix.
PREFIX ?= /usr/local
prefix = $(PREFIX)
exec_prefix = $(prefix)
bindir = $(exec_prefix)/bin
datarootdir = $(prefix)/share
datadir = $(datarootdir)
mandir = $(datarootdir)/man
docdir = $(datarootdir)/doc/pclc

VERSION := $(shell sed -n 's/.*define PCLC_VERSION "\(.*\)"/\1/p' support/base.h)
RELEASE := pclc-$(VERSION)
DISTRIBUTED := $(FOLDERS) tests examples docs editors packaging scripts .ci .clang-format .clang-tidy \
	.gitignore .gitattributes .devcontainer .dockerignore Dockerfile \
	Makefile README.md CHANGELOG.md LICENSE

$(BUILD)/pclc.1: packaging/man-page $(PCLC)
	packaging/man-page '$(abspath $(PCLC))' >$@

# A path for the shell, under DESTDIR. Not every shell expands the tilde of `prefix=~/x`.
staged = '$(DESTDIR)$(if $(filter ~/%,$(firstword $(1))),$(subst ~/,$(HOME)/,$(1)),$(1))'
COMPLETION = $(call staged,$(datarootdir)/bash-completion/completions/pclc)
DOCUMENTS := README.md CHANGELOG.md LICENSE docs examples

install: $(PCLC) $(BUILD)/pclc.1
	install -D -m 755 $(PCLC) $(call staged,$(bindir)/pclc)
	install -D -m 644 $(BUILD)/pclc.1 $(call staged,$(mandir)/man1/pclc.1)
	install -D -m 644 packaging/completion.bash $(COMPLETION)
	install -d $(call staged,$(datadir)/pclc) $(call staged,$(docdir))
	cp -R tests/conformance editors/vim $(call staged,$(datadir)/pclc)
	cp -R $(DOCUMENTS) $(call staged,$(docdir))
	chmod -R u=rwX,go=rX $(call staged,$(datadir)/pclc)
	cd $(call staged,$(docdir)) && chmod -R u=rwX,go=rX $(DOCUMENTS)

# docdir may be shared with other programs, so only what `install` put there goes.
uninstall:
	rm -f $(call staged,$(bindir)/pclc) $(call staged,$(mandir)/man1/pclc.1) $(COMPLETION)
	rm -rf $(call staged,$(datadir)/pclc) $(foreach name,$(DOCUMENTS),$(call staged,$(docdir)/$(name)))
	-rmdir $(call staged,$(docdir))

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(RELEASE).tar.gz --transform='s,^,$(RELEASE)/,S' --sort=name \
		--owner=0 --group=0 --exclude=a.out --exclude='examples/*.imm' --exclude='examples/*.asm' \
		$(DISTRIBUTED)

deb: $(PCLC)
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb prefix=/usr
	packaging/make-deb $(BUILD)/deb $(VERSION) \
		$(BUILD)/pclc_$(VERSION)_$$(dpkg --print-architecture).deb

.PHONY: install uninstall dist deb
