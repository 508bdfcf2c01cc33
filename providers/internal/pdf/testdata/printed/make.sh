#!/usr/bin/env bash
# Prints the sources beside it. Needs Debian's texlive-latex-base, chromium, libreoffice-writer, fonts-liberation,
# fonts-noto-cjk and qpdf.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
pdflatex -interaction=batchmode -output-directory "$work" formulas.tex
sandbox=()
[ "$(id -u)" != 0 ] || sandbox=(--no-sandbox)
chromium --headless "${sandbox[@]}" --disable-gpu --disable-quic --no-first-run --disable-background-networking \
  --disable-component-update --disable-sync --user-data-dir="$work/chromium" --no-pdf-header-footer \
  --print-to-pdf="$work/chromium.pdf" chromium.html
soffice -env:UserInstallation="file://$work/office" --headless --infilter='HTML (StarWriter)' --convert-to pdf \
  --outdir "$work" libreoffice.html
for name in formulas chromium libreoffice; do
  qpdf --object-streams=generate "$work/$name.pdf" "$name.pdf"
done
