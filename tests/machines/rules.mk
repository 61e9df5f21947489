# Other machines than this one. None of this is part of `make test`: see docs/machines.md.

ARM := $(BUILD)/aarch64
ARM_SUITES := tests/conformance tests/programs
UNDER_QEMU = '$(abspath $(PCLC))' grade --no-sandbox --timeout=60 $(ARM_SUITES) \
	--compiler="'$(CURDIR)/tests/machines/under-qemu' $(1)"

$(ARM)/libraries/unpacked: scripts/arm64-libraries
	scripts/arm64-libraries $(@D) libjansson-dev zlib1g-dev
	@touch $@

# Only the static libraries are there, so this pclc needs just the cross compiler's C library.
aarch64-pclc: $(ARM)/libraries/unpacked
	$(MAKE) BUILD=$(ARM) PCLC=$(ARM)/pclc CC=aarch64-linux-gnu-gcc CFLAGS=-O1 \
		LDFLAGS=-L$(ARM)/libraries/usr/lib/aarch64-linux-gnu

$(ARM)/cross-runtime.o: $(PCLC)
	@mkdir -p $(@D)
	'$(abspath $(PCLC))' --target=aarch64 --emit=runtime -o $@

aarch64-cross-test: $(ARM)/cross-runtime.o
	$(call UNDER_QEMU,cross '$(abspath $(PCLC))' '$(abspath $<)' -O0)
	$(call UNDER_QEMU,cross '$(abspath $(PCLC))' '$(abspath $<)' -O3)

aarch64-interpreter-test: aarch64-pclc $(PCLC)
	$(call UNDER_QEMU,interpret '$(abspath $(ARM)/pclc)' -O2)

aarch64-test: aarch64-cross-test aarch64-interpreter-test

clone-test:
	+@tests/machines/clone-test

.PHONY: aarch64-pclc aarch64-cross-test aarch64-interpreter-test aarch64-test clone-test
