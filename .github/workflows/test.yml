# Checked with actionlint. It has not been run.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 180
    defaults:
      run:
        shell: bash
    env:
      LOOPX_USAGE_PING: "0"
    steps:
      - name: Keep LF line ends
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: npm install --global pnpm@10

      # Ubuntu 24.04 denies bubblewrap, which is DSH's sandbox, the user namespace that it needs.
      - name: Set up DSH's sandbox
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap
          sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os != 'Windows'
        run: npm run ${{ contains(fromJSON('["schedule", "workflow_dispatch"]'), github.event_name) && 'test:full' || 'test' }}

      # The scenario harness is POSIX-only, and so are the unit tests that use it or stand shell scripts in for programs.
      - name: Linters, build and portable tests
        if: runner.os == 'Windows'
        run: |
          pnpm install --frozen-lockfile
          pnpm exec biome check --error-on-warnings .
          pnpm exec tsc
          pnpm build
          pnpm exec publint
          pnpm exec vitest run --project unit test/package.test.ts test/programs/client test/platform/host test/views/goalbar/row \
            test/work/driver/waits test/work/resume/policy test/views/commands/status test/turns/history \
            test/platform/loopx/admission test/platform/loopx/goal.test test/platform/loopx/differences
          python -m pip install --requirement scripts/python-tools.txt
          python -m pytest test/python/test_redact.py test/python/test_redact_known.py

  docker:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm install --global pnpm@10
      - name: Set up DSH's sandbox
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap
          sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run smoke:docker
