#!/usr/bin/env bash
# Remakes screenshot.png: the built binary in tmux, over a real searx and Python's manual on loopback.
set -euo pipefail
cd "$(dirname "$0")/.."
capture=$(mktemp)
trap 'rm -f "$capture"' EXIT
CI=true FORAGE_SCREENSHOT=$capture go test ./teatest -count=1 -run '^TestScreenshot$'
go run github.com/charmbracelet/freeze@v0.2.2 --language ansi --window --border.radius 8 --line-height 1.2 --output docs/screenshot.png <"$capture"
