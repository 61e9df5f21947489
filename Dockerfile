# A Linux in which pclc builds and runs, for x86-64 and for AArch64. The source tree is mounted, not
# copied: see docs/machines.md.
FROM debian:bookworm

COPY scripts/setup scripts/packages.txt /opt/pclc/
RUN sh /opt/pclc/setup container && rm -rf /var/lib/apt/lists/*

ENV LANG=C.UTF-8
WORKDIR /pclc
