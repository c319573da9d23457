version: 2
project_name: siglab

before:
  hooks:
    - mkdir -p build
    - sh -c 'go run . man | gzip -9n > build/siglab.1.gz'
    - sh -c 'go run . completion bash > build/siglab.bash'
    - sh -c 'go run . completion zsh > build/_siglab'
    - sh -c 'go run . completion fish > build/siglab.fish'

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - files:
      - README.md
      - CHANGELOG.md
      - LICENSE
      - docs/*
      - src: build/*
        dst: share
        strip_parent: true
    format_overrides:
      - goos: windows
        formats: [zip]

nfpms:
  - formats: [deb]
    description: A terminal workbench for regression on paths by their signatures
    maintainer: The siglab authors
    license: MIT
    section: science
    contents:
      - {src: build/siglab.1.gz, dst: /usr/share/man/man1/siglab.1.gz}
      - {src: build/siglab.bash, dst: /usr/share/bash-completion/completions/siglab}
      - {src: build/_siglab, dst: /usr/share/zsh/vendor-completions/_siglab}
      - {src: build/siglab.fish, dst: /usr/share/fish/vendor_completions.d/siglab.fish}
      - {src: LICENSE, dst: /usr/share/doc/siglab/copyright}
      - {src: docs/*, dst: /usr/share/doc/siglab/}

checksum:
  name_template: checksums.txt

# CHANGELOG.md is the one record of changes.
changelog:
  disable: true
