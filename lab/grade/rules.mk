# Neither of these is part of `make test`.
class-test: $(PCLC)
	@scripts/class-test '$(abspath $(PCLC))'

STUDENTS := 80
TESTS := 500
bench-grade: $(PCLC)
	@scripts/bench-grade '$(abspath $(PCLC))' $(STUDENTS) $(TESTS)

.PHONY: class-test bench-grade
