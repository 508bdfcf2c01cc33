version: "2"
run:
  allow-serial-runners: true
  build-tags: [live]
formatters:
  enable: [gofmt]
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, lll, misspell, nolintlint, unconvert, unparam, wastedassign]
  exclusions:
    presets: [std-error-handling]
  settings:
    lll:
      line-length: 120
    staticcheck:
      # Errors are whole sentences for the user, so they start with a capital and end with a stop.
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022]
    depguard:
      # settings <- providers <- codex <- engine <- ui <- main
      rules:
        settings:
          files: ["${base-path}/settings/**", "!$test"]
          deny: [{ pkg: forage/providers }, { pkg: forage/codex }, { pkg: forage/engine }, { pkg: forage/ui }]
        providers:
          files: ["${base-path}/providers/**", "!$test"]
          deny: [{ pkg: forage/codex }, { pkg: forage/engine }, { pkg: forage/ui }]
        codex:
          files: ["${base-path}/codex/**", "!$test"]
          deny: [{ pkg: forage/engine }, { pkg: forage/ui }]
        engine:
          files: ["${base-path}/engine/**", "!$test"]
          deny: [{ pkg: forage/ui }, { pkg: github.com/charmbracelet, desc: the engine has no terminal code }]
        shipped:
          files: ["$all", "!${base-path}/teatest/**", "!$test"]
          deny: [{ pkg: forage/teatest, desc: fakes live in tests only }]
