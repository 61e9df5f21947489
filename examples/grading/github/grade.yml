# Grades a class of compilers. Copy this file to .github/workflows/ of a private repository with:
#
#     grade-shard, merge-shards   the two scripts beside this file
#     pclc.tar.gz                 from `make dist`
#     suite/                      the tests
#     submissions/                Moodle's download, or a folder or an archive for each student
name: Grade
on: workflow_dispatch
permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install pclc and the students' tools
        run: |
          mkdir "$RUNNER_TEMP/pclc"
          tar -xzf pclc.tar.gz -C "$RUNNER_TEMP/pclc" --strip-components=1
          "$RUNNER_TEMP/pclc/scripts/setup"
          sudo apt-get update
          sudo apt-get install -y build-essential llvm-dev clang
          make -C "$RUNNER_TEMP/pclc"
          sudo make -C "$RUNNER_TEMP/pclc" install
      - run: sh grade-shard ${{ matrix.shard }} ${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: grades

  gradebook:
    needs: grade
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
          path: grades
      - run: sh merge-shards
      - uses: actions/upload-artifact@v4
        with:
          name: gradebook
          path: grades
