#!/bin/sh
# Gradescope runs this once, to build the image. The archive must also hold run_autograder,
# suite/, and pclc.tar.gz from `make dist`.
set -eu
cd "${AUTOGRADER:-/autograder}/source"

mkdir pclc
tar -xzf pclc.tar.gz -C pclc --strip-components=1
pclc/scripts/setup
make -C pclc

# What the students' compilers need besides.
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y build-essential llvm-dev clang
