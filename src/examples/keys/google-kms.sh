#!/bin/sh
# A key command for Google Cloud KMS. It needs gcloud, curl, jq and openssl.
#
#   sh google-kms.sh URL HASH
#
# URL is that of a key's version. HASH is sha256 (P-256, RSA PKCS #1), sha384 (P-384), or none
# (Ed25519, ML-DSA).
set -eu
url=${1:?the URL of a key version is missing}
hash=${2:?the hash is missing}

case $hash in
  sha256 | sha384) body="{\"digest\":{\"$hash\":\"$(openssl dgst "-$hash" -binary | openssl base64 -A)\"}}" ;;
  none) body="{\"data\":\"$(openssl base64 -A)\"}" ;;
  *) echo "the hash must be sha256, sha384 or none" >&2 && exit 2 ;;
esac

token=$(gcloud auth print-access-token)
answer=$(mktemp)
trap 'rm -f "$answer"' EXIT
# The token goes through a pipe, as anybody can read arguments. curl backs off on 429 and 5xx.
printf 'Authorization: Bearer %s\n' "$token" |
  curl -sS --retry 2 -H @- -H 'Content-Type: application/json' -d "$body" -o "$answer" "$url:asymmetricSign"
signature=$(jq -r '.signature // error(.error.message)' "$answer")
printf %s "$signature" | openssl base64 -d -A
