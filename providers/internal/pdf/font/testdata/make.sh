#!/usr/bin/env bash
# Writes small PDFs with real font programs. Needs TeX Live, LibreOffice, Chromium, qpdf, and the Liberation and Noto CJK fonts.
set -euo pipefail
out=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

tex() {
  printf '\\nopagenumbers %s\\bye\n' "$2" >"$1.tex"
  pdftex -interaction=batchmode "$1.tex"
}
tex tex-math '\font\bb=msbm10 \font\sy=cmsy10 \bb R\char"2A \sy\char"32\char"36 O\char"14'
tex tex-bitmap '\pdfmapfile{} \font\sc=cmcsc10 \font\sy=cmsy10 ``The first tide---at six'"''"' \sc Harbour \sy\char"32 fg'

# office takes a name, a font, its character set and a text.
office() {
  local urn=urn:oasis:names:tc:opendocument:xmlns
  cat >"$1.fodt" <<XML
<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="$urn:office:1.0" xmlns:style="$urn:style:1.0" xmlns:text="$urn:text:1.0"
  xmlns:fo="$urn:xsl-fo-compatible:1.0" office:mimetype="application/vnd.oasis.opendocument.text">
<office:automatic-styles><style:style style:name="P" style:family="paragraph">
<style:text-properties fo:font-family="$2" style:font-family-asian="$2" style:font-charset="$3"/></style:style></office:automatic-styles>
<office:body><office:text><text:p text:style-name="P">$4</text:p></office:text></office:body></office:document>
XML
  soffice -env:UserInstallation="file://$work/office" --headless --convert-to pdf "$1.fodt"
}
office office-symbol Symbol x-symbol '&#xf0b7;&#xf06d;&#xf0b9;'
office office-wingdings Wingdings x-symbol '&#xf0a7;&#xf0a8;&#xf0fe;&#xf0fc;'
office office-japanese 'Noto Sans CJK JP' UTF-8 潮の満ち

browser() {
  printf '<meta charset=utf-8>%s' "$2" >"$1.html"
  chromium --headless --no-sandbox --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --user-data-dir="$work/browser" --no-pdf-header-footer \
    --print-to-pdf="$1.pdf" "file://$work/$1.html"
}
browser browser-latin '<p style="font-family: Liberation Sans">The quick tide flows by Wharf 12.'
browser browser-chinese '<p style="font-family: Noto Sans CJK SC; writing-mode: vertical-rl">西风（长江），水。'

# With no object streams, a test can change a font's dictionary.
for file in *.pdf; do qpdf --object-streams=disable --deterministic-id "$file" "$out/$file"; done
