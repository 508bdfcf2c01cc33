#!/usr/bin/env bash
# Writes one small document in the forms that only another program can vouch for. Needs groff and qpdf.
set -euo pipefail
cd "$(dirname "$0")"
plain=$(mktemp)
trap 'rm "$plain"' EXIT
printf '.pdfinfo /Title Tide tables\nThe tide turns twice a day.\n' | groff -Tpdf >"$plain"
write() { qpdf --warning-exit-0 --allow-weak-crypto "${@:2}" "$plain" "$1.pdf"; }
write object-streams --object-streams=generate --linearize
write rc4-40 --encrypt '' owner 40 --
write rc4-128 --encrypt '' owner 128 --use-aes=n --
write aes-128 --encrypt '' owner 128 --use-aes=y --cleartext-metadata -- --object-streams=generate
write aes-256-r5 --encrypt '' owner 256 --force-R5 --
write aes-256 --encrypt '' owner 256 -- --object-streams=generate
write locked-aes-128 --encrypt user owner 128 --use-aes=y --
write locked-aes-256 --encrypt user owner 256 --
