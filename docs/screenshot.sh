#!/usr/bin/env bash
# Remakes screenshot.png: the built binary in tmux, over a real searx and Python's manual on loopback.
set -euo pipefail
cd "$(dirname "$0")/.."
capture=$(mktemp)
trap 'rm -f "$capture"' EXIT
CI=true FORAGE_SCREENSHOT=$capture go test ./teatest -count=1 -run '^TestScreenshot$'
# freeze knows only the full reset, not the codes for the default colours.
sed -e $'s/\e\\[39m/\e[38;2;220;223;228m/g' -e $'s/\\(\e\\[38;[0-9;]*m\\)\\{0,1\\}\e\\[49m/\e[0m\\1/g' "$capture" |
  go run github.com/charmbracelet/freeze@v0.2.2 --language ansi --font.size 6 --padding 8 --border.radius 4 --output docs/screenshot.png
