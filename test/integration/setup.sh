#!/usr/bin/env bash
# Installs the clients that `npm run test:integration` drives. Needs micromamba.
set -euo pipefail
cd "$(dirname "$0")"

npm ci --ignore-scripts
# pydruid's dialect fails on SQLAlchemy 2, and its native client on Python 3.13.
micromamba create --yes --quiet --prefix "$PWD/.tools/python" --override-channels --channel conda-forge \
  python=3.12 pydruid=0.6.9 sqlalchemy=1.4 pytest
