#!/usr/bin/env bash
# Rebuilds tables.zip from Debian's aglfn, poppler-data and fonts-urw-base35. The glyph lists and
# CMaps are Adobe's, and each keeps its licence (BSD, three clauses) at its head.
set -euo pipefail
out=$(realpath "$(dirname "$0")")/tables.zip
metrics=${METRICS:-/usr/share/fonts/type1/urw-base35}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
cp /usr/share/aglfn/{glyphlist,zapfdingbats}.txt /usr/share/poppler/cMap/*/Adobe-{Japan1,GB1,CNS1,Korea1}-UCS2 .
# The code, width and name of each glyph of the standard fonts. Courier and the obliques follow from these.
for font in Helvetica:NimbusSans-Regular Helvetica-Bold:NimbusSans-Bold Times:NimbusRoman-Regular Times-Bold:NimbusRoman-Bold \
  Times-Italic:NimbusRoman-Italic Times-Bold-Italic:NimbusRoman-BoldItalic Symbol:StandardSymbolsPS ZapfDingbats:D050000L; do
  awk '$1 == "C" && $8 !~ /^(uni|afii)/ { print $2, $5, $8 }' "$metrics/${font#*:}.afm" >"${font%:*}"
done
python3 -m zipfile -c "$out" ./*
