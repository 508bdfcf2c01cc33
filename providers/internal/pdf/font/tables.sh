#!/usr/bin/env bash
# Rebuilds tables.zip from Debian's aglfn, poppler-data, fonts-urw-base35, texlive-base and python3-fonttools.
# The glyph lists and CMaps are Adobe's, under the licence (BSD, three clauses) that is packed with them.
set -euo pipefail
out=$(realpath "$(dirname "$0")")/tables.zip
metrics=${METRICS:-/usr/share/fonts/type1/urw-base35}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
cp /usr/share/aglfn/{glyphlist,zapfdingbats}.txt .
# The character that each of TeX's names stands for: the first that is neither private nor invalid.
sed -nE 's/^(\w+);([DEF][^,]*,)?([0-2][0-9A-F]{3}( 0[0-9A-F]{3})*)(,.*)?$/\1;\3/p' "$(kpsewhich texglyphlist.txt)" >tex.txt
# The text of each of Adobe's CJK glyphs, and the predefined CMaps. Those for Unicode, and the vertical ones, follow from these.
for name in Adobe-{Japan1,GB1,CNS1,Korea1}-UCS2 {GB,GBpc,GBK,GBKp,CNS,KSC,KSCpc}-EUC-H {GB,GBK2K,B5,B5pc,KSC,EUC,RKSJ}-H \
  {HKscs,ETen,ETenms}-B5-H {83pv,90ms,90msp,90pv,Add,Ext}-RKSJ-H H KSCms-UHC{,-HW}-H UniJIS-UCS2-HW-H; do
  grep -v '^%' /usr/share/poppler/cMap/*/"$name" >"$name"
done
grep -h '^%%Copyright' /usr/share/poppler/cMap/*/90ms-RKSJ-H >LICENSE
# The code, width and name of each glyph of the standard fonts. Courier and the obliques follow from these.
for font in Helvetica:NimbusSans-Regular Helvetica-Bold:NimbusSans-Bold Times:NimbusRoman-Regular Times-Bold:NimbusRoman-Bold \
  Times-Italic:NimbusRoman-Italic Times-Bold-Italic:NimbusRoman-BoldItalic Symbol:StandardSymbolsPS ZapfDingbats:D050000L; do
  awk '$1 == "C" && $8 !~ /^(uni[0-9A-F]|afii)/ { print $2, $5, $8 }' "$metrics/${font#*:}.afm" >"${font%:*}"
done
# The names that compact and TrueType programs give by number.
/usr/bin/python3 -c 'from fontTools.cffLib import cffStandardStrings as names; print(*names)' >compact-names
/usr/bin/python3 -c 'from fontTools.ttLib.standardGlyphOrder import standardGlyphOrder as names; print(*names)' >truetype-names
python3 -m zipfile -c "$out" ./*
