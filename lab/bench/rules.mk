# The benchmark suite is built into pclc.
EMBEDDED += $(wildcard $(addprefix examples/bench/*.,pcl c input txt)) lab/bench/report.css
