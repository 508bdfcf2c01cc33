#!/usr/bin/env bash
# Writes an empty document, titled "Tides", under each revision of the standard security handler. Needs qpdf.
set -euo pipefail
cd "$(dirname "$0")"
plain=$(mktemp)
trap 'rm "$plain"' EXIT
cat >"$plain" <<PDF
%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[]/Count 0>> endobj
3 0 obj <</Title(Tides)>> endobj
trailer <</Size 4/Root 1 0 R/Info 3 0 R>>
PDF
write() { qpdf --no-warn --warning-exit-0 --allow-weak-crypto --encrypt 'flüt' 'the owner' "${@:2}" -- "$plain" "$1.pdf"; }
write revision-2 40
write revision-3 128 --use-aes=n
write revision-4 128 --use-aes=y --cleartext-metadata
write revision-5 256 --force-R5
write revision-6 256
