#!/bin/sh
# A key command for Azure Key Vault. It needs az, curl, jq and openssl.
#
#   sh azure-key-vault.sh URL ALGORITHM
#
# URL is that of a key's version. ALGORITHM is ES256, ES384 or RS256.
set -eu
url=${1:?the URL of a key version is missing}
algorithm=${2:?the algorithm is missing}

case $algorithm in
  ES256 | RS256) hash=sha256 ;;
  ES384) hash=sha384 ;;
  *) echo "the algorithm must be ES256, ES384 or RS256" >&2 && exit 2 ;;
esac
digest=$(openssl dgst "-$hash" -binary | openssl base64 -A | tr '+/' '-_' | tr -d =)

token=$(az account get-access-token --resource https://vault.azure.net --query accessToken --output tsv)
answer=$(mktemp)
trap 'rm -f "$answer"' EXIT
# The token goes through a pipe, as anybody can read arguments. curl backs off on 429 and 5xx.
printf 'Authorization: Bearer %s\n' "$token" |
  curl -sS --retry 2 -H @- -H 'Content-Type: application/json' \
    -d "{\"alg\":\"$algorithm\",\"value\":\"$digest\"}" -o "$answer" "$url/sign?api-version=7.4"
signature=$(jq -r '.value // error(.error.message)' "$answer")

# From base64url with no padding. ECDSA comes as raw r and s, which splicesig takes.
while [ $((${#signature} % 4)) -ne 0 ]; do signature="$signature="; done
printf %s "$signature" | tr '_-' '/+' | openssl base64 -d -A
