name: Grade

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install gradlings
        run: |
          python -I -m venv "$RUNNER_TEMP/gradlings"
          "$RUNNER_TEMP/gradlings/bin/pip" install --quiet .github/gradlings/gradlings-0.1.0-py3-none-any.whl
      - name: Grade
        run: |
          "$RUNNER_TEMP/gradlings/bin/grade" run . --course .github/gradlings/course --timeout 20 --memory 1024 --format github
