version: 2
project_name: tfknot

builds:
  - main: ./cmd/tfknot
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    # The commit's time, so that building a commit twice gives the same bytes.
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - docs
      - examples

checksum:
  name_template: checksums.txt

# Archives are built into dist/ and published nowhere.
release:
  disable: true
changelog:
  disable: true
