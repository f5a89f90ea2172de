# Shows cycles as code scanning alerts. Point `repository` at your copy of tfknot.
name: tfknot alerts
on:
  pull_request:
  push:
    branches: [main]

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  alerts:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/checkout@v7
        with:
          repository: your-org/tfknot
          path: .tfknot # hidden, so that --recursive skips it
      - uses: actions/setup-go@v6
        with:
          go-version-file: .tfknot/go.mod
          cache-dependency-path: .tfknot/go.sum
      - run: go install -C .tfknot ./cmd/tfknot
      - run: tfknot check --recursive --format sarif --fail-on never > tfknot.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }} # a syntax error exits 2, and is in the file too
        with:
          sarif_file: tfknot.sarif
          category: tfknot
