version: 2
project_name: forage

before:
  hooks:
    - sh -ec 'mkdir -p .completions; for shell in bash zsh fish powershell; do go run . completion $shell > .completions/forage.$shell; done'

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X forage/providers/wire.Version={{ .Version }}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs/*.md
      - docs/*.png
      - { src: .completions/forage.bash, dst: completions/forage.bash }
      - { src: .completions/forage.zsh, dst: completions/_forage }
      - { src: .completions/forage.fish, dst: completions/forage.fish }
      - { src: .completions/forage.powershell, dst: completions/forage.ps1 }

checksum:
  name_template: checksums.txt
