#!/usr/bin/env bash
# Installs the clients and runtimes that `npm run test:integration` drives. Needs micromamba.
set -euo pipefail
cd "$(dirname "$0")"

install() {
  local folder=$PWD/.tools/$1
  shift
  micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@"
}

npm ci --ignore-scripts
# pydruid's dialect fails on SQLAlchemy 2, and its native client on Python 3.13.
install python python=3.11 pydruid=0.6.9 sqlalchemy=1.4 pytest
for version in 20 22 24; do
  install "node$version" "nodejs=$version"
done
