#!/bin/sh
# Gradescope runs this once, to build the image. The archive must also hold run_autograder,
# suite/, and pclc.tar.gz from `make dist`.
set -eu
cd "${AUTOGRADER:-/autograder}/source"

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y build-essential flex bison pkg-config libjansson-dev
# What the students' compilers need.
apt-get install -y llvm-dev clang

mkdir pclc
tar -xzf pclc.tar.gz -C pclc --strip-components=1
make -C pclc -j"$(nproc)"
